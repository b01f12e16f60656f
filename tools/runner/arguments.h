#ifndef XLA_LITE_TOOLS_RUNNER_ARGUMENTS_H_
#define XLA_LITE_TOOLS_RUNNER_ARGUMENTS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tools/runner/options.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/npy/array_files.h"

namespace xla_lite {

// The arrays that a module takes and gives, as the user sees them: each of a
// bounded dynamic shape has its real size.
class UserSignature {
 public:
  explicit UserSignature(const HloComputation& entry);

  // Reads or makes up the arguments, as the options say.
  absl::StatusOr<std::vector<Literal>> Arguments(
      const RunnerOptions& options) const;
  absl::StatusOr<std::vector<Literal>> ReadResults(
      const std::vector<std::string>& paths) const;

  // To and from the arrays of the executable.
  absl::StatusOr<std::vector<Literal>> ToExecutable(
      const std::vector<Literal>& arguments) const;
  absl::StatusOr<std::vector<Literal>> FromExecutable(
      const std::vector<Literal>& results) const;

  // Writes a RunHloModuleLiterals. `reference` may be null.
  absl::Status WriteLiterals(const std::string& path,
                             const std::vector<Literal>& arguments,
                             const std::vector<Literal>& results,
                             const std::vector<Literal>* reference) const;

 private:
  Shape parameters_;  // A tuple of them.
  Shape result_;
  std::vector<ArraySlot> parameter_slots_;
  std::vector<ArraySlot> result_slots_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_RUNNER_ARGUMENTS_H_
