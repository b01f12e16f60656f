#include "xla_lite/passes/while_trip_count.h"

#include <string>

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

namespace {

using Wide = absl::uint128;

// The least n for which low <= n * step % modulus <= high, by Euclid's descent.
// Needs 0 < low <= high < modulus <= 2^64 and step < modulus.
std::optional<Wide> FirstMultipleIn(Wide step, Wide modulus, Wide low,
                                    Wide high) {
  if (step == 0) return std::nullopt;
  const auto steps_to_reach = [&](Wide x) { return (x + step - 1) / step; };
  if (steps_to_reach(low) * step <= high) return steps_to_reach(low);
  // The first lap jumps over the interval. Which lap lands in it is the same
  // question again, modulo the step.
  const std::optional<Wide> laps = FirstMultipleIn(
      modulus % step, step, step - high % step, step - low % step);
  if (!laps) return std::nullopt;
  return steps_to_reach(low + *laps * modulus);
}

// A counter's values as points on a circle, with the type's least value at 0.
class Circle {
 public:
  Circle(int bits, bool is_signed)
      : size_(Wide(1) << bits), offset_(is_signed ? size_ / 2 : 0) {}

  Wide size() const { return size_; }
  Wide Point(uint64_t bits) const { return (bits + offset_) % size_; }
  Wide Distance(Wide from, Wide to) const {
    return (to + size_ - from) % size_;
  }

 private:
  Wide size_;
  Wide offset_;
};

// `length` points of a circle, from `first` on.
struct Arc {
  Wide first;
  Wide length;
};

// Where `counter DIRECTION bound` is false.
Arc ExitArc(ComparisonDirection direction, Wide bound, Wide size) {
  switch (direction) {
    case ComparisonDirection::kEq:
      return {(bound + 1) % size, size - 1};
    case ComparisonDirection::kNe:
      return {bound, 1};
    case ComparisonDirection::kLt:
      return {bound, size - bound};
    case ComparisonDirection::kLe:
      return {(bound + 1) % size, size - bound - 1};
    case ComparisonDirection::kGt:
      return {0, bound + 1};
    case ComparisonDirection::kGe:
      return {0, bound};
  }
  return {};
}

ComparisonDirection Mirror(ComparisonDirection direction) {
  switch (direction) {
    case ComparisonDirection::kLt:
      return ComparisonDirection::kGt;
    case ComparisonDirection::kLe:
      return ComparisonDirection::kGe;
    case ComparisonDirection::kGt:
      return ComparisonDirection::kLt;
    case ComparisonDirection::kGe:
      return ComparisonDirection::kLe;
    default:
      return direction;
  }
}

const HloInstruction* SkipCopies(const HloInstruction* value) {
  while (value->opcode() == HloOpcode::kCopy) value = value->operand(0);
  return value;
}

std::optional<uint64_t> ConstantBits(const HloInstruction* value) {
  if (value == nullptr) return std::nullopt;
  value = SkipCopies(value);
  if (value->opcode() != HloOpcode::kConstant || !value->Has(attr::kLiteral)) {
    return std::nullopt;
  }
  return value->Get(attr::kLiteral).GetBits(0);
}

// The part of a loop's state that a value in its body or condition reads: an
// element's index, or kWholeState if the state is that scalar itself.
constexpr int64_t kWholeState = -1;
std::optional<int64_t> SlotOf(const HloInstruction* value) {
  if (value == nullptr) return std::nullopt;
  value = SkipCopies(value);
  if (value->opcode() == HloOpcode::kParameter) return kWholeState;
  if (value->opcode() == HloOpcode::kGetTupleElement &&
      value->operand(0)->opcode() == HloOpcode::kParameter) {
    return value->Get(attr::kIndex);
  }
  return std::nullopt;
}

// What `state` holds in a slot, or null if that is not plain.
const HloInstruction* ValueIn(const HloInstruction* state, int64_t slot) {
  if (slot == kWholeState) return SkipCopies(state);
  return state->opcode() == HloOpcode::kTuple ? SkipCopies(state->operand(slot))
                                              : nullptr;
}

// The bits of a scalar in the body or the condition, on the first trip.
std::optional<uint64_t> FirstBits(const HloInstruction& loop,
                                  const HloInstruction* value) {
  const std::optional<int64_t> slot = SlotOf(value);
  return ConstantBits(slot ? ValueIn(loop.operand(0), *slot) : value);
}

// The same, if they are the same on every trip.
std::optional<uint64_t> FixedBits(const HloInstruction& loop,
                                  const HloInstruction* value) {
  const std::optional<int64_t> slot = SlotOf(value);
  if (slot && SlotOf(ValueIn(loop.while_body()->root(), *slot)) != slot) {
    return std::nullopt;
  }
  return FirstBits(loop, value);
}

// What each trip adds to `counter`, modulo 2^64.
std::optional<uint64_t> StepOf(const HloInstruction& loop,
                               const HloInstruction* counter) {
  const std::optional<int64_t> slot = SlotOf(counter);
  const HloInstruction* next =
      slot ? ValueIn(loop.while_body()->root(), *slot) : nullptr;
  if (next == nullptr) return std::nullopt;
  if (next->opcode() == HloOpcode::kAdd) {
    for (const int side : {0, 1}) {
      if (SlotOf(next->operand(side)) == slot) {
        return FixedBits(loop, next->operand(1 - side));
      }
    }
  }
  if (next->opcode() == HloOpcode::kSubtract &&
      SlotOf(next->operand(0)) == slot) {
    if (const auto step = FixedBits(loop, next->operand(1))) return -*step;
  }
  return std::nullopt;
}

// The count if operand `side` of the condition's comparison is the counter.
std::optional<int64_t> CountWith(const HloInstruction& loop,
                                 const HloInstruction& compare, int side) {
  const HloInstruction* counter = compare.operand(side);
  const HloInstruction* bound = compare.operand(1 - side);
  const std::optional<uint64_t> start_bits = FirstBits(loop, counter);
  const std::optional<uint64_t> bound_bits = FirstBits(loop, bound);
  if (!start_bits || !bound_bits) return std::nullopt;

  const PrimitiveType type = counter->element_type();
  const Circle circle(BitWidth(type), IsSignedInteger(type));
  const ComparisonDirection direction = compare.Get(attr::kDirection);
  const Wide start = circle.Point(*start_bits);
  const Arc exit = ExitArc(side == 0 ? direction : Mirror(direction),
                           circle.Point(*bound_bits), circle.size());
  if (circle.Distance(exit.first, start) < exit.length) return 0;

  const std::optional<uint64_t> step = StepOf(loop, counter);
  if (!step || !FixedBits(loop, bound) || exit.length == 0) return std::nullopt;
  const Wide low = circle.Distance(start, exit.first);
  const std::optional<Wide> count = FirstMultipleIn(
      *step % circle.size(), circle.size(), low, low + exit.length - 1);
  if (!count || *count > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(*count);
}

absl::StatusOr<std::string> PrintTripCounts(const HloModule& module) {
  std::string text;
  for (const HloComputation* computation : module.PostOrder()) {
    for (const HloInstruction* loop : computation->PostOrder()) {
      if (loop->opcode() != HloOpcode::kWhile) continue;
      const std::optional<int64_t> count = WhileTripCount(*loop);
      absl::StrAppend(&text, computation->name(), "/", loop->name(), ": ",
                      count ? absl::StrCat(*count) : "unknown", "\n");
    }
  }
  return text;
}

}  // namespace

std::optional<int64_t> WhileTripCount(const HloInstruction& loop) {
  const HloInstruction* test = SkipCopies(loop.while_condition()->root());
  if (FirstBits(loop, test) == 0u) return 0;
  if (test->opcode() != HloOpcode::kCompare ||
      !IsInteger(test->operand(0)->element_type())) {
    return std::nullopt;
  }
  const std::optional<int64_t> count = CountWith(loop, *test, 0);
  return count ? count : CountWith(loop, *test, 1);
}

XLA_LITE_REGISTER_PRINTER("trip-counts", "How many times each loop runs.",
                          PrintTripCounts);

}  // namespace xla_lite
