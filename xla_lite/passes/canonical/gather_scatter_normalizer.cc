#include "xla_lite/passes/canonical/gather_scatter_normalizer.h"

#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/index_vectors.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

absl::StatusOr<HloInstruction*> Normalize(HloInstruction& op, Builder& b) {
  if (op.opcode() != kGather && op.opcode() != kScatter) return nullptr;
  IndexVectors indices(op);
  if (indices.operand_batching.empty()) return nullptr;
  indices.Unbatch(b);
  const bool gathers = op.opcode() == kGather;
  AttributeMap attributes = op.attributes();
  attributes
      .Set(gathers ? attr::kStartIndexMap : attr::kScatterDimsToOperandDims,
           indices.targets)
      .Set(gathers ? attr::kCollapsedSliceDims : attr::kInsertedWindowDims,
           indices.collapsed)
      .Erase(gathers ? attr::kOperandBatchingDims : attr::kInputBatchingDims)
      .Erase(gathers ? attr::kStartIndicesBatchingDims
                     : attr::kScatterIndicesBatchingDims)
      .Erase(attr::kIndicesAreSorted);
  std::vector<HloInstruction*> operands = op.operands();
  operands[operands.size() / 2] = indices.value;
  return b.Op(op.opcode(), op.shape(), operands, attributes,
              op.called_computations());
}

}  // namespace

absl::StatusOr<bool> NormalizeBatchedIndices(HloModule& module) {
  return ExpandInstructions(module, Normalize);
}

XLA_LITE_REGISTER_PASS(
    "batched_gather_scatter_normalizer",
    "Turns the batching dimensions of gathers and scatters into indices.",
    NormalizeBatchedIndices);

}  // namespace xla_lite
