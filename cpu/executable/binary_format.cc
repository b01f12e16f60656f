#include "cpu/executable/binary_format.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "cpu/executable/program_records.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/program_checks.h"
#include "xla_lite/runtime/serialization.h"

namespace xla_lite::cpu {
namespace {

constexpr int kFieldOfCpu = 1;

absl::Status CheckCode(const Code& code) {
  const size_t size = code.image.size();
  for (const Code::Relocation& relocation : code.relocations) {
    XL_RETURN_IF_ERROR(
        RequireIntact(IsBelow(relocation.offset, size) &&
                          size - relocation.offset >= sizeof(uint64_t),
                      "a relocation lies outside the code"));
  }
  return RequireIntact(std::ranges::all_of(code.functions,
                                           [&](int64_t offset) {
                                             return IsBelow(offset, size);
                                           }),
                       "a function lies outside the code");
}

absl::Status CheckKernels(const std::vector<KernelSpec>& kernels,
                          size_t functions) {
  for (size_t i = 0; i < kernels.size(); ++i) {
    if (const auto* plan = std::get_if<GeneratedPlan>(&kernels[i])) {
      XL_RETURN_IF_ERROR(
          RequireIntact(IsBelow(plan->function, functions) && plan->rows > 0,
                        "a kernel has no function or no rows"));
      XL_RETURN_IF_ERROR(RequireIntact(IsBelow(plan->scratch_bytes, INT32_MAX),
                                       "a kernel's scratch is out of range"));
    }
    if (const auto* plan = std::get_if<DirectPlan>(&kernels[i]))
      XL_RETURN_IF_ERROR(
          RequireIntact(IsBelow(plan->scratch_bytes, INT32_MAX) &&
                            std::ranges::all_of(plan->steps, CanRun),
                        "a direct kernel has a step that cannot run"));
    const auto* group = std::get_if<RowGroupPlan>(&kernels[i]);
    if (group == nullptr) continue;
    XL_RETURN_IF_ERROR(
        RequireIntact(group->block_rows > 0, "a row group's blocks are empty"));
    for (const RowGroupPlan::Stage& stage : group->stages) {
      XL_RETURN_IF_ERROR(RequireIntact(
          IsBelow(stage.kernel, i) &&
              (std::holds_alternative<GeneratedPlan>(kernels[stage.kernel]) ||
               std::holds_alternative<DotPlan>(kernels[stage.kernel]) ||
               std::holds_alternative<SortPlan>(kernels[stage.kernel])),
          "a stage of a row group has no kernel that works by rows"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckProgram(const Binary& binary) {
  const Program& program = binary.program;
  const size_t functions = binary.code.functions.size();
  XL_RETURN_IF_ERROR(CheckSignature(
      program.parameter_shapes, program.result_shape, program.donated_buffers,
      program.takes_rng_counter, program.arena_bytes));
  XL_RETURN_IF_ERROR(CheckCode(binary.code));
  XL_RETURN_IF_ERROR(CheckKernels(program.kernels, functions));
  const auto is_function = [&](int64_t function) {
    return IsBelow(function, functions);
  };
  XL_RETURN_IF_ERROR(RequireIntact(
      std::ranges::all_of(program.comparators, is_function) &&
          (!program.control_flow || is_function(*program.control_flow)),
      "a function is missing"));
  const size_t bases =
      1 + ArraySizes(Shape::Tuple(program.parameter_shapes)).size() +
      ArraySizes(program.result_shape).size() + binary.constants.size() +
      program.comparators.size();
  for (const Step& step : program.steps) {
    XL_RETURN_IF_ERROR(RequireIntact(
        IsBelow(step.kernel, program.kernels.size()), "a step has no kernel"));
    for (const auto& [base, offset] : step.buffers)
      XL_RETURN_IF_ERROR(RequireIntact(IsBelow(base, bases) && offset >= 0,
                                       "a step's buffer does not exist"));
  }
  return absl::OkStatus();
}

}  // namespace

std::string EncodeBinary(const Binary& binary) {
  return Serialize(binary, kFieldOfCpu);
}

absl::StatusOr<Binary> DecodeBinary(std::string_view bytes) {
  XL_ASSIGN_OR_RETURN(Binary binary, Deserialize<Binary>(bytes, kFieldOfCpu));
  XL_RETURN_IF_ERROR(CheckProgram(binary));
  return binary;
}

}  // namespace xla_lite::cpu
