// Fuzzes the reader of MLIR text, the importer and the specializer.

#include "tools/fuzz/fuzz_target.h"
#include "tools/fuzz/module_checks.h"
#include "tools/fuzz/stablehlo_checks.h"

namespace xla_lite {

const FuzzTarget& TheFuzzTarget() {
  static const auto* const target = new FuzzTarget{
      .format = FuzzTarget::Format::kText,
      .check = CheckStableHlo,
      .seeds = ModulesOfGoldenFile,
      .dictionary = {"stablehlo.return", "dense<", "tensor<?x2xf32>", "tuple<>",
                     "!stablehlo.token", "loc(", "#0", "array<i64: 1>",
                     "stablehlo.dynamic_reshape", "stablehlo.scatter",
                     "stablehlo.gather", "stablehlo.all_to_all",
                     "stablehlo.send", "stablehlo.recv", "stablehlo.sort",
                     "chlo.broadcast_add", "chlo.scan", "chlo.top_k"}};
  return *target;
}

}  // namespace xla_lite
