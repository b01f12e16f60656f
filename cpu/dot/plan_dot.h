#ifndef XLA_LITE_CPU_DOT_PLAN_DOT_H_
#define XLA_LITE_CPU_DOT_PLAN_DOT_H_

#include <optional>

#include "absl/status/statusor.h"
#include "cpu/dot/dot_kernel.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite::cpu {

// Whether PlanDot takes `instruction`: a dot with any dimension numbers
// whose operands and result are all f32, f64, s32, u32, s64 or u64. The operand
// that PackedOperand names may be of a type that StorageOf knows. Or it is a
// dot of pairs. After CanonicalizeDots, every dot is such a one.
bool IsLibraryDot(const HloInstruction& instruction);

// How a dot that sums in `type` reads a packed operand of type `stored`, if it
// can.
std::optional<Storage> StorageOf(PrimitiveType stored, PrimitiveType type);

// Whether it multiplies s16s into 32 bits, both operands end in a dimension of
// size 2 that is contracted last, and both have at least kMinPairedSide free
// elements. One instruction then does two products.
bool IsDotOfPairs(const HloInstruction& dot);
inline constexpr int64_t kMinPairedSide = 8;

absl::StatusOr<DotPlan> PlanDot(const HloInstruction& dot);

// The operand whose free dimensions the vectors run along: the right one,
// unless it has only one column.
int PackedOperand(const HloInstruction& dot);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_PLAN_DOT_H_
