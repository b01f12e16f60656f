#include "service/cache/disk_cache.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/checksum.h"
#include "xla_lite/support/files.h"

namespace xla_lite {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = ".xla_lite_cache";

// The system's own times are too coarse to order entries.
void MarkUsed(const std::string& path) {
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
}

}  // namespace

std::string DiskCache::PathOf(std::string_view key) const {
  return absl::StrCat(directory_, "/", key, kSuffix);
}

absl::StatusOr<std::string> DiskCache::Read(std::string_view key) const {
  const std::string path = PathOf(key);
  XL_ASSIGN_OR_RETURN(const std::string file, ReadPrivateFile(path));
  const std::optional<std::string_view> contents = WithoutChecksum(file);
  if (!contents || !contents->starts_with(key))
    return absl::DataLossError(path + " is damaged");
  MarkUsed(path);
  return std::string(contents->substr(key.size()));
}

absl::Status DiskCache::Write(std::string_view key,
                              std::string_view bytes) const {
  const std::string file = WithChecksum(absl::StrCat(key, bytes));
  if (std::ssize(file) > limit_bytes_) return absl::OkStatus();
  XL_RETURN_IF_ERROR(
      WritePrivateFile(directory_, absl::StrCat(key, kSuffix), file));
  MarkUsed(PathOf(key));
  Evict();
  return absl::OkStatus();
}

// Another process may be doing the same, so any file may vanish at any time.
void DiskCache::Evict() const {
  std::vector<std::tuple<fs::file_time_type, fs::path, int64_t>> files;
  int64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(directory_, error);
       !error && file != fs::directory_iterator(); file.increment(error)) {
    if (!absl::StrContains(file->path().filename().string(), kSuffix)) continue;
    std::error_code gone;
    const auto size = static_cast<int64_t>(file->file_size(gone));
    if (gone) continue;
    files.emplace_back(file->last_write_time(gone), file->path(), size);
    total += size;
  }
  std::ranges::sort(files);
  for (const auto& [time, path, size] : files) {
    if (total <= limit_bytes_) break;
    fs::remove(path, error);
    total -= size;
  }
}

}  // namespace xla_lite
