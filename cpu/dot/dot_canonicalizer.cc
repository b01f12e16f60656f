#include "cpu/dot/dot_canonicalizer.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "cpu/dot/plan_dot.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/products.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::cpu {

namespace {

// Up to this many multiply-adds per matrix, calling a kernel costs more than it
// saves. The integer kernels save less.
constexpr double kMaxFloatLoop = 512;
constexpr double kMaxIntegerLoop = 16384;
// A kernel's tile spends more on starting and storing than on so few steps.
constexpr int64_t kMaxLoopDepth = 3;
// A loop keeps a matrix of so many elements in registers, or nearly.
constexpr int64_t kMaxTinyMatrix = 32;
// Shorter runs of columns or of depth waste much of a kernel's vectors.
constexpr int64_t kMinColumnRun = 32;
constexpr int64_t kMinDepthRun = 16;

struct Factor : DotFactor {
  using DotFactor::DotFactor;

  // The elements in the run of `dimensions` that ends with the last of them.
  int64_t LastRun(IntSpan dimensions) const {
    int64_t run = 1;
    for (int64_t d = std::ssize(sizes) - 1; d >= 0; --d) {
      if (Contains(dimensions, d)) {
        run *= sizes[d];
      } else if (run > 1 && sizes[d] > 1) {
        break;
      }
    }
    return run;
  }

  bool IsContiguousIn(IntSpan dimensions) const {
    for (int64_t d = std::ssize(sizes) - 1; d >= 0; --d) {
      if (sizes[d] > 1) return Contains(dimensions, d);
    }
    return false;
  }

  bool IsFragmented(IntSpan dimensions, int64_t min_run) const {
    return LastRun(dimensions) < std::min(min_run, Count(dimensions));
  }

  bool NeedsTranspose(bool packed) const {
    if (IsContiguousIn(dims.batch)) return true;
    return packed && (IsFragmented(dims.free, kMinColumnRun) ||
                      (IsContiguousIn(dims.contracting) &&
                       IsFragmented(dims.contracting, kMinDepthRun)));
  }
};

bool LoopIsFaster(const HloInstruction& dot) {
  const Factor lhs(dot, 0), rhs(dot, 1);
  const int64_t rows = lhs.Count(lhs.dims.free),
                columns = rhs.Count(rhs.dims.free),
                depth = lhs.Count(lhs.dims.contracting);
  const int64_t thin = std::min(rows, columns);
  const double outputs = static_cast<double>(rows) * columns;
  const bool is_complex = IsComplex(dot.element_type());
  const double limit =
      IsInteger(AccumulationType(dot)) ? kMaxIntegerLoop : kMaxFloatLoop;
  // Four real dots would each read a copy of half the matrix.
  if (is_complex && thin == 1 &&
      (rows == 1 ? rhs.IsContiguousIn(rhs.dims.contracting)
                 : lhs.IsContiguousIn(lhs.dims.contracting)))
    return true;
  return outputs <= (is_complex ? 16 : 4) || depth <= kMaxLoopDepth ||
         (depth <= 16 && thin <= kMaxTinyMatrix / depth) ||
         outputs * depth <= limit || dot.shape().ElementCount() == 0;
}

// `x` before the conversions that only widened it.
HloInstruction* BeforeWidening(HloInstruction* x) {
  while (x->opcode() == HloOpcode::kConvert) {
    const PrimitiveType from = x->operand(0)->element_type(),
                        to = x->element_type();
    const bool is_exact =
        IsFloat(from) ? BitWidth(from) == 16 && to == PrimitiveType::kF32
                      : BitWidth(from) <= 8 && BitWidth(to) >= 16 &&
                            (IsFloat(to) || IsSignedInteger(to));
    if (!is_exact) break;
    x = x->operand(0);
  }
  return x;
}

bool IsReadNarrow(HloInstruction* x, PrimitiveType type) {
  return StorageOf(BeforeWidening(x)->element_type(), type)
             .value_or(Storage::kFull) != Storage::kFull;
}

bool FitsInPairs(const Factor& factor) {
  const PrimitiveType type = BeforeWidening(factor.value)->element_type();
  return !IsFloat(type) &&
         (BitWidth(type) <= 8 || type == PrimitiveType::kS16) &&
         factor.Count(factor.dims.free) >= kMinPairedSide &&
         factor.Count(factor.dims.contracting) >= 4;
}

// Gives each operand the shape [batch, free, depth / 2, 2], or the right one
// [batch, depth / 2, free, 2] if that moves less.
HloInstruction* BuildDotOfPairs(Builder& b, const HloInstruction& dot,
                                PrimitiveType type) {
  HloInstruction* operands[2];
  IntList contracting[2], sizes;
  for (const int i : {0, 1}) {
    const Factor factor(dot, i);
    const DotOperandDimensions& dims = factor.dims;
    const int64_t batch = factor.Count(dims.batch),
                  free = factor.Count(dims.free),
                  depth = factor.Count(dims.contracting);
    const bool depth_first = i == 1 && !factor.IsContiguousIn(dims.contracting);
    HloInstruction* x =
        b.Convert(BeforeWidening(factor.value), PrimitiveType::kS16);
    x = depth_first
            ? b.Reshape(
                  b.Transpose(x, Join(dims.batch, dims.contracting, dims.free)),
                  {batch, depth, free})
            : b.Reshape(
                  b.Transpose(x, Join(dims.batch, dims.free, dims.contracting)),
                  {batch, free, depth});
    if (depth % 2 != 0) {
      Padding padding(3);
      padding[depth_first ? 1 : 2] = {0, 1};
      x = b.Pad(x, b.Scalar(PrimitiveType::kS16, 0), padding);
    }
    const int64_t pairs = CeilDiv(depth, 2);
    operands[i] =
        depth_first
            ? b.Transpose(b.Reshape(x, {batch, pairs, 2, free}), {0, 1, 3, 2})
            : b.Reshape(x, {batch, free, pairs, 2});
    contracting[i] = {depth_first ? 1 : 2, 3};
    if (i == 0) sizes = {batch};
    sizes.push_back(free);
  }
  const AttributeMap numbers =
      AttributeMap()
          .Set(attr::kLhsBatchDims, {0})
          .Set(attr::kRhsBatchDims, {0})
          .Set(attr::kLhsContractingDims, contracting[0])
          .Set(attr::kRhsContractingDims, contracting[1]);
  return b.Reshape(b.Op(HloOpcode::kDot, Shape(type, sizes),
                        {operands[0], operands[1]}, numbers),
                   dot.shape().dimensions());
}

// Null if `dot` can stay as it is.
HloInstruction* BuildLibraryDot(Builder& b, const HloInstruction& dot,
                                PrimitiveType type) {
  if (IsDotOfPairs(dot)) return nullptr;
  Factor factors[] = {{dot, 0}, {dot, 1}};
  if (ArithmeticOf(type) == Arithmetic::kU32 &&
      std::ranges::all_of(factors, FitsInPairs))
    return BuildDotOfPairs(b, dot, type);
  for (int i : {0, 1}) {
    Factor& factor = factors[i];
    const bool packed = i == PackedOperand(dot);
    factor.value = packed && IsReadNarrow(factor.value, type)
                       ? BeforeWidening(factor.value)
                       : b.Convert(factor.value, type);
    if (!factor.NeedsTranspose(packed)) continue;
    const DotOperandDimensions& dims = factor.dims;
    factor.Transpose(b, packed ? Join(dims.batch, dims.contracting, dims.free)
                               : Join(dims.batch, dims.free, dims.contracting));
  }
  const Factor& lhs = factors[0];
  const Factor& rhs = factors[1];
  if (lhs.value == dot.operand(0) && rhs.value == dot.operand(1) &&
      type == dot.element_type()) {
    return nullptr;
  }
  return b.Op(HloOpcode::kDot, Shape(type, dot.shape().dimensions()),
              {lhs.value, rhs.value}, DimensionNumbers(lhs, rhs));
}

// Replaces a complex dot by real ones, and returns those.
absl::StatusOr<std::vector<HloInstruction*>> SplitComplex(HloInstruction& dot,
                                                          PrimitiveType type) {
  Builder b(dot);
  HloInstruction* parts[2][2];
  for (int i : {0, 1}) {
    HloInstruction* operand = b.Convert(dot.operand(i), type);
    parts[i][0] = b.Unary(HloOpcode::kReal, operand);
    parts[i][1] = b.Unary(HloOpcode::kImag, operand);
  }
  std::vector<HloInstruction*> dots;
  for (HloInstruction* left : parts[0]) {
    for (HloInstruction* right : parts[1]) {
      dots.push_back(b.Op(HloOpcode::kDot,
                          Shape(ComponentType(type), dot.shape().dimensions()),
                          {left, right}, dot.attributes()));
    }
  }
  HloInstruction* real = b.Subtract(dots[0], dots[3]);
  HloInstruction* sum =
      b.Binary(HloOpcode::kComplex, real, b.Add(dots[1], dots[2]));
  XL_ASSIGN_OR_RETURN(sum, b.Finish(b.Convert(sum, dot.element_type())));
  ReplaceKeepingLayout(&dot, sum);
  return dots;
}

// Returns the dot that takes the place of `dot`, or `dot` itself.
absl::StatusOr<HloInstruction*> SwapIntoTranspose(HloInstruction& dot) {
  HloInstruction* transpose = dot.SoleUser();
  if (transpose == nullptr || transpose->opcode() != HloOpcode::kTranspose ||
      dot.HasControlDependencies()) {
    return &dot;
  }
  const Factor lhs(dot, 0), rhs(dot, 1);
  const int64_t batch = std::ssize(lhs.dims.batch);
  const int64_t left = std::ssize(lhs.dims.free);
  const int64_t right = std::ssize(rhs.dims.free);
  IntList permutation = transpose->Get(attr::kDimensions);
  if (left == 0 || right == 0 || permutation.back() != batch + left - 1 ||
      lhs.Count(lhs.dims.free) < kMinColumnRun ||
      rhs.value->element_type() != lhs.value->element_type()) {
    return &dot;
  }
  for (int64_t& d : permutation) {
    if (d >= batch) d += d < batch + left ? right : -left;
  }
  Builder b(dot);
  const IntList sizes =
      Pick(transpose->shape().dimensions(), InversePermutation(permutation));
  HloInstruction* swapped =
      b.Op(HloOpcode::kDot, Shape(dot.element_type(), sizes),
           {rhs.value, lhs.value}, DimensionNumbers(rhs, lhs));
  XL_ASSIGN_OR_RETURN(HloInstruction * result,
                      b.Finish(b.Transpose(swapped, permutation)));
  ReplaceKeepingLayout(transpose, result);
  return swapped;
}

// Only the right operand is read as it is stored, so narrow weights go there.
// Returns the dot that takes the place of `dot`, or `dot` itself.
absl::StatusOr<HloInstruction*> SwapNarrowWeights(HloInstruction& dot,
                                                  PrimitiveType type) {
  const Factor lhs(dot, 0), rhs(dot, 1);
  const int64_t columns = rhs.Count(rhs.dims.free);
  if (columns == 1 || columns > kMinColumnRun ||
      lhs.Count(lhs.dims.free) < 16 * columns ||
      lhs.Count(lhs.dims.contracting) < 16 * columns ||
      !IsReadNarrow(lhs.value, type))
    return &dot;
  const int64_t batch = std::ssize(lhs.dims.batch);
  IntList order = Sequence(dot.shape().rank());
  std::rotate(order.begin() + batch, order.end() - std::ssize(rhs.dims.free),
              order.end());
  Builder b(dot);
  HloInstruction* swapped =
      b.Op(HloOpcode::kDot,
           Shape(dot.element_type(), Pick(dot.shape().dimensions(), order)),
           {rhs.value, lhs.value}, DimensionNumbers(rhs, lhs));
  XL_ASSIGN_OR_RETURN(
      HloInstruction * result,
      b.Finish(b.Transpose(swapped, InversePermutation(order))));
  ReplaceKeepingLayout(&dot, result);
  return swapped;
}

absl::StatusOr<bool> Canonicalize(HloInstruction& original) {
  const PrimitiveType type = AccumulationType(original);
  const bool as_loop = LoopIsFaster(original);
  HloInstruction* dot = &original;
  if (!as_loop) {
    XL_ASSIGN_OR_RETURN(dot, SwapIntoTranspose(original));
    XL_ASSIGN_OR_RETURN(dot, SwapNarrowWeights(*dot, type));
    if (IsComplex(type)) {
      XL_ASSIGN_OR_RETURN(const auto parts, SplitComplex(*dot, type));
      for (HloInstruction* part : parts) {
        XL_RETURN_IF_ERROR(Canonicalize(*part).status());
      }
      return true;
    }
  }
  Builder b(*dot);
  HloInstruction* result =
      as_loop ? BuildDotAsLoop(b, *dot, type) : BuildLibraryDot(b, *dot, type);
  XL_RETURN_IF_ERROR(b.status());
  if (result == nullptr) return dot != &original;
  XL_ASSIGN_OR_RETURN(result, b.Finish(b.Convert(result, dot->element_type())));
  ReplaceKeepingLayout(dot, result);
  return true;
}

}  // namespace

absl::StatusOr<bool> CanonicalizeDots(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.PostOrder()) {
    for (HloInstruction* instruction : computation->PostOrder()) {
      if (instruction->removed() || instruction->opcode() != HloOpcode::kDot ||
          !IsPlainProduct(*instruction)) {
        continue;
      }
      XL_ASSIGN_OR_RETURN(const bool rewritten, Canonicalize(*instruction));
      changed |= rewritten;
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("cpu-dot-canonicalizer",
                       "Fits dots to the CPU's kernel, or makes them loops.",
                       CanonicalizeDots);

}  // namespace xla_lite::cpu
