#include "xla_lite/passes/spmd/sharding_propagation.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/defuser.h"
#include "xla_lite/passes/flatten_call_graph.h"
#include "xla_lite/passes/spmd/sharding_graph.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/passes/spmd/tiling.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

bool IsAllowed(const BoolList& flags, size_t i) {
  return flags.size() == 1 ? flags[0] : i < flags.size() && flags[i];
}

void Close(Annotation& annotation) {
  annotation.is_open.assign(annotation.is_open.size(), false);
}

bool IsOnOneDevice(const HloInstruction& op) {
  return op.Get(attr::kSharding).kind == Sharding::Kind::kMaximal;
}

// HLO's form has no `?`, and says "unspecified_dims=[0,2]" instead.
void OpenUnspecified(const HloInstruction& op,
                     std::vector<Annotation>& annotations) {
  std::string_view list = op.Get(attr::kBackendConfig);
  if (!op.shape().IsArray() || !absl::ConsumePrefix(&list, "unspecified_dims="))
    return;
  for (const std::string_view number :
       absl::StrSplit(list, absl::ByAnyChar("[], "))) {
    if (size_t d = 0;
        absl::SimpleAtoi(number, &d) && d < annotations[0].is_open.size())
      annotations[0].is_open[d] = true;
  }
}

class Propagation {
 public:
  explicit Propagation(HloModule& module)
      : module_(module),
        axes_(module.attributes().Get(attr::kNumPartitions)),
        graph_(axes_) {}

  absl::StatusOr<bool> Run() {
    const int64_t older = module_.last_instruction_id();
    XL_RETURN_IF_ERROR(SeparateResults());
    XL_RETURN_IF_ERROR(Add(*module_.entry(), {}, nullptr));
    PushUnreduced();
    PullUnreduced();
    graph_.Propagate();
    // A framework can name only whole axes of its mesh.
    for (const auto& [array, stated] : ports_) {
      std::vector<Axes>& dimensions = graph_.at(array).tiling.dimensions;
      for (size_t d = 0; d < dimensions.size(); ++d)
        dimensions[d].resize(std::max(axes_.WholeMeshAxes(dimensions[d]).size(),
                                      stated.dimensions[d].size()));
    }
    bool changed = false;
    for (HloInstruction* op : visited_) {
      if (op->opcode() == kCustomCall && IsOnOneDevice(*op)) continue;
      std::vector<Tiling> leaves;
      for (const int64_t array : arrays_[op])
        leaves.push_back(graph_.at(array).tiling);
      // With no array, it must still say where its effects happen.
      Sharding sharding =
          leaves.empty()
              ? axes_.Write({Tiling{.manual = manual_[op]}}, Shape::Token())
              : axes_.Write(leaves, op->shape());
      changed |= !op->Has(attr::kSharding) ||
                 op->Get(attr::kSharding) != sharding || op->id() > older;
      op->Set(attr::kSharding, std::move(sharding));
    }
    return changed;
  }

 private:
  static HloInstruction* Constrain(Builder& b, HloInstruction* x,
                                   std::string_view target) {
    return b.Op(
        kCustomCall, x->shape(), {x},
        AttributeMap().Set(attr::kCustomCallTarget, std::string(target)));
  }

  // The caller may want a result cut otherwise than it is best computed.
  absl::Status SeparateResults() {
    constexpr std::string_view kResult = "xla.sdy.FuncResultSharding";
    HloInstruction* root = module_.entry()->root();
    const BoolList& flags =
        module_.attributes().Get(attr::kAllowSpmdShardingPropagationToOutput);
    const std::vector<ShapeIndex> leaves = root->shape().LeafIndices();
    if (leaves.empty() || root->Get(attr::kCustomCallTarget) == kResult)
      return absl::OkStatus();
    const Sharding& of_root = root->Get(attr::kSharding);
    Sharding all = {Sharding::Kind::kTuple};
    for (const ShapeIndex& index : leaves) {
      const size_t i = all.elements.size();
      Sharding& own = all.elements.emplace_back(
          of_root.elements.size() == leaves.size() ? of_root.elements[i]
                                                   : of_root);
      if (own.named) own.named->manual = {};
      // A tuple's `replicated` is how JAX leaves a result open in HLO's form.
      if (IsAllowed(flags, i) &&
          (root->opcode() != kTuple || own.kind == Sharding::Kind::kReplicated))
        own = {Sharding::Kind::kUnknown};
      const HloInstruction* x = root;
      for (const int64_t k : index)
        x = x->opcode() == kTuple ? x->operand(k) : x;
      if (x->Get(attr::kCustomCallTarget) == kResult && x->shape().IsArray())
        own = x->Get(attr::kSharding);
    }
    Builder b(*root);
    if (root->opcode() == kTuple)
      root->mutable_attributes().Erase(attr::kSharding);
    XL_ASSIGN_OR_RETURN(root, b.Finish(Constrain(b, root, kResult)));
    root->Set(attr::kSharding, root->shape().IsTuple() ? all : all.elements[0]);
    module_.entry()->set_root(root);
    return absl::OkStatus();
  }

  IntList NewArrays(const HloInstruction& op,
                    std::vector<Annotation> annotations, const Axes& manual) {
    const bool is_port =
        op.parent()->IsEntry() && (op.IsRoot() || op.opcode() == kParameter);
    const std::vector<Shape> shapes = op.shape().Leaves();
    IntList arrays;
    for (Annotation& annotation : annotations) {
      Tiling& tiling = annotation.tiling;
      // What is manual here cannot cut an array again.
      Axes taken = tiling.manual = manual;
      const auto keep_free = [&](Axes& axes) {
        const Axes given = std::exchange(axes, {});
        for (const int64_t axis : given) {
          if (!axes_.AreIndependent(Join(taken, {axis}))) continue;
          axes.push_back(axis);
          taken.push_back(axis);
        }
      };
      for (Axes& axes : tiling.dimensions) keep_free(axes);
      keep_free(tiling.unreduced);
      // Its users would pass their shardings to each other through it.
      if (IsGenerated(op) || op.opcode() == kConstant) Close(annotation);
      arrays.push_back(
          graph_.AddArray(shapes[arrays.size()], annotation,
                          is_port || EntersManual(op) || LeavesManual(op)));
      if (is_port) ports_.emplace_back(arrays.back(), annotation.tiling);
    }
    return arrays;
  }

  // `from` is handed on as `to`.
  void TieEqual(IntSpan from, IntSpan to) {
    for (size_t i = 0; i < from.size(); ++i) {
      graph_.TieEqual(from[i], to[i]);
      sums_.push_back({{from[i]}, to[i]});
    }
  }

  // Shardy's form says how the outer array is cut, and which of those axes are
  // manual. HLO's has the first on the operand.
  absl::Status StateOuterSharding(HloInstruction& crossing,
                                  const Annotation& stated,
                                  const Axes& context) {
    Builder b(crossing);
    XL_ASSIGN_OR_RETURN(
        HloInstruction * outer,
        b.Finish(Constrain(b, crossing.operand(0), "Sharding")));
    Annotation annotation = stated;
    annotation.replicated = Join(stated.replicated, stated.tiling.manual);
    arrays_[outer] = NewArrays(*outer, {annotation}, manual_[outer] = context);
    TieEqual(ArraysOf(crossing.operand(0)), ArraysOf(outer));
    visited_.push_back(outer);
    crossing.SetOperand(0, outer);
    return absl::OkStatus();
  }

  const IntList& ArraysOf(const HloInstruction* op) const {
    return arrays_.at(op);
  }

  absl::Status AddInstruction(HloInstruction& op, const Axes& context,
                              const std::vector<IntList>* arguments) {
    if (op.Get(attr::kCustomCallTarget) == "xla.sdy.GlobalToLocalShape" ||
        op.Get(attr::kCustomCallTarget) == "xla.sdy.LocalToGlobalShape")
      return UnsupportedAt(op,
                           "has Shardy's shardings as MLIR text, which "
                           "PrepareForDevices reads and this pass does not");
    XL_ASSIGN_OR_RETURN(std::vector<Annotation> annotations, axes_.Read(op));
    OpenUnspecified(op, annotations);
    Axes manual = context;
    const bool is_named =
        op.Get(attr::kSharding).kind == Sharding::Kind::kNamed;
    if (LeavesManual(op) && is_named && annotations.size() == 1) {
      annotations[0].replicated =
          Join(annotations[0].replicated, annotations[0].tiling.manual);
    } else if (op.Has(attr::kSharding) &&
               op.Get(attr::kSharding).kind != Sharding::Kind::kTuple) {
      const auto whole = axes_.Read(&op.Get(attr::kSharding), Shape::Token());
      if (!whole.ok()) return ErrorAt(op, whole.status().message());
      manual = axes_.Union(manual, (*whole)[0].tiling.manual);
    } else {
      for (const Annotation& annotation : annotations)
        manual = axes_.Union(manual, annotation.tiling.manual);
    }
    if (EntersManual(op) && is_named && annotations.size() == 1)
      XL_RETURN_IF_ERROR(StateOuterSharding(op, annotations[0], context));
    for (const HloInstruction* x : op.operands()) {
      if (!LeavesManual(op) && !IsTokens(x->shape()))
        manual = axes_.Union(manual, manual_[x]);
    }
    manual_[&op] = manual;
    if (op.opcode() == kParameter && arguments == nullptr &&
        !op.Has(attr::kSharding) &&
        !IsAllowed(module_.attributes().Get(
                       attr::kAllowSpmdShardingPropagationToParameters),
                   op.Get(attr::kParameterNumber)))
      std::ranges::for_each(annotations, Close);

    // The arrays that it hands on, if it does no more than that.
    std::optional<IntList> same;
    if (op.opcode() == kTuple) {
      same.emplace();
      for (const HloInstruction* x : op.operands())
        same->insert(same->end(), ArraysOf(x).begin(), ArraysOf(x).end());
    } else if (op.opcode() == kGetTupleElement) {
      const IntSpan all = ArraysOf(op.operand(0));
      const IntSpan part = all.subspan(
          FirstLeaf(*op.operand(0), op.Get(attr::kIndex)), annotations.size());
      same.emplace(part.begin(), part.end());
    } else if (HandsOn(op)) {
      same = ArraysOf(op.operand(0));
    } else if (op.opcode() == kParameter && arguments != nullptr) {
      same = (*arguments)[op.Get(attr::kParameterNumber)];
    }
    const auto is_as_manual = [&](int64_t array) {
      return graph_.at(array).tiling.manual == manual;
    };
    const bool is_shared =
        same && !op.Has(attr::kSharding) &&
        (op.opcode() == kTuple || std::ranges::all_of(*same, is_as_manual));
    const IntList own =
        is_shared ? *same : NewArrays(op, std::move(annotations), manual);
    arrays_[&op] = own;
    visited_.push_back(&op);
    if (!op.Has(attr::kSharding) && !is_shared)
      unstated_.insert(own.begin(), own.end());
    if (const Sharding& sharding = op.Get(attr::kSharding);
        sharding.group != Sharding::Group::kNone && op.shape().IsArray()) {
      const HloInstruction* first =
          groups_.try_emplace(sharding.group_id, &op).first->second;
      if (first->shape().dimensions() == op.shape().dimensions())
        graph_.TieEqual(ArraysOf(first)[0], own[0]);
    }
    if (same) {
      TieEqual(*same, own);
      return absl::OkStatus();
    }
    if (op.opcode() == kWhile || op.opcode() == kCall ||
        op.opcode() == kConditional)
      return AddCallees(op, own, manual);
    if (std::optional<ShardingRule> rule = ShardingRuleOf(op)) {
      IntList all;
      for (const HloInstruction* x : op.operands())
        all.push_back(ArraysOf(x)[0]);
      if (IsLinear(op))
        sums_.push_back(
            {IntList(all.begin(), all.begin() + SummandCount(op)), own[0]});
      graph_.Tie(*std::move(rule), Join(all, own), op.operand_count(),
                 op.opcode() == kBroadcast);
    }
    return absl::OkStatus();
  }

  static bool IsTokens(const Shape& shape) {
    return std::ranges::all_of(shape.Leaves(), &Shape::IsToken);
  }

  int64_t FirstLeaf(const HloInstruction& tuple, int64_t index) {
    IntList& starts = first_leaves_[&tuple];
    if (starts.empty()) starts = LeafStarts(tuple.shape());
    return starts[index];
  }

  absl::Status AddCallees(const HloInstruction& op, const IntList& own,
                          const Axes& manual) {
    std::vector<IntList> operands;
    for (const HloInstruction* x : op.operands())
      operands.push_back(ArraysOf(x));
    if (op.opcode() == kWhile) TieEqual(std::exchange(operands[0], own), own);
    for (size_t i = 0; i < op.called_computations().size(); ++i) {
      HloComputation& callee = *op.called_computations()[i];
      const std::vector<IntList> arguments =
          op.opcode() == kConditional ? std::vector(1, operands[i + 1])
                                      : operands;
      XL_RETURN_IF_ERROR(Add(callee, manual, &arguments));
      if (op.opcode() != kWhile || i == 0)
        TieEqual(ArraysOf(callee.root()), own);
    }
    return absl::OkStatus();
  }

  absl::Status Add(HloComputation& computation, const Axes& context,
                   const std::vector<IntList>* arguments) {
    for (HloInstruction* op : computation.PostOrder())
      XL_RETURN_IF_ERROR(AddInstruction(*op, context, arguments));
    computation.SetOrder(computation.PostOrder());
    return absl::OkStatus();
  }

  // What is made of unreduced sums stays one.
  void PushUnreduced() {
    for (const auto& [summands, sum] : sums_) {
      const Axes& axes = graph_.at(summands[0]).tiling.unreduced;
      Tiling& tiling = graph_.at(sum).tiling;
      if (!axes.empty() && unstated_.contains(sum) &&
          axes_.AreIndependent(Join(tiling.AllAxes(), axes)) &&
          std::ranges::all_of(summands, [&](int64_t x) {
            return graph_.at(x).tiling.unreduced == axes;
          }))
        tiling.unreduced = axes;
    }
  }

  // A sum that is wanted unreduced is best never reduced.
  void PullUnreduced() {
    for (const HloInstruction* op : visited_ | std::views::reverse) {
      if (!op->shape().IsArray() || !IsLinear(*op)) continue;
      const Axes wanted = graph_.at(ArraysOf(op)[0]).tiling.unreduced;
      for (const HloInstruction* x :
           InstructionSpan(op->operands()).first(SummandCount(*op))) {
        const bool sums = x->opcode() == kDot || x->opcode() == kReduce ||
                          x->opcode() == kConvolution ||
                          x->opcode() == kScatter || x->opcode() == kGather;
        if (wanted.empty() || x->Has(attr::kSharding) || x->SoleUser() != op ||
            !(sums || IsLinear(*x)) || IsGenerated(*x))
          continue;
        Tiling& tiling = graph_.at(ArraysOf(x)[0]).tiling;
        if (axes_.AreIndependent(Join(tiling.AllAxes(), wanted)))
          tiling.unreduced = wanted;
      }
    }
  }

  HloModule& module_;
  DeviceAxes axes_;
  ShardingGraph graph_;
  absl::flat_hash_map<const HloInstruction*, IntList> arrays_, first_leaves_;
  absl::flat_hash_map<const HloInstruction*, Axes> manual_;
  std::vector<HloInstruction*> visited_;
  absl::flat_hash_set<int64_t>
      unstated_;  // Arrays with no sharding of their own.
  // Arrays that are linear in others, in the order of the program.
  std::vector<std::pair<IntList, int64_t>> sums_;
  // The first of each `shard_as` or `shard_like`.
  absl::flat_hash_map<int64_t, const HloInstruction*> groups_;
  // The entry's parameters and results, with what was stated of them.
  std::vector<std::pair<int64_t, Tiling>> ports_;
};

}  // namespace

absl::StatusOr<bool> PropagateShardings(HloModule& module) {
  const int64_t partitions = module.attributes().Get(attr::kNumPartitions);
  if (partitions <= 1 || IsPartitioned(module)) return false;
  XL_REQUIRE(DeviceCount(module) <= kMaxDevices, "a program may span at most ",
             kMaxDevices, " devices");
  XL_ASSIGN_OR_RETURN(const bool defused, Defuse(module));
  XL_ASSIGN_OR_RETURN(const bool flattened, FlattenCallGraph(module));
  XL_ASSIGN_OR_RETURN(const bool annotated, Propagation(module).Run());
  return defused || flattened || annotated;
}

XLA_LITE_REGISTER_PASS("sharding-propagation",
                       "Gives every instruction a sharding.",
                       PropagateShardings);

}  // namespace xla_lite
