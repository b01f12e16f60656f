#include "xla_lite/matching/matchers.h"

#include <functional>
#include <ostream>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "xla_lite/matching/pattern.h"

namespace xla_lite::matchers {
namespace {

// A condition on an instruction, and matchers for its operands.
class NodeMatcher {
 public:
  using is_gtest_matcher = void;

  NodeMatcher(std::string description,
              std::function<bool(const HloInstruction&)> accepts,
              std::vector<InstructionMatcher> operands = {})
      : description_(std::move(description)),
        accepts_(std::move(accepts)),
        operands_(std::move(operands)) {}

  bool MatchAndExplain(const HloInstruction* instruction,
                       ::testing::MatchResultListener* listener) const {
    if (instruction == nullptr) {
      *listener << "which is null";
      return false;
    }
    if (!accepts_(*instruction) ||
        (!operands_.empty() &&
         operands_.size() != instruction->operands().size())) {
      *listener << "where `" << instruction->name() << " = "
                << instruction->shape().ToString(/*with_layouts=*/false) << " "
                << OpcodeName(instruction->opcode()) << "` is not ";
      if (listener->IsInterested()) DescribeTo(listener->stream());
      return false;
    }
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (!operands_[i].MatchAndExplain(instruction->operands()[i], listener)) {
        *listener << " (operand " << i << " of " << instruction->name() << ")";
        return false;
      }
    }
    return true;
  }

  void DescribeTo(std::ostream* out) const {
    *out << description_;
    for (size_t i = 0; i < operands_.size(); ++i) {
      *out << (i == 0 ? "(" : ", ");
      operands_[i].DescribeTo(out);
    }
    if (!operands_.empty()) *out << ")";
  }

  void DescribeNegationTo(std::ostream* out) const {
    *out << "is not ";
    DescribeTo(out);
  }

 private:
  std::string description_;
  std::function<bool(const HloInstruction&)> accepts_;
  std::vector<InstructionMatcher> operands_;
};

}  // namespace

InstructionMatcher Op(HloOpcode opcode,
                      std::vector<InstructionMatcher> operands) {
  return NodeMatcher(
      std::string(OpcodeName(opcode)),
      [=](const HloInstruction& i) { return i.opcode() == opcode; },
      std::move(operands));
}

InstructionMatcher ParameterNumber(int64_t number) {
  return NodeMatcher(absl::StrCat("parameter(", number, ")"),
                     [=](const HloInstruction& i) {
                       return i.opcode() == HloOpcode::kParameter &&
                              i.Get(attr::kParameterNumber) == number;
                     });
}

InstructionMatcher Splat(double value) {
  return NodeMatcher(
      absl::StrCat("splat(", value, ")"),
      [=](const HloInstruction& i) { return IsSplat(i, value); });
}

InstructionMatcher HasShape(std::string_view shape) {
  return NodeMatcher(absl::StrCat("of shape ", shape),
                     [text = std::string(shape)](const HloInstruction& i) {
                       return i.shape().ToString(/*with_layouts=*/false) ==
                              text;
                     });
}

InstructionMatcher HasType(PrimitiveType type) {
  return NodeMatcher(
      absl::StrCat("of type ", PrimitiveTypeName(type)),
      [=](const HloInstruction& i) { return i.element_type() == type; });
}

InstructionMatcher HasRank(int64_t rank) {
  return NodeMatcher(absl::StrCat("of rank ", rank),
                     [=](const HloInstruction& i) {
                       return i.shape().IsArray() && i.shape().rank() == rank;
                     });
}

}  // namespace xla_lite::matchers
