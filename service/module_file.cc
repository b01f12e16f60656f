#include "service/module_file.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "service/format/saved_file.h"
#include "stablehlo/stablehlo.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/support/files.h"

namespace xla_lite {
namespace {

using enum ModuleFormat;

// A binary proto starts with the tag of field 1, which is a line feed, and has
// control characters soon after, as no text does.
ModuleFormat FormatOfStream(std::string_view contents) {
  if (saved::IsSavedExecutable(contents)) return kSavedExecutable;
  if (IsStableHlo(contents)) return kStableHlo;
  if (contents.starts_with("name: \"") ||
      contents.starts_with("hlo_module {\n  name: \""))
    return kTextProto;
  constexpr char kTagOfEntryName = 2 << 3 | 2;
  return contents.starts_with('\n') &&
                 contents.substr(0, 4096).find(kTagOfEntryName) != contents.npos
             ? kBinaryProto
             : kText;
}

}  // namespace

ModuleFormat FormatOfPath(std::string_view path) {
  constexpr std::pair<std::string_view, ModuleFormat> kExtensions[] = {
      {".pb", kBinaryProto},      {".binpb", kBinaryProto},
      {".pbtxt", kTextProto},     {".txtpb", kTextProto},
      {".textproto", kTextProto}, {".mlir", kStableHlo},
      {".mlirbc", kStableHlo},    {".xlx", kSavedExecutable}};
  for (const auto& [extension, format] : kExtensions) {
    if (HasExtension(path, extension)) return format;
  }
  return kText;
}

absl::StatusOr<std::unique_ptr<HloModule>> ParseModuleFile(
    std::string_view contents, const std::string& path,
    std::optional<ModuleFormat> format) {
  const std::string name = InputName(path);
  const bool is_stream = path == "-" || path.starts_with("/dev/");
  switch (format.value_or(is_stream ? FormatOfStream(contents)
                                    : FormatOfPath(path))) {
    case kText:
      return ParseHloOrStableHlo(contents, name);
    case kStableHlo:
      return ReadStableHlo(contents, name);
    case kBinaryProto:
      return ModuleFromProto(contents, name);
    case kTextProto:
      return ModuleFromTextProto(contents, name);
    case kSavedExecutable:
      break;
  }
  const absl::StatusOr<saved::File> file = saved::DecodeFile(contents);
  if (file.ok()) return ModuleFromProto(file->source, name);
  return absl::Status(file.status().code(),
                      absl::StrCat(name, ": error: ", file.status().message()));
}

}  // namespace xla_lite
