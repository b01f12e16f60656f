#include "xla_lite/passes/expanders/scan_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& scan, Builder& outer) {
  if (scan.opcode() != HloOpcode::kScan) return nullptr;
  // The operands are the inputs and then the carries. The results, and the
  // values that the loop carries, are the outputs and then the carries.
  const Shape& shape = scan.shape();
  const auto result_shape = [&](int64_t i) -> const Shape& {
    return shape.IsTuple() ? shape.tuple_shape(i) : shape;
  };
  const int64_t dimension = scan.Get(attr::kDimensions)[0];
  const int64_t results = shape.IsTuple() ? shape.tuple_size() : 1;
  const int64_t outputs = results - scan.Get(attr::kNumCarries);
  const auto first_carry = scan.operands().end() - scan.Get(attr::kNumCarries);
  const Instructions inputs(scan.operands().begin(), first_carry);
  const int64_t length = (inputs.empty() ? result_shape(0) : inputs[0]->shape())
                             .dimension(dimension);

  const auto step = [&](Builder& b, HloInstruction* i,
                        const Instructions& values) {
    if (scan.Get(attr::kIsReverse))
      i = b.Subtract(b.IntegerSplatLike(i, length - 1), i);
    Instructions arguments;
    for (int64_t k = 0; k < std::ssize(inputs); ++k) {
      arguments.push_back(b.Reshape(
          DynamicSliceInDimension(b, values[results + k], dimension, i, 1),
          scan.callee()->parameter(k)->shape().dimensions()));
    }
    arguments.insert(arguments.end(), values.begin() + outputs,
                     values.begin() + results);
    HloInstruction* call = b.Call(scan.callee(), arguments);
    Instructions next;
    for (int64_t k = 0; k < results; ++k) {
      next.push_back(shape.IsTuple() ? b.GetTupleElement(call, k) : call);
      if (k >= outputs) continue;
      IntList sizes = result_shape(k).dimensions();
      sizes[dimension] = 1;
      next[k] = DynamicUpdateInDimension(b, values[k], dimension, i,
                                         b.Reshape(next[k], sizes));
    }
    return next;
  };

  Instructions carried;
  for (int64_t k = 0; k < outputs; ++k)
    carried.push_back(outer.Splat(result_shape(k), 0));
  carried.insert(carried.end(), first_carry, scan.operands().end());
  XL_ASSIGN_OR_RETURN(carried,
                      BuildLoop(outer, "scan", length, carried, inputs, step));
  return shape.IsTuple() ? outer.Tuple(carried) : carried[0];
}

}  // namespace

absl::StatusOr<bool> ExpandScans(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("scan-expander", "Rewrites scans as while loops.",
                       ExpandScans);

}  // namespace xla_lite
