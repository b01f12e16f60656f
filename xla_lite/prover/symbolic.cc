#include "xla_lite/prover/symbolic.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/prover/array_operations.h"
#include "xla_lite/prover/indexing.h"
#include "xla_lite/prover/terms.h"
#include "xla_lite/rewriting/retyping.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite::prover {
namespace {

using enum HloOpcode;

constexpr double kMaxTerms = 300'000;
constexpr int kMaxTrips = 256;

Value FromTerms(Arrays arrays) {
  Value value;
  for (Terms& terms : arrays) value.push_back({std::move(terms)});
  return value;
}

// The values of `operands`, if all are known.
std::optional<std::vector<Literal>> KnownValues(InstructionSpan operands,
                                                absl::Span<const Value> in) {
  std::vector<Literal> values;
  for (size_t i = 0; i < in.size(); ++i) {
    std::vector<Literal> leaves;
    for (const Array& array : in[i]) {
      if (!array.known) return std::nullopt;
      leaves.push_back(*array.known);
    }
    values.push_back(Literal::FromLeaves(operands[i]->shape(), leaves));
  }
  return values;
}

double Elements(const Shape& shape) {
  double count = 0;
  for (const Shape& leaf : shape.Leaves())
    count += leaf.IsArray() ? static_cast<double>(leaf.ElementCount()) : 0;
  return count;
}

// About how many terms it makes, without those of the computations that it
// calls.
double Size(const HloInstruction& op) {
  const double results = Elements(op.shape());
  switch (op.opcode()) {
    case kDot:
      return results *
             static_cast<double>(
                 1 + Product(Pick(op.operand(0)->shape().dimensions(),
                                  op.Get(attr::kLhsContractingDims))));
    case kConvolution:
      return results * Elements(op.operand(1)->shape());
    case kReduceWindow: {
      double taps = 1;
      for (const WindowDimension& w : op.Get(attr::kWindow))
        taps *= static_cast<double>(w.size);
      return results * taps;
    }
    case kDynamicSlice:
    case kGather:
      return results * Elements(op.operand(0)->shape());
    case kDynamicUpdateSlice:
      return results * Elements(op.operand(1)->shape());
    case kScatter:
      return results * Elements(op.operands().back()->shape());
    default:
      return results;
  }
}

// Mixed types, which the verifier lets a few operations have.
bool ConvertsForCallee(const HloInstruction& op) {
  const int64_t count = op.opcode() == kMap || op.opcode() == kSort
                            ? op.operand_count()
                            : op.operand_count() / 2;
  for (int64_t i = 0; i < count; ++i) {
    const PrimitiveType type = op.operand(i)->element_type();
    if (op.callee()
            ->parameter(op.opcode() == kSort ? 2 * i : i)
            ->element_type() != type)
      return true;
    if (op.opcode() == kSort || op.opcode() == kMap) continue;
    if (op.operand(op.operand_count() - count + i)->element_type() != type ||
        op.shape().Leaves()[i].element_type() != type)
      return true;
  }
  return false;
}

}  // namespace

absl::Status SymbolicInterpreter::Spend(double terms) {
  terms_made_ += terms;
  if (terms_made_ <= kMaxTerms) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the modules need more than ", kMaxTerms, " terms; try smaller shapes"));
}

Value SymbolicInterpreter::FromLiteral(const Literal& literal) const {
  Value value;
  for (const Literal& leaf : literal.Leaves()) {
    Array& array = value.emplace_back(Array{.known = leaf});
    for (int64_t i = 0;
         leaf.shape().IsArray() && i < leaf.shape().ElementCount(); ++i)
      array.terms.push_back(maker_.Constant(leaf, i));
  }
  return value;
}

absl::StatusOr<Value> SymbolicInterpreter::Call(
    const HloComputation& computation, const std::vector<Value>& arguments) {
  absl::flat_hash_map<const HloInstruction*, Value> values;
  for (const HloInstruction* op : computation.PostOrder()) {
    if (op->opcode() == kParameter) {
      values[op] = arguments[op->Get(attr::kParameterNumber)];
      continue;
    }
    std::vector<Value> in;
    for (const HloInstruction* operand : op->operands())
      in.push_back(values[operand]);
    XL_ASSIGN_OR_RETURN(values[op], Evaluate(*op, in));
  }
  return values[computation.root()];
}

absl::StatusOr<Terms> SymbolicInterpreter::Apply(
    const HloComputation& computation, const Terms& arguments) {
  std::vector<Value> scalars;
  for (const Term& argument : arguments)
    scalars.push_back(FromTerms({{argument}}));
  XL_ASSIGN_OR_RETURN(const Value value, Call(computation, scalars));
  Terms results;
  for (const Array& scalar : value) results.push_back(scalar.terms[0]);
  return results;
}

absl::StatusOr<Value> SymbolicInterpreter::Evaluate(
    const HloInstruction& op, const std::vector<Value>& in) {
  XL_RETURN_IF_ERROR(Spend(1));
  switch (op.opcode()) {
    case kAddDependency:
    case kCopy:
    case kDomain:
    case kOptBarrier:
      return in[0];
    case kTuple: {
      Value tuple;
      for (const Value& element : in)
        tuple.insert(tuple.end(), element.begin(), element.end());
      return tuple;
    }
    case kGetTupleElement: {
      auto leaf = in[0].begin();
      for (const Shape& before :
           op.operand(0)->shape().tuple_shapes().first(op.Get(attr::kIndex)))
        leaf += std::ssize(before.Leaves());
      return Value(leaf, leaf + std::ssize(op.shape().Leaves()));
    }
    case kCall:
    case kFusion:
      return Call(*op.callee(), in);
    case kConditional:
      return Conditional(op, in);
    case kWhile:
      return While(op, in[0]);
    case kGetDimensionSize:
      return FromLiteral(Literal::IntegerScalar(
          op.element_type(),
          op.operand(0)->shape().dimension(op.Get(attr::kDimensions)[0])));
    default:
      break;
  }
  if (op.HasSideEffect() || op.opcode() == kReplicaId ||
      op.opcode() == kPartitionId)
    return absl::UnimplementedError(absl::StrCat(
        "'", op.name(), "' does more than compute a value from its operands"));
  XL_RETURN_IF_ERROR(Spend(Size(op)));
  if (Elements(op.shape()) == 0) {
    XL_ASSIGN_OR_RETURN(const Literal empty, Literal::Zeros(op.shape()));
    return FromLiteral(empty);
  }
  if (const std::optional<std::vector<Literal>> known =
          KnownValues(op.operands(), in)) {
    XL_ASSIGN_OR_RETURN(
        const Literal value,
        InterpretInstruction(
            op, *known,
            {.step_budget = 100 * static_cast<int64_t>(kMaxTerms)}));
    return FromLiteral(value);
  }
  if (std::ranges::any_of(op.operands(), [](const HloInstruction* x) {
        return !x->shape().IsArray();
      }))
    return Opaque(op, in);
  return OnArrays(op, in);
}

absl::StatusOr<Value> SymbolicInterpreter::OnArrays(
    const HloInstruction& op, const std::vector<Value>& in) {
  Arrays arrays;
  for (const Value& operand : in) arrays.push_back(operand[0].terms);
  const PrimitiveType from = op.operand(0)->element_type();
  const PrimitiveType to = op.element_type();
  const auto results =
      [](absl::StatusOr<Arrays> terms) -> absl::StatusOr<Value> {
    if (!terms.ok()) return terms.status();
    return FromTerms(*std::move(terms));
  };
  Terms result;
  if (op.opcode() == kGather && arrays[0].empty()) return Opaque(op, in);
  if (const int64_t count =
          op.opcode() == kBitcast && from == to ? 1 : MovedOperandCount(op);
      count > 0) {
    if (const auto indices =
            KnownValues(InstructionSpan(op.operands()).subspan(count),
                        absl::MakeSpan(in).subspan(count))) {
      Terms all;
      for (int64_t i = 0; i < count; ++i)
        all.insert(all.end(), arrays[i].begin(), arrays[i].end());
      XL_ASSIGN_OR_RETURN(const IntList positions,
                          MovedFrom(op, count, *indices));
      for (const int64_t position : positions) result.push_back(all[position]);
      return FromTerms({result});
    }
  }
  if (op.called_computations().size() == 1 && op.opcode() != kCustomCall &&
      op.opcode() != kScan && ConvertsForCallee(op))
    return Opaque(op, in);
  switch (op.opcode()) {
    case kDynamicSlice:
      return FromTerms({DynamicSlice(op, arrays)});
    case kDynamicUpdateSlice:
      return FromTerms({DynamicUpdateSlice(op, arrays)});
    case kGather:
      return FromTerms({Gather(op, arrays)});
    case kScatter:
      return results(Scatter(op, arrays, *this));
    case kReduce:
    case kReduceWindow:
      return results(Reduce(op, arrays, *this));
    case kSort:
      return results(Sort(op, arrays, *this));
    case kConvolution:
    case kDot:
      if (!IsPlainProduct(op)) return Opaque(op, in);
      return FromTerms(
          {(op.opcode() == kDot ? Dot : Convolution)(op, arrays, maker_)});
    case kBitcastConvert: {
      // The least significant part comes first.
      const int wide = std::max(BitWidth(from), BitWidth(to));
      for (size_t i = 0; i < arrays[0].size();) {
        z3::expr bits = arrays[0][i++].bits;
        while (static_cast<int>(bits.get_sort().bv_size()) < wide)
          bits = z3::concat(arrays[0][i++].bits, bits);
        for (int low = 0; low < wide; low += BitWidth(to))
          result.push_back(maker_.FromBits(
              to, bits.extract(low + BitWidth(to) - 1, low).simplify()));
      }
      return FromTerms({result});
    }
    default:
      if (!IsElementwise(op.opcode()) && op.opcode() != kMap)
        return Opaque(op, in);
  }
  for (int64_t i = 0; i < op.shape().ElementCount(); ++i) {
    Terms elements;
    for (const Terms& array : arrays)
      elements.push_back(array[array.size() == 1 ? 0 : i]);
    if (op.opcode() == kMap) {
      XL_ASSIGN_OR_RETURN(elements, Apply(*op.callee(), elements));
      result.push_back(
          maker_.Convert(elements[0], op.callee()->root()->element_type(), to));
    } else {
      result.push_back(maker_.Elementwise(op, elements));
    }
  }
  return FromTerms({result});
}

absl::StatusOr<Value> SymbolicInterpreter::Conditional(
    const HloInstruction& op, const std::vector<Value>& in) {
  const Term& selector = in[0][0].terms[0];
  const int last = static_cast<int>(op.called_computations().size()) - 1;
  std::optional<Value> result;
  for (int i = last; i >= 0; --i) {
    XL_ASSIGN_OR_RETURN(const Value branch,
                        Call(*op.called_computations()[i], {in[i + 1]}));
    const z3::expr is_taken =
        (op.operand(0)->element_type() == PrimitiveType::kPred
             ? IsTrue(selector)
             : selector.bits == i)
            .simplify();
    if (!result || is_taken.is_true()) {
      result = branch;
    } else if (!is_taken.is_false()) {
      for (size_t leaf = 0; leaf < branch.size(); ++leaf) {
        Array& array = (*result)[leaf];
        if (array.known != branch[leaf].known) array.known.reset();
        for (size_t k = 0; k < array.terms.size(); ++k)
          array.terms[k] =
              Choose(is_taken, branch[leaf].terms[k], array.terms[k]);
      }
    }
  }
  return *std::move(result);
}

// Unrolls the trips that are certain. The rest of the loop is a function of the
// state that they leave.
absl::StatusOr<Value> SymbolicInterpreter::While(const HloInstruction& op,
                                                 Value state) {
  for (int trip = 0; trip < kMaxTrips; ++trip) {
    XL_ASSIGN_OR_RETURN(const Value condition,
                        Call(*op.while_condition(), {state}));
    const z3::expr goes_on = IsTrue(condition[0].terms[0]).simplify();
    if (goes_on.is_false()) return state;
    if (!goes_on.is_true()) break;
    XL_ASSIGN_OR_RETURN(state, Call(*op.while_body(), {state}));
  }
  return Opaque(op, {state});
}

absl::StatusOr<Value> SymbolicInterpreter::Opaque(
    const HloInstruction& op, const std::vector<Value>& in) {
  if (op.HasSideEffect() || op.opcode() == kBitcast)
    return absl::UnimplementedError(
        absl::StrCat("'", op.name(), "' is not modelled"));
  Terms arguments;
  for (const Value& operand : in) {
    // It may look at the bits of a NaN.
    for (const Array& array : operand) {
      for (const Term& term : array.terms)
        arguments.push_back({term.bits, term.bits});
    }
  }
  XL_RETURN_IF_ERROR(
      Spend(Elements(op.shape()) * static_cast<double>(arguments.size())));
  const int64_t number =
      opaque_.try_emplace(&op, std::ssize(opaque_)).first->second;
  Value value;
  for (const Shape& leaf : op.shape().Leaves()) {
    Terms& terms = value.emplace_back().terms;
    for (int64_t i = 0; leaf.IsArray() && i < leaf.ElementCount(); ++i)
      terms.push_back(
          maker_.Uninterpreted(absl::StrCat(OpcodeName(op.opcode()), " ",
                                            number, " ", value.size(), " ", i),
                               leaf.element_type(), arguments));
  }
  return value;
}

}  // namespace xla_lite::prover
