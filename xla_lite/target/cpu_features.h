#ifndef XLA_LITE_TARGET_CPU_FEATURES_H_
#define XLA_LITE_TARGET_CPU_FEATURES_H_

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "absl/status/status.h"

namespace xla_lite {

// The first three are the levels 2 to 4 of the x86-64 psABI. Each stands for
// all the instructions of its level, and implies those before it.
enum class CpuFeature : uint8_t {
  kSse42,
  kAvx2,    // With FMA, F16C and BMI2.
  kAvx512,  // F, VL, BW, CD and DQ.
  kAvx512Vnni,
  kAvx512Bf16,
  kAvxVnni,
};

// The instructions that a CPU has, or that code may use.
class CpuFeatures {
 public:
  static CpuFeatures OfHost();
  // The level whose vectors have 128, 256 or 512 bits.
  static CpuFeatures WithVectorsOf(int bits);

  constexpr CpuFeatures(std::initializer_list<CpuFeature> features = {}) {
    for (const CpuFeature feature : features) Add(feature);
  }

  constexpr bool Has(CpuFeature feature) const {
    return (bits_ >> static_cast<int>(feature) & 1) != 0;
  }
  constexpr void Add(CpuFeature feature) {
    bits_ |= 1u << static_cast<int>(feature);
  }

  // The widest vectors that kernels use well.
  int vector_bits() const;

  // The highest level, as LLVM names it, such as "x86-64-v3". Generated code
  // uses nothing more. So few models are quick to check, and let saved code run
  // on other machines.
  std::string_view model() const;

  // FailedPrecondition unless code for `model` runs on such a CPU.
  absl::Status CheckRuns(std::string_view model) const;

 private:
  uint32_t bits_ = 0;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TARGET_CPU_FEATURES_H_
