// Operations that fold, scatter or order elements, mostly by calling a
// computation on them.

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "xla_lite/interpreter/arrays.h"
#include "xla_lite/interpreter/element.h"
#include "xla_lite/interpreter/evaluator.h"
#include "xla_lite/interpreter/index_array.h"
#include "xla_lite/interpreter/operations.h"
#include "xla_lite/interpreter/scalar_function.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite {

namespace {

// One array per leaf of `shape`.
absl::StatusOr<Values> ZeroLeaves(const Shape& shape) {
  Values leaves;
  for (const Shape& leaf : shape.Leaves()) {
    XL_ASSIGN_OR_RETURN(leaves.emplace_back(), Literal::Zeros(leaf));
  }
  return leaves;
}

// Whether a sum of this type may be kept at a higher precision.
bool SumsWidely(const Literal& array) {
  const PrimitiveType type = array.shape().element_type();
  return IsComplex(type) || (IsFloat(type) && BitWidth(type) >= 16);
}

// The accumulators of a reduce or a reduce-window, whose operands are the
// inputs and then their initial values. Sums of floats are kept as long
// doubles, so that a long one is still a good reference.
class Fold {
 public:
  Fold(const HloInstruction& op, const Values& in, Values& results,
       Evaluator& evaluator)
      : reducer_(*op.callee(), evaluator),
        is_sum_(IsSum(*op.callee())),
        count_(std::ssize(results)),
        operands_(in.begin(), in.end()),
        results_(results.begin(), results.end()),
        state_(count_),
        sums_(count_) {
    for (int64_t k = 0; k < count_; ++k) {
      is_wide_.push_back(is_sum_ && SumsWidely(in[k]) &&
                         SumsWidely(in[count_ + k]));
      all_wide_ &= is_wide_.back();
    }
  }

  bool is_sum() const { return is_sum_; }

  void Reset() {
    for (int64_t k = 0; k < count_; ++k) {
      state_[k] = operands_[count_ + k].Get(0);
      if (is_wide_[k]) sums_[k] = Widen(StateType(k), state_[k]);
    }
  }

  // Folds in the inputs' elements at one position.
  void Add(int64_t i) {
    for (int64_t k = 0; k < count_; ++k) {
      if (is_wide_[k])
        sums_[k] += Widen(operands_[k].type(), operands_[k].Get(i));
    }
    if (all_wide_) return;
    for (int64_t k = 0; k < count_; ++k) {
      reducer_.SetArgument(k, StateType(k), state_[k]);
      reducer_.SetArgument(count_ + k, operands_[k].type(),
                           operands_[k].Get(i));
    }
    reducer_.Run();
    for (int64_t k = 0; k < count_; ++k)
      state_[k] = reducer_.Result(k, StateType(k));
  }

  void AddBox(IntSpan sizes, const View& box) {
    ForEachPosition(sizes, box, box, [&](int64_t i, int64_t) { Add(i); });
  }

  void Store(int64_t o) {
    for (int64_t k = 0; k < count_; ++k) {
      if (is_wide_[k]) state_[k] = Narrow(StateType(k), Complex(sums_[k]));
      results_[k].Set(o, results_[k].type().Convert(StateType(k), state_[k]));
    }
  }

  const absl::Status& status() const { return reducer_.status(); }

 private:
  static Complex Widen(const ElementType& type, Element x) {
    return IsComplex(type.type()) ? type.ToComplex(x) : type.ToDouble(x);
  }
  static Element Narrow(const ElementType& type, Complex z) {
    return IsComplex(type.type()) ? type.FromComplex(z)
                                  : type.FromDouble(z.real());
  }

  const ElementType& StateType(int64_t k) const {
    return operands_[count_ + k].type();
  }

  ScalarFunction reducer_;
  bool is_sum_;
  int64_t count_;
  std::vector<ElementReader> operands_;
  std::vector<ElementWriter> results_;
  std::vector<Element> state_;
  std::vector<std::complex<long double>> sums_;
  absl::InlinedVector<bool, 4> is_wide_;
  bool all_wide_ = true;
};

// Calls `visit(start, step)` for each line of an array along `dimension`.
template <typename Visit>
void ForEachLine(IntSpan sizes, int64_t dimension, Visit visit) {
  const IntList others = OtherDimensions(std::ssize(sizes), {dimension});
  const View whole = View::Of(sizes);
  const View starts = whole.Keep(others);
  ForEachPosition(
      Pick(sizes, others), starts, starts,
      [&](int64_t start, int64_t) { visit(start, whole.strides[dimension]); });
}

// The dimension along which each window covers all elements up to its own or,
// if `reverse`, from its own on, and nothing else.
std::optional<int64_t> CumulativeDimension(const Window& window, IntSpan sizes,
                                           bool reverse) {
  std::optional<int64_t> found;
  for (int64_t d = 0; d < std::ssize(sizes); ++d) {
    if (window[d] == WindowDimension()) continue;
    WindowDimension whole = {.size = sizes[d]};
    (reverse ? whole.padding_high : whole.padding_low) = sizes[d] - 1;
    if (found.has_value() || window[d] != whole) return std::nullopt;
    found = d;
  }
  return found;
}

// A merge sort: stable, and safe even if `less` is no strict order.
template <typename Less>
void StableSort(IntList& items, Less less) {
  const int64_t count = std::ssize(items);
  IntList merged(count);
  for (int64_t run = 1; run < count; run *= 2) {
    const auto at = [&](int64_t i) {
      return items.begin() + std::min(i, count);
    };
    for (int64_t i = 0; i < count; i += 2 * run) {
      std::merge(at(i), at(i + run), at(i + run), at(i + 2 * run),
                 merged.begin() + i, less);
    }
    items.swap(merged);
  }
}

// The box of an array at one index of `dimension`, without that dimension.
View Layer(const Shape& shape, int64_t dimension, int64_t index) {
  View view = View::Of(shape.dimensions());
  view.offset = index * view.strides[dimension];
  return view.Keep(OtherDimensions(shape.rank(), {dimension}));
}

}  // namespace

absl::StatusOr<Literal> EvaluateMap(const HloInstruction& op, Values& in,
                                    Evaluator& evaluator) {
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(op.shape()));
  ScalarFunction function(*op.callee(), evaluator);
  const std::vector<ElementReader> inputs(in.begin(), in.end());
  const ElementWriter writer(result);
  for (int64_t i = 0, count = op.shape().ElementCount(); i < count; ++i) {
    for (int64_t k = 0; k < std::ssize(inputs); ++k) {
      function.SetArgument(k, inputs[k].type(), inputs[k].Get(i));
    }
    function.Run();
    writer.Set(i, function.Result(0, writer.type()));
  }
  XL_RETURN_IF_ERROR(function.status());
  return result;
}

absl::StatusOr<Literal> EvaluateReduce(const HloInstruction& op, Values& in,
                                       Evaluator& evaluator) {
  XL_ASSIGN_OR_RETURN(Values results, ZeroLeaves(op.shape()));
  const Shape& input = in[0].shape();
  const IntList kept = OtherDimensions(input.rank(), op.Get(attr::kDimensions));
  const IntList reduced = OtherDimensions(input.rank(), kept);
  const IntList reduced_sizes = Pick(input.dimensions(), reduced);
  const IntList& sizes = results[0].shape().dimensions();
  const View whole = View::Of(input.dimensions());
  View box = whole.Keep(reduced);
  Fold fold(op, in, results, evaluator);
  ForEachPosition(sizes, whole.Keep(kept), View::Of(sizes),
                  [&](int64_t start, int64_t o) {
                    box.offset = start;
                    fold.Reset();
                    fold.AddBox(reduced_sizes, box);
                    fold.Store(o);
                  });
  XL_RETURN_IF_ERROR(fold.status());
  return Literal::FromLeaves(op.shape(), results);
}

absl::StatusOr<Literal> EvaluateReduceWindow(const HloInstruction& op,
                                             Values& in, Evaluator& evaluator) {
  XL_ASSIGN_OR_RETURN(Values results, ZeroLeaves(op.shape()));
  const IntList& input_sizes = in[0].shape().dimensions();
  const Shape& shape = results[0].shape();
  const Window& window = op.Get(attr::kWindow);
  Fold fold(op, in, results, evaluator);
  // Only a sum is the same from either end.
  const bool reverse =
      fold.is_sum() && CumulativeDimension(window, input_sizes, true);
  if (const std::optional<int64_t> d =
          CumulativeDimension(window, input_sizes, reverse)) {
    // The same folds as below, in linear time: each continues the one before.
    ForEachLine(input_sizes, *d, [&](int64_t start, int64_t step) {
      fold.Reset();
      for (int64_t k = 0; k < input_sizes[*d]; ++k) {
        const int64_t i =
            start + (reverse ? input_sizes[*d] - 1 - k : k) * step;
        fold.Add(i);
        fold.Store(i);
      }
    });
  } else {
    WindowCursor cursor(window, input_sizes);
    IntList index(shape.rank());
    for (int64_t o = 0, count = shape.ElementCount(); o < count; ++o) {
      cursor.MoveTo(index);
      fold.Reset();
      fold.AddBox(cursor.box(), cursor.in_array());
      fold.Store(o);
      NextIndex(shape.dimensions(), index);
    }
  }
  XL_RETURN_IF_ERROR(fold.status());
  return Literal::FromLeaves(op.shape(), results);
}

absl::StatusOr<Literal> EvaluateScan(const HloInstruction& op, Values& in,
                                     Evaluator& evaluator) {
  // The operands are the inputs and then the carries; the results are the
  // outputs and then the carries. The body takes and gives one layer of each.
  const int64_t dimension = op.Get(attr::kDimensions)[0];
  const int64_t carries = op.Get(attr::kNumCarries);
  const int64_t inputs = std::ssize(in) - carries;

  const auto parts = [](const Literal& value) {
    if (!value.shape().IsTuple()) return Values{value};
    return Values(value.tuple_elements().begin(), value.tuple_elements().end());
  };
  XL_ASSIGN_OR_RETURN(Literal zeros, Literal::Zeros(op.shape()));
  Values results = parts(std::exchange(zeros, {}));
  const int64_t length =
      (inputs > 0 ? in : results)[0].shape().dimension(dimension);
  const int64_t outputs = std::ssize(results) - carries;
  std::copy(in.begin() + inputs, in.end(), results.begin() + outputs);
  for (int64_t step = 0; step < length; ++step) {
    const int64_t index = op.Get(attr::kIsReverse) ? length - 1 - step : step;
    Values arguments(inputs);
    for (int64_t k = 0; k < inputs; ++k) {
      XL_ASSIGN_OR_RETURN(
          arguments[k],
          Extract(in[k], op.callee()->parameter(k)->shape().dimensions(),
                  Layer(in[k].shape(), dimension, index)));
    }
    arguments.insert(arguments.end(), results.begin() + outputs, results.end());
    XL_ASSIGN_OR_RETURN(const Literal returned,
                        evaluator.Call(*op.callee(), std::move(arguments)));
    const Values layers = parts(returned);
    for (int64_t k = 0; k < outputs; ++k) {
      const IntList& sizes = layers[k].shape().dimensions();
      CopyBox(sizes, layers[k], View::Of(sizes), results[k],
              Layer(results[k].shape(), dimension, index));
    }
    std::copy(layers.begin() + outputs, layers.end(),
              results.begin() + outputs);
  }
  return op.shape().IsTuple() ? Literal::Tuple(std::move(results)) : results[0];
}

absl::StatusOr<Literal> EvaluateScatter(const HloInstruction& op, Values& in,
                                        Evaluator& evaluator) {
  // The operands are `count` arrays, the indices, and `count` updates.
  const int64_t count = std::ssize(in) / 2;
  const Shape& shape = in[0].shape();
  const Shape& update_shape = in.back().shape();
  const absl::Span<const Literal> results(in.data(), count);
  if (update_shape.ElementCount() == 0)
    return Literal::FromLeaves(op.shape(), results);
  const std::vector<ElementWriter> targets(in.begin(), in.begin() + count);
  const std::vector<ElementReader> updates(in.end() - count, in.end());
  const IndexArray indices(in[count], op.Get(attr::kIndexVectorDim),
                           op.Get(attr::kScatterDimsToOperandDims),
                           op.Get(attr::kInputBatchingDims),
                           op.Get(attr::kScatterIndicesBatchingDims));

  const IntList& window_dims = op.Get(attr::kUpdateWindowDims);
  const IntList window = Pick(update_shape.dimensions(), window_dims);
  const IntList kept =
      OtherDimensions(shape.rank(), op.Get(attr::kInsertedWindowDims),
                      op.Get(attr::kInputBatchingDims));
  IntList extent(shape.rank(), 1);
  for (size_t k = 0; k < kept.size(); ++k) extent[kept[k]] = window[k];
  const View all_targets = View::Of(shape.dimensions());
  const View all_updates = View::Of(update_shape.dimensions());
  const IntList batch_strides = Pick(
      all_updates.strides, OtherDimensions(update_shape.rank(), window_dims));
  View target = all_targets.Keep(kept);
  View update = all_updates.Keep(window_dims);

  ScalarFunction combine(*op.callee(), evaluator);
  IntList batch(indices.batch_sizes().size());
  IntList start(shape.rank());
  do {
    indices.GetStart(batch, start);
    // A window that is partly outside is dropped whole.
    bool inside = true;
    for (int64_t d = 0; d < shape.rank(); ++d) {
      inside &= start[d] >= 0 && start[d] <= shape.dimension(d) - extent[d];
    }
    if (!inside) continue;
    target.offset = Position(start, all_targets.strides);
    update.offset = Position(batch, batch_strides);
    ForEachPosition(window, update, target, [&](int64_t i, int64_t o) {
      for (int64_t k = 0; k < count; ++k) {
        combine.SetArgument(k, targets[k].type(), targets[k].Get(o));
        combine.SetArgument(count + k, updates[k].type(), updates[k].Get(i));
      }
      combine.Run();
      for (int64_t k = 0; k < count; ++k) {
        targets[k].Set(o, combine.Result(k, targets[k].type()));
      }
    });
  } while (NextIndex(indices.batch_sizes(), batch));
  XL_RETURN_IF_ERROR(combine.status());
  return Literal::FromLeaves(op.shape(), results);
}

absl::StatusOr<Literal> EvaluateSelectAndScatter(const HloInstruction& op,
                                                 Values& in,
                                                 Evaluator& evaluator) {
  const IntList& sizes = op.shape().dimensions();
  XL_ASSIGN_OR_RETURN(Literal result,
                      Extract(in[2], sizes, {0, IntList(sizes.size())}));
  const ElementReader operand(in[0]);
  const ElementReader source(in[1]);
  const ElementWriter writer(result);
  ScalarFunction select(*op.called_computations()[0], evaluator);
  ScalarFunction scatter(*op.called_computations()[1], evaluator);
  const auto keeps = [&](int64_t chosen, int64_t candidate) {
    select.SetArgument(0, operand.type(), operand.Get(chosen));
    select.SetArgument(1, operand.type(), operand.Get(candidate));
    select.Run();
    return select.Result(0, ElementType()).bits != 0;
  };
  WindowCursor cursor(op.Get(attr::kWindow), sizes);
  IntList index(sizes.size());
  for (int64_t s = 0, count = in[1].shape().ElementCount(); s < count; ++s) {
    cursor.MoveTo(index);
    NextIndex(in[1].shape().dimensions(), index);
    int64_t chosen = -1;
    ForEachPosition(cursor.box(), cursor.in_array(), cursor.in_array(),
                    [&](int64_t i, int64_t) {
                      if (chosen < 0 || !keeps(chosen, i)) chosen = i;
                    });
    if (chosen < 0) continue;  // The window holds nothing but padding.
    scatter.SetArgument(0, writer.type(), writer.Get(chosen));
    scatter.SetArgument(1, source.type(), source.Get(s));
    scatter.Run();
    writer.Set(chosen, scatter.Result(0, writer.type()));
  }
  XL_RETURN_IF_ERROR(select.status());
  XL_RETURN_IF_ERROR(scatter.status());
  return result;
}

absl::StatusOr<Literal> EvaluateSort(const HloInstruction& op, Values& in,
                                     Evaluator& evaluator) {
  XL_ASSIGN_OR_RETURN(Values results, ZeroLeaves(op.shape()));
  const Shape& shape = in[0].shape();
  if (shape.ElementCount() == 0)
    return Literal::FromLeaves(op.shape(), results);
  const int64_t dimension = op.Get(attr::kDimensions)[0];
  const std::vector<ElementReader> inputs(in.begin(), in.end());
  const std::vector<ElementWriter> outputs(results.begin(), results.end());
  ScalarFunction less(*op.callee(), evaluator);
  IntList order(shape.dimension(dimension));
  ForEachLine(shape.dimensions(), dimension, [&](int64_t start, int64_t step) {
    for (int64_t i = 0; i < std::ssize(order); ++i) order[i] = start + i * step;
    StableSort(order, [&](int64_t a, int64_t b) {
      for (int64_t k = 0; k < std::ssize(inputs); ++k) {
        less.SetArgument(2 * k, inputs[k].type(), inputs[k].Get(a));
        less.SetArgument(2 * k + 1, inputs[k].type(), inputs[k].Get(b));
      }
      less.Run();
      return less.Result(0, ElementType()).bits != 0;
    });
    for (size_t k = 0; k < inputs.size(); ++k) {
      for (int64_t i = 0; i < std::ssize(order); ++i) {
        outputs[k].Set(start + i * step, inputs[k].Get(order[i]));
      }
    }
  });
  XL_RETURN_IF_ERROR(less.status());
  return Literal::FromLeaves(op.shape(), results);
}

absl::StatusOr<Literal> EvaluateTopK(const HloInstruction& op, Values& in) {
  XL_ASSIGN_OR_RETURN(Values results, ZeroLeaves(op.shape()));
  const int64_t length = in[0].shape().dimensions().back();
  const int64_t k = op.Get(attr::kK);
  const bool largest = op.Get(attr::kLargest);
  const ElementReader input(in[0]);
  const ElementWriter values(results[0]);
  const ElementWriter indices(results[1]);
  for (int64_t row = 0; row * k < results[0].shape().ElementCount(); ++row) {
    const auto element = [&](int64_t i) { return input.Get(row * length + i); };
    const auto key = [&](int64_t i) {
      return input.type().OrderKey(element(i));
    };
    IntList order = Sequence(length);
    StableSort(order, [&](int64_t a, int64_t b) {
      return largest ? key(a) > key(b) : key(a) < key(b);
    });
    for (int64_t i = 0; i < k; ++i) {
      values.Set(row * k + i, element(order[i]));
      indices.Set(row * k + i, indices.type().FromInteger(order[i]));
    }
  }
  return Literal::Tuple(std::move(results));
}

}  // namespace xla_lite
