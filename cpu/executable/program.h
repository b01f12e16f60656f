#ifndef XLA_LITE_CPU_EXECUTABLE_PROGRAM_H_
#define XLA_LITE_CPU_EXECUTABLE_PROGRAM_H_

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cpu/convolution/convolution_plan.h"
#include "cpu/direct/direct_kernel.h"
#include "cpu/dot/dot_kernel.h"
#include "cpu/executable/address.h"
#include "cpu/executable/basic_kernels.h"
#include "cpu/executable/row_group_kernel.h"
#include "cpu/fft/fft_kernel.h"
#include "cpu/sort/sort_kernel.h"
#include "cpu/sort/top_k_kernel.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite::cpu {

// A compiled module as plain data, with nothing of HLO or LLVM left in it.
// Saved executables hold these types: after changing one, or what generated
// code expects of the runtime, follow docs/saved_executables.md.

using KernelSpec =
    std::variant<GeneratedPlan, CopyPlan, RowGroupPlan, CustomCallPlan, DotPlan,
                 ConvolutionPlan, SortPlan, TopKPlan, FftPlan, DirectPlan>;

// One call of a kernel.
struct Step {
  int64_t kernel = 0;
  std::vector<Address> buffers;
  // About how long it takes on one core, if its kernel is generated.
  int64_t nanoseconds = 0;
  // Whether it may run at the same time as the step before it, and as all that
  // that one may.
  bool is_independent = false;
};

// What to run. It names generated functions and constants by their numbers.
struct Program {
  std::vector<Shape> parameter_shapes;
  Shape result_shape;
  // Such an argument is found in its result's buffer.
  std::vector<DonatedBuffer> donated_buffers;
  // CpuFeatures::model().
  std::string cpu_model;
  int vector_bits = 128;
  int64_t arena_bytes = 0;
  // A row group comes after the kernels of its stages.
  std::vector<KernelSpec> kernels;
  std::vector<Step> steps;
  // The functions that sorts call.
  IntList comparators;
  // The function that has the loops, branches and small kernels, and calls the
  // steps. Without one, the steps run once each, in order.
  std::optional<int64_t> control_flow;
  // Whether the last parameter is not the caller's, but for WithRngCounter.
  bool takes_rng_counter = false;
  // About how long a run takes on one core. 0 if that is not known.
  int64_t nanoseconds = 0;
};

// Machine code and the data that it reads, which run at any page's address.
struct Code {
  // Eight bytes to overwrite with `addend` plus the address of `symbol`, or of
  // the image if that is empty.
  struct Relocation {
    int64_t offset = 0;
    std::string symbol;
    int64_t addend = 0;
  };

  std::string image;
  std::vector<Relocation> relocations;
  // Where in the image each starts.
  IntList functions;
};

struct Binary {
  Program program;
  std::vector<Literal> constants;
  Code code;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EXECUTABLE_PROGRAM_H_
