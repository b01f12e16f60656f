#ifndef XLA_LITE_INTERPRETER_INTERPRETER_H_
#define XLA_LITE_INTERPRETER_INTERPRETER_H_

#include <cstdint>
#include <functional>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/rng_sequence.h"

namespace xla_lite {

// The reference semantics of HLO: what back ends and passes are tested against.
// It is written to be read, not to be fast. docs/semantics.md lists what it
// does where the specification leaves a choice.
//
//   Literal x = Literal::Array<float>(PrimitiveType::kF32, {2}, {1, 2});
//   absl::StatusOr<Literal> result = Interpret(*module, {x});
//
// All functions expect verified HLO, and may be called from several threads.

struct InterpreterOptions {
  // Stops with ResourceExhausted before taking more steps than this. Each run
  // of an instruction is one step, plus one per element that it computes, and
  // one per multiplication of a dot or the like.
  std::optional<int64_t> step_budget;
  // If set, custom calls may name these too.
  const CustomCallTargets* custom_calls = nullptr;
  // Where the counter behind `rng` starts. The default is that of an
  // executable's first run with the seed 0.
  uint64_t rng_counter = kInitialRngCounter;
  // For the custom calls.
  RunContext context;
  // If set, is shown each instruction with its operands before it runs, except
  // those of small computations on scalars.
  std::function<void(const HloInstruction&, absl::Span<const Literal>)> observe;
};

// These three fail before they run anything if the values do not have the count
// and shapes of the parameters or operands. They also do for an elided
// constant, with FailedPrecondition, and with Unimplemented for a dynamic
// shape, an operation that needs other devices or a host, or a custom call that
// is unknown or does not fit its target.

// Runs the entry computation.
absl::StatusOr<Literal> Interpret(const HloModule& module,
                                  absl::Span<const Literal> arguments,
                                  const InterpreterOptions& options = {});

absl::StatusOr<Literal> InterpretComputation(
    const HloComputation& computation, absl::Span<const Literal> arguments,
    const InterpreterOptions& options = {});

// Runs one instruction, which must not be a parameter.
absl::StatusOr<Literal> InterpretInstruction(
    const HloInstruction& instruction, absl::Span<const Literal> operand_values,
    const InterpreterOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_INTERPRETER_INTERPRETER_H_
