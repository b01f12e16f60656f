// hlo_runner: compiles and runs HLO modules. See docs/hlo_runner.md.

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "service/service.h"
#include "tools/common/command_line.h"
#include "tools/runner/options.h"
#include "tools/runner/run.h"
#include "xla_lite/support/files.h"

namespace xla_lite {
namespace {

int Main(const std::vector<std::string>& arguments) {
  const std::string tool = "hlo_runner";
  const absl::StatusOr<RunnerOptions> options = ParseRunnerOptions(arguments);
  if (!options.ok()) return BadUsage(options.status(), tool, "MODULE...");
  if (!options->help.empty()) {
    return Succeeded(WriteFile("-", options->help), tool) ? 0 : kExitRefused;
  }
  if (!Succeeded(EnterUserDirectory(), tool)) return kExitRefused;

  const Service service(options->service);
  bool ok = true;
  for (const std::string& path : options->modules) {
    const std::string name = InputName(path);
    if (options->modules.size() > 1) {
      ok &= Succeeded(WriteFile("-", "== " + name + "\n"), tool);
    }
    ok &= Succeeded(
        WithinMemory([&] { return RunModule(service, path, *options); }), name);
  }
  return ok ? 0 : kExitRefused;
}

}  // namespace
}  // namespace xla_lite

int main(int argc, char** argv) {
  xla_lite::SurviveFileSizeLimit();
  return xla_lite::Main({argv + 1, argv + argc});
}
