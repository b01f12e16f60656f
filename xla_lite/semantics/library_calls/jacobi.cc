// Jacobi's method. The rows sit as in a round-robin tournament: in each round,
// row i of the first half meets row i of the second, and one rotation for each
// pair clears the element between them. After n - 1 rounds, a sweep, all have
// met and are back in their seats.

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/library_calls/lapack.h"
#include "xla_lite/semantics/library_calls/routines.h"
#include "xla_lite/semantics/matrix_builder.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using enum ComparisonDirection;

HloInstruction* Half(Builder& b, HloInstruction* x, int64_t dimension,
                     int64_t which) {
  if (x == nullptr) return nullptr;
  const int64_t half = x->shape().dimension(dimension) / 2;
  return b.SliceInDimension(x, dimension,
                            {which * half, (which + 1) * half, 1});
}

// As [batch, n].
HloInstruction* Diagonal(Builder& b, HloInstruction* x) {
  if (x == nullptr) return nullptr;
  HloInstruction* on_it = CompareRowToColumn(b, kEq, x);
  return ReduceWith(b, kAdd, b.Select(on_it, x, b.SplatLike(x, 0)), 0, {kRows});
}

// Rotates each line p of the first half with the line q of the second, into
// c p - conj(s) q and s p + c q. Then all but the first move on by one seat.
HloInstruction* Rotate(Builder& b, HloInstruction* x, int64_t dimension,
                       HloInstruction* c, HloInstruction* s) {
  HloInstruction* p = Half(b, x, dimension, 0);
  HloInstruction* q = Half(b, x, dimension, 1);
  if (q == nullptr) return nullptr;
  const IntList& sizes = p->shape().dimensions();
  c = b.Broadcast(c, sizes, {0, dimension});
  s = b.Broadcast(s, sizes, {0, dimension});
  const auto times = [&](HloInstruction* u, HloInstruction* v) {
    return b.Multiply(u, v);
  };
  const Instructions own = {times(c, p), times(c, q)};
  HloInstruction* top =
      b.Subtract(own[0], times(MatrixBuilder(b).Conjugate(s), q));
  HloInstruction* bottom = b.Add(times(s, p), own[1]);
  const int64_t half = sizes[dimension];
  if (half == 1) return b.Concatenate({top, bottom}, dimension);
  const auto lines = [&](HloInstruction* from, int64_t begin, int64_t end) {
    return b.SliceInDimension(from, dimension, {begin, end, 1});
  };
  return b.Concatenate(
      {lines(top, 0, 1), lines(bottom, 0, 1), lines(top, 1, half - 1),
       lines(bottom, 1, half), lines(top, half - 1, half)},
      dimension);
}

// One round, on the matrices and the vectors so far.
absl::StatusOr<Instructions> Round(Builder& b, HloInstruction*,
                                   const Instructions& values) {
  MatrixBuilder m(b);
  const PrimitiveType type = values[0]->element_type();
  const auto diagonal = [&](int64_t row, int64_t column) {
    return Diagonal(b,
                    Half(b, Half(b, values[0], kRows, row), kColumns, column));
  };
  HloInstruction* off = diagonal(0, 1);
  HloInstruction* size = b.Unary(kAbs, off);
  HloInstruction* zero = b.SplatLike(size, 0);
  HloInstruction* one = b.SplatLike(size, 1);
  HloInstruction* is_done = b.Compare(kEq, size, zero);
  size = b.Select(is_done, one, size);
  const auto hypotenuse = [&](HloInstruction* x) {
    return b.Unary(kSqrt, b.Add(one, b.Multiply(x, x)));
  };
  HloInstruction* first = m.RealPart(diagonal(0, 0));
  HloInstruction* gap = b.Subtract(m.RealPart(diagonal(1, 1)), first);
  HloInstruction* cotangent = b.Divide(gap, b.Add(size, size));
  HloInstruction* magnitude = b.Unary(kAbs, cotangent);
  HloInstruction* tangent =
      b.Divide(one, b.Add(magnitude, hypotenuse(cotangent)));
  HloInstruction* is_negative = b.Compare(kLt, gap, zero);
  tangent = b.Select(is_done, zero,
                     b.Select(is_negative, b.Unary(kNegate, tangent), tangent));
  HloInstruction* cosine = b.Divide(one, hypotenuse(tangent));
  HloInstruction* phase = b.Unary(kSign, off);
  HloInstruction* s =
      b.Multiply(b.Convert(b.Multiply(tangent, cosine), type), phase);
  HloInstruction* c = b.Convert(cosine, type);
  HloInstruction* turned = Rotate(b, values[0], kColumns, c, s);
  return Instructions{Rotate(b, turned, kRows, c, m.Conjugate(s)),
                      Rotate(b, values[1], kColumns, c, s)};
}

// The state is (sweeps done, matrices, vectors).
absl::StatusOr<HloInstruction*> SweepUntilDiagonal(Builder& b,
                                                   HloInstruction* state,
                                                   int64_t max_sweeps,
                                                   double tolerance) {
  XL_RETURN_IF_ERROR(b.status());
  HloModule& module = *b.computation()->parent();
  Builder test(module.AddComputation("jacobi_condition"));
  HloInstruction* given = test.Parameter(state->shape());
  HloInstruction* sizes = test.Unary(kAbs, test.GetTupleElement(given, 1));
  const auto largest = [&](HloInstruction* x) {
    return ReduceWith(test, kMaximum, x, 0, {kRows, kColumns});
  };
  HloInstruction* scale = largest(sizes);
  HloInstruction* apart = CompareRowToColumn(test, kNe, sizes);
  HloInstruction* rest =
      largest(test.Select(apart, sizes, test.SplatLike(sizes, 0)));
  HloInstruction* unfinished = ReduceWith(
      test, kOr,
      test.Compare(kGt, rest,
                   test.Multiply(scale, test.SplatLike(scale, tolerance))),
      0, {0});
  HloInstruction* sweeps = test.GetTupleElement(given, 0);
  test.computation()->set_root(test.And(
      unfinished,
      test.Compare(kLt, sweeps, test.IntegerSplatLike(sweeps, max_sweeps))));
  XL_RETURN_IF_ERROR(test.status());

  Builder sweep(module.AddComputation("jacobi_sweep"));
  given = sweep.Parameter(state->shape());
  XL_ASSIGN_OR_RETURN(
      const Instructions next,
      BuildLoop(
          sweep, "jacobi_round",
          state->shape().tuple_shape(1).dimension(kRows) - 1,
          {sweep.GetTupleElement(given, 1), sweep.GetTupleElement(given, 2)},
          {}, Round));
  sweep.computation()->set_root(
      sweep.Tuple({WithInteger(sweep, kAdd, sweep.GetTupleElement(given, 0), 1),
                   next[0], next[1]}));
  XL_RETURN_IF_ERROR(sweep.status());
  return b.Finish(b.While(test.computation(), sweep.computation(), state));
}

// Orders the last dimension of `x` by `keys`, which have its sizes.
HloInstruction* SortBy(Builder& b, HloInstruction* keys, HloInstruction* x) {
  if (x == nullptr || keys == nullptr) return nullptr;
  Builder c(b.computation()->parent()->AddComputation("ascending"));
  for (const HloInstruction* array : {keys, keys, x, x})
    c.Parameter(Shape::Scalar(array->element_type()));
  HloComputation* comparator = c.computation();
  comparator->set_root(c.Compare(kLt, comparator->parameter(0),
                                 comparator->parameter(1),
                                 ComparisonType::kTotalOrder));
  return b.GetTupleElement(
      b.Op(kSort, {keys, x},
           AttributeMap()
               .Set(attr::kDimensions, {x->shape().rank() - 1})
               .Set(attr::kIsStable, true),
           {comparator}),
      1);
}

}  // namespace

// Hermitian matrices -> (their eigenvectors as columns, their eigenvalues).
absl::StatusOr<Instructions> BuildEigh(const LibraryCall& call, Builder& b) {
  XL_ASSIGN_OR_RETURN(const InstructionSpan in, LapackArrays(call, 0, 1));
  XL_ASSIGN_OR_RETURN(const MatrixSizes sizes, MatrixSizes::Of(in[0]));
  XL_REQUIRE(sizes.rows == sizes.columns, "expected square matrices, got ",
             in[0]->shape());
  const std::vector<std::string_view> config =
      absl::StrSplit(call.instruction.Get(attr::kBackendConfig), ',');
  bool lower = false;
  bool sorts = false;
  int64_t max_sweeps = 0;
  double tolerance = 0;
  XL_REQUIRE(config.size() == 4 && absl::SimpleAtob(config[0], &lower) &&
                 absl::SimpleAtob(config[1], &sorts) &&
                 absl::SimpleAtoi(config[2], &max_sweeps) &&
                 absl::SimpleAtod(config[3], &tolerance),
             "expected a backend_config of the form "
             "\"LOWER,SORT,MAX_SWEEPS,TOLERANCE\"");
  const Shape values_shape = sizes.Each(ComponentType(call.type), {sizes.rows});
  if (IsEmptyArray(in[0]->shape()))
    return Instructions{in[0], Zeros(b, values_shape)};

  MatrixBuilder m(b);
  HloInstruction* a = m.Import(in[0]);
  HloInstruction* mirrored = m.Conjugate(m.TransposeIf(true, a));
  a = b.Select(CompareRowToColumn(b, lower ? kGe : kLe, a), a, mirrored);
  // A row and a column of zeros meet no others, and end each sweep in place.
  const int64_t spare = sizes.rows % 2;
  a = m.Pad(a, {0, spare}, {0, spare});
  XL_RETURN_IF_ERROR(b.status());
  XL_ASSIGN_OR_RETURN(
      HloInstruction * end,
      SweepUntilDiagonal(b,
                         b.Tuple({b.IntegerScalar(PrimitiveType::kS64, 0), a,
                                  b.Convert(CompareRowToColumn(b, kEq, a),
                                            a->element_type())}),
                         max_sweeps, tolerance));
  a = m.Pad(b.GetTupleElement(end, 1), {0, -spare}, {0, -spare});
  // Sweeps never start on a NaN, which must not pass for a diagonal matrix.
  HloInstruction* poison = ReduceWith(b, kAdd, b.Subtract(a, a), 0, {kRows});
  HloInstruction* values = m.RealPart(b.Add(Diagonal(b, a), poison));
  HloInstruction* vectors =
      m.Pad(b.GetTupleElement(end, 2), {0, -spare}, {0, -spare});
  if (sorts) {
    vectors =
        SortBy(b,
               b.Broadcast(values, {sizes.count(), sizes.rows, sizes.rows},
                           {0, kColumns}),
               vectors);
    values = SortBy(b, values, values);
  }
  return Instructions{m.Export(vectors, in[0]->shape()),
                      m.Export(values, values_shape)};
}

}  // namespace xla_lite
