#include "pjrt/adapt_module.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pjrt/array.h"
#include "pjrt/ffi_attributes.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::pjrt {
namespace {

using enum HloOpcode;

bool IsTransposed(const Shape& shape) {
  return shape.layout() != nullptr && !shape.layout()->IsRowMajor();
}

IntList MajorToMinor(const Shape& shape) {
  IntList order = shape.MinorToMajor();
  std::ranges::reverse(order);
  return order;
}

absl::Status ApplyLayouts(HloModule& module) {
  if (!module.attributes().Has(attr::kEntryComputationLayout))
    return absl::OkStatus();
  const ProgramShape wanted =
      module.attributes().Get(attr::kEntryComputationLayout);
  module.mutable_attributes().Erase(attr::kEntryComputationLayout);
  const std::vector<Shape> leaves = wanted.result.Leaves();
  if (std::ranges::none_of(wanted.parameters, IsTransposed) &&
      std::ranges::none_of(leaves, IsTransposed))
    return absl::OkStatus();
  Builder b(module.AddComputation("in_memory_order"));
  std::vector<HloInstruction*> values;
  for (const Shape& shape : wanted.parameters) {
    HloInstruction* x = b.Parameter(InMemoryOrder(shape));
    values.push_back(
        IsTransposed(shape)
            ? b.Transpose(x, InversePermutation(MajorToMinor(shape)))
            : x);
  }
  HloInstruction* call = b.Call(module.entry(), values);
  values.clear();
  for (const ShapeIndex& index : wanted.result.LeafIndices()) {
    HloInstruction* x = call;
    for (const int64_t i : index) x = b.GetTupleElement(x, i);
    const Shape& shape = leaves[values.size()];
    values.push_back(IsTransposed(shape) ? b.Transpose(x, MajorToMinor(shape))
                                         : x);
  }
  XL_ASSIGN_OR_RETURN(
      HloInstruction * root,
      b.Finish(wanted.result.IsTuple() ? b.Tuple(values) : values[0]));
  b.computation()->set_root(root);
  module.set_entry(b.computation());
  return absl::OkStatus();
}

void PairDonors(HloModule& module) {
  AttributeMap& attributes = module.mutable_attributes();
  if (!attributes.Has(attr::kInputOutputAlias) &&
      !attributes.Has(attr::kBufferDonor))
    return;
  const HloComputation& entry = *module.entry();
  const Shape& result = entry.root()->shape();
  const auto fits = [&](const ShapeIndex& index, int64_t parameter,
                        const ShapeIndex& part) {
    const Shape& shape = result.Subshape(index);
    return shape.IsArray() &&
           shape.Compatible(entry.parameter(parameter)->shape().Subshape(part));
  };
  std::vector<InputOutputAlias> aliases =
      attributes.Get(attr::kInputOutputAlias);
  std::erase_if(aliases, [&](const InputOutputAlias& alias) {
    return !fits(alias.output_index, alias.parameter, alias.parameter_index);
  });
  std::vector<ShapeIndex> free = result.LeafIndices();
  std::erase_if(free, [&](const ShapeIndex& index) {
    return std::ranges::count(aliases, index, &InputOutputAlias::output_index) >
           0;
  });
  for (const BufferDonor& donor : attributes.Get(attr::kBufferDonor)) {
    const auto taker = std::ranges::find_if(free, [&](const ShapeIndex& index) {
      return fits(index, donor.parameter, donor.parameter_index);
    });
    if (taker == free.end()) continue;
    aliases.push_back({*taker, donor.parameter, donor.parameter_index});
    free.erase(taker);
  }
  attributes.Set(attr::kInputOutputAlias, std::move(aliases))
      .Erase(attr::kBufferDonor);
}

void NoteTokens(HloInstruction& call) {
  std::string kinds;
  const auto add = [&](const Shape& shape) {
    for (const Shape& leaf : shape.Leaves())
      kinds += leaf.IsToken() ? 't' : 'a';
  };
  for (const HloInstruction* operand : call.operands()) add(operand->shape());
  kinds += ':';
  add(call.shape());
  const std::string& config = call.Get(attr::kBackendConfig);
  if (kinds.find('t') == kinds.npos || (!config.empty() && config[0] != '{'))
    return;
  call.Set(attr::kBackendConfig,
           absl::StrCat("{", kTokensAttribute, " = \"", kinds, "\"",
                        config.size() > 2 ? ", " + config.substr(1) : "}"));
}

absl::Status AdaptCall(HloInstruction& call) {
  const std::string& target = call.Get(attr::kCustomCallTarget);
  Builder b(call);
  HloInstruction* plain = nullptr;
  if (target == "CustomSPMDPartitioning" &&
      call.called_computations().size() == 1) {
    plain = b.Call(call.callee(), call.operands());
  } else if (target == "InspectSharding" && call.operand_count() == 1) {
    plain = call.operand(0);
  } else if (target == "control_dep" && call.shape().IsTuple() &&
             call.shape().Leaves().empty()) {
    plain = b.Tuple({});
  } else {
    NoteTokens(call);
    return absl::OkStatus();
  }
  XL_RETURN_IF_ERROR(b.status());
  call.mutable_attributes().Erase(attr::kCustomCallHasSideEffect);
  call.parent()->ReplaceInstruction(&call, plain);
  return absl::OkStatus();
}

}  // namespace

absl::Status AdaptCalls(HloModule& module) {
  for (const HloComputation* computation : module.Computations()) {
    for (HloInstruction* op : computation->Instructions()) {
      if (op->opcode() == kCustomCall && !op->removed())
        XL_RETURN_IF_ERROR(AdaptCall(*op));
    }
  }
  return absl::OkStatus();
}

absl::Status AdaptPorts(HloModule& module) {
  XL_RETURN_IF_ERROR(ApplyLayouts(module));
  PairDonors(module);
  return absl::OkStatus();
}

}  // namespace xla_lite::pjrt
