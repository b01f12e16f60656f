#ifndef XLA_LITE_CPU_DOT_DOT_KERNEL_H_
#define XLA_LITE_CPU_DOT_DOT_KERNEL_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "cpu/dot/contraction_spec.h"
#include "cpu/runtime/kernel.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite::cpu {

struct DotPlan {
  ContractionSpec contraction;
  // The operand that is the contraction's B. The other is its A.
  int packed_operand = 1;
  // The size of the result's last dimension.
  int64_t row_length = 1;
};

// `vector_bits` is capped at the host's.
std::unique_ptr<RowKernel> MakeDotKernel(const DotPlan& plan, int vector_bits);

// How the kernels compute a result of that type, if they can.
std::optional<Arithmetic> ArithmeticOf(PrimitiveType type);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_DOT_KERNEL_H_
