#include "gpu/simulator/simulator.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "gpu/simulator/block_runner.h"
#include "gpu/simulator/gemm.h"
#include "gpu/simulator/global_races.h"
#include "gpu/simulator/host_kernel.h"
#include "gpu/simulator/instrument.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

// What a block may have once its kernel opts in.
int64_t MaxSharedBytes(int compute_capability) {
  switch (compute_capability) {
    case 80:
    case 87:
      return int64_t{163} * 1024;
    case 90:
    case 100:
      return int64_t{227} * 1024;
    default:
      return int64_t{99} * 1024;
  }
}

// A device address is the host's address of the same bytes.
void* OnHost(DeviceSpan span) { return reinterpret_cast<void*>(span.address); }

// Like CUDA's, it keeps the addresses that its calls had.
class RecordedCalls final : public Graph {
 public:
  absl::Status Launch() override {
    for (const auto& call : calls) XL_RETURN_IF_ERROR(call());
    return absl::OkStatus();
  }

  std::vector<std::function<absl::Status()>> calls;
};

// The graph that this thread is recording.
thread_local RecordedCalls* recording = nullptr;

absl::Status Defer(std::function<absl::Status()> call) {
  recording->calls.push_back(std::move(call));
  return absl::OkStatus();
}

absl::Status CheckNotRecording() {
  return recording == nullptr
             ? absl::OkStatus()
             : absl::FailedPreconditionError(
                   "the host cannot wait for work that is only being recorded");
}

class Simulator final : public Device {
 public:
  Simulator(int compute_capability, std::shared_ptr<ThreadPool> pool,
            const SimulatorOptions& options)
      : options_(options),
        compute_capability_(compute_capability),
        pool_(pool != nullptr ? std::move(pool)
                              : std::make_shared<ThreadPool>(1)),
        runners_(pool_->size()) {}

  ~Simulator() override {
    for (const auto& [address, size] : allocations_)
      std::free(OnHost({address, size}));
  }

  std::string name() const override {
    return absl::StrCat("simulated sm_", compute_capability_);
  }
  int compute_capability() const override { return compute_capability_; }

  absl::StatusOr<DeviceSpan> Allocate(int64_t bytes) override {
    void* memory = nullptr;
    if (bytes < 1 ||
        posix_memalign(&memory, kAllocationAlignment, bytes) != 0) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "cannot allocate ", bytes, " bytes on the simulated GPU"));
    }
    std::memset(memory, kPoison, bytes);
    const DeviceSpan span = {reinterpret_cast<uint64_t>(memory), bytes};
    const std::lock_guard lock(mutex_);
    allocations_[span.address] = bytes;
    return span;
  }

  absl::Status Free(DeviceSpan allocation) override {
    const std::lock_guard lock(mutex_);
    if (allocations_.erase(allocation.address) == 0)
      return absl::InvalidArgumentError("cannot free what is no allocation");
    std::free(OnHost(allocation));
    return absl::OkStatus();
  }

  absl::Status CopyToDevice(const void* from, DeviceSpan to) override {
    XL_RETURN_IF_ERROR(CheckNotRecording());
    const std::lock_guard lock(mutex_);
    XL_RETURN_IF_ERROR(CheckAllocated(to, "the target of a copy"));
    std::memcpy(OnHost(to), from, to.size);
    return absl::OkStatus();
  }

  absl::Status CopyToHost(DeviceSpan from, void* to) override {
    XL_RETURN_IF_ERROR(CheckNotRecording());
    const std::lock_guard lock(mutex_);
    XL_RETURN_IF_ERROR(CheckAllocated(from, "the source of a copy"));
    std::memcpy(to, OnHost(from), from.size);
    return absl::OkStatus();
  }

  absl::Status CopyOnDevice(DeviceSpan from, DeviceSpan to) override {
    if (recording != nullptr)
      return Defer([=, this] { return CopyOnDevice(from, to); });
    const std::lock_guard lock(mutex_);
    XL_RETURN_IF_ERROR(CheckAllocated(from, "the source of a copy"));
    XL_RETURN_IF_ERROR(CheckAllocated(to, "the target of a copy"));
    if (from.size != to.size) {
      return absl::InvalidArgumentError(
          absl::StrCat("cannot copy ", from.size, " bytes to ", to.size));
    }
    if (from.address == to.address) return absl::OkStatus();
    if (from.address < to.address + to.size &&
        to.address < from.address + from.size)
      return absl::InvalidArgumentError("the two sides of a copy overlap");
    std::memcpy(OnHost(to), OnHost(from), to.size);
    return absl::OkStatus();
  }

  absl::Status Fill(DeviceSpan to, uint8_t byte) override {
    if (recording != nullptr)
      return Defer([=, this] { return Fill(to, byte); });
    const std::lock_guard lock(mutex_);
    XL_RETURN_IF_ERROR(CheckAllocated(to, "the target of a fill"));
    std::memset(OnHost(to), byte, to.size);
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<LoadedModule>> Load(
      const Module& module) override;

  absl::Status Gemm(const BlasGemm& gemm) override {
    if (recording != nullptr) return Defer([=, this] { return Gemm(gemm); });
    const std::lock_guard lock(mutex_);
    XL_RETURN_IF_ERROR(CheckGemm(gemm));
    for (DeviceSpan matrices : {gemm.a, gemm.b, gemm.c})
      XL_RETURN_IF_ERROR(CheckAllocated(matrices, "a matrix of a product"));
    if (gemm.bias.size > 0)
      XL_RETURN_IF_ERROR(CheckAllocated(gemm.bias, "the bias of a product"));
    if ((gemm.bias.size > 0 || gemm.relu) && !options_.features.cublaslt)
      return absl::UnavailableError("a product's epilogue needs cuBLASLt");
    BlasGemm as_run = gemm;
    as_run.allow_tf32 &= options_.rounds_to_tf32;
    MultiplyOnHost(as_run, *pool_);
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Convolve(const ConvolutionGeometry& geometry,
                                DeviceSpan input, DeviceSpan kernel,
                                DeviceSpan out) override {
    XL_RETURN_IF_ERROR(CheckConvolution(geometry, input, kernel, out));
    if (!options_.features.cudnn) return false;
    if (recording != nullptr)
      return Defer([=, this] {
               return Convolve(geometry, input, kernel, out).status();
             })
          .ok();
    const std::lock_guard lock(mutex_);
    for (const DeviceSpan array : {input, kernel, out})
      XL_RETURN_IF_ERROR(CheckAllocated(array, "an array of a convolution"));
    ConvolutionGeometry as_run = geometry;
    as_run.allow_tf32 &= options_.rounds_to_tf32;
    ConvolveOnHost(as_run, input, kernel, out, *pool_);
    return true;
  }

  absl::StatusOr<std::unique_ptr<Graph>> Record(
      absl::FunctionRef<absl::Status()> issue) override {
    if (!options_.features.graphs) return nullptr;
    auto graph = std::make_unique<RecordedCalls>();
    recording = graph.get();
    const absl::Cleanup done = [] { recording = nullptr; };
    XL_RETURN_IF_ERROR(issue());
    return graph;
  }

  absl::Status WithStream(
      absl::FunctionRef<absl::Status(void*)> work) override {
    return work(nullptr);
  }

  absl::StatusOr<double> Time(
      absl::FunctionRef<absl::Status()> issue) override {
    const auto start = std::chrono::steady_clock::now();
    XL_RETURN_IF_ERROR(issue());
    return std::chrono::duration<double, std::milli>(
               std::chrono::steady_clock::now() - start)
        .count();
  }

  absl::Status Synchronize() override { return CheckNotRecording(); }

  // Runs all blocks and adds to `traffic`. Of the blocks that have a fault,
  // returns the first one's, whatever the timing.
  absl::StatusOr<std::optional<Fault>> Run(const HostLaunch& launch,
                                           MemoryTraffic& traffic);

 private:
  absl::Status CheckAllocated(DeviceSpan span, std::string_view what) const {
    const auto next = allocations_.upper_bound(span.address);
    if (next != allocations_.begin() && span.size > 0) {
      const auto& [address, size] = *std::prev(next);
      if (span.address - address + span.size <= static_cast<uint64_t>(size))
        return absl::OkStatus();
    }
    return absl::InvalidArgumentError(absl::StrCat(
        what, ", of ", span.size, " bytes, is not within an allocation"));
  }

  const SimulatorOptions options_;
  const int compute_capability_;
  const std::shared_ptr<ThreadPool> pool_;
  // The device has one stream, so its calls take turns.
  std::mutex mutex_;
  std::map<uint64_t, int64_t> allocations_;
  // One for each thread of the pool.
  std::vector<BlockRunner> runners_;
};

absl::StatusOr<std::optional<Fault>> Simulator::Run(const HostLaunch& launch,
                                                    MemoryTraffic& traffic) {
  const std::lock_guard lock(mutex_);
  for (const DeviceSpan& buffer : launch.buffers) {
    if (buffer.size != 0)
      XL_RETURN_IF_ERROR(CheckAllocated(buffer, "an argument"));
  }
  const int64_t blocks = launch.dimensions.grid.Count();
  GlobalRaces races(launch);
  if (!races.ok())
    return absl::ResourceExhaustedError("no memory to look for races");
  // Blocks that could see each other's work run in order, so that no result or
  // fault depends on timing.
  const int64_t tasks = launch.kernel.has_global_atomics || races.watches_any()
                            ? 1
                            : std::min(blocks, int64_t{8} * pool_->size());
  const int64_t blocks_per_task = (blocks - 1) / tasks + 1;
  std::vector<std::optional<Fault>> faults(tasks);
  std::vector<MemoryTraffic> counts(tasks);
  // Tasks after this one need not go on.
  std::atomic<int64_t> last_needed = tasks;
  pool_->ParallelFor(tasks, [&](int64_t task, int thread) {
    BlockRunner& runner = runners_[thread];
    std::optional<Fault>& fault = faults[task];
    fault = runner.Begin(launch, races);
    const int64_t end = std::min(blocks, (task + 1) * blocks_per_task);
    for (int64_t block = task * blocks_per_task;
         block < end && !fault && task <= last_needed; ++block)
      fault = runner.Run(block);
    if (fault) last_needed = task;
    counts[task] = runner.End();
  });
  for (int64_t task = 0; task < tasks; ++task) {
    if (faults[task]) return faults[task];
    traffic.bytes_requested += counts[task].bytes_requested;
    traffic.bytes_transferred += counts[task].bytes_transferred;
  }
  return std::nullopt;
}

// Checks a launch against what the kernel's IR declares.
absl::Status CheckDeclarations(const HostLaunch& launch) {
  const HostKernel& kernel = launch.kernel;
  const int64_t buffers = std::ssize(launch.buffers);
  if (buffers != std::ssize(kernel.buffers) ||
      std::ssize(launch.scalars) != kernel.scalar_count) {
    return absl::InvalidArgumentError(
        absl::StrCat("it takes ", kernel.buffers.size(), " buffers and ",
                     kernel.scalar_count, " scalars, not ", buffers, " and ",
                     launch.scalars.size()));
  }
  for (int64_t i = 0; i < buffers; ++i) {
    if (launch.buffers[i].address % kernel.buffers[i].alignment != 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("argument ", i, " is misaligned: its parameter has ",
                       "`align ", kernel.buffers[i].alignment, "`"));
    }
  }
  const Dim3& block = launch.dimensions.block;
  if (const std::optional<Dim3>& size = kernel.required_block;
      size && *size != block) {
    return absl::InvalidArgumentError(
        absl::StrCat("its reqntid asks for a block of ", size->x, "x", size->y,
                     "x", size->z));
  }
  if (kernel.largest_block && block.Count() > kernel.largest_block->Count()) {
    return absl::InvalidArgumentError(
        absl::StrCat("its maxntid allows ", kernel.largest_block->Count(),
                     " threads per block, not ", block.Count()));
  }
  return absl::OkStatus();
}

class SimulatedModule final : public LoadedModule {
 public:
  SimulatedModule(Simulator& device, const Module& module, HostModule code)
      : device_(device),
        infos_(module.kernels),
        bitcode_(module.bitcode),
        code_(std::move(code)),
        traffic_(infos_.size()) {
    for (int64_t i = 0; i < std::ssize(infos_); ++i) {
      infos_[i].static_shared_bytes = std::max(
          infos_[i].static_shared_bytes, code_.kernels[i].static_shared_bytes);
    }
  }

  absl::Status Launch(int64_t kernel, const LaunchDimensions& dimensions,
                      absl::Span<const DeviceSpan> buffers,
                      absl::Span<const int64_t> scalars) override {
    if (recording != nullptr) {
      return Defer([=, this,
                    buffers = std::vector(buffers.begin(), buffers.end()),
                    scalars = IntList(scalars.begin(), scalars.end())] {
        return Launch(kernel, dimensions, buffers, scalars);
      });
    }
    if (kernel < 0 || kernel >= std::ssize(infos_)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the module has no kernel ", kernel));
    }
    XL_RETURN_IF_ERROR(CheckLaunch(
        infos_[kernel], dimensions, std::ssize(buffers) + std::ssize(scalars),
        MaxSharedBytes(device_.compute_capability())));
    const absl::Status status =
        Run({code_.kernels[kernel], dimensions, buffers, scalars},
            traffic_[kernel]);
    if (status.ok()) return status;
    return absl::Status(
        status.code(),
        absl::StrCat("kernel ", infos_[kernel].name, ": ", status.message()));
  }

  MemoryTraffic traffic(int64_t kernel) const override {
    return traffic_[kernel];
  }

 private:
  absl::Status Run(const HostLaunch& launch, MemoryTraffic& traffic) {
    XL_RETURN_IF_ERROR(CheckDeclarations(launch));
    XL_ASSIGN_OR_RETURN(std::optional<Fault> fault,
                        device_.Run(launch, traffic));
    if (!fault) return absl::OkStatus();
    if (!fault->site) return absl::ResourceExhaustedError(fault->message);
    return absl::InternalError(absl::StrCat(
        fault->message, "\n  at: ", InstructionText(bitcode_, *fault->site)));
  }

  Simulator& device_;
  std::vector<KernelInfo> infos_;
  const std::string bitcode_;
  const HostModule code_;
  std::vector<MemoryTraffic> traffic_;
};

absl::StatusOr<std::unique_ptr<LoadedModule>> Simulator::Load(
    const Module& module) {
  XL_ASSIGN_OR_RETURN(HostModule code, CompileForHost(module));
  return std::make_unique<SimulatedModule>(*this, module, std::move(code));
}

}  // namespace

std::shared_ptr<Device> CreateSimulator(int compute_capability,
                                        std::shared_ptr<ThreadPool> pool,
                                        const SimulatorOptions& options) {
  return std::make_shared<Simulator>(compute_capability, std::move(pool),
                                     options);
}

}  // namespace xla_lite::gpu
