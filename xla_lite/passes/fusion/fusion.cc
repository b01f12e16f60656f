// Fusion takes two sweeps over a computation.
//
// Survey goes from operands to users, and estimates what each instruction would
// cost with all that could be fused into it: its Tree. Place goes the other
// way, so it meets an instruction when every kernel that needs its elements is
// known, each with the index at which it needs them: an Evaluation. Adding up
// how many elements those ask for tells whether fusing would repeat work. If it
// is fused, its evaluations pass on to its operands through its indexing map.
// If not, it starts a kernel of its own.
//
// The graph changes only at the end, when each kernel is outlined.

#include "xla_lite/passes/fusion/fusion.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/index_expr.h"
#include "xla_lite/analysis/indexing/indexing_map.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/fusion/outline.h"

namespace xla_lite {
namespace {

// The most places in which one instruction is evaluated.
constexpr size_t kMaxEvaluations = 32;
// Transposes and reshapes that do not line up multiply the divisions in an
// index.
constexpr int64_t kMaxDivisions = 8;
// A longer concatenate gets a loop per operand, so it must be a root.
constexpr int64_t kMaxInlineOperands = 8;

// An instruction together with the producers that would be fused into it.
struct Tree {
  int64_t cost = 0;  // Per element.
  int64_t size = 0;
  int64_t input_bytes = 0;
  // Whether it pads, concatenates or has windows, so that its loads may stray.
  bool has_edges = false;
};

// One place where a kernel needs an instruction's elements.
struct Evaluation {
  int kernel;
  Index index;
  double share;  // Of the kernel's steps.
};

struct Node {
  OperationKind kind = OperationKind::kOpaque;
  int position = 0;
  Tree tree;
  std::vector<Evaluation> evaluations;
  bool in_memory = false;
  const HloInstruction* first_update =
      nullptr;  // That overwrites this array in place.
  // The same for loop state, whose next value takes its memory.
  const HloInstruction* next_state = nullptr;
};

struct Kernel {
  HloInstruction* root;
  IntList loop_sizes;  // By variable, from the outermost.
  VariableSet reduced = 0;
  Index update_target;  // If the root is an in-place dynamic-update-slice.
  int64_t size = 0;
  std::vector<HloInstruction*> members;  // Users first.
};

// How many of its first operands an instruction overwrites in place.
int64_t UpdatedOperands(const HloInstruction& instruction) {
  if (instruction.opcode() == HloOpcode::kScatter)
    return instruction.operand_count() / 2;
  return instruction.opcode() == HloOpcode::kDynamicUpdateSlice &&
         instruction.operand(1)->shape().ElementCount() <=
             instruction.shape().ElementCount() / 2;
}

const HloInstruction* SkipReshapes(const HloInstruction* instruction) {
  while (instruction->opcode() == HloOpcode::kReshape)
    instruction = instruction->operand(0);
  return instruction;
}

// Whether it is a large transpose that changes which elements are neighbours.
// Such reads are fast only where a kernel can take them a whole tile at a time.
bool ChangesMinorDimension(const HloInstruction& instruction,
                           const FusionCosts& costs) {
  if (instruction.opcode() != HloOpcode::kTranspose ||
      instruction.shape().ElementCount() < costs.min_tiled_elements)
    return false;
  const IntList& sizes = instruction.operand(0)->shape().dimensions();
  return instruction.Get(attr::kDimensions).back() != std::ssize(sizes) - 1 &&
         sizes.back() > costs.max_shuffled_stride;
}

bool Strays(const Index& index, const Shape& shape) {
  for (int64_t d = 0; d < shape.rank(); ++d) {
    if (!index[d]->range.Within({0, shape.dimension(d) - 1})) return true;
  }
  return false;
}

// Whether computing it again is no worse than reading it from memory.
bool IsCheap(const HloInstruction& instruction, const Tree& tree,
             const FusionCosts& costs) {
  if (instruction.shape().ElementCount() == 1)
    return tree.size <= costs.max_scalar_code;
  const int64_t bytes = instruction.shape().ByteSize();
  return tree.cost <= costs.store_and_load &&
         tree.size <= costs.max_cheap_code &&
         tree.input_bytes <=
             std::max<int64_t>(bytes + bytes / 2, costs.cached_bytes);
}

void MoveControlDependencies(HloInstruction& from, HloInstruction* to) {
  for (HloInstruction* before : from.control_predecessors())
    to->AddControlPredecessor(before);
  for (HloInstruction* after : from.control_successors())
    after->AddControlPredecessor(to);
  from.DropControlDependencies();
}

class FusionPlanner {
 public:
  FusionPlanner(HloComputation& computation, const FusionCosts& costs)
      : costs_(costs),
        computation_(computation),
        order_(computation.PostOrder()) {}

  bool Run() {
    nodes_.reserve(order_.size());
    for (const HloInstruction* instruction : order_) Survey(*instruction);
    FindLoopState();
    for (size_t i = order_.size(); i-- > 0;) Place(order_[i]);

    // All bodies are copied before anything is replaced, since a broadcast may
    // be both a root and a member of other fusions.
    std::vector<HloInstruction*> fusions;
    std::ranges::reverse(kernels_);
    for (Kernel& kernel : kernels_) {
      std::ranges::reverse(kernel.members);
      const FusionKind kind = IsPointwise(KindOf(*kernel.root))
                                  ? FusionKind::kLoop
                                  : FusionKind::kInput;
      fusions.push_back(Outline(kind, kernel.members, {kernel.root},
                                UpdatedOperands(*kernel.root)));
    }
    for (size_t i = 0; i < kernels_.size(); ++i) {
      kernels_[i].root->ReplaceAllUsesWith(fusions[i]);
      MoveControlDependencies(*kernels_[i].root, fusions[i]);
    }
    for (const Kernel& kernel : kernels_)
      computation_.RemoveIfUnused(kernel.root);
    return !kernels_.empty();
  }

 private:
  bool MustBeRoot(const HloInstruction& instruction) const {
    return !IsPointwise(nodes_.at(&instruction).kind) ||
           UpdatedOperands(instruction) > 0 ||
           instruction.HasControlDependencies() ||
           (instruction.opcode() == HloOpcode::kConcatenate &&
            instruction.operand_count() > kMaxInlineOperands);
  }

  void FindLoopState() {
    const HloInstruction& root = *computation_.root();
    const auto runs_it = [&](const HloInstruction* caller) {
      return caller->opcode() == HloOpcode::kWhile &&
             caller->while_body() == &computation_;
    };
    if (root.opcode() != HloOpcode::kTuple ||
        std::ranges::none_of(computation_.Callers(), runs_it))
      return;
    for (const HloUse& use : computation_.parameter(0)->uses()) {
      const HloInstruction* state = use.user;
      if (state->opcode() != HloOpcode::kGetTupleElement ||
          state->shape().ByteSize() < costs_.large_state_bytes)
        continue;
      const HloInstruction* next =
          SkipReshapes(root.operand(state->Get(attr::kIndex)));
      if (next != state) nodes_.at(state).next_state = next;
    }
  }

  // Estimates the instruction's tree, before anything is decided.
  void Survey(const HloInstruction& instruction) {
    const auto position = static_cast<int>(nodes_.size());
    Node& node = nodes_[&instruction];
    node.position = position;
    node.kind = KindOf(instruction);
    for (int64_t i = 0; i < UpdatedOperands(instruction); ++i) {
      Node& target = nodes_.at(SkipReshapes(instruction.operand(i)));
      if (target.first_update == nullptr) target.first_update = &instruction;
    }
    if (MustBeRoot(instruction)) return;
    const HloOpcode opcode = instruction.opcode();
    node.tree = {.cost = ElementCost(instruction),
                 .size = 1,
                 .has_edges = opcode == HloOpcode::kPad ||
                              opcode == HloOpcode::kConcatenate ||
                              opcode == HloOpcode::kReduceWindow};
    const bool repeats = opcode == HloOpcode::kBroadcast;
    for (int64_t i = 0; i < instruction.operand_count(); ++i) {
      const HloInstruction& operand = *instruction.operand(i);
      if (i > 0 && &operand == instruction.operand(i - 1)) continue;
      const Tree& tree = nodes_.at(&operand).tree;
      if (MustBeRoot(operand) ||
          !((operand.SoleUser() != nullptr && !repeats) ||
            IsCheap(operand, tree, costs_))) {
        node.tree.input_bytes += operand.shape().ByteSize();
        continue;
      }
      node.tree.cost += operand.shape().ElementCount() == 1 &&
                                instruction.shape().ElementCount() > 1
                            ? 0
                            : tree.cost;
      node.tree.size += tree.size;
      node.tree.has_edges |= tree.has_edges;
      node.tree.input_bytes += tree.input_bytes;
    }
    // A slice or gather reads only what it gives.
    if (node.kind == OperationKind::kMove &&
        instruction.operand(0)->shape().ElementCount() >
            instruction.shape().ElementCount()) {
      const int64_t ratio = instruction.operand(0)->shape().ElementCount() /
                            instruction.shape().ElementCount();
      node.tree.input_bytes /= ratio;
    }
  }

  // Decides where an instruction is computed, once all its users are placed.
  void Place(HloInstruction* instruction) {
    Node& node = nodes_.at(instruction);
    node.in_memory |= instruction->IsRoot() || node.evaluations.empty();
    if (!node.evaluations.empty() && ShouldFuse(*instruction, node)) {
      for (const Evaluation& evaluation : node.evaluations)
        Evaluate(instruction, evaluation);
    } else {
      node.in_memory = true;
    }
    node.evaluations = {};
    if (!node.in_memory || instruction->opcode() == HloOpcode::kConstant)
      return;
    if (node.kind != OperationKind::kOpaque &&
        instruction->opcode() != HloOpcode::kReshape)
      return StartKernel(instruction);
    for (const HloInstruction* operand : instruction->operands())
      nodes_.at(operand).in_memory = true;
  }

  bool ShouldFuse(const HloInstruction& instruction, const Node& node) {
    if (MustBeRoot(instruction)) return false;
    if (node.kind == OperationKind::kGenerator) return true;
    const auto count = static_cast<int64_t>(node.evaluations.size());
    for (const Evaluation& evaluation : node.evaluations) {
      if (std::ranges::any_of(evaluation.index, [](IndexExpr x) {
            return x->divisions > kMaxDivisions;
          }))
        return false;
      if (ChangesMinorDimension(instruction, costs_) &&
          (count > 2 || Strays(evaluation.index, instruction.shape())))
        return false;
      if (kernels_[evaluation.kernel].size >= costs_.max_kernel_code ||
          OutlivesAnUpdate(instruction, evaluation))
        return false;
    }
    if (instruction.opcode() == HloOpcode::kBroadcast ||
        instruction.opcode() == HloOpcode::kReshape)
      return true;
    if (node.in_memory || node.evaluations.size() > kMaxEvaluations)
      return false;
    if (ElementCost(instruction) == 0) return true;

    double evaluated = 0;
    double steps = 0;
    for (const Evaluation& evaluation : node.evaluations) {
      evaluated += ElementsEvaluated(evaluation);
      steps +=
          static_cast<double>(Product(kernels_[evaluation.kernel].loop_sizes));
    }
    const double repeated =
        evaluated - static_cast<double>(instruction.shape().ElementCount());
    const bool little_code = count * node.tree.size <= costs_.max_repeated_code;
    if (repeated <= 0.5) return count == 1 || little_code;
    if (IsCheap(instruction, node.tree, costs_))
      return count <= costs_.max_cheap_readers;
    // Repeating is lost in the noise: the arrays are tiny, or it happens per
    // row.
    const auto cost = static_cast<double>(node.tree.cost);
    return little_code &&
           (repeated * cost <= costs_.kernel_call ||
            evaluated * costs_.hoisted_steps * cost <= steps / 2);
  }

  double ElementsEvaluated(const Evaluation& evaluation) const {
    VariableSet variables = 0;
    for (IndexExpr x : evaluation.index) variables |= x->variables;
    double outer = 1;
    double inner = 1;
    const IntList& sizes = kernels_[evaluation.kernel].loop_sizes;
    for (size_t v = 0; v < sizes.size(); ++v)
      (variables >> v != 0 ? outer : inner) *= static_cast<double>(sizes[v]);
    return evaluation.share *
           (inner >= 2 * costs_.hoisted_steps || variables == 0
                ? outer
                : outer * inner);
  }

  // Whether fusing would read an array during or after its update in place.
  bool OutlivesAnUpdate(const HloInstruction& instruction,
                        const Evaluation& evaluation) {
    if (instruction.opcode() == HloOpcode::kReshape) return false;
    const Kernel& kernel = kernels_[evaluation.kernel];
    for (const HloInstruction* operand : instruction.operands()) {
      const HloInstruction* array = SkipReshapes(operand);
      const Node& node = nodes_.at(array);
      if (node.first_update == kernel.root) {
        if (!ReadsWhatIsReplaced(instruction, evaluation)) return true;
        continue;
      }
      const HloInstruction* update =
          node.first_update != nullptr ? node.first_update : node.next_state;
      if (update != nullptr &&
          nodes_.at(update).position <= nodes_.at(kernel.root).position &&
          instruction.shape().ElementCount() <=
              array->shape().ElementCount() / 2) {
        return true;
      }
    }
    return false;
  }

  bool ReadsWhatIsReplaced(const HloInstruction& slice,
                           const Evaluation& evaluation) {
    const Kernel& kernel = kernels_[evaluation.kernel];
    if ((slice.opcode() != HloOpcode::kSlice &&
         slice.opcode() != HloOpcode::kDynamicSlice) ||
        kernel.update_target.empty() ||
        slice.operand(0) != kernel.root->operand(0) ||
        !slice.shape().Compatible(kernel.root->operand(1)->shape())) {
      return false;
    }
    return kernel.update_target ==
           OperandReads(context_, slice, evaluation.index,
                        [&](int64_t i, const Index& at, Interval range) {
                          return Offset(slice.operand(i), at, range);
                        })[0]
               .index;
  }

  IndexExpr Offset(const HloInstruction* offsets, const Index& index,
                   Interval range) {
    if (offsets->opcode() == HloOpcode::kConstant &&
        offsets->shape().IsScalar() && offsets->Has(attr::kLiteral)) {
      return context_.Constant(std::clamp(
          offsets->Get(attr::kLiteral).GetInteger(0), range.low, range.high));
    }
    VariableSet variables = 0;
    for (IndexExpr x : index) variables |= x->variables;
    const auto number = static_cast<int64_t>(symbols_.size());
    return context_.Symbol(
        symbols_.try_emplace({offsets, index}, number).first->second, range,
        variables);
  }

  void Need(const HloInstruction* instruction, Evaluation evaluation) {
    std::vector<Evaluation>& evaluations = nodes_.at(instruction).evaluations;
    // Equal ones arrive close together, and past the limit their count is moot.
    for (size_t i =
             evaluations.size() - std::min(evaluations.size(), kMaxEvaluations);
         i < evaluations.size(); ++i) {
      if (evaluations[i].kernel != evaluation.kernel ||
          evaluations[i].index != evaluation.index)
        continue;
      evaluations[i].share =
          std::min(1.0, evaluations[i].share + evaluation.share);
      return;
    }
    evaluations.push_back(std::move(evaluation));
  }

  // Passes on to the operands what an evaluation of `instruction` needs of
  // them. `position` is within the reduced sizes of a root that reduces.
  void Evaluate(HloInstruction* instruction, const Evaluation& evaluation,
                const Index& position = {}) {
    Kernel& kernel = kernels_[evaluation.kernel];
    ++kernel.size;
    if (kernel.members.empty() || kernel.members.back() != instruction)
      kernel.members.push_back(instruction);

    std::vector<bool> is_read(instruction->operand_count());
    const auto read = [&](int64_t i, Index index, double share = 1) {
      is_read[i] = true;
      Need(instruction->operand(i),
           {evaluation.kernel, std::move(index), evaluation.share * share});
    };
    const auto read_offset = [&](int64_t i, const Index& at, Interval range) {
      read(i, at);
      return Offset(instruction->operand(i), at, range);
    };
    if (ChangesMinorDimension(*instruction, costs_)) {
      Node& operand = nodes_.at(instruction->operand(0));
      operand.in_memory |=
          operand.tree.has_edges ||
          operand.tree.input_bytes > 4 * instruction->shape().ByteSize();
    }
    const int64_t updated = UpdatedOperands(*instruction);
    for (int64_t i = 0; i < updated; ++i)
      is_read[i] = nodes_.at(instruction->operand(i)).in_memory = true;

    const OperationKind kind = nodes_.at(instruction).kind;
    if (kind == OperationKind::kScatter) {
      ScatterTarget(context_, *instruction, evaluation.index, read_offset);
      for (int64_t i = 0; i < updated; ++i)
        read(updated + 1 + i, evaluation.index);
    } else if (updated > 0) {
      kernel.update_target =
          UpdateTarget(context_, *instruction, evaluation.index, read_offset);
      read(1, evaluation.index);
    } else if (kind == OperationKind::kShortReduce) {
      const IntList sizes = ReducedSizes(*instruction);
      for (int64_t i = 0; i < Product(sizes); ++i) {
        read(0, ReducedRead(context_, *instruction, evaluation.index,
                            context_.Delinearize(context_.Constant(i), sizes))
                    .index);
      }
    } else if (!IsPointwise(kind)) {
      const Index index =
          kind == OperationKind::kScan
              ? evaluation.index
              : ReducedRead(context_, *instruction, evaluation.index, position)
                    .index;
      for (int64_t i = 0; i < instruction->operand_count() / 2; ++i)
        read(i, index);
    } else {
      std::vector<OperandRead> reads =
          OperandReads(context_, *instruction, evaluation.index, read_offset);
      const bool apart = kind == OperationKind::kMove && reads.size() > 1 &&
                         LoopsCanBeCut(kernel, reads);
      for (OperandRead& r : reads) {
        const double part =
            static_cast<double>(
                instruction->operand(r.operand)->shape().ElementCount()) /
            static_cast<double>(instruction->shape().ElementCount());
        read(r.operand, std::move(r.index), apart ? std::min(part, 1.0) : 1);
      }
    }
    // Initial values, and operands that this kernel happens never to reach.
    for (int64_t i = 0; i < instruction->operand_count(); ++i) {
      if (!is_read[i])
        read(i, Index(instruction->operand(i)->shape().rank(),
                      context_.Constant(0)));
    }
  }

  // Whether each alternative can have a part of the loops to itself.
  static bool LoopsCanBeCut(const Kernel& kernel,
                            const std::vector<OperandRead>& reads) {
    for (const OperandRead& read : reads) {
      for (IndexExpr condition : read.conditions) {
        if (condition->SoleVariable() == nullptr ||
            (condition->variables & kernel.reduced) != 0)
          return false;
      }
    }
    return true;
  }

  Index AddLoops(Kernel& kernel, IntSpan sizes, bool reduced) {
    Index index;
    for (int64_t size : sizes) {
      const auto variable = static_cast<int64_t>(kernel.loop_sizes.size());
      if (size <= 1 || variable + 1 >= kMaxVariables) {
        index.push_back(context_.Constant(0));
        continue;
      }
      index.push_back(context_.Variable(variable, {0, size - 1}));
      kernel.loop_sizes.push_back(size);
      if (reduced) kernel.reduced |= VariableBit(variable);
    }
    return index;
  }

  void StartKernel(HloInstruction* root) {
    Kernel& kernel = kernels_.emplace_back(Kernel{.root = root});
    const Shape* space = root->shape().IsTuple() ? &root->shape().tuple_shape(0)
                                                 : &root->shape();
    if (UpdatedOperands(*root) > 0) {
      space = &(root->opcode() == HloOpcode::kScatter ? root->operands().back()
                                                      : root->operand(1))
                   ->shape();
    }
    Index index = AddLoops(kernel, space->dimensions(), false);
    const Index position = nodes_.at(root).kind == OperationKind::kReduce
                               ? AddLoops(kernel, ReducedSizes(*root), true)
                               : Index();
    Evaluate(root, {static_cast<int>(kernels_.size()) - 1, std::move(index), 1},
             position);
  }

  const FusionCosts& costs_;
  HloComputation& computation_;
  const std::vector<HloInstruction*> order_;
  IndexContext context_;
  absl::flat_hash_map<const HloInstruction*, Node> nodes_;
  absl::flat_hash_map<std::pair<const HloInstruction*, Index>, int64_t>
      symbols_;
  std::vector<Kernel> kernels_;
};

}  // namespace

absl::StatusOr<bool> FuseInstructions(HloModule& module) {
  return FuseInstructionsFor(module, {});
}

absl::StatusOr<bool> FuseInstructionsFor(HloModule& module,
                                         const FusionCosts& costs) {
  bool changed = false;
  for (HloComputation* computation : CallGraph(module).SequentialComputations())
    changed |= FusionPlanner(*computation, costs).Run();
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "fusion",
    "Fuses producers into consumers, by their composed indexing maps.",
    FuseInstructions);

}  // namespace xla_lite
