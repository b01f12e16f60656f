#ifndef XLA_LITE_TARGET_FUSION_COSTS_H_
#define XLA_LITE_TARGET_FUSION_COSTS_H_

#include <cstdint>

namespace xla_lite {

// What fusion knows of a machine. Work is counted in ElementCost's unit, which
// is one addition. Code is counted in instructions of HLO.
//
// The defaults were found by timing the benchmark's programs on a CPU with
// AVX-512. None is sharp: they tell the plainly good from the plainly bad.
struct FusionCosts {
  // Hoisting a value out of a loop makes it a scalar, which costs as much as
  // this many elements of a vector. It pays in a loop of twice as many steps.
  double hoisted_steps = 16;

  // Storing an element and loading it again costs about this much work. A
  // producer that is cheaper is computed again by each of its readers, up to so
  // many.
  int64_t store_and_load = 3;
  int64_t max_cheap_readers = 8;
  // Repeating this much work in all is quicker than calling another kernel.
  double kernel_call = 256;
  // Inputs of this size are in the nearest cache, and reading them again is
  // free.
  int64_t cached_bytes = 4096;

  // A transpose of fewer elements, or with shorter rows, needs no tiles.
  int64_t min_tiled_elements = 4096;
  int64_t max_shuffled_stride = 4;

  // Copying loop state of this size costs more than a kernel that avoids it.
  int64_t large_state_bytes = 2048;

  // The code that is worth repeating for a scalar, for a cheap producer, and in
  // all for any other. Past these, compile time grows faster than run time
  // falls.
  int64_t max_scalar_code = 12;
  int64_t max_cheap_code = 16;
  int64_t max_repeated_code = 64;
  // The most evaluations of instructions in one kernel's body.
  int64_t max_kernel_code = 768;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TARGET_FUSION_COSTS_H_
