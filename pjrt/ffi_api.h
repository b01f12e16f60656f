#ifndef XLA_LITE_PJRT_FFI_API_H_
#define XLA_LITE_PJRT_FFI_API_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "pjrt/c_api.h"

namespace xla_lite::pjrt::ffi {

// The layouts of XLA's foreign function interface, versions 0.3 to 0.6.

struct Buffer {
  Header header = {sizeof(Buffer)};
  int32_t type;
  void* data;
  int64_t rank;
  const int64_t* sizes;
};
static_assert(sizeof(Buffer) == 48);

// The arguments or the results of a call.
struct Buffers {
  static constexpr int32_t kKind = 1;

  Header header = {sizeof(Buffers)};
  int64_t count = 0;
  const int32_t* kinds = nullptr;
  Buffer* const* buffers = nullptr;
};

struct Scalar {
  int32_t type;
  const void* value;
};

struct Array {
  int32_t type;
  size_t count;
  const void* values;
};

// Sorted by name.
struct Dictionary {
  enum Kind : int32_t { kArray = 1, kDictionary, kScalar, kText };

  Header header = {sizeof(Dictionary)};
  int64_t count = 0;
  const Kind* kinds = nullptr;
  const Text* const* names = nullptr;
  const void* const* values = nullptr;
};

enum class Stage : int32_t { kInstantiate, kPrepare, kInitialize, kExecute };

// The interface leaves these to us.
struct Context;
struct Future;
using Error = absl::Status;

struct Frame {
  Header header = {offsetof(Frame, future)};
  const void* api;
  Context* context;
  Stage stage;
  Buffers arguments;
  Buffers results;
  Dictionary attributes;
  Future* future = nullptr;  // A handler that has not finished sets it.
};
static_assert(offsetof(Frame, future) == 168);

using Handler = Error* (*)(Frame * frame);

}  // namespace xla_lite::pjrt::ffi

#endif  // XLA_LITE_PJRT_FFI_API_H_
