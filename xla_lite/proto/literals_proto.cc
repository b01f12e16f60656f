#include "xla_lite/proto/literals_proto.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/proto/codec.h"
#include "xla_lite/proto/schema.h"
#include "xla_lite/proto/text_format.h"
#include "xla_lite/proto/value_codec.h"
#include "xla_lite/support/text_encoding.h"

namespace xla_lite {
namespace {

constexpr std::string_view kType = "xla_lite.RunHloModuleLiterals";

void TransferRun(Codec codec, RunLiterals& run) {
  codec.Each("arguments", run.arguments, [](Codec element, Literal& argument) {
    Transfer(element, argument);
  });
  for (const auto& [field, value] :
       {std::pair("result", &run.result),
        std::pair("reference_result", &run.reference_result)}) {
    if (codec.reading() && codec.Has(field)) value->emplace();
    if (value->has_value()) Transfer(codec.Child(field), **value);
  }
}

}  // namespace

absl::StatusOr<std::vector<RunLiterals>> LiteralsFromProto(
    std::string_view contents, bool is_text, std::string_view file_name) {
  std::string bytes;
  if (is_text) {
    XL_ASSIGN_OR_RETURN(
        bytes, TextProtoToBytes({std::string(file_name), DecodeText(contents)},
                                {kType}));
    contents = bytes;
  }
  ProtoDocument document(HloSchema(), kType);
  std::vector<RunLiterals> runs;
  if (document.Parse(contents))
    document.root().Each("iterations", runs, TransferRun);
  if (runs.empty())
    document.root().Fail(
        "this is not a RunHloModuleLiterals, or it is cut short");
  if (document.status().ok()) return runs;
  return absl::InvalidArgumentError(
      FormatError({std::string(file_name)}, {}, document.status().message()));
}

absl::StatusOr<std::string> LiteralsToProto(std::vector<RunLiterals> runs,
                                            bool as_text) {
  ProtoDocument document(HloSchema(), kType);
  document.root().Each("iterations", runs, TransferRun);
  XL_ASSIGN_OR_RETURN(std::string bytes, document.Serialize());
  return as_text ? BytesToTextProto(bytes, kType) : bytes;
}

}  // namespace xla_lite
