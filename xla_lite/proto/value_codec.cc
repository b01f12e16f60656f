#include "xla_lite/proto/value_codec.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/layout_details.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/proto/codec.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

using enum PrimitiveType;

// By XLA's numbers for them.
constexpr PrimitiveType kTypes[] = {
    kInvalid,    kPred,       kS8,       kS16,       kS32,     kS64,
    kU8,         kU16,        kU32,      kU64,       kF16,     kF32,
    kF64,        kTuple,      kOpaque,   kC64,       kBF16,    kToken,
    kC128,       kF8E5M2,     kF8E4M3FN, kS4,        kU4,      kF8E4M3B11FNUZ,
    kF8E5M2FNUZ, kF8E4M3FNUZ, kS2,       kU2,        kF8E4M3,  kF8E3M4,
    kS1,         kU1,         kF4E2M1FN, kF8E8M0FNU, kInvalid, kF6E3M2FN,
    kF6E2M3FN,   kF8E5M3FNU};
constexpr int64_t kBufferType = 34;
constexpr std::string_view kLevelKinds = "DCSH";

void TransferType(Codec codec, std::string_view path, PrimitiveType& type) {
  int64_t number = std::ranges::find(kTypes, type) - kTypes;
  codec.Field(path, number);
  type = number >= 0 && number < std::ssize(kTypes) ? kTypes[number] : kInvalid;
}

void TransferLevels(Codec codec, std::vector<LayoutDetails::Level>& levels) {
  IntList kinds;
  std::vector<bool> unique;
  std::vector<bool> ordered;
  for (const LayoutDetails::Level& level : levels) {
    kinds.push_back(static_cast<int64_t>(kLevelKinds.find(level.kind)));
    unique.push_back(level.unique);
    ordered.push_back(level.ordered);
  }
  codec.Field("dim_level_types", kinds);
  codec.Field("dim_unique", unique);
  codec.Field("dim_ordered", ordered);
  // Some versions of XLA spell out that every dimension is dense.
  if (!codec.reading() || std::ranges::count(kinds, 0) == std::ssize(kinds))
    return;
  unique.resize(kinds.size(), true);
  ordered.resize(kinds.size(), true);
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] < 0 || kinds[i] >= std::ssize(kLevelKinds))
      return codec.Fail("a layout has an unknown kind of level");
    levels.push_back({kLevelKinds[kinds[i]], unique[i], ordered[i]});
  }
}

void TransferLayout(Codec codec, Layout& layout) {
  LayoutDetails details =
      layout.details != nullptr ? *layout.details : LayoutDetails();
  codec.Field("minor_to_major", layout.minor_to_major);
  TransferLevels(codec, details.levels);
  codec.Each("tiles", details.tiles,
             [](Codec c, IntList& tile) { c.Field("dimensions", tile); });
  codec.Field("tail_padding_alignment_in_elements",
              details.tail_padding_alignment);
  if (details.tail_padding_alignment == 0) details.tail_padding_alignment = 1;
  TransferType(codec, "index_primitive_type", details.index_type);
  TransferType(codec, "pointer_primitive_type", details.pointer_type);
  codec.Field("element_size_in_bits", details.element_size_in_bits);
  codec.Field("memory_space", details.memory_space);
  codec.Each("split_configs", details.splits,
             [](Codec c, LayoutDetails::Split& split) {
               c.Field("dimension", split.dimension);
               c.Field("split_indices", split.indices);
             });
  if (codec.Has("physical_shape")) details.physical_shape.emplace();
  if (details.physical_shape)
    Transfer(codec.Child("physical_shape"), *details.physical_shape);
  codec.Field("dynamic_shape_metadata_prefix_bytes",
              details.dynamic_shape_prefix_bytes);
  if (codec.reading() && details != LayoutDetails()) {
    layout.details = std::make_shared<LayoutDetails>(std::move(details));
  }
}

void StoreShape(Codec codec, const Shape& shape) {
  if (IsBuffer(shape)) {
    Shape array = shape;
    SetIsBuffer(array, false);
    codec.Store("element_type", kBufferType);
    return StoreShape(codec.Element("tuple_shapes", 0), array);
  }
  PrimitiveType type = shape.element_type();
  TransferType(codec, "element_type", type);
  for (int i = 0; i < shape.tuple_size(); ++i)
    StoreShape(codec.Element("tuple_shapes", i), shape.tuple_shape(i));
  if (!shape.IsArray()) return;
  std::vector<bool> dynamic(shape.rank());
  for (int64_t i = 0; i < shape.rank(); ++i)
    dynamic[i] = shape.is_dynamic_dimension(i);
  codec.Store("dimensions", shape.dimensions());
  codec.Field("is_dynamic_dimension", dynamic);
  Layout layout = shape.layout() != nullptr ? *shape.layout()
                                            : Layout::RowMajor(shape.rank());
  TransferLayout(codec.Child("layout"), layout);
}

Shape LoadLeafShape(Codec codec, PrimitiveType type) {
  Shape shape(type, codec.Load<IntList>("dimensions"));
  const auto dynamic = codec.Load<std::vector<bool>>("is_dynamic_dimension");
  for (int64_t i = 0;
       i < std::min({shape.rank(), kMaxRank, int64_t{std::ssize(dynamic)}});
       ++i) {
    if (dynamic[i]) shape.set_dynamic_dimension(i, true);
  }
  if (shape.IsArray() && codec.Has("layout")) {
    Layout layout;
    TransferLayout(codec.Child("layout"), layout);
    if (!layout.minor_to_major.empty() || layout.details != nullptr)
      shape.set_layout(std::move(layout));
  }
  codec.Check(CheckLeafShape(shape));
  return codec.ok() ? std::move(shape) : Shape::Token();
}

Shape LoadShape(Codec codec, int depth) {
  if (depth > kMaxTupleDepth) {
    codec.Fail(
        absl::StrCat("a shape is nested more than ", kMaxTupleDepth, " deep"));
    return Shape::Token();
  }
  std::vector<Shape> elements;
  codec.Each("tuple_shapes", elements, [&](Codec c, Shape& element) {
    element = LoadShape(c, depth + 1);
  });
  PrimitiveType type = kInvalid;
  TransferType(codec, "element_type", type);
  if (type == kTuple) return Shape::Tuple(std::move(elements));
  if (type != kInvalid) return LoadLeafShape(codec, type);
  const auto number = codec.Load<int64_t>("element_type");
  if (number == kBufferType && elements.size() == 1 && elements[0].IsArray()) {
    SetIsBuffer(elements[0], true);
    return elements[0];
  }
  codec.Fail(absl::StrCat("a shape has the unknown element type ", number));
  return Shape::Token();
}

// Calls `visit(i, position)` for each element, where `i` counts in the order of
// the layout and `position` in row-major order.
template <typename Visit>
void ForEachInLayoutOrder(const Shape& shape, const Visit& visit) {
  IntList order = shape.MinorToMajor();
  std::ranges::reverse(order);
  const IntList sizes = Pick(shape.dimensions(), order);
  const IntList strides = Pick(RowMajorStrides(shape.dimensions()), order);
  IntList index(sizes.size());
  for (int64_t i = 0, count = shape.ElementCount(); i < count; ++i) {
    int64_t position = 0;
    for (size_t d = 0; d < index.size(); ++d) position += index[d] * strides[d];
    visit(i, position);
    NextIndex(sizes, index);
  }
}

std::string FieldOf(PrimitiveType type) {
  return absl::StrCat(PrimitiveTypeName(type), "s");
}
bool IsVarint(PrimitiveType type) {
  return IsInteger(type) && BitWidth(type) >= 32;
}

// XLA's literals have only the order of dimensions for a layout.
Shape WithPlainLayouts(const Shape& shape) {
  if (shape.IsTuple()) {
    std::vector<Shape> elements;
    for (const Shape& element : shape.tuple_shapes())
      elements.push_back(WithPlainLayouts(element));
    return Shape::Tuple(std::move(elements));
  }
  Shape plain = shape;
  if (shape.layout() != nullptr)
    plain.set_layout({shape.MinorToMajor(), nullptr});
  return plain;
}

void StoreElements(Codec codec, const Literal& literal) {
  const Shape& shape = literal.shape();
  const PrimitiveType type = shape.element_type();
  StoreShape(codec.Child("shape"), WithPlainLayouts(shape));
  for (int i = 0; i < shape.tuple_size(); ++i)
    StoreElements(codec.Element("tuple_literals", i),
                  literal.tuple_elements()[i]);
  if (!shape.IsArray()) return;
  if (IsVarint(type)) {
    IntList values(shape.ElementCount());
    ForEachInLayoutOrder(shape, [&](int64_t i, int64_t position) {
      values[i] = literal.GetInteger(position);
    });
    return codec.Field(FieldOf(type), values);
  }
  const int64_t width = ByteWidth(type);
  std::string bytes(literal.size_bytes(), '\0');
  ForEachInLayoutOrder(shape, [&](int64_t i, int64_t position) {
    std::memcpy(&bytes[i * width], literal.data() + position * width, width);
  });
  codec.Field(FieldOf(type), bytes);
}

Literal LoadArray(Codec codec, const Shape& shape) {
  const PrimitiveType type = shape.element_type();
  const int64_t width = ByteWidth(type);
  const IntList values =
      IsVarint(type) ? codec.Load<IntList>(FieldOf(type)) : IntList();
  std::string bytes =
      IsVarint(type) ? "" : codec.Load<std::string>(FieldOf(type));
  if (Contains(shape.dimensions(), Shape::kUnbounded) ||
      std::ssize(values) * width + std::ssize(bytes) != shape.ByteSize()) {
    codec.Fail(absl::StrCat(
        "a literal of shape ", shape.ToString(false), " has ",
        std::ssize(values) + std::ssize(bytes) / width, " elements"));
    return {};
  }
  absl::StatusOr<Literal> literal = Literal::Zeros(shape);
  codec.Check(literal.status());
  if (!literal.ok()) return {};
  if (BitWidth(type) < 8) {
    for (char& byte : bytes)
      byte = static_cast<char>(byte & ((1 << BitWidth(type)) - 1));
  }
  std::byte* const out = literal->mutable_data();
  ForEachInLayoutOrder(shape, [&](int64_t i, int64_t position) {
    // Hosts are little-endian, so an int64 starts with its low bytes.
    const void* from = values.empty()
                           ? static_cast<const void*>(&bytes[i * width])
                           : &values[i];
    std::memcpy(out + position * width, from, width);
  });
  return *std::move(literal);
}

Literal LoadLiteral(Codec codec) {
  const Shape shape = LoadShape(codec.Child("shape"), 0);
  if (!codec.ok()) return {};
  if (shape.IsArray()) return LoadArray(codec, WithPlainLayouts(shape));
  if (!shape.IsTuple())
    codec.Fail(
        absl::StrCat("a literal cannot have the shape ", shape.ToString()));
  std::vector<Literal> elements;
  codec.Each("tuple_literals", elements,
             [](Codec c, Literal& element) { element = LoadLiteral(c); });
  return Literal::Tuple(std::move(elements));
}

}  // namespace

void Transfer(Codec codec, Shape& shape) {
  if (!codec.reading()) return StoreShape(codec, shape);
  shape = LoadShape(codec, 0);
}

void Transfer(Codec codec, Literal& literal) {
  if (!codec.reading()) return StoreElements(codec, literal);
  literal = LoadLiteral(codec);
}

}  // namespace xla_lite
