#include "xla_lite/proto/schema.h"

namespace xla_lite {
namespace {

constexpr unsigned char kDescriptorSet[] = {
#include "xla_lite/proto/hlo_descriptor.inc"
};

}  // namespace

absl::Span<const unsigned char> HloDescriptors() { return kDescriptorSet; }

ProtoSchema& HloSchema() {
  static auto* const schema = new ProtoSchema(kDescriptorSet);
  return *schema;
}

}  // namespace xla_lite
