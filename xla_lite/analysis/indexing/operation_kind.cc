#include "xla_lite/analysis/indexing/operation_kind.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "xla_lite/analysis/indexing/indexing_map.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {
namespace {

// A 3x3 pooling window still counts as short. A reduce is more often along a
// dimension that is worth a vector of its own.
constexpr int64_t kMaxShortWindow = 9;
constexpr int64_t kMaxShortReduce = 4;

int64_t RealCost(const HloInstruction& instruction) {
  using enum HloOpcode;
  switch (instruction.opcode()) {
    case kAbs:
    case kAdd:
    case kAnd:
    case kBitcastConvert:
    case kCeil:
    case kCompare:
    case kComplex:
    case kConvert:
    case kFloor:
    case kFma:
    case kImag:
    case kIota:
    case kIsFinite:
    case kMultiply:
    case kNegate:
    case kNot:
    case kOr:
    case kReal:
    case kRoundNearestEven:
    case kSelect:
    case kShiftLeft:
    case kShiftRightArithmetic:
    case kShiftRightLogical:
    case kSubtract:
    case kXor:
    case kMaximum:
    case kMinimum:
    case kPad:
    case kConcatenate:
    case kDynamicUpdateSlice:
      return 1;
    case kClamp:
    case kCountLeadingZeros:
    case kPopcnt:
    case kRoundNearestAfz:
    case kSign:
    case kGather:
      return 3;
    case kDivide:
    case kMulhi:
    case kReducePrecision:
    case kRsqrt:
    case kSqrt:
      return 8;
    case kExp2:
    case kExponential:
    case kExponentialMinusOne:
    case kLogistic:
    case kTanh:
      return 16;
    case kConstant:
      return 0;
    default:
      return MovesData(instruction.opcode()) ? 0 : 32;
  }
}

}  // namespace

OperationKind KindOf(const HloInstruction& instruction) {
  const Shape& shape = instruction.shape();
  const auto is_static_array = [](const HloInstruction* x) {
    return x->shape().IsArray() && x->shape().IsStatic();
  };
  const HloOpcode opcode = instruction.opcode();
  const auto if_arrays = [&](OperationKind kind) {
    const bool fits =
        shape.IsStatic() && shape.ByteSize() > 0 &&
        std::ranges::all_of(instruction.operands(), is_static_array);
    return fits ? kind : OperationKind::kOpaque;
  };
  switch (opcode) {
    case HloOpcode::kConstant:
      return instruction.Has(attr::kLiteral) &&
                     instruction.Get(attr::kLiteral).IsSplat()
                 ? if_arrays(OperationKind::kGenerator)
                 : OperationKind::kOpaque;
    case HloOpcode::kIota:
      return if_arrays(OperationKind::kGenerator);
    case HloOpcode::kBitcastConvert:
      return BitWidth(shape.element_type()) ==
                     BitWidth(instruction.operand(0)->element_type())
                 ? if_arrays(OperationKind::kElementwise)
                 : OperationKind::kOpaque;
    case HloOpcode::kDynamicSlice:
    case HloOpcode::kDynamicUpdateSlice: {
      // The old form, with one vector of start indices, has no indexing map.
      const int64_t first_index = opcode == HloOpcode::kDynamicSlice ? 1 : 2;
      const bool has_vector =
          instruction.operand_count() > first_index &&
          instruction.operand(first_index)->shape().rank() > 0;
      return has_vector ? OperationKind::kOpaque
                        : if_arrays(OperationKind::kMove);
    }
    case HloOpcode::kScatter:
      return if_arrays(OperationKind::kScatter);
    case HloOpcode::kReduce:
    case HloOpcode::kReduceWindow: {
      const int64_t limit =
          opcode == HloOpcode::kReduce ? kMaxShortReduce : kMaxShortWindow;
      if (shape.IsArray() && Product(ReducedSizes(instruction)) <= limit)
        return if_arrays(OperationKind::kShortReduce);
      return if_arrays(AsScan(instruction) ? OperationKind::kScan
                                           : OperationKind::kReduce);
    }
    default:
      if (MovesData(opcode)) return if_arrays(OperationKind::kMove);
      return IsElementwise(opcode) ? if_arrays(OperationKind::kElementwise)
                                   : OperationKind::kOpaque;
  }
}

std::optional<ScanDimension> AsScan(const HloInstruction& instruction) {
  if (instruction.opcode() != HloOpcode::kReduceWindow) return std::nullopt;
  std::optional<ScanDimension> scan;
  const Shape& input = instruction.operand(0)->shape();
  for (int64_t d = 0; d < input.rank(); ++d) {
    const WindowDimension& window = instruction.Get(attr::kWindow)[d];
    if (window == WindowDimension()) continue;
    const int64_t size = input.dimension(d);
    const bool reverse =
        window == WindowDimension{.size = size, .padding_high = size - 1};
    if (scan ||
        (!reverse &&
         window != WindowDimension{.size = size, .padding_low = size - 1}))
      return std::nullopt;
    scan = {d, reverse};
  }
  return scan;
}

int64_t ElementCost(const HloInstruction& instruction) {
  if (instruction.opcode() == HloOpcode::kReduce ||
      instruction.opcode() == HloOpcode::kReduceWindow) {
    return Product(ReducedSizes(instruction));
  }
  return RealCost(instruction) *
         (IsComplex(instruction.element_type()) ? 4 : 1);
}

}  // namespace xla_lite
