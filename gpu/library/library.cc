#include "gpu/library/library.h"

#include <optional>
#include <utility>

#include "gpu/library/contraction.h"
#include "gpu/library/contraction_kernels.h"
#include "gpu/library/convolution_canonicalizer.h"
#include "gpu/library/dot_canonicalizer.h"
#include "gpu/library/fft_kernel.h"
#include "gpu/library/sort.h"
#include "xla_lite/ir/diagnostics.h"

namespace xla_lite::gpu {

namespace {

absl::StatusOr<Plan> PlanProduct(const HloInstruction& product,
                                 const GpuTarget& device) {
  const bool is_dot = product.opcode() == HloOpcode::kDot;
  if (const std::optional<Gemm> gemm =
          is_dot ? AsGemm(product) : std::nullopt) {
    return Plan{{PlannedGemm{*gemm, {0}, {1}, {2}}}};
  }
  if (IsComplex(product.element_type())) {
    return UnsupportedAt(product,
                         "on the GPU, a complex product must be a dot that "
                         "cuBLAS takes, with sizes below 2^31");
  }
  if (is_dot) return PlanContraction(DescribeDot(product), device);
  Plan own = PlanContraction(DescribeConvolution(product), device);
  return device.is_plain ? own : OfferToCudnn(product, std::move(own));
}

}  // namespace

absl::StatusOr<Plan> PlanLibraryCall(const HloInstruction& instruction,
                                     const GpuTarget& device) {
  if (instruction.shape().ByteSize() == 0) return Plan();
  for (const HloInstruction* operand : instruction.operands()) {
    if (operand->shape().ElementCount() == 0) {
      return UnsupportedAt(instruction,
                           "no GPU kernel takes an empty operand; run "
                           "zero_sized_hlo_elimination first");
    }
  }
  switch (instruction.opcode()) {
    case HloOpcode::kDot:
    case HloOpcode::kConvolution:
      return PlanProduct(instruction, device);
    case HloOpcode::kSort:
      return PlanSort(instruction);
    case HloOpcode::kTopk:
      return PlanTopK(instruction);
    case HloOpcode::kFft:
      return PlanFft(instruction);
    default:
      return UnsupportedAt(instruction, "the GPU has no kernel for this");
  }
}

}  // namespace xla_lite::gpu
