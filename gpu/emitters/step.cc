#include "gpu/emitters/step.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "xla_lite/codegen/index_emitter.h"

namespace xla_lite::gpu {

namespace {

using NodeKind = ElementNode::Kind;

// For unrolling: the most that a trip may cost, the most copies of the body,
// and the fewest steps of the whole kernel.
constexpr int64_t kMaxTripCost = 192;
constexpr int64_t kMaxUnroll = 8;
constexpr int64_t kMinUnrolledSteps = 1 << 16;

}  // namespace

Pointers Arguments(KernelBuilder& k, int64_t count) {
  Pointers pointers;
  for (int i = 0; i < count; ++i)
    pointers.push_back(k.Buffer(i, PrimitiveType::kU8).pointer);
  return pointers;
}

Step::Step(KernelBuilder& k, const MappedBody& body, const Pointers& buffers)
    : k_(&k),
      body_(&body),
      buffers_(&buffers),
      values_(body.source().graph.nodes().size()) {}

Step Step::At(Axis axis, const Expr& coordinate) const {
  Step step = *this;
  step.known_ |= AxisBit(axis);
  step.coordinates_[static_cast<int>(axis)] = coordinate;
  return step;
}

int Step::LanesOf(VariableSet axes) const {
  return (axes & AxisBit(Axis::kLane)) != 0 ? body_->lanes() : 1;
}

Expr Step::Value(NodeId id, int lane) const {
  return values_[id][lane % values_[id].size()];
}

Expr Step::AtomValue(const IndexAtom& atom, int lane) {
  if (atom.kind == IndexAtom::Kind::kVariable)
    return atom.variables == AxisBit(Axis::kLane) ? k_->Int(lane)
                                                  : coordinates_[atom.number];
  if (atom.kind == IndexAtom::Kind::kSymbol) {
    const Expr value = Value(static_cast<NodeId>(atom.number), lane);
    const int bits = value.bits() <= 32 && FitsIn32Bits(atom.range) ? 32 : 64;
    return EmitAtom(atom, ToInteger(value, bits, value.is_signed()));
  }
  return EmitAtom(atom, IndexValue(atom.operand, lane));
}

Expr Step::IndexValue(IndexExpr x, int lane) {
  lane %= LanesOf(x->variables);
  if (const auto known = indices_.find({x, lane}); known != indices_.end())
    return known->second;
  // Partial sums may wrap, as long as the whole fits.
  const int bits = FitsIn32Bits(x->range) ? 32 : 64;
  Expr sum = k_->Int(0, bits);
  for (const auto& [atom, coefficient] : x->terms)
    sum = sum + ToInteger(AtomValue(*atom, lane), bits, true) * coefficient;
  return indices_.try_emplace({x, lane}, sum + x->constant).first->second;
}

Expr Step::Holds(absl::Span<const IndexExpr> conditions, int lane) {
  Expr all = k_->Bool(true);
  for (IndexExpr condition : conditions)
    all = all & (IndexValue(condition, lane) >= 0);
  return all;
}

Exprs Step::Load(NodeId id) {
  const ElementNode& load = body_->source().graph.node(id);
  const MappedBody::Node& node = body_->node(id);
  const Array array = {(*buffers_)[load.number], load.type};
  const int64_t size = load.instruction->shape().ElementCount();
  if (size == 0) return {k_->Zero(load.type)};
  const int width = body_->IsVectorLoad(id) ? body_->lanes() : 1;
  Exprs values;
  for (int lane = 0; lane < LanesOf(node.axes); lane += width) {
    const Expr position = IndexValue(node.index, lane);
    const Variables vector(*k_, Exprs(width, k_->Zero(load.type)));
    const int bits = FitsIn32Bits({0, size}) ? position.bits() : 64;
    k_->If(load.MayStray() ? ToInteger(position, bits, false) < size
                           : k_->Bool(true),
           [&] { vector.Set(k_->LoadVector(array, position, width)); });
    for (const Expr& value : vector.Get()) values.push_back(value);
  }
  return values;
}

void Step::Store(int64_t buffer, PrimitiveType type, const Exprs& values) {
  const Array array = {(*buffers_)[buffer], type};
  const IndexExpr position = body_->PositionIn(buffer);
  Exprs lanes = values;
  lanes.resize(LanesOf(position->variables), values[0]);
  if (body_->IsVector(position))
    return k_->StoreVector(array, IndexValue(position), lanes);
  for (int lane = 0; lane < std::ssize(lanes); ++lane)
    k_->Store(array, IndexValue(position, lane), lanes[lane]);
}

void Step::StoreOutputs() {
  for (const ElementStore& store : body_->source().stores)
    Store(store.buffer, body_->source().graph.node(store.value).type,
          values_[store.value]);
}

Expr Step::ComputeLane(NodeId id, int lane) {
  const ElementNode& node = body_->source().graph.node(id);
  Exprs operands;
  for (NodeId operand : node.operands) operands.push_back(Value(operand, lane));
  switch (node.kind) {
    case NodeKind::kConstant:
      return k_->Constant(node.instruction->Get(attr::kLiteral));
    case NodeKind::kIndex: {
      const Expr index = IndexValue(body_->node(id).index, lane);
      return k_->Convert(SignedType(index.bits()), node.type, index);
    }
    case NodeKind::kChoose:
      return k_->Choose(Holds({body_->node(id).index}, lane), operands[0],
                        operands[1]);
    case NodeKind::kCombine:
      return k_->Call(*node.instruction->callee(), operands)[node.number];
    default:
      return k_->Apply(*node.instruction, operands);
  }
}

Exprs Step::Branch(NodeId id) {
  const ElementNode& choice = body_->source().graph.node(id);
  const MappedBody::Node& node = body_->node(id);
  const int lanes = LanesOf(node.axes);
  const Variables result(*k_, Exprs(lanes, k_->Zero(choice.type)));
  const auto take = [&](int side) {
    Step arm = *this;
    arm.ComputeRegion(node.arms + side);
    Exprs values;
    for (int lane = 0; lane < lanes; ++lane)
      values.push_back(arm.Value(choice.operands[side], lane));
    result.Set(values);
  };
  k_->If(Holds({node.index}), [&] { take(0); }, [&] { take(1); });
  return result.Get();
}

void Step::ComputeRegion(int region) {
  for (NodeId id : body_->region(region)) {
    const MappedBody::Node& node = body_->node(id);
    if (!values_[id].empty() || (node.axes & ~known_) != 0) continue;
    if (body_->source().graph.node(id).kind == NodeKind::kLoad) {
      values_[id] = Load(id);
    } else if (node.arms != 0) {
      values_[id] = Branch(id);
    } else {
      for (int lane = 0; lane < LanesOf(node.axes); ++lane)
        values_[id].push_back(ComputeLane(id, lane));
    }
  }
}

Step& Step::Compute() {
  ComputeRegion(0);
  return *this;
}

StridedLoop StridedLoop::For(const MappedBody& body, int64_t count,
                             int threads) {
  const Mapping& mapping = body.mapping();
  const int64_t affordable =
      mapping.batches * mapping.rows * mapping.columns < kMinUnrolledSteps
          ? 1
          : kMaxTripCost /
                (std::max<int64_t>(body.source().Cost(), 1) * body.lanes());
  const int64_t most =
      std::clamp<int64_t>(std::min(affordable, count / threads), 1, kMaxUnroll);
  const auto unroll = static_cast<int>(std::bit_floor<uint64_t>(most));
  return {threads, unroll, count % (int64_t{threads} * unroll) == 0};
}

void StridedLoop::Emit(KernelBuilder& k, const Expr& begin, const Expr& end,
                       absl::FunctionRef<void(const Expr&)> body) const {
  if (unroll == 1) return k.For(begin, end, stride, body);
  const Variable next = k.Declare(begin);
  k.While([&] { return k.Get(next) + (unroll - 1) * stride < end; },
          [&] {
            const Expr first = k.Get(next);
            for (int i = 0; i < unroll; ++i) body(first + i * stride);
            k.Set(next, first + unroll * stride);
          });
  if (!exact) k.For(k.Get(next), end, stride, body);
}

Variables::Variables(KernelBuilder& k, const Exprs& initial) : k_(&k) {
  for (const Expr& value : initial) variables_.push_back(k.Declare(value));
}

Exprs Variables::Get() const {
  Exprs values;
  for (const Variable& variable : variables_)
    values.push_back(k_->Get(variable));
  return values;
}

void Variables::Set(const Exprs& values) const {
  for (size_t i = 0; i < values.size(); ++i) k_->Set(variables_[i], values[i]);
}

}  // namespace xla_lite::gpu
