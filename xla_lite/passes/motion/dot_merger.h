#ifndef XLA_LITE_PASSES_MOTION_DOT_MERGER_H_
#define XLA_LITE_PASSES_MOTION_DOT_MERGER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

struct DotMergerOptions {
  int64_t max_bytes = INT64_MAX;

  void AddFlags(FlagParser& flags) {
    flags.Add("max_bytes", "N", &max_bytes,
              "Leave dots whose operands and result take more.");
  }
};

// Merges dots that share an operand:
//
//   dot(a, b), dot(a, c)   =>   slices of dot(a, concatenate(b, c))
//
// They must have equally many dots before them, on the longest path from the
// parameters. So none depends on another, and merging makes no cycle.
absl::StatusOr<bool> MergeDots(HloModule& module,
                               const DotMergerOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_MOTION_DOT_MERGER_H_
