#include "xla_lite/ir/shape_inference/shape_inference.h"

#include <cstdint>
#include <iterator>

#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/shape_inference/rules.h"

namespace xla_lite {

namespace {

// What is checked before a rule runs, besides the counts of the opcode table.
enum Needs : uint8_t {
  kArrays = 1,  // All operands are arrays.
  kDeclared = 2,
  kDeclaredArray = kDeclared | 4,
};

struct Rule {
  ShapeOrError (*infer)(const Operation&);
  int needs = 0;
};

Rule RuleFor(HloOpcode opcode) {
  using enum HloOpcode;
  // clang-format off
  switch (opcode) {
    case kAbs: case kAcos: case kAcosh: case kAsin: case kAsinh: case kAtanh:
    case kCbrt: case kCeil: case kCosh: case kCosine: case kCountLeadingZeros:
    case kErf: case kExp2: case kExponential: case kExponentialMinusOne: case kFloor:
    case kImag: case kIsFinite: case kLog: case kLogPlusOne: case kLog2:
    case kLogistic:
    case kNegate: case kNot: case kPopcnt: case kReal: case kRoundNearestAfz:
    case kRoundNearestEven: case kRsqrt: case kSign: case kSine: case kSinh:
    case kSqrt: case kTan: case kTanh:
      return {InferUnary, kArrays};
    case kAdd: case kAnd: case kAtan2: case kComplex: case kDivide:
    case kMaximum: case kMinimum: case kMulhi: case kMultiply: case kOr:
    case kPower: case kRemainder: case kShiftLeft: case kShiftRightArithmetic:
    case kShiftRightLogical: case kSubtract: case kXor:
      return {InferBinary, kArrays};
    case kFma:                 return {InferFma, kArrays};
    case kCompare:             return {InferCompare, kArrays};
    case kSelect:              return {InferSelect, kArrays};
    case kClamp:               return {InferClamp, kArrays};
    case kConvert:             return {InferConvert, kArrays | kDeclaredArray};
    case kBitcastConvert:
      return {InferBitcastConvert, kArrays | kDeclaredArray};
    case kStochasticConvert:
      return {InferStochasticConvert, kArrays | kDeclaredArray};
    case kReducePrecision:     return {InferReducePrecision, kArrays};
    case kRng:                 return {InferRng, kArrays | kDeclaredArray};
    case kRngBitGenerator:     return {InferRngBitGenerator, kDeclared};
    case kRngGetAndUpdateState: return {InferRngState};

    case kIota:                return {InferIota, kDeclaredArray};
    case kBroadcast:           return {InferBroadcast, kArrays | kDeclaredArray};
    case kReshape:             return {InferReshape, kArrays | kDeclaredArray};
    case kDynamicReshape:
      return {InferDynamicReshape, kArrays | kDeclaredArray};
    case kTranspose:           return {InferTranspose, kArrays};
    case kReverse:             return {InferReverse, kArrays};
    case kShuffle:             return {InferShuffle, kArrays};
    case kSlice:               return {InferSlice, kArrays};
    case kPad:                 return {InferPad, kArrays};
    case kConcatenate:         return {InferConcatenate, kArrays};
    case kDynamicSlice:        return {InferDynamicSlice, kArrays};
    case kDynamicUpdateSlice:  return {InferDynamicUpdateSlice, kArrays};
    case kGetDimensionSize:    return {InferGetDimensionSize, kArrays};
    case kSetDimensionSize:    return {InferSetDimensionSize, kArrays};
    case kGather:              return {InferGather, kArrays};
    case kScatter:             return {InferScatter, kArrays};

    case kReduce:              return {InferReduce, kArrays};
    case kReduceWindow:        return {InferReduceWindow, kArrays};
    case kSelectAndScatter:    return {InferSelectAndScatter, kArrays};
    case kMap:                 return {InferMap, kArrays};
    case kScan:                return {InferScan};
    case kSort:                return {InferSort, kArrays};
    case kTopk:                return {InferTopK, kArrays};
    case kBatchNormGrad: case kBatchNormInference: case kBatchNormTraining:
      return {InferBatchNorm, kArrays};

    case kDot:                 return {InferDot, kArrays};
    case kDotGeneral:          return {InferDotGeneral, kArrays};
    case kScaledDot:           return {InferScaledDot, kArrays};
    case kRaggedDot:           return {InferRaggedDot, kArrays};
    case kConvolution:         return {InferConvolution, kArrays};
    case kFft:                 return {InferFft, kArrays};
    case kCholesky:            return {InferCholesky, kArrays};
    case kTriangularSolve:     return {InferTriangularSolve, kArrays};

    case kBitcast: case kCustomCall: case kParameter:
      return {InferAsDeclared, kDeclared};
    case kAllReduceDone: case kCopy: case kDomain: case kOptBarrier:
      return {InferAsFirstOperand};
    case kConstant:            return {InferConstant};
    case kTuple:               return {InferTuple};
    case kGetTupleElement:     return {InferGetTupleElement};
    case kCall: case kFusion:  return {InferCall};
    case kWhile:               return {InferWhile};
    case kConditional:         return {InferConditional};
    case kAfterAll:            return {InferAfterAll};
    case kAddDependency:       return {InferAddDependency};

    case kPartitionId: case kReplicaId:    return {InferDeviceId};
    case kAllReduce: case kAllReduceStart: return {InferAllReduce, kArrays};
    case kCollectiveBroadcast: case kCollectiveReduce:
      return {InferRootedCollective, kArrays};
    case kAllGather:           return {InferAllGather, kArrays | kDeclared};
    case kAllGatherStart:      return {InferAllGatherStart, kArrays | kDeclared};
    case kReduceScatter:       return {InferReduceScatter, kArrays | kDeclared};
    case kAllToAll:            return {InferAllToAll, kArrays};
    case kRaggedAllToAll:      return {InferRaggedAllToAll, kArrays};
    case kCollectivePermute:   return {InferCollectivePermute};
    case kCollectivePermuteStart: return {InferCollectivePermuteStart};
    case kCopyStart:           return {InferCopyStart};
    case kAsyncStart:          return {InferAsyncStart};
    case kAsyncUpdate:         return {InferAsyncUpdate};
    case kAllGatherDone: case kAsyncDone: case kCollectivePermuteDone:
    case kCopyDone:
      return {InferDone};
    case kSend:                return {InferSend};
    case kSendDone:            return {InferSendDone};
    case kInfeed: case kRecv:  return {InferReceive, kDeclared};
    case kRecvDone:            return {InferRecvDone};
    case kOutfeed:             return {InferOutfeed};
  }
  // clang-format on
  return {InferAsDeclared, kDeclared};
}

int64_t ExpectedCallees(const Operation& op) {
  switch (GetOpcodeInfo(op.opcode).callees) {
    case Callees::kNone:
      return 0;
    case Callees::kToApply:
    case Callees::kCalls:
      return 1;
    case Callees::kBodyAndCondition:
    case Callees::kSelectAndScatter:
      return 2;
    case Callees::kBranches:
      return op.operand_count() - 1;
    case Callees::kAny:
      break;
  }
  return std::ssize(op.called);
}

absl::Status RequireCounts(const Operation& op) {
  const OpcodeInfo::Arity& arity = GetOpcodeInfo(op.opcode).arity;
  XL_REQUIRE(arity.Allows(op.operand_count()), "expected ", arity.ToString(),
             ", got ", op.operand_count());
  const int64_t callees = ExpectedCallees(op);
  XL_REQUIRE(std::ssize(op.called) == callees, "expected ", callees,
             " called computations for these operands, got ", op.called.size());
  for (const HloComputation* callee : op.called) {
    XL_REQUIRE(callee != nullptr && callee->root() != nullptr,
               "a called computation has no root");
  }
  return absl::OkStatus();
}

bool IsBoundedArray(const Shape& shape) {
  for (int64_t size : shape.dimensions()) {
    if (size < 0) return false;
  }
  return shape.IsArray();
}

ShapeOrError Infer(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireCounts(op));
  const auto [infer, needs] = RuleFor(op.opcode);
  for (int64_t i = 0; (needs & kArrays) && i < op.operand_count(); ++i) {
    XL_REQUIRE(IsBoundedArray(op.operand(i)), "expected operand ", i,
               " to be an array of known size, got ", op.operand(i));
  }
  XL_REQUIRE(op.declared != nullptr || !(needs & kDeclared), "the shape of ",
             OpcodeName(op.opcode), " cannot be inferred, so it must be given");
  if ((needs & kDeclaredArray) == kDeclaredArray) {
    XL_REQUIRE(IsBoundedArray(*op.declared),
               "expected the shape to be an array of known size, got ",
               *op.declared);
  }
  return infer(op);
}

}  // namespace

absl::StatusOr<Shape> InferShape(HloOpcode opcode,
                                 absl::Span<const Shape* const> operands,
                                 const AttributeMap& attributes,
                                 ComputationSpan called) {
  return Infer({opcode, nullptr, operands, attributes, called});
}

absl::Status CheckCounts(HloOpcode opcode,
                         absl::Span<const Shape* const> operands,
                         ComputationSpan called) {
  return RequireCounts({opcode, nullptr, operands, {}, called});
}

absl::Status CheckShape(HloOpcode opcode, const Shape& declared,
                        absl::Span<const Shape* const> operands,
                        const AttributeMap& attributes,
                        ComputationSpan called) {
  const ShapeOrError expected =
      Infer({opcode, &declared, operands, attributes, called});
  if (!expected.ok()) return expected.status();
  return RequireShape({"the shape"}, *expected, declared);
}

}  // namespace xla_lite
