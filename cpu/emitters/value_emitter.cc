#include "cpu/emitters/value_emitter.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Intrinsics.h"
#include "xla_lite/codegen/index_emitter.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {
namespace {

using NodeKind = ElementNode::Kind;
using AtomKind = IndexAtom::Kind;
using llvm::Value;

llvm::Constant* Integer(llvm::Type* type, int64_t value) {
  const llvm::APInt bits(type->getScalarSizeInBits(), value, /*isSigned=*/true,
                         /*implicitTrunc=*/true);
  return llvm::ConstantInt::get(type, bits);
}

llvm::Align AlignmentOf(PrimitiveType type) {
  return llvm::Align(ByteWidth(ComponentType(type)));
}

// The one lane that a constant mask has, if it has just one.
std::optional<unsigned> OnlyLane(const Value* mask) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(mask);
  std::optional<unsigned> only;
  for (unsigned lane = 0; constant != nullptr &&
                          static_cast<int>(lane) < ElementEmitter::Lanes(mask);
       ++lane) {
    if (constant->getAggregateElement(lane)->isNullValue()) continue;
    if (only) return std::nullopt;
    only = lane;
  }
  return only;
}

// The lanes that are in both masks, of which either may be null for all.
//
// If LLVM 22 can tell that part of a varying mask is all false, then for AVX2
// it may load that part unmasked. The fence keeps it from telling.
Value* BothMasks(llvm::IRBuilder<>& b, Value* x, Value* y) {
  if (x == nullptr || y == nullptr) return x == nullptr ? y : x;
  Value* both = b.CreateAnd(x, y);
  llvm::Type* bits = both->getType()->getWithNewType(b.getInt32Ty());
  llvm::Type* floats = both->getType()->getWithNewType(b.getFloatTy());
  Value* hidden = b.CreateArithmeticFence(
      b.CreateBitCast(b.CreateSExt(both, bits), floats), floats);
  return b.CreateIsNeg(b.CreateBitCast(hidden, bits));
}

// A non-temporal store, where the address is aligned well enough for one.
void StoreAroundCaches(llvm::IRBuilder<>& b, Value* value, Value* address,
                       llvm::Align align) {
  const uint64_t bytes = value->getType()->getPrimitiveSizeInBits() / 8;
  if (bytes < 16) {
    b.CreateAlignedStore(value, address, align);
    return;
  }
  const auto new_block = [&] {
    return llvm::BasicBlock::Create(b.getContext(), "",
                                    b.GetInsertBlock()->getParent());
  };
  llvm::BasicBlock* aligned = new_block();
  llvm::BasicBlock* unaligned = new_block();
  llvm::BasicBlock* done = new_block();
  b.CreateCondBr(b.CreateIsNull(b.CreateAnd(
                     b.CreatePtrToInt(address, b.getInt64Ty()), bytes - 1)),
                 aligned, unaligned);
  b.SetInsertPoint(aligned);
  b.CreateAlignedStore(value, address, llvm::Align(bytes))
      ->setMetadata(
          llvm::LLVMContext::MD_nontemporal,
          llvm::MDNode::get(b.getContext(),
                            llvm::ConstantAsMetadata::get(b.getInt32(1))));
  b.CreateBr(done);
  b.SetInsertPoint(unaligned);
  b.CreateAlignedStore(value, address, align);
  b.CreateBr(done);
  b.SetInsertPoint(done);
}

// How many lanes a constant mask has, if they are its first ones, or else 0.
unsigned LeadingLanes(Value* mask) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(mask);
  unsigned count = 0;
  for (int lane = 0; constant != nullptr && lane < ElementEmitter::Lanes(mask);
       ++lane) {
    const llvm::Constant* bit = constant->getAggregateElement(lane);
    if (bit == nullptr ||
        (!bit->isNullValue() && std::cmp_not_equal(count++, lane)))
      return 0;
  }
  return count;
}

}  // namespace

ElementOptions ElementOptionsFor(const CpuTarget& target) {
  ElementOptions options = {.fast_math = target.fast_math,
                            .has_fma = target.has_fma()};
#ifndef XL_AVX512_ON_AVX2
  options.has_avx512 = target.has_avx512();
#endif
  return options;
}

ValueEmitter::ValueEmitter(llvm::IRBuilder<>* builder, const CpuTarget& target,
                           const Piece& piece,
                           absl::FunctionRef<Value*(int64_t)> buffer)
    : b_(*builder),
      elements_(builder, ElementOptionsFor(target)),
      target_(target),
      piece_(piece),
      buffer_(buffer),
      vector_loop_(piece.vector_loop < 0 ? nullptr
                                         : &piece.loops[piece.vector_loop]),
      vector_variables_(vector_loop_ == nullptr ? 0 : vector_loop_->covers),
      variables_(piece.ranges.size(), builder->getInt64(0)),
      scopes_(1) {}

void ValueEmitter::Open(VariableSet binds, llvm::Instruction* entry) {
  scopes_.back().hoist_before = entry;
  scopes_.push_back({.binds = binds});
}

void ValueEmitter::Close() {
  scopes_.pop_back();
  scopes_.back().hoist_before = nullptr;
}

size_t ValueEmitter::DepthOf(VariableSet variables) const {
  size_t depth = scopes_.size() - 1;
  while (depth > 0 && (scopes_[depth].binds & variables) == 0) --depth;
  return depth;
}

Value* ValueEmitter::Once(Tag tag, const void* what, int64_t detail,
                          VariableSet variables,
                          absl::FunctionRef<Value*()> emit) {
  Scope& scope = scopes_[DepthOf(variables)];
  const Key key = {tag, what, detail};
  if (const auto found = scope.values.find(key); found != scope.values.end())
    return found->second;
  const llvm::IRBuilderBase::InsertPointGuard guard(b_);
  if (scope.hoist_before != nullptr) b_.SetInsertPoint(scope.hoist_before);
  Value* value = emit();
  scope.values.emplace(key, value);
  return value;
}

// The terms that vary in the innermost scope that any does, and the others.
// Neither has the constant.
std::pair<IndexExpr, IndexExpr> ValueEmitter::SplitAtInnermost(IndexExpr x) {
  const size_t depth = DepthOf(x->variables);
  std::vector<IndexSum::Term> inner;
  std::vector<IndexSum::Term> outer;
  for (const IndexSum::Term& term : x->terms)
    (DepthOf(term.atom->variables) == depth ? inner : outer).push_back(term);
  return {sums_.Sum(0, std::move(inner)), sums_.Sum(0, std::move(outer))};
}

llvm::Constant* ValueEmitter::LaneNumbers(llvm::Type* type,
                                          int64_t step) const {
  std::vector<llvm::Constant*> numbers;
  numbers.reserve(piece_.lanes);
  for (int lane = 0; lane < piece_.lanes; ++lane)
    numbers.push_back(Integer(type, lane * step));
  return llvm::ConstantVector::get(numbers);
}

Value* ValueEmitter::Atom(const IndexAtom& atom) {
  if (atom.kind == AtomKind::kVariable) return variables_[atom.number];
  const bool in_lanes = InLanes(atom.variables);
  return Once(
      Tag::kAtom, &atom, in_lanes ? part_ : 0, atom.variables, [&]() -> Value* {
        const codegen::Target target(&b_, ElementOptionsFor(target_));
        if (atom.kind != AtomKind::kSymbol)
          return codegen::EmitAtom(
                     atom, {&target, IndexValue(atom.operand, atom.number)})
              .value();
        const auto id = static_cast<NodeId>(atom.number);
        const PrimitiveType type = piece_.body->graph.node(id).type;
        Value* x = elements_.Splat(Get(id), in_lanes ? piece_.lanes : 1);
        const bool narrow =
            in_lanes && BitWidth(type) <= 32 && FitsIn32Bits(atom.range);
        llvm::Type* wide = x->getType()->getWithNewBitWidth(narrow ? 32 : 64);
        x = b_.CreateIntCast(x, wide, IsSignedInteger(type));
        return codegen::EmitAtom(atom, {&target, x, IsSignedInteger(type)})
            .value();
      });
}

// At the first lane of the first part.
Value* ValueEmitter::Scalar(IndexExpr x) {
  if (x->IsConstant()) return b_.getInt64(x->constant);
  return Once(Tag::kScalar, x, 0, x->variables, [&] {
    const auto [inner, outer] = SplitAtInnermost(x);
    Value* sum = outer->IsConstant() && x->constant == 0
                     ? nullptr
                     : Scalar(sums_.Affine(outer, 1, x->constant));
    for (const auto& [atom, coefficient] : inner->terms) {
      Value* term = coefficient == 1
                        ? Atom(*atom)
                        : b_.CreateMul(Atom(*atom), b_.getInt64(coefficient));
      sum = sum == nullptr ? term : b_.CreateAdd(sum, term);
    }
    return sum;
  });
}

Value* ValueEmitter::IndexValue(IndexExpr x, int64_t also_holds) {
  if (!InLanes(x->variables)) return Scalar(x);
  const bool narrow = FitsIn32Bits(x->range) && FitsIn32Bits({0, also_holds});
  return Once(
      narrow ? Tag::kLanes32 : Tag::kLanes64, x, part_, x->variables, [&] {
        llvm::Type* type = b_.getIntNTy(narrow ? 32 : 64);
        llvm::Type* vector = llvm::FixedVectorType::get(type, piece_.lanes);
        std::vector<IndexSum::Term> linear;
        std::vector<IndexSum::Term> others;
        for (const IndexSum::Term& term : x->terms) {
          (term.atom->kind == AtomKind::kVariable ||
                   !InLanes(term.atom->variables)
               ? linear
               : others)
              .push_back(term);
        }
        const int64_t stride = x->CoefficientOf(vector_loop_->variable);
        Value* first =
            b_.CreateTrunc(Scalar(sums_.Sum(0, std::move(linear))), type);
        Value* offsets = b_.CreateAdd(
            LaneNumbers(type, stride),
            Integer(vector, x->constant + stride * part_ * piece_.lanes));
        Value* sum =
            b_.CreateAdd(b_.CreateVectorSplat(piece_.lanes, first), offsets);
        for (const auto& [atom, coefficient] : others) {
          sum = b_.CreateAdd(
              sum, b_.CreateMul(b_.CreateSExtOrTrunc(Atom(*atom), vector),
                                Integer(vector, coefficient)));
        }
        return sum;
      });
}

Value* ValueEmitter::Test(absl::Span<const IndexExpr> conditions) {
  Value* all = nullptr;
  for (IndexExpr condition : conditions) {
    Value* x = IndexValue(condition);
    Value* holds = b_.CreateICmpSGE(x, Integer(x->getType(), 0));
    const int lanes = std::max(ElementEmitter::Lanes(holds),
                               all == nullptr ? 1 : ElementEmitter::Lanes(all));
    all = all == nullptr ? holds
                         : b_.CreateAnd(elements_.Splat(all, lanes),
                                        elements_.Splat(holds, lanes));
  }
  return all;
}

Value* ValueEmitter::Address(int64_t buffer, PrimitiveType type,
                             IndexExpr position) {
  llvm::Type* element = elements_.StorageType(type, 1);
  // A chain of offsets, one per loop, ending in a constant: what addressing
  // modes want.
  const auto chain = [&](const auto& self, IndexExpr x) -> Value* {
    return Once(Tag::kAddress, x, buffer, x->variables, [&]() -> Value* {
      if (x->IsConstant()) return buffer_(buffer);
      const auto [inner, outer] = SplitAtInnermost(x);
      return b_.CreateGEP(element, self(self, outer), Scalar(inner));
    });
  };
  Value* address = chain(chain, sums_.Affine(position, 1, -position->constant));
  const int64_t stride = vector_loop_ == nullptr
                             ? 0
                             : position->CoefficientOf(vector_loop_->variable);
  const int64_t offset = position->constant + stride * part_ * piece_.lanes;
  return offset == 0 ? address
                     : b_.CreateGEP(element, address, b_.getInt64(offset));
}

Value* ValueEmitter::Addresses(int64_t buffer, llvm::Type* element,
                               IndexExpr position) {
  return b_.CreateGEP(element, buffer_(buffer), IndexValue(position));
}

// The mask of a longer vector, in which the lanes' elements are `stride` apart.
Value* ValueEmitter::SpreadMask(Value* mask, int64_t stride) {
  const int lanes = piece_.lanes;
  auto* type = llvm::FixedVectorType::get(b_.getInt1Ty(), lanes);
  std::vector<int> from;
  for (int64_t i = 0; i < lanes * stride; ++i)
    from.push_back(i % stride == 0 ? static_cast<int>(i / stride) : lanes);
  return b_.CreateShuffleVector(
      mask != nullptr ? mask : llvm::Constant::getAllOnesValue(type),
      llvm::Constant::getNullValue(type), from);
}

Value* ValueEmitter::LoadLanes(llvm::Type* type, llvm::Align align,
                               Value* address, int64_t stride, Value* mask) {
  if (stride == -1) {
    address = b_.CreateGEP(type->getScalarType(), address,
                           b_.getInt64(1 - piece_.lanes));
    return b_.CreateVectorReverse(
        LoadLanes(type, align, address, 1,
                  mask == nullptr ? nullptr : b_.CreateVectorReverse(mask)));
  }
  if (stride == 1 && mask == nullptr)
    return b_.CreateAlignedLoad(type, address, align);
  if (stride == 1)
    return b_.CreateMaskedLoad(type, address, align, mask,
                               llvm::Constant::getNullValue(type));
  std::vector<int> picks;
  picks.reserve(piece_.lanes);
  for (int lane = 0; lane < piece_.lanes; ++lane)
    picks.push_back(static_cast<int>(lane * stride));
  llvm::Type* wide =
      llvm::FixedVectorType::get(type->getScalarType(), piece_.lanes * stride);
  if (mask != nullptr)
    return b_.CreateShuffleVector(
        LoadLanes(wide, align, address, 1, SpreadMask(mask, stride)), picks);
  // Whole vectors, of which the last is moved back to end at the last lane's
  // element.
  const int lanes = piece_.lanes;
  const int last_start = static_cast<int>((lanes - 1) * stride + 1 - lanes);
  Value* result = nullptr;
  for (int start = 0; start < lanes * stride; start += lanes) {
    const int from = std::min(start, last_start);
    Value* chunk = b_.CreateAlignedLoad(
        type, b_.CreateConstGEP1_64(type->getScalarType(), address, from),
        align);
    std::vector<int> merge;
    merge.reserve(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      merge.push_back(
          picks[lane] < start
              ? lane
              : (picks[lane] < from + lanes ? lanes + picks[lane] - from : -1));
    }
    result = b_.CreateShuffleVector(result == nullptr ? chunk : result, chunk,
                                    merge);
  }
  return result;
}

Value* ValueEmitter::Load(NodeId id) {
  const ElementNode& node = piece_.body->graph.node(id);
  const llvm::Align align = AlignmentOf(node.type);
  llvm::Type* element = elements_.StorageType(node.type, 1);
  Value* inside = nullptr;
  if (node.MayStray()) {
    const int64_t size = node.instruction->shape().ElementCount();
    if (size == 0) return llvm::Constant::getNullValue(element);
    Value* position = IndexValue(node.index, size);
    inside = b_.CreateICmpULT(position, Integer(position->getType(), size));
  }
  if (!InLanes(node.index->variables)) {
    Value* address = Address(node.number, node.type, node.index);
    return b_.CreateAlignedLoad(
        element,
        inside == nullptr
            ? address
            : b_.CreateSelect(inside, address, buffer_(node.number)),
        align);
  }

  llvm::Type* type = elements_.StorageType(node.type, piece_.lanes);
  Value* mask = BothMasks(b_, mask_, inside);
  if (const auto tile = tile_rows_.find(id); tile != tile_rows_.end()) {
    // A tile has room for whole vectors, so there is no need to mask.
    return b_.CreateFreeze(b_.CreateAlignedLoad(
        type,
        b_.CreateGEP(element, tile->second, variables_[vector_loop_->variable]),
        align));
  }
  const std::optional<int64_t> stride = StrideAlong(node.index, *vector_loop_);

  if (stride &&
      (*stride == -1 || (*stride > 0 && *stride <= kMaxShuffledStride))) {
    return LoadLanes(type, align, Address(node.number, node.type, node.index),
                     *stride, mask);
  }
  if (stride && mask == nullptr && !target_.has_avx512()) {
    Value* first = Address(node.number, node.type, node.index);
    Value* lanes = llvm::PoisonValue::get(type);
    for (int lane = 0; lane < piece_.lanes; ++lane)
      lanes = b_.CreateInsertElement(
          lanes,
          b_.CreateAlignedLoad(
              element,
              b_.CreateGEP(element, first, b_.getInt64(lane * *stride)), align),
          lane);
    return lanes;
  }
  return b_.CreateMaskedGather(type,
                               Addresses(node.number, element, node.index),
                               align, mask, llvm::Constant::getNullValue(type));
}

void ValueEmitter::Store(int64_t buffer, PrimitiveType type, IndexExpr position,
                         Value* value) {
  const llvm::Align align = AlignmentOf(type);
  if (!InLanes(position->variables)) {
    b_.CreateAlignedStore(elements_.ToStorage(type, value),
                          Address(buffer, type, position), align);
    return;
  }
  value = elements_.ToStorage(type, elements_.Splat(value, piece_.lanes));
  llvm::Type* element = value->getType()->getScalarType();
  Value* mask = mask_;
  const int64_t stride = StrideAlong(position, *vector_loop_).value_or(0);

  if (stride > 1 && mask == nullptr && !target_.has_avx512()) {
    Value* first = Address(buffer, type, position);
    for (int lane = 0; lane < piece_.lanes; ++lane)
      b_.CreateAlignedStore(
          b_.CreateExtractElement(value, lane),
          b_.CreateConstGEP1_64(element, first, lane * stride), align);
    return;
  }
  if (stride != -1 &&
      (stride < 1 ||
       stride > (target_.has_avx512() ? kMaxShuffledStride : 1))) {
    b_.CreateMaskedScatter(value, Addresses(buffer, element, position), align,
                           mask);
    return;
  }
  Value* address = Address(buffer, type, position);
  if (stride == -1) {
    address = b_.CreateGEP(element, address, b_.getInt64(1 - piece_.lanes));
    value = b_.CreateVectorReverse(value);
    if (mask != nullptr) mask = b_.CreateVectorReverse(mask);
  } else if (stride > 1) {
    std::vector<int> from;
    for (int64_t i = 0; i < piece_.lanes * stride; ++i)
      from.push_back(i % stride == 0 ? static_cast<int>(i / stride) : -1);
    value = b_.CreateShuffleVector(value, from);
    mask = SpreadMask(mask, stride);
  }
  if (mask == nullptr && Contains(piece_.streamed, buffer)) {
    StoreAroundCaches(b_, value, address, align);
  } else if (mask == nullptr) {
    b_.CreateAlignedStore(value, address, align);
  } else if (const std::optional<unsigned> lane = OnlyLane(mask)) {
    // LLVM 22 on x86 makes this a scalar store too, but if the value was just
    // truncated it stores it at its old width, over the next element.
    b_.CreateAlignedStore(b_.CreateExtractElement(value, *lane),
                          b_.CreateConstGEP1_64(element, address, *lane),
                          align);
  } else if (const unsigned count = LeadingLanes(mask);
             count > 0 && !target_.has_avx512()) {
    // AVX2's masked store is slow on AMD's cores, and no later load is
    // forwarded from it.
    for (unsigned done = 0, size; done < count; done += size) {
      size = std::bit_floor(count - done);
      b_.CreateAlignedStore(
          b_.CreateShuffleVector(value,
                                 llvm::createSequentialMask(done, size, 0)),
          b_.CreateConstGEP1_64(element, address, done), align);
    }
  } else {
    b_.CreateMaskedStore(value, address, align, mask);
  }
}

std::vector<Value*> ValueEmitter::Combine(const HloInstruction& instruction,
                                          absl::Span<Value* const> arguments) {
  absl::StatusOr<std::vector<Value*>> results =
      elements_.Inline(*instruction.callee(), arguments);
  if (results.ok()) return *std::move(results);
  status_.Update(results.status());
  return {arguments.begin(), arguments.begin() + arguments.size() / 2};
}

Value* ValueEmitter::Compute(NodeId id) {
  const ElementNode& node = piece_.body->graph.node(id);
  std::vector<Value*> operands;
  operands.reserve(node.operands.size());
  for (NodeId operand : node.operands) operands.push_back(Get(operand));
  switch (node.kind) {
    case NodeKind::kLoad:
      return elements_.FromStorage(node.type, Load(id));
    case NodeKind::kConstant:
      return elements_.Constant(node.instruction->Get(attr::kLiteral), 0);
    case NodeKind::kIndex: {
      Value* index = IndexValue(node.index);
      return elements_.Convert(
          SignedType(static_cast<int>(index->getType()->getScalarSizeInBits())),
          node.type, index);
    }
    case NodeKind::kChoose:
      return elements_.Select(Test({node.index}), operands[0], operands[1]);
    case NodeKind::kCombine:
      return Combine(*node.instruction, operands)[node.number];
    case NodeKind::kApply:
      break;
  }
  const absl::StatusOr<Value*> value =
      elements_.Apply(*node.instruction, operands);
  status_.Update(value.status());
  return value.ok()
             ? *value
             : llvm::PoisonValue::get(elements_.ComputeType(node.type, 1));
}

Value* ValueEmitter::Get(NodeId id) {
  const ElementNode& node = piece_.body->graph.node(id);
  return Once(Tag::kNode, &node, InLanes(node.variables) ? part_ : 0,
              node.variables, [&] { return Compute(id); });
}

}  // namespace xla_lite::cpu
