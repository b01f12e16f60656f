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
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::cpu {

namespace {

// Up to this many multiply-adds per matrix, calling a kernel costs more than it
// saves. The integer kernels save less.
constexpr double kMaxFloatLoop = 512;
constexpr double kMaxIntegerLoop = 16384;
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
  const double outputs =
      static_cast<double>(lhs.Count(lhs.dims.free)) * rhs.Count(rhs.dims.free);
  const int64_t depth = lhs.Count(lhs.dims.contracting);
  const double limit =
      IsInteger(AccumulationType(dot)) ? kMaxIntegerLoop : kMaxFloatLoop;
  return outputs == 1 || depth == 1 || outputs * depth <= limit ||
         dot.shape().ElementCount() == 0;
}

// Null if `dot` can stay as it is.
HloInstruction* BuildLibraryDot(Builder& b, const HloInstruction& dot,
                                PrimitiveType type) {
  Factor factors[] = {{dot, 0}, {dot, 1}};
  for (int i : {0, 1}) {
    Factor& factor = factors[i];
    const bool packed = i == PackedOperand(dot);
    const bool stays_bf16 =
        packed && type == PrimitiveType::kF32 &&
        factor.value->element_type() == PrimitiveType::kBF16;
    if (!stays_bf16) factor.value = b.Convert(factor.value, type);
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
  dot.parent()->ReplaceInstruction(&dot, sum);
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
  dot.parent()->ReplaceInstruction(transpose, result);
  return swapped;
}

absl::StatusOr<bool> Canonicalize(HloInstruction& original) {
  const PrimitiveType type = AccumulationType(original);
  const bool as_loop = LoopIsFaster(original);
  HloInstruction* dot = &original;
  if (!as_loop) {
    XL_ASSIGN_OR_RETURN(dot, SwapIntoTranspose(original));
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
  dot->parent()->ReplaceInstruction(dot, result);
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
