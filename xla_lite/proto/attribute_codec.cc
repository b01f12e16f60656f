#include "xla_lite/proto/attribute_codec.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/types/span.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/text_syntax.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/proto/annotation_codec.h"
#include "xla_lite/proto/codec.h"
#include "xla_lite/proto/value_codec.h"

namespace xla_lite {

namespace {

struct FieldPath {
  const AttributeId* id;
  std::string_view path;
  std::optional<HloOpcode> only_for = std::nullopt;
};

// The attributes whose field has another name. The first match counts.
constexpr FieldPath kPaths[] = {
    {&attr::kApiVersion, "custom_call_api_version"},
    {&attr::kBufferDonor, "buffer_donor.entries"},
    {&attr::kCollapsedSliceDims,
     "gather_dimension_numbers.collapsed_slice_dims"},
    {&attr::kComparisonOrder, "comparison_order"},
    {&attr::kComparisonType, "comparison_type"},
    {&attr::kConvolutionKind, "conv_kind"},
    {&attr::kCustomCallSchedule, "custom_call_schedule"},
    {&attr::kDimLabels, "convolution_dimension_numbers"},
    {&attr::kDirection, "comparison_direction"},
    {&attr::kDomain, "domain_entry_sharding"},
    {&attr::kDotAlgorithm, "precision_config.algorithm"},
    {&attr::kEntryComputationLayout, "host_program_shape"},
    {&attr::kFrontendAttributes, "frontend_attributes.map"},
    {&attr::kFusionKind, "fusion_kind"},
    {&attr::kIndex, "tuple_index"},
    {&attr::kIndexVectorDim, "gather_dimension_numbers.index_vector_dim",
     HloOpcode::kGather},
    {&attr::kIndexVectorDim, "scatter_dimension_numbers.index_vector_dim"},
    {&attr::kInferredDimension, "dimensions"},
    {&attr::kInputBatchingDims,
     "scatter_dimension_numbers.input_batching_dims"},
    {&attr::kInputOutputAlias, "input_output_alias.entries"},
    {&attr::kInsertedWindowDims,
     "scatter_dimension_numbers.inserted_window_dims"},
    {&attr::kIotaDimension, "dimensions"},
    {&attr::kIsScheduled, "schedule"},
    {&attr::kLeftSide, "triangular_solve_options.left_side"},
    {&attr::kLhsBatchDims, "dot_dimension_numbers.lhs_batch_dimensions"},
    {&attr::kLhsContractingDims,
     "dot_dimension_numbers.lhs_contracting_dimensions"},
    {&attr::kLhsRaggedDims, "lhs_ragged_dimensions"},
    {&attr::kLower, "cholesky_options.lower", HloOpcode::kCholesky},
    {&attr::kLower, "triangular_solve_options.lower"},
    {&attr::kOffsetDims, "gather_dimension_numbers.offset_dims"},
    {&attr::kOperandBatchingDims,
     "gather_dimension_numbers.operand_batching_dims"},
    {&attr::kOperandLayoutConstraints, "constrain_layout"},
    {&attr::kOperandPrecision, "precision_config.operand_precision"},
    {&attr::kOrigin, "original_value"},
    {&attr::kOutputToOperandAliasing, "output_operand_aliasing"},
    {&attr::kPadding, "padding_config.dimensions"},
    {&attr::kParameterReplication,
     "parameter_replication.replicated_at_leaf_buffers"},
    {&attr::kPermuteSliceSizes, "dynamic_slice_sizes"},
    {&attr::kRandomAlgorithm, "rng_algorithm"},
    {&attr::kRhsBatchDims, "dot_dimension_numbers.rhs_batch_dimensions"},
    {&attr::kRhsContractingDims,
     "dot_dimension_numbers.rhs_contracting_dimensions"},
    {&attr::kRhsGroupDims, "rhs_group_dimensions"},
    {&attr::kScatterDimsToOperandDims,
     "scatter_dimension_numbers.scatter_dims_to_operand_dims"},
    {&attr::kScatterIndicesBatchingDims,
     "scatter_dimension_numbers.scatter_indices_batching_dims"},
    {&attr::kShifts, "shuffle_mode.rotate.shifts"},
    {&attr::kSlice, "slice_dimensions"},
    {&attr::kSliceSizes, "gather_slice_sizes"},
    {&attr::kStartIndexMap, "gather_dimension_numbers.start_index_map"},
    {&attr::kStartIndicesBatchingDims,
     "gather_dimension_numbers.start_indices_batching_dims"},
    {&attr::kStatistics, "statistics_viz"},
    {&attr::kTransposeA, "triangular_solve_options.transpose_a"},
    {&attr::kUnitDiagonal, "triangular_solve_options.unit_diagonal"},
    {&attr::kUpdateWindowDims, "scatter_dimension_numbers.update_window_dims"},
};

std::string_view PathOf(const AttributeId& id,
                        std::optional<HloOpcode> opcode) {
  for (const FieldPath& row : kPaths) {
    if (row.id == &id && (!row.only_for || row.only_for == opcode))
      return row.path;
  }
  return id.name;
}

void Transfer(Codec codec, SliceDimension& range) {
  codec.Field("start", range.start);
  codec.Field("limit", range.limit);
  codec.Field("stride", range.stride);
}

void Transfer(Codec codec, PaddingDimension& d) {
  codec.Field("edge_padding_low", d.low);
  codec.Field("edge_padding_high", d.high);
  codec.Field("interior_padding", d.interior);
}

void Transfer(Codec codec, ConvolutionDimensions& d) {
  codec.Field("input_batch_dimension", d.input_batch);
  codec.Field("input_feature_dimension", d.input_feature);
  codec.Field("input_spatial_dimensions", d.input_spatial);
  codec.Field("kernel_input_feature_dimension", d.kernel_input_feature);
  codec.Field("kernel_output_feature_dimension", d.kernel_output_feature);
  codec.Field("kernel_spatial_dimensions", d.kernel_spatial);
  codec.Field("output_batch_dimension", d.output_batch);
  codec.Field("output_feature_dimension", d.output_feature);
  codec.Field("output_spatial_dimensions", d.output_spatial);
  if (codec.reading()) codec.Check(CheckDimLabels(d));
}

void Transfer(Codec codec, FrontendAttributes::value_type& entry) {
  codec.Field("key", entry.first);
  codec.Field("value", entry.second);
}

void Transfer(Codec codec, Statistics& statistics) {
  codec.Field("stat_index_to_visualize", statistics.visualizing_index);
  codec.Each("statistics", statistics.values,
             [](Codec c, std::pair<std::string, double>& entry) {
               c.Field("stat_name", entry.first);
               c.Field("stat_val", entry.second);
             });
}

void Transfer(Codec codec, ResultAccuracy& accuracy) {
  if (codec.Has("tolerance")) accuracy.kind = ResultAccuracy::Kind::kTolerance;
  if (accuracy.kind != ResultAccuracy::Kind::kTolerance)
    return codec.Enum("mode", accuracy.kind, 2);
  codec.Field("tolerance.atol", accuracy.atol);
  codec.Field("tolerance.rtol", accuracy.rtol);
  codec.Field("tolerance.ulps", accuracy.ulps);
}

void Transfer(Codec codec, SparsityConfig& config) {
  for (const auto& [side, operand] :
       {std::pair("lhs", &config.lhs), std::pair("rhs", &config.rhs)}) {
    if (codec.Has(side)) operand->emplace();
    if (!*operand) continue;
    const Codec c = codec.Child(side);
    SparsityConfig::Operand& sparsity = **operand;
    c.Field("num_non_zero", sparsity.non_zero);
    c.Field("block_size", sparsity.block_size);
    c.Field("dimension", sparsity.dimension);
    c.Field("stride", sparsity.stride);
    c.Field("idx", sparsity.indices);
  }
}

void Transfer(Codec codec, BlockScalingConfig& config) {
  for (const auto& [side, operand] :
       {std::pair("lhs", &config.lhs), std::pair("rhs", &config.rhs)}) {
    if (codec.Has(side)) operand->emplace();
    if (!*operand) continue;
    const Codec c = codec.Child(side);
    BlockScalingConfig::Operand& scaling = **operand;
    c.Field("scale_idx", scaling.scales);
    if (c.Has("zero_idx")) scaling.zero_points.emplace();
    if (scaling.zero_points) c.Field("zero_idx", *scaling.zero_points);
    c.Field("strides", scaling.strides);
    c.Field("steps", scaling.steps);
    c.Field("block_sizes", scaling.block_sizes);
    c.Each("scale_subdimensions", scaling.scale_subdimensions,
           [](Codec list, IntList& sizes) { list.Field("dimensions", sizes); });
  }
}

void Transfer(Codec codec, OutputOperandAlias& alias) {
  codec.Field("output_shape_index", alias.output_index);
  codec.Field("operand_index", alias.operand);
  codec.Field("operand_shape_index", alias.operand_index);
}

void Transfer(Codec codec, InputOutputAlias& alias) {
  int64_t kind = alias.must_alias ? 2 : 1;
  codec.Field("output_shape_index", alias.output_index);
  codec.Field("parameter_number", alias.parameter);
  codec.Field("parameter_shape_index", alias.parameter_index);
  codec.Field("kind", kind);
  alias.must_alias = kind == 2;
}

void Transfer(Codec codec, BufferDonor& donor) {
  codec.Field("parameter_number", donor.parameter);
  codec.Field("parameter_shape_index", donor.parameter_index);
}

template <typename T, typename... Others>
constexpr bool kIsOneOf = (std::is_same_v<T, Others> || ...);

// Has a Move for every type of AnyAttributeKey.
class AttributeMover {
 public:
  AttributeMover(Codec codec, const AttributeId* id, std::string_view path)
      : codec_(codec), id_(id), path_(path) {}

  template <typename T>
  void Move(T& value) {
    if constexpr (kIsOneOf<T, float, IntList, BoolList>) {
      codec_.Field(path_, value);
    } else if constexpr (kIsOneOf<T, FusionKind, ComparisonDirection,
                                  ComparisonType, ComparisonOrder>) {
      MoveByName(value);
    } else if constexpr (std::is_enum_v<T>) {
      // For these two, XLA keeps 0 to mean "invalid".
      codec_.Enum(path_, value, EnumNames(value).size(),
                  kIsOneOf<T, TransposeKind, RandomDistribution> ? 1 : 0);
    } else if constexpr (requires { typename T::value_type; }) {
      codec_.Each(path_, value, [](Codec c, auto& item) { Transfer(c, item); });
    } else {
      Transfer(codec_.Child(path_), value);
    }
  }

  void Move(bool& value) {
    if (id_ == &attr::kIsScheduled) {
      value = true;  // The module's reader and writer see to the sequences.
    } else if (id_ == &attr::kIsAssociative) {
      int64_t state = value ? 1 : 2;
      codec_.Field(path_, state);
      value = state == 1;
    } else {
      codec_.Field(path_, value);
    }
  }

  void Move(int64_t& value) {
    if (path_ != "dimensions") return codec_.Field(path_, value);
    IntList list = {value};
    codec_.Field(path_, list);
    if (list.size() != 1)
      return codec_.Fail(
          absl::StrCat("it has ", list.size(), " dimensions, but needs one"));
    value = list[0];
  }

  // The one mode is a message of its own, which holds the shifts.
  void Move(ShuffleMode&) {
    if (codec_.reading() && !codec_.Has("shuffle_mode.rotate"))
      codec_.Fail("its shuffle_mode is unknown");
  }

  void Move(std::string& text) {
    codec_.Field(path_, text);
    if ((id_ == &attr::kExecutionThread ||
         id_ == &attr::kAsyncExecutionThread) &&
        text == "main")
      text.clear();
  }

  void Move(VerbatimText& verbatim) {
    codec_.Field(path_, verbatim.text);
    if (BracedLength(verbatim.text) != verbatim.text.size())
      codec_.Fail(absl::StrCat(path_, " is not in braces"));
    // As the parser does to all text.
    absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &verbatim.text);
  }

  void Move(Window& window) {
    codec_.Child(path_).Each("dimensions", window,
                             [](Codec c, WindowDimension& d) {
                               c.Field("size", d.size);
                               c.Field("stride", d.stride);
                               c.Field("padding_low", d.padding_low);
                               c.Field("padding_high", d.padding_high);
                               c.Field("base_dilation", d.base_dilation);
                               c.Field("window_dilation", d.window_dilation);
                               c.Field("window_reversal", d.reversed);
                             });
  }

  void Move(std::vector<Precision>& precisions) {
    codec_.Enums(path_, precisions, EnumNames(Precision()).size());
    if (std::ranges::count(precisions, Precision::kDefault) ==
        std::ssize(precisions))
      precisions.clear();
  }

  void Move(FrontendAttributes& attributes) {
    codec_.Each(path_, attributes,
                [](Codec c, auto& entry) { Transfer(c, entry); });
    SortByKey(attributes);
  }

  void Move(std::vector<Shape>& constraints) {
    if (!codec_.reading()) codec_.Store(path_, true);
    codec_.Each("operand_shapes_with_layout", constraints,
                [](Codec c, Shape& shape) { Transfer(c, shape); });
  }

  void Move(std::vector<IntList>& lists) {
    if (id_ == &attr::kPermuteSliceSizes) {
      // They are run together. The module's reader cuts them apart again.
      IntList joined;
      for (const IntList& sizes : lists)
        joined.insert(joined.end(), sizes.begin(), sizes.end());
      codec_.Field(path_, joined);
      lists = {joined};
      return;
    }
    codec_.Each(path_, lists, [](Codec c, IntList& pair) {
      if (!c.reading() && pair.size() != 2)
        return c.Fail("source_target_pairs must be pairs");
      pair.resize(2);
      c.Field("source", pair[0]);
      c.Field("target", pair[1]);
    });
  }

  void Move(Domain& domain) {
    // XLA's text and its protos name the two sides the other way round.
    Transfer(codec_.Child("domain_entry_sharding"), domain.exit);
    Transfer(codec_.Child("domain_exit_sharding"), domain.entry);
  }

  void Move(ReplicaGroups& groups) { TransferReplicaGroups(codec_, groups); }

 private:
  template <typename Enum>
  void MoveByName(Enum& value) {
    const NameList names = EnumNames(value);
    std::string name(EnumName(value));
    codec_.Field(path_, name);
    const auto* found = std::ranges::find(names, name);
    if (found == names.end())
      return codec_.Fail(absl::StrCat("its ", path_, " is unknown"));
    value = static_cast<Enum>(found - names.begin());
  }

  Codec codec_;
  const AttributeId* id_;
  std::string_view path_;
};

bool IsTransferred(Codec codec, const AttributeSpec& spec,
                   const AttributeMap& attributes, std::string_view path) {
  if (codec.reading())
    return spec.required() || spec.presence == Presence::kAlwaysWritten ||
           codec.Has(path);
  // XLA needs these even where they have their defaults.
  if (spec.id == &attr::kApiVersion || spec.id == &attr::kFeatureGroupCount ||
      spec.id == &attr::kBatchGroupCount ||
      (spec.id == &attr::kWindow && spec.presence != Presence::kOptional)) {
    return true;
  }
  return IsWritten(spec, attributes);
}

}  // namespace

void Transfer(Codec codec, ProgramShape& program) {
  codec.Each("parameters", program.parameters,
             [](Codec c, Shape& shape) { Transfer(c, shape); });
  Transfer(codec.Child("result"), program.result);
}

void TransferAttributes(Codec codec, absl::Span<const AttributeSpec> specs,
                        AttributeMap& attributes,
                        std::optional<HloOpcode> opcode) {
  for (const AttributeSpec& spec : specs) {
    if (spec.id == &attr::kUnknownFields) continue;  // See unknown_fields.h.
    std::string_view path = PathOf(*spec.id, opcode);
    if (spec.id == &attr::kHasDynamicRoot && codec.Has("old_has_dynamic_root"))
      path = "old_has_dynamic_root";
    const Codec owner =
        opcode == HloOpcode::kRaggedDot && path.ends_with("_dimensions")
            ? codec.Child("ragged_dot_dimension_numbers")
            : codec;
    if (!IsTransferred(owner, spec, attributes, path)) continue;
    std::visit(
        [&](const auto* key) {
          auto value = attributes.Get(*key);
          AttributeMover(owner, key, path).Move(value);
          if (codec.reading()) attributes.Set(*key, std::move(value));
        },
        spec.key);
    if (!IsWritten(spec, attributes) && codec.reading())
      attributes.Erase(*spec.id);
  }
}

}  // namespace xla_lite
