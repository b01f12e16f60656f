#include "xla_lite/target/cpu_features.h"

#include <cpuid.h>

#include <algorithm>
#include <iterator>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace xla_lite {
namespace {

using enum CpuFeature;

// Each runs the code of those before it.
constexpr std::string_view kLevels[] = {"x86-64", "x86-64-v2", "x86-64-v3",
                                        "x86-64-v4"};

struct Registers {
  Registers(unsigned leaf, unsigned subleaf) {
    __get_cpuid_count(leaf, subleaf, &eax, &ebx, &ecx, &edx);
  }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

// __builtin_cpu_supports also asks whether the system saves the registers, but
// older compilers' does not know all features.
CpuFeatures Detect() {
  __builtin_cpu_init();
  CpuFeatures features;
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
    return features;
  features.Add(kSse42);
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
      (~Registers(1, 0).ecx & (bit_F16C | bit_MOVBE)) != 0 ||
      (Registers(0x80000001, 0).ecx & bit_LZCNT) == 0)
    return features;
  features.Add(kAvx2);
#ifdef XL_AVX512_ON_AVX2  // See docs/testing.md.
  features.Add(kAvx512);
#endif
  if ((Registers(7, 1).eax & bit_AVXVNNI) != 0) features.Add(kAvxVnni);
  if (!__builtin_cpu_supports("avx512f") ||
      !__builtin_cpu_supports("avx512vl") ||
      !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512cd") ||
      !__builtin_cpu_supports("avx512dq"))
    return features;
  features.Add(kAvx512);
  if (__builtin_cpu_supports("avx512vnni")) features.Add(kAvx512Vnni);
  if (__builtin_cpu_supports("avx512bf16")) features.Add(kAvx512Bf16);
  return features;
}

}  // namespace

CpuFeatures CpuFeatures::OfHost() {
  static const CpuFeatures features = Detect();
  return features;
}

CpuFeatures CpuFeatures::WithVectorsOf(int bits) {
  if (bits >= 512) return {kSse42, kAvx2, kAvx512};
  if (bits >= 256) return {kSse42, kAvx2};
  return {kSse42};
}

int CpuFeatures::vector_bits() const {
  return Has(kAvx512) ? 512 : Has(kAvx2) ? 256 : 128;
}

std::string_view CpuFeatures::model() const {
  return kLevels[Has(kSse42) + Has(kAvx2) + Has(kAvx512)];
}

absl::Status CpuFeatures::CheckRuns(std::string_view model) const {
  const auto* needed = std::ranges::find(kLevels, model);
  if (needed <= std::ranges::find(kLevels, this->model()))
    return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "the code was compiled for the CPU ", absl::CHexEscape(model),
      ", and this one is ", this->model(),
      needed == std::end(kLevels) ? ""
                                  : "; compile it with a smaller vector_bits"));
}

}  // namespace xla_lite
