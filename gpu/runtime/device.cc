#include "gpu/runtime/device.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

// From "Technical Specifications per Compute Capability" in the CUDA C++
// Programming Guide.
constexpr Dim3 kMaxGrid = {INT32_MAX, 65535, 65535};
constexpr Dim3 kMaxBlock = {1024, 1024, 64};
constexpr int64_t kMaxThreadsPerBlock = 1024;
constexpr int64_t kMaxRegistersPerBlock = 65536;
constexpr int64_t kMaxStaticSharedBytes = int64_t{48} * 1024;
// Newer drivers take more, if the PTX asks for a newer version too.
constexpr int64_t kMaxParameterBytes = 4096;

bool Within(const Dim3& size, const Dim3& limit) {
  return size.x >= 1 && size.x <= limit.x && size.y >= 1 && size.y <= limit.y &&
         size.z >= 1 && size.z <= limit.z;
}

std::string ToString(const Dim3& size) {
  return absl::StrCat(size.x, "x", size.y, "x", size.z);
}

// A warp gets its registers in units of 256, from one of four register files.
int64_t RegistersPerBlock(int64_t per_thread, int64_t threads) {
  const int64_t warps = (threads + 127) / 128 * 4;
  return warps * ((per_thread * 32 + 255) / 256 * 256);
}

absl::Status GemmError(const std::string& cause) {
  return absl::InvalidArgumentError("matrix product: " + cause);
}

bool AreGemmTypes(PrimitiveType input, PrimitiveType output) {
  using enum PrimitiveType;
  if (input == kF16 || input == kBF16) return output == input || output == kF32;
  return output == input &&
         (input == kF32 || input == kF64 || input == kC64 || input == kC128);
}

// A batch of column-major matrices as they lie in memory.
struct Matrices {
  const char* name;
  DeviceSpan span;
  PrimitiveType type;
  int64_t rows;
  int64_t columns;
  int64_t leading;
  int64_t stride;
};

absl::Status CheckMatrices(const Matrices& m, int64_t count) {
  if (m.leading < m.rows || m.leading > INT32_MAX) {
    return GemmError(absl::StrCat("the leading dimension of ", m.name, " is ",
                                  m.leading, ", but must be from ", m.rows,
                                  " to 2^31 - 1"));
  }
  const int64_t width = ByteWidth(m.type);
  if (m.span.address % width != 0)
    return GemmError(absl::StrCat(m.name, " is misaligned"));
  const int64_t room =
      m.span.size / width - ((m.columns - 1) * m.leading + m.rows);
  if (room < 0 ||
      (count > 1 && (m.stride < 0 || m.stride > room / (count - 1)))) {
    return GemmError(absl::StrCat(m.name, " does not fit in its buffer of ",
                                  m.span.size, " bytes"));
  }
  return absl::OkStatus();
}

// Whether the matrices lie one after another, or have their columns
// interleaved.
bool OutputsAreDisjoint(const BlasGemm& g) {
  return g.batch_count == 1 || g.stride_c >= (g.n - 1) * g.ldc + g.m ||
         (g.stride_c >= g.m && (g.batch_count - 1) * g.stride_c + g.m <= g.ldc);
}

bool Overlap(DeviceSpan a, DeviceSpan b) {
  return a.address < b.address + b.size && b.address < a.address + a.size;
}

}  // namespace

absl::Status CheckLaunch(const KernelInfo& kernel,
                         const LaunchDimensions& dimensions,
                         int64_t parameter_count, int64_t max_shared_bytes) {
  const auto error = [&](const std::string& what, const std::string& limit) {
    return absl::InvalidArgumentError(
        absl::StrCat("kernel ", kernel.name, ": cannot launch with ", what,
                     ": the limit is ", limit));
  };
  const auto& [grid, block, dynamic_bytes] = dimensions;
  if (!Within(grid, kMaxGrid))
    return error("a grid of " + ToString(grid),
                 "1x1x1 to " + ToString(kMaxGrid));
  if (!Within(block, kMaxBlock)) {
    return error("a block of " + ToString(block),
                 "1x1x1 to " + ToString(kMaxBlock));
  }
  const struct {
    int64_t amount;
    const char* unit;
    int64_t limit;
  } resources[] = {
      {block.Count(), " threads per block", kMaxThreadsPerBlock},
      {RegistersPerBlock(kernel.registers, block.Count()),
       " registers per block", kMaxRegistersPerBlock},
      {parameter_count * 8, " bytes of parameters", kMaxParameterBytes},
      {kernel.static_shared_bytes, " bytes of static shared memory",
       kMaxStaticSharedBytes},
      {dynamic_bytes, " bytes of dynamic shared memory",
       max_shared_bytes - kernel.static_shared_bytes},
  };
  for (const auto& [amount, unit, limit] : resources) {
    if (amount < 0 || amount > limit)
      return error(absl::StrCat(amount, unit), absl::StrCat(limit));
  }
  return absl::OkStatus();
}

absl::Status CheckGemm(const BlasGemm& g) {
  if (!AreGemmTypes(g.input_type, g.output_type)) {
    return GemmError(absl::StrCat("cuBLAS has none from ",
                                  PrimitiveTypeName(g.input_type), " to ",
                                  PrimitiveTypeName(g.output_type)));
  }
  const auto [least, most] = std::minmax({g.m, g.n, g.k, g.batch_count});
  if (least < 1 || most > INT32_MAX) {
    return GemmError(absl::StrCat("m=", g.m, ", n=", g.n, ", k=", g.k,
                                  " and the batch count ", g.batch_count,
                                  " must be from 1 to 2^31 - 1"));
  }
  const Matrices operands[] = {
      {"A", g.a, g.input_type, g.transpose_a ? g.k : g.m,
       g.transpose_a ? g.m : g.k, g.lda, g.stride_a},
      {"B", g.b, g.input_type, g.transpose_b ? g.n : g.k,
       g.transpose_b ? g.k : g.n, g.ldb, g.stride_b},
      {"C", g.c, g.output_type, g.m, g.n, g.ldc, g.stride_c},
  };
  for (const Matrices& operand : operands)
    XL_RETURN_IF_ERROR(CheckMatrices(operand, g.batch_count));
  if (!OutputsAreDisjoint(g))
    return GemmError("the matrices of C overlap each other");
  if (Overlap(g.c, g.a) || Overlap(g.c, g.b))
    return GemmError("C overlaps an input");
  if ((g.bias.size > 0 || g.relu) &&
      (IsComplex(g.output_type) || g.output_type == PrimitiveType::kF64))
    return GemmError("its type has no epilogue");
  if (g.bias.size > 0 &&
      (g.bias.size != g.m * ByteWidth(g.output_type) || Overlap(g.c, g.bias)))
    return GemmError("the bias must be one column of C's type, outside C");
  return absl::OkStatus();
}

absl::Status CheckConvolution(const ConvolutionGeometry& g, DeviceSpan input,
                              DeviceSpan kernel, DeviceSpan out) {
  const auto error = [](std::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat("convolution: ", cause));
  };
  for (const IntList* pair : {&g.input_size, &g.kernel_size, &g.output_size,
                              &g.padding, &g.stride, &g.dilation}) {
    if (pair->size() != 2 || std::ranges::min(*pair) < (pair != &g.padding) ||
        std::ranges::max(*pair) > INT32_MAX)
      return error("a height or a width is out of range");
  }
  if (g.groups < 1 || g.input_features % g.groups != 0 ||
      g.output_features % g.groups != 0)
    return error("its groups do not divide its features");
  for (int d = 0; d < 2; ++d) {
    if (g.output_size[d] != (g.input_size[d] + 2 * g.padding[d] -
                             (g.kernel_size[d] - 1) * g.dilation[d] - 1) /
                                    g.stride[d] +
                                1)
      return error("the size of its output does not follow from the others");
  }
  const auto fits = [&](DeviceSpan span, int64_t a, int64_t b,
                        const IntList& size) {
    const Shape shape(g.type, {a, b, size[0], size[1]});
    return a > 0 && b > 0 && shape.ElementCount() <= INT32_MAX &&
           shape.ByteSize() == span.size;
  };
  if (!fits(input, g.batch, g.input_features, g.input_size) ||
      !fits(kernel, g.output_features, g.input_features / g.groups,
            g.kernel_size) ||
      !fits(out, g.batch, g.output_features, g.output_size))
    return error("an array is not of its buffer's size");
  return Overlap(out, input) || Overlap(out, kernel)
             ? error("its output overlaps an input")
             : absl::OkStatus();
}

absl::StatusOr<Features> Features::Without(std::string_view names) {
  Features features;
  for (const std::string_view name :
       absl::StrSplit(names, ',', absl::SkipEmpty())) {
    bool* feature = name == "graphs"     ? &features.graphs
                    : name == "pinned"   ? &features.pinned
                    : name == "cublaslt" ? &features.cublaslt
                    : name == "cudnn"    ? &features.cudnn
                                         : nullptr;
    if (feature == nullptr)
      return absl::InvalidArgumentError(absl::StrCat(
          "'", name, "' is none of graphs, pinned, cublaslt and cudnn"));
    *feature = false;
  }
  return features;
}

}  // namespace xla_lite::gpu
