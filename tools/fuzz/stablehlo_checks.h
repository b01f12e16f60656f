#ifndef XLA_LITE_TOOLS_FUZZ_STABLEHLO_CHECKS_H_
#define XLA_LITE_TOOLS_FUZZ_STABLEHLO_CHECKS_H_

#include <string_view>

#include "tools/fuzz/fuzz_target.h"

namespace xla_lite {

// An error must name the file. A module is then printed, specialized with 3 for
// each symbolic size, and verified again.
absl::StatusOr<FuzzTarget::Verdict> CheckStableHlo(std::string_view input);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_FUZZ_STABLEHLO_CHECKS_H_
