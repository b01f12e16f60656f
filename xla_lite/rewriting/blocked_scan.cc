#include "xla_lite/rewriting/blocked_scan.h"

#include <cstdint>
#include <optional>

#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

class Splitter {
 public:
  Splitter(Builder& b, const HloInstruction& scan, bool reverse,
           ScanBlocks blocks)
      : b_(b),
        initial_(scan.operand(1)),
        reducer_(scan.callee()),
        reverse_(reverse),
        max_line_(blocks.max_line),
        block_(blocks.block) {}

  HloInstruction* Scan(HloInstruction* x, int64_t d) {
    if (x == nullptr) return nullptr;
    const IntList sizes = x->shape().dimensions();
    if (sizes[d] <= max_line_) {
      Window window(sizes.size());
      window[d].size = sizes[d];
      (reverse_ ? window[d].padding_high : window[d].padding_low) =
          sizes[d] - 1;
      return b_.Op(kReduceWindow, {x, initial_},
                   AttributeMap().Set(attr::kWindow, window), {reducer_});
    }
    const int64_t blocks = CeilDiv(sizes[d], block_);
    const int64_t spare = blocks * block_ - sizes[d];
    IntList outer = sizes;
    outer[d] = blocks;
    IntList split = outer;
    split.insert(split.begin() + d + 1, block_);
    IntList padded = sizes;
    padded[d] += spare;

    HloInstruction* within =
        Scan(b_.Reshape(Resize(x, d, 0, spare), split), d + 1);
    HloInstruction* totals = b_.Reshape(
        SliceAt(b_, within, d + 1, reverse_ ? 0 : block_ - 1), outer);
    HloInstruction* before =
        b_.Broadcast(Resize(Scan(totals, d), d, 1, -1), split,
                     OtherDimensions(std::ssize(split), {d + 1}));
    HloInstruction* all =
        ReducerIdentity(*reducer_)
            ? b_.Op(reducer_->root()->opcode(), {before, within})
            : b_.Op(kMap, {before, within},
                    AttributeMap().Set(attr::kDimensions,
                                       Sequence(std::ssize(split))),
                    {reducer_});
    return Resize(b_.Reshape(all, padded), d, 0, -spare);
  }

 private:
  // Pads or cuts the end of a line where the scan starts, and the other.
  HloInstruction* Resize(HloInstruction* x, int64_t d, int64_t first,
                         int64_t last) {
    if (x == nullptr || (first == 0 && last == 0)) return x;
    Padding padding(x->shape().rank());
    padding[d] = reverse_ ? PaddingDimension{last, first}
                          : PaddingDimension{first, last};
    return b_.Pad(x, initial_, padding);
  }

  Builder& b_;
  HloInstruction* initial_;
  HloComputation* reducer_;
  bool reverse_;
  int64_t max_line_;
  int64_t block_;
};

}  // namespace

HloInstruction* ScanInBlocks(Builder& b, const HloInstruction& scan,
                             ScanBlocks blocks) {
  const std::optional<ScanDimension> line = AsScan(scan);
  if (!line) return nullptr;
  return Splitter(b, scan, line->reverse, blocks)
      .Scan(scan.operand(0), line->dimension);
}

}  // namespace xla_lite
