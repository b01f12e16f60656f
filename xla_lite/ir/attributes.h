#ifndef XLA_LITE_IR_ATTRIBUTES_H_
#define XLA_LITE_IR_ATTRIBUTES_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// The attributes that give single-device operations their meaning, and their
// value types. Those that are only carried along are in carried_attributes.h.

class Literal;

enum class ComparisonDirection : uint8_t { kEq, kNe, kGe, kGt, kLe, kLt };
// kDefault is whichever of kFloat, kSigned and kUnsigned suits the operands.
// In kWeakOrder the two zeros are equal, and so are all NaNs, which come last.
enum class ComparisonType : uint8_t {
  kDefault,
  kFloat,
  kTotalOrder,
  kSigned,
  kUnsigned,
  kWeakOrder
};
enum class ShuffleMode : uint8_t { kRotate };
enum class FusionKind : uint8_t { kLoop, kInput, kOutput, kCustom };
enum class FftType : uint8_t { kFft, kIfft, kRfft, kIrfft };
enum class TransposeKind : uint8_t { kNoTranspose, kTranspose, kAdjoint };
enum class RandomDistribution : uint8_t { kUniform, kNormal };
enum class RandomAlgorithm : uint8_t { kDefault, kThreeFry, kPhilox };

struct SliceDimension {
  int64_t start = 0;
  int64_t limit = 0;
  int64_t stride = 1;

  bool operator==(const SliceDimension&) const = default;
  template <typename H>
  friend H AbslHashValue(H state, const SliceDimension& d) {
    return H::combine(std::move(state), d.start, d.limit, d.stride);
  }
};
using SliceRanges = std::vector<SliceDimension>;

struct PaddingDimension {
  int64_t low = 0;  // Negative edge padding removes elements.
  int64_t high = 0;
  int64_t interior = 0;

  bool operator==(const PaddingDimension&) const = default;
  template <typename H>
  friend H AbslHashValue(H state, const PaddingDimension& d) {
    return H::combine(std::move(state), d.low, d.high, d.interior);
  }
};
using Padding = std::vector<PaddingDimension>;

struct WindowDimension {
  int64_t size = 1;
  int64_t stride = 1;
  int64_t padding_low = 0;
  int64_t padding_high = 0;
  int64_t base_dilation = 1;    // `lhs_dilate`
  int64_t window_dilation = 1;  // `rhs_dilate`
  bool reversed = false;        // `rhs_reversal`

  bool operator==(const WindowDimension&) const = default;
};
using Window = std::vector<WindowDimension>;

// Which dimension of a convolution's operands and result plays which part.
struct ConvolutionDimensions {
  int64_t input_batch = 0;
  int64_t input_feature = 0;
  IntList input_spatial;
  int64_t kernel_input_feature = 0;
  int64_t kernel_output_feature = 0;
  IntList kernel_spatial;
  int64_t output_batch = 0;
  int64_t output_feature = 0;
  IntList output_spatial;

  bool operator==(const ConvolutionDimensions&) const = default;
};

// Lets part of the entry computation's result overwrite part of a parameter.
struct InputOutputAlias {
  ShapeIndex output_index;
  int64_t parameter = 0;
  ShapeIndex parameter_index;
  bool must_alias = false;

  bool operator==(const InputOutputAlias&) const = default;
};

namespace attr {

// Each is named as in HLO text, and defaults to zero, false or empty unless a
// comment says otherwise.

extern const AttributeKey<int64_t> kParameterNumber;
// A constant's value. A constant without it was elided in the text, `{...}`,
// or has kFirstElementOnly.
extern const AttributeKey<Literal> kLiteral;
// What XLA makes of `f32[3] constant(1)`: {1, 0, 0}. The author more likely
// meant three ones, so this is printed and written, but never computed with.
extern const AttributeKey<Literal> kFirstElementOnly;
extern const AttributeKey<int64_t> kIndex;
extern const AttributeKey<IntList> kDimensions;
extern const AttributeKey<int64_t> kIotaDimension;
extern const AttributeKey<SliceRanges> kSlice;
extern const AttributeKey<IntList> kDynamicSliceSizes;
extern const AttributeKey<Padding> kPadding;
extern const AttributeKey<Window> kWindow;
extern const AttributeKey<FusionKind> kFusionKind;  // `kind`

// compare
extern const AttributeKey<ComparisonDirection> kDirection;
extern const AttributeKey<ComparisonType> kComparisonType;  // `type`

// dot
extern const AttributeKey<IntList> kLhsBatchDims;
extern const AttributeKey<IntList> kLhsContractingDims;
extern const AttributeKey<IntList> kRhsBatchDims;
extern const AttributeKey<IntList> kRhsContractingDims;

// convolution
extern const AttributeKey<ConvolutionDimensions> kDimLabels;
extern const AttributeKey<int64_t> kFeatureGroupCount;  // Default 1.
extern const AttributeKey<int64_t> kBatchGroupCount;    // Default 1.

// gather
extern const AttributeKey<IntList> kOffsetDims;
extern const AttributeKey<IntList> kCollapsedSliceDims;
extern const AttributeKey<IntList> kStartIndexMap;
extern const AttributeKey<IntList> kOperandBatchingDims;
extern const AttributeKey<IntList> kStartIndicesBatchingDims;
extern const AttributeKey<IntList> kSliceSizes;

// scatter
extern const AttributeKey<IntList> kUpdateWindowDims;
extern const AttributeKey<IntList> kInsertedWindowDims;
extern const AttributeKey<IntList> kScatterDimsToOperandDims;
extern const AttributeKey<IntList> kInputBatchingDims;
extern const AttributeKey<IntList> kScatterIndicesBatchingDims;
extern const AttributeKey<bool> kUniqueIndices;

// gather and scatter
extern const AttributeKey<int64_t> kIndexVectorDim;
extern const AttributeKey<bool> kIndicesAreSorted;

// sort and topk
extern const AttributeKey<bool> kIsStable;
extern const AttributeKey<int64_t> kK;
extern const AttributeKey<bool> kLargest;  // Default true.

// shuffle: element i of dimension `dimensions[d]` is the operand's element
// i + shifts[d], modulo the size.
extern const AttributeKey<ShuffleMode> kShuffleMode;  // `mode`
extern const AttributeKey<IntList> kShifts;

// scan
extern const AttributeKey<int64_t> kNumCarries;
extern const AttributeKey<bool> kIsReverse;
extern const AttributeKey<bool> kIsAssociative;

// reduce-precision
extern const AttributeKey<int64_t> kExponentBits;
extern const AttributeKey<int64_t> kMantissaBits;

// fft
extern const AttributeKey<FftType> kFftType;
extern const AttributeKey<IntList> kFftLength;

// cholesky and triangular-solve
extern const AttributeKey<bool> kLower;
extern const AttributeKey<bool> kLeftSide;
extern const AttributeKey<bool> kUnitDiagonal;
extern const AttributeKey<TransposeKind> kTransposeA;

// batch-norm-*
extern const AttributeKey<float> kEpsilon;
extern const AttributeKey<int64_t> kFeatureIndex;

// rng, rng-bit-generator and rng-get-and-update-state
extern const AttributeKey<RandomDistribution> kDistribution;
extern const AttributeKey<RandomAlgorithm> kRandomAlgorithm;  // `algorithm`
extern const AttributeKey<int64_t> kDelta;

// custom-call
extern const AttributeKey<std::string> kCustomCallTarget;
extern const AttributeKey<bool> kCustomCallHasSideEffect;

// Any instruction, computation or module: settings that only a back end
// understands.
extern const AttributeKey<std::string> kBackendConfig;

// Modules
// Whether the order of each computation's instructions is their schedule.
extern const AttributeKey<bool> kIsScheduled;
extern const AttributeKey<std::vector<InputOutputAlias>> kInputOutputAlias;

}  // namespace attr

}  // namespace xla_lite

#endif  // XLA_LITE_IR_ATTRIBUTES_H_
