#ifndef XLA_LITE_RUNTIME_EXECUTABLE_H_
#define XLA_LITE_RUNTIME_EXECUTABLE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/device_memory.h"
#include "xla_lite/runtime/profile.h"

namespace xla_lite {

// What is known of one GPU kernel.
struct KernelReport {
  std::string name;
  // Per thread, as ptxas assigned them.
  int64_t registers = 0;
  int64_t spill_bytes = 0;
  // Global memory over all runs so far, which only the simulator counts: what
  // the threads asked for, and the 32-byte sectors that their warps touched.
  int64_t bytes_requested = 0;
  int64_t bytes_transferred = 0;
};

// An argument whose memory may hold a result, as the module's
// input_output_alias says. Both count arrays, like the buffers of RunOnBuffers.
struct DonatedBuffer {
  int64_t argument = 0;
  int64_t result = 0;

  bool operator==(const DonatedBuffer&) const = default;
};

// A compiled module. Several threads may run one executable at once. Not for
// other projects to derive from.
class Executable {
 public:
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  virtual ~Executable() = default;

  const std::vector<Shape>& parameter_shapes() const {
    return parameter_shapes_;
  }
  const Shape& result_shape() const { return result_shape_; }
  // The arrays within those, in the order of RunOnBuffers.
  absl::Span<const Shape> argument_arrays() const {
    return absl::MakeSpan(arrays_).first(argument_count_);
  }
  absl::Span<const Shape> result_arrays() const {
    return absl::MakeSpan(arrays_).subspan(argument_count_);
  }
  const std::vector<DonatedBuffer>& donated_buffers() const {
    return donated_buffers_;
  }

  // The memory that a run needs besides parameters, results and constants.
  virtual int64_t temp_bytes() const = 0;

  // Where a Device keeps its arguments and results. Null for the host's memory.
  const std::shared_ptr<DeviceMemory>& memory() const { return memory_; }

  // Empty unless the module was compiled for a GPU.
  virtual std::vector<KernelReport> kernel_reports() const { return {}; }

  // Runs on one literal per parameter. Fails if their count or shapes are
  // wrong.
  absl::StatusOr<Literal> Run(absl::Span<const Literal> arguments,
                              const RunContext& context = {}) const;

  // Runs on the caller's memory: one pointer per array leaf of the parameters,
  // and one per array leaf of the result, in order. Each array is in row-major
  // order and aligned to its element size.
  //
  // No result may overlap another array, except that a donated argument and its
  // result may be one buffer, which is then updated in place. Any other
  // argument stays unchanged. After an error, the results hold anything.
  //
  // On the CPU nothing is copied, but for a donated argument that is not its
  // result's buffer. Runs that follow one another allocate nothing after the
  // first, unless the pool borrows its threads.
  absl::Status RunOnBuffers(absl::Span<const void* const> arguments,
                            absl::Span<void* const> results,
                            const RunContext& context = {}) const;

  // The same, timing each kernel. Only for a CPU executable that was compiled
  // for profiling.
  absl::StatusOr<Profile> RunProfiled(absl::Span<const void* const> arguments,
                                      absl::Span<void* const> results) const;

  // The same on this thread alone, with the work cut into tasks for that many
  // cores. It times each task, and predicts the run's time on those cores.
  absl::StatusOr<Parallelism> RunAsIfOn(int cores,
                                        absl::Span<const void* const> arguments,
                                        absl::Span<void* const> results) const;

 protected:
  // About how long a run takes on one core. INT64_MAX if it may be any.
  virtual int64_t EstimatedNanoseconds() const { return INT64_MAX; }

  Executable(std::vector<Shape> parameter_shapes, Shape result_shape,
             std::vector<DonatedBuffer> donated_buffers = {},
             std::shared_ptr<DeviceMemory> memory = nullptr);

  int64_t argument_bytes(int64_t array) const { return buffers_[array].bytes; }

 private:
  friend class Device;
  friend class CountingExecutable;

  struct Slot {
    int64_t bytes;
    int64_t alignment;
    int64_t donor = -1;  // The argument that may be this same buffer.
  };

  // RunOnBuffers, once the buffers are checked.
  virtual absl::Status Execute(absl::Span<const void* const> arguments,
                               absl::Span<void* const> results,
                               const RunContext& context) const = 0;
  // The same on addresses in memory(), if there is one.
  virtual absl::Status ExecuteInItsMemory(
      absl::Span<const void* const> arguments, absl::Span<void* const> results,
      const RunContext& context) const {
    return Execute(arguments, results, context);
  }
  virtual absl::StatusOr<Parallelism> ExecuteAsIfOn(
      int cores, absl::Span<const void* const> arguments,
      absl::Span<void* const> results) const;

  virtual absl::StatusOr<Profile> ExecuteProfiled(
      absl::Span<const void* const> arguments,
      absl::Span<void* const> results) const;
  absl::Status CheckBuffers(absl::Span<const void* const> arguments,
                            absl::Span<void* const> results) const;

  std::vector<Shape> parameter_shapes_;
  Shape result_shape_;
  std::vector<DonatedBuffer> donated_buffers_;
  std::shared_ptr<DeviceMemory> memory_;
  // Those of the arguments, then those of the result.
  std::vector<Shape> arrays_;
  std::vector<Slot> buffers_;
  size_t argument_count_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_EXECUTABLE_H_
