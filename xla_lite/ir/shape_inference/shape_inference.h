#ifndef XLA_LITE_IR_SHAPE_INFERENCE_SHAPE_INFERENCE_H_
#define XLA_LITE_IR_SHAPE_INFERENCE_SHAPE_INFERENCE_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// The shape rules of every operation, which the builder, the parser and the
// verifier share. Any arguments are safe: whatever is wrong with them gives an
// InvalidArgument error, which says what was expected and what was found, but
// not where.
//
//   const Shape matrix(PrimitiveType::kF32, {2, 3});
//   InferShape(HloOpcode::kTranspose, {&matrix},
//              AttributeMap().Set(attr::kDimensions, {1, 0}));  // f32[3,2]

// The shape of an operation's result. It fails if only a declaration can tell,
// as for broadcast, reshape, convert, iota or custom-call. Where the element
// type is a free choice, as for dot and convolution, it is the wider of the
// operands'. Results that are an operand's shape, or a part of it, keep its
// layout.
absl::StatusOr<Shape> InferShape(HloOpcode opcode,
                                 absl::Span<const Shape* const> operands,
                                 const AttributeMap& attributes,
                                 ComputationSpan called = {});

// Checks that `declared` is a right result shape, apart from layouts, for any
// operation. A dynamic dimension matches a static one of the size of its bound.
absl::Status CheckShape(HloOpcode opcode, const Shape& declared,
                        absl::Span<const Shape* const> operands,
                        const AttributeMap& attributes,
                        ComputationSpan called = {});

// Internal: only the counts of operands and callees, which is all that can be
// checked of symbolic sizes.
absl::Status CheckCounts(HloOpcode opcode,
                         absl::Span<const Shape* const> operands,
                         ComputationSpan called);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_SHAPE_INFERENCE_SHAPE_INFERENCE_H_
