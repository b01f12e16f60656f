#ifndef XLA_LITE_STABLEHLO_BYTE_CURSOR_H_
#define XLA_LITE_STABLEHLO_BYTE_CURSOR_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace xla_lite::stablehlo {

// A file of MLIR bytecode, and the first error that was found in it.
struct Bytecode {
  std::string_view name;
  std::string_view bytes;
  absl::Status status;
};

// Reads a part of such a file. After any error, all cursors give zeros and
// nothing else.
class ByteCursor {
 public:
  ByteCursor(Bytecode& file, std::string_view part)
      : file_(&file), rest_(part) {}

  bool ok() const { return file_->status.ok(); }
  bool AtEnd() const { return rest_.empty() || !ok(); }
  int64_t offset() const { return rest_.data() - file_->bytes.data(); }
  std::string_view rest() const { return rest_; }

  void Fail(std::string_view message) {
    if (ok())
      file_->status = absl::InvalidArgumentError(absl::StrCat(
          file_->name, ": error: at byte ", offset(), ": ", message));
  }

  std::string_view Bytes(uint64_t count) {
    if (count > rest_.size()) Fail("the bytecode is cut short or damaged");
    const std::string_view bytes = rest_.substr(0, ok() ? count : 0);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }
  ByteCursor Part(uint64_t count) { return {*file_, Bytes(count)}; }

  uint8_t Byte() {
    const std::string_view byte = Bytes(1);
    return byte.empty() ? 0 : byte[0];
  }

  // The trailing zeros of the first byte say how many more there are.
  uint64_t Varint() {
    const uint8_t first = Byte();
    if ((first & 1) != 0) return first >> 1;
    const int more = std::countr_zero(first);
    uint64_t high = 0;
    std::ranges::copy(Bytes(more), reinterpret_cast<char*>(&high));
    return more == 8 ? high : (high << 8 | first) >> (more + 1);
  }
  int64_t SignedVarint() {
    const uint64_t zigzag = Varint();
    return static_cast<int64_t>(zigzag >> 1 ^ -(zigzag & 1));
  }
  std::pair<uint64_t, bool> FlaggedVarint() {
    const uint64_t both = Varint();
    return {both >> 1, (both & 1) != 0};
  }

  // A count of things that follow, which each take at least a byte.
  uint64_t Count() { return AtMostTheRest(Varint()); }
  uint64_t AtMostTheRest(uint64_t count) {
    if (count > rest_.size()) Fail("a count is larger than what follows it");
    return ok() ? count : 0;
  }

  void AlignTo(uint64_t alignment) {
    if (!std::has_single_bit(alignment))
      return Fail("an alignment is not a power of two");
    Bytes(-static_cast<uint64_t>(offset()) & (alignment - 1));
  }

  // A section's number, and its contents.
  std::pair<int, ByteCursor> Section() {
    const uint8_t header = Byte();
    const uint64_t size = Varint();
    if (header >= 0x80) AlignTo(Varint());
    return {header & 0x7f, Part(size)};
  }

 private:
  Bytecode* file_;
  std::string_view rest_;
};

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_BYTE_CURSOR_H_
