#ifndef XLA_LITE_PJRT_ERRORS_H_
#define XLA_LITE_PJRT_ERRORS_H_

#include <string>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "pjrt/c_api.h"
#include "xla_lite/runtime/event.h"
#include "xla_lite/support/out_of_memory.h"

namespace xla_lite::pjrt {

// What all of the plugin's functions share: how errors, events and bytes cross
// the C interface.

struct Error {
  const void* functions;
  absl::Status status;
};

struct EventHandle {
  Event event;
};

// Null for OK.
Error* ToError(absl::Status status);

inline OwnedBytes GiveAway(std::string bytes) {
  auto* owner = new std::string(std::move(bytes));
  return {{owner->data(), owner->size()}, owner, [](void* text) {
            delete static_cast<std::string*>(text);
          }};
}

using Function = Error* (*)(void* args);

template <typename Result, typename Args>
Args* ArgsOf(Result (*)(Args&));

// The C function for `kFunction`, which takes its struct by reference, and
// gives a status or nothing.
template <auto kFunction>
Error* Exported(void* args) {
  auto& typed = *static_cast<decltype(ArgsOf(+kFunction))>(args);
  return ToError(CatchOutOfMemory([&] {
    if constexpr (std::is_void_v<decltype(kFunction(typed))>) {
      kFunction(typed);
      return absl::OkStatus();
    } else {
      return kFunction(typed);
    }
  }));
}

template <typename T>
void Destroy(On<T>& args) {
  delete args.self;
}

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_ERRORS_H_
