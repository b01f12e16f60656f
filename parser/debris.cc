#include "parser/debris.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace xla_lite {
namespace {

// Whether `text` starts like `pattern`, in which 0 is any digit.
bool StartsLike(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::ranges::equal(
             pattern, text.substr(0, pattern.size()), [](char wanted, char c) {
               return wanted == '0' ? absl::ascii_isdigit(c) : wanted == c;
             });
}

// How much of the line is debris. The prefixes are those of TensorFlow's and of
// Abseil's logging:
//
//   2026-06-12 10:11:12.123456: I xla/service/dump.cc:512]
//   I0612 10:11:12.123456 4242 dump.cc:512]
size_t DebrisLength(std::string_view line) {
  if ((line.starts_with("*** Begin ") || line.starts_with("*** End ")) &&
      absl::StripTrailingAsciiWhitespace(line).ends_with(" ***"))
    return line.size();
  if (!StartsLike(line, "0000-00-00 00:00:00") &&
      !(line.find_first_of("IWEF") == 0 &&
        StartsLike(line.substr(1), "0000 00:00:00")))
    return 0;
  const size_t bracket = line.find(']');
  return bracket != line.npos && absl::ascii_isdigit(line[bracket - 1])
             ? bracket + 1
             : 0;
}

std::string_view DescribeDebris(std::string_view line) {
  constexpr std::pair<std::string_view, std::string_view> kAnywhere[] = {
      {"\x1b[", "a terminal's colour codes"},
      {"\u00a0", "a no-break space"},
      {"\u200b", "a zero-width space"},
      {"\ufeff", "a byte-order mark"},
      {"\u201c", "curly quotes"},
      {"\u201d", "curly quotes"},
      {"\u2212", "a typographic minus sign"},
      {"\u2013", "a dash in place of a hyphen"},
      {"\u2026", "an ellipsis, as if text was left out"},
      {"&gt;", "HTML's escapes"},
      {"&quot;", "HTML's escapes"},
      {"\\n", "escaped line breaks, as in a Python string"}};
  constexpr std::pair<std::string_view, std::string_view> kAtStart[] = {
      {"```", "a Markdown code fence"},
      {"<<<<<<<", "a merge conflict's marker"},
      {"=======", "a merge conflict's marker"},
      {">>>", "a prompt or a merge conflict's marker"},
      {"$ ", "a shell's prompt"},
      {"> ", "the mark of a quotation"},
      {"+", "the mark of a diff"},
      {"@@", "the mark of a diff"},
      {"WARNING", "a log message"},
      {"INFO", "a log message"},
      {"R\"(", "the quotes of a C++ string"},
      {")\"", "the quotes of a C++ string"},
      {"\"\"\"", "the quotes of a Python string"}};
  line = absl::StripLeadingAsciiWhitespace(line);
  for (const auto& [mark, name] : kAtStart) {
    if (line.starts_with(mark)) return name;
  }
  for (const auto& [mark, name] : kAnywhere) {
    if (absl::StrContains(line, mark)) return name;
  }
  return StartsLike(line, "0") ? "a line number or a time at its start" : "";
}

}  // namespace

std::string BlankLogDebris(std::string text) {
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    std::fill_n(&text[start],
                DebrisLength(std::string_view(text).substr(start, end - start)),
                ' ');
    start = end + 1;
  }
  return text;
}

absl::Status NameDebris(const SourceFile& file, const absl::Status& error) {
  // The message starts `NAME:LINE:`.
  std::string_view place = error.message().substr(
      std::min(file.name.size() + 1, error.message().size()));
  int wanted = 0;
  if (!absl::SimpleAtoi(place.substr(0, place.find(':')), &wanted))
    return error;
  for (const std::string_view line : absl::StrSplit(file.text, '\n')) {
    if (--wanted > 0) continue;
    const std::string_view debris = DescribeDebris(line);
    if (debris.empty()) break;
    return absl::Status(error.code(),
                        absl::StrCat(error.message(), "\nnote: this line has ",
                                     debris, ", which is no part of HLO"));
  }
  return error;
}

}  // namespace xla_lite
