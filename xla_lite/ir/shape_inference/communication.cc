// Collectives, transfers to and from the host, and asynchronous operations.
// Whether a collective suits its replica groups is for the verifier to say.

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/shape_inference/rules.h"

namespace xla_lite {

namespace {

Shape Context() { return Shape::Scalar(PrimitiveType::kU32); }

// A variadic collective returns a tuple only for several operands.
Shape Unwrap(const Shape& tuple) {
  return tuple.tuple_size() == 1 ? tuple.tuple_shape(0) : tuple;
}

absl::Status RequireTuple(std::string_view what, const Shape& shape,
                          int64_t size) {
  XL_REQUIRE(shape.tuple_size() >= size, "expected ", what,
             " to be a tuple of at least ", size, " elements, got ", shape);
  return absl::OkStatus();
}

// The result of all-gather, which multiplies a dimension by the number of
// participants, or of reduce-scatter, which divides it. That number follows
// from the first array of `declared`.
ShapeOrError Reshard(const Operation& op, const Shape& declared, bool gather) {
  const Shape& first =
      declared.tuple_size() > 0 ? declared.tuple_shape(0) : declared;
  XL_ASSIGN_OR_RETURN(const int64_t along,
                      op.SoleDimension(op.operand(0).rank()));
  XL_REQUIRE(first.rank() == op.operand(0).rank(), "expected a result of rank ",
             op.operand(0).rank(), ", got ", declared);
  const int64_t whole = (gather ? first : op.operand(0)).dimension(along);
  const int64_t part = (gather ? op.operand(0) : first).dimension(along);
  XL_REQUIRE(part > 0 ? whole >= part && whole % part == 0 : whole == 0,
             "expected the whole size in dimension ", along,
             " to be a multiple of a shard's, ", part, ", got ", whole);
  const int64_t shards = part > 0 ? whole / part : 1;

  std::vector<Shape> results;
  for (const Shape* x : op.operands) {
    XL_RETURN_IF_ERROR(RequireDimensions("dimensions", {along}, x->rank()));
    const int64_t size = x->dimension(along);
    XL_REQUIRE(gather ? size < kSizeLimit / shards : size % shards == 0,
               "dimension ", along, " of ", *x, " does not suit ", shards,
               " shards");
    results.push_back(
        ResizeDimension(*x, along, gather ? size * shards : size / shards));
  }
  return Unwrap(Shape::Tuple(std::move(results)));
}

// The form with four operands copies slices of the first into the second, at
// the offsets in the other two.
bool IsInPlacePermute(const Operation& op) {
  return op.operand_count() == 4 && op.attributes.Has(attr::kPermuteSliceSizes);
}

// `(input, output, ...)`, where the rest is whatever is declared.
Shape Started(const Operation& op, Shape input, Shape output) {
  std::vector<Shape> parts = {std::move(input), std::move(output)};
  for (int64_t i = 2; op.declared && i < op.declared->tuple_size(); ++i) {
    parts.push_back(op.declared->tuple_shape(i));
  }
  return Shape::Tuple(std::move(parts));
}

// What send and recv return.
Shape Transfer(const Shape& data) {
  return Shape::Tuple({data, Context(), Shape::Token()});
}

absl::Status RequireTransferOperand(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireTuple("the operand", op.operand(0), 3));
  return op.RequireOperand(0, Transfer(op.operand(0).tuple_shape(0)));
}

}  // namespace

ShapeOrError InferDeviceId(const Operation&) {
  return Shape::Scalar(PrimitiveType::kU32);
}

ShapeOrError InferAllReduce(const Operation& op) {
  return Unwrap(op.OperandTuple());
}

// With a dynamic root, the last operand says who it is, and is not sent.
ShapeOrError InferRootedCollective(const Operation& op) {
  Operation data = op;
  if (op.Get(attr::kHasDynamicRoot) && op.operand_count() > 1) {
    data.operands.remove_suffix(1);
  }
  return InferAllReduce(data);
}

ShapeOrError InferAllGather(const Operation& op) {
  return Reshard(op, *op.declared, /*gather=*/true);
}

ShapeOrError InferAllGatherStart(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireTuple("the shape", *op.declared, 2));
  XL_ASSIGN_OR_RETURN(
      const Shape gathered,
      Reshard(op, op.declared->tuple_shape(1), /*gather=*/true));
  return Shape::Tuple({Unwrap(op.OperandTuple()), gathered});
}

ShapeOrError InferReduceScatter(const Operation& op) {
  return Reshard(op, *op.declared, /*gather=*/false);
}

// It exchanges either the slices of one array, or whole operands.
ShapeOrError InferAllToAll(const Operation& op) {
  const Shape& first = op.operand(0);
  if (op.Get(attr::kDimensions).empty()) {
    for (int64_t i = 1; i < op.operand_count(); ++i) {
      XL_RETURN_IF_ERROR(op.RequireOperand(i, first));
    }
    return op.OperandTuple();
  }
  XL_REQUIRE(op.operand_count() == 1,
             "expected 1 operand when dimensions is given, got ",
             op.operand_count());
  XL_RETURN_IF_ERROR(op.SoleDimension(first.rank()).status());
  return first;
}

// input, output, input offsets, send sizes, output offsets, receive sizes.
ShapeOrError InferRaggedAllToAll(const Operation& op) {
  XL_REQUIRE(
      IsInteger(op.operand(2).element_type()) && op.operand(2).rank() > 0,
      "expected integer offsets of rank 1 or more, got ", op.operand(2));
  XL_RETURN_IF_ERROR(op.RequireSameDimensions(2, 4));
  return op.operand(1);
}

ShapeOrError InferCollectivePermute(const Operation& op) {
  return IsInPlacePermute(op) ? op.operand(1) : Unwrap(op.OperandTuple());
}

ShapeOrError InferCollectivePermuteStart(const Operation& op) {
  if (IsInPlacePermute(op)) return Started(op, op.operand(0), op.operand(1));
  const Shape data = Unwrap(op.OperandTuple());
  return Started(op, data, data);
}

ShapeOrError InferCopyStart(const Operation& op) {
  return Shape::Tuple({op.operand(0), op.operand(0), Context()});
}

ShapeOrError InferAsyncStart(const Operation& op) {
  XL_ASSIGN_OR_RETURN(Shape result, InferCall(op));
  return Started(op, op.OperandTuple(), std::move(result));
}

ShapeOrError InferAsyncUpdate(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireTuple("the operand", op.operand(0), 2));
  return op.operand(0);
}

ShapeOrError InferDone(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireTuple("the operand", op.operand(0), 2));
  return op.operand(0).tuple_shape(op.opcode == HloOpcode::kCopyDone ? 0 : 1);
}

ShapeOrError InferSend(const Operation& op) {
  XL_RETURN_IF_ERROR(op.RequireOperand(1, Shape::Token()));
  return Transfer(op.operand(0));
}

ShapeOrError InferSendDone(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireTransferOperand(op));
  return Shape::Token();
}

// recv and infeed.
ShapeOrError InferReceive(const Operation& op) {
  XL_RETURN_IF_ERROR(op.RequireOperand(0, Shape::Token()));
  XL_RETURN_IF_ERROR(RequireTuple("the shape", *op.declared, 2));
  const Shape& data = op.declared->tuple_shape(0);
  if (op.opcode == HloOpcode::kRecv) return Transfer(data);
  return Shape::Tuple({data, Shape::Token()});
}

ShapeOrError InferRecvDone(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireTransferOperand(op));
  return Shape::Tuple({op.operand(0).tuple_shape(0), Shape::Token()});
}

ShapeOrError InferOutfeed(const Operation& op) {
  XL_RETURN_IF_ERROR(op.RequireOperand(1, Shape::Token()));
  return Shape::Token();
}

}  // namespace xla_lite
