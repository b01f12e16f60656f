#ifndef XLA_LITE_PASS_PASS_FLAGS_H_
#define XLA_LITE_PASS_PASS_FLAGS_H_

#include "xla_lite/pass/pass.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

// The flags that set PassOptions, which hlo_opt and golden files share.
inline void AddPassFlags(FlagParser& flags, PassOptions* options) {
  flags.Add("fast_math", &options->fast_math,
            "Allow rewrites that may change IEEE results.");
  flags.Add("disable_rules", "A,B", &options->disabled_rules,
            "Simplifier rules that must not fire.");
  flags.Add("memory_limit", "BYTES", &options->memory_limit,
            "The most temporary memory that the program may need.");
  flags.Add("allow_mixed_precision", &options->allow_mixed_precision,
            "Accept input whose operations mix float types.");
}

}  // namespace xla_lite

#endif  // XLA_LITE_PASS_PASS_FLAGS_H_
