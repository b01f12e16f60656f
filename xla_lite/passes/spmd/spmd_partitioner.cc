#include "xla_lite/passes/spmd/spmd_partitioner.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/dce.h"
#include "xla_lite/passes/spmd/operation_partitioner.h"
#include "xla_lite/passes/spmd/shard_builder.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/passes/spmd/tiling.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using Tilings = std::vector<Tiling>;  // One for each leaf of a shape.

// This device's part of what an instruction gives.
struct Value {
  HloInstruction* data;
  Tilings tilings;
  IntList leaf_starts;  // Once an element has been asked for.
  std::vector<std::pair<Tilings, HloInstruction*>> other_forms;
};

struct Shared {
  DeviceAxes axes;
  int64_t last_channel = 0;
  std::vector<std::string>* gathered;
};

class ComputationPartitioner {
 public:
  ComputationPartitioner(const HloComputation& original, Shared& shared)
      : original_(original),
        shared_(shared),
        axes_(shared.axes),
        b_(original.parent()->AddComputation(original.name() + ".spmd")),
        shards_(b_, axes_, shared.last_channel) {}

  // Takes and gives arrays that are cut in these ways.
  absl::StatusOr<HloComputation*> Run(const std::vector<Tilings>& parameters,
                                      const Tilings& result) {
    HloComputation* computation = b_.computation();
    for (const HloInstruction* parameter : original_.parameters()) {
      const Tilings& tilings = parameters[computation->parameter_count()];
      HloInstruction* x = computation->AddParameter(
          ShardShape(parameter->shape(), tilings), parameter->name());
      x->mutable_attributes() = parameter->attributes();
      x->mutable_attributes().Erase(attr::kSharding);
      values_[parameter] = {x, tilings};
    }
    for (const HloInstruction* op : original_.PostOrder()) {
      const int64_t older = original_.parent()->last_instruction_id();
      XL_ASSIGN_OR_RETURN(const Tilings stated, Stated(*op, axes_));
      b_.set_origin(op);
      XL_ASSIGN_OR_RETURN(Value value, Partition(*op, stated));
      if (b_.status().ok() && op->HasControlDependencies() &&
          value.data->id() > older) {
        for (const HloInstruction* earlier : op->control_predecessors())
          value.data->AddControlPredecessor(values_.at(earlier).data);
      }
      // What only hands arrays on leaves it to their users to move them.
      if (op->opcode() != kTuple && op->opcode() != kGetTupleElement &&
          op->opcode() != kParameter)
        value = {Reshard(value.data, op->shape(), value.tilings, stated),
                 stated};
      if (!b_.status().ok())
        return ErrorAt(
            *op, absl::StrCat("cannot partition it: ", b_.status().message()));
      values_[op] = std::move(value);
    }
    XL_ASSIGN_OR_RETURN(HloInstruction * root,
                        b_.Finish(Get(original_.root(), result)));
    computation->set_root(root);
    return computation;
  }

  static absl::StatusOr<Tilings> Stated(const HloInstruction& op,
                                        DeviceAxes& axes) {
    XL_ASSIGN_OR_RETURN(const std::vector<Annotation> annotations,
                        axes.Read(op));
    Tilings tilings;
    for (const Annotation& annotation : annotations) {
      if (!axes.AreIndependent(annotation.tiling.AllAxes()))
        return ErrorAt(op, "its sharding needs sharding-propagation first");
      tilings.push_back(annotation.tiling);
    }
    return tilings;
  }

  Shape ShardShape(const Shape& whole, absl::Span<const Tiling> tilings) const {
    if (whole.IsTuple()) {
      std::vector<Shape> elements;
      const IntList starts = LeafStarts(whole);
      for (int64_t i = 0; i < whole.tuple_size(); ++i)
        elements.push_back(
            ShardShape(whole.tuple_shape(i), tilings.subspan(starts[i])));
      return Shape::Tuple(std::move(elements));
    }
    const IntList sizes = axes_.ShardSizes(whole, tilings[0]);
    if (sizes == whole.dimensions()) return whole;
    Shape shard(whole.element_type(), sizes);
    if (whole.layout() != nullptr) shard.set_layout(*whole.layout());
    return shard;
  }

 private:
  HloInstruction* Element(HloInstruction* tuple, int64_t i) {
    return tuple != nullptr && tuple->opcode() == kTuple
               ? tuple->operand(i)
               : b_.GetTupleElement(tuple, i);
  }

  HloInstruction* Reshard(HloInstruction* x, const Shape& whole,
                          absl::Span<const Tiling> from,
                          absl::Span<const Tiling> to) {
    if (from == to) return x;
    if (!whole.IsTuple()) return shards_.Reshard({x, whole, from[0]}, to[0]);
    const IntList starts = LeafStarts(whole);
    Instructions elements;
    for (int64_t i = 0; i < whole.tuple_size(); ++i) {
      const int64_t count = starts[i + 1] - starts[i];
      elements.push_back(Reshard(Element(x, i), whole.tuple_shape(i),
                                 from.subspan(starts[i], count),
                                 to.subspan(starts[i], count)));
    }
    return b_.Tuple(elements);
  }

  HloInstruction* Generate(const HloInstruction& op, const Tiling& tiling) {
    const Shape shape(op.element_type(), axes_.ShardSizes(op.shape(), tiling));
    if (op.opcode() == kBroadcast)
      return shards_.KeepOnFirst(
          b_.Broadcast(b_.Constant(op.operand(0)->Get(attr::kLiteral)),
                       shape.dimensions()),
          tiling.unreduced);
    const int64_t d = op.Get(attr::kIotaDimension);
    HloInstruction* x = nullptr;
    if (tiling.dimensions[d].empty()) {
      x = b_.Iota(shape, d);
    } else {
      const Shape line(PrimitiveType::kS64, {shape.dimension(d)});
      HloInstruction* start =
          b_.Broadcast(shards_.Offset(tiling.dimensions[d], shape.dimension(d)),
                       line.dimensions());
      x = b_.Broadcast(
          b_.Convert(b_.Add(b_.Iota(line, 0), start), op.element_type()),
          shape.dimensions(), {d});
    }
    return shards_.KeepOnFirst(x, tiling.unreduced);
  }

  // This device's part of `op`, cut as `wanted`.
  HloInstruction* Get(const HloInstruction* op, const Tilings& wanted) {
    Value& value = values_.at(op);
    if (value.tilings == wanted) return value.data;
    for (const auto& [tilings, data] : value.other_forms) {
      if (tilings == wanted) return data;
    }
    HloInstruction* data = nullptr;
    if (IsGenerated(*op)) {
      data = Generate(*op, wanted[0]);
    } else if (op->opcode() == kTuple) {
      const IntList starts = LeafStarts(op->shape());
      Instructions elements;
      for (int64_t i = 0; i < op->operand_count(); ++i)
        elements.push_back(
            Get(op->operand(i),
                {wanted.begin() + starts[i], wanted.begin() + starts[i + 1]}));
      data = b_.Tuple(elements);
    } else {
      data = Reshard(value.data, op->shape(), value.tilings, wanted);
    }
    value.other_forms.emplace_back(wanted, data);
    return data;
  }

  static Tilings Whole(Tilings tilings) {
    for (Tiling& tiling : tilings)
      tiling = {std::vector<Axes>(tiling.dimensions.size()), tiling.manual};
    return tilings;
  }

  HloInstruction* Like(const HloInstruction& op, const Shape& shape,
                       InstructionSpan operands, ComputationSpan called) {
    AttributeMap attributes = op.attributes();
    attributes.Erase(attr::kSharding);
    return b_.Op(op.opcode(), shape, operands, std::move(attributes), called);
  }

  absl::StatusOr<Value> Partition(const HloInstruction& op,
                                  const Tilings& stated) {
    if (op.opcode() == kParameter) return values_.at(&op);
    if (IsGenerated(op)) return Value{Generate(op, stated[0]), stated};
    if (op.opcode() == kTuple) {
      Instructions elements;
      Tilings tilings;
      for (const HloInstruction* x : op.operands()) {
        elements.push_back(values_.at(x).data);
        std::ranges::copy(values_.at(x).tilings, std::back_inserter(tilings));
      }
      return Value{b_.Tuple(elements), std::move(tilings)};
    }
    if (op.opcode() == kGetTupleElement) {
      Value& tuple = values_.at(op.operand(0));
      if (tuple.leaf_starts.empty())
        tuple.leaf_starts = LeafStarts(op.operand(0)->shape());
      const int64_t i = op.Get(attr::kIndex);
      return Value{Element(tuple.data, i),
                   {tuple.tilings.begin() + tuple.leaf_starts[i],
                    tuple.tilings.begin() + tuple.leaf_starts[i + 1]}};
    }
    if (HandsOn(op)) {
      HloInstruction* x = Get(op.operand(0), stated);
      return Value{op.opcode() == kOptBarrier ? b_.Op(kOptBarrier, {x}) : x,
                   stated};
    }
    if (op.opcode() == kWhile || op.opcode() == kCall ||
        op.opcode() == kConditional)
      return ControlFlow(op, stated);
    if ((EntersManual(op) || LeavesManual(op)) && op.shape().IsArray())
      return Cross(op, stated[0]);
    const bool is_cut =
        Whole(stated) != stated ||
        std::ranges::any_of(op.operands(), [&](const HloInstruction* x) {
          return Whole(values_.at(x).tilings) != values_.at(x).tilings;
        });
    if (const std::optional<ShardingRule> rule =
            is_cut ? ShardingRuleOf(op) : std::nullopt)
      return ByRule(op, *rule, stated);
    return OnWholeArrays(op, stated);
  }

  absl::StatusOr<Value> ControlFlow(const HloInstruction& op,
                                    const Tilings& stated) {
    Instructions operands;
    std::vector<Tilings> arguments;
    for (const HloInstruction* x : op.operands()) {
      const int64_t i = std::ssize(operands);
      if (op.opcode() == kWhile) {
        arguments.push_back(stated);
      } else if (op.opcode() == kConditional && i == 0) {
        arguments.push_back(Whole(values_.at(x).tilings));
      } else {
        XL_ASSIGN_OR_RETURN(
            arguments.emplace_back(),
            Stated(op.opcode() == kCall
                       ? *op.callee()->parameter(i)
                       : *op.called_computations()[i - 1]->parameter(0),
                   axes_));
      }
      operands.push_back(Get(x, arguments.back()));
    }
    std::vector<HloComputation*> callees;
    for (const HloComputation* callee : op.called_computations()) {
      Tilings result = stated;
      if (op.opcode() == kWhile && !callees.empty()) {
        XL_ASSIGN_OR_RETURN(result, Stated(*callee->root(), axes_));
        result = Whole(result);
      }
      XL_ASSIGN_OR_RETURN(
          HloComputation * partitioned,
          ComputationPartitioner(*callee, shared_)
              .Run(op.opcode() == kConditional
                       ? std::vector(1, arguments[callees.size() + 1])
                       : arguments,
                   result));
      callees.push_back(partitioned);
    }
    return Value{Like(op, ShardShape(op.shape(), stated), operands, callees),
                 stated};
  }

  // A device holds the same data on both sides. The outer array's major axes
  // are the manual ones.
  absl::StatusOr<Value> Cross(const HloInstruction& op, const Tiling& stated) {
    const HloInstruction& x = *op.operand(0);
    const bool enters = EntersManual(op);
    const Tiling& has = values_.at(&x).tilings[0];
    const Tiling& outer = enters ? has : stated;
    const Shape &outer_shape = (enters ? x : op).shape(),
                &inner_shape = (enters ? op : x).shape();
    if (outer_shape.rank() != inner_shape.rank())
      return ErrorAt(op, "its operand and its result differ in rank");
    const Axes& manual = (enters ? stated : has).manual;
    Tiling wanted = has, made = stated;
    for (int64_t d = 0; d < outer_shape.rank(); ++d) {
      const Axes& axes = outer.dimensions[d];
      auto end = axes.begin();
      while (end != axes.end() &&
             (axes_.Size(Axes(axes.begin(), end)) * inner_shape.dimension(d) <
                  outer_shape.dimension(d) ||
              !axes_.AreIndependent(Join(manual, {*end}))))
        ++end;
      wanted.dimensions[d] =
          enters ? Join(Axes(axes.begin(), end), stated.dimensions[d])
                 : Axes(end, axes.end());
    }
    const auto is_manual = [&](int64_t axis) {
      return !axes_.AreIndependent(Join(manual, {axis}));
    };
    wanted.unreduced = outer.unreduced;
    std::erase_if(wanted.unreduced,
                  [&](int64_t axis) { return enters != is_manual(axis); });
    if (enters) made.unreduced = {};
    HloInstruction* data =
        axes_.AreIndependent(wanted.AllAxes()) ? Get(&x, {wanted}) : nullptr;
    if (data == nullptr ||
        data->shape().dimensions() != axes_.ShardSizes(op.shape(), made))
      return ErrorAt(
          op, "the shardings on its two sides do not give shards of one shape");
    return Value{data, {made}};
  }

  void NoteGathering(const HloInstruction& op, const HloInstruction& x) {
    if (shared_.gathered == nullptr) return;
    const std::string source = SourceOf(op);
    shared_.gathered->push_back(
        absl::StrCat(OpcodeName(op.opcode()), " '", op.name(), "'",
                     source.empty() ? "" : " at ", source, " gathers ",
                     x.shape().ToString(false)));
  }

  Value ByRule(const HloInstruction& op, const ShardingRule& rule,
               const Tilings& stated) {
    Tilings tilings;
    for (const HloInstruction* x : op.operands())
      tilings.push_back(values_.at(x).tilings[0]);
    tilings.insert(tilings.end(), stated.begin(), stated.end());
    const Division division = ChooseDivision(op, rule, tilings, shards_);
    Instructions operands;
    for (const HloInstruction* x : op.operands()) {
      const size_t i = operands.size();
      if (!IsGenerated(*x) &&
          Tiling{AxesOfFactors(rule, i, tilings[i], axes_)}.AllAxes().size() <
              Tiling{tilings[i].dimensions}.AllAxes().size())
        NoteGathering(op, *x);
      operands.push_back(Get(x, {division.arrays[i]}));
    }
    Instructions leaves;
    Tilings made;
    for (Shard& shard :
         BuildDivided(op, rule, division, std::move(operands), shards_)) {
      leaves.push_back(shard.data);
      made.push_back(std::move(shard.tiling));
    }
    return {op.shape().IsTuple() ? b_.Tuple(leaves) : leaves[0],
            std::move(made)};
  }

  absl::StatusOr<Value> OnWholeArrays(const HloInstruction& op,
                                      const Tilings& stated) {
    Instructions operands;
    // Each device is to print its own shards.
    if (op.Get(attr::kCustomCallTarget) ==
            "xla_ffi_partitioned_python_cpu_callback" &&
        op.shape().ByteSize() == 0) {
      for (const HloInstruction* x : op.operands())
        operands.push_back(values_.at(x).data);
      HloInstruction* call = b_.computation()->AddCopyOf(op, operands);
      call->mutable_attributes().Erase(attr::kOperandLayoutConstraints);
      return Value{call, stated};
    }
    for (const HloInstruction* x : op.operands()) {
      const Tilings& has = values_.at(x).tilings;
      if (!IsGenerated(*x) &&
          !std::ranges::equal(has, Whole(has), {}, &Tiling::dimensions,
                              &Tiling::dimensions))
        NoteGathering(op, *x);
      HloInstruction*& whole = operands.emplace_back(Get(x, Whole(has)));
      if (op.opcode() == kBitcast && whole != nullptr &&
          whole->shape() != x->shape())
        whole = b_.Op(kCopy, x->shape(), {whole});
    }
    const std::string& target = op.Get(attr::kCustomCallTarget);
    if (IsPlacementAnnotation(op) &&
        (target == "Sharding" || target.starts_with("xla.sdy.")))
      return Value{operands[0], Whole(stated)};
    const Sharding& sharding = op.Get(attr::kSharding);
    if (op.opcode() == kCustomCall &&
        sharding.kind == Sharding::Kind::kMaximal &&
        !IsPlacementAnnotation(op)) {
      if (sharding.device >= axes_.partitions())
        return ErrorAt(op, absl::StrCat("it is for partition ", sharding.device,
                                        ", which does not exist"));
      return Value{
          FromOne(OnOne(op, operands, sharding.device), sharding.device),
          Whole(stated)};
    }
    HloInstruction* data =
        Like(op, op.shape(), operands, op.called_computations());
    // Each device would draw other numbers.
    if (op.opcode() == kRng && stated[0].manual.empty())
      data = FromOne(data, 0);
    return Value{data, Whole(stated)};
  }

  // Runs `op` on one partition. The others have zeros.
  HloInstruction* OnOne(const HloInstruction& op, const Instructions& operands,
                        int64_t partition) {
    HloInstruction* all = b_.Tuple(operands);
    if (all == nullptr) return nullptr;
    HloModule& module = *original_.parent();
    Builder here(module.AddComputation("on_this_device")),
        elsewhere(module.AddComputation("on_other_devices"));
    HloInstruction* given = here.Parameter(all->shape());
    Instructions arguments;
    for (int64_t i = 0; i < op.operand_count(); ++i)
      arguments.push_back(here.GetTupleElement(given, i));
    here.computation()->set_root(here.computation()->AddCopyOf(op, arguments));
    elsewhere.Parameter(all->shape());
    elsewhere.computation()->set_root(Zeros(elsewhere, op.shape()));
    HloInstruction* is_here =
        b_.Compare(ComparisonDirection::kEq, shards_.PartitionId(),
                   b_.IntegerScalar(PrimitiveType::kU32, partition));
    return b_.Op(kConditional, op.shape(), {is_here, all, all}, {},
                 {here.computation(), elsewhere.computation()});
  }

  HloInstruction* FromOne(HloInstruction* x, int64_t partition) {
    if (x == nullptr || x->shape().ByteSize() == 0) return x;
    if (x->shape().IsArray()) return shards_.BroadcastFrom(x, partition);
    Instructions elements;
    for (int64_t i = 0; i < x->shape().tuple_size(); ++i)
      elements.push_back(FromOne(b_.GetTupleElement(x, i), partition));
    return b_.Tuple(elements);
  }

  const HloComputation& original_;
  Shared& shared_;
  DeviceAxes& axes_;
  Builder b_;
  ShardBuilder shards_;
  absl::flat_hash_map<const HloInstruction*, Value> values_;
};

// Brings what the module says of its entry in line with the new one.
void RecordSpread(HloModule& module, const IntList& whole_sizes) {
  AttributeMap& attributes = module.mutable_attributes();
  FrontendAttributes frontend = attributes.Get(attr::kFrontendAttributes);
  frontend.emplace_back(kWholeSizesAttribute, absl::StrJoin(whole_sizes, ","));
  attributes.Set(attr::kFrontendAttributes, std::move(frontend));
  attributes.Erase(attr::kIsScheduled);
  if (!attributes.Has(attr::kInputOutputAlias)) return;
  const HloComputation& entry = *module.entry();
  std::vector<InputOutputAlias> aliases =
      attributes.Get(attr::kInputOutputAlias);
  std::erase_if(aliases, [&](const InputOutputAlias& alias) {
    return !entry.root()
                ->shape()
                .Subshape(alias.output_index)
                .Compatible(entry.parameter(alias.parameter)
                                ->shape()
                                .Subshape(alias.parameter_index));
  });
  attributes.Set(attr::kInputOutputAlias, std::move(aliases));
}

}  // namespace

absl::StatusOr<bool> PartitionModule(HloModule& module,
                                     const PartitionOptions& options) {
  const int64_t partitions = module.attributes().Get(attr::kNumPartitions);
  if (partitions <= 1 || IsPartitioned(module)) return false;
  XL_REQUIRE(DeviceCount(module) <= kMaxDevices, "a program may span at most ",
             kMaxDevices, " devices");
  Shared shared = {DeviceAxes(partitions), 0, options.gathered};
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* op : computation->Instructions())
      shared.last_channel =
          std::max(shared.last_channel,
                   std::min(op->Get(attr::kChannelId), INT64_MAX / 2));
  }
  HloComputation& whole = *module.entry();
  std::vector<Tilings> ports;
  IntList whole_sizes;
  Instructions originals = whole.parameters();
  originals.push_back(whole.root());
  for (const HloInstruction* port : originals) {
    XL_ASSIGN_OR_RETURN(ports.emplace_back(),
                        ComputationPartitioner::Stated(*port, shared.axes));
    if (!port->shape().IsStatic())
      return UnsupportedAt(*port, "cannot partition a dynamic shape");
    for (const Shape& leaf : port->shape().Leaves())
      std::ranges::copy(leaf.dimensions(), std::back_inserter(whole_sizes));
  }
  ComputationPartitioner partitioner(whole, shared);
  XL_ASSIGN_OR_RETURN(HloComputation * entry,
                      partitioner.Run(ports, ports.back()));
  if (module.attributes().Has(attr::kEntryComputationLayout)) {
    ProgramShape layouts =
        module.attributes().Get(attr::kEntryComputationLayout);
    for (size_t i = 0; i < layouts.parameters.size(); ++i)
      layouts.parameters[i] =
          partitioner.ShardShape(layouts.parameters[i], ports[i]);
    layouts.result = partitioner.ShardShape(layouts.result, ports.back());
    module.mutable_attributes().Set(attr::kEntryComputationLayout,
                                    std::move(layouts));
  }
  module.set_entry(entry);
  module.RemoveUnreachableComputations();
  for (const HloComputation* computation : module.Computations()) {
    for (HloInstruction* op : computation->Instructions())
      op->mutable_attributes().Erase(attr::kSharding);
  }
  HloInstruction* root = entry->root();
  entry->set_root(entry->AddInstruction(
      kCustomCall,
      partitioner.ShardShape(originals.back()->shape(), ports.back()), {root},
      AttributeMap().Set(attr::kCustomCallTarget, "Sharding")));
  for (int64_t i = 0; i < std::ssize(ports); ++i) {
    HloInstruction* port =
        i < entry->parameter_count() ? entry->parameter(i) : entry->root();
    port->Set(attr::kSharding, shared.axes.Write(ports[i], port->shape()));
  }
  RecordSpread(module, whole_sizes);
  XL_RETURN_IF_ERROR(RemoveDeadCode(module).status());
  return true;
}

XLA_LITE_REGISTER_PASS("spmd-partitioning",
                       "Divides a sharded module among its partitions.",
                       PartitionModule);

}  // namespace xla_lite
