#include "cpu/fft/fft_kernel.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "cpu/fft/axis_transform.h"
#include "cpu/fft/long_transform.h"

namespace xla_lite::cpu {
namespace {

// Transforms the dimensions in turn. The real one is the first to go forward,
// and the last to go back.
template <typename T>
class FftKernel final : public Kernel {
 public:
  explicit FftKernel(const FftPlan& plan) {
    std::vector<int64_t> spectrum = plan.lengths;
    if (plan.real && spectrum.back() > 0)
      spectrum.back() = spectrum.back() / 2 + 1;
    int64_t elements = plan.batch;
    for (const int64_t size : spectrum) elements *= size;
    if (elements == 0) return;

    int64_t inner = 1;
    for (size_t d = spectrum.size(); d-- > 0; inner *= spectrum[d]) {
      const bool is_last = d + 1 == spectrum.size();
      const AxisPlan axis = {
          elements / spectrum[d] / inner,
          plan.lengths[d],
          inner,
          plan.inverse,
          plan.real && is_last,
          plan.inverse ? 1 / static_cast<double>(plan.lengths[d]) : 1};
      if (!is_last) {
        others_.emplace_back(axis);
      } else if (LongTransform<T>::Suits(axis)) {
        scratch_ = long_.emplace(axis).scratch();
      } else {
        scratch_.per_thread = last_.emplace(axis).scratch_bytes();
      }
    }
    for (const AxisTransform<T>& axis : others_)
      scratch_.per_thread = std::max(scratch_.per_thread, axis.scratch_bytes());
    // The result is then too small for what the others give.
    if (plan.real && plan.inverse && !others_.empty()) {
      spectrum_offset_ = scratch_.shared;
      scratch_.shared += 2 * elements * int64_t{sizeof(T)};
    }
  }

  ScratchSize scratch() const override { return scratch_; }

  void Run(void* const* buffers, const KernelContext& context) const override {
    const T* operand = static_cast<const T*>(buffers[0]);
    T* result = static_cast<T*>(buffers[1]);
    if (!spectrum_offset_) {
      RunLast(operand, result, context);
      return RunOthers(result, result, context);
    }
    T* spectrum =
        reinterpret_cast<T*>(context.shared_scratch + *spectrum_offset_);
    RunOthers(operand, spectrum, context);
    RunLast(spectrum, result, context);
  }

 private:
  void RunLast(const T* from, T* to, const KernelContext& context) const {
    if (last_) last_->Run(from, to, context);
    if (long_) long_->Run(from, to, context);
  }

  void RunOthers(const T* from, T* to, const KernelContext& context) const {
    for (const AxisTransform<T>& axis : others_)
      axis.Run(std::exchange(from, to), to, context);
  }

  // One of these two, unless the array is empty.
  std::optional<AxisTransform<T>> last_;
  std::optional<LongTransform<T>> long_;
  std::vector<AxisTransform<T>> others_;
  std::optional<int64_t> spectrum_offset_;
  ScratchSize scratch_;
};

}  // namespace

std::unique_ptr<Kernel> MakeFftKernel(const FftPlan& plan) {
  if (plan.double_precision) return std::make_unique<FftKernel<double>>(plan);
  return std::make_unique<FftKernel<float>>(plan);
}

}  // namespace xla_lite::cpu
