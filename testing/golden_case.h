#ifndef XLA_LITE_TESTING_GOLDEN_CASE_H_
#define XLA_LITE_TESTING_GOLDEN_CASE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "testing/golden_file.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pass.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite {

// One case of a golden file. docs/writing_a_pass.md describes the format.
struct GoldenCase {
  // All that precedes the `// expected:` line, directives included.
  InputPart input;
  // All the rest, from that line on, without white space at its end.
  std::string expected;
  bool expects_error = false;

  std::string passes;
  std::vector<std::string> printers;
  PassOptions pass_options;
  std::optional<double> tolerance;
  bool run = true;
  bool special_values = true;
  bool second_run = true;
  bool promises = true;
  bool proof = true;
};

absl::StatusOr<GoldenCase> ParseGoldenCase(const InputPart& part);

// Checks all that the case says of the meaning of `output`.
absl::Status CheckMeaning(const GoldenCase& golden, const HloModule& input,
                          const HloModule& output, bool prove);

// Runs a case and makes every check that does not depend on its expected part.
// Returns what that part should be. `path` is for messages.
absl::StatusOr<std::string> RunGoldenCase(const GoldenCase& golden,
                                          const std::string& path,
                                          const GoldenOptions& options);

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_GOLDEN_CASE_H_
