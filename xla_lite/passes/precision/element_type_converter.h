#ifndef XLA_LITE_PASSES_PRECISION_ELEMENT_TYPE_CONVERTER_H_
#define XLA_LITE_PASSES_PRECISION_ELEMENT_TYPE_CONVERTER_H_

#include <string>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

struct ElementTypeOptions {
  std::string from = "bf16";
  std::string to = "f32";

  void AddFlags(FlagParser& flags) {
    flags.Add("from", "TYPE", &from, "The type to avoid; bf16 by default.");
    flags.Add("to", "TYPE", &to, "The type to use; f32 by default.");
  }
};

// Makes each operation on arrays of the type `from` work on `to` instead, with
// converts around it. Signatures stay, and so do operations that call
// computations, read bits or communicate.
absl::StatusOr<bool> ConvertElementType(HloModule& module,
                                        const ElementTypeOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_PRECISION_ELEMENT_TYPE_CONVERTER_H_
