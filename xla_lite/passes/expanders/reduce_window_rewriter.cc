#include "xla_lite/passes/expanders/reduce_window_rewriter.h"

#include <algorithm>
#include <optional>

#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

// In how many windows an element must lie for each rewrite to pay.
constexpr int64_t kMinSeparated = 25;
constexpr int64_t kMinScanned = 48;

bool MayRegroup(const HloInstruction& op, HloOpcode reducer) {
  const PrimitiveType type = op.element_type();
  if (op.operand(0)->element_type() != type ||
      op.callee()->root()->element_type() != type || IsComplex(type))
    return false;
  if (reducer == kMaximum || reducer == kMinimum || reducer == kAnd ||
      reducer == kOr)
    return true;
  const HloInstruction& initial = *op.operand(1);
  return (reducer == kAdd || reducer == kMultiply) &&
         initial.opcode() == kConstant && initial.Has(attr::kLiteral) &&
         initial.Get(attr::kLiteral).GetDouble(0) == (reducer == kAdd ? 0 : 1);
}

int64_t Overlap(const WindowDimension& w, int64_t outputs) {
  return std::min(CeilDiv(w.size, w.stride), outputs);
}

bool IsWorthScanning(const WindowDimension& w, int64_t size, int64_t outputs) {
  return w.base_dilation == 1 && w.window_dilation == 1 &&
         size >= kMinScanned &&
         std::min(w.padding_low, w.padding_high) > -size &&
         Overlap(w, outputs) >= kMinScanned;
}

// Reduces windows along one dimension at a time.
class LineReducer {
 public:
  LineReducer(Builder& b, const HloInstruction& op, HloOpcode reducer)
      : b_(b), op_(op), reducer_(reducer) {}

  HloInstruction* Reduce(HloInstruction* x, int64_t d) {
    const WindowDimension& w = op_.Get(attr::kWindow)[d];
    if (x == nullptr || w == WindowDimension()) return x;
    const int64_t size = x->shape().dimension(d), low = w.padding_low,
                  high = w.padding_high;
    if (!IsWorthScanning(w, size, op_.shape().dimension(d)))
      return Plain(x, d, w);
    const int64_t count =
        size + low + high - w.size + 1;  // With a stride of 1.
    const auto take = [&](HloInstruction* all, int64_t first) {
      if (all == nullptr ||
          (w.stride == 1 && all->shape().dimension(d) == count))
        return all;
      return b_.SliceInDimension(all, d, {first, first + count, w.stride});
    };
    if (count - 1 <= low) {
      const int64_t first_end = w.size - 1 - low;
      return take(
          Scan(Pad(x, d, std::max<int64_t>(-first_end, 0), high), d, false),
          std::max<int64_t>(first_end, 0));
    }
    if (count - 1 <= high)
      return take(Scan(Pad(x, d, low, std::max<int64_t>(high + 1 - w.size, 0)),
                       d, true),
                  0);

    IntList line = x->shape().dimensions(), blocks = line;
    line[d] = RoundUp(count + w.size, w.size);
    blocks[d] = w.size;
    blocks.insert(blocks.begin() + d, line[d] / w.size);
    x = b_.Reshape(Pad(x, d, low, line[d] - size - low), blocks);
    HloInstruction* ends = take(b_.Reshape(Scan(x, d + 1, true), line), 0);
    HloInstruction* starts =
        b_.Reshape(Scan(Pad(x, d + 1, 1, -1), d + 1, false), line);
    return b_.Binary(reducer_, ends, take(starts, w.size));
  }

 private:
  HloInstruction* Plain(HloInstruction* x, int64_t d,
                        const WindowDimension& w) {
    Window window(x->shape().rank());
    window[d] = w;
    return b_.Op(kReduceWindow, {x, op_.operand(1)},
                 AttributeMap().Set(attr::kWindow, window), {op_.callee()});
  }

  HloInstruction* Scan(HloInstruction* x, int64_t d, bool reverse) {
    if (x == nullptr) return nullptr;
    WindowDimension w = {.size = x->shape().dimension(d)};
    (reverse ? w.padding_high : w.padding_low) = w.size - 1;
    return Plain(x, d, w);
  }

  HloInstruction* Pad(HloInstruction* x, int64_t d, int64_t low, int64_t high) {
    if (x == nullptr || (low == 0 && high == 0)) return x;
    Padding padding(x->shape().rank());
    padding[d] = {low, high};
    return b_.Pad(x, op_.operand(1), padding);
  }

  Builder& b_;
  const HloInstruction& op_;
  HloOpcode reducer_;
};

absl::StatusOr<HloInstruction*> Rewrite(HloInstruction& op, Builder& b) {
  if (op.opcode() != kReduceWindow || !op.shape().IsArray() ||
      op.shape().ElementCount() == 0 ||
      op.operand(0)->shape().ElementCount() == 0 || op.HasSideEffect() ||
      AsScan(op))
    return nullptr;
  const std::optional<HloOpcode> reducer = ReducerOpcode(*op.callee());
  if (!reducer || !MayRegroup(op, *reducer)) return nullptr;
  const IntList& sizes = op.operand(0)->shape().dimensions();
  int64_t overlap = 1, most = 1;
  bool scans = false;
  for (int64_t d = 0; d < op.shape().rank(); ++d) {
    const WindowDimension& w = op.Get(attr::kWindow)[d];
    overlap *= Overlap(w, op.shape().dimension(d));
    most = std::max(most, Overlap(w, op.shape().dimension(d)));
    scans |= IsWorthScanning(w, sizes[d], op.shape().dimension(d));
  }
  if (!scans && (overlap < kMinSeparated || overlap == most)) return nullptr;

  // What shrinks the array goes first, so that no step's result is the largest.
  IntList order = Sequence(op.shape().rank());
  std::ranges::stable_partition(
      order, [&](int64_t d) { return op.shape().dimension(d) < sizes[d]; });
  LineReducer lines(b, op, *reducer);
  HloInstruction* x = op.operand(0);
  for (const int64_t d : order) x = lines.Reduce(x, d);
  return x;
}

}  // namespace

absl::StatusOr<bool> RewriteReduceWindows(HloModule& module) {
  return ExpandInstructions(module, Rewrite);
}

XLA_LITE_REGISTER_PASS(
    "reduce-window-rewriter",
    "Turns large windows into one for each dimension, and into scans.",
    RewriteReduceWindows);

}  // namespace xla_lite
