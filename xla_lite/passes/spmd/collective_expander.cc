#include "xla_lite/passes/spmd/collective_expander.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/spmd/group_collectives.h"
#include "xla_lite/passes/spmd/messages.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/runtime/communicator.h"
#include "xla_lite/runtime/message_calls.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/lone_collectives.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

// Equal in all processes that were given the same program. What a custom call
// is configured with may hold an address.
uint64_t Fingerprint(const HloModule& module) {
  const std::hash<std::string_view> hash;
  uint64_t all = DeviceCount(module);
  const auto add = [&](std::string_view bytes) {
    all = all * 1'000'003 + hash(bytes);
  };
  for (const HloComputation* computation : module.PostOrder()) {
    for (const HloInstruction* op : computation->PostOrder()) {
      if (op->opcode() == kCustomCall) {
        add(op->Get(attr::kCustomCallTarget));
      } else if (op->Has(attr::kLiteral)) {
        for (const Literal& leaf : op->Get(attr::kLiteral).Leaves())
          add(std::string_view(reinterpret_cast<const char*>(leaf.data()),
                               leaf.size_bytes()));
      } else {
        add(PrintInstruction(
            *op, {.row_major_layouts = false, .provenance = false}));
      }
    }
  }
  return all;
}

HloOpcode StartedBy(HloOpcode opcode) {
  return opcode == kAllGatherStart           ? kAllGather
         : opcode == kAllReduceStart         ? kAllReduce
         : opcode == kCollectivePermuteStart ? kCollectivePermute
                                             : opcode;
}

// These give their operands back on every device.
bool NeedsNobody(const HloInstruction& op) {
  return (op.opcode() == kAllReduce || op.opcode() == kAllGather ||
          op.opcode() == kReduceScatter) &&
         IsLoneCollective(op);
}

void AppendArrays(Builder& b, HloInstruction* x, Instructions& arrays) {
  if (x->shape().IsArray()) arrays.push_back(x);
  for (int64_t i = 0; i < x->shape().tuple_size(); ++i)
    AppendArrays(b, b.GetTupleElement(x, i), arrays);
}

// A value of `shape` from the next of `arrays`.
HloInstruction* Assemble(Builder& b, const Shape& shape,
                         InstructionSpan& arrays) {
  if (shape.IsToken()) return Zeros(b, shape);
  if (shape.IsArray()) return std::exchange(arrays, arrays.subspan(1))[0];
  Instructions elements;
  for (const Shape& element : shape.tuple_shapes())
    elements.push_back(Assemble(b, element, arrays));
  return b.Tuple(elements);
}

class Expander {
 public:
  Expander(HloModule& module, bool by_definition)
      : module_(module),
        devices_(DeviceCount(module)),
        by_definition_(by_definition),
        label_{Fingerprint(module)} {
    for (const HloComputation* computation : module.Computations()) {
      for (const HloInstruction* op : computation->Instructions()) {
        if (op->opcode() == kRecv && !op->Get(attr::kIsHostTransfer))
          pairs_by_channel_.try_emplace(op->Get(attr::kChannelId),
                                        DevicePairs(*op));
      }
    }
  }

  absl::StatusOr<bool> Run(HloComputation& computation) {
    // What replaces an instruction must take its place in the order of effects.
    std::map<int64_t, int64_t> place_from_id;
    const Instructions order = computation.PostOrder();
    const int64_t older = module_.last_instruction_id();
    for (int64_t place = 0; place < std::ssize(order); ++place) {
      HloInstruction& op = *order[place];
      place_from_id[op.id()] = place;
      if (op.removed()) continue;
      place_from_id[module_.last_instruction_id() + 1] = place;
      Builder b(op);
      absl::StatusOr<HloInstruction*> replacement = Expand(op, b);
      if (replacement.ok())
        replacement = b.Finish(
            *replacement == nullptr && b.status().ok() ? &op : *replacement);
      if (!replacement.ok())
        return UnsupportedAt(
            op, absl::StrCat("cannot run ", OpcodeName(op.opcode()), ": ",
                             replacement.status().message()));
      if (*replacement == &op) continue;
      if (!(*replacement)->shape().Compatible(op.shape()))
        return ErrorAt(op,
                       absl::StrCat("among its devices it gives ",
                                    (*replacement)->shape().ToString(false)));
      ReplaceKeepingLayout(&op, *replacement);
    }
    if (module_.last_instruction_id() == older) return false;
    Instructions all = computation.Instructions();
    std::ranges::stable_sort(all, {}, [&](const HloInstruction* op) {
      return std::prev(place_from_id.upper_bound(op->id()))->second;
    });
    computation.SetOrder(all);
    return true;
  }

  // Where there is only one replica or partition, its number is folded to 0.
  bool ReadRankFromContext(HloInstruction& op) const {
    const bool is_replica = op.opcode() == kReplicaId;
    if ((!is_replica && op.opcode() != kPartitionId) ||
        module_.attributes().Get(is_replica ? attr::kReplicaCount
                                            : attr::kNumPartitions) == 1)
      return false;
    op.parent()->ReplaceInstruction(
        &op, Builder(op).Op(kCustomCall, op.shape(), {},
                            AttributeMap().Set(
                                attr::kCustomCallTarget,
                                std::string(is_replica ? kReplicaTarget
                                                       : kPartitionTarget))));
    return true;
  }

 private:
  // The s32[1] of the device that this one sends to (end 1) or hears from (0).
  absl::StatusOr<HloInstruction*> Peer(
      const absl::StatusOr<std::vector<IntList>>& pairs, int end,
      Messages& messages) const {
    XL_RETURN_IF_ERROR(pairs.status());
    std::vector<IntList> table(devices_);
    for (const IntList& pair : *pairs) {
      XL_REQUIRE(table[pair[1 - end]].empty(), "device ", pair[1 - end],
                 " is at the same end of two pairs");
      table[pair[1 - end]] = {pair[end]};
    }
    return messages.Row(table);
  }

  absl::StatusOr<Instructions> Permute(const HloInstruction& op,
                                       Messages& messages) const {
    XL_REQUIRE(!op.Has(attr::kPermuteSliceSizes),
               "its form with slice_sizes is not supported");
    Builder& b = messages.builder();
    XL_ASSIGN_OR_RETURN(HloInstruction * to,
                        Peer(DevicePairs(op), 1, messages));
    XL_ASSIGN_OR_RETURN(HloInstruction * from,
                        Peer(DevicePairs(op), 0, messages));
    Instructions arrays;
    for (HloInstruction* x : op.operands()) AppendArrays(b, x, arrays);
    Instructions received = messages.Exchange(to, from, arrays);
    for (size_t i = 0; i < arrays.size(); ++i)
      received[i] = b.Reshape(received[i], arrays[i]->shape().dimensions());
    return received;
  }

  // A recv waits only at its end, unless it is all that an asynchronous call
  // does.
  absl::StatusOr<HloInstruction*> Transfer(const HloInstruction& op,
                                           Builder& b) {
    if (op.Get(attr::kIsHostTransfer)) return nullptr;
    const int64_t channel = op.Get(attr::kChannelId);
    // The numbers of collectives are positive.
    Communicator::Label label = {label_.program, channel | INT64_MIN,
                                 label_.description};
    Messages messages(b, devices_, label);
    Instructions arrays;
    if (op.opcode() == kSend) {
      XL_ASSIGN_OR_RETURN(HloInstruction * to,
                          Peer(DevicePairs(op), 1, messages));
      AppendArrays(b, op.operand(0), arrays);
      messages.Send(to, arrays);
    }
    if (op.opcode() !=
        (op.IsRoot() && op.opcode() == kRecv ? kRecv : kRecvDone))
      return Zeros(b, op.shape());
    XL_REQUIRE(pairs_by_channel_.contains(channel),
               "no recv has its channel_id");
    XL_ASSIGN_OR_RETURN(HloInstruction * from,
                        Peer(pairs_by_channel_.at(channel), 0, messages));
    std::vector<Shape> shapes =
        op.shape().tuple_shape(0).WithoutLayouts().Leaves();
    std::erase_if(shapes, std::mem_fn(&Shape::IsToken));
    arrays = messages.Receive(from, shapes, nullptr);
    arrays.push_back(
        b.IntegerScalar(PrimitiveType::kU32, 0));  // A recv's context.
    InstructionSpan rest = arrays;
    return Assemble(b, op.shape(), rest);
  }

  // Null for what stays.
  absl::StatusOr<HloInstruction*> Expand(const HloInstruction& op, Builder& b) {
    const HloOpcode opcode = StartedBy(op.opcode());
    const bool is_transfer = opcode == kSend || opcode == kSendDone ||
                             opcode == kRecv || opcode == kRecvDone;
    if (!is_transfer && (!IsCollective(opcode) || NeedsNobody(op)))
      return nullptr;
    XL_REQUIRE(devices_ <= kMaxDevices, "a program may span at most ",
               kMaxDevices, " devices");
    const std::string source = SourceOf(op);
    description_ = absl::StrCat(OpcodeName(op.opcode()), " '", op.name(), "'",
                                source.empty() ? "" : " at ", source);
    label_.description = description_;
    if (is_transfer) return Transfer(op, b);
    if (Awaits(opcode)) return BuildLoneCollective(op, op.operands(), b);

    Messages messages(b, devices_, label_);
    XL_ASSIGN_OR_RETURN(
        const Instructions results,
        opcode == kCollectivePermute
            ? Permute(op, messages)
            : BuildGroupCollective(opcode, op, by_definition_, messages));
    InstructionSpan rest = results;
    if (opcode == op.opcode() || opcode == kAllReduce)
      return Assemble(b, op.shape(), rest);
    // What is in flight is (operands, result, context...).
    Instructions state = {
        op.operand_count() == 1 ? op.operand(0) : b.Tuple(op.operands()),
        Assemble(b, op.shape().tuple_shape(1), rest)};
    for (const Shape& context : op.shape().tuple_shapes().subspan(2))
      state.push_back(Zeros(b, context));
    return b.Tuple(state);
  }

  HloModule& module_;
  const int64_t devices_;
  const bool by_definition_;
  Communicator::Label label_;
  std::string description_;
  std::map<int64_t, absl::StatusOr<std::vector<IntList>>> pairs_by_channel_;
};

}  // namespace

absl::StatusOr<bool> ExpandCollectives(
    HloModule& module, const CollectiveExpanderOptions& options) {
  if (DeviceCount(module) <= 1) return false;
  Expander expander(module, options.by_definition);
  bool changed = false;
  for (HloComputation* computation : module.PostOrder()) {
    XL_ASSIGN_OR_RETURN(bool expanded, expander.Run(*computation));
    for (HloInstruction* op : computation->Instructions())
      expanded |= expander.ReadRankFromContext(*op);
    if (expanded) computation->SetOrder(computation->PostOrder());
    changed |= expanded;
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("collective-expander",
                       "Rewrites collectives as messages.", ExpandCollectives);

}  // namespace xla_lite
