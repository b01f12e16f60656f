#include "service/cache/cache_key.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/BLAKE3.h"
#include "xla_lite/proto/module_proto.h"

namespace xla_lite {

namespace {

int64_t ConstantBytes(const HloModule& module) {
  int64_t bytes = 0;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      if (instruction->opcode() == HloOpcode::kConstant)
        bytes += instruction->shape().ByteSize();
    }
  }
  return bytes;
}

}  // namespace

std::optional<std::string> CacheKey(const HloModule& module,
                                    const CompileOptions& options,
                                    std::string_view fingerprint, int threads,
                                    int64_t capacity) {
  // A new option does not compile until it is considered here.
  const auto& [platform, fast_math, memory_limit, vector_bits, gpu_arch,
               disabled_rules, dump_to, profile, quick_compile] = options;
  if (!dump_to.empty() || profile || ConstantBytes(module) > capacity)
    return std::nullopt;
  const absl::StatusOr<std::string> proto = ModuleToProto(module);
  if (!proto.ok()) return std::nullopt;

  llvm::BLAKE3 hash;
  const auto add = [&](const absl::AlphaNum& part) {
    hash.update(absl::StrCat(part.size(), ":"));
    hash.update(part.Piece());
  };
  add(fingerprint);
  add(LLVM_VERSION_STRING);
  add(*proto);
  add(PlatformName(platform));
  // The threads' scratch memory counts against a limit, and changes nothing
  // else.
  add(memory_limit ? threads : 0);
  add(fast_math ? "fast" : "exact");
  add(memory_limit.value_or(-1));
  add(vector_bits);
  add(quick_compile ? "quick" : "thorough");
  add(gpu_arch);
  add(disabled_rules.size());
  for (const std::string& rule : disabled_rules) add(rule);
  return llvm::toHex(hash.final(), /*LowerCase=*/true);
}

}  // namespace xla_lite
