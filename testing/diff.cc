#include "testing/diff.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace xla_lite {

namespace {

using Lines = std::vector<std::string_view>;
using MarkedLines = std::vector<std::pair<std::string_view, std::string_view>>;

// Aligns the texts along a longest common subsequence.
MarkedLines Align(const Lines& a, const Lines& b) {
  // common[i][j] is its length for the lines from a[i] and from b[j] on.
  std::vector<std::vector<int>> common(a.size() + 1,
                                       std::vector<int>(b.size() + 1));
  for (size_t i = a.size(); i-- > 0;) {
    for (size_t j = b.size(); j-- > 0;) {
      common[i][j] = a[i] == b[j]
                         ? common[i + 1][j + 1] + 1
                         : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  MarkedLines marked;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    if (i < a.size() && j < b.size() && a[i] == b[j]) {
      marked.emplace_back(" ", a[i++]);
      ++j;
    } else if (j == b.size() ||
               (i < a.size() && common[i + 1][j] >= common[i][j + 1])) {
      marked.emplace_back("-", a[i++]);
    } else {
      marked.emplace_back("+", b[j++]);
    }
  }
  return marked;
}

}  // namespace

std::string DiffLines(std::string_view before, std::string_view after) {
  constexpr size_t kContext = 3;
  const MarkedLines marked =
      Align(absl::StrSplit(before, '\n'), absl::StrSplit(after, '\n'));
  std::string diff;
  bool skipping = false;
  for (size_t i = 0; i < marked.size(); ++i) {
    const bool show =
        std::any_of(marked.begin() + (i - std::min(i, kContext)),
                    marked.begin() + std::min(i + kContext + 1, marked.size()),
                    [](const auto& line) { return line.first != " "; });
    if (show) {
      absl::StrAppend(&diff, marked[i].first, marked[i].second, "\n");
    } else if (!skipping) {
      diff += " ...\n";
    }
    skipping = !show;
  }
  return diff;
}

}  // namespace xla_lite
