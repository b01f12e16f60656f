#include "stablehlo/bytecode_attributes.h"

#include <bit>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "stablehlo/text_attributes.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/support/limits.h"

namespace xla_lite::stablehlo {
namespace {

using enum Attribute::Kind;

// An entry starts with a code, which is a position in its dialect's list below.
// What it finds there is
//
//   "A|B|C"         an enumerator, by its position;
//   "x:int y:ints"  a record of such parts;
//   "=f32"          an element type, and "?what" something that is not
//   supported;
//
// or else one part, which BytecodeTables::Part reads.
using Codes = absl::Span<const std::string_view>;

constexpr std::string_view kDirection = "EQ|NE|GE|GT|LE|LT";
constexpr std::string_view kComparison =
    "NOTYPE|FLOAT|TOTALORDER|SIGNED|UNSIGNED|WEAKORDER";
constexpr std::string_view kFft = "FFT|IFFT|RFFT|IRFFT";
constexpr std::string_view kPrecision = "DEFAULT|HIGH|HIGHEST";
constexpr std::string_view kAlgorithm = "DEFAULT|THREE_FRY|PHILOX";
constexpr std::string_view kDistribution = "|UNIFORM|NORMAL";
constexpr std::string_view kTranspose =
    "TRANSPOSE_INVALID|NO_TRANSPOSE|TRANSPOSE|ADJOINT";
constexpr std::string_view kAccuracyMode = "DEFAULT|HIGHEST|TOLERANCE";
constexpr std::string_view kAccuracy =
    "atol:double rtol:double ulps:int mode:attribute";
constexpr std::string_view kAlias =
    "output_tuple_indices:ints operand_index:int operand_tuple_indices:ints";
constexpr std::string_view kSubAxis = "pre_size:int size:int";

constexpr std::string_view kBuiltinAttributes[] = {"attributes",
                                                   "dictionary",
                                                   "string",
                                                   "string",
                                                   "attribute",
                                                   "attribute",
                                                   "type",
                                                   "unit",
                                                   "number",
                                                   "number",
                                                   "call-site",
                                                   "file-place",
                                                   "fused-place",
                                                   "fused-place",
                                                   "named-place",
                                                   "no-place",
                                                   "resource",
                                                   "array",
                                                   "dense",
                                                   "?a tensor of strings",
                                                   "?a sparse constant",
                                                   "attribute",
                                                   "file-range"};
constexpr std::string_view kBuiltinTypes[] = {"integer-type",
                                              "=index",
                                              "function-type",
                                              "=bf16",
                                              "=f16",
                                              "=f32",
                                              "=f64",
                                              "=f80",
                                              "=f128",
                                              "complex-type",
                                              "=memref",
                                              "=memref",
                                              "=none",
                                              "tensor-type",
                                              "encoded-tensor-type",
                                              "tuple-type",
                                              "=memref",
                                              "=memref",
                                              "?a tensor without a rank",
                                              "=vector",
                                              "=vector",
                                              "=tf32",
                                              "=f8E5M2",
                                              "=f8E4M3",
                                              "=f8E4M3FN",
                                              "=f8E5M2FNUZ",
                                              "=f8E4M3FNUZ",
                                              "=f8E4M3B11FNUZ",
                                              "=f8E3M4",
                                              "=f4E2M1FN",
                                              "=f6E2M3FN",
                                              "=f6E3M2FN",
                                              "=f8E8M0FNU"};

constexpr std::string_view kVhloAttributes[] = {
    "?an alias of an argument",
    "attributes",
    "boolean",
    kDirection,
    kComparison,
    "unsigned",
    "dictionary",
    kFft,
    "number",
    "number",
    kAlias,
    kPrecision,
    kAlgorithm,
    kDistribution,
    "string",
    "dense",
    kTranspose,
    "type",
    "bounds:ints",
    kAccuracyMode,
    kAccuracy,
    kSubAxis,
    "name:attribute sub_axis_info:flagged",
    "mesh:attribute axes:attribute",
    "name:attribute size:int",
    "axes:attribute device_ids:optional"};
constexpr std::string_view kQuantized = "?the quantized type !quant.uniform";
constexpr std::string_view kVhloTypes[] = {
    "=i1",           "complex-type",
    "=bf16",         "=f16",
    "=f32",          "=f64",
    "=f8E4M3FN",     "=f8E5M2",
    "function-type", "=index",
    "=i4",           "=i8",
    "=i16",          "=i32",
    "=i64",          "=ui4",
    "=ui8",          "=ui16",
    "=ui32",         "=ui64",
    "tensor-type",   "encoded-tensor-type",
    "=token",        "tuple-type",
    kQuantized,      "?a tensor without a rank",
    "=witness",      "=f8E4M3FNUZ",
    "=f8E5M2FNUZ",   "=f8E4M3B11FNUZ",
    kQuantized,      "=i2",
    "=ui2",          "=none",
    "=tf32",         "=f8E4M3",
    "=f8E3M4",       "=f4E2M1FN",
    "=f6E2M3FN",     "=f6E3M2FN",
    "=f8E8M0FNU",    "=memref",
    "future-type",   "=f8E5M3FNU"};

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr std::string_view kStableHloAttributes[] = {
    "?an alias of an argument",
    "handle:int type:int",
    kDirection,
    kComparison,
    "input_batch_dimension:int input_feature_dimension:int "
    "input_spatial_dimensions:ints kernel_input_feature_dimension:int "
    "kernel_output_feature_dimension:int kernel_spatial_dimensions:ints "
    "output_batch_dimension:int output_feature_dimension:int "
    "output_spatial_dimensions:ints",
    "lhs_batching_dimensions:ints rhs_batching_dimensions:ints "
    "lhs_contracting_dimensions:ints rhs_contracting_dimensions:ints",
    kFft,
    "offset_dims:ints collapsed_slice_dims:ints operand_batching_dims:ints "
    "start_indices_batching_dims:ints start_index_map:ints "
    "index_vector_dim:int",
    kPrecision,
    kAlgorithm,
    kDistribution,
    "update_window_dims:ints inserted_window_dims:ints "
    "input_batching_dims:ints scatter_indices_batching_dims:ints "
    "scatter_dims_to_operand_dims:ints index_vector_dim:int",
    kTranspose,
    "bounds:ints",
    kAlias,
    "lhs_precision_type:type rhs_precision_type:type accumulation_type:type "
    "lhs_component_count:int rhs_component_count:int "
    "num_primitive_operations:int allow_imprecise_accumulation:byte",
    kAccuracyMode,
    kAccuracy,
    "mesh:attribute axes:attribute",
    kSubAxis,
    "name:string sub_axis_info:optional",
    "name:string size:int",
    "axes:attributes device_ids:optional"};
// NOLINTEND(bugprone-suspicious-missing-comma)
constexpr std::string_view kStableHloTypes[] = {"=token", "future-type"};
constexpr std::string_view kChloAttributes[] = {kDirection, kComparison};

constexpr std::string_view kRule = "?a sharding rule";
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
constexpr std::string_view kShardyAttributes[] = {
    "axes:attributes",
    "name:string size:int",
    "axes:attributes device_ids:ints",
    kSubAxis,
    "name:string sub_axis_info:optional",
    "axes:attributes is_closed:byte",
    "mesh:attribute dimensions:attributes replicated:attributes",
    "shardings:attributes",
    kRule,
    kRule,
    kRule,
    "attributes",
    "attributes",
    "axes:attributes from:int to:int",
    "attributes",
    "mesh:attribute dimensions:attributes replicated:attributes "
    "unreduced:attributes",
    "shardings:attributes",
    "mesh:attribute dimensions:attributes replicated:attributes "
    "unreduced:attributes reduction:int"};
// NOLINTEND(bugprone-suspicious-missing-comma)

Codes CodesOf(std::string_view dialect, bool of_types) {
  if (dialect == "builtin")
    return of_types ? Codes(kBuiltinTypes) : kBuiltinAttributes;
  if (dialect == "vhlo") return of_types ? Codes(kVhloTypes) : kVhloAttributes;
  if (dialect == "stablehlo")
    return of_types ? Codes(kStableHloTypes) : kStableHloAttributes;
  if (dialect == "quant") return {&kQuantized, 1};
  if (of_types) return {};
  if (dialect == "chlo") return kChloAttributes;
  return dialect == "sdy" ? Codes(kShardyAttributes) : Codes();
}

}  // namespace

std::string_view BytecodeTables::StringAt(ByteCursor& in, uint64_t number) {
  if (number < strings.size()) return strings[number];
  in.Fail("a string's number is out of range");
  return {};
}

const Attribute* BytecodeTables::Optional(ByteCursor& in) {
  const auto [number, is_present] = in.FlaggedVarint();
  return is_present ? At(attributes, in, number) : nullptr;
}

const Attribute* BytecodeTables::At(std::vector<Entry>& table, ByteCursor& in,
                                    uint64_t number) {
  static const auto* const nothing = new Attribute;
  if (number >= table.size())
    in.Fail("the number of an attribute or type is out of range");
  if (depth_ >= kMaxNesting)
    in.Fail(
        absl::StrCat("attributes are nested more than ", kMaxNesting, " deep"));
  if (!in.ok()) return nothing;
  Entry& entry = table[number];
  if (entry.decoded == nullptr) {
    ++depth_;
    entry.decoded = Decode(entry, &table == &types);
    --depth_;
  }
  return entry.decoded;
}

const Attribute* BytecodeTables::Decode(const Entry& entry, bool is_type) {
  ByteCursor in = entry.bytes;
  if (entry.is_text) return FromText(in, is_type);
  const Codes codes = CodesOf(entry.dialect, is_type);
  const uint64_t code = entry.dialect == "quant" ? 0 : in.Varint();
  if (code >= codes.size())
    return program_.AddUnsupported(
        absl::StrCat(is_type ? "type " : "attribute ", code, " of the dialect ",
                     entry.dialect));
  std::string_view layout = codes[code];
  if (absl::ConsumePrefix(&layout, "=")) return program_.AddElementType(layout);
  if (absl::ConsumePrefix(&layout, "?"))
    return program_.AddUnsupported(std::string(layout));
  if (absl::StrContains(layout, ':')) return Record(in, layout);
  if (!absl::StrContains(layout, '|')) return Part(in, layout);
  const std::vector<std::string_view> names = absl::StrSplit(layout, '|');
  const uint64_t value = in.Varint();
  return program_.AddString(value < names.size()
                                ? std::string(names[value])
                                : absl::StrCat("enumerator ", value));
}

// A dialect may leave any attribute as text. Its keys refer to that, so the
// program keeps it.
const Attribute* BytecodeTables::FromText(ByteCursor& in, bool is_type) {
  TextCursor cursor(program_.texts.emplace_back(
      "",
      std::string(absl::StripSuffix(in.rest(), std::string_view("\0", 1)))));
  AttributeReader reader(cursor, program_);
  const Attribute* attribute = is_type ? reader.Type() : reader.Read();
  return cursor.ok() ? attribute
                     : program_.AddUnsupported(absl::StrCat(
                           "the attribute ",
                           absl::CHexEscape(in.rest().substr(0, 60))));
}

const Attribute* BytecodeTables::Record(ByteCursor& in,
                                        std::string_view layout) {
  Fields fields;
  for (const std::string_view field : absl::StrSplit(layout, ' ')) {
    const size_t colon = field.find(':');
    if (const Attribute* value = Part(in, field.substr(colon + 1)))
      fields.emplace_back(field.substr(0, colon), value);
  }
  return program_.AddRecord(std::move(fields));
}

std::vector<const Attribute*> BytecodeTables::List(std::vector<Entry>& table,
                                                   ByteCursor& in) {
  std::vector<const Attribute*> items(in.Count());
  for (const Attribute*& item : items) item = At(table, in, in.Varint());
  return items;
}

// Null only for a part of a record that is absent.
const Attribute* BytecodeTables::Part(ByteCursor& in, std::string_view kind) {
  if (kind == "string") return program_.AddString(String(in));
  if (kind == "attribute") return Read(in);
  if (kind == "attributes") return program_.AddList(List(attributes, in));
  if (kind == "optional") return Optional(in);
  if (kind == "flagged") return in.Varint() != 0 ? Read(in) : nullptr;
  if (kind == "type") return Type(in);
  if (kind == "unit") return program_.Add({});
  if (kind == "int") return program_.AddInteger(in.SignedVarint());
  if (kind == "unsigned")
    return program_.AddInteger(static_cast<int64_t>(in.Varint()));
  if (kind == "boolean")
    return program_.AddInteger(in.Varint() != 0, PrimitiveType::kPred);
  if (kind == "byte")
    return program_.AddInteger(in.Byte() != 0, PrimitiveType::kPred);
  if (kind == "double")
    return program_.Add({.kind = kFloat,
                         .real = std::bit_cast<double>(in.SignedVarint()),
                         .shape = Shape::Scalar(PrimitiveType::kF64)});
  if (kind == "number") return Number(in);
  if (kind == "array") return Array(in);
  if (kind.ends_with("-type")) return CompoundType(in, kind);
  if (kind == "ints") {
    std::vector<const Attribute*> items(in.Count());
    for (const Attribute*& item : items)
      item = program_.AddInteger(in.SignedVarint());
    return program_.AddList(std::move(items));
  }
  if (kind == "dictionary") {
    Fields fields(in.Count());
    for (auto& [name, value] : fields) {
      name = Read(in)->text;
      value = Read(in);
    }
    return program_.AddRecord(std::move(fields));
  }
  if (kind != "dense" && kind != "resource") return Place(in, kind);
  const Attribute* type = Type(in);
  const uint64_t number = in.Varint();
  if (kind == "dense") return program_.AddDense(*type, in.Bytes(number));
  if (number < resources.size() && !resources[number].empty())
    return program_.AddDense(*type, resources[number]);
  return program_.Add({.kind = kDense, .shape = type->shape});
}

const Attribute* BytecodeTables::Number(ByteCursor& in) {
  const Attribute* type = Type(in);
  const PrimitiveType element = type->shape.element_type();
  if (type->kind != kType || !type->shape.IsScalar() || IsComplex(element))
    return program_.AddUnsupported("a number of that type");
  const int unused = 64 - BitWidth(element);
  const uint64_t bits =
      (BitWidth(element) <= 8 ? in.Byte()
                              : static_cast<uint64_t>(in.SignedVarint()))
      << unused;
  if (IsFloat(element))
    return program_.Add({.kind = kFloat,
                         .real = DecodeFloat(element, bits >> unused),
                         .shape = type->shape});
  return program_.AddInteger(IsSignedInteger(element)
                                 ? static_cast<int64_t>(bits) >> unused
                                 : static_cast<int64_t>(bits >> unused),
                             element);
}

const Attribute* BytecodeTables::Array(ByteCursor& in) {
  const Attribute* type = Type(in);
  const auto count = static_cast<int64_t>(in.Count());
  const std::string_view bytes = in.Bytes(in.Varint());
  if (type->kind != kType || !type->shape.IsScalar() ||
      std::ssize(bytes) != count * ByteWidth(type->shape.element_type()))
    return program_.AddUnsupported("an array of that type and size");
  Attribute array = *program_.AddDense(
      {.kind = kType, .shape = Shape(type->shape.element_type(), {count})},
      bytes);
  if (array.values)
    array.kind = kArray, array.values = array.values->Reinterpret(array.shape);
  return program_.Add(std::move(array));
}

// Of a call site it keeps the callee, and of a fusion the first part.
const Attribute* BytecodeTables::Place(ByteCursor& in, std::string_view kind) {
  if (kind == "call-site" || (kind == "fused-place" && in.Count() > 0))
    return Read(in);
  Attribute place = {kNamedPlace};
  if (kind == "named-place") {
    place.text = Read(in)->text;
    place.items = {Read(in)};
  } else if (kind.starts_with("file-")) {
    place = {kFilePlace, Read(in)->text};
    const uint64_t numbers = kind == "file-range" ? in.Varint() : 2;
    if (numbers > 0) place.integer = static_cast<int64_t>(in.Varint());
    if (numbers > 1) place.column = static_cast<int64_t>(in.Varint());
  }
  return program_.Add(std::move(place));
}

const Attribute* BytecodeTables::CompoundType(ByteCursor& in,
                                              std::string_view kind) {
  if (kind == "integer-type") {
    constexpr uint64_t kUnsigned = 2;
    const uint64_t both = in.Varint();
    return program_.AddElementType(
        absl::StrCat((both & 3) == kUnsigned ? "ui" : "i", both >> 2));
  }
  if (kind == "complex-type") return program_.AddComplexType(*Type(in));
  if (kind.ends_with("tensor-type")) {
    const Attribute* encoding = kind == "tensor-type" ? nullptr : Read(in);
    IntList sizes(in.Count());
    for (int64_t& size : sizes) size = in.SignedVarint();
    return program_.AddTensorType(std::move(sizes), *Type(in), encoding);
  }
  std::vector<const Attribute*> items = List(types, in);
  if (kind == "future-type" && items.size() == 1) return items[0];
  if (kind != "function-type") return program_.AddTupleType(std::move(items));
  const int64_t inputs = std::ssize(items);
  for (const Attribute* result : List(types, in)) items.push_back(result);
  return program_.Add(
      {.kind = kFunctionType, .integer = inputs, .items = std::move(items)});
}

}  // namespace xla_lite::stablehlo
