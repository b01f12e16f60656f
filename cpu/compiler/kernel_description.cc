#include "cpu/compiler/kernel_description.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/diagnostics.h"

namespace xla_lite::cpu {
namespace {

constexpr size_t kOperationsShown = 4;

void CollectOperations(const HloInstruction& instruction,
                       std::vector<const HloInstruction*>& operations) {
  using enum HloOpcode;
  const HloOpcode opcode = instruction.opcode();
  if (opcode == kFusion) {
    for (const HloInstruction* fused : instruction.callee()->Instructions())
      CollectOperations(*fused, operations);
  } else if (opcode != kParameter && opcode != kConstant && opcode != kTuple &&
             opcode != kGetTupleElement) {
    operations.push_back(&instruction);
  }
}

// Dots and reductions say the most about a kernel, and a broadcast the least.
int64_t Importance(const HloInstruction* operation) {
  if (operation->opcode() == HloOpcode::kBitcast ||
      operation->opcode() == HloOpcode::kReshape ||
      operation->opcode() == HloOpcode::kBroadcast)
    return 0;
  const OperationKind kind = KindOf(*operation);
  if (kind == OperationKind::kOpaque) return 1001;
  return IsPointwise(kind)
             ? (kind == OperationKind::kMove ? 2 : ElementCost(*operation))
             : 1000;
}

}  // namespace

Profile::Kernel DescribeKernel(const HloInstruction& instruction,
                               const CostAnalysis& costs) {
  const Cost cost = costs.Of(instruction);
  Profile::Kernel kernel = {
      .name = instruction.name(),
      .operation = instruction.shape().Leaves()[0].ToString(false),
      .flops = cost.flops,
      .bytes = cost.bytes};
  std::vector<const HloInstruction*> operations;
  CollectOperations(instruction, operations);
  std::ranges::stable_sort(operations, std::ranges::greater(), Importance);
  std::vector<std::string_view> names;
  for (const HloInstruction* operation : operations) {
    if (operation->location().line > 0)
      kernel.lines.push_back(operation->location().line);
    if (kernel.source.empty()) kernel.source = SourceOf(*operation);
    const std::string_view name = OpcodeName(operation->opcode());
    if (names.size() == kOperationsShown || std::ranges::count(names, name) > 0)
      continue;
    kernel.operation.append(names.empty() ? " " : ", ").append(name);
    names.push_back(name);
  }
  std::ranges::sort(kernel.lines);
  kernel.lines.erase(std::unique(kernel.lines.begin(), kernel.lines.end()),
                     kernel.lines.end());
  return kernel;
}

}  // namespace xla_lite::cpu
