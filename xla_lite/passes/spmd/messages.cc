#include "xla_lite/passes/spmd/messages.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/runtime/message_calls.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

HloInstruction* Messages::Row(const std::vector<IntList>& table) {
  constexpr PrimitiveType kS32 = PrimitiveType::kS32;
  const int64_t width = std::max<int64_t>(
      std::ssize(std::ranges::max(table, {}, &IntList::size)), 1);
  // The devices of a group have the same row, which is stored once.
  std::map<IntList, int32_t> numbers;
  std::vector<int32_t> rows, starts;
  for (const IntList& row : table) {
    const auto [known, is_new] = numbers.try_emplace(row, rows.size());
    starts.push_back(known->second);
    for (int64_t i = 0; is_new && i < width; ++i)
      rows.push_back(i < std::ssize(row) ? static_cast<int32_t>(row[i]) : -1);
  }
  HloInstruction* all =
      b_.Constant(Literal::Array<int32_t>(kS32, {std::ssize(rows)}, rows));
  if (numbers.size() == 1) return all;
  const int64_t partitions =
      b_.computation()->parent()->attributes().Get(attr::kNumPartitions);
  HloInstruction* device = b_.Op(
      partitions > 1 ? HloOpcode::kPartitionId : HloOpcode::kReplicaId, {});
  if (partitions > 1 && partitions < devices_)
    device = b_.Add(WithInteger(b_, HloOpcode::kMultiply,
                                b_.Op(HloOpcode::kReplicaId, {}), partitions),
                    device);
  HloInstruction* start = b_.DynamicSlice(
      b_.Constant(Literal::Array<int32_t>(kS32, {devices_}, starts)), {device},
      {1});
  return b_.DynamicSlice(all, {b_.Reshape(start, {})}, {width});
}

HloInstruction* Messages::Call(std::string_view target, const Shape& shape,
                               InstructionSpan operands) {
  return b_.Op(HloOpcode::kCustomCall, shape, operands,
               AttributeMap()
                   .Set(attr::kCustomCallTarget, std::string(target))
                   .Set(attr::kCustomCallHasSideEffect, true)
                   .Set(attr::kBackendConfig, LabelText(label_)));
}

HloInstruction* Messages::Send(HloInstruction* to, InstructionSpan arrays,
                               bool in_parts) {
  Instructions operands = {to};
  operands.insert(operands.end(), arrays.begin(), arrays.end());
  return Call(in_parts ? kSendPartsTarget : kSendTarget, Shape::Tuple({}),
              operands);
}

Instructions Messages::Receive(HloInstruction* from,
                               const std::vector<Shape>& shapes,
                               HloInstruction* after) {
  HloInstruction* call =
      Call(kReceiveTarget,
           shapes.size() == 1 ? shapes[0] : Shape::Tuple(shapes), {from});
  if (call != nullptr && after != nullptr) call->AddControlPredecessor(after);
  if (shapes.size() == 1) return {call};
  Instructions arrays;
  for (int64_t i = 0; i < std::ssize(shapes); ++i)
    arrays.push_back(b_.GetTupleElement(call, i));
  return arrays;
}

Instructions Messages::Exchange(HloInstruction* to, HloInstruction* from,
                                InstructionSpan arrays, bool in_parts) {
  if (!b_.status().ok()) return Instructions(arrays.size());
  std::vector<Shape> shapes;
  for (const HloInstruction* x : arrays)
    shapes.emplace_back(x->element_type(),
                        Join(in_parts ? IntList() : from->shape().dimensions(),
                             x->shape().dimensions()));
  ++label_.operation;
  return Receive(from, shapes, Send(to, arrays, in_parts));
}

bool ReorderWhereMessagesAre(
    HloModule& module,
    absl::FunctionRef<Instructions(const Instructions&)> reorder) {
  if (DeviceCount(module) <= 1) return false;
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    const Instructions before = computation->PostOrder();
    if (std::ranges::none_of(before, [](const HloInstruction* op) {
          return IsReceiveCall(*op);
        }))
      continue;
    const Instructions after = reorder(before);
    computation->SetOrder(after);
    changed |= after != before;
  }
  return changed;
}

bool IsSendCall(const HloInstruction& op) {
  const std::string& target = op.Get(attr::kCustomCallTarget);
  return target == kSendTarget || target == kSendPartsTarget;
}

bool IsReceiveCall(const HloInstruction& op) {
  return op.Get(attr::kCustomCallTarget) == kReceiveTarget;
}

}  // namespace xla_lite
