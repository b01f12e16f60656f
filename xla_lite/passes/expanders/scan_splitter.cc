#include "xla_lite/passes/expanders/scan_splitter.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

// The longest line that is scanned in one go, and the blocks of a longer one.
constexpr int64_t kMaxLine = 1024;
constexpr int64_t kBlock = 64;

bool Rounds(const HloComputation& reducer) {
  return std::ranges::any_of(
      reducer.Instructions(), [](const HloInstruction* x) {
        return x->opcode() == kAdd || x->opcode() == kSubtract ||
               x->opcode() == kCall;
      });
}

bool IsZeroOrInfinite(const HloInstruction& x) {
  if (x.opcode() != kConstant || !x.Has(attr::kLiteral)) return false;
  const double value = x.Get(attr::kLiteral).GetDouble(0);
  return value == 0 || std::isinf(value);
}

class Splitter {
 public:
  Splitter(Builder& b, const HloInstruction& scan, bool reverse)
      : b_(b),
        initial_(scan.operand(1)),
        reducer_(scan.callee()),
        reverse_(reverse) {}

  HloInstruction* Scan(HloInstruction* x, int64_t d) {
    if (x == nullptr) return nullptr;
    const IntList sizes = x->shape().dimensions();
    if (sizes[d] <= kMaxLine) {
      Window window(sizes.size());
      window[d].size = sizes[d];
      (reverse_ ? window[d].padding_high : window[d].padding_low) =
          sizes[d] - 1;
      return b_.Op(kReduceWindow, {x, initial_},
                   AttributeMap().Set(attr::kWindow, window), {reducer_});
    }
    const int64_t blocks = CeilDiv(sizes[d], kBlock);
    const int64_t spare = blocks * kBlock - sizes[d];
    IntList outer = sizes;
    outer[d] = blocks;
    IntList split = outer;
    split.insert(split.begin() + d + 1, kBlock);
    IntList padded = sizes;
    padded[d] += spare;

    HloInstruction* within =
        Scan(b_.Reshape(Resize(x, d, 0, spare), split), d + 1);
    HloInstruction* totals = b_.Reshape(
        SliceAt(b_, within, d + 1, reverse_ ? 0 : kBlock - 1), outer);
    HloInstruction* before =
        b_.Broadcast(Resize(Scan(totals, d), d, 1, -1), split,
                     OtherDimensions(std::ssize(split), {d + 1}));
    HloInstruction* all = b_.Op(
        kMap, {before, within},
        AttributeMap().Set(attr::kDimensions, Sequence(std::ssize(split))),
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
};

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  const std::optional<ScanDimension> scan = AsScan(op);
  if (!scan || !IsFloat(op.element_type()) ||
      op.shape().dimension(scan->dimension) <= kMaxLine ||
      IsSum(*op.callee()) || !Rounds(*op.callee()) || op.HasSideEffect() ||
      !IsZeroOrInfinite(*op.operand(1)) ||
      op.operand(0)->element_type() != op.element_type() ||
      op.callee()->root()->element_type() != op.element_type())
    return nullptr;
  return Splitter(b, op, scan->reverse).Scan(op.operand(0), scan->dimension);
}

}  // namespace

absl::StatusOr<bool> SplitScans(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "scan-splitter", "Splits long cumulative operations that round into trees.",
    SplitScans);

}  // namespace xla_lite
