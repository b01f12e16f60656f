#include "stablehlo/program.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/support/limits.h"

namespace xla_lite::stablehlo {
namespace {

using enum Attribute::Kind;

constexpr std::string_view kGroups[] = {"dimension_numbers",
                                        "dot_dimension_numbers",
                                        "scatter_dimension_numbers",
                                        "ragged_dot_dimension_numbers",
                                        "algorithm",
                                        "channel_handle",
                                        "mhlo.attributes",
                                        "composite_attributes"};

// A list may be as long as its file. Only sharing can make it longer than this.
constexpr int64_t kMaxParts = int64_t{1} << 24;

PrimitiveType ElementTypeNamed(std::string_view name) {
  if (name == "i1") return PrimitiveType::kPred;
  if (name == "index") return PrimitiveType::kS64;
  std::string ours = absl::AsciiStrToLower(name);
  if (name.starts_with("si") || name.starts_with("ui")) {
    ours.erase(1, 1);
  } else if (name.starts_with('i')) {
    ours[0] = 's';
  } else if (!name.starts_with('f') && name != "bf16") {
    return PrimitiveType::kInvalid;
  }
  return PrimitiveTypeFromName(ours).value_or(PrimitiveType::kInvalid);
}

// Letters, digits and the like stand for themselves, and other bytes are `\1F`.
std::string Quoted(std::string_view text) {
  std::string out = "\"";
  for (const unsigned char c : text) {
    if (absl::ascii_isprint(c) && c != '"' && c != '\\') {
      out.push_back(static_cast<char>(c));
    } else {
      absl::StrAppendFormat(&out, "\\%02X", c);
    }
  }
  return out + "\"";
}

std::string PrintElement(const Literal& values, int64_t i) {
  const PrimitiveType type = values.shape().element_type();
  if (!IsFloat(type)) return values.ElementToString(i);
  const double x = values.GetDouble(i);
  return std::isfinite(x) ? absl::StrFormat("%.17e", x)
                          : absl::StrFormat("0x%X", values.GetBits(i));
}

std::string PrintTensorType(const Shape& shape) {
  std::string out = "tensor<";
  for (const int64_t size : shape.dimensions())
    absl::StrAppend(&out, size, "x");
  return absl::StrCat(out, MlirTypeName(shape.element_type()), ">");
}

}  // namespace

const Attribute* Find(const Fields& fields, std::string_view name) {
  const auto found =
      std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? nullptr : found->second;
}

const Attribute* Operation::Get(std::string_view name) const {
  const Attribute* found = Find(attributes, name);
  for (const auto& [key, group] : attributes) {
    if (found == nullptr && group->kind == kRecord &&
        std::ranges::count(kGroups, key) > 0)
      found = group->Get(name);
  }
  return found != nullptr && found->kind == kUnsupported &&
                 found->text == "the type none"
             ? nullptr
             : found;
}

Attribute* Program::Add(Attribute attribute) {
  const auto count = [&](const Attribute& part) {
    attribute.parts += part.parts;
    attribute.depth = std::max(attribute.depth, part.depth + 1);
  };
  if (attribute.kind != kNamedPlace) {
    for (const Attribute* item : attribute.items) count(*item);
    for (const auto& [name, field] : attribute.fields) count(*field);
  }
  if (!attribute.items.empty() || !attribute.fields.empty()) {
    if (attribute.parts > kMaxParts || attribute.depth > kMaxNesting)
      attribute = {kUnsupported,
                   absl::StrCat("an attribute of over ", kMaxParts,
                                " parts or ", kMaxNesting, " levels")};
  } else {
    // What printing it would repeat.
    attribute.parts +=
        (std::ssize(attribute.text) +
         (attribute.values ? attribute.values->size_bytes() : 0)) /
        256;
  }
  return &attributes_.emplace_back(std::move(attribute));
}

const Attribute* Program::AddString(std::string_view text) {
  return Add({kString, std::string(text)});
}

const Attribute* Program::AddInteger(int64_t value, PrimitiveType type) {
  return Add(
      {.kind = kInteger, .integer = value, .shape = Shape::Scalar(type)});
}

const Attribute* Program::AddList(std::vector<const Attribute*> items) {
  return Add({.kind = kList, .items = std::move(items)});
}

const Attribute* Program::AddRecord(Fields fields) {
  return Add({.kind = kRecord, .fields = std::move(fields)});
}

const Attribute* Program::AddUnsupported(std::string what) {
  return Add({kUnsupported, std::move(what)});
}

const Attribute* Program::AddElementType(std::string_view name) {
  const PrimitiveType type =
      name == "token" ? PrimitiveType::kToken : ElementTypeNamed(name);
  if (type == PrimitiveType::kInvalid)
    return AddUnsupported(absl::StrCat("the type ", name));
  return Add({.kind = kType,
              .shape = name == "token" ? Shape::Token() : Shape::Scalar(type)});
}

const Attribute* Program::AddComplexType(const Attribute& component) {
  const PrimitiveType type = ComplexType(component.shape.element_type());
  if (component.kind != kType || type == PrimitiveType::kInvalid)
    return AddUnsupported("a complex type that is not of f32 or f64");
  return Add({.kind = kType, .shape = Shape::Scalar(type)});
}

const Attribute* Program::AddTensorType(IntList sizes, const Attribute& element,
                                        const Attribute* encoding) {
  if (element.kind == kUnsupported) return &element;
  if (element.kind != kType || !element.shape.IsScalar())
    return AddUnsupported("a tensor whose elements are not numbers");
  if (std::ssize(sizes) > kMaxRank)
    return AddUnsupported(absl::StrCat("a rank above ", kMaxRank));
  const Attribute* bounds =
      encoding == nullptr ? nullptr : encoding->Get("bounds");
  if (encoding != nullptr &&
      (bounds == nullptr || bounds->items.size() != sizes.size()))
    return AddUnsupported("a tensor with an encoding other than bounds");
  IntList dynamic;
  for (int64_t i = 0; i < std::ssize(sizes); ++i) {
    if (sizes[i] == Shape::kUnbounded) {
      dynamic.push_back(i);
      if (bounds != nullptr) sizes[i] = bounds->items[i]->integer;
    }
    if (sizes[i] < 0 && sizes[i] != Shape::kUnbounded)
      return AddUnsupported("a negative size");
  }
  int64_t bytes = ByteWidth(element.shape.element_type());
  for (const int64_t size : sizes) {
    if (__builtin_mul_overflow(bytes, std::max<int64_t>(size, 1), &bytes) ||
        bytes > kMaxArrayBytes)
      return AddUnsupported("an array of over 2^59 bytes");
  }
  Shape shape(element.shape.element_type(), sizes);
  for (const int64_t i : dynamic) shape.set_dynamic_dimension(i, true);
  return Add({.kind = kType, .shape = std::move(shape)});
}

const Attribute* Program::AddTupleType(std::vector<const Attribute*> elements) {
  std::vector<Shape> shapes;
  for (const Attribute* element : elements) {
    if (element->kind == kUnsupported) return element;
    if (element->kind != kType)
      return AddUnsupported("a tuple of what is not a value");
    shapes.push_back(element->shape);
  }
  const Attribute* tuple = Add({.kind = kType,
                                .shape = Shape::Tuple(std::move(shapes)),
                                .items = std::move(elements)});
  if (tuple->parts <= kMaxTupleParts && tuple->depth <= kMaxTupleDepth)
    return tuple;
  return AddUnsupported(absl::StrCat("a tuple of over ", kMaxTupleParts,
                                     " elements or ", kMaxTupleDepth,
                                     " levels"));
}

const Attribute* Program::AddDense(const Attribute& type,
                                   std::string_view bytes) {
  if (type.kind == kUnsupported) return &type;
  if (type.kind != kType || !type.shape.IsArray() || !type.shape.IsStatic())
    return AddUnsupported("a constant that is not a static tensor");
  const PrimitiveType element = type.shape.element_type();
  const int64_t size = std::ssize(bytes), count = type.shape.ElementCount();
  // Booleans take a bit each, or in recent text a byte. A byte of equal bits
  // stands for all.
  const bool is_pred = element == PrimitiveType::kPred;
  const bool is_splat = count > 0 && size == ByteWidth(element) &&
                        (!is_pred || count == 1 || count > 8 || bytes[0] == 0 ||
                         bytes[0] == '\xff');
  const bool is_packed = is_pred && !is_splat && size == CeilDiv(count, 8);
  if (!is_splat && !is_packed && size != type.shape.ByteSize() && count > 0)
    return AddUnsupported(absl::StrCat("a constant of ", size, " bytes for ",
                                       type.shape.ToString()));
  absl::StatusOr<Literal> values =
      Literal::Zeros(is_splat ? Shape::Scalar(element) : type.shape);
  if (!values.ok())
    return AddUnsupported(std::string(values.status().message()));
  const absl::Span<uint8_t> out = values->mutable_values<uint8_t>();
  if (is_packed) {
    for (size_t i = 0; i < out.size(); ++i)
      out[i] = bytes[i / 8] >> (i % 8) & 1;
  } else if (!out.empty()) {
    std::memcpy(out.data(), bytes.data(), out.size());
    if (const int bits = BitWidth(element); bits < 8) {
      for (uint8_t& byte : out) byte &= (1 << bits) - 1;
    }
  }
  return Add(
      {.kind = kDense, .shape = type.shape, .values = *std::move(values)});
}

std::string MlirTypeName(PrimitiveType type) {
  if (type == PrimitiveType::kPred) return "i1";
  if (IsComplex(type))
    return absl::StrCat("complex<", PrimitiveTypeName(ComponentType(type)),
                        ">");
  if (IsInteger(type))
    return absl::StrCat(IsSignedInteger(type) ? "i" : "ui", BitWidth(type));
  const std::string_view name = PrimitiveTypeName(type);
  return BitWidth(type) > 8 ? std::string(name)
                            : "f" + absl::AsciiStrToUpper(name.substr(1));
}

std::string PrintAttribute(const Attribute& x) {
  const PrimitiveType type = x.shape.element_type();
  std::vector<std::string> parts;
  switch (x.kind) {
    case kInteger:
      if (type == PrimitiveType::kPred)
        return x.integer != 0 ? "true" : "false";
      return absl::StrCat(
          Literal::IntegerScalar(type, x.integer).ElementToString(0), " : ",
          MlirTypeName(type));
    case kFloat:
      return absl::StrCat(PrintElement(Literal::Scalar(type, x.real), 0), " : ",
                          MlirTypeName(type));
    case kString:
      return Quoted(x.text);
    case kList:
      for (const Attribute* item : x.items)
        parts.push_back(PrintAttribute(*item));
      return absl::StrCat("[", absl::StrJoin(parts, ", "), "]");
    case kRecord:
      for (const auto& [name, field] : x.fields) {
        const bool is_word =
            !name.empty() && !absl::ascii_isdigit(name[0]) &&
            std::ranges::all_of(name, [](char c) {
              return absl::ascii_isalnum(c) || c == '_' || c == '.';
            });
        parts.push_back(absl::StrCat(is_word ? std::string(name) : Quoted(name),
                                     " = ", PrintAttribute(*field)));
      }
      return absl::StrCat("{", absl::StrJoin(parts, ", "), "}");
    case kArray:
    case kDense: {
      if (!x.values) return "unit";
      if (x.kind == kDense && (x.shape.rank() > 1 || IsComplex(type))) {
        const std::string_view bytes(
            reinterpret_cast<const char*>(x.values->data()),
            x.values->size_bytes());
        return absl::StrCat("dense<\"0x", absl::BytesToHexString(bytes),
                            "\"> : ", PrintTensorType(x.shape));
      }
      for (int64_t i = 0; i < x.values->shape().ElementCount(); ++i)
        parts.push_back(PrintElement(*x.values, i));
      const std::string list = absl::StrJoin(parts, ", ");
      if (x.kind == kArray)
        return absl::StrCat("array<", MlirTypeName(type),
                            list.empty() ? "" : ": ", list, ">");
      return absl::StrCat(
          "dense<", x.values->shape().IsScalar() ? list : "[" + list + "]",
          "> : ", PrintTensorType(x.shape));
    }
    case kType:
      return x.shape.IsScalar()  ? MlirTypeName(type)
             : x.shape.IsArray() ? PrintTensorType(x.shape)
                                 : "unit";
    default:
      return "unit";
  }
}

}  // namespace xla_lite::stablehlo
