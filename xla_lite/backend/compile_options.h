#ifndef XLA_LITE_BACKEND_COMPILE_OPTIONS_H_
#define XLA_LITE_BACKEND_COMPILE_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xla_lite {

enum class Platform : uint8_t { kCpu, kInterpreter, kGpu, kGpuSimulator };

// "cpu", "interpreter", "gpu" or "gpu-sim", and the inverse.
std::string_view PlatformName(Platform platform);
std::optional<Platform> PlatformFromName(std::string_view name);

struct CompileOptions {
  Platform platform = Platform::kCpu;
  // Allows rewrites that may change IEEE results.
  bool fast_math = false;
  // The most that Executable::temp_bytes() may be.
  std::optional<int64_t> memory_limit;
  // 128, 256 or 512. 0 means the widest that suits this CPU.
  int vector_bits = 0;
  // "sm_80" or "sm_90". Empty means the newest that the GPU can run, and sm_80
  // on the simulator or when saving.
  std::string gpu_arch;
  // Names of simplifier rules that must not fire.
  std::vector<std::string> disabled_rules;
  // A directory that gets the module after each stage of compilation.
  std::string dump_to;
  // Allows Executable::RunProfiled on the CPU. Tiny kernels in loops are then
  // called rather than inlined, which slows such loops.
  bool profile = false;
  // Lets a small program of simple operations run on precompiled loops of the
  // CPU. It is then ready in a tenth of the time, and a run takes up to about 5
  // microseconds longer.
  bool quick_compile = false;

  bool operator==(const CompileOptions&) const = default;
};

}  // namespace xla_lite

#endif  // XLA_LITE_BACKEND_COMPILE_OPTIONS_H_
