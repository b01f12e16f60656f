#include "cpu/convolution/plan_convolution.h"

#include <algorithm>
#include <cstdint>

#include "cpu/convolution/convolution_kernel.h"
#include "cpu/dot/dot_kernel.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"

namespace xla_lite::cpu {

bool IsLibraryConvolution(const HloInstruction& instruction) {
  const PrimitiveType type = instruction.element_type();
  return instruction.opcode() == HloOpcode::kConvolution &&
         ArithmeticOf(type) && instruction.operand(0)->element_type() == type &&
         instruction.operand(1)->element_type() == type;
}

absl::StatusOr<ConvolutionPlan> PlanConvolution(
    const HloInstruction& convolution) {
  constexpr int64_t kMaxPaddedBytes = int64_t{1} << 46;
  if (!IsLibraryConvolution(convolution)) {
    return UnsupportedAt(convolution,
                         "no convolution kernel takes these types; run "
                         "cpu-convolution-canonicalizer first");
  }
  const ConvolutionDimensions& dims = convolution.Get(attr::kDimLabels);
  ConvolutionPlan plan = {
      .input = {convolution.operand(0)->shape(), dims.input_batch,
                dims.input_feature, dims.input_spatial},
      .filter = {convolution.operand(1)->shape(), dims.kernel_input_feature,
                 dims.kernel_output_feature, dims.kernel_spatial},
      .output = {convolution.shape(), dims.output_batch, dims.output_feature,
                 dims.output_spatial},
      .feature_groups = convolution.Get(attr::kFeatureGroupCount),
      .batch_groups = convolution.Get(attr::kBatchGroupCount),
      .highest_precision =
          std::ranges::count(convolution.Get(attr::kOperandPrecision),
                             Precision::kHighest) > 0};
  for (const WindowDimension& d : convolution.Get(attr::kWindow))
    plan.window.push_back({d.size, d.stride, d.padding_low, d.base_dilation,
                           d.window_dilation, d.reversed});
  if (PaddedInputBytes(plan) > kMaxPaddedBytes) {
    return UnsupportedAt(convolution,
                         "the padded input is too large to be held in memory");
  }
  return plan;
}

}  // namespace xla_lite::cpu
