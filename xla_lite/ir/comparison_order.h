#ifndef XLA_LITE_IR_COMPARISON_ORDER_H_
#define XLA_LITE_IR_COMPARISON_ORDER_H_

#include "absl/status/status.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite {

// XLA has two spellings for how a compare orders its operands: `type`, which
// every version reads, and `order`, which newer ones write. The IR has only
// attr::kComparisonType, so that a pass cannot look at one and miss the other.

// For readers: turns `order` into `type`, and fails if the two disagree.
absl::Status FoldComparisonOrder(AttributeMap& attributes,
                                 PrimitiveType operands);

// For writers: the attributes as XLA reads them. It has no `type` for the weak
// order.
AttributeMap SpellComparisonOrder(AttributeMap attributes);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_COMPARISON_ORDER_H_
