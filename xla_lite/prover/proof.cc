#include "xla_lite/prover/proof.h"

#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"

namespace xla_lite {

std::string Proof::ToString() const {
  if (verdict == Verdict::kProved) return "proved";
  std::string text = absl::StrCat(
      verdict == Verdict::kRefuted ? "refuted: " : "unknown: ", reason);
  for (size_t i = 0; i < counterexample.size(); ++i)
    absl::StrAppend(&text, "\nparameter ", i, ": ",
                    counterexample[i].ToString());
  return text;
}

Prover& LinkedProver() {
  static Prover prover = nullptr;
  return prover;
}

}  // namespace xla_lite
