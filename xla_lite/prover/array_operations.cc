#include "xla_lite/prover/array_operations.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/prover/indexing.h"
#include "xla_lite/prover/symbolic.h"
#include "xla_lite/prover/terms.h"
#include "xla_lite/rewriting/index_vectors.h"
#include "xla_lite/rewriting/products.h"
#include "xla_lite/rewriting/windows.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::prover {
namespace {

using z3::expr;

const IntList& SizesOf(const HloInstruction& op, int64_t i) {
  return op.operand(i)->shape().dimensions();
}

// Where a window starts along each dimension: a wide index, or else `fixed`.
struct Start {
  std::vector<std::optional<expr>> indices;
  IntList fixed;
};

// Calls `visit` for each place where a window of `extents` fits `sizes`, with
// the condition that it starts there.
void ForEachPlace(z3::context& context, const Start& start, IntSpan sizes,
                  IntSpan extents, bool clamps,
                  absl::FunctionRef<void(const IntList&, const expr&)> visit) {
  IntList choices(sizes.size(), 1);
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (start.indices[d]) choices[d] = sizes[d] - extents[d] + 1;
  }
  ForEachIndex(choices, [&](IntList place) {
    expr is_here = context.bool_val(true);
    for (size_t d = 0; d < sizes.size(); ++d) {
      if (!start.indices[d]) {
        place[d] = start.fixed[d];
        continue;
      }
      const expr at = context.bv_val(place[d], 66);
      if (!clamps || place[d] > 0)
        is_here = is_here && z3::sge(*start.indices[d], at);
      if (!clamps || place[d] < choices[d] - 1)
        is_here = is_here && z3::sle(*start.indices[d], at);
    }
    if (is_here = is_here.simplify(); !is_here.is_false())
      visit(place, is_here);
  });
}

int64_t Offset(IntSpan place, IntList within, IntSpan sizes) {
  for (size_t d = 0; d < sizes.size(); ++d) within[d] += place[d];
  return PositionOf(within, sizes);
}

// The window of `extents` that starts at `start`, once that is clamped.
Terms ReadWindow(const Terms& array, IntSpan sizes, const Start& start,
                 IntSpan extents) {
  Terms window;
  ForEachPlace(array[0].bits.ctx(), start, sizes, extents, true,
               [&](const IntList& place, const expr& is_here) {
                 size_t i = 0;
                 ForEachIndex(extents, [&](const IntList& within) {
                   const Term& element = array[Offset(place, within, sizes)];
                   if (i == window.size()) window.push_back(element);
                   window[i] = Choose(is_here, element, window[i]);
                   ++i;
                 });
               });
  return window;
}

Start StartFromOperands(const HloInstruction& op, const Arrays& in,
                        int64_t first) {
  Start start = {.fixed = IntList(op.shape().rank())};
  for (int64_t i = first; i < op.operand_count(); ++i) {
    for (const Term& index : in[i])
      start.indices.emplace_back(
          WideIndex(op.operand(i)->element_type(), index));
  }
  return start;
}

// Calls `visit` with the start of each window of a gather or a scatter, in
// order.
void ForEachWindow(
    const HloInstruction& op, const Arrays& in,
    absl::FunctionRef<void(const IntList& batch, const Start&)> visit) {
  const IndexVectors vectors(op);
  const Shape& shape = vectors.value->shape();
  ForEachIndex(vectors.BatchSizes(), [&](const IntList& batch) {
    const size_t rank = SizesOf(op, 0).size();
    Start start = {std::vector<std::optional<expr>>(rank), IntList(rank)};
    IntList index = batch;
    index.insert(index.begin() + vectors.vector_dimension, 0);
    for (size_t k = 0; k < vectors.operand_batching.size(); ++k)
      start.fixed[vectors.operand_batching[k]] =
          index[vectors.indices_batching[k]];
    for (const int64_t d : vectors.targets) {
      start.indices[d] =
          WideIndex(shape.element_type(),
                    in[in.size() / 2][PositionOf(index, shape.dimensions())]);
      ++index[vectors.vector_dimension];
    }
    visit(batch, start);
  });
}

// The index that has `first` at the dimensions `where`, and `rest` at the
// others.
IntList Merged(IntSpan where, IntSpan first, IntSpan rest) {
  const IntList order =
      Join(where, OtherDimensions(std::ssize(first) + std::ssize(rest), where));
  return Pick(Join(first, rest), InversePermutation(order));
}

void SortById(Terms& terms) {
  std::ranges::sort(terms, {},
                    [](const Term& term) { return term.value.id(); });
}

// Sums products as a back end may: in f32 at least.
class ProductSum {
 public:
  ProductSum(const HloInstruction& op, const TermMaker& maker)
      : op_(op), maker_(maker), type_(AccumulationType(op)) {
    if (IsInteger(op.element_type())) type_ = op.element_type();
  }

  void Add(const Term& a, const Term& b) {
    products_.push_back(maker_.Arithmetic(
        HloOpcode::kMultiply, type_,
        {maker_.Convert(a, op_.operand(0)->element_type(), type_),
         maker_.Convert(b, op_.operand(1)->element_type(), type_)}));
  }

  Term Take() {
    SortById(products_);
    Term sum = maker_.Constant(Literal::Scalar(type_, 0), 0);
    for (const Term& product : std::exchange(products_, {}))
      sum = maker_.Arithmetic(HloOpcode::kAdd, type_, {sum, product});
    return maker_.Convert(sum, type_, op_.element_type());
  }

 private:
  const HloInstruction& op_;
  const TermMaker& maker_;
  PrimitiveType type_;
  Terms products_;
};

// The positions that each result of a reduce or reduce-window folds.
std::vector<IntList> FoldedPositions(const HloInstruction& op) {
  const IntList& sizes = SizesOf(op, 0);
  const IntList& reduced = op.Get(attr::kDimensions);
  std::vector<IntList> folds;
  ForEachIndex(op.shape().Leaves()[0].dimensions(), [&](const IntList& index) {
    IntList& positions = folds.emplace_back();
    if (op.opcode() == HloOpcode::kReduceWindow) {
      for (const Tap& tap : TapsOf(op.Get(attr::kWindow), sizes, index))
        positions.push_back(PositionOf(tap.in_array, sizes));
      return;
    }
    ForEachIndex(Pick(sizes, reduced), [&](const IntList& within) {
      positions.push_back(PositionOf(Merged(reduced, within, index), sizes));
    });
    std::ranges::sort(positions);
  });
  return folds;
}

}  // namespace

Terms DynamicSlice(const HloInstruction& op, const Arrays& in) {
  return ReadWindow(in[0], SizesOf(op, 0), StartFromOperands(op, in, 1),
                    op.shape().dimensions());
}

Terms DynamicUpdateSlice(const HloInstruction& op, const Arrays& in) {
  Terms result = in[0];
  ForEachPlace(
      result[0].bits.ctx(), StartFromOperands(op, in, 2), SizesOf(op, 0),
      SizesOf(op, 1), true, [&](const IntList& place, const expr& is_here) {
        auto update = in[1].begin();
        ForEachIndex(SizesOf(op, 1), [&](const IntList& within) {
          Term& element = result[Offset(place, within, SizesOf(op, 0))];
          element = Choose(is_here, *update++, element);
        });
      });
  return result;
}

Terms Gather(const HloInstruction& op, const Arrays& in) {
  const IntList& sizes = op.shape().dimensions();
  const IntList& offsets = op.Get(attr::kOffsetDims);
  IntList extents = op.Get(attr::kSliceSizes);
  std::ranges::replace(extents, 0, 1);
  Terms result(Product(sizes), in[0][0]);
  ForEachWindow(op, in, [&](const IntList& batch, const Start& start) {
    const Terms window = ReadWindow(in[0], SizesOf(op, 0), start, extents);
    auto element = window.begin();
    ForEachIndex(Pick(sizes, offsets), [&](const IntList& within) {
      result[PositionOf(Merged(offsets, within, batch), sizes)] = *element++;
    });
  });
  return result;
}

absl::StatusOr<Arrays> Scatter(const HloInstruction& op, const Arrays& in,
                               SymbolicInterpreter& interpreter) {
  const int64_t count = op.operand_count() / 2;
  const IntList& sizes = SizesOf(op, 0);
  const IntList& update_sizes = SizesOf(op, count + 1);
  const IntList& offsets = op.Get(attr::kUpdateWindowDims);
  const IntList extents = WindowExtents(op);
  Arrays results(in.begin(), in.begin() + count);
  if (in.back().empty() || in[0].empty()) return results;
  absl::Status status;
  ForEachWindow(op, in, [&](const IntList& batch, const Start& start) {
    IntList updates;
    ForEachIndex(Pick(update_sizes, offsets), [&](const IntList& within) {
      updates.push_back(
          PositionOf(Merged(offsets, within, batch), update_sizes));
    });
    ForEachPlace(interpreter.maker().context(), start, sizes, extents, false,
                 [&](const IntList& place, const expr& is_here) {
                   auto update = updates.begin();
                   ForEachIndex(extents, [&](const IntList& within) {
                     const int64_t target = Offset(place, within, sizes);
                     Terms arguments;
                     for (const Terms& result : results)
                       arguments.push_back(result[target]);
                     for (int64_t i = 0; i < count; ++i)
                       arguments.push_back(in[count + 1 + i][*update]);
                     ++update;
                     const absl::StatusOr<Terms> combined =
                         status.ok()
                             ? interpreter.Apply(*op.callee(), arguments)
                             : status;
                     status = combined.status();
                     for (int64_t i = 0; combined.ok() && i < count; ++i)
                       results[i][target] =
                           Choose(is_here, (*combined)[i], results[i][target]);
                   });
                 });
  });
  XL_RETURN_IF_ERROR(status);
  return results;
}

absl::StatusOr<Arrays> Reduce(const HloInstruction& op, const Arrays& in,
                              SymbolicInterpreter& interpreter) {
  const int64_t count = op.operand_count() / 2;
  const bool commutes =
      ReducerOpcode(*op.callee()) && !IsComplex(op.element_type());
  Arrays results(count);
  for (IntList& positions : FoldedPositions(op)) {
    if (commutes)
      std::ranges::sort(positions, {},
                        [&](int64_t i) { return in[0][i].value.id(); });
    Terms state;
    for (int64_t i = 0; i < count; ++i) state.push_back(in[count + i][0]);
    for (const int64_t position : positions) {
      for (int64_t i = 0; i < count; ++i) state.push_back(in[i][position]);
      XL_ASSIGN_OR_RETURN(state, interpreter.Apply(*op.callee(), state));
    }
    for (int64_t i = 0; i < count; ++i) results[i].push_back(state[i]);
  }
  return results;
}

Terms Dot(const HloInstruction& op, const Arrays& in, const TermMaker& maker) {
  const DotOperandDimensions dims[] = {{op, 0}, {op, 1}};
  ProductSum sum(op, maker);
  Terms result;
  ForEachIndex(op.shape().dimensions(), [&](IntSpan index) {
    const size_t batch = dims[0].batch.size();
    ForEachIndex(
        Pick(SizesOf(op, 0), dims[0].contracting), [&](const IntList& depth) {
          const auto factor = [&](int side) {
            const IntSpan free =
                index.subspan(batch + (side == 0 ? 0 : dims[0].free.size()),
                              dims[side].free.size());
            return in[side][PositionOf(
                Merged(Join(dims[side].batch, dims[side].contracting),
                       Join(index.first(batch), depth), free),
                SizesOf(op, side))];
          };
          sum.Add(factor(0), factor(1));
        });
    result.push_back(sum.Take());
  });
  return result;
}

Terms Convolution(const HloInstruction& op, const Arrays& in,
                  const TermMaker& maker) {
  const ConvolutionDimensions& labels = op.Get(attr::kDimLabels);
  const IntList& sizes = op.shape().dimensions();
  const int64_t depth = SizesOf(op, 1)[labels.kernel_input_feature];
  ProductSum sum(op, maker);
  Terms result;
  ForEachIndex(sizes, [&](const IntList& index) {
    const int64_t feature = index[labels.output_feature];
    const auto group = [&](const AttributeKey<int64_t>& count) {
      return feature / (sizes[labels.output_feature] / op.Get(count));
    };
    const int64_t batch =
        index[labels.output_batch] +
        group(attr::kBatchGroupCount) * sizes[labels.output_batch];
    for (const Tap& tap : TapsOf(op.Get(attr::kWindow),
                                 Pick(SizesOf(op, 0), labels.input_spatial),
                                 Pick(index, labels.output_spatial))) {
      for (int64_t k = 0; k < depth; ++k) {
        const IntList input =
            Merged(Join({labels.input_batch, labels.input_feature},
                        labels.input_spatial),
                   Join({batch, group(attr::kFeatureGroupCount) * depth + k},
                        tap.in_array),
                   {});
        const IntList kernel = Merged(
            Join({labels.kernel_input_feature, labels.kernel_output_feature},
                 labels.kernel_spatial),
            Join({k, feature}, tap.in_window), {});
        sum.Add(in[0][PositionOf(input, SizesOf(op, 0))],
                in[1][PositionOf(kernel, SizesOf(op, 1))]);
      }
    }
    result.push_back(sum.Take());
  });
  return result;
}

// Exchanges only neighbours that are strictly out of order, and so is stable.
absl::StatusOr<Arrays> Sort(const HloInstruction& op, const Arrays& in,
                            SymbolicInterpreter& interpreter) {
  const IntList& sizes = SizesOf(op, 0);
  const int64_t dimension = op.Get(attr::kDimensions)[0];
  const int64_t length = sizes[dimension];
  const int64_t stride = RowMajorStrides(sizes)[dimension];
  Arrays arrays = in;
  for (int64_t round = 0; round < length; ++round) {
    for (int64_t i = 0; i < Product(sizes); ++i) {
      const int64_t place = i / stride % length;
      if (place % 2 != round % 2 || place + 1 == length) continue;
      Terms arguments;
      for (const Terms& array : arrays)
        arguments.insert(arguments.end(), {array[i + stride], array[i]});
      XL_ASSIGN_OR_RETURN(const Terms before,
                          interpreter.Apply(*op.callee(), arguments));
      for (Terms& array : arrays) {
        const Term first = array[i];
        array[i] = Choose(IsTrue(before[0]), array[i + stride], first);
        array[i + stride] = Choose(IsTrue(before[0]), first, array[i + stride]);
      }
    }
  }
  return arrays;
}

}  // namespace xla_lite::prover
