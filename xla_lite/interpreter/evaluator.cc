#include "xla_lite/interpreter/evaluator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/interpreter/arrays.h"
#include "xla_lite/interpreter/element.h"
#include "xla_lite/interpreter/elementwise.h"
#include "xla_lite/interpreter/operations.h"
#include "xla_lite/interpreter/user_target.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/call_layouts.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/dot_algorithm.h"
#include "xla_lite/semantics/dot_general.h"
#include "xla_lite/semantics/library_calls/library_calls.h"
#include "xla_lite/semantics/lone_collectives.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

double Elements(const Shape& shape) {
  if (shape.IsArray()) return static_cast<double>(shape.ElementCount());
  double count = 0;
  for (const Shape& part : shape.tuple_shapes()) count += Elements(part);
  return count;
}

// Roughly how many operations on elements one run of `op` takes, leaving out
// the computations that control flow runs, which count for themselves.
double Work(const HloInstruction& op) {
  switch (op.opcode()) {
    case kAsyncDone:
    case kAsyncStart:
    case kAsyncUpdate:
    case kCall:
    case kConditional:
    case kConstant:
    case kFusion:
    case kGetTupleElement:
    case kTuple:
    case kWhile:
      return 0;
    case kDynamicUpdateSlice:
      return Elements(op.operand(1)->shape());
    default:
      break;
  }
  const double results = Elements(op.shape());
  if (results == 0 || op.operand_count() == 0) return results;
  const Shape& first = op.operand(0)->shape();
  double callees = 0;
  for (const HloComputation* callee : op.called_computations()) {
    callees += static_cast<double>(callee->instruction_count());
  }
  double window = 1;
  for (const WindowDimension& w : op.Get(attr::kWindow)) {
    window *= static_cast<double>(w.size);
  }
  switch (op.opcode()) {
    case kDot:
    case kRaggedDot:
    case kScaledDot:
      return results *
             static_cast<double>(
                 1 + Product(Pick(first.dimensions(),
                                  op.Get(attr::kLhsContractingDims))));
    case kConvolution:
      return results *
             (1 + window * static_cast<double>(op.operand(1)->shape().dimension(
                               op.Get(attr::kDimLabels).kernel_input_feature)));
    case kCholesky:
    case kTriangularSolve:
      return results * static_cast<double>(first.dimensions().back());
    case kFft:
    case kSort:
    case kTopk:
      return results +
             Elements(first) * std::log2(1 + Elements(first)) * (1 + callees);
    case kMap:
    case kReduce:
      return results + Elements(first) * callees;
    case kReduceWindow:
      return results * window * callees;
    case kScatter:
      return results + Elements(op.operands().back()->shape()) * callees;
    case kSelectAndScatter:
      return results + Elements(op.operand(1)->shape()) * window * callees;
    default:
      return results;
  }
}

absl::StatusOr<Literal> EvaluateElementwise(const HloInstruction& op,
                                            const Values& in) {
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(op.shape()));
  const ElementOperation operation(op);
  const ElementWriter writer(result);
  std::array<ElementType, ElementOperation::kMaxOperands> types;
  for (size_t k = 0; k < in.size(); ++k) {
    types[k] = ElementType(in[k].shape().element_type());
  }
  ElementOperation::Operands operands;
  for (int64_t i = 0, count = op.shape().ElementCount(); i < count; ++i) {
    for (size_t k = 0; k < in.size(); ++k) {
      // The bounds of a clamp and the predicate of a select may be scalars.
      operands[k] =
          types[k].Load(in[k].data(), in[k].shape().rank() == 0 ? 0 : i);
    }
    writer.Set(i, operation(operands));
  }
  return result;
}

int64_t ChosenBranch(const HloInstruction& op, const Literal& selector) {
  const int64_t value = selector.GetInteger(0);
  if (selector.shape().element_type() == PrimitiveType::kPred) return 1 - value;
  const int64_t last = std::ssize(op.called_computations()) - 1;
  return value < 0 || value > last ? last : value;
}

Values OneValue(Literal value) {
  Values values;
  values.push_back(std::move(value));
  return values;
}

}  // namespace

// A computation's instructions in the order in which they run. Each one's value
// is kept at the position of its step.
struct Evaluator::Plan {
  struct Step {
    const HloInstruction* instruction;
    IntList operands;
    int64_t use_count = 0;
  };
  std::vector<Step> steps;
  int64_t root = 0;
};

Evaluator::Evaluator(const InterpreterOptions& options)
    : steps_left_(options.step_budget),
      custom_calls_(options.custom_calls),
      context_(options.context),
      observe_(options.observe),
      rng_counter_(options.rng_counter) {}

Evaluator::~Evaluator() = default;

const Evaluator::Plan& Evaluator::PlanFor(const HloComputation& computation) {
  std::unique_ptr<Plan>& plan = plans_[&computation];
  if (plan != nullptr) return *plan;
  plan = std::make_unique<Plan>();
  absl::flat_hash_map<const HloInstruction*, int64_t> positions;
  std::vector<const HloInstruction*> pending;
  for (const HloInstruction* next : computation.PostOrder()) {
    if (next->opcode() != kGetTupleElement) pending.push_back(next);
    while (!pending.empty()) {
      const HloInstruction* instruction = pending.back();
      pending.pop_back();
      Plan::Step step = {instruction};
      for (const HloInstruction* operand : instruction->operands()) {
        step.operands.push_back(positions[operand]);
        ++plan->steps[step.operands.back()].use_count;
      }
      positions[instruction] = std::ssize(plan->steps);
      plan->steps.push_back(std::move(step));
      // A tuple is taken apart at once, so that it lets go of its elements.
      for (const HloUse& use : instruction->uses()) {
        if (use.user->opcode() == kGetTupleElement) pending.push_back(use.user);
      }
    }
  }
  plan->root = positions[computation.root()];
  ++plan->steps[plan->root].use_count;
  return *plan;
}

absl::StatusOr<Literal> Evaluator::Call(const HloComputation& computation,
                                        Values arguments) {
  if (depth_ > kMaxCallDepth) {
    return UnsupportedAt(
        *computation.root(),
        absl::StrCat("calls nest more than ", kMaxCallDepth, " deep"));
  }
  ++depth_;
  absl::StatusOr<Literal> result =
      Run(PlanFor(computation), std::move(arguments));
  --depth_;
  return result;
}

absl::StatusOr<Literal> Evaluator::Run(const Plan& plan, Values arguments) {
  std::vector<std::optional<Literal>> values(plan.steps.size());
  IntList uses_left(plan.steps.size());
  Values in;
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    const Plan::Step& step = plan.steps[i];
    const HloInstruction& op = *step.instruction;
    for (int64_t operand : step.operands) {
      if (--uses_left[operand] > 0) {
        in.push_back(*values[operand]);
      } else {
        in.push_back(*std::exchange(values[operand], std::nullopt));
      }
    }
    if (op.opcode() == kParameter) {
      values[i] = std::move(arguments[op.Get(attr::kParameterNumber)]);
    } else {
      XL_ASSIGN_OR_RETURN(values[i], Evaluate(op, in));
    }
    in.clear();
    uses_left[i] = step.use_count;
    if (step.use_count == 0) values[i].reset();
  }
  return *std::move(values[plan.root]);
}

absl::StatusOr<Literal> Evaluator::Evaluate(const HloInstruction& op,
                                            Values& in) {
  if (steps_left_.has_value()) XL_RETURN_IF_ERROR(Spend(op, 1 + Work(op)));
  if (observe_) observe_(op, in);
  // No operation needs to handle an empty result.
  if (op.shape().IsArray() && op.shape().ElementCount() == 0 &&
      !op.HasSideEffect()) {
    return Literal::Zeros(op.shape());
  }
  return Dispatch(op, in);
}

absl::StatusOr<Literal> Evaluator::While(const HloInstruction& op,
                                         Literal state) {
  while (true) {
    XL_ASSIGN_OR_RETURN(const Literal proceed,
                        Call(*op.while_condition(), OneValue(state)));
    if (proceed.GetBits(0) == 0) return state;
    // A trip may run nothing but parameters, which are free.
    if (steps_left_.has_value()) XL_RETURN_IF_ERROR(Spend(op, 1));
    XL_ASSIGN_OR_RETURN(state,
                        Call(*op.while_body(), OneValue(std::move(state))));
  }
}

// Runs the operation at once. Its state is (operands, result, context...).
absl::StatusOr<Literal> Evaluator::AsyncStart(const HloInstruction& op,
                                              Values in) {
  Values state = OneValue(Literal::Tuple(in));
  XL_ASSIGN_OR_RETURN(state.emplace_back(), Call(*op.callee(), std::move(in)));
  for (const Shape& context : op.shape().tuple_shapes().subspan(2)) {
    XL_ASSIGN_OR_RETURN(state.emplace_back(), Literal::Zeros(context));
  }
  return Literal::Tuple(std::move(state));
}

absl::StatusOr<Literal> Evaluator::RunDefinition(const HloInstruction& op,
                                                 Definition build, Values in) {
  std::unique_ptr<HloModule>& definition = definitions_[&op];
  if (definition == nullptr) {
    XL_ASSIGN_OR_RETURN(definition, DefinitionAsModule(op, build));
  }
  return Call(*definition->entry(), std::move(in));
}

absl::Status Evaluator::Spend(const HloInstruction& op, double steps) {
  if (steps > static_cast<double>(*steps_left_) || steps >= 0x1p63) {
    return absl::ResourceExhaustedError(
        ErrorAt(op, "the interpreter's step budget is spent").message());
  }
  *steps_left_ -= static_cast<int64_t>(steps);
  return absl::OkStatus();
}

uint64_t Evaluator::AdvanceRngCounter(uint64_t delta) {
  return std::exchange(rng_counter_, rng_counter_ + delta);
}

absl::StatusOr<Literal> Evaluator::Dispatch(const HloInstruction& op,
                                            Values& in) {
  switch (op.opcode()) {
    case kConstant:
      return op.Get(attr::kLiteral);
    case kTuple:
      return Literal::Tuple(std::move(in));
    case kGetTupleElement:
      return in[0].tuple_elements()[op.Get(attr::kIndex)];

    case kCall:
    case kFusion:
      return Call(*op.callee(), std::move(in));
    case kConditional: {
      const int64_t branch = ChosenBranch(op, in[0]);
      Values argument = OneValue(std::move(in[1 + branch]));
      in.clear();
      return Call(*op.called_computations()[branch], std::move(argument));
    }
    case kWhile:
      return While(op, std::move(in[0]));
    case kAsyncStart:
      return AsyncStart(op, std::move(in));
    case kAsyncDone:
      return in[0].tuple_elements()[1];
    case kCustomCall:
      if (IsPlacementAnnotation(op)) return std::move(in[0]);
      if (IsLibraryCall(op))
        return RunDefinition(op, BuildLibraryCall, std::move(in));
      if (AsksForOtherLayouts(op))
        return RunDefinition(op, BuildRowMajorCall, std::move(in));
      return CallUserTarget(op, in, custom_calls_, context_);

    // These do nothing on one device.
    case kAddDependency:
    case kAsyncUpdate:
    case kCopy:
    case kDomain:
    case kOptBarrier:
      return std::move(in[0]);
    case kCopyStart:
      return Literal::Tuple(
          {in[0], in[0], Literal::IntegerScalar(PrimitiveType::kU32, 0)});
    case kCopyDone:
      return in[0].tuple_elements()[0];
    case kAfterAll:
    case kPartitionId:
    case kReplicaId:
      return Literal::Zeros(op.shape());
    case kGetDimensionSize:
      return Literal::IntegerScalar(
          op.element_type(),
          in[0].shape().dimension(op.Get(attr::kDimensions)[0]));

    case kBitcast:
      return EvaluateBitcast(op, in);
    case kBitcastConvert:
      return EvaluateBitcastConvert(op, in);
    case kBroadcast:
      return EvaluateBroadcast(op, in);
    case kConcatenate:
      return EvaluateConcatenate(op, in);
    case kDynamicSlice:
      return EvaluateDynamicSlice(op, in);
    case kDynamicUpdateSlice:
      return EvaluateDynamicUpdateSlice(in);
    case kGather:
      return EvaluateGather(op, in);
    case kIota:
      return EvaluateIota(op);
    case kPad:
      return EvaluatePad(op, in);
    case kReshape:
      return in[0].Reinterpret(op.shape());
    case kReverse:
      return EvaluateReverse(op, in);
    case kShuffle:
      return EvaluateShuffle(op, in);
    case kSlice:
      return EvaluateSlice(op, in);
    case kTranspose:
      return Transpose(in[0], op.Get(attr::kDimensions));

    case kMap:
      return EvaluateMap(op, in, *this);
    case kReduce:
      return EvaluateReduce(op, in, *this);
    case kReduceWindow:
      return EvaluateReduceWindow(op, in, *this);
    case kScan:
      return EvaluateScan(op, in, *this);
    case kScatter:
      return EvaluateScatter(op, in, *this);
    case kSelectAndScatter:
      return EvaluateSelectAndScatter(op, in, *this);
    case kSort:
      return EvaluateSort(op, in, *this);
    case kTopk:
      return EvaluateTopK(op, in);

    case kBatchNormGrad:
    case kBatchNormInference:
    case kBatchNormTraining:
      return EvaluateBatchNorm(op, in);
    case kCholesky:
      return EvaluateCholesky(op, in);
    case kConvolution:
    case kDot:
      if (HasDotAlgorithm(op))
        return RunDefinition(op, BuildDotAlgorithm, std::move(in));
      return op.opcode() == kDot ? EvaluateDot(op, in)
                                 : EvaluateConvolution(op, in);
    case kDotGeneral:
      return RunDefinition(op, BuildDotGeneral, std::move(in));
    case kFft:
      return EvaluateFft(op, in);
    case kRaggedDot:
      return EvaluateRaggedDot(op, in);
    case kScaledDot:
      return EvaluateScaledDot(op, in);
    case kTriangularSolve:
      return EvaluateTriangularSolve(op, in);

    case kRng:
      return EvaluateRng(op, in, AdvanceRngCounter(op.shape().ElementCount()));
    case kRngBitGenerator:
      return EvaluateRngBitGenerator(op, in);
    case kRngGetAndUpdateState:
      return Literal::Array<uint64_t>(
          PrimitiveType::kU64, {2},
          {AdvanceRngCounter(op.Get(attr::kDelta)), 0});

    default:
      if (IsCollective(op.opcode()))
        return RunDefinition(op, BuildLoneCollective, std::move(in));
      return EvaluateElementwise(op, in);
  }
}

}  // namespace xla_lite
