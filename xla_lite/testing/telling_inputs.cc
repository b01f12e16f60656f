#include "xla_lite/testing/telling_inputs.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {
namespace {

constexpr int64_t kElementsOfAConstant = 16;

template <typename T>
void SortAndMerge(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

bool IsSpecial(const Literal& scalar) {
  const PrimitiveType type = scalar.shape().element_type();
  if (IsFloat(type)) {
    // Products of two should neither overflow nor vanish.
    const double size = std::abs(scalar.GetDouble(0));
    const double limit = std::sqrt(LargestFinite(type));
    return !(size < limit && size * limit > 4);
  }
  const uint64_t top = uint64_t{1} << (BitWidth(type) - 1);
  const uint64_t bits = scalar.GetBits(0);
  return BitWidth(type) > 4 &&
         (IsSignedInteger(type) ? bits == top || bits == top - 1 : bits >= top);
}

}  // namespace

TellingInputs::TellingInputs(absl::Span<const HloModule* const> modules,
                             bool special_values)
    : special_values_(special_values) {
  for (const HloModule* module : modules) {
    for (const HloComputation* computation : module->Computations()) {
      for (const HloInstruction* instruction : computation->Instructions())
        Note(*instruction);
    }
  }
  integers_.push_back(0);
  reals_.insert(reals_.end(), {0.5, 1, 2.5});
  SortAndMerge(integers_);
  SortAndMerge(reals_);
}

void TellingInputs::Note(const HloInstruction& instruction) {
  has_products_ |= instruction.opcode() == HloOpcode::kDot ||
                   instruction.opcode() == HloOpcode::kConvolution;
  // Indices are compared with sizes, and with what a window leaves of them.
  for (const int64_t size : instruction.shape().dimensions())
    integers_.push_back(size);
  if (instruction.opcode() == HloOpcode::kConvert &&
      IsInteger(instruction.element_type()) &&
      BitWidth(instruction.element_type()) < 63) {
    integers_.push_back(int64_t{1}
                        << (BitWidth(instruction.element_type()) -
                            IsSignedInteger(instruction.element_type())));
    reals_.push_back(static_cast<double>(integers_.back()));
  }
  if (!instruction.Has(attr::kLiteral)) return;
  for (const Literal& array : instruction.Get(attr::kLiteral).Leaves()) {
    const PrimitiveType type = array.shape().element_type();
    for (int64_t i = 0;
         IsArrayType(type) &&
         i < std::min(array.shape().ElementCount(), kElementsOfAConstant);
         ++i) {
      const double value = array.GetDouble(i);
      if (std::isnan(value)) continue;
      reals_.push_back(value);
      integers_.push_back(
          IsInteger(type)
              ? array.GetInteger(i)
              : Literal::Scalar(PrimitiveType::kS64, value).GetInteger(0));
    }
  }
}

Literal TellingInputs::Candidate(PrimitiveType type,
                                 std::mt19937_64& random) const {
  const auto any = [&](const auto& values) {
    return values[random() % values.size()];
  };
  const bool is_negated = random() % 4 == 0;
  const bool is_difference = random() % 8 == 0;
  const uint64_t step = random() % 2 == 0 ? 0 : random() % 5 - 2;
  if (!IsFloat(type)) {
    uint64_t value = static_cast<uint64_t>(any(integers_)) + step;
    if (is_difference) value -= any(integers_);
    // Any bits, for shifts and masks.
    if (special_values_ && random() % 8 == 0) value = random();
    return Literal::IntegerScalar(
        type, static_cast<int64_t>(is_negated ? -value : value));
  }
  double value = any(reals_);
  if (is_difference) value -= any(reals_);
  Literal scalar = Literal::Scalar(type, is_negated ? -value : value);
  if (!has_products_ && std::isfinite(scalar.GetDouble(0)) &&
      (scalar.GetDouble(0) != 0 || step <= 2))
    scalar.SetBits(0, scalar.GetBits(0) + step);
  // The sign and payload of a NaN need not survive.
  return std::isnan(scalar.GetDouble(0)) ? Literal::Scalar(type, NAN) : scalar;
}

void TellingInputs::Draw(uint64_t seed, std::vector<Literal>& arguments) const {
  std::mt19937_64 random(seed);
  // Few distinct values make ties, within an array and between two.
  const uint64_t distinct = random() % 2 == 0 ? 1 + random() % 3 : 64;
  const bool replaces_all = random() % 2 == 0;
  std::map<PrimitiveType, std::vector<Literal>> palettes;
  for (Literal& argument : arguments) {
    std::vector<Literal> leaves = argument.Leaves();
    for (Literal& array : leaves) {
      const PrimitiveType type = array.shape().element_type();
      if (!IsInteger(type) && !IsFloat(type)) continue;
      std::vector<Literal>& palette = palettes[type];
      for (uint64_t tries = 0;
           palette.size() < distinct && tries < 4 * distinct; ++tries) {
        Literal scalar = Candidate(type, random);
        if (special_values_ || !IsSpecial(scalar))
          palette.push_back(std::move(scalar));
      }
      for (int64_t i = 0; i < array.shape().ElementCount() && !palette.empty();
           ++i) {
        if (replaces_all || random() % 2 == 0)
          array.SetBits(i, palette[random() % palette.size()].GetBits(0));
      }
    }
    argument = Literal::FromLeaves(argument.shape(), leaves);
  }
}

}  // namespace xla_lite
