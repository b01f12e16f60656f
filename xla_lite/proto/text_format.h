#ifndef XLA_LITE_PROTO_TEXT_FORMAT_H_
#define XLA_LITE_PROTO_TEXT_FORMAT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/diagnostics.h"

namespace xla_lite {

// Turns an HloModuleProto or HloProto in protobuf's text format into its bytes.
// `descriptor_set` is that of hlo.proto.
absl::StatusOr<std::string> TextProtoToBytes(
    const SourceFile& file, absl::Span<const unsigned char> descriptor_set);

}  // namespace xla_lite

#endif  // XLA_LITE_PROTO_TEXT_FORMAT_H_
