#include "xla_lite/runtime/executable.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/float_mode.h"
#include "xla_lite/support/memory_capacity.h"

namespace xla_lite {

namespace {

// The memory of one of a run's buffers.
struct Extent {
  uintptr_t start;
  uintptr_t end;
  size_t buffer;
};

absl::Status CheckCount(const char* what, size_t expected, size_t given) {
  if (expected == given) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the program takes ", expected, " ", what,
                   expected == 1 ? "" : "s", ", but was given ", given));
}

}  // namespace

Executable::Executable(std::vector<Shape> parameter_shapes, Shape result_shape,
                       std::vector<DonatedBuffer> donated_buffers,
                       std::shared_ptr<DeviceMemory> memory)
    : parameter_shapes_(std::move(parameter_shapes)),
      result_shape_(std::move(result_shape)),
      donated_buffers_(std::move(donated_buffers)),
      memory_(std::move(memory)) {
  const auto add = [&](const Shape& shape) {
    for (const Shape& leaf : shape.Leaves()) {
      if (!leaf.IsArray()) continue;
      arrays_.push_back(leaf.WithoutLayouts());
      buffers_.push_back(
          {.bytes = leaf.ByteSize(),
           .alignment = ByteWidth(ComponentType(leaf.element_type()))});
    }
  };
  for (const Shape& shape : parameter_shapes_) add(shape);
  argument_count_ = buffers_.size();
  add(result_shape_);
  for (const auto& [argument, result] : donated_buffers_)
    buffers_[argument_count_ + result].donor = argument;
}

absl::StatusOr<Literal> Executable::Run(absl::Span<const Literal> arguments,
                                        const RunContext& context) const {
  XL_RETURN_IF_ERROR(
      CheckCount("argument", parameter_shapes_.size(), arguments.size()));
  std::vector<const void*> inputs;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].shape().Compatible(parameter_shapes_[i])) {
      return absl::InvalidArgumentError(absl::StrCat(
          "parameter ", i, " has shape ", parameter_shapes_[i].ToString(false),
          ", but its argument has shape ",
          arguments[i].shape().ToString(false)));
    }
    // A leaf shares its bytes with the argument, which outlives the run.
    for (const Literal& leaf : arguments[i].Leaves()) {
      if (leaf.shape().IsArray()) inputs.push_back(leaf.data());
    }
  }

  XL_RETURN_IF_ERROR(
      CheckFitsInMemory("the run", {result_shape_.ByteSize(), temp_bytes()}));
  std::vector<Literal> leaves;
  std::vector<void*> outputs;
  for (const Shape& shape : result_shape_.Leaves()) {
    XL_ASSIGN_OR_RETURN(Literal leaf, Literal::Zeros(shape));
    if (shape.IsArray()) outputs.push_back(leaf.mutable_data());
    leaves.push_back(std::move(leaf));
  }
  const DefaultFloatMode float_mode;
  XL_RETURN_IF_ERROR(Execute(inputs, outputs, context));
  return Literal::FromLeaves(result_shape_, leaves);
}

absl::Status Executable::RunOnBuffers(absl::Span<const void* const> arguments,
                                      absl::Span<void* const> results,
                                      const RunContext& context) const {
  XL_RETURN_IF_ERROR(CheckBuffers(arguments, results));
  const DefaultFloatMode float_mode;
  return Execute(arguments, results, context);
}

absl::StatusOr<Profile> Executable::RunProfiled(
    absl::Span<const void* const> arguments,
    absl::Span<void* const> results) const {
  XL_RETURN_IF_ERROR(CheckBuffers(arguments, results));
  const DefaultFloatMode float_mode;
  return ExecuteProfiled(arguments, results);
}

absl::StatusOr<Parallelism> Executable::RunAsIfOn(
    int cores, absl::Span<const void* const> arguments,
    absl::Span<void* const> results) const {
  if (cores < 1)
    return absl::InvalidArgumentError("expected at least one core");
  XL_RETURN_IF_ERROR(CheckBuffers(arguments, results));
  const DefaultFloatMode float_mode;
  return ExecuteAsIfOn(cores, arguments, results);
}

absl::StatusOr<Parallelism> Executable::ExecuteAsIfOn(
    int, absl::Span<const void* const> arguments,
    absl::Span<void* const> results) const {
  return Executable::ExecuteProfiled(arguments, results).status();
}

absl::StatusOr<Profile> Executable::ExecuteProfiled(
    absl::Span<const void* const>, absl::Span<void* const>) const {
  return absl::UnimplementedError("only the cpu platform can profile");
}

absl::Status Executable::CheckBuffers(absl::Span<const void* const> arguments,
                                      absl::Span<void* const> results) const {
  const size_t count = argument_count_;
  XL_RETURN_IF_ERROR(CheckCount("argument buffer", count, arguments.size()));
  XL_RETURN_IF_ERROR(
      CheckCount("result buffer", buffers_.size() - count, results.size()));
  const auto address = [&](size_t i) {
    return reinterpret_cast<uintptr_t>(i < count ? arguments[i]
                                                 : results[i - count]);
  };
  const auto name = [&](size_t i) {
    return i < count ? absl::StrCat("argument buffer ", i)
                     : absl::StrCat("result buffer ", i - count);
  };
  thread_local std::vector<Extent> extents;
  extents.clear();
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const Slot& buffer = buffers_[i];
    if (buffer.bytes == 0) continue;
    const uintptr_t start = address(i);
    if (start == 0) return absl::InvalidArgumentError(name(i) + " is null");
    if ((start & (buffer.alignment - 1)) != 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          name(i), " is not aligned to ", buffer.alignment, " bytes"));
    }
    extents.push_back({start, start + buffer.bytes, i});
  }
  std::ranges::sort(extents, {}, [](const Extent& extent) {
    return std::pair(extent.start, extent.buffer);
  });
  // Of those that start no later, the two arguments and the result that end
  // last.
  const Extent none = {0, 0, 0};
  const Extent *argument = &none, *other_argument = &none, *result = &none;
  for (const Extent& next : extents) {
    const Extent* met = result;
    if (next.buffer >= count && met->end <= next.start) {
      const bool is_donor =
          argument->start == next.start &&
          std::cmp_equal(argument->buffer, buffers_[next.buffer].donor);
      met = is_donor ? other_argument : argument;
    }
    if (met->end > next.start) {
      const auto [first, second] = std::minmax(met->buffer, next.buffer);
      return absl::InvalidArgumentError(absl::StrCat(
          name(second), " overlaps ", name(first),
          ", which only a donated argument and its result may do, exactly"));
    }
    if (next.buffer >= count) {
      result = &next;
    } else if (next.end > argument->end) {
      other_argument = std::exchange(argument, &next);
    } else if (next.end > other_argument->end) {
      other_argument = &next;
    }
  }
  return absl::OkStatus();
}

}  // namespace xla_lite
