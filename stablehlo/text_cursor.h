#ifndef XLA_LITE_STABLEHLO_TEXT_CURSOR_H_
#define XLA_LITE_STABLEHLO_TEXT_CURSOR_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::stablehlo {

// A position in MLIR text. Every method first skips space and comments.
//
// It keeps the first error, and from then on is at the end of the text, so that
// a reader needs to check only in its loops.
class TextCursor {
 public:
  explicit TextCursor(const SourceFile& file) : file_(file), text_(file.text) {}

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  void Fail(std::string_view message) { FailAt(Position(), message); }
  void FailAt(size_t position, std::string_view message,
              absl::StatusCode code = absl::StatusCode::kInvalidArgument);
  void FailExpected(std::string_view what);

  size_t Position();
  void MoveTo(size_t position) {
    if (ok()) position_ = position;
  }
  // Quick if positions only grow.
  SourceLocation LocationOf(size_t position);

  // 0 at the end.
  char Peek() { return Position() < text_.size() ? text_[position_] : '\0'; }
  bool AtEnd() { return Position() == text_.size(); }
  bool At(std::string_view text) {
    return text_.substr(Position()).starts_with(text);
  }
  bool Accept(std::string_view text);
  void Expect(std::string_view text);
  // Whether a line ends before the next token.
  bool AtLineStart();

  // A word has letters, digits and `_.$`. Empty if there is none.
  std::string_view PeekWord();
  std::string_view Word();
  bool AcceptWord(std::string_view word);
  // The same after `%`, `#`, `^` or `@`, where it may also have `-`.
  std::string_view Name();

  // The text of a number in any base and of any type, with its sign.
  std::string_view Number();
  int64_t Integer();
  // What is between quotes, as it is written and as it is meant.
  std::string_view RawString();
  std::string String();

  // Passes a bracket of any kind, and all up to its partner.
  void SkipBrackets();

  // Calls `item` for each item of a list that ends with `close`, and passes
  // that.
  template <typename Item>
  void List(std::string_view close, Item item) {
    if (Accept(close)) return;
    do {
      item();
    } while (Accept(","));
    Expect(close);
  }

  // Counts one level of nesting while it lives.
  class Level {
   public:
    explicit Level(TextCursor& cursor);
    ~Level() { --cursor_.depth_; }

   private:
    TextCursor& cursor_;
  };

 private:
  const SourceFile& file_;
  std::string_view text_;
  size_t position_ = 0;
  int depth_ = 0;
  absl::Status status_;
  // How far LocationOf has counted.
  size_t counted_ = 0;
  size_t line_start_ = 0;
  int line_ = 1;
};

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_TEXT_CURSOR_H_
