#include "gpu/library/dot_canonicalizer.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "gpu/passes/tf32.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/products.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::gpu {

namespace {

// Up to this many multiply-adds per matrix, a tile would be mostly empty.
constexpr double kMaxLoop = 4096;

// The stride of `dimensions` taken as one, in their order, if they have one.
// It is 0 if they hold a single element.
std::optional<int64_t> MergedStride(const DotFactor& factor,
                                    IntSpan dimensions) {
  const IntList strides = RowMajorStrides(factor.sizes);
  int64_t merged = 0;
  for (int64_t d : dimensions) {
    if (factor.sizes[d] == 1) continue;
    if (merged != 0 && merged != strides[d] * factor.sizes[d]) return {};
    merged = strides[d];
  }
  return merged;
}

std::optional<GemmOperand> AsMatrices(const DotFactor& factor, IntSpan rows,
                                      IntSpan columns) {
  const std::optional<int64_t> batch = MergedStride(factor, factor.dims.batch);
  const std::optional<int64_t> down = MergedStride(factor, rows);
  const std::optional<int64_t> across = MergedStride(factor, columns);
  if (!batch || !down || !across || (*down > 1 && *across > 1)) return {};
  const bool transposed = *across > 1;
  const int64_t stride =
      transposed ? *across : std::max(*down, factor.Count(columns));
  if (stride > INT32_MAX) return {};
  return GemmOperand{
      .transposed = transposed, .row_stride = stride, .batch_stride = *batch};
}

bool NeedsTranspose(const DotFactor& factor) {
  return !AsMatrices(factor, factor.dims.free, factor.dims.contracting);
}

bool CublasTakesTypes(const HloInstruction& dot) {
  using enum PrimitiveType;
  const PrimitiveType in = dot.operand(0)->element_type();
  const PrimitiveType out = dot.element_type();
  if (in != dot.operand(1)->element_type()) return false;
  if (in == kF16 || in == kBF16) return out == in || out == kF32;
  return out == in && (in == kF32 || in == kF64 || IsComplex(in));
}

// Lists the pairs of contracted dimensions in the order that leaves the fewest
// elements to transpose: as they are, or as one of the operands has them.
void OrderDepth(DotFactor& lhs, DotFactor& rhs) {
  const auto cost = [](const DotFactor& a, const DotFactor& b) {
    return (NeedsTranspose(a) ? Product(a.sizes) : 0) +
           (NeedsTranspose(b) ? Product(b.sizes) : 0);
  };
  for (const DotFactor* leader : {&lhs, &rhs}) {
    const IntList& depth = leader->dims.contracting;
    IntList order = Sequence(std::ssize(depth));
    std::ranges::sort(order, {}, [&](int64_t i) { return depth[i]; });
    DotFactor left = lhs, right = rhs;
    left.dims.contracting = Pick(lhs.dims.contracting, order);
    right.dims.contracting = Pick(rhs.dims.contracting, order);
    if (cost(left, right) < cost(lhs, rhs)) {
      lhs = left;
      rhs = right;
    }
  }
}

HloInstruction* BuildGemm(Builder& b, const HloInstruction& dot) {
  const bool keeps_types = CublasTakesTypes(dot);
  const PrimitiveType type =
      keeps_types ? dot.element_type() : AccumulationType(dot);
  DotFactor lhs(dot, 0), rhs(dot, 1);
  OrderDepth(lhs, rhs);
  for (DotFactor* factor : {&lhs, &rhs}) {
    if (!keeps_types) factor->value = b.Convert(factor->value, type);
    if (!NeedsTranspose(*factor)) continue;
    // A transpose that keeps the last dimension last is a plain copy of runs.
    const auto& [batch, contracting, free] = factor->dims;
    factor->Transpose(b, Contains(contracting, std::ssize(factor->sizes) - 1)
                             ? Join(batch, free, contracting)
                             : Join(batch, contracting, free));
  }
  AttributeMap attributes = DimensionNumbers(lhs, rhs);
  if (MayUseTf32(dot))
    attributes.Set(attr::kOperandPrecision, dot.Get(attr::kOperandPrecision));
  return b.Convert(b.Op(HloOpcode::kDot, Shape(type, dot.shape().dimensions()),
                        {lhs.value, rhs.value}, std::move(attributes)),
                   dot.element_type());
}

// A product with only its sizes set.
Gemm Sizes(const DotFactor& lhs, const DotFactor& rhs) {
  return {.batch = lhs.Count(lhs.dims.batch),
          .m = lhs.Count(lhs.dims.free),
          .n = rhs.Count(rhs.dims.free),
          .k = lhs.Count(lhs.dims.contracting)};
}

bool CublasTakesSizes(const Gemm& gemm) {
  return std::max({gemm.batch, gemm.m, gemm.n, gemm.k}) <= INT32_MAX;
}

absl::StatusOr<HloInstruction*> Canonicalize(HloInstruction& dot, Builder& b) {
  if (dot.opcode() != HloOpcode::kDot || !IsPlainProduct(dot)) return nullptr;
  const PrimitiveType type = AccumulationType(dot);
  const Gemm sizes = Sizes(DotFactor(dot, 0), DotFactor(dot, 1));
  const int vectors = (sizes.m == 1) + (sizes.n == 1);
  if (vectors >= (IsInteger(type) ? 1 : 2) || sizes.k == 1 ||
      sizes.batch == 0 ||
      static_cast<double>(sizes.m) * sizes.n * sizes.k <= kMaxLoop) {
    return b.Convert(BuildDotAsLoop(b, dot, type), dot.element_type());
  }
  if (IsInteger(type) || !CublasTakesSizes(sizes) || AsGemm(dot))
    return nullptr;
  return BuildGemm(b, dot);
}

}  // namespace

absl::StatusOr<bool> CanonicalizeDots(HloModule& module) {
  return ExpandInstructions(module, Canonicalize);
}

std::optional<Gemm> AsGemm(const HloInstruction& dot) {
  const DotFactor lhs(dot, 0), rhs(dot, 1);
  const auto left = AsMatrices(lhs, lhs.dims.free, lhs.dims.contracting);
  const auto right = AsMatrices(rhs, rhs.dims.contracting, rhs.dims.free);
  Gemm gemm = Sizes(lhs, rhs);
  if (!left || !right || !CublasTakesTypes(dot) || !CublasTakesSizes(gemm)) {
    return {};
  }
  gemm.input_type = lhs.value->element_type();
  gemm.output_type = dot.element_type();
  gemm.allow_tf32 = MayUseTf32(dot);
  gemm.lhs = *left;
  gemm.rhs = *right;
  gemm.out = {.row_stride = gemm.n, .batch_stride = gemm.m * gemm.n};
  return gemm;
}

XLA_LITE_REGISTER_PASS("gpu-dot-canonicalizer",
                       "Fits dots to cuBLAS, or makes them loops.",
                       CanonicalizeDots);

}  // namespace xla_lite::gpu
