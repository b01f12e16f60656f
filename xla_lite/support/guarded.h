#ifndef XLA_LITE_SUPPORT_GUARDED_H_
#define XLA_LITE_SUPPORT_GUARDED_H_

#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "xla_lite/support/float_mode.h"
#include "xla_lite/support/out_of_memory.h"
#include "xla_lite/support/thread.h"

namespace xla_lite {

// Returns the absl::Status or absl::StatusOr of `function`, which is shielded
// from the state that the host has left this thread in. It runs in the default
// floating-point mode, running out of memory is an error, and it has several
// megabytes of stack, on another thread if this one has less.
template <typename Function>
auto Guarded(Function function) -> decltype(function()) {
  using Result = decltype(function());
  if (StackBytesLeft() >= Thread::kStackBytes / 2) {
    const DefaultFloatMode float_mode;
    return CatchOutOfMemory(function);
  }
  return CatchOutOfMemory([&]() -> Result {
    std::optional<Result> result;
    const std::optional<Thread> thread =
        Thread::Start([&] { result.emplace(CatchOutOfMemory(function)); });
    if (thread) thread->Join();
    if (result) return *std::move(result);
    return absl::ResourceExhaustedError(
        "this thread's stack is too small, and the system refuses another "
        "thread");
  });
}

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_GUARDED_H_
