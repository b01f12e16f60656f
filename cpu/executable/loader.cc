#include "cpu/executable/loader.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "cpu/executable/entry_points.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/target/cpu_features.h"

namespace xla_lite::cpu {

namespace {

// The C library supplies memcpy and the rarer math functions.
void* FindSymbol(const std::string& name) {
  if (name == kRunStepsName)
    return reinterpret_cast<void*>(&xla_lite_run_steps);
  if (name == kTransposeTileName)
    return reinterpret_cast<void*>(&xla_lite_transpose_tile);
  return dlsym(RTLD_DEFAULT, name.c_str());
}

// The pages are never writable and executable at once.
absl::StatusOr<std::shared_ptr<char>> Map(const Code& code) {
  const size_t size = code.image.size();
  if (size == 0) return nullptr;
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return absl::ErrnoToStatus(errno, "cannot map memory for the code");
  char* const start = static_cast<char*>(pages);
  std::shared_ptr<char> image(start,
                              [size](char* mapping) { munmap(mapping, size); });
  std::memcpy(start, code.image.data(), size);
  for (const auto& [offset, symbol, addend] : code.relocations) {
    const void* target = symbol.empty() ? start : FindSymbol(symbol);
    if (target == nullptr) {
      return absl::FailedPreconditionError(
          absl::StrCat("the code calls `", absl::CHexEscape(symbol),
                       "`, which no library of this process has"));
    }
    const uint64_t value = reinterpret_cast<uintptr_t>(target) + addend;
    std::memcpy(start + offset, &value, sizeof(value));
  }
  if (mprotect(start, size, PROT_READ | PROT_EXEC) != 0)
    return absl::ErrnoToStatus(errno, "cannot make the code executable");
  __builtin___clear_cache(start, start + size);
  return image;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Executable>> Load(
    Binary binary, const Host& host, StepDescriptions descriptions) {
  XL_RETURN_IF_ERROR(CpuFeatures::OfHost().CheckRuns(binary.program.cpu_model));
  XL_ASSIGN_OR_RETURN(std::shared_ptr<char> image, Map(binary.code));
  Placement placement;
  for (const int64_t offset : binary.code.functions)
    placement.functions.push_back(image.get() + offset);
  for (const Literal& constant : binary.constants)
    placement.constants.push_back(constant.data());
  placement.owner =
      std::make_shared<std::pair<std::shared_ptr<char>, std::vector<Literal>>>(
          std::move(image), std::move(binary.constants));
  return MakeExecutable(std::move(binary.program), std::move(placement),
                        kAllKernelMakers, host, std::move(descriptions));
}

}  // namespace xla_lite::cpu
