#ifndef XLA_LITE_CPU_EXECUTABLE_KERNELS_H_
#define XLA_LITE_CPU_EXECUTABLE_KERNELS_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cpu/convolution/convolution_kernel.h"
#include "cpu/executable/program.h"
#include "cpu/runtime/kernel.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/host.h"

namespace xla_lite::cpu {

// The precompiled kernels, which are most of the runtime's size. A binary links
// only those that it names here.
struct KernelMakers {
  decltype(&MakeDotKernel) dot = nullptr;
  decltype(&MakeConvolutionKernel) convolution = nullptr;
  decltype(&MakeSortKernel) sort = nullptr;
  decltype(&MakeTopKKernel) top_k = nullptr;
  decltype(&MakeFftKernel) fft = nullptr;
  decltype(&MakeDirectKernel) direct = nullptr;
};

inline constexpr KernelMakers kAllKernelMakers = {
    MakeDotKernel,  MakeConvolutionKernel, MakeSortKernel,
    MakeTopKKernel, MakeFftKernel,         MakeDirectKernel};

using Kernels = std::vector<std::shared_ptr<const Kernel>>;

// One for each of program.kernels, all of whose kinds `makers` must have. Fails
// if a custom call has no target in `host`, which may be null if there is none.
absl::StatusOr<Kernels> MakeKernels(const Program& program,
                                    const KernelMakers& makers,
                                    absl::Span<const void* const> functions,
                                    const Host* host);

// The working memory that any of the steps needs.
ScratchSize LargestScratch(const Program& program, const Kernels& kernels);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EXECUTABLE_KERNELS_H_
