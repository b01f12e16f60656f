#include "stablehlo/operations.h"

#include <algorithm>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace xla_lite::stablehlo {
namespace {

using enum HloOpcode;

constexpr std::string_view kAccuracy = "result_accuracy?@2";

// VHLO's `channel_id` is listed as `channel_handle`, which sorts to the same
// place.
constexpr OperationSpec kOperations[] = {
    {"abs", kAbs},
    {"add", kAdd},
    {"after_all", kAfterAll},
    {"all_gather", kAllGather,
     "all_gather_dim channel_handle? replica_groups use_global_device_ids?", "",
     "", 2},
    {"all_reduce", kAllReduce,
     "channel_handle? replica_groups use_global_device_ids?", "", "", 2},
    {"all_to_all", kAllToAll,
     "channel_handle? concat_dimension replica_groups split_count "
     "split_dimension",
     "", "", 2},
    {"and", kAnd},
    {"async_done"},
    {"async_start"},
    {"atan2", kAtan2},
    {"batch_norm_grad", kBatchNormGrad, "epsilon feature_index"},
    {"batch_norm_inference", kBatchNormInference, "epsilon feature_index"},
    {"batch_norm_training", kBatchNormTraining, "epsilon feature_index"},
    {"bitcast_convert", kBitcastConvert},
    {"broadcast", {}, "broadcast_sizes", "sizes=broadcast_sizes"},
    {"broadcast_in_dim", kBroadcast, "broadcast_dimensions",
     "dims=broadcast_dimensions"},
    {"builtin.module", {}, "sym_name? sym_visibility? dlti?@2"},
    {"builtin.unrealized_conversion_cast"},
    {"case", kConditional},
    {"cbrt", kCbrt, kAccuracy, "", "", 2},
    {"ceil", kCeil},
    {"chlo.acos", kAcos},
    {"chlo.acosh", kAcosh},
    {"chlo.asin", kAsin},
    {"chlo.asinh", kAsinh},
    {"chlo.atan"},
    {"chlo.atanh", kAtanh},
    {"chlo.bessel_i1e"},
    {"chlo.broadcast_*", {}, "broadcast_dimensions?"},
    {"chlo.broadcast_compare",
     {},
     "broadcast_dimensions? compare_type? comparison_direction"},
    {"chlo.broadcast_select"},
    {"chlo.conj"},
    {"chlo.constant", kConstant, "value", "value"},
    {"chlo.constant_like", {}, "value"},
    {"chlo.cosh", kCosh},
    {"chlo.digamma"},
    {"chlo.erf", kErf},
    {"chlo.erf_inv"},
    {"chlo.erfc"},
    {"chlo.is_inf"},
    {"chlo.is_neg_inf"},
    {"chlo.is_pos_inf"},
    {"chlo.lgamma"},
    {"chlo.mulhi", kMulhi},
    {"chlo.next_after"},
    {"chlo.polygamma"},
    {"chlo.ragged_dot", kRaggedDot,
     "precision_config? ragged_dot_dimension_numbers"},
    {"chlo.scan", kScan,
     "dimension is_associative? is_reverse? scan_dim_size?"},
    {"chlo.sinh", kSinh},
    {"chlo.square"},
    {"chlo.tan", kTan},
    {"chlo.top_k", kTopk, "is_stable?@2 k", "", "", 2},
    {"chlo.zeta"},
    {"cholesky", kCholesky, "lower?"},
    {"clamp", kClamp},
    {"collective_broadcast", kCollectiveBroadcast,
     "channel_handle? has_dynamic_root?@2 replica_groups", "", "", 2},
    {"collective_permute", kCollectivePermute,
     "channel_handle? source_target_pairs"},
    {"collective_reduce", kCollectiveReduce,
     "channel_handle? has_dynamic_root? replica_groups use_global_device_ids?"},
    {"compare", kCompare, "compare_type? comparison_direction",
     "comparison_direction compare_type"},
    {"complex", kComplex},
    {"composite",
     {},
     "composite_attributes? decomposition name version?",
     "name",
     "",
     2},
    {"concatenate", kConcatenate, "dimension", "dim=dimension"},
    {"constant", kConstant, "value", "value"},
    {"convert", kConvert},
    {"convolution", kConvolution,
     "batch_group_count dimension_numbers feature_group_count lhs_dilation? "
     "padding? precision_config? rhs_dilation? window_reversal? "
     "window_strides?",
     "stride=window_strides pad=padding lhs_dilate=lhs_dilation "
     "rhs_dilate=rhs_dilation reverse=window_reversal",
     "batch_group_count feature_group_count input_batch_dimension "
     "input_feature_dimension input_spatial_dimensions "
     "kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions lhs_dilation output_batch_dimension "
     "output_feature_dimension output_spatial_dimensions padding "
     "precision_config rhs_dilation window_reversal window_strides"},
    {"cosine", kCosine, kAccuracy, "", "", 2},
    {"count_leading_zeros", kCountLeadingZeros},
    {"create_token", kAfterAll},
    {"custom_call", kCustomCall,
     "api_version? backend_config? call_target_name called_computations? "
     "has_side_effect? operand_layouts? output_operand_aliases? "
     "result_layouts? result_tilings?@2",
     "call_target_name", "", 2},
    {"divide", kDivide},
    {"dot", kDot, "precision_config?", "precision=precision_config"},
    {"dot_general", kDot,
     "algorithm? block_scaling_config?@3 dot_dimension_numbers "
     "precision_config? sparsity_config?@3",
     "batching_dims=lhs_batching_dimensions,rhs_batching_dimensions "
     "contracting_dims=lhs_contracting_dimensions,rhs_contracting_dimensions "
     "precision=precision_config",
     "accumulation_type@2 allow_imprecise_accumulation@2 "
     "block_scaling_config@3 lhs_batching_dimensions lhs_component_count@2 "
     "lhs_contracting_dimensions lhs_precision_type@2 "
     "num_primitive_operations@2 precision_config rhs_batching_dimensions "
     "rhs_component_count@2 rhs_contracting_dimensions rhs_precision_type@2 "
     "sparsity_config@3",
     3},
    {"dynamic_broadcast_in_dim",
     {},
     "broadcast_dimensions known_expanding_dimensions? "
     "known_nonexpanding_dimensions?",
     "dims=broadcast_dimensions"},
    {"dynamic_conv",
     {},
     "batch_group_count dimension_numbers feature_group_count lhs_dilation? "
     "precision_config? rhs_dilation? window_reversal? window_strides?",
     "",
     "batch_group_count feature_group_count input_batch_dimension "
     "input_feature_dimension input_spatial_dimensions "
     "kernel_input_feature_dimension kernel_output_feature_dimension "
     "kernel_spatial_dimensions lhs_dilation output_batch_dimension "
     "output_feature_dimension output_spatial_dimensions padding<2 "
     "precision_config rhs_dilation window_reversal window_strides",
     2},
    {"dynamic_gather",
     {},
     "dimension_numbers indices_are_sorted?",
     "",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
     "operand_batching_dims@2 start_index_map start_indices_batching_dims@2",
     2},
    {"dynamic_iota", {}, "iota_dimension", "dim=iota_dimension"},
    {"dynamic_pad"},
    {"dynamic_reshape"},
    {"dynamic_slice", kDynamicSlice, "slice_sizes", "sizes=slice_sizes"},
    {"dynamic_update_slice", kDynamicUpdateSlice},
    {"einsum", {}, "einsum_config", "config=einsum_config"},
    {"exp2", kExp2, "result_accuracy?"},
    {"exponential", kExponential, kAccuracy, "", "", 2},
    {"exponential_minus_one", kExponentialMinusOne, kAccuracy, "", "", 2},
    {"fft", kFft, "fft_length fft_type", "type=fft_type length=fft_length"},
    {"floor", kFloor},
    {"fma", kFma},
    {"func.call",
     {},
     "arg_attrs?@2 callee no_inline?@3 res_attrs?@2",
     "callee",
     "callee",
     2},
    {"func.func",
     {},
     "arg_attrs? function_type no_inline?@2 res_attrs? sym_name "
     "sym_visibility? dlti?@3",
     "",
     "arg_attrs function_type res_attrs sym_name sym_visibility",
     2},
    {"gather", kGather, "dimension_numbers indices_are_sorted? slice_sizes", "",
     "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims "
     "operand_batching_dims@2 slice_sizes start_index_map "
     "start_indices_batching_dims@2",
     2},
    {"get_dimension_size", kGetDimensionSize, "dimension", "dim=dimension"},
    {"get_tuple_element", kGetTupleElement, "index", "index"},
    {"if", kConditional},
    {"imag", kImag},
    {"infeed", kInfeed, "infeed_config? layout?"},
    {"iota", kIota, "iota_dimension", "dim=iota_dimension"},
    {"is_finite", kIsFinite},
    {"log", kLog, kAccuracy, "", "", 2},
    {"log2", kLog2, "result_accuracy?"},
    {"log_plus_one", kLogPlusOne, kAccuracy, "", "", 2},
    {"logistic", kLogistic, kAccuracy, "", "", 2},
    {"map", kMap, "dimensions"},
    {"maximum", kMaximum},
    {"minimum", kMinimum},
    {"multiply", kMultiply},
    {"negate", kNegate},
    {"not", kNot},
    {"optimization_barrier", kOptBarrier},
    {"or", kOr},
    {"outfeed", kOutfeed, "outfeed_config?"},
    {"pad", kPad, "edge_padding_high edge_padding_low interior_padding",
     "low=edge_padding_low high=edge_padding_high interior=interior_padding"},
    {"partition_id", kPartitionId},
    {"popcnt", kPopcnt},
    {"power", kPower},
    {"real", kReal},
    {"real_dynamic_slice"},
    {"recv", kRecv, "channel_handle is_host_transfer? source_target_pairs?@2",
     "", "channel_handle channel_type is_host_transfer source_target_pairs@2",
     2},
    {"reduce", kReduce, "dimensions"},
    {"reduce_precision", kReducePrecision, "exponent_bits mantissa_bits"},
    {"reduce_scatter", kReduceScatter,
     "channel_handle? replica_groups scatter_dimension use_global_device_ids?"},
    {"reduce_window", kReduceWindow,
     "base_dilations? padding? window_dilations? window_dimensions "
     "window_strides?"},
    {"remainder", kRemainder},
    {"replica_id", kReplicaId},
    {"reshape", kReshape},
    {"return"},
    {"reverse", kReverse, "dimensions", "dims=dimensions"},
    {"rng", kRng, "rng_distribution", "distribution=rng_distribution"},
    {"rng_bit_generator", kRngBitGenerator, "rng_algorithm",
     "algorithm=rng_algorithm"},
    {"round_nearest_afz", kRoundNearestAfz},
    {"round_nearest_even", kRoundNearestEven},
    {"rsqrt", kRsqrt, kAccuracy, "", "", 2},
    {"scatter", kScatter,
     "indices_are_sorted? scatter_dimension_numbers unique_indices?", "",
     "index_vector_dim indices_are_sorted input_batching_dims@2 "
     "inserted_window_dims scatter_dims_to_operand_dims "
     "scatter_indices_batching_dims@2 unique_indices update_window_dims",
     2},
    {"sdy.all_gather", {}, "gathering_axes out_sharding", "axes"},
    {"sdy.all_reduce",
     {},
     "out_sharding reduction_axes reduction_op?@2",
     "axes",
     "",
     2},
    {"sdy.all_slice", {}, "out_sharding slicing_axes", "axes"},
    {"sdy.all_to_all", {}, "out_sharding params", "axes"},
    {"sdy.collective_permute", {}, "out_sharding"},
    {"sdy.constant", kConstant, "value", "value"},
    {"sdy.manual_computation", {}, "in_shardings manual_axes out_shardings"},
    {"sdy.mesh", {}, "mesh sym_name"},
    {"sdy.named_computation", {}, "in_shardings? name out_shardings?", "name"},
    {"sdy.propagation_barrier", {}, "allowed_direction"},
    {"sdy.reduce_scatter",
     {},
     "out_sharding reduce_scatter_axes reduction_op?@2",
     "axes",
     "",
     2},
    {"sdy.replicated_to_unreduced", {}, "axes out_sharding", "axes"},
    {"sdy.reshard", {}, "sharding", "sharding"},
    {"sdy.sharded_to_unreduced", {}, "axes out_sharding", "axes"},
    {"sdy.sharding_constraint", {}, "sharding", "sharding"},
    {"sdy.sharding_group", {}, "group_id"},
    {"select", kSelect},
    {"select_and_scatter", kSelectAndScatter,
     "padding? window_dimensions? window_strides?"},
    {"send", kSend, "channel_handle is_host_transfer? source_target_pairs?@2",
     "", "channel_handle channel_type is_host_transfer source_target_pairs@2",
     2},
    {"set_dimension_size", kSetDimensionSize, "dimension", "dim=dimension"},
    {"shift_left", kShiftLeft},
    {"shift_right_arithmetic", kShiftRightArithmetic},
    {"shift_right_logical", kShiftRightLogical},
    {"sign", kSign},
    {"sine", kSine, kAccuracy, "", "", 2},
    {"slice", kSlice, "limit_indices start_indices strides"},
    {"sort", kSort, "dimension? is_stable?"},
    {"sqrt", kSqrt, kAccuracy, "", "", 2},
    {"subtract", kSubtract},
    {"tan", kTan, kAccuracy, "", "", 2},
    {"tanh", kTanh, kAccuracy, "", "", 2},
    {"torch_index_select", {}, "batch_dims dim"},
    {"transpose", kTranspose, "permutation", "dims=permutation"},
    {"triangular_solve", kTriangularSolve,
     "left_side lower transpose_a unit_diagonal"},
    {"tuple", kTuple},
    {"unary_einsum", {}, "einsum_config", "config=einsum_config"},
    {"while", kWhile},
    {"xor", kXor},
};
static_assert(std::ranges::is_sorted(kOperations, {}, &OperationSpec::name));

const OperationSpec* Lookup(std::string_view name) {
  const OperationSpec* found =
      std::ranges::lower_bound(kOperations, name, {}, &OperationSpec::name);
  return found != std::end(kOperations) && found->name == name ? found
                                                               : nullptr;
}

std::vector<Property> Select(std::string_view list, int version,
                             bool has_optionals) {
  std::vector<Property> properties;
  for (const std::string_view word :
       absl::StrSplit(list, ' ', absl::SkipEmpty())) {
    const char mark = word.size() > 2 ? word[word.size() - 2] : ' ';
    const int turning_point = word.back() - '0';
    if ((mark == '@' && version < turning_point) ||
        (mark == '<' && version >= turning_point))
      continue;
    properties.push_back({word.substr(0, word.find_first_of("?@<")),
                          has_optionals && absl::StrContains(word, '?')});
  }
  return properties;
}

}  // namespace

NamedOperation FindOperation(std::string_view name) {
  if (absl::ConsumePrefix(&name, "vhlo.")) {
    const size_t mark = name.rfind("_v");
    int version = 0;
    if (mark == name.npos ||
        !absl::SimpleAtoi(name.substr(mark + 2), &version) || version < 1)
      return {};
    name = name.substr(0, mark);
    const OperationSpec* spec = Lookup(name == "func"   ? "func.func"
                                       : name == "call" ? "func.call"
                                                        : name);
    if (spec == nullptr || version > spec->newest_version) return {};
    return {spec, version};
  }
  if (name.ends_with("return")) return {Lookup("return")};
  if (name == "module") return {Lookup("builtin.module")};
  if (name == "call") return {Lookup("func.call")};
  if (absl::ConsumePrefix(&name, "stablehlo.")) return {Lookup(name)};
  // XLA's own dialect has most of StableHLO's operations, and some of CHLO's.
  if (absl::ConsumePrefix(&name, "mhlo.")) {
    const OperationSpec* spec = Lookup(name);
    return {spec != nullptr
                ? spec
                : Lookup(name == "topk" ? "chlo.top_k"
                                        : absl::StrCat("chlo.", name))};
  }
  if (!absl::StrContains(name, '.')) return {};
  const OperationSpec* spec = Lookup(name);
  return {spec == nullptr && name.starts_with("chlo.broadcast_")
              ? Lookup("chlo.broadcast_*")
              : spec};
}

std::vector<Property> PropertiesOf(const NamedOperation& operation,
                                   size_t count) {
  const OperationSpec& spec = *operation.spec;
  if (operation.version > 0)
    return Select(spec.versioned_properties.empty() ? spec.properties
                                                    : spec.versioned_properties,
                  operation.version, false);
  for (int version = 3; version > 1; --version) {
    if (std::vector<Property> list = Select(spec.properties, version, true);
        list.size() <= count)
      return list;
  }
  return Select(spec.properties, 1, true);
}

}  // namespace xla_lite::stablehlo
