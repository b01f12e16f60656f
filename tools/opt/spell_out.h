#ifndef XLA_LITE_TOOLS_OPT_SPELL_OUT_H_
#define XLA_LITE_TOOLS_OPT_SPELL_OUT_H_

#include <string>

#include "xla_lite/ir/module.h"

namespace xla_lite {

// The text that XLA's `hlo-opt` would print, but with all constants. That takes
// changes to the module that keep its meaning: a layout for each array, the
// entry's layout in the header, names that are unique in the whole module, and
// XLA's order for what is not scheduled.
std::string PrintAsXla(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_OPT_SPELL_OUT_H_
