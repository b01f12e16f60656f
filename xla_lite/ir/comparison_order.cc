#include "xla_lite/ir/comparison_order.h"

#include "absl/status/status.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/carried_attributes.h"

namespace xla_lite {

absl::Status FoldComparisonOrder(AttributeMap& attributes,
                                 PrimitiveType operands) {
  using enum ComparisonType;
  if (!attributes.Has(attr::kComparisonOrder)) return absl::OkStatus();
  const ComparisonOrder order = attributes.Get(attr::kComparisonOrder);
  attributes.Erase(attr::kComparisonOrder);
  // The three orders differ only in NaN and the sign of zero.
  if (!IsFloat(operands) && !IsComplex(operands)) return absl::OkStatus();
  const ComparisonType type = order == ComparisonOrder::kTotal  ? kTotalOrder
                              : order == ComparisonOrder::kWeak ? kWeakOrder
                                                                : kFloat;
  const ComparisonType given = attributes.Get(attr::kComparisonType);
  if (given != kDefault && given != type)
    return absl::InvalidArgumentError(
        "the 'type' and 'order' of this compare disagree");
  if (type != kFloat) attributes.Set(attr::kComparisonType, type);
  return absl::OkStatus();
}

AttributeMap SpellComparisonOrder(AttributeMap attributes) {
  if (attributes.Get(attr::kComparisonType) == ComparisonType::kWeakOrder) {
    attributes.Erase(attr::kComparisonType)
        .Set(attr::kComparisonOrder, ComparisonOrder::kWeak);
  }
  return attributes;
}

}  // namespace xla_lite
