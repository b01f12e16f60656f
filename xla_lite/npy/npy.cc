#include "xla_lite/npy/npy.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr char kHostOrder = std::endian::native == std::endian::big ? '>' : '<';

struct Header {
  char byte_order = '|';
  std::string_view code;  // The dtype's kind and width, such as "f4".
  bool fortran_order = false;
  IntList dimensions;
};

std::string TypeCode(PrimitiveType type) {
  char kind = 'V';
  if (type == PrimitiveType::kPred) kind = 'b';
  if (IsSignedInteger(type) && BitWidth(type) >= 8) kind = 'i';
  if (IsUnsignedInteger(type) && BitWidth(type) >= 8) kind = 'u';
  if (IsFloat(type) && BitWidth(type) >= 16 && type != PrimitiveType::kBF16) {
    kind = 'f';
  }
  if (IsComplex(type)) kind = 'c';
  return kind + std::to_string(ByteWidth(type));
}

// What numpy calls the dtype: "float32" for "f4".
std::string DtypeName(std::string_view code) {
  if (code == "b1") return "bool";
  constexpr std::string_view kKinds = "iufcV";
  constexpr const char* kNames[] = {"int", "uint", "float", "complex", "void"};
  const size_t kind = code.empty() ? kKinds.npos : kKinds.find(code[0]);
  uint16_t width = 0;
  if (kind != kKinds.npos) {
    std::from_chars(code.data() + 1, code.data() + code.size(), width);
  }
  if (width == 0) return "'" + absl::CHexEscape(code.substr(0, 16)) + "'";
  return kNames[kind] + std::to_string(8 * width);
}

// Reads the Python dictionary that describes the array:
// {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
class HeaderReader {
 public:
  explicit HeaderReader(std::string_view text) : rest_(text) {}

  absl::StatusOr<Header> Read() {
    constexpr const char* kMalformed = "the .npy header is malformed";
    std::optional<std::string_view> dtype;
    std::optional<bool> fortran_order;
    std::optional<IntList> dimensions;
    XL_REQUIRE(Take("{"), kMalformed);
    while (!Take("}")) {
      const std::optional<std::string_view> key = TakeString();
      XL_REQUIRE(Take(":"), kMalformed);
      if (key == "descr") {
        XL_REQUIRE(!Take("["), "structured dtypes are not supported");
        dtype = TakeString();
      } else if (key == "fortran_order") {
        fortran_order = Take("True");
        XL_REQUIRE(*fortran_order || Take("False"), kMalformed);
      } else {
        XL_REQUIRE(key == "shape", kMalformed);
        dimensions = TakeTuple();
      }
      Take(",");
    }
    XL_REQUIRE(dtype && dtype->size() >= 2 && fortran_order && dimensions,
               kMalformed);
    return Header{(*dtype)[0], dtype->substr(1), *fortran_order, *dimensions};
  }

 private:
  bool Take(std::string_view token) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::optional<std::string_view> TakeString() {
    const char quote = Take("'") ? '\'' : Take("\"") ? '"' : '\0';
    const size_t end = rest_.find(quote);
    if (quote == '\0' || end == rest_.npos) return std::nullopt;
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::optional<IntList> TakeTuple() {
    if (!Take("(")) return std::nullopt;
    IntList values;
    while (!Take(")")) {
      const auto [end, error] = std::from_chars(
          rest_.data(), rest_.data() + rest_.size(), values.emplace_back());
      if (error != std::errc()) return std::nullopt;
      rest_.remove_prefix(end - rest_.data());
      Take("L");  // From Python 2.
      Take(",");
    }
    return values;
  }

  std::string_view rest_;
};

// Leaves `bytes` at the data.
absl::StatusOr<Header> TakeHeader(std::string_view& bytes) {
  XL_REQUIRE(IsNpy(bytes), "not a .npy file");
  XL_REQUIRE(bytes.size() >= 12, "the .npy header is cut short");
  const int version = static_cast<uint8_t>(bytes[6]);
  XL_REQUIRE(version >= 1 && version <= 3, "unknown .npy version ", version);
  const size_t start = version == 1 ? 10 : 12;
  size_t length = 0;
  for (size_t i = start; i-- > 8;) {
    length = length << 8 | static_cast<uint8_t>(bytes[i]);
  }
  XL_REQUIRE(start + length <= kMaxNpyHeaderBytes,
             "the .npy header is longer than ", kMaxNpyHeaderBytes, " bytes");
  XL_REQUIRE(start + length <= bytes.size(), "the .npy header is cut short");
  const std::string_view text = bytes.substr(start, length);
  bytes.remove_prefix(start + length);
  return HeaderReader(text).Read();
}

absl::Status CheckHeader(const Header& header, const Shape& expected) {
  const std::string code = TypeCode(expected.element_type());
  // Alone among its types, ml_dtypes calls this one a float.
  const bool is_e5m2 =
      header.code == "f1" && expected.element_type() == PrimitiveType::kF8E5M2;
  XL_REQUIRE(header.code == code || is_e5m2, "expected ", expected,
             ", which is dtype ", DtypeName(code), ", got dtype ",
             DtypeName(header.code));
  XL_REQUIRE(header.dimensions == expected.dimensions(), "expected ", expected,
             ", got ", Shape(expected.element_type(), header.dimensions));
  return absl::OkStatus();
}

void CopyFromFortranOrder(const char* from, Literal& to) {
  const IntList& sizes = to.shape().dimensions();
  const int64_t width = ByteWidth(to.shape().element_type());
  IntList strides = RowMajorStrides(IntList(sizes.rbegin(), sizes.rend()));
  std::reverse(strides.begin(), strides.end());
  IntList index(sizes.size());
  std::byte* next = to.mutable_data();
  do {
    int64_t offset = 0;
    for (size_t i = 0; i < index.size(); ++i) offset += index[i] * strides[i];
    std::memcpy(next, from + offset * width, width);
    next += width;
  } while (NextIndex(sizes, index));
}

void SwapByteOrder(Literal& array) {
  const int width = ByteWidth(ComponentType(array.shape().element_type()));
  const absl::Span<uint8_t> bytes = array.mutable_values<uint8_t>();
  for (size_t i = 0; i < bytes.size(); i += width) {
    std::reverse(&bytes[i], &bytes[i] + width);
  }
}

// Kernels rely on the bits of a byte that its element does not use being zero.
void ClearSpareBits(Literal& array) {
  const PrimitiveType type = array.shape().element_type();
  const int mask = (1 << BitWidth(type)) - 1;
  for (uint8_t& byte : array.mutable_values<uint8_t>()) {
    byte = type == PrimitiveType::kPred ? byte != 0 : byte & mask;
  }
}

}  // namespace

bool IsNpy(std::string_view bytes) { return bytes.starts_with(kMagic); }

absl::StatusOr<Literal> DecodeNpy(std::string_view bytes,
                                  const Shape& declared) {
  XL_REQUIRE(declared.IsArray(), "a .npy file cannot hold ", declared);
  XL_ASSIGN_OR_RETURN(const Header header, TakeHeader(bytes));
  IntList sizes = declared.dimensions();
  for (size_t i = 0;
       i < sizes.size() && sizes.size() == header.dimensions.size(); ++i) {
    if (sizes[i] == Shape::kUnbounded) sizes[i] = header.dimensions[i];
  }
  const Shape expected = sizes == declared.dimensions()
                             ? declared
                             : Shape(declared.element_type(), sizes);
  XL_RETURN_IF_ERROR(CheckHeader(header, expected));
  const int64_t size = static_cast<int64_t>(bytes.size());
  XL_REQUIRE(size >= expected.ByteSize(), "the data is cut short: expected ",
             expected.ByteSize(), " bytes, got ", size);
  XL_REQUIRE(size == expected.ByteSize(), "there is more than the ",
             expected.ByteSize(), " bytes of data that the header describes");
  XL_ASSIGN_OR_RETURN(Literal array, Literal::Zeros(expected));
  if (size == 0) return array;
  if (header.fortran_order) {
    CopyFromFortranOrder(bytes.data(), array);
  } else {
    std::memcpy(array.mutable_data(), bytes.data(), size);
  }
  if (header.byte_order == (kHostOrder == '<' ? '>' : '<'))
    SwapByteOrder(array);
  if (BitWidth(expected.element_type()) < 8) ClearSpareBits(array);
  return array;
}

std::string EncodeNpy(const Literal& array) {
  const Shape& shape = array.shape();
  const std::string code = TypeCode(shape.element_type());
  const bool has_order = code[0] != 'V' && ByteWidth(shape.element_type()) > 1;
  std::string text = "{'descr': '";
  text += (has_order ? kHostOrder : '|') + code;
  text += "', 'fortran_order': False, 'shape': (";
  for (int64_t i = 0; i < shape.rank(); ++i) {
    text += (i > 0 ? ", " : "") + std::to_string(shape.dimension(i));
  }
  text += shape.rank() == 1 ? ",), }" : "), }";
  // Version 1.0 has 10 bytes before the text, and aligns the data to 64.
  const int64_t length = RoundUp(10 + std::ssize(text) + 1, 64) - 10;
  text.resize(length - 1, ' ');
  text += '\n';

  std::string bytes(kMagic);
  bytes += {1, 0, static_cast<char>(length), static_cast<char>(length >> 8)};
  bytes += text;
  bytes.append(reinterpret_cast<const char*>(array.data()), array.size_bytes());
  return bytes;
}

}  // namespace xla_lite
