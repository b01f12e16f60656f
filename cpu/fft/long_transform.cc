#include "cpu/fft/long_transform.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "cpu/parallel/row_tasks.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::cpu {
namespace {

constexpr int64_t kMinLength = 512;
constexpr int64_t kMaxTileLength = 8192;
constexpr int64_t kMinSide = 8;

// The largest factor that is no more than the square root.
int64_t ShorterSide(int64_t length) {
  auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(length)));
  while (length % side != 0) --side;
  return side;
}

// Unlike operator*, it makes no call to rescue infinities.
template <typename T>
std::complex<T> Times(std::complex<T> x, std::complex<T> y) {
  return {x.real() * y.real() - x.imag() * y.imag(),
          x.real() * y.imag() + x.imag() * y.real()};
}

// Calls visit(line, k) for each k below `count`.
template <typename Visit>
void ForEachElement(const KernelContext& context, int64_t lines, int64_t count,
                    Visit visit) {
  constexpr int64_t kPiece = 4096;
  const int64_t pieces = (count + kPiece - 1) / kPiece;
  ForEachRow(context, lines * pieces, std::min(count, kPiece), kPiece,
             [&](int64_t task, std::byte*) {
               const int64_t line = task / pieces,
                             begin = task % pieces * kPiece,
                             end = std::min(count, begin + kPiece);
               for (int64_t k = begin; k < end; ++k) visit(line, k);
             });
}

}  // namespace

template <typename T>
bool LongTransform<T>::Suits(const AxisPlan& plan) {
  // A real line costs twice as much here.
  const int64_t factor = plan.real ? 2 : 1;
  return plan.inner == 1 && plan.length >= kMinLength &&
         (plan.outer * factor < Lanes<T>::kCount ||
          plan.length > factor * factor * kMaxTileLength);
}

// The two transforms of a convolution are forward ones, with conjugates where
// an inverse is wanted.
template <typename T>
LongTransform<T>::LongTransform(const AxisPlan& plan)
    : plan_(plan),
      size_(ShorterSide(plan.length) >= kMinSide
                ? plan.length
                : ConvolutionSize(plan.length)),
      side_(ShorterSide(size_)),
      first_({.outer = plan.outer,
              .length = side_,
              .inner = size_ / side_,
              .inverse = plan.inverse && size_ == plan.length,
              .twists = true}),
      second_({.outer = plan.outer,
               .length = size_ / side_,
               .inner = side_,
               .inverse = plan.inverse && size_ == plan.length,
               .scale = size_ == plan.length ? plan.scale : 1}) {
  if (size_ != plan.length) PlanConvolution();
}

template <typename T>
void LongTransform<T>::PlanConvolution() {
  const int64_t n = plan_.length;
  std::vector<Complex> taps(size_);
  for (int64_t k = 0; k < n; ++k) {
    const std::complex<double> root = RootOfUnity(k * k % (2 * n), 2 * n);
    chirp_.emplace_back(plan_.inverse ? std::conj(root) : root);
    taps[k] = taps[(size_ - k) % size_] =
        std::conj(chirp_[k]) *
        static_cast<T>(plan_.scale / static_cast<double>(size_));
  }
  const LongTransform one({.outer = 1, .length = size_, .inner = 1});
  std::vector<std::byte> memory(one.scratch().per_thread);
  ThreadPool pool(1);
  filter_.resize(size_);
  one.RunBothSides(reinterpret_cast<const T*>(taps.data()),
                   reinterpret_cast<T*>(filter_.data()),
                   {&pool, nullptr, memory.data(), 0});
}

template <typename T>
ScratchSize LongTransform<T>::scratch() const {
  const bool copies = plan_.real || !chirp_.empty();
  return {
      .shared = copies ? 2 * plan_.outer * size_ * int64_t{sizeof(Complex)} : 0,
      .per_thread = std::max(first_.scratch_bytes(), second_.scratch_bytes())};
}

template <typename T>
void LongTransform<T>::RunBothSides(const T* from, T* to,
                                    const KernelContext& context) const {
  first_.Run(from, to, context);
  second_.Run(to, to, context);
}

// Gives complex lines of size_, times the chirp.
template <typename T>
void LongTransform<T>::Widen(const T* from, Complex* to,
                             const KernelContext& context) const {
  const int64_t n = plan_.length, size = size_;
  const auto* numbers = reinterpret_cast<const Complex*>(from);
  const auto fill = [&](auto element) {
    if (chirp_.empty())
      return ForEachElement(context, plan_.outer, n,
                            [=](int64_t line, int64_t k) {
                              to[line * n + k] = element(line, k);
                            });
    ForEachElement(context, plan_.outer, size,
                   [=, chirp = chirp_.data()](int64_t line, int64_t k) {
                     to[line * size + k] =
                         k < n ? Times(element(line, k), chirp[k]) : Complex();
                   });
  };
  if (!plan_.real)
    return fill([=](int64_t line, int64_t k) { return numbers[line * n + k]; });
  if (!plan_.inverse)
    return fill(
        [=](int64_t line, int64_t k) { return Complex(from[line * n + k]); });
  fill([=](int64_t line, int64_t k) {
    const Complex x = numbers[line * (n / 2 + 1) + std::min(k, n - k)];
    return Complex(x.real(), k == 0 || 2 * k == n ? 0
                             : 2 * k < n          ? x.imag()
                                                  : -x.imag());
  });
}

template <typename T>
void LongTransform<T>::Narrow(const Complex* from, T* to,
                              const KernelContext& context) const {
  const bool gives_reals = plan_.real && plan_.inverse;
  const int64_t count = plan_.real && !plan_.inverse ? plan_.length / 2 + 1
                                                     : plan_.length,
                size = size_;
  const Complex* chirp = chirp_.empty() ? nullptr : chirp_.data();
  ForEachElement(context, plan_.outer, count, [=](int64_t line, int64_t k) {
    Complex x = from[line * size + k];
    if (chirp != nullptr) x = Times(std::conj(x), chirp[k]);
    if (gives_reals) {
      to[line * count + k] = x.real();
    } else {
      reinterpret_cast<Complex*>(to)[line * count + k] = x;
    }
  });
}

template <typename T>
void LongTransform<T>::Run(const T* from, T* to,
                           const KernelContext& context) const {
  if (!plan_.real && chirp_.empty()) return RunBothSides(from, to, context);
  auto* signal = reinterpret_cast<Complex*>(context.shared_scratch);
  Complex* spectrum = signal + plan_.outer * size_;
  const auto transform = [&] {
    RunBothSides(reinterpret_cast<T*>(signal), reinterpret_cast<T*>(spectrum),
                 context);
  };
  Widen(from, signal, context);
  transform();
  if (!chirp_.empty()) {
    ForEachElement(
        context, plan_.outer, size_,
        [=, size = size_, filter = filter_.data()](int64_t line, int64_t k) {
          signal[line * size + k] =
              std::conj(Times(spectrum[line * size + k], filter[k]));
        });
    transform();
  }
  Narrow(spectrum, to, context);
}

template class LongTransform<float>;
template class LongTransform<double>;

}  // namespace xla_lite::cpu
