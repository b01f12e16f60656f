#include "xla_lite/ir/attribute_printer.h"

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/layout_details.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/record_fields.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/text_syntax.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

// Has a Put for every type of AnyAttributeKey. A C string is written as it is,
// and a std::string in quotes.
class ValueWriter {
 public:
  ValueWriter(Layouts layouts, std::string& out)
      : layouts_(layouts), out_(out) {}

  template <typename... Parts>
  void Write(const Parts&... parts) {
    (Put(parts), ...);
  }

  // A dictionary that can stand without quotes does so, as in XLA.
  void StringOrDictionary(const std::string& text) {
    if (!text.empty() && BracedLength(text) == text.size() &&
        std::ranges::all_of(text,
                            [](char c) { return c >= ' ' && c <= '~'; })) {
      out_ += text;
    } else {
      Put(text);
    }
  }

  template <typename Row>
  void Table(const char* title, const std::vector<Row>& rows) {
    Write("\n", title, "\n");
    int64_t id = 0;
    for (const Row& row : rows) Write(++id, " ", row, "\n");
  }

 private:
  template <typename Items, typename PutItem>
  void Each(const Items& items, const char* separator, const PutItem& put) {
    const char* before = "";
    for (const auto& item : items) {
      out_ += before;
      put(item);
      before = separator;
    }
  }

  template <typename Items>
  void Join(const Items& items, const char* separator) {
    Each(items, separator, [this](const auto& item) { this->Put(item); });
  }

  void Put(const char* text) { out_ += text; }
  void Put(bool value) { out_ += value ? "true" : "false"; }
  void Put(int64_t value) { absl::StrAppend(&out_, value); }
  void Put(const std::string& text) {
    absl::StrAppend(&out_, "\"", absl::CEscape(text), "\"");
  }
  void Put(const VerbatimText& verbatim) { out_ += verbatim.text; }

  void Put(std::floating_point auto value) {
    char digits[32];
    // Plain notation would give large values more digits than an int64 holds.
    out_.append(digits, std::to_chars(digits, std::end(digits), value,
                                      std::chars_format::general)
                            .ptr);
  }

  template <typename Enum>
    requires std::is_enum_v<Enum>
  void Put(Enum value) {
    out_ += EnumName(value);
  }

  template <typename T>
  void Put(const std::vector<T>& items) {
    Put("{");
    Join(items, std::is_class_v<T> && !std::is_same_v<T, IntList> ? ", " : ",");
    Put("}");
  }

  void Put(const Shape& shape) { AppendShape(shape, layouts_, out_); }

  void Put(const ProgramShape& program) {
    Put("{(");
    Join(program.parameters, ", ");
    Write(")->", program.result, "}");
  }

  void Put(const Literal& literal) {
    if (literal.shape().IsTuple()) {
      Put("(");
      Join(literal.tuple_elements(), ", ");
      Put(")");
      return;
    }
    // XLA would take the braces of the value for a missing layout.
    Shape shape = literal.shape();
    if (shape.layout() == nullptr && shape.rank() > 0)
      shape.set_layout(Layout::RowMajor(shape.rank()));
    absl::StrAppend(&out_, shape.ToString(), " ", literal.ToString());
  }

  void Put(const SliceDimension& range) {
    Write("[", range.start, ":", range.limit);
    if (range.stride != 1) Write(":", range.stride);
    Put("]");
  }

  void Put(const Padding& padding) {
    const bool interior = std::ranges::any_of(
        padding, [](const PaddingDimension& d) { return d.interior != 0; });
    Each(padding, "x", [&](const PaddingDimension& d) {
      Write(d.low, "_", d.high);
      if (interior) Write("_", d.interior);
    });
  }

  void Put(const Window& window) {
    using D = WindowDimension;
    const auto used = [&](auto D::* field) {
      return std::ranges::any_of(
          window, [&](const D& d) { return d.*field != D().*field; });
    };
    const auto put = [&](const char* key, auto D::* field) {
      Put(key);
      Each(window, "x", [&](const D& d) { Put(int64_t{d.*field}); });
    };
    Put("{");
    if (!window.empty()) put("size=", &D::size);
    if (used(&D::stride)) put(" stride=", &D::stride);
    if (used(&D::padding_low) || used(&D::padding_high)) {
      Put(" pad=");
      Each(window, "x",
           [&](const D& d) { Write(d.padding_low, "_", d.padding_high); });
    }
    if (used(&D::base_dilation)) put(" lhs_dilate=", &D::base_dilation);
    if (used(&D::window_dilation)) put(" rhs_dilate=", &D::window_dilation);
    if (used(&D::reversed)) put(" rhs_reversal=", &D::reversed);
    Put("}");
  }

  // `letters` are the labels of the dimensions `first` and `second`.
  void Labels(std::string_view letters, int64_t first, int64_t second,
              const IntList& spatial) {
    std::string labels;
    const auto place = [&](int64_t dimension, char label) {
      if (dimension < 0 || dimension >= kMaxRank) return;
      if (dimension >= std::ssize(labels)) labels.resize(dimension + 1, '?');
      labels[dimension] = label;
    };
    place(first, letters[0]);
    place(second, letters[1]);
    char digit = '0';
    for (const int64_t dimension : spatial) place(dimension, digit++);
    out_ += labels;
  }

  void Put(const ConvolutionDimensions& d) {
    Labels("bf", d.input_batch, d.input_feature, d.input_spatial);
    Put("_");
    Labels("io", d.kernel_input_feature, d.kernel_output_feature,
           d.kernel_spatial);
    Put("->");
    Labels("bf", d.output_batch, d.output_feature, d.output_spatial);
  }

  template <typename Record>
  void Fields(const Record& record, bool omit_defaults) {
    const char* separator = "";
    Put("{");
    VisitFields(record, [&]<typename T>(const char* name, const T& value) {
      if (omit_defaults && value == T()) return;
      Write(separator, name, "=", value);
      separator = " ";
    });
    Put("}");
  }

  void Put(const OpMetadata& metadata) { Fields(metadata, true); }
  void Put(const StackFrameTables::Location& location) {
    Fields(location, false);
  }
  void Put(StackFrameTables::Frame frame) {
    ++frame.parent_frame_id;  // As XLA writes it.
    Fields(frame, false);
  }

  void OriginTree(const OriginalValue& origin) {
    switch (origin.kind) {
      case OriginalValue::Kind::kUnknown:
        return Put("{}");
      case OriginalValue::Kind::kSyntheticCall:
        return Put("[synthetic_call]");
      case OriginalValue::Kind::kArray:
        Write("{", origin.instruction);
        if (!origin.index.empty()) Write(" ", origin.index);
        return Put("}");
      case OriginalValue::Kind::kTuple:
        Put("(");
        Each(origin.elements, ", ",
             [this](const OriginalValue& element) { OriginTree(element); });
        return Put(")");
    }
  }

  void Put(const OriginalValue& origin) {
    Put("{");
    OriginTree(origin);
    if (origin.call_hierarchy) Write(",[", *origin.call_hierarchy, "]");
    Put("}");
  }

  void Ints(const char* open, const IntList& values, const char* close) {
    Put(open);
    Join(values, ",");
    Put(close);
  }

  void DeviceOrder(const DeviceArray& array) {
    if (array.iota_dimensions.empty()) return Join(array.devices, ",");
    Ints("[", array.iota_dimensions, "]");
    const int64_t rank = std::ssize(array.iota_dimensions);
    if (rank == 1) return;
    Ints("T(",
         array.iota_permutation.empty() ? Sequence(rank)
                                        : array.iota_permutation,
         ")");
  }

  void Put(const DeviceArray& array) {
    Ints("[", array.dimensions, array.iota_dimensions.empty() ? "]" : "]<=");
    DeviceOrder(array);
  }

  void AxisName(const Mesh& mesh, int64_t index) {
    absl::StrAppend(&out_, "'", absl::CEscape(mesh.axis_names[index]), "'");
  }

  static bool IsMaximal(const Mesh& mesh) {
    return mesh.axis_names.empty() && !mesh.devices.devices.empty();
  }

  void Put(const Mesh& mesh) {
    const DeviceArray& array = mesh.devices;
    if (IsMaximal(mesh))
      return Write("maximal_mesh[device_id=", array.devices[0], "]");
    Put("mesh[");
    Each(Sequence(std::ssize(mesh.axis_names)), ",", [&](int64_t i) {
      AxisName(mesh, i);
      Write("=", array.dimensions[i]);
    });
    Put("]");
    if (array.devices.empty() && array.iota_dimensions.empty()) return;
    Put(", device_ids=(");
    DeviceOrder(array);
    Put(")");
  }

  void Axes(const Mesh& mesh, const std::vector<MeshAxis>& axes,
            bool open = false) {
    Put("{");
    Each(axes, ",", [&](const MeshAxis& axis) {
      AxisName(mesh, axis.index);
      if (axis.size != 0) Write(":(", axis.pre_size, ")", axis.size);
    });
    if (open) Put(axes.empty() ? "?" : ",?");
    Put("}");
  }

  void Put(const ReplicaGroups& groups) {
    if (groups.form == ReplicaGroups::Form::kList) return Put(groups.groups);
    if (groups.form == ReplicaGroups::Form::kIota) return Put(groups.iota);
    Write(groups.mesh, " ");
    Axes(groups.mesh, groups.axes);
  }

  void Put(const NamedSharding& named) {
    Put(named.mesh);
    if (IsMaximal(named.mesh)) return;
    if (named == NamedSharding{.mesh = named.mesh}) return Put(", replicated");
    Put(", [");
    Each(named.dimensions, ", ",
         [&](const NamedSharding::Dimension& dimension) {
           Axes(named.mesh, dimension.axes, dimension.open);
         });
    Put("]");
    const auto put = [&](const char* key, const std::vector<MeshAxis>& axes) {
      if (axes.empty()) return;
      Put(key);
      if (&axes == &named.unreduced &&
          named.reduction != NamedSharding::Reduction::kSum) {
        Put(named.reduction);
      }
      Axes(named.mesh, axes);
    };
    put(", replicated=", named.replicated);
    put(", unreduced=", named.unreduced);
    put(", manual=", named.manual);
  }

  void Put(const Sharding& sharding) {
    if (sharding.kind == Sharding::Kind::kTuple) return Put(sharding.elements);
    Write("{", sharding.kind);
    if (sharding.named) Put(*sharding.named);
    if (sharding.kind == Sharding::Kind::kMaximal)
      Write(" device=", sharding.device);
    if (sharding.kind == Sharding::Kind::kTiled)
      Write("devices=", sharding.tiles);
    if (sharding.last_tile_dim_replicate) Put(" last_tile_dim_replicate");
    if (!sharding.last_tile_dims.empty())
      Write(" last_tile_dims=", sharding.last_tile_dims);
    if (sharding.group != Sharding::Group::kNone) {
      Write(sharding.group == Sharding::Group::kShardAs ? " shard_as "
                                                        : " shard_like ",
            sharding.group_id);
    }
    if (!sharding.metadata.empty())
      Put(sharding.named ? ", metadata=" : " metadata=");
    if (sharding.metadata.size() == 1) Put(sharding.metadata[0]);
    if (sharding.metadata.size() > 1) Put(sharding.metadata);
    Put("}");
  }

  void Put(const Domain& domain) {
    Write("{kind=\"sharding\", entry=", domain.entry, ", exit=", domain.exit,
          "}");
  }

  // Only a proto can hold a key that needs quotes.
  void Key(const std::string& key) {
    if (key == SanitizeName(key)) {
      out_ += key;
    } else {
      Put(key);
    }
    Put("=");
  }

  void Put(const FrontendAttributes& attributes) {
    Put("{");
    Each(attributes, ",", [this](const FrontendAttributes::value_type& entry) {
      Key(entry.first);
      StringOrDictionary(entry.second);
    });
    Put("}");
  }

  void Put(const Statistics& statistics) {
    Write("{visualizing_index=", statistics.visualizing_index);
    for (const auto& [name, value] : statistics.values) {
      Put(",");
      name == "visualizing_index" ? Write(name, "=") : Key(name);
      Put(value);
    }
    Put("}");
  }

  void Put(const ResultAccuracy& accuracy) {
    if (accuracy.kind == ResultAccuracy::Kind::kTolerance) {
      Write("{tolerance={atol=", accuracy.atol, ",rtol=", accuracy.rtol,
            ",ulps=", accuracy.ulps, "}}");
    } else {
      Write("{mode=",
            accuracy.kind == ResultAccuracy::Kind::kHighest ? "highest"
                                                            : "default",
            "}");
    }
  }

  void Put(const SparsityConfig::Operand& operand) {
    Write("{sparsity=", operand.non_zero, "x", operand.block_size,
          " dimension=", operand.dimension, " stride=", operand.stride);
    if (operand.indices != 0) Write(" idx=", operand.indices);
    Put("}");
  }

  void Put(const BlockScalingConfig::Operand& operand) {
    Write("{scale_idx=", operand.scales);
    if (operand.zero_points) Write(" zero_idx=", *operand.zero_points);
    const auto put = [&](const char* key, const IntList& sizes) {
      if (!sizes.empty()) Put(key);
      Join(sizes, "x");
    };
    put(" strides=", operand.strides);
    put(" steps=", operand.steps);
    put(" block_sizes=", operand.block_sizes);
    if (!operand.scale_subdimensions.empty())
      Write(" scale_subdimensions=", operand.scale_subdimensions);
    Put("}");
  }

  void Put(const SparsityConfig& config) { Sides(config); }
  void Put(const BlockScalingConfig& config) { Sides(config); }

  void Sides(const auto& config) {
    Put("{");
    if (config.lhs) Write("lhs=", *config.lhs);
    if (config.rhs) Write(config.lhs ? " rhs=" : "rhs=", *config.rhs);
    Put("}");
  }

  void Put(const OutputOperandAlias& alias) {
    Write(alias.output_index, ": (", alias.operand, ", ", alias.operand_index,
          ")");
  }

  void Put(const InputOutputAlias& alias) {
    Write(alias.output_index, ": (", alias.parameter, ", ",
          alias.parameter_index,
          alias.must_alias ? ", must-alias)" : ", may-alias)");
  }

  void Put(const BufferDonor& donor) {
    Write("(", donor.parameter, ", ", donor.parameter_index, ")");
  }

  Layouts layouts_;
  std::string& out_;
};

}  // namespace

void AppendShape(const Shape& shape, Layouts layouts, std::string& out) {
  if (shape.IsTuple()) {
    out += '(';
    for (int64_t i = 0; i < shape.tuple_size(); ++i) {
      if (i > 0) out += ", ";
      AppendShape(shape.tuple_shape(i), layouts, out);
    }
    out += ')';
  } else if (IsBuffer(shape)) {
    Shape array = shape;
    SetIsBuffer(array, false);
    out += "b(";
    AppendShape(array, layouts, out);
    out += ')';
  } else {
    const Layout* layout = shape.layout();
    const bool unusual = layout != nullptr &&
                         (layout->details != nullptr || !layout->IsRowMajor());
    out += shape.ToString(layouts == Layouts::kAll ||
                          (layouts == Layouts::kUnusual && unusual));
  }
}

void AppendAttributeValue(const AttributeSpec& spec,
                          const AttributeMap& attributes, Layouts layouts,
                          std::string& out) {
  ValueWriter writer(layouts, out);
  if (spec.id == &attr::kBackendConfig) {
    writer.StringOrDictionary(attributes.Get(attr::kBackendConfig));
  } else {
    std::visit([&](const auto* key) { writer.Write(attributes.Get(*key)); },
               spec.key);
  }
}

void AppendStackFrames(const StackFrameTables& tables, std::string& out) {
  if (tables == StackFrameTables()) return;
  ValueWriter writer(Layouts::kAll, out);
  writer.Table("FileNames", tables.file_names);
  writer.Table("FunctionNames", tables.function_names);
  writer.Table("FileLocations", tables.locations);
  writer.Table("StackFrames", tables.frames);
}

}  // namespace xla_lite
