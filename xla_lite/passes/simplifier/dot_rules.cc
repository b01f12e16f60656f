#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/passes/simplifier/rewriting.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::simplifier {
namespace {

// One operand of a dot. The result has the batch dimensions, then the free ones
// of the left side, then those of the right.
struct DotSide {
  HloInstruction* x;
  IntList batch;
  IntList contracting;

  IntList Free() const { return OtherDimensions(Rank(x), batch, contracting); }
};
using DotSides = std::array<DotSide, 2>;

DotSides SidesOf(const HloInstruction& dot) {
  return {DotSide{dot.operand(0), dot.Get(attr::kLhsBatchDims),
                  dot.Get(attr::kLhsContractingDims)},
          DotSide{dot.operand(1), dot.Get(attr::kRhsBatchDims),
                  dot.Get(attr::kRhsContractingDims)}};
}

// Where the free dimensions of one side are in the result.
IntList FreeInResult(const DotSides& sides, int side) {
  IntList positions = Sequence(std::ssize(sides[side].Free()));
  for (int64_t& position : positions) {
    position += std::ssize(sides[0].batch) +
                (side == 1 ? std::ssize(sides[0].Free()) : 0);
  }
  return positions;
}

HloInstruction* MakeDot(Builder& b, AttributeMap attributes, const Shape& shape,
                        const DotSides& sides) {
  attributes.Set(attr::kLhsBatchDims, sides[0].batch)
      .Set(attr::kLhsContractingDims, sides[0].contracting)
      .Set(attr::kRhsBatchDims, sides[1].batch)
      .Set(attr::kRhsContractingDims, sides[1].contracting);
  return b.Op(kDot, shape.WithoutLayouts(), {sides[0].x, sides[1].x},
              std::move(attributes));
}

HloInstruction* ContractionOfEmpty(HloInstruction& x, Builder& b) {
  return Count(x.operand(0)) == 0 || Count(x.operand(1)) == 0
             ? b.SplatLike(&x, 0)
             : nullptr;
}

HloInstruction* ContractionOfZero(HloInstruction& x, Builder& b) {
  return IsEitherZero(*x.operand(0)) || IsEitherZero(*x.operand(1))
             ? b.SplatLike(&x, 0)
             : nullptr;
}

HloInstruction* DotToMultiply(HloInstruction& dot, Builder& b) {
  const DotSides sides = SidesOf(dot);
  const PrimitiveType type = dot.element_type();
  if (Product(Pick(Sizes(sides[0].x), sides[0].contracting)) != 1 ||
      (DomainOf(dot.shape()) != kIntegers && BitWidth(type) < 16) ||
      !IsLossless(sides[0].x->element_type(), type) ||
      !IsLossless(sides[1].x->element_type(), type)) {
    return nullptr;
  }
  std::array<HloInstruction*, 2> factors = {};
  for (int side : {0, 1}) {
    const DotSide& s = sides[side];
    const IntList kept = OtherDimensions(Rank(s.x), s.contracting);
    const IntList in_result =
        Join(Sequence(std::ssize(s.batch)), FreeInResult(sides, side));
    HloInstruction* x = b.Convert(b.Reshape(s.x, Pick(Sizes(s.x), kept)), type);
    factors[side] = SortedBroadcast(
        b, x, Sizes(&dot),
        Pick(in_result, PositionsIn(Join(s.batch, s.Free()), kept)));
  }
  HloInstruction* product = b.Multiply(factors[0], factors[1]);
  // The sum starts from +0, so it is never -0.
  return IsInteger(type) ? product : b.Add(product, b.SplatLike(&dot, 0));
}

HloInstruction* DotOfTranspose(HloInstruction& dot, Builder& b) {
  DotSides sides = SidesOf(dot);
  bool folded = false;
  for (DotSide& s : sides) {
    if (s.x->opcode() != kTranspose) continue;
    const IntList& permutation = Dimensions(s.x);
    // Free dimensions reach the result in the operand's order.
    if (!IsAscending(Pick(permutation, s.Free()))) continue;
    s = {s.x->operand(0), Pick(permutation, s.batch),
         Pick(permutation, s.contracting)};
    folded = true;
  }
  return folded ? MakeDot(b, VariantAttributes(dot), dot.shape(), sides)
                : nullptr;
}

void ExchangeSides(DotSides& sides, AttributeMap& attributes) {
  std::swap(sides[0], sides[1]);
  const std::vector<Precision>& precision =
      attributes.Get(attr::kOperandPrecision);
  if (precision.size() == 2)
    attributes.Set(attr::kOperandPrecision, {precision[1], precision[0]});
}

HloInstruction* TransposeOfDot(HloInstruction& transpose, Builder& b) {
  const HloInstruction* dot = OwnOperandIf(transpose, 0, kDot);
  if (dot == nullptr) return nullptr;
  DotSides sides = SidesOf(*dot);
  const IntSpan permutation = Dimensions(&transpose);
  const IntSpan batch_order = permutation.first(sides[0].batch.size());
  const IntSpan free_order = permutation.subspan(batch_order.size());
  const IntList left = FreeInResult(sides, 0);
  const IntList right = FreeInResult(sides, 1);
  AttributeMap attributes = VariantAttributes(*dot);
  if (free_order != IntSpan(Join(left, right))) {
    if (free_order != IntSpan(Join(right, left))) return nullptr;
    ExchangeSides(sides, attributes);
  }
  for (DotSide& s : sides) s.batch = Pick(s.batch, batch_order);
  return MakeDot(b, std::move(attributes), transpose.shape(), sides);
}

// A transpose that keeps the last dimension last copies whole rows. JAX's
// einsum often puts the operands the other way round, as in attention's second
// product.
HloInstruction* DotForRowTranspose(HloInstruction& transpose, Builder& b) {
  const HloInstruction* dot = OwnOperandIf(transpose, 0, kDot);
  if (dot == nullptr) return nullptr;
  DotSides sides = SidesOf(*dot);
  const IntList left = FreeInResult(sides, 0);
  const IntList right = FreeInResult(sides, 1);
  if (left.empty() || right.empty() ||
      Dimensions(&transpose).back() != left.back())
    return nullptr;
  const IntList order = Join(Sequence(std::ssize(sides[0].batch)), right, left);
  AttributeMap attributes = VariantAttributes(*dot);
  ExchangeSides(sides, attributes);
  const Shape shape(dot->element_type(), Pick(Sizes(dot), order));
  return b.Transpose(MakeDot(b, std::move(attributes), shape, sides),
                     PositionsIn(order, Dimensions(&transpose)));
}

// All rows of such an operand are the same, so one is enough.
HloInstruction* DotOfBroadcast(HloInstruction& dot, Builder& b) {
  for (int side : {0, 1}) {
    const HloInstruction* broadcast = OperandIf(dot, side, kBroadcast);
    if (broadcast == nullptr) continue;
    DotSides sides = SidesOf(dot);
    DotSide& s = sides[side];
    const IntList repeated = OtherDimensions(
        Rank(broadcast), Dimensions(broadcast), Join(s.batch, s.contracting));
    if (repeated.empty()) continue;
    const IntList in_result = OtherDimensions(
        Rank(&dot),
        Pick(FreeInResult(sides, side), PositionsIn(s.Free(), repeated)));
    const IntList kept = OtherDimensions(Rank(broadcast), repeated);
    s = {NarrowBroadcast(b, *broadcast, kept), PositionsIn(kept, s.batch),
         PositionsIn(kept, s.contracting)};
    const Shape shape(dot.element_type(), Pick(Sizes(&dot), in_result));
    return b.Broadcast(MakeDot(b, VariantAttributes(dot), shape, sides),
                       Sizes(&dot), in_result);
  }
  return nullptr;
}

const ConvolutionDimensions& Labels(const HloInstruction& convolution) {
  return convolution.Get(attr::kDimLabels);
}

void Relabel(IntSpan permutation, int64_t& first, int64_t& second,
             IntList& spatial) {
  first = permutation[first];
  second = permutation[second];
  spatial = Pick(permutation, spatial);
}

HloInstruction* ConvolutionOfTranspose(HloInstruction& convolution,
                                       Builder& b) {
  ConvolutionDimensions labels = Labels(convolution);
  std::vector<HloInstruction*> operands = convolution.operands();
  if (const HloInstruction* input = OperandIf(convolution, 0, kTranspose)) {
    Relabel(Dimensions(input), labels.input_batch, labels.input_feature,
            labels.input_spatial);
    operands[0] = input->operand(0);
  }
  if (const HloInstruction* kernel = OperandIf(convolution, 1, kTranspose)) {
    Relabel(Dimensions(kernel), labels.kernel_input_feature,
            labels.kernel_output_feature, labels.kernel_spatial);
    operands[1] = kernel->operand(0);
  }
  if (operands == convolution.operands()) return nullptr;
  return b.Op(
      kConvolution, convolution.shape().WithoutLayouts(), operands,
      VariantAttributes(convolution).Set(attr::kDimLabels, std::move(labels)));
}

HloInstruction* TransposeOfConvolution(HloInstruction& transpose, Builder& b) {
  const HloInstruction* convolution = OwnOperandIf(transpose, 0, kConvolution);
  if (convolution == nullptr) return nullptr;
  ConvolutionDimensions labels = Labels(*convolution);
  Relabel(InversePermutation(Dimensions(&transpose)), labels.output_batch,
          labels.output_feature, labels.output_spatial);
  return b.Op(
      kConvolution, transpose.shape().WithoutLayouts(), convolution->operands(),
      VariantAttributes(*convolution).Set(attr::kDimLabels, std::move(labels)));
}

HloInstruction* WithWindow(Builder& b, const HloInstruction& convolution,
                           HloInstruction* input, HloInstruction* kernel,
                           Window window) {
  return b.Op(
      kConvolution, convolution.shape().WithoutLayouts(), {input, kernel},
      VariantAttributes(convolution).Set(attr::kWindow, std::move(window)));
}

HloInstruction* ConvolutionOfReverse(HloInstruction& convolution, Builder& b) {
  const HloInstruction* reverse = OperandIf(convolution, 1, kReverse);
  if (reverse == nullptr) return nullptr;
  Window window = convolution.Get(attr::kWindow);
  for (int64_t i :
       PositionsIn(Labels(convolution).kernel_spatial, Dimensions(reverse))) {
    if (i < 0) return nullptr;
    window[i].reversed = !window[i].reversed;
  }
  return WithWindow(b, convolution, convolution.operand(0), reverse->operand(0),
                    std::move(window));
}

HloInstruction* PadIntoWindow(HloInstruction& convolution, Builder& b) {
  const HloInstruction* pad = OperandIf(convolution, 0, kPad);
  if (pad == nullptr || !IsSplat(*pad->operand(1), 0) ||
      Count(pad->operand(0)) == 0)
    return nullptr;
  const Padding& padding = pad->Get(attr::kPadding);
  const ConvolutionDimensions& labels = Labels(convolution);
  if (padding[labels.input_batch] != PaddingDimension{} ||
      padding[labels.input_feature] != PaddingDimension{})
    return nullptr;
  Window window = convolution.Get(attr::kWindow);
  for (size_t i = 0; i < window.size(); ++i) {
    if (!AbsorbPadding(padding[labels.input_spatial[i]], window[i]))
      return nullptr;
  }
  return WithWindow(b, convolution, pad->operand(0), convolution.operand(1),
                    std::move(window));
}

bool IsKnownFinite(const HloInstruction& x) {
  if (IsInteger(x.element_type())) return true;
  const HloInstruction& source = x.opcode() == kBroadcast ? *x.operand(0) : x;
  if (source.opcode() != kConstant || !source.Has(attr::kLiteral) ||
      DomainOf(source.shape()) != kFloats)
    return false;
  const Literal& values = source.Get(attr::kLiteral);
  for (int64_t i = 0, count = Count(&source); i < count; ++i) {
    if (!std::isfinite(values.GetDouble(i))) return false;
  }
  return true;
}

// A window skips its padding, but a zero in the input times an infinite weight
// is NaN.
HloInstruction* ConvolutionOfPad(HloInstruction& convolution, Builder& b) {
  if (OperandIf(convolution, 0, kPad) == nullptr ||
      !IsKnownFinite(*convolution.operand(1)))
    return nullptr;
  return PadIntoWindow(convolution, b);
}

// A kernel of one pixel is a matrix. Only where the dot's order of dimensions
// is the one wanted, since a transpose would cost more than is gained.
HloInstruction* ConvolutionToDot(HloInstruction& convolution, Builder& b) {
  if (convolution.Get(attr::kFeatureGroupCount) != 1 ||
      convolution.Get(attr::kBatchGroupCount) != 1)
    return nullptr;
  for (const WindowDimension& w : convolution.Get(attr::kWindow)) {
    if (w.size != 1 || w.stride != 1 || !IsUnpadded(w)) return nullptr;
  }
  const ConvolutionDimensions& labels = Labels(convolution);
  HloInstruction* kernel = convolution.operand(1);
  const IntList pixels_in = Join({labels.input_batch}, labels.input_spatial);
  const IntList pixels_out = Join({labels.output_batch}, labels.output_spatial);
  if (labels.output_feature != Rank(&convolution) - 1 ||
      SortingOrder(pixels_in) != SortingOrder(pixels_out))
    return nullptr;
  const IntList features = OtherDimensions(Rank(kernel), labels.kernel_spatial);
  const DotSides sides = {
      DotSide{convolution.operand(0), {}, {labels.input_feature}},
      DotSide{b.Reshape(kernel, Pick(Sizes(kernel), features)),
              {},
              {IndexOf(features, labels.kernel_input_feature)}}};
  return MakeDot(b,
                 AttributeMap().CopyFrom(convolution.attributes(),
                                         attr::kOperandPrecision),
                 convolution.shape(), sides);
}

constexpr OpcodeSet kContractions = {kDot, kConvolution};

HloInstruction* SumOfBatchedDot(HloInstruction& reduce, Builder& b) {
  const HloInstruction* dot = OwnOperandIf(reduce, 0, kDot);
  if (dot == nullptr || reduce.operand_count() != 2 ||
      ReducerOpcode(*reduce.callee()) != kAdd ||
      !IsSplat(*reduce.operand(1), 0) ||
      dot->element_type() != reduce.element_type() ||
      Dimensions(&reduce).empty())
    return nullptr;
  DotSides sides = SidesOf(*dot);
  const int64_t batches = std::ssize(sides[0].batch);
  if (std::ranges::max(Dimensions(&reduce)) >= batches) return nullptr;
  for (DotSide& s : sides) {
    s.contracting = Join(Pick(s.batch, Dimensions(&reduce)), s.contracting);
    s.batch = Pick(s.batch, OtherDimensions(batches, Dimensions(&reduce)));
  }
  return MakeDot(b, VariantAttributes(*dot), reduce.shape(), sides);
}

// The transpose only reorders the terms of the sums, as after a flattened
// convolution. Reordering the constant's instead costs nothing once it is
// folded.
HloInstruction* TransposeIntoConstant(HloInstruction& dot, Builder& b) {
  constexpr int64_t kFoldedElements = 4096;
  DotSides sides = SidesOf(dot);
  for (const int side : {0, 1}) {
    const HloInstruction* reshape = OwnOperandIf(dot, side, kReshape);
    const HloInstruction* transpose =
        reshape == nullptr ? nullptr : OwnOperandIf(*reshape, 0, kTranspose);
    HloInstruction* constant = OperandIf(dot, 1 - side, kConstant);
    if (transpose == nullptr || constant == nullptr ||
        sides[side].contracting.size() != 1 || Count(transpose) == 0 ||
        Count(constant) > std::max(kFoldedElements, Count(transpose)))
      continue;
    const std::optional<IntList> merged = DimensionsAfterReshape(
        Sizes(reshape), Sizes(transpose), sides[side].contracting);
    if (!merged || merged->empty()) continue;
    const IntList& order = Dimensions(transpose);
    const int64_t first = merged->front();
    const int64_t count = merged->back() - first + 1;
    const IntList block = OtherDimensions(first + count, Sequence(first));
    const IntList others = OtherDimensions(Rank(transpose), block);
    if (Pick(order, others) != others) continue;

    const int64_t d = sides[1 - side].contracting[0];
    IntList split = Sizes(constant);
    split.erase(split.begin() + d);
    const IntList parts = Pick(Sizes(transpose), block);
    split.insert(split.begin() + d, parts.begin(), parts.end());
    IntList back = Sequence(std::ssize(split));
    for (int64_t i = 0; i < count; ++i)
      back[d + order[first + i] - first] = d + i;
    sides[1 - side].x = b.Reshape(b.Transpose(b.Reshape(constant, split), back),
                                  Sizes(constant));
    sides[side].x = b.Reshape(transpose->operand(0), Sizes(reshape));
    return MakeDot(b, VariantAttributes(dot), dot.shape(), sides);
  }
  return nullptr;
}

constexpr Rule kRules[] = {
    {"contraction-of-empty", "a dot or convolution of an empty array => 0",
     kContractions, kArrays, kExact, ContractionOfEmpty},
    {"contraction-of-zero", "a dot or convolution of zeros => 0 for integers",
     kContractions, kIntegers, kExact, ContractionOfZero},
    {"contraction-of-zero-relaxed", "a dot or convolution of zeros => 0",
     kContractions, kFloats, kRelaxed, ContractionOfZero},
    {"dot-of-transpose",
     "dot(transpose(x), y) => dot(x, y) with other dimension numbers",
     {kDot},
     kArrays,
     kExact,
     DotOfTranspose},
    {"dot-to-multiply",
     "a dot that sums one product => broadcast(x) * broadcast(y)",
     {kDot},
     kArrays,
     kExact,
     DotToMultiply},
    {"dot-of-broadcast",
     "dot(broadcast(x), y) => broadcast(dot(x, y))",
     {kDot},
     kArrays,
     kExact,
     DotOfBroadcast},
    {"transpose-of-dot",
     "transpose(dot(x, y)) => dot(y, x), or a dot with its batch dimensions "
     "reordered",
     {kTranspose},
     kArrays,
     kExact,
     TransposeOfDot},
    {"dot-for-row-transpose",
     "transpose(dot(x, y)) => transpose(dot(y, x)) if that leaves the last "
     "dimension in place",
     {kTranspose},
     kArrays,
     kExact,
     DotForRowTranspose},
    {"convolution-of-transpose",
     "a transposed input or kernel => other labels",
     {kConvolution},
     kArrays,
     kExact,
     ConvolutionOfTranspose},
    {"transpose-of-convolution",
     "a transposed result => other labels",
     {kTranspose},
     kArrays,
     kExact,
     TransposeOfConvolution},
    {"convolution-of-reverse",
     "a reversed kernel => a reversed window",
     {kConvolution},
     kArrays,
     kExact,
     ConvolutionOfReverse},
    {"convolution-of-pad",
     "an input padded with zeros => a padded window, if the kernel is known to "
     "be finite",
     {kConvolution},
     kArrays,
     kExact,
     ConvolutionOfPad},
    {"convolution-of-pad-relaxed",
     "an input padded with zeros => a padded window",
     {kConvolution},
     kFloats,
     kRelaxed,
     PadIntoWindow},
    {"convolution-to-dot",
     "a convolution with a kernel of one pixel => dot",
     {kConvolution},
     kArrays,
     kExact,
     ConvolutionToDot},
    {"sum-of-batched-dot",
     "a sum of a dot over batch dimensions => a dot that contracts them, for "
     "integers",
     {kReduce},
     kIntegers,
     kExact,
     SumOfBatchedDot},
    {"sum-of-batched-dot-relaxed",
     "a sum of a dot over batch dimensions => a dot that contracts them",
     {kReduce},
     kFloats,
     kRelaxed,
     SumOfBatchedDot},
    {"transpose-into-constant",
     "dot(reshape(transpose(x)), c) => dot(reshape(x), c') if it only reorders "
     "the terms",
     {kDot},
     kArrays,
     kExact,
     TransposeIntoConstant},
};

}  // namespace

absl::Span<const Rule> DotRules() { return kRules; }

}  // namespace xla_lite::simplifier
