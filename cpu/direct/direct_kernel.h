#ifndef XLA_LITE_CPU_DIRECT_DIRECT_KERNEL_H_
#define XLA_LITE_CPU_DIRECT_DIRECT_KERNEL_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "cpu/runtime/kernel.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite::cpu {

// A small fusion as a list of steps over precompiled loops. It runs a few times
// slower than generated code, but is ready at once. It has only operations
// whose results are exactly defined, so they are the same either way.

enum class DirectOperation : uint8_t {
  kCopy,
  kFill,
  kCount,
  kConvert,
  kSelect,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kRemainder,
  kMaximum,
  kMinimum,
  kNegate,
  kAbs,
  kSqrt,
  kFloor,
  kCeil,
  kIsFinite,
  kFma,
  kAnd,
  kOr,
  kXor,
  kNot,
  kShiftLeft,
  kShiftRight
};

// Where the elements of an array are, in bytes.
struct DirectView {
  int64_t buffer = 0;  // Among the kernel's, or -1 for its scratch.
  int64_t offset = 0;
  IntList strides;
};

// An s64 in the scratch that, clamped to [0, most], moves one of a step's
// views.
struct DirectStart {
  int64_t position = 0;
  int64_t most = 0;
  int64_t view = 0;
  int64_t stride = 0;
};

struct DirectStep {
  DirectOperation operation = DirectOperation::kCopy;
  PrimitiveType result_type = PrimitiveType::kU8;
  PrimitiveType operand_type = PrimitiveType::kU8;  // Of the last operand.
  IntList sizes;                                    // At least one.
  std::vector<DirectView> views;  // The result, and then the operands.
  std::vector<DirectStart> starts;
  int64_t bits = 0;  // For kFill.
};

struct DirectPlan {
  std::vector<DirectStep> steps;
  int64_t scratch_bytes = 0;
};

// Whether there is a loop for its operation and types, and its lists have the
// lengths that this needs.
bool CanRun(const DirectStep& step);

std::unique_ptr<Kernel> MakeDirectKernel(const DirectPlan& plan);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DIRECT_DIRECT_KERNEL_H_
