#ifndef XLA_LITE_CPU_FFT_LINE_TRANSFORM_H_
#define XLA_LITE_CPU_FFT_LINE_TRANSFORM_H_

#include <complex>
#include <cstdint>
#include <vector>

namespace xla_lite::cpu {

// Lines are transformed side by side, one in each lane of a vector.
template <typename T>
struct Lanes {
  static constexpr int kCount = 32 / sizeof(T);
  // GCC drops the attribute from an alias.
  typedef T Vector
      __attribute__((vector_size(32), aligned(sizeof(T)), may_alias));
};

// Vectors in which real and imaginary parts take turns: element k of the lines
// is vectors 2k and 2k + 1.
template <typename T>
struct Tile {
  using Vector = typename Lanes<T>::Vector;

  // A forward transform of this view is an unscaled inverse one of the tile.
  Tile Swapped() const { return {im, re}; }

  Vector* re;
  Vector* im;
};

// exp(-2 pi i k / n).
std::complex<double> RootOfUnity(int64_t k, int64_t n);

// Whether the passes take this length as it is.
bool HasDirectPasses(int64_t length);

// With the chirp c(k) = exp(-pi i k^2 / length), the transform of x is c times
// the convolution of c x with the conjugate of c. That is Bluestein's method. A
// cyclic convolution of this size holds it, and has fast passes.
int64_t ConvolutionSize(int64_t length);

// The forward discrete Fourier transform of one length, for float or double.
//
// It takes a pass of Stockham's for each factor, which needs no reordering. A
// length with a large prime factor becomes a convolution.
template <typename T>
class LineTransform {
 public:
  explicit LineTransform(int64_t length);

  // How many elements both tiles must have room for.
  int64_t capacity() const { return size_; }

  // Transforms `data`. It may exchange the two tiles.
  void Apply(Tile<T>& data, Tile<T>& spare) const;

 private:
  using Factors = std::vector<std::complex<T>>;
  struct Pass {
    int radix;
    // The radix's own roots, then radix - 1 factors for each butterfly.
    Factors twiddles;
  };

  void RunPasses(Tile<T>& data, Tile<T>& spare) const;

  int64_t length_;
  int64_t size_;  // What the passes transform.
  std::vector<Pass> passes_;
  Factors chirp_;
  Factors filter_;  // The spectrum that the convolution multiplies by.
};

extern template class LineTransform<float>;
extern template class LineTransform<double>;

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_FFT_LINE_TRANSFORM_H_
