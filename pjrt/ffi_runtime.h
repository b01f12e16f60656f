#ifndef XLA_LITE_PJRT_FFI_RUNTIME_H_
#define XLA_LITE_PJRT_FFI_RUNTIME_H_

#include <cstdint>
#include <map>
#include <memory>

#include "absl/status/status.h"
#include "pjrt/ffi_api.h"

namespace xla_lite::pjrt {

// What the caller gives the handlers of one run, by the ids of its types.
struct ExecuteContext {
  std::map<int64_t, void*> data;
  int device = 0;
  int64_t run_id = 0;
};

namespace ffi {

using Deleter = void (*)(void* object);

// What a handler can reach during one call.
struct Context {
  const ExecuteContext* run = nullptr;
  // By stage. Only instantiation's outlives the call.
  std::shared_ptr<void> states[4];
  Deleter (*find_deleter)(int64_t type) = nullptr;
  // The type of the data that the handler asked for last.
  int64_t wanted_type = 0;
};

// Calls a handler with `frame`, and waits until it has finished.
absl::Status Invoke(Handler handler, Stage stage, Frame frame,
                    Context& context);

// Gives a new id if `type` is 0.
int64_t RegisterType(int64_t type, Deleter deleter);

}  // namespace ffi

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_FFI_RUNTIME_H_
