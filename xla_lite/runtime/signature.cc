#include "xla_lite/runtime/signature.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/analysis/alias.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite {

namespace {

std::vector<Shape> Arrays(const Shape& shape) {
  std::vector<Shape> leaves = shape.Leaves();
  std::erase_if(leaves, [](const Shape& leaf) { return !leaf.IsArray(); });
  for (Shape& leaf : leaves) leaf = leaf.WithoutLayouts();
  return leaves;
}

// How many arrays of `shape` come before its part `index`.
int64_t ArraysBefore(const Shape& shape, IntSpan index) {
  int64_t count = 0;
  const Shape* part = &shape;
  for (const int64_t i : index) {
    for (const Shape& earlier : part->tuple_shapes().first(i))
      count += std::ssize(Arrays(earlier));
    part = &part->tuple_shape(i);
  }
  return count;
}

}  // namespace

std::vector<Shape> ParameterShapes(const HloModule& module) {
  std::vector<Shape> shapes;
  for (const HloInstruction* parameter : module.entry()->parameters())
    shapes.push_back(parameter->shape());
  return shapes;
}

IntList ArrayNumbers(const Shape& shape) {
  IntList numbers;
  int64_t count = 0;
  for (const Shape& leaf : shape.Leaves()) {
    numbers.push_back(count);
    if (leaf.IsArray()) ++count;
  }
  return numbers;
}

std::vector<DonatedBuffer> DonatedBuffers(const HloModule& module) {
  const std::vector<Donation> donations = Donations(module);
  if (donations.empty()) return {};
  const Shape& result = module.entry()->root()->shape();
  const std::vector<Shape> leaves = result.Leaves();
  const IntList arguments = ArrayNumbers(Shape::Tuple(ParameterShapes(module)));
  const IntList results = ArrayNumbers(result);
  std::vector<DonatedBuffer> buffers;
  for (const auto& [from, to] : donations) {
    if (leaves[to].IsArray()) buffers.push_back({arguments[from], results[to]});
  }
  return buffers;
}

CustomCallSignature SignatureOfCustomCall(const HloInstruction& call) {
  std::vector<Shape> shapes;
  for (const HloInstruction* operand : call.operands())
    shapes.push_back(operand->shape());
  const Shape operands = Shape::Tuple(std::move(shapes));
  CustomCallSignature signature = {Arrays(operands), Arrays(call.shape())};
  for (const OutputOperandAlias& alias :
       call.Get(attr::kOutputToOperandAliasing)) {
    const int64_t from =
        ArraysBefore(operands, Join({alias.operand}, alias.operand_index));
    const int64_t to = ArraysBefore(call.shape(), alias.output_index);
    const int64_t count =
        std::ssize(Arrays(call.shape().Subshape(alias.output_index)));
    for (int64_t i = 0; i < count; ++i)
      signature.aliases.push_back({from + i, to + i});
  }
  return signature;
}

}  // namespace xla_lite
