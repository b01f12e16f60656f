#ifndef XLA_LITE_PARSER_DEBRIS_H_
#define XLA_LITE_PARSER_DEBRIS_H_

#include <string>

#include "absl/status/status.h"
#include "xla_lite/ir/diagnostics.h"

namespace xla_lite {

// What comes along when HLO is copied out of a log, a terminal or a web page.

// Overwrites with spaces, so that positions stay true, what XLA itself puts
// around a module: the prefixes of log lines, and the `*** Begin` and `*** End`
// lines of a dump to standard output.
std::string BlankLogDebris(std::string text);

// Adds a note to a parser's `error` if the line that it shows has other debris.
absl::Status NameDebris(const SourceFile& file, const absl::Status& error);

}  // namespace xla_lite

#endif  // XLA_LITE_PARSER_DEBRIS_H_
