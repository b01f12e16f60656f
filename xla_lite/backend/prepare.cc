#include "xla_lite/backend/prepare.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/dynamic/dynamic_padder.h"
#include "xla_lite/passes/shape_specializer.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite {

namespace {

absl::Status CheckOptions(const CompileOptions& options) {
  if (PlatformName(options.platform).empty())
    return absl::InvalidArgumentError("the platform is not one of Platform's");
  const int bits = options.vector_bits;
  if (bits != 0 && bits != 128 && bits != 256 && bits != 512) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected vector_bits of 128, 256 or 512, got ", bits));
  }
  if (options.memory_limit.value_or(0) < 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "expected a memory_limit of at least 0, got ", *options.memory_limit));
  }
  return absl::OkStatus();
}

// Where there is only one replica or partition, its number is folded to 0
// instead.
void ReadRanksFromContext(HloModule& module) {
  const bool has_replicas = module.attributes().Get(attr::kReplicaCount) > 1;
  const bool has_partitions = module.attributes().Get(attr::kNumPartitions) > 1;
  if (!has_replicas && !has_partitions) return;
  for (HloComputation* computation : module.Computations()) {
    for (HloInstruction* rank : computation->Instructions()) {
      const bool is_replica = rank->opcode() == HloOpcode::kReplicaId;
      if (is_replica
              ? !has_replicas
              : rank->opcode() != HloOpcode::kPartitionId || !has_partitions)
        continue;
      computation->ReplaceInstruction(
          rank,
          computation->AddInstruction(
              HloOpcode::kCustomCall, rank->shape(), {},
              AttributeMap().Set(attr::kCustomCallTarget,
                                 std::string(is_replica ? kReplicaTarget
                                                        : kPartitionTarget))));
    }
    computation->SetOrder(computation->PostOrder());
  }
}

}  // namespace

absl::Status PrepareToCompile(HloModule& module,
                              const CompileOptions& options) {
  XL_RETURN_IF_ERROR(CheckOptions(options));
  if (module.entry() != nullptr) module.RemoveUnreachableComputations();
  XL_RETURN_IF_ERROR(VerifyModule(module, {.runnable = true}));
  XL_ASSIGN_OR_RETURN(const bool is_refined, RefineShapes(module));
  XL_ASSIGN_OR_RETURN(const bool is_padded, PadDynamicShapes(module));
  if (is_refined || is_padded)
    XL_RETURN_IF_ERROR(VerifyModule(module, {.runnable = true}));
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      XL_RETURN_IF_ERROR(CheckComplete(*instruction));
    }
  }
  if (options.platform == Platform::kCpu ||
      options.platform == Platform::kInterpreter)
    ReadRanksFromContext(module);
  return absl::OkStatus();
}

PipelineOptions PipelineOptionsFor(const CompileOptions& options) {
  return {.pass_options = {.fast_math = options.fast_math,
                           .disabled_rules = options.disabled_rules,
                           .memory_limit = options.memory_limit},
          .dump_to = options.dump_to};
}

}  // namespace xla_lite
