#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/passes/simplifier/rewriting.h"

namespace xla_lite::simplifier {
namespace {

// Flattening stops here, or a chain of n concatenations would take n^2 steps.
constexpr int64_t kMaxFlattenedOperands = 64;

// Slices move only into so wide a concatenation, and so deep a nest of data
// movement, or n slices of it would take n^2 steps too.
constexpr int64_t kMaxSearchedOperands = 1024;
constexpr int kMaxNestSize = 128;

bool NestEndsWithin(const HloInstruction& x, int& fuel) {
  if (--fuel < 0) return false;
  switch (x.opcode()) {
    case kBroadcast:
    case kConcatenate:
    case kPad:
    case kReshape:
    case kReverse:
    case kSlice:
      return std::all_of(x.operands().begin(), x.operands().end(),
                         [&](const HloInstruction* operand) {
                           return NestEndsWithin(*operand, fuel);
                         });
    default:
      return true;
  }
}

bool IsShallow(const HloInstruction& x) {
  int fuel = kMaxNestSize;
  return NestEndsWithin(x, fuel);
}

const SliceRanges& Ranges(const HloInstruction& slice) {
  return slice.Get(attr::kSlice);
}

// The range that takes `count` elements, with the tightest limit.
SliceDimension Taking(int64_t start, int64_t count, int64_t stride) {
  if (count == 1) stride = 1;
  return {start, start + (count - 1) * stride + 1, stride};
}

// What `slice` takes along dimension `d`, in that form.
SliceDimension Taken(const HloInstruction& slice, int64_t d) {
  return Taking(Ranges(slice)[d].start, Sizes(&slice)[d],
                Ranges(slice)[d].stride);
}

HloInstruction* SliceIfNeeded(Builder& b, HloInstruction* x,
                              SliceRanges ranges) {
  for (int64_t d = 0; d < Rank(x); ++d) {
    if (ranges[d] != SliceDimension{0, Sizes(x)[d], 1})
      return b.Slice(x, std::move(ranges));
  }
  return x;
}

HloInstruction* UselessSlice(HloInstruction& slice, Builder&) {
  return Sizes(slice.operand(0)) == Sizes(&slice) ? slice.operand(0) : nullptr;
}

HloInstruction* SliceOfSlice(HloInstruction& outer, Builder& b) {
  const HloInstruction* inner = OperandIf(outer, 0, kSlice);
  if (inner == nullptr) return nullptr;
  SliceRanges ranges;
  for (int64_t d = 0; d < Rank(&outer); ++d) {
    const SliceDimension first = Taken(*inner, d);
    const SliceDimension second = Taken(outer, d);
    ranges.push_back(Taking(first.start + second.start * first.stride,
                            Sizes(&outer)[d], first.stride * second.stride));
  }
  return b.Slice(inner->operand(0), std::move(ranges));
}

HloInstruction* SliceOfConstant(HloInstruction& slice, Builder& b) {
  const HloInstruction* constant = OperandIf(slice, 0, kConstant);
  if (constant == nullptr || !constant->Has(attr::kLiteral) ||
      Count(&slice) != 1)
    return nullptr;
  int64_t position = 0;
  for (int64_t d = 0; d < Rank(&slice); ++d) {
    position = position * Sizes(constant)[d] + Ranges(slice)[d].start;
  }
  return Fill(b, constant->Get(attr::kLiteral).Element(position),
              Sizes(&slice));
}

HloInstruction* SliceOfBroadcast(HloInstruction& slice, Builder& b) {
  const HloInstruction* broadcast = OperandIf(slice, 0, kBroadcast);
  if (broadcast == nullptr) return nullptr;
  SliceRanges ranges;
  for (int64_t d : Dimensions(broadcast)) ranges.push_back(Taken(slice, d));
  return b.Broadcast(SliceIfNeeded(b, broadcast->operand(0), std::move(ranges)),
                     Sizes(&slice), Dimensions(broadcast));
}

HloInstruction* SliceOfIota(HloInstruction& slice, Builder& b) {
  const HloInstruction* iota = OperandIf(slice, 0, kIota);
  if (iota == nullptr) return nullptr;
  const SliceDimension range = Taken(slice, iota->Get(attr::kIotaDimension));
  if (DomainOf(slice.shape()) != kIntegers &&
      (range.start != 0 || range.stride != 1))
    return nullptr;
  HloInstruction* result = Variant(b, *iota, Sizes(&slice), {});
  if (range.stride != 1)
    result = b.Multiply(result, b.IntegerSplatLike(&slice, range.stride));
  if (range.start != 0)
    result = b.Add(result, b.IntegerSplatLike(&slice, range.start));
  return result;
}

HloInstruction* SliceOfUnitReshape(HloInstruction& slice, Builder& b) {
  const HloInstruction* reshape = OperandIf(slice, 0, kReshape);
  if (reshape == nullptr ||
      Sizes(reshape->operand(0)) != Squeezed(Sizes(reshape)))
    return nullptr;
  SliceRanges ranges;
  for (int64_t d : WideDimensions(Sizes(reshape)))
    ranges.push_back(Taken(slice, d));
  return b.Reshape(SliceIfNeeded(b, reshape->operand(0), std::move(ranges)),
                   Sizes(&slice));
}

HloInstruction* SliceOfReverse(HloInstruction& slice, Builder& b) {
  const HloInstruction* reverse = OwnOperandIf(slice, 0, kReverse);
  if (reverse == nullptr) return nullptr;
  SliceRanges ranges = Ranges(slice);
  for (int64_t d : Dimensions(reverse)) {
    const SliceDimension range = Taken(slice, d);
    ranges[d] =
        Taking(Sizes(reverse)[d] - range.limit, Sizes(&slice)[d], range.stride);
  }
  return b.Reverse(b.Slice(reverse->operand(0), std::move(ranges)),
                   Dimensions(reverse));
}

// Which of the `count` positions start, start + stride, ... lie in [0, size).
struct Overlap {
  int64_t before;  // How many come before those.
  int64_t count;
  SliceDimension range;
};
Overlap Intersect(int64_t start, int64_t count, int64_t stride, int64_t size) {
  const int64_t first = std::clamp<int64_t>(CeilDiv(-start, stride), 0, count);
  const int64_t end =
      std::clamp<int64_t>(CeilDiv(size - start, stride), first, count);
  return {first, end - first,
          Taking(start + first * stride, end - first, stride)};
}

// Takes from each operand what the slice needs of it. Several pieces make a new
// concatenation, which only pays if the old one dies.
HloInstruction* SliceOfConcatenate(HloInstruction& slice, Builder& b) {
  const HloInstruction* whole = OperandIf(slice, 0, kConcatenate);
  if (whole == nullptr || whole->operand_count() > kMaxSearchedOperands)
    return nullptr;
  const int64_t d = Dimensions(whole)[0];
  const SliceDimension wanted = Taken(slice, d);
  std::vector<std::pair<HloInstruction*, SliceDimension>> parts;
  int64_t offset = 0;
  for (HloInstruction* operand : whole->operands()) {
    if (offset >= wanted.limit) break;
    const int64_t size = Sizes(operand)[d];
    if (offset + size > wanted.start) {
      const Overlap overlap = Intersect(wanted.start - offset, Sizes(&slice)[d],
                                        wanted.stride, size);
      if (overlap.count > 0) {
        if (!IsShallow(*operand)) return nullptr;
        parts.emplace_back(operand, overlap.range);
      }
    }
    offset += size;
  }
  if (parts.size() > 1 && (whole->SoleUser() == nullptr ||
                           std::ssize(parts) > kMaxFlattenedOperands))
    return nullptr;
  std::vector<HloInstruction*> pieces;
  for (const auto& [operand, range] : parts) {
    SliceRanges ranges = Ranges(slice);
    ranges[d] = range;
    pieces.push_back(SliceIfNeeded(b, operand, std::move(ranges)));
  }
  return pieces.size() == 1 ? pieces[0] : b.Concatenate(pieces, d);
}

HloInstruction* SliceOfPad(HloInstruction& slice, Builder& b) {
  const HloInstruction* pad = OperandIf(slice, 0, kPad);
  if (pad == nullptr || !IsShallow(*pad)) return nullptr;
  HloInstruction* x = pad->operand(0);
  SliceRanges ranges;
  Padding padding;
  for (int64_t d = 0; d < Rank(x); ++d) {
    const PaddingDimension& edges = pad->Get(attr::kPadding)[d];
    const SliceDimension range = Taken(slice, d);
    const int64_t count = Sizes(&slice)[d];
    // Elements of `x` are `step` apart, and the slice must keep to or off them.
    const int64_t step = edges.interior + 1;
    if (count > 1 && range.stride % step != 0) return nullptr;
    const int64_t start = range.start - edges.low;
    const Overlap overlap = Intersect(start / step, count,
                                      CeilDiv(range.stride, step), Sizes(x)[d]);
    if (start % step != 0 || overlap.count == 0)
      return b.Broadcast(pad->operand(1), Sizes(&slice));
    ranges.push_back(overlap.range);
    padding.push_back(
        {overlap.before, count - overlap.before - overlap.count, 0});
  }
  const bool inside = padding == Padding(padding.size());
  if (!inside && pad->SoleUser() == nullptr) return nullptr;
  HloInstruction* part = SliceIfNeeded(b, x, std::move(ranges));
  return inside ? part : b.Pad(part, pad->operand(1), std::move(padding));
}

HloInstruction* ConcatenateOne(HloInstruction& concatenate, Builder&) {
  return concatenate.operand_count() == 1 ? concatenate.operand(0) : nullptr;
}

HloInstruction* ConcatenateEmpty(HloInstruction& concatenate, Builder& b) {
  std::vector<HloInstruction*> operands = concatenate.operands();
  if (std::erase_if(operands,
                    [](const HloInstruction* x) { return Count(x) == 0; }) == 0)
    return nullptr;
  return WithOperands(b, concatenate, operands);
}

HloInstruction* ConcatenateNested(HloInstruction& outer, Builder& b) {
  std::vector<HloInstruction*> operands;
  int64_t total = outer.operand_count();
  for (HloInstruction* operand : outer.operands()) {
    if (operand->opcode() == kConcatenate && operand->uses().size() == 1 &&
        !operand->IsRoot() && Dimensions(operand) == Dimensions(&outer) &&
        total + operand->operand_count() - 1 <= kMaxFlattenedOperands) {
      total += operand->operand_count() - 1;
      operands.insert(operands.end(), operand->operands().begin(),
                      operand->operands().end());
    } else {
      operands.push_back(operand);
    }
  }
  return operands != outer.operands() ? WithOperands(b, outer, operands)
                                      : nullptr;
}

// Whether `next` goes on along dimension `d` where `slice` stops.
bool Continues(const HloInstruction& slice, const HloInstruction& next,
               int64_t d) {
  if (slice.opcode() != kSlice || next.opcode() != kSlice ||
      slice.operand(0) != next.operand(0) || Count(&slice) == 0 ||
      Count(&next) == 0) {
    return false;
  }
  for (int64_t i = 0; i < Rank(&slice); ++i) {
    if (i != d && Taken(slice, i) != Taken(next, i)) return false;
  }
  const SliceDimension first = Taken(slice, d);
  const SliceDimension second = Taken(next, d);
  return first.stride == 1 && second.stride == 1 && first.limit == second.start;
}

HloInstruction* ConcatenateAdjacentSlices(HloInstruction& concatenate,
                                          Builder& b) {
  const int64_t d = Dimensions(&concatenate)[0];
  const std::vector<HloInstruction*>& operands = concatenate.operands();
  std::vector<HloInstruction*> merged;
  for (size_t first = 0, last = 0; first < operands.size(); first = ++last) {
    while (last + 1 < operands.size() &&
           Continues(*operands[last], *operands[last + 1], d))
      ++last;
    if (last == first) {
      merged.push_back(operands[first]);
      continue;
    }
    SliceRanges ranges = Ranges(*operands[first]);
    ranges[d] = {ranges[d].start, Taken(*operands[last], d).limit, 1};
    merged.push_back(
        SliceIfNeeded(b, operands[first]->operand(0), std::move(ranges)));
  }
  if (merged.size() == operands.size()) return nullptr;
  return merged.size() == 1 ? merged[0] : WithOperands(b, concatenate, merged);
}

HloInstruction* ConcatenateRepeats(HloInstruction& concatenate, Builder& b) {
  HloInstruction* x = concatenate.operand(0);
  for (const HloInstruction* operand : concatenate.operands()) {
    if (!SameValue(*operand, *x)) return nullptr;
  }
  if (const Literal* value = SplatValue(*x))
    return Fill(b, *value, Sizes(&concatenate));
  if (Sizes(x)[Dimensions(&concatenate)[0]] != 1) return nullptr;
  const IntList others = OtherDimensions(Rank(x), Dimensions(&concatenate));
  return b.Broadcast(b.Reshape(x, Pick(Sizes(x), others)), Sizes(&concatenate),
                     others);
}

HloInstruction* SliceOfTranspose(HloInstruction& slice, Builder& b) {
  const HloInstruction* transpose = OwnOperandIf(slice, 0, kTranspose);
  if (transpose == nullptr) return nullptr;
  SliceRanges ranges;
  for (const int64_t d : InversePermutation(Dimensions(transpose)))
    ranges.push_back(slice.Get(attr::kSlice)[d]);
  return b.Transpose(b.Slice(transpose->operand(0), std::move(ranges)),
                     Dimensions(transpose));
}

// A dimension that the reshape keeps may be cut in any way. Of several that it
// makes of one, only the first may be cut, and without a stride.
HloInstruction* SliceOfReshape(HloInstruction& slice, Builder& b) {
  const HloInstruction* reshape = OwnOperandIf(slice, 0, kReshape);
  if (reshape == nullptr) return nullptr;
  HloInstruction* x = reshape->operand(0);
  SliceRanges ranges;
  for (const int64_t size : Sizes(x)) ranges.push_back({0, size, 1});
  for (const auto& [from, to] : ReshapeGroups(Sizes(x), Sizes(reshape))) {
    if (Pick(Sizes(&slice), to) == Pick(Sizes(reshape), to)) continue;
    const IntSpan minor = IntSpan(to).subspan(1);
    const SliceDimension& range = slice.Get(attr::kSlice)[to[0]];
    const int64_t unit = Product(Pick(Sizes(reshape), minor));
    if (from.size() != 1 || Product(Pick(Sizes(&slice), minor)) != unit ||
        (unit > 1 && range.stride != 1))
      return nullptr;
    ranges[from[0]] = {range.start * unit, range.limit * unit, range.stride};
  }
  return b.Reshape(b.Slice(x, std::move(ranges)), Sizes(&slice));
}

constexpr Rule kRules[] = {
    {"useless-slice",
     "slice(x) => x if it takes everything",
     {kSlice},
     kArrays,
     kExact,
     UselessSlice},
    {"slice-of-slice",
     "slice(slice(x)) => slice(x)",
     {kSlice},
     kArrays,
     kExact,
     SliceOfSlice},
    {"slice-of-constant",
     "one element of a constant => a constant",
     {kSlice},
     kArrays,
     kExact,
     SliceOfConstant},
    {"slice-of-broadcast",
     "slice(broadcast(x)) => broadcast(slice(x))",
     {kSlice},
     kArrays,
     kExact,
     SliceOfBroadcast},
    {"slice-of-iota",
     "slice(iota) => iota * stride + start",
     {kSlice},
     kArrays,
     kExact,
     SliceOfIota},
    {"slice-of-unit-reshape",
     "slice(reshape(x)) => reshape(slice(x)) if the reshape adds dimensions of "
     "size 1",
     {kSlice},
     kArrays,
     kExact,
     SliceOfUnitReshape},
    {"slice-of-reverse",
     "slice(reverse(x)) => reverse(slice(x))",
     {kSlice},
     kArrays,
     kExact,
     SliceOfReverse},
    {"slice-of-concatenate",
     "slice(concatenate(x, y)) => slices of the operands that it touches",
     {kSlice},
     kArrays,
     kExact,
     SliceOfConcatenate},
    {"slice-of-pad",
     "slice(pad(x, v)) => slice(x), broadcast(v) or pad(slice(x), v)",
     {kSlice},
     kArrays,
     kExact,
     SliceOfPad},
    {"concatenate-one",
     "concatenate(x) => x",
     {kConcatenate},
     kArrays,
     kExact,
     ConcatenateOne},
    {"concatenate-empty",
     "concatenate(x, empty, y) => concatenate(x, y)",
     {kConcatenate},
     kArrays,
     kExact,
     ConcatenateEmpty},
    {"concatenate-nested",
     "concatenate(concatenate(x, y), z) => concatenate(x, y, z)",
     {kConcatenate},
     kArrays,
     kExact,
     ConcatenateNested},
    {"concatenate-adjacent-slices",
     "concatenate(x[a:b], x[b:c]) => x[a:c]",
     {kConcatenate},
     kArrays,
     kExact,
     ConcatenateAdjacentSlices},
    {"concatenate-repeats",
     "concatenate(x, x) => broadcast(x) for a splat or a single row",
     {kConcatenate},
     kArrays,
     kExact,
     ConcatenateRepeats},
    {"slice-of-transpose",
     "slice(transpose(x)) => transpose(slice(x))",
     {kSlice},
     kArrays,
     kExact,
     SliceOfTranspose},
    {"slice-of-reshape",
     "slice(reshape(x)) => reshape(slice(x)), if the part is a slice of x",
     {kSlice},
     kArrays,
     kExact,
     SliceOfReshape},
};

}  // namespace

absl::Span<const Rule> SliceRules() { return kRules; }

}  // namespace xla_lite::simplifier
