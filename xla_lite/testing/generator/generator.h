#ifndef XLA_LITE_TESTING_GENERATOR_GENERATOR_H_
#define XLA_LITE_TESTING_GENERATOR_GENERATOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/testing/generator/reference.h"  // IWYU pragma: export

namespace xla_lite {

// A valid module, arguments for it, and what every platform must make of them.
struct RandomCase {
  std::unique_ptr<HloModule> module;
  std::vector<Literal> arguments;
  generator::Reference expected;
};

enum class OperationFamily : uint8_t {
  kElementwise,
  kMovement,
  kIndexing,     // Dynamic slices, gathers and scatters.
  kReduction,    // With windows and sorts.
  kProduct,      // Dots and convolutions.
  kNumerical,    // Transforms, solvers, normalizations and random numbers.
  kControlFlow,  // Loops, conditionals, calls and fusions.
  kWrapper,      // Maps, scans, and what only hands a value on.
  kRounding,     // Shared products, 16-bit chains and long sums.
};

struct RandomCaseOptions {
  // About how large arrays get. By default the seed decides: most modules are
  // small, and a few large enough for threads, row blocks and tiles.
  std::optional<int64_t> max_elements;
  // The most steps in the entry computation. A step is an operation with its
  // new operands, or a loop or the like with its computations.
  int64_t max_steps = 8;
  // Where the steps come from; all families by default. One that is listed
  // several times is taken more often.
  std::vector<OperationFamily> families;
  // Whether some modules have arrays that are not row-major.
  bool layouts = true;
};

// The same for one seed and one build. docs/testing.md says what it covers.
//
//   XL_ASSIGN_OR_RETURN(const RandomCase test, GenerateCase(seed));
//   XL_RETURN_IF_ERROR(MyPass(*test.module).status());
//   XL_ASSIGN_OR_RETURN(Literal got, Interpret(*test.module, test.arguments));
//   return test.expected.Check(got);
absl::StatusOr<RandomCase> GenerateCase(uint64_t seed,
                                        const RandomCaseOptions& options = {});

// Makes a case of a verified module, such as a reduced one. Fails if correct
// platforms could disagree on its result.
absl::StatusOr<RandomCase> CaseOf(std::unique_ptr<HloModule> module,
                                  std::vector<Literal> arguments);

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_GENERATOR_GENERATOR_H_
