#include "xla_lite/passes/expanders/bitcast_convert_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/bit_patterns.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

// Element `i` of the last dimension, for a result of these sizes.
HloInstruction* Part(Builder& b, HloInstruction* x, IntSpan sizes, int64_t i) {
  return b.Reshape(SliceAt(b, x, std::ssize(sizes), i), sizes);
}

// The bits of the real array `x` as a real array of `shape`.
HloInstruction* Repack(Builder& b, HloInstruction* x, const Shape& shape) {
  if (x == nullptr) return nullptr;
  const int from = BitWidth(x->element_type());
  const int to = BitWidth(shape.element_type());
  const PrimitiveType wide =
      BitsType(from > to ? x->element_type() : shape.element_type());
  const IntList& sizes = shape.dimensions();
  HloInstruction* bits = ToBits(b, x);
  if (from > to) {
    const int64_t rank = x->shape().rank();
    const Shape parts(wide, Join(x->shape().dimensions(), {from / to}));
    HloInstruction* shifts = WithInteger(b, kMultiply, b.Iota(parts, rank), to);
    bits =
        b.Binary(kShiftRightLogical,
                 b.Broadcast(bits, parts.dimensions(), Sequence(rank)), shifts);
    bits = b.Reshape(b.Convert(bits, UnsignedType(to)), sizes);
  } else {
    HloInstruction* parts = b.Reshape(bits, Join(sizes, {to / from}));
    bits = b.Convert(Part(b, parts, sizes, 0), wide);
    for (int i = 1; i < to / from; ++i) {
      bits = b.Or(bits, WithInteger(b, kShiftLeft,
                                    b.Convert(Part(b, parts, sizes, i), wide),
                                    i * from));
    }
  }
  return FromBits(b, bits, shape.element_type());
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& convert, Builder& b) {
  if (convert.opcode() != kBitcastConvert) return nullptr;
  HloInstruction* x = convert.operand(0);
  const Shape& shape = convert.shape();
  if (BitWidth(x->element_type()) == BitWidth(shape.element_type()))
    return nullptr;
  if (!IsComplex(shape.element_type())) return Repack(b, x, shape);

  // A complex number is a pair of real ones.
  const IntList column = Join(x->shape().dimensions(), {1});
  HloInstruction* pairs = b.Concatenate({b.Reshape(b.Unary(kReal, x), column),
                                         b.Reshape(b.Unary(kImag, x), column)},
                                        x->shape().rank());
  pairs = Repack(b, pairs,
                 Shape(ComponentType(shape.element_type()),
                       Join(shape.dimensions(), {2})));
  return b.Op(kComplex, {Part(b, pairs, shape.dimensions(), 0),
                         Part(b, pairs, shape.dimensions(), 1)});
}

}  // namespace

absl::StatusOr<bool> ExpandBitcastConverts(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "bitcast_dtypes_expander",
    "Rewrites bitcast-converts that change the width as shifts.",
    ExpandBitcastConverts);

}  // namespace xla_lite
