#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "xla_lite/passes/simplifier/rewriting.h"
#include "xla_lite/passes/simplifier/value_facts.h"

namespace xla_lite::simplifier {
namespace {

// The window that a dynamic-slice reads or a dynamic-update-slice writes. Each
// offset is clamped so that the window lies inside the array.
class DynamicWindow {
 public:
  explicit DynamicWindow(const HloInstruction& x)
      : x_(x), first_(x.opcode() == kDynamicSlice ? 1 : 2) {}

  int64_t rank() const { return Rank(&x_); }
  const IntList& sizes() const {
    return Sizes(first_ == 1 ? &x_ : x_.operand(1));
  }
  int64_t operand_index(int64_t d) const { return first_ + d; }
  HloInstruction* offset(int64_t d) const { return x_.operand(first_ + d); }
  int64_t MaxOffset(int64_t d) const {
    return Sizes(x_.operand(0))[d] - sizes()[d];
  }

  // HLO also has a form with all offsets in one vector, which rules leave
  // alone.
  bool HasScalarOffsets() const {
    return x_.operand_count() == first_ + rank() &&
           (rank() == 0 || Rank(offset(0)) == 0);
  }

  // The clamped offset, if it is always the same.
  std::optional<int64_t> KnownOffset(int64_t d) const {
    if (MaxOffset(d) == 0) return 0;
    const Range range = RangeOf(*offset(d));
    const absl::int128 low =
        std::clamp<absl::int128>(range.min, 0, MaxOffset(d));
    if (low != std::clamp<absl::int128>(range.max, 0, MaxOffset(d)))
      return std::nullopt;
    return static_cast<int64_t>(low);
  }

  std::optional<SliceRanges> KnownRanges() const {
    if (!HasScalarOffsets()) return std::nullopt;
    SliceRanges ranges;
    for (int64_t d = 0; d < rank(); ++d) {
      const std::optional<int64_t> start = KnownOffset(d);
      if (!start.has_value()) return std::nullopt;
      ranges.push_back({*start, *start + sizes()[d], 1});
    }
    return ranges;
  }

  // For windows in arrays of one size.
  bool SameAs(const DynamicWindow& other) const {
    if (!HasScalarOffsets() || !other.HasScalarOffsets() ||
        sizes() != other.sizes())
      return false;
    for (int64_t d = 0; d < rank(); ++d) {
      if (MaxOffset(d) != 0 && !SameValue(*offset(d), *other.offset(d)))
        return false;
    }
    return true;
  }

  // The offset, clamped, as a `type` that holds it both before and after.
  HloInstruction* ClampedOffset(Builder& b, int64_t d,
                                PrimitiveType type) const {
    HloInstruction* value = b.Convert(offset(d), type);
    HloInstruction* low = b.IntegerScalar(type, 0);
    return b.Clamp(low, value, b.IntegerScalar(type, MaxOffset(d)));
  }

 private:
  const HloInstruction& x_;
  int64_t first_;
};

HloInstruction* WholeWindow(HloInstruction& x, Builder&) {
  if (DynamicWindow(x).sizes() != Sizes(x.operand(0))) return nullptr;
  return x.operand(x.opcode() == kDynamicSlice ? 0 : 1);
}

HloInstruction* KnownDynamicSlice(HloInstruction& slice, Builder& b) {
  std::optional<SliceRanges> ranges = DynamicWindow(slice).KnownRanges();
  return ranges.has_value() ? b.Slice(slice.operand(0), *std::move(ranges))
                            : nullptr;
}

// Replaces each offset by what `simplify` returns for its dimension, unless
// null.
HloInstruction* SimplifyOffsets(
    HloInstruction& x, Builder& b,
    absl::FunctionRef<HloInstruction*(const DynamicWindow&, int64_t)>
        simplify) {
  const DynamicWindow window(x);
  if (!window.HasScalarOffsets()) return nullptr;
  std::vector<HloInstruction*> operands = x.operands();
  for (int64_t d = 0; d < window.rank(); ++d) {
    if (HloInstruction* simpler = simplify(window, d))
      operands[window.operand_index(d)] = simpler;
  }
  return operands != x.operands() ? WithOperands(b, x, operands) : nullptr;
}

HloInstruction* KnownOffset(HloInstruction& x, Builder& b) {
  return SimplifyOffsets(
      x, b, [&](const DynamicWindow& window, int64_t d) -> HloInstruction* {
        const std::optional<int64_t> known = window.KnownOffset(d);
        const Literal* current = SplatValue(*window.offset(d));
        if (!known.has_value() ||
            (current != nullptr && IntegerAt(*current, 0) == *known))
          return nullptr;
        return b.IntegerScalar(window.offset(d)->element_type(), *known);
      });
}

HloInstruction* ClampedOffset(HloInstruction& x, Builder& b) {
  return SimplifyOffsets(
      x, b, [](const DynamicWindow& window, int64_t d) -> HloInstruction* {
        const HloInstruction& clamp = *window.offset(d);
        if (clamp.opcode() != kClamp || RangeOf(*clamp.operand(0)).max > 0 ||
            RangeOf(*clamp.operand(2)).min < window.MaxOffset(d))
          return nullptr;
        return clamp.operand(1);
      });
}

HloInstruction* DynamicSliceOfBroadcast(HloInstruction& slice, Builder& b) {
  const HloInstruction* broadcast = OperandIf(slice, 0, kBroadcast);
  const DynamicWindow window(slice);
  if (broadcast == nullptr || !window.HasScalarOffsets()) return nullptr;
  HloInstruction* x = broadcast->operand(0);
  const IntList sizes = Pick(Sizes(&slice), Dimensions(broadcast));
  if (sizes != Sizes(x)) {
    std::vector<HloInstruction*> offsets;
    for (int64_t d : Dimensions(broadcast)) offsets.push_back(window.offset(d));
    x = b.DynamicSlice(x, offsets, sizes);
  }
  return b.Broadcast(x, Sizes(&slice), Dimensions(broadcast));
}

// A scan over `arange`.
HloInstruction* DynamicSliceOfIota(HloInstruction& slice, Builder& b) {
  const HloInstruction* iota = OperandIf(slice, 0, kIota);
  const DynamicWindow window(slice);
  if (iota == nullptr || !window.HasScalarOffsets()) return nullptr;
  const int64_t d = iota->Get(attr::kIotaDimension);
  const PrimitiveType type = window.offset(d)->element_type();
  if (!HoldsExactly(type, {0, window.MaxOffset(d)})) return nullptr;
  HloInstruction* start = b.Broadcast(
      b.Convert(window.ClampedOffset(b, d, type), slice.element_type()),
      Sizes(&slice));
  return b.Add(start, Variant(b, *iota, Sizes(&slice), {}));
}

// Each offset is clamped to its own array before they are added.
HloInstruction* DynamicSliceTwice(HloInstruction& outer, Builder& b) {
  const HloInstruction* inner = OwnOperandIf(outer, 0, kDynamicSlice);
  if (inner == nullptr || Rank(inner) == 0) return nullptr;
  const DynamicWindow first(*inner);
  const DynamicWindow second(outer);
  if (!first.HasScalarOffsets() || !second.HasScalarOffsets()) return nullptr;
  const PrimitiveType type = first.offset(0)->element_type();
  for (int64_t d = 0; d < first.rank(); ++d) {
    if (first.offset(d)->element_type() != type ||
        !IsLossless(second.offset(d)->element_type(), type) ||
        !HoldsExactly(type, {0, first.MaxOffset(d) + second.MaxOffset(d)})) {
      return nullptr;
    }
  }
  std::vector<HloInstruction*> offsets;
  for (int64_t d = 0; d < first.rank(); ++d) {
    if (first.MaxOffset(d) == 0 || second.MaxOffset(d) == 0) {
      offsets.push_back(b.Convert(
          (first.MaxOffset(d) == 0 ? second : first).offset(d), type));
    } else {
      HloInstruction* base = first.ClampedOffset(b, d, type);
      offsets.push_back(b.Add(base, second.ClampedOffset(b, d, type)));
    }
  }
  return b.DynamicSlice(inner->operand(0), offsets, Sizes(&outer));
}

// Whether `read`, a slice of either kind, takes exactly the window of `update`.
bool ReadsWindowOf(const HloInstruction& read, const HloInstruction& update) {
  const DynamicWindow window(update);
  if (read.opcode() == kDynamicSlice) return window.SameAs(DynamicWindow(read));
  return read.opcode() == kSlice &&
         window.KnownRanges() == read.Get(attr::kSlice);
}

HloInstruction* ReadOfUpdate(HloInstruction& read, Builder&) {
  const HloInstruction* update = OperandIf(read, 0, kDynamicUpdateSlice);
  return update != nullptr && ReadsWindowOf(read, *update) ? update->operand(1)
                                                           : nullptr;
}

HloInstruction* EmptyUpdate(HloInstruction& update, Builder&) {
  return Count(update.operand(1)) == 0 ? update.operand(0) : nullptr;
}

HloInstruction* UpdateWithSame(HloInstruction& update, Builder&) {
  HloInstruction* x = update.operand(0);
  const HloInstruction& value = *update.operand(1);
  const bool from_x = value.operand_count() > 0 && value.operand(0) == x;
  return SameValue(*x, value) || (from_x && ReadsWindowOf(value, update))
             ? x
             : nullptr;
}

HloInstruction* OverwrittenUpdate(HloInstruction& outer, Builder& b) {
  const HloInstruction* inner = OwnOperandIf(outer, 0, kDynamicUpdateSlice);
  if (inner == nullptr || !DynamicWindow(outer).SameAs(DynamicWindow(*inner)))
    return nullptr;
  std::vector<HloInstruction*> operands = outer.operands();
  operands[0] = inner->operand(0);
  return WithOperands(b, outer, operands);
}

HloInstruction* UpdateToPad(HloInstruction& update, Builder& b) {
  const HloInstruction* broadcast = OperandIf(update, 0, kBroadcast);
  if (broadcast == nullptr || Rank(broadcast->operand(0)) != 0) return nullptr;
  const std::optional<SliceRanges> ranges = DynamicWindow(update).KnownRanges();
  if (!ranges.has_value()) return nullptr;
  Padding padding;
  for (int64_t d = 0; d < Rank(&update); ++d) {
    padding.push_back(
        {(*ranges)[d].start, Sizes(&update)[d] - (*ranges)[d].limit, 0});
  }
  return b.Pad(update.operand(1), broadcast->operand(0), std::move(padding));
}

// The rules below spare a loop from writing a whole array on each trip.

// Whether it is an update of a small part, which nothing else reads.
bool IsSmallUpdate(const HloInstruction& x) {
  return x.opcode() == kDynamicUpdateSlice && x.SoleUser() != nullptr &&
         !x.IsRoot() && !x.HasControlDependencies() && Rank(&x) > 0 &&
         DynamicWindow(x).HasScalarOffsets() && Count(x.operand(1)) > 0 &&
         Count(x.operand(1)) <= Count(&x) / 4;
}

InstructionSpan OffsetsOf(const HloInstruction& update) {
  return InstructionSpan(update.operands()).subspan(2);
}

// The part of `x` in the window of `update`.
HloInstruction* WindowOf(Builder& b, HloInstruction* x,
                         const HloInstruction& update) {
  return b.DynamicSlice(x, OffsetsOf(update), Sizes(update.operand(1)));
}

HloInstruction* SelectOfUpdate(HloInstruction& select, Builder& b) {
  constexpr size_t kMaxUpdates = 8;
  for (const int64_t side : {1, 2}) {
    HloInstruction* old = select.operand(3 - side);
    std::vector<const HloInstruction*> updates;
    const HloInstruction* x = select.operand(side);
    for (; x != old && IsSmallUpdate(*x) && updates.size() < kMaxUpdates;
         x = x->operand(0))
      updates.push_back(x);
    if (x != old || updates.empty()) continue;
    HloInstruction* condition = select.operand(0);
    HloInstruction* result = old;
    for (const HloInstruction* update : std::views::reverse(updates)) {
      HloInstruction* value = update->operand(1);
      HloInstruction* test = Rank(condition) == 0
                                 ? b.Broadcast(condition, Sizes(value))
                                 : WindowOf(b, condition, *update);
      // Where the test fails, no earlier update has changed anything.
      HloInstruction* kept = WindowOf(b, result, *update);
      result = b.DynamicUpdateSlice(
          result,
          side == 1 ? b.Select(test, value, kept) : b.Select(test, kept, value),
          OffsetsOf(*update));
    }
    return result;
  }
  return nullptr;
}

template <Numerics kNumerics>
HloInstruction* AddOfUpdate(HloInstruction& add, Builder& b) {
  for (const int64_t side : {1, 0}) {
    const HloInstruction& update = *add.operand(side);
    HloInstruction* x = add.operand(1 - side);
    if (x == &update || !IsSmallUpdate(update) ||
        !IsEitherZero(*update.operand(0)))
      continue;
    if (kNumerics == kExact && !IsIdentityOf(kAdd, *update.operand(0)) &&
        !IsNeverNegativeZero(*x))
      continue;
    return b.DynamicUpdateSlice(
        x, b.Add(WindowOf(b, x, update), update.operand(1)), OffsetsOf(update));
  }
  return nullptr;
}

// The offsets of a window in transpose(x), as offsets in x.
std::vector<HloInstruction*> OffsetsBefore(const HloInstruction& transpose,
                                           const DynamicWindow& window) {
  std::vector<HloInstruction*> offsets(window.rank());
  for (int64_t d = 0; d < window.rank(); ++d)
    offsets[Dimensions(&transpose)[d]] = window.offset(d);
  return offsets;
}

HloInstruction* DynamicSliceOfTranspose(HloInstruction& slice, Builder& b) {
  const HloInstruction* transpose = OperandIf(slice, 0, kTranspose);
  const DynamicWindow window(slice);
  if (transpose == nullptr || !window.HasScalarOffsets()) return nullptr;
  // Other readers would keep the transpose, and read it better.
  const auto is_updated = [&](const HloUse& use) {
    return use.user->opcode() == kDynamicUpdateSlice &&
           use.user->operand(0) == transpose;
  };
  if (transpose->SoleUser() == nullptr &&
      std::ranges::none_of(transpose->uses(), is_updated))
    return nullptr;
  const IntList& order = Dimensions(transpose);
  return b.Transpose(
      b.DynamicSlice(transpose->operand(0), OffsetsBefore(*transpose, window),
                     Pick(Sizes(&slice), InversePermutation(order))),
      order);
}

HloInstruction* UpdateBetweenTransposes(HloInstruction& outer, Builder& b) {
  const HloInstruction& update = *outer.operand(0);
  if (!IsSmallUpdate(update)) return nullptr;
  const HloInstruction* inner = OperandIf(update, 0, kTranspose);
  if (inner == nullptr ||
      InversePermutation(Dimensions(inner)) != Dimensions(&outer))
    return nullptr;
  return b.DynamicUpdateSlice(
      inner->operand(0), b.Transpose(update.operand(1), Dimensions(&outer)),
      OffsetsBefore(*inner, DynamicWindow(update)));
}

constexpr OpcodeSet kBoth = {kDynamicSlice, kDynamicUpdateSlice};

constexpr Rule kRules[] = {
    {"whole-window",
     "dynamic-slice(x) => x, dynamic-update-slice(x, u) => u, if the window is "
     "all of x",
     kBoth, kArrays, kExact, WholeWindow},
    {"read-of-update",
     "a slice of dynamic-update-slice(x, u) at the same window => u",
     {kDynamicSlice, kSlice},
     kArrays,
     kExact,
     ReadOfUpdate},
    {"known-dynamic-slice",
     "dynamic-slice at known offsets => slice",
     {kDynamicSlice},
     kArrays,
     kExact,
     KnownDynamicSlice},
    {"dynamic-slice-of-broadcast",
     "dynamic-slice(broadcast(x)) => broadcast(dynamic-slice(x))",
     {kDynamicSlice},
     kArrays,
     kExact,
     DynamicSliceOfBroadcast},
    {"dynamic-slice-of-iota",
     "dynamic-slice(iota, i) => iota + clamp(i)",
     {kDynamicSlice},
     kIntegers,
     kExact,
     DynamicSliceOfIota},
    {"dynamic-slice-twice",
     "dynamic-slice(dynamic-slice(x, i), j) => dynamic-slice(x, clamp(i) + "
     "clamp(j))",
     {kDynamicSlice},
     kArrays,
     kExact,
     DynamicSliceTwice},
    {"empty-update",
     "dynamic-update-slice(x, empty) => x",
     {kDynamicUpdateSlice},
     kArrays,
     kExact,
     EmptyUpdate},
    {"update-with-same",
     "dynamic-update-slice(x, u) => x if u is what the window holds",
     {kDynamicUpdateSlice},
     kArrays,
     kExact,
     UpdateWithSame},
    {"overwritten-update",
     "two updates of one window => the second",
     {kDynamicUpdateSlice},
     kArrays,
     kExact,
     OverwrittenUpdate},
    {"update-to-pad",
     "dynamic-update-slice(broadcast(v), u) at known offsets => pad(u, v)",
     {kDynamicUpdateSlice},
     kArrays,
     kExact,
     UpdateToPad},
    {"select-of-update",
     "select(p, dynamic-update-slice(x, u), x) => an update of x that selects "
     "within its window",
     {kSelect},
     kArrays,
     kExact,
     SelectOfUpdate},
    {"add-of-update",
     "x + dynamic-update-slice(0, u) => an update of x that adds u, if x has "
     "no -0",
     {kAdd},
     kReals,
     kExact,
     AddOfUpdate<kExact>},
    {"add-of-update-relaxed",
     "x + dynamic-update-slice(0, u) => an update of x that adds u",
     {kAdd},
     kFloats,
     kRelaxed,
     AddOfUpdate<kRelaxed>},
    {"dynamic-slice-of-transpose",
     "dynamic-slice(transpose(x)) => transpose(dynamic-slice(x))",
     {kDynamicSlice},
     kArrays,
     kExact,
     DynamicSliceOfTranspose},
    {"update-between-transposes",
     "an update between transposes that cancel => an update of x",
     {kTranspose},
     kArrays,
     kExact,
     UpdateBetweenTransposes},
    {"known-offset", "an offset that clamps to one value => that value", kBoth,
     kArrays, kExact, KnownOffset},
    {"clamped-offset",
     "an offset clamp(low, i, high) => i if the operation clamps as tightly",
     kBoth, kArrays, kExact, ClampedOffset},
};

}  // namespace

absl::Span<const Rule> DynamicSliceRules() { return kRules; }

}  // namespace xla_lite::simplifier
