#include "parser/attribute_parser.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "parser/scanner.h"
#include "parser/value_parser.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/record_fields.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/support/limits.h"
#include "xla_lite/support/suggestion.h"

namespace xla_lite {

namespace {

// Has a Read for every type of AnyAttributeKey.
class ValueReader {
 public:
  explicit ValueReader(Scanner& s) : s_(s) {}

  void Read(bool& value) { value = Choice({"false", "true"}) == 1; }
  void Read(int64_t& value) { value = s_.Integer(); }
  void Read(float& value) { value = static_cast<float>(s_.Double()); }
  void Read(double& value) { value = s_.Double(); }
  void Read(std::string& text) {
    text = s_.Peek() == '{' ? std::string(s_.Braced()) : s_.String();
  }
  void Read(VerbatimText& verbatim) { verbatim.text = s_.Braced(); }
  void Read(Shape& shape) { shape = ReadShape(s_); }
  void Read(Literal& literal) { literal = ReadTypedLiteral(s_); }

  template <typename Enum>
    requires std::is_enum_v<Enum>
  void Read(Enum& value) {
    value = static_cast<Enum>(Choice(EnumNames(value)));
  }

  template <typename T>
  void Read(std::vector<T>& items) {
    s_.List('{', '}', [&] { Read(items.emplace_back()); });
  }

  // A lone flag stands for a list of one.
  void Read(BoolList& flags) {
    const auto read = [&] { flags.push_back(Choice({"false", "true"}) == 1); };
    s_.Peek() == '{' ? s_.List('{', '}', read) : read();
  }

  void Read(ProgramShape& program) {
    s_.Expect('{');
    s_.List('(', ')', [&] { program.parameters.push_back(ReadShape(s_)); });
    s_.Expect("->");
    Read(program.result);
    s_.Expect('}');
  }

  void Read(SliceDimension& range) {
    ReadAll('[', range.start, ':', range.limit);
    if (s_.Accept(':')) Read(range.stride);
    s_.Expect(']');
  }

  void Read(Padding& padding) {
    if (s_.Peek() != '-' && !absl::ascii_isdigit(s_.Peek()))
      return;  // A scalar's.
    do {
      PaddingDimension& d = padding.emplace_back();
      ReadAll(d.low, '_', d.high);
      if (AcceptSeparator('_')) Read(d.interior);
    } while (AcceptSeparator('x'));
  }

  void WindowFields(Window& window) {
    const size_t start = s_.position();
    bool has_size = false;
    BareFields(
        "a window",
        {"size", "stride", "pad", "lhs_dilate", "rhs_dilate", "rhs_reversal"},
        [&](std::string_view key) {
          const size_t field_start = s_.position();
          size_t count = 0;
          const size_t known = window.size();
          do {
            if (count == window.size()) window.emplace_back();
            WindowField(key, window[count++]);
          } while (AcceptSeparator('x'));
          if (known != 0 && count != known) {
            s_.FailAt(field_start,
                      absl::StrCat("the window has ", known,
                                   " dimensions, but '", key, "' has ", count));
          }
          has_size |= key == "size";
        });
    if (!window.empty() && !has_size)
      s_.FailAt(start, "a window needs the field 'size'");
  }

  void Read(Window& window) {
    s_.Expect('{');
    WindowFields(window);
    s_.Expect('}');
  }

  void Read(ConvolutionDimensions& d) {
    const size_t start = s_.position();
    Labels("bf", d.input_batch, d.input_feature, d.input_spatial);
    s_.Expect('_');
    Labels("io", d.kernel_input_feature, d.kernel_output_feature,
           d.kernel_spatial);
    s_.Expect("->");
    Labels("bf", d.output_batch, d.output_feature, d.output_spatial);
    if (d.kernel_spatial.size() != d.input_spatial.size() ||
        d.output_spatial.size() != d.input_spatial.size()) {
      s_.FailAt(start,
                "input, kernel and output must have the same number of spatial "
                "dimensions");
    }
  }

  void Read(OpMetadata& metadata) { Record("metadata", metadata); }
  void Read(StackFrameTables::Location& location) {
    Record("a file location", location);
  }
  void Read(StackFrameTables::Frame& frame) {
    Record("a stack frame", frame);
    // XLA writes one more than the id.
    frame.parent_frame_id = std::max<int64_t>(frame.parent_frame_id, 1) - 1;
  }

  template <typename Row>
  void Table(std::string_view title, std::vector<Row>& rows) {
    s_.ExpectWord(title);
    while (absl::ascii_isdigit(s_.Peek())) {
      const size_t start = s_.position();
      if (s_.Integer() != std::ssize(rows) + 1) {
        s_.FailAt(start, absl::StrCat("expected row ", rows.size() + 1, " of ",
                                      title));
      }
      Read(rows.emplace_back());
    }
  }

  void Read(OriginalValue& origin) {
    s_.Expect('{');
    if (s_.Accept('[')) {
      origin.kind = OriginalValue::Kind::kSyntheticCall;
      s_.ExpectWord("synthetic_call");
      s_.Expect(']');
    } else if (s_.Peek() != '}') {
      OriginTree(origin);
    }
    if (s_.Accept(',')) ReadAll('[', origin.call_hierarchy.emplace(), ']');
    s_.Expect('}');
  }

  void Read(ReplicaGroups& groups) {
    const size_t start = s_.position();
    if (s_.Peek() == '{') return Read(groups.groups);
    if (s_.Peek() == '[') {
      groups.form = ReplicaGroups::Form::kIota;
      Read(groups.iota);
    } else {
      groups.form = ReplicaGroups::Form::kMesh;
      Read(groups.mesh);
      Axes(groups.mesh, groups.axes);
    }
    if (s_.ok()) s_.CheckAt(start, CheckReplicaGroups(groups));
  }

  void Read(Sharding& sharding) {
    const char next = s_.PeekAfter(1);
    if (next != '{' && next != '}') return LeafSharding(sharding);
    sharding.kind = Sharding::Kind::kTuple;
    s_.List('{', '}', [&] { LeafSharding(sharding.elements.emplace_back()); });
  }

  void Read(Domain& domain) {
    Fields("a domain", {"kind", "entry", "exit"}, [&](std::string_view key) {
      if (key != "kind")
        return Read(key == "entry" ? domain.entry : domain.exit);
      const size_t start = s_.position();
      if (s_.String() != "sharding")
        s_.FailAt(start, "the only kind of domain is \"sharding\"");
    });
  }

  void Read(FrontendAttributes& attributes) {
    s_.List('{', '}',
            [&] { Read(attributes.emplace_back(FreeKey(), "").second); });
    SortByKey(attributes);
  }

  void Read(Statistics& statistics) {
    s_.List('{', '}', [&] {
      if (s_.AcceptWord("visualizing_index"))
        return ReadAll('=', statistics.visualizing_index);
      std::string key = FreeKey();
      statistics.values.emplace_back(std::move(key), s_.Double());
    });
  }

  void Read(ResultAccuracy& accuracy) {
    Fields("result_accuracy", {"mode", "tolerance"}, [&](std::string_view key) {
      if (key == "mode") {
        accuracy = {.kind = static_cast<ResultAccuracy::Kind>(
                        Choice({"default", "highest"}))};
        return;
      }
      accuracy.kind = ResultAccuracy::Kind::kTolerance;
      Fields("a tolerance", {"atol", "rtol", "ulps"},
             [&](std::string_view bound) {
               if (bound == "ulps") return Read(accuracy.ulps);
               Read(bound == "atol" ? accuracy.atol : accuracy.rtol);
             });
    });
  }

  void Read(SparsityConfig& config) {
    Fields("sparsity_config", {"lhs", "rhs"}, [&](std::string_view side) {
      SparsityConfig::Operand& operand =
          (side == "lhs" ? config.lhs : config.rhs).emplace();
      Fields(side, {"sparsity", "dimension", "stride", "idx"},
             [&](std::string_view key) {
               if (key == "sparsity")
                 return ReadAll(operand.non_zero, 'x', operand.block_size);
               if (key == "idx") return Read(operand.indices);
               Read(key == "dimension" ? operand.dimension : operand.stride);
             });
    });
  }

  void Read(BlockScalingConfig& config) {
    Fields("block_scaling_config", {"lhs", "rhs"}, [&](std::string_view side) {
      BlockScalingConfig::Operand& operand =
          (side == "lhs" ? config.lhs : config.rhs).emplace();
      Fields(side,
             {"scale_idx", "zero_idx", "strides", "steps", "block_sizes",
              "scale_subdimensions"},
             [&](std::string_view key) {
               if (key == "scale_idx") return Read(operand.scales);
               if (key == "zero_idx")
                 return Read(operand.zero_points.emplace());
               if (key == "scale_subdimensions")
                 return Read(operand.scale_subdimensions);
               IntList& sizes = key == "strides" ? operand.strides
                                : key == "steps" ? operand.steps
                                                 : operand.block_sizes;
               do {
                 Read(sizes.emplace_back());
               } while (AcceptSeparator('x'));
             });
    });
  }

  void Read(OutputOperandAlias& alias) {
    ReadAll(alias.output_index, ':', '(', alias.operand, ',',
            alias.operand_index, ')');
  }

  void Read(InputOutputAlias& alias) {
    ReadAll(alias.output_index, ':', '(', alias.parameter, ',',
            alias.parameter_index);
    if (s_.Accept(','))
      alias.must_alias = Choice({"may-alias", "must-alias"}) == 1;
    s_.Expect(')');
  }

  void Read(BufferDonor& donor) {
    ReadAll('(', donor.parameter, ',', donor.parameter_index, ')');
  }

 private:
  using ReadField = absl::FunctionRef<void(std::string_view key)>;

  // Reads values, and expects the characters between them.
  void Read(char c) { s_.Expect(c); }
  template <typename... Parts>
  void ReadAll(Parts&&... parts) {
    (Read(parts), ...);
  }

  // The separators of `1_2x3_4` could also start the next instruction's name.
  bool AcceptSeparator(char separator) {
    return s_.Touching() && s_.Accept(separator);
  }

  // The position in `names` of the next word, in any case.
  int Choice(NameList names) {
    const std::string_view word = s_.PeekWord();
    for (int i = 0; i < std::ssize(names) && !word.empty(); ++i) {
      if (!absl::EqualsIgnoreCase(word, names[i])) continue;
      s_.Advance(word.size());
      return i;
    }
    std::string choices;
    for (const std::string_view name : names) {
      if (!name.empty())
        absl::StrAppend(&choices, choices.empty() ? "one of " : ", ", name);
    }
    s_.FailExpected(choices);
    return 0;
  }

  // Reads `key=value`s, with or without commas, up to a brace or the end.
  void BareFields(std::string_view owner, NameList keys, ReadField read) {
    uint64_t seen = 0;
    while (!s_.AtEnd() && s_.Peek() != '}') {
      const size_t start = s_.position();
      const std::string_view key = s_.Word("a field or '}'");
      const int64_t index = std::ranges::find(keys, key) - keys.begin();
      if (index == std::ssize(keys))
        return FailUnknownKey(s_, start, owner, "field", key, keys);
      if ((seen >> index & 1) != 0)
        s_.FailAt(start, absl::StrCat("the field '", key, "' is given twice"));
      seen |= uint64_t{1} << index;
      s_.Expect('=');
      read(key);
      s_.Accept(',');
    }
  }

  void Fields(std::string_view owner, NameList keys, ReadField read) {
    s_.Expect('{');
    BareFields(owner, keys, read);
    s_.Expect('}');
  }

  template <typename T>
  void Record(std::string_view owner, T& record) {
    static const auto* const keys = [&] {
      auto* names = new std::vector<std::string_view>;
      VisitFields(record, [&](std::string_view name, const auto&) {
        names->push_back(name);
      });
      return names;
    }();
    Fields(owner, *keys, [&](std::string_view key) {
      VisitFields(record, [&](std::string_view name, auto& field) {
        if (name == key) Read(field);
      });
    });
  }

  // A key of the user's choosing, and its `=`.
  std::string FreeKey() {
    std::string key =
        s_.Peek() == '"' ? s_.String() : std::string(s_.Word("a key"));
    s_.Expect('=');
    return key;
  }

  void WindowField(std::string_view key, WindowDimension& d) {
    if (key == "size") Read(d.size);
    if (key == "stride") Read(d.stride);
    if (key == "pad") ReadAll(d.padding_low, '_', d.padding_high);
    if (key == "lhs_dilate") Read(d.base_dilation);
    if (key == "rhs_dilate") Read(d.window_dilation);
    if (key == "rhs_reversal") d.reversed = s_.Integer() != 0;
  }

  // `letters` are the labels of the dimensions `first` and `second`.
  void Labels(std::string_view letters, int64_t& first, int64_t& second,
              IntList& spatial) {
    const size_t start = s_.position();
    std::string_view labels = s_.rest();
    labels = labels.substr(
        0, labels.find_first_not_of("0123456789?abcdefghijklmnopqrstuvwxyz"));
    if (labels.empty())
      return s_.FailExpected("dimension labels such as b01f_01io->b01f");
    const auto find = [&](char label) {
      return static_cast<int64_t>(labels.find(label));
    };
    first = find(letters[0]);
    second = find(letters[1]);
    for (char digit = '0'; digit <= '9' && find(digit) >= 0; ++digit)
      spatial.push_back(find(digit));
    if (first < 0 || second < 0 || std::ssize(labels) > kMaxRank ||
        std::ssize(labels) - std::ranges::count(labels, '?') !=
            std::ssize(spatial) + 2) {
      s_.FailAt(
          start,
          absl::StrCat("the labels '", labels, "' must have '",
                       letters.substr(0, 1), "', '", letters.substr(1),
                       "' and the spatial dimensions from 0 up, once each"));
    }
    s_.Advance(labels.size());
  }

  void OriginTree(OriginalValue& origin) {
    const Scanner::Nested nested(s_);
    if (s_.Peek() == '(') {
      origin.kind = OriginalValue::Kind::kTuple;
      return s_.List('(', ')',
                     [&] { OriginTree(origin.elements.emplace_back()); });
    }
    s_.Expect('{');
    if (s_.Accept('}')) return;
    origin.kind = OriginalValue::Kind::kArray;
    origin.instruction = s_.String();
    if (s_.Peek() == '{') Read(origin.index);
    s_.Expect('}');
  }

  void DeviceOrder(DeviceArray& array) {
    if (s_.Peek() == '[') {
      array.iota_dimensions = ReadIntegers(s_, '[', ']');
      if (s_.PeekAfter(1) == '(' && s_.AcceptWord("T"))
        array.iota_permutation = ReadIntegers(s_, '(', ')');
      if (array.iota_permutation == Sequence(std::ssize(array.iota_dimensions)))
        array.iota_permutation.clear();
      return;
    }
    do {
      array.devices.push_back(s_.Integer());
    } while (s_.Accept(','));
  }

  void Read(DeviceArray& array) {
    array.dimensions = ReadIntegers(s_, '[', ']');
    if (s_.Peek() == '<') s_.Expect("<=");
    DeviceOrder(array);
  }

  void Read(Mesh& mesh) {
    if (Choice({"mesh", "maximal_mesh"}) == 1) {
      s_.Expect('[');
      s_.ExpectWord("device_id");
      return ReadAll('=', mesh.devices.devices.emplace_back(), ']');
    }
    s_.List('[', ']', [&] {
      ReadAll(mesh.axis_names.emplace_back(), '=',
              mesh.devices.dimensions.emplace_back());
    });
    if (s_.Peek() != ',' || s_.PeekAfter(1) != 'd') return;
    s_.Expect(',');
    s_.ExpectWord("device_ids");
    ReadAll('=', '(');
    DeviceOrder(mesh.devices);
    s_.Expect(')');
  }

  // Returns whether the list has a `?`.
  bool Axes(const Mesh& mesh, std::vector<MeshAxis>& axes) {
    bool open = false;
    s_.List('{', '}', [&] {
      if (s_.Accept('?')) {
        open = true;
        return;
      }
      const size_t start = s_.position();
      const std::string name = s_.String();
      MeshAxis& axis = axes.emplace_back();
      axis.index =
          std::ranges::find(mesh.axis_names, name) - mesh.axis_names.begin();
      if (axis.index == std::ssize(mesh.axis_names) &&
          !absl::SimpleAtoi(name, &axis.index)) {
        s_.FailAt(start, absl::StrCat("the mesh has no axis '", name, "'"));
      }
      if (s_.Accept(':')) ReadAll('(', axis.pre_size, ')', axis.size);
    });
    return open;
  }

  void ShardingMetadata(Sharding& sharding) {
    s_.Expect('=');
    if (s_.PeekAfter(1) == '{') return Read(sharding.metadata);
    Read(sharding.metadata.emplace_back());
  }

  void NamedShardingPart(Sharding& sharding, NamedSharding& named) {
    if (s_.Peek() == '[') {
      return s_.List('[', ']', [&] {
        NamedSharding::Dimension& dimension = named.dimensions.emplace_back();
        dimension.open = Axes(named.mesh, dimension.axes);
      });
    }
    if (s_.AcceptWord("metadata")) return ShardingMetadata(sharding);
    std::vector<MeshAxis>* const lists[] = {&named.replicated, &named.unreduced,
                                            &named.manual};
    std::vector<MeshAxis>& axes =
        *lists[Choice({"replicated", "unreduced", "manual"})];
    if (s_.Accept('=') && &axes == &named.unreduced && s_.Peek() != '{')
      Read(named.reduction);
    if (s_.Peek() == '{') {
      Axes(named.mesh, axes);
    } else if (&axes != &named.replicated) {  // Alone, it means all axes.
      for (int64_t i = 0; i < std::ssize(named.mesh.axis_names); ++i)
        axes.push_back({i});
    }
  }

  // Returns whether the part says which kind of sharding this is.
  bool ShardingPart(Sharding& sharding) {
    if (s_.AcceptWord("devices")) {
      sharding.kind = Sharding::Kind::kTiled;
      ReadAll('=', sharding.tiles);
      return true;
    }
    if (s_.AcceptWord("last_tile_dim_replicate")) {
      sharding.last_tile_dim_replicate = true;
    } else if (s_.AcceptWord("last_tile_dims")) {
      ReadAll('=', sharding.last_tile_dims);
    } else if (s_.AcceptWord("metadata")) {
      ShardingMetadata(sharding);
    } else if (s_.PeekWord().starts_with("shard_")) {
      sharding.group =
          static_cast<Sharding::Group>(Choice({"", "shard_as", "shard_like"}));
      Read(sharding.group_id);
    } else {
      Read(sharding.kind);
      if (sharding.kind == Sharding::Kind::kMaximal) {
        s_.ExpectWord("device");
        ReadAll('=', sharding.device);
      }
      return true;
    }
    return false;
  }

  void LeafSharding(Sharding& sharding) {
    const size_t start = s_.position();
    s_.Expect('{');
    if (s_.PeekWord().ends_with("mesh")) {
      sharding.kind = Sharding::Kind::kNamed;
      NamedSharding& named = sharding.named.emplace();
      Read(named.mesh);
      while (!s_.AtEnd() && s_.Peek() != '}') {
        s_.Accept(',');
        NamedShardingPart(sharding, named);
      }
    } else {
      int kinds = 0;
      while (!s_.AtEnd() && s_.Peek() != '}')
        kinds += ShardingPart(sharding) ? 1 : 0;
      if (kinds != 1) {
        s_.FailAt(start,
                  "a sharding needs exactly one of replicated, maximal, "
                  "manual, unknown, unreduced and devices");
      }
    }
    s_.Expect('}');
    if (s_.ok()) s_.CheckAt(start, CheckSharding(sharding));
  }

  Scanner& s_;
};

}  // namespace

void ReadAttributeValue(Scanner& s, const AttributeSpec& spec,
                        AttributeMap& attributes) {
  std::visit(
      [&]<typename T>(const AttributeKey<T>* key) {
        T value = T();
        ValueReader(s).Read(value);
        attributes.Set(*key, std::move(value));
      },
      spec.key);
}

Window ReadWindowFields(Scanner& s) {
  Window window;
  ValueReader(s).WindowFields(window);
  return window;
}

StackFrameTables ReadStackFrameTables(Scanner& s) {
  StackFrameTables tables;
  const std::string_view word = s.PeekWord();
  if (word != "FileNames" || s.PeekAfter(word.size()) == '{') return tables;
  ValueReader reader(s);
  reader.Table("FileNames", tables.file_names);
  reader.Table("FunctionNames", tables.function_names);
  reader.Table("FileLocations", tables.locations);
  reader.Table("StackFrames", tables.frames);
  return tables;
}

void FailUnknownKey(Scanner& s, size_t position, std::string_view owner,
                    std::string_view noun, std::string_view key,
                    absl::Span<const std::string_view> known) {
  s.FailAt(position, absl::StrCat(owner, " has no ", noun, " '", key, "'",
                                  DidYouMean(key, known)));
}

}  // namespace xla_lite
