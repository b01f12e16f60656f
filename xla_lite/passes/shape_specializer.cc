#include "xla_lite/passes/shape_specializer.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/shape_inference/shape_inference.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/semantics/dynamic_operations.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using Result = absl::StatusOr<HloInstruction*>;

// A list of sizes, or the padding of a window, is no longer.
constexpr int64_t kMaxKnownElements = 2 * kMaxRank;

bool IsSmall(const Shape& shape) {
  return shape.IsArray() && shape.ElementCount() <= kMaxKnownElements;
}

bool IsKnown(const HloInstruction* x) {
  return x->opcode() == kConstant && x->Has(attr::kLiteral) &&
         IsSmall(x->shape());
}

// Whether `actual` is `declared` with its unbounded sizes filled in.
bool Fits(const Shape& actual, const Shape& declared) {
  if (actual.element_type() != declared.element_type() || !actual.IsStatic())
    return false;
  if (declared.IsTuple())
    return std::ranges::equal(actual.tuple_shapes(), declared.tuple_shapes(),
                              Fits);
  return std::ranges::equal(
      actual.dimensions(), declared.dimensions(),
      [](int64_t size, int64_t wanted) {
        return size >= 0 && (size == wanted || wanted == Shape::kUnbounded);
      });
}

// What a callee is told of an argument.
struct Argument {
  static Argument Of(const HloInstruction* x) {
    Argument argument = {x->shape().WithoutLayouts()};
    if (IsKnown(x) && !IsFloat(x->element_type()))
      argument.value = x->Get(attr::kLiteral);
    if (x->opcode() == kTuple)
      std::ranges::transform(x->operands(),
                             std::back_inserter(argument.elements), Of);
    return argument;
  }

  void Describe(std::string& key) const {
    absl::StrAppend(&key, shape.ToString(), value ? value->ToString() : "",
                    ";");
    for (const Argument& element : elements) element.Describe(key);
  }

  HloInstruction* Bind(Builder& b, HloInstruction* x) const {
    if (value) return b.Constant(*value);
    if (elements.empty()) return x;
    Instructions parts;
    for (const Argument& element : elements)
      parts.push_back(element.Bind(b, b.GetTupleElement(x, std::ssize(parts))));
    return b.Tuple(parts);
  }

  Shape shape;
  std::optional<Literal> value;
  std::vector<Argument> elements;
};

class Specializer {
 public:
  explicit Specializer(HloModule& module) : module_(module) {
    for (const HloComputation* computation : module.PostOrder()) {
      if (std::ranges::any_of(
              computation->Instructions(), [&](const HloInstruction* op) {
                return op->shape().IsUnbounded() || IsDynamicOperation(*op) ||
                       std::ranges::any_of(op->called_computations(),
                                           [&](const HloComputation* callee) {
                                             return dynamic_.contains(callee);
                                           });
              }))
        dynamic_.insert(computation);
    }
  }

  bool IsDynamic(const HloComputation* computation) const {
    return dynamic_.contains(computation);
  }

  absl::StatusOr<HloComputation*> Specialize(
      HloComputation* old, const std::vector<Argument>& arguments, int depth) {
    if (!IsDynamic(old)) return old;
    if (std::ssize(arguments) != old->parameter_count())
      return ErrorAt(
          *old->root(),
          "this computation is called with another count of arguments");
    std::string key;
    for (const Argument& argument : arguments) argument.Describe(key);
    if (const auto found = made_.find(std::pair(old, key));
        found != made_.end())
      return found->second;
    if (depth > kMaxCallDepth ||
        (instructions_ += old->instruction_count()) > kMaxExpandedInstructions)
      return ErrorAt(*old->root(),
                     "the calls are too deep or too many to specialize");
    HloComputation* copy = module_.AddComputation(old->name());
    absl::flat_hash_map<const HloInstruction*, HloInstruction*> values;
    for (const HloInstruction* parameter : old->parameters()) {
      const Argument& argument = arguments[copy->parameter_count()];
      if (!Fits(argument.shape, parameter->shape()))
        return ErrorAt(
            *parameter,
            absl::StrCat("parameter ", copy->parameter_count(), " is ",
                         parameter->shape().ToString(false), ", but was given ",
                         argument.shape.ToString(false)));
      HloInstruction* x = copy->AddParameter(argument.shape, parameter->name());
      x->InheritProvenance(*parameter);
      x->mutable_attributes().CopyFrom(parameter->attributes(),
                                       attr::kSharding);
      Builder b(*x);
      XL_ASSIGN_OR_RETURN(values[parameter], b.Finish(argument.Bind(b, x)));
    }
    for (const HloInstruction* op : old->PostOrder()) {
      if (op->opcode() == kParameter) continue;
      Instructions operands;
      for (const HloInstruction* operand : op->operands())
        operands.push_back(values.at(operand));
      XL_ASSIGN_OR_RETURN(values[op],
                          Copy(*op, std::move(operands), *copy, depth));
    }
    copy->set_root(values.at(old->root()));
    Instructions order = copy->Instructions();
    for (auto x = order.rbegin(); x != order.rend(); ++x) {
      if (!(*x)->removed()) copy->RemoveIfUnused(*x);
    }
    return made_[std::pair(old, key)] = copy;
  }

 private:
  Result Copy(const HloInstruction& op, Instructions operands,
              HloComputation& into, int depth) {
    if (op.opcode() == kGetTupleElement && operands[0]->opcode() == kTuple &&
        static_cast<size_t>(op.Get(attr::kIndex)) <
            operands[0]->operands().size())
      return operands[0]->operand(op.Get(attr::kIndex));
    if (op.opcode() == kConstant) return into.AddCopyOf(op, {});
    std::vector<HloComputation*> called = op.called_computations();
    for (size_t i = 0; i < called.size(); ++i) {
      XL_ASSIGN_OR_RETURN(
          called[i],
          Specialize(called[i], ArgumentsOf(op, i, operands), depth + 1));
    }
    Builder b(&into);
    Result made = Build(op, std::move(operands), called, b);
    if (made.ok() && !b.status().ok()) made = b.status();
    if (made.ok() && !Fits((*made)->shape(), op.shape()))
      made = Invalid({"it gives ", (*made)->shape(), ", not ", op.shape()});
    if (!made.ok())
      return ErrorAt(
          op, absl::StrCat("with these sizes, ", made.status().message()));
    HloInstruction* x = *made;
    x->InheritProvenance(op);
    if (x->operand_count() == 0 && x->opcode() != kIota) return x;
    if (!std::ranges::all_of(x->shape().IsTuple()
                                 ? x->shape().tuple_shapes()
                                 : absl::MakeConstSpan(&x->shape(), 1),
                             IsSmall) ||
        x->HasSideEffect() || x->opcode() == kCustomCall ||
        !std::ranges::all_of(x->operands(), IsKnown))
      return x;
    std::vector<Literal> inputs;
    for (const HloInstruction* operand : x->operands())
      inputs.push_back(operand->Get(attr::kLiteral));
    const absl::StatusOr<Literal> value =
        InterpretInstruction(*x, inputs, {.step_budget = 1 << 16});
    if (!value.ok()) return x;
    Instructions leaves;
    for (const Literal& leaf : value->Leaves())
      leaves.push_back(b.Constant(leaf));
    return x->shape().IsTuple() ? b.Tuple(leaves) : leaves[0];
  }

  static std::vector<Argument> ArgumentsOf(const HloInstruction& op,
                                           size_t callee,
                                           const Instructions& operands) {
    std::vector<Argument> arguments;
    if (op.opcode() == kConditional)
      return {Argument::Of(operands[callee + 1])};
    if (op.opcode() == kWhile) {
      // Only what the body passes on unchanged is known on every trip.
      Argument state = Argument::Of(operands[0]);
      const HloComputation& body = *op.while_body();
      state.value.reset();
      for (int64_t i = 0; i < std::ssize(state.elements); ++i) {
        const HloInstruction* next =
            body.root()->opcode() == kTuple && i < body.root()->operand_count()
                ? body.root()->operand(i)
                : body.root();
        if (next->opcode() != kGetTupleElement ||
            next->operand(0)->opcode() != kParameter ||
            next->Get(attr::kIndex) != i)
          state.elements[i] = {state.elements[i].shape};
      }
      return {state};
    }
    if (op.opcode() == kCall || op.opcode() == kFusion) {
      std::ranges::transform(operands, std::back_inserter(arguments),
                             Argument::Of);
    } else {
      for (const HloInstruction* parameter :
           op.called_computations()[callee]->parameters())
        arguments.push_back({parameter->shape()});
    }
    return arguments;
  }

  static Result Build(const HloInstruction& op, Instructions x,
                      ComputationSpan called, Builder& b) {
    if (IsDynamicOperation(op)) return BuildStaticOperation(op, x, b);
    AttributeMap attributes = op.attributes();
    switch (op.opcode()) {
      case kGetDimensionSize:
        XL_RETURN_IF_ERROR(
            InferShape(op.opcode(), {&x[0]->shape()}, attributes).status());
        return b.IntegerScalar(
            op.element_type(),
            x[0]->shape().dimension(op.Get(attr::kDimensions)[0]));
      case kClamp:
      case kSelect:
        for (HloInstruction*& operand : x) {
          if (x[1] != nullptr && operand->shape().IsScalar())
            operand = b.Broadcast(operand, x[1]->shape().dimensions());
        }
        break;
      case kConvolution:
        FitWindowToKernel(x[1]->shape(), attributes);
        break;
      default:
        break;
    }
    XL_RETURN_IF_ERROR(b.status());
    XL_ASSIGN_OR_RETURN(const Shape shape, ShapeOf(op, x, attributes, called));
    return b.Op(op.opcode(), shape, x, std::move(attributes), called);
  }

  static absl::StatusOr<Shape> ShapeOf(const HloInstruction& op,
                                       const Instructions& x,
                                       const AttributeMap& attributes,
                                       ComputationSpan called) {
    const Shape& declared = op.shape();
    if (!declared.IsUnbounded()) return declared;
    // These keep their first operand's leading sizes.
    if (const HloOpcode opcode = op.opcode();
        !x.empty() && declared.IsArray() &&
        (opcode == kConvert || opcode == kBitcastConvert ||
         opcode == kCustomCall)) {
      IntList sizes = declared.dimensions();
      std::copy_n(x[0]->shape().dimensions().begin(),
                  std::min(declared.rank(), x[0]->shape().rank()),
                  sizes.begin());
      return Shape(declared.element_type(), sizes);
    }
    std::vector<const Shape*> shapes;
    for (const HloInstruction* operand : x) shapes.push_back(&operand->shape());
    XL_ASSIGN_OR_RETURN(const Shape inferred,
                        InferShape(op.opcode(), shapes, attributes, called));
    return (inferred.IsArray() && declared.IsArray()
                ? inferred.WithElementType(declared.element_type())
                : inferred)
        .WithoutLayouts();
  }

  HloModule& module_;
  absl::flat_hash_set<const HloComputation*> dynamic_;
  absl::flat_hash_map<std::pair<HloComputation*, std::string>, HloComputation*>
      made_;
  int64_t instructions_ = 0;
};

}  // namespace

absl::Status SpecializeShapes(HloModule& module,
                              absl::Span<const Shape> parameters) {
  HloComputation* entry = module.entry();
  XL_REQUIRE(std::ssize(parameters) == entry->parameter_count(),
             "the module takes ", entry->parameter_count(),
             " parameters, but was given the shapes of ", parameters.size());
  std::vector<Argument> arguments;
  for (const Shape& shape : parameters) {
    const HloInstruction& parameter = *entry->parameter(std::ssize(arguments));
    if (!Fits(shape, parameter.shape()))
      return ErrorAt(parameter,
                     absl::StrCat("parameter ", arguments.size(), " is ",
                                  parameter.shape().ToString(false),
                                  ", but was given ", shape.ToString(false)));
    arguments.push_back({shape.WithoutLayouts()});
  }
  XL_ASSIGN_OR_RETURN(HloComputation * specialized,
                      Specializer(module).Specialize(entry, arguments, 0));
  if (specialized == entry && !HasSymbolicSizes(module))
    return absl::OkStatus();
  module.set_entry(specialized);
  module.RemoveUnreachableComputations();
  module.mutable_attributes().Erase(attr::kEntryComputationLayout);
  SetHasSymbolicSizes(module, false);
  return absl::OkStatus();
}

absl::StatusOr<bool> RefineShapes(HloModule& module) {
  std::vector<Shape> shapes;
  for (const HloInstruction* parameter : module.entry()->parameters())
    shapes.push_back(parameter->shape());
  if (!std::ranges::all_of(shapes, &Shape::IsStatic) ||
      (!HasSymbolicSizes(module) &&
       !Specializer(module).IsDynamic(module.entry())))
    return false;
  XL_RETURN_IF_ERROR(SpecializeShapes(module, shapes));
  return true;
}

XLA_LITE_REGISTER_PASS(
    "shape-refiner",
    "Finds the symbolic sizes of a module whose parameters are static.",
    RefineShapes);

}  // namespace xla_lite
