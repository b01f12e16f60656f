#ifndef XLA_LITE_PASSES_SPMD_MESSAGES_H_
#define XLA_LITE_PASSES_SPMD_MESSAGES_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/runtime/communicator.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

// Builds one device's side of an exchange, as the calls of message_calls.h.
class Messages {
 public:
  // Each exchange takes `label` with the next number.
  Messages(Builder& b, int64_t devices, Communicator::Label& label)
      : b_(b), devices_(devices), label_(label) {}

  Builder& builder() const { return b_; }

  // This device's row of a table that has one for each device, as an s32 array.
  // Short rows are filled up with -1.
  HloInstruction* Row(const std::vector<IntList>& table);

  // Sends `arrays` whole, or `in_parts` along their first dimension.
  HloInstruction* Send(HloInstruction* to, InstructionSpan arrays,
                       bool in_parts = false);
  // Gives an array of each shape. `after` may be null.
  Instructions Receive(HloInstruction* from, const std::vector<Shape>& shapes,
                       HloInstruction* after);

  // Both. Each array that comes back has a first dimension over `from`, which
  // is new unless the arrays are sent in parts.
  Instructions Exchange(HloInstruction* to, HloInstruction* from,
                        InstructionSpan arrays, bool in_parts = false);

 private:
  HloInstruction* Call(std::string_view target, const Shape& shape,
                       InstructionSpan operands);

  Builder& b_;
  int64_t devices_;
  Communicator::Label& label_;
};

// Gives each computation that receives the order that `reorder` makes of its
// own. Returns whether any changed.
bool ReorderWhereMessagesAre(
    HloModule& module,
    absl::FunctionRef<Instructions(const Instructions&)> reorder);

bool IsSendCall(const HloInstruction& op);
bool IsReceiveCall(const HloInstruction& op);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_MESSAGES_H_
