#include "xla_lite/runtime/message_calls.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/communicator.h"
#include "xla_lite/runtime/custom_call.h"

namespace xla_lite {
namespace {

struct Exchange {
  Communicator::Label label;
  absl::Span<const int32_t> devices;
};

absl::StatusOr<Exchange> ExchangeOf(const CustomCall& call) {
  Exchange exchange;
  std::string_view rest = call.backend_config;
  const auto next_word = [&] {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    return word;
  };
  if (!absl::SimpleHexAtoi(next_word(), &exchange.label.program) ||
      !absl::SimpleAtoi(next_word(), &exchange.label.operation) ||
      call.operands.empty() ||
      call.operand_shapes[0].element_type() != PrimitiveType::kS32 ||
      call.operand_shapes[0].ElementCount() == 0)
    return absl::InvalidArgumentError("it needs a label and a list of devices");
  exchange.label.description = rest;
  exchange.devices = absl::Span(static_cast<const int32_t*>(call.operands[0]),
                                call.operand_shapes[0].ElementCount());
  if (call.context->communicator == nullptr)
    return absl::FailedPreconditionError(absl::StrCat(
        rest,
        " needs other devices, and the run's context has no communicator"));
  return exchange;
}

// One of `parts` equal parts of each array.
template <typename Byte, typename Pointer>
absl::InlinedVector<absl::Span<Byte>, 8> Pieces(
    absl::Span<const Shape> shapes, absl::Span<Pointer const> arrays,
    size_t part, size_t parts) {
  absl::InlinedVector<absl::Span<Byte>, 8> pieces;
  for (size_t i = 0; i < arrays.size(); ++i) {
    const size_t bytes = shapes[i].ByteSize() / parts;
    pieces.emplace_back(static_cast<Byte*>(arrays[i]) + part * bytes, bytes);
  }
  return pieces;
}

absl::Status Send(const CustomCall& call, bool in_parts) {
  XL_ASSIGN_OR_RETURN(const Exchange exchange, ExchangeOf(call));
  const size_t parts = in_parts ? exchange.devices.size() : 1;
  for (size_t part = 0; part < parts; ++part) {
    absl::InlinedVector<int32_t, 16> devices;
    std::ranges::copy_if(
        in_parts ? exchange.devices.subspan(part, 1) : exchange.devices,
        std::back_inserter(devices),
        [](int32_t device) { return device >= 0; });
    if (devices.empty()) continue;
    XL_RETURN_IF_ERROR(call.context->communicator->Send(
        devices, exchange.label,
        Pieces<const std::byte>(call.operand_shapes.subspan(1),
                                call.operands.subspan(1), part, parts)));
  }
  return absl::OkStatus();
}

absl::Status Receive(const CustomCall& call) {
  XL_ASSIGN_OR_RETURN(const Exchange exchange, ExchangeOf(call));
  for (size_t part = 0; part < exchange.devices.size(); ++part) {
    const auto pieces = Pieces<std::byte>(call.result_shapes, call.results,
                                          part, exchange.devices.size());
    if (const int32_t device = exchange.devices[part]; device >= 0) {
      XL_RETURN_IF_ERROR(
          call.context->communicator->Receive(device, exchange.label, pieces));
    } else {
      for (const absl::Span<std::byte> piece : pieces)
        std::ranges::fill(piece, std::byte{0});
    }
  }
  return absl::OkStatus();
}

absl::Status GiveRank(const CustomCall& call, uint32_t RunContext::* rank) {
  if (call.results.size() != 1 ||
      !call.result_shapes[0].Compatible(Shape::Scalar(PrimitiveType::kU32)))
    return absl::InvalidArgumentError("its result must be u32[]");
  *static_cast<uint32_t*>(call.results[0]) = call.context->*rank;
  return absl::OkStatus();
}

}  // namespace

std::string LabelText(const Communicator::Label& label) {
  return absl::StrCat(absl::Hex(label.program), " ", label.operation, " ",
                      label.description);
}

CustomCallTarget FindMessageCall(std::string_view name) {
  if (name == kReceiveTarget) return Receive;
  if (name == kSendTarget || name == kSendPartsTarget)
    return [in_parts = name == kSendPartsTarget](const CustomCall& call) {
      return Send(call, in_parts);
    };
  if (name != kReplicaTarget && name != kPartitionTarget) return nullptr;
  return [rank = name == kReplicaTarget ? &RunContext::replica
                                        : &RunContext::partition](
             const CustomCall& call) { return GiveRank(call, rank); };
}

}  // namespace xla_lite
