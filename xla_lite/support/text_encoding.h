#ifndef XLA_LITE_SUPPORT_TEXT_ENCODING_H_
#define XLA_LITE_SUPPORT_TEXT_ENCODING_H_

#include <string>
#include <string_view>

namespace xla_lite {

// A file's text as UTF-8 without a byte-order mark, with lines that end in
// '\n'. A mark may say that it is UTF-16, as Windows PowerShell writes
// redirected output.
std::string DecodeText(std::string_view bytes);

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_TEXT_ENCODING_H_
