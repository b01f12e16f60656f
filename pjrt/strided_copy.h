#ifndef XLA_LITE_PJRT_STRIDED_COPY_H_
#define XLA_LITE_PJRT_STRIDED_COPY_H_

#include <cstddef>
#include <cstdint>

#include "xla_lite/ir/shape.h"

namespace xla_lite::pjrt {

// Copies an array between any two arrangements. Strides are in bytes, and may
// be negative or zero in the source.
void CopyStrided(IntSpan sizes, int width, const std::byte* from,
                 IntSpan from_strides, std::byte* to, IntSpan to_strides);

// Those of a dense array in that order of dimensions.
IntList ByteStrides(IntSpan sizes, int width, IntSpan minor_to_major);

// Whether two sets of strides put every element in the same place.
bool SameStrides(IntSpan sizes, IntSpan a, IntSpan b);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_STRIDED_COPY_H_
