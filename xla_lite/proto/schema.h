#ifndef XLA_LITE_PROTO_SCHEMA_H_
#define XLA_LITE_PROTO_SCHEMA_H_

#include "absl/types/span.h"
#include "xla_lite/proto/codec.h"

namespace xla_lite {

// The messages of hlo.proto, as a serialized FileDescriptorSet and ready for
// use.
absl::Span<const unsigned char> HloDescriptors();
ProtoSchema& HloSchema();

}  // namespace xla_lite

#endif  // XLA_LITE_PROTO_SCHEMA_H_
