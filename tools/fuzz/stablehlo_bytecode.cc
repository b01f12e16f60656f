// Fuzzes the reader of MLIR bytecode, the importer and the specializer.

#include "tools/fuzz/fuzz_target.h"
#include "tools/fuzz/stablehlo_checks.h"

namespace xla_lite {

const FuzzTarget& TheFuzzTarget() {
  static const auto* const target =
      new FuzzTarget{.format = FuzzTarget::Format::kBytes,
                     .check = CheckStableHlo,
                     .dictionary = {"ML\xefR", "vhlo", "sdy", "while_v1",
                                    "case_v1", "scatter_v2", "custom_call_v1"}};
  return *target;
}

}  // namespace xla_lite
