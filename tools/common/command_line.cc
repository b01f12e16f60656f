#include "tools/common/command_line.h"

#include <csignal>
#include <cstdio>
#include <new>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace xla_lite {

bool Succeeded(const absl::Status& status, std::string_view subject) {
  if (status.ok()) return true;
  std::string message(status.message());
  if (message.substr(0, message.find('\n')).find(": error: ") == message.npos) {
    message = absl::StrCat(subject, ": error: ", message);
  }
  std::fprintf(stderr, "%s\n", message.c_str());
  return false;
}

int BadUsage(const absl::Status& error, std::string_view tool,
             std::string_view operands) {
  Succeeded(error, tool);
  const std::string synopsis = absl::StrCat("Usage: ", tool, " [FLAG]... ",
                                            operands, "  (see --help)\n");
  std::fputs(synopsis.c_str(), stderr);
  return kExitBadUsage;
}

void SurviveFileSizeLimit() { std::signal(SIGXFSZ, SIG_IGN); }

absl::Status WithinMemory(absl::FunctionRef<absl::Status()> work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  }
}

}  // namespace xla_lite
