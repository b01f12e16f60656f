#ifndef XLA_LITE_PJRT_EXTENSIONS_H_
#define XLA_LITE_PJRT_EXTENSIONS_H_

#include "pjrt/c_api.h"

namespace xla_lite::pjrt {

// The first of a chain: layouts, shardings, the FFI and the profiler.
const Extension* Extensions();

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_EXTENSIONS_H_
