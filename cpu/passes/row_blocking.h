#ifndef XLA_LITE_CPU_PASSES_ROW_BLOCKING_H_
#define XLA_LITE_CPU_PASSES_ROW_BLOCKING_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::cpu {

// Fuses through reductions and dots. Where each row of one kernel's result is
// all that the same row of the next one reads, they become the stages of a
// kCustom fusion, which runs them in turn on a block of rows at a time:
//
//   softmax:    max, exp and sum, divide        for each few rows
//   attention:  dot, max, exp and sum, dot      for each hundred queries
//
// The arrays in between then stay in cache, and take memory for one block per
// thread only. Nothing is computed twice. Arrays that fit in cache anyway are
// left alone. Run it on a fused module, in which reshapes are bitcasts.
absl::StatusOr<bool> BlockRows(HloModule& module);

// Every array between the stages is cut into `rows` equal parts.
struct RowBlocks {
  int64_t rows;
  int64_t block_rows;
};

// Set for the fusions that BlockRows makes.
std::optional<RowBlocks> RowBlocksOf(const HloInstruction& instruction);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PASSES_ROW_BLOCKING_H_
