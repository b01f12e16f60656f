#include "parser/value_parser.h"

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "parser/scanner.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/layout_details.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/text_syntax.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/support/limits.h"
#include "xla_lite/support/suggestion.h"

namespace xla_lite {

namespace {

PrimitiveType ReadElementType(Scanner& s) {
  const size_t start = s.position();
  const std::string_view name = s.Word("an element type");
  const std::optional<PrimitiveType> type = PrimitiveTypeFromName(name);
  if (type && *type != PrimitiveType::kTuple &&
      *type != PrimitiveType::kInvalid)
    return *type;

  std::vector<std::string_view> names;
  for (int i = 1; IsArrayType(static_cast<PrimitiveType>(i)); ++i) {
    names.push_back(PrimitiveTypeName(static_cast<PrimitiveType>(i)));
  }
  s.FailAt(start, absl::StrCat("unknown element type '", name, "'",
                               DidYouMean(name, names)));
  return PrimitiveType::kF32;
}

LayoutDetails::Level ReadLevel(Scanner& s) {
  const std::string_view kind = s.PeekWord();
  if (kind != "D" && kind != "C" && kind != "S" && kind != "H") {
    s.FailExpected("D, C, S or H");
    return {};
  }
  s.Advance(1);
  return {.kind = kind[0], .unique = !s.Accept('+'), .ordered = !s.Accept('~')};
}

LayoutDetails ReadLayoutDetails(Scanner& s) {
  LayoutDetails details;
  const auto in_parentheses = [&s](auto& field, const auto& read) {
    s.Expect('(');
    field = read(s);
    s.Expect(')');
  };
  const auto integer = [](Scanner& scanner) { return scanner.Integer(); };
  if (s.AcceptWord("D"))
    s.List('(', ')', [&] { details.levels.push_back(ReadLevel(s)); });
  if (s.AcceptWord("T")) {
    do {
      IntList& tile = details.tiles.emplace_back();
      s.List('(', ')', [&] {
        tile.push_back(s.Accept('*') ? LayoutDetails::kCombinedDimension
                                     : s.Integer());
      });
    } while (s.Peek() == '(');
  }
  if (s.AcceptWord("L"))
    in_parentheses(details.tail_padding_alignment, integer);
  if (s.Accept('#')) in_parentheses(details.index_type, ReadElementType);
  if (s.Accept('*')) in_parentheses(details.pointer_type, ReadElementType);
  if (s.AcceptWord("E")) in_parentheses(details.element_size_in_bits, integer);
  if (s.AcceptWord("S")) in_parentheses(details.memory_space, integer);
  if (s.AcceptWord("SC")) {
    do {
      s.Expect('(');
      details.splits.push_back({s.Integer(), ReadIntegers(s, ':', ')')});
    } while (s.Peek() == '(');
  }
  if (s.AcceptWord("P")) in_parentheses(details.physical_shape, ReadShape);
  if (s.AcceptWord("M"))
    in_parentheses(details.dynamic_shape_prefix_bytes, integer);
  return details;
}

// `before_value` says that a literal follows, whose braces are no layout.
Shape ReadLeafShape(Scanner& s, bool before_value) {
  const size_t start = s.position();
  const PrimitiveType type = ReadElementType(s);
  IntList sizes;
  IntList dynamic;
  s.List('[', ']', [&] {
    const bool unbounded = s.Accept('?');
    if (unbounded || s.Accept("<=")) dynamic.push_back(std::ssize(sizes));
    sizes.push_back(unbounded ? Shape::kUnbounded : s.Integer());
  });
  Shape shape(type, sizes);
  if (shape.rank() <= kMaxRank) {
    for (const int64_t i : dynamic) shape.set_dynamic_dimension(i, true);
  }
  // After a signature, a brace opens the computation's body.
  if (s.Peek() == '{') {
    const char next = s.PeekAfter(1);
    if (next == ':' || (next == '}' && sizes.empty()) ||
        (absl::ascii_isdigit(next) &&
         (!before_value || s.PeekAfter(BracedLength(s.rest())) == '{'))) {
      Layout layout = ReadLayout(s);
      if (!layout.minor_to_major.empty() || layout.details != nullptr ||
          !sizes.empty()) {
        shape.set_layout(std::move(layout));
      }
    }
  }
  s.CheckAt(start, CheckLeafShape(shape));
  return s.ok() ? std::move(shape) : Shape::Token();
}

// Reads the elements of one array into `out` or, if that is null, only checks
// them.
class ArrayReader {
 public:
  ArrayReader(Scanner& s, const Shape& shape, std::byte* out)
      : s_(s),
        shape_(shape),
        type_(ComponentType(shape.element_type())),
        out_(out) {}

  void ReadDimension(int64_t dimension) {
    if (dimension == shape_.rank()) return ReadElement();
    const size_t start = s_.position();
    const int64_t size = shape_.dimension(dimension);
    s_.Expect('{');
    // An array without elements need not spell out its empty lists.
    if (dimension == 0 && shape_.ElementCount() == 0 && s_.Accept('}')) return;
    int64_t count = 0;
    for (; count < size && s_.ok() && s_.Peek() != '}'; ++count) {
      ReadDimension(dimension + 1);
      s_.Accept(',');
    }
    if (count == size && s_.Accept('}')) return;
    if (!s_.ok() || s_.AtEnd() || s_.Peek() == ')') return s_.Expect('}');
    s_.FailAt(
        count < size ? start : s_.position(),
        absl::StrCat("dimension ", dimension, " of ", shape_.ToString(false),
                     " has ", size, " elements, but this list has ",
                     count < size ? absl::StrCat(count) : "more"));
  }

 private:
  void ReadElement() {
    if (IsComplex(shape_.element_type())) {
      s_.Expect('(');
      Store(FloatBits());
      s_.Expect(',');
      Store(FloatBits());
      s_.Expect(')');
    } else if (type_ == PrimitiveType::kPred) {
      Store(PredBit() ? 1 : 0);
    } else {
      Store(IsFloat(type_) ? FloatBits() : IntegerBits());
    }
  }

  void Store(uint64_t bits) {
    if (out_ == nullptr) return;
    std::memcpy(out_, &bits, width_);  // Hosts are little-endian.
    out_ += width_;
  }

  bool PredBit() {
    if (s_.AcceptWord("true")) return true;
    if (s_.AcceptWord("false")) return false;
    if (!absl::ascii_isdigit(s_.Peek())) s_.FailExpected("true or false");
    return s_.Integer() != 0;
  }

  void FailRange(size_t start, std::string_view text, std::string_view range) {
    s_.FailAt(start, absl::StrCat(text, " is out of range for ",
                                  PrimitiveTypeName(type_), range));
  }

  uint64_t IntegerBits() {
    const size_t start = s_.position();
    const std::string_view text = s_.NumberText();
    std::string_view digits = text;
    const bool negative = absl::ConsumePrefix(&digits, "-");
    uint64_t magnitude = 0;
    const auto [end, error] = std::from_chars(
        digits.data(), digits.data() + digits.size(), magnitude);
    if (digits.empty() || end != digits.data() + digits.size()) {
      s_.FailAt(start, absl::StrCat("expected an integer, found '", text, "'"));
    }
    const uint64_t mask = ~uint64_t{0} >> (64 - BitWidth(type_));
    const uint64_t most = IsSignedInteger(type_) ? mask >> 1 : mask;
    const uint64_t least = IsSignedInteger(type_) ? most + 1 : 0;
    // XLA lets a u64 be written as the s64 with the same bits.
    const uint64_t most_negative =
        type_ == PrimitiveType::kU64 ? uint64_t{1} << 63 : least;
    if (error != std::errc() || magnitude > (negative ? most_negative : most)) {
      FailRange(start, text,
                absl::StrCat(", which holds ", least == 0 ? "" : "-", least,
                             " to ", most));
    }
    return (negative ? 0 - magnitude : magnitude) & mask;
  }

  uint64_t FloatBits() {
    const size_t start = s_.position();
    const std::string_view text = s_.rest();
    const double value = s_.Double();
    if (std::isnan(value) && s_.Accept('('))
      return NanBits(start, std::signbit(value));
    const uint64_t bits = EncodeFloat(type_, value);
    if (std::isfinite(value) && !std::isfinite(DecodeFloat(type_, bits))) {
      FailRange(
          start, text.substr(0, text.find_first_of(",)} \t\n/")),
          absl::StrCat(", whose largest value is ", LargestFinite(type_)));
    }
    return bits;
  }

  // The rest of `nan(0x7)`, which gives the bits of the mantissa.
  uint64_t NanBits(size_t start, bool negative) {
    std::string_view digits = s_.NumberText();
    s_.Expect(')');
    const bool hex = absl::ConsumePrefix(&digits, "0x");
    uint64_t payload = 0;
    const char* end =
        std::from_chars(digits.data(), digits.data() + digits.size(), payload,
                        16)
            .ptr;
    const FloatFormat format = FloatFormatOf(type_);
    if (!hex || end != digits.data() + digits.size() || payload == 0 ||
        format.specials != FloatFormat::Specials::kIeee ||
        payload >> format.mantissa_bits != 0) {
      s_.FailAt(start, absl::StrCat(PrimitiveTypeName(type_),
                                    " has no NaN with this payload"));
    }
    return EncodeFloat(type_, negative ? -INFINITY : INFINITY) | payload;
  }

  Scanner& s_;
  const Shape& shape_;
  const PrimitiveType type_;  // For a complex type, that of its parts.
  const int width_ = ByteWidth(type_);
  std::byte* out_;
};

std::optional<Literal> ReadTupleLiteral(Scanner& s, const Shape& shape,
                                        bool& first_element_only) {
  const size_t start = s.position();
  std::vector<Literal> elements;
  bool elided = false;
  const auto fail = [&](size_t position, std::string_view count) {
    s.FailAt(position,
             absl::StrCat(shape.ToString(false), " has ", shape.tuple_size(),
                          " elements, but this tuple has ", count));
  };
  s.List('(', ')', [&] {
    if (std::ssize(elements) == shape.tuple_size())
      return fail(s.position(), "more");
    std::optional<Literal> element = ReadLiteral(
        s, shape.tuple_shape(std::ssize(elements)), first_element_only);
    elided |= !element;
    elements.push_back(std::move(element).value_or(Literal()));
  });
  if (std::ssize(elements) != shape.tuple_size())
    fail(start, absl::StrCat(elements.size()));
  if (elided || !s.ok()) return std::nullopt;
  return Literal::Tuple(std::move(elements));
}

}  // namespace

IntList ReadIntegers(Scanner& s, char open, char close) {
  IntList values;
  s.List(open, close, [&] { values.push_back(s.Integer()); });
  return values;
}

bool AtShape(const Scanner& s) {
  const std::string_view word = s.PeekWord();
  if (word.empty()) return s.Peek() == '(';
  const char next = s.PeekAfter(word.size());
  return next == '[' || (next == '(' && word == "b");
}

Shape ReadShape(Scanner& s) {
  const Scanner::Nested nested(s);
  if (s.AcceptWord("b")) {
    s.Expect('(');
    const size_t start = s.position();
    Shape array = ReadLeafShape(s, /*before_value=*/false);
    if (!array.IsArray()) s.FailAt(start, "a buffer must hold an array");
    s.Expect(')');
    SetIsBuffer(array, true);
    return array;
  }
  if (s.Peek() != '(') return ReadLeafShape(s, /*before_value=*/false);
  std::vector<Shape> elements;
  s.List('(', ')', [&] { elements.push_back(ReadShape(s)); });
  return Shape::Tuple(std::move(elements));
}

Layout ReadLayout(Scanner& s) {
  Layout layout;
  s.Expect('{');
  if (s.Peek() != ':' && s.Peek() != '}') {
    do {
      layout.minor_to_major.push_back(s.Integer());
    } while (s.Accept(','));
  }
  if (s.Accept(':')) {
    LayoutDetails details = ReadLayoutDetails(s);
    if (details != LayoutDetails())
      layout.details = std::make_shared<LayoutDetails>(std::move(details));
  }
  s.Expect('}');
  return layout;
}

std::optional<Literal> ReadLiteral(Scanner& s, const Shape& shape,
                                   bool& first_element_only) {
  const size_t start = s.position();
  if (s.Peek() == '{' && s.PeekAfter(1) == '.') {
    const std::string_view inside =
        absl::StripLeadingAsciiWhitespace(s.rest().substr(1));
    if (inside.starts_with("...")) {
      s.Expect('{');
      s.Expect("...");
      s.Expect('}');
      return std::nullopt;
    }
  }
  if (shape.IsTuple()) return ReadTupleLiteral(s, shape, first_element_only);
  if (!shape.IsArray() || Contains(shape.dimensions(), Shape::kUnbounded)) {
    s.FailAt(start, absl::StrCat("a constant cannot have the shape ",
                                 shape.ToString(false)));
  }
  if (!s.ok()) return std::nullopt;
  // XLA takes a lone number for the first element, and zeros for the others.
  const bool first_only = s.Peek() != '{' && !IsComplex(shape.element_type()) &&
                          shape.ElementCount() > 0 &&
                          shape.ByteSize() <= kMaxImpliedConstantBytes;
  if (!first_only && shape.ElementCount() > std::ssize(s.rest())) {
    // The text is too short to be right: find out where, without the memory.
    ArrayReader(s, shape, nullptr).ReadDimension(0);
    return std::nullopt;
  }
  absl::StatusOr<Literal> literal = Literal::Zeros(shape);
  s.CheckAt(start, literal.status());
  if (!literal.ok()) return std::nullopt;
  ArrayReader(s, shape, literal->mutable_data())
      .ReadDimension(first_only ? shape.rank() : 0);
  first_element_only |=
      first_only && shape.ElementCount() > 1 && literal->GetDouble(0) != 0;
  return *std::move(literal);
}

Literal ReadTypedLiteral(Scanner& s) {
  const Scanner::Nested nested(s);
  if (s.Peek() == '(') {
    std::vector<Literal> elements;
    s.List('(', ')', [&] { elements.push_back(ReadTypedLiteral(s)); });
    return Literal::Tuple(std::move(elements));
  }
  return ReadWholeLiteral(s, ReadLeafShape(s, /*before_value=*/true));
}

Literal ReadWholeLiteral(Scanner& s, const Shape& shape) {
  const size_t start = s.position();
  bool first_element_only = false;
  std::optional<Literal> literal = ReadLiteral(s, shape, first_element_only);
  if (first_element_only)
    s.FailAt(start,
             absl::StrCat("expected all elements of ", shape.ToString(false),
                          " in braces, found one number"));
  if (!literal)
    s.FailAt(start, "only the value of a constant instruction may be elided");
  return std::move(literal).value_or(Literal());
}

}  // namespace xla_lite
