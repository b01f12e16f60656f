#include "xla_lite/passes/expanders/batch_norm_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

absl::StatusOr<HloInstruction*> Expand(HloInstruction& norm, Builder& b) {
  const HloOpcode opcode = norm.opcode();
  if (opcode != kBatchNormInference && opcode != kBatchNormTraining &&
      opcode != kBatchNormGrad) {
    return nullptr;
  }
  const Shape& shape = norm.operand(0)->shape();
  const PrimitiveType type = AtLeastF32(shape.element_type());
  const int64_t feature = norm.Get(attr::kFeatureIndex);
  const IntList others = OtherDimensions(shape.rank(), {feature});
  const auto count =
      static_cast<double>(Product(Pick(shape.dimensions(), others)));
  Instructions in;
  for (HloInstruction* operand : norm.operands())
    in.push_back(b.Convert(operand, type));

  HloComputation* add =
      opcode == kBatchNormInference ? nullptr : b.BinaryComputation(kAdd, type);
  const auto sum = [&](HloInstruction* x) {
    return b.Reduce({x}, {b.Scalar(type, 0)}, others, add);
  };
  const auto averaged = [&](HloInstruction* total) {
    return b.Divide(total, b.SplatLike(total, count));
  };
  const auto spread = [&](HloInstruction* v) {
    return b.Broadcast(v, shape.dimensions(), {feature});
  };
  const auto narrow = [&](HloInstruction* x) {
    return b.Convert(x, shape.element_type());
  };

  const bool training = opcode == kBatchNormTraining;
  const int given = opcode == kBatchNormGrad ? 2 : 3;
  HloInstruction* mean = training ? averaged(sum(in[0])) : in[given];
  HloInstruction* centered = b.Subtract(in[0], spread(mean));
  HloInstruction* variance =
      training ? averaged(sum(b.Multiply(centered, centered))) : in[given + 1];
  HloInstruction* inverse_deviation = b.Unary(
      kRsqrt, b.Add(variance, b.SplatLike(variance, norm.Get(attr::kEpsilon))));
  HloInstruction* gain = spread(b.Multiply(in[1], inverse_deviation));

  if (opcode != kBatchNormGrad) {
    HloInstruction* scaled = b.Multiply(centered, gain);
    HloInstruction* y = narrow(b.Add(scaled, spread(in[2])));
    return training ? b.Tuple({y, narrow(mean), narrow(variance)}) : y;
  }
  HloInstruction* normal = b.Multiply(centered, spread(inverse_deviation));
  HloInstruction* scale_gradient = sum(b.Multiply(in[4], normal));
  HloInstruction* offset_gradient = sum(in[4]);
  HloInstruction* gradient =
      b.Subtract(in[4], spread(averaged(offset_gradient)));
  gradient = b.Subtract(gradient,
                        b.Multiply(normal, spread(averaged(scale_gradient))));
  return b.Tuple({narrow(b.Multiply(gradient, gain)), narrow(scale_gradient),
                  narrow(offset_gradient)});
}

}  // namespace

absl::StatusOr<bool> ExpandBatchNorms(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "batchnorm_expander",
    "Rewrites batch normalization as reductions and arithmetic.",
    ExpandBatchNorms);

}  // namespace xla_lite
