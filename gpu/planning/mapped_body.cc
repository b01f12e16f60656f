#include "gpu/planning/mapped_body.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

namespace {

using NodeKind = ElementNode::Kind;

// The most that the lanes of one step may cost, in units of LoopBody::Cost.
constexpr int64_t kMaxVectorCost = 1024;
// With fewer steps, more threads are better than wider ones.
constexpr int64_t kMinVectorSteps = 1024;
// Up to this many nodes, it is cheaper to compute both sides of a choice.
constexpr int64_t kMaxSpeculatedNodes = 4;

// A tree of the sides of choices. Region 0 is its root, and a parent has a
// lower number than its children.
class RegionTree {
 public:
  int AddArms(int parent) {
    parents_.insert(parents_.end(), 2, parent);
    return size() - 2;
  }
  int size() const { return static_cast<int>(parents_.size()); }
  int parent(int region) const { return parents_[region]; }
  int CommonAncestor(int a, int b) const {
    while (a != b) {
      int& deeper = a > b ? a : b;
      deeper = parents_[deeper];
    }
    return a;
  }

 private:
  std::vector<int> parents_ = {0};
};

}  // namespace

class MappedBody::Substitution {
 public:
  Substitution(const LoopNest& nest, MappedBody& body)
      : body_(body),
        context_(body.context_),
        variables_(nest.variables().size()) {
    const Mapping& mapping = body.mapping_;
    const auto coordinate = [&](Axis axis) {
      return context_.Variable(static_cast<int64_t>(axis),
                               {0, body.Extent(axis) - 1});
    };
    Index step;
    for (Axis axis : {Axis::kBatch, Axis::kRow, Axis::kColumn}) {
      step.push_back(axis == mapping.lane_axis
                         ? context_.Add(coordinate(Axis::kLane),
                                        coordinate(axis), mapping.lanes)
                         : coordinate(axis));
    }
    const IntList order = mapping.order.empty()
                              ? Sequence(std::ssize(variables_))
                              : mapping.order;
    IntList sizes;
    for (int64_t v : order) sizes.push_back(nest.variables()[v].size);
    const Index digits = context_.Delinearize(
        context_.Linearize(step,
                           {mapping.batches, mapping.rows, mapping.columns}),
        sizes);
    for (size_t i = 0; i < order.size(); ++i) variables_[order[i]] = digits[i];
  }

  IndexExpr Map(IndexExpr x) {
    if (const auto known = done_.find(x); known != done_.end())
      return known->second;
    IndexExpr sum = context_.Constant(x->constant);
    for (const auto& [atom, coefficient] : x->terms)
      sum = context_.Add(sum, Map(*atom), coefficient);
    // This puts quotients and remainders back together.
    sum = context_.Linearize({sum}, {1});
    return done_[x] = sum;
  }

  std::vector<IndexExpr> Map(std::vector<IndexExpr> list) {
    for (IndexExpr& x : list) x = Map(x);
    return list;
  }

  IndexExpr MapPosition(IndexExpr x, int64_t buffer) {
    const IntList& windows = body_.mapping_.windows;
    return windows.empty() || windows[buffer] == 0
               ? Map(x)
               : context_.Mod(Map(x), windows[buffer]);
  }

 private:
  IndexExpr Map(const IndexAtom& atom) {
    switch (atom.kind) {
      case IndexAtom::Kind::kVariable:
        return variables_[atom.number];
      case IndexAtom::Kind::kSymbol:
        return context_.Symbol(atom.number, atom.range,
                               body_.nodes_[atom.number].axes);
      case IndexAtom::Kind::kFloorDiv:
        return context_.FloorDiv(Map(atom.operand), atom.number);
      case IndexAtom::Kind::kMod:
        break;
    }
    return context_.Mod(Map(atom.operand), atom.number);
  }

  const MappedBody& body_;
  IndexContext& context_;
  Index variables_;
  absl::flat_hash_map<IndexExpr, IndexExpr> done_;
};

MappedBody::MappedBody(const LoopNest& nest, Mapping mapping)
    : source_(nest.shared_body()), mapping_(std::move(mapping)) {
  Substitution substitution(nest, *this);
  for (const ElementNode& source : source_->graph.nodes()) {
    Node node;
    if (source.index != nullptr) {
      node.index = source.kind == NodeKind::kLoad
                       ? substitution.MapPosition(source.index, source.number)
                       : substitution.Map(source.index);
      node.axes = node.index->variables;
    }
    for (NodeId operand : source.operands) node.axes |= nodes_[operand].axes;
    nodes_.push_back(node);
  }
  conditions_ = substitution.Map(source_->conditions);
  positions_.resize(nest.fusion().operand_count() +
                    nest.fusion().shape().Leaves().size());
  for (const ElementStore& store : source_->stores)
    positions_[store.buffer] =
        substitution.MapPosition(store.position, store.buffer);
  for (const ElementReduction& reduction : source_->reductions) {
    reduction_conditions_ = substitution.Map(reduction.conditions);
    for (int64_t buffer : reduction.buffers) {
      if (buffer >= 0)
        positions_[buffer] =
            substitution.MapPosition(reduction.position, buffer);
    }
  }
  FindRegions();
}

void MappedBody::FindRegions() {
  const ElementGraph& graph = source_->graph;
  RegionTree tree;
  std::vector<int> homes(nodes_.size(), -1);
  const auto use = [&](absl::Span<const NodeId> ids, int region) {
    for (NodeId id : ids)
      homes[id] =
          homes[id] < 0 ? region : tree.CommonAncestor(homes[id], region);
  };
  // What any index depends on is computed in every step.
  std::vector<IndexExpr> pending = source_->Expressions();
  absl::flat_hash_set<const IndexAtom*> seen;
  while (!pending.empty()) {
    const IndexExpr x = pending.back();
    pending.pop_back();
    for (const auto& [atom, coefficient] : x->terms) {
      if (atom->kind == IndexAtom::Kind::kSymbol)
        use({static_cast<NodeId>(atom->number)}, 0);
      if (atom->operand != nullptr && seen.insert(atom).second)
        pending.push_back(atom->operand);
    }
  }
  for (const ElementStore& store : source_->stores) {
    // A scatter combines its updates with the old values by itself.
    const absl::Span<const NodeId> operands = graph.node(store.value).operands;
    use(ScatterOf(*source_) != nullptr ? operands.subspan(operands.size() / 2)
                                       : absl::MakeConstSpan(&store.value, 1),
        0);
  }
  for (const ElementReduction& reduction : source_->reductions) {
    use(reduction.inputs, 0);
    use(reduction.initial_values, 0);
  }
  for (NodeId id = static_cast<NodeId>(nodes_.size()); id-- > 0;) {
    const ElementNode& source = graph.node(id);
    if (homes[id] < 0) continue;
    if (source.kind != NodeKind::kChoose ||
        (nodes_[id].index->variables & AxisBit(Axis::kLane)) != 0) {
      use(source.operands, homes[id]);
      continue;
    }
    nodes_[id].arms = tree.AddArms(homes[id]);
    for (int side : {0, 1})
      use({source.operands[side]}, nodes_[id].arms + side);
  }

  // The sides of a choice that have little in them join their parent.
  IntList weights(tree.size());
  for (size_t id = 0; id < nodes_.size(); ++id) {
    if (homes[id] < 0) continue;
    weights[homes[id]] +=
        graph.nodes()[id].kind == NodeKind::kLoad ? kMaxSpeculatedNodes + 1 : 1;
  }
  for (int region = tree.size() - 1; region > 0; --region)
    weights[tree.parent(region)] += weights[region];
  std::vector<int> merged(tree.size());
  for (int first = 1; first < tree.size(); first += 2) {
    const bool stays =
        weights[first] + weights[first + 1] > kMaxSpeculatedNodes;
    for (int region : {first, first + 1})
      merged[region] = stays ? region : merged[tree.parent(region)];
  }
  regions_.resize(tree.size());
  for (NodeId id = 0; id < std::ssize(nodes_); ++id) {
    if (merged[nodes_[id].arms] != nodes_[id].arms) nodes_[id].arms = 0;
    if (homes[id] >= 0) regions_[merged[homes[id]]].push_back(id);
  }
}

int64_t MappedBody::Extent(Axis axis) const {
  const int64_t sizes[] = {mapping_.batches, mapping_.rows, mapping_.columns,
                           mapping_.lanes};
  return sizes[static_cast<int>(axis)] /
         (axis == mapping_.lane_axis ? mapping_.lanes : 1);
}

int MappedBody::coordinate_bits() const {
  return FitsIn32Bits({0, mapping_.batches * mapping_.rows * mapping_.columns})
             ? 32
             : 64;
}

bool MappedBody::IsVector(IndexExpr position) const {
  constexpr auto kLane = static_cast<int64_t>(Axis::kLane);
  return position->IsLinearIn(kLane) && position->CoefficientOf(kLane) == 1 &&
         position->constant % lanes() == 0 &&
         std::ranges::all_of(position->terms, [&](const IndexSum::Term& term) {
           return term.atom->variables == AxisBit(Axis::kLane) ||
                  term.coefficient % lanes() == 0;
         });
}

bool MappedBody::IsVectorLoad(NodeId id) const {
  const ElementNode& load = source_->graph.node(id);
  // A vector that may stray must be either all inside or all outside.
  return IsVector(nodes_[id].index) &&
         (!load.MayStray() ||
          load.instruction->shape().ElementCount() % lanes() == 0);
}

bool MappedBody::MovesOnlyVectors() const {
  const int64_t steps = mapping_.batches * mapping_.rows * mapping_.columns;
  for (NodeId id = 0; id < std::ssize(nodes_); ++id) {
    if (IsLargeLoad(source_->graph.node(id), steps) &&
        (nodes_[id].axes & AxisBit(Axis::kLane)) != 0 && !IsVectorLoad(id))
      return false;
  }
  return std::ranges::all_of(positions_, [&](IndexExpr x) {
    return x == nullptr || (x->variables & AxisBit(Axis::kLane)) == 0 ||
           IsVector(x);
  });
}

std::shared_ptr<const MappedBody> MappedBody::Vectorize(const LoopNest& nest,
                                                        Mapping mapping,
                                                        int most_lanes) {
  const LoopBody& body = nest.body();
  int widest = 1;
  for (const ElementNode& node : body.graph.nodes()) {
    if (IsLargeLoad(node, nest.StepCount()))
      widest = std::max(widest, ByteWidth(node.type));
  }
  for (const ElementStore& store : body.stores)
    widest = std::max(widest, ByteWidth(body.graph.node(store.value).type));
  const int64_t size =
      mapping.lane_axis == Axis::kRow ? mapping.rows : mapping.columns;
  mapping.lanes = nest.StepCount() < kMinVectorSteps
                      ? 1
                      : std::min(most_lanes, kMaxVectorBytes / widest);
  for (;; mapping.lanes /= 2) {
    if (mapping.lanes > 1 && (size % mapping.lanes != 0 ||
                              body.Cost() * mapping.lanes > kMaxVectorCost))
      continue;
    auto mapped = std::make_shared<const MappedBody>(nest, mapping);
    if (mapping.lanes == 1 || mapped->MovesOnlyVectors()) return mapped;
  }
}

const HloInstruction* ScatterOf(const LoopBody& body) {
  if (body.stores.empty()) return nullptr;
  const ElementNode& value = body.graph.node(body.stores[0].value);
  return value.kind == NodeKind::kCombine &&
                 value.instruction->opcode() == HloOpcode::kScatter
             ? value.instruction
             : nullptr;
}

bool IsLargeLoad(const ElementNode& node, int64_t steps) {
  return node.kind == NodeKind::kLoad &&
         node.instruction->shape().ElementCount() > steps / 8;
}

}  // namespace xla_lite::gpu
