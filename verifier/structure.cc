// What must hold before any shape rule can be applied: shapes are well formed,
// and instructions and computations form graphs without cycles.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include "verifier/checks.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

absl::Status CheckLayoutWellFormed(const Shape& shape) {
  const IntList& order = shape.layout()->minor_to_major;
  XL_REQUIRE(std::ssize(order) == shape.rank(), "expected a layout of length ",
             shape.rank(), " for ", shape, ", got ", order);
  // Nearly all layouts are row-major, which takes no memory to check.
  int64_t i = 0;
  while (i < shape.rank() && order[i] == shape.rank() - 1 - i) ++i;
  if (i == shape.rank()) return absl::OkStatus();
  return RequireDimensions("layout dimensions", order, shape.rank());
}

absl::Status CheckLeafWellFormed(const Shape& shape, bool may_be_unbounded) {
  XL_REQUIRE(shape.element_type() != PrimitiveType::kInvalid,
             "the shape has no element type");
  XL_REQUIRE(shape.IsArray() || shape.rank() == 0, "expected no dimensions in ",
             shape);
  XL_REQUIRE(shape.rank() <= kMaxRank, "expected a rank of at most ", kMaxRank,
             ", got ", shape.rank());
  int64_t bytes = ByteWidth(shape.element_type());
  for (int64_t size : shape.dimensions()) {
    if (size == Shape::kUnbounded && may_be_unbounded) continue;
    XL_REQUIRE(size != Shape::kUnbounded,
               "expected a bound on each dynamic "
               "dimension, such as [<=8], got ",
               shape);
    XL_REQUIRE(size >= 0, "expected no negative dimension, got ", shape);
    // An empty array still has strides, which must not overflow either.
    XL_REQUIRE(
        !__builtin_mul_overflow(bytes, std::max<int64_t>(size, 1), &bytes) &&
            bytes <= kMaxArrayBytes,
        "the shape ", shape, " is too large: the limit is 2^59 bytes");
  }
  return shape.layout() ? CheckLayoutWellFormed(shape) : absl::OkStatus();
}

absl::Status CheckPartsWellFormed(const Shape& shape, bool may_be_unbounded,
                                  int depth, int64_t& parts) {
  if (!shape.IsTuple()) return CheckLeafWellFormed(shape, may_be_unbounded);
  parts += shape.tuple_size();
  XL_REQUIRE(depth < kMaxTupleDepth, "tuples nest more than ", kMaxTupleDepth,
             " deep");
  XL_REQUIRE(parts <= kMaxTupleParts, "the shape has more than ",
             kMaxTupleParts, " parts");
  for (const Shape& element : shape.tuple_shapes()) {
    XL_RETURN_IF_ERROR(
        CheckPartsWellFormed(element, may_be_unbounded, depth + 1, parts));
  }
  return absl::OkStatus();
}

bool IsMarked(const std::vector<bool>& marks, int64_t id) {
  return id < std::ssize(marks) && marks[id];
}

void Mark(std::vector<bool>& marks, int64_t id) {
  if (id >= std::ssize(marks)) marks.resize(2 * id + 1);
  marks[id] = true;
}

}  // namespace

absl::Status CheckWellFormed(const Shape& shape, bool may_be_unbounded) {
  int64_t parts = 0;
  return CheckPartsWellFormed(shape, may_be_unbounded, 0, parts);
}

absl::Status EdgeChecker::CheckInput(const HloInstruction& instruction,
                                     const HloInstruction* input,
                                     bool in_schedule) const {
  XL_REQUIRE(!input->removed(), "depends on '", input->name(),
             "', which was removed");
  XL_REQUIRE(input->parent() == instruction.parent(), "depends on '",
             input->name(), "' of another computation, '",
             input->parent()->name(), "'");
  XL_REQUIRE(IsMarked(visited_instructions_, input->id()), "depends on '",
             input->name(),
             in_schedule ? "', which is not scheduled before it"
                         : "', which depends on it in turn");
  return absl::OkStatus();
}

absl::Status EdgeChecker::Visit(const HloInstruction& instruction,
                                bool in_schedule) {
  for (const HloInstruction* operand : instruction.operands()) {
    XL_RETURN_IF_ERROR(CheckInput(instruction, operand, in_schedule));
  }
  for (const HloInstruction* before : instruction.control_predecessors()) {
    XL_RETURN_IF_ERROR(CheckInput(instruction, before, in_schedule));
  }
  for (const HloComputation* callee : instruction.called_computations()) {
    XL_REQUIRE(callee->parent() == instruction.parent()->parent() &&
                   !callee->removed(),
               "calls '", callee->name(), "', which is not in this module");
    XL_REQUIRE(IsMarked(finished_computations_, callee->id()), "calls '",
               callee->name(), "' recursively");
  }
  Mark(visited_instructions_, instruction.id());
  return absl::OkStatus();
}

void EdgeChecker::Finish(const HloComputation& computation) {
  Mark(finished_computations_, computation.id());
}

absl::Status CheckParameterNumber(const HloInstruction& parameter,
                                  int64_t position) {
  XL_REQUIRE(!parameter.removed(), "was removed but is still a parameter");
  const int64_t number = parameter.Get(attr::kParameterNumber);
  XL_REQUIRE(number == position, "expected number ", position, ", got ", number,
             ": parameters count from 0, without gaps or repeats");
  return absl::OkStatus();
}

absl::Status CheckFusionOwnsBody(const HloInstruction& fusion) {
  const HloComputation& body = *fusion.callee();
  XL_REQUIRE(!body.IsEntry(), "its body is the entry computation");
  for (const HloInstruction* caller : body.Callers()) {
    XL_REQUIRE(caller == &fusion, "expected to be the only caller of '",
               body.name(), "', but '", caller->name(), "' calls it too");
  }
  return absl::OkStatus();
}

absl::Status CheckFusedInstruction(const HloInstruction& instruction) {
  if (instruction.IsRoot()) {
    XL_REQUIRE(instruction.uses().empty(),
               "the root of a fusion must have no "
               "users, but '",
               instruction.uses()[0].user->name(), "' uses it");
    return absl::OkStatus();
  }
  XL_REQUIRE(!instruction.uses().empty() || instruction.HasSideEffect(),
             "nothing uses it, and a fusion must have no dead instructions");
  return absl::OkStatus();
}

}  // namespace xla_lite
