#ifndef XLA_LITE_GPU_HARDWARE_CHECK_TEST_CASE_H_
#define XLA_LITE_GPU_HARDWARE_CHECK_TEST_CASE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite::gpu {

// A compiled module, its arguments and its right results. The lists have one
// entry per array leaf.
struct TestCase {
  std::string name;
  // One per architecture, oldest first.
  std::vector<Program> programs;

  // The arguments, or else the scales of seeded ones: the standard deviation of
  // floats, and the bound of integers, which start at 0.
  std::vector<Literal> arguments;
  std::vector<double> scales;

  // Whether it is too large to store, and so expects summaries.
  bool is_workload = false;
  std::vector<Literal> expected;
};

// Runs the case's module, compiled for any platform, and returns its arrays or,
// of a workload, their summaries.
//
// A summary has one number for each of at most 1,024 runs of elements. Floats
// are added up with random signs, which keeps the Euclidean distance between
// two arrays to within a few percent. Integers are hashed.
absl::StatusOr<std::vector<Literal>> Evaluate(const TestCase& test,
                                              const Executable& executable);

// Compares what Evaluate returned with what is expected. Arrays must agree
// element by element, within the default ErrorBounds. A workload's floats must
// agree to 0.2% in the Euclidean norm, as in the benchmark, or to 1% where they
// use TF32, and its integers exactly.
absl::Status CheckResults(const TestCase& test,
                          const std::vector<Literal>& actual);

// A case as a file, which only the same version of the code reads.
std::string Encode(const TestCase& test);
absl::StatusOr<TestCase> Decode(std::string_view bytes);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_HARDWARE_CHECK_TEST_CASE_H_
