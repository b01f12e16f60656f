#include "stablehlo/text_cursor.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/support/limits.h"

namespace xla_lite::stablehlo {
namespace {

bool IsInWord(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '$';
}

}  // namespace

void TextCursor::FailAt(size_t position, std::string_view message,
                        absl::StatusCode code) {
  if (ok())
    status_ =
        absl::Status(code, FormatError(file_, LocationOf(position), message));
  position_ = text_.size();
}

void TextCursor::FailExpected(std::string_view what) {
  const std::string_view found = PeekWord().empty() ? text_.substr(position_, 1)
                                                    : PeekWord().substr(0, 40);
  Fail(absl::StrCat(
      "expected ", what, ", found ",
      AtEnd() ? "the end of the text" : "'" + absl::CHexEscape(found) + "'"));
}

size_t TextCursor::Position() {
  while (position_ < text_.size()) {
    if (absl::ascii_isspace(text_[position_])) {
      ++position_;
    } else if (text_[position_] == '/' &&
               text_.substr(position_).starts_with("//")) {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else {
      break;
    }
  }
  return position_;
}

SourceLocation TextCursor::LocationOf(size_t position) {
  if (position < counted_) counted_ = line_start_ = 0, line_ = 1;
  const std::string_view before = text_.substr(0, position);
  for (size_t end; (end = before.find('\n', counted_)) != before.npos; ++line_)
    counted_ = line_start_ = end + 1;
  counted_ = position;
  return {line_, static_cast<int>(position - line_start_) + 1};
}

bool TextCursor::Accept(std::string_view text) {
  if (!At(text)) return false;
  position_ += text.size();
  return true;
}

void TextCursor::Expect(std::string_view text) {
  if (!Accept(text)) FailExpected(absl::StrCat("'", text, "'"));
}

bool TextCursor::AtLineStart() {
  size_t i = Position();
  while (i > 0 && absl::ascii_isblank(text_[i - 1])) --i;
  return i == 0 || text_[i - 1] == '\n';
}

std::string_view TextCursor::PeekWord() {
  const std::string_view rest = text_.substr(Position());
  return {rest.begin(), std::ranges::find_if_not(rest, IsInWord)};
}

std::string_view TextCursor::Word() {
  const std::string_view word = PeekWord();
  position_ += word.size();
  return word;
}

bool TextCursor::AcceptWord(std::string_view word) {
  return At(word) && PeekWord() == word && Accept(word);
}

std::string_view TextCursor::Name() {
  const size_t start = position_;
  while (position_ < text_.size() &&
         (IsInWord(text_[position_]) || text_[position_] == '-'))
    ++position_;
  if (position_ > start) return text_.substr(start, position_ - start);
  FailExpected("a name");
  return {};
}

std::string_view TextCursor::Number() {
  const size_t start = Position();
  const auto pass = [&](auto is_part) {
    const size_t first = position_;
    while (position_ < text_.size() && is_part(text_[position_])) ++position_;
    return position_ > first;
  };
  const auto pass_one = [&](std::string_view any) {
    const bool found =
        position_ < text_.size() && any.find(text_[position_]) != any.npos;
    position_ += found;
    return found;
  };
  pass_one("-+");
  if (!pass(absl::ascii_isdigit)) {
    FailExpected("a number");
    return "0";
  }
  if (text_.substr(start, position_ - start) == "0" && pass_one("x")) {
    pass(absl::ascii_isxdigit);
  } else {
    if (pass_one(".")) pass(absl::ascii_isdigit);
    if (pass_one("eE")) pass_one("-+"), pass(absl::ascii_isdigit);
  }
  return text_.substr(start, position_ - start);
}

int64_t TextCursor::Integer() {
  const size_t start = Position();
  size_t end = start + (Peek() == '-');
  while (end < text_.size() && absl::ascii_isdigit(text_[end])) ++end;
  int64_t value = 0;
  if (absl::SimpleAtoi(text_.substr(start, end - start), &value)) {
    position_ = end;
  } else {
    FailExpected("an integer of 64 bits");
  }
  return value;
}

std::string_view TextCursor::RawString() {
  const size_t quote = Position();
  Expect("\"");
  for (size_t end = position_; (end = text_.find('"', end)) != text_.npos;
       ++end) {
    size_t escapes = end;
    while (text_[escapes - 1] == '\\') --escapes;
    if ((end - escapes) % 2 == 1) continue;
    position_ = end + 1;
    return text_.substr(quote + 1, end - quote - 1);
  }
  FailAt(quote, "this string does not end");
  return {};
}

std::string TextCursor::String() {
  const size_t start = Position();
  const std::string_view raw = RawString();
  std::string out;
  for (size_t i = 0; i < raw.size(); ++i) {
    int code = raw[i];
    if (code == '\\') {
      code = raw[++i];
      if (code == 'n' || code == 't') {
        code = code == 'n' ? '\n' : '\t';
      } else if (code != '\\' && code != '"' &&
                 !absl::SimpleHexAtoi(raw.substr(i++, 2), &code)) {
        FailAt(start, "this string has an unknown escape");
        return {};
      }
    }
    out.push_back(static_cast<char>(code));
  }
  return out;
}

void TextCursor::SkipBrackets() {
  const size_t start = Position();
  int64_t open = 0;
  do {
    const char c = Peek();
    if (AtEnd()) return FailAt(start, "this bracket is not closed");
    if (c == '"') {
      RawString();
    } else if (!Accept("->")) {
      open += c == '<' || c == '(' || c == '[' || c == '{';
      open -= c == '>' || c == ')' || c == ']' || c == '}';
      ++position_;
    }
  } while (open > 0);
}

TextCursor::Level::Level(TextCursor& cursor) : cursor_(cursor) {
  if (++cursor.depth_ > kMaxNesting)
    cursor.Fail(
        absl::StrCat("this is nested more than ", kMaxNesting, " deep"));
}

}  // namespace xla_lite::stablehlo
