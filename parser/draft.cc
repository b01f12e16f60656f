#include "parser/draft.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "parser/scanner.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/comparison_order.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/shape_inference/shape_inference.h"
#include "xla_lite/ir/text_syntax.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

// An inferred tuple can double in size with each line of text.
bool FitsLimits(const Shape& shape, int depth, int64_t& parts) {
  if (!shape.IsTuple()) return true;
  parts += shape.tuple_size();
  if (depth >= kMaxTupleDepth || parts > kMaxTupleParts) return false;
  return std::ranges::all_of(shape.tuple_shapes(), [&](const Shape& element) {
    return FitsLimits(element, depth + 1, parts);
  });
}

// XLA derives these shapes whatever the text declares, and so its own files
// declare wrong ones. Of infeed and recv it takes only the data's.
void CompleteTokenShape(Draft& draft) {
  const auto data_of = [](const Shape& shape) {
    return shape.tuple_size() > 0 ? shape.tuple_shape(0) : shape;
  };
  const auto transfer = [](const Shape& data) {
    return Shape::Tuple(
        {data, Shape::Scalar(PrimitiveType::kU32), Shape::Token()});
  };
  Shape derived;
  switch (draft.opcode) {
    case HloOpcode::kAfterAll:
    case HloOpcode::kOutfeed:
    case HloOpcode::kSendDone:
      derived = Shape::Token();
      break;
    case HloOpcode::kAddDependency:
      derived = draft.operands[0]->shape();
      break;
    case HloOpcode::kSend:
      derived = transfer(draft.operands[0]->shape());
      break;
    case HloOpcode::kRecv:
      derived = transfer(data_of(*draft.shape));
      break;
    case HloOpcode::kInfeed:
      derived = Shape::Tuple({data_of(*draft.shape), Shape::Token()});
      break;
    case HloOpcode::kRecvDone:
      derived =
          Shape::Tuple({data_of(draft.operands[0]->shape()), Shape::Token()});
      break;
    default:
      return;
  }
  const bool needs_tuple =
      draft.opcode == HloOpcode::kInfeed || draft.opcode == HloOpcode::kRecv;
  if (needs_tuple && draft.shape->tuple_size() == 0)
    return;  // For the verifier to refuse.
  int64_t parts = 0;
  if (FitsLimits(derived, 0, parts) && !Agree(derived, *draft.shape))
    draft.shape = std::move(derived);
}

void CheckComplete(Scanner& s, Draft& draft) {
  const OpcodeInfo& info = GetOpcodeInfo(draft.opcode);
  const int64_t count = std::ssize(draft.operands);
  if (!info.arity.Allows(count)) {
    return s.FailAt(draft.position,
                    absl::StrCat(info.name, " takes ", info.arity.ToString(),
                                 ", but has ", count));
  }
  if (draft.opcode == HloOpcode::kBroadcast && count == 1 &&
      draft.operands[0]->shape().IsScalar() &&
      !draft.attributes.Has(attr::kDimensions)) {
    draft.attributes.Set(attr::kDimensions, {});
  }
  const auto missing = [&](std::string_view key) {
    s.FailAt(draft.position,
             absl::StrCat(info.name, " needs the attribute '", key, "'"));
  };
  for (const AttributeSpec& spec : info.attributes) {
    if (spec.required() && !draft.attributes.Has(*spec.id))
      missing(spec.id->name);
  }
  const CalleeKeys keys = KeysOf(draft);
  for (const CalleeKeys::Single& single : keys.singles) {
    if (draft.called.empty() || draft.called[single.position] == nullptr)
      missing(single.key);
  }
  if (info.callees == Callees::kBranches && draft.called.empty())
    missing(keys.list);
}

// Turns `dot-start` into an async-start that calls a computation of one dot.
void ExpandAsyncStart(Scanner& s, Draft& draft, HloModule& module,
                      SourceLocation location) {
  if (!draft.shape || draft.shape->tuple_size() < 2 ||
      !draft.shape->tuple_shape(0).IsTuple()) {
    return s.FailAt(draft.position,
                    "an asynchronous start needs a shape like "
                    "((operands...), result, ...)");
  }
  HloComputation* body = module.AddComputation("async_wrapped");
  body->set_location(location);
  for (const Shape& shape : draft.shape->tuple_shape(0).tuple_shapes()) {
    body->AddParameter(shape, "async_param")->set_location(location);
  }
  AttributeMap inner;
  for (const AttributeSpec& spec : GetOpcodeInfo(draft.opcode).attributes) {
    inner.CopyFrom(draft.attributes, *spec.id);
    draft.attributes.Erase(*spec.id);
  }
  const std::vector<HloInstruction*> parameters = body->parameters();
  body->set_root(body->AddInstruction(draft.opcode, draft.shape->tuple_shape(1),
                                      parameters, std::move(inner),
                                      draft.called));
  body->root()->set_location(location);
  body->mutable_attributes().Set(
      attr::kExecutionThread,
      draft.attributes.Get(attr::kAsyncExecutionThread));
  draft.opcode = HloOpcode::kAsyncStart;
  draft.called = {body};
}

Shape InferResultShape(Scanner& s, const Draft& draft) {
  std::vector<const Shape*> shapes;
  shapes.reserve(draft.operands.size());
  for (const HloInstruction* operand : draft.operands)
    shapes.push_back(&operand->shape());
  absl::StatusOr<Shape> shape =
      InferShape(draft.opcode, shapes, draft.attributes, draft.called);
  int64_t parts = 0;
  if (shape.ok() && FitsLimits(*shape, 0, parts)) return *std::move(shape);
  s.FailAt(
      draft.position,
      absl::StrCat(
          "cannot infer the shape of this ", OpcodeName(draft.opcode), ": ",
          shape.ok() ? absl::StrCat("a tuple may be ", kMaxTupleDepth,
                                    " deep and have ", kMaxTupleParts, " parts")
                     : shape.status().message()));
  return {};
}

}  // namespace

CalleeKeys KeysOf(const Draft& draft) {
  return KeysOfCallees(
      GetOpcodeInfo(draft.opcode).callees,
      !draft.operands.empty() &&
          draft.operands[0]->element_type() == PrimitiveType::kPred);
}

void ExpandAsyncStep(Scanner& s, Draft& draft) {
  if (!draft.operands.empty() &&
      draft.operands[0]->opcode() == HloOpcode::kAsyncStart) {
    const HloOpcode started = draft.operands[0]->callee()->root()->opcode();
    if (started != draft.opcode) {
      s.FailAt(draft.position,
               absl::StrCat("'", draft.operands[0]->name(), "' starts ",
                            OpcodeName(started), ", not ",
                            OpcodeName(draft.opcode)));
    }
  }
  draft.opcode = draft.async.value_or(draft.opcode);
  draft.async.reset();
}

Shape CompleteDraft(Scanner& s, Draft& draft, HloModule& module,
                    SourceLocation location) {
  CheckComplete(s, draft);
  if (s.ok() && draft.opcode == HloOpcode::kCompare) {
    s.CheckAt(draft.position,
              FoldComparisonOrder(draft.attributes,
                                  draft.operands[0]->element_type()));
  }
  if (s.ok() && draft.async) ExpandAsyncStart(s, draft, module, location);
  if (!s.ok()) return {};
  if (!draft.shape) {
    // A dot can double the rank with each line of text. No operation makes a
    // new array deeper within a tuple than this looks.
    Shape shape = InferResultShape(s, draft);
    for (const Shape& part : shape.IsTuple() ? shape.tuple_shapes()
                                             : absl::MakeConstSpan(&shape, 1))
      s.CheckAt(draft.position, CheckLeafShape(part));
    return shape;
  }
  CompleteTokenShape(draft);
  return std::move(draft.shape).value_or(Shape());
}

bool Agree(const Shape& a, const Shape& b) {
  return a.element_type() == b.element_type() &&
         std::ranges::equal(a.tuple_shapes(), b.tuple_shapes(), Agree) &&
         std::ranges::equal(a.dimensions(), b.dimensions(),
                            [](int64_t x, int64_t y) {
                              return x == y || x == Shape::kUnbounded ||
                                     y == Shape::kUnbounded;
                            });
}

}  // namespace xla_lite
