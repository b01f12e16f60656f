#include "gpu/library/epilogue_fusion.h"

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "gpu/emitters/plan.h"
#include "gpu/library/dot_canonicalizer.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pass.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/fusion/outline.h"

namespace xla_lite::gpu {
namespace {

using enum HloOpcode;

struct Epilogue {
  int64_t product = -1;  // Operands of the loop.
  int64_t bias = -1;
  bool relu = false;
};

bool IsZeros(const HloInstruction& x) {
  return x.opcode() == kBroadcast && x.operand(0)->shape().IsScalar() &&
         x.operand(0)->Has(attr::kLiteral) &&
         x.operand(0)->Get(attr::kLiteral).GetBits(0) == 0;
}

std::optional<Epilogue> EpilogueOf(const HloInstruction& loop) {
  if (loop.opcode() != kFusion || loop.element_type() != PrimitiveType::kF32 ||
      loop.shape().rank() == 0)
    return std::nullopt;
  Epilogue epilogue;
  const HloInstruction* x = loop.callee()->root();
  if (x->opcode() == kMaximum &&
      (IsZeros(*x->operand(0)) || IsZeros(*x->operand(1)))) {
    epilogue.relu = true;
    x = x->operand(IsZeros(*x->operand(0)));
  }
  if (x->opcode() == kAdd) {
    const bool is_bias_first = x->operand(0)->opcode() == kBroadcast;
    const HloInstruction& spread = *x->operand(!is_bias_first);
    if (spread.opcode() != kBroadcast ||
        spread.operand(0)->opcode() != kParameter ||
        spread.Get(attr::kDimensions) != IntList{loop.shape().rank() - 1})
      return std::nullopt;
    epilogue.bias = spread.operand(0)->Get(attr::kParameterNumber);
    x = x->operand(is_bias_first);
  }
  if (x->opcode() != kParameter || x->IsRoot()) return std::nullopt;
  epilogue.product = x->Get(attr::kParameterNumber);
  return epilogue;
}

bool CanTake(const HloInstruction& loop, const Epilogue& epilogue) {
  const HloInstruction& dot = *loop.operand(epilogue.product);
  if (dot.opcode() != kDot || dot.SoleUser() != &loop ||
      dot.HasControlDependencies() || loop.HasControlDependencies() ||
      epilogue.bias == epilogue.product)
    return false;
  const std::optional<Gemm> gemm = AsGemm(dot);
  return gemm && gemm->batch == 1 &&
         gemm->n == loop.shape().dimensions().back();
}

}  // namespace

absl::StatusOr<bool> FuseEpilogues(HloModule& module,
                                   const PassOptions& options) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    for (HloInstruction* loop : computation->PostOrder()) {
      const std::optional<Epilogue> epilogue =
          loop->removed() ? std::nullopt : EpilogueOf(*loop);
      if (!epilogue || (epilogue->relu && !options.fast_math) ||
          !CanTake(*loop, *epilogue))
        continue;
      ReplaceOutputs({loop},
                     Outline(FusionKind::kOutput,
                             {loop->operand(epilogue->product), loop}, {loop}));
      changed = true;
    }
  }
  return changed;
}

std::optional<Plan> PlanEpilogueFusion(const HloInstruction& fusion) {
  if (fusion.Get(attr::kFusionKind) != FusionKind::kOutput) return std::nullopt;
  const HloInstruction& loop = *fusion.callee()->root();
  const std::optional<Epilogue> epilogue = EpilogueOf(loop);
  if (!epilogue || !CanTake(loop, *epilogue)) return std::nullopt;
  const HloInstruction& dot = *loop.operand(epilogue->product);
  const auto buffer = [](const HloInstruction* parameter) {
    return PlanBuffer{parameter->Get(attr::kParameterNumber)};
  };
  PlannedGemm planned = {AsGemm(dot).value_or(Gemm()),
                         buffer(dot.operand(0)),
                         buffer(dot.operand(1)),
                         {fusion.operand_count()}};
  planned.gemm.relu = epilogue->relu;
  if (epilogue->bias >= 0) planned.bias = buffer(loop.operand(epilogue->bias));
  return Plan{{planned}};
}

XLA_LITE_REGISTER_PASS("gpu-epilogue-fusion", "Has cuBLASLt add biases.",
                       FuseEpilogues);

}  // namespace xla_lite::gpu
