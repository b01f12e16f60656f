#ifndef XLA_LITE_TESTING_GENERATOR_STEPS_H_
#define XLA_LITE_TESTING_GENERATOR_STEPS_H_

#include <cstdint>
#include <vector>

#include "xla_lite/testing/generator/scope.h"

namespace xla_lite::generator {

// The steps of each family of operations. A step that is
// listed several times is taken more often.
std::vector<Step> ElementwiseSteps();
std::vector<Step> MovementSteps();
std::vector<Step> IndexingSteps();
std::vector<Step> ReductionSteps();
std::vector<Step> ProductSteps();
std::vector<Step> NumericalSteps();
std::vector<Step> ControlFlowSteps();
std::vector<Step> WrapperSteps();
std::vector<Step> RoundingSteps();

// What several families share.

// An associative and commutative operation on scalars. However often a
// reduction uses `start`, its result is the same.
struct Reducer {
  HloComputation* computation;
  Value start;
};
// With several types, it reduces each with an operation of its own.
Reducer RandomReducer(Scope& s, PrimitiveType type);
HloComputation* Parallel(Scope& s, const std::vector<Reducer>& reducers);

// A window's dimension, with any stride, padding and dilation that fit.
WindowDimension RandomWindowDimension(Choices& choose, int64_t size);

// A tuple whose first `nested` elements, if any, are in a tuple of their own.
Value Pack(Builder& b, const Values& values, int64_t nested);

}  // namespace xla_lite::generator

#endif  // XLA_LITE_TESTING_GENERATOR_STEPS_H_
