#ifndef XLA_LITE_TARGET_CPU_TARGET_H_
#define XLA_LITE_TARGET_CPU_TARGET_H_

#include <cstdint>
#include <string_view>

#include "xla_lite/target/cpu_features.h"
#include "xla_lite/target/fusion_costs.h"

namespace xla_lite {

// The CPU to generate code for.
struct CpuTarget {
  bool has_fma() const { return features.Has(CpuFeature::kAvx2); }
  // Masks are then nearly free, for loads and stores of any type.
  bool has_avx512() const { return features.Has(CpuFeature::kAvx512); }

  FusionCosts fusion_costs() const {
    return {.hoisted_steps = vector_bits >= 512 ? 16.0 : 8.0};
  }

  CpuFeatures features;
  // It may exceed what the features have, and LLVM then splits the vectors.
  int vector_bits = 128;
  bool fast_math = false;
  // LLVM's name for the CPU to choose among the instructions for.
  std::string_view tuning = "generic";
  // The size of the last level of cache.
  int64_t cache_bytes = 16 << 20;
  // Whether to load OpenBLAS for what generated code could do too, but more
  // slowly.
  bool prefers_lapack = true;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TARGET_CPU_TARGET_H_
