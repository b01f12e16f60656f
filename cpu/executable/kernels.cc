#include "cpu/executable/kernels.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {

absl::StatusOr<Kernels> MakeKernels(const Program& program,
                                    const KernelMakers& makers,
                                    absl::Span<const void* const> functions,
                                    const Host* host) {
  using Made = absl::StatusOr<std::unique_ptr<Kernel>>;
  const int bits = program.vector_bits;
  Kernels kernels;
  const auto make = absl::Overload{
      [&](const GeneratedPlan& plan) -> Made {
        return MakeGeneratedKernel(
            plan, reinterpret_cast<KernelFunction>(
                      const_cast<void*>(functions[plan.function])));
      },
      [&](const CopyPlan& plan) -> Made { return MakeCopyKernel(plan); },
      [&](const RowGroupPlan& plan) -> Made {
        std::vector<std::shared_ptr<const RowKernel>> stages;
        for (const RowGroupPlan::Stage& stage : plan.stages)
          stages.push_back(
              std::static_pointer_cast<const RowKernel>(kernels[stage.kernel]));
        return MakeRowGroupKernel(plan, std::move(stages));
      },
      [&](const CustomCallPlan& plan) -> Made {
        if (auto target = host->FindCustomCall(plan.target))
          return MakeCustomCallKernel(plan, *std::move(target));
        return absl::UnimplementedError(absl::StrCat(
            "the program has a custom call to \"",
            absl::CHexEscape(plan.target), "\", which is not in custom_calls"));
      },
      [&](const DotPlan& plan) -> Made { return makers.dot(plan, bits); },
      [&](const ConvolutionPlan& plan) -> Made {
        return makers.convolution(plan, bits);
      },
      [&](const SortPlan& plan) -> Made { return makers.sort(plan); },
      [&](const TopKPlan& plan) -> Made { return makers.top_k(plan); },
      [&](const FftPlan& plan) -> Made { return makers.fft(plan); },
      [&](const DirectPlan& plan) -> Made { return makers.direct(plan); }};
  for (const KernelSpec& spec : program.kernels) {
    XL_ASSIGN_OR_RETURN(std::unique_ptr<Kernel> kernel, std::visit(make, spec));
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

ScratchSize LargestScratch(const Program& program, const Kernels& kernels) {
  ScratchSize largest;
  for (const Step& step : program.steps) {
    const ScratchSize size = kernels[step.kernel]->scratch();
    largest.shared = std::max(largest.shared, RoundUp(size.shared, 64));
    largest.per_thread =
        std::max(largest.per_thread, RoundUp(size.per_thread, 128));
  }
  return largest;
}

}  // namespace xla_lite::cpu
