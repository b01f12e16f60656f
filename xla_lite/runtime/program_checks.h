#ifndef XLA_LITE_RUNTIME_PROGRAM_CHECKS_H_
#define XLA_LITE_RUNTIME_PROGRAM_CHECKS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/serialization.h"

namespace xla_lite {

// What back ends check of a program that they have read. That catches a faulty
// writer. It cannot make a file safe: one holds machine code.

inline absl::Status RequireIntact(bool condition, std::string_view otherwise) {
  return condition ? absl::OkStatus() : Damaged(otherwise);
}

inline bool IsBelow(int64_t index, size_t count) {
  return index >= 0 && std::cmp_less(index, count);
}

// The bytes of each array within it.
std::vector<int64_t> ArraySizes(const Shape& shape);

absl::Status CheckSignature(const std::vector<Shape>& parameters,
                            const Shape& result,
                            const std::vector<DonatedBuffer>& donated,
                            bool takes_rng_counter, int64_t arena_bytes);

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_PROGRAM_CHECKS_H_
