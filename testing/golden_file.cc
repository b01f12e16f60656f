#include "testing/golden_file.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "testing/diff.h"
#include "testing/golden_case.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite {

namespace {

// Adds the outcome of one case to `result`, and returns the case's new text.
std::string RunPart(const InputPart& part, const std::string& path,
                    const GoldenOptions& options, bool is_last,
                    GoldenFileResult& result) {
  if (options.before_case) options.before_case(part.first_line);
  const std::string place =
      absl::StrCat(path, ":", part.first_line, ": error: ");
  const absl::StatusOr<GoldenCase> golden = ParseGoldenCase(part);
  const absl::StatusOr<std::string> actual =
      golden.ok() ? RunGoldenCase(*golden, path, options) : golden.status();
  if (!actual.ok()) {
    ++result.broken;
    absl::StrAppend(&result.errors, place, actual.status().message(), "\n\n");
    return std::string(part.text);
  }
  if (*actual == golden->expected) {
    ++result.passed;
    return std::string(part.text);
  }
  ++result.outdated;
  absl::StrAppend(&result.diffs, place,
                  "the result (+) is not the expected one (-):\n",
                  DiffLines(golden->expected, *actual), "\n");
  return absl::StrCat(golden->input.text,
                      golden->input.text.ends_with('\n') ? "" : "\n", *actual,
                      is_last ? "\n" : "\n\n");
}

}  // namespace

GoldenFileResult RunGoldenFile(std::string_view text, const std::string& path,
                               const GoldenOptions& options) {
  GoldenFileResult result;
  const std::vector<InputPart> parts = SplitInput(text);
  for (const InputPart& part : parts) {
    const bool is_last = &part == &parts.back();
    absl::StrAppend(&result.updated_text,
                    part.IsBlank()
                        ? std::string(part.text)
                        : RunPart(part, path, options, is_last, result));
    if (!is_last) absl::StrAppend(&result.updated_text, kPartSeparator, "\n");
  }
  if (result.passed + result.outdated + result.broken == 0) {
    ++result.broken;
    result.errors = absl::StrCat(path, ": error: the file holds no case\n\n");
  }
  return result;
}

}  // namespace xla_lite
