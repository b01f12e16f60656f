#ifndef XLA_LITE_AOT_RUNTIME_H_
#define XLA_LITE_AOT_RUNTIME_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cpu/executable/kernels.h"            // IWYU pragma: export
#include "xla_lite/runtime/executable.h"       // IWYU pragma: export
#include "xla_lite/runtime/runtime_options.h"  // IWYU pragma: export

namespace xla_lite::aot {

// What the code that hlo_library generates calls. Nothing else should: this may
// change in any release.

struct LinkedProgram {
  std::string_view program;  // A serialized cpu::Program.
  // Those of its functions, then those of its constants.
  const void* const* addresses;
  int64_t function_count;
  int64_t constant_count;
  cpu::KernelMakers makers;
};

absl::StatusOr<std::shared_ptr<const Executable>> Instantiate(
    const LinkedProgram& linked, const RuntimeOptions& options);

struct SpanSize {
  const char* name;
  size_t expected;
  size_t given;
};

absl::Status CheckSizes(std::initializer_list<SpanSize> sizes);

}  // namespace xla_lite::aot

#endif  // XLA_LITE_AOT_RUNTIME_H_
