#include "service/format/saved_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "service/format/record_codec.h"
#include "service/format/schema.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/proto/codec.h"
#include "xla_lite/support/checksum.h"

namespace xla_lite::saved {
namespace {

constexpr std::string_view kFileType = "xla_lite.saved.SavedExecutable";
constexpr std::string_view kMagic = "xla_lite executable";
// The magic's tag and length come before it, and this tag before the checksum.
constexpr size_t kMagicOffset = 2;
constexpr char kChecksumTag = 15 << 3 | 5;

void Transfer(Codec codec, CompileOptions& options) {
  std::string platform(PlatformName(options.platform));
  codec.Field("platform", platform);
  const std::optional<Platform> known = PlatformFromName(platform);
  if (!known) return codec.Fail("its platform is unknown");
  options.platform = *known;
  codec.Field("fast_math", options.fast_math);
  RecordCodec::Field(codec, "memory_limit", options.memory_limit);
  RecordCodec::Field(codec, "vector_bits", options.vector_bits);
  codec.Field("gpu_arch", options.gpu_arch);
  codec.Field("disabled_rules", options.disabled_rules);
}

void Transfer(Codec codec, File& file) {
  codec.Field("source", file.source);
  Transfer(codec.Child("options"), file.options);
  codec.Field("program_version", file.program_version);
  codec.Field("program", file.program);
}

}  // namespace

absl::StatusOr<std::string> EncodeFile(File file) {
  ProtoDocument document(Schema(), kFileType);
  document.root().Store("magic", std::string(kMagic));
  document.root().Store("format_version", kFormatVersion);
  Transfer(document.root(), file);
  XL_ASSIGN_OR_RETURN(std::string bytes, document.Serialize());
  return WithChecksum(std::move(bytes) + kChecksumTag);
}

bool IsSavedExecutable(std::string_view bytes) {
  return bytes.size() >= kMagicOffset &&
         bytes.substr(kMagicOffset).starts_with(kMagic);
}

absl::StatusOr<File> DecodeFile(std::string_view bytes) {
  if (!IsSavedExecutable(bytes))
    return absl::InvalidArgumentError("this is not a saved executable");
  if (!WithoutChecksum(bytes))
    return Damaged("its checksum is wrong, so it was changed or cut short");
  ProtoDocument document(Schema(), kFileType);
  if (!document.Parse(bytes)) return Damaged("it is no protobuf message");
  if (const auto version = document.root().Load<int64_t>("format_version");
      version > kFormatVersion) {
    return absl::UnimplementedError(
        absl::StrCat("the saved executable is of format ", version,
                     ", and this xla_lite reads those up to ", kFormatVersion));
  }
  File file;
  Transfer(document.root(), file);
  XL_RETURN_IF_ERROR(AsDamage(document.status()));
  return file;
}

}  // namespace xla_lite::saved
