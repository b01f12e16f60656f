#ifndef XLA_LITE_SERVICE_FORMAT_SAVED_FILE_H_
#define XLA_LITE_SERVICE_FORMAT_SAVED_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/options.h"

namespace xla_lite::saved {

// The bytes of saved executables: see saved_executable.proto.

inline constexpr int64_t kFormatVersion = 1;
inline constexpr int64_t kProgramVersion = 2;
// The runtime runs the code of all versions from this one on.
inline constexpr int64_t kOldestProgramVersion = 1;

struct File {
  std::string source;
  CompileOptions options;
  int64_t program_version = kProgramVersion;
  std::string program;  // As its platform's back end writes it.
};

absl::StatusOr<std::string> EncodeFile(File file);
// Whether the bytes start as a saved executable does.
bool IsSavedExecutable(std::string_view bytes);

// InvalidArgument if this is something else, DataLoss if it is damaged, and
// Unimplemented if its format is a later one.
absl::StatusOr<File> DecodeFile(std::string_view bytes);

}  // namespace xla_lite::saved

#endif  // XLA_LITE_SERVICE_FORMAT_SAVED_FILE_H_
