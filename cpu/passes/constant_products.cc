#include "cpu/passes/constant_products.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "cpu/dot/dot_kernel.h"
#include "cpu/dot/plan_dot.h"
#include "cpu/runtime/kernel.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/runtime/thread_pool.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite::cpu {
namespace {

absl::StatusOr<HloInstruction*> Fold(HloInstruction& dot, Builder& b) {
  int64_t stored = 0;
  for (const HloInstruction* operand : dot.operands()) {
    if (!operand->Has(attr::kLiteral)) return nullptr;
    stored += operand->shape().ByteSize();
  }
  if (!IsLibraryDot(dot) || dot.shape().ByteSize() > stored) return nullptr;
  XL_ASSIGN_OR_RETURN(const DotPlan plan, PlanDot(dot));
  // Wider vectors would make the bits depend on the machine that compiles.
  const std::unique_ptr<RowKernel> kernel = MakeDotKernel(plan, 256);
  const ScratchSize size = kernel->scratch();
  const int64_t shared = RoundUp(size.shared, 64);
  XL_ASSIGN_OR_RETURN(
      Literal scratch,
      Literal::Zeros(Shape(PrimitiveType::kU8, {shared + size.per_thread})));
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(dot.shape()));
  const auto elements = [&](int64_t i) {
    return const_cast<std::byte*>(dot.operand(i)->Get(attr::kLiteral).data());
  };
  void* const buffers[] = {elements(0), elements(1), result.mutable_data()};
  ThreadPool pool(1);
  kernel->Run(buffers, {&pool, scratch.mutable_data(),
                        scratch.mutable_data() + shared, size.per_thread});
  return b.Constant(std::move(result));
}

}  // namespace

absl::StatusOr<bool> FoldConstantProducts(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kDot, Fold);
}

XLA_LITE_REGISTER_PASS("cpu-constant-products",
                       "Computes dots of large constants once.",
                       FoldConstantProducts);

}  // namespace xla_lite::cpu
