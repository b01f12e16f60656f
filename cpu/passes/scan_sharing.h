#ifndef XLA_LITE_CPU_PASSES_SCAN_SHARING_H_
#define XLA_LITE_CPU_PASSES_SCAN_SHARING_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite::cpu {

struct ScanSharingOptions {
  // A shorter scan gains less in a hundred runs than its blocks cost to
  // compile.
  int64_t min_length = int64_t{1} << 18;

  void AddFlags(FlagParser& flags) {
    flags.Add("min_length", "N", &min_length, "The shortest line that is cut.");
  }
};

// Cuts a cumulative reduce-window over a single long line into blocks, which
// threads can share. The blocks do not depend on the number of threads.
//
// Blocks must divide the line: with padding, two threads are slower than one.
// The reducer must be one operation, and start from its identity. Products of
// floats are left whole, since a block could overflow where the line does not.
absl::StatusOr<bool> ShareScans(HloModule& module,
                                const ScanSharingOptions& options = {});

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PASSES_SCAN_SHARING_H_
