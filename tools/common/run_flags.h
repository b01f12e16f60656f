#ifndef XLA_LITE_TOOLS_COMMON_RUN_FLAGS_H_
#define XLA_LITE_TOOLS_COMMON_RUN_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "service/service.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

// How a module is compiled, fed and checked.
struct RunOptions {
  ServiceOptions service;
  CompileOptions compile;
  std::vector<std::string> inputs;
  int64_t seed = 0;
  std::optional<Platform> reference_platform;
  ErrorBounds bounds;
};

// The flags that set RunOptions, so that a command line of hlo_runner that
// shows a fault also serves hlo_reduce.
class RunFlags {
 public:
  explicit RunFlags(RunOptions* options) : options_(*options) {}

  void AddTo(FlagParser& flags);
  // After parsing: checks the values, and completes the options.
  absl::Status Finish();
  bool platform_was_given() const { return !platform_.empty(); }

 private:
  RunOptions& options_;
  std::string platform_;
  std::string reference_platform_;
  std::string vector_bits_ = "0";
  std::optional<int64_t> threads_;
  std::optional<int64_t> seed_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_COMMON_RUN_FLAGS_H_
