#ifndef XLA_LITE_PJRT_C_API_H_
#define XLA_LITE_PJRT_C_API_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/types/span.h"

namespace xla_lite::pjrt {

// The layouts of PJRT's C interface, version 0.114, as far as we use them. Each
// function takes one struct, which has its arguments and its results. Structs
// only grow, and say how large they are.

inline constexpr int kMinorVersion = 114;

struct Error;
struct EventHandle;
struct Client;
struct DeviceHandle;  // It is also its own description.
struct Memory;
struct Array;
struct LoadedProgram;  // It is also what PJRT calls an executable that is not
                       // loaded.
struct ExecuteContext;

struct Header {
  size_t size;
  void* extensions;
};

// Whether a caller's struct is recent enough to have that field.
template <typename Args, typename Field>
bool Has(const Args& args, const Field& field) {
  return reinterpret_cast<const char*>(&field + 1) -
             reinterpret_cast<const char*>(&args) <=
         static_cast<ptrdiff_t>(args.header.size);
}

template <typename T>
struct List {
  List& operator=(absl::Span<const T> all) {
    return *this = List{all.data(), all.size()};
  }
  absl::Span<const T> operator*() const { return {data, size}; }

  const T* data;
  size_t size;
};

struct Text {
  Text& operator=(std::string_view text) {
    return *this = Text{text.data(), text.size()};
  }
  std::string_view operator*() const { return {data, size}; }

  const char* data;
  size_t size;
};

// Most functions take an object, and give at most one thing.
template <typename Self>
struct On {
  Header header;
  Self* self;
};
template <typename Self, typename Result>
struct Get {
  Header header;
  Self* self;
  Result result;
};
template <typename Self, typename Argument, typename Result>
struct Ask {
  Header header;
  Self* self;
  Argument argument;
  Result result;
};

// A list with its length first.
template <typename T>
struct Counted {
  Counted& operator=(absl::Span<const T> all) {
    return *this = Counted{all.size(), all.data()};
  }

  size_t size;
  const T* data;
};

struct Texts {
  size_t count;
  const char* const* data;
  const size_t* sizes;
};

// Bytes that the caller frees.
struct OwnedBytes {
  Text bytes;
  void* owner;
  void (*free)(void* owner);
};

struct NamedValue {
  enum class Type : int32_t { kText, kInteger, kIntegers, kFloat, kFlag };

  Header header = {sizeof(NamedValue)};
  Text name;
  Type type;
  union {
    const char* text;
    int64_t integer;
    const int64_t* integers;
    float real;
    bool flag;
  };
  size_t count = 1;
};
static_assert(sizeof(NamedValue) == 56);

struct MemoryLayout {
  enum class Type : int32_t { kOrder, kStrides };

  Header header;
  Header inner_header;
  List<int64_t> values;  // Minor to major, or the strides in bytes.
  const int64_t* tile_sizes;
  const size_t* tile_ranks;
  size_t tile_count;
  Type type;
};
static_assert(offsetof(MemoryLayout, type) == 72);

struct Program {
  Header header;
  char* code;
  size_t code_size;
  Text format;
};

struct CreateClientArgs {
  Header header;
  List<NamedValue> options;
  void* key_value_store[4];
  Client* result;
};
static_assert(offsetof(CreateClientArgs, result) == 64);

struct CompileArgs {
  Header header;
  Client* client;
  const Program* program;
  Text options;
  LoadedProgram* result;
};

struct DeserializeArgs {
  Header header;
  Client* client;
  Text bytes;
  LoadedProgram* result;
  Text options;
};

struct DefaultAssignmentArgs {
  Header header;
  Client* client;
  int replicas;
  int partitions;
  size_t capacity;
  int* result;
};

struct FromHostArgs {
  // How long the caller keeps its memory as it is.
  enum class Promise : int32_t {
    kDuringCall,
    kUntilCopied,
    kWhileUsed,
    kWhileUsedAndWritable
  };

  Header header;
  Client* client;
  const void* data;
  int32_t type;
  List<int64_t> sizes;
  List<int64_t> byte_strides;
  Promise promise;
  DeviceHandle* device;
  Memory* memory;
  const MemoryLayout* layout;
  EventHandle* done_with_data;
  Array* result;
};
static_assert(offsetof(FromHostArgs, result) == 112);

struct ViewArgs {
  Header header;
  Client* client;
  void* data;
  List<int64_t> sizes;
  int32_t type;
  const MemoryLayout* layout;
  DeviceHandle* device;
  void (*release)(void* data, void* argument);
  void* release_argument;
  intptr_t stream;
  Array* result;
  Memory* memory;
};
static_assert(offsetof(ViewArgs, result) == 96);

struct UninitializedArgs {
  Header header;
  Client* client;
  List<int64_t> sizes;
  int32_t type;
  const MemoryLayout* layout;
  DeviceHandle* device;
  Memory* memory;
  Array* result;
};

struct ToHostArgs {
  Header header;
  Array* self;
  const MemoryLayout* layout;
  void* destination;  // If null, only `bytes` is set.
  size_t bytes;
  EventHandle* done;
};

struct RawToHostArgs {
  Header header;
  Array* self;
  void* destination;
  int64_t offset;
  int64_t bytes;
  EventHandle* done;
};

struct OnReadyArgs {
  Header header;
  EventHandle* self;
  void (*callback)(Error* error, void* argument);
  void* argument;
};

struct SetEventArgs {
  Header header;
  EventHandle* self;
  int32_t code;
  Text message;
};

struct ExecuteOptions {
  Header header;
  void* sends;
  void* receives;
  size_t send_count;
  size_t receive_count;
  int launch_id;
  List<int64_t> kept_arguments;  // Those that must not be donated.
  ExecuteContext* context;
};
static_assert(offsetof(ExecuteOptions, context) == 72);

// The lists have an entry for each device.
struct ExecuteArgs {
  Header header;
  LoadedProgram* self;
  const ExecuteOptions* options;
  Array* const* const* arguments;
  size_t device_count;
  size_t argument_count;
  Array** const* results;
  EventHandle** done;  // It may be null.
  DeviceHandle* device;
};

struct MemoryUse {
  int64_t code, arguments, results, aliased, temporary;
};
struct MemoryStatsArgs {
  Header header;
  LoadedProgram* self;
  MemoryUse on_device;
  MemoryUse on_host;
  int64_t peak;
  int64_t total;
};

struct OutputSizes {
  size_t count;
  const int64_t* sizes;  // Those of all results, one after the other.
  const size_t* ranks;
};

struct LogicalId {
  int replica;
  int partition;
};

struct Extension {
  enum class Type : int32_t {
    kProfiler = 1,
    kLayouts = 4,
    kFfi = 5,
    kShardings = 19
  };

  size_t size;
  Type type;
  const Extension* next;
};

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_C_API_H_
