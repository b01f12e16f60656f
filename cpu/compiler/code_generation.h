#ifndef XLA_LITE_CPU_COMPILER_CODE_GENERATION_H_
#define XLA_LITE_CPU_COMPILER_CODE_GENERATION_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cpu/compiler/lowering.h"
#include "cpu/emitters/kernel_plan.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::cpu {

// Generates and links the functions of `lowered`, on the pool's threads.
absl::StatusOr<Code> GenerateCode(const LoweredModule& lowered,
                                  const CpuTarget& target, ThreadPool& pool);

// The functions and the constants as ObjectFile (object_file.h) describes them.
absl::StatusOr<std::string> GenerateObjectFile(const LoweredModule& lowered,
                                               const CpuTarget& target,
                                               std::string_view symbol);

enum class Listing : uint8_t { kLlvm, kAssembly };

// The same code, as text.
absl::StatusOr<std::string> ListCode(const LoweredModule& lowered,
                                     const CpuTarget& target, Listing listing);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_COMPILER_CODE_GENERATION_H_
