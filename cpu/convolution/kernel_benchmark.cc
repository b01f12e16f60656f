// Times the dots and convolutions of HLO modules, each on its own and without
// the conversions and transposes that the canonicalizers put around it:
//
//   kernel_benchmark [--threads=N] [--vector_bits=N] [--cold] MODULE...

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "cpu/convolution/convolution_canonicalizer.h"
#include "cpu/convolution/plan_convolution.h"
#include "cpu/convolution/product_kernel.h"
#include "cpu/dot/dot_canonicalizer.h"
#include "cpu/dot/micro_kernels.h"
#include "cpu/dot/plan_dot.h"
#include "parser/parser.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/flags.h"

namespace xla_lite::cpu {
namespace {

// More than the last-level cache of most CPUs.
constexpr int64_t kColdBytes = 96 << 20;

struct Options {
  int64_t threads = 1;
  int64_t vector_bits = 512;
  int64_t milliseconds = 50;
  int64_t rows = 0;
  bool cold = false;
};

double BestSeconds(const Options& options, absl::FunctionRef<void()> run) {
  using Clock = std::chrono::steady_clock;
  const auto end =
      Clock::now() + std::chrono::milliseconds(options.milliseconds);
  std::chrono::duration<double> best(1e9);
  for (int runs = 0; runs < 3 || Clock::now() < end; ++runs) {
    const auto start = Clock::now();
    run();
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  return best.count();
}

absl::StatusOr<Literal> Bytes(int64_t count) {
  return Literal::Zeros(Shape(PrimitiveType::kU8, {count}));
}

// The f32 GFLOP/s of one core whose widest tile reads the same few cache lines
// over and over, so that only the multiply-add units limit it.
double MeasurePeak(const Options& options) {
  const MicroKernels& kernels =
      GetMicroKernels(Arithmetic::kF32, options.vector_bits);
  const int64_t vectors = kernels.max_vectors;
  const int64_t rows = kernels.max_rows[vectors - 1];
  const IntList zeros(4096);
  alignas(64) std::byte operand[256] = {};
  alignas(64) std::byte result[256];
  PrefetchQueue queue;
  const TileArgs args = {.a = operand,
                         .a_rows = zeros.data(),
                         .a_depth = zeros.data(),
                         .depth = std::ssize(zeros),
                         .b = operand,
                         .panels = 1,
                         .c = result,
                         .c_rows = zeros.data(),
                         .last_lanes = static_cast<int>(kernels.lanes),
                         .prefetch = &queue};
  return 2e-9 * args.depth * rows * vectors * kernels.lanes /
         BestSeconds(options,
                     [&] { kernels.tiles[vectors - 1][rows - 1](args); });
}

// As a direct computation counts them, with padding and holes.
double MultiplyAdds(const HloInstruction& op) {
  const Shape& rhs = op.operand(1)->shape();
  const double outputs = op.shape().ElementCount();
  if (op.opcode() == HloOpcode::kDot) {
    return outputs *
           Product(Pick(rhs.dimensions(), op.Get(attr::kRhsContractingDims)));
  }
  return outputs * rhs.ElementCount() /
         rhs.dimension(op.Get(attr::kDimLabels).kernel_output_feature);
}

absl::StatusOr<double> Time(const HloInstruction& op, const Options& options,
                            ThreadPool& pool) {
  XL_ASSIGN_OR_RETURN(const std::unique_ptr<RowKernel> kernel,
                      MakeProductKernel(op, options.vector_bits));
  XL_ASSIGN_OR_RETURN(std::vector<Literal> arrays,
                      RandomInputs({op.operand(0)->shape(),
                                    op.operand(1)->shape(), op.shape()}));
  const int larger = arrays[1].size_bytes() >= arrays[0].size_bytes();
  std::vector<Literal> copies(
      options.cold ? kColdBytes / (arrays[larger].size_bytes() + 4096) + 1 : 1,
      arrays[larger]);
  for (Literal& copy : copies) copy.mutable_data();

  const ScratchSize size = kernel->scratch();
  const int64_t stride = RoundUp(
      options.rows ? kernel->row_scratch_bytes(options.rows) : size.per_thread,
      64);
  XL_ASSIGN_OR_RETURN(Literal shared, Bytes(size.shared));
  XL_ASSIGN_OR_RETURN(Literal own, Bytes(stride * pool.size()));
  const KernelContext context = {&pool, shared.mutable_data(),
                                 own.mutable_data(), stride};
  void* buffers[] = {arrays[0].mutable_data(), arrays[1].mutable_data(),
                     arrays[2].mutable_data()};
  const IntList& sizes = op.shape().dimensions();
  const int64_t rows = Product(IntSpan(sizes).subspan(0, sizes.size() - 1));
  size_t trip = 0;
  return BestSeconds(options, [&] {
    buffers[larger] = copies[trip++ % copies.size()].mutable_data();
    if (options.rows == 0) return kernel->Run(buffers, context);
    for (int64_t row = 0; row < rows; row += options.rows) {
      kernel->RunRows(buffers, row, std::min(rows, row + options.rows),
                      context.thread_scratch);
    }
  });
}

absl::Status Main(const std::vector<std::string>& arguments) {
  Options options;
  FlagParser flags;
  flags.Add("threads", "N", &options.threads, "Threads to use.");
  flags.Add("vector_bits", "N", &options.vector_bits, "128, 256 or 512.");
  flags.Add("milliseconds", "N", &options.milliseconds, "Time per operation.");
  flags.Add("rows", "N", &options.rows, "Use RunRows on blocks of N rows.");
  flags.Add("cold", &options.cold, "Keep the larger operand out of cache.");
  XL_ASSIGN_OR_RETURN(const auto files, flags.Parse(arguments));
  if (files.empty() || options.rows < 0) {
    return absl::InvalidArgumentError(
        "usage: kernel_benchmark [FLAGS] MODULE...\n" + flags.Help());
  }
  XL_RETURN_IF_ERROR(EnterUserDirectory());
  ThreadPool pool(options.threads);
  std::printf("f32 peak: %.0f GFLOP/s per core\n       us GFLOP/s   GB/s\n",
              MeasurePeak(options));
  std::set<std::string> seen;
  for (const std::string& file : files) {
    XL_ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
    XL_ASSIGN_OR_RETURN(const auto module, ParseModule(text, file));
    XL_RETURN_IF_ERROR(CanonicalizeDots(*module).status());
    XL_RETURN_IF_ERROR(CanonicalizeConvolutions(*module).status());
    for (const HloComputation* computation : module->PostOrder()) {
      for (const HloInstruction* op : computation->Instructions()) {
        if (!IsLibraryDot(*op) && !IsLibraryConvolution(*op)) continue;
        const Shape& lhs = op->operand(0)->shape();
        const Shape& rhs = op->operand(1)->shape();
        const std::string shapes =
            absl::StrCat(lhs.ToString(false), " ", rhs.ToString(false), " -> ",
                         op->shape().ToString(false));
        if (!seen.insert(absl::StrCat(shapes, op->attributes().Hash()))
                 .second) {
          continue;
        }
        XL_ASSIGN_OR_RETURN(const double seconds, Time(*op, options, pool));
        const double bytes =
            lhs.ByteSize() + rhs.ByteSize() + op->shape().ByteSize();
        std::printf("%9.1f %7.1f %6.1f  %s  %s\n", seconds * 1e6,
                    2e-9 * MultiplyAdds(*op) / seconds, 1e-9 * bytes / seconds,
                    shapes.c_str(), op->name().c_str());
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace xla_lite::cpu

int main(int argc, char** argv) {
  const absl::Status status = xla_lite::cpu::Main({argv + 1, argv + argc});
  if (status.ok()) return 0;
  std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
  return 1;
}
