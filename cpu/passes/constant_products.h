#ifndef XLA_LITE_CPU_PASSES_CONSTANT_PRODUCTS_H_
#define XLA_LITE_CPU_PASSES_CONSTANT_PRODUCTS_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::cpu {

// Computes dots of two constants now, with the kernel that would run them, so
// that no size is too large. A product stays if it is larger than its operands
// together.
absl::StatusOr<bool> FoldConstantProducts(HloModule& module);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PASSES_CONSTANT_PRODUCTS_H_
