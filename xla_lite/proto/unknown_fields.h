#ifndef XLA_LITE_PROTO_UNKNOWN_FIELDS_H_
#define XLA_LITE_PROTO_UNKNOWN_FIELDS_H_

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/proto/codec.h"

namespace xla_lite {

// The value of attr::kUnknownFields: all that hlo.proto lacks, at any depth of
// an instruction's message, except within what only says where it came from.
FrontendAttributes LoadUnknownFields(Codec instruction);

// Puts them back, once the rest of the instruction is written.
void StoreUnknownFields(Codec instruction, const FrontendAttributes& fields);

}  // namespace xla_lite

#endif  // XLA_LITE_PROTO_UNKNOWN_FIELDS_H_
