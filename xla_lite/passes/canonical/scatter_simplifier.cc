#include "xla_lite/passes/canonical/scatter_simplifier.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/index_vectors.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/rewriting/windows.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Simplify(HloInstruction& scatter, Builder& b) {
  IndexVectors indices(scatter);
  const int64_t count = scatter.operand_count() / 2;
  const int64_t rank = scatter.operand(0)->shape().rank();
  const IntList within = OtherDimensions(rank + 1, {0});
  if (indices.value->shape().rank() == 2 && indices.vector_dimension == 1 &&
      IsIdentityPermutation(indices.targets) &&
      scatter.Get(attr::kUpdateWindowDims) == within)
    return nullptr;
  Instructions operands = scatter.operands();
  if (IsEmptyArray(operands[0]->shape()) ||
      IsEmptyArray(operands.back()->shape()))
    return scatter.shape().IsTuple()
               ? b.Tuple(InstructionSpan(operands).first(count))
               : operands[0];
  indices.Flatten(b);
  const IntList order =
      Join(indices.targets, OtherDimensions(rank, indices.targets));
  operands[count] = indices.value;
  for (int64_t i = 0; i < count; ++i) {
    operands[i] = b.Transpose(operands[i], order);
    HloInstruction*& updates = operands[count + 1 + i];
    updates = b.Transpose(UpdatesToWindows(b, scatter, updates),
                          Join({0}, Pick(within, order)));
  }
  HloInstruction* plain =
      b.Op(HloOpcode::kScatter, operands,
           AttributeMap()
               .Set(attr::kUpdateWindowDims, within)
               .Set(attr::kScatterDimsToOperandDims,
                    Sequence(std::ssize(indices.targets)))
               .Set(attr::kIndexVectorDim, 1)
               .CopyFrom(scatter.attributes(), attr::kUniqueIndices),
           scatter.called_computations());
  if (!scatter.shape().IsTuple())
    return b.Transpose(plain, InversePermutation(order));
  Instructions results;
  for (int64_t i = 0; i < count; ++i)
    results.push_back(
        b.Transpose(b.GetTupleElement(plain, i), InversePermutation(order)));
  return b.Tuple(results);
}

}  // namespace

absl::StatusOr<bool> SimplifyScatters(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kScatter, Simplify);
}

XLA_LITE_REGISTER_PASS("scatter_simplifier", "Gives scatters one plain form.",
                       SimplifyScatters);

}  // namespace xla_lite
