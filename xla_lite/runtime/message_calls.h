#ifndef XLA_LITE_RUNTIME_MESSAGE_CALLS_H_
#define XLA_LITE_RUNTIME_MESSAGE_CALLS_H_

#include <string>
#include <string_view>

#include "xla_lite/runtime/communicator.h"
#include "xla_lite/runtime/custom_call.h"

namespace xla_lite {

// The built-in custom calls by which a program reaches its RunContext's
// communicator. The first operand of each is an s32[k] of devices, where -1
// stands for nobody. Their backend_config is a LabelText.

// Sends its other operands whole to each device.
inline constexpr std::string_view kSendTarget = "xla_lite.send";
// Cuts each of them into k equal parts, and sends one part to each device.
inline constexpr std::string_view kSendPartsTarget = "xla_lite.send_parts";
// Each result has k equal parts, one from each device. Nobody gives zeros.
inline constexpr std::string_view kReceiveTarget = "xla_lite.receive";

// These give RunContext::replica and partition.
inline constexpr std::string_view kReplicaTarget = "xla_lite.replica";
inline constexpr std::string_view kPartitionTarget = "xla_lite.partition";

std::string LabelText(const Communicator::Label& label);

// Empty if the name is none of these.
CustomCallTarget FindMessageCall(std::string_view name);

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_MESSAGE_CALLS_H_
