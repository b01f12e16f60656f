#ifndef XLA_LITE_RUNTIME_CUSTOM_CALL_H_
#define XLA_LITE_RUNTIME_CUSTOM_CALL_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

class Communicator;
class ThreadPool;
struct Profile;
struct RunContext;

// One run of a `custom-call` instruction. The lists have an entry per array:
// tuples are flattened, and tokens left out. Arrays are row-major, unless the
// instruction has operand_layout_constraints. Their memory is then in those
// layouts, and in that of its result. The shapes here have no layouts.
//
// An operand that output_to_operand_aliasing names has the address of its
// result. Otherwise results overlap nothing, and start with any contents.
struct CustomCall {
  absl::Span<const Shape> operand_shapes;
  absl::Span<const void* const> operands;
  absl::Span<const Shape> result_shapes;
  absl::Span<void* const> results;
  std::string_view backend_config;
  const RunContext* context = nullptr;  // Never null in a run.
  ThreadPool* pool = nullptr;           // The executable's, on the CPU.
  // For one of gpu_custom_calls, the CUstream for its work. Its context is
  // current.
  void* stream = nullptr;
};

// What a custom call runs. It is called on the thread that runs the executable,
// so maybe on several at once. An error stops the run, which returns it. It
// must not throw.
using CustomCallTarget = std::function<absl::Status(const CustomCall&)>;

// By custom_call_target.
//
//   options.custom_calls["negate"] = [](const CustomCall& call) {
//     *static_cast<float*>(call.results[0]) =
//         -*static_cast<const float*>(call.operands[0]);
//     return absl::OkStatus();
//   };
using CustomCallTargets = std::map<std::string, CustomCallTarget, std::less<>>;

// Gives the target of that name, or an empty function if it has none.
using CustomCallFinder = std::function<CustomCallTarget(std::string_view name)>;

// What may differ between the runs of one executable.
struct RunContext {
  // What `replica-id` and `partition-id` give, in a module that has several.
  uint32_t replica = 0;
  uint32_t partition = 0;
  // If set, these take the place of the executable's own targets of the same
  // names.
  const CustomCallTargets* custom_calls = nullptr;
  // For the targets to read.
  void* user_data = nullptr;
  // If set, an executable that was compiled for profiling fills it in.
  Profile* profile = nullptr;
  // For a module with collectives.
  Communicator* communicator = nullptr;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_CUSTOM_CALL_H_
