#include "cpu/fft/line_transform.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "cpu/parallel/vector_dispatch.h"

namespace xla_lite::cpu {
namespace {

// A pass of a larger prime would cost more than a convolution.
constexpr int kMaxRadix = 97;

int64_t WithoutFactorsUpTo(int64_t n, int most) {
  for (int factor = 2; factor <= most && n > 1; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n;
}

// Functions take it by reference, as they are inlined into code for several
// instruction sets.
template <typename T>
struct Point {
  XL_INLINE void Read(const Tile<T>& tile, int64_t k) {
    re = tile.re[2 * k];
    im = tile.im[2 * k];
  }
  XL_INLINE void Write(const Tile<T>& tile, int64_t k) const {
    tile.re[2 * k] = re;
    tile.im[2 * k] = im;
  }
  XL_INLINE void Turn(const std::complex<T>& by) {
    *this = {re * by.real() - im * by.imag(), re * by.imag() + im * by.real()};
  }

  typename Lanes<T>::Vector re;
  typename Lanes<T>::Vector im;
};

template <typename T>
XL_INLINE inline void SumAndDifference(Point<T>& a, Point<T>& b) {
  const Point<T> sum = {a.re + b.re, a.im + b.im};
  b = {a.re - b.re, a.im - b.im};
  a = sum;
}

// Outputs k and radix - k of an odd transform, which share their products.
// Elements j and radix - j of `x` have become their sum and difference.
template <typename T>
XL_INLINE inline void OppositeOutputs(int radix, int k, const Point<T>* x,
                                      const std::complex<T>* roots,
                                      Point<T>& low, Point<T>& high) {
  low = x[0];
  high = Point<T>();
#pragma GCC unroll 6
  for (int j = 1, turn = k; j <= radix / 2;
       ++j, turn += turn + k < radix ? k : k - radix) {
    low = {low.re + x[j].re * roots[turn].real(),
           low.im + x[j].im * roots[turn].real()};
    high = {high.re - x[radix - j].im * roots[turn].imag(),
            high.im + x[radix - j].re * roots[turn].imag()};
  }
  SumAndDifference(low, high);
}

// Transforms `x`, and calls give(k, output k). kRadix is `radix`, or 0 for a
// large prime.
template <int kRadix, typename T, typename Give>
XL_INLINE inline void Butterfly(int radix, Point<T>* x,
                                const std::complex<T>* roots, Give give) {
  if constexpr (kRadix == 2) {
    SumAndDifference(x[0], x[1]);
    give(0, x[0]);
    give(1, x[1]);
  } else if constexpr (kRadix == 4) {
    SumAndDifference(x[0], x[2]);
    SumAndDifference(x[1], x[3]);
    x[3] = {x[3].im, -x[3].re};
    SumAndDifference(x[0], x[1]);
    SumAndDifference(x[2], x[3]);
    give(0, x[0]);
    give(1, x[2]);
    give(2, x[1]);
    give(3, x[3]);
  } else {
    Point<T> low = x[0], high;
#pragma GCC unroll 6
    for (int j = 1; j <= radix / 2; ++j) {
      SumAndDifference(x[j], x[radix - j]);
      low = {low.re + x[j].re, low.im + x[j].im};
    }
    give(0, low);
    const auto give_two = [&](int k) XL_INLINE {
      OppositeOutputs(radix, k, x, roots, low, high);
      give(k, low);
      give(radix - k, high);
    };
    if constexpr (kRadix == 0) {
      for (int k = 1; k <= radix / 2; ++k) give_two(k);
    } else {
#pragma GCC unroll 6
      for (int k = 1; k <= kRadix / 2; ++k) give_two(k);
    }
  }
}

// The tile holds `width` interleaved signals of length radix * count. A pass
// splits each into `radix` of length `count`.
template <int kRadix, typename T>
void RunPass(int any_radix, Tile<T> from, Tile<T> to, int64_t count,
             int64_t width, const std::complex<T>* roots) {
  WithVectorsUpTo<256>([=]() XL_INLINE {
    const int radix = kRadix == 0 ? any_radix : kRadix;
    const std::complex<T>* factors = roots + radix - 1;
    for (int64_t p = 0; p < count; ++p, factors += radix - 1) {
      for (int64_t i = 0; i < width; ++i) {
        Point<T> x[kRadix == 0 ? kMaxRadix : kRadix];
#pragma GCC unroll 13
        for (int j = 0; j < radix; ++j)
          x[j].Read(from, (p + j * count) * width + i);
        Butterfly<kRadix>(radix, x, roots, [&](int k, Point<T>& y) XL_INLINE {
          if (k > 0 && p > 0) y.Turn(factors[k]);
          y.Write(to, (p * radix + k) * width + i);
        });
      }
    }
  });
}

template <typename T>
auto PassFor(int radix) {
  switch (radix) {
    case 2:
      return RunPass<2, T>;
    case 3:
      return RunPass<3, T>;
    case 4:
      return RunPass<4, T>;
    case 5:
      return RunPass<5, T>;
    case 7:
      return RunPass<7, T>;
    case 11:
      return RunPass<11, T>;
    case 13:
      return RunPass<13, T>;
    default:
      return RunPass<0, T>;
  }
}

// Multiplies element k by factor k, and makes zeros of the rest of `size`.
template <typename T>
void Modulate(Tile<T> tile, const std::vector<std::complex<T>>& factors,
              int64_t size) {
  WithVectorsUpTo<256>([=, &factors]() XL_INLINE {
    for (int64_t k = 0; k < size; ++k) {
      Point<T> x = {};
      if (k < std::ssize(factors)) {
        x.Read(tile, k);
        x.Turn(factors[k]);
      }
      x.Write(tile, k);
    }
  });
}

}  // namespace

std::complex<double> RootOfUnity(int64_t k, int64_t n) {
  // Whole quarter turns are taken out, so that they are exact.
  const double angle = std::numbers::pi / 2 * static_cast<double>(4 * k % n) /
                       static_cast<double>(n);
  std::complex<double> root = {std::cos(angle), -std::sin(angle)};
  for (int64_t turns = 4 * k / n % 4; turns > 0; --turns)
    root = {root.imag(), -root.real()};
  return root;
}

bool HasDirectPasses(int64_t length) {
  return WithoutFactorsUpTo(length, kMaxRadix) == 1;
}

int64_t ConvolutionSize(int64_t length) {
  int64_t size = (length + 7) / 8 * 16;
  while (WithoutFactorsUpTo(size, 7) != 1) size += 16;
  return size;
}

template <typename T>
LineTransform<T>::LineTransform(int64_t length)
    : length_(length),
      size_(HasDirectPasses(length) ? length : ConvolutionSize(length)) {
  for (int64_t rest = size_; rest > 1; rest /= passes_.back().radix) {
    int radix = rest % 4 == 0 ? 4 : 2;
    while (rest % radix != 0) ++radix;
    Factors& twiddles = passes_.emplace_back(Pass{radix}).twiddles;
    for (int j = 0; j < radix; ++j)
      twiddles.emplace_back(RootOfUnity(j, radix));
    for (int64_t p = 0; p < rest / radix; ++p) {
      for (int k = 1; k < radix; ++k)
        twiddles.emplace_back(RootOfUnity(p * k, rest));
    }
  }
  if (size_ == length_) return;

  std::vector<T> storage(4 * size_ * Lanes<T>::kCount);
  auto* vectors = reinterpret_cast<typename Lanes<T>::Vector*>(storage.data());
  Tile<T> data = {vectors, vectors + 1},
          spare = {vectors + 2 * size_, vectors + 2 * size_ + 1};
  for (int64_t k = 0; k < length_; ++k) {
    chirp_.emplace_back(RootOfUnity(k * k % (2 * length_), 2 * length_));
    for (const int64_t at : {k, (size_ - k) % size_}) {
      data.re[2 * at][0] = chirp_[k].real() / static_cast<T>(size_);
      data.im[2 * at][0] = -chirp_[k].imag() / static_cast<T>(size_);
    }
  }
  RunPasses(data, spare);
  for (int64_t k = 0; k < size_; ++k)
    filter_.emplace_back(T{data.re[2 * k][0]}, T{data.im[2 * k][0]});
}

template <typename T>
void LineTransform<T>::RunPasses(Tile<T>& data, Tile<T>& spare) const {
  int64_t count = size_, width = 1;
  for (const auto& [radix, twiddles] : passes_) {
    count /= radix;
    PassFor<T>(radix)(radix, data, spare, count, width, twiddles.data());
    width *= radix;
    std::swap(data, spare);
  }
}

template <typename T>
void LineTransform<T>::Apply(Tile<T>& data, Tile<T>& spare) const {
  if (size_ == length_) return RunPasses(data, spare);
  Modulate(data, chirp_, size_);
  RunPasses(data, spare);
  Modulate(data, filter_, size_);
  data = data.Swapped();
  spare = spare.Swapped();
  RunPasses(data, spare);
  data = data.Swapped();
  spare = spare.Swapped();
  Modulate(data, chirp_, length_);
}

template class LineTransform<float>;
template class LineTransform<double>;

}  // namespace xla_lite::cpu
