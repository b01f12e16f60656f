#ifndef XLA_LITE_TESTING_TELLING_INPUTS_H_
#define XLA_LITE_TESTING_TELLING_INPUTS_H_

#include <cstdint>
#include <random>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Draws inputs that tell near misses apart, as random ones rarely do: the
// constants of the modules and their neighbours, ties, repeats and negatives.
class TellingInputs {
 public:
  // Without `special_values`, floats are finite and normal, and integers are
  // not the extremes of their types.
  TellingInputs(absl::Span<const HloModule* const> modules,
                bool special_values);

  // Overwrites some or all elements of `arguments`.
  void Draw(uint64_t seed, std::vector<Literal>& arguments) const;

 private:
  void Note(const HloInstruction& instruction);
  // A scalar. It may turn out special all the same.
  Literal Candidate(PrimitiveType type, std::mt19937_64& random) const;

  bool special_values_;
  // Their last bits depend on the accumulator, which neighbours of floats show.
  bool has_products_ = false;
  std::vector<int64_t> integers_;
  std::vector<double> reals_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_TELLING_INPUTS_H_
