#include "xla_lite/passes/lowering/convolution_group_converter.h"

#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

// As many as the text has digits for.
constexpr size_t kMaxSpatial = 10;

// Takes the groups out of `dimension`, and makes them the last.
HloInstruction* GroupsLast(Builder& b, HloInstruction* x, int64_t dimension,
                           int64_t groups) {
  IntList sizes = x->shape().dimensions();
  sizes[dimension] /= groups;
  sizes.insert(sizes.begin() + dimension, groups);
  return b.Transpose(
      b.Reshape(x, sizes),
      Join(OtherDimensions(std::ssize(sizes), {dimension}), {dimension}));
}

absl::StatusOr<HloInstruction*> Convert(HloInstruction& op, Builder& b) {
  const int64_t batch_groups = op.Get(attr::kBatchGroupCount);
  const int64_t groups = op.Get(attr::kFeatureGroupCount) * batch_groups;
  ConvolutionDimensions labels = op.Get(attr::kDimLabels);
  if (groups == 1 || op.operand_count() != 2 ||
      labels.input_spatial.size() == kMaxSpatial)
    return nullptr;
  const int64_t rank = op.shape().rank();
  HloInstruction* input = GroupsLast(
      b, op.operand(0),
      batch_groups > 1 ? labels.input_batch : labels.input_feature, groups);
  HloInstruction* kernel =
      GroupsLast(b, op.operand(1), labels.kernel_output_feature, groups);
  for (IntList* spatial :
       {&labels.input_spatial, &labels.kernel_spatial, &labels.output_spatial})
    spatial->push_back(rank);
  Window window = op.Get(attr::kWindow);
  window.push_back(
      {.size = groups, .stride = groups - 1, .base_dilation = groups});
  IntList sizes = Join(op.shape().dimensions(), {groups});
  sizes[labels.output_feature] /= groups;
  AttributeMap attributes = op.attributes();
  attributes.Set(attr::kDimLabels, labels)
      .Set(attr::kWindow, window)
      .Erase(attr::kFeatureGroupCount)
      .Erase(attr::kBatchGroupCount)
      .Erase(attr::kSharding);
  HloInstruction* result =
      b.Op(HloOpcode::kConvolution, Shape(op.element_type(), sizes),
           {input, kernel}, attributes);
  IntList order = Sequence(rank);
  order.insert(order.begin() + labels.output_feature, rank);
  return b.Reshape(b.Transpose(result, order), op.shape().dimensions());
}

}  // namespace

absl::StatusOr<bool> ConvertConvolutionGroups(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kConvolution, Convert);
}

XLA_LITE_REGISTER_PASS(
    "convolution-group-converter",
    "Turns the groups of convolutions into a spatial dimension.",
    ConvertConvolutionGroups);

}  // namespace xla_lite
