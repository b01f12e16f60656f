#include "xla_lite/ir/opcode_table.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/opcode.h"

namespace xla_lite {

namespace {

using enum Presence;

constexpr uint8_t kElementwise = 1;
constexpr uint8_t kCommutative = 2;
constexpr uint8_t kSideEffect = 4;
constexpr int64_t kMany = OpcodeInfo::Arity::kMany;

constexpr AttributeSpec kAccuracySpecs[] = {{attr::kResultAccuracy}};
constexpr AttributeSpec kAllGatherSpecs[] = {
    {attr::kChannelId, kOptional},
    {attr::kReplicaGroups, kAlwaysWritten},
    {attr::kConstrainLayout},
    {attr::kDimensions, kRequired},
    {attr::kUseGlobalDeviceIds}};
constexpr AttributeSpec kAllReduceSpecs[] = {
    {attr::kChannelId, kOptional},
    {attr::kReplicaGroups, kAlwaysWritten},
    {attr::kConstrainLayout},
    {attr::kUseGlobalDeviceIds},
    {attr::kGroupMode, kOptional}};
constexpr AttributeSpec kAllToAllSpecs[] = {
    {attr::kChannelId, kOptional},
    {attr::kReplicaGroups, kAlwaysWritten},
    {attr::kConstrainLayout},
    {attr::kDimensions, kOptional}};
constexpr AttributeSpec kAsyncStartSpecs[] = {{attr::kAsyncGroupId, kOptional},
                                              {attr::kAsyncExecutionThread},
                                              {attr::kOutputToOperandAliasing}};
constexpr AttributeSpec kAsyncStepSpecs[] = {{attr::kAsyncGroupId, kOptional},
                                             {attr::kAsyncExecutionThread}};
constexpr AttributeSpec kBatchNormSpecs[] = {{attr::kEpsilon, kRequired},
                                             {attr::kFeatureIndex, kRequired}};
constexpr AttributeSpec kCallSpecs[] = {{attr::kIsComposite}};
constexpr AttributeSpec kCholeskySpecs[] = {{attr::kLower}};
constexpr AttributeSpec kCollectiveBroadcastSpecs[] = {
    {attr::kChannelId, kOptional},
    {attr::kReplicaGroups, kAlwaysWritten},
    {attr::kHasDynamicRoot}};
constexpr AttributeSpec kCollectiveReduceSpecs[] = {
    {attr::kChannelId, kOptional},
    {attr::kReplicaGroups, kAlwaysWritten},
    {attr::kConstrainLayout},
    {attr::kUseGlobalDeviceIds},
    {attr::kHasDynamicRoot}};
constexpr AttributeSpec kCompareSpecs[] = {{attr::kDirection, kRequired},
                                           {attr::kComparisonType},
                                           {attr::kComparisonOrder, kOptional}};
constexpr AttributeSpec kConvolutionSpecs[] = {{attr::kWindow},
                                               {attr::kDimLabels, kRequired},
                                               {attr::kFeatureGroupCount},
                                               {attr::kBatchGroupCount},
                                               {attr::kOperandPrecision},
                                               {attr::kDotAlgorithm},
                                               {attr::kConvolutionKind},
                                               {attr::kSparsityConfig},
                                               {attr::kBlockScalingConfig}};
constexpr AttributeSpec kCopyStartSpecs[] = {
    {attr::kCrossProgramPrefetchIndex, kOptional}};
constexpr AttributeSpec kCustomCallSpecs[] = {
    {attr::kWindow, kOptional},
    {attr::kDimLabels, kOptional},
    {attr::kFeatureGroupCount},
    {attr::kBatchGroupCount},
    {attr::kOperandPrecision},
    {attr::kPaddingType},
    {attr::kCustomCallTarget, kRequired},
    {attr::kOperandLayoutConstraints, kOptional},
    {attr::kCustomCallHasSideEffect},
    {attr::kLiteral, kOptional},
    {attr::kOutputToOperandAliasing},
    {attr::kCustomCallSchedule},
    {attr::kApiVersion}};
constexpr AttributeSpec kDimensionsSpecs[] = {{attr::kDimensions, kRequired}};
constexpr AttributeSpec kDomainSpecs[] = {{attr::kDomain, kRequired}};
constexpr AttributeSpec kDotSpecs[] = {
    {attr::kLhsBatchDims},     {attr::kLhsContractingDims, kAlwaysWritten},
    {attr::kRhsBatchDims},     {attr::kRhsContractingDims, kAlwaysWritten},
    {attr::kOperandPrecision}, {attr::kDotAlgorithm}};
constexpr AttributeSpec kDotGeneralSpecs[] = {
    {attr::kLhsBatchDims},     {attr::kLhsContractingDims, kAlwaysWritten},
    {attr::kRhsBatchDims},     {attr::kRhsContractingDims, kAlwaysWritten},
    {attr::kOperandPrecision}, {attr::kDotAlgorithm},
    {attr::kSparsityConfig},   {attr::kBlockScalingConfig}};
constexpr AttributeSpec kDynamicSliceSpecs[] = {
    {attr::kDynamicSliceSizes, kRequired}};
constexpr AttributeSpec kFftSpecs[] = {{attr::kFftType, kRequired},
                                       {attr::kFftLength, kRequired}};
constexpr AttributeSpec kFusionSpecs[] = {{attr::kFusionKind, kRequired},
                                          {attr::kOutputToOperandAliasing},
                                          {attr::kRows},
                                          {attr::kBlockRows}};
constexpr AttributeSpec kWhileSpecs[] = {{attr::kTripCount, kOptional}};
constexpr AttributeSpec kGatherSpecs[] = {
    {attr::kOffsetDims, kRequired},    {attr::kCollapsedSliceDims, kRequired},
    {attr::kStartIndexMap, kRequired}, {attr::kOperandBatchingDims},
    {attr::kStartIndicesBatchingDims}, {attr::kIndexVectorDim, kRequired},
    {attr::kSliceSizes, kRequired},    {attr::kIndicesAreSorted}};
constexpr AttributeSpec kGetTupleElementSpecs[] = {{attr::kIndex, kRequired}};
constexpr AttributeSpec kInfeedSpecs[] = {{attr::kInfeedConfig}};
constexpr AttributeSpec kIotaSpecs[] = {{attr::kIotaDimension, kRequired}};
constexpr AttributeSpec kMapSpecs[] = {{attr::kDimensions}};
constexpr AttributeSpec kOutfeedSpecs[] = {{attr::kOutfeedShape, kOptional},
                                           {attr::kOutfeedConfig}};
constexpr AttributeSpec kPadSpecs[] = {{attr::kPadding, kRequired}};
constexpr AttributeSpec kParameterSpecs[] = {{attr::kParameterReplication}};
constexpr AttributeSpec kPermuteSpecs[] = {
    {attr::kChannelId, kOptional},
    {attr::kSourceTargetPairs, kRequired},
    {attr::kPermuteSliceSizes, kOptional}};
constexpr AttributeSpec kRaggedDotSpecs[] = {
    {attr::kLhsBatchDims},    {attr::kLhsContractingDims, kAlwaysWritten},
    {attr::kRhsBatchDims},    {attr::kRhsContractingDims, kAlwaysWritten},
    {attr::kLhsRaggedDims},   {attr::kRhsGroupDims},
    {attr::kOperandPrecision}};
constexpr AttributeSpec kReducePrecisionSpecs[] = {
    {attr::kExponentBits, kRequired}, {attr::kMantissaBits, kRequired}};
constexpr AttributeSpec kReduceScatterSpecs[] = {
    {attr::kChannelId, kOptional}, {attr::kReplicaGroups, kAlwaysWritten},
    {attr::kConstrainLayout},      {attr::kUseGlobalDeviceIds},
    {attr::kGroupMode, kOptional}, {attr::kDimensions, kRequired}};
constexpr AttributeSpec kReshapeSpecs[] = {{attr::kInferredDimension}};
constexpr AttributeSpec kRngSpecs[] = {{attr::kDistribution, kRequired}};
constexpr AttributeSpec kRngBitGeneratorSpecs[] = {
    {attr::kRandomAlgorithm, kRequired}};
constexpr AttributeSpec kRngStateSpecs[] = {{attr::kDelta, kRequired}};
constexpr AttributeSpec kScanSpecs[] = {{attr::kDimensions, kRequired},
                                        {attr::kNumCarries, kRequired},
                                        {attr::kIsReverse},
                                        {attr::kIsAssociative, kOptional}};
constexpr AttributeSpec kScatterSpecs[] = {
    {attr::kUpdateWindowDims, kRequired},
    {attr::kInsertedWindowDims, kRequired},
    {attr::kScatterDimsToOperandDims, kRequired},
    {attr::kInputBatchingDims},
    {attr::kScatterIndicesBatchingDims},
    {attr::kIndexVectorDim, kRequired},
    {attr::kIndicesAreSorted},
    {attr::kUniqueIndices}};
constexpr AttributeSpec kShuffleSpecs[] = {{attr::kDimensions, kRequired},
                                           {attr::kShuffleMode, kRequired},
                                           {attr::kShifts, kRequired}};
constexpr AttributeSpec kSliceSpecs[] = {{attr::kSlice, kRequired}};
constexpr AttributeSpec kSortSpecs[] = {{attr::kDimensions, kRequired},
                                        {attr::kIsStable}};
constexpr AttributeSpec kTopkSpecs[] = {{attr::kK, kRequired},
                                        {attr::kLargest, kAlwaysWritten},
                                        {attr::kIsStable, kOptional}};
constexpr AttributeSpec kTransferSpecs[] = {{attr::kChannelId, kOptional},
                                            {attr::kIsHostTransfer}};
constexpr AttributeSpec kTriangularSolveSpecs[] = {
    {attr::kLeftSide},
    {attr::kLower},
    {attr::kUnitDiagonal},
    {attr::kTransposeA, kAlwaysWritten}};
constexpr AttributeSpec kWindowSpecs[] = {{attr::kWindow}};
constexpr AttributeSpec kCommonSpecs[] = {{attr::kSharding, kOptional},
                                          {attr::kFrontendAttributes},
                                          {attr::kOrigin, kOptional},
                                          {attr::kStatistics},
                                          {attr::kMetadata},
                                          {attr::kBackendConfig},
                                          {attr::kUnknownFields}};
constexpr AttributeSpec kComputationSpecs[] = {{attr::kExecutionThread},
                                               {attr::kBackendConfig}};
constexpr AttributeSpec kModuleSpecs[] = {
    {attr::kIsScheduled},
    {attr::kInputOutputAlias},
    {attr::kBufferDonor},
    {attr::kAliasPassthroughParams},
    {attr::kEntryComputationLayout, kOptional},
    {attr::kAllowSpmdShardingPropagationToParameters},
    {attr::kAllowSpmdShardingPropagationToOutput},
    {attr::kReplicaCount},
    {attr::kNumPartitions},
    {attr::kFrontendAttributes},
    {attr::kOriginRecoveryTable},
    {attr::kDebugAttributes},
    {attr::kBackendConfig}};

// In the order of HloOpcode, which is that of the names.
constexpr OpcodeInfo kOpcodes[] = {
    {"abs", {1, 1}, kElementwise},
    {"acos", {1, 1}, kElementwise, kAccuracySpecs},
    {"acosh", {1, 1}, kElementwise, kAccuracySpecs},
    {"add", {2, 2}, kElementwise | kCommutative},
    {"add-dependency", {2, 2}},
    {"after-all", {0, kMany}},
    {"all-gather", {1, kMany}, 0, kAllGatherSpecs},
    {"all-gather-done", {1, 1}, kSideEffect},
    {"all-gather-start", {1, kMany}, kSideEffect, kAllGatherSpecs},
    {"all-reduce", {1, kMany}, 0, kAllReduceSpecs, Callees::kToApply},
    {"all-reduce-done", {1, 1}, kSideEffect},
    {"all-reduce-start",
     {1, kMany},
     kSideEffect,
     kAllReduceSpecs,
     Callees::kToApply},
    {"all-to-all", {1, kMany}, 0, kAllToAllSpecs},
    {"and", {2, 2}, kElementwise | kCommutative},
    {"asin", {1, 1}, kElementwise, kAccuracySpecs},
    {"asinh", {1, 1}, kElementwise, kAccuracySpecs},
    {"async-done", {1, 1}, 0, kAsyncStepSpecs},
    {"async-start", {0, kMany}, 0, kAsyncStartSpecs, Callees::kCalls},
    {"async-update", {1, kMany}, 0, kAsyncStepSpecs},
    {"atan2", {2, 2}, kElementwise},
    {"atanh", {1, 1}, kElementwise, kAccuracySpecs},
    {"batch-norm-grad", {5, 5}, 0, kBatchNormSpecs},
    {"batch-norm-inference", {5, 5}, 0, kBatchNormSpecs},
    {"batch-norm-training", {3, 3}, 0, kBatchNormSpecs},
    {"bitcast", {1, 1}},
    {"bitcast-convert", {1, 1}},
    {"broadcast", {1, 1}, 0, kDimensionsSpecs},
    {"call", {0, kMany}, 0, kCallSpecs, Callees::kToApply},
    {"cbrt", {1, 1}, kElementwise, kAccuracySpecs},
    {"ceil", {1, 1}, kElementwise},
    {"cholesky", {1, 1}, 0, kCholeskySpecs},
    {"clamp", {3, 3}, kElementwise},
    {"collective-broadcast", {1, kMany}, 0, kCollectiveBroadcastSpecs},
    {"collective-permute", {1, kMany}, 0, kPermuteSpecs},
    {"collective-permute-done", {1, 1}, kSideEffect},
    {"collective-permute-start", {1, kMany}, kSideEffect, kPermuteSpecs},
    {"collective-reduce",
     {1, kMany},
     0,
     kCollectiveReduceSpecs,
     Callees::kToApply},
    {"compare", {2, 2}, kElementwise, kCompareSpecs},
    {"complex", {2, 2}, kElementwise},
    {"concatenate", {1, kMany}, 0, kDimensionsSpecs},
    {"conditional", {2, kMany}, 0, {}, Callees::kBranches},
    {"constant", {0, 0}},
    {"convert", {1, 1}, kElementwise},
    {"convolution", {2, 8}, 0, kConvolutionSpecs},
    {"copy", {1, 1}, kElementwise},
    {"copy-done", {1, 1}},
    {"copy-start", {1, 1}, 0, kCopyStartSpecs},
    {"cosh", {1, 1}, kElementwise, kAccuracySpecs},
    {"cosine", {1, 1}, kElementwise, kAccuracySpecs},
    {"count-leading-zeros", {1, 1}, kElementwise},
    {"custom-call", {0, kMany}, 0, kCustomCallSpecs, Callees::kAny},
    {"divide", {2, 2}, kElementwise},
    {"domain", {1, 1}, 0, kDomainSpecs},
    {"dot", {2, 2}, 0, kDotSpecs},
    {"dot-general", {2, 8}, 0, kDotGeneralSpecs},
    {"dynamic-reshape", {1, kMany}},
    {"dynamic-slice", {1, kMany}, 0, kDynamicSliceSpecs},
    {"dynamic-update-slice", {2, kMany}},
    {"erf", {1, 1}, kElementwise, kAccuracySpecs},
    {"exp2", {1, 1}, kElementwise, kAccuracySpecs},
    {"exponential", {1, 1}, kElementwise, kAccuracySpecs},
    {"exponential-minus-one", {1, 1}, kElementwise, kAccuracySpecs},
    {"fft", {1, 1}, 0, kFftSpecs},
    {"floor", {1, 1}, kElementwise},
    {"fma", {3, 3}, kElementwise},
    {"fusion", {0, kMany}, 0, kFusionSpecs, Callees::kCalls},
    {"gather", {2, 2}, 0, kGatherSpecs},
    {"get-dimension-size", {1, 1}, 0, kDimensionsSpecs},
    {"get-tuple-element", {1, 1}, 0, kGetTupleElementSpecs},
    {"imag", {1, 1}, kElementwise},
    {"infeed", {1, 1}, kSideEffect, kInfeedSpecs},
    {"iota", {0, 0}, 0, kIotaSpecs},
    {"is-finite", {1, 1}, kElementwise},
    {"log", {1, 1}, kElementwise, kAccuracySpecs},
    {"log-plus-one", {1, 1}, kElementwise, kAccuracySpecs},
    {"log2", {1, 1}, kElementwise, kAccuracySpecs},
    {"logistic", {1, 1}, kElementwise, kAccuracySpecs},
    {"map", {1, kMany}, 0, kMapSpecs, Callees::kToApply},
    {"maximum", {2, 2}, kElementwise | kCommutative},
    {"minimum", {2, 2}, kElementwise | kCommutative},
    {"mulhi", {2, 2}, kElementwise | kCommutative},
    {"multiply", {2, 2}, kElementwise | kCommutative},
    {"negate", {1, 1}, kElementwise},
    {"not", {1, 1}, kElementwise},
    {"opt-barrier", {1, 1}},
    {"or", {2, 2}, kElementwise | kCommutative},
    {"outfeed", {2, 2}, kSideEffect, kOutfeedSpecs},
    {"pad", {2, 2}, 0, kPadSpecs},
    {"parameter", {0, 0}, 0, kParameterSpecs},
    {"partition-id", {0, 0}},
    {"popcnt", {1, 1}, kElementwise},
    {"power", {2, 2}, kElementwise},
    {"ragged-all-to-all", {6, 6}, 0, kAllToAllSpecs},
    {"ragged-dot", {3, 3}, 0, kRaggedDotSpecs},
    {"real", {1, 1}, kElementwise},
    {"recv", {1, 1}, kSideEffect, kTransferSpecs},
    {"recv-done", {1, 1}, kSideEffect, kTransferSpecs},
    {"reduce", {2, kMany}, 0, kDimensionsSpecs, Callees::kToApply},
    {"reduce-precision", {1, 1}, kElementwise, kReducePrecisionSpecs},
    {"reduce-scatter", {1, kMany}, 0, kReduceScatterSpecs, Callees::kToApply},
    {"reduce-window", {2, kMany}, 0, kWindowSpecs, Callees::kToApply},
    {"remainder", {2, 2}, kElementwise},
    {"replica-id", {0, 0}},
    {"reshape", {1, 1}, 0, kReshapeSpecs},
    {"reverse", {1, 1}, 0, kDimensionsSpecs},
    {"rng", {0, kMany}, kSideEffect, kRngSpecs},
    {"rng-bit-generator", {1, 1}, 0, kRngBitGeneratorSpecs},
    {"rng-get-and-update-state", {0, 0}, kSideEffect, kRngStateSpecs},
    {"round-nearest-afz", {1, 1}, kElementwise},
    {"round-nearest-even", {1, 1}, kElementwise},
    {"rsqrt", {1, 1}, kElementwise, kAccuracySpecs},
    {"scaled-dot", {4, 6}, 0, kDotSpecs},
    {"scan", {1, kMany}, 0, kScanSpecs, Callees::kToApply},
    {"scatter", {3, kMany}, 0, kScatterSpecs, Callees::kToApply},
    {"select", {3, 3}, kElementwise},
    {"select-and-scatter", {3, 3}, 0, kWindowSpecs, Callees::kSelectAndScatter},
    {"send", {2, 2}, kSideEffect, kTransferSpecs},
    {"send-done", {1, 1}, kSideEffect, kTransferSpecs},
    {"set-dimension-size", {2, 2}, 0, kDimensionsSpecs},
    {"shift-left", {2, 2}, kElementwise},
    {"shift-right-arithmetic", {2, 2}, kElementwise},
    {"shift-right-logical", {2, 2}, kElementwise},
    {"shuffle", {1, 1}, 0, kShuffleSpecs},
    {"sign", {1, 1}, kElementwise},
    {"sine", {1, 1}, kElementwise, kAccuracySpecs},
    {"sinh", {1, 1}, kElementwise, kAccuracySpecs},
    {"slice", {1, 1}, 0, kSliceSpecs},
    {"sort", {1, kMany}, 0, kSortSpecs, Callees::kToApply},
    {"sqrt", {1, 1}, kElementwise, kAccuracySpecs},
    {"stochastic-convert", {2, 2}, kElementwise},
    {"subtract", {2, 2}, kElementwise},
    {"tan", {1, 1}, kElementwise, kAccuracySpecs},
    {"tanh", {1, 1}, kElementwise, kAccuracySpecs},
    {"topk", {1, 1}, 0, kTopkSpecs},
    {"transpose", {1, 1}, 0, kDimensionsSpecs},
    {"triangular-solve", {2, 2}, 0, kTriangularSolveSpecs},
    {"tuple", {0, kMany}},
    {"while", {1, 1}, 0, kWhileSpecs, Callees::kBodyAndCondition},
    {"xor", {2, 2}, kElementwise | kCommutative},
};

static_assert(std::size(kOpcodes) == kOpcodeCount);
static_assert(std::ranges::is_sorted(kOpcodes, {}, &OpcodeInfo::name));

}  // namespace

const OpcodeInfo& GetOpcodeInfo(HloOpcode opcode) {
  return kOpcodes[static_cast<int>(opcode)];
}

std::string_view OpcodeName(HloOpcode opcode) {
  return GetOpcodeInfo(opcode).name;
}

std::optional<HloOpcode> OpcodeFromName(std::string_view name) {
  const OpcodeInfo* found =
      std::ranges::lower_bound(kOpcodes, name, {}, &OpcodeInfo::name);
  if (found == std::end(kOpcodes) || found->name != name) return std::nullopt;
  return static_cast<HloOpcode>(found - kOpcodes);
}

bool IsElementwise(HloOpcode opcode) {
  return (GetOpcodeInfo(opcode).traits & kElementwise) != 0;
}

bool IsCommutative(HloOpcode opcode) {
  return (GetOpcodeInfo(opcode).traits & kCommutative) != 0;
}

bool IsInFlight(HloOpcode opcode) {
  using enum HloOpcode;
  return opcode == kAllGatherStart || opcode == kAllReduceStart ||
         opcode == kAsyncStart || opcode == kAsyncUpdate ||
         opcode == kCollectivePermuteStart || opcode == kCopyStart ||
         opcode == kRecv || opcode == kSend;
}

bool Awaits(HloOpcode opcode) {
  using enum HloOpcode;
  return opcode == kAllGatherDone || opcode == kAllReduceDone ||
         opcode == kAsyncDone || opcode == kAsyncUpdate ||
         opcode == kCollectivePermuteDone || opcode == kCopyDone ||
         opcode == kRecvDone || opcode == kSendDone;
}

bool HasSideEffect(HloOpcode opcode) {
  return (GetOpcodeInfo(opcode).traits & kSideEffect) != 0;
}

std::string OpcodeInfo::Arity::ToString() const {
  if (min != max && max != kMany)
    return absl::StrCat(min, " to ", max, " operands");
  return absl::StrCat(max == kMany ? "at least " : "", min,
                      min == 1 ? " operand" : " operands");
}

absl::Span<const AttributeSpec> CommonAttributes() { return kCommonSpecs; }
absl::Span<const AttributeSpec> ComputationAttributes() {
  return kComputationSpecs;
}
absl::Span<const AttributeSpec> ModuleAttributes() { return kModuleSpecs; }

bool IsWritten(const AttributeSpec& spec, const AttributeMap& attributes) {
  if (spec.presence == kRequired || spec.presence == kAlwaysWritten)
    return true;
  for (const AttributeMap::Entry& entry : attributes.entries()) {
    if (entry.id != spec.id) continue;
    return spec.presence == kOptional ||
           !spec.id->equal(entry.value.get(), spec.id->default_value());
  }
  return false;
}

NameList EnumNames(ComparisonDirection) {
  static constexpr std::string_view kNames[] = {"EQ", "NE", "GE",
                                                "GT", "LE", "LT"};
  return kNames;
}

NameList EnumNames(ComparisonType) {
  static constexpr std::string_view kNames[] = {
      "", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED", "WEAKORDER"};
  return kNames;
}

NameList EnumNames(ComparisonOrder) {
  static constexpr std::string_view kNames[] = {"PARTIAL", "TOTAL", "WEAK"};
  return kNames;
}

NameList EnumNames(ShuffleMode) {
  static constexpr std::string_view kNames[] = {"rotate"};
  return kNames;
}

NameList EnumNames(FusionKind) {
  static constexpr std::string_view kNames[] = {"kLoop", "kInput", "kOutput",
                                                "kCustom"};
  return kNames;
}

NameList EnumNames(FftType) {
  static constexpr std::string_view kNames[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
  return kNames;
}

NameList EnumNames(TransposeKind) {
  static constexpr std::string_view kNames[] = {"NO_TRANSPOSE", "TRANSPOSE",
                                                "ADJOINT"};
  return kNames;
}

NameList EnumNames(RandomDistribution) {
  static constexpr std::string_view kNames[] = {"rng_uniform", "rng_normal"};
  return kNames;
}

NameList EnumNames(RandomAlgorithm) {
  static constexpr std::string_view kNames[] = {"rng_default", "rng_three_fry",
                                                "rng_philox"};
  return kNames;
}

NameList EnumNames(Precision) {
  static constexpr std::string_view kNames[] = {"default", "high", "highest",
                                                "packed_nibble"};
  return kNames;
}

NameList EnumNames(DotAlgorithm) {
  static constexpr std::string_view kNames[] = {
      "unset",
      "dot_any_f8_any_f8_f32",
      "dot_any_f8_any_f8_f32_fast_accum",
      "dot_f16_f16_f16",
      "dot_f16_f16_f32",
      "dot_bf16_bf16_bf16",
      "dot_bf16_bf16_f32",
      "dot_bf16_bf16_f32_x3",
      "dot_bf16_bf16_f32_x6",
      "dot_tf32_tf32_f32",
      "dot_tf32_tf32_f32_x3",
      "dot_f32_f32_f32",
      "dot_f64_f64_f64",
      "dot_bf16_bf16_f32_x9",
      "dot_bf16_bf16_fp8x3",
      "dot_bf16_bf16_fp8x4"};
  return kNames;
}

NameList EnumNames(ConvolutionKind) {
  static constexpr std::string_view kNames[] = {"unset", "fprop", "dgrad",
                                                "wgrad"};
  return kNames;
}

NameList EnumNames(GroupMode) {
  static constexpr std::string_view kNames[] = {
      "cross_replica", "cross_partition", "cross_replica_and_partition",
      "flattened_id"};
  return kNames;
}

NameList EnumNames(CustomCallSchedule) {
  static constexpr std::string_view kNames[] = {
      "SCHEDULE_NONE", "SCHEDULE_LATEST", "SCHEDULE_EARLIEST"};
  return kNames;
}

NameList EnumNames(CustomCallApiVersion) {
  static constexpr std::string_view kNames[] = {
      "", "API_VERSION_ORIGINAL", "API_VERSION_STATUS_RETURNING",
      "API_VERSION_STATUS_RETURNING_UNIFIED", "API_VERSION_TYPED_FFI"};
  return kNames;
}

NameList EnumNames(PaddingType) {
  static constexpr std::string_view kNames[] = {
      "PADDING_INVALID", "PADDING_VALID", "PADDING_SAME"};
  return kNames;
}

NameList EnumNames(Sharding::Kind) {
  static constexpr std::string_view kNames[] = {
      "replicated", "maximal", "", "", "manual", "unknown", "unreduced", ""};
  return kNames;
}

NameList EnumNames(NamedSharding::Reduction) {
  static constexpr std::string_view kNames[] = {"sum", "max", "min"};
  return kNames;
}

std::ostream& operator<<(std::ostream& out, HloOpcode opcode) {
  return out << OpcodeName(opcode);
}

}  // namespace xla_lite
