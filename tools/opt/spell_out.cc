#include "tools/opt/spell_out.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {
namespace {

Shape WithLayouts(Shape shape) {
  if (shape.rank() > 0 && shape.layout() == nullptr)
    shape.set_layout(Layout::RowMajor(shape.rank()));
  if (!shape.IsTuple()) return shape;
  std::vector<Shape> elements;
  for (const Shape& element : shape.tuple_shapes())
    elements.push_back(WithLayouts(element));
  return Shape::Tuple(std::move(elements));
}

// XLA walks depth first from each instruction that has no user, as PostOrder
// does from each in turn.
void OrderFromResults(HloComputation& computation) {
  std::vector<HloInstruction*> order = computation.Instructions();
  std::ranges::stable_partition(
      order, [](const HloInstruction* op) { return op->uses().empty(); });
  computation.SetOrder(order);
  computation.SetOrder(computation.PostOrder());
}

// To XLA, "x" and "x.0" are one name, and one that is taken gets the lowest
// free number.
void MakeNamesUnique(HloModule& module) {
  struct Numbers {
    absl::flat_hash_set<uint64_t> taken;
    uint64_t next = 0;
  };
  absl::flat_hash_map<std::string, Numbers> stems;
  for (HloComputation* computation : module.Computations()) {
    std::vector<std::pair<HloInstruction*, std::string>> renamed;
    for (HloInstruction* op : computation->Instructions()) {
      std::string stem = op->name();
      uint64_t number = 0;
      const size_t dot = stem.rfind('.');
      if (dot != stem.npos && absl::SimpleAtoi(stem.substr(dot + 1), &number))
        stem.resize(dot);
      Numbers& numbers = stems[stem];
      if (numbers.taken.insert(number).second) continue;
      while (!numbers.taken.insert(numbers.next).second) ++numbers.next;
      renamed.emplace_back(op, absl::StrCat(stem, ".", numbers.next));
    }
    // A new name may be the old one of a later instruction.
    for (const auto& [op, name] : renamed)
      computation->RenameInstruction(op, absl::StrCat("renamed-", op->id()));
    for (const auto& [op, name] : renamed)
      computation->RenameInstruction(op, name);
  }
}

// Whether a parameter's name and its colon follow position `i`.
bool IsSignature(std::string_view text, size_t i) {
  const size_t end = text.find_first_of(":[(,)", i + 1);
  return end != text.npos && text[end] == ':';
}

// Numbers every fifth element of a list in round brackets, and pads the braces
// that XLA pads. Strings stay as they are.
std::string Respell(std::string_view text) {
  struct Bracket {
    char kind;
    bool is_padded = false;
    int64_t elements = 1;
  };
  std::vector<Bracket> open;
  std::string out;
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!is_quoted && (c == ')' || c == '}') && !open.empty()) {
      if (open.back().is_padded) out += ' ';
      open.pop_back();
    }
    out += c;
    if (c == '"') is_quoted = !is_quoted;
    if (is_quoted) {
      if (c == '\\') out += text[++i];
    } else if (c == '(' || c == '{') {
      const bool is_row = c == '{' && !open.empty() && open.back().kind == 'm';
      const bool is_matrix = out.ends_with(" constant({") &&
                             text.substr(i).starts_with("{ {") &&
                             !text.substr(i).starts_with("{ { {");
      open.push_back({is_matrix ? 'm' : c,
                      is_row || out.ends_with(" input_output_alias={")});
      if (open.back().is_padded) out += ' ';
    } else if (out.ends_with(", ") && !open.empty() &&
               open.back().kind == '(') {
      if (const int64_t index = open.back().elements++;
          index % 5 == 0 && !IsSignature(text, i))
        absl::StrAppend(&out, "/*index=", index, "*/");
    }
  }
  return out;
}

}  // namespace

std::string PrintAsXla(HloModule& module) {
  MakeNamesUnique(module);
  for (HloComputation* computation : module.Computations()) {
    for (HloInstruction* op : computation->Instructions())
      op->set_shape(WithLayouts(op->shape()));
    // Effects happen in the order of the text.
    if (!module.is_scheduled() && !computation->HasSideEffect())
      OrderFromResults(*computation);
  }
  ProgramShape signature =
      module.attributes().Get(attr::kEntryComputationLayout);
  if (!module.attributes().Has(attr::kEntryComputationLayout)) {
    for (const HloInstruction* parameter : module.entry()->parameters())
      signature.parameters.push_back(parameter->shape());
    signature.result = module.entry()->root()->shape();
  }
  for (Shape& parameter : signature.parameters)
    parameter = WithLayouts(parameter);
  signature.result = WithLayouts(signature.result);
  module.mutable_attributes().Set(attr::kEntryComputationLayout, signature);
  return Respell(PrintModule(module, {.in_order_of_calls = true}));
}

}  // namespace xla_lite
