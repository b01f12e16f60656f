#include "xla_lite/proto/text_format.h"

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "xla_lite/proto/schema.h"

namespace xla_lite {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptorProto;

// hlo.proto has the simplest types that encode like XLA's. Text shows the
// difference, so these tables give the fields XLA's types back.
struct EnumFields {
  std::string_view fields;
  std::string_view values;  // From 0 on, with "-" for a gap.
};

constexpr EnumFields kEnums[] = {
    {"Shape.element_type Layout.index_primitive_type "
     "Layout.pointer_primitive_type",
     "PRIMITIVE_TYPE_INVALID PRED S8 S16 S32 S64 U8 U16 U32 U64 F16 F32 F64 "
     "TUPLE OPAQUE_TYPE C64 BF16 TOKEN C128 F8E5M2 F8E4M3FN S4 U4 "
     "F8E4M3B11FNUZ F8E5M2FNUZ F8E4M3FNUZ S2 U2 F8E4M3 F8E3M4 S1 U1 F4E2M1FN "
     "F8E8M0FNU BUFFER F6E3M2FN F6E2M3FN F8E5M3FNU"},
    {"Layout.dim_level_types",
     "DIM_DENSE DIM_COMPRESSED DIM_SINGLETON DIM_LOOSE_COMPRESSED"},
    {"OpMetadata.profile_type", "INVALID WINDOW FLAG INTEGER"},
    {"Instruction.distribution", "RNG_INVALID RNG_UNIFORM RNG_NORMAL"},
    {"Instruction.fft_type", "FFT IFFT RFFT IRFFT"},
    {"Sharding.type Sharding.last_tile_dims",
     "REPLICATED MAXIMAL TUPLE OTHER MANUAL UNKNOWN UNREDUCED"},
    {"Sharding.shard_group_type", "AS LIKE"},
    {"NamedSharding.reduction_op", "SUM MAX MIN"},
    {"PrecisionConfig.operand_precision", "DEFAULT HIGH HIGHEST"},
    {"PrecisionConfig.algorithm",
     "ALG_UNSET ALG_DOT_ANY_F8_ANY_F8_F32 ALG_DOT_ANY_F8_ANY_F8_F32_FAST_ACCUM "
     "ALG_DOT_F16_F16_F16 ALG_DOT_F16_F16_F32 ALG_DOT_BF16_BF16_BF16 "
     "ALG_DOT_BF16_BF16_F32 ALG_DOT_BF16_BF16_F32_X3 ALG_DOT_BF16_BF16_F32_X6 "
     "ALG_DOT_TF32_TF32_F32 ALG_DOT_TF32_TF32_F32_X3 ALG_DOT_F32_F32_F32 "
     "ALG_DOT_F64_F64_F64 ALG_DOT_BF16_BF16_F32_X9 ALG_DOT_BF16_BF16_FP8X3 "
     "ALG_DOT_BF16_BF16_FP8X4"},
    {"TriangularSolveOptions.transpose_a",
     "TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT"},
    {"Instruction.custom_call_schedule",
     "SCHEDULE_NONE SCHEDULE_LATEST SCHEDULE_EARLIEST"},
    {"Instruction.rng_algorithm", "RNG_DEFAULT RNG_THREE_FRY RNG_PHILOX"},
    {"Instruction.padding_type", "PADDING_INVALID PADDING_VALID PADDING_SAME"},
    {"Instruction.custom_call_api_version",
     "API_VERSION_UNSPECIFIED API_VERSION_ORIGINAL "
     "API_VERSION_STATUS_RETURNING API_VERSION_STATUS_RETURNING_UNIFIED "
     "API_VERSION_TYPED_FFI"},
    {"ResultAccuracy.mode", "DEFAULT HIGHEST"},
    {"Instruction.is_associative",
     "TRI_STATE_UNSPECIFIED TRI_STATE_TRUE TRI_STATE_FALSE"},
    {"Instruction.conv_kind",
     "CONVOLUTION_KIND_UNSET CONVOLUTION_KIND_FPROP CONVOLUTION_KIND_DGRAD "
     "CONVOLUTION_KIND_WGRAD"},
    {"InputOutputAliases.Entry.kind", "UNDEFINED_ALIAS MAY_ALIAS MUST_ALIAS"},
};

constexpr std::pair<std::string_view, Field::Type> kNumberLists[] = {
    {"Literal.preds", Field::TYPE_BOOL}, {"Literal.u64s", Field::TYPE_UINT64},
    {"Literal.f32s", Field::TYPE_FLOAT}, {"Literal.f64s", Field::TYPE_DOUBLE},
    {"Literal.c64s", Field::TYPE_FLOAT}, {"Literal.c128s", Field::TYPE_DOUBLE}};

// A field that hlo.proto lacks is skipped in these messages, where it cannot
// change a result.
constexpr std::string_view kOpenMessages[] = {"HloProto", "HloModuleProto",
                                              "Computation", "OpMetadata"};

template <typename List>
auto& Named(List* list, std::string_view name) {
  return *std::find_if(list->begin(), list->end(),
                       [&](const auto& item) { return item.name() == name; });
}

Field& FieldAt(pb::FileDescriptorProto& file, std::string_view path) {
  const std::vector<std::string_view> names = absl::StrSplit(path, '.');
  pb::DescriptorProto* message = &Named(file.mutable_message_type(), names[0]);
  if (names.size() == 3)
    message = &Named(message->mutable_nested_type(), names[1]);
  return Named(message->mutable_field(), names.back());
}

pb::FileDescriptorProto WithXlasTypes(pb::FileDescriptorProto file) {
  for (const auto& [fields, values] : kEnums) {
    // An enum's values are named in the scope around it, so each gets its own.
    pb::DescriptorProto& scope = *file.add_message_type();
    scope.set_name(absl::StrCat("Scope", file.message_type_size()));
    pb::EnumDescriptorProto& type = *scope.add_enum_type();
    type.set_name("Enum");
    int next = 0;
    for (const std::string_view name : absl::StrSplit(values, ' ')) {
      const int number = next++;
      if (name == "-") continue;
      pb::EnumValueDescriptorProto& value = *type.add_value();
      value.set_name(name);
      value.set_number(number);
    }
    for (const std::string_view path : absl::StrSplit(fields, ' ')) {
      FieldAt(file, path).set_type(Field::TYPE_ENUM);
      FieldAt(file, path).set_type_name(scope.name() + ".Enum");
    }
  }
  for (const auto& [path, type] : kNumberLists) {
    FieldAt(file, path).set_type(type);
    FieldAt(file, path).set_label(Field::LABEL_REPEATED);
  }
  // XLA has a field of this name and another type.
  FieldAt(file, "HloModuleProto.debug_attributes")
      .set_name("own_debug_attributes");
  FieldAt(file, "HloModuleProto.own_debug_attributes").clear_json_name();
  return file;
}

// Keeps the first error.
class Errors final : public pb::io::ErrorCollector {
 public:
  explicit Errors(const SourceFile& file) : file_(file) {}

  void RecordError(int line, int column, std::string_view message) override {
    status_.Update(absl::InvalidArgumentError(
        FormatError(file_, {std::max(line, 0) + 1, column + 1}, message)));
  }

  // Protobuf warns of each field that it skips.
  void RecordWarning(int line, int column, std::string_view message) override {
    if (std::ranges::none_of(kOpenMessages, [&](std::string_view name) {
          return absl::StrContains(message,
                                   absl::StrCat("\"xla_lite.", name, "\""));
        }))
      RecordError(line, column, message);
  }

  const absl::Status& status() const { return status_; }

 private:
  const SourceFile& file_;
  absl::Status status_;
};

// An empty message, with XLA's types. Null if the schema is damaged.
std::unique_ptr<pb::Message> NewMessage(std::string_view type) {
  static auto* const factory = new pb::DynamicMessageFactory;
  static const pb::DescriptorPool* const pool = [] {
    auto* built = new pb::DescriptorPool;
    pb::FileDescriptorSet set;
    if (set.ParseFromArray(HloDescriptors().data(),
                           static_cast<int>(HloDescriptors().size())))
      built->BuildFile(WithXlasTypes(set.file(0)));
    return built;
  }();
  const pb::Descriptor* descriptor = pool->FindMessageTypeByName(type);
  return std::unique_ptr<pb::Message>(
      descriptor == nullptr ? nullptr
                            : factory->GetPrototype(descriptor)->New());
}

}  // namespace

absl::StatusOr<std::string> BytesToTextProto(std::string_view bytes,
                                             std::string_view type) {
  const std::unique_ptr<pb::Message> message = NewMessage(type);
  std::string text;
  if (message != nullptr && message->ParseFromString(bytes) &&
      pb::TextFormat::PrintToString(*message, &text))
    return text;
  return absl::InternalError("cannot write the proto as text");
}

absl::StatusOr<std::string> TextProtoToBytes(
    const SourceFile& file, absl::Span<const std::string_view> types) {
  // Each message skips all fields of the others.
  for (const std::string_view type : types) {
    const std::unique_ptr<pb::Message> message = NewMessage(type);
    if (message == nullptr)
      return absl::InternalError("the schema of HLO's protos is damaged");
    Errors errors(file);
    pb::TextFormat::Parser parser;
    parser.RecordErrorsTo(&errors);
    parser.AllowUnknownField(true);
    parser.SetRecursionLimit(100);
    if (!parser.ParseFromString(file.text, message.get()))
      errors.RecordError(0, 0, "this is not in protobuf's text format");
    if (!errors.status().ok()) return errors.status();
    if (message->ByteSizeLong() > 0) return message->SerializeAsString();
  }
  return absl::InvalidArgumentError(
      FormatError(file, {},
                  absl::StrCat("this is not an ",
                               absl::StrReplaceAll(absl::StrJoin(types, " or "),
                                                   {{"xla_lite.", ""}}),
                               " in protobuf's text format")));
}

}  // namespace xla_lite
