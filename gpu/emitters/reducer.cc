#include "gpu/emitters/reducer.h"

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::gpu {

namespace {

Exprs Field(const std::vector<Exprs>& records, size_t i) {
  Exprs values;
  for (const Exprs& record : records) values.push_back(record[i]);
  return values;
}

}  // namespace

Reducer::Reducer(const LoopNest& nest, const ElementReduction& reduction)
    : body_(nest.shared_body()),
      reduction_(&reduction),
      identity_(ReducerIdentity(*reduction.instruction->callee())),
      position_(ReducerTraits::Of(nest, reduction).position) {
  for (NodeId id : reduction.initial_values)
    types_.push_back(body_->graph.node(id).type);
  partial_types_ = types_;
  if (!identity_) partial_types_.push_back(PrimitiveType::kPred);
}

bool Reducer::Drifts(int64_t terms) const {
  return terms > kMaxPlainSumSteps &&
         IsRoundedSum(*reduction_->instruction->callee());
}

Exprs Reducer::Initial(const Step& step) const {
  Exprs values;
  for (NodeId id : reduction_->initial_values) values.push_back(step.Value(id));
  return values;
}

Exprs Reducer::Inputs(KernelBuilder& k, const Step& step, int lane) const {
  Exprs values;
  for (size_t i = 0; i < types_.size(); ++i) {
    const PrimitiveType type = body_->graph.node(reduction_->inputs[i]).type;
    const Expr value = step.Value(reduction_->inputs[i], lane);
    values.push_back(type == types_[i] ? value
                                       : k.Convert(type, types_[i], value));
  }
  return values;
}

Exprs Reducer::Combine(KernelBuilder& k, Exprs a, const Exprs& b) const {
  a.insert(a.end(), b.begin(), b.end());
  return k.Call(*reduction_->instruction->callee(), a);
}

Exprs Reducer::Empty(KernelBuilder& k) const {
  if (identity_) return {k.Constant(*identity_)};
  Exprs zeros;
  for (PrimitiveType type : partial_types_) zeros.push_back(k.Zero(type));
  return zeros;
}

Exprs Reducer::Lift(KernelBuilder& k, Exprs inputs) const {
  if (!identity_) inputs.push_back(k.Bool(true));
  return inputs;
}

Exprs Reducer::Append(KernelBuilder& k, const Exprs& a, const Exprs& b) const {
  if (identity_) return Combine(k, a, b);
  return ChooseAll(k, a.back(),
                   Lift(k, Finish(k, Exprs(a.begin(), a.end() - 1), b)), b);
}

Exprs Reducer::Merge(KernelBuilder& k, const Exprs& a, const Exprs& b) const {
  if (!position_) return Append(k, a, b);
  const Expr in_order = a[*position_] <= b[*position_];
  const Exprs first = ChooseAll(k, in_order, a, b);
  return Append(k, first, ChooseAll(k, in_order, b, a));
}

Exprs Reducer::Finish(KernelBuilder& k, const Exprs& before,
                      Exprs partial) const {
  if (identity_) return Combine(k, before, partial);
  const Expr has_elements = partial.back();
  partial.pop_back();
  return ChooseAll(k, has_elements, Combine(k, before, partial), before);
}

void Reducer::Store(Step& step, const std::vector<Exprs>& results) const {
  for (size_t i = 0; i < types_.size(); ++i) {
    step.Store(reduction_->buffers[i], types_[i], Field(results, i));
  }
}

Running::Running(KernelBuilder& k, const Reducer& reducer, const Exprs& initial,
                 int64_t terms)
    : k_(&k), reducer_(&reducer), value_(k, initial) {
  if (reducer.Drifts(terms)) lost_.emplace(k, reducer.Empty(k));
}

Exprs Running::Get() const {
  const Exprs value = value_.Get();
  return lost_ ? reducer_->Combine(*k_, value, lost_->Get()) : value;
}

void Running::Add(const Exprs& term,
                  absl::FunctionRef<Exprs(const Exprs&)> combine,
                  const Expr& counts) const {
  const Exprs before = value_.Get();
  if (!lost_)
    return value_.Set(ChooseAll(*k_, counts, combine(before), before));
  const Exprs addend = ChooseAll(*k_, counts, term, reducer_->Empty(*k_));
  const auto [rounded, lost] = k_->AddKeepingError(
      before[0], reducer_->Combine(*k_, lost_->Get(), addend)[0]);
  value_.Set({rounded});
  lost_->Set({lost});
}

Exprs ChooseAll(KernelBuilder& k, const Expr& condition, Exprs on_true,
                const Exprs& on_false) {
  for (size_t i = 0; i < on_true.size(); ++i)
    on_true[i] = k.Choose(condition, on_true[i], on_false[i]);
  return on_true;
}

Records Records::InSharedMemory(KernelBuilder& k,
                                absl::Span<const PrimitiveType> types,
                                int64_t count) {
  Records records(k);
  for (PrimitiveType type : types)
    records.arrays_.push_back(k.Shared(type, count));
  return records;
}

Records Records::In(KernelBuilder& k, Array& memory,
                    absl::Span<const PrimitiveType> types, int64_t count) {
  Records records(k);
  for (PrimitiveType type : types) {
    records.arrays_.push_back({memory.pointer, type});
    memory = k.Offset(memory, Bytes({type}, count));
  }
  return records;
}

int64_t Records::Bytes(absl::Span<const PrimitiveType> types, int64_t count) {
  constexpr int64_t kSectorBytes = 32;
  int64_t bytes = 0;
  for (PrimitiveType type : types)
    bytes += RoundUp(count * ByteWidth(type), kSectorBytes);
  return bytes;
}

Exprs Records::Load(const Expr& index) const {
  Exprs values;
  for (const Array& array : arrays_) values.push_back(k_->Load(array, index));
  return values;
}

void Records::Store(const Expr& index, const Exprs& values) const {
  StoreVector(index, {values});
}

void Records::StoreVector(const Expr& index,
                          const std::vector<Exprs>& records) const {
  for (size_t i = 0; i < arrays_.size(); ++i)
    k_->StoreVector(arrays_[i], index, Field(records, i));
}

}  // namespace xla_lite::gpu
