#include "xla_lite/runtime/serialization.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace xla_lite {

absl::Status Damaged(std::string_view cause) {
  return absl::DataLossError(
      absl::StrCat("the saved executable is damaged: ", cause));
}

namespace wire {
namespace {

// The low bits of a field's tag.
enum Encoding : uint8_t {
  kVarint = 0,
  kEightBytes = 1,
  kWithLength = 2,
  kFourBytes = 5
};

// Room for a length of 32 GiB, so that large contents need not move once it is
// known.
constexpr size_t kLengthBytes = 5;

}  // namespace

void Writer::Varint(uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

void Writer::Integer(int number, int64_t value) {
  Varint(number << 3 | kVarint);
  Varint(value);
}

void Writer::Text(int number, std::string_view text) {
  Varint(number << 3 | kWithLength);
  Varint(text.size());
  bytes += text;
}

size_t Writer::Open(int number) {
  Varint(number << 3 | kWithLength);
  bytes.append(kLengthBytes, '\0');
  return bytes.size();
}

void Writer::Close(size_t start) {
  size_t length = bytes.size() - start;
  const size_t first = start - kLengthBytes;
  if (length < 0x80) {
    bytes.replace(first, kLengthBytes, 1, static_cast<char>(length));
    return;
  }
  for (size_t i = first; i < start; ++i, length >>= 7)
    bytes[i] = static_cast<char>((length & 0x7f) | (i + 1 < start ? 0x80 : 0));
}

void Writer::Field(int number, double value) {
  Varint(number << 3 | kEightBytes);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

void Writer::Field(int number, const std::vector<int64_t>& values) {
  if (values.empty()) return;
  const size_t start = Open(number);
  for (const int64_t value : values) Varint(value);
  Close(start);
}

void Writer::Message(const Shape& shape) {
  Field(1, shape.element_type());
  Field(2, shape.dimensions());
  for (const Shape& element : shape.tuple_shapes()) Field(3, element);
}

void Writer::Message(const Literal& array) {
  Field(1, array.shape());
  if (array.shape().IsArray())
    Text(2, {reinterpret_cast<const char*>(array.data()),
             static_cast<size_t>(array.size_bytes())});
}

void Reader::Fail(std::string_view cause) { status.Update(Damaged(cause)); }

uint64_t Reader::Varint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes[0]);
    bytes.remove_prefix(1);
    value |= static_cast<uint64_t>(byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  Fail("a number has no end");
  return 0;
}

bool Reader::Next(std::string_view& bytes, Stored& stored) {
  if (bytes.empty() || !status.ok()) return false;
  const uint64_t tag = Varint(bytes);
  const uint64_t encoding = tag & 7;
  stored = {.number = tag >> 3, .has_bytes = encoding == kWithLength};
  if (encoding == kVarint) {
    stored.integer = Varint(bytes);
    return status.ok();
  }
  const uint64_t length = stored.has_bytes          ? Varint(bytes)
                          : encoding == kEightBytes ? 8
                          : encoding == kFourBytes  ? 4
                                                    : UINT64_MAX;
  if (length > bytes.size()) Fail("a field does not fit in its message");
  if (!status.ok()) return false;
  stored.bytes = bytes.substr(0, length);
  if (!stored.has_bytes) std::memcpy(&stored.integer, bytes.data(), length);
  bytes.remove_prefix(length);
  return true;
}

int64_t Reader::Integer(const Stored& stored) {
  if (stored.has_bytes) Fail("a number is stored as bytes");
  return static_cast<int64_t>(stored.integer);
}

std::string_view Reader::Bytes(const Stored& stored) {
  if (!stored.has_bytes) Fail("bytes are stored as a number");
  return stored.bytes;
}

void Reader::Field(const Stored& stored, PrimitiveType& type) {
  type = PrimitiveTypeFromName(Bytes(stored)).value_or(PrimitiveType::kInvalid);
  if (type == PrimitiveType::kInvalid) Fail("a type is unknown");
}

void Reader::Field(const Stored& stored, std::vector<int64_t>& values) {
  if (!stored.has_bytes) return values.push_back(Integer(stored));
  for (std::string_view rest = stored.bytes; !rest.empty();)
    values.push_back(static_cast<int64_t>(Varint(rest)));
}

void Reader::Message(std::string_view bytes, Shape& shape) {
  PrimitiveType type = PrimitiveType::kInvalid;
  IntList dimensions;
  std::vector<Shape> elements;
  for (Stored stored; Next(bytes, stored);) {
    if (stored.number == 1) Field(stored, type);
    if (stored.number == 2) Field(stored, dimensions);
    if (stored.number == 3) Field(stored, elements);
  }
  if (type == PrimitiveType::kInvalid) Fail("a shape has no type");
  if (std::ranges::any_of(dimensions, [](int64_t size) { return size < 0; }))
    Fail("a dimension is negative");
  if (!status.ok()) return;
  shape = type == PrimitiveType::kTuple
              ? Shape::Tuple(std::move(elements))
              : Shape(type, IsArrayType(type) ? dimensions : IntList());
  if (shape.ByteSize() == INT64_MAX) Fail("an array is too large");
}

void Reader::Message(std::string_view bytes, Literal& array) {
  Shape shape;
  std::string_view data;
  for (Stored stored; Next(bytes, stored);) {
    if (stored.number == 1) Field(stored, shape);
    if (stored.number == 2) data = Bytes(stored);
  }
  if (!status.ok() || shape.IsTuple() || shape.ByteSize() != std::ssize(data))
    return Fail("a constant's bytes do not suit its shape");
  absl::StatusOr<Literal> zeros = Literal::Zeros(shape);
  if (!zeros.ok()) return status.Update(zeros.status());
  array = *std::move(zeros);
  if (!data.empty())
    std::memcpy(array.mutable_data(), data.data(), data.size());
}

}  // namespace wire

}  // namespace xla_lite
