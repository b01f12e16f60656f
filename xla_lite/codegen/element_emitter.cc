#include "xla_lite/codegen/element_emitter.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/Analysis/VectorUtils.h"
#include "xla_lite/analysis/scalar_code.h"
#include "xla_lite/codegen/complex_math.h"
#include "xla_lite/codegen/conversions.h"
#include "xla_lite/codegen/expr.h"
#include "xla_lite/codegen/operations.h"
#include "xla_lite/codegen/real_math.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

using codegen::Complex;
using codegen::Expr;
using codegen::Target;
using Values = std::vector<llvm::Value*>;

llvm::Type* WithLanes(llvm::Type* scalar, int lanes) {
  return lanes == 1 ? scalar : llvm::FixedVectorType::get(scalar, lanes);
}

bool IsPair(const llvm::Value* value) { return value->getType()->isStructTy(); }

llvm::Value* Part(llvm::IRBuilderBase& b, llvm::Value* pair, unsigned index) {
  while (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(pair)) {
    if (insert->getIndices()[0] == index)
      return insert->getInsertedValueOperand();
    pair = insert->getAggregateOperand();
  }
  return b.CreateExtractValue(pair, index);
}

llvm::Value* Pair(llvm::IRBuilderBase& b, llvm::Value* re, llvm::Value* im) {
  llvm::Value* empty = llvm::PoisonValue::get(
      llvm::StructType::get(re->getType(), im->getType()));
  return b.CreateInsertValue(b.CreateInsertValue(empty, re, 0), im, 1);
}

// `function(part)`, for both parts of a complex value.
template <typename Function>
llvm::Value* ForBothParts(llvm::IRBuilderBase& b, Function function) {
  llvm::Value* re = function(0);
  return Pair(b, re, function(1));
}

int MostLanes(absl::Span<llvm::Value* const> values) {
  int lanes = 1;
  for (llvm::Value* value : values)
    lanes = std::max(lanes, ElementEmitter::Lanes(value));
  return lanes;
}

std::optional<llvm::Value*> ApplyToComplexValues(
    const Target& target, const HloInstruction& instruction,
    const Values& values) {
  llvm::IRBuilderBase& b = *target.builder();
  std::vector<Complex> operands;
  for (llvm::Value* value : values) {
    operands.push_back(
        {{&target, Part(b, value, 0)}, {&target, Part(b, value, 1)}});
  }
  if (auto x = codegen::MeasureComplex(instruction, operands))
    return x->value();
  const std::optional<Complex> z =
      codegen::ApplyToComplex(instruction.opcode(), operands);
  if (!z) return std::nullopt;
  return Pair(b, z->re.value(), z->im.value());
}

std::optional<llvm::Value*> ApplyToRealValues(const Target& target,
                                              const HloInstruction& instruction,
                                              const Values& values) {
  const bool is_signed =
      IsSignedInteger(instruction.operand(0)->element_type());
  std::vector<Expr> operands;
  for (llvm::Value* value : values)
    operands.emplace_back(&target, value, is_signed);
  const std::optional<Expr> x = codegen::ApplyToReal(instruction, operands);
  if (!x) return std::nullopt;
  return x->value();
}

// The leaves of `instruction`, given those of all its operands.
absl::StatusOr<Values> InlineInstruction(ElementEmitter& emitter,
                                         const HloInstruction& instruction,
                                         Values inputs) {
  if (PassesLeavesOn(instruction)) return inputs;
  if (!instruction.called_computations().empty())
    return emitter.Inline(*instruction.callee(), inputs);
  switch (instruction.opcode()) {
    case HloOpcode::kConstant:
      for (const Literal& leaf : instruction.Get(attr::kLiteral).Leaves()) {
        inputs.push_back(emitter.Constant(leaf, 0));
      }
      return inputs;
    case HloOpcode::kIota:
      return Values{
          emitter.Constant(Literal::Scalar(instruction.element_type(), 0), 0)};
    case HloOpcode::kGetTupleElement: {
      auto first = inputs.begin();
      for (int64_t i = 0; i < instruction.Get(attr::kIndex); ++i) {
        first +=
            std::ssize(instruction.operand(0)->shape().tuple_shape(i).Leaves());
      }
      return Values(first, first + std::ssize(instruction.shape().Leaves()));
    }
    default: {
      XL_ASSIGN_OR_RETURN(llvm::Value * value,
                          emitter.Apply(instruction, inputs));
      return Values{value};
    }
  }
}

}  // namespace

ElementEmitter::ElementEmitter(llvm::IRBuilder<>* builder,
                               ElementOptions options)
    : b_(builder), target_(std::make_unique<Target>(builder, options)) {}
ElementEmitter::ElementEmitter(ElementEmitter&&) noexcept = default;
ElementEmitter::~ElementEmitter() = default;

llvm::Type* ElementEmitter::StorageType(PrimitiveType type, int lanes) const {
  if (type == PrimitiveType::kF32 || type == PrimitiveType::kF64)
    return ComputeType(type, lanes);
  return WithLanes(b_->getIntNTy(8 * ByteWidth(type)), lanes);
}

llvm::Type* ElementEmitter::ComputeType(PrimitiveType type, int lanes) const {
  if (IsComplex(type)) {
    llvm::Type* part = ComputeType(ComponentType(type), lanes);
    return llvm::StructType::get(part, part);
  }
  if (IsInteger(type)) return StorageType(type, lanes);
  if (type == PrimitiveType::kPred) return WithLanes(b_->getInt1Ty(), lanes);
  return WithLanes(
      type == PrimitiveType::kF64 ? b_->getDoubleTy() : b_->getFloatTy(),
      lanes);
}

llvm::Value* ElementEmitter::FromStorage(PrimitiveType type,
                                         llvm::Value* stored) {
  if (!IsComplex(type))
    return codegen::Decode(type, {target_.get(), stored}).value();
  const int lanes = Lanes(stored);
  llvm::Value* parts =
      b_->CreateBitCast(stored, ComputeType(ComponentType(type), 2 * lanes));
  return ForBothParts(*b_, [&](unsigned part) {
    return Shuffle(parts, parts, llvm::createStrideMask(part, 2, lanes));
  });
}

llvm::Value* ElementEmitter::ToStorage(PrimitiveType type, llvm::Value* value) {
  if (!IsComplex(type))
    return codegen::Encode(type, {target_.get(), value}).value();
  const int lanes = Lanes(value);
  llvm::Value* re = Part(*b_, value, 0);
  llvm::Value* im = Part(*b_, value, 1);
  return b_->CreateBitCast(
      Shuffle(re, im, llvm::createInterleaveMask(lanes, 2)),
      StorageType(type, lanes));
}

int ElementEmitter::Lanes(const llvm::Value* value) {
  const llvm::Type* type = value->getType();
  if (IsPair(value)) type = type->getStructElementType(0);
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? static_cast<int>(vector->getNumElements()) : 1;
}

llvm::Value* ElementEmitter::Splat(llvm::Value* value, int lanes) {
  if (Lanes(value) == lanes) return value;
  if (!IsPair(value)) return b_->CreateVectorSplat(lanes, value);
  return ForBothParts(
      *b_, [&](unsigned part) { return Splat(Part(*b_, value, part), lanes); });
}

llvm::Value* ElementEmitter::Select(llvm::Value* condition,
                                    llvm::Value* on_true,
                                    llvm::Value* on_false) {
  if (IsPair(on_true)) {
    return ForBothParts(*b_, [&](unsigned part) {
      llvm::Value* if_true = Part(*b_, on_true, part);
      return Select(condition, if_true, Part(*b_, on_false, part));
    });
  }
  // A scalar condition is repeated too, as LLVM would branch on it.
  const int lanes = MostLanes({condition, on_true, on_false});
  condition = Splat(condition, lanes);
  on_true = Splat(on_true, lanes);
  return b_->CreateSelect(condition, on_true, Splat(on_false, lanes));
}

llvm::Value* ElementEmitter::Shuffle(llvm::Value* a, llvm::Value* b,
                                     absl::Span<const int> indices) {
  if (IsPair(a)) {
    return ForBothParts(*b_, [&](unsigned part) {
      llvm::Value* first = Part(*b_, a, part);
      return Shuffle(first, Part(*b_, b, part), indices);
    });
  }
  const int lanes = Lanes(a);
  if (indices.size() == 1) {
    const int index = std::max(indices[0], 0);
    llvm::Value* source = index < lanes ? a : b;
    return source->getType()->isVectorTy()
               ? b_->CreateExtractElement(source, index % lanes)
               : source;
  }
  if (!a->getType()->isVectorTy()) {
    a = b_->CreateInsertElement(b_->CreateVectorSplat(2, a), b, 1);
    b = llvm::PoisonValue::get(a->getType());
  }
  return b_->CreateShuffleVector(a, b, {indices.data(), indices.size()});
}

llvm::Value* ElementEmitter::Constant(const Literal& literal, int64_t index) {
  const PrimitiveType type = literal.shape().element_type();
  const PrimitiveType component = ComponentType(type);
  const int bytes = ByteWidth(component);
  const auto part_value = [&](unsigned part) {
    uint64_t bits = 0;
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(
        &bits, literal.data() + index * ByteWidth(type) + int64_t{part} * bytes,
        bytes);
    return FromStorage(component,
                       b_->CreateBitCast(b_->getIntN(8 * bytes, bits),
                                         StorageType(component, 1)));
  };
  return IsComplex(type) ? ForBothParts(*b_, part_value) : part_value(0);
}

llvm::Value* ElementEmitter::Convert(PrimitiveType from, PrimitiveType to,
                                     llvm::Value* value) {
  const auto convert_part = [&](unsigned part) -> llvm::Value* {
    if (!IsComplex(from) && part == 1) {
      return llvm::Constant::getNullValue(
          ComputeType(ComponentType(to), Lanes(value)));
    }
    const Expr x(target_.get(),
                 IsComplex(from) ? Part(*b_, value, part) : value);
    return codegen::ConvertReal(ComponentType(from), ComponentType(to), x)
        .value();
  };
  return IsComplex(to) ? ForBothParts(*b_, convert_part) : convert_part(0);
}

ElementEmitter::Sum ElementEmitter::AddKeepingError(llvm::Value* total,
                                                    llvm::Value* addend) {
  if (IsPair(total)) {
    const auto add = [&](unsigned part) {
      llvm::Value* first = Part(*b_, total, part);
      return AddKeepingError(first, Part(*b_, addend, part));
    };
    const Sum re = add(0);
    const Sum im = add(1);
    return {Pair(*b_, re.rounded, im.rounded), Pair(*b_, re.lost, im.lost)};
  }
  const Expr a(target_.get(), total);
  const Expr b(target_.get(), addend);
  const Expr sum = a + b;
  return {sum.value(), codegen::LostInSum(sum, a, b).value()};
}

absl::StatusOr<llvm::Value*> ElementEmitter::Apply(
    const HloInstruction& instruction,
    absl::Span<llvm::Value* const> operands) {
  const HloOpcode opcode = instruction.opcode();
  if (operands.empty())
    return UnsupportedAt(instruction, "this is no elementwise operation");
  const PrimitiveType from = instruction.operand(0)->element_type();
  const PrimitiveType to = instruction.element_type();
  const int lanes = MostLanes(operands);
  Values values;
  for (llvm::Value* operand : operands) values.push_back(Splat(operand, lanes));

  std::optional<llvm::Value*> result;
  if (opcode == HloOpcode::kCopy) {
    result = values[0];
  } else if (opcode == HloOpcode::kSelect) {
    result = Select(values[0], values[1], values[2]);
  } else if (opcode == HloOpcode::kConvert) {
    result = Convert(from, to, values[0]);
  } else if (opcode == HloOpcode::kComplex) {
    result = Pair(*b_, values[0], values[1]);
  } else if (opcode == HloOpcode::kBitcastConvert ||
             opcode == HloOpcode::kBitcast) {
    if (ByteWidth(from) == ByteWidth(to)) {
      result = FromStorage(to, b_->CreateBitCast(ToStorage(from, values[0]),
                                                 StorageType(to, lanes)));
    }
  } else {
    result = IsComplex(from)
                 ? ApplyToComplexValues(*target_, instruction, values)
                 : ApplyToRealValues(*target_, instruction, values);
  }
  if (result) return *result;
  return UnsupportedAt(instruction, "cannot apply " +
                                        std::string(OpcodeName(opcode)) +
                                        " to single elements of " +
                                        std::string(PrimitiveTypeName(from)));
}

absl::StatusOr<Values> ElementEmitter::Inline(
    const HloComputation& computation,
    absl::Span<llvm::Value* const> arguments) {
  if (!IsScalarCode(computation)) {
    return UnsupportedAt(*computation.root(),
                         "this computation is not straight-line scalar code");
  }
  const int lanes = MostLanes(arguments);
  llvm::DenseMap<const HloInstruction*, Values> leaves;
  for (const HloInstruction* parameter : computation.parameters()) {
    const size_t count = parameter->shape().Leaves().size();
    if (count > arguments.size())
      return ErrorAt(*parameter, "this parameter was given no value");
    leaves[parameter].assign(arguments.begin(), arguments.begin() + count);
    arguments.remove_prefix(count);
  }
  for (const HloInstruction* instruction : computation.PostOrder()) {
    if (instruction->opcode() == HloOpcode::kParameter) continue;
    Values inputs;
    for (const HloInstruction* operand : instruction->operands()) {
      llvm::append_range(inputs, leaves[operand]);
    }
    XL_ASSIGN_OR_RETURN(Values outputs, InlineInstruction(*this, *instruction,
                                                          std::move(inputs)));
    leaves[instruction] = std::move(outputs);
  }
  Values results = std::move(leaves[computation.root()]);
  for (llvm::Value*& result : results) result = Splat(result, lanes);
  return results;
}

}  // namespace xla_lite
