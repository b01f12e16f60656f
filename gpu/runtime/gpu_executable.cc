#include "gpu/runtime/gpu_executable.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/rng_sequence.h"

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
  return {{gemm.lhs.slice, gemm.rhs.slice}, {gemm.out.slice}};
}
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
  }
  return nullptr;
}

}  // namespace

GpuExecutable::GpuExecutable(Program program, std::shared_ptr<Device> device)
    : Executable(program.parameter_shapes, program.result_shape,
                 program.donated_buffers),
      program_(std::move(program)),
      device_(std::move(device)) {}

absl::StatusOr<std::unique_ptr<GpuExecutable>> GpuExecutable::Create(
    Program program, std::shared_ptr<Device> device) {
  std::unique_ptr<GpuExecutable> executable(
      new GpuExecutable(std::move(program), std::move(device)));
  XL_RETURN_IF_ERROR(executable->Load());
  return executable;
}

absl::StatusOr<std::unique_ptr<Executable>> Load(
    Program program, std::shared_ptr<Device> device,
    std::optional<uint64_t> rng_seed) {
  const bool takes_rng_counter = program.takes_rng_counter;
  XL_ASSIGN_OR_RETURN(
      std::unique_ptr<Executable> executable,
      GpuExecutable::Create(std::move(program), std::move(device)));
  if (takes_rng_counter) return WithRngCounter(std::move(executable), rng_seed);
  return executable;
}

GpuExecutable::~GpuExecutable() {
  // A device that fails here has failed a run, which said so.
  for (const std::vector<DeviceSpan>& list : buffers_) {
    for (const DeviceSpan& buffer : list) {
      if (buffer.size > 0) device_->Free(buffer).IgnoreError();
    }
  }
}

absl::Status GpuExecutable::Load() {
  if (program_.compute_capability > device_->compute_capability()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the program was compiled for sm_", program_.compute_capability,
        ", but ", device_->name(), " is sm_", device_->compute_capability()));
  }
  XL_RETURN_IF_ERROR(Allocate(kArena, program_.arena_bytes));
  for (const auto& [kind, shape] :
       {std::pair(kArgument, Shape::Tuple(parameter_shapes())),
        std::pair(kResult, result_shape())}) {
    for (const Shape& leaf : shape.Leaves()) {
      if (leaf.IsArray()) XL_RETURN_IF_ERROR(Allocate(kind, leaf.ByteSize()));
    }
  }
  for (const Literal& constant : program_.constants) {
    XL_RETURN_IF_ERROR(Allocate(kConstant, constant.size_bytes()));
    if (constant.size_bytes() == 0) continue;
    XL_RETURN_IF_ERROR(
        device_->CopyToDevice(constant.data(), buffers(kConstant).back()));
  }
  XL_RETURN_IF_ERROR(Check(program_.commands));
  program_.constants.clear();
  for (Module& module : program_.modules) {
    XL_ASSIGN_OR_RETURN(modules_.emplace_back(), device_->Load(module));
    module = {.kernels = std::move(module.kernels)};
  }
  return absl::OkStatus();
}

absl::Status GpuExecutable::Allocate(Slice::Kind kind, int64_t bytes) {
  if (bytes < 0) return Malformed("a buffer's size is negative");
  DeviceSpan buffer;
  if (bytes > 0) {
    XL_ASSIGN_OR_RETURN(buffer, device_->Allocate(bytes));
  }
  buffers_[static_cast<int>(kind)].push_back(buffer);
  return absl::OkStatus();
}

absl::Status GpuExecutable::Check(const CommandList& commands) const {
  for (const Command& command : commands) {
    const Parts parts = std::visit(
        [](const auto& action) { return PartsOf(action); }, command.action);
    for (const Slice& slice : parts.read) XL_RETURN_IF_ERROR(Check(slice));
    for (const Slice& slice : parts.written) {
      XL_RETURN_IF_ERROR(Check(slice));
      if (slice.size > 0 &&
          (slice.kind == kArgument || slice.kind == kConstant))
        return Malformed("a command writes to an argument or a constant");
    }
    if (const char* fault = Fault(command, program_)) return Malformed(fault);
    for (const CommandList* list : parts.lists)
      XL_RETURN_IF_ERROR(Check(*list));
  }
  return absl::OkStatus();
}

absl::Status GpuExecutable::Check(const Slice& slice) const {
  if (slice.size == 0) return absl::OkStatus();
  const std::vector<DeviceSpan>& list = buffers(slice.kind);
  if (HasIndex(list, slice.index) && slice.offset >= 0 && slice.size > 0 &&
      slice.size <= list[slice.index].size - slice.offset)
    return absl::OkStatus();
  constexpr const char* kNames[] = {"arena", "argument", "result", "constant"};
  return Malformed(absl::StrCat(
      "there are no ", slice.size, " bytes at offset ", slice.offset, " of ",
      kNames[static_cast<int>(slice.kind)], " ", slice.index));
}

std::vector<KernelReport> GpuExecutable::kernel_reports() const {
  const std::lock_guard lock(mutex_);
  std::vector<KernelReport> reports;
  for (size_t i = 0; i < modules_.size(); ++i) {
    int64_t index = 0;
    for (const KernelInfo& kernel : program_.modules[i].kernels) {
      const MemoryTraffic traffic = modules_[i]->traffic(index++);
      reports.push_back({kernel.name, kernel.registers, kernel.spill_bytes,
                         traffic.bytes_requested, traffic.bytes_transferred});
    }
  }
  return reports;
}

absl::Status GpuExecutable::Execute(absl::Span<const void* const> arguments,
                                    absl::Span<void* const> results,
                                    const RunContext& context) const {
  if (context.replica != 0 || context.partition != 0)
    return absl::UnimplementedError("a GPU runs only replica 0 of partition 0");
  const std::lock_guard lock(mutex_);
  has_arguments_ = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const DeviceSpan to = buffers(kArgument)[i];
    if (to.size > 0)
      XL_RETURN_IF_ERROR(device_->CopyToDevice(arguments[i], to));
  }
  has_arguments_ = true;
  XL_RETURN_IF_ERROR(Issue(program_.commands));
  XL_RETURN_IF_ERROR(device_->Synchronize());
  for (size_t i = 0; i < results.size(); ++i) {
    const DeviceSpan from = buffers(kResult)[i];
    if (from.size > 0)
      XL_RETURN_IF_ERROR(device_->CopyToHost(from, results[i]));
  }
  return absl::OkStatus();
}

absl::Status GpuExecutable::RunAgainOnDevice() const {
  const std::lock_guard lock(mutex_);
  if (!has_arguments_)
    return absl::FailedPreconditionError("the program has not been run yet");
  XL_RETURN_IF_ERROR(Issue(program_.commands));
  return device_->Synchronize();
}

DeviceSpan GpuExecutable::Resolve(const Slice& slice) const {
  if (slice.size == 0) return {};
  return {buffers(slice.kind)[slice.index].address + slice.offset, slice.size};
}

absl::Status GpuExecutable::Issue(const CommandList& commands) const {
  for (const Command& command : commands) {
    XL_RETURN_IF_ERROR(std::visit(
        [this](const auto& action) { return Issue(action); }, command.action));
  }
  return absl::OkStatus();
}

absl::Status GpuExecutable::Issue(const Launch& launch) const {
  absl::InlinedVector<DeviceSpan, 16> spans;
  for (const Slice& slice : launch.buffers) spans.push_back(Resolve(slice));
  return modules_[launch.module]->Launch(launch.kernel, launch.dimensions,
                                         spans, launch.scalars);
}

absl::Status GpuExecutable::Issue(const Copy& copy) const {
  if (copy.to.size == 0 || copy.from == copy.to) return absl::OkStatus();
  return device_->CopyOnDevice(Resolve(copy.from), Resolve(copy.to));
}

absl::Status GpuExecutable::Issue(const Fill& fill) const {
  if (fill.to.size == 0) return absl::OkStatus();
  return device_->Fill(Resolve(fill.to), fill.byte);
}

// Read as column-major, a row-major matrix is its own transpose. So cuBLAS is
// asked for out' = rhs' x lhs', and no data moves.
absl::Status GpuExecutable::Issue(const Gemm& gemm) const {
  return device_->Gemm({.transpose_a = gemm.rhs.transposed,
                        .transpose_b = gemm.lhs.transposed,
                        .m = gemm.n,
                        .n = gemm.m,
                        .k = gemm.k,
                        .alpha = gemm.alpha,
                        .a = Resolve(gemm.rhs.slice),
                        .lda = gemm.rhs.row_stride,
                        .stride_a = gemm.rhs.batch_stride,
                        .b = Resolve(gemm.lhs.slice),
                        .ldb = gemm.lhs.row_stride,
                        .stride_b = gemm.lhs.batch_stride,
                        .beta = gemm.beta,
                        .c = Resolve(gemm.out.slice),
                        .ldc = gemm.out.row_stride,
                        .stride_c = gemm.out.batch_stride,
                        .batch_count = gemm.batch,
                        .input_type = gemm.input_type,
                        .output_type = gemm.output_type,
                        .allow_tf32 = gemm.allow_tf32});
}

absl::Status GpuExecutable::Issue(const While& loop) const {
  if (loop.trip_count) {
    for (int64_t i = 0; i < *loop.trip_count; ++i)
      XL_RETURN_IF_ERROR(Issue(loop.body));
    return absl::OkStatus();
  }
  while (true) {
    XL_RETURN_IF_ERROR(Issue(loop.condition));
    uint8_t again = 0;
    XL_RETURN_IF_ERROR(device_->CopyToHost(Resolve(loop.predicate), &again));
    if (again == 0) return absl::OkStatus();
    XL_RETURN_IF_ERROR(Issue(loop.body));
  }
}

absl::Status GpuExecutable::Issue(const Conditional& conditional) const {
  const auto& [selector, branches] = conditional;
  if (selector.size == 1) {
    uint8_t predicate = 0;
    XL_RETURN_IF_ERROR(device_->CopyToHost(Resolve(selector), &predicate));
    return Issue(branches[predicate != 0 ? 0 : 1]);
  }
  int32_t index = 0;
  XL_RETURN_IF_ERROR(device_->CopyToHost(Resolve(selector), &index));
  return Issue(HasIndex(branches, index) ? branches[index] : branches.back());
}

}  // namespace xla_lite::gpu
