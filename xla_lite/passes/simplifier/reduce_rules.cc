#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/passes/simplifier/rewriting.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::simplifier {
namespace {

// The operation of a reduce or reduce-window of one array in its own type, if
// that operation may be applied in any order.
std::optional<HloOpcode> Operation(const HloInstruction& reduce) {
  if (reduce.operand_count() != 2 ||
      reduce.operand(0)->element_type() != reduce.element_type() ||
      reduce.callee()->root()->element_type() != reduce.element_type() ||
      Count(reduce.operand(0)) == 0)
    return std::nullopt;
  return ReducerOpcode(*reduce.callee());
}

bool IsIdempotent(std::optional<HloOpcode> opcode) {
  return opcode == kMaximum || opcode == kMinimum || opcode == kAnd ||
         opcode == kOr;
}

// Whether combining the initial value more than once changes nothing.
bool InitialValueRepeats(const HloInstruction& reduce) {
  const std::optional<HloOpcode> opcode = Operation(reduce);
  const HloInstruction& initial = *reduce.operand(1);
  return opcode.has_value() &&
         (IsIdempotent(opcode) || IsIdentityOf(*opcode, initial) ||
          (opcode == kAdd && IsEitherZero(initial)));
}

// Reduces `x` as `like` reduces its own operand.
HloInstruction* ReduceLike(Builder& b, const HloInstruction& like,
                           HloInstruction* x, IntList dimensions) {
  std::sort(dimensions.begin(), dimensions.end());
  return b.Reduce({x}, {like.operand(1)}, dimensions, like.callee());
}

IntList KeptDimensions(const HloInstruction& reduce) {
  return OtherDimensions(Rank(reduce.operand(0)), Dimensions(&reduce));
}

const IntList& ResultSizes(const HloInstruction& reduce) {
  return (reduce.shape().IsTuple() ? reduce.shape().tuple_shape(0)
                                   : reduce.shape())
      .dimensions();
}

// Combines each initial value with the one element that `pick` gives for each
// place in the result. That is no copy: 0 + -0 is +0.
HloInstruction* CombineOnce(
    Builder& b, const HloInstruction& reduce,
    absl::FunctionRef<HloInstruction*(HloInstruction*)> pick) {
  const size_t count = reduce.operands().size() / 2;
  std::vector<HloInstruction*> arguments = reduce.operands();
  std::rotate(arguments.begin(), arguments.begin() + count, arguments.end());
  const HloComputation& reducer = *reduce.callee();
  if (!IsScalarExpression(reducer, arguments) ||
      reducer.root()->shape().IsTuple() != reduce.shape().IsTuple() ||
      Product(ResultSizes(reduce)) == 0) {
    return nullptr;
  }
  for (size_t i = 0; i < count; ++i) {
    arguments[i] = b.Broadcast(arguments[i], ResultSizes(reduce));
    arguments[count + i] = pick(arguments[count + i]);
  }
  HloInstruction* result = ApplyToArrays(b, reducer, arguments);
  RemoveIgnored(b, arguments, result);
  return result;
}

HloInstruction* ReduceOfOneElement(HloInstruction& reduce, Builder& b) {
  if (Product(Pick(Sizes(reduce.operand(0)), Dimensions(&reduce))) != 1)
    return nullptr;
  return CombineOnce(b, reduce, [&](HloInstruction* x) {
    return b.Reshape(x, ResultSizes(reduce));
  });
}

HloInstruction* ReduceOfEmpty(HloInstruction& reduce, Builder& b) {
  if (Count(reduce.operand(0)) != 0 || reduce.HasSideEffect()) return nullptr;
  std::vector<HloInstruction*> results;
  for (int64_t i = reduce.operand_count() / 2; i < reduce.operand_count();
       ++i) {
    results.push_back(b.Broadcast(reduce.operand(i), ResultSizes(reduce)));
  }
  return reduce.shape().IsTuple() ? b.Tuple(results) : results[0];
}

// The reduced or else the kept dimensions along which the operand is broadcast.
IntList RepeatedDimensions(const HloInstruction& reduce, bool reduced) {
  const HloInstruction* broadcast = OperandIf(reduce, 0, kBroadcast);
  if (broadcast == nullptr || !Operation(reduce).has_value()) return {};
  return OtherDimensions(
      Rank(broadcast), Dimensions(broadcast),
      reduced ? KeptDimensions(reduce) : Dimensions(&reduce));
}

// Reduces the broadcast operand without its dimensions `dropped`, after
// multiplying it by `scale`.
HloInstruction* ReduceWithout(Builder& b, const HloInstruction& reduce,
                              IntSpan dropped, int64_t scale = 1) {
  const IntList left = OtherDimensions(Rank(reduce.operand(0)), dropped);
  HloInstruction* x = NarrowBroadcast(b, *reduce.operand(0), left);
  if (scale != 1) x = b.Multiply(x, b.IntegerSplatLike(x, scale));
  IntList dimensions = PositionsIn(left, Dimensions(&reduce));
  std::erase(dimensions, -1);
  return ReduceLike(b, reduce, x, dimensions);
}

HloInstruction* ReduceBeforeBroadcast(HloInstruction& reduce, Builder& b) {
  const IntList repeated = RepeatedDimensions(reduce, /*reduced=*/false);
  if (repeated.empty()) return nullptr;
  return b.Broadcast(
      ReduceWithout(b, reduce, repeated), Sizes(&reduce),
      OtherDimensions(Rank(&reduce),
                      PositionsIn(KeptDimensions(reduce), repeated)));
}

HloInstruction* ExtremumOfRepeats(HloInstruction& reduce, Builder& b) {
  const IntList repeated = RepeatedDimensions(reduce, /*reduced=*/true);
  return !repeated.empty() && IsIdempotent(Operation(reduce))
             ? ReduceWithout(b, reduce, repeated)
             : nullptr;
}

HloInstruction* SumOfRepeatsIf(HloInstruction& reduce, Builder& b,
                               bool must_be_exact) {
  const IntList repeated = RepeatedDimensions(reduce, /*reduced=*/true);
  if (repeated.empty() || Operation(reduce) != kAdd) return nullptr;
  const int64_t count = Product(Pick(Sizes(reduce.operand(0)), repeated));
  // Adding 2^k equal floats in pairs never rounds. The narrow floats cannot
  // hold the count.
  if (IsFloat(reduce.element_type()) &&
      (BitWidth(reduce.element_type()) < 32 ||
       (must_be_exact && !std::has_single_bit(static_cast<uint64_t>(count))))) {
    return nullptr;
  }
  return ReduceWithout(b, reduce, repeated, count);
}

HloInstruction* SumOfRepeats(HloInstruction& reduce, Builder& b) {
  return SumOfRepeatsIf(reduce, b, /*must_be_exact=*/true);
}
HloInstruction* SumOfRepeatsRelaxed(HloInstruction& reduce, Builder& b) {
  return SumOfRepeatsIf(reduce, b, /*must_be_exact=*/false);
}

// Other users of the transpose keep the reduction beside them, where they can
// share a loop. The same goes for a reshape.
HloInstruction* ReduceOfTranspose(HloInstruction& reduce, Builder& b) {
  const HloInstruction* transpose = OwnOperandIf(reduce, 0, kTranspose);
  if (transpose == nullptr || !Operation(reduce).has_value()) return nullptr;
  HloInstruction* reduced =
      ReduceLike(b, reduce, transpose->operand(0),
                 Pick(Dimensions(transpose), Dimensions(&reduce)));
  return b.Transpose(reduced,
                     InversePermutation(SortingOrder(
                         Pick(Dimensions(transpose), KeptDimensions(reduce)))));
}

HloInstruction* ReduceOfReshape(HloInstruction& reduce, Builder& b) {
  const HloInstruction* reshape = OperandIf(reduce, 0, kReshape);
  if (reshape == nullptr || !Operation(reduce).has_value() ||
      (reshape->SoleUser() == nullptr && !IsUnitReshape(*reshape)))
    return nullptr;
  HloInstruction* x = reshape->operand(0);
  const std::optional<IntList> dimensions =
      DimensionsAfterReshape(Sizes(reshape), Sizes(x), Dimensions(&reduce));
  if (!dimensions.has_value()) return nullptr;
  return b.Reshape(ReduceLike(b, reduce, x, *dimensions), Sizes(&reduce));
}

HloInstruction* ReduceOfReverse(HloInstruction& reduce, Builder& b) {
  const HloInstruction* reverse = OperandIf(reduce, 0, kReverse);
  if (reverse == nullptr || !Operation(reduce).has_value() ||
      Contains(PositionsIn(Dimensions(&reduce), Dimensions(reverse)), -1))
    return nullptr;
  return WithOperands(b, reduce, {reverse->operand(0), reduce.operand(1)});
}

// The operand, if it only adds copies of the initial value that do not count.
const HloInstruction* IdlePad(const HloInstruction& reduce) {
  const HloInstruction* pad = OperandIf(reduce, 0, kPad);
  return pad != nullptr && InitialValueRepeats(reduce) &&
                 SameValue(*pad->operand(1), *reduce.operand(1)) &&
                 !Crops(pad->Get(attr::kPadding))
             ? pad
             : nullptr;
}

HloInstruction* ReduceOfPad(HloInstruction& reduce, Builder& b) {
  const HloInstruction* pad = IdlePad(reduce);
  if (pad == nullptr) return nullptr;
  for (int64_t d : KeptDimensions(reduce)) {
    if (pad->Get(attr::kPadding)[d] != PaddingDimension{}) return nullptr;
  }
  return WithOperands(b, reduce, {pad->operand(0), reduce.operand(1)});
}

HloInstruction* MergeReduces(HloInstruction& outer, Builder& b) {
  const HloInstruction* inner = OwnOperandIf(outer, 0, kReduce);
  if (inner == nullptr || !InitialValueRepeats(outer) ||
      Operation(*inner) != Operation(outer) ||
      !SameValue(*inner->operand(1), *outer.operand(1)))
    return nullptr;
  return ReduceLike(b, outer, inner->operand(0),
                    Join(Dimensions(inner),
                         Pick(KeptDimensions(*inner), Dimensions(&outer))));
}

HloInstruction* ReduceOfReduce(HloInstruction& outer, Builder& b) {
  if (DomainOf(outer.shape()) == kFloats && !IsIdempotent(Operation(outer)))
    return nullptr;
  return MergeReduces(outer, b);
}

// Subtracting from +0, unlike negating, keeps a zero sum +0.
HloInstruction* SumOfNegation(HloInstruction& reduce, Builder& b) {
  const HloInstruction* negate = OwnOperandIf(reduce, 0, kNegate);
  if (negate == nullptr || Operation(reduce) != kAdd ||
      !IsSplat(*reduce.operand(1), 0))
    return nullptr;
  HloInstruction* sum =
      WithOperands(b, reduce, {negate->operand(0), reduce.operand(1)});
  return b.Subtract(b.SplatLike(&reduce, 0), sum);
}

HloInstruction* WindowOfOneElement(HloInstruction& reduce, Builder& b) {
  SliceRanges ranges;
  for (const WindowDimension& w : reduce.Get(attr::kWindow)) {
    if (w.size != 1 || !IsUnpadded(w)) return nullptr;
    ranges.push_back({0, Sizes(reduce.operand(0))[ranges.size()], w.stride});
  }
  return CombineOnce(b, reduce, [&](HloInstruction* x) {
    return Sizes(x) == ResultSizes(reduce) ? x : b.Slice(x, ranges);
  });
}

// Global pooling.
HloInstruction* WindowToReduce(HloInstruction& reduce, Builder& b) {
  if (!Operation(reduce).has_value()) return nullptr;
  HloInstruction* x = reduce.operand(0);
  IntList dimensions;
  for (int64_t d = 0; d < Rank(x); ++d) {
    const WindowDimension& w = reduce.Get(attr::kWindow)[d];
    if (!IsUnpadded(w)) return nullptr;
    if (w.size == 1 && w.stride == 1) continue;
    if (w.size != Sizes(x)[d]) return nullptr;
    dimensions.push_back(d);
  }
  return b.Reshape(ReduceLike(b, reduce, x, dimensions), Sizes(&reduce));
}

HloInstruction* WindowOfPad(HloInstruction& reduce, Builder& b) {
  const HloInstruction* pad = IdlePad(reduce);
  // A scan would no longer be one, and take quadratic time.
  if (pad == nullptr || Count(pad->operand(0)) == 0 || AsScan(reduce))
    return nullptr;
  Window window = reduce.Get(attr::kWindow);
  for (size_t d = 0; d < window.size(); ++d) {
    if (!AbsorbPadding(pad->Get(attr::kPadding)[d], window[d])) return nullptr;
  }
  return b.Op(kReduceWindow, {pad->operand(0), reduce.operand(1)},
              VariantAttributes(reduce).Set(attr::kWindow, std::move(window)),
              reduce.called_computations());
}

// Partial sums in 16 bits would round more than the whole one does.
HloInstruction* ReduceOfConcatenate(HloInstruction& reduce, Builder& b) {
  constexpr int64_t kMaxParts = 8;
  const HloInstruction* concatenate = OwnOperandIf(reduce, 0, kConcatenate);
  if (concatenate == nullptr || !InitialValueRepeats(reduce) ||
      concatenate->operand_count() > kMaxParts ||
      !Contains(Dimensions(&reduce), Dimensions(concatenate)[0]) ||
      (IsFloat(reduce.element_type()) && BitWidth(reduce.element_type()) < 32 &&
       !IsIdempotent(Operation(reduce))))
    return nullptr;
  HloInstruction* result = nullptr;
  for (HloInstruction* part : concatenate->operands()) {
    part = ReduceLike(b, reduce, part, Dimensions(&reduce));
    result =
        result == nullptr ? part : b.Binary(*Operation(reduce), result, part);
  }
  return result;
}

constexpr Rule kRules[] = {
    {"reduce-of-one-element",
     "reduce(x, v) over dimensions of size 1 => f(v, reshape(x))",
     {kReduce},
     kArraysAndTuples,
     kExact,
     ReduceOfOneElement},
    {"reduce-of-empty",
     "reduce(empty, v) => broadcast(v)",
     {kReduce},
     kArraysAndTuples,
     kExact,
     ReduceOfEmpty},
    {"reduce-before-broadcast",
     "reduce(broadcast(x)) => broadcast(reduce(x))",
     {kReduce},
     kOrdered,
     kExact,
     ReduceBeforeBroadcast},
    {"extremum-of-repeats",
     "maximum, minimum, and, or over a broadcast dimension => without it",
     {kReduce},
     kOrdered,
     kExact,
     ExtremumOfRepeats},
    {"sum-of-repeats",
     "a sum over n copies => a product, for integers or if n is 2^k",
     {kReduce},
     kReals,
     kExact,
     SumOfRepeats},
    {"sum-of-repeats-relaxed",
     "a sum over n copies => a product",
     {kReduce},
     kFloats,
     kRelaxed,
     SumOfRepeatsRelaxed},
    {"reduce-of-transpose",
     "reduce(transpose(x)) => transpose(reduce(x))",
     {kReduce},
     kOrdered,
     kExact,
     ReduceOfTranspose},
    {"reduce-of-reshape",
     "reduce(reshape(x)) => reshape(reduce(x)), unless it mixes reduced and "
     "kept dimensions",
     {kReduce},
     kOrdered,
     kExact,
     ReduceOfReshape},
    {"reduce-of-reverse",
     "reduce(reverse(x)) => reduce(x) if it reduces the reversed dimensions",
     {kReduce},
     kOrdered,
     kExact,
     ReduceOfReverse},
    {"reduce-of-pad",
     "reduce(pad(x, v), v) => reduce(x, v) if it reduces the padded dimensions",
     {kReduce},
     kOrdered,
     kExact,
     ReduceOfPad},
    {"reduce-of-reduce",
     "reduce(reduce(x)) => reduce(x), unless it rounds",
     {kReduce},
     kOrdered,
     kExact,
     ReduceOfReduce},
    {"reduce-of-reduce-relaxed",
     "reduce(reduce(x)) => reduce(x)",
     {kReduce},
     kFloats,
     kRelaxed,
     MergeReduces},
    {"sum-of-negation",
     "sum(-x) => 0 - sum(x)",
     {kReduce},
     kReals,
     kExact,
     SumOfNegation},
    {"window-of-one-element",
     "reduce-window(x, v) with windows of size 1 => f(v, slice(x))",
     {kReduceWindow},
     kArraysAndTuples,
     kExact,
     WindowOfOneElement},
    {"window-to-reduce",
     "reduce-window over whole dimensions => reduce",
     {kReduceWindow},
     kOrdered,
     kExact,
     WindowToReduce},
    {"window-of-pad",
     "reduce-window(pad(x, v), v) => reduce-window(x, v) with padding",
     {kReduceWindow},
     kOrdered,
     kExact,
     WindowOfPad},
    {"reduce-of-concatenate",
     "reduce(concatenate(x, y)) => f(reduce(x), reduce(y)) if it reduces the "
     "joined dimension",
     {kReduce},
     kOrdered,
     kExact,
     ReduceOfConcatenate},
};

}  // namespace

absl::Span<const Rule> ReduceRules() { return kRules; }

}  // namespace xla_lite::simplifier
