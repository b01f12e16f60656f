#include "xla_lite/passes/simplifier/simplifier.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/simplifier/rule.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/support/float_mode.h"
#include "xla_lite/support/suggestion.h"

namespace xla_lite {

namespace simplifier {
namespace {

struct Family {
  std::string_view name;
  absl::Span<const Rule> (*rules)();
};

constexpr Family kFamilies[] = {
    {"structure", StructureRules},
    {"arithmetic", ArithmeticRules},
    {"function", FunctionRules},
    {"logic", LogicRules},
    {"compare", CompareRules},
    {"convert", ConvertRules},
    {"broadcast", BroadcastRules},
    {"reshape", ReshapeRules},
    {"slice", SliceRules},
    {"pad", PadRules},
    {"dynamic_slice", DynamicSliceRules},
    {"gather_scatter", GatherScatterRules},
    {"reduce", ReduceRules},
    {"dot", DotRules},
};

// Far more than any module needs. Rules that undo each other are our own bug,
// which this turns from a hang into an error.
constexpr int64_t kRewritesPerInstruction = 1000;

using RuleTable = std::array<std::vector<const Rule*>, kOpcodeCount>;

RuleTable TableOf(absl::FunctionRef<bool(const Rule&)> is_wanted) {
  RuleTable rules;
  for (const Family& family : kFamilies) {
    for (const Rule& rule : family.rules()) {
      if (!is_wanted(rule)) continue;
      for (int i = 0; i < kOpcodeCount; ++i) {
        if (rule.opcodes.Has(static_cast<HloOpcode>(i)))
          rules[i].push_back(&rule);
      }
    }
  }
  return rules;
}

absl::Status CheckRuleNames(const std::vector<std::string>& names) {
  if (names.empty()) return absl::OkStatus();
  std::vector<std::string_view> known;
  for (const SimplifierRuleInfo& rule : SimplifierRules()) {
    known.push_back(rule.name);
  }
  for (const std::string& name : names) {
    if (std::find(known.begin(), known.end(), name) == known.end()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "unknown simplifier rule '", name, "'", DidYouMean(name, known)));
    }
  }
  return absl::OkStatus();
}

// A fusion's or an asynchronous operation's body has a form that its maker
// relies on, and rules compute with static sizes.
bool MayRewrite(const HloComputation& computation,
                const std::vector<HloInstruction*>& instructions) {
  for (const HloInstruction* caller : computation.Callers()) {
    if (caller->opcode() == kFusion || caller->opcode() == kAsyncStart) {
      return false;
    }
  }
  // A dynamic array in a tuple matters only once it has been taken out.
  return std::all_of(instructions.begin(), instructions.end(),
                     [](const HloInstruction* instruction) {
                       return !instruction->shape().IsArray() ||
                              instruction->shape().IsStatic();
                     });
}

// Whether it carries an order, a placement or a meaning that a replacement
// would lose.
bool IsPinned(const HloInstruction& instruction) {
  return instruction.HasControlDependencies() ||
         instruction.Has(attr::kSharding) ||
         instruction.Has(attr::kUnknownFields) ||
         ((instruction.opcode() == kDot ||
           instruction.opcode() == kConvolution) &&
          !IsPlainProduct(instruction));
}

// Whether anything can tell which layout the instruction has.
bool LayoutIsObserved(const HloInstruction& instruction) {
  const HloComputation& computation = *instruction.parent();
  const HloModule& module = *computation.parent();
  const Layout* layout = instruction.shape().layout();
  if (module.is_scheduled() || (layout != nullptr && layout->details)) {
    return true;
  }
  if (instruction.IsRoot() && computation.IsEntry() &&
      !module.attributes().Has(attr::kEntryComputationLayout)) {
    return true;
  }
  return std::any_of(instruction.uses().begin(), instruction.uses().end(),
                     [](const HloUse& use) {
                       const HloOpcode opcode = use.user->opcode();
                       return opcode == kBitcast || opcode == kFusion ||
                              opcode == kCustomCall;
                     });
}

// Applies rules from a worklist. It starts as the computation's post-order.
// What a rewrite builds goes on top, so operands are always simplified before
// their users, and so do visited instructions whose surroundings it changed.
class Driver {
 public:
  Driver(const HloModule& module, const RuleTable& rules,
         const PassOptions& options)
      : rules_(rules),
        options_(options),
        rewrites_left_(kRewritesPerInstruction * module.InstructionCount()) {}

  absl::StatusOr<bool> Sweep(HloComputation& computation) {
    const std::vector<HloInstruction*> order = computation.PostOrder();
    if (!MayRewrite(computation, order)) return false;
    newest_id_ = -1;
    for (auto it = order.rbegin(); it != order.rend(); ++it) {
      newest_id_ = std::max(newest_id_, (*it)->id());
      Push(*it);
    }
    bool changed = false;
    while (!stack_.empty()) {
      HloInstruction* instruction = stack_.back();
      stack_.pop_back();
      queued_.erase(instruction);
      XL_ASSIGN_OR_RETURN(const bool rewritten, Visit(*instruction));
      changed |= rewritten;
    }
    if (changed) computation.SetOrder(computation.PostOrder());
    return changed;
  }

 private:
  void Push(HloInstruction* instruction) {
    if (queued_.insert(instruction).second) stack_.push_back(instruction);
  }

  bool IsEnabled(const Rule& rule) const {
    const std::vector<std::string>& disabled = options_.disabled_rules;
    return (rule.numerics == kExact || options_.fast_math) &&
           std::find(disabled.begin(), disabled.end(), rule.name) ==
               disabled.end();
  }

  absl::StatusOr<bool> Visit(HloInstruction& instruction) {
    if (instruction.removed() || IsPinned(instruction) ||
        (instruction.uses().empty() && !instruction.IsRoot())) {
      return false;
    }
    for (const HloInstruction* operand : instruction.operands()) {
      if (IsPinned(*operand)) return false;
    }
    const Domain domain = DomainOf(instruction.opcode() == kCompare
                                       ? instruction.operand(0)->shape()
                                       : instruction.shape());
    Builder b(instruction);
    for (const Rule* rule : rules_[static_cast<int>(instruction.opcode())]) {
      if ((rule->domain & domain) == 0 || !IsEnabled(*rule)) continue;
      HloInstruction* replacement = rule->rewrite(instruction, b);
      if (!b.status().ok()) {
        return Fault(*rule, instruction, b.status().message());
      }
      if (replacement == nullptr) continue;
      XL_ASSIGN_OR_RETURN(const bool replaced,
                          Replace(*rule, instruction, *replacement));
      if (replaced) return true;
    }
    return false;
  }

  // Returns false, and removes what the rule built, if the rewrite is refused.
  absl::StatusOr<bool> Replace(const Rule& rule, HloInstruction& old,
                               HloInstruction& replacement) {
    if (!replacement.shape().Compatible(old.shape())) {
      return Fault(rule, old,
                   absl::StrCat("it made ", replacement.shape().ToString(),
                                " of ", old.shape().ToString()));
    }
    HloComputation& computation = *old.parent();
    const std::vector<HloInstruction*> built = TakeBuilt(replacement);
    if (!SettleLayouts(old, replacement, built) ||
        (options_.allow_rewrite && !options_.allow_rewrite(rule.name, old))) {
      for (HloInstruction* instruction : built) {
        computation.RemoveInstruction(instruction);
      }
      return false;
    }
    if (--rewrites_left_ < 0) return Fault(rule, old, "rewriting does not end");

    for (const HloUse& use : old.uses()) Push(use.user);
    const std::vector<HloInstruction*> operands = old.operands();
    computation.ReplaceInstruction(&old, &replacement);
    // Many rules wait for an operand to have just one user.
    for (HloInstruction* operand : operands) {
      if (operand->removed() || operand->uses().size() > 2) continue;
      if (HloInstruction* user = operand->SoleUser();
          user != nullptr &&
          (built.empty() || user->id() < built.back()->id())) {
        Push(user);
      }
    }
    for (HloInstruction* instruction : built) Push(instruction);
    return true;
  }

  // The instructions that the last rule built, newest first.
  std::vector<HloInstruction*> TakeBuilt(HloInstruction& replacement) {
    std::vector<HloInstruction*> built;
    if (replacement.id() <= newest_id_) return built;
    absl::flat_hash_set<const HloInstruction*> seen;
    built.push_back(&replacement);
    for (size_t i = 0; i < built.size(); ++i) {
      for (HloInstruction* operand : built[i]->operands()) {
        if (operand->id() > newest_id_ && seen.insert(operand).second) {
          built.push_back(operand);
        }
      }
    }
    std::sort(built.begin(), built.end(),
              [](const HloInstruction* a, const HloInstruction* b) {
                return a->id() > b->id();
              });
    newest_id_ = replacement.id();
    return built;
  }

  // Gives new instructions layouts if `old` has one. Returns whether the
  // replacement then has a layout that the users of `old` can accept.
  static bool SettleLayouts(const HloInstruction& old,
                            HloInstruction& replacement,
                            const std::vector<HloInstruction*>& built) {
    if (old.shape().layout() != nullptr) {
      for (HloInstruction* instruction : built) {
        Shape shape = instruction->shape();
        if (!shape.IsArray() || shape.IsScalar()) continue;
        shape.set_layout(Layout::RowMajor(shape.rank()));
        instruction->set_shape(std::move(shape));
      }
    }
    if (replacement.shape() == old.shape() || !LayoutIsObserved(old)) {
      return true;
    }
    if (built.empty() || !old.shape().IsArray()) return false;
    replacement.set_shape(old.shape());
    return true;
  }

  static absl::Status Fault(const Rule& rule, const HloInstruction& instruction,
                            std::string_view cause) {
    return absl::InternalError(absl::StrCat(
        "simplifier rule '", rule.name, "' failed on ", instruction.name(),
        " in ", instruction.parent()->name(), ": ", cause));
  }

  const RuleTable& rules_;
  const PassOptions& options_;
  int64_t rewrites_left_;
  int64_t newest_id_ = -1;  // Anything newer was built by the current rule.
  std::vector<HloInstruction*> stack_;
  absl::flat_hash_set<const HloInstruction*> queued_;
};

absl::StatusOr<bool> Apply(HloModule& module, const RuleTable& rules,
                           const PassOptions& options) {
  const DefaultFloatMode float_mode;
  Driver driver(module, rules, options);
  // The worklist follows changes to direct neighbours. Rules that look further,
  // as far as a loop's caller, get their turn in another round.
  bool changed = false;
  for (bool again = true; again; changed |= again) {
    again = false;
    for (HloComputation* computation : module.PostOrder()) {
      XL_ASSIGN_OR_RETURN(const bool swept, driver.Sweep(*computation));
      again |= swept;
    }
  }
  return changed;
}

}  // namespace

Domain DomainOf(const Shape& shape) {
  if (!shape.IsArray()) return kNonArrays;
  if (shape.ElementCount() == 0) return kEmptyArrays;
  const PrimitiveType type = shape.element_type();
  if (type == PrimitiveType::kPred) return kPreds;
  if (IsInteger(type) && BitWidth(type) >= 4) return kIntegers;
  if (IsFloat(type) && BitWidth(type) >= 16) return kFloats;
  return kOtherArrays;
}

}  // namespace simplifier

absl::StatusOr<bool> SimplifyAlgebra(HloModule& module,
                                     const PassOptions& options) {
  XL_RETURN_IF_ERROR(simplifier::CheckRuleNames(options.disabled_rules));
  static const auto* const all = new simplifier::RuleTable(
      simplifier::TableOf([](const simplifier::Rule&) { return true; }));
  return simplifier::Apply(module, *all, options);
}

absl::StatusOr<bool> ApplySimplifierRules(
    HloModule& module, absl::Span<const std::string_view> names) {
  XL_RETURN_IF_ERROR(simplifier::CheckRuleNames({names.begin(), names.end()}));
  return simplifier::Apply(
      module, simplifier::TableOf([&](const simplifier::Rule& rule) {
        return std::ranges::count(names, rule.name) > 0;
      }),
      {});
}

std::vector<SimplifierRuleInfo> SimplifierRules() {
  std::vector<SimplifierRuleInfo> rules;
  for (const simplifier::Family& family : simplifier::kFamilies) {
    for (const simplifier::Rule& rule : family.rules()) {
      rules.push_back({family.name, rule.name, rule.summary,
                       rule.numerics == simplifier::Numerics::kRelaxed});
    }
  }
  return rules;
}

XLA_LITE_REGISTER_PASS("algsimp",
                       "Rewrites operations into cheaper or canonical forms.",
                       SimplifyAlgebra);

}  // namespace xla_lite
