#include "xla_lite/analysis/lossless.h"

#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite {
namespace {

bool FloatHolds(PrimitiveType wide, PrimitiveType narrow) {
  const FloatFormat to = FloatFormatOf(wide);
  const FloatFormat from = FloatFormatOf(narrow);
  return to.specials == FloatFormat::Specials::kIeee &&
         to.mantissa_bits >= from.mantissa_bits && to.bias >= from.bias &&
         LargestFinite(wide) >= LargestFinite(narrow);
}

}  // namespace

bool IsLossless(PrimitiveType from, PrimitiveType to) {
  if (from == to) return true;
  if (IsComplex(from) || IsComplex(to)) return false;
  if (IsFloat(from)) return IsFloat(to) && FloatHolds(to, from);
  const auto magnitude_bits = [](PrimitiveType type) {
    return BitWidth(type) - (IsSignedInteger(type) ? 1 : 0);
  };
  if (IsFloat(to))
    return BitWidth(to) >= 16 &&
           magnitude_bits(from) <= FloatFormatOf(to).mantissa_bits + 1;
  return magnitude_bits(from) <= magnitude_bits(to) &&
         (IsSignedInteger(to) || !IsSignedInteger(from));
}

}  // namespace xla_lite
