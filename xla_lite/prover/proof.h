#ifndef XLA_LITE_PROVER_PROOF_H_
#define XLA_LITE_PROVER_PROOF_H_

#include <cstdint>
#include <string>
#include <vector>

#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

struct ProofOptions {
  // Bounds the solver's work, in its own units, so that a verdict does not
  // depend on the machine. The default takes a few seconds.
  int64_t effort = 40'000'000;
};

struct Proof {
  enum class Verdict : uint8_t { kProved, kRefuted, kUnknown };

  // Such as "unknown: the solver gave up". A counterexample is shown.
  std::string ToString() const;

  Verdict verdict = Verdict::kUnknown;
  // Why it is unknown, or how the results differ.
  std::string reason;
  // If it is refuted: arguments on which the interpreter gives other results.
  std::vector<Literal> counterexample;
};

// Internal: ProveEquivalent if //xla_lite/prover is linked, and otherwise null.
using Prover = Proof (*)(const HloModule&, const HloModule&,
                         const ProofOptions&);
Prover& LinkedProver();

}  // namespace xla_lite

#endif  // XLA_LITE_PROVER_PROOF_H_
