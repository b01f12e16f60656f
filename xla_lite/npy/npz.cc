#include "xla_lite/npy/npz.h"

#include <zip.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/npy/npy.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

constexpr std::string_view kSuffix = ".npy";
constexpr std::string_view kPositionalPrefix = "arr_";

template <auto kFree>
struct FreeWith {
  template <typename T>
  void operator()(T* pointer) const {
    kFree(pointer);
  }
};
using Source = std::unique_ptr<zip_source_t, FreeWith<zip_source_free>>;
using Zip = std::unique_ptr<zip_t, FreeWith<zip_discard>>;
using ZipFile = std::unique_ptr<zip_file_t, FreeWith<zip_fclose>>;

// An archive in memory. Closing `zip` leaves what was written in `source`.
struct MemoryZip {
  Source source;
  Zip zip;
};

absl::StatusOr<MemoryZip> OpenInMemory(std::string_view bytes, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  const absl::Cleanup free_error = [&error] { zip_error_fini(&error); };
  MemoryZip result;
  result.source.reset(
      zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error));
  if (result.source != nullptr) {
    result.zip.reset(zip_open_from_source(result.source.get(), flags, &error));
  }
  XL_REQUIRE(result.zip != nullptr, "the .npz file is damaged or cut short (",
             zip_error_strerror(&error), ")");
  // The archive took over one reference.
  zip_source_keep(result.source.get());
  return result;
}

// N for "arr_N", and more than any N for other names.
uint64_t Position(std::string_view name) {
  if (!name.starts_with(kPositionalPrefix)) return UINT64_MAX;
  const char* const end = name.data() + name.size();
  uint64_t position = UINT64_MAX;
  const auto parsed =
      std::from_chars(name.data() + kPositionalPrefix.size(), end, position);
  return parsed.ptr == end ? position : UINT64_MAX;
}

absl::Status AddMember(zip_t* zip, const std::string& name,
                       std::string_view bytes) {
  constexpr zip_uint16_t kFirstOfJanuary1980 = 1 << 5 | 1;
  zip_source_t* source = zip_source_buffer(zip, bytes.data(), bytes.size(), 0);
  const zip_int64_t index =
      source ? zip_file_add(zip, name.c_str(), source, 0) : -1;
  if (index < 0) zip_source_free(source);
  XL_REQUIRE(
      index >= 0 &&
          zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0 &&
          zip_file_set_dostime(zip, index, 0, kFirstOfJanuary1980, 0) == 0,
      "cannot write the .npz file: ", zip_strerror(zip));
  return absl::OkStatus();
}

absl::StatusOr<std::string> Contents(zip_source_t* source) {
  zip_stat_t stat;
  std::string bytes;
  bool ok = zip_source_stat(source, &stat) == 0 && zip_source_open(source) == 0;
  if (ok) {
    bytes.resize(stat.size);
    ok = zip_source_read(source, bytes.data(), bytes.size()) ==
         std::ssize(bytes);
    zip_source_close(source);
  }
  XL_REQUIRE(ok, "cannot write the .npz file: ",
             zip_error_strerror(zip_source_error(source)));
  return bytes;
}

}  // namespace

struct NpzReader::Archive {
  std::string bytes;
  MemoryZip memory;
  std::vector<zip_uint64_t> indices;  // Of each of names_.
};

NpzReader::NpzReader() : archive_(std::make_unique<Archive>()) {}
NpzReader::NpzReader(NpzReader&&) noexcept = default;
NpzReader& NpzReader::operator=(NpzReader&&) noexcept = default;
NpzReader::~NpzReader() = default;

bool IsNpz(std::string_view bytes) { return bytes.starts_with("PK"); }

absl::StatusOr<NpzReader> NpzReader::Open(std::string bytes) {
  XL_REQUIRE(IsNpz(bytes), "not a .npz file");
  NpzReader reader;
  Archive& archive = *reader.archive_;
  archive.bytes = std::move(bytes);
  XL_ASSIGN_OR_RETURN(archive.memory, OpenInMemory(archive.bytes, ZIP_RDONLY));
  zip_t* const zip = archive.memory.zip.get();

  std::vector<std::string_view> names;
  std::vector<std::pair<uint64_t, zip_uint64_t>> order;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); ++i) {
    const char* raw_name = zip_get_name(zip, i, 0);
    XL_REQUIRE(raw_name != nullptr, "the .npz file is damaged (",
               zip_strerror(zip), ")");
    std::string_view name = raw_name;
    if (name.ends_with(kSuffix)) name.remove_suffix(kSuffix.size());
    names.push_back(name);
    order.emplace_back(Position(name), i);
  }
  std::sort(order.begin(), order.end());
  for (const auto& [position, index] : order) {
    archive.indices.push_back(index);
    reader.names_.emplace_back(names[index]);
  }
  return reader;
}

absl::StatusOr<Literal> NpzReader::Read(size_t i, const Shape& expected) {
  zip_t* const zip = archive_->memory.zip.get();
  const ZipFile file(zip_fopen_index(zip, archive_->indices[i], 0));
  XL_REQUIRE(file != nullptr, "cannot unpack it: ", zip_strerror(zip));
  // Reading on to the end, which a member of the right size lets us reach,
  // makes libzip compare the checksum.
  std::string bytes;
  while (std::ssize(bytes) - kMaxNpyHeaderBytes <=
         (expected.IsStatic() ? expected.ByteSize() : kMaxFileBytes)) {
    char block[1 << 16];
    const zip_int64_t count = zip_fread(file.get(), block, sizeof(block));
    XL_REQUIRE(count >= 0, "cannot unpack it: ", zip_file_strerror(file.get()));
    if (count == 0) break;
    bytes.append(block, count);
  }
  return DecodeNpy(bytes, expected);
}

absl::StatusOr<std::string> EncodeNpz(absl::Span<const Literal> arrays) {
  // libzip reads the members only when the archive is closed.
  std::vector<std::string> members;
  for (const Literal& array : arrays) members.push_back(EncodeNpy(array));
  XL_ASSIGN_OR_RETURN(MemoryZip memory, OpenInMemory({}, ZIP_TRUNCATE));
  zip_t* const zip = memory.zip.get();
  zip_set_archive_flag(zip, ZIP_AFL_CREATE_OR_KEEP_FILE_FOR_EMPTY_ARCHIVE, 1);
  for (size_t i = 0; i < members.size(); ++i) {
    std::string name(kPositionalPrefix);
    name.append(std::to_string(i)).append(kSuffix);
    XL_RETURN_IF_ERROR(AddMember(zip, name, members[i]));
  }
  XL_REQUIRE(zip_close(zip) == 0,
             "cannot write the .npz file: ", zip_strerror(zip));
  std::ignore = memory.zip.release();  // Closing freed it.
  members.clear();
  return Contents(memory.source.get());
}

}  // namespace xla_lite
