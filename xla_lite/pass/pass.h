#ifndef XLA_LITE_PASS_PASS_H_
#define XLA_LITE_PASS_PASS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// What the user asked of all passes.
struct PassOptions {
  // Allows rewrites that may change IEEE results.
  bool fast_math = false;
  // Names of simplifier rules that must not fire.
  std::vector<std::string> disabled_rules;
  // The most temporary memory that the program may need, in bytes.
  std::optional<int64_t> memory_limit;
  // If set, it is asked before each optional rewrite, and may veto it.
  std::function<bool(std::string_view rule, const HloInstruction&)>
      allow_rewrite;
  // Lets the input mix float types within an operation, if the first pass is
  // `float-normalization`.
  bool allow_mixed_precision = false;
};

// A named transformation. `run` expects a verified module, leaves one, and
// returns whether it changed anything.
struct Pass {
  std::string name;
  std::string summary;  // One line, for `hlo_opt --list-passes`.
  std::function<absl::StatusOr<bool>(HloModule&, const PassOptions&)> run;
  // Only for a pass with options of its own. Gives `run` for the ones that
  // `flags` set, each as "--name=value".
  std::function<absl::StatusOr<decltype(run)>(
      const std::vector<std::string>& flags)>
      configure;
  std::string options_help;
};

}  // namespace xla_lite

#endif  // XLA_LITE_PASS_PASS_H_
