#ifndef XLA_LITE_TOOLS_SOAK_RANDOM_SHARDINGS_H_
#define XLA_LITE_TOOLS_SOAK_RANDOM_SHARDINGS_H_

#include <cstdint>

#include "xla_lite/ir/module.h"

namespace xla_lite::soak {

// Gives `module` several partitions, and many of its instructions a sharding:
// on meshes of several shapes, with devices in any order, and with dimensions
// that their shards do not divide.
void DrawShardings(HloModule& module, uint64_t seed);

}  // namespace xla_lite::soak

#endif  // XLA_LITE_TOOLS_SOAK_RANDOM_SHARDINGS_H_
