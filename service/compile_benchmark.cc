// Prints how long each of the given modules takes to read and to compile, at
// best.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <utility>

#include "service/service.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"

namespace xla_lite {
namespace {

absl::Status Time(const Service& service, const std::string& path) {
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  XL_ASSIGN_OR_RETURN(const std::string contents, ReadFile(path));
  double read = INFINITY, compile = INFINITY;
  for (int round = 0; round < 5; ++round) {
    const auto start = Clock::now();
    XL_ASSIGN_OR_RETURN(auto module, LoadModuleFromText(contents, path));
    const auto middle = Clock::now();
    XL_RETURN_IF_ERROR(
        service.Compile(std::move(module), {.quick_compile = true}).status());
    read = std::min(read, Milliseconds(middle - start).count());
    compile = std::min(compile, Milliseconds(Clock::now() - middle).count());
  }
  std::printf("read %8.3f ms, compile %8.3f ms, share %.3f: %s\n", read,
              compile, read / compile, path.c_str());
  return absl::OkStatus();
}

}  // namespace
}  // namespace xla_lite

int main(int argc, char** argv) {
  const xla_lite::Service service({.memory_cache_bytes = 0});
  for (int i = 1; i < argc; ++i) {
    if (const absl::Status status = xla_lite::Time(service, argv[i]);
        !status.ok()) {
      std::fprintf(stderr, "%s\n", status.ToString().c_str());
      return 1;
    }
  }
  return 0;
}
