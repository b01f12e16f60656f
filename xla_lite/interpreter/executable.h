#ifndef XLA_LITE_INTERPRETER_EXECUTABLE_H_
#define XLA_LITE_INTERPRETER_EXECUTABLE_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

// Wraps a verified module, unchanged, as an executable that interprets it.
// Fails as CheckSupported does.
absl::StatusOr<std::unique_ptr<Executable>> CompileForInterpreter(
    std::unique_ptr<HloModule> module,
    const CustomCallTargets& custom_calls = {},
    std::optional<uint64_t> rng_seed = 0);

}  // namespace xla_lite

#endif  // XLA_LITE_INTERPRETER_EXECUTABLE_H_
