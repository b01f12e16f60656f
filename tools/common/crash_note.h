#ifndef XLA_LITE_TOOLS_COMMON_CRASH_NOTE_H_
#define XLA_LITE_TOOLS_COMMON_CRASH_NOTE_H_

#include <string_view>

namespace xla_lite {

// If the process now faults or aborts, it first writes `note` and the cause to
// stderr. For programs that run their users' passes.
void SetCrashNote(std::string_view note);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_COMMON_CRASH_NOTE_H_
