#include "xla_lite/prover/prover.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/prover/proof.h"
#include "xla_lite/prover/symbolic.h"
#include "xla_lite/prover/terms.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite {
namespace {

using prover::Term;
using prover::Value;
using Verdict = Proof::Verdict;

constexpr int64_t kMaxInputElements = 100'000;

Proof Unknown(std::string_view reason) {
  return {.reason = std::string(reason)};
}

// The same for formulas that differ only in the names of their inputs, as those
// of an elementwise operation's elements do.
std::vector<uint64_t> FormOf(const z3::expr& formula) {
  std::vector<uint64_t> form;
  absl::flat_hash_map<unsigned, uint64_t> numbers;
  for (std::vector<z3::expr> pending = {formula}; !pending.empty();) {
    const z3::expr next = pending.back();
    pending.pop_back();
    const auto [entry, is_new] = numbers.try_emplace(next.id(), numbers.size());
    form.push_back(entry->second);
    if (!is_new) continue;
    const bool is_input =
        next.is_const() && next.decl().decl_kind() == Z3_OP_UNINTERPRETED;
    form.insert(form.end(),
                {is_input, is_input ? next.get_sort().id() : next.decl().id(),
                 next.num_args()});
    for (unsigned i = 0; i < next.num_args(); ++i)
      pending.push_back(next.arg(i));
  }
  return form;
}

class Attempt {
 public:
  Attempt(const HloModule& before, const HloModule& after,
          const ProofOptions& options)
      : before_(before), after_(after), effort_left_(options.effort) {}

  absl::StatusOr<Proof> Run() {
    for (const HloInstruction* parameter : before_.entry()->parameters()) {
      XL_RETURN_IF_ERROR(AddInput(parameter->shape()));
    }
    prover::SymbolicInterpreter interpreter(maker_);
    XL_ASSIGN_OR_RETURN(const Value expected,
                        interpreter.Call(*before_.entry(), inputs_));
    XL_ASSIGN_OR_RETURN(const Value actual,
                        interpreter.Call(*after_.entry(), inputs_));
    const std::vector<Shape> shapes = before_.entry()->root()->shape().Leaves();
    // The formulas are kept, since their parts' numbers name the forms.
    absl::flat_hash_map<std::vector<uint64_t>, z3::expr> tried;
    Proof proof = {Verdict::kProved};
    for (size_t leaf = 0; leaf < shapes.size(); ++leaf) {
      for (size_t i = 0; i < expected[leaf].terms.size(); ++i) {
        const Term& a = expected[leaf].terms[i];
        const Term& b = actual[leaf].terms[i];
        if (z3::eq(a.value, b.value)) continue;
        const z3::expr differs =
            !maker_.Same(shapes[leaf].element_type(), a, b);
        if (!tried.try_emplace(FormOf(differs), differs).second) continue;
        XL_ASSIGN_OR_RETURN(Proof part, Decide(differs));
        if (part.verdict == Verdict::kRefuted) return part;
        if (proof.verdict == Verdict::kProved) proof = std::move(part);
        if (effort_left_ <= 0 && proof.verdict == Verdict::kUnknown)
          return proof;
      }
    }
    return proof;
  }

 private:
  absl::Status AddInput(const Shape& shape) {
    Value& value = inputs_.emplace_back();
    for (const Shape& leaf : shape.Leaves()) {
      prover::Terms& terms = value.emplace_back().terms;
      for (int64_t i = 0; leaf.IsArray() && i < leaf.ElementCount(); ++i) {
        if (++input_count_ > kMaxInputElements)
          return absl::ResourceExhaustedError(
              absl::StrCat("the parameters have more than ", kMaxInputElements,
                           " elements"));
        terms.push_back(maker_.FromBits(
            leaf.element_type(),
            context_.bv_const(absl::StrCat("x", input_count_).c_str(),
                              BitWidth(leaf.element_type()))));
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Proof> Decide(const z3::expr& differs) {
    z3::solver solver = z3::tactic(context_, "qffp").mk_solver();
    solver.set("rlimit", static_cast<unsigned>(
                             std::clamp<int64_t>(effort_left_, 1, UINT32_MAX)));
    solver.add(differs);
    const z3::check_result answer = solver.check();
    const z3::stats statistics = solver.statistics();
    for (unsigned i = 0; i < statistics.size(); ++i) {
      if (statistics.key(i) != "rlimit count") continue;
      const auto total = static_cast<int64_t>(statistics.is_uint(i)
                                                  ? statistics.uint_value(i)
                                                  : statistics.double_value(i));
      effort_left_ -= total - std::exchange(effort_spent_, total);
    }
    if (answer == z3::unsat) return Proof{Verdict::kProved};
    if (answer == z3::unknown) return Unknown("the solver ran out of effort");
    return Confirm(solver.get_model());
  }

  absl::StatusOr<Proof> Confirm(const z3::model& model) {
    std::vector<Literal> arguments;
    for (const HloInstruction* parameter : before_.entry()->parameters()) {
      std::vector<Literal> leaves;
      for (const Shape& shape : parameter->shape().Leaves()) {
        const prover::Terms& terms =
            inputs_[arguments.size()][leaves.size()].terms;
        XL_ASSIGN_OR_RETURN(Literal leaf, Literal::Zeros(shape));
        const auto number = [&](const z3::expr& bits) {
          return model.eval(bits, true).get_numeral_uint64();
        };
        for (int64_t i = 0; i < std::ssize(terms); ++i) {
          if (shape.element_type() != PrimitiveType::kC128) {
            leaf.SetBits(i, number(terms[i].bits));
            continue;
          }
          leaf.mutable_values<uint64_t>()[2 * i] =
              number(terms[i].bits.extract(63, 0));
          leaf.mutable_values<uint64_t>()[2 * i + 1] =
              number(terms[i].bits.extract(127, 64));
        }
        leaves.push_back(std::move(leaf));
      }
      arguments.push_back(Literal::FromLeaves(parameter->shape(), leaves));
    }
    const InterpreterOptions budget = {.step_budget = 10'000'000};
    const absl::StatusOr<Literal> expected =
        Interpret(before_, arguments, budget);
    const absl::StatusOr<Literal> actual = Interpret(after_, arguments, budget);
    const absl::Status same =
        expected.ok() && actual.ok()
            ? CompareLiterals(*expected, *actual, ErrorBounds::Exact())
            : absl::OkStatus();
    if (!same.ok())
      return Proof{Verdict::kRefuted, std::string(same.message()),
                   std::move(arguments)};
    return Unknown(
        "the interpreter does not confirm the solver's counterexample, which "
        "rests on an "
        "uninterpreted function, the order of a sum, or the bits of a NaN");
  }

  const HloModule& before_;
  const HloModule& after_;
  int64_t effort_left_;
  int64_t effort_spent_ = 0;
  int64_t input_count_ = 0;
  z3::context context_;
  const prover::TermMaker maker_{context_};
  std::vector<Value> inputs_;
};

[[maybe_unused]] const bool kIsLinked =
    (LinkedProver() = ProveEquivalent) != nullptr;

}  // namespace

Proof ProveEquivalent(const HloModule& before, const HloModule& after,
                      const ProofOptions& options) {
  const auto same_shape = [](const HloInstruction* a, const HloInstruction* b) {
    return a->shape().Compatible(b->shape());
  };
  if (!std::ranges::equal(before.entry()->parameters(),
                          after.entry()->parameters(), same_shape) ||
      !same_shape(before.entry()->root(), after.entry()->root()))
    return Unknown("the modules have different signatures");
  for (const HloModule* module : {&before, &after}) {
    const absl::Status runs = CheckSupported(*module->entry());
    if (!runs.ok()) return Unknown(runs.message());
  }
  try {
    const absl::StatusOr<Proof> proof = Attempt(before, after, options).Run();
    return proof.ok() ? *proof : Unknown(proof.status().message());
  } catch (const z3::exception& error) {
    return Unknown(absl::StrCat("the solver failed: ", error.msg()));
  }
}

}  // namespace xla_lite
