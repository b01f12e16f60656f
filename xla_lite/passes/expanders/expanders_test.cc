#include "xla_lite/passes/expanders/expanders.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "testing/semantics_cases.h"
#include "verifier/verifier.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/executable.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

bool IsEmpty(const HloInstruction* op) {
  return op->shape().IsArray() && op->shape().ElementCount() == 0;
}

// Whether ExpanderPasses promises to remove it.
bool IsRare(const HloInstruction& op) {
  switch (op.opcode()) {
    case kAddDependency:
    case kAsyncDone:
    case kAsyncStart:
    case kAsyncUpdate:
    case kBatchNormGrad:
    case kBatchNormInference:
    case kBatchNormTraining:
    case kCholesky:
    case kCopyDone:
    case kCopyStart:
    case kCustomCall:
    case kDomain:
    case kGetDimensionSize:
    case kMap:
    case kPartitionId:
    case kRaggedDot:
    case kReplicaId:
    case kRng:
    case kRngBitGenerator:
    case kRngGetAndUpdateState:
    case kScaledDot:
    case kScan:
    case kSelectAndScatter:
    case kStochasticConvert:
    case kTriangularSolve:
      return true;
    case kCall:
    case kConditional:
    case kConstant:
    case kParameter:
    case kTuple:
      return false;
    default:
      return IsEmpty(&op) || std::ranges::any_of(op.operands(), IsEmpty) ||
             (op.opcode() == kConvolution && IsComplex(op.element_type())) ||
             (op.opcode() == kBitcastConvert &&
              op.shape().rank() != op.operand(0)->shape().rank());
  }
}

absl::Status ExpandAll(HloModule& module) {
  for (const Pass& pass : ExpanderPasses()) {
    XL_RETURN_IF_ERROR(pass.run(module, {}).status());
    XL_RETURN_IF_ERROR(VerifyModule(module));
  }
  for (const HloComputation* computation : module.NonFusionPostOrder()) {
    for (const HloInstruction* op : computation->Instructions()) {
      if (IsRare(*op)) return ErrorAt(*op, "this was not expanded");
    }
  }
  return absl::OkStatus();
}

// Expands a module whose parameters have random values, and compares results.
absl::Status ExpandsFaithfully(const std::string& text,
                               const ErrorBounds& bounds = {}) {
  XL_ASSIGN_OR_RETURN(const std::unique_ptr<HloModule> module,
                      ParseModule(text));
  XL_RETURN_IF_ERROR(VerifyModule(*module));
  std::vector<Shape> shapes;
  for (const HloInstruction* parameter : module->entry()->parameters())
    shapes.push_back(parameter->shape());
  XL_ASSIGN_OR_RETURN(const std::vector<Literal> inputs, RandomInputs(shapes));
  XL_ASSIGN_OR_RETURN(const Literal expected, Interpret(*module, inputs));
  if (expected.ToString().find("nan") != std::string::npos) {
    return absl::InvalidArgumentError(
        "the case gives NaN, which proves little");
  }
  XL_RETURN_IF_ERROR(ExpandAll(*module));
  XL_ASSIGN_OR_RETURN(const Literal actual, Interpret(*module, inputs));
  return CompareLiterals(expected, actual, bounds);
}

// Defines `a`: random matrices whose diagonal dominates, with NaN in the
// triangle that must not be read.
std::string Matrices(const std::string& type, int batch, int n, bool lower) {
  return absl::Substitute(R"(
    noise = $0$1 parameter(0)
    i = s32$1 iota(), iota_dimension=1
    j = s32$1 iota(), iota_dimension=2
    diagonal = pred$1 compare(i, j), direction=EQ
    read = pred$1 compare(i, j), direction=$2
    large = $0$1 broadcast($0[] convert(f32[] constant(32))), dimensions={}
    unread = $0$1 broadcast($0[] convert(f32[] constant(nan))), dimensions={}
    a = select(read, add(noise, multiply(large, $0$1 convert(diagonal))), unread)
  )",
                          type, absl::StrCat("[", batch, ",", n, ",", n, "]"),
                          lower ? "GE" : "LE");
}

TEST(Expanders, PassTheSemanticsCases) {
  const absl::Status status =
      CheckSemanticsCases([](std::unique_ptr<HloModule> module)
                              -> absl::StatusOr<std::unique_ptr<Executable>> {
        XL_RETURN_IF_ERROR(ExpandAll(*module));
        return CompileForInterpreter(std::move(module));
      });
  EXPECT_TRUE(status.ok()) << status.message();
}

TEST(Expanders, FactorMatricesOfManyBlocks) {
  const std::pair<const char*, int> cases[] = {
      {"f32", 1}, {"bf16", 9}, {"f64", 33}, {"c64", 67}, {"f32", 261}};
  for (const auto& [type, n] : cases) {
    const bool lower = n % 3 == 0;
    EXPECT_EQ(ExpandsFaithfully(absl::StrCat(
                  Matrices(type, n < 100 ? 2 : 1, n, lower),
                  "l = cholesky(a), lower=", lower ? "true" : "false")),
              absl::OkStatus())
        << type << " " << n;
  }
}

TEST(Expanders, SolveEveryKindOfTriangularSystem) {
  for (const char* transpose : {"NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"}) {
    for (int bits = 0; bits < 8; ++bits) {
      const auto flag = [&](int bit) { return bits & bit ? "true" : "false"; };
      const std::string text = absl::Substitute(
          "$0 b = c128[2,$1] parameter(1)\n"
          "x = triangular-solve(a, b), lower=$2, left_side=$3, "
          "unit_diagonal=$4, transpose_a=$5",
          Matrices("c128", 2, 35, bits & 1), bits & 2 ? "35,3" : "3,35",
          flag(1), flag(2), flag(4), transpose);
      EXPECT_EQ(ExpandsFaithfully(text), absl::OkStatus()) << text;
    }
  }
}

// Small integers make many ties, and subtraction shows the order of the
// sources.
TEST(Expanders, SelectAndScatterUnderAnyWindow) {
  for (const char* window :
       {"size=2x2 stride=2x2", "size=3x3 stride=2x2 pad=1_1x0_1",
        "size=2x1 stride=3x4", "size=3x3", "size=5x4",
        "size=2x3 stride=1x2 pad=-1_3x4_-2",
        "size=2x2 stride=2x3 rhs_dilate=3x2",
        "size=2x3 stride=2x1 lhs_dilate=3x2", "size=1x1 stride=100x100",
        "size=7x8", "size=9x1"}) {
    const std::string text = absl::Substitute(R"(
      ge { ROOT r = compare(s32[] parameter(0), s32[] parameter(1)), direction=GE }
      plus { ROOT r = add(s32[] parameter(0), s32[] parameter(1)) }
      mix { p = s32[] parameter(0)  ROOT r = subtract(s32[] parameter(1), add(p, p)) }
      ENTRY main {
        x = s32[7,8] parameter(0)
        init = s32[] constant(3)
        source = reduce-window(x, init), window={$0}, to_apply=plus
        ROOT y = select-and-scatter(x, source, init), window={$0}, select=ge, scatter=mix
      })",
                                              window);
    EXPECT_EQ(ExpandsFaithfully(text), absl::OkStatus()) << window;
  }
}

TEST(Expanders, MultiplyGroupsAlongAnyDimension) {
  // The dimensions of the lhs are free, batch, summed, free, batch and summed.
  constexpr const char* kCases[][4] = {
      {"0", "3", "s32[3,2,2,3,4,3]", ", rhs_group_dims={5}"},
      {"0", "2,3,3", "s32[3,2,2,3,4,3]", ", rhs_group_dims={5}"},
      {"3", "2,3,4,3", "s32[3,2,2,3,4,3]", ", rhs_group_dims={5}"},
      {"5", "3", "s32[3,2,2,3,4]", ""},
      {"2", "2,3,4,3", "s32[3,2,2,3,4]", ""},
      {"4", "3", "s32[3,2,2,3,4]", ""}};
  for (const auto& [ragged, sizes, rhs, groups] : kCases) {
    const std::string text = absl::Substitute(R"(
      a = s32[4,3,3,5,2,4] parameter(0)
      b = $2 parameter(1)
      threes = s32[$1] broadcast(s32[] constant(3)), dimensions={}
      sizes = and(s32[$1] parameter(2), threes)
      y = ragged-dot(a, b, sizes), lhs_ragged_dims={$0}$3,
          lhs_batch_dims={4,1}, rhs_batch_dims={1,0},
          lhs_contracting_dims={5,2}, rhs_contracting_dims={4,3})",
                                              ragged, sizes, rhs, groups);
    EXPECT_EQ(ExpandsFaithfully(text), absl::OkStatus()) << text;
  }
}

TEST(Expanders, ScaleBlocksOfSeveralDimensions) {
  EXPECT_EQ(ExpandsFaithfully(R"(
    y = f32[2,6,4] scaled-dot(bf16[2,6,8] a, f16[8,2,4] b, bf16[1,3,2] s, f32[4,2,4] t),
        lhs_batch_dims={0}, rhs_batch_dims={1},
        lhs_contracting_dims={2}, rhs_contracting_dims={0})"),
            absl::OkStatus());
}

TEST(Expanders, GenerateTheInterpretersBits) {
  for (const char* algorithm : {"rng_three_fry", "rng_philox"}) {
    for (const char* state : {"u64[2]", "u64[3]", "u64[4]"}) {
      for (const char* bits : {"u32[]", "u64[]", "u32[0,3]", "u8[3,5,5]",
                               "s16[3,4,2]", "u64[3,3]", "s4[7]"}) {
        const std::string text = absl::Substitute(
            "r = ($0, $1) rng-bit-generator($0 s), algorithm=$2", state, bits,
            algorithm);
        EXPECT_EQ(ExpandsFaithfully(text), absl::OkStatus()) << text;
      }
    }
  }
}

}  // namespace

}  // namespace xla_lite
