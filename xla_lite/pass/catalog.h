#ifndef XLA_LITE_PASS_CATALOG_H_
#define XLA_LITE_PASS_CATALOG_H_

#include <string_view>

namespace xla_lite {

// The smallest public target that has the library's pass `name`, or else empty.
// It is known even where the pass is not linked.
std::string_view TargetOfPass(std::string_view name);

}  // namespace xla_lite

#endif  // XLA_LITE_PASS_CATALOG_H_
