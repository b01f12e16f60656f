#ifndef XLA_LITE_SERVICE_CACHE_DISK_CACHE_H_
#define XLA_LITE_SERVICE_CACHE_DISK_CACHE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace xla_lite {

// A directory of files named KEY.xla_lite_cache, each of which holds its key,
// its bytes and a checksum. A file appears whole or not at all, so threads and
// processes need no lock. Files with other names are never touched.
class DiskCache {
 public:
  DiskCache(std::string directory, int64_t limit_bytes)
      : directory_(std::move(directory)), limit_bytes_(limit_bytes) {}

  // NotFound if there is none, DataLoss if it is damaged, and PermissionDenied
  // if another user may have written it.
  absl::StatusOr<std::string> Read(std::string_view key) const;

  // Then removes the files that were used longest ago, and what killed writers
  // left, until the rest fits. Writes nothing that would not fit alone.
  absl::Status Write(std::string_view key, std::string_view bytes) const;

 private:
  std::string PathOf(std::string_view key) const;
  void Evict() const;

  std::string directory_;
  int64_t limit_bytes_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_CACHE_DISK_CACHE_H_
