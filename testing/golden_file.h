#ifndef XLA_LITE_TESTING_GOLDEN_FILE_H_
#define XLA_LITE_TESTING_GOLDEN_FILE_H_

#include <functional>
#include <string>
#include <string_view>

namespace xla_lite {

struct GoldenOptions {
  // Whether exact cases must be proved.
  bool prove = false;
  // If set, these are told the first line of each case, and each pass's name.
  std::function<void(int line)> before_case;
  std::function<void(std::string_view pass)> before_pass;
};

struct GoldenFileResult {
  int passed = 0;
  // Cases that are right as far as can be told, but not as the file expects.
  int outdated = 0;
  // Cases that no update can mend.
  int broken = 0;
  // A diff for each outdated case, and an explanation for each broken one.
  std::string diffs;
  std::string errors;
  // The file with its outdated cases brought up to date.
  std::string updated_text;
};

// Runs every case of a golden file. `path` is for messages.
GoldenFileResult RunGoldenFile(std::string_view text, const std::string& path,
                               const GoldenOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_GOLDEN_FILE_H_
