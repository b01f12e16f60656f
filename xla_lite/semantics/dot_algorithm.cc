#include "xla_lite/semantics/dot_algorithm.h"

#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"

namespace xla_lite {

namespace {

using enum PrimitiveType;

struct Types {
  PrimitiveType operands;  // kInvalid leaves them as they are.
  PrimitiveType sum;
};

Types TypesOf(DotAlgorithm algorithm) {
  using enum DotAlgorithm;
  switch (algorithm) {
    case kAnyF8AnyF8F32:
    case kAnyF8AnyF8F32FastAccum:
      return {kInvalid, kF32};
    case kF16F16F16:
      return {kF16, kF16};
    case kF16F16F32:
      return {kF16, kF32};
    case kBf16Bf16Bf16:
      return {kBF16, kBF16};
    case kBf16Bf16F32:
    case kBf16Bf16Fp8X3:
    case kBf16Bf16Fp8X4:
      return {kBF16, kF32};
    case kF64F64F64:
      return {kF64, kF64};
    default:
      return {kF32, kF32};
  }
}

}  // namespace

bool HasDotAlgorithm(const HloInstruction& op) {
  return (op.opcode() == HloOpcode::kDot ||
          op.opcode() == HloOpcode::kConvolution) &&
         op.Get(attr::kDotAlgorithm) != DotAlgorithm::kUnset;
}

absl::StatusOr<HloInstruction*> BuildDotAlgorithm(const HloInstruction& op,
                                                  InstructionSpan operands,
                                                  Builder& b) {
  const DotAlgorithm algorithm = op.Get(attr::kDotAlgorithm);
  const Types types = TypesOf(algorithm);
  std::vector<HloInstruction*> rounded(operands.begin(), operands.end());
  for (const int side : {0, 1}) {
    HloInstruction*& x = rounded[side];
    if (IsComplex(x->element_type()))
      return UnsupportedAt(op,
                           "cannot run a product of complex numbers with an "
                           "algorithm, which is for real ones");
    if (types.operands != kInvalid) x = b.Convert(x, types.operands);
    if (algorithm != DotAlgorithm::kTf32Tf32F32) continue;
    x = b.Op(HloOpcode::kReducePrecision, {x},
             AttributeMap()
                 .Set(attr::kExponentBits, 8)
                 .Set(attr::kMantissaBits, 10));
  }
  AttributeMap attributes = op.attributes();
  attributes.Erase(attr::kDotAlgorithm)
      .Set(attr::kOperandPrecision, {Precision::kHighest, Precision::kHighest});
  return b.Finish(
      b.Convert(b.Op(op.opcode(), Shape(types.sum, op.shape().dimensions()),
                     rounded, attributes),
                op.element_type()));
}

}  // namespace xla_lite
