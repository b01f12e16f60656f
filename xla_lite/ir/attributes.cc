#include "xla_lite/ir/attributes.h"

#include <cstdint>
#include <string>
#include <vector>

#include "xla_lite/ir/attribute_definition.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {
namespace attr {

constinit const AttributeKey<int64_t> kParameterNumber =
    DefineAttribute<int64_t>("parameter_number");
constinit const AttributeKey<Literal> kLiteral =
    DefineAttribute<Literal>("literal");
constinit const AttributeKey<Literal> kFirstElementOnly =
    DefineAttribute<Literal>("first_element_only");
constinit const AttributeKey<int64_t> kIndex =
    DefineAttribute<int64_t>("index");
constinit const AttributeKey<IntList> kDimensions =
    DefineAttribute<IntList>("dimensions");
constinit const AttributeKey<int64_t> kIotaDimension =
    DefineAttribute<int64_t>("iota_dimension");
constinit const AttributeKey<SliceRanges> kSlice =
    DefineAttribute<SliceRanges>("slice");
constinit const AttributeKey<IntList> kDynamicSliceSizes =
    DefineAttribute<IntList>("dynamic_slice_sizes");
constinit const AttributeKey<Padding> kPadding =
    DefineAttribute<Padding>("padding");
constinit const AttributeKey<Window> kWindow =
    DefineAttribute<Window>("window");
constinit const AttributeKey<FusionKind> kFusionKind =
    DefineAttribute<FusionKind>("kind");
constinit const AttributeKey<ComparisonDirection> kDirection =
    DefineAttribute<ComparisonDirection>("direction");
constinit const AttributeKey<ComparisonType> kComparisonType =
    DefineAttribute<ComparisonType>("type");
constinit const AttributeKey<IntList> kLhsBatchDims =
    DefineAttribute<IntList>("lhs_batch_dims");
constinit const AttributeKey<IntList> kLhsContractingDims =
    DefineAttribute<IntList>("lhs_contracting_dims");
constinit const AttributeKey<IntList> kRhsBatchDims =
    DefineAttribute<IntList>("rhs_batch_dims");
constinit const AttributeKey<IntList> kRhsContractingDims =
    DefineAttribute<IntList>("rhs_contracting_dims");
constinit const AttributeKey<ConvolutionDimensions> kDimLabels =
    DefineAttribute<ConvolutionDimensions>("dim_labels");
constinit const AttributeKey<int64_t> kFeatureGroupCount =
    DefineAttribute<int64_t, 1>("feature_group_count");
constinit const AttributeKey<int64_t> kBatchGroupCount =
    DefineAttribute<int64_t, 1>("batch_group_count");
constinit const AttributeKey<IntList> kOffsetDims =
    DefineAttribute<IntList>("offset_dims");
constinit const AttributeKey<IntList> kCollapsedSliceDims =
    DefineAttribute<IntList>("collapsed_slice_dims");
constinit const AttributeKey<IntList> kStartIndexMap =
    DefineAttribute<IntList>("start_index_map");
constinit const AttributeKey<IntList> kOperandBatchingDims =
    DefineAttribute<IntList>("operand_batching_dims");
constinit const AttributeKey<IntList> kStartIndicesBatchingDims =
    DefineAttribute<IntList>("start_indices_batching_dims");
constinit const AttributeKey<IntList> kSliceSizes =
    DefineAttribute<IntList>("slice_sizes");
constinit const AttributeKey<IntList> kUpdateWindowDims =
    DefineAttribute<IntList>("update_window_dims");
constinit const AttributeKey<IntList> kInsertedWindowDims =
    DefineAttribute<IntList>("inserted_window_dims");
constinit const AttributeKey<IntList> kScatterDimsToOperandDims =
    DefineAttribute<IntList>("scatter_dims_to_operand_dims");
constinit const AttributeKey<IntList> kInputBatchingDims =
    DefineAttribute<IntList>("input_batching_dims");
constinit const AttributeKey<IntList> kScatterIndicesBatchingDims =
    DefineAttribute<IntList>("scatter_indices_batching_dims");
constinit const AttributeKey<bool> kUniqueIndices =
    DefineAttribute<bool>("unique_indices");
constinit const AttributeKey<int64_t> kIndexVectorDim =
    DefineAttribute<int64_t>("index_vector_dim");
constinit const AttributeKey<bool> kIndicesAreSorted =
    DefineAttribute<bool>("indices_are_sorted");
constinit const AttributeKey<bool> kIsStable =
    DefineAttribute<bool>("is_stable");
constinit const AttributeKey<int64_t> kK = DefineAttribute<int64_t>("k");
constinit const AttributeKey<bool> kLargest =
    DefineAttribute<bool, true>("largest");
constinit const AttributeKey<ShuffleMode> kShuffleMode =
    DefineAttribute<ShuffleMode>("mode");
constinit const AttributeKey<IntList> kShifts =
    DefineAttribute<IntList>("shifts");
constinit const AttributeKey<int64_t> kNumCarries =
    DefineAttribute<int64_t>("num_carries");
constinit const AttributeKey<bool> kIsReverse =
    DefineAttribute<bool>("is_reverse");
constinit const AttributeKey<bool> kIsAssociative =
    DefineAttribute<bool>("is_associative");
constinit const AttributeKey<int64_t> kExponentBits =
    DefineAttribute<int64_t>("exponent_bits");
constinit const AttributeKey<int64_t> kMantissaBits =
    DefineAttribute<int64_t>("mantissa_bits");
constinit const AttributeKey<FftType> kFftType =
    DefineAttribute<FftType>("fft_type");
constinit const AttributeKey<IntList> kFftLength =
    DefineAttribute<IntList>("fft_length");
constinit const AttributeKey<bool> kLower = DefineAttribute<bool>("lower");
constinit const AttributeKey<bool> kLeftSide =
    DefineAttribute<bool>("left_side");
constinit const AttributeKey<bool> kUnitDiagonal =
    DefineAttribute<bool>("unit_diagonal");
constinit const AttributeKey<TransposeKind> kTransposeA =
    DefineAttribute<TransposeKind>("transpose_a");
constinit const AttributeKey<float> kEpsilon =
    DefineAttribute<float>("epsilon");
constinit const AttributeKey<int64_t> kFeatureIndex =
    DefineAttribute<int64_t>("feature_index");
constinit const AttributeKey<RandomDistribution> kDistribution =
    DefineAttribute<RandomDistribution>("distribution");
constinit const AttributeKey<RandomAlgorithm> kRandomAlgorithm =
    DefineAttribute<RandomAlgorithm>("algorithm");
constinit const AttributeKey<int64_t> kDelta =
    DefineAttribute<int64_t>("delta");
constinit const AttributeKey<std::string> kCustomCallTarget =
    DefineAttribute<std::string>("custom_call_target");
constinit const AttributeKey<bool> kCustomCallHasSideEffect =
    DefineAttribute<bool>("custom_call_has_side_effect");
constinit const AttributeKey<std::string> kBackendConfig =
    DefineAttribute<std::string>("backend_config");
constinit const AttributeKey<bool> kIsScheduled =
    DefineAttribute<bool>("is_scheduled");
constinit const AttributeKey<std::vector<InputOutputAlias>> kInputOutputAlias =
    DefineAttribute<std::vector<InputOutputAlias>>("input_output_alias");

}  // namespace attr

}  // namespace xla_lite
