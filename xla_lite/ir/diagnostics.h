#ifndef XLA_LITE_IR_DIAGNOSTICS_H_
#define XLA_LITE_IR_DIAGNOSTICS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

struct OpMetadata;

// Formats a message about a place in a module's text:
//
//   FILE:LINE:COL: error: MESSAGE
//     the line, shortened if it is long
//         ^
//
// Without a line it is `FILE: error: MESSAGE`.
std::string FormatError(const SourceFile& file, SourceLocation location,
                        std::string_view message);

// Such as "model.py:12", from the metadata or the module's stack frames. Empty
// if neither says.
std::string SourceOf(const HloInstruction& instruction);

// A line to end a message with, which says where in the user's program an
// instruction is from. Empty if the metadata does not say.
std::string SourceNote(const OpMetadata& metadata);

// An InvalidArgument error, formatted as above, at the instruction's place in
// the text. Where that is unknown, it names the instruction and computation.
absl::Status ErrorAt(const HloInstruction& instruction,
                     std::string_view message);

// The same with the code Unimplemented, for valid HLO that we cannot handle.
absl::Status UnsupportedAt(const HloInstruction& instruction,
                           std::string_view message);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_DIAGNOSTICS_H_
