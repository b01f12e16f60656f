#include "gpu/emitters/kernel_builder.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/IR/Function.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "xla_lite/codegen/element_emitter.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

namespace {

using llvm::Value;
using Values = std::vector<Value*>;

constexpr unsigned kSharedAddressSpace = 3;
constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;

Values ValuesOf(absl::Span<const Expr> expressions) {
  Values values;
  for (const Expr& x : expressions) values.push_back(x.value());
  return values;
}

std::optional<llvm::AtomicRMWInst::BinOp> AtomicOperation(HloOpcode opcode,
                                                          PrimitiveType type) {
  using llvm::AtomicRMWInst;
  if (BitWidth(type) < 32 || IsComplex(type)) return std::nullopt;
  if (IsFloat(type))
    return opcode == HloOpcode::kAdd ? std::optional(AtomicRMWInst::FAdd)
                                     : std::nullopt;
  switch (opcode) {
    case HloOpcode::kAdd:
      return AtomicRMWInst::Add;
    case HloOpcode::kAnd:
      return AtomicRMWInst::And;
    case HloOpcode::kOr:
      return AtomicRMWInst::Or;
    case HloOpcode::kXor:
      return AtomicRMWInst::Xor;
    case HloOpcode::kMaximum:
      return IsSignedInteger(type) ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
    case HloOpcode::kMinimum:
      return IsSignedInteger(type) ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
    default:
      return std::nullopt;
  }
}

}  // namespace

class KernelBuilder::State {
 public:
  State(llvm::Function* kernel, ElementOptions options)
      : function(kernel),
        b(llvm::BasicBlock::Create(kernel->getContext(), "", kernel)),
        target(&b, options),
        elements(&b, options) {}

  Expr Wrap(Value* value, bool is_signed = true) const {
    return {&target, value, is_signed};
  }
  Expr Wrap(Value* value, PrimitiveType type) const {
    return Wrap(value,
                !IsUnsignedInteger(type) && type != PrimitiveType::kPred);
  }

  llvm::BasicBlock* NewBlock() {
    return llvm::BasicBlock::Create(b.getContext(), "", function);
  }

  // A plain number becomes an element of that type.
  Value* Typed(PrimitiveType type, const Expr& x) {
    return Wrap(llvm::Constant::getNullValue(elements.ComputeType(type, 1)))
        .Like(x)
        .value();
  }

  Value* Address(const Array& array, const Expr& index) {
    const Expr at = Wrap(b.getInt64(0)).Like(index);
    return b.CreateGEP(
        elements.StorageType(array.type, 1), array.pointer,
        b.CreateIntCast(at.value(), b.getInt64Ty(), at.is_signed()));
  }

  Value* Intrinsic(const char* name, llvm::ArrayRef<Value*> arguments = {}) {
    return b.CreateIntrinsic(llvm::Intrinsic::lookupIntrinsicID(name), {},
                             arguments);
  }

  // Exchanges a value of any type, 32 bits at a time. `limit` is the lane at
  // which the source is clamped.
  Expr Shuffle(const char* name, const Expr& x, Value* source, int limit) {
    llvm::Type* type = x.value()->getType();
    if (type->isStructTy()) {
      Value* result = x.value();
      for (unsigned part : {0, 1}) {
        const Expr moved = Shuffle(
            name, Wrap(b.CreateExtractValue(x.value(), part)), source, limit);
        result = b.CreateInsertValue(result, moved.value(), part);
      }
      return Wrap(result);
    }
    llvm::Type* integer = b.getIntNTy(x.bits());
    Value* bits = b.CreateBitCast(x.value(), integer);
    Value* result = nullptr;
    for (int low = 0; low < x.bits(); low += 32) {
      Value* word = b.CreateZExtOrTrunc(
          low == 0 ? bits : b.CreateLShr(bits, low), b.getInt32Ty());
      word = Intrinsic(
          name, {b.getInt32(UINT32_MAX), word, source, b.getInt32(limit)});
      word = b.CreateZExtOrTrunc(word, integer);
      result = low == 0 ? word : b.CreateOr(result, b.CreateShl(word, low));
    }
    return Wrap(b.CreateBitCast(result, type), x.is_signed());
  }

  llvm::Function* function;
  llvm::IRBuilder<> b;
  codegen::Target target;
  ElementEmitter elements;
  absl::Status status;
};

KernelBuilder::KernelBuilder(llvm::Function* function, bool fast_math)
    : state_(std::make_unique<State>(
          function, ElementOptions{.fast_math = fast_math, .has_fma = true})) {}

KernelBuilder::~KernelBuilder() { state_->b.CreateRetVoid(); }

const absl::Status& KernelBuilder::status() const { return state_->status; }

Expr KernelBuilder::Int(int64_t value, int bits) {
  return state_->Wrap(state_->b.getIntN(bits, 0)).Like(value);
}

Expr KernelBuilder::Bool(bool value) {
  return state_->Wrap(state_->b.getInt1(value), false);
}

Expr KernelBuilder::Zero(PrimitiveType type) {
  return state_->Wrap(
      llvm::Constant::getNullValue(state_->elements.ComputeType(type, 1)),
      type);
}

Expr KernelBuilder::Constant(const Literal& literal, int64_t index) {
  return state_->Wrap(state_->elements.Constant(literal, index),
                      literal.shape().element_type());
}

Expr KernelBuilder::Convert(PrimitiveType from, PrimitiveType to,
                            const Expr& value) {
  return state_->Wrap(
      state_->elements.Convert(from, to, state_->Typed(from, value)), to);
}

std::pair<Expr, Expr> KernelBuilder::AddKeepingError(const Expr& total,
                                                     const Expr& addend) {
  const auto [rounded, lost] =
      state_->elements.AddKeepingError(total.value(), addend.value());
  return {state_->Wrap(rounded, true), state_->Wrap(lost, true)};
}

Expr KernelBuilder::ToBits(PrimitiveType type, const Expr& value) {
  State& s = *state_;
  return s.Wrap(
      s.b.CreateBitCast(s.elements.ToStorage(type, s.Typed(type, value)),
                        s.b.getIntNTy(8 * ByteWidth(type))),
      false);
}

Expr KernelBuilder::FromBits(PrimitiveType type, const Expr& bits) {
  State& s = *state_;
  return s.Wrap(s.elements.FromStorage(
                    type, s.b.CreateBitCast(bits.value(),
                                            s.elements.StorageType(type, 1))),
                type);
}

Expr KernelBuilder::Real(const Expr& pair) {
  return state_->Wrap(state_->b.CreateExtractValue(pair.value(), 0));
}

Expr KernelBuilder::Imag(const Expr& pair) {
  return state_->Wrap(state_->b.CreateExtractValue(pair.value(), 1));
}

Expr KernelBuilder::Complex(const Expr& real, const Expr& imag) {
  llvm::IRBuilder<>& b = state_->b;
  llvm::Type* part = real.value()->getType();
  Value* pair = b.CreateInsertValue(
      llvm::PoisonValue::get(llvm::StructType::get(part, part)), real.value(),
      0);
  return state_->Wrap(b.CreateInsertValue(pair, real.Like(imag).value(), 1));
}

Expr KernelBuilder::Choose(const Expr& condition, const Expr& on_true,
                           const Expr& on_false) {
  const Expr& typed = on_true.value() != nullptr ? on_true : on_false;
  return state_->Wrap(
      state_->elements.Select(condition.value(), typed.Like(on_true).value(),
                              typed.Like(on_false).value()),
      typed.is_signed());
}

Expr KernelBuilder::Apply(const HloInstruction& instruction,
                          absl::Span<const Expr> operands) {
  const absl::StatusOr<Value*> value =
      state_->elements.Apply(instruction, ValuesOf(operands));
  state_->status.Update(value.status());
  return value.ok() ? state_->Wrap(*value, instruction.element_type())
                    : Zero(instruction.element_type());
}

Exprs KernelBuilder::Call(const HloComputation& computation,
                          absl::Span<const Expr> arguments) {
  const absl::StatusOr<Values> values =
      state_->elements.Inline(computation, ValuesOf(arguments));
  state_->status.Update(values.status());
  Exprs results;
  for (const Shape& leaf : computation.root()->shape().Leaves()) {
    results.push_back(values.ok() ? state_->Wrap((*values)[results.size()],
                                                 leaf.element_type())
                                  : Zero(leaf.element_type()));
  }
  return results;
}

Expr KernelBuilder::ThreadId(int bits) {
  return ToInteger(
      state_->Wrap(state_->Intrinsic("llvm.nvvm.read.ptx.sreg.tid.x"), false),
      bits, false);
}

Expr KernelBuilder::BlockId(int bits) {
  return ToInteger(
      state_->Wrap(state_->Intrinsic("llvm.nvvm.read.ptx.sreg.ctaid.x"), false),
      bits, false);
}

Expr KernelBuilder::Scalar(int number) {
  return state_->Wrap(state_->function->getArg(number));
}

void KernelBuilder::Barrier() {
  state_->Intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all",
                    {state_->b.getInt32(0)});
}

Expr KernelBuilder::ShuffleUp(const Expr& value, int distance) {
  return state_->Shuffle("llvm.nvvm.shfl.sync.up.i32", value,
                         Int(distance).value(), 0);
}

Expr KernelBuilder::ShuffleDown(const Expr& value, int distance) {
  return state_->Shuffle("llvm.nvvm.shfl.sync.down.i32", value,
                         Int(distance).value(), kWarpSize - 1);
}

Expr KernelBuilder::ShuffleFrom(const Expr& value, const Expr& lane) {
  return state_->Shuffle("llvm.nvvm.shfl.sync.idx.i32", value,
                         ToInteger(Int(0).Like(lane), 32, false).value(),
                         kWarpSize - 1);
}

Array KernelBuilder::Buffer(int number, PrimitiveType type) {
  return {state_->function->getArg(number), type};
}

Array KernelBuilder::Shared(PrimitiveType type, int64_t count) {
  llvm::Type* array =
      llvm::ArrayType::get(state_->elements.StorageType(type, 1), count);
  // The module owns it.
  auto* global = new llvm::GlobalVariable(
      *state_->function->getParent(), array, /*isConstant=*/false,
      llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(array),
      state_->function->getName() + "_shared", nullptr,
      llvm::GlobalValue::NotThreadLocal, kSharedAddressSpace);
  global->setAlignment(llvm::Align(kMaxVectorBytes));
  return {global, type};
}

Array KernelBuilder::Offset(const Array& array, const Expr& index) {
  return {state_->Address(array, index), array.type};
}

Expr KernelBuilder::Load(const Array& array, const Expr& index) {
  return LoadVector(array, index, 1)[0];
}

void KernelBuilder::Store(const Array& array, const Expr& index,
                          const Expr& value) {
  StoreVector(array, index, {value});
}

Exprs KernelBuilder::LoadVector(const Array& array, const Expr& index,
                                int count) {
  State& s = *state_;
  const int lanes = std::min(count, kMaxVectorBytes / ByteWidth(array.type));
  const Array start = Offset(array, index);
  Exprs values;
  for (int first = 0; first < count; first += lanes) {
    Value* stored = s.b.CreateAlignedLoad(
        s.elements.StorageType(array.type, lanes),
        first == 0 ? start.pointer : s.Address(start, first),
        llvm::Align(int64_t{lanes} * ByteWidth(array.type)));
    for (int lane = 0; lane < lanes; ++lane) {
      Value* element =
          lanes == 1 ? stored : s.b.CreateExtractElement(stored, lane);
      values.push_back(
          s.Wrap(s.elements.FromStorage(array.type, element), array.type));
    }
  }
  return values;
}

void KernelBuilder::StoreVector(const Array& array, const Expr& index,
                                absl::Span<const Expr> values) {
  State& s = *state_;
  const int count = static_cast<int>(values.size());
  const int lanes = std::min(count, kMaxVectorBytes / ByteWidth(array.type));
  const Array start = Offset(array, index);
  for (int first = 0; first < count; first += lanes) {
    Value* stored =
        llvm::PoisonValue::get(s.elements.StorageType(array.type, lanes));
    for (int lane = 0; lane < lanes; ++lane) {
      Value* element = s.elements.ToStorage(
          array.type, s.Typed(array.type, values[first + lane]));
      stored =
          lanes == 1 ? element : s.b.CreateInsertElement(stored, element, lane);
    }
    s.b.CreateAlignedStore(stored,
                           first == 0 ? start.pointer : s.Address(start, first),
                           llvm::Align(int64_t{lanes} * ByteWidth(array.type)));
  }
}

std::optional<Expr> KernelBuilder::Atomic(HloOpcode opcode, const Array& array,
                                          const Expr& index,
                                          const Expr& value) {
  State& s = *state_;
  const auto operation = AtomicOperation(opcode, array.type);
  if (!operation) return std::nullopt;
  return s.Wrap(
      s.b.CreateAtomicRMW(*operation, s.Address(array, index),
                          s.Typed(array.type, value),
                          llvm::Align(ByteWidth(array.type)), kRelaxed,
                          s.b.getContext().getOrInsertSyncScopeID("device")),
      array.type);
}

void KernelBuilder::AtomicUpdate(const Array& array, const Expr& index,
                                 absl::FunctionRef<Expr(const Expr&)> update) {
  State& s = *state_;
  const llvm::Align align(ByteWidth(array.type));
  const llvm::SyncScope::ID scope =
      s.b.getContext().getOrInsertSyncScopeID("device");
  Value* address = s.Address(array, index);
  llvm::LoadInst* first = s.b.CreateAlignedLoad(
      s.b.getIntNTy(8 * ByteWidth(array.type)), address, align);
  first->setAtomic(kRelaxed, scope);
  const Variable seen = Declare(s.Wrap(first, false));
  const Variable pending = Declare(Bool(true));
  While([&] { return Get(pending); },
        [&] {
          const Expr old = Get(seen);
          const Expr wanted =
              ToBits(array.type, update(FromBits(array.type, old)));
          Set(pending, wanted != old);
          If(Get(pending), [&] {
            Value* result =
                s.b.CreateAtomicCmpXchg(address, old.value(), wanted.value(),
                                        align, kRelaxed, kRelaxed, scope);
            Set(seen, s.Wrap(s.b.CreateExtractValue(result, 0)));
            Set(pending, Get(seen) != old);
          });
        });
}

Variable KernelBuilder::Declare(const Expr& initial) {
  const Expr value = Int(0).Like(initial);
  llvm::BasicBlock& entry = state_->function->getEntryBlock();
  const Variable variable = {llvm::IRBuilder<>(&entry, entry.begin())
                                 .CreateAlloca(value.value()->getType()),
                             value.is_signed()};
  Set(variable, value);
  return variable;
}

Expr KernelBuilder::Get(const Variable& variable) {
  llvm::Type* type =
      llvm::cast<llvm::AllocaInst>(variable.slot)->getAllocatedType();
  return state_->Wrap(state_->b.CreateLoad(type, variable.slot),
                      variable.is_signed);
}

void KernelBuilder::Set(const Variable& variable, const Expr& value) {
  state_->b.CreateStore(value.value() != nullptr
                            ? value.value()
                            : Get(variable).Like(value).value(),
                        variable.slot);
}

void KernelBuilder::If(const Expr& condition, Body then) {
  If(condition, then, [] {});
}

void KernelBuilder::If(const Expr& condition, Body then, Body otherwise) {
  if (const std::optional<int64_t> known = condition.IntegerConstant())
    return *known != 0 ? then() : otherwise();
  llvm::IRBuilder<>& b = state_->b;
  llvm::BasicBlock* on_true = state_->NewBlock();
  llvm::BasicBlock* on_false = state_->NewBlock();
  llvm::BasicBlock* after = state_->NewBlock();
  b.CreateCondBr(condition.value(), on_true, on_false);
  for (const auto& [block, body] :
       {std::pair(on_true, then), std::pair(on_false, otherwise)}) {
    block->moveAfter(b.GetInsertBlock());
    b.SetInsertPoint(block);
    body();
    b.CreateBr(after);
  }
  after->moveAfter(b.GetInsertBlock());
  b.SetInsertPoint(after);
}

void KernelBuilder::For(const Expr& begin, const Expr& end, const Expr& step,
                        absl::FunctionRef<void(const Expr&)> body) {
  Expr like = Int(0).Unsigned();
  for (const Expr* x : {&step, &end, &begin}) {
    if (x->value() != nullptr) like = *x;
  }
  const Variable i = Declare(like.Like(begin));
  While([&] { return Get(i) < end; },
        [&] {
          const Expr now = Get(i);
          body(now);
          Set(i, now + step);
        });
}

void KernelBuilder::While(absl::FunctionRef<Expr()> condition, Body body) {
  llvm::IRBuilder<>& b = state_->b;
  llvm::BasicBlock* test = state_->NewBlock();
  llvm::BasicBlock* trip = state_->NewBlock();
  llvm::BasicBlock* after = state_->NewBlock();
  b.CreateBr(test);
  b.SetInsertPoint(test);
  b.CreateCondBr(condition().value(), trip, after);
  b.SetInsertPoint(trip);
  body();
  b.CreateBr(test);
  after->moveAfter(b.GetInsertBlock());
  b.SetInsertPoint(after);
}

}  // namespace xla_lite::gpu
