#ifndef XLA_LITE_PASSES_PRECISION_FLOAT_NORMALIZATION_H_
#define XLA_LITE_PASSES_PRECISION_FLOAT_NORMALIZATION_H_

#include <string>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

struct FloatNormalizationOptions {
  std::string from = "bf16";
  std::string to = "f32";

  void AddFlags(FlagParser& flags) {
    flags.Add("from", "TYPE", &from, "The type to avoid; bf16 by default.");
    flags.Add("to", "TYPE", &to, "The type to use; f32 by default.");
  }
};

// Removes mixed precision: an operation whose floats differ works in the widest
// type that suits it, between converts. Then it makes arithmetic on `from` work
// on `to`, and round back after each operation. Data still moves as `from`.
absl::StatusOr<bool> NormalizeFloats(
    HloModule& module, const FloatNormalizationOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_PRECISION_FLOAT_NORMALIZATION_H_
