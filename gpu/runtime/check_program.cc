#include "gpu/runtime/check_program.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {
namespace {

using enum Slice::Kind;

absl::Status Malformed(const std::string& cause) {
  return absl::InvalidArgumentError("malformed GPU program: " + cause);
}

template <typename T>
bool HasIndex(const std::vector<T>& list, int64_t index) {
  return index >= 0 && std::cmp_less(index, list.size());
}

// The slices that a command itself uses, and the lists nested in it.
struct Parts {
  std::vector<Slice> read;
  std::vector<Slice> written;
  std::vector<const CommandList*> lists;
};

Parts PartsOf(const Launch& launch) { return {launch.buffers}; }
Parts PartsOf(const Copy& copy) { return {{copy.from}, {copy.to}}; }
Parts PartsOf(const Fill& fill) { return {{}, {fill.to}}; }
Parts PartsOf(const Gemm& gemm) {
  return {{gemm.lhs.slice, gemm.rhs.slice, gemm.bias}, {gemm.out.slice}};
}
Parts PartsOf(const Convolution& c) {
  return {{c.input, c.kernel}, {c.out, c.is_left}};
}
Parts PartsOf(const Call& call) { return {call.operands, call.results}; }
Parts PartsOf(const While& loop) {
  return {{loop.predicate}, {}, {&loop.condition, &loop.body}};
}
Parts PartsOf(const Conditional& conditional) {
  Parts parts = {{conditional.selector}};
  for (const CommandList& branch : conditional.branches)
    parts.lists.push_back(&branch);
  return parts;
}

// What is wrong with a command, apart from where its slices lie; or null.
const char* Fault(const Command& command, const Program& program) {
  if (const auto* launch = std::get_if<Launch>(&command.action)) {
    if (!HasIndex(program.modules, launch->module) ||
        !HasIndex(program.modules[launch->module].kernels, launch->kernel))
      return "a launch names a kernel that does not exist";
  } else if (const auto* copy = std::get_if<Copy>(&command.action)) {
    const auto& [from, to] = *copy;
    if (from.size != to.size) return "a copy's slices differ in size";
    if (from != to && from.kind == to.kind && from.index == to.index &&
        from.offset < to.offset + to.size && to.offset < from.offset + to.size)
      return "a copy's slices overlap";
  } else if (const auto* gemm = std::get_if<Gemm>(&command.action)) {
    if (gemm->out.transposed) return "a product's output is transposed";
  } else if (const auto* loop = std::get_if<While>(&command.action)) {
    if (!loop->trip_count && loop->predicate.size != 1)
      return "a loop's predicate is not one byte";
  } else if (const auto* choice = std::get_if<Conditional>(&command.action)) {
    const size_t count = choice->branches.size();
    if (choice->selector.size == 1 ? count != 2
                                   : choice->selector.size != 4 || count == 0)
      return "a conditional's selector does not suit its branches";
  } else if (const auto* convolution =
                 std::get_if<Convolution>(&command.action)) {
    if (convolution->is_left.size != 1)
      return "a convolution's flag is not one byte";
  } else if (const auto* call = std::get_if<Call>(&command.action)) {
    if (!std::ranges::equal(call->operands, call->operand_shapes, {},
                            &Slice::size, &Shape::ByteSize) ||
        !std::ranges::equal(call->results, call->result_shapes, {},
                            &Slice::size, &Shape::ByteSize))
      return "a call's slices are not of the sizes of its shapes";
  }
  return nullptr;
}

Parts PartsOf(const Command& command) {
  return std::visit([](const auto& action) { return PartsOf(action); },
                    command.action);
}

// The sizes of the buffers, by Slice::Kind.
using Sizes = std::array<IntList, 4>;

absl::Status CheckSlice(const Slice& slice, const Sizes& sizes) {
  const IntList& list = sizes[static_cast<int>(slice.kind)];
  if (slice.size == 0 ||
      (HasIndex(list, slice.index) && slice.offset >= 0 && slice.size > 0 &&
       slice.size <= list[slice.index] - slice.offset))
    return absl::OkStatus();
  constexpr const char* kNames[] = {"arena", "argument", "result", "constant"};
  return Malformed(absl::StrCat(
      "there are no ", slice.size, " bytes at offset ", slice.offset, " of ",
      kNames[static_cast<int>(slice.kind)], " ", slice.index));
}

absl::Status CheckCommand(const Command& command, const Program& program,
                          const Sizes& sizes) {
  const Parts parts = PartsOf(command);
  for (const Slice& slice : parts.read)
    XL_RETURN_IF_ERROR(CheckSlice(slice, sizes));
  for (const Slice& slice : parts.written) {
    XL_RETURN_IF_ERROR(CheckSlice(slice, sizes));
    if (slice.size > 0 && (slice.kind == kArgument || slice.kind == kConstant))
      return Malformed("a command writes to an argument or a constant");
  }
  const char* fault = Fault(command, program);
  return fault != nullptr ? Malformed(fault) : absl::OkStatus();
}

IntList ArraySizes(const Shape& shape) {
  IntList sizes;
  for (const Shape& leaf : shape.Leaves()) {
    if (leaf.IsArray()) sizes.push_back(leaf.ByteSize());
  }
  return sizes;
}

}  // namespace

void ForEachCommand(const CommandList& commands,
                    absl::FunctionRef<void(const Command&)> visit) {
  for (const Command& command : commands) {
    visit(command);
    for (const CommandList* list : PartsOf(command).lists)
      ForEachCommand(*list, visit);
  }
}

absl::Status CheckProgram(const Program& program) {
  if (program.arena_bytes < 0) return Malformed("a buffer's size is negative");
  Sizes sizes = {IntList{program.arena_bytes},
                 ArraySizes(Shape::Tuple(program.parameter_shapes)),
                 ArraySizes(program.result_shape)};
  for (const Literal& constant : program.constants)
    sizes[3].push_back(constant.size_bytes());
  absl::Status status;
  ForEachCommand(program.commands, [&](const Command& command) {
    status.Update(CheckCommand(command, program, sizes));
  });
  return status;
}

}  // namespace xla_lite::gpu
