#ifndef XLA_LITE_GPU_RUNTIME_PROGRAM_H_
#define XLA_LITE_GPU_RUNTIME_PROGRAM_H_

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite::gpu {

// Bytes of device memory that a command reads or writes. Each argument, result
// and constant, and the arena, starts at a multiple of 256 bytes.
struct Slice {
  enum class Kind : uint8_t { kArena, kArgument, kResult, kConstant };

  Kind kind = Kind::kArena;
  // Which array of the arguments or of the result (tokens do not count), or
  // which of Program::constants.
  int64_t index = 0;
  int64_t offset = 0;
  // A slice of size 0 may name any place: it becomes a null pointer.
  int64_t size = 0;

  bool operator==(const Slice&) const = default;
};

// A kernel function, and what ptxas said of it.
struct KernelInfo {
  std::string name;
  int64_t registers = 0;
  int64_t spill_bytes = 0;
  int64_t static_shared_bytes = 0;
};

// Kernels that were compiled together, in three forms.
struct Module {
  std::vector<KernelInfo> kernels;
  // For Program::compute_capability. CUDA loads this if the GPU can run it.
  std::string cubin;
  // For newer GPUs, whose driver assembles it.
  std::string ptx;
  // The LLVM IR that became the PTX, for the simulator.
  std::string bitcode;
};

struct Dim3 {
  int64_t x = 1;
  int64_t y = 1;
  int64_t z = 1;

  int64_t Count() const { return x * y * z; }
  bool operator==(const Dim3&) const = default;
};

struct LaunchDimensions {
  Dim3 grid;
  Dim3 block;
  int64_t dynamic_shared_bytes = 0;
};

// Runs Program::modules[module].kernels[kernel]. Its parameters are a pointer
// for each buffer, then an i64 for each scalar.
struct Launch {
  int64_t module = 0;
  int64_t kernel = 0;
  LaunchDimensions dimensions;
  std::vector<Slice> buffers;
  std::vector<int64_t> scalars;
};

// The two slices have one size, and are either equal or disjoint.
struct Copy {
  Slice from;
  Slice to;
};

// Sets every byte of a slice.
struct Fill {
  Slice to;
  uint8_t byte = 0;
};

// An operand of a Gemm: a batch of row-major matrices. Strides are in elements.
struct GemmOperand {
  Slice slice;
  // Whether memory holds the matrix's transpose. Never true of the output.
  bool transposed = false;
  // From one row in memory to the next; at least the length of such a row.
  int64_t row_stride = 0;
  // From one matrix to the next. An input's may be 0.
  int64_t batch_stride = 0;
};

// out[b] = alpha * lhs[b] x rhs[b] + beta * out[b], where lhs is m by k and rhs
// is k by n. Sizes and row strides are from 1 to 2^31 - 1. The output overlaps
// no input.
struct Gemm {
  // f32, f64, c64 or c128 to the same; f16 or bf16 to the same or to f32, with
  // sums in f32.
  PrimitiveType input_type = PrimitiveType::kF32;
  PrimitiveType output_type = PrimitiveType::kF32;
  int64_t batch = 1;
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  GemmOperand lhs;
  GemmOperand rhs;
  GemmOperand out;
  double alpha = 1;
  double beta = 0;
  // Whether f32 and c64 inputs may be rounded to 10 bits of mantissa.
  bool allow_tf32 = false;
  // Unless it is empty, n elements of the output's type that are then added to
  // each row. Not for f64 or complex numbers, nor is the next.
  Slice bias;
  bool relu = false;  // Whether what is then below 0 becomes 0.
};

// A convolution of images, with no reversal. The arrays are NCHW and OIHW, or
// with `features_last` NHWC and OHWI.
struct ConvolutionGeometry {
  PrimitiveType type = PrimitiveType::kF32;  // Or f16 or bf16, summed in f32.
  bool features_last = false;
  bool allow_tf32 = false;
  int64_t batch = 0;
  int64_t input_features = 0;
  int64_t output_features = 0;
  int64_t groups = 1;
  // These have a height and a width. The padding is the same on both sides.
  IntList input_size;
  IntList kernel_size;
  IntList output_size;
  IntList padding;
  IntList stride;
  IntList dilation;
};

// Offers a convolution to cuDNN. The byte `is_left` becomes 0 if that takes it,
// and otherwise 1, which tells the kernels that follow to compute it.
struct Convolution {
  ConvolutionGeometry geometry;
  Slice input;
  Slice kernel;
  Slice out;
  Slice is_left;
};

// Runs a custom call's target.
struct Call {
  std::string target;
  std::string backend_config;
  std::vector<Shape> operand_shapes;
  std::vector<Shape> result_shapes;
  std::vector<Slice> operands;
  std::vector<Slice> results;
};

struct Command;
using CommandList = std::vector<Command>;

// Runs `condition`, reads the byte `predicate`, and if it is not 0 runs `body`
// and starts again. With a trip count it only runs `body` so many times, and
// the host never waits for the device.
struct While {
  CommandList condition;
  Slice predicate;
  CommandList body;
  std::optional<int64_t> trip_count;
};

// Runs one branch. A selector of 1 byte is a pred: true picks branch 0 and
// false branch 1. One of 4 bytes is an s32: out of range, it picks the last.
struct Conditional {
  Slice selector;
  std::vector<CommandList> branches;
};

// commands.push_back({Copy{from, to}});
struct Command {
  std::variant<Launch, Copy, Fill, Gemm, While, Conditional, Convolution, Call>
      action;
};

// A compiled module, with nothing of HLO or LLVM left in it. Saved executables
// hold it: after changing a type here, follow docs/saved_executables.md.
//
// The commands run in order. They never write to arguments or constants, and
// must not count on what the arena or a result holds at the start.
struct Program {
  std::vector<Shape> parameter_shapes;
  Shape result_shape;
  // 80 for sm_80.
  int compute_capability = 80;
  int64_t arena_bytes = 0;
  std::vector<Literal> constants;
  std::vector<Module> modules;
  CommandList commands;
  std::vector<DonatedBuffer> donated_buffers;
  // Whether the last parameter is not the caller's, but for WithRngCounter.
  bool takes_rng_counter = false;
  // Whether the commands look for a donated argument in its result, and update
  // it there. Otherwise the two must not share memory.
  bool updates_in_place = false;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_PROGRAM_H_
