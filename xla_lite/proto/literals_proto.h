#ifndef XLA_LITE_PROTO_LITERALS_PROTO_H_
#define XLA_LITE_PROTO_LITERALS_PROTO_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {

// The values of one run, in the format of XLA's `run_hlo_module`.
struct RunLiterals {
  std::vector<Literal> arguments;
  std::optional<Literal> result;
  std::optional<Literal> reference_result;
};

// Reads a RunHloModuleLiterals, which has an entry for each run, as text or as
// bytes.
absl::StatusOr<std::vector<RunLiterals>> LiteralsFromProto(
    std::string_view contents, bool is_text, std::string_view file_name);

absl::StatusOr<std::string> LiteralsToProto(std::vector<RunLiterals> runs,
                                            bool as_text);

}  // namespace xla_lite

#endif  // XLA_LITE_PROTO_LITERALS_PROTO_H_
