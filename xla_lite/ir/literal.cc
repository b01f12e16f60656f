#include "xla_lite/ir/literal.h"

#include <sys/mman.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

// Kernels that stride through a large array would otherwise keep missing the
// TLB.
void AskForHugePages([[maybe_unused]] void* block,
                     [[maybe_unused]] size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t skip = -reinterpret_cast<uintptr_t>(block) % kHugePage;
  if (size >= skip + kHugePage)
    madvise(static_cast<char*>(block) + skip,
            (size - skip) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

// Zeroed and aligned, or null. calloc gets large blocks zeroed for free.
std::shared_ptr<std::byte> Allocate(int64_t size) {
  void* block = std::calloc(static_cast<size_t>(size) + Literal::kAlignment, 1);
  if (block == nullptr) return nullptr;
  AskForHugePages(block, size);
  const size_t skip = -reinterpret_cast<uintptr_t>(block) % Literal::kAlignment;
  return {static_cast<std::byte*>(block) + skip,
          [block](std::byte*) { std::free(block); }};
}

uint64_t LowMask(int bits) {
  return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
}

// The fewest digits that read back as `bits`.
std::string FloatToString(PrimitiveType type, uint64_t bits) {
  const double value = DecodeFloat(type, bits);
  if (std::isnan(value)) {
    const FloatFormat format = FloatFormatOf(type);
    const char* name = std::signbit(value) ? "-nan" : "nan";
    if (format.specials != FloatFormat::Specials::kIeee) return name;
    const uint64_t payload = bits & LowMask(format.mantissa_bits);
    if (payload == uint64_t{1} << (format.mantissa_bits - 1)) return name;
    return absl::StrCat(name, "(0x", absl::Hex(payload), ")");
  }
  char text[32];
  char* const limit = text + sizeof(text);
  constexpr auto kGeneral = std::chars_format::general;
  if (type == PrimitiveType::kF64)
    return {text, std::to_chars(text, limit, value, kGeneral).ptr};
  if (type == PrimitiveType::kF32)
    return {
        text,
        std::to_chars(text, limit, static_cast<float>(value), kGeneral).ptr};
  // Starts with enough digits to spell a small whole number in full.
  const double magnitude = std::abs(value);
  for (int digits = magnitude >= 1 && magnitude < 1e6
                        ? static_cast<int>(std::log10(magnitude)) + 1
                        : 1;
       ; ++digits) {
    char* end = std::to_chars(text, limit, value, kGeneral, digits).ptr;
    double reread = 0;
    std::from_chars(text, end, reread);
    const bool in_range = std::abs(reread) <= LargestFinite(type);
    if (reread == value || (in_range && EncodeFloat(type, reread) == bits))
      return {text, end};
  }
}

void AppendElements(const Literal& literal, int64_t dimension, int64_t& next,
                    std::string& out) {
  const Shape& shape = literal.shape();
  if (dimension == shape.rank()) {
    out += literal.ElementToString(next++);
    return;
  }
  const bool spaced =
      dimension + 1 < shape.rank() && shape.dimension(dimension) > 0;
  out += spaced ? "{ " : "{";
  for (int64_t i = 0; i < shape.dimension(dimension); ++i) {
    if (i > 0) out += ", ";
    AppendElements(literal, dimension + 1, next, out);
  }
  out += spaced ? " }" : "}";
}

// XLA writes f32[2,0] as `{ {}, {} }`, which for f32[1099511627776,0] is
// terabytes of text about no data.
bool HasTooManyEmptyLists(const Shape& shape) {
  constexpr int64_t kMaxEmptyLists = 1 << 12;
  const IntSpan sizes = shape.dimensions();
  const int64_t empty = IndexOf(sizes, 0);
  return empty >= 0 &&
         Shape(shape.element_type(), sizes.first(empty)).ElementCount() >
             kMaxEmptyLists;
}

Literal TakeLeaves(const Shape& shape, const Literal*& next) {
  if (!shape.IsTuple()) return *next++;
  std::vector<Literal> elements;
  for (const Shape& element : shape.tuple_shapes())
    elements.push_back(TakeLeaves(element, next));
  return Literal::Tuple(std::move(elements));
}

}  // namespace

Literal::Literal() : shape_(Shape::Tuple({})) {}

absl::StatusOr<Literal> Literal::Zeros(const Shape& shape) {
  if (shape.IsTuple()) {
    std::vector<Literal> elements;
    for (const Shape& element : shape.tuple_shapes()) {
      XL_ASSIGN_OR_RETURN(elements.emplace_back(), Zeros(element));
    }
    return Tuple(std::move(elements));
  }
  Literal result;
  result.shape_ = shape;
  if (shape.ByteSize() >= 0) result.bytes_ = Allocate(shape.ByteSize());
  if (result.bytes_ == nullptr) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "out of memory for an array of shape ", shape.ToString(false)));
  }
  return result;
}

Literal Literal::Tuple(std::vector<Literal> elements) {
  std::vector<Shape> shapes;
  shapes.reserve(elements.size());
  for (const Literal& element : elements) shapes.push_back(element.shape());
  Literal result;
  result.shape_ = Shape::Tuple(std::move(shapes));
  result.elements_ =
      std::make_shared<const std::vector<Literal>>(std::move(elements));
  return result;
}

Literal Literal::Scalar(PrimitiveType type, double value) {
  Literal result = Zeros(Shape::Scalar(type)).value();
  result.SetDouble(0, value);
  return result;
}

Literal Literal::IntegerScalar(PrimitiveType type, int64_t value) {
  Literal result = Zeros(Shape::Scalar(type)).value();
  result.SetInteger(0, value);
  return result;
}

Literal Literal::FromBytes(const Shape& shape, const void* bytes, size_t size) {
  if (static_cast<int64_t>(size) != shape.ByteSize())
    std::abort();  // The caller's bug.
  Literal result = Zeros(shape).value();
  if (size > 0) std::memcpy(result.bytes_.get(), bytes, size);
  return result;
}

std::byte* Literal::mutable_data() {
  if (bytes_.use_count() > 1) *this = FromBytes(shape_, data(), size_bytes());
  return bytes_.get();
}

uint64_t Literal::GetBits(int64_t i) const {
  switch (ByteWidth(shape_.element_type())) {
    case 1:
      return reinterpret_cast<const uint8_t*>(data())[i] &
             LowMask(BitWidth(shape_.element_type()));
    case 2:
      return reinterpret_cast<const uint16_t*>(data())[i];
    case 4: {
      uint32_t bits;
      std::memcpy(&bits, data() + 4 * i, 4);
      return bits;
    }
    default: {
      uint64_t bits;
      std::memcpy(&bits, data() + 8 * i, 8);
      return bits;
    }
  }
}

void Literal::SetBits(int64_t i, uint64_t bits) {
  const PrimitiveType type = shape_.element_type();
  const int width = ByteWidth(type);
  bits &= LowMask(BitWidth(type));
  std::memcpy(mutable_data() + i * width, &bits,
              std::min(width, 8));  // Little-endian.
}

int64_t Literal::GetInteger(int64_t i) const {
  const PrimitiveType type = shape_.element_type();
  const int unused = IsSignedInteger(type) ? 64 - BitWidth(type) : 0;
  return static_cast<int64_t>(GetBits(i) << unused) >> unused;
}

void Literal::SetInteger(int64_t i, int64_t value) {
  const PrimitiveType type = shape_.element_type();
  if (IsInteger(type)) return SetBits(i, value);
  // Going through double would round twice.
  const bool single = ComponentType(type) == PrimitiveType::kF32;
  SetDouble(i, single ? static_cast<double>(static_cast<float>(value))
                      : static_cast<double>(value));
}

double Literal::GetDouble(int64_t i) const {
  const PrimitiveType type = shape_.element_type();
  if (IsFloat(type)) return DecodeFloat(type, GetBits(i));
  if (IsComplex(type)) return GetComplex(i).real();
  return IsSignedInteger(type) ? static_cast<double>(GetInteger(i))
                               : static_cast<double>(GetBits(i));
}

void Literal::SetDouble(int64_t i, double value) {
  const PrimitiveType type = shape_.element_type();
  if (IsFloat(type)) return SetBits(i, EncodeFloat(type, value));
  if (IsComplex(type)) return SetComplex(i, value);
  if (type == PrimitiveType::kPred) return SetBits(i, value != 0);
  if (std::isnan(value)) return SetBits(i, 0);
  const bool is_signed = IsSignedInteger(type);
  const int magnitude_bits = BitWidth(type) - (is_signed ? 1 : 0);
  const double limit = std::ldexp(1.0, magnitude_bits);
  if (value >= limit) return SetBits(i, LowMask(magnitude_bits));
  SetBits(i, is_signed ? static_cast<uint64_t>(
                             static_cast<int64_t>(std::max(value, -limit)))
                       : static_cast<uint64_t>(std::max(value, 0.0)));
}

std::complex<double> Literal::GetComplex(int64_t i) const {
  switch (shape_.element_type()) {
    case PrimitiveType::kC64:
      return reinterpret_cast<const std::complex<float>*>(data())[i];
    case PrimitiveType::kC128:
      return reinterpret_cast<const std::complex<double>*>(data())[i];
    default:
      return GetDouble(i);
  }
}

void Literal::SetComplex(int64_t i, std::complex<double> value) {
  if (shape_.element_type() == PrimitiveType::kC64) {
    reinterpret_cast<std::complex<float>*>(mutable_data())[i] =
        std::complex<float>(value);
  } else if (shape_.element_type() == PrimitiveType::kC128) {
    reinterpret_cast<std::complex<double>*>(mutable_data())[i] = value;
  } else {
    SetDouble(i, value.real());
  }
}

bool Literal::IsSplat() const {
  if (!shape_.IsArray() || size_bytes() == 0) return false;
  const int width = ByteWidth(shape_.element_type());
  return std::memcmp(data(), data() + width, size_bytes() - width) == 0;
}

Literal Literal::Element(int64_t i) const {
  const int width = ByteWidth(shape_.element_type());
  return FromBytes(Shape::Scalar(shape_.element_type()), data() + i * width,
                   width);
}

Literal Literal::Reinterpret(const Shape& shape) const {
  Literal result = *this;
  result.shape_ = shape;
  return result;
}

absl::Span<const Literal> Literal::tuple_elements() const {
  return elements_ ? absl::MakeConstSpan(*elements_)
                   : absl::Span<const Literal>();
}

std::vector<Literal> Literal::Leaves() const {
  if (!shape_.IsTuple()) return {*this};
  std::vector<Literal> leaves;
  for (const Literal& element : tuple_elements()) {
    for (Literal& leaf : element.Leaves()) leaves.push_back(std::move(leaf));
  }
  return leaves;
}

Literal Literal::FromLeaves(const Shape& shape,
                            absl::Span<const Literal> leaves) {
  const Literal* next = leaves.data();
  return TakeLeaves(shape, next);
}

std::string Literal::ToString() const {
  if (shape_.IsTuple()) {
    std::string out = "(";
    for (const Literal& element : tuple_elements())
      absl::StrAppend(&out, out.size() > 1 ? ", " : "", element.ToString());
    return out + ")";
  }
  if (!shape_.IsArray())
    return std::string(PrimitiveTypeName(shape_.element_type()));
  if (HasTooManyEmptyLists(shape_)) return "{}";
  std::string out;
  int64_t next = 0;
  AppendElements(*this, 0, next, out);
  return out;
}

std::string Literal::ElementToString(int64_t i) const {
  const PrimitiveType type = shape_.element_type();
  if (type == PrimitiveType::kPred) return GetBits(i) != 0 ? "true" : "false";
  if (IsSignedInteger(type)) return absl::StrCat(GetInteger(i));
  if (IsUnsignedInteger(type)) return absl::StrCat(GetBits(i));
  if (IsFloat(type)) return FloatToString(type, GetBits(i));
  const Literal parts =
      Reinterpret(Shape(ComponentType(type), {shape_.ElementCount(), 2}));
  return absl::StrCat("(", parts.ElementToString(2 * i), ", ",
                      parts.ElementToString(2 * i + 1), ")");
}

size_t Literal::Hash() const {
  size_t hash = shape_.Hash();
  for (const Literal& element : tuple_elements())
    hash = absl::HashOf(hash, element.Hash());
  if (!shape_.IsArray()) return hash;
  return absl::HashOf(
      hash,
      std::string_view(reinterpret_cast<const char*>(data()), size_bytes()));
}

bool operator==(const Literal& a, const Literal& b) {
  if (!a.shape_.Compatible(b.shape_)) return false;
  if (!a.shape_.IsArray()) return a.tuple_elements() == b.tuple_elements();
  return a.data() == b.data() ||
         std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

std::ostream& operator<<(std::ostream& out, const Literal& literal) {
  return out << literal.shape().ToString(false) << ' ' << literal.ToString();
}

}  // namespace xla_lite
