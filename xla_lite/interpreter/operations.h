#ifndef XLA_LITE_INTERPRETER_OPERATIONS_H_
#define XLA_LITE_INTERPRETER_OPERATIONS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {

// One function per operation, by the file that defines it. Each takes the
// instruction and its operands' values, which it may consume.

class Evaluator;
using Values = std::vector<Literal>;

// movement.cc
absl::StatusOr<Literal> EvaluateBitcast(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateBitcastConvert(const HloInstruction& op,
                                               Values& in);
absl::StatusOr<Literal> EvaluateBroadcast(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateConcatenate(const HloInstruction& op,
                                            Values& in);
absl::StatusOr<Literal> EvaluateDynamicSlice(const HloInstruction& op,
                                             Values& in);
absl::StatusOr<Literal> EvaluateDynamicUpdateSlice(Values& in);
absl::StatusOr<Literal> EvaluateGather(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateIota(const HloInstruction& op);
absl::StatusOr<Literal> EvaluatePad(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateReverse(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateShuffle(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateSlice(const HloInstruction& op, Values& in);

// higher_order.cc
absl::StatusOr<Literal> EvaluateMap(const HloInstruction& op, Values& in,
                                    Evaluator& evaluator);
absl::StatusOr<Literal> EvaluateReduce(const HloInstruction& op, Values& in,
                                       Evaluator& evaluator);
absl::StatusOr<Literal> EvaluateReduceWindow(const HloInstruction& op,
                                             Values& in, Evaluator& evaluator);
absl::StatusOr<Literal> EvaluateScan(const HloInstruction& op, Values& in,
                                     Evaluator& evaluator);
absl::StatusOr<Literal> EvaluateScatter(const HloInstruction& op, Values& in,
                                        Evaluator& evaluator);
absl::StatusOr<Literal> EvaluateSelectAndScatter(const HloInstruction& op,
                                                 Values& in,
                                                 Evaluator& evaluator);
absl::StatusOr<Literal> EvaluateSort(const HloInstruction& op, Values& in,
                                     Evaluator& evaluator);
absl::StatusOr<Literal> EvaluateTopK(const HloInstruction& op, Values& in);

// linear_algebra.cc
absl::StatusOr<Literal> EvaluateCholesky(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateConvolution(const HloInstruction& op,
                                            Values& in);
absl::StatusOr<Literal> EvaluateDot(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateRaggedDot(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateScaledDot(const HloInstruction& op, Values& in);
absl::StatusOr<Literal> EvaluateTriangularSolve(const HloInstruction& op,
                                                Values& in);

// fft.cc
absl::StatusOr<Literal> EvaluateFft(const HloInstruction& op, Values& in);

// batch_norm.cc
absl::StatusOr<Literal> EvaluateBatchNorm(const HloInstruction& op, Values& in);

// rng.cc
absl::StatusOr<Literal> EvaluateRng(const HloInstruction& op, Values& in,
                                    uint64_t counter);
absl::StatusOr<Literal> EvaluateRngBitGenerator(const HloInstruction& op,
                                                Values& in);

}  // namespace xla_lite

#endif  // XLA_LITE_INTERPRETER_OPERATIONS_H_
