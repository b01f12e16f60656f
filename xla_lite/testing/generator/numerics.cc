#include "xla_lite/testing/generator/numerics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::generator {

namespace {

using enum HloOpcode;

bool HasFloats(const Shape& array) {
  return IsFloat(ComponentType(array.element_type()));
}

double Epsilon(PrimitiveType type) {
  return std::ldexp(1.0, -FloatFormatOf(ComponentType(type)).mantissa_bits);
}

// What the floats of an array span. The finite ones are multiples of 2^grid.
struct Range {
  double largest = 0;
  int grid = 1024;
  bool has_nan = false;
  bool finite = true;

  void Include(double x) {
    has_nan |= std::isnan(x);
    finite &= std::isfinite(x);
    if (x == 0 || !std::isfinite(x)) return;
    largest = std::max(largest, std::abs(x));
    const auto bits = std::bit_cast<uint64_t>(x);
    const int exponent = std::max(1, static_cast<int>(bits >> 52 & 0x7ff));
    grid = std::min(
        grid, exponent - 1075 + std::countr_zero(bits | uint64_t{1} << 52));
  }
};

Range RangeOf(const Literal& array) {
  Range range;
  if (!HasFloats(array.shape())) return range;
  for (int64_t i = 0, count = array.shape().ElementCount(); i < count; ++i) {
    const std::complex<double> z = array.GetComplex(i);
    range.Include(z.real());
    range.Include(z.imag());
  }
  return range;
}

// Whether `type` holds every multiple of 2^grid up to `bound` and beyond.
bool HoldsAll(PrimitiveType type, int grid, double bound) {
  const PrimitiveType part = ComponentType(type);
  const FloatFormat format = FloatFormatOf(part);
  return format.has_sign && grid >= 1 - format.bias - format.mantissa_bits &&
         bound < std::ldexp(1.0, grid + format.mantissa_bits + 1) &&
         bound < LargestFinite(part);
}

// `array` with `change` applied to each float.
template <typename Change>
Literal Changed(Literal array, Change change) {
  if (!HasFloats(array.shape())) return array;
  for (int64_t i = 0, count = array.shape().ElementCount(); i < count; ++i)
    array.SetDouble(i, change(array.GetComplex(i)));
  return array;
}

bool MovesOnly(const HloInstruction& op) {
  switch (op.opcode()) {
    case kBitcast:
      return op.element_type() == op.operand(0)->element_type();
    case kCustomCall:
      return op.Get(attr::kCustomCallTarget) == "Sharding";
    case kBroadcast:
    case kConcatenate:
    case kConstant:
    case kDynamicSlice:
    case kDynamicUpdateSlice:
    case kGather:
    case kPad:
    case kReshape:
    case kReverse:
    case kSelect:
    case kShuffle:
    case kSlice:
    case kTranspose:
      return true;
    default:
      return false;
  }
}

bool RoundsToWhole(HloOpcode opcode) {
  return opcode == kFloor || opcode == kCeil || opcode == kRoundNearestAfz ||
         opcode == kRoundNearestEven;
}

// Whether it is exact, and never takes in a product that it reads.
bool RoundsItsOperands(HloOpcode opcode) {
  return RoundsToWhole(opcode) || opcode == kCompare || opcode == kConvert ||
         opcode == kBitcastConvert || opcode == kSign || opcode == kRemainder ||
         opcode == kIsFinite || opcode == kReducePrecision;
}

bool IsTotalOrder(const HloInstruction* op) {
  return op->Get(attr::kComparisonType) == ComparisonType::kTotalOrder;
}

bool SeesNanBits(const HloInstruction& op) {
  const HloOpcode opcode = op.opcode();
  return opcode == kBitcast || opcode == kBitcastConvert || opcode == kSort ||
         opcode == kTopk || opcode == kCustomCall || IsTotalOrder(&op);
}

// Whether it gives the same results on every platform, whatever its arguments.
bool IsAlwaysExact(const HloComputation& computation) {
  return std::ranges::all_of(
      computation.Instructions(), [](const HloInstruction* op) {
        if (op->opcode() == kParameter || op->opcode() == kMaximum) return true;
        const auto has_floats = [](const HloInstruction* value) {
          return std::ranges::any_of(value->shape().Leaves(), HasFloats);
        };
        return !has_floats(op) &&
               std::ranges::none_of(op->operands(), has_floats) &&
               std::ranges::all_of(op->called_computations(), [](auto* callee) {
                 return IsAlwaysExact(*callee);
               });
      });
}

// One run of one operation, none of whose operands is an approximation.
class Run {
 public:
  Run(const HloInstruction& op, absl::Span<const Reference* const> operands)
      : op_(op) {
    for (const Reference* operand : operands) in_.push_back(operand->value);
  }

  // For the leaf of the result with this number.
  std::optional<Slack> Judge(const Literal& result, int64_t leaf) const {
    const PrimitiveType type = result.shape().element_type();
    switch (op_.opcode()) {
      case kMap:
      case kScan:
        return ExactIf(IsAlwaysExact(*op_.callee()));
      case kSort:
        return ExactIf(SortsNoNanByPartialOrder());
      case kSelectAndScatter:
        if (RangeOf(in_[0]).has_nan) return std::nullopt;
        break;
      default:
        break;
    }
    if (!HasFloats(result.shape())) return Slack();
    switch (op_.opcode()) {
      case kReduce:
      case kReduceWindow:
        if (CombinesInAnyOrder(type, leaf)) return Slack();
        return OfSumOfOneSign(result);
      case kScatter:
      case kSelectAndScatter:
        return ExactIf(CombinesInAnyOrder(type, leaf));
      case kConvolution:
      case kDot:
      case kDotGeneral:
      case kRaggedDot:
      case kScaledDot:
        return ExactIf(ContractsInAnyOrder(type));
      case kCustomCall:
        if (op_.shape().IsTuple()) return Slack();  // TopK.
        [[fallthrough]];
      case kBatchNormGrad:
      case kBatchNormInference:
      case kBatchNormTraining:
      case kCholesky:
      case kFft:
      case kRng:
      case kTriangularSolve:
        return NormwiseError(result);
      default:
        if (!IsElementwise(op_.opcode())) return Slack();
        return IsComplex(in_[0].shape().element_type()) ? OfComplex(result)
                                                        : OfReal(result);
    }
  }

 private:
  static std::optional<Slack> ExactIf(bool condition) {
    return condition ? std::optional(Slack()) : std::nullopt;
  }

  bool SortsNoNanByPartialOrder() const {
    return std::ranges::none_of(
        op_.callee()->Instructions(), [&](const HloInstruction* op) {
          return op->opcode() == kCompare && !IsTotalOrder(op) &&
                 RangeOf(in_[op->operand(0)->Get(attr::kParameterNumber) / 2])
                     .has_nan;
        });
  }

  // The largest sum of the magnitudes of the finite terms of a result, which
  // bounds every partial sum in every order.
  double LargestPartialSum(int64_t leaf) const {
    std::vector<Literal> magnitudes;
    magnitudes.reserve(in_.size());
    for (const Literal& operand : in_) {
      magnitudes.push_back(Changed(operand, [](std::complex<double> z) {
        const auto size = [](double x) {
          return std::isfinite(x) ? std::abs(x) : 0;
        };
        return size(z.real()) + size(z.imag());
      }));
    }
    // The selector must choose as it did.
    if (op_.opcode() == kSelectAndScatter) magnitudes[0] = in_[0];
    const Range sums =
        RangeOf(InterpretInstruction(op_, magnitudes).value().Leaves()[leaf]);
    return sums.finite ? sums.largest : HUGE_VAL;
  }

  bool CombinesInAnyOrder(PrimitiveType type, int64_t leaf) const {
    const HloInstruction* combine = op_.called_computations().back()->root();
    if (combine->opcode() == kTuple) combine = combine->operand(leaf);
    if (combine->opcode() != kAdd && combine->opcode() != kMultiply)
      return true;
    Range terms;
    for (const Literal& operand : in_) {
      if (operand.shape().element_type() != type) continue;
      const Range range = RangeOf(operand);
      terms.grid = std::min(terms.grid, range.grid);
      terms.largest = std::max(terms.largest, range.largest);
    }
    if (combine->opcode() == kMultiply)
      return terms.grid >= 0 && terms.largest <= 1;
    return HoldsAll(type, terms.grid, LargestPartialSum(leaf));
  }

  // Without cancellation, the error is that of a few blocks of plain steps.
  std::optional<Slack> OfSumOfOneSign(const Literal& result) const {
    const PrimitiveType type = result.shape().element_type();
    const auto is_positive = [](const Literal& terms) {
      return Changed(terms, [](std::complex<double> z) {
               return std::abs(z.real());
             }) == terms;
    };
    if (!IsFloat(type) || BitWidth(type) < 16 || !IsSum(*op_.callee()) ||
        in_.size() != 2 || !is_positive(in_[0]) || in_[1].GetDouble(0) != 0 ||
        !RangeOf(result).finite ||
        RangeOf(result).largest > LargestFinite(type) / 2)
      return std::nullopt;
    return Slack{.rel = (BitWidth(type) == 16 ? 1 : 64) * Epsilon(type)};
  }

  bool ContractsInAnyOrder(PrimitiveType type) const {
    const bool convolves = op_.opcode() == kConvolution;
    int grid = 0;
    for (size_t i = 0; i < in_.size(); ++i) {
      if (!HasFloats(in_[i].shape())) continue;
      const Range range = RangeOf(in_[i]);
      if (range.largest > 0x1p24) return false;
      grid += std::min(range.grid, 0);
    }
    const double bound = LargestPartialSum(0);
    // Winograd's method, in f32 or wider, quarters taps and adds neighbours.
    return HoldsAll(type, grid, bound) &&
           (!convolves || HoldsAll(PrimitiveType::kF32, grid - 2, 64 * bound));
  }

  // For results whose error is relative to their array's largest values.
  std::optional<Slack> NormwiseError(const Literal& result) const {
    const Range range = RangeOf(result);
    double scale = std::max(range.largest, 0x1p-8);
    for (const Literal& operand : in_) {
      const Range inputs = RangeOf(operand);
      if (!inputs.finite || inputs.largest > 1024 || inputs.grid < -8)
        return std::nullopt;
      if (op_.opcode() == kCholesky || op_.opcode() == kTriangularSolve)
        continue;
      // Variances are sums of squares.
      const bool squares = op_.Has(attr::kFeatureIndex);
      scale = std::max(scale, inputs.largest * (squares ? inputs.largest : 1));
    }
    if (op_.opcode() == kBatchNormGrad) {
      scale *= std::sqrt(static_cast<double>(in_[0].shape().ElementCount()));
    }
    if (!range.finite) return std::nullopt;
    return Slack{.abs = 16 * Epsilon(result.shape().element_type()) * scale};
  }

  // Whether it is a product that an addition could take in unrounded, to
  // another result.
  bool Rounds(const Literal& result) const {
    const bool multiplies = op_.opcode() == kMultiply;
    if (BitWidth(result.shape().element_type()) < 32 ||
        !(multiplies || op_.opcode() == kDivide))
      return false;
    for (int64_t i = 0, count = result.shape().ElementCount(); i < count; ++i) {
      const double a = in_.front().GetDouble(i);
      const double b = in_.back().GetDouble(i);
      const double r = result.GetDouble(i);
      if (!std::isfinite(a) || !std::isfinite(b) || a == 0 || b == 0) continue;
      // A quotient by a power of two becomes a product.
      if (!(std::abs(r) > 0x1p-100 && std::isfinite(r))) return true;
      if (multiplies && std::fma(a, b, -r) != 0) return true;
    }
    return false;
  }

  std::optional<Slack> OfReal(const Literal& result) const {
    const PrimitiveType type = result.shape().element_type();
    switch (op_.opcode()) {
      case kAdd:
      case kDivide:
      case kMultiply:
      case kSqrt:
      case kSubtract:
        return Slack{.unrounded = Rounds(result)};
      case kAbs:
      case kClamp:
      case kComplex:
      case kFma:
      case kImag:
      case kMaximum:
      case kMinimum:
      case kNegate:
      case kReal:
        return Slack();
      default:
        if (RoundsItsOperands(op_.opcode())) return Slack();
        // Functions are within 4 units in the last place of f32 or f64. The
        // interpreter's are rounded from libm's f64, which is as far off.
        const int bits = BitWidth(type);
        return Slack{.rel = (bits == 64   ? 8
                             : bits == 32 ? 5
                                          : 1) *
                            Epsilon(type)};
    }
  }

  std::optional<Slack> OfComplex(const Literal& result) const {
    const PrimitiveType type = result.shape().element_type();
    switch (op_.opcode()) {
      case kAdd:
      case kClamp:
      case kConvert:
      case kImag:
      case kMaximum:
      case kMinimum:
      case kNegate:
      case kReal:
      case kSubtract:
        return Slack();
      case kMultiply: {
        const Range a = RangeOf(in_[0]);
        const Range b = RangeOf(in_[1]);
        return ExactIf(
            HoldsAll(type, a.grid + b.grid, 2 * a.largest * b.largest));
      }
      default:
        if (!std::ranges::all_of(in_, IsTame) || !RangeOf(result).finite)
          return std::nullopt;
        // On its cut, the rounding of a quotient chooses between pi and -pi.
        if (op_.opcode() == kAtan2 && RangeOf(result).largest > 3.14)
          return std::nullopt;
        // A power is the exponential of a product of up to about 32.
        const double error =
            (op_.opcode() == kPower ? 128 : 16) * Epsilon(type);
        return Slack{.abs = error, .rel = error};
    }
  }

  const HloInstruction& op_;
  std::vector<Literal> in_;
};

// Whether a rounding gives `result` at both ends of its operand's error bound.
bool RoundsErrorAway(const HloInstruction& op, const Reference& operand,
                     const Literal& result) {
  const Slack& slack = operand.slack[0];
  if (!RoundsToWhole(op.opcode()) || slack.abs > 0) return false;
  const double tiny = 8 * DecodeFloat(op.element_type(), 1);
  return std::ranges::all_of(std::vector{-1.0, 1.0}, [&](double side) {
    const Literal end = Changed(operand.value, [&](std::complex<double> z) {
      const double size = std::abs(z.real());
      if (!std::isfinite(size)) return z.real();
      const double error = std::max(slack.rel * size, tiny);
      return std::copysign(std::max(0.0, size + side * error), z.real());
    });
    return CompareLiterals(result, InterpretInstruction(op, {end}).value(),
                           ErrorBounds::Exact())
        .ok();
  });
}

// Whether it is a row's maximum, or subtracts that from the row. A product then
// has two uses.
bool IsShiftByMaximum(const HloInstruction& op) {
  if (op.opcode() == kReduce)
    return op.callee()->root()->opcode() == kMaximum &&
           op.operand(0)->uses().size() > 1;
  if (op.opcode() != kSubtract) return false;
  const HloInstruction* shift = op.operand(1);
  if (shift->opcode() == kBroadcast) shift = shift->operand(0);
  return shift->opcode() == kReduce && shift->operand(0) == op.operand(0) &&
         IsShiftByMaximum(*shift);
}

// A type without NaN makes one a zero, whose sign is as open as the NaN's was.
bool MayHideNan(const HloInstruction& op, const Slack& given,
                const Literal& result) {
  const PrimitiveType type = result.shape().element_type();
  if (!IsFloat(type) ||
      FloatFormatOf(type).specials != FloatFormat::Specials::kNone)
    return false;
  switch (op.opcode()) {
    case kAbs:
    case kAdd:
    case kClamp:
    case kMaximum:
    case kMinimum:
    case kMultiply:
    case kNegate:
    case kSubtract:
      return false;
    case kConvert:
      return given.computed_nan;
    default:
      if (!IsElementwise(op.opcode())) return false;
      for (int64_t i = 0; i < result.shape().ElementCount(); ++i) {
        if (result.GetDouble(i) == 0) return true;
      }
      return false;
  }
}

}  // namespace

bool IsTame(const Literal& array) {
  const Range range = RangeOf(array);
  return range.finite && range.largest <= 8 && range.grid >= -8;
}

std::optional<std::vector<Slack>> SlackOf(
    const HloInstruction& instruction,
    absl::Span<const Reference* const> operands, const Literal& result) {
  Slack given;
  for (const Reference* operand : operands) {
    for (const Slack& slack : operand->slack) {
      given = {std::max(given.abs, slack.abs), std::max(given.rel, slack.rel),
               given.unrounded || slack.unrounded,
               given.computed_nan || slack.computed_nan};
    }
  }
  if (MovesOnly(instruction)) return std::vector{given};
  if (given.approximate()
          ? !RoundsErrorAway(instruction, *operands[0], result)
          : given.unrounded && !RoundsItsOperands(instruction.opcode()) &&
                !IsShiftByMaximum(instruction))
    return std::nullopt;
  if (given.computed_nan && SeesNanBits(instruction)) return std::nullopt;

  const Run run(instruction, operands);
  std::vector<Slack> slacks;
  for (const Literal& leaf : result.Leaves()) {
    std::optional<Slack> slack = run.Judge(leaf, std::ssize(slacks));
    if (!slack.has_value()) return std::nullopt;
    if (MayHideNan(instruction, given, leaf)) return std::nullopt;
    slack->computed_nan = RangeOf(leaf).has_nan;
    slacks.push_back(*slack);
  }
  return slacks;
}

}  // namespace xla_lite::generator
