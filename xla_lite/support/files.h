#ifndef XLA_LITE_SUPPORT_FILES_H_
#define XLA_LITE_SUPPORT_FILES_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

// Whole-file input and output. Messages read `PATH: error: cause`.

// The path "-" is standard input. Refuses a file of more than `max_bytes`, or
// one that would not fit in memory.
absl::StatusOr<std::string> ReadFile(const std::string& path,
                                     int64_t max_bytes = kMaxFileBytes);

// Writes `contents` beside `path` and then renames it, so that the file appears
// whole or not at all. The path "-" is standard output; it, devices and pipes
// are written directly.
absl::Status WriteFile(const std::string& path, std::string_view contents);

// Creates a directory and its parents, unless they exist.
absl::Status MakeDirectories(const std::string& path);

// For files that hold code. Reading is PermissionDenied unless the file is this
// user's or root's, and nobody else may write it. Writing makes the file, and
// any directories that are missing, for this user alone.
absl::StatusOr<std::string> ReadPrivateFile(const std::string& path);
absl::Status WritePrivateFile(const std::string& directory,
                              const std::string& name,
                              std::string_view contents);

// In any mix of upper and lower case. `extension` includes its dot.
bool HasExtension(std::string_view path, std::string_view extension);

// Whether both paths lead to one existing, regular file.
bool IsSameFile(const std::string& a, const std::string& b);

// `name` cut down to one harmless component of a path, for dumps that are
// named after a module.
std::string SafeFileName(std::string_view name);

// What messages call the input `path`: itself, or "<stdin>".
std::string InputName(const std::string& path);

// `bazel run` starts a program in its runfiles. A tool calls this first, to
// return to where the user is, so that relative paths mean what they seem to.
absl::Status EnterUserDirectory();

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_FILES_H_
