#include "xla_lite/testing/generator/generator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "xla_lite/ir/status_macros.h"
#include "xla_lite/testing/generator/data.h"
#include "xla_lite/testing/generator/steps.h"

namespace xla_lite {

namespace generator {
namespace {

// In the order of OperationFamily.
constexpr std::vector<Step> (*kFamilies[])() = {
    ElementwiseSteps, MovementSteps, IndexingSteps,
    ReductionSteps,   ProductSteps,  NumericalSteps,
    ControlFlowSteps, WrapperSteps,  RoundingSteps};

// Half of the modules have only a few kinds of step, so that these meet often.
std::vector<Step> ChooseSteps(Choices& choose,
                              const std::vector<OperationFamily>& families) {
  std::vector<Step> all;
  for (size_t i = 0; i < std::size(kFamilies); ++i) {
    const int64_t times =
        std::ranges::count(families, static_cast<OperationFamily>(i));
    for (int64_t left = families.empty() ? 1 : times; left > 0; --left)
      std::ranges::copy(kFamilies[i](), std::back_inserter(all));
  }
  if (choose.OneIn(2)) return all;
  std::vector<Step> few(choose.Between(2, 6));
  for (Step& step : few) step = choose.OneOf(all);
  return few;
}

int64_t ChooseMaxElements(Choices& choose) {
  if (choose.OneIn(40)) return 100'000;
  return choose.OneIn(6) ? 4000 : choose.OneOf({24, 100, 300});
}

// An array or, now and then, a nest of tuples.
Literal FirstArgument(Scope& s, int depth = 0) {
  if (depth < 2 && s.choose.OneIn(8))
    return Literal::Tuple(
        {FirstArgument(s, depth + 1), FirstArgument(s, depth + 1)});
  const IntList sizes = RandomSizes(s.choose, s.max_elements);
  return RandomArray(s.choose, s.LaidOut(Shape(s.AnyType(), sizes)));
}

// Adds a result for each of some arrays of the parameters to be overwritten by.
// The aliases' output indices are positions in `results`.
std::vector<InputOutputAlias> Donate(Scope& s, Values& results) {
  std::vector<InputOutputAlias> aliases;
  const Values parameters = s.b.computation()->parameters();
  for (int64_t p = 0; p < std::ssize(parameters) && aliases.size() < 4; ++p) {
    const std::vector<ShapeIndex> indices =
        parameters[p]->shape().LeafIndices();
    const Values arrays = s.Unpack(parameters[p]);
    for (int64_t i = 0; i < std::ssize(arrays); ++i) {
      if (s.choose.OneIn(3)) continue;
      aliases.push_back({{std::ssize(results)}, p, indices[i]});
      results.push_back(s.Successor(arrays[i]));
    }
  }
  return aliases;
}

// Orders a few instructions that no data flows between.
void AddControlDependencies(Choices& choose, HloComputation& computation) {
  const Values all = computation.Instructions();
  for (int i = 0; i < 3; ++i) {
    const int64_t later = choose.Below(std::ssize(all));
    if (later == 0 || all[later]->opcode() == HloOpcode::kParameter) continue;
    all[later]->AddControlPredecessor(all[choose.Below(later)]);
  }
}

// Drops the parameters of steps that were not kept.
std::vector<Literal> TakeArguments(Scope& s,
                                   std::vector<InputOutputAlias>& aliases) {
  HloComputation& entry = *s.b.computation();
  std::vector<Literal> arguments;
  std::vector<bool> unused;
  for (int64_t p = 0; p < entry.parameter_count(); ++p) {
    Value parameter = entry.parameter(p);
    bool is_used = !parameter->uses().empty() || parameter->IsRoot();
    for (InputOutputAlias& alias : aliases) {
      if (alias.parameter != p) continue;
      alias.parameter = std::ssize(arguments);
      is_used = true;
    }
    unused.push_back(!is_used);
    if (is_used) arguments.push_back(s.Evaluate(parameter)->value);
  }
  entry.RemoveParameters(unused);
  return arguments;
}

absl::StatusOr<RandomCase> Generate(uint64_t seed,
                                    const RandomCaseOptions& options) {
  auto module = std::make_unique<HloModule>("random");
  Choices choose(seed);
  ModuleState state = {.module = *module,
                       .choose = choose,
                       .steps = ChooseSteps(choose, options.families),
                       .has_layouts = choose.OneIn(4) && options.layouts};
  Scope s(state, options.max_elements.value_or(ChooseMaxElements(choose)));
  s.Parameter(Reference::Exact(FirstArgument(s)));
  s.Grow(choose.Between(std::min<int64_t>(2, options.max_steps),
                        options.max_steps));

  Values results = s.LooseEnds();
  if (choose.OneIn(3)) results.push_back(s.Any());
  std::vector<InputOutputAlias> aliases;
  if (choose.OneIn(4)) aliases = Donate(s, results);
  Value root = results[0];
  if (results.size() > 1 || choose.OneIn(2))
    root = Pack(s.b, results, choose.OneIn(5) ? 1 : 0);
  XL_RETURN_IF_ERROR(state.status);
  Reference expected = *s.Evaluate(root);

  module->set_entry(s.Finish(root));
  std::vector<Literal> arguments = TakeArguments(s, aliases);
  if (!aliases.empty())
    module->mutable_attributes().Set(attr::kInputOutputAlias, aliases);
  // Back ends drop them unless there is a side effect.
  if (choose.OneIn(state.uses_random_state ? 2 : 16))
    AddControlDependencies(choose, *module->entry());
  module->RemoveUnreachableComputations();
  module->FreeRemoved();
  return RandomCase{std::move(module), std::move(arguments),
                    std::move(expected)};
}

}  // namespace
}  // namespace generator

absl::StatusOr<RandomCase> GenerateCase(uint64_t seed,
                                        const RandomCaseOptions& options) {
  return generator::Generate(seed, options);
}

absl::StatusOr<RandomCase> CaseOf(std::unique_ptr<HloModule> module,
                                  std::vector<Literal> arguments) {
  generator::Oracle oracle;
  for (int64_t p = 0; p < std::ssize(arguments); ++p) {
    oracle.Bind(module->entry()->parameter(p),
                generator::Reference::Exact(arguments[p]));
  }
  const generator::Reference* expected =
      oracle.Evaluate(module->entry()->root());
  if (expected == nullptr) {
    return absl::InvalidArgumentError(
        "the rules of numerics leave this module's result open");
  }
  return RandomCase{std::move(module), std::move(arguments), *expected};
}

}  // namespace xla_lite
