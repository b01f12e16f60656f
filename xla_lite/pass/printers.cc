#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/analysis/alias.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/cost.h"
#include "xla_lite/analysis/dataflow.h"
#include "xla_lite/analysis/in_place.h"
#include "xla_lite/analysis/liveness.h"
#include "xla_lite/analysis/reachability.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

namespace {

template <typename Analysis>
absl::StatusOr<std::string> Print(const HloModule& module) {
  return Analysis(module).ToString();
}

absl::StatusOr<std::string> PrintAliases(const HloModule& module) {
  return AliasAnalysis(module, /*donate=*/true).ToString();
}

absl::StatusOr<std::string> PrintReachability(const HloModule& module) {
  std::string text;
  for (const HloComputation* computation : module.PostOrder()) {
    absl::StrAppend(&text, computation->name(), ":\n",
                    Reachability(*computation).ToString());
  }
  return text;
}

std::string DescribeSharing(const HloInstruction& instruction) {
  std::string text;
  const auto add = [&](int64_t output, const char* verb, int64_t operand) {
    absl::StrAppend(&text, HloLeaf{&instruction, output}.ToString(), verb,
                    instruction.operand(operand)->name(), "\n");
  };
  for (const InPlacePair& pair : InPlacePairs(instruction)) {
    add(pair.output, " must overwrite ", pair.operand);
  }
  const int64_t outputs = LeafCount(instruction.shape());
  for (int64_t output = 0; output < outputs; ++output) {
    for (int64_t i = 0; i < instruction.operand_count(); ++i) {
      if (MayReuseOperand(instruction, i, output))
        add(output, " may reuse ", i);
    }
  }
  return text.empty() ? absl::StrCat(instruction.name(), " shares nothing\n")
                      : text;
}

absl::StatusOr<std::string> PrintInPlace(const HloModule& module) {
  std::string text;
  for (const HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      if (instruction->operand_count() > 0 && !ForwardsBuffers(*instruction) &&
          !IsControlFlow(*instruction)) {
        text += DescribeSharing(*instruction);
      }
    }
  }
  return text;
}

}  // namespace

XLA_LITE_REGISTER_PRINTER("alias", "The leaves that must share a buffer.",
                          PrintAliases);
XLA_LITE_REGISTER_PRINTER("call-graph", "Call sites and their contexts.",
                          Print<CallGraph>);
XLA_LITE_REGISTER_PRINTER("cost", "Flops and bytes of each instruction.",
                          Print<CostAnalysis>);
XLA_LITE_REGISTER_PRINTER("dataflow", "The value that each leaf holds.",
                          Print<DataflowAnalysis>);
XLA_LITE_REGISTER_PRINTER("in-place",
                          "The operands that outputs must or may overwrite.",
                          PrintInPlace);
XLA_LITE_REGISTER_PRINTER("liveness", "The leaves that can affect the result.",
                          Print<LivenessAnalysis>);
XLA_LITE_REGISTER_PRINTER("reachability",
                          "The instructions that must run before each one.",
                          PrintReachability);

}  // namespace xla_lite
