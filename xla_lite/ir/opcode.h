#ifndef XLA_LITE_IR_OPCODE_H_
#define XLA_LITE_IR_OPCODE_H_

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>

namespace xla_lite {

// Every operation of HLO, named as in its text. opcode_table.cc says what each
// one takes.
// clang-format off
#define XLA_LITE_FOR_EACH_OPCODE(X) \
  X(Abs) X(Acos) X(Acosh) X(Add) X(AddDependency) X(AfterAll) X(AllGather) \
  X(AllGatherDone) X(AllGatherStart) X(AllReduce) X(AllReduceDone) \
  X(AllReduceStart) X(AllToAll) X(And) X(Asin) X(Asinh) X(AsyncDone) \
  X(AsyncStart) X(AsyncUpdate) X(Atan2) X(Atanh) X(BatchNormGrad) \
  X(BatchNormInference) X(BatchNormTraining) X(Bitcast) X(BitcastConvert) \
  X(Broadcast) X(Call) X(Cbrt) X(Ceil) X(Cholesky) X(Clamp) \
  X(CollectiveBroadcast) X(CollectivePermute) X(CollectivePermuteDone) \
  X(CollectivePermuteStart) X(CollectiveReduce) X(Compare) X(Complex) \
  X(Concatenate) X(Conditional) X(Constant) X(Convert) X(Convolution) \
  X(Copy) X(CopyDone) X(CopyStart) X(Cosh) X(Cosine) X(CountLeadingZeros) \
  X(CustomCall) X(Divide) X(Domain) X(Dot) X(DotGeneral) X(DynamicReshape) \
  X(DynamicSlice) X(DynamicUpdateSlice) X(Erf) X(Exp2) X(Exponential) \
  X(ExponentialMinusOne) X(Fft) X(Floor) X(Fma) X(Fusion) X(Gather) \
  X(GetDimensionSize) X(GetTupleElement) X(Imag) X(Infeed) X(Iota) \
  X(IsFinite) X(Log) X(LogPlusOne) X(Log2) X(Logistic) X(Map) X(Maximum) \
  X(Minimum) X(Mulhi) X(Multiply) X(Negate) X(Not) X(OptBarrier) X(Or) \
  X(Outfeed) X(Pad) X(Parameter) X(PartitionId) X(Popcnt) X(Power) \
  X(RaggedAllToAll) X(RaggedDot) X(Real) X(Recv) X(RecvDone) X(Reduce) \
  X(ReducePrecision) X(ReduceScatter) X(ReduceWindow) X(Remainder) \
  X(ReplicaId) X(Reshape) X(Reverse) X(Rng) X(RngBitGenerator) \
  X(RngGetAndUpdateState) X(RoundNearestAfz) X(RoundNearestEven) X(Rsqrt) \
  X(ScaledDot) X(Scan) X(Scatter) X(Select) X(SelectAndScatter) X(Send) \
  X(SendDone) X(SetDimensionSize) X(ShiftLeft) X(ShiftRightArithmetic) \
  X(ShiftRightLogical) X(Shuffle) X(Sign) X(Sine) X(Sinh) X(Slice) X(Sort) \
  X(Sqrt) X(StochasticConvert) X(Subtract) X(Tan) X(Tanh) X(Topk) \
  X(Transpose) X(TriangularSolve) X(Tuple) X(While) X(Xor)
// clang-format on

// kAbs, kAcos and so on.
enum class HloOpcode : uint8_t {
#define XLA_LITE_INTERNAL_ENUMERATOR(name) k##name,
  XLA_LITE_FOR_EACH_OPCODE(XLA_LITE_INTERNAL_ENUMERATOR)
#undef XLA_LITE_INTERNAL_ENUMERATOR
};

// Internal, as are the opcodes' numbers.
inline constexpr int kOpcodeCount = static_cast<int>(HloOpcode::kXor) + 1;

// The spelling in HLO text, such as "get-tuple-element", and its inverse.
std::string_view OpcodeName(HloOpcode opcode);
std::optional<HloOpcode> OpcodeFromName(std::string_view name);
std::ostream& operator<<(std::ostream& out, HloOpcode opcode);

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
