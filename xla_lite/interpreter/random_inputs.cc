#include "xla_lite/interpreter/random_inputs.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

// Below this many elements, a matrix is not taken for weights.
constexpr int64_t kSmallestWeights = 1024;

// The SplitMix64 generator. Those of <random> give the same bits everywhere,
// but its distributions do not.
class Generator {
 public:
  explicit Generator(uint64_t seed) : state_(seed) {}

  uint64_t Bits() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }
  // In [-1, 1).
  double Uniform() { return static_cast<double>(Bits() >> 11) * 0x1p-52 - 1; }

 private:
  uint64_t state_;
};

// Weights of variance 1 / fan-in keep activations at their size, layer after
// layer. The last dimension is taken for the outputs.
double FloatScale(const Shape& shape) {
  const int64_t count = shape.ElementCount();
  if (shape.rank() < 2 || count < kSmallestWeights) return 1;
  const int64_t fan_in = count / shape.dimensions().back();
  return std::min(1.0, std::sqrt(3.0 / static_cast<double>(fan_in)));
}

int64_t SpecialInteger(PrimitiveType type, Generator& random) {
  // Unsigned types read these as their middle and their top.
  const auto lowest =
      static_cast<int64_t>(~uint64_t{0} << (BitWidth(type) - 1));
  const int64_t values[] = {0, 1, -1, lowest, ~lowest};
  return values[random.Bits() % std::size(values)];
}

double SpecialFloat(Generator& random) {
  constexpr double kValues[] = {NAN, HUGE_VAL, -HUGE_VAL, 0.0, -0.0, 1, -1};
  return kValues[random.Bits() % std::size(kValues)];
}

void Fill(Literal& array, bool special_values, Generator& random) {
  const PrimitiveType type = array.shape().element_type();
  const double scale = FloatScale(array.shape());
  const bool has_sign = !IsFloat(type) || FloatFormatOf(type).has_sign;
  const auto special = [&] { return special_values && random.Bits() % 4 == 0; };
  const auto real = [&] {
    if (special()) return SpecialFloat(random);
    const double value = random.Uniform() * scale;
    return has_sign ? value : std::abs(value);
  };
  for (int64_t i = 0, count = array.shape().ElementCount(); i < count; ++i) {
    if (IsComplex(type)) {
      array.SetComplex(i, {real(), real()});
    } else if (IsFloat(type)) {
      array.SetDouble(i, real());
    } else if (type == PrimitiveType::kPred) {
      array.SetBits(i, random.Bits() % 2);
    } else {
      array.SetInteger(i, special() ? SpecialInteger(type, random)
                                    : static_cast<int64_t>(random.Bits() % 8));
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<Literal>> RandomInputs(
    absl::Span<const Shape> shapes, const RandomInputOptions& options) {
  // Each array has a stream of its own, so its values do not depend on the
  // sizes of the others.
  Generator seeds(options.seed);
  std::vector<Literal> inputs;
  for (const Shape& shape : shapes) {
    if (!shape.IsStatic()) {
      return absl::UnimplementedError(
          absl::StrCat("cannot make a random value of the dynamic shape ",
                       shape.ToString(false)));
    }
    std::vector<Literal> leaves;
    for (const Shape& leaf : shape.Leaves()) {
      XL_ASSIGN_OR_RETURN(leaves.emplace_back(), Literal::Zeros(leaf));
      Generator random(seeds.Bits());
      if (leaf.IsArray()) Fill(leaves.back(), options.special_values, random);
    }
    inputs.push_back(Literal::FromLeaves(shape, leaves));
  }
  return inputs;
}

}  // namespace xla_lite
