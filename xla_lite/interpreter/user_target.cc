#include "xla_lite/interpreter/user_target.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "xla_lite/ir/status_macros.h"
#include "xla_lite/linalg/signature.h"
#include "xla_lite/linalg/targets.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/runtime/signature.h"

namespace xla_lite {

absl::StatusOr<Literal> CallUserTarget(const HloInstruction& call,
                                       const std::vector<Literal>& operands,
                                       const CustomCallTargets* targets,
                                       const RunContext& context) {
  std::vector<const void*> inputs;
  for (const Literal& leaf : Literal::Tuple(operands).Leaves()) {
    if (leaf.shape().IsArray()) inputs.push_back(leaf.data());
  }
  std::vector<Literal> leaves;
  std::vector<void*> outputs;
  for (const Shape& shape : call.shape().Leaves()) {
    XL_ASSIGN_OR_RETURN(leaves.emplace_back(), Literal::Zeros(shape));
    if (shape.IsArray()) outputs.push_back(leaves.back().mutable_data());
  }
  const CustomCallSignature signature = SignatureOfCustomCall(call);
  for (const auto& [operand, result] : signature.aliases) {
    std::copy_n(static_cast<const std::byte*>(
                    std::exchange(inputs[operand], outputs[result])),
                signature.results[result].ByteSize(),
                static_cast<std::byte*>(outputs[result]));
  }
  const std::string& name = call.Get(attr::kCustomCallTarget);
  XL_RETURN_IF_ERROR(CallTarget(
      name,
      name.starts_with(linalg::kTargetPrefix) ? linalg::FindTarget(name)
                                              : targets->at(name),
      {signature.operands, inputs, signature.results, outputs,
       call.Get(attr::kBackendConfig), &context}));
  return Literal::FromLeaves(call.shape(), leaves);
}

}  // namespace xla_lite
