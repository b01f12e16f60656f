#ifndef XLA_LITE_IR_SHAPE_H_
#define XLA_LITE_IR_SHAPE_H_

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite {

using IntList = std::vector<int64_t>;
using IntSpan = absl::Span<const int64_t>;

// The path of tuple indices that leads to a part of a shape.
using ShapeIndex = IntList;

// The parts of a layout that only accelerators use: tiles, memory space and so
// on. See layout_details.h.
struct LayoutDetails;

// How an array is laid out in memory. It never changes an array's value, and
// only `bitcast` can observe it.
struct Layout {
  IntList minor_to_major;
  std::shared_ptr<const LayoutDetails> details;  // Null if there are none.

  static Layout RowMajor(int64_t rank);
  bool IsRowMajor() const;

  friend bool operator==(const Layout& a, const Layout& b);
};

// The type of an HLO value: an array, a tuple of shapes, or a token.
//
//   Shape matrix(PrimitiveType::kF32, {2, 3});
//   Shape::Tuple({matrix, Shape::Token()}).ToString();  // (f32[2,3], token[])
//
// An array need not have a layout; where one matters, none means row-major.
class Shape {
 public:
  // The size of a dynamic dimension that has no bound: `f32[?]`.
  static constexpr int64_t kUnbounded = INT64_MIN;

  Shape();
  Shape(PrimitiveType element_type, IntSpan dimensions);
  Shape(const Shape&);
  Shape(Shape&&) noexcept;
  Shape& operator=(const Shape&);
  Shape& operator=(Shape&&) noexcept;
  ~Shape();

  static Shape Scalar(PrimitiveType element_type);
  static Shape Tuple(std::vector<Shape> elements);
  static Shape Token();

  PrimitiveType element_type() const { return element_type_; }
  bool IsArray() const { return IsArrayType(element_type_); }
  bool IsTuple() const { return element_type_ == PrimitiveType::kTuple; }
  bool IsToken() const { return element_type_ == PrimitiveType::kToken; }
  bool IsScalar() const { return IsArray() && dimensions_.empty(); }

  int64_t rank() const { return static_cast<int64_t>(dimensions_.size()); }
  const IntList& dimensions() const { return dimensions_; }
  int64_t dimension(int64_t i) const { return dimensions_[i]; }
  // The product of the dimensions, saturating at INT64_MAX.
  int64_t ElementCount() const;
  // The bytes of all arrays in this shape, saturating at INT64_MAX.
  int64_t ByteSize() const;

  // A dynamic dimension's size is its bound (`f32[<=8]`), or kUnbounded.
  bool is_dynamic_dimension(int64_t i) const;
  void set_dynamic_dimension(int64_t i, bool dynamic);
  // Whether no array in this shape has a dynamic dimension.
  bool IsStatic() const;
  // Whether any has one without a bound.
  bool IsUnbounded() const;

  // Null if there is none.
  const Layout* layout() const { return layout_.get(); }
  void set_layout(Layout layout);
  // The layout's order of dimensions, or the row-major one without a layout.
  IntList MinorToMajor() const;

  // Empty unless this is a tuple. Copies of a shape share their elements.
  absl::Span<const Shape> tuple_shapes() const;
  const Shape& tuple_shape(int64_t i) const { return (*elements_)[i]; }
  int64_t tuple_size() const;
  const Shape& Subshape(IntSpan index) const;
  // The indices of the parts that are not tuples, depth first.
  std::vector<ShapeIndex> LeafIndices() const;
  // Those parts themselves, in the same order.
  std::vector<Shape> Leaves() const;

  // Keeps the dimensions and the layout.
  Shape WithElementType(PrimitiveType element_type) const;
  Shape WithoutLayouts() const;

  // As HLO text spells it.
  std::string ToString(bool with_layouts = true) const;

  // Whether the shapes are equal apart from their layouts.
  bool Compatible(const Shape& other) const;
  // Compatible shapes hash alike.
  size_t Hash() const;
  // Compares layouts too. A missing layout counts as row-major.
  friend bool operator==(const Shape& a, const Shape& b);
  friend std::ostream& operator<<(std::ostream& out, const Shape& shape);

 private:
  PrimitiveType element_type_ = PrimitiveType::kInvalid;
  IntList dimensions_;
  std::shared_ptr<const IntList> dynamic_dimensions_;  // Sorted; null if none.
  std::shared_ptr<const Layout> layout_;
  std::shared_ptr<const std::vector<Shape>> elements_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_IR_SHAPE_H_
