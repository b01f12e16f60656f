#ifndef XLA_LITE_CPU_FFT_AXIS_TRANSFORM_H_
#define XLA_LITE_CPU_FFT_AXIS_TRANSFORM_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "cpu/fft/line_transform.h"
#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// The lines along the middle of an array [outer, length, inner].
struct AxisPlan {
  int64_t outer;
  int64_t length;
  int64_t inner;
  bool inverse = false;
  // As in FftPlan. It needs an `inner` of 1.
  bool real = false;
  double scale = 1;
  // Whether this is the first half of a transform of length * inner. It then
  // multiplies element k of line i by that transform's root k * i, and gives an
  // array [outer, inner, length].
  bool twists = false;
};

// Transforms such lines a tile at a time: it copies as many as a vector has
// lanes into scratch memory, transforms them there, and copies them out.
//
// A real line of even length is taken as a complex one of half that, whose
// spectrum mixes those of the even and the odd elements.
template <typename T>
class AxisTransform {
 public:
  explicit AxisTransform(const AxisPlan& plan);

  int64_t scratch_bytes() const {
    return 2 * TileVectors() * int64_t{sizeof(Vector)};
  }

  // The arrays may be the same, unless the plan is real or twists.
  void Run(const T* from, T* to, const KernelContext& context) const;

 private:
  using Vector = typename Lanes<T>::Vector;

  // With room for a half spectrum's last element, and padded so that the two
  // tiles do not share cache sets.
  int64_t TileVectors() const { return 2 * transform_.capacity() + 10; }
  void RunTile(const T* from, T* to, int64_t tile, Vector* data) const;
  void Combine(const Vector* from, Vector* to, int64_t count, T scale) const;
  void Twist(Vector* data, int64_t tile) const;

  AxisPlan plan_;
  bool halved_;
  // The lines come in groups, which no tile straddles.
  int64_t groups_;
  int64_t group_lines_;
  int64_t group_tiles_;
  LineTransform<T> transform_;
  std::vector<std::complex<T>> mixing_;
  std::vector<T> twists_;  // A tile for each of a group.
};

extern template class AxisTransform<float>;
extern template class AxisTransform<double>;

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_FFT_AXIS_TRANSFORM_H_
