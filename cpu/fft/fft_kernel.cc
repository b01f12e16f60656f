#include "cpu/fft/fft_kernel.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "cpu/fft/line_transform.h"
#include "cpu/parallel/row_tasks.h"

namespace xla_lite::cpu {

namespace {

constexpr int64_t kMaxWidth = 16;
// Tiles of long lines are narrower, to stay in cache.
constexpr int64_t kTileBytes = int64_t{1} << 20;
constexpr int64_t kTaskElements = 8192;

// Transforms all lines along the middle of an array [outer, length, inner].
//
// A real line of even length is taken as a complex one of half that, whose
// spectrum mixes those of the even and the odd elements.
template <typename T>
class AxisTransform {
 public:
  AxisTransform(int64_t outer, int64_t length, int64_t inner, bool inverse,
                bool real)
      : lines_(outer * inner),
        length_(length),
        inner_(inner),
        inverse_(inverse),
        real_(real),
        halved_(real && length % 2 == 0),
        transform_(halved_ ? length / 2 : length),
        capacity_(transform_.capacity() + 1) {
    width_ = std::clamp<int64_t>(kTileBytes / (4 * capacity_ * sizeof(T)), 1,
                                 kMaxWidth);
    width_ = std::min(width_ > 8 ? width_ / 8 * 8 : width_, lines_);
    for (int64_t k = 0; halved_ && k <= length / 2; ++k)
      mixing_.Append(k, length);
  }

  int64_t scratch_bytes() const { return 4 * PartSize() * int64_t{sizeof(T)}; }

  // The arrays may be the same.
  void Run(const T* from, T* to, const KernelContext& context) const {
    ForEachRow(context, (lines_ + width_ - 1) / width_, length_ * width_,
               kTaskElements, [&](int64_t tile, std::byte* scratch) {
                 RunTile(from, to, tile * width_,
                         reinterpret_cast<T*>(scratch));
               });
  }

 private:
  // Padded, so that the parts are aligned but do not share cache sets.
  int64_t PartSize() const { return (capacity_ * width_ + 15) / 16 * 16 + 80; }

  void RunTile(const T* from, T* to, int64_t first, T* scratch) const {
    const int64_t width = std::min(width_, lines_ - first);
    Tile<T> data = {scratch, scratch + PartSize()};
    Tile<T> spare = {scratch + 2 * PartSize(), scratch + 3 * PartSize()};
    const int64_t signal = halved_ ? length_ / 2 : length_;
    const int64_t spectrum = real_ ? length_ / 2 + 1 : length_;
    const bool signal_is_real = real_ && !halved_;
    if (!inverse_) {
      Load(from, first, width, signal, signal_is_real, data);
      transform_.Apply(data, spare, width);
      if (halved_) Unmix(data, spare, width);
      Store(halved_ ? spare : data, first, width, spectrum, false, 1, to);
      return;
    }
    Load(from, first, width, spectrum, false, halved_ ? spare : data);
    if (halved_) Mix(spare, data, width);
    if (signal_is_real) Mirror(data, width);
    data = data.Swapped();
    transform_.Apply(data, spare, width);
    Store(data.Swapped(), first, width, signal, signal_is_real,
          T{1} / static_cast<T>(length_), to);
  }

  // Calls visit(index in the tile, index in the array) for lines of `count`.
  template <typename Visit>
  void ForEachElement(int64_t first, int64_t width, int64_t count,
                      Visit visit) const {
    int64_t starts[kMaxWidth];
    for (int64_t t = 0; t < width; ++t) {
      starts[t] = (first + t) / inner_ * count * inner_ + (first + t) % inner_;
    }
    if (inner_ > 1) {
      for (int64_t k = 0, step = inner_; k < count; ++k) {
        for (int64_t t = 0; t < width; ++t)
          visit(k * width + t, starts[t] + k * step);
      }
      return;
    }
    // Short stretches keep both sides in cache.
    constexpr int64_t kStretch = 16;
    for (int64_t begin = 0; begin < count; begin += kStretch) {
      const int64_t end = std::min(count, begin + kStretch);
      for (int64_t t = 0; t < width; ++t) {
        for (int64_t k = begin; k < end; ++k)
          visit(k * width + t, starts[t] + k);
      }
    }
  }

  void Load(const T* array, int64_t first, int64_t width, int64_t count,
            bool is_real, Tile<T> tile) const {
    ForEachElement(first, width, count, [=](int64_t i, int64_t at) {
      tile.re[i] = array[is_real ? at : 2 * at];
      tile.im[i] = is_real ? 0 : array[2 * at + 1];
    });
  }

  void Store(Tile<T> tile, int64_t first, int64_t width, int64_t count,
             bool is_real, T scale, T* array) const {
    ForEachElement(first, width, count, [=](int64_t i, int64_t at) {
      array[is_real ? at : 2 * at] = tile.re[i] * scale;
      if (!is_real) array[2 * at + 1] = tile.im[i] * scale;
    });
  }

  // Completes a half spectrum of odd length.
  void Mirror(Tile<T> tile, int64_t width) const {
    std::fill_n(tile.im, width, 0);
    for (int64_t k = 1; k <= length_ / 2; ++k) {
      for (int64_t t = 0; t < width; ++t) {
        tile.re[(length_ - k) * width + t] = tile.re[k * width + t];
        tile.im[(length_ - k) * width + t] = -tile.im[k * width + t];
      }
    }
  }

  // to[k] = scale * (sum + turn * difference), of from[k] and the conjugate of
  // from[half - k]. The turn is -i times mixing factor k, or its conjugate.
  void Combine(Tile<T> from, Tile<T> to, int64_t width, int64_t count,
               T scale) const {
    const int64_t half = length_ / 2;
    for (int64_t k = 0; k < count; ++k) {
      const T turn_re = mixing_.im[k];
      const T turn_im = inverse_ ? mixing_.re[k] : -mixing_.re[k];
      const int64_t a = k * width;
      const int64_t b = (half - k) * width;
      for (int64_t t = 0; t < width; ++t) {
        const T sum_re = from.re[a + t] + from.re[b + t];
        const T sum_im = from.im[a + t] - from.im[b + t];
        const T difference_re = from.re[a + t] - from.re[b + t];
        const T difference_im = from.im[a + t] + from.im[b + t];
        to.re[a + t] = scale * (sum_re + turn_re * difference_re -
                                turn_im * difference_im);
        to.im[a + t] = scale * (sum_im + turn_re * difference_im +
                                turn_im * difference_re);
      }
    }
  }

  // From the spectrum of the halved line to the half spectrum of the real one.
  void Unmix(Tile<T> from, Tile<T> to, int64_t width) const {
    const int64_t half = length_ / 2;
    std::copy_n(from.re, width, from.re + half * width);  // It is periodic.
    std::copy_n(from.im, width, from.im + half * width);
    Combine(from, to, width, half + 1, 0.5);
  }

  // The inverse, times two. The first and last elements count as real.
  void Mix(Tile<T> from, Tile<T> to, int64_t width) const {
    const int64_t half = length_ / 2;
    std::fill_n(from.im, width, 0);
    std::fill_n(from.im + half * width, width, 0);
    Combine(from, to, width, half, 1);
  }

  int64_t lines_;
  int64_t length_;
  int64_t inner_;
  bool inverse_;
  bool real_;
  bool halved_;
  LineTransform<T> transform_;
  int64_t capacity_;
  int64_t width_;
  Twiddles<T> mixing_;
};

template <typename T>
class FftKernel final : public Kernel {
 public:
  explicit FftKernel(const FftPlan& plan) {
    std::vector<int64_t> spectrum = plan.lengths;
    if (plan.real && spectrum.back() > 0)
      spectrum.back() = spectrum.back() / 2 + 1;
    int64_t elements = plan.batch;
    for (int64_t size : spectrum) elements *= size;
    if (elements == 0) return;

    // The real dimension is the first to go forward, and the last to go back.
    int64_t inner = 1;
    for (size_t d = spectrum.size(); d-- > 0; inner *= spectrum[d]) {
      axes_.emplace_back(elements / spectrum[d] / inner, plan.lengths[d], inner,
                         plan.inverse, plan.real && d + 1 == spectrum.size());
      scratch_.per_thread =
          std::max(scratch_.per_thread, axes_.back().scratch_bytes());
    }
    if (plan.real && plan.inverse && axes_.size() > 1) {
      std::ranges::reverse(axes_);
      scratch_.shared =
          2 * elements * int64_t{sizeof(T)};  // The result is too small.
    }
  }

  ScratchSize scratch() const override { return scratch_; }

  void Run(void* const* buffers, const KernelContext& context) const override {
    const T* from = static_cast<const T*>(buffers[0]);
    for (const AxisTransform<T>& axis : axes_) {
      const bool to_result = scratch_.shared == 0 || &axis == &axes_.back();
      T* to = static_cast<T*>(to_result ? buffers[1] : context.shared_scratch);
      axis.Run(from, to, context);
      from = to;
    }
  }

 private:
  std::vector<AxisTransform<T>> axes_;
  ScratchSize scratch_;
};

}  // namespace

std::unique_ptr<Kernel> MakeFftKernel(const FftPlan& plan) {
  if (plan.double_precision) return std::make_unique<FftKernel<double>>(plan);
  return std::make_unique<FftKernel<float>>(plan);
}

}  // namespace xla_lite::cpu
