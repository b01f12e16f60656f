#ifndef XLA_LITE_PROVER_PROVER_H_
#define XLA_LITE_PROVER_PROVER_H_

#include "xla_lite/ir/module.h"
#include "xla_lite/prover/proof.h"

namespace xla_lite {

// Decides with Z3 whether two verified modules give the same results for all
// inputs. docs/proofs.md says what is modelled. Only a counterexample that the
// interpreter confirms refutes; whatever else is in the way makes it unknown.
//
//   const Proof proof = ProveEquivalent(*before, *after);
//   EXPECT_EQ(proof.verdict, Proof::Verdict::kProved) << proof.ToString();
Proof ProveEquivalent(const HloModule& before, const HloModule& after,
                      const ProofOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PROVER_PROVER_H_
