#include "xla_lite/ir/printer.h"

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attribute_printer.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/comparison_order.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/text_syntax.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/support/float_mode.h"

namespace xla_lite {

namespace {

// Depth first from each computation that has no caller.
std::vector<HloComputation*> InOrderOfCalls(const HloModule& module) {
  std::vector<HloComputation*> order;
  std::set<const HloComputation*> seen;
  // Each with whether its callees are done.
  std::vector<std::pair<HloComputation*, bool>> stack;
  // The entry is printed last, so it comes last when the text is read again.
  std::vector<HloComputation*> roots = module.Computations();
  std::ranges::stable_partition(
      roots, [](const HloComputation* root) { return !root->IsEntry(); });
  for (HloComputation* root : roots) {
    if (root->Callers().empty()) stack.emplace_back(root, false);
    while (!stack.empty()) {
      const auto [next, is_ready] = stack.back();
      stack.pop_back();
      if (is_ready) order.push_back(next);
      if (is_ready || !seen.insert(next).second) continue;
      stack.emplace_back(next, true);
      const int64_t first = std::ssize(stack);
      for (const HloInstruction* op : next->PostOrder()) {
        for (HloComputation* callee : op->called_computations())
          stack.emplace_back(callee, false);
      }
      std::reverse(stack.begin() + first, stack.end());
    }
  }
  return order;
}

class Printer {
 public:
  Printer(const PrintOptions& options, std::string& out)
      : options_(options), out_(out) {}

  void Module(const HloModule& module) {
    absl::StrAppend(&out_, "HloModule ", module.name() == "ENTRY" ? "%" : "",
                    SanitizeName(module.name()));
    Attributes(ModuleAttributes(), module.attributes());
    out_ += '\n';
    if (!options_.implied_header && module.entry() != nullptr &&
        out_ == absl::StrCat("HloModule ",
                             ImpliedModuleName(module.entry()->name()), "\n")) {
      out_.clear();
    }
    if (options_.provenance) {
      AppendStackFrames(module.attributes().Get(attr::kStackFrames), out_);
    }
    std::vector<HloComputation*> order = options_.in_order_of_calls
                                             ? InOrderOfCalls(module)
                                             : module.PostOrder();
    if (module.entry() != nullptr && module.entry()->Callers().empty()) {
      std::erase(order, module.entry());
      order.push_back(module.entry());
    }
    for (const HloComputation* computation : order) {
      if (!out_.empty()) out_ += '\n';
      Computation(*computation);
    }
  }

  void Computation(const HloComputation& computation) {
    if (computation.IsEntry()) out_ += "ENTRY ";
    Name(computation.name());
    if (options_.signatures) Signature(computation);
    out_ += " {\n";
    for (const HloInstruction* instruction : computation.PostOrder()) {
      out_ += "  ";
      Instruction(*instruction);
      out_ += '\n';
    }
    out_ += '}';
    Attributes(ComputationAttributes(), computation.attributes());
    out_ += '\n';
  }

  void Instruction(const HloInstruction& instruction) {
    const OpcodeInfo& info = GetOpcodeInfo(instruction.opcode());
    if (instruction.IsRoot()) out_ += "ROOT ";
    Name(instruction.name());
    out_ += " = ";
    AppendShape(instruction.shape(), layouts_, out_);
    absl::StrAppend(&out_, " ", info.name, "(");
    if (instruction.opcode() == HloOpcode::kParameter) {
      absl::StrAppend(&out_, instruction.Get(attr::kParameterNumber));
    } else if (instruction.opcode() == HloOpcode::kConstant) {
      Constant(instruction);
    } else {
      Names(instruction.operands());
    }
    out_ += ')';
    if (instruction.opcode() == HloOpcode::kCompare) {
      Attributes(info.attributes,
                 SpellComparisonOrder(instruction.attributes()));
    } else {
      Attributes(info.attributes, instruction.attributes());
    }
    CalledComputations(instruction, info.callees);
    if (!instruction.control_predecessors().empty()) {
      BracedNames("control-predecessors", instruction.control_predecessors());
    }
    Attributes(CommonAttributes(), instruction.attributes());
  }

 private:
  void Name(const std::string& name) {
    if (options_.percent || name == "ROOT" || name == "ENTRY") out_ += '%';
    out_ += name;
  }

  template <typename T>
  void Names(const std::vector<T*>& items) {
    std::string_view separator;
    for (const T* item : items) {
      out_ += separator;
      Name(item->name());
      separator = ", ";
    }
  }

  template <typename T>
  void BracedNames(std::string_view key, const std::vector<T*>& items) {
    absl::StrAppend(&out_, ", ", key, "={");
    Names(items);
    out_ += '}';
  }

  void Signature(const HloComputation& computation) {
    if (computation.root() == nullptr) return;  // It is still being built.
    out_ += " (";
    std::string_view separator;
    for (const HloInstruction* parameter : computation.parameters()) {
      absl::StrAppend(&out_, separator, parameter->name(), ": ");
      AppendShape(parameter->shape(), Layouts::kNone, out_);
      separator = ", ";
    }
    out_ += ") -> ";
    AppendShape(computation.root()->shape(), Layouts::kNone, out_);
  }

  // With a lone number for each array that has only zeros after it.
  void FirstElements(const Literal& value) {
    if (value.shape().IsTuple()) {
      out_ += '(';
      std::string_view separator;
      for (const Literal& element : value.tuple_elements()) {
        out_ += std::exchange(separator, ", ");
        FirstElements(element);
      }
      out_ += ')';
      return;
    }
    const PrimitiveType type = value.shape().element_type();
    const bool lone =
        !IsComplex(type) && value.size_bytes() > 0 &&
        std::all_of(value.data() + ByteWidth(type),
                    value.data() + value.size_bytes(),
                    [](std::byte b) { return b == std::byte{0}; });
    out_ += lone ? value.ElementToString(0) : value.ToString();
  }

  void Constant(const HloInstruction& constant) {
    if (constant.Has(attr::kFirstElementOnly))
      return FirstElements(constant.Get(attr::kFirstElementOnly));
    const bool elide =
        !constant.Has(attr::kLiteral) ||
        (constant.shape().rank() > 0 &&
         constant.shape().ElementCount() > options_.max_constant_elements);
    out_ += elide ? "{...}" : constant.Get(attr::kLiteral).ToString();
  }

  void CalledComputations(const HloInstruction& instruction, Callees callees) {
    const std::vector<HloComputation*>& called =
        instruction.called_computations();
    if (called.empty()) return;
    const bool by_pred =
        instruction.operand_count() > 0 &&
        instruction.operand(0)->element_type() == PrimitiveType::kPred;
    const CalleeKeys keys = KeysOfCallees(callees, by_pred);
    if (keys.singles.size() != called.size()) {
      BracedNames(keys.list, called);
      return;
    }
    for (const CalleeKeys::Single& single : keys.singles) {
      absl::StrAppend(&out_, ", ", single.key, "=");
      Name(called[single.position]->name());
    }
  }

  void Attributes(absl::Span<const AttributeSpec> specs,
                  const AttributeMap& attributes) {
    for (const AttributeSpec& spec : specs) {
      if (spec.id->is_provenance && !options_.provenance) continue;
      if (!IsWritten(spec, attributes)) continue;
      absl::StrAppend(&out_, ", ", spec.id->name, "=");
      AppendAttributeValue(spec, attributes, layouts_, out_);
    }
  }

  const DefaultFloatMode float_mode_;
  const PrintOptions& options_;
  const Layouts layouts_ =
      options_.row_major_layouts ? Layouts::kAll : Layouts::kUnusual;
  std::string& out_;
};

}  // namespace

std::string PrintModule(const HloModule& module, const PrintOptions& options) {
  std::string out;
  Printer(options, out).Module(module);
  return out;
}

std::string PrintComputation(const HloComputation& computation,
                             const PrintOptions& options) {
  std::string out;
  Printer(options, out).Computation(computation);
  return out;
}

std::string PrintInstruction(const HloInstruction& instruction,
                             const PrintOptions& options) {
  std::string out;
  Printer(options, out).Instruction(instruction);
  return out;
}

}  // namespace xla_lite
