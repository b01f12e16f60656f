#include "tools/opt/dot.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {

namespace {

// The bytes of the printable UTF-8 character that `text` starts with, or 0.
size_t CharacterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return absl::ascii_isprint(lead) ? 1 : 0;
  const size_t length = std::countl_one(lead);
  const auto continues = [](unsigned char c) {
    return std::countl_one(c) == 1;
  };
  return length >= 2 && length <= std::min<size_t>(4, text.size()) &&
                 std::ranges::all_of(text.substr(1, length - 1), continues)
             ? length
             : 0;
}

// One line of a quoted label.
std::string Escape(std::string_view text) {
  constexpr int kMaxCharacters = 72;
  std::string escaped;
  for (int i = 0; i < kMaxCharacters && !text.empty(); ++i) {
    const size_t length = CharacterLength(text);
    if (text[0] == '"' || text[0] == '\\') escaped += '\\';
    escaped += length == 0 ? "?" : text.substr(0, length);
    // Graphviz expands entities even in plain labels.
    if (text[0] == '&') escaped += "amp;";
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return text.empty() ? escaped : escaped + "...";
}

std::string Label(const HloInstruction& instruction) {
  std::string operation(OpcodeName(instruction.opcode()));
  if (instruction.opcode() == HloOpcode::kParameter) {
    absl::StrAppend(&operation, " ", instruction.Get(attr::kParameterNumber));
  } else if (instruction.opcode() == HloOpcode::kGetTupleElement) {
    absl::StrAppend(&operation, " ", instruction.Get(attr::kIndex));
  } else if (instruction.Has(attr::kDimensions)) {
    absl::StrAppend(&operation, " {",
                    absl::StrJoin(instruction.Get(attr::kDimensions), ","),
                    "}");
  } else if (instruction.Has(attr::kCustomCallTarget)) {
    absl::StrAppend(&operation, " ", instruction.Get(attr::kCustomCallTarget));
  } else if (instruction.Has(attr::kLiteral) &&
             instruction.shape().IsScalar()) {
    absl::StrAppend(&operation, " ",
                    instruction.Get(attr::kLiteral).ToString());
  }
  std::string label =
      absl::StrCat(Escape(instruction.name()), "\\n", Escape(operation), "\\n",
                   Escape(instruction.shape().ToString()));
  const std::string& source = instruction.Get(attr::kMetadata).op_name;
  if (!source.empty()) absl::StrAppend(&label, "\\n", Escape(source));
  return label;
}

std::string_view Color(HloOpcode opcode) {
  switch (opcode) {
    case HloOpcode::kParameter:
      return "#ffe0b2";
    case HloOpcode::kConvolution:
    case HloOpcode::kDot:
    case HloOpcode::kReduce:
    case HloOpcode::kReduceWindow:
      return "#bbdefb";
    case HloOpcode::kCall:
    case HloOpcode::kConditional:
    case HloOpcode::kWhile:
      return "#c8e6c9";
    default:
      return "white";
  }
}

// The node that gives an instruction's value. A fusion has none of its own.
int64_t Node(const HloInstruction* instruction) {
  while (instruction->opcode() == HloOpcode::kFusion) {
    instruction = instruction->callee()->root();
  }
  return instruction->id();
}

void AppendEdges(const HloInstruction& instruction, std::string& dot) {
  const bool is_fusion = instruction.opcode() == HloOpcode::kFusion;
  for (int64_t i = 0; i < instruction.operand_count(); ++i) {
    const HloInstruction* target =
        is_fusion ? instruction.callee()->parameter(i) : &instruction;
    absl::StrAppendFormat(&dot, "  n%d -> n%d", Node(instruction.operand(i)),
                          target->id());
    if (!is_fusion && instruction.operand_count() > 1) {
      absl::StrAppendFormat(&dot, " [headlabel=%d]", i);
    }
    dot += ";\n";
  }
  for (const HloInstruction* before : instruction.control_predecessors()) {
    absl::StrAppendFormat(&dot, "  n%d -> n%d [style=dotted];\n", Node(before),
                          Node(&instruction));
  }
  if (is_fusion) return;
  for (const HloComputation* callee : instruction.called_computations()) {
    absl::StrAppendFormat(&dot, "  n%d -> n%d [style=dashed];\n",
                          Node(callee->root()), instruction.id());
  }
}

void AppendCluster(const HloComputation& outermost, std::string& dot) {
  // What is left to draw in the open clusters, reversed. Null closes one.
  std::vector<const HloInstruction*> pending;
  const auto open = [&](const HloComputation& computation,
                        std::string_view label, std::string_view style) {
    absl::StrAppendFormat(
        &dot, "  subgraph cluster_%d {\n  label=\"%s\"; style=%s;\n",
        computation.id(), label, style);
    const std::vector<HloInstruction*> order = computation.PostOrder();
    pending.push_back(nullptr);
    pending.insert(pending.end(), order.rbegin(), order.rend());
  };
  open(outermost,
       (outermost.IsEntry() ? "ENTRY " : "") + Escape(outermost.name()),
       "rounded");
  while (!pending.empty()) {
    const HloInstruction* next = pending.back();
    pending.pop_back();
    if (next == nullptr) {
      dot += "  }\n";
    } else if (next->opcode() == HloOpcode::kFusion) {
      open(*next->callee(), Label(*next), "filled");
    } else {
      absl::StrAppendFormat(&dot, "  n%d [label=\"%s\", fillcolor=\"%s\"%s];\n",
                            next->id(), Label(*next), Color(next->opcode()),
                            next->IsRoot() ? ", penwidth=2" : "");
    }
  }
}

}  // namespace

std::string PrintDot(const HloModule& module) {
  std::string dot =
      absl::StrCat("digraph \"", Escape(module.name()), "\" {\n",
                   "  graph [fontname=Helvetica, fillcolor=\"#eeeeee\"];\n",
                   "  node [fontname=Helvetica, shape=box, style=filled];\n",
                   "  edge [fontname=Helvetica, fontsize=9];\n");
  for (const HloComputation* computation : module.NonFusionPostOrder()) {
    AppendCluster(*computation, dot);
  }
  for (const HloComputation* computation : module.PostOrder()) {
    for (const HloInstruction* instruction : computation->PostOrder()) {
      AppendEdges(*instruction, dot);
    }
  }
  return dot + "}\n";
}

}  // namespace xla_lite
