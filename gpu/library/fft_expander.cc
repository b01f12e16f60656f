#include "gpu/library/fft_expander.h"

#include <bit>
#include <cstdint>
#include <numbers>
#include <utility>

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite::gpu {

namespace {

constexpr int64_t kMaxLineBytes = 32 << 10;

bool FitsInLine(int64_t length, PrimitiveType component) {
  return length <= kMaxLineBytes / 2 / ByteWidth(component);
}

bool IsSmooth(int64_t length) { return Product(FftRadices(length)) == length; }

// Builds transforms along the last dimension of arrays whose other dimensions
// are `batch`.
class LineTransforms {
 public:
  LineTransforms(Builder& b, PrimitiveType component, IntList batch)
      : b_(b), component_(component), batch_(std::move(batch)) {}

  HloInstruction* Transform(HloInstruction* x, FftType type, int64_t n) {
    if (FitsFftKernel(n, component_)) {
      return b_.Op(HloOpcode::kFft, {x},
                   AttributeMap()
                       .Set(attr::kFftType, type)
                       .Set(attr::kFftLength, IntList{n}));
    }
    if (type == FftType::kRfft) {
      x = b_.Convert(x, ComplexType(component_));
      return Slice(Transform(x, FftType::kFft, n), 0, n / 2 + 1);
    }
    if (type == FftType::kIrfft) {
      HloInstruction* mirror =
          Conjugate(b_.Reverse(Slice(x, 1, n - n / 2), {last()}));
      x = b_.Concatenate({x, mirror}, last());
      return b_.Unary(HloOpcode::kReal, Transform(x, FftType::kIfft, n));
    }
    return IsSmooth(n) ? ByFactors(x, type, n) : ByChirp(x, type, n);
  }

 private:
  int64_t last() const { return std::ssize(batch_); }

  HloInstruction* Slice(HloInstruction* x, int64_t begin, int64_t end) {
    return b_.SliceInDimension(x, last(), {begin, end});
  }

  HloInstruction* Conjugate(HloInstruction* x) {
    HloInstruction* real = b_.Unary(HloOpcode::kReal, x);
    HloInstruction* imag = b_.Unary(HloOpcode::kImag, x);
    return b_.Binary(HloOpcode::kComplex, real,
                     b_.Unary(HloOpcode::kNegate, imag));
  }

  HloInstruction* Counter(IntSpan sizes, int64_t dimension) {
    return b_.Iota(Shape(PrimitiveType::kS64, sizes), dimension);
  }

  // scale * exp(2 pi i k / period).
  HloInstruction* Roots(HloInstruction* k, int64_t period, double scale = 1) {
    k = b_.Convert(k, PrimitiveType::kF64);
    HloInstruction* angle =
        b_.Multiply(k, b_.SplatLike(k, 2 * std::numbers::pi / period));
    const auto part = [&](HloOpcode opcode) {
      HloInstruction* value = b_.Unary(opcode, angle);
      if (scale != 1) value = b_.Multiply(value, b_.SplatLike(value, scale));
      return b_.Convert(value, component_);
    };
    HloInstruction* real = part(HloOpcode::kCosine);
    return b_.Binary(HloOpcode::kComplex, real, part(HloOpcode::kSine));
  }

  // Multiplies each item of the batch by `factor`, an array of `sizes`.
  HloInstruction* Scale(HloInstruction* x, HloInstruction* factor,
                        IntSpan sizes) {
    const IntList all = Join(batch_, sizes);
    return b_.Multiply(
        x, b_.Broadcast(factor, all,
                        OtherDimensions(std::ssize(all), Sequence(last()))));
  }

  // Reads a line as a matrix, and transforms its columns and then its rows.
  HloInstruction* ByFactors(HloInstruction* x, FftType type, int64_t n) {
    int64_t height = 1;
    for (int64_t h = 2; h * h <= n && FitsInLine(h, component_); ++h) {
      if (n % h == 0) height = h;
    }
    const int64_t width = n / height;
    const IntList swap = Join(Sequence(last()), {last() + 1, last()});
    x = b_.Transpose(b_.Reshape(x, Join(batch_, {height, width})), swap);
    x = LineTransforms(b_, component_, Join(batch_, {width}))
            .Transform(x, type, height);
    HloInstruction* column = Counter({width, height}, 0);
    HloInstruction* k = b_.Multiply(column, Counter({width, height}, 1));
    x = Scale(x, Roots(k, type == FftType::kFft ? -n : n), {width, height});
    x = LineTransforms(b_, component_, Join(batch_, {height}))
            .Transform(b_.Transpose(x, swap), type, width);
    return b_.Reshape(b_.Transpose(x, swap), Join(batch_, {n}));
  }

  // Uses 2jk = j^2 + k^2 - (k - j)^2.
  HloInstruction* ByChirp(HloInstruction* x, FftType type, int64_t n) {
    const auto size =
        static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * n - 1)));
    const bool inverse = type == FftType::kIfft;
    const int64_t period = inverse ? 2 * n : -2 * n;
    const auto square = [&](HloInstruction* k) {
      return WithInteger(b_, HloOpcode::kRemainder, b_.Multiply(k, k), 2 * n);
    };
    HloInstruction* k = Counter({size}, 0);
    HloInstruction* distance = b_.Binary(
        HloOpcode::kMinimum, k, b_.Subtract(b_.IntegerSplatLike(k, size), k));
    HloInstruction* filter =
        Roots(square(distance), -period, inverse ? 1.0 / n : 1);
    filter = LineTransforms(b_, component_, {})
                 .Transform(filter, FftType::kFft, size);

    HloInstruction* chirp = Roots(square(Counter({n}, 0)), period);
    Padding padding(last() + 1);
    padding.back().high = size - n;
    x = Scale(x, chirp, {n});
    x = b_.Pad(x, b_.Scalar(ComplexType(component_), 0), padding);
    x = Scale(Transform(x, FftType::kFft, size), filter, {size});
    return Scale(Slice(Transform(x, FftType::kIfft, size), 0, n), chirp, {n});
  }

  Builder& b_;
  PrimitiveType component_;
  IntList batch_;
};

absl::StatusOr<HloInstruction*> Expand(HloInstruction& fft, Builder& b) {
  if (fft.opcode() != HloOpcode::kFft || IsEmptyArray(fft.shape()) ||
      IsEmptyArray(fft.operand(0)->shape())) {
    return nullptr;
  }
  const PrimitiveType component = ComponentType(fft.element_type());
  const int64_t count = std::ssize(fft.Get(attr::kFftLength));
  if (count == 1 && FitsFftKernel(FftLength(fft), component)) return nullptr;

  const FftType type = fft.Get(attr::kFftType);
  const bool inverse = type == FftType::kIfft || type == FftType::kIrfft;
  const int64_t last = fft.shape().rank() - 1;
  HloInstruction* x = fft.operand(0);
  // Real numbers go in first, or come out last.
  for (int64_t i = 0; i < count && b.status().ok(); ++i) {
    const int64_t d = inverse ? last - count + 1 + i : last - i;
    const IntList others = OtherDimensions(last + 1, {d});
    const IntList order = Join(others, {d});
    const Shape shape = x->shape();
    LineTransforms lines(b, component, Pick(shape.dimensions(), others));
    x = b.Transpose(x, order);
    x = d == last ? lines.Transform(x, type, FftLength(fft))
                  : lines.Transform(x, inverse ? FftType::kIfft : FftType::kFft,
                                    shape.dimension(d));
    x = b.Transpose(x, InversePermutation(order));
  }
  return x;
}

}  // namespace

absl::StatusOr<bool> ExpandFfts(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

bool FitsFftKernel(int64_t length, PrimitiveType type) {
  return FitsInLine(length, type) && IsSmooth(length);
}

IntList FftRadices(int64_t length) {
  IntList radices;
  for (int64_t radix : {8, 4, 2, 3, 5, 7}) {
    for (; length > 0 && length % radix == 0; length /= radix) {
      radices.push_back(radix);
    }
  }
  return radices;
}

int64_t FftLength(const HloInstruction& fft) {
  const bool to_real = fft.Get(attr::kFftType) == FftType::kIrfft;
  return (to_real ? fft : *fft.operand(0)).shape().dimensions().back();
}

XLA_LITE_REGISTER_PASS("gpu-fft-expander",
                       "Splits FFTs into those that fit in shared memory.",
                       ExpandFfts);

}  // namespace xla_lite::gpu
