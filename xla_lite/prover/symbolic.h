#ifndef XLA_LITE_PROVER_SYMBOLIC_H_
#define XLA_LITE_PROVER_SYMBOLIC_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/analysis/alike.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/prover/terms.h"

namespace xla_lite::prover {

// An array of terms, or a token.
struct Array {
  Terms terms;
  // Its value, if that does not depend on the inputs.
  std::optional<Literal> known;
};
// The leaves of a value.
using Value = std::vector<Array>;

// An interpreter whose elements are formulas. An error says what is in the way.
class SymbolicInterpreter {
 public:
  explicit SymbolicInterpreter(const TermMaker& maker) : maker_(maker) {}

  absl::StatusOr<Value> Call(const HloComputation& computation,
                             const std::vector<Value>& arguments);

  // Calls a computation on scalars.
  absl::StatusOr<Terms> Apply(const HloComputation& computation,
                              const Terms& arguments);
  const TermMaker& maker() const { return maker_; }

 private:
  absl::Status Spend(double terms);
  Value FromLiteral(const Literal& literal) const;
  absl::StatusOr<Value> Evaluate(const HloInstruction& op,
                                 const std::vector<Value>& in);
  absl::StatusOr<Value> OnArrays(const HloInstruction& op,
                                 const std::vector<Value>& in);
  absl::StatusOr<Value> Conditional(const HloInstruction& op,
                                    const std::vector<Value>& in);
  absl::StatusOr<Value> While(const HloInstruction& op, Value state);
  absl::StatusOr<Value> Opaque(const HloInstruction& op,
                               const std::vector<Value>& in);

  const TermMaker& maker_;
  double terms_made_ = 0;
  // Instructions that are not modelled, numbered so that equal ones agree.
  absl::flat_hash_map<const HloInstruction*, int64_t, AlikeHash, AlikeEqual>
      opaque_;
};

}  // namespace xla_lite::prover

#endif  // XLA_LITE_PROVER_SYMBOLIC_H_
