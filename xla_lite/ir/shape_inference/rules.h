#ifndef XLA_LITE_IR_SHAPE_INFERENCE_RULES_H_
#define XLA_LITE_IR_SHAPE_INFERENCE_RULES_H_

#include "xla_lite/ir/shape_inference/operation.h"  // IWYU pragma: export

namespace xla_lite {

// One function per shape rule, which returns the shape that the result must
// have. The table in shape_inference.cc says what each may take for granted:
// the numbers of operands and computations, whether the operands are arrays,
// and whether there is a declared shape.

// elementwise.cc
ShapeOrError InferUnary(const Operation& op);
ShapeOrError InferBinary(const Operation& op);
ShapeOrError InferFma(const Operation& op);
ShapeOrError InferCompare(const Operation& op);
ShapeOrError InferSelect(const Operation& op);
ShapeOrError InferClamp(const Operation& op);
ShapeOrError InferConvert(const Operation& op);
ShapeOrError InferBitcastConvert(const Operation& op);
ShapeOrError InferStochasticConvert(const Operation& op);
ShapeOrError InferReducePrecision(const Operation& op);
ShapeOrError InferRng(const Operation& op);
ShapeOrError InferRngBitGenerator(const Operation& op);
ShapeOrError InferRngState(const Operation& op);

// data_movement.cc
ShapeOrError InferIota(const Operation& op);
ShapeOrError InferBroadcast(const Operation& op);
ShapeOrError InferReshape(const Operation& op);
ShapeOrError InferDynamicReshape(const Operation& op);
ShapeOrError InferTranspose(const Operation& op);
ShapeOrError InferReverse(const Operation& op);
ShapeOrError InferShuffle(const Operation& op);
ShapeOrError InferSlice(const Operation& op);
ShapeOrError InferPad(const Operation& op);
ShapeOrError InferConcatenate(const Operation& op);
ShapeOrError InferDynamicSlice(const Operation& op);
ShapeOrError InferDynamicUpdateSlice(const Operation& op);
ShapeOrError InferGetDimensionSize(const Operation& op);
ShapeOrError InferSetDimensionSize(const Operation& op);

// gather_scatter.cc
ShapeOrError InferGather(const Operation& op);
ShapeOrError InferScatter(const Operation& op);

// reduction.cc
ShapeOrError InferReduce(const Operation& op);
ShapeOrError InferReduceWindow(const Operation& op);
ShapeOrError InferSelectAndScatter(const Operation& op);
ShapeOrError InferMap(const Operation& op);
ShapeOrError InferScan(const Operation& op);
ShapeOrError InferSort(const Operation& op);
ShapeOrError InferTopK(const Operation& op);
ShapeOrError InferBatchNorm(const Operation& op);

// linear_algebra.cc
ShapeOrError InferDot(const Operation& op);
ShapeOrError InferScaledDot(const Operation& op);
ShapeOrError InferRaggedDot(const Operation& op);
ShapeOrError InferDenseConvolution(const Operation& op);
ShapeOrError InferFft(const Operation& op);
ShapeOrError InferCholesky(const Operation& op);
ShapeOrError InferTriangularSolve(const Operation& op);

// control_flow.cc
ShapeOrError InferAsDeclared(const Operation& op);
ShapeOrError InferAsFirstOperand(const Operation& op);
ShapeOrError InferConstant(const Operation& op);
ShapeOrError InferTuple(const Operation& op);
ShapeOrError InferGetTupleElement(const Operation& op);
ShapeOrError InferCall(const Operation& op);
ShapeOrError InferWhile(const Operation& op);
ShapeOrError InferConditional(const Operation& op);
ShapeOrError InferAfterAll(const Operation& op);
ShapeOrError InferAddDependency(const Operation& op);

// communication.cc
ShapeOrError InferDeviceId(const Operation& op);
ShapeOrError InferAllReduce(const Operation& op);
ShapeOrError InferRootedCollective(const Operation& op);
ShapeOrError InferAllGather(const Operation& op);
ShapeOrError InferAllGatherStart(const Operation& op);
ShapeOrError InferReduceScatter(const Operation& op);
ShapeOrError InferAllToAll(const Operation& op);
ShapeOrError InferRaggedAllToAll(const Operation& op);
ShapeOrError InferCollectivePermute(const Operation& op);
ShapeOrError InferCollectivePermuteStart(const Operation& op);
ShapeOrError InferCopyStart(const Operation& op);
ShapeOrError InferAsyncStart(const Operation& op);
ShapeOrError InferAsyncUpdate(const Operation& op);
ShapeOrError InferDone(const Operation& op);
ShapeOrError InferSend(const Operation& op);
ShapeOrError InferSendDone(const Operation& op);
ShapeOrError InferReceive(const Operation& op);
ShapeOrError InferRecvDone(const Operation& op);
ShapeOrError InferOutfeed(const Operation& op);

// encoded_products.cc
ShapeOrError InferDotGeneral(const Operation& op);
ShapeOrError InferConvolution(const Operation& op);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_SHAPE_INFERENCE_RULES_H_
