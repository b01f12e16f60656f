#include "stablehlo/entry_attributes.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "parser/parser.h"
#include "stablehlo/import_operation.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::stablehlo {
namespace {

const Attribute* AttributeOf(const Attribute* dictionaries, size_t i,
                             std::string_view name) {
  return i < ItemsOf(dictionaries).size() ? dictionaries->items[i]->Get(name)
                                          : nullptr;
}

const Attribute* ShardingOf(const Attribute* dictionaries, size_t i) {
  const Attribute* named = AttributeOf(dictionaries, i, "sdy.sharding");
  return named != nullptr ? named
                          : AttributeOf(dictionaries, i, "mhlo.sharding");
}

// Whether any has a layout of its own, and not "default" or "auto".
absl::StatusOr<bool> ApplyLayouts(const Attribute* dictionaries,
                                  std::vector<Shape>& shapes) {
  bool any = false;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Attribute* mode = AttributeOf(dictionaries, i, "mhlo.layout_mode");
    if (mode == nullptr || !mode->text.starts_with('{') || !shapes[i].IsArray())
      continue;
    XL_ASSIGN_OR_RETURN(Layout layout, ParseLayout(mode->text));
    XL_REQUIRE(std::ssize(layout.minor_to_major) == shapes[i].rank() &&
                   IsPermutation(layout.minor_to_major),
               "the layout ", layout.minor_to_major, " does not suit ",
               shapes[i]);
    shapes[i].set_layout(std::move(layout));
    any = true;
  }
  return any;
}

absl::Status ApplyResultShardings(const Attribute* dictionaries, bool is_tuple,
                                  const ShardingReader& shardings,
                                  HloComputation& entry) {
  HloInstruction* root = entry.root();
  Builder b(*root);
  for (int64_t i = 0; i < (is_tuple ? root->operand_count() : 1); ++i) {
    const Attribute* given = ShardingOf(dictionaries, i);
    HloInstruction* x = is_tuple ? root->operand(i) : root;
    if (given == nullptr || !x->shape().IsArray()) continue;
    XL_ASSIGN_OR_RETURN(Sharding sharding, shardings.Read(*given));
    XL_ASSIGN_OR_RETURN(
        x, b.Finish(BuildDeclared(
               b, HloOpcode::kCustomCall, x->shape(), {x},
               AttributeMap()
                   .Set(attr::kCustomCallTarget, "xla.sdy.FuncResultSharding")
                   .Set(attr::kSharding, std::move(sharding)))));
    is_tuple ? root->SetOperand(i, x) : entry.set_root(x);
  }
  entry.SetOrder(entry.PostOrder());
  return absl::OkStatus();
}

void AddFrontendAttribute(std::string key, std::string value,
                          AttributeMap& attributes) {
  FrontendAttributes all = attributes.Get(attr::kFrontendAttributes);
  const auto place = std::ranges::lower_bound(
      all, key, {}, &FrontendAttributes::value_type::first);
  if (place == all.end() || place->first != key)
    all.emplace(place, std::move(key), std::move(value));
  attributes.Set(attr::kFrontendAttributes, std::move(all));
}

}  // namespace

void AddFrontendAttributes(const Attribute& dictionary,
                           AttributeMap& attributes) {
  const FrontendAttributes& old = attributes.Get(attr::kFrontendAttributes);
  std::map<std::string, std::string> all(old.begin(), old.end());
  for (const auto& [key, value] : dictionary.fields)
    all.emplace(key, value->kind == Attribute::Kind::kString
                         ? value->text
                         : PrintAttribute(*value));
  attributes.Set(attr::kFrontendAttributes, {all.begin(), all.end()});
}

absl::Status ApplyEntryAttributes(const Operation& outer, const Operation& main,
                                  const ShardingReader& shardings,
                                  HloModule& module) {
  AttributeMap& attributes = module.mutable_attributes();
  Settings settings(outer);
  for (const auto& [key, name] :
       {std::pair(&attr::kNumPartitions, "mhlo.num_partitions"),
        std::pair(&attr::kReplicaCount, "mhlo.num_replicas")}) {
    if (const int64_t count = settings.Integer(name, 1); count != 1)
      attributes.Set(*key, count);
  }
  XL_RETURN_IF_ERROR(settings.status());
  if (const Attribute* given = outer.Get("mhlo.frontend_attributes"))
    AddFrontendAttributes(*given, attributes);

  HloComputation& entry = *module.entry();
  const Attribute* of_arguments = main.Get("arg_attrs");
  const Attribute* of_results = main.Get("res_attrs");
  const bool is_tuple = main.regions[0].operations.back().operands.size() != 1;
  std::vector<Shape> parameters,
      results = {entry.root()->shape().WithoutLayouts()};
  if (is_tuple)
    results = std::vector(results[0].tuple_shapes().begin(),
                          results[0].tuple_shapes().end());
  const Attribute* type = main.Get("function_type");
  XL_REQUIRE(
      type != nullptr && type->integer == entry.parameter_count() &&
          type->items.size() == entry.parameters().size() + results.size(),
      "its type does not have the counts of its arguments and results");
  for (size_t i = 0; i < results.size(); ++i) {
    const Shape& declared = type->items[type->integer + i]->shape;
    if (declared.IsStatic() && results[i].IsStatic())
      XL_RETURN_IF_ERROR(RequireShape({"result ", i}, declared, results[i]));
  }

  std::vector<InputOutputAlias> aliases;
  std::vector<BufferDonor> donors;
  for (HloInstruction* parameter : entry.parameters()) {
    const int64_t i = std::ssize(parameters);
    parameters.push_back(parameter->shape());
    if (const Attribute* result =
            AttributeOf(of_arguments, i, "tf.aliasing_output")) {
      XL_REQUIRE(result->integer >= 0 && result->integer < std::ssize(results),
                 "argument ", i, " is donated to a result that does not exist");
      aliases.push_back(
          {is_tuple ? ShapeIndex{result->integer} : ShapeIndex(), i});
    } else if (const Attribute* donor =
                   AttributeOf(of_arguments, i, "jax.buffer_donor");
               donor != nullptr && donor->integer != 0) {
      donors.push_back({i});
    }
    if (const Attribute* given = ShardingOf(of_arguments, i)) {
      XL_ASSIGN_OR_RETURN(Sharding sharding, shardings.Read(*given));
      parameter->Set(attr::kSharding, std::move(sharding));
    }
    for (const std::string_view name :
         {"mhlo.memory_kind", "jax.global_constant"}) {
      if (const Attribute* given = AttributeOf(of_arguments, i, name);
          given != nullptr && !given->text.empty())
        AddFrontendAttribute(std::string(name), given->text,
                             parameter->mutable_attributes());
    }
  }
  if (!aliases.empty())
    attributes.Set(attr::kInputOutputAlias, std::move(aliases));
  if (!donors.empty()) attributes.Set(attr::kBufferDonor, std::move(donors));
  std::string kinds;
  for (size_t i = 0; i < results.size(); ++i) {
    const Attribute* kind = AttributeOf(of_results, i, "mhlo.memory_kind");
    absl::StrAppend(&kinds, i > 0 ? "," : "",
                    kind != nullptr ? kind->text : "");
  }
  if (kinds.find_first_not_of(',') != kinds.npos)
    AddFrontendAttribute("mhlo.result_memory_kinds", kinds, attributes);
  XL_RETURN_IF_ERROR(
      ApplyResultShardings(of_results, is_tuple, shardings, entry));

  XL_ASSIGN_OR_RETURN(const bool any_argument,
                      ApplyLayouts(of_arguments, parameters));
  XL_ASSIGN_OR_RETURN(const bool any_result, ApplyLayouts(of_results, results));
  if (any_argument || any_result)
    attributes.Set(attr::kEntryComputationLayout,
                   {parameters, is_tuple ? Shape::Tuple(results) : results[0]});
  return absl::OkStatus();
}

}  // namespace xla_lite::stablehlo
