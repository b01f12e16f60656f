#ifndef XLA_LITE_PROTO_TEXT_FORMAT_H_
#define XLA_LITE_PROTO_TEXT_FORMAT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/diagnostics.h"

namespace xla_lite {

// Turns protobuf's text format into the bytes of the first of the messages
// `types` that has any of its fields.
absl::StatusOr<std::string> TextProtoToBytes(
    const SourceFile& file, absl::Span<const std::string_view> types);

// The inverse, for one type.
absl::StatusOr<std::string> BytesToTextProto(std::string_view bytes,
                                             std::string_view type);

}  // namespace xla_lite

#endif  // XLA_LITE_PROTO_TEXT_FORMAT_H_
