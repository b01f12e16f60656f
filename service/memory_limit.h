#ifndef XLA_LITE_SERVICE_MEMORY_LIMIT_H_
#define XLA_LITE_SERVICE_MEMORY_LIMIT_H_

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "service/options.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

// Scratch grows with the threads, so a limit that the compiler met is checked
// again wherever the program is loaded.
inline absl::Status CheckMemoryLimit(const Executable& executable,
                                     const CompileOptions& options) {
  if (!options.memory_limit || executable.temp_bytes() <= *options.memory_limit)
    return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the program needs ", executable.temp_bytes(),
      " bytes of temporary memory, but the limit is ", *options.memory_limit));
}

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_MEMORY_LIMIT_H_
