#include "xla_lite/ir/shape.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/layout_details.h"

namespace xla_lite {
namespace {

template <typename T>
bool PointeesEqual(const std::shared_ptr<T>& a, const std::shared_ptr<T>& b) {
  return a == b || (a != nullptr && b != nullptr && *a == *b);
}

template <typename Visit>
void ForEachLeaf(const Shape& shape, ShapeIndex& index, const Visit& visit) {
  if (!shape.IsTuple()) return visit(shape, index);
  for (int64_t i = 0; i < shape.tuple_size(); ++i) {
    index.push_back(i);
    ForEachLeaf(shape.tuple_shape(i), index, visit);
    index.pop_back();
  }
}

void AppendShape(const Shape& shape, bool with_layouts, std::string& out) {
  if (shape.IsTuple()) {
    out += '(';
    for (int64_t i = 0; i < shape.tuple_size(); ++i) {
      if (i > 0) out += ", ";
      AppendShape(shape.tuple_shape(i), with_layouts, out);
    }
    out += ')';
    return;
  }
  out += PrimitiveTypeName(shape.element_type());
  out += '[';
  for (int64_t i = 0; i < shape.rank(); ++i) {
    if (i > 0) out += ',';
    if (shape.dimension(i) == Shape::kUnbounded) {
      out += '?';
      continue;
    }
    if (shape.is_dynamic_dimension(i)) out += "<=";
    out += std::to_string(shape.dimension(i));
  }
  out += ']';
  const Layout* layout = shape.layout();
  if (!with_layouts || layout == nullptr ||
      (layout->minor_to_major.empty() && !layout->details))
    return;
  out += '{';
  for (size_t i = 0; i < layout->minor_to_major.size(); ++i) {
    if (i > 0) out += ',';
    out += std::to_string(layout->minor_to_major[i]);
  }
  if (layout->details) out += ':' + LayoutDetailsToString(*layout->details);
  out += '}';
}

}  // namespace

Layout Layout::RowMajor(int64_t rank) {
  Layout layout{Sequence(rank), nullptr};
  std::reverse(layout.minor_to_major.begin(), layout.minor_to_major.end());
  return layout;
}

bool Layout::IsRowMajor() const {
  return std::is_sorted(minor_to_major.rbegin(), minor_to_major.rend());
}

bool operator==(const Layout& a, const Layout& b) {
  return a.minor_to_major == b.minor_to_major &&
         PointeesEqual(a.details, b.details);
}

Shape::Shape() = default;
Shape::Shape(PrimitiveType element_type, IntSpan dimensions)
    : element_type_(element_type),
      dimensions_(dimensions.begin(), dimensions.end()) {}
Shape::Shape(const Shape&) = default;
Shape::Shape(Shape&&) noexcept = default;
// By way of a copy, because `other` may be one of this tuple's own elements.
Shape& Shape::operator=(const Shape& other) { return *this = Shape(other); }
Shape& Shape::operator=(Shape&&) noexcept = default;
Shape::~Shape() = default;

Shape Shape::Scalar(PrimitiveType element_type) {
  return Shape(element_type, {});
}

Shape Shape::Tuple(std::vector<Shape> elements) {
  Shape shape(PrimitiveType::kTuple, {});
  shape.elements_ =
      std::make_shared<const std::vector<Shape>>(std::move(elements));
  return shape;
}

Shape Shape::Token() { return Shape(PrimitiveType::kToken, {}); }

int64_t Shape::ElementCount() const { return Product(dimensions_); }

int64_t Shape::ByteSize() const {
  if (!IsTuple()) return Product({ElementCount(), ByteWidth(element_type_)});
  int64_t total = 0;
  for (const Shape& element : tuple_shapes()) {
    if (__builtin_add_overflow(total, element.ByteSize(), &total))
      return INT64_MAX;
  }
  return total;
}

bool Shape::is_dynamic_dimension(int64_t i) const {
  return dimensions_[i] == kUnbounded ||
         (dynamic_dimensions_ && Contains(*dynamic_dimensions_, i));
}

void Shape::set_dynamic_dimension(int64_t i, bool dynamic) {
  IntList dynamic_dimensions;
  for (int64_t d = 0; d < rank(); ++d) {
    // An unbounded dimension is dynamic without being listed.
    if (dimensions_[d] != kUnbounded &&
        (d == i ? dynamic : is_dynamic_dimension(d)))
      dynamic_dimensions.push_back(d);
  }
  dynamic_dimensions_ =
      dynamic_dimensions.empty()
          ? nullptr
          : std::make_shared<const IntList>(std::move(dynamic_dimensions));
}

bool Shape::IsUnbounded() const {
  return IsTuple() ? std::ranges::any_of(tuple_shapes(), &Shape::IsUnbounded)
                   : std::ranges::count(dimensions_, kUnbounded) > 0;
}

bool Shape::IsStatic() const {
  if (IsTuple()) return std::ranges::all_of(tuple_shapes(), &Shape::IsStatic);
  return !dynamic_dimensions_ && !Contains(dimensions_, kUnbounded);
}

void Shape::set_layout(Layout layout) {
  layout_ = std::make_shared<const Layout>(std::move(layout));
}

IntList Shape::MinorToMajor() const {
  return layout_ ? layout_->minor_to_major
                 : Layout::RowMajor(rank()).minor_to_major;
}

absl::Span<const Shape> Shape::tuple_shapes() const {
  return elements_ ? absl::MakeConstSpan(*elements_)
                   : absl::Span<const Shape>();
}

int64_t Shape::tuple_size() const {
  return static_cast<int64_t>(tuple_shapes().size());
}

const Shape& Shape::Subshape(IntSpan index) const {
  const Shape* shape = this;
  for (int64_t i : index) shape = &shape->tuple_shape(i);
  return *shape;
}

std::vector<ShapeIndex> Shape::LeafIndices() const {
  std::vector<ShapeIndex> result;
  ShapeIndex path;
  ForEachLeaf(*this, path, [&](const Shape&, const ShapeIndex& index) {
    result.push_back(index);
  });
  return result;
}

std::vector<Shape> Shape::Leaves() const {
  std::vector<Shape> result;
  ShapeIndex path;
  ForEachLeaf(*this, path, [&](const Shape& leaf, const ShapeIndex&) {
    result.push_back(leaf);
  });
  return result;
}

Shape Shape::WithElementType(PrimitiveType element_type) const {
  Shape result = *this;
  result.element_type_ = element_type;
  return result;
}

Shape Shape::WithoutLayouts() const {
  if (IsTuple()) {
    std::vector<Shape> elements;
    elements.reserve(tuple_size());
    for (const Shape& element : tuple_shapes())
      elements.push_back(element.WithoutLayouts());
    return Tuple(std::move(elements));
  }
  Shape result = *this;
  result.layout_ = nullptr;
  return result;
}

std::string Shape::ToString(bool with_layouts) const {
  std::string out;
  AppendShape(*this, with_layouts, out);
  return out;
}

bool Shape::Compatible(const Shape& other) const {
  if (element_type_ != other.element_type_) return false;
  if (!IsTuple()) {
    return dimensions_ == other.dimensions_ &&
           PointeesEqual(dynamic_dimensions_, other.dynamic_dimensions_);
  }
  return elements_ == other.elements_ ||
         std::ranges::equal(tuple_shapes(), other.tuple_shapes(),
                            &Shape::Compatible);
}

size_t Shape::Hash() const {
  size_t hash = absl::HashOf(element_type_, dimensions_);
  for (const Shape& element : tuple_shapes())
    hash = absl::HashOf(hash, element.Hash());
  return hash;
}

bool operator==(const Shape& a, const Shape& b) {
  if (a.IsTuple() && b.IsTuple())
    return a.elements_ == b.elements_ || a.tuple_shapes() == b.tuple_shapes();
  if (!a.Compatible(b)) return false;
  if (a.layout_ && b.layout_) return PointeesEqual(a.layout_, b.layout_);
  const Layout* only = a.layout_ ? a.layout() : b.layout();
  return only == nullptr || (only->IsRowMajor() && !only->details);
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  return out << shape.ToString();
}

}  // namespace xla_lite
