#include "xla_lite/support/text_encoding.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace xla_lite {
namespace {

void AppendUtf8(uint32_t code, std::string& out) {
  const int continuations = code < 0x80      ? 0
                            : code < 0x800   ? 1
                            : code < 0x10000 ? 2
                                             : 3;
  constexpr uint32_t kLead[] = {0, 0xc0, 0xe0, 0xf0};
  out += static_cast<char>(kLead[continuations] | code >> (6 * continuations));
  for (int i = continuations - 1; i >= 0; --i) {
    out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
  }
}

// iconv would need modules that small containers leave out.
std::string Utf16ToUtf8(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t i) -> uint32_t {
    const uint32_t first = static_cast<uint8_t>(bytes[i]);
    const uint32_t second = static_cast<uint8_t>(bytes[i + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string out;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    uint32_t code = unit(i);
    if ((code & 0xfc00) == 0xd800 && i + 3 < bytes.size()) {
      i += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (unit(i) & 0x3ff));
    }
    AppendUtf8(code, out);
  }
  return out;
}

}  // namespace

std::string DecodeText(std::string_view bytes) {
  absl::ConsumePrefix(&bytes, "\xef\xbb\xbf");
  const bool big_endian = absl::ConsumePrefix(&bytes, "\xfe\xff");
  std::string text = big_endian || absl::ConsumePrefix(&bytes, "\xff\xfe")
                         ? Utf16ToUtf8(bytes, big_endian)
                         : std::string(bytes);
  if (absl::StrContains(text, '\r'))
    absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  return text;
}

}  // namespace xla_lite
