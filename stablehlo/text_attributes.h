#ifndef XLA_LITE_STABLEHLO_TEXT_ATTRIBUTES_H_
#define XLA_LITE_STABLEHLO_TEXT_ATTRIBUTES_H_

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "stablehlo/program.h"
#include "stablehlo/text_cursor.h"

namespace xla_lite::stablehlo {

// Reads the attributes, types and locations of MLIR text. No method gives null:
// after an error, which the cursor keeps, they give anything.
class AttributeReader {
 public:
  AttributeReader(TextCursor& cursor, Program& program)
      : in_(cursor), program_(program) {}

  // Unless `is_typed`, a colon after a number is left for the operation's
  // types.
  const Attribute* Read(bool is_typed = true);
  const Attribute* Type();
  // `(a, b)`, or one type without brackets.
  std::vector<const Attribute*> Types();
  // `{a = 1, b}`
  void Dictionary(Fields& fields);
  // `loc(...)`, or null if that is not next.
  const Attribute* OptionalPlace();

  // `[b, 0, f]x[0, i, o]->[b, 0, f]`
  const Attribute* ConvolutionDimensions();
  // Shardy's `<@mesh, [{"x"}, {}]>`, a list of them, `<["x"=2]>` and `{"x",
  // "y"}`.
  const Attribute* Sharding();
  const Attribute* Shardings();
  const Attribute* Mesh();
  const Attribute* ManualAxes();

  // `#name = ...` or `!name = ...`
  void Alias();
  // `{-# ... #-}`, which has the values of `dense_resource` attributes.
  void Resources();

 private:
  const Attribute* Number(bool is_typed);
  const Attribute* OfDialect();
  const Attribute* Group();
  const Attribute* Dense();
  const Attribute* DenseResource();
  const Attribute* Array();
  void Elements(Literal& values, int64_t dimension, int64_t& next);
  void Element(Literal& values, int64_t i);
  void Real(std::string_view text, size_t position, Literal& values, int64_t i);
  const Attribute* TensorType();
  const Attribute* DialectType();
  const Attribute* Place();
  const Attribute* Axes(bool* is_closed = nullptr);
  Attribute* PlaceNamed(std::string_view alias);
  std::string_view Key();

  TextCursor& in_;
  Program& program_;
  absl::flat_hash_map<std::string_view, const Attribute*> aliases_;
  // Locations and resources are used before they are defined.
  absl::flat_hash_map<std::string_view, Attribute*> places_;
  absl::flat_hash_map<std::string_view, std::vector<Attribute*>> resources_;
  absl::flat_hash_map<std::string_view, const Attribute*> element_types_;
};

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_TEXT_ATTRIBUTES_H_
