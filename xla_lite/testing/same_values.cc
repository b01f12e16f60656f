#include "xla_lite/testing/same_values.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/testing/promises.h"
#include "xla_lite/testing/telling_inputs.h"

namespace xla_lite {

namespace {

// A rough size of one run of a module.
struct Workload {
  int64_t elements = 0;
  bool has_loop = false;
};

Workload Measure(const HloModule& module) {
  constexpr int64_t kHuge = int64_t{1} << 32;
  Workload workload;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      workload.elements += std::min(instruction->shape().ElementCount(), kHuge);
      workload.has_loop |= instruction->opcode() == HloOpcode::kWhile;
    }
  }
  return workload;
}

// `expected`, with the elements of `actual` in place of those not finite.
Literal ForgiveNonFinite(const Literal& expected, const Literal& actual) {
  if (!expected.shape().Compatible(actual.shape())) return expected;
  std::vector<Literal> leaves = expected.Leaves();
  const std::vector<Literal> actual_leaves = actual.Leaves();
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const Shape shape = leaves[leaf].shape();
    if (!IsFloat(ComponentType(shape.element_type()))) continue;
    for (int64_t i = 0; i < shape.ElementCount(); ++i) {
      if (!std::isfinite(std::abs(leaves[leaf].GetComplex(i)))) {
        leaves[leaf].SetComplex(i, actual_leaves[leaf].GetComplex(i));
      }
    }
  }
  return Literal::FromLeaves(expected.shape(), leaves);
}

absl::Status Compare(const Literal& expected, const Literal& actual,
                     const SameValuesOptions& options) {
  const ErrorBounds bounds = {.rel = options.tolerance};
  if (options.fast_math) {
    return CompareLiterals(ForgiveNonFinite(expected, actual), actual, bounds);
  }
  return CompareLiterals(expected, actual,
                         options.tolerance ? bounds : ErrorBounds::Exact());
}

// Puts the arrays of floats of `from` into `to`.
void KeepFloats(const std::vector<Literal>& from, std::vector<Literal>& to) {
  for (size_t i = 0; i < to.size(); ++i) {
    std::vector<Literal> leaves = to[i].Leaves();
    const std::vector<Literal> kept = from[i].Leaves();
    for (size_t k = 0; k < leaves.size(); ++k) {
      if (IsFloat(kept[k].shape().element_type())) leaves[k] = kept[k];
    }
    to[i] = Literal::FromLeaves(to[i].shape(), leaves);
  }
}

absl::Status Mismatch(const absl::Status& how, const HloModule& after,
                      const std::vector<Literal>& arguments) {
  constexpr int64_t kMaxShownBytes = 512;
  std::string message = absl::StrCat(
      "the output does not compute what the input does:\n", how.message());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].shape().ByteSize() > kMaxShownBytes) continue;
    absl::StrAppend(&message, "\nparameter ", i, ": ", arguments[i].ToString());
  }
  return absl::InternalError(absl::StrCat(
      message, "\nthe output:\n", PrintModule(after, PrintOptions::Terse())));
}

}  // namespace

absl::Status CheckSameValues(const HloModule& before, const HloModule& after,
                             const SameValuesOptions& options) {
  std::vector<Shape> shapes;
  for (const HloInstruction* parameter : before.entry()->parameters()) {
    shapes.push_back(parameter->shape());
  }
  // Small inputs need many trials to meet the awkward combinations of values.
  const Workload workload = Measure(before);
  const int64_t trials =
      shapes.empty()
          ? 1
          : std::clamp<int64_t>(300'000 / (workload.elements + 1), 3, 192);
  const bool allows_special = options.special_values && !options.fast_math;
  const TellingInputs telling({&before, &after}, allows_special);
  for (int64_t trial = 0; trial < trials; ++trial) {
    const bool special = trial % 3 == 1 && allows_special;
    const bool is_telling =
        trial % 3 == 2 || (trial % 3 == 0 && trial % 12 != 0);
    XL_ASSIGN_OR_RETURN(
        std::vector<Literal> arguments,
        RandomInputs(shapes, {.seed = static_cast<uint64_t>(trial),
                              .special_values = special}));
    if (is_telling) {
      const std::vector<Literal> tame = arguments;
      telling.Draw(trial, arguments);
      // Rounding errors are bounded only for floats of like sizes.
      if (options.tolerance || options.fast_math) KeepFloats(tame, arguments);
    }
    absl::Status claims;
    InterpreterOptions limit = {
        .observe = [&](const HloInstruction& op,
                       absl::Span<const Literal> operands) {
          if (claims.ok()) claims = CheckIndexClaims(op, operands);
        }};
    if (workload.has_loop) {
      limit.step_budget = (special || is_telling ? 20'000 : 2'000'000) +
                          256 * workload.elements;
    }
    const absl::StatusOr<Literal> expected =
        Interpret(before, arguments, limit);
    // Such a value may be the bound of a loop.
    if ((special || is_telling) && absl::IsResourceExhausted(expected.status()))
      continue;
    if (!expected.ok()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "cannot run the input to compare values (a golden case can say "
          "`// no-run: REASON`):\n",
          expected.status().message()));
    }
    // The output may rely on whatever the input claims.
    const bool kept_claims = std::exchange(claims, absl::OkStatus()).ok();
    if (limit.step_budget) *limit.step_budget *= 16;
    const absl::StatusOr<Literal> actual = Interpret(after, arguments, limit);
    const absl::Status same =
        actual.ok() ? Compare(*expected, *actual, options) : actual.status();
    if (!same.ok()) return Mismatch(same, after, arguments);
    if (kept_claims && !claims.ok()) return Mismatch(claims, after, arguments);
  }
  return absl::OkStatus();
}

}  // namespace xla_lite
