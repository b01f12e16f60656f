#ifndef XLA_LITE_PJRT_FFI_CALLS_H_
#define XLA_LITE_PJRT_FFI_CALLS_H_

#include <string_view>

#include "pjrt/ffi_api.h"
#include "pjrt/ffi_runtime.h"
#include "xla_lite/runtime/custom_call.h"

namespace xla_lite::pjrt {

// Custom calls whose targets are handlers of XLA's FFI, or Python's functions.
// A run's user_data is its ExecuteContext.

// A handler for each stage. Any but the last may be null.
struct Handlers {
  ffi::Handler stages[4] = {};
};

// How the plugin calls back into the language that loaded it.
// jax_plugins/xla_lite/callbacks.py mirrors this.
struct HostHooks {
  // Leaves `handlers` empty if the name is not registered.
  void (*find_handlers)(const char* name, size_t size,
                        Handlers* handlers) = nullptr;
  ffi::Deleter (*find_deleter)(int64_t type) = nullptr;
  // Calls one of JAX's callbacks. If that raises, it calls `fail` with
  // `failure` and the message.
  void (*call_python)(void* function, const ffi::Buffers* arguments,
                      const ffi::Buffers* results,
                      void (*fail)(void*, const char*),
                      void* failure) = nullptr;
};

// Empty if there is none. Each executable gets its own, which keeps the
// handlers' state.
CustomCallTarget FindFfiTarget(std::string_view name, const HostHooks& hooks);

// For a caller without hooks. It holds for the whole process.
void RegisterFfiHandler(std::string_view name, ffi::Handler handler);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_FFI_CALLS_H_
