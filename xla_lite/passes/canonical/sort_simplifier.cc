#include "xla_lite/passes/canonical/sort_simplifier.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {
namespace {

bool Simplify(HloInstruction* sort) {
  if (!sort->shape().IsTuple() || sort->uses().empty() ||
      !IsOnlyReadByElement(*sort) || TouchesControlDependency(*sort))
    return false;
  std::vector<bool> keep(sort->operand_count());
  for (const HloUse& use : sort->uses())
    keep[use.user->Get(attr::kIndex)] = true;
  for (const HloInstruction* parameter : sort->callee()->parameters()) {
    if (!parameter->uses().empty() || parameter->IsRoot() ||
        parameter->HasControlDependencies())
      keep[parameter->Get(attr::kParameterNumber) / 2] = true;
  }
  if (std::ranges::count(keep, false) == 0) return false;

  const std::vector<HloInstruction*> all = sort->operands();
  std::vector<HloInstruction*> operands;
  std::vector<bool> ignored;
  for (size_t i = 0; i < keep.size(); ++i) {
    if (keep[i]) operands.push_back(all[i]);
    ignored.insert(ignored.end(), 2, !keep[i]);
  }
  OwnCallee(sort, 0)->RemoveParameters(ignored);
  sort->SetOperands(operands);
  DropTupleElements(sort, keep);
  if (operands.size() == 1) {
    sort->set_shape(sort->shape().tuple_shape(0));
    for (HloInstruction* reader : sort->Users())
      sort->parent()->ReplaceInstruction(reader, sort);
  }
  for (HloInstruction* operand : all) sort->parent()->RemoveIfUnused(operand);
  return true;
}

}  // namespace

absl::StatusOr<bool> SimplifySorts(HloModule& module) {
  return RewriteUntilStable(module, HloOpcode::kSort, Simplify);
}

XLA_LITE_REGISTER_PASS("simplify-sorts", "Drops unused operands of sorts.",
                       SimplifySorts);

}  // namespace xla_lite
