#include "gpu/compiler/assembler.h"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>

#include "gpu/runtime/toolkit.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"

namespace xla_lite::gpu {

namespace {

// The number before `unit` in a line such as "Used 32 registers, 4224 bytes
// smem", or 0.
int64_t NumberBefore(llvm::StringRef line, llvm::StringRef unit) {
  int64_t number = 0;
  const auto [before, after] = line.split(unit);
  return before == line || before.rsplit(' ').second.getAsInteger(10, number)
             ? 0
             : number;
}

// The log has a section for each kernel, which includes what the kernel calls.
absl::Status ReadLog(llvm::StringRef log, Module& module) {
  auto kernel = module.kernels.end();
  while (!log.empty()) {
    llvm::StringRef line;
    std::tie(line, log) = log.split('\n');
    if (line.contains("Compiling entry function")) {
      kernel = std::ranges::find(
          module.kernels, line.split('\'').second.split('\'').first.str(),
          &KernelInfo::name);
    } else if (kernel != module.kernels.end()) {
      kernel->registers += NumberBefore(line, " registers");
      kernel->static_shared_bytes += NumberBefore(line, " bytes smem");
      kernel->spill_bytes += NumberBefore(line, " bytes spill stores");
    }
  }
  kernel = std::ranges::find(module.kernels, 0, &KernelInfo::registers);
  return kernel == module.kernels.end()
             ? absl::OkStatus()
             : absl::InternalError("ptxas said nothing of the kernel " +
                                   kernel->name);
}

// An ELF file's two tables of headers come last.
bool IsWholeElf(std::string_view bytes) {
  Elf64_Ehdr header;
  if (bytes.size() < sizeof(header) || !bytes.starts_with(ELFMAG)) return false;
  std::memcpy(&header, bytes.data(), sizeof(header));
  return header.e_shoff + size_t{header.e_shnum} * header.e_shentsize <=
             bytes.size() &&
         header.e_phoff + size_t{header.e_phnum} * header.e_phentsize <=
             bytes.size();
}

}  // namespace

absl::Status Assemble(Module& module, const GpuTarget& device) {
  XL_ASSIGN_OR_RETURN(const std::string ptxas, FindPtxas());
  llvm::SmallString<128> folder;
  if (const std::error_code error =
          llvm::sys::fs::createUniqueDirectory("xla_lite", folder))
    return absl::UnavailableError("cannot make a temporary folder for ptxas: " +
                                  error.message());
  const llvm::scope_exit clean_up(
      [&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  const std::string ptx = std::string(folder) + "/kernels.ptx";
  const std::string cubin = std::string(folder) + "/kernels.cubin";
  const std::string log_path = std::string(folder) + "/log.txt";
  XL_RETURN_IF_ERROR(WriteFile(ptx, module.ptx));

  std::string problem;
  bool not_started = false;
  const int code = llvm::sys::ExecuteAndWait(
      ptxas,
      {ptxas, "--verbose", "--gpu-name", device.architecture, "--output-file",
       cubin, ptx},
      std::nullopt,
      {llvm::StringRef(), llvm::StringRef(log_path), llvm::StringRef(log_path)},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &problem, &not_started);
  const std::string log = ReadFile(log_path).value_or("");
  // Where the host ignores SIGCHLD or reaps every child, waiting still ends
  // with ptxas, but its exit status is lost. What it has written must then
  // tell.
  const bool is_lost = code == -1 && !not_started;
  if (code != 0 && !(is_lost && IsWholeElf(ReadFile(cubin).value_or(""))))
    return absl::InternalError(ptxas + " failed: " + problem + "\n" + log);
  XL_ASSIGN_OR_RETURN(module.cubin, ReadFile(cubin));
  return ReadLog(log, module);
}

}  // namespace xla_lite::gpu
