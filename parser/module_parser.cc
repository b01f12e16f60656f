#include "parser/module_parser.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "parser/attribute_parser.h"
#include "parser/draft.h"
#include "parser/scanner.h"
#include "parser/value_parser.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/text_syntax.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/support/suggestion.h"

namespace xla_lite {

namespace {

using Specs = absl::Span<const AttributeSpec>;

constexpr std::string_view kControlPredecessors = "control-predecessors";

template <typename T>
std::string Suggest(std::string_view name, const std::vector<T*>& known) {
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const T* item : known) names.push_back(item->name());
  return DidYouMean(name, names);
}

// The computation that is being read.
struct Scope {
  HloComputation* computation;
  // For text without a computation, whose undefined operands are parameters.
  bool implicit = false;
  // Instructions that the text does not name. So that they take no name that it
  // uses later, they have one with a `#` in it until the computation ends.
  std::vector<HloInstruction*> unnamed = {};
};

class ModuleReader {
 public:
  explicit ModuleReader(Scanner& s) : s_(s) {}

  std::unique_ptr<HloModule> Read(std::string_view implied_name) {
    const bool has_header = s_.AcceptWord("HloModule");
    if (has_header && s_.PeekWord() == "ENTRY")
      s_.FailExpected("the module's name");
    module_ = std::make_unique<HloModule>(
        std::string(has_header ? Label("the module's name") : implied_name));
    if (has_header)
      ReadAttributes("a module", {ModuleAttributes()},
                     module_->mutable_attributes());
    if (StackFrameTables tables = ReadStackFrameTables(s_);
        tables != StackFrameTables()) {
      module_->mutable_attributes().Set(attr::kStackFrames, std::move(tables));
    }
    HloComputation* last = nullptr;
    if (!has_header && AtInstruction()) {
      last = module_->AddComputation("main");
      ReadInstructions({.computation = last, .implicit = true});
    } else {
      do {
        last = ReadComputation();
      } while (!s_.AtEnd());
    }
    if (module_->entry() == nullptr) module_->set_entry(last);
    return std::move(module_);
  }

 private:
  // A name, which older text follows with a colon.
  std::string_view Label(std::string_view what) {
    const std::string_view name = s_.Name(what);
    s_.Accept(':');
    return name;
  }

  // Whether `name =` comes next.
  bool AtAssignment() const {
    const std::string_view rest = s_.rest();
    size_t length = rest.starts_with('%') ? 1 : 0;
    while (length < rest.size() && IsNamePart(rest[length])) ++length;
    return s_.PeekAfter(length) == '=';
  }

  bool AtInstruction() const {
    if (AtAssignment() || s_.PeekWord() == "ROOT") return true;
    Scanner ahead = s_;
    if (!ahead.PeekWord().empty() &&
        ahead.PeekAfter(ahead.PeekWord().size()) == '(') {
      ahead.Word("an opcode");
      ahead.Expect('(');
      if (ahead.Accept(')'))
        return ahead.Peek() != '-';  // Or else a signature's `->`.
    }
    return AtShape(ahead);
  }

  // Returns the result's shape.
  Shape ReadSignature() {
    s_.List('(', ')', [&] {
      Label("a parameter's name");
      ReadShape(s_);
    });
    s_.Expect("->");
    return ReadShape(s_);
  }

  HloComputation* ReadComputation() {
    const size_t start = s_.position();
    const bool is_entry = s_.AcceptWord("ENTRY");
    const std::string_view name = Label("a computation");
    if (is_entry && module_->entry() != nullptr) {
      s_.FailAt(start, absl::StrCat("the module already has an ENTRY, '",
                                    module_->entry()->name(), "'"));
    }
    CheckUnique(start, "computation", FindComputation(name));
    HloComputation* computation = module_->AddComputation(name);
    computation->set_location(s_.Locate(start));
    if (is_entry) module_->set_entry(computation);
    std::optional<Shape> result;
    if (s_.Peek() == '(') result = ReadSignature();
    ReadBody(computation);
    if (s_.ok() && result && !Agree(*result, computation->root()->shape())) {
      s_.FailAt(start,
                absl::StrCat("the signature of '", name, "' returns ",
                             result->ToString(false), ", but its root '",
                             computation->root()->name(), "' is ",
                             computation->root()->shape().ToString(false)));
    }
    ReadAttributes("a computation", {ComputationAttributes()},
                   computation->mutable_attributes());
    computations_[name] = computation;
    return computation;
  }

  template <typename T>
  void CheckUnique(size_t position, std::string_view noun, const T* earlier) {
    if (earlier == nullptr) return;
    s_.FailAt(position, absl::StrCat("the ", noun, " '", earlier->name(),
                                     "' is already defined on line ",
                                     earlier->location().line));
  }

  HloComputation* FindComputation(std::string_view name) const {
    const auto it = computations_.find(name);
    return it == computations_.end() ? nullptr : it->second;
  }

  void ReadBody(HloComputation* computation) {
    const Scanner::Nested nested(s_);
    s_.Expect('{');
    ReadInstructions({.computation = computation});
    s_.Expect('}');
  }

  void ReadInstructions(Scope scope) {
    HloComputation& computation = *scope.computation;
    HloInstruction* last = nullptr;
    do {
      last = ReadInstruction(scope);
    } while (!s_.AtEnd() && (scope.implicit || s_.Peek() != '}'));
    if (!s_.ok()) return;
    if (computation.root() == nullptr) computation.set_root(last);
    for (HloInstruction* instruction : scope.unnamed) {
      computation.RenameInstruction(
          instruction,
          instruction->name().starts_with('#')
              ? absl::StrCat(OpcodeName(instruction->opcode()), ".anon")
              : SanitizeName(instruction->name()));
    }
    for (int64_t i = 0; i < computation.parameter_count(); ++i) {
      const int64_t number =
          computation.parameter(i)->Get(attr::kParameterNumber);
      if (number == i) continue;
      const std::string message =
          number < i
              ? absl::StrCat("parameter(", number, ") is already '",
                             computation.parameter(i - 1)->name(), "'")
              : absl::StrCat("there is no parameter(", i,
                             "): parameters are numbered from 0 without gaps");
      return s_.FailAt(computation.parameter(i)->location(), message);
    }
  }

  // These return null after an error.
  HloInstruction* ReadInstruction(Scope& scope) {
    const size_t root_start = s_.position();
    const bool is_root = s_.AcceptWord("ROOT");
    if (is_root && scope.computation->root() != nullptr) {
      s_.FailAt(root_start,
                absl::StrCat("'", scope.computation->name(),
                             "' already has a ROOT, '",
                             scope.computation->root()->name(), "'"));
    }
    const size_t start = s_.position();
    std::string_view name;
    if (!scope.implicit || AtAssignment()) {
      name = s_.Name("an instruction");
      CheckUnique(start, "instruction",
                  scope.computation->FindInstruction(name));
      s_.Expect('=');
    }
    const SourceLocation location = s_.Locate(start);
    Draft draft;
    if (AtShape(s_)) draft.shape = ReadShape(s_);
    ReadOperation(scope, draft);
    ReadInstructionAttributes(scope, draft);
    HloInstruction* instruction =
        Finish(scope, std::move(draft), name, location);
    if (instruction == nullptr) return nullptr;

    if (is_root) scope.computation->set_root(instruction);
    return instruction;
  }

  HloInstruction* ReadOperand(Scope& scope) {
    const size_t start = s_.position();
    std::optional<Shape> shape;
    if (AtShape(s_)) shape = ReadShape(s_);
    if (const std::string_view word = s_.PeekWord();
        !word.empty() && s_.PeekAfter(word.size()) == '(') {
      const Scanner::Nested nested(s_);
      const SourceLocation location = s_.Locate(start);
      Draft draft{.shape = std::move(shape)};
      ReadOperation(scope, draft);
      return Finish(scope, std::move(draft), "", location);
    }
    if (scope.implicit && shape && (s_.Peek() == ',' || s_.Peek() == ')')) {
      return AddImplicitParameter(scope, *shape, "", start);
    }
    const size_t name_start = s_.position();
    const std::string_view name = s_.Name("an operand");
    if (scope.implicit && shape &&
        scope.computation->FindInstruction(name) == nullptr) {
      AddImplicitParameter(scope, *shape, name, start);
    }
    HloInstruction* operand = FindInstruction(scope, name, name_start);
    while (s_.Accept('#')) operand = ReadTupleElement(scope, operand);
    if (s_.ok() && shape && !Agree(*shape, operand->shape())) {
      s_.FailAt(start, absl::StrCat("'", operand->name(), "' is ",
                                    operand->shape().ToString(false), ", not ",
                                    shape->ToString(false)));
    }
    return operand;
  }

  HloInstruction* AddImplicitParameter(Scope& scope, const Shape& shape,
                                       std::string_view name, size_t position) {
    Draft draft{
        .position = position, .opcode = HloOpcode::kParameter, .shape = shape};
    draft.attributes.Set(attr::kParameterNumber,
                         scope.computation->parameter_count());
    return Finish(scope, std::move(draft), name, s_.Locate(position));
  }

  // The index of `tuple#1`, which is short for a get-tuple-element.
  HloInstruction* ReadTupleElement(Scope& scope, HloInstruction* tuple) {
    Draft draft{.position = s_.position(),
                .opcode = HloOpcode::kGetTupleElement,
                .operands = {tuple}};
    const SourceLocation location = s_.Locate(draft.position);
    const int64_t index = s_.Integer();
    if (!s_.ok()) return nullptr;
    draft.attributes.Set(attr::kIndex, index);
    const std::string name = absl::StrCat(tuple->name(), "#", index);
    if (HloInstruction* element = scope.computation->FindInstruction(name))
      return element;
    return Finish(scope, std::move(draft), name, location);
  }

  HloInstruction* FindInstruction(const Scope& scope, std::string_view name,
                                  size_t position) {
    if (HloInstruction* found = scope.computation->FindInstruction(name))
      return found;
    if (!s_.ok()) return nullptr;
    s_.FailAt(
        position,
        absl::StrCat("no instruction '", name, "' is defined before this in '",
                     scope.computation->name(), "'",
                     Suggest(name, scope.computation->Instructions())));
    return nullptr;
  }

  // A name, or a body in braces.
  HloComputation* ReadCallee() {
    const size_t start = s_.position();
    if (s_.Peek() == '{') {
      HloComputation* computation = module_->AddComputation("_");
      computation->set_location(s_.Locate(start));
      ReadBody(computation);
      return computation;
    }
    const std::string_view name = s_.Name("a computation");
    if (HloComputation* found = FindComputation(name)) return found;
    if (!s_.ok()) return nullptr;
    s_.FailAt(
        start,
        module_->FindComputation(name) != nullptr
            ? absl::StrCat("'", name, "' cannot call itself")
            : absl::StrCat("no computation '", name, "' is defined before this",
                           Suggest(name, module_->Computations())));
    return nullptr;
  }

  void ReadOpcode(Draft& draft) {
    draft.position = s_.position();
    const std::string_view name = s_.Word("an opcode");
    std::optional<HloOpcode> opcode = OpcodeFromName(name);
    if (!opcode) {
      for (const HloOpcode async :
           {HloOpcode::kAsyncStart, HloOpcode::kAsyncUpdate,
            HloOpcode::kAsyncDone}) {
        std::string_view stem = name;
        if (!absl::ConsumeSuffix(&stem,
                                 absl::StripPrefix(OpcodeName(async), "async")))
          continue;
        opcode = OpcodeFromName(stem);
        draft.async = async;
      }
    }
    if (opcode) {
      draft.opcode = *opcode;
      return;
    }
    std::vector<std::string_view> names(kOpcodeCount);
    for (int i = 0; i < kOpcodeCount; ++i)
      names[i] = OpcodeName(static_cast<HloOpcode>(i));
    s_.FailAt(draft.position, absl::StrCat("unknown opcode '", name, "'",
                                           DidYouMean(name, names)));
  }

  // The opcode and what is in its parentheses.
  void ReadOperation(Scope& scope, Draft& draft) {
    ReadOpcode(draft);
    if (draft.opcode != HloOpcode::kParameter &&
        draft.opcode != HloOpcode::kConstant) {
      s_.List('(', ')', [&] { draft.operands.push_back(ReadOperand(scope)); });
      if (s_.ok() && draft.async && draft.async != HloOpcode::kAsyncStart)
        ExpandAsyncStep(s_, draft);
      return;
    }
    if (draft.async || !draft.shape) {
      return s_.FailAt(
          draft.position,
          absl::StrCat("a ", OpcodeName(draft.opcode),
                       draft.async ? " cannot be asynchronous"
                                   : " needs a shape before its opcode"));
    }
    s_.Expect('(');
    if (draft.opcode == HloOpcode::kParameter) {
      const size_t start = s_.position();
      const int64_t number = s_.Integer();
      if (number < 0)
        s_.FailAt(start, "a parameter's number cannot be negative");
      draft.attributes.Set(attr::kParameterNumber, number);
    } else if (bool first_element_only = false;
               std::optional<Literal> literal =
                   ReadLiteral(s_, *draft.shape, first_element_only)) {
      draft.attributes.Set(
          first_element_only ? attr::kFirstElementOnly : attr::kLiteral,
          *std::move(literal));
    }
    s_.Expect(')');
  }

  // Reads `, key=value` as long as there is a comma. `read_other` reads the
  // values of `other_keys`.
  void ReadAttributes(
      std::string_view owner, std::initializer_list<Specs> tables,
      AttributeMap& attributes, NameList other_keys = {},
      absl::FunctionRef<void(std::string_view)> read_other =
          [](std::string_view) {}) {
    std::vector<std::string_view> seen;
    while (s_.Accept(',')) {
      const size_t start = s_.position();
      const std::string_view key = s_.Word("an attribute");
      const AttributeSpec* found = nullptr;
      for (const Specs specs : tables) {
        for (const AttributeSpec& spec : specs) {
          if (found == nullptr && spec.id->name == key) found = &spec;
        }
      }
      if (found == nullptr &&
          std::ranges::find(other_keys, key) == other_keys.end()) {
        std::vector<std::string_view> known(other_keys.begin(),
                                            other_keys.end());
        for (const Specs specs : tables) {
          for (const AttributeSpec& spec : specs)
            known.push_back(spec.id->name);
        }
        return FailUnknownKey(s_, start, owner, "attribute", key, known);
      }
      if (found != nullptr ? attributes.Has(*found->id)
                           : std::ranges::find(seen, key) != seen.end()) {
        s_.FailAt(start,
                  absl::StrCat("the attribute '", key, "' is given twice"));
      }
      s_.Expect('=');
      if (found != nullptr) {
        ReadAttributeValue(s_, *found, attributes);
      } else {
        seen.push_back(key);
        read_other(key);
      }
    }
  }

  void ReadInstructionAttributes(const Scope& scope, Draft& draft) {
    if (s_.Peek() != ',') return;
    const OpcodeInfo& info = GetOpcodeInfo(draft.opcode);
    const CalleeKeys keys = KeysOf(draft);
    // Older text repeats the computation of an async-start on its later steps.
    const bool is_async_step = draft.opcode == HloOpcode::kAsyncUpdate ||
                               draft.opcode == HloOpcode::kAsyncDone;
    std::string_view other_keys[3] = {kControlPredecessors};
    size_t count = 1;
    for (const CalleeKeys::Single& single : keys.singles)
      other_keys[count++] = single.key;
    if (info.callees != Callees::kNone && keys.singles.empty())
      other_keys[count++] = keys.list;
    if (info.callees == Callees::kAny) other_keys[count++] = "to_apply";
    if (is_async_step) other_keys[count++] = "calls";
    draft.called.resize(keys.singles.size());
    const Specs async_specs =
        draft.async ? GetOpcodeInfo(*draft.async).attributes : Specs();
    ReadAttributes(
        info.name, {info.attributes, async_specs, CommonAttributes()},
        draft.attributes, {other_keys, count}, [&](std::string_view key) {
          if (key == kControlPredecessors) {
            return s_.List('{', '}', [&] {
              const size_t start = s_.position();
              draft.predecessors.push_back(
                  FindInstruction(scope, s_.Name("an instruction"), start));
            });
          }
          if (key == keys.list)
            return s_.List('{', '}',
                           [&] { draft.called.push_back(ReadCallee()); });
          HloComputation* callee = ReadCallee();
          if (info.callees == Callees::kAny) draft.called.push_back(callee);
          for (const CalleeKeys::Single& single : keys.singles) {
            if (single.key == key) draft.called[single.position] = callee;
          }
        });
  }

  HloInstruction* Finish(Scope& scope, Draft draft, std::string_view name,
                         SourceLocation location) {
    Shape shape =
        s_.ok() ? CompleteDraft(s_, draft, *module_, location) : Shape();
    if (!s_.ok()) return nullptr;
    HloInstruction* instruction = scope.computation->AddInstruction(
        draft.opcode, std::move(shape), draft.operands,
        std::move(draft.attributes), draft.called, name.empty() ? "#" : name);
    if (absl::StrContains(instruction->name(), '#'))
      scope.unnamed.push_back(instruction);
    instruction->set_location(location);
    for (HloInstruction* predecessor : draft.predecessors)
      instruction->AddControlPredecessor(predecessor);
    return instruction;
  }

  Scanner& s_;
  std::unique_ptr<HloModule> module_;
  // Those that are complete, by the names that the text gives them.
  absl::flat_hash_map<std::string_view, HloComputation*> computations_;
};

}  // namespace

std::unique_ptr<HloModule> ReadModule(Scanner& s) {
  if (s.PeekWord() == "HloModule") return ModuleReader(s).Read("");
  // A module without a header is named after its entry, which may come last.
  // Only where the usual name proves wrong is the text read again.
  Scanner again = s;
  std::unique_ptr<HloModule> module =
      ModuleReader(s).Read(ImpliedModuleName("main"));
  const std::string name = ImpliedModuleName(module->entry()->name());
  if (!s.ok() || name == module->name()) return module;
  return ModuleReader(again).Read(name);
}

}  // namespace xla_lite
