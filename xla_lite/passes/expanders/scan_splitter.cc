#include "xla_lite/passes/expanders/scan_splitter.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/blocked_scan.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

// The longest line that is scanned in one go, and the blocks of a longer one.
constexpr int64_t kMaxLine = 1024;
constexpr int64_t kBlock = 64;

bool Rounds(const HloComputation& reducer) {
  return std::ranges::any_of(
      reducer.Instructions(), [](const HloInstruction* x) {
        return x->opcode() == kAdd || x->opcode() == kSubtract ||
               x->opcode() == kCall;
      });
}

bool IsZeroOrInfinite(const HloInstruction& x) {
  if (x.opcode() != kConstant || !x.Has(attr::kLiteral)) return false;
  const double value = x.Get(attr::kLiteral).GetDouble(0);
  return value == 0 || std::isinf(value);
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  const std::optional<ScanDimension> scan = AsScan(op);
  if (!scan || !IsFloat(op.element_type()) ||
      op.shape().dimension(scan->dimension) <= kMaxLine ||
      IsSum(*op.callee()) || !Rounds(*op.callee()) || op.HasSideEffect() ||
      !IsZeroOrInfinite(*op.operand(1)) ||
      op.operand(0)->element_type() != op.element_type() ||
      op.callee()->root()->element_type() != op.element_type())
    return nullptr;
  return ScanInBlocks(b, op, {.max_line = kMaxLine, .block = kBlock});
}

}  // namespace

absl::StatusOr<bool> SplitScans(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "scan-splitter", "Splits long cumulative operations that round into trees.",
    SplitScans);

}  // namespace xla_lite
