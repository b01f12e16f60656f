#include "service/format/saved_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/serialization.h"
#include "xla_lite/support/checksum.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {
namespace saved {
namespace {

constexpr std::string_view kMagic = "xla_lite executable";
// The magic's tag and length come before it, and this tag before the checksum.
constexpr size_t kMagicOffset = 2;
constexpr char kChecksumTag = 15 << 3 | 5;

// The messages of saved_executable.proto.
struct StoredOptions {
  std::string platform;
  bool fast_math;
  std::optional<int64_t> memory_limit;
  int vector_bits;
  std::string gpu_arch;
  std::vector<std::string> disabled_rules;
};

// All that a later format is sure to share with this one.
struct Header {
  std::string magic;
  int64_t format_version;
};

struct StoredFile {
  std::string magic;
  int64_t format_version;
  std::string source;
  StoredOptions options;
  int64_t program_version;
  std::string program;
};

}  // namespace
}  // namespace saved

XLA_LITE_RECORD(saved::StoredOptions, platform, fast_math, memory_limit,
                vector_bits, gpu_arch, disabled_rules);
XLA_LITE_RECORD(saved::Header, magic, format_version);
XLA_LITE_RECORD(saved::StoredFile, magic, format_version, source, options,
                program_version, program);

namespace saved {

absl::StatusOr<std::string> EncodeFile(File file) {
  const CompileOptions& o = file.options;
  std::string bytes = Serialize(
      StoredFile{std::string(kMagic),
                 kFormatVersion,
                 std::move(file.source),
                 {std::string(PlatformName(o.platform)), o.fast_math,
                  o.memory_limit, o.vector_bits, o.gpu_arch, o.disabled_rules},
                 file.program_version,
                 std::move(file.program)});
  bytes = WithChecksum(std::move(bytes) + kChecksumTag);
  if (std::ssize(bytes) <= kMaxFileBytes) return bytes;
  return absl::InvalidArgumentError(
      "the executable is larger than the 2 GiB that a file can hold");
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
  XL_ASSIGN_OR_RETURN(const Header header, Deserialize<Header>(bytes));
  if (header.format_version > kFormatVersion) {
    return absl::UnimplementedError(absl::StrCat(
        "the saved executable is of format ", header.format_version,
        ", and this xla_lite reads those up to ", kFormatVersion));
  }
  XL_ASSIGN_OR_RETURN(StoredFile file, Deserialize<StoredFile>(bytes));
  const StoredOptions& o = file.options;
  const std::optional<Platform> platform = PlatformFromName(o.platform);
  if (!platform || platform == Platform::kInterpreter)
    return Damaged("its platform is unknown");
  return File{std::move(file.source),
              {*platform, o.fast_math, o.memory_limit, o.vector_bits,
               o.gpu_arch, o.disabled_rules},
              file.program_version,
              std::move(file.program)};
}

}  // namespace saved

}  // namespace xla_lite
