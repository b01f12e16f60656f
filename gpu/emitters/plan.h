#ifndef XLA_LITE_GPU_EMITTERS_PLAN_H_
#define XLA_LITE_GPU_EMITTERS_PLAN_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gpu/runtime/program.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

class KernelBuilder;

// A kernel that is still to be generated. Launches that share one of these
// share its code.
struct KernelSource {
  std::string name;  // Letters, digits and `_`. A number is appended.
  int threads;       // Per block.
  // May be called on any thread, while the module is alive. It may refer to the
  // instruction that was planned, but to no local variable of the planner.
  std::function<void(KernelBuilder&)> emit;
};

// The buffers of a plan are numbered: the instruction's operands, the leaves of
// its result, and then its scratch.
struct PlanBuffer {
  int64_t number;
  int64_t offset = 0;  // In bytes. For a kernel, a multiple of 16.
  int64_t bytes = -1;  // Or all the rest.
};

struct PlannedLaunch {
  std::shared_ptr<const KernelSource> kernel;
  int64_t blocks;
  // The kernel's arguments are the buffers, and then the scalars.
  std::vector<PlanBuffer> buffers;
  IntList scalars;
};

struct PlannedCopy {
  PlanBuffer from;
  PlanBuffer to;
};

struct PlannedFill {
  PlanBuffer to;
  uint8_t byte = 0;
};

// The slices in `gemm` are filled in from the three buffers.
struct PlannedGemm {
  Gemm gemm;
  PlanBuffer lhs;
  PlanBuffer rhs;
  PlanBuffer out;
  std::optional<PlanBuffer> bias;
};

// Of the first two operands, into the result.
struct PlannedConvolution {
  ConvolutionGeometry geometry;
  PlanBuffer is_left;
};

// How one instruction runs. Instructions that are alike share a plan, so it may
// depend on opcode, shapes, attributes and callees, but not on what produces
// the operands. Only a fusion's result can overlap an operand.
struct Plan {
  std::vector<std::variant<PlannedLaunch, PlannedCopy, PlannedFill, PlannedGemm,
                           PlannedConvolution>>
      steps;
  int64_t scratch_bytes = 0;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_EMITTERS_PLAN_H_
