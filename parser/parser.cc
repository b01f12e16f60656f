#include "parser/parser.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "parser/attribute_parser.h"
#include "parser/debris.h"
#include "parser/module_parser.h"
#include "parser/scanner.h"
#include "parser/value_parser.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/support/float_mode.h"
#include "xla_lite/support/limits.h"
#include "xla_lite/support/text_encoding.h"

namespace xla_lite {

namespace {

// For text that failed to parse: what it is instead of HLO, if that is plain.
std::string_view RecognizeOtherFormat(const SourceFile& file) {
  const std::string_view text = file.text;
  const Scanner s(file);
  if (s.PeekWord() == "HloModule") return "";
  if (s.AtEnd()) return "there is no HLO here: the text is empty";
  if (text.starts_with("ML\xefR") || absl::StrContains(text, "func.func") ||
      absl::StrContains(text, "= stablehlo.")) {
    return "this is StableHLO, not HLO; LoadModule and ReadStableHlo read a "
           "whole module of it";
  }
  if (std::ranges::any_of(text.substr(0, 256), [](unsigned char c) {
        return c < '\t' || (c > '\r' && c < ' ');
      })) {
    return "this is binary data, not HLO text; the name of an HloModuleProto "
           "or HloProto file must end in .pb";
  }
  if (text.starts_with("name: ") || text.starts_with("hlo_module {")) {
    return "this is a proto in protobuf's text format, not HLO text; its "
           "file's name must end in .pbtxt";
  }
  return "";
}

template <typename Read>
absl::StatusOr<std::invoke_result_t<Read, Scanner&>> ParseValue(
    std::string_view text, const Read& read) {
  const DefaultFloatMode float_mode;
  const SourceFile file{"<string>", DecodeText(text)};
  Scanner s(file);
  auto value = read(s);
  if (!s.AtEnd()) s.FailExpected("the end of the text");
  if (!s.ok()) return s.status();
  return value;
}

template <typename T>
absl::StatusOr<T> ParseAttribute(std::string_view text,
                                 const AttributeKey<T>& key) {
  return ParseValue(text, [&](Scanner& s) -> T {
    AttributeMap attributes;
    ReadAttributeValue(s, key, attributes);
    return attributes.Get(key);
  });
}

}  // namespace

absl::StatusOr<std::unique_ptr<HloModule>> ParseModule(
    std::string_view text, std::string_view file_name) {
  if (std::ssize(text) > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        FormatError({std::string(file_name), ""}, {},
                    "a module's text must be under 2 GiB"));
  }
  const DefaultFloatMode float_mode;
  const auto file = std::make_shared<const SourceFile>(
      SourceFile{std::string(file_name), BlankLogDebris(DecodeText(text))});
  Scanner s(*file);
  std::unique_ptr<HloModule> module = ReadModule(s);
  if (s.ok()) {
    module->set_source(file);
    return module;
  }
  const std::string_view other = RecognizeOtherFormat(*file);
  if (other.empty()) return NameDebris(*file, s.status());
  return absl::InvalidArgumentError(
      FormatError({file->name, ""}, {1, 1}, other));
}

absl::StatusOr<Shape> ParseShape(std::string_view text) {
  return ParseValue(text, ReadShape);
}

absl::StatusOr<Layout> ParseLayout(std::string_view text) {
  return ParseValue(text, ReadLayout);
}

absl::StatusOr<Literal> ParseLiteral(std::string_view text) {
  return ParseValue(text, ReadTypedLiteral);
}

absl::StatusOr<Literal> ParseLiteral(std::string_view text,
                                     const Shape& shape) {
  return ParseValue(text,
                    [&](Scanner& s) { return ReadWholeLiteral(s, shape); });
}

absl::StatusOr<Window> ParseWindow(std::string_view text) {
  return ParseValue(text, [](Scanner& s) {
    const bool braced = s.Accept('{');
    Window window = ReadWindowFields(s);
    if (braced) s.Expect('}');
    return window;
  });
}

absl::StatusOr<Padding> ParsePadding(std::string_view text) {
  return ParseAttribute(text, attr::kPadding);
}

absl::StatusOr<ConvolutionDimensions> ParseDimLabels(std::string_view text) {
  return ParseAttribute(text, attr::kDimLabels);
}

absl::StatusOr<Sharding> ParseSharding(std::string_view text) {
  return ParseAttribute(text, attr::kSharding);
}

absl::StatusOr<ReplicaGroups> ParseReplicaGroups(std::string_view text) {
  return ParseAttribute(text, attr::kReplicaGroups);
}

}  // namespace xla_lite
