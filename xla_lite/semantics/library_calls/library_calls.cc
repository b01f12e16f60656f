#include "xla_lite/semantics/library_calls/library_calls.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/library_calls/external.h"
#include "xla_lite/semantics/library_calls/routines.h"

namespace xla_lite {

namespace {

struct Routine {
  std::string_view target;  // A `?` stands for LAPACK's letter for a type.
  absl::StatusOr<Instructions> (*build)(const LibraryCall&, Builder&);
  // How many more results it may have. They are workspace, or an `info` that
  // can only say 0, and are all zeros.
  size_t spare_results = 0;
};

constexpr Routine kRoutines[] = {
    {"ApproxTopK", BuildApproxTopK},
    {"Eigh", BuildEigh},
    {"ProductOfElementaryHouseholderReflectors", BuildOrgqr},
    {"Qr", BuildGeqrf},
    {"TopK", BuildTopK},
    {"__onednn$layernorm", BuildOneDnnLayerNorm},
    {"__onednn$matmul", BuildOneDnnMatmul, 1},
    {"__onednn$softmax", BuildOneDnnSoftmax},
    {"blas_?trsm", BuildTrsm},
    {"chlo.atan", BuildAtan},
    {"chlo.bessel_i1e", BuildBesselI1e},
    {"chlo.digamma", BuildDigamma},
    {"chlo.erf_inv", BuildErfInv},
    {"chlo.erfc", BuildErfc},
    {"chlo.is_inf", BuildIsInfinite},
    {"chlo.is_neg_inf", BuildIsInfinite},
    {"chlo.is_pos_inf", BuildIsInfinite},
    {"chlo.lgamma", BuildLgamma},
    {"chlo.next_after", BuildNextAfter},
    {"chlo.polygamma", BuildPolygamma},
    {"chlo.zeta", BuildZeta},
    {"cpu_digamma_ffi", BuildDigamma},
    {"cpu_lgamma_ffi", BuildLgamma},
    {"lapack_?geqrf", BuildGeqrf, 2},
    {"lapack_?geqrf_ffi", BuildGeqrf},
    {"lapack_?getrf", BuildGetrf},
    {"lapack_?getrf_ffi", BuildGetrf},
    {"lapack_?orgqr", BuildOrgqr, 2},
    {"lapack_?orgqr_ffi", BuildOrgqr},
    {"lapack_?potrf", BuildPotrf},
    {"lapack_?potrf_ffi", BuildPotrf},
    {"lapack_?trsm_ffi", BuildTrsm},
    {"lapack_?ungqr", BuildOrgqr, 2},
    {"lapack_?ungqr_ffi", BuildOrgqr},
};

constexpr std::pair<std::string_view, PrimitiveType> kTypeLetters[] = {
    {"s", PrimitiveType::kF32},
    {"d", PrimitiveType::kF64},
    {"c", PrimitiveType::kC64},
    {"z", PrimitiveType::kC128}};

struct Match {
  const Routine* routine;
  std::optional<PrimitiveType> type;
};

std::optional<Match> FindRoutine(const HloInstruction& instruction) {
  if (instruction.opcode() != HloOpcode::kCustomCall) return std::nullopt;
  const std::string_view target = instruction.Get(attr::kCustomCallTarget);
  for (const Routine& routine : kRoutines) {
    const size_t mark = routine.target.find('?');
    if (mark == std::string_view::npos) {
      if (target == routine.target) return Match{&routine};
      continue;
    }
    for (const auto& [letter, type] : kTypeLetters) {
      if (target == absl::StrCat(routine.target.substr(0, mark), letter,
                                 routine.target.substr(mark + 1))) {
        return Match{&routine, type};
      }
    }
  }
  return std::nullopt;
}

absl::StatusOr<HloInstruction*> Build(const HloInstruction& call,
                                      InstructionSpan operands, Builder& b) {
  const std::optional<Match> match = FindRoutine(call);
  for (const HloInstruction* operand : operands) {
    XL_REQUIRE(operand->shape().IsArray() && operand->shape().IsStatic(),
               "expected operands that are static arrays, got ",
               operand->shape());
  }
  const Shape& shape = call.shape();
  const std::vector<Shape> declared = shape.Leaves();
  XL_REQUIRE(!declared.empty() && declared[0].IsArray() && shape.IsStatic(),
             "expected results that are static arrays, got ", shape);
  if (!match) return BuildExternalCall(call, operands, b);
  XL_ASSIGN_OR_RETURN(
      Instructions results,
      match->routine->build(
          {.instruction = call,
           .operands = operands,
           .first_result = declared[0],
           .type = match->type.value_or(declared[0].element_type())},
          b));
  if (declared.size() <= results.size() + match->routine->spare_results) {
    for (size_t i = results.size(); i < declared.size(); ++i)
      results.push_back(Zeros(b, declared[i]));
  }
  XL_ASSIGN_OR_RETURN(
      HloInstruction * value,
      b.Finish(results.size() > 1 || shape.IsTuple() ? b.Tuple(results)
                                                     : results[0]));
  XL_RETURN_IF_ERROR(RequireShape({"the shape"}, value->shape(), shape));
  return value;
}

}  // namespace

bool IsLibraryCall(const HloInstruction& instruction) {
  return FindRoutine(instruction) || CallsOutOfProgram(instruction);
}

bool CallsOutOfProgram(const HloInstruction& instruction) {
  return instruction.opcode() == HloOpcode::kCustomCall &&
         ExternalRoutineOf(instruction.Get(attr::kCustomCallTarget)) !=
             nullptr &&
         !FindRoutine(instruction);
}

absl::StatusOr<HloInstruction*> BuildLibraryCall(const HloInstruction& call,
                                                 InstructionSpan operands,
                                                 Builder& b) {
  const absl::StatusOr<HloInstruction*> value = Build(call, operands, b);
  if (value.ok()) return *value;
  return UnsupportedAt(call, absl::StrCat("cannot run custom-call \"",
                                          call.Get(attr::kCustomCallTarget),
                                          "\": ", value.status().message()));
}

}  // namespace xla_lite
