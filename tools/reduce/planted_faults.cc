// Passes that are wrong on purpose, for hlo_reduce's test to find.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite::reduce {
namespace {

using enum HloOpcode;

// outer(a, negate(b)) => replacement(a, b)
struct Rule {
  std::string_view name;
  HloOpcode outer;
  HloOpcode replacement;
};

constexpr Rule kRules[] = {
    {"add-negated", kAdd, kSubtract},
    {"subtract-negated", kSubtract, kAdd},
    {"maximum-negated", kMaximum, kMinimum},  // Wrong.
    {"complex-negated", kComplex, kAdd},      // Does not even verify.
};

absl::StatusOr<bool> Simplify(HloModule& module, const PassOptions& options) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    for (HloInstruction* x : computation->PostOrder()) {
      for (const Rule& rule : kRules) {
        if (x->removed() || x->opcode() != rule.outer ||
            x->operand(1)->opcode() != kNegate ||
            (options.allow_rewrite && !options.allow_rewrite(rule.name, *x))) {
          continue;
        }
        computation->ReplaceInstruction(
            x, Builder(*x).Binary(rule.replacement, x->operand(0),
                                  x->operand(1)->operand(0)));
        changed = true;
      }
    }
  }
  return changed;
}

const HloInstruction* Find(const HloModule& module, HloOpcode opcode) {
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* x : computation->Instructions()) {
      if (x->opcode() == opcode) return x;
    }
  }
  return nullptr;
}

// Two errors, of which one hides the other.
absl::StatusOr<bool> Refuse(HloModule& module) {
  if (const HloInstruction* x = Find(module, kMaximum)) {
    return UnsupportedAt(*x, "no maximum, please");
  }
  return absl::InternalError("another error");
}

absl::StatusOr<bool> Crash(HloModule& module) {
  if (Find(module, kMaximum) == nullptr) return false;
  std::fputs("last words\n", stderr);
  std::abort();
}

absl::StatusOr<bool> Hang(HloModule& module) {
  while (Find(module, kMaximum) != nullptr) pause();
  return false;
}

XLA_LITE_REGISTER_PASS("planted-rules", "Has wrong rules.", Simplify);
XLA_LITE_REGISTER_PASS("planted-error", "Always fails.", Refuse);
XLA_LITE_REGISTER_PASS("planted-crash", "Crashes on a maximum.", Crash);
XLA_LITE_REGISTER_PASS("planted-hang", "Hangs on a maximum.", Hang);

}  // namespace
}  // namespace xla_lite::reduce
