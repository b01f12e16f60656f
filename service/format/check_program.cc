#include "service/format/check_program.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "xla_lite/ir/status_macros.h"

namespace xla_lite::saved {

namespace {

absl::Status Require(bool condition, std::string_view otherwise) {
  return condition ? absl::OkStatus() : absl::InvalidArgumentError(otherwise);
}

bool IsBelow(int64_t index, size_t count) {
  return index >= 0 && std::cmp_less(index, count);
}

IntList ArraySizes(const Shape& shape) {
  IntList sizes;
  for (const Shape& leaf : shape.Leaves()) {
    if (leaf.IsArray()) sizes.push_back(leaf.ByteSize());
  }
  return sizes;
}

template <typename Program>
absl::Status CheckMemory(const Program& program) {
  const IntList arguments = ArraySizes(Shape::Tuple(program.parameter_shapes));
  const IntList results = ArraySizes(program.result_shape);
  for (const auto& [argument, result] : program.donated_buffers) {
    XL_RETURN_IF_ERROR(
        Require(IsBelow(argument, arguments.size()) &&
                    IsBelow(result, results.size()) &&
                    arguments[argument] == results[result],
                "a donation does not pair two arrays of one size"));
  }
  XL_RETURN_IF_ERROR(
      Require(!program.takes_rng_counter ||
                  (!program.parameter_shapes.empty() &&
                   program.parameter_shapes.back().Compatible(
                       Shape::Scalar(PrimitiveType::kU64)) &&
                   std::ranges::count(program.donated_buffers,
                                      std::ssize(arguments) - 1,
                                      &DonatedBuffer::argument) == 0),
              "the parameter for rng's counter is missing"));
  return Require(IsBelow(program.arena_bytes, INT64_MAX / 2),
                 "the arena's size is out of range");
}

absl::Status CheckCode(const cpu::Code& code) {
  const size_t size = code.image.size();
  for (const cpu::Code::Relocation& relocation : code.relocations) {
    XL_RETURN_IF_ERROR(Require(IsBelow(relocation.offset, size) &&
                                   size - relocation.offset >= sizeof(uint64_t),
                               "a relocation lies outside the code"));
  }
  return Require(std::ranges::all_of(
                     code.functions,
                     [&](int64_t offset) { return IsBelow(offset, size); }),
                 "a function lies outside the code");
}

absl::Status CheckKernels(const std::vector<cpu::KernelSpec>& kernels,
                          size_t functions) {
  for (size_t i = 0; i < kernels.size(); ++i) {
    if (const auto* plan = std::get_if<cpu::GeneratedPlan>(&kernels[i])) {
      XL_RETURN_IF_ERROR(
          Require(IsBelow(plan->function, functions) && plan->rows > 0,
                  "a kernel has no function or no rows"));
      XL_RETURN_IF_ERROR(Require(IsBelow(plan->scratch_bytes, INT32_MAX),
                                 "a kernel's scratch is out of range"));
    }
    const auto* group = std::get_if<cpu::RowGroupPlan>(&kernels[i]);
    if (group == nullptr) continue;
    for (const cpu::RowGroupPlan::Stage& stage : group->stages) {
      XL_RETURN_IF_ERROR(Require(
          IsBelow(stage.kernel, i) &&
              (std::holds_alternative<cpu::GeneratedPlan>(
                   kernels[stage.kernel]) ||
               std::holds_alternative<cpu::DotPlan>(kernels[stage.kernel]) ||
               std::holds_alternative<cpu::SortPlan>(kernels[stage.kernel])),
          "a stage of a row group has no kernel that works by rows"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckProgram(const cpu::Binary& binary) {
  const cpu::Program& program = binary.program;
  const size_t functions = binary.code.functions.size();
  XL_RETURN_IF_ERROR(CheckMemory(program));
  XL_RETURN_IF_ERROR(CheckCode(binary.code));
  XL_RETURN_IF_ERROR(CheckKernels(program.kernels, functions));
  const auto is_function = [&](int64_t function) {
    return IsBelow(function, functions);
  };
  XL_RETURN_IF_ERROR(
      Require(std::ranges::all_of(program.comparators, is_function) &&
                  (!program.control_flow || is_function(*program.control_flow)),
              "a function is missing"));
  const size_t bases =
      1 + ArraySizes(Shape::Tuple(program.parameter_shapes)).size() +
      ArraySizes(program.result_shape).size() + binary.constants.size() +
      program.comparators.size();
  for (const cpu::Step& step : program.steps) {
    XL_RETURN_IF_ERROR(Require(IsBelow(step.kernel, program.kernels.size()),
                               "a step has no kernel"));
    for (const auto& [base, offset] : step.buffers)
      XL_RETURN_IF_ERROR(Require(IsBelow(base, bases) && offset >= 0,
                                 "a step's buffer does not exist"));
  }
  return absl::OkStatus();
}

absl::Status CheckProgram(const gpu::Program& program) {
  return CheckMemory(program);
}

}  // namespace xla_lite::saved
