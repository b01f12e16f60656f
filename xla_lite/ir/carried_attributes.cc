#include "xla_lite/ir/carried_attributes.h"

#include <cstdint>
#include <string>
#include <vector>

#include "xla_lite/ir/attribute_definition.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

bool OriginalValue::operator==(const OriginalValue&) const = default;
bool Sharding::operator==(const Sharding&) const = default;

int64_t ReplicaGroups::GroupCount() const {
  if (form == Form::kList) return static_cast<int64_t>(groups.size());
  if (form == Form::kIota) return iota.dimensions[0];
  return Product(mesh.devices.dimensions) / GroupSize();
}

int64_t ReplicaGroups::GroupSize() const {
  if (form == Form::kList) {
    return groups.empty() ? 0 : static_cast<int64_t>(groups[0].size());
  }
  if (form == Form::kIota) return iota.dimensions[1];
  int64_t size = 1;
  for (const MeshAxis& axis : axes) {
    size *= axis.size != 0 ? axis.size : mesh.devices.dimensions[axis.index];
  }
  return size;
}

namespace attr {

constinit const AttributeKey<OpMetadata> kMetadata =
    DefineAttribute<OpMetadata>("metadata", /*is_provenance=*/true);
constinit const AttributeKey<OriginalValue> kOrigin =
    DefineAttribute<OriginalValue>("origin", /*is_provenance=*/true);
constinit const AttributeKey<Sharding> kSharding =
    DefineAttribute<Sharding>("sharding");
constinit const AttributeKey<FrontendAttributes> kFrontendAttributes =
    DefineAttribute<FrontendAttributes>("frontend_attributes");
constinit const AttributeKey<Statistics> kStatistics =
    DefineAttribute<Statistics>("statistics", /*is_provenance=*/true);
constinit const AttributeKey<FrontendAttributes> kUnknownFields =
    DefineAttribute<FrontendAttributes>("unknown_fields");
constinit const AttributeKey<ComparisonOrder> kComparisonOrder =
    DefineAttribute<ComparisonOrder>("order");
constinit const AttributeKey<BoolList> kParameterReplication =
    DefineAttribute<BoolList>("parameter_replication");
constinit const AttributeKey<int64_t> kInferredDimension =
    DefineAttribute<int64_t, -1>("inferred_dimension");
constinit const AttributeKey<bool> kIsComposite =
    DefineAttribute<bool>("is_composite");
constinit const AttributeKey<ResultAccuracy> kResultAccuracy =
    DefineAttribute<ResultAccuracy>("result_accuracy");
constinit const AttributeKey<std::vector<Precision>> kOperandPrecision =
    DefineAttribute<std::vector<Precision>>("operand_precision");
constinit const AttributeKey<DotAlgorithm> kDotAlgorithm =
    DefineAttribute<DotAlgorithm>("algorithm");
constinit const AttributeKey<IntList> kLhsRaggedDims =
    DefineAttribute<IntList>("lhs_ragged_dims");
constinit const AttributeKey<IntList> kRhsGroupDims =
    DefineAttribute<IntList>("rhs_group_dims");
constinit const AttributeKey<ConvolutionKind> kConvolutionKind =
    DefineAttribute<ConvolutionKind>("convolution_kind");
constinit const AttributeKey<SparsityConfig> kSparsityConfig =
    DefineAttribute<SparsityConfig>("sparsity_config");
constinit const AttributeKey<BlockScalingConfig> kBlockScalingConfig =
    DefineAttribute<BlockScalingConfig>("block_scaling_config");
constinit const AttributeKey<int64_t> kChannelId =
    DefineAttribute<int64_t>("channel_id");
constinit const AttributeKey<ReplicaGroups> kReplicaGroups =
    DefineAttribute<ReplicaGroups>("replica_groups");
constinit const AttributeKey<bool> kUseGlobalDeviceIds =
    DefineAttribute<bool>("use_global_device_ids");
constinit const AttributeKey<bool> kConstrainLayout =
    DefineAttribute<bool>("constrain_layout");
constinit const AttributeKey<GroupMode> kGroupMode =
    DefineAttribute<GroupMode>("mode");
constinit const AttributeKey<bool> kHasDynamicRoot =
    DefineAttribute<bool>("has_dynamic_root");
constinit const AttributeKey<std::vector<IntList>> kSourceTargetPairs =
    DefineAttribute<std::vector<IntList>>("source_target_pairs");
constinit const AttributeKey<std::vector<IntList>> kPermuteSliceSizes =
    DefineAttribute<std::vector<IntList>>("slice_sizes");
constinit const AttributeKey<bool> kIsHostTransfer =
    DefineAttribute<bool>("is_host_transfer");
constinit const AttributeKey<std::string> kAsyncExecutionThread =
    DefineAttribute<std::string>("async_execution_thread");
constinit const AttributeKey<int64_t> kAsyncGroupId =
    DefineAttribute<int64_t>("async_group_id");
constinit const AttributeKey<int64_t> kCrossProgramPrefetchIndex =
    DefineAttribute<int64_t>("cross_program_prefetch_index");
constinit const AttributeKey<std::string> kInfeedConfig =
    DefineAttribute<std::string>("infeed_config");
constinit const AttributeKey<std::string> kOutfeedConfig =
    DefineAttribute<std::string>("outfeed_config");
constinit const AttributeKey<Shape> kOutfeedShape =
    DefineAttribute<Shape>("outfeed_shape");
constinit const AttributeKey<Domain> kDomain =
    DefineAttribute<Domain>("domain");
constinit const AttributeKey<int64_t> kRows = DefineAttribute<int64_t>("rows");
constinit const AttributeKey<int64_t> kBlockRows =
    DefineAttribute<int64_t>("block_rows");
constinit const AttributeKey<int64_t> kTripCount =
    DefineAttribute<int64_t>("trip_count");
constinit const AttributeKey<std::vector<Shape>> kOperandLayoutConstraints =
    DefineAttribute<std::vector<Shape>>("operand_layout_constraints");
constinit const AttributeKey<CustomCallSchedule> kCustomCallSchedule =
    DefineAttribute<CustomCallSchedule>("schedule");
constinit const AttributeKey<CustomCallApiVersion> kApiVersion =
    DefineAttribute<CustomCallApiVersion, CustomCallApiVersion::kOriginal>(
        "api_version");
constinit const AttributeKey<PaddingType> kPaddingType =
    DefineAttribute<PaddingType>("padding_type");
constinit const AttributeKey<std::vector<OutputOperandAlias>>
    kOutputToOperandAliasing = DefineAttribute<std::vector<OutputOperandAlias>>(
        "output_to_operand_aliasing");
constinit const AttributeKey<std::string> kExecutionThread =
    DefineAttribute<std::string>("execution_thread");
constinit const AttributeKey<ProgramShape> kEntryComputationLayout =
    DefineAttribute<ProgramShape>("entry_computation_layout");
constinit const AttributeKey<std::vector<BufferDonor>> kBufferDonor =
    DefineAttribute<std::vector<BufferDonor>>("buffer_donor");
constinit const AttributeKey<bool> kAliasPassthroughParams =
    DefineAttribute<bool>("alias_passthrough_params");
constinit const AttributeKey<int64_t> kReplicaCount =
    DefineAttribute<int64_t, 1>("replica_count");
constinit const AttributeKey<int64_t> kNumPartitions =
    DefineAttribute<int64_t, 1>("num_partitions");
constinit const AttributeKey<BoolList>
    kAllowSpmdShardingPropagationToParameters = DefineAttribute<BoolList>(
        "allow_spmd_sharding_propagation_to_parameters");
constinit const AttributeKey<BoolList> kAllowSpmdShardingPropagationToOutput =
    DefineAttribute<BoolList>("allow_spmd_sharding_propagation_to_output");
constinit const AttributeKey<VerbatimText> kOriginRecoveryTable =
    DefineAttribute<VerbatimText>("origin_recovery_table",
                                  /*is_provenance=*/true);
constinit const AttributeKey<VerbatimText> kDebugAttributes =
    DefineAttribute<VerbatimText>("debug_attributes", /*is_provenance=*/true);
constinit const AttributeKey<StackFrameTables> kStackFrames =
    DefineAttribute<StackFrameTables>("StackFrames", /*is_provenance=*/true);

}  // namespace attr

}  // namespace xla_lite
