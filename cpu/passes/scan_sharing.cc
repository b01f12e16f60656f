#include "cpu/passes/scan_sharing.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/blocked_scan.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite::cpu {
namespace {

// A few microseconds of work. A block may be up to kBlockRange times shorter.
constexpr int64_t kMaxBlock = 4096;
constexpr int64_t kBlockRange = 64;
constexpr int64_t kMinBlocks = 4;

bool MayBeRegrouped(const HloInstruction& scan) {
  const PrimitiveType type = scan.element_type();
  const HloInstruction& initial = *scan.operand(1);
  const HloInstruction& step = *scan.callee()->root();
  const std::optional<Literal> identity = ReducerIdentity(*scan.callee());
  return identity && scan.operand(0)->element_type() == type &&
         step.element_type() == type &&
         !(step.opcode() == HloOpcode::kMultiply &&
           (IsFloat(type) || IsComplex(type))) &&
         initial.opcode() == HloOpcode::kConstant &&
         initial.Has(attr::kLiteral) &&
         initial.Get(attr::kLiteral).GetComplex(0) == identity->GetComplex(0);
}

HloInstruction* Share(const HloInstruction& scan, Builder& b,
                      int64_t min_length) {
  const std::optional<ScanDimension> line = AsScan(scan);
  if (!line || !scan.shape().IsArray()) return nullptr;
  const int64_t length = scan.shape().dimension(line->dimension);
  if (length < min_length || length != scan.shape().ElementCount() ||
      !MayBeRegrouped(scan))
    return nullptr;
  const int64_t longest = std::min(kMaxBlock, min_length / kMinBlocks);
  for (int64_t block = longest; block > 1 && block * kBlockRange >= longest;
       --block) {
    if (length % block == 0)
      return ScanInBlocks(b, scan,
                          {.max_line = min_length - 1, .block = block});
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<bool> ShareScans(HloModule& module,
                                const ScanSharingOptions& options) {
  if (options.min_length < kMinBlocks * kMinBlocks)
    return absl::InvalidArgumentError(
        "the min_length of cpu-scan-sharing must be at least 16");
  return ExpandOpcode(module, HloOpcode::kReduceWindow,
                      [&](HloInstruction& scan, Builder& b) {
                        return Share(scan, b, options.min_length);
                      });
}

XLA_LITE_REGISTER_PASS(
    "cpu-scan-sharing",
    "Cuts a scan of one long line into blocks that threads can share.",
    ShareScans);

}  // namespace xla_lite::cpu
