#include "xla_lite/passes/expanders/rng_bit_generator_expander.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;
constexpr PrimitiveType kU32 = PrimitiveType::kU32;
constexpr PrimitiveType kU64 = PrimitiveType::kU64;

// Builds the generators of Salmon et al., "Parallel random numbers: as easy as
// 1, 2, 3" (2011), on vectors with one element per block of output.
class Generator {
 public:
  // Both results are what the rng-bit-generator gives, but the bits are
  // unsigned, at least 32 wide, and in any dimensions.
  struct Output {
    HloInstruction* state;
    HloInstruction* bits;
  };

  Generator(Builder& builder, HloInstruction* state, const Shape& bits)
      : b_(builder),
        state_(state),
        shape_(bits),
        wide_(BitWidth(bits.element_type()) == 64) {}

  Output ThreeFry() {
    // Narrow elements come in pairs, as neighbours along the first dimension of
    // even size, or else along the first of the longest.
    const IntList sizes = shape_.rank() == 0 ? IntList{1} : shape_.dimensions();
    auto paired =
        std::ranges::find_if(sizes, [](int64_t size) { return size % 2 == 0; });
    if (paired == sizes.end()) paired = std::ranges::max_element(sizes);
    const int64_t inner = RowMajorStrides(sizes)[paired - sizes.begin()];
    const int64_t outer = shape_.ElementCount() / (*paired * inner);
    const int64_t pairs = CeilDiv(*paired, 2);
    blocks_ = wide_ ? shape_.ElementCount() : outer * pairs * inner;

    HloInstruction* counter = Word(1);
    const Pair key = Split(Word(0));
    const auto [x, y] = ThreeFryRounds(key, Split(Counters(counter)));
    HloInstruction* state =
        StateWith({WithInteger(b_, kAdd, counter, blocks_)});
    if (wide_) return {state, Pack(x, y)};
    HloInstruction* bits = Interleave({x, y}, outer * pairs, inner);
    return {state,
            Truncate(b_.Reshape(bits, {outer, 2 * pairs, inner}), 1, *paired)};
  }

  Output Philox() {
    blocks_ = CeilDiv(shape_.ElementCount(), wide_ ? 2 : 4);
    // In a state of two words, the key doubles as the counter's high word.
    const bool has_high_word = state_->shape().dimension(0) > 2;
    HloInstruction* key = Word(0);
    HloInstruction* low = Word(1);
    HloInstruction* high = has_high_word ? Word(2) : key;
    HloInstruction* lows = Counters(low);
    HloInstruction* all_low = Spread(low);
    const auto [x0, x1] = Split(lows);
    const auto [x2, x3] = Split(Carry(Spread(high), all_low, lows));
    Instructions x = PhiloxRounds(Split(key), {x0, x1, x2, x3});
    if (wide_) x = {Pack(x[0], x[1]), Pack(x[2], x[3])};
    HloInstruction* bits =
        b_.Reshape(Interleave(x, blocks_, 1), {blocks_ * std::ssize(x)});

    Instructions counter = {WithInteger(b_, kAdd, low, blocks_)};
    if (has_high_word) counter.push_back(Carry(high, low, counter[0]));
    return {StateWith(counter), Truncate(bits, 0, shape_.ElementCount())};
  }

 private:
  using Pair = std::array<HloInstruction*, 2>;

  // Threefry-2x32 with 20 rounds.
  Pair ThreeFryRounds(Pair key, Pair counter) {
    constexpr int kRotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
    HloInstruction* keys[] = {
        key[0], key[1], WithInteger(b_, kXor, Xor(key[0], key[1]), 0x1BD11BDA)};
    HloInstruction* x = b_.Add(counter[0], Spread(keys[0]));
    HloInstruction* y = b_.Add(counter[1], Spread(keys[1]));
    for (int injection = 1; injection <= 5; ++injection) {
      for (int i = 0; i < 4; ++i) {
        const int rotation = kRotations[(injection % 2 == 1 ? 0 : 4) + i];
        x = b_.Add(x, y);
        HloInstruction* up = b_.Binary(kShiftLeft, y, Constant(rotation));
        y = Xor(b_.Or(up, b_.Binary(kShiftRightLogical, y,
                                    Constant(32 - rotation))),
                x);
      }
      x = b_.Add(x, Spread(keys[injection % 3]));
      y = b_.Add(y, Spread(WithInteger(b_, kAdd, keys[(injection + 1) % 3],
                                       injection)));
    }
    return {x, y};
  }

  // Philox-4x32 with 10 rounds.
  Instructions PhiloxRounds(Pair key, Instructions x) {
    const auto mix = [&](HloInstruction* factor, int64_t multiplier,
                         HloInstruction* other, HloInstruction* round_key) {
      HloInstruction* high =
          Xor(b_.Binary(kMulhi, factor, Constant(multiplier)), other);
      return Pair{Xor(high, Spread(round_key)),
                  b_.Multiply(factor, Constant(multiplier))};
    };
    for (int round = 0; round < 10; ++round) {
      const Pair first = mix(x[2], 0xCD9E8D57, x[1], key[0]);
      const Pair second = mix(x[0], 0xD2511F53, x[3], key[1]);
      x = {first[0], first[1], second[0], second[1]};
      key = {WithInteger(b_, kAdd, key[0], 0x9E3779B9),
             WithInteger(b_, kAdd, key[1], 0xBB67AE85)};
    }
    return x;
  }

  HloInstruction* Word(int64_t i) {
    return b_.Reshape(SliceAt(b_, state_, 0, i), {});
  }

  // The state, with these words after the key.
  HloInstruction* StateWith(const Instructions& counter) {
    Instructions words = {SliceAt(b_, state_, 0, 0)};
    for (HloInstruction* word : counter) words.push_back(b_.Reshape(word, {1}));
    const int64_t size = state_->shape().dimension(0);
    if (std::ssize(words) < size)
      words.push_back(
          b_.SliceInDimension(state_, 0, {std::ssize(words), size}));
    return b_.Concatenate(words, 0);
  }

  HloInstruction* Spread(HloInstruction* scalar) {
    return b_.Broadcast(scalar, {blocks_});
  }

  HloInstruction* Constant(int64_t value) {
    HloInstruction*& constant = constants_[value];
    if (constant == nullptr) constant = Spread(b_.IntegerScalar(kU32, value));
    return constant;
  }

  HloInstruction* Counters(HloInstruction* first) {
    return b_.Op(kAdd, {Spread(first), b_.Iota(Shape(kU64, {blocks_}), 0)});
  }

  // The high word of a counter whose low word went from `before` to `after`.
  HloInstruction* Carry(HloInstruction* high, HloInstruction* before,
                        HloInstruction* after) {
    return b_.Add(
        high,
        b_.Convert(b_.Compare(ComparisonDirection::kLt, after, before), kU64));
  }

  HloInstruction* Xor(HloInstruction* x, HloInstruction* y) {
    return b_.Binary(kXor, x, y);
  }

  // Between a u64 and its low and high halves.
  Pair Split(HloInstruction* x) {
    return {b_.Convert(x, kU32),
            b_.Convert(WithInteger(b_, kShiftRightLogical, x, 32), kU32)};
  }
  HloInstruction* Pack(HloInstruction* low, HloInstruction* high) {
    return b_.Op(kOr,
                 {b_.Convert(low, kU64),
                  WithInteger(b_, kShiftLeft, b_.Convert(high, kU64), 32)});
  }

  // Takes runs of `inner` elements from each of `parts` in turn.
  HloInstruction* Interleave(Instructions parts, int64_t runs, int64_t inner) {
    for (HloInstruction*& part : parts)
      part = b_.Reshape(part, {runs, 1, inner});
    return b_.Concatenate(parts, 1);
  }

  HloInstruction* Truncate(HloInstruction* x, int64_t dimension, int64_t size) {
    if (x == nullptr || x->shape().dimension(dimension) == size) return x;
    return b_.SliceInDimension(x, dimension, {0, size});
  }

  Builder& b_;
  HloInstruction* state_;
  const Shape& shape_;
  bool wide_;
  int64_t blocks_ = 0;
  std::map<int64_t, HloInstruction*> constants_;
};

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (op.opcode() != kRngBitGenerator) return nullptr;
  if (!HasSupportedRngState(op)) return UnsupportedAt(op, kRngStateRequirement);
  const Shape& shape = GeneratedBits(op);
  Generator::Output output = {op.operand(0), nullptr};
  if (IsEmptyArray(shape)) {
    output.bits = EmptyConstant(b, shape);
  } else {
    Generator generator(b, op.operand(0), shape);
    const bool three_fry =
        op.Get(attr::kRandomAlgorithm) == RandomAlgorithm::kThreeFry;
    output = three_fry ? generator.ThreeFry() : generator.Philox();
    const PrimitiveType type = shape.element_type();
    output.bits = b.Convert(b.Reshape(output.bits, shape.dimensions()),
                            UnsignedType(BitWidth(type)));
    if (!IsUnsignedInteger(type))
      output.bits = b.BitcastConvert(output.bits, type);
  }
  return op.shape().IsTuple() ? b.Tuple({output.state, output.bits})
                              : output.bits;
}

}  // namespace

absl::StatusOr<bool> ExpandRngBitGenerators(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("rng-bit-generator-expander",
                       "Rewrites rng-bit-generator as integer arithmetic.",
                       ExpandRngBitGenerators);

}  // namespace xla_lite
