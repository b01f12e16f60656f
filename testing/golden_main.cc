// The program of every hlo_golden_test. The passes come from what it is linked
// with, and the files from its command line.

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "testing/golden_file.h"
#include "tools/common/crash_note.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {
namespace {

// Bazel shows a test its files through links to the sources.
absl::Status WriteThroughLinks(const std::string& path,
                               const std::string& text) {
  std::error_code error;
  const std::string source = std::filesystem::canonical(path, error);
  return WriteFile(error ? path : source, text);
}

absl::StatusOr<bool> RunGoldenTests(const std::vector<std::string>& arguments) {
  bool update = false;
  std::string launcher = "bazel";
  std::string target;
  const char* const test_filter = std::getenv("TESTBRIDGE_TEST_ONLY");
  std::string filter = test_filter == nullptr ? "" : test_filter;
  GoldenOptions options;
  FlagParser flags;
  flags.Add("prove", &options.prove, "Prove each exact case.");
  flags.Add("update", &update, "Rewrite the expected parts.");
  flags.Add("filter", "TEXT", &filter, "Only files whose paths hold this.");
  flags.Add("launcher", "PROGRAM", &launcher, "How the user starts Bazel.");
  flags.Add("target", "LABEL", &target, "This test.");
  XL_ASSIGN_OR_RETURN(std::vector<std::string> paths, flags.Parse(arguments));
  std::erase_if(paths, [&](const std::string& path) {
    return !absl::StrContains(path, filter);
  });
  if (paths.empty()) return absl::NotFoundError("no golden file to run");

  GoldenFileResult total;
  for (const std::string& path : paths) {
    XL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
    std::string place;
    options.before_case = [&](int line) {
      place = absl::StrCat(path, ":", line, ": error: ");
      SetCrashNote(place + "this case crashed");
    };
    options.before_pass = [&](std::string_view pass) {
      SetCrashNote(absl::StrCat(place, "the pass '", pass,
                                "', or a check of its output, crashed"));
    };
    const GoldenFileResult result = RunGoldenFile(text, path, options);
    std::fputs(result.errors.c_str(), stdout);
    if (!update) {
      std::fputs(result.diffs.c_str(), stdout);
    } else if (result.outdated > 0) {
      XL_RETURN_IF_ERROR(WriteThroughLinks(path, result.updated_text));
      std::printf("%s: updated %d\n", path.c_str(), result.outdated);
    }
    // Keeps what is known so far, should a pass crash on the next file.
    std::fflush(stdout);
    total.passed += result.passed + (update ? result.outdated : 0);
    total.outdated += update ? 0 : result.outdated;
    total.broken += result.broken;
  }
  if (total.outdated > 0) {
    std::printf("To accept the new results:\n  %s run %s -- --update\n\n",
                launcher.c_str(), target.c_str());
  }
  const int failed = total.outdated + total.broken;
  std::printf("%d passed, %d failed\n", total.passed, failed);
  return failed == 0;
}

}  // namespace
}  // namespace xla_lite

int main(int argc, char** argv) {
  const absl::StatusOr<bool> passed =
      xla_lite::RunGoldenTests({argv + 1, argv + argc});
  if (passed.ok()) return *passed ? 0 : 1;
  std::fprintf(stderr, "%s\n", std::string(passed.status().message()).c_str());
  return 2;
}
