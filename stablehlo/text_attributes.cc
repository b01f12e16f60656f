#include "stablehlo/text_attributes.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace xla_lite::stablehlo {
namespace {

using enum Attribute::Kind;

bool IsTypeName(std::string_view word) {
  for (const std::string_view name :
       {"tensor", "tuple", "complex", "index", "none", "bf16", "tf32", "memref",
        "vector"}) {
    if (word == name) return true;
  }
  const bool has_prefix =
      absl::ConsumePrefix(&word, "i") || absl::ConsumePrefix(&word, "si") ||
      absl::ConsumePrefix(&word, "ui") || absl::ConsumePrefix(&word, "f");
  return has_prefix && !word.empty() && absl::ascii_isdigit(word[0]);
}

bool DecodeHex(std::string_view text, std::string& bytes) {
  return absl::ConsumePrefix(&text, "0x") &&
         absl::HexStringToBytes(text, &bytes);
}

}  // namespace

const Attribute* AttributeReader::Read(bool is_typed) {
  const TextCursor::Level level(in_);
  const char c = in_.Peek();
  if (c == '-' || absl::ascii_isdigit(c)) return Number(is_typed);
  if (c == '"') return program_.AddString(in_.String());
  if (c == '#') return OfDialect();
  if (c == '<') return Group();
  if (c == '!' || c == '(') return Type();
  if (in_.Accept("?")) return program_.AddInteger(Shape::kUnbounded);
  if (in_.Accept("@"))
    return program_.AddString(in_.At("\"") ? in_.String() : in_.Name());
  if (in_.Accept("[")) {
    std::vector<const Attribute*> items;
    in_.List("]", [&] { items.push_back(Read()); });
    return program_.AddList(std::move(items));
  }
  if (c == '{') {
    Fields fields;
    Dictionary(fields);
    return program_.AddRecord(std::move(fields));
  }
  if (IsTypeName(in_.PeekWord())) return Type();
  if (const Attribute* place = OptionalPlace()) return place;
  const std::string_view word = in_.Word();
  if (word.empty()) in_.FailExpected("an attribute");
  if (word == "true" || word == "false")
    return program_.AddInteger(word == "true", PrimitiveType::kPred);
  if (word == "dense") return Dense();
  if (word == "dense_resource") return DenseResource();
  if (word == "array") return Array();
  if (word == "unit") return program_.Add({});
  if (!in_.At("<")) return program_.AddString(word);
  in_.SkipBrackets();
  if (is_typed && in_.Accept(":")) Type();
  return program_.AddUnsupported(absl::StrCat("the attribute ", word));
}

const Attribute* AttributeReader::Number(bool is_typed) {
  const size_t start = in_.Position();
  const std::string_view text = in_.Number();
  const bool is_real =
      !text.starts_with("0x") && text.find_first_of(".eE") != text.npos;
  Shape shape =
      Shape::Scalar(is_real ? PrimitiveType::kF64 : PrimitiveType::kS64);
  if (is_typed && in_.Accept(":")) {
    const Attribute* type = Type();
    if (type->kind != kType || !type->shape.IsScalar() ||
        IsComplex(type->shape.element_type()))
      return program_.AddUnsupported("a number of that type");
    shape = type->shape;
  }
  const PrimitiveType type = shape.element_type();
  if (int64_t value = 0;
      type == PrimitiveType::kS64 && absl::SimpleAtoi(text, &value))
    return program_.AddInteger(value);
  Literal value = Literal::IntegerScalar(type, 0);
  Real(text, start, value, 0);
  if (!IsFloat(type)) return program_.AddInteger(value.GetInteger(0), type);
  return program_.Add(
      {.kind = kFloat, .real = value.GetDouble(0), .shape = shape});
}

// An integer may be written as signed or as unsigned, and a float as its bits.
void AttributeReader::Real(std::string_view text, size_t position,
                           Literal& values, int64_t i) {
  const PrimitiveType type = values.shape().element_type();
  const int unused = 64 - BitWidth(type);
  uint64_t bits = 0;
  int64_t negative = 0;
  double real = 0;
  if (text.starts_with("0x")
          ? absl::SimpleHexAtoi(text, &bits)
          : !IsFloat(type) && absl::SimpleAtoi(text, &bits)) {
    if (bits << unused >> unused == bits) return values.SetBits(i, bits);
  } else if (IsFloat(type)) {
    if (absl::SimpleAtod(text, &real)) return values.SetDouble(i, real);
  } else if (absl::SimpleAtoi(text, &negative) && !IsUnsignedInteger(type) &&
             negative >= INT64_MIN >> unused) {
    return values.SetInteger(i, negative);
  }
  in_.FailAt(position, absl::StrCat(text.substr(0, 40), " is not a value of ",
                                    MlirTypeName(type)));
}

void AttributeReader::Element(Literal& values, int64_t i) {
  const PrimitiveType type = values.shape().element_type();
  if (IsComplex(type)) {
    Literal parts = *Literal::Zeros(Shape(ComponentType(type), {2}));
    in_.Expect("(");
    Element(parts, 0);
    in_.Expect(",");
    Element(parts, 1);
    in_.Expect(")");
    std::copy_n(parts.data(), ByteWidth(type),
                values.mutable_data() + i * ByteWidth(type));
  } else if (type == PrimitiveType::kPred &&
             (in_.At("true") || in_.At("false"))) {
    values.SetInteger(i, in_.Word() == "true");
  } else {
    const size_t start = in_.Position();
    Real(in_.Number(), start, values, i);
  }
}

void AttributeReader::Elements(Literal& values, int64_t dimension,
                               int64_t& next) {
  if (dimension == values.shape().rank()) return Element(values, next++);
  in_.Expect("[");
  for (int64_t i = 0; i < values.shape().dimension(dimension) && in_.ok();
       ++i) {
    if (i > 0) in_.Expect(",");
    Elements(values, dimension + 1, next);
  }
  in_.Expect("]");
}

// The type comes after the values, so they are passed first and read then.
const Attribute* AttributeReader::Dense() {
  const size_t start = in_.Position();
  in_.SkipBrackets();
  in_.Expect(":");
  const Attribute* type = Type();
  const size_t end = in_.Position();
  const Shape& shape = type->shape;
  if (type->kind != kType || !shape.IsArray() || !shape.IsStatic() ||
      shape.ElementCount() == 0)
    return program_.AddDense(*type, "");
  in_.MoveTo(start);
  in_.Expect("<");
  const Attribute* dense = type;
  if (in_.At("\"")) {
    std::string bytes;
    if (!DecodeHex(in_.RawString(), bytes))
      in_.FailAt(start, "expected 0x and pairs of hexadecimal digits");
    dense = program_.AddDense(*type, bytes);
  } else if (in_.At("[") &&
             std::cmp_greater(shape.ElementCount(), end - start)) {
    in_.FailAt(start, absl::StrCat("too few elements for ", shape.ToString()));
  } else if (absl::StatusOr<Literal> values = Literal::Zeros(
                 in_.At("[") ? shape : Shape::Scalar(shape.element_type()));
             values.ok()) {
    int64_t next = 0;
    Elements(*values, 0, next);
    dense = program_.Add(
        {.kind = kDense, .shape = shape, .values = *std::move(values)});
  } else {
    in_.FailAt(start, values.status().message(), values.status().code());
  }
  in_.Expect(">");
  in_.MoveTo(end);
  return dense;
}

const Attribute* AttributeReader::DenseResource() {
  in_.Expect("<");
  const std::string_view key = Key();
  in_.Expect(">");
  in_.Expect(":");
  const Attribute* type = Type();
  if (type->kind != kType) return type;
  return resources_[key].emplace_back(
      program_.Add({.kind = kDense, .shape = type->shape}));
}

void AttributeReader::Resources() {
  in_.Expect("{-#");
  const auto entries = [&](std::string_view close, auto value) {
    in_.List(close, [&] {
      const std::string_view key = Key();
      in_.Expect(":");
      value(key);
    });
  };
  const auto blob = [&](std::string_view key) {
    const size_t start = in_.Position();
    const std::string_view text = in_.At("\"") ? in_.RawString() : in_.Word();
    const auto users = resources_.extract(key);
    if (users.empty()) return;
    constexpr size_t kAlignmentBytes = 4;
    std::string bytes;
    if (!DecodeHex(text, bytes) || bytes.size() < kAlignmentBytes)
      return in_.FailAt(
          start, "expected 0x, an alignment and the bytes in hexadecimal");
    const Attribute* last = nullptr;
    for (Attribute* user : users.mapped()) {
      if (last == nullptr || !(last->shape == user->shape))
        last =
            program_.AddDense({.kind = kType, .shape = user->shape},
                              std::string_view(bytes).substr(kAlignmentBytes));
      *user = *last;
    }
  };
  entries("#-}", [&](std::string_view) {
    in_.Expect("{");
    entries("}", [&](std::string_view) {
      in_.Expect("{");
      entries("}", blob);
    });
  });
}

const Attribute* AttributeReader::Array() {
  in_.Expect("<");
  const Attribute* type = Type();
  if (type->kind != kType || !type->shape.IsScalar())
    in_.Fail("expected an array of numbers");
  if (!in_.ok()) return type;
  in_.Accept(":");
  Literal element = Literal::IntegerScalar(type->shape.element_type(), 0);
  std::string bytes;
  in_.List(">", [&] {
    Element(element, 0);
    bytes.append(reinterpret_cast<const char*>(element.data()),
                 element.size_bytes());
  });
  const Shape shape(type->shape.element_type(),
                    {std::ssize(bytes) / element.size_bytes()});
  return program_.Add(
      {.kind = kArray,
       .shape = shape,
       .values =
           Literal::Array<char>(PrimitiveType::kU8, {std::ssize(bytes)}, bytes)
               .Reinterpret(shape)});
}

std::string_view AttributeReader::Key() {
  if (!in_.At("\"")) {
    if (in_.PeekWord().empty()) in_.FailExpected("a name");
    return in_.Word();
  }
  return program_.AddString(in_.String())->text;
}

void AttributeReader::Dictionary(Fields& fields) {
  in_.Expect("{");
  in_.List("}", [&] {
    const std::string_view key = Key();
    fields.emplace_back(key, in_.Accept("=") ? Read() : program_.Add({}));
  });
}

// `<key = value, ...>`. Values without keys are the record's items.
const Attribute* AttributeReader::Group() {
  Attribute group = {kRecord};
  in_.Expect("<");
  in_.AcceptWord("raw");
  in_.List(">", [&] {
    const size_t start = in_.Position();
    if (const std::string_view key = in_.Word();
        !key.empty() && in_.Accept("=")) {
      group.fields.emplace_back(key, Read());
    } else {
      in_.MoveTo(start);
      group.items.push_back(Read());
    }
  });
  return program_.Add(std::move(group));
}

const Attribute* AttributeReader::OfDialect() {
  const size_t start = in_.Position();
  in_.Expect("#");
  const std::string_view name = in_.Name();
  if (!in_.At("<")) {
    if (const auto found = aliases_.find(name); found != aliases_.end())
      return found->second;
    if (!absl::StrContains(name, '.'))
      in_.FailAt(start, absl::StrCat("#", name, " is not defined"));
    return program_.AddUnsupported(absl::StrCat("the attribute #", name));
  }
  if (name == "sdy.sharding") return Sharding();
  if (name == "sdy.mesh") return Mesh();
  const size_t bracket = in_.Position();
  const std::string_view dialect = name.substr(0, name.find('.'));
  const bool is_ours =
      dialect == "stablehlo" || dialect == "mhlo" || dialect == "chlo";
  in_.Expect("<");
  const Attribute* inner = nullptr;
  if (name == "sdy.sharding_per_value") {
    inner = Shardings();
  } else if (name == "sdy" && in_.AcceptWord("manual_axes")) {
    inner = ManualAxes();
  } else if (is_ours && name.ends_with(".conv") && in_.At("[")) {
    inner = ConvolutionDimensions();
  } else if (is_ours && name == dialect) {  // #stablehlo<precision HIGH>
    in_.Word();
    inner = program_.AddString(in_.Word());
  }
  if (inner != nullptr) {
    in_.Expect(">");
    return inner;
  }
  in_.MoveTo(bracket);
  if (!is_ours) {
    in_.SkipBrackets();
    return program_.AddUnsupported(absl::StrCat("the attribute #", name));
  }
  const Attribute* group = Group();
  if (name.ends_with(".bounds"))
    return program_.AddRecord({{"bounds", program_.AddList(group->items)}});
  return group->items.size() == 1 && group->fields.empty() ? group->items[0]
                                                           : group;
}

const Attribute* AttributeReader::ConvolutionDimensions() {
  struct Part {
    std::string_view letters, first, second, spatial, next;
  };
  constexpr Part kParts[] = {
      {"bf", "input_batch_dimension", "input_feature_dimension",
       "input_spatial_dimensions", "x"},
      {"io", "kernel_input_feature_dimension",
       "kernel_output_feature_dimension", "kernel_spatial_dimensions", "->"},
      {"bf", "output_batch_dimension", "output_feature_dimension",
       "output_spatial_dimensions", ""}};
  Fields fields;
  for (const Part& part : kParts) {
    std::vector<std::pair<int64_t, const Attribute*>> spatial;
    int64_t position = 0;
    in_.Expect("[");
    in_.List("]", [&] {
      const Attribute* here = program_.AddInteger(position++);
      if (in_.AcceptWord(part.letters.substr(0, 1))) {
        fields.emplace_back(part.first, here);
      } else if (in_.AcceptWord(part.letters.substr(1))) {
        fields.emplace_back(part.second, here);
      } else {
        spatial.emplace_back(in_.Integer(), here);
      }
    });
    std::ranges::sort(spatial);
    std::vector<const Attribute*> positions;
    for (const auto& [number, where] : spatial) {
      if (number != std::ssize(positions))
        in_.Fail("the spatial dimensions before this do not count up from 0");
      positions.push_back(where);
    }
    fields.emplace_back(part.spatial, program_.AddList(std::move(positions)));
    in_.Expect(part.next);
  }
  return program_.AddRecord(std::move(fields));
}

// `{"x", "y":(1)2, ?}`
const Attribute* AttributeReader::Axes(bool* is_closed) {
  std::vector<const Attribute*> axes;
  in_.Expect("{");
  in_.List("}", [&] {
    if (is_closed != nullptr && in_.Accept("?")) {
      *is_closed = false;
      return;
    }
    Fields axis = {{"name", program_.AddString(in_.String())}};
    if (in_.Accept(":(")) {
      const Attribute* before = program_.AddInteger(in_.Integer());
      in_.Expect(")");
      axis.emplace_back(
          "sub_axis_info",
          program_.AddRecord({{"pre_size", before},
                              {"size", program_.AddInteger(in_.Integer())}}));
    }
    axes.push_back(program_.AddRecord(std::move(axis)));
  });
  return program_.AddList(std::move(axes));
}

const Attribute* AttributeReader::ManualAxes() {
  std::vector<const Attribute*> names;
  for (const Attribute* axis : Axes()->items)
    names.push_back(axis->Get("name"));
  return program_.AddRecord({{"axes", program_.AddList(std::move(names))}});
}

const Attribute* AttributeReader::Mesh() {
  std::vector<const Attribute*> axes;
  in_.Expect("<");
  in_.Expect("[");
  in_.List("]", [&] {
    const Attribute* name = program_.AddString(in_.String());
    in_.Expect("=");
    axes.push_back(program_.AddRecord(
        {{"name", name}, {"size", program_.AddInteger(in_.Integer())}}));
  });
  Fields mesh = {{"axes", program_.AddList(std::move(axes))}};
  if (in_.Accept(",")) {
    in_.Expect("device_ids");
    in_.Expect("=");
    mesh.emplace_back("device_ids", Read());
  }
  in_.Expect(">");
  return program_.AddRecord(std::move(mesh));
}

const Attribute* AttributeReader::Sharding() {
  in_.Expect("<");
  Fields sharding = {{"mesh", in_.AcceptWord("mesh") ? Mesh() : Read()}};
  std::vector<const Attribute*> dimensions;
  in_.Expect(",");
  in_.Expect("[");
  in_.List("]", [&] {
    bool is_closed = true;
    const Attribute* axes = Axes(&is_closed);
    in_.Word();  // Its priority.
    dimensions.push_back(program_.AddRecord(
        {{"axes", axes}, {"is_closed", program_.AddInteger(is_closed)}}));
  });
  sharding.emplace_back("dimensions", program_.AddList(std::move(dimensions)));
  while (in_.Accept(",")) {
    const std::string_view key = Key();
    in_.Expect("=");
    if (const std::string_view how = in_.Word(); !how.empty())
      sharding.emplace_back("reduction",
                            program_.AddInteger(how == "max"   ? 1
                                                : how == "min" ? 2
                                                               : 0));
    sharding.emplace_back(key, Axes());
  }
  in_.Expect(">");
  return program_.AddRecord(std::move(sharding));
}

const Attribute* AttributeReader::Shardings() {
  std::vector<const Attribute*> shardings;
  in_.Expect("[");
  in_.List("]", [&] { shardings.push_back(Sharding()); });
  return program_.AddRecord(
      {{"shardings", program_.AddList(std::move(shardings))}});
}

std::vector<const Attribute*> AttributeReader::Types() {
  if (!in_.Accept("(")) return {Type()};
  std::vector<const Attribute*> types;
  in_.List(")", [&] { types.push_back(Type()); });
  return types;
}

const Attribute* AttributeReader::Type() {
  const TextCursor::Level level(in_);
  if (in_.At("!")) return DialectType();
  if (in_.At("(")) {
    Attribute function = {.kind = kFunctionType, .items = Types()};
    function.integer = std::ssize(function.items);
    in_.Expect("->");
    for (const Attribute* result : Types()) function.items.push_back(result);
    return program_.Add(std::move(function));
  }
  if (!IsTypeName(in_.PeekWord())) in_.FailExpected("a type");
  const std::string_view word = in_.Word();
  if (word == "tensor") return TensorType();
  if (word == "tuple" || word == "complex") {
    std::vector<const Attribute*> parts;
    in_.Expect("<");
    in_.List(">", [&] { parts.push_back(Type()); });
    return word == "complex" && parts.size() == 1
               ? program_.AddComplexType(*parts[0])
               : program_.AddTupleType(std::move(parts));
  }
  if (word == "memref" || word == "vector") in_.SkipBrackets();
  const Attribute*& type = element_types_[word];
  if (type == nullptr) type = program_.AddElementType(word);
  return type;
}

const Attribute* AttributeReader::TensorType() {
  in_.Expect("<");
  const bool is_unranked = in_.Accept("*x");
  IntList sizes;
  while (absl::ascii_isdigit(in_.Peek()) || in_.At("?")) {
    sizes.push_back(in_.Accept("?") ? Shape::kUnbounded : in_.Integer());
    in_.Expect("x");
  }
  const Attribute* element = Type();
  const Attribute* encoding = in_.Accept(",") ? Read() : nullptr;
  in_.Expect(">");
  if (is_unranked) return program_.AddUnsupported("a tensor without a rank");
  return program_.AddTensorType(std::move(sizes), *element, encoding);
}

const Attribute* AttributeReader::DialectType() {
  const size_t start = in_.Position();
  in_.Expect("!");
  const std::string_view name = in_.Name();
  if (const auto found = aliases_.find(name); found != aliases_.end())
    return found->second;
  if (!absl::StrContains(name, '.'))
    in_.FailAt(start, absl::StrCat("!", name, " is not defined"));
  if (name.ends_with("hlo.token")) return program_.AddElementType("token");
  if (name == "stablehlo.future") {
    const Attribute* group = Group();
    return group->items.size() == 1 ? group->items[0]
                                    : program_.AddTupleType(group->items);
  }
  if (in_.At("<")) in_.SkipBrackets();
  return program_.AddUnsupported(absl::StrCat(
      name.starts_with("quant.") ? "the quantized type !" : "the type !",
      name));
}

Attribute* AttributeReader::PlaceNamed(std::string_view alias) {
  Attribute*& place = places_[alias];
  if (place == nullptr) place = program_.Add({kNamedPlace});
  return place;
}

const Attribute* AttributeReader::OptionalPlace() {
  if (!in_.Accept("loc(")) return nullptr;
  const Attribute* place = Place();
  in_.Expect(")");
  return place;
}

// Of a call site it keeps the callee, and of a fusion the first part.
const Attribute* AttributeReader::Place() {
  const TextCursor::Level level(in_);
  if (in_.Accept("#")) return PlaceNamed(in_.Name());
  Attribute place = {kNamedPlace};
  if (in_.Accept("callsite(")) {
    place.items = {Place()};
    // The callers are as deep as the user's stack was.
    while (!in_.Accept(")") && in_.ok()) {
      if (in_.Word().empty()) in_.SkipBrackets();
    }
  } else if (in_.AcceptWord("fused")) {
    if (in_.At("<")) in_.SkipBrackets();
    in_.Expect("[");
    in_.List("]", [&] { place.items.push_back(Place()); });
  } else if (!in_.AcceptWord("unknown")) {
    place.text = in_.String();
    if (in_.Accept("(")) {
      place.items = {Place()};
      in_.Expect(")");
    } else if (in_.Accept(":")) {
      place.kind = kFilePlace;
      place.integer = in_.Integer();
      if (in_.Accept(":")) place.column = in_.Integer();
      if (in_.AcceptWord("to")) {
        if (!in_.At(":")) in_.Integer();
        in_.Expect(":");
        in_.Integer();
      }
    }
  }
  return program_.Add(std::move(place));
}

void AttributeReader::Alias() {
  if (!in_.Accept("#")) in_.Expect("!");
  const std::string_view name = in_.Name();
  in_.Expect("=");
  const Attribute* value = Read();
  if (value->kind == kNamedPlace || value->kind == kFilePlace)
    PlaceNamed(name)->items = {value};
  aliases_[name] = value;
}

}  // namespace xla_lite::stablehlo
