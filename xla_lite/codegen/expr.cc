#include "xla_lite/codegen/expr.h"

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ValueHandle.h"

namespace xla_lite::codegen {

namespace {

using Predicate = llvm::CmpInst::Predicate;
using Opcode = llvm::Instruction::BinaryOps;
namespace intrinsic = llvm::Intrinsic;

llvm::IRBuilderBase& BuilderOf(const Expr& x) { return *x.target()->builder(); }

Expr Wrap(const Expr& like, llvm::Value* value) {
  return {like.target(), value, like.is_signed()};
}

// The one that is no plain number.
const Expr& Typed(const Expr& a, const Expr& b) {
  return a.value() != nullptr ? a : b;
}

// Picks what an operator means for the type of `x`.
template <typename T>
T ForType(const Expr& x, T if_float, T if_signed, T if_unsigned) {
  if (x.is_float()) return if_float;
  return x.is_signed() ? if_signed : if_unsigned;
}

Expr Binary(const Expr& a, const Expr& b, Opcode if_float, Opcode if_signed,
            Opcode if_unsigned) {
  const Expr& x = Typed(a, b);
  return Wrap(
      x, BuilderOf(x).CreateBinOp(ForType(x, if_float, if_signed, if_unsigned),
                                  x.Like(a).value(), x.Like(b).value()));
}

Expr Binary(const Expr& a, const Expr& b, Opcode opcode) {
  return Binary(a, b, opcode, opcode, opcode);
}

Expr Compare(const Expr& a, const Expr& b, Predicate if_float,
             Predicate if_signed, Predicate if_unsigned) {
  const Expr& x = Typed(a, b);
  return Wrap(x, BuilderOf(x).CreateCmp(
                     ForType(x, if_float, if_signed, if_unsigned),
                     x.Like(a).value(), x.Like(b).value()))
      .Unsigned();
}

// Calls an intrinsic whose operands and result have the type of `x`.
Expr Call(intrinsic::ID id, const Expr& x,
          std::initializer_list<Expr> operands) {
  llvm::SmallVector<llvm::Value*, 3> values;
  for (const Expr& operand : operands)
    values.push_back(x.Like(operand).value());
  return Wrap(x,
              BuilderOf(x).CreateIntrinsic(id, {x.value()->getType()}, values));
}

llvm::Type* FloatType(const Expr& x, int bits) {
  llvm::IRBuilderBase& b = BuilderOf(x);
  llvm::Type* wide = bits == 32 ? b.getFloatTy() : b.getDoubleTy();
  return x.value()->getType()->getWithNewType(bits == 16 ? b.getHalfTy()
                                                         : wide);
}

llvm::Type* IntegerType(const Expr& x, int bits) {
  return x.value()->getType()->getWithNewType(BuilderOf(x).getIntNTy(bits));
}

// What all lanes of `value` repeat, or else `value`.
llvm::Value* Unsplat(llvm::Value* value) {
  if (!value->getType()->isVectorTy()) return value;
  llvm::Value* lane = llvm::getSplatValue(value);
  return lane != nullptr ? lane : value;
}

// Whether a is `bits` - b.
bool IsComplement(llvm::Value* a, llvm::Value* b, int bits) {
  namespace m = llvm::PatternMatch;
  llvm::Value* subtrahend = nullptr;
  return m::match(Unsplat(a),
                  m::m_Sub(m::m_SpecificInt(bits), m::m_Value(subtrahend))) &&
         Unsplat(subtrahend) == Unsplat(b);
}

// The shift in Select(count < bits, shift, 0), or null.
llvm::Instruction* GuardedShift(llvm::Value* value, int bits) {
  namespace m = llvm::PatternMatch;
  llvm::Value* count = nullptr;
  llvm::Instruction* shift = nullptr;
  const bool guarded = m::match(
      value,
      m::m_Select(m::m_SpecificICmp(Predicate::ICMP_ULT, m::m_Value(count),
                                    m::m_SpecificInt(bits)),
                  m::m_Instruction(shift), m::m_Zero()));
  return guarded && shift->isLogicalShift() && shift->getOperand(1) == count
             ? shift
             : nullptr;
}

struct Avx512Form {
  const char* name;
  int immediate;  // Negative if there is none.
  bool has_rounding_control;
};

Avx512Form FormOf(Avx512 instruction) {
  switch (instruction) {
    case Avx512::kScale:
      return {"mask.scalef", -1, true};
    case Avx512::kGetExponent:
      return {"mask.getexp", -1, true};
    case Avx512::kGetMantissa:
      return {"mask.getmant", 0b1111, true};
    case Avx512::kRsqrt14:
      return {"rsqrt14", -1, false};
    case Avx512::kMinimum:
      return {"mask.range", 0b0100, true};
    case Avx512::kMaximum:
      break;
  }
  return {"mask.range", 0b0101, true};
}

// Lanes [first, first + count) of `x`, with poison beyond its own.
llvm::Value* TakeLanes(const Expr& x, int first, int count) {
  llvm::IRBuilderBase& b = BuilderOf(x);
  if (x.lanes() == count) return x.value();
  if (x.lanes() == 1) {
    return b.CreateInsertElement(
        llvm::FixedVectorType::get(x.value()->getType(), count), x.value(),
        uint64_t{0});
  }
  const int present = std::min(count, x.lanes());
  return b.CreateShuffleVector(
      x.value(), llvm::createSequentialMask(first, present, count - present));
}

// Calls the scalar function `name` on each lane, in a loop.
Expr CallPerLane(const std::string& name, std::span<const Expr> arguments) {
  const Expr& x = arguments[0];
  llvm::IRBuilderBase& b = BuilderOf(x);
  llvm::Type* type = x.value()->getType();
  llvm::Type* scalar = type->getScalarType();
  llvm::BasicBlock* before = b.GetInsertBlock();
  const llvm::FunctionCallee callee = before->getModule()->getOrInsertFunction(
      name,
      llvm::FunctionType::get(
          scalar, std::vector<llvm::Type*>(arguments.size(), scalar), false));
  std::vector<llvm::Value*> values;
  for (const Expr& argument : arguments) values.push_back(argument.value());
  if (x.lanes() == 1) return Wrap(x, b.CreateCall(callee, values));

  auto* loop =
      llvm::BasicBlock::Create(b.getContext(), "lane", before->getParent());
  auto* after =
      llvm::BasicBlock::Create(b.getContext(), "done", before->getParent());
  b.CreateBr(loop);
  b.SetInsertPoint(loop);
  llvm::PHINode* lane = b.CreatePHI(b.getInt32Ty(), 2);
  llvm::PHINode* partial = b.CreatePHI(type, 2);
  for (llvm::Value*& value : values)
    value = b.CreateExtractElement(value, lane);
  llvm::Value* result =
      b.CreateInsertElement(partial, b.CreateCall(callee, values), lane);
  llvm::Value* next = b.CreateAdd(lane, b.getInt32(1));
  b.CreateCondBr(b.CreateICmpEQ(next, b.getInt32(x.lanes())), after, loop);
  lane->addIncoming(b.getInt32(0), before);
  lane->addIncoming(next, loop);
  partial->addIncoming(x.value(), before);
  partial->addIncoming(result, loop);
  b.SetInsertPoint(after);
  return Wrap(x, result);
}

void DefineWithFallback(llvm::Function* function, const ElementOptions& options,
                        const std::string& libm_name,
                        Attempt (*attempt)(std::span<const Expr>)) {
  const auto add_block = [&](const char* name) {
    return llvm::BasicBlock::Create(function->getContext(), name, function);
  };
  llvm::IRBuilder<> b(add_block("entry"));
  const Target target(&b, options);
  std::vector<Expr> arguments;
  for (llvm::Argument& argument : function->args()) {
    arguments.emplace_back(&target, &argument);
  }
  if (!options.has_fma) {
    b.CreateRet(CallPerLane(libm_name, arguments).value());
    return;
  }
  const auto [result, invalid] = attempt(arguments);
  llvm::BasicBlock* fast = add_block("fast");
  llvm::BasicBlock* slow = add_block("slow");
  llvm::Value* any = invalid.lanes() == 1 ? invalid.value()
                                          : b.CreateOrReduce(invalid.value());
  b.CreateCondBr(any, slow, fast);
  b.SetInsertPoint(fast);
  b.CreateRet(result.value());
  b.SetInsertPoint(slow);
  // Valid lanes keep their result, so that none depends on its neighbours.
  b.CreateRet(
      Select(invalid, CallPerLane(libm_name, arguments), result).value());
}

}  // namespace

struct Target::Decodings {
  // The handles turn null if the values are deleted.
  struct Entry {
    PrimitiveType type;
    llvm::WeakVH stored;
    llvm::WeakVH value;
  };
  llvm::DenseMap<llvm::Value*, Entry> by_value;
};

Target::Target(llvm::IRBuilderBase* builder, ElementOptions options)
    : builder_(builder),
      options_(options),
      decodings_(std::make_unique<Decodings>()) {}

Target::~Target() = default;

void Target::RecordDecoding(PrimitiveType type, const Expr& stored,
                            const Expr& value) const {
  if (!llvm::isa<llvm::Instruction>(value.value())) return;
  decodings_->by_value[value.value()] = {type, stored.value(), value.value()};
}

std::optional<Expr> Target::FindEncoding(PrimitiveType type,
                                         const Expr& value) const {
  const auto found = decodings_->by_value.find(value.value());
  if (found == decodings_->by_value.end()) return std::nullopt;
  const Decodings::Entry& entry = found->second;
  if (entry.type != type || entry.value == nullptr || entry.stored == nullptr)
    return std::nullopt;
  return Expr(this, entry.stored, /*is_signed=*/false);
}

bool Expr::is_float() const { return value_->getType()->isFPOrFPVectorTy(); }

int Expr::bits() const {
  return static_cast<int>(value_->getType()->getScalarSizeInBits());
}

int Expr::lanes() const {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value_->getType());
  return vector != nullptr ? static_cast<int>(vector->getNumElements()) : 1;
}

Expr Expr::Like(const Expr& other) const {
  if (other.value_ != nullptr) return other;
  llvm::Type* type = value_->getType();
  if (is_float()) return Wrap(*this, llvm::ConstantFP::get(type, other.real_));
  return Wrap(*this,
              llvm::ConstantInt::get(
                  type, llvm::APInt(64, other.integer_).sextOrTrunc(bits())));
}

std::optional<double> Expr::RealConstant() const {
  const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(Unsplat(value_));
  if (constant == nullptr) return std::nullopt;
  return constant->getValueAPF().convertToDouble();
}

std::optional<int64_t> Expr::IntegerConstant() const {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(Unsplat(value_));
  if (constant == nullptr) return std::nullopt;
  return is_signed_ ? constant->getSExtValue()
                    : static_cast<int64_t>(constant->getZExtValue());
}

Expr operator-(const Expr& x) {
  return x.is_float() ? Wrap(x, BuilderOf(x).CreateFNeg(x.value())) : 0 - x;
}
Expr operator+(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::FAdd, Opcode::Add, Opcode::Add);
}
Expr operator-(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::FSub, Opcode::Sub, Opcode::Sub);
}
Expr operator*(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::FMul, Opcode::Mul, Opcode::Mul);
}
Expr operator/(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::FDiv, Opcode::SDiv, Opcode::UDiv);
}
Expr operator%(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::FRem, Opcode::SRem, Opcode::URem);
}
Expr operator~(const Expr& x) { return x ^ -1; }
Expr operator&(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::And);
}
Expr operator|(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::Or);
}
Expr operator^(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::Xor);
}
Expr operator<<(const Expr& a, const Expr& b) {
  return Binary(a, b, Opcode::Shl);
}
Expr operator>>(const Expr& a, const Expr& b) {
  return Binary(a, b, Typed(a, b).is_signed() ? Opcode::AShr : Opcode::LShr);
}

Expr operator==(const Expr& a, const Expr& b) {
  return Compare(a, b, Predicate::FCMP_OEQ, Predicate::ICMP_EQ,
                 Predicate::ICMP_EQ);
}
Expr operator!=(const Expr& a, const Expr& b) {
  return Compare(a, b, Predicate::FCMP_UNE, Predicate::ICMP_NE,
                 Predicate::ICMP_NE);
}
Expr operator<(const Expr& a, const Expr& b) {
  return Compare(a, b, Predicate::FCMP_OLT, Predicate::ICMP_SLT,
                 Predicate::ICMP_ULT);
}
Expr operator<=(const Expr& a, const Expr& b) {
  return Compare(a, b, Predicate::FCMP_OLE, Predicate::ICMP_SLE,
                 Predicate::ICMP_ULE);
}
Expr operator>(const Expr& a, const Expr& b) {
  return Compare(a, b, Predicate::FCMP_OGT, Predicate::ICMP_SGT,
                 Predicate::ICMP_UGT);
}
Expr operator>=(const Expr& a, const Expr& b) {
  return Compare(a, b, Predicate::FCMP_OGE, Predicate::ICMP_SGE,
                 Predicate::ICMP_UGE);
}

Expr Select(const Expr& condition, const Expr& on_true, const Expr& on_false) {
  const Expr& x = Typed(on_true, on_false);
  return Wrap(
      x, BuilderOf(x).CreateSelect(condition.value(), x.Like(on_true).value(),
                                   x.Like(on_false).value()));
}

Expr Min(const Expr& a, const Expr& b) {
  const Expr& x = Typed(a, b);
  if (x.is_float()) return Select(a < b, a, b);
  return Call(x.is_signed() ? intrinsic::smin : intrinsic::umin, x, {a, b});
}

Expr Max(const Expr& a, const Expr& b) {
  const Expr& x = Typed(a, b);
  if (x.is_float()) return Select(a > b, a, b);
  return Call(x.is_signed() ? intrinsic::smax : intrinsic::umax, x, {a, b});
}

Expr Abs(const Expr& x) {
  if (x.is_float() && llvm::isa<llvm::Constant>(x.value())) {
    return AsFloat(AsInteger(x) & ~AsInteger(x.Like(-0.0)));  // Stays constant.
  }
  if (x.is_float()) return Call(intrinsic::fabs, x, {x});
  if (!x.is_signed()) return x;
  return Call(intrinsic::abs, x, {x, Wrap(x, BuilderOf(x).getFalse())});
}

Expr AsInteger(const Expr& x) {
  return {x.target(),
          BuilderOf(x).CreateBitCast(x.value(), IntegerType(x, x.bits()))};
}

Expr AsFloat(const Expr& x) {
  return {x.target(),
          BuilderOf(x).CreateBitCast(x.value(), FloatType(x, x.bits()))};
}

Expr ToFloat(const Expr& x, int bits) {
  llvm::IRBuilderBase& b = BuilderOf(x);
  llvm::Type* type = FloatType(x, bits);
  if (x.is_float()) return Wrap(x, b.CreateFPCast(x.value(), type));
  return {x.target(), x.is_signed() ? b.CreateSIToFP(x.value(), type)
                                    : b.CreateUIToFP(x.value(), type)};
}

Expr ToInteger(const Expr& x, int bits, bool is_signed) {
  llvm::IRBuilderBase& b = BuilderOf(x);
  llvm::Type* type = IntegerType(x, bits);
  if (!x.is_float()) {
    return {x.target(), b.CreateIntCast(x.value(), type, x.is_signed()),
            is_signed};
  }
  return {x.target(),
          is_signed ? b.CreateFPToSI(x.value(), type)
                    : b.CreateFPToUI(x.value(), type),
          is_signed};
}

Expr PopCount(const Expr& x) { return Call(intrinsic::ctpop, x, {x}); }

Expr LeadingZeros(const Expr& x) {
  return Call(intrinsic::ctlz, x, {x, Wrap(x, BuilderOf(x).getFalse())});
}

Expr OrOfShifts(const Expr& a, const Expr& b) {
  const int bits = a.bits();
  llvm::Instruction* first = GuardedShift(a.value(), bits);
  llvm::Instruction* second = GuardedShift(b.value(), bits);
  if (first == nullptr || second == nullptr ||
      first->getOpcode() == second->getOpcode() ||
      first->getOperand(0) != second->getOperand(0)) {
    return a | b;
  }
  if (IsComplement(first->getOperand(1), second->getOperand(1), bits)) {
    std::swap(first, second);
  }
  if (!IsComplement(second->getOperand(1), first->getOperand(1), bits))
    return a | b;
  const Expr x = Wrap(a, first->getOperand(0));
  const Expr count = Wrap(a, first->getOperand(1)).Unsigned();
  const bool left = first->getOpcode() == Opcode::Shl;
  return Select(
      count <= bits,
      Call(left ? intrinsic::fshl : intrinsic::fshr, x, {x, x, count}), 0);
}

Expr Fma(const Expr& a, const Expr& b, const Expr& c) {
  return Call(intrinsic::fma, Typed(a, b), {a, b, c});
}

Expr MulAdd(const Expr& a, const Expr& b, const Expr& c) {
  return Typed(a, b).options().has_fma ? Fma(a, b, c) : a * b + c;
}

Expr Polynomial(const Expr& x, std::span<const double> coefficients) {
  Expr sum = coefficients.back();
  for (size_t i = coefficients.size() - 1; i-- > 0;) {
    sum = MulAdd(x, sum, coefficients[i]);
  }
  return sum;
}

Expr Sqrt(const Expr& x) { return Call(intrinsic::sqrt, x, {x}); }
Expr Floor(const Expr& x) { return Call(intrinsic::floor, x, {x}); }
Expr Ceil(const Expr& x) { return Call(intrinsic::ceil, x, {x}); }
Expr Trunc(const Expr& x) { return Call(intrinsic::trunc, x, {x}); }
Expr RoundToEven(const Expr& x) { return Call(intrinsic::rint, x, {x}); }

Expr CopySign(const Expr& magnitude, const Expr& sign) {
  return Call(intrinsic::copysign, sign, {magnitude, sign});
}

Expr IsNan(const Expr& x) { return EitherIsNan(x, 0); }

Expr EitherIsNan(const Expr& a, const Expr& b) {
  return {a.target(), BuilderOf(a).CreateFCmpUNO(a.value(), a.Like(b).value()),
          false};
}

Expr IeeeMinimum(const Expr& a, const Expr& b) {
  if (!a.options().has_avx512) return Call(intrinsic::minimum, a, {a, b});
  const Expr has_nan = EitherIsNan(a, b);
  return Select(has_nan, a + b, Emit(Avx512::kMinimum, {a, b}));
}

Expr IeeeMaximum(const Expr& a, const Expr& b) {
  if (!a.options().has_avx512) return Call(intrinsic::maximum, a, {a, b});
  const Expr has_nan = EitherIsNan(a, b);
  return Select(has_nan, a + b, Emit(Avx512::kMaximum, {a, b}));
}

Expr Emit(Avx512 instruction, std::initializer_list<Expr> operands) {
  constexpr int kCurrentRounding = 4;
  const Expr& x = *operands.begin();
  llvm::IRBuilderBase& b = BuilderOf(x);
  const Avx512Form form = FormOf(instruction);
  const int register_bits = std::clamp(x.lanes() * x.bits(), 128, 512);
  const int count = register_bits / x.bits();
  const intrinsic::ID id = intrinsic::lookupIntrinsicID(
      std::string("llvm.x86.avx512.") + form.name +
      (x.bits() == 32 ? ".ps." : ".pd.") + std::to_string(register_bits));

  std::vector<llvm::Value*> pieces;
  for (int first = 0; first < x.lanes(); first += count) {
    std::vector<llvm::Value*> arguments;
    for (const Expr& operand : operands) {
      arguments.push_back(TakeLanes(operand, first, count));
    }
    if (form.immediate >= 0) arguments.push_back(b.getInt32(form.immediate));
    arguments.push_back(arguments[0]);  // What masked lanes would get.
    arguments.push_back(
        llvm::Constant::getAllOnesValue(b.getIntNTy(std::max(count, 8))));
    if (form.has_rounding_control && register_bits == 512) {
      arguments.push_back(b.getInt32(kCurrentRounding));
    }
    pieces.push_back(b.CreateIntrinsic(id, {}, arguments));
  }
  if (pieces.size() > 1) return Wrap(x, llvm::concatenateVectors(b, pieces));
  if (x.lanes() == 1)
    return Wrap(x, b.CreateExtractElement(pieces[0], uint64_t{0}));
  return Wrap(x, TakeLanes(Wrap(x, pieces[0]), 0, x.lanes()));
}

Expr WithLibmFallback(std::string_view name,
                      std::initializer_list<Expr> arguments,
                      Attempt (*attempt)(std::span<const Expr>)) {
  const Expr& x = *arguments.begin();
  llvm::IRBuilderBase& b = BuilderOf(x);
  llvm::Function* caller = b.GetInsertBlock()->getParent();
  const std::string libm_name = std::string(name) + (x.bits() == 32 ? "f" : "");
  const std::string symbol =
      "xla_lite." + libm_name + ".v" + std::to_string(x.lanes());
  llvm::Function* function = caller->getParent()->getFunction(symbol);
  if (function == nullptr) {
    llvm::Type* type = x.value()->getType();
    function = llvm::Function::Create(
        llvm::FunctionType::get(
            type, std::vector<llvm::Type*>(arguments.size(), type), false),
        llvm::Function::InternalLinkage, symbol, caller->getParent());
    for (const llvm::Attribute attribute :
         caller->getAttributes().getFnAttrs()) {
      if (attribute.isStringAttribute()) function->addFnAttr(attribute);
    }
    // Nothing reads the errno that libm may set.
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
    DefineWithFallback(function, x.options(), libm_name, attempt);
  }
  std::vector<llvm::Value*> values;
  for (const Expr& argument : arguments) values.push_back(argument.value());
  return Wrap(x, b.CreateCall(function, values));
}

}  // namespace xla_lite::codegen
