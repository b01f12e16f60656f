#include "xla_lite/passes/lowering/tree_reduction_rewriter.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

HloInstruction* Shorten(HloInstruction& reduce, Builder& b, int64_t size) {
  HloInstruction* x = reduce.operand(0);
  const std::optional<Literal> identity = ReducerIdentity(*reduce.callee());
  if (!identity || reduce.operand_count() != 2 ||
      x->element_type() != identity->shape().element_type() ||
      IsEmptyArray(x->shape()))
    return nullptr;
  while (x != nullptr &&
         std::ranges::any_of(reduce.Get(attr::kDimensions), [&](int64_t d) {
           return x->shape().dimension(d) > size;
         })) {
    Window window(x->shape().rank());
    for (const int64_t d : reduce.Get(attr::kDimensions)) {
      const int64_t length = x->shape().dimension(d);
      const int64_t step = std::min(length, size);
      const int64_t spare = RoundUp(length, step) - length;
      window[d] = {.size = step,
                   .stride = step,
                   .padding_low = spare / 2,
                   .padding_high = spare - spare / 2};
    }
    x = b.Op(HloOpcode::kReduceWindow, {x, b.Constant(*identity)},
             AttributeMap().Set(attr::kWindow, window), {reduce.callee()});
  }
  return x == reduce.operand(0)
             ? nullptr
             : Rebuild(b, reduce, reduce.shape(), {x, reduce.operand(1)});
}

}  // namespace

absl::StatusOr<bool> RewriteTreeReductions(
    HloModule& module, const TreeReductionOptions& options) {
  if (options.window < 2)
    return absl::InvalidArgumentError(
        "the window of tree_reduction_rewriter must be at least 2");
  return ExpandOpcode(module, HloOpcode::kReduce,
                      [&](HloInstruction& reduce, Builder& b) {
                        return Shorten(reduce, b, options.window);
                      });
}

XLA_LITE_REGISTER_PASS("tree_reduction_rewriter",
                       "Rewrites long reductions as trees of windows.",
                       RewriteTreeReductions);

}  // namespace xla_lite
