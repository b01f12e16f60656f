#ifndef XLA_LITE_REWRITING_BLOCKED_SCAN_H_
#define XLA_LITE_REWRITING_BLOCKED_SCAN_H_

#include <cstdint>

#include "xla_lite/ir/builder.h"

namespace xla_lite {

struct ScanBlocks {
  int64_t max_line;  // The longest line that is scanned in one go.
  int64_t block;     // The pieces of a longer one. From 2 to `max_line`.
};

// Builds the value of a cumulative reduce-window from short ones: it scans
// blocks of the line, scans their totals likewise, and combines each block with
// what came before it. That is a `map`, unless the reducer is one operation.
//
// Each block starts from the initial value, which must therefore change
// nothing. Returns null if `scan` is not cumulative.
HloInstruction* ScanInBlocks(Builder& b, const HloInstruction& scan,
                             ScanBlocks blocks);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_BLOCKED_SCAN_H_
