#include "xla_lite/rewriting/windows.h"

#include <cstddef>
#include <cstdint>

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

IntList WindowExtents(const HloInstruction& scatter) {
  const int64_t rank = scatter.operand(0)->shape().rank();
  const IntList spanned =
      OtherDimensions(rank, scatter.Get(attr::kInsertedWindowDims),
                      scatter.Get(attr::kInputBatchingDims));
  IntList extents(rank, 1);
  for (size_t i = 0; i < spanned.size(); ++i)
    extents[spanned[i]] = scatter.operands().back()->shape().dimension(
        scatter.Get(attr::kUpdateWindowDims)[i]);
  return extents;
}

HloInstruction* UpdatesToWindows(Builder& b, const HloInstruction& scatter,
                                 HloInstruction* updates) {
  const IntList& within = scatter.Get(attr::kUpdateWindowDims);
  const IntList batch = OtherDimensions(updates->shape().rank(), within);
  return b.Reshape(b.Transpose(updates, Join(batch, within)),
                   Join({Product(Pick(updates->shape().dimensions(), batch))},
                        WindowExtents(scatter)));
}

HloInstruction* WindowsToResult(Builder& b, const HloInstruction& gather,
                                HloInstruction* windows) {
  const IntList& within = gather.Get(attr::kOffsetDims);
  const IntList order =
      Join(OtherDimensions(gather.shape().rank(), within), within);
  return b.Transpose(
      b.Reshape(windows, Pick(gather.shape().dimensions(), order)),
      InversePermutation(order));
}

}  // namespace xla_lite
