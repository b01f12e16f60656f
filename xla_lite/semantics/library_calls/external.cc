#include "xla_lite/semantics/library_calls/external.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/library_calls/call_settings.h"
#include "xla_lite/semantics/library_calls/lapack.h"

namespace xla_lite {
namespace {

HloInstruction* Call(Builder& b, std::string_view name,
                     const linalg::Settings& settings, InstructionSpan operands,
                     const Shape& shape) {
  return b.Op(HloOpcode::kCustomCall, shape.WithoutLayouts(), operands,
              AttributeMap()
                  .Set(attr::kCustomCallTarget,
                       absl::StrCat(linalg::kTargetPrefix, name))
                  .Set(attr::kBackendConfig, absl::StrJoin(settings, ",")));
}

IntList LastTwoExchanged(IntList list) {
  if (list.size() >= 2) std::swap(list[list.size() - 2], list.back());
  return list;
}

HloInstruction* Transposed(Builder& b, HloInstruction* x) {
  return x == nullptr
             ? x
             : b.Transpose(x, LastTwoExchanged(Sequence(x->shape().rank())));
}

absl::StatusOr<linalg::Settings> SettingsOf(
    const HloInstruction& call, const linalg::Signature& signature) {
  const CallSettings given(call);
  linalg::Settings settings = {};
  int* next = settings.data();
  for (const std::string_view word :
       absl::StrSplit(signature.settings, ' ', absl::SkipEmpty())) {
    const std::string_view key = word.substr(0, word.find('='));
    const std::string_view value = given.Value(key);
    *next = value == "true";
    XL_REQUIRE(
        value == "true" || value == "false" || absl::SimpleAtoi(value, next),
        "its backend_config lacks ", key, kLostSettingsHint);
    ++next;
  }
  return settings;
}

}  // namespace

const linalg::Signature* ExternalRoutineOf(std::string_view target) {
  if (target == "tridiagonal_solve_perturbed_ffi")
    return linalg::FindSignature("gtsv_perturbed");
  if (!absl::ConsumePrefix(&target, "lapack_") ||
      !absl::ConsumeSuffix(&target, "_ffi") ||
      target.find_first_of("sdcz") != 0)
    return nullptr;
  target.remove_prefix(1);
  for (const auto& [complex, real] :
       {std::pair("heevd", "syevd"), std::pair("hetrd", "sytrd"),
        std::pair("ungqr", "orgqr"), std::pair("unmqr", "ormqr")}) {
    if (target == complex) target = real;
  }
  return linalg::FindSignature(target);
}

HloInstruction* CallPotrf(Builder& b, HloInstruction* a, bool lower) {
  const Shape info(
      PrimitiveType::kS32,
      IntSpan(a->shape().dimensions()).first(a->shape().rank() - 2));
  return Call(b, "potrf", {lower ? 'U' : 'L'}, {a},
              Shape::Tuple({a->shape(), info}));
}

HloInstruction* CallTrsm(Builder& b, HloInstruction* a,
                         HloInstruction* right_side,
                         linalg::Settings settings) {
  settings[0] = settings[0] == 'L' ? 'R' : 'L';
  settings[1] = settings[1] == 'L' ? 'U' : 'L';
  return Call(b, "trsm", settings, {a, right_side}, right_side->shape());
}

absl::StatusOr<HloInstruction*> BuildExternalCall(const HloInstruction& call,
                                                  InstructionSpan operands,
                                                  Builder& b) {
  const linalg::Signature& signature =
      *ExternalRoutineOf(call.Get(attr::kCustomCallTarget));
  XL_ASSIGN_OR_RETURN(const linalg::Settings settings,
                      SettingsOf(call, signature));
  XL_REQUIRE(!operands.empty(), "it has no operands");
  const std::string_view result_kinds =
      ResultsOf(signature, operands[0]->element_type());
  const std::vector<Shape>& constraints =
      call.Get(attr::kOperandLayoutConstraints);
  std::vector<HloInstruction*> inputs(operands.begin(), operands.end());
  std::vector<Shape> outputs = call.shape().Leaves();
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!linalg::IsMatrix(signature.operands, i)) continue;
    if (i < constraints.size())
      XL_RETURN_IF_ERROR(RequireColumnMajor(constraints[i]));
    inputs[i] = Transposed(b, inputs[i]);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (linalg::IsMatrix(result_kinds, i) && outputs[i].IsArray())
      outputs[i] = Shape(outputs[i].element_type(),
                         LastTwoExchanged(outputs[i].dimensions()));
  }
  XL_ASSIGN_OR_RETURN(HloInstruction * external,
                      b.Finish(Call(b, signature.name, settings, inputs,
                                    Shape::Tuple(outputs))));
  XL_RETURN_IF_ERROR(CheckExternalCall(*external));
  std::vector<HloInstruction*> results;
  for (size_t i = 0; i < outputs.size(); ++i) {
    HloInstruction* result =
        b.GetTupleElement(external, static_cast<int64_t>(i));
    results.push_back(linalg::IsMatrix(result_kinds, i) ? Transposed(b, result)
                                                        : result);
  }
  return b.Finish(call.shape().IsTuple() ? b.Tuple(results) : results[0]);
}

absl::Status CheckExternalCall(const HloInstruction& call) {
  const linalg::Signature* signature = linalg::FindSignature(absl::StripPrefix(
      call.Get(attr::kCustomCallTarget), linalg::kTargetPrefix));
  XL_REQUIRE(signature != nullptr && call.called_computations().empty() &&
                 !call.Has(attr::kOperandLayoutConstraints),
             "it is not a plain call to a routine of LAPACK");
  std::vector<Shape> operands;
  for (const HloInstruction* operand : call.operands())
    operands.push_back(operand->shape());
  return CheckCall(*signature,
                   linalg::ParseSettings(call.Get(attr::kBackendConfig)),
                   operands, call.shape().Leaves());
}

}  // namespace xla_lite
