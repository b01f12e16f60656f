#ifndef XLA_LITE_SEMANTICS_CONVENTIONS_H_
#define XLA_LITE_SEMANTICS_CONVENTIONS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite {

// Choices that the interpreter and the passes must make alike.

// Whether a dot or convolution is a plain sum of products of its two operands
// as they are, which is all that most passes know how to rewrite.
inline bool IsPlainProduct(const HloInstruction& product) {
  return product.Get(attr::kDotAlgorithm) == DotAlgorithm::kUnset &&
         !product.Has(attr::kSparsityConfig) &&
         !product.Has(attr::kBlockScalingConfig);
}

// The opcode of a computation `(a, b) -> a op b` that is associative, but for
// rounding, and commutative.
inline std::optional<HloOpcode> ReducerOpcode(
    const HloComputation& computation) {
  const HloInstruction& root = *computation.root();
  const HloOpcode opcode = root.opcode();
  if (computation.instruction_count() != 3 || !IsCommutative(opcode) ||
      opcode == HloOpcode::kMulhi ||
      !std::ranges::is_permutation(root.operands(), computation.parameters())) {
    return std::nullopt;
  }
  return opcode;
}

// Whether each result of a reducer is the sum of its own two parameters.
inline bool IsSum(const HloComputation& reducer) {
  const HloInstruction* root = reducer.root();
  const bool variadic = root->opcode() == HloOpcode::kTuple;
  const int64_t count = variadic ? root->operand_count() : 1;
  if (reducer.parameter_count() != 2 * count) return false;
  for (int64_t i = 0; i < count; ++i) {
    const HloInstruction& sum = variadic ? *root->operand(i) : *root;
    const std::array terms = {reducer.parameter(i),
                              reducer.parameter(count + i)};
    if (sum.opcode() != HloOpcode::kAdd ||
        !std::ranges::is_permutation(sum.operands(), terms))
      return false;
  }
  return true;
}

// An `rng-bit-generator` gives its next state and the bits, or the bits alone.
inline const Shape& GeneratedBits(const HloInstruction& generator) {
  const Shape& shape = generator.shape();
  return shape.IsTuple() ? shape.tuple_shape(1) : shape;
}

// Whether the generator is as kRngStateRequirement says.
inline bool HasSupportedRngState(const HloInstruction& generator) {
  const Shape& state = generator.operand(0)->shape();
  const PrimitiveType bits = GeneratedBits(generator).element_type();
  return state.element_type() == PrimitiveType::kU64 && state.rank() == 1 &&
         state.dimension(0) >= 2 && (IsInteger(bits) || IsFloat(bits)) &&
         UnsignedType(BitWidth(bits)) != PrimitiveType::kInvalid;
}
inline constexpr std::string_view kRngStateRequirement =
    "rng-bit-generator needs a state of two or more u64s, and a result of "
    "integers or floats";

// Whether this is a custom call that only says where its operand should live,
// and so returns it unchanged on one device.
inline bool IsPlacementAnnotation(const HloInstruction& instruction) {
  if (instruction.opcode() != HloOpcode::kCustomCall ||
      instruction.operand_count() != 1 ||
      !instruction.shape().Compatible(instruction.operand(0)->shape())) {
    return false;
  }
  for (std::string_view target :
       {"Sharding", "SPMDFullToShardShape", "SPMDShardToFullShape",
        "xla.sdy.FuncResultSharding", "xla.sdy.GlobalToLocalShape",
        "xla.sdy.LocalToGlobalShape", "LayoutConstraint", "MoveToDevice",
        "MoveToHost", "annotate_device_placement"}) {
    if (instruction.Get(attr::kCustomCallTarget) == target) return true;
  }
  return false;
}

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_CONVENTIONS_H_
