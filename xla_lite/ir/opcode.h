#ifndef XLA_LITE_IR_OPCODE_H_
#define XLA_LITE_IR_OPCODE_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace xla_lite {

// Every operation of HLO, named as in its text. opcode_table.cc says what each
// one takes.
enum class HloOpcode : uint8_t {
  kAbs,
  kAcos,
  kAcosh,
  kAdd,
  kAddDependency,
  kAfterAll,
  kAllGather,
  kAllGatherDone,
  kAllGatherStart,
  kAllReduce,
  kAllReduceDone,
  kAllReduceStart,
  kAllToAll,
  kAnd,
  kAsin,
  kAsinh,
  kAsyncDone,
  kAsyncStart,
  kAsyncUpdate,
  kAtan2,
  kAtanh,
  kBatchNormGrad,
  kBatchNormInference,
  kBatchNormTraining,
  kBitcast,
  kBitcastConvert,
  kBroadcast,
  kCall,
  kCbrt,
  kCeil,
  kCholesky,
  kClamp,
  kCollectiveBroadcast,
  kCollectivePermute,
  kCollectivePermuteDone,
  kCollectivePermuteStart,
  kCollectiveReduce,
  kCompare,
  kComplex,
  kConcatenate,
  kConditional,
  kConstant,
  kConvert,
  kConvolution,
  kCopy,
  kCopyDone,
  kCopyStart,
  kCosh,
  kCosine,
  kCountLeadingZeros,
  kCustomCall,
  kDivide,
  kDomain,
  kDot,
  kDotGeneral,
  kDynamicReshape,
  kDynamicSlice,
  kDynamicUpdateSlice,
  kErf,
  kExp2,
  kExponential,
  kExponentialMinusOne,
  kFft,
  kFloor,
  kFma,
  kFusion,
  kGather,
  kGetDimensionSize,
  kGetTupleElement,
  kImag,
  kInfeed,
  kIota,
  kIsFinite,
  kLog,
  kLogPlusOne,
  kLog2,
  kLogistic,
  kMap,
  kMaximum,
  kMinimum,
  kMulhi,
  kMultiply,
  kNegate,
  kNot,
  kOptBarrier,
  kOr,
  kOutfeed,
  kPad,
  kParameter,
  kPartitionId,
  kPopcnt,
  kPower,
  kRaggedAllToAll,
  kRaggedDot,
  kReal,
  kRecv,
  kRecvDone,
  kReduce,
  kReducePrecision,
  kReduceScatter,
  kReduceWindow,
  kRemainder,
  kReplicaId,
  kReshape,
  kReverse,
  kRng,
  kRngBitGenerator,
  kRngGetAndUpdateState,
  kRoundNearestAfz,
  kRoundNearestEven,
  kRsqrt,
  kScaledDot,
  kScan,
  kScatter,
  kSelect,
  kSelectAndScatter,
  kSend,
  kSendDone,
  kSetDimensionSize,
  kShiftLeft,
  kShiftRightArithmetic,
  kShiftRightLogical,
  kShuffle,
  kSign,
  kSine,
  kSinh,
  kSlice,
  kSort,
  kSqrt,
  kStochasticConvert,
  kSubtract,
  kTan,
  kTanh,
  kTopk,
  kTranspose,
  kTriangularSolve,
  kTuple,
  kWhile,
  kXor,
};

// Internal, as are the opcodes' numbers.
inline constexpr int kOpcodeCount = static_cast<int>(HloOpcode::kXor) + 1;

// The spelling in HLO text, such as "get-tuple-element", and its inverse.
std::string_view OpcodeName(HloOpcode opcode);
std::optional<HloOpcode> OpcodeFromName(std::string_view name);

// Whether each element of the result depends only on the operands' elements at
// the same index. The bounds of `clamp` and the predicate of `select` may be
// scalars. Not so for `bitcast-convert`, which may change the shape, nor `map`.
bool IsElementwise(HloOpcode opcode);
// Whether it takes two operands whose order does not matter. It still does for
// the maximum and minimum of complex numbers.
bool IsCommutative(HloOpcode opcode);
// Whether the operation itself always does more than compute its value.
bool HasSideEffect(HloOpcode opcode);

// Whether its value is an operation in flight, which exactly one user must
// await or pass on.
bool IsInFlight(HloOpcode opcode);
// Whether its first operand is such a value.
bool Awaits(HloOpcode opcode);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_OPCODE_H_
