#include "pjrt/ffi_attributes.h"

#include <algorithm>
#include <utility>

#include "pjrt/element_types.h"
#include "stablehlo/text_attributes.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::pjrt {

using Kind = stablehlo::Attribute::Kind;

template <typename T>
const T* FfiAttributes::Keep(T value) {
  return static_cast<const T*>(
      kept_.emplace_back(std::make_shared<const T>(std::move(value))).get());
}

absl::StatusOr<std::unique_ptr<FfiAttributes>> FfiAttributes::Parse(
    std::string_view config) {
  auto attributes = std::make_unique<FfiAttributes>();
  attributes->text_ = {"backend_config",
                       config.empty() ? "{}" : std::string(config)};
  stablehlo::TextCursor in(attributes->text_);
  if (!in.At("{")) in.FailExpected("a dictionary, as the typed FFI takes");
  attributes->parsed_ =
      stablehlo::AttributeReader(in, attributes->program_).Read();
  XL_RETURN_IF_ERROR(in.status());
  XL_ASSIGN_OR_RETURN(attributes->top_,
                      attributes->Translate(*attributes->parsed_));
  return attributes;
}

absl::StatusOr<const ffi::Dictionary*> FfiAttributes::Translate(
    const stablehlo::Attribute& record) {
  stablehlo::Fields fields = record.fields;
  std::ranges::sort(fields);
  std::vector<ffi::Dictionary::Kind> kinds;
  std::vector<const Text*> names;
  std::vector<const void*> values;
  for (const auto& [name, x] : fields) {
    if (name == kTokensAttribute) continue;
    names.push_back(Keep(Text{name.data(), name.size()}));
    const PrimitiveType type = x->shape.element_type();
    if (x->kind == Kind::kRecord) {
      kinds.push_back(ffi::Dictionary::kDictionary);
      XL_ASSIGN_OR_RETURN(values.emplace_back(), Translate(*x));
    } else if (x->kind == Kind::kString) {
      kinds.push_back(ffi::Dictionary::kText);
      values.push_back(Keep(Text{x->text.data(), x->text.size()}));
    } else if (x->kind == Kind::kInteger || x->kind == Kind::kFloat) {
      kinds.push_back(ffi::Dictionary::kScalar);
      values.push_back(
          Keep(ffi::Scalar{FfiNumberOf(type),
                           Keep(x->kind == Kind::kFloat
                                    ? Literal::Scalar(type, x->real)
                                    : Literal::IntegerScalar(type, x->integer))
                               ->data()}));
    } else {
      XL_REQUIRE(x->values.has_value(), "the attribute ", name,
                 " is not a number, a string, an array or a dictionary");
      XL_ASSIGN_OR_RETURN(Literal all, Literal::Zeros(x->shape));
      for (int64_t i = 0; i < all.size_bytes(); i += x->values->size_bytes())
        std::copy_n(x->values->data(), x->values->size_bytes(),
                    all.mutable_data() + i);
      kinds.push_back(ffi::Dictionary::kArray);
      values.push_back(Keep(ffi::Array{
          FfiNumberOf(type), static_cast<size_t>(x->shape.ElementCount()),
          Keep(std::move(all))->data()}));
    }
  }
  return Keep(ffi::Dictionary{.count = std::ssize(kinds),
                              .kinds = Keep(kinds)->data(),
                              .names = Keep(names)->data(),
                              .values = Keep(values)->data()});
}

}  // namespace xla_lite::pjrt
