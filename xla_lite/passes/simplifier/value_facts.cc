#include "xla_lite/passes/simplifier/value_facts.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "xla_lite/ir/float_format.h"
#include "xla_lite/passes/simplifier/rewriting.h"
#include "xla_lite/rewriting/loop_state.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::simplifier {

namespace {

using absl::int128;

// The most instructions that one query visits, which also bounds its recursion.
constexpr int kFuel = 48;
// The most elements of a constant that a query reads.
constexpr int64_t kMaxScannedElements = 1024;

Range Union(const Range& a, const Range& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}
Range Larger(const Range& a, const Range& b) {
  return {std::max(a.min, b.min), std::max(a.max, b.max)};
}
Range Smaller(const Range& a, const Range& b) {
  return {std::min(a.min, b.min), std::min(a.max, b.max)};
}

// Nothing if 128 bits might not hold it.
std::optional<Range> ProductRange(const Range& a, const Range& b) {
  const Range safe = RangeOfType(PrimitiveType::kS64);
  if (!a.Within(safe) || !b.Within(safe)) return std::nullopt;
  const auto [low, high] =
      std::minmax({a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max});
  return Range{low, high};
}

// What each trip of `loop` adds to element `index` of its state.
std::optional<int128> StepOf(const HloInstruction& loop, int64_t index) {
  HloInstruction& next = *loop.while_body()->root()->operand(index);
  const auto current = [&](const HloInstruction* x) {
    return StateIndex(*x) == index;
  };
  const Literal* step = nullptr;
  if (current(&next)) return 0;
  if (IsInteger(next.element_type()) &&
      Match(next, m::Add(current, m::AnySplat(&step)))) {
    return IntegerAt(*step, 0);
  }
  return std::nullopt;
}

class RangeFinder {
 public:
  Range Find(const HloInstruction& x) {
    const Range all = RangeOfType(x.element_type());
    if (--fuel_ < 0) return all;
    // Bounds that leave the type mean that values may wrap.
    const std::optional<Range> range = Unwrapped(x);
    return range.has_value() && range->Within(all) ? *range : all;
  }

 private:
  std::optional<Range> Unwrapped(const HloInstruction& x) {
    const auto operand = [&](int64_t i) { return Find(*x.operand(i)); };
    switch (x.opcode()) {
      case kConstant:
        return OfConstant(x);
      case kIota:
        return Range{0, std::max<int64_t>(
                            Sizes(&x)[x.Get(attr::kIotaDimension)] - 1, 0)};
      case kBroadcast:
      case kDynamicSlice:
      case kGather:
      case kReshape:
      case kReverse:
      case kSlice:
      case kTranspose:
        return operand(0);
      case kConcatenate:
      case kPad:
      case kSelect:
        return OfChoice(x);
      case kConvert:
        if (!IsInteger(x.element_type()) ||
            (DomainOf(x.operand(0)->shape()) & kBits) == 0)
          return std::nullopt;
        return operand(0);
      case kClamp: {
        const Range low = operand(0);
        const Range high = operand(2);
        return Smaller(Larger(low, operand(1)), high);
      }
      case kNegate: {
        const Range a = operand(0);
        return Range{-a.max, -a.min};
      }
      case kGetTupleElement:
        return OfLoopState(x);
      case kAdd:
      case kAnd:
      case kDivide:
      case kMaximum:
      case kMinimum:
      case kMultiply:
      case kRemainder:
      case kShiftRightLogical:
      case kSubtract: {
        const Range b = operand(1);
        return OfBinary(x, operand(0), b);
      }
      default:
        return std::nullopt;
    }
  }

  static std::optional<Range> OfConstant(const HloInstruction& x) {
    const int64_t count = Count(&x);
    if (!x.Has(attr::kLiteral) || count == 0 || count > kMaxScannedElements)
      return std::nullopt;
    const Literal& literal = x.Get(attr::kLiteral);
    Range range = {IntegerAt(literal, 0), IntegerAt(literal, 0)};
    for (int64_t i = 1; i < count; ++i) {
      const int128 value = IntegerAt(literal, i);
      range = Union(range, {value, value});
    }
    return range;
  }

  // Each element is one of some operand's.
  std::optional<Range> OfChoice(const HloInstruction& x) {
    if (x.operand_count() > fuel_) return std::nullopt;
    int64_t i = x.opcode() == kSelect ? 1 : 0;
    Range range = Find(*x.operand(i));
    while (++i < x.operand_count()) range = Union(range, Find(*x.operand(i)));
    return range;
  }

  static std::optional<Range> OfBinary(const HloInstruction& x, const Range& a,
                                       const Range& b) {
    switch (x.opcode()) {
      case kAdd:
        return Range{a.min + b.min, a.max + b.max};
      case kSubtract:
        return Range{a.min - b.max, a.max - b.min};
      case kMultiply:
        return ProductRange(a, b);
      case kMaximum:
        return Larger(a, b);
      case kMinimum:
        return Smaller(a, b);
      case kAnd:
        if (a.min < 0 && b.min < 0) return std::nullopt;
        return Range{0, a.min < 0   ? b.max
                        : b.min < 0 ? a.max
                                    : std::min(a.max, b.max)};
      case kDivide:
        if (a.min < 0 || b.min <= 0) return std::nullopt;
        return Range{a.min / b.max, a.max / b.min};
      case kRemainder:
        if (b.min <= 0) return std::nullopt;
        return Range{a.min < 0 ? 1 - b.max : 0,
                     std::clamp<int128>(a.max, 0, b.max - 1)};
      default: {  // A logical shift.
        const int bits = BitWidth(x.element_type());
        if (b.min < 0 || b.min >= bits) return std::nullopt;
        const int128 largest = a.min < 0 ? (int128{1} << bits) - 1 : a.max;
        return Range{0, largest >> static_cast<int>(b.min)};
      }
    }
  }

  // Part of the state, read in the body of one loop, that changes by a constant
  // on each trip.
  std::optional<Range> OfLoopState(const HloInstruction& x) {
    const int64_t index = StateIndex(x);
    if (index < 0) return std::nullopt;
    const std::vector<HloInstruction*> callers = x.parent()->Callers();
    if (callers.size() != 1) return std::nullopt;
    const HloInstruction& loop = *callers[0];
    if (loop.opcode() != kWhile || loop.while_body() != x.parent() ||
        loop.operand(0)->opcode() != kTuple ||
        x.parent()->root()->opcode() != kTuple) {
      return std::nullopt;
    }
    const std::optional<int128> step = StepOf(loop, index);
    if (!step.has_value()) return std::nullopt;
    const Range start = Find(*loop.operand(0)->operand(index));
    if (*step == 0) return start;
    const std::optional<int128> last = LastTrip(loop);
    if (!last.has_value()) return std::nullopt;
    const std::optional<Range> moved = ProductRange({0, *last}, {*step, *step});
    if (!moved.has_value()) return std::nullopt;
    return Range{start.min + moved->min, start.max + moved->max};
  }

  // The highest number, from 0, that a trip of `while (counter < limit)` can
  // have.
  std::optional<int128> LastTrip(const HloInstruction& loop) {
    const HloInstruction& test = *loop.while_condition()->root();
    if (test.opcode() != kCompare ||
        test.Get(attr::kDirection) != ComparisonDirection::kLt)
      return std::nullopt;
    const HloInstruction& counter = *test.operand(0);
    const int64_t index = StateIndex(counter);
    if (index < 0 || !IsInteger(counter.element_type())) return std::nullopt;
    const int128 step = StepOf(loop, index).value_or(0);
    if (step <= 0) return std::nullopt;
    const int128 highest = Find(*test.operand(1)).max - 1;
    // A counter that wraps may pass the test again.
    if (highest + step > RangeOfType(counter.element_type()).max)
      return std::nullopt;
    return std::max<int128>(
               highest - Find(*loop.operand(0)->operand(index)).min, 0) /
           step;
  }

  int fuel_ = kFuel;
};

// Elements of loops' state, by the loop and the index.
using Assumed = std::vector<std::pair<const HloInstruction*, int64_t>>;

// The loop whose state or result `tuple` is, if there is just one.
const HloInstruction* LoopOf(const HloInstruction& tuple) {
  if (tuple.opcode() == kWhile) return &tuple;
  if (tuple.opcode() != kParameter) return nullptr;
  const auto callers = tuple.parent()->Callers();
  return callers.size() == 1 && (*callers.begin())->opcode() == kWhile
             ? *callers.begin()
             : nullptr;
}

bool NeverNegativeZero(const HloInstruction& x, int& fuel, Assumed& assumed) {
  if (--fuel < 0) return false;
  const auto holds = [&](const HloInstruction* operand) {
    return operand != nullptr && NeverNegativeZero(*operand, fuel, assumed);
  };
  switch (x.opcode()) {
    case kAbs:
    case kExponential:
    case kIota:
    case kLogistic:
      return true;
    case kConstant:
      return SplatValue(x) != nullptr && !IsSplat(x, -0.0);
    case kConvert:
      return (DomainOf(x.operand(0)->shape()) & kBits) != 0;
    case kMultiply:
      return x.operand(0) == x.operand(1);
    case kAdd:  // Only -0 + -0 is -0.
      return IsSplat(*x.operand(1), 0) || holds(x.operand(0)) ||
             holds(x.operand(1));
    case kDynamicUpdateSlice:
      return holds(x.operand(0)) && holds(x.operand(1));
    case kSelect:
      return holds(x.operand(1)) && holds(x.operand(2));
    case kGetTupleElement: {  // By induction over the trips.
      const Assumed::value_type element = {LoopOf(*x.operand(0)),
                                           x.Get(attr::kIndex)};
      if (element.first == nullptr) return false;
      if (std::ranges::count(assumed, element) > 0) return true;
      if (!holds(InitialValue(*element.first, element.second))) return false;
      assumed.push_back(element);
      const bool is_kept = holds(NextValue(*element.first, element.second));
      assumed.pop_back();
      return is_kept;
    }
    case kReduce:
      return ReducerOpcode(*x.callee()) == kAdd && IsSplat(*x.operand(1), 0);
    case kBroadcast:
    case kDynamicSlice:
    case kReshape:
    case kSlice:
    case kTranspose:
      return holds(x.operand(0));
    case kConcatenate:
    case kPad:
      return std::all_of(x.operands().begin(), x.operands().end(), holds);
    default:
      return false;
  }
}

}  // namespace

Range RangeOfType(PrimitiveType type) {
  const int128 count = int128{1} << BitWidth(type);
  return IsSignedInteger(type) ? Range{-count / 2, count / 2 - 1}
                               : Range{0, count - 1};
}

int128 IntegerAt(const Literal& literal, int64_t i) {
  if (IsSignedInteger(literal.shape().element_type()))
    return literal.GetInteger(i);
  return static_cast<uint64_t>(literal.GetInteger(i));
}

Range RangeOf(const HloInstruction& x) { return RangeFinder().Find(x); }

bool HoldsExactly(PrimitiveType type, const Range& range) {
  if (!IsFloat(type))
    return !IsComplex(type) && range.Within(RangeOfType(type));
  if (BitWidth(type) < 16) return false;
  const int128 limit = int128{2} << FloatFormatOf(type).mantissa_bits;
  return range.Within({-limit, limit});
}

std::optional<bool> CompareRanges(ComparisonDirection direction, const Range& a,
                                  const Range& b) {
  const auto decide = [](bool always, bool never) -> std::optional<bool> {
    if (!always && !never) return std::nullopt;
    return always;
  };
  const bool equal = a.min == b.max && a.max == b.min;
  const bool apart = a.max < b.min || b.max < a.min;
  switch (direction) {
    case ComparisonDirection::kEq:
      return decide(equal, apart);
    case ComparisonDirection::kNe:
      return decide(apart, equal);
    case ComparisonDirection::kLt:
      return decide(a.max < b.min, a.min >= b.max);
    case ComparisonDirection::kLe:
      return decide(a.max <= b.min, a.min > b.max);
    case ComparisonDirection::kGt:
      return decide(a.min > b.max, a.max <= b.min);
    case ComparisonDirection::kGe:
      return decide(a.min >= b.max, a.max < b.min);
  }
  return std::nullopt;
}

bool IsNeverNegativeZero(const HloInstruction& x) {
  int fuel = kFuel;
  Assumed assumed;
  return NeverNegativeZero(x, fuel, assumed);
}

}  // namespace xla_lite::simplifier
