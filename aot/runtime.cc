#include "aot/runtime.h"

#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "cpu/executable/cpu_executable.h"
#include "cpu/executable/program_records.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/runtime/serialization.h"
#include "xla_lite/support/out_of_memory.h"

namespace xla_lite::aot {

absl::StatusOr<std::shared_ptr<const Executable>> Instantiate(
    const LinkedProgram& linked, const RuntimeOptions& options) {
  return CatchOutOfMemory(
      [&]() -> absl::StatusOr<std::shared_ptr<const Executable>> {
        XL_ASSIGN_OR_RETURN(cpu::Program program,
                            Deserialize<cpu::Program>(linked.program));
        const void* const* constants = linked.addresses + linked.function_count;
        return cpu::MakeExecutable(
            std::move(program),
            {.functions = std::vector(linked.addresses, constants),
             .constants =
                 std::vector(constants, constants + linked.constant_count)},
            linked.makers, Host(options));
      });
}

absl::Status CheckSizes(std::initializer_list<SpanSize> sizes) {
  for (const auto& [name, expected, given] : sizes) {
    if (given != expected)
      return absl::InvalidArgumentError(absl::StrCat(
          name, " must have ", expected, " elements, but has ", given));
  }
  return absl::OkStatus();
}

}  // namespace xla_lite::aot
