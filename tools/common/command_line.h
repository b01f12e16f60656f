#ifndef XLA_LITE_TOOLS_COMMON_COMMAND_LINE_H_
#define XLA_LITE_TOOLS_COMMON_COMMAND_LINE_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace xla_lite {

// How all of our tools fail.

inline constexpr int kExitRefused = 1;
inline constexpr int kExitBadUsage = 2;

// Returns whether `status` is OK. If it is not, prints it on stderr, after
// `subject` unless it names a file itself.
bool Succeeded(const absl::Status& status, std::string_view subject);

// Prints `error` and the tool's synopsis, and returns kExitBadUsage.
int BadUsage(const absl::Status& error, std::string_view tool,
             std::string_view operands);

// Makes a message that would grow a log past `ulimit -f` fail, rather than
// kill.
void SurviveFileSizeLimit();

// Calls `work`, and turns running out of memory into an error.
absl::Status WithinMemory(absl::FunctionRef<absl::Status()> work);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_COMMON_COMMAND_LINE_H_
