#ifndef XLA_LITE_PASS_STAGES_H_
#define XLA_LITE_PASS_STAGES_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

// A back end tells hlo_opt where its compilation can be stopped and shown, so
// that hlo_opt itself depends on no back end. In an `alwayslink` library:
//
//   XLA_LITE_REGISTER_STAGE("cpu", "llvm", "LLVM IR, optimized.", ShowLlvm);
#define XLA_LITE_REGISTER_STAGE(platform, name, summary, ...) \
  XLA_LITE_INTERNAL_AT_STARTUP(                               \
      ::xla_lite::RegisterStage({platform, name, summary, __VA_ARGS__}))

struct StageOptions {
  PipelineOptions pipeline;
  std::string gpu_arch;  // Empty for the back end's default.
  int threads = 0;       // To plan for. 0 means one per CPU.
};

struct Stage {
  std::string platform;
  std::string name;
  std::string summary;
  // Compiles a verified module this far, changing it, and returns the text to
  // show. If it returns none, the module is shown, in the user's format.
  std::function<absl::StatusOr<std::optional<std::string>>(HloModule&,
                                                           const StageOptions&)>
      run;
};

// These behave as their counterparts for passes do.
bool RegisterStage(const Stage& stage);
absl::StatusOr<const Stage*> FindStage(std::string_view platform,
                                       std::string_view name);
std::vector<const Stage*> RegisteredStages();

}  // namespace xla_lite

#endif  // XLA_LITE_PASS_STAGES_H_
