#include "stablehlo/text_reader.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "stablehlo/operations.h"
#include "stablehlo/text_attributes.h"
#include "stablehlo/text_cursor.h"

namespace xla_lite::stablehlo {
namespace {

using enum Attribute::Kind;

// A block's argument, before its region starts.
struct Argument {
  std::string_view name;
  const Attribute* type;
  const Attribute* place;
};

class TextReader {
 public:
  TextReader(const SourceFile& file, Program& program)
      : in_(file), attributes_(in_, program), program_(program) {}

  absl::Status Read() {
    while (!in_.AtEnd()) {
      if (in_.At("#") || in_.At("!")) {
        attributes_.Alias();
      } else if (in_.At("{-#")) {
        attributes_.Resources();
      } else {
        ReadOperation(program_.top);
      }
    }
    return in_.status();
  }

 private:
  struct Values {
    ValueId first;
    int64_t count;
  };

  void Define(std::string_view name, Values values, size_t position) {
    if (!values_.emplace(name, values).second)
      return in_.FailAt(position, absl::StrCat("%", name, " is defined twice"));
    defined_.push_back(name);
  }

  ValueId NewValues(const std::vector<const Attribute*>& types) {
    types_.insert(types_.end(), types.begin(), types.end());
    return std::exchange(program_.value_count,
                         static_cast<ValueId>(types_.size()));
  }

  void Operand(Operation& op) {
    const size_t start = in_.Position();
    in_.Expect("%");
    const std::string_view name = in_.Name();
    const int64_t index =
        !in_.AtLineStart() && in_.Accept("#") ? in_.Integer() : 0;
    const auto found = values_.find(name);
    if (found == values_.end())
      return in_.FailAt(start, absl::StrCat("%", name, " is not defined"));
    if (index < 0 || index >= found->second.count)
      return in_.FailAt(start, absl::StrCat("%", name, " has ",
                                            found->second.count, " results"));
    op.operands.push_back(found->second.first + static_cast<ValueId>(index));
  }

  void Operands(Operation& op) {
    in_.Expect("(");
    in_.List(")", [&] { Operand(op); });
  }

  const Attribute* OptionalDictionary() {
    return in_.At("{") ? attributes_.Read() : program_.AddRecord({});
  }

  // `(%x: type {attributes} loc(...), ...)`
  std::vector<Argument> Arguments(
      std::vector<const Attribute*>* dictionaries = nullptr) {
    std::vector<Argument> arguments;
    in_.Expect("(");
    in_.List(")", [&] {
      Argument& argument = arguments.emplace_back();
      if (in_.Accept("%")) {
        argument.name = in_.Name();
        in_.Expect(":");
      }
      argument.type = attributes_.Type();
      if (dictionaries != nullptr)
        dictionaries->push_back(OptionalDictionary());
      argument.place = attributes_.OptionalPlace();
    });
    return arguments;
  }

  void ReadRegion(Operation& op, std::vector<Argument> arguments = {}) {
    const TextCursor::Level level(in_);
    const size_t start = in_.Position(), outer = defined_.size();
    in_.Expect("{");
    if (in_.Accept("^")) {
      in_.Name();
      if (in_.At("(")) arguments = Arguments();
      in_.Expect(":");
    }
    Region region = {.first_value = program_.value_count};
    for (const Argument& argument : arguments) {
      region.argument_types.push_back(argument.type);
      region.argument_places.push_back(argument.place);
      Define(argument.name, {NewValues({argument.type}), 1}, start);
    }
    while (!in_.Accept("}") && in_.ok()) {
      if (in_.At("^")) in_.Fail("a region of StableHLO has only one block");
      ReadOperation(region);
    }
    for (; defined_.size() > outer; defined_.pop_back())
      values_.erase(defined_.back());
    op.regions.push_back(std::move(region));
  }

  void Regions(Operation& op) {
    in_.Expect("(");
    in_.List(")", [&] { ReadRegion(op); });
  }

  void ReadOperation(Region& region) {
    const size_t start = in_.Position();
    std::vector<std::pair<std::string_view, int64_t>> names;
    int64_t count = 0;
    if (in_.At("%")) {
      in_.List("=", [&] {
        in_.Expect("%");
        const std::string_view name = in_.Name();
        const int64_t results = in_.Accept(":") ? in_.Integer() : 1;
        if (results < 1 || results > INT32_MAX)
          return in_.FailAt(start, "the count of results is out of range");
        count += names.emplace_back(name, results).second;
      });
    }
    Operation op;
    op.location = in_.LocationOf(start);
    const size_t name_start = in_.Position();
    const bool is_generic = in_.At("\"");
    op.name = is_generic ? in_.RawString() : in_.Word();
    op.spec = FindOperation(op.name).spec;
    if (is_generic) {
      GenericForm(op);
    } else if (op.name.empty()) {
      in_.FailExpected("an operation");
    } else if (op.spec == nullptr) {
      in_.FailAt(name_start,
                 absl::StrCat("the operation ", op.name, " is not supported"),
                 absl::StatusCode::kUnimplemented);
    } else {
      UsualForm(op, count);
    }
    op.place = attributes_.OptionalPlace();
    if (!names.empty() && count != std::ssize(op.result_types))
      return in_.FailAt(
          start, absl::StrCat(op.name, " has ", op.result_types.size(),
                              " results here, but ", count, " are named"));
    ValueId next = op.first_result = NewValues(op.result_types);
    for (const auto& [name, results] : names) {
      Define(name, {next, results}, start);
      next += static_cast<ValueId>(results);
    }
    region.operations.push_back(std::move(op));
  }

  void GenericForm(Operation& op) {
    Operands(op);
    if (in_.Accept("<")) {
      attributes_.Dictionary(op.attributes);
      in_.Expect(">");
    }
    if (in_.At("(")) Regions(op);
    if (in_.At("{")) attributes_.Dictionary(op.attributes);
    in_.Expect(":");
    Signature(op);
  }

  // `(operands) -> results`
  void Signature(Operation& op) {
    const size_t start = in_.Position();
    const std::vector<const Attribute*> types = attributes_.Types();
    if (types.size() != op.operands.size())
      return in_.FailAt(
          start,
          absl::StrCat(op.name, " has ", op.operands.size(), " operands, but ",
                       types.size(), " types for them"));
    for (size_t i = 0; i < types.size(); ++i) {
      const Attribute& actual = *types_[op.operands[i]];
      if (actual.kind == kType && types[i]->kind == kType &&
          !actual.shape.Compatible(types[i]->shape))
        return in_.FailAt(
            start, absl::StrCat("operand ", i, " is ", actual.shape.ToString(),
                                ", but is given here as ",
                                types[i]->shape.ToString()));
    }
    in_.Expect("->");
    op.result_types = attributes_.Types();
  }

  // A signature, or one of its short forms, which all end with the results.
  void TrailingTypes(Operation& op, int64_t results) {
    if (!in_.Accept(":")) return;
    if (in_.At("(")) return Signature(op);
    std::vector<const Attribute*> types;
    do {
      types.push_back(attributes_.Type());
    } while (in_.Accept(","));
    if (in_.Accept("->") || in_.AcceptWord("to")) {
      op.result_types = attributes_.Types();
    } else {
      op.result_types.assign(types.end() - std::min(results, std::ssize(types)),
                             types.end());
    }
  }

  void KeywordDictionary(Operation& op) {
    if (in_.AcceptWord("attributes")) attributes_.Dictionary(op.attributes);
  }

  void UsualForm(Operation& op, int64_t results) {
    const std::string_view name = op.spec->name;
    if (name == "builtin.module") {
      if (in_.At("@"))
        op.attributes.emplace_back("sym_name", attributes_.Read());
      KeywordDictionary(op);
      ReadRegion(op);
    } else if (name == "func.func") {
      Function(op);
    } else if (name == "while") {
      While(op);
    } else if (name == "reduce") {
      Reduce(op);
    } else if (name == "chlo.scan") {
      Scan(op);
    } else if (name == "sdy.mesh") {
      op.attributes.emplace_back("sym_name", attributes_.Read());
      in_.Expect("=");
      op.attributes.emplace_back("mesh", attributes_.Mesh());
      if (in_.At("{")) attributes_.Dictionary(op.attributes);
    } else if (op.spec->opcode == HloOpcode::kConstant) {
      if (in_.At("{")) attributes_.Dictionary(op.attributes);
      const Attribute* value = attributes_.Read();
      op.attributes.emplace_back("value", value);
      op.result_types = {
          value->kind == kDense
              ? program_.Add({.kind = kType, .shape = value->shape})
              : value};
    } else {
      Clauses(op);
      TrailingTypes(op, results);
    }
  }

  void Function(Operation& op) {
    if (!in_.At("@"))
      op.attributes.emplace_back("sym_visibility",
                                 program_.AddString(in_.Word()));
    if (!in_.At("@")) in_.FailExpected("the function's name");
    op.attributes.emplace_back("sym_name", attributes_.Read());
    std::vector<const Attribute*> of_arguments, of_results;
    std::vector<Argument> arguments = Arguments(&of_arguments);
    Attribute type = {.kind = kFunctionType, .integer = std::ssize(arguments)};
    for (const Argument& argument : arguments)
      type.items.push_back(argument.type);
    if (in_.Accept("->")) {
      if (in_.At("(")) {
        for (const Argument& result : Arguments(&of_results))
          type.items.push_back(result.type);
      } else {
        type.items.push_back(attributes_.Type());
      }
    }
    op.attributes.insert(
        op.attributes.end(),
        {{"function_type", program_.Add(std::move(type))},
         {"arg_attrs", program_.AddList(std::move(of_arguments))},
         {"res_attrs", program_.AddList(std::move(of_results))}});
    KeywordDictionary(op);
    if (in_.At("{")) ReadRegion(op, std::move(arguments));
  }

  // (%state = %start, ...) : types cond {...} do {...}
  void While(Operation& op) {
    std::vector<Argument> state;
    in_.Expect("(");
    in_.List(")", [&] {
      in_.Expect("%");
      const std::string_view name = in_.Name();
      in_.Expect("=");
      Operand(op);
      if (in_.ok())
        state.push_back({name, types_[op.operands.back()], nullptr});
    });
    TrailingTypes(op, std::ssize(state));
    KeywordDictionary(op);
    in_.Expect("cond");
    ReadRegion(op, state);
    in_.Expect("do");
    ReadRegion(op, state);
  }

  // (%x init: %zero), ... [applies stablehlo.add] across dimensions = [...] :
  // signature [reducer(...) ... {...}]
  void Reduce(Operation& op) {
    Operation initial;
    do {
      in_.Expect("(");
      Operand(op);
      in_.Expect("init");
      in_.Expect(":");
      Operand(initial);
      in_.Expect(")");
    } while (in_.Accept(","));
    op.operands.insert(op.operands.end(), initial.operands.begin(),
                       initial.operands.end());
    const std::string_view applied =
        in_.AcceptWord("applies") ? in_.Word() : "";
    for (const std::string_view word : {"across", "dimensions", "="})
      in_.Expect(word);
    op.attributes.emplace_back("dimensions", attributes_.Read(false));
    if (in_.At("{")) attributes_.Dictionary(op.attributes);
    in_.Expect(":");
    Signature(op);
    if (!in_.ok()) return;
    if (!applied.empty())
      return op.regions.push_back(
          Applying(applied, op, types_[op.operands.back()]));
    in_.Expect("reducer");
    std::vector<Argument> left, right;
    while (in_.At("(")) {
      const std::vector<Argument> pair = Arguments();
      if (pair.size() != 2)
        return in_.Fail(
            "expected the reducer's arguments in pairs before this");
      left.push_back(pair[0]);
      right.push_back(pair[1]);
    }
    left.insert(left.end(), right.begin(), right.end());
    ReadRegion(op, std::move(left));
  }

  // A region that is one operation on two scalars.
  Region Applying(std::string_view name, const Operation& parent,
                  const Attribute* type) {
    const ValueId first = NewValues({type, type, type});
    return {first,
            {type, type},
            {nullptr, nullptr},
            {{.name = std::string(name),
              .spec = FindOperation(name).spec,
              .operands = {first, first + 1},
              .first_result = first + 2,
              .result_types = {type},
              .location = parent.location},
             {.name = "return",
              .spec = FindOperation("return").spec,
              .operands = {first + 2},
              .location = parent.location}}};
  }

  // (inputs) inits (carries) dimension = 0 {...} : signature
  void Scan(Operation& op) {
    Operands(op);
    in_.Expect("inits");
    Operands(op);
    in_.Expect("dimension");
    Keyword(op, "dimension");
    KeywordDictionary(op);
    ReadRegion(op);
    in_.Expect(":");
    Signature(op);
  }

  // Most operations: operands, and attributes with or without keywords, up to
  // the colon.
  void Clauses(Operation& op) {
    std::vector<std::string_view> unnamed =
        absl::StrSplit(op.spec->syntax, ' ', absl::SkipEmpty());
    std::erase_if(unnamed, [](std::string_view word) {
      return word.find('=') != word.npos;
    });
    std::ranges::reverse(unnamed);
    const bool is_shardy = op.name.starts_with("sdy.");
    if (op.spec->name == "sdy.named_computation") in_.SkipBrackets();
    // One without operands or results ends with its line.
    if (in_.AtLineStart() &&
        (op.spec->name == "return" ||
         op.spec->name == "optimization_barrier") &&
        !in_.At("%"))
      return;
    while (!in_.At(":") && !in_.At("}") && !in_.At("loc(") && !in_.AtEnd()) {
      const size_t start = in_.Position();
      if (in_.Accept(",")) continue;
      if (in_.At("%")) {
        Operand(op);
      } else if (in_.At("(")) {
        if (Parentheses(op)) return;
      } else if (in_.At("[%")) {
        in_.Expect("[");
        in_.List("]", [&] { Operand(op); });
      } else if (in_.At("[") && op.spec->name == "slice") {
        Ranges(op);
      } else if (is_shardy && op.operands.empty() && !unnamed.empty()) {
        // The axes of a collective say how to get to its `out_sharding`.
        if (in_.Word().empty()) in_.SkipBrackets();
      } else if (in_.At("{")) {
        attributes_.Dictionary(op.attributes);
      } else if (const std::string_view word = in_.Word();
                 !word.empty() && in_.At("=")) {
        Keyword(op, word);
      } else {
        in_.MoveTo(start);
        if (unnamed.empty())
          return in_.FailExpected(
              absl::StrCat("':' and the types of ", op.name));
        op.attributes.emplace_back(
            unnamed.back(),
            is_shardy ? attributes_.Sharding() : attributes_.Read(false));
        unnamed.pop_back();
      }
    }
  }

  // They hold operands, or regions, or the arguments of the region after them.
  // True if the operation ends with them.
  bool Parentheses(Operation& op) {
    const size_t start = in_.Position();
    in_.Expect("(");
    const bool has_regions = in_.At("{");
    in_.MoveTo(start);
    if (has_regions) {
      Regions(op);
      return false;
    }
    in_.SkipBrackets();
    const bool starts_region = op.name.starts_with("sdy.") && in_.At("{");
    in_.MoveTo(start);
    if (starts_region) {
      ReadRegion(op, Arguments());
      return false;
    }
    in_.Expect("(");
    in_.List(")", [&] { in_.At("%") ? Operand(op) : Keyword(op, in_.Word()); });
    return op.spec->name == "optimization_barrier";
  }

  // [0:4, 1:9:2]
  void Ranges(Operation& op) {
    std::vector<const Attribute*> starts, limits, strides;
    in_.Expect("[");
    in_.List("]", [&] {
      starts.push_back(program_.AddInteger(in_.Integer()));
      in_.Expect(":");
      limits.push_back(program_.AddInteger(in_.Integer()));
      strides.push_back(
          program_.AddInteger(in_.Accept(":") ? in_.Integer() : 1));
    });
    op.attributes.insert(
        op.attributes.end(),
        {{"start_indices", program_.AddList(std::move(starts))},
         {"limit_indices", program_.AddList(std::move(limits))},
         {"strides", program_.AddList(std::move(strides))}});
  }

  // What follows `keyword` in `keyword = value`.
  void Keyword(Operation& op, std::string_view keyword) {
    const TextCursor::Level level(in_);
    in_.Expect("=");
    const auto set = [&](std::string_view name, const Attribute* value) {
      op.attributes.emplace_back(name, value);
    };
    if (keyword == "dim_numbers")
      return set("dimension_numbers", attributes_.ConvolutionDimensions());
    if (keyword == "out_sharding") return set(keyword, attributes_.Sharding());
    if (keyword.ends_with("_shardings"))
      return set(keyword, attributes_.Shardings());
    if (keyword == "manual_axes") return set(keyword, attributes_.ManualAxes());
    if (keyword == "window") {
      in_.Expect("{");
      return in_.List("}", [&] { Keyword(op, in_.Word()); });
    }
    if (keyword == "format") {
      in_.Expect("e");
      set("exponent_bits", program_.AddInteger(in_.Integer()));
      in_.Expect("m");
      return set("mantissa_bits", program_.AddInteger(in_.Integer()));
    }
    std::string_view names = keyword;
    for (const std::string_view entry : absl::StrSplit(op.spec->syntax, ' ')) {
      if (entry.starts_with(keyword) &&
          entry.substr(keyword.size()).starts_with('='))
        names = entry.substr(keyword.size() + 1);
    }
    const std::pair<std::string_view, std::string_view> pair =
        absl::StrSplit(names, ',');
    set(pair.first, attributes_.Read(false));
    if (pair.second.empty()) return;
    in_.Expect("x");
    set(pair.second, attributes_.Read(false));
  }

  TextCursor in_;
  AttributeReader attributes_;
  Program& program_;
  absl::flat_hash_map<std::string_view, Values> values_;
  std::vector<std::string_view>
      defined_;  // The names in scope, the innermost last.
  std::vector<const Attribute*> types_;  // By value.
};

}  // namespace

absl::Status ReadText(const SourceFile& file, Program& program) {
  return TextReader(file, program).Read();
}

}  // namespace xla_lite::stablehlo
