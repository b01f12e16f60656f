#ifndef XLA_LITE_CODEGEN_CONVERSIONS_H_
#define XLA_LITE_CODEGEN_CONVERSIONS_H_

#include <cstdint>

#include "xla_lite/codegen/expr.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite::codegen {

// Conversions among pred, integers and real floats, and between their stored
// and computed forms, as element_emitter.h describes them.

// A float that is computed as an f32.
bool IsNarrowFloat(PrimitiveType type);

// These two are inverses, down to the bits of NaNs. Storing rounds.
Expr Decode(PrimitiveType type, const Expr& stored);
Expr Encode(PrimitiveType type, const Expr& x);

// Rounds the result of an operation on computed forms. A NaN must be quiet.
Expr RoundToType(PrimitiveType type, const Expr& x);

// As `convert`: it rounds once, and saturates on the way to integers.
Expr ConvertReal(PrimitiveType from, PrimitiveType to, const Expr& x);
// As `stochastic-convert`, from a float to an integer.
Expr ConvertStochastically(PrimitiveType from, PrimitiveType to, const Expr& x,
                           const Expr& random, int random_bits);
Expr ReducePrecision(PrimitiveType type, const Expr& x, int64_t exponent_bits,
                     int64_t mantissa_bits);
// A signed integer that is ordered as the float is in the total order.
Expr TotalOrderKey(PrimitiveType type, const Expr& x);

}  // namespace xla_lite::codegen

#endif  // XLA_LITE_CODEGEN_CONVERSIONS_H_
