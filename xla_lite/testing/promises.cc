#include "xla_lite/testing/promises.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/rewriting/index_vectors.h"

namespace xla_lite {
namespace {

ProgramShape SignatureOf(const HloModule& module) {
  if (module.attributes().Has(attr::kEntryComputationLayout))
    return module.attributes().Get(attr::kEntryComputationLayout);
  ProgramShape signature = {.result = module.entry()->root()->shape()};
  for (const HloInstruction* parameter : module.entry()->parameters())
    signature.parameters.push_back(parameter->shape());
  return signature;
}

absl::Status CheckSameLayout(std::string_view what, const Shape& before,
                             const Shape& after) {
  if (before == after || !before.Compatible(after)) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the layout of ", what,
                                          " changed from ", before.ToString(),
                                          " to ", after.ToString()));
}

// How many instructions of one kind make a request, and how many do not.
struct Tally {
  int64_t with = 0;
  int64_t without = 0;
};

std::map<std::string, Tally> CountRequests(const HloModule& module) {
  std::map<std::string, Tally> tallies;
  const auto count = [&](const std::string& request, bool is_made) {
    ++(is_made ? tallies[request].with : tallies[request].without);
  };
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* op : computation->Instructions()) {
      const HloOpcode opcode = op->opcode();
      if (opcode == HloOpcode::kSort)
        count("is_stable", op->Get(attr::kIsStable));
      if (opcode == HloOpcode::kDot || opcode == HloOpcode::kConvolution) {
        const std::vector<Precision>& asked = op->Get(attr::kOperandPrecision);
        for (size_t i = 0; i < 2; ++i) {
          const Precision precision =
              i < asked.size() ? asked[i] : Precision::kDefault;
          count("operand_precision", precision != Precision::kDefault);
          count("operand_precision=highest", precision == Precision::kHighest);
        }
      }
      if (IsElementwise(opcode)) {
        count(absl::StrCat("result_accuracy on ",
                           PrimitiveTypeName(op->element_type()), " ",
                           OpcodeName(opcode)),
              op->Get(attr::kResultAccuracy) != ResultAccuracy());
      }
    }
  }
  return tallies;
}

}  // namespace

absl::Status CheckSameRequests(const HloModule& before, const HloModule& after,
                               bool may_change_layouts) {
  const ProgramShape old = SignatureOf(before);
  const ProgramShape now = SignatureOf(after);
  if (!may_change_layouts) {
    XL_RETURN_IF_ERROR(CheckSameLayout("the result", old.result, now.result));
    for (size_t i = 0;
         i < std::min(old.parameters.size(), now.parameters.size()); ++i)
      XL_RETURN_IF_ERROR(CheckSameLayout(absl::StrCat("parameter ", i),
                                         old.parameters[i], now.parameters[i]));
  }
  const auto given_up = [](const HloModule& module) {
    std::set<std::pair<int64_t, ShapeIndex>> arrays;
    for (const InputOutputAlias& alias :
         module.attributes().Get(attr::kInputOutputAlias))
      arrays.emplace(alias.parameter, alias.parameter_index);
    for (const BufferDonor& donor : module.attributes().Get(attr::kBufferDonor))
      arrays.emplace(donor.parameter, donor.parameter_index);
    return arrays;
  };
  if (!std::ranges::includes(given_up(before), given_up(after)))
    return absl::InternalError(
        "the output may overwrite a parameter that the input does not");

  // Copying or deleting an instruction moves one count alone.
  std::map<std::string, Tally> tallies = CountRequests(after);
  for (const auto& [request, tally] : CountRequests(before)) {
    if (tallies[request].with < tally.with &&
        tallies[request].without > tally.without)
      return absl::InternalError(
          absl::StrCat("the output has lost the input's ", request));
  }
  return absl::OkStatus();
}

absl::Status CheckIndexClaims(const HloInstruction& op,
                              absl::Span<const Literal> operands) {
  const bool claims_order = op.Get(attr::kIndicesAreSorted);
  if (!claims_order && !op.Get(attr::kUniqueIndices)) return absl::OkStatus();
  const IndexVectors vectors(op);
  const Literal& indices = operands[operands.size() / 2];
  if (indices.shape().ElementCount() == 0) return absl::OkStatus();
  const IntList& sizes = indices.shape().dimensions();
  const IntList& bounds = op.operand(0)->shape().dimensions();

  // By position in the batch: the batching indices, and then the vector.
  std::map<IntList, IntList> starts;
  const IntList counting =
      OtherDimensions(std::ssize(sizes), {vectors.vector_dimension});
  IntList index(sizes.size());
  int64_t position = 0;
  do {
    IntList& start =
        starts
            .try_emplace(Join(Pick(index, vectors.indices_batching),
                              Pick(index, counting)),
                         Pick(index, vectors.indices_batching))
            .first->second;
    start.push_back(indices.GetInteger(position++));
  } while (NextIndex(sizes, index));

  const IntList dimensions = Join(vectors.operand_batching, vectors.targets);
  const IntList* last = nullptr;
  std::set<IntList> seen;
  for (const auto& [unused, start] : starts) {
    if (claims_order && last != nullptr && start < *last)
      return ErrorAt(op, "it claims indices_are_sorted, and they are not");
    last = &start;
    bool lands = true;
    for (size_t k = 0; k < start.size(); ++k)
      lands &= start[k] >= 0 && start[k] < bounds[dimensions[k]];
    if (op.Get(attr::kUniqueIndices) && lands && !seen.insert(start).second)
      return ErrorAt(op, "it claims unique_indices, and they are not");
  }
  return absl::OkStatus();
}

}  // namespace xla_lite
