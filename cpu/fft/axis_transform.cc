#include "cpu/fft/axis_transform.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/parallel/row_tasks.h"
#include "cpu/parallel/vector_dispatch.h"

namespace xla_lite::cpu {
namespace {

constexpr int64_t kTaskElements = 4096;

// Moves numbers between an array and a tile. Of the tile's lanes, only the
// first `lines` have a line of their own.
template <typename T>
struct Mover {
  using Vector = typename Lanes<T>::Vector;
  static constexpr int kLanes = Lanes<T>::kCount;
  static constexpr auto kEachLane = std::make_integer_sequence<int, kLanes>();

  XL_INLINE static Vector& At(const T* address) {
    return *reinterpret_cast<Vector*>(const_cast<T*>(address));
  }

  // Exchanges the odd blocks of `low` with the even blocks of `high`.
  template <int kBlock, int... kLane>
  XL_INLINE static void Exchange(Vector& low, Vector& high,
                                 std::integer_sequence<int, kLane...>) {
    const Vector first = __builtin_shufflevector(
        low, high, (kLane & kBlock ? kLanes + kLane - kBlock : kLane)...);
    high = __builtin_shufflevector(
        low, high, (kLane & kBlock ? kLanes + kLane : kLane + kBlock)...);
    low = first;
  }

  template <int kBlock = kLanes / 2>
  XL_INLINE static void Transpose(Vector* rows) {
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) {
      if ((i & kBlock) == 0)
        Exchange<kBlock>(rows[i], rows[i + kBlock], kEachLane);
    }
    if constexpr (kBlock > 1) Transpose<kBlock / 2>(rows);
  }

  // For lines of `count` numbers that follow one another. The spare lanes
  // repeat the last line.
  template <bool kStore>
  static void MoveRows(const T* array, int64_t count, int64_t lines, T scale,
                       Vector* tile) {
    WithVectorsUpTo<256>([=]() XL_INLINE {
      T* rows[kLanes];
      for (int i = 0; i < kLanes; ++i)
        rows[i] =
            const_cast<T*>(array) + std::min<int64_t>(i, lines - 1) * count;
      for (int64_t k = 0; count < kLanes && k < count; ++k) {
        for (int i = kLanes - 1; i >= 0; --i) {
          if (kStore)
            rows[i][k] = tile[k][i] * scale;
          else
            tile[k][i] = rows[i][k];
        }
      }
      for (int64_t next = 0; count >= kLanes && next < count; next += kLanes) {
        const int64_t k = std::min(next, count - kLanes);
        Vector square[kLanes];
#pragma GCC unroll 8
        for (int i = 0; i < kLanes; ++i)
          square[i] = kStore ? tile[k + i] * scale : At(rows[i] + k);
        Transpose(square);
        // Backwards, so that a line is written after the lanes that stand in
        // for it.
#pragma GCC unroll 8
        for (int i = kLanes - 1; i >= 0; --i)
          (kStore ? At(rows[i] + k) : tile[k + i]) = square[i];
      }
    });
  }

  template <int... kLane>
  XL_INLINE static void Separate(const T* from, Vector* parts,
                                 std::integer_sequence<int, kLane...>) {
    const Vector low = At(from), high = At(from + kLanes);
    parts[0] = __builtin_shufflevector(low, high, (2 * kLane)...);
    parts[1] = __builtin_shufflevector(low, high, (2 * kLane + 1)...);
  }

  template <int... kLane>
  XL_INLINE static void Interleave(const Vector* parts, T scale, T* to,
                                   std::integer_sequence<int, kLane...>) {
    const Vector re = parts[0] * scale, im = parts[1] * scale;
    At(to) =
        __builtin_shufflevector(re, im, (kLane / 2 + kLane % 2 * kLanes)...);
    At(to + kLanes) = __builtin_shufflevector(
        re, im, ((kLanes + kLane) / 2 + kLane % 2 * kLanes)...);
  }

  // For complex lines that lie side by side, with `stride` numbers from one
  // element to the next.
  template <bool kStore>
  static void MoveColumns(const T* array, int64_t length, int64_t stride,
                          int64_t lines, T scale, Vector* tile) {
    WithVectorsUpTo<256>([=]() XL_INLINE {
      T* at = const_cast<T*>(array);
      for (int64_t k = 0; k < 2 * length; k += 2, at += stride) {
        if (lines == kLanes) {
          if (kStore)
            Interleave(tile + k, scale, at, kEachLane);
          else
            Separate(at, tile + k, kEachLane);
          continue;
        }
        T* parts = reinterpret_cast<T*>(tile + k);
        if (!kStore) tile[k] = tile[k + 1] = Vector{};
#pragma GCC unroll 8
        for (int64_t i = 0; i < kLanes - 1; ++i) {
          if (i >= lines) break;
          if (kStore) {
            at[2 * i] = parts[i] * scale;
            at[2 * i + 1] = parts[kLanes + i] * scale;
          } else {
            parts[i] = at[2 * i];
            parts[kLanes + i] = at[2 * i + 1];
          }
        }
      }
    });
  }
};

}  // namespace

template <typename T>
AxisTransform<T>::AxisTransform(const AxisPlan& plan)
    : plan_(plan),
      halved_(plan.real && plan.length % 2 == 0),
      groups_(plan.inner == 1 ? 1 : plan.outer),
      group_lines_(plan.inner == 1 ? plan.outer : plan.inner),
      group_tiles_((group_lines_ + Lanes<T>::kCount - 1) / Lanes<T>::kCount),
      transform_(halved_ ? plan.length / 2 : plan.length) {
  for (int64_t k = 0; halved_ && k <= plan.length / 2; ++k)
    mixing_.emplace_back(RootOfUnity(k, plan.length));
  if (!plan.twists) return;

  // Each root is the product of one from each of two short tables.
  constexpr int64_t kLanes = Lanes<T>::kCount, kFine = 512;
  const int64_t n = plan.length * plan.inner;
  std::vector<std::complex<double>> fine, coarse;
  for (int64_t i = 0; i < kFine; ++i) fine.push_back(RootOfUnity(i, n));
  for (int64_t i = 0; i < n; i += kFine) coarse.push_back(RootOfUnity(i, n));
  twists_.resize(2 * kLanes * group_tiles_ * plan.length);
  for (int64_t line = 0; line < plan.inner; ++line) {
    T* at = &twists_[line / kLanes * 2 * kLanes * plan.length + line % kLanes];
    for (int64_t k = 0; k < plan.length; ++k, at += 2 * kLanes) {
      const std::complex<double> root =
          fine[k * line % kFine] * coarse[k * line / kFine];
      at[0] = static_cast<T>(root.real());
      at[kLanes] = static_cast<T>(plan.inverse ? -root.imag() : root.imag());
    }
  }
}

template <typename T>
void AxisTransform<T>::Run(const T* from, T* to,
                           const KernelContext& context) const {
  ForEachRow(context, groups_ * group_tiles_,
             transform_.capacity() * Lanes<T>::kCount, kTaskElements,
             [&](int64_t tile, std::byte* scratch) {
               RunTile(from, to, tile, reinterpret_cast<Vector*>(scratch));
             });
}

template <typename T>
void AxisTransform<T>::RunTile(const T* from, T* to, int64_t tile,
                               Vector* data) const {
  using Move = Mover<T>;
  const int64_t n = plan_.length, half = n / 2;
  const int64_t group = tile / group_tiles_,
                first = tile % group_tiles_ * Move::kLanes;
  const int64_t lines = std::min<int64_t>(Move::kLanes, group_lines_ - first);
  const int64_t column = 2 * (group * n * plan_.inner + first);
  // The numbers in a line of the signal, and in one of the spectrum.
  const int64_t signal = plan_.real ? n : 2 * n,
                spectrum = plan_.real ? 2 * half + 2 : 2 * n;
  const int64_t read = plan_.inverse ? spectrum : signal,
                written = plan_.inverse ? signal : spectrum;
  const bool is_odd_real = plan_.real && !halved_;
  Vector* spare = data + TileVectors();

  if (plan_.inner == 1) {
    Move::template MoveRows<false>(from + first * read, read, lines, 1, data);
  } else {
    Move::template MoveColumns<false>(from + column, n, 2 * plan_.inner, lines,
                                      1, data);
  }
  if (plan_.real && plan_.inverse) {
    data[1] = Vector{};  // A real signal's spectrum starts with a real number.
    for (int64_t k = 1; is_odd_real && k <= half; ++k) {
      data[2 * (n - k)] = data[2 * k];
      data[2 * (n - k) + 1] = -data[2 * k + 1];
    }
    if (halved_) {
      data[n + 1] = Vector{};
      Combine(data, spare, half, 1);
      std::swap(data, spare);
    }
  } else if (is_odd_real) {
    for (int64_t k = n; k-- > 0;) {
      data[2 * k] = data[k];
      data[2 * k + 1] = Vector{};
    }
  }

  const int swap = plan_.inverse;
  Tile<T> a = {data + swap, data + 1 - swap},
          b = {spare + swap, spare + 1 - swap};
  transform_.Apply(a, b);
  data = a.re - swap;
  spare = b.re - swap;

  if (plan_.twists) Twist(data, tile % group_tiles_);
  if (halved_ && !plan_.inverse) {
    data[n] = data[0];  // The spectrum is periodic.
    data[n + 1] = data[1];
    Combine(data, spare, half + 1, 0.5);
    data = spare;
  }
  for (int64_t k = 0; is_odd_real && plan_.inverse && k < n; ++k)
    data[k] = data[2 * k];
  const auto scale = static_cast<T>(plan_.scale);
  if (plan_.inner == 1 || plan_.twists) {
    Move::template MoveRows<true>(to + (group * group_lines_ + first) * written,
                                  written, lines, scale, data);
  } else {
    Move::template MoveColumns<true>(to + column, n, 2 * plan_.inner, lines,
                                     scale, data);
  }
}

// Goes between the spectrum of a halved line and the half spectrum of the real
// one: to[k] = scale * (sum + turn * difference), of from[k] and the conjugate
// of from[half - k]. The turn is -i times mixing factor k, or its conjugate.
template <typename T>
void AxisTransform<T>::Combine(const Vector* from, Vector* to, int64_t count,
                               T scale) const {
  const Vector* last = from + plan_.length;
  const std::complex<T>* mixing = mixing_.data();
  const T sign = plan_.inverse ? scale : -scale;
  WithVectorsUpTo<256>([=]() XL_INLINE {
    for (int64_t k = 0; k < count; ++k) {
      const T turn_re = scale * mixing[k].imag(),
              turn_im = sign * mixing[k].real();
      const Vector *a = from + 2 * k, *b = last - 2 * k;
      const Vector sum_re = a[0] + b[0], sum_im = a[1] - b[1],
                   difference_re = a[0] - b[0], difference_im = a[1] + b[1];
      to[2 * k] =
          scale * sum_re + turn_re * difference_re - turn_im * difference_im;
      to[2 * k + 1] =
          scale * sum_im + turn_re * difference_im + turn_im * difference_re;
    }
  });
}

template <typename T>
void AxisTransform<T>::Twist(Vector* data, int64_t tile) const {
  const int64_t count = 2 * plan_.length;
  const Vector* by =
      reinterpret_cast<const Vector*>(twists_.data()) + tile * count;
  WithVectorsUpTo<256>([=]() XL_INLINE {
    for (int64_t k = 0; k < count; k += 2) {
      const Vector re = data[k], im = data[k + 1];
      data[k] = re * by[k] - im * by[k + 1];
      data[k + 1] = re * by[k + 1] + im * by[k];
    }
  });
}

template class AxisTransform<float>;
template class AxisTransform<double>;

}  // namespace xla_lite::cpu
