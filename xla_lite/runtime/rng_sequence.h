#ifndef XLA_LITE_RUNTIME_RNG_SEQUENCE_H_
#define XLA_LITE_RUNTIME_RNG_SEQUENCE_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "xla_lite/runtime/executable.h"

namespace xla_lite {

// Where the counter behind `rng` starts in the first run with the seed 0.
inline constexpr uint64_t kInitialRngCounter = 0x7012395;

// Hides the last parameter of `executable`, a u64[], and gives it the counter's
// start in each run. The starts follow from the seed and the run's number, and
// are scattered over all 2^64 values, so no two runs draw the same numbers.
// Without a seed, the system's entropy gives one.
std::unique_ptr<Executable> WithRngCounter(
    std::unique_ptr<Executable> executable, std::optional<uint64_t> seed);

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_RNG_SEQUENCE_H_
