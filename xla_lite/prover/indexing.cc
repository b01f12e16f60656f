#include "xla_lite/prover/indexing.h"

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite::prover {

absl::StatusOr<IntList> MovedFrom(const HloInstruction& op, int64_t count,
                                  absl::Span<const Literal> indices) {
  HloModule module("positions");
  HloComputation* computation = module.AddComputation("positions");
  std::vector<Literal> values;
  std::vector<HloInstruction*> operands;
  int64_t next = 0;
  for (int64_t i = 0; i < op.operand_count(); ++i) {
    const Shape& shape = op.operand(i)->shape();
    operands.push_back(computation->AddParameter(
        i < count ? shape.WithElementType(PrimitiveType::kS64) : shape));
    if (i >= count) {
      values.push_back(indices[i - count]);
      continue;
    }
    XL_ASSIGN_OR_RETURN(values.emplace_back(),
                        Literal::Zeros(operands[i]->shape()));
    for (int64_t& position : values.back().mutable_values<int64_t>())
      position = next++;
  }
  XL_ASSIGN_OR_RETURN(
      const Literal moved,
      InterpretInstruction(
          *computation->AddInstruction(
              op.opcode(), op.shape().WithElementType(PrimitiveType::kS64),
              operands, op.attributes()),
          values));
  return IntList(moved.values<int64_t>().begin(),
                 moved.values<int64_t>().end());
}

std::vector<Tap> TapsOf(const Window& window, IntSpan sizes, IntSpan index) {
  std::vector<Tap> taps = {Tap()};
  for (size_t d = 0; d < window.size(); ++d) {
    const WindowDimension& w = window[d];
    std::vector<Tap> longer;
    for (const Tap& tap : taps) {
      for (int64_t k = 0; k < w.size; ++k) {
        const int64_t dilated =
            index[d] * w.stride + k * w.window_dilation - w.padding_low;
        if (dilated < 0 || dilated % w.base_dilation != 0 ||
            dilated / w.base_dilation >= sizes[d])
          continue;
        longer.push_back(
            {Join(tap.in_array, {dilated / w.base_dilation}),
             Join(tap.in_window, {w.reversed ? w.size - 1 - k : k})});
      }
    }
    taps = std::move(longer);
  }
  return taps;
}

int64_t PositionOf(IntSpan index, IntSpan sizes) {
  int64_t position = 0;
  for (size_t d = 0; d < sizes.size(); ++d)
    position = position * sizes[d] + index[d];
  return position;
}

void ForEachIndex(IntSpan sizes,
                  absl::FunctionRef<void(const IntList&)> visit) {
  if (Product(sizes) == 0) return;
  IntList index(sizes.size());
  do {
    visit(index);
  } while (NextIndex(sizes, index));
}

}  // namespace xla_lite::prover
