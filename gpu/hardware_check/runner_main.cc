// The program in the hardware check's archive. It links no LLVM.

#include <dirent.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gpu/hardware_check/checker.h"
#include "gpu/runtime/cuda/cuda_device.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/flags.h"

namespace xla_lite::gpu {

namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;
constexpr int kNoGpu = 3;

constexpr const char* kUsage =
    "Usage: check [FLAG]...\n"
    "\n"
    "Runs precompiled modules on the GPU, checks their results, and times the\n"
    "workloads. Exits with 1 if a case fails, 2 for bad usage, and 3 if there\n"
    "is no GPU.\n"
    "\n";

int Fail(int status, std::string_view message) {
  std::fputs(absl::StrCat("error: ", message, "\n").c_str(), stderr);
  return status;
}

std::vector<std::string> FindCases(const std::string& folder,
                                   const std::string& filter) {
  std::vector<std::string> paths;
  DIR* directory = opendir(folder.c_str());
  if (directory == nullptr) return paths;
  while (const dirent* entry = readdir(directory)) {
    const std::string_view name = entry->d_name;
    if (name.ends_with(".case") && name.find(filter) != std::string_view::npos)
      paths.push_back(absl::StrCat(folder, "/", name));
  }
  closedir(directory);
  std::sort(paths.begin(), paths.end());
  return paths;
}

int Main(const std::vector<std::string>& arguments) {
  std::string folder = "cases";
  std::string filter;
  std::string architecture = "sm_0";
  std::string times_path;
  CheckOptions options;
  bool help = false;
  FlagParser flags;
  flags.Add("filter", "TEXT", &filter,
            "Only the cases with this in their name.");
  flags.AddChoice("gpu_arch", {"sm_80", "sm_90"}, &architecture,
                  "Whose code to run; by default the newest that the GPU can.");
  flags.Add("time", &options.time_workloads,
            "Times the workloads, unless --notime is given.");
  flags.Add("times", "FILE", &times_path, "Writes each name and time there.");
  flags.Add("cases", "DIR", &folder, "Where the cases are.");
  flags.Add("help", &help, "Prints this.");
  const absl::StatusOr<std::vector<std::string>> rest = flags.Parse(arguments);
  if (!rest.ok()) return Fail(kBadUsage, rest.status().message());
  if (!rest->empty())
    return Fail(kBadUsage, "unexpected argument " + rest->front());
  if (help) {
    std::fputs((kUsage + flags.Help()).c_str(), stdout);
    return 0;
  }
  options.compute_capability = std::stoi(architecture.substr(3));

  const std::vector<std::string> paths = FindCases(folder, filter);
  if (paths.empty())
    return Fail(kBadUsage, absl::StrCat(folder, " has no case that matches '",
                                        filter, "'"));
  const absl::StatusOr<CheckReport> report = CheckInStages(
      paths,
      [](const Features& features) -> absl::StatusOr<std::shared_ptr<Device>> {
        return CreateCudaDevice({.features = features});
      },
      options, stdout);
  if (!report.ok()) return Fail(kNoGpu, report.status().message());
  if (!times_path.empty()) {
    std::string text;
    for (const auto& [name, milliseconds] : report->times)
      absl::StrAppend(&text, name, " ", milliseconds, "\n");
    if (const absl::Status written = WriteFile(times_path, text); !written.ok())
      return Fail(kFailed, written.message());
  }
  return report->failed == 0 ? 0 : kFailed;
}

}  // namespace

}  // namespace xla_lite::gpu

int main(int argc, char** argv) {
  return xla_lite::gpu::Main({argv + 1, argv + argc});
}
