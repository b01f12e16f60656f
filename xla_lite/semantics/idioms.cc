#include "xla_lite/semantics/idioms.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

Instructions Concatenated(Instructions a, InstructionSpan b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// Elements [first, first + count) of a tuple.
Instructions Unpack(Builder& b, HloInstruction* tuple, int64_t first,
                    int64_t count) {
  Instructions elements;
  for (int64_t i = 0; i < count; ++i)
    elements.push_back(b.GetTupleElement(tuple, first + i));
  return elements;
}

Instructions StartIndices(Builder& b, int64_t rank, int64_t dimension,
                          HloInstruction* start) {
  Instructions starts(
      rank, rank > 1 ? b.IntegerScalar(PrimitiveType::kS64, 0) : nullptr);
  starts[dimension] = start;
  return starts;
}

}  // namespace

absl::StatusOr<Instructions> BuildLoop(Builder& b, std::string_view name,
                                       int64_t trips,
                                       const Instructions& carried,
                                       const Instructions& invariant,
                                       LoopBody body) {
  if (trips == 0) return carried;
  HloInstruction* zero = b.IntegerScalar(PrimitiveType::kS64, 0);
  const Instructions values = Concatenated(carried, invariant);
  XL_RETURN_IF_ERROR(b.status());
  if (trips == 1) return body(b, zero, values);
  HloInstruction* initial = b.Tuple(Concatenated({zero}, values));
  HloModule& module = *b.computation()->parent();

  Builder test(module.AddComputation(absl::StrCat(name, "_condition")));
  HloInstruction* trip =
      test.GetTupleElement(test.Parameter(initial->shape(), "state"), 0);
  test.computation()->set_root(test.Compare(
      ComparisonDirection::kLt, trip, test.IntegerSplatLike(trip, trips)));

  Builder step(module.AddComputation(absl::StrCat(name, "_body")));
  HloInstruction* state = step.Parameter(initial->shape(), "state");
  trip = step.GetTupleElement(state, 0);
  const Instructions current = Unpack(step, state, 1, std::ssize(values));
  XL_ASSIGN_OR_RETURN(Instructions next, body(step, trip, current));
  next.insert(next.begin(), WithInteger(step, HloOpcode::kAdd, trip, 1));
  step.computation()->set_root(step.Tuple(
      Concatenated(next, InstructionSpan(current).last(invariant.size()))));
  XL_RETURN_IF_ERROR(step.status());

  HloInstruction* loop =
      b.While(test.computation(), step.computation(), initial);
  return Unpack(b, loop, 1, std::ssize(carried));
}

absl::StatusOr<Instructions> CallPerElement(Builder& b, HloComputation* callee,
                                            const Instructions& vectors) {
  XL_RETURN_IF_ERROR(b.status());
  const int64_t count = vectors[0]->shape().ElementCount();
  const Shape& result_shape = callee->root()->shape();
  Instructions results;
  for (const Shape& leaf : result_shape.Leaves())
    results.push_back(b.Splat(Shape(leaf.element_type(), {count}), 0));
  const auto call_once = [&](Builder& step, HloInstruction* i,
                             const Instructions& values) {
    Instructions arguments;
    for (HloInstruction* vector :
         InstructionSpan(values).last(vectors.size())) {
      HloInstruction* element =
          step.Reshape(DynamicSliceInDimension(step, vector, 0, i, 1), {});
      arguments.push_back(step.Convert(
          element, callee->parameter(std::ssize(arguments))->element_type()));
    }
    HloInstruction* call = step.Call(callee, arguments);
    Instructions next = result_shape.IsTuple()
                            ? Unpack(step, call, 0, std::ssize(results))
                            : Instructions{call};
    for (size_t k = 0; k < next.size(); ++k) {
      next[k] = DynamicUpdateInDimension(step, values[k], 0, i,
                                         step.Reshape(next[k], {1}));
    }
    return next;
  };
  return BuildLoop(b, "map", count, results, vectors, call_once);
}

bool IsEmptyArray(const Shape& shape) {
  return shape.IsArray() && shape.ElementCount() == 0;
}

HloInstruction* EmptyConstant(Builder& b, const Shape& shape) {
  return b.Constant(Literal::Zeros(shape).value());
}

HloInstruction* Zeros(Builder& b, const Shape& shape) {
  if (shape.IsToken()) return b.Op(HloOpcode::kAfterAll, InstructionSpan());
  if (!shape.IsTuple()) return b.Splat(shape, 0);
  Instructions parts;
  for (const Shape& part : shape.tuple_shapes())
    parts.push_back(Zeros(b, part));
  return b.Tuple(parts);
}

HloInstruction* ReduceWith(Builder& b, HloOpcode opcode, HloInstruction* x,
                           double initial, IntSpan dimensions) {
  if (x == nullptr) return nullptr;
  return b.Reduce({x}, {b.Scalar(x->element_type(), initial)}, dimensions,
                  b.BinaryComputation(opcode, x->element_type()));
}

PrimitiveType AtLeastF32(PrimitiveType type) {
  return IsFloat(type) && BitWidth(type) < 32 ? PrimitiveType::kF32 : type;
}

HloInstruction* WithInteger(Builder& b, HloOpcode opcode, HloInstruction* x,
                            int64_t k) {
  return b.Binary(opcode, x, b.IntegerSplatLike(x, k));
}

absl::StatusOr<HloInstruction*> BroadcastInDimensions(Builder& b,
                                                      HloInstruction* x,
                                                      const Shape& shape,
                                                      IntSpan dimensions) {
  XL_RETURN_IF_ERROR(b.status());
  const IntList& sizes = x->shape().dimensions();
  XL_REQUIRE(dimensions.size() == sizes.size(),
             "expected a dimension for each of ", x->shape(), ", got ",
             dimensions);
  XL_RETURN_IF_ERROR(RequireDimensions("dimensions", dimensions, shape.rank()));
  IntList kept, places;
  for (int64_t i = 0; i < std::ssize(sizes); ++i) {
    if (sizes[i] == 1 && shape.dimension(dimensions[i]) != 1) continue;
    kept.push_back(sizes[i]);
    places.push_back(dimensions[i]);
  }
  IntList order = Sequence(std::ssize(kept));
  std::ranges::sort(order, {}, [&](int64_t i) { return places[i]; });
  x = b.Transpose(b.Reshape(x, kept), order);
  if (x != nullptr && x->shape().Compatible(shape)) return x;
  return b.Finish(
      b.Op(HloOpcode::kBroadcast, shape, {x},
           AttributeMap().Set(attr::kDimensions, Pick(places, order))));
}

void FitWindowToKernel(const Shape& kernel, AttributeMap& attributes) {
  Window window = attributes.Get(attr::kWindow);
  const IntList& spatial = attributes.Get(attr::kDimLabels).kernel_spatial;
  for (size_t i = 0; i < std::min(window.size(), spatial.size()); ++i) {
    if (spatial[i] >= 0 && spatial[i] < kernel.rank() &&
        kernel.dimension(spatial[i]) >= 0)
      window[i].size = kernel.dimension(spatial[i]);
  }
  attributes.Set(attr::kWindow, std::move(window));
}

HloInstruction* SliceAt(Builder& b, HloInstruction* x, int64_t dimension,
                        int64_t index) {
  return b.SliceInDimension(x, dimension, {index, index + 1});
}

HloInstruction* DynamicSliceInDimension(Builder& b, HloInstruction* x,
                                        int64_t dimension,
                                        HloInstruction* start, int64_t size) {
  if (x == nullptr || x->shape().dimension(dimension) == size) return x;
  IntList sizes = x->shape().dimensions();
  sizes[dimension] = size;
  return b.DynamicSlice(x, StartIndices(b, x->shape().rank(), dimension, start),
                        sizes);
}

HloInstruction* DynamicUpdateInDimension(Builder& b, HloInstruction* x,
                                         int64_t dimension,
                                         HloInstruction* start,
                                         HloInstruction* update) {
  if (x == nullptr || update == nullptr) return nullptr;
  if (x->shape().Compatible(update->shape())) return update;
  return b.DynamicUpdateSlice(
      x, update, StartIndices(b, x->shape().rank(), dimension, start));
}

}  // namespace xla_lite
