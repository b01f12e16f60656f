#ifndef XLA_LITE_INTERPRETER_EVALUATOR_H_
#define XLA_LITE_INTERPRETER_EVALUATOR_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/semantics/definition.h"
#include "xla_lite/support/float_mode.h"

namespace xla_lite {

// The state of one run. It expects HLO that CheckSupported accepts.
//
// Values are passed by move and dropped after their last use, so an update to
// an array that nothing else holds happens in place.
class Evaluator {
 public:
  explicit Evaluator(const InterpreterOptions& options);
  ~Evaluator();

  absl::StatusOr<Literal> Call(const HloComputation& computation,
                               std::vector<Literal> arguments);
  // May consume the values `in`.
  absl::StatusOr<Literal> Evaluate(const HloInstruction& op,
                                   std::vector<Literal>& in);

 private:
  struct Plan;

  const Plan& PlanFor(const HloComputation& computation);
  absl::StatusOr<Literal> Run(const Plan& plan, std::vector<Literal> arguments);
  absl::StatusOr<Literal> Dispatch(const HloInstruction& op,
                                   std::vector<Literal>& in);
  absl::StatusOr<Literal> While(const HloInstruction& op, Literal state);
  absl::StatusOr<Literal> AsyncStart(const HloInstruction& op,
                                     std::vector<Literal> in);
  absl::StatusOr<Literal> RunDefinition(const HloInstruction& op,
                                        Definition build,
                                        std::vector<Literal> in);
  absl::Status Spend(const HloInstruction& op, double steps);
  uint64_t AdvanceRngCounter(uint64_t delta);

  const DefaultFloatMode float_mode_;
  std::optional<int64_t> steps_left_;
  const CustomCallTargets* custom_calls_;
  RunContext context_;
  decltype(InterpreterOptions::observe) observe_;
  uint64_t rng_counter_;
  int depth_ = 0;
  std::map<const HloComputation*, std::unique_ptr<Plan>> plans_;
  std::map<const HloInstruction*, std::unique_ptr<HloModule>> definitions_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_INTERPRETER_EVALUATOR_H_
