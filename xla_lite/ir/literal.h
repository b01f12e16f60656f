#ifndef XLA_LITE_IR_LITERAL_H_
#define XLA_LITE_IR_LITERAL_H_

#include <complex>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// A value: an array, a tuple of literals, or a token.
//
//   Literal m = Literal::Array<float>(PrimitiveType::kF32, {2}, {1.5f, 2});
//   m.GetDouble(1);  // 2
//
// Elements are always in row-major order, whatever layout the shape names, and
// take ByteWidth(type) bytes each. Copies share their bytes until one is
// changed, so passing a literal by value is cheap.
class Literal {
 public:
  static constexpr size_t kAlignment = 64;

  // The empty tuple.
  Literal();

  // All bits zero. Fails if the memory cannot be had.
  static absl::StatusOr<Literal> Zeros(const Shape& shape);
  static Literal Tuple(std::vector<Literal> elements);
  // A scalar of any array type, set as by SetDouble or SetInteger.
  static Literal Scalar(PrimitiveType type, double value);
  static Literal IntegerScalar(PrimitiveType type, int64_t value);
  // For small arrays written out in code. T must have the width of `type`, and
  // `values` as many elements as the shape.
  template <typename T>
  static Literal Array(PrimitiveType type, IntSpan dimensions,
                       absl::Span<const T> values) {
    return FromBytes(Shape(type, dimensions), values.data(),
                     values.size() * sizeof(T));
  }

  const Shape& shape() const { return shape_; }

  // The bytes of an array, aligned to kAlignment.
  const std::byte* data() const { return bytes_.get(); }
  std::byte* mutable_data();
  int64_t size_bytes() const { return shape_.ByteSize(); }
  template <typename T>
  absl::Span<const T> values() const {
    return {reinterpret_cast<const T*>(data()), size_bytes() / sizeof(T)};
  }
  template <typename T>
  absl::Span<T> mutable_values() {
    return {reinterpret_cast<T*>(mutable_data()), size_bytes() / sizeof(T)};
  }

  // Element `i` in row-major order, for arrays of any type.
  // The raw bits, zero-extended. Not for c128.
  uint64_t GetBits(int64_t i) const;
  void SetBits(int64_t i, uint64_t bits);
  // Signed types are sign-extended and u64 wraps. For pred and integers.
  int64_t GetInteger(int64_t i) const;
  // Integers wrap and floats round.
  void SetInteger(int64_t i, int64_t value);
  // Of a complex number, the real part.
  double GetDouble(int64_t i) const;
  // Converts as `convert` does: floats round, integers truncate and saturate.
  void SetDouble(int64_t i, double value);
  std::complex<double> GetComplex(int64_t i) const;
  void SetComplex(int64_t i, std::complex<double> value);

  // Whether this is an array with at least one element, all with equal bits.
  bool IsSplat() const;
  // Element `i` as a scalar.
  Literal Element(int64_t i) const;
  // The same bytes under another array shape of the same size.
  Literal Reinterpret(const Shape& shape) const;

  absl::Span<const Literal> tuple_elements() const;
  // The parts that are not tuples, depth first, and the inverse.
  std::vector<Literal> Leaves() const;
  static Literal FromLeaves(const Shape& shape,
                            absl::Span<const Literal> leaves);

  // The value as HLO text spells it, without the shape: `{ {1, 2}, {3, 4} }`.
  // Floats get the fewest digits that read back to the same bits.
  std::string ToString() const;
  std::string ElementToString(int64_t i) const;

  size_t Hash() const;
  // Compares bits, so NaN equals itself and -0 differs from 0. Ignores layouts.
  friend bool operator==(const Literal& a, const Literal& b);
  // The shape and then the value.
  friend std::ostream& operator<<(std::ostream& out, const Literal& literal);

 private:
  static Literal FromBytes(const Shape& shape, const void* bytes, size_t size);

  Shape shape_;
  std::shared_ptr<std::byte> bytes_;
  std::shared_ptr<const std::vector<Literal>> elements_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_IR_LITERAL_H_
