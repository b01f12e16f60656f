#ifndef XLA_LITE_PJRT_ELEMENT_TYPES_H_
#define XLA_LITE_PJRT_ELEMENT_TYPES_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite::pjrt {

// PJRT and XLA's FFI each number the types in their own way. Both give 0 for
// one that they lack.
int32_t PjrtNumberOf(PrimitiveType type);
int32_t FfiNumberOf(PrimitiveType type);

// For arrays and tokens.
absl::StatusOr<PrimitiveType> TypeOfPjrtNumber(int32_t number);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_ELEMENT_TYPES_H_
