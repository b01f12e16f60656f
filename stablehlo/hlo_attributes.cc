#include "stablehlo/hlo_attributes.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::stablehlo {
namespace {

using enum HloOpcode;

class Translator {
 public:
  Translator(Settings& settings, int64_t rank) : in_(settings), rank_(rank) {}

  AttributeMap Translate(HloOpcode opcode) && {
    switch (opcode) {
      case kAllGather:
        Dimension("all_gather_dim");
        Collective();
        break;
      case kAllReduce:
      case kAllToAll:
      case kCollectiveBroadcast:
      case kCollectiveReduce:
        Collective();
        break;
      case kReduceScatter:
        Dimension("scatter_dimension");
        Collective();
        break;
      case kCollectivePermute:
        Channel();
        out_.Set(attr::kSourceTargetPairs, in_.Rows("source_target_pairs"));
        break;
      case kSend:
      case kRecv:
        Channel();
        Flag(attr::kIsHostTransfer, "is_host_transfer");
        break;
      case kInfeed:
        out_.Set(attr::kInfeedConfig, in_.String("infeed_config"));
        break;
      case kOutfeed:
        out_.Set(attr::kOutfeedConfig, in_.String("outfeed_config"));
        break;
      case kBatchNormGrad:
      case kBatchNormInference:
      case kBatchNormTraining:
        out_.Set(attr::kEpsilon, static_cast<float>(in_.Real(
                                     in_.Required("epsilon"), "epsilon")));
        Integer(attr::kFeatureIndex);
        break;
      case kCholesky:
        Flag(attr::kLower, "lower");
        break;
      case kCompare:
        Compare();
        break;
      case kConcatenate:
      case kGetDimensionSize:
      case kSetDimensionSize:
        Dimension("dimension");
        break;
      case kConvolution:
        Convolution();
        break;
      case kDot:
      case kDotGeneral:
        Dot();
        Algorithm();
        Extensions();
        break;
      case kRaggedDot:
        Dot();
        out_.Set(attr::kLhsRaggedDims, in_.Integers("lhs_ragged_dimensions"));
        out_.Set(attr::kRhsGroupDims, in_.Integers("rhs_group_dimensions"));
        break;
      case kDynamicSlice:
        out_.Set(attr::kDynamicSliceSizes, in_.Integers("slice_sizes"));
        break;
      case kFft:
        out_.Set(attr::kFftType, static_cast<FftType>(in_.Choice(
                                     in_.Required("fft_type"), "fft_type",
                                     {"FFT", "IFFT", "RFFT", "IRFFT"})));
        Lists({&attr::kFftLength});
        break;
      case kGather:
        Lists({&attr::kOffsetDims, &attr::kCollapsedSliceDims,
               &attr::kStartIndexMap, &attr::kOperandBatchingDims,
               &attr::kStartIndicesBatchingDims, &attr::kSliceSizes});
        Indices();
        break;
      case kScatter:
        Lists({&attr::kUpdateWindowDims, &attr::kInsertedWindowDims,
               &attr::kScatterDimsToOperandDims, &attr::kInputBatchingDims,
               &attr::kScatterIndicesBatchingDims});
        Indices();
        Flag(attr::kUniqueIndices, "unique_indices");
        break;
      case kGetTupleElement:
        Integer(attr::kIndex);
        break;
      case kIota:
        Integer(attr::kIotaDimension);
        break;
      case kMap:
      case kReduce:
      case kReverse:
        Lists({&attr::kDimensions});
        break;
      case kPad:
        Pad();
        break;
      case kReducePrecision:
        Integer(attr::kExponentBits);
        Integer(attr::kMantissaBits);
        break;
      case kReduceWindow:
      case kSelectAndScatter:
        SetWindow(in_.Integers("window_dimensions", rank_, 1), "base_dilations",
                  "window_dilations");
        break;
      case kRng:
        out_.Set(attr::kDistribution,
                 static_cast<RandomDistribution>(
                     in_.Choice(in_.Required("rng_distribution"),
                                "rng_distribution", {"UNIFORM", "NORMAL"})));
        break;
      case kRngBitGenerator:
        out_.Set(attr::kRandomAlgorithm,
                 static_cast<RandomAlgorithm>(in_.Choice(
                     "rng_algorithm", {"DEFAULT", "THREE_FRY", "PHILOX"})));
        break;
      case kScan:
        Dimension("dimension");
        Flag(attr::kIsReverse, "is_reverse");
        if (in_.Optional("is_associative") != nullptr)
          out_.Set(attr::kIsAssociative, in_.Flag("is_associative"));
        break;
      case kSlice:
        Slice();
        break;
      case kSort: {
        const int64_t dimension = in_.Integer("dimension", -1);
        out_.Set(attr::kDimensions,
                 {dimension < 0 ? dimension + rank_ : dimension});
        Flag(attr::kIsStable, "is_stable");
        break;
      }
      case kTopk:
        Integer(attr::kK);
        out_.Set(attr::kLargest, in_.Integer("largest", 1) != 0);
        break;
      case kTranspose:
        out_.Set(attr::kDimensions, in_.Integers("permutation"));
        break;
      case kTriangularSolve:
        Flag(attr::kLeftSide, "left_side");
        Flag(attr::kLower, "lower");
        Flag(attr::kUnitDiagonal, "unit_diagonal");
        out_.Set(attr::kTransposeA,
                 static_cast<TransposeKind>(in_.Choice(
                     "transpose_a", {"NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"})));
        break;
      default:
        Accuracy();
    }
    return std::move(out_);
  }

 private:
  // These two are for attributes that HLO and StableHLO name alike.
  void Integer(const AttributeKey<int64_t>& key) {
    out_.Set(key, in_.Integer(key.name));
  }
  void Lists(std::initializer_list<const AttributeKey<IntList>*> keys) {
    for (const auto* key : keys) out_.Set(*key, in_.Integers(key->name));
  }

  void Flag(const AttributeKey<bool>& key, std::string_view name) {
    if (in_.Flag(name)) out_.Set(key, true);
  }
  void Dimension(std::string_view name) {
    out_.Set(attr::kDimensions, {in_.Integer(name)});
  }

  void Indices() {
    out_.Set(attr::kIndexVectorDim, in_.Integer("index_vector_dim", 0));
    Flag(attr::kIndicesAreSorted, "indices_are_sorted");
  }

  void Accuracy() {
    constexpr std::string_view kName = "result_accuracy";
    const Attribute* given = in_.Optional(kName);
    if (given == nullptr) return;
    const ResultAccuracy accuracy = {
        static_cast<ResultAccuracy::Kind>(in_.Choice(
            given->Get("mode"), kName, {"DEFAULT", "HIGHEST", "TOLERANCE"})),
        in_.Real(given->Get("atol"), kName),
        in_.Real(given->Get("rtol"), kName),
        in_.Integer(given->Get("ulps"), kName)};
    if (accuracy.kind != ResultAccuracy::Kind::kDefault)
      out_.Set(attr::kResultAccuracy, accuracy);
  }

  void Compare() {
    out_.Set(attr::kDirection,
             static_cast<ComparisonDirection>(in_.Choice(
                 in_.Required("comparison_direction"), "comparison_direction",
                 {"EQ", "NE", "GE", "GT", "LE", "LT"})));
    const auto type = static_cast<ComparisonType>(in_.Choice(
        "compare_type",
        {"NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED", "WEAKORDER"}));
    // The others say what the operands' type does.
    if (type == ComparisonType::kTotalOrder ||
        type == ComparisonType::kWeakOrder)
      out_.Set(attr::kComparisonType, type);
  }

  void Channel() {
    const Attribute* channel = in_.Optional("channel_handle");
    const int64_t id = in_.Integer(
        channel != nullptr && channel->kind == Attribute::Kind::kRecord
            ? channel->Get("handle")
            : channel,
        "channel_handle");
    if (id > 0) out_.Set(attr::kChannelId, id);
  }

  void Collective() {
    Channel();
    Flag(attr::kUseGlobalDeviceIds, "use_global_device_ids");
    Flag(attr::kHasDynamicRoot, "has_dynamic_root");
    // The importer turns groups that are given by a mesh's axes.
    if (FieldOf(in_.Optional("replica_groups"), "mesh") != nullptr) return;
    ReplicaGroups groups = {.groups = in_.Rows("replica_groups")};
    for (IntList& group : groups.groups) std::erase(group, -1);
    out_.Set(attr::kReplicaGroups, std::move(groups));
  }

  void Pad() {
    const IntList low = in_.Integers("edge_padding_low", rank_, 0),
                  high = in_.Integers("edge_padding_high", rank_, 0),
                  interior = in_.Integers("interior_padding", rank_, 0);
    Padding padding;
    for (int64_t i = 0; i < rank_; ++i)
      padding.push_back({low[i], high[i], interior[i]});
    out_.Set(attr::kPadding, std::move(padding));
  }

  void Slice() {
    const IntList starts = in_.Integers("start_indices", rank_, 0),
                  limits = in_.Integers("limit_indices", rank_, 0),
                  strides = in_.Integers("strides", rank_, 1);
    SliceRanges ranges;
    for (int64_t i = 0; i < rank_; ++i)
      ranges.push_back({starts[i], limits[i], strides[i]});
    out_.Set(attr::kSlice, std::move(ranges));
  }

  void SetWindow(const IntList& sizes, std::string_view base_name,
                 std::string_view window_name) {
    const int64_t count = std::ssize(sizes);
    const IntList strides = in_.Integers("window_strides", count, 1),
                  base = in_.Integers(base_name, count, 1),
                  dilations = in_.Integers(window_name, count, 1),
                  reversed = in_.Integers("window_reversal", count, 0);
    std::vector<IntList> padding = in_.Rows("padding");
    if (padding.empty()) padding.resize(count, {0, 0});
    if (std::ssize(padding) != count ||
        std::ranges::any_of(
            padding, [](const IntList& pair) { return pair.size() != 2; }))
      return in_.Fail("padding", absl::StrCat("is not ", count, " pairs"));
    Window window;
    for (int64_t i = 0; i < count; ++i)
      window.push_back({sizes[i], strides[i], padding[i][0], padding[i][1],
                        base[i], dilations[i], reversed[i] != 0});
    out_.Set(attr::kWindow, std::move(window));
  }

  // The window's sizes are left at 1: they are the kernel's.
  void Convolution() {
    const auto number = [&](std::string_view name) {
      return in_.Integer(name, 0);
    };
    ConvolutionDimensions labels = {number("input_batch_dimension"),
                                    number("input_feature_dimension"),
                                    in_.Integers("input_spatial_dimensions"),
                                    number("kernel_input_feature_dimension"),
                                    number("kernel_output_feature_dimension"),
                                    in_.Integers("kernel_spatial_dimensions"),
                                    number("output_batch_dimension"),
                                    number("output_feature_dimension"),
                                    in_.Integers("output_spatial_dimensions")};
    SetWindow(IntList(labels.kernel_spatial.size(), 1), "lhs_dilation",
              "rhs_dilation");
    out_.Set(attr::kDimLabels, std::move(labels));
    Integer(attr::kFeatureGroupCount);
    Integer(attr::kBatchGroupCount);
    Precisions();
  }

  void Precisions() {
    std::vector<Precision> precisions;
    for (const Attribute* one : ItemsOf(in_.Optional("precision_config")))
      precisions.push_back(static_cast<Precision>(
          in_.Choice(one, "precision_config", {"DEFAULT", "HIGH", "HIGHEST"})));
    if (std::ranges::count(precisions, Precision::kDefault) !=
        std::ssize(precisions))
      out_.Set(attr::kOperandPrecision, std::move(precisions));
  }

  void Dot() {
    out_.Set(attr::kLhsBatchDims, in_.Integers("lhs_batching_dimensions"));
    out_.Set(attr::kRhsBatchDims, in_.Integers("rhs_batching_dimensions"));
    out_.Set(attr::kLhsContractingDims,
             in_.Integers("lhs_contracting_dimensions"));
    out_.Set(attr::kRhsContractingDims,
             in_.Integers("rhs_contracting_dimensions"));
    Precisions();
  }

  void Algorithm() {
    const auto type = [&](std::string_view name) -> std::string {
      const Attribute* x = in_.operation().Get(name);
      if (x == nullptr) return "";
      if (x->kind != Attribute::Kind::kType)
        return x->text == "the type tf32" ? "tf32" : "?";
      const std::string_view spelled =
          PrimitiveTypeName(x->shape.element_type());
      return std::string(spelled.starts_with("f8") ? "f8" : spelled);
    };
    if (type("accumulation_type").empty()) return;
    const std::string name = absl::StrCat(
        type("lhs_precision_type"), " ", type("rhs_precision_type"), " ",
        type("accumulation_type"), " x",
        in_.Integer("num_primitive_operations", 1),
        in_.Flag("allow_imprecise_accumulation") ? " imprecise" : "");
    // In the order of DotAlgorithm.
    constexpr std::string_view kAlgorithms[] = {"",
                                                "f8 f8 f32 x1",
                                                "f8 f8 f32 x1 imprecise",
                                                "f16 f16 f16 x1",
                                                "f16 f16 f32 x1",
                                                "bf16 bf16 bf16 x1",
                                                "bf16 bf16 f32 x1",
                                                "bf16 bf16 f32 x3",
                                                "bf16 bf16 f32 x6",
                                                "tf32 tf32 f32 x1",
                                                "tf32 tf32 f32 x3",
                                                "f32 f32 f32 x1",
                                                "f64 f64 f64 x1",
                                                "bf16 bf16 f32 x9"};
    const auto* found = std::ranges::find(kAlgorithms, name);
    if (found == std::end(kAlgorithms))
      return in_.Fail("algorithm",
                      absl::StrCat("(", name, ") is not supported"));
    out_.Set(attr::kDotAlgorithm,
             static_cast<DotAlgorithm>(found - kAlgorithms));
  }

  void Extensions() {
    constexpr std::string_view kScaling = "block_scaling_config",
                               kSparsity = "sparsity_config";
    const auto scaling =
        [&](const Attribute* x) -> std::optional<BlockScalingConfig::Operand> {
      if (x == nullptr) return std::nullopt;
      const Attribute* zeros = x->Get("zero_idx");
      return {{in_.Integer(x->Get("scale_idx"), kScaling),
               zeros == nullptr ? std::nullopt
                                : std::optional(in_.Integer(zeros, kScaling)),
               in_.Integers(x->Get("strides"), kScaling),
               in_.Integers(x->Get("steps"), kScaling),
               in_.Integers(x->Get("block_sizes"), kScaling)}};
    };
    const auto sparsity =
        [&](const Attribute* x) -> std::optional<SparsityConfig::Operand> {
      if (x == nullptr) return std::nullopt;
      const auto number = [&](std::string_view name) {
        return in_.Integer(x->Get(name), kSparsity);
      };
      return {{number("num_non_zero"), number("block_size"),
               number("dimension"), number("stride"), number("idx")}};
    };
    if (const Attribute* x = in_.Optional(kScaling))
      out_.Set(attr::kBlockScalingConfig,
               {scaling(x->Get("lhs")), scaling(x->Get("rhs"))});
    if (const Attribute* x = in_.Optional(kSparsity))
      out_.Set(attr::kSparsityConfig,
               {sparsity(x->Get("lhs")), sparsity(x->Get("rhs"))});
  }

  Settings& in_;
  int64_t rank_;
  AttributeMap out_;
};

}  // namespace

AttributeMap HloAttributes(HloOpcode opcode, Settings& settings, int64_t rank) {
  return Translator(settings, rank).Translate(opcode);
}

}  // namespace xla_lite::stablehlo
