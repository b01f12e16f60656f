#ifndef XLA_LITE_STABLEHLO_HLO_ATTRIBUTES_H_
#define XLA_LITE_STABLEHLO_HLO_ATTRIBUTES_H_

#include "stablehlo/settings.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite::stablehlo {

// The attributes that the HLO operation `opcode` takes from a StableHLO
// operation. `rank` is that of its first operand.
AttributeMap HloAttributes(HloOpcode opcode, Settings& settings, int64_t rank);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_HLO_ATTRIBUTES_H_
