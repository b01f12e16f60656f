#include "xla_lite/passes/expanders/complex_convolution_expander.h"

#include <array>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

absl::StatusOr<HloInstruction*> Expand(HloInstruction& convolution,
                                       Builder& b) {
  const PrimitiveType type = convolution.element_type();
  if (convolution.opcode() != kConvolution || !IsComplex(type)) return nullptr;
  const auto split = [&](HloInstruction* z) {
    z = b.Convert(z, type);
    return std::array{b.Unary(kReal, z), b.Unary(kImag, z)};
  };
  const auto convolve = [&](HloInstruction* input, HloInstruction* kernel) {
    return b.Op(kConvolution,
                convolution.shape().WithElementType(ComponentType(type)),
                {input, kernel}, convolution.attributes());
  };
  const auto [x_real, x_imag] = split(convolution.operand(0));
  const auto [w_real, w_imag] = split(convolution.operand(1));
  return b.Op(
      kComplex,
      {b.Op(kSubtract, {convolve(x_real, w_real), convolve(x_imag, w_imag)}),
       b.Op(kAdd, {convolve(x_real, w_imag), convolve(x_imag, w_real)})});
}

}  // namespace

absl::StatusOr<bool> ExpandComplexConvolutions(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("complex-convolution-expander",
                       "Rewrites complex convolutions as real ones.",
                       ExpandComplexConvolutions);

}  // namespace xla_lite
