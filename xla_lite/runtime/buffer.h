#ifndef XLA_LITE_RUNTIME_BUFFER_H_
#define XLA_LITE_RUNTIME_BUFFER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/runtime/device_memory.h"
#include "xla_lite/runtime/event.h"

namespace xla_lite {

// A reference to a row-major array that runs on a Device read and write. Copies
// share the array, which lives until the last of them goes.
//
// An array never changes while anyone can see it. To donate one, give a run the
// only reference, with std::move: the run may then overwrite it with a result.
class Buffer {
 public:
  enum class Access : uint8_t { kReadOnly, kMayBeDonated };

  // A new array that `fill` writes. These three take only shapes of arrays.
  static absl::StatusOr<Buffer> Create(
      const Shape& shape, absl::FunctionRef<void(std::byte*)> fill);
  static absl::StatusOr<Buffer> CopyOf(const Literal& array);

  // The caller's memory, aligned to the element's size, without a copy. Any
  // thread may call `release`, once nothing refers to it. After an error, none
  // does.
  static absl::StatusOr<Buffer> Wrap(const Shape& shape, void* data,
                                     Access access,
                                     std::function<void()> release);

  // Refers to nothing.
  Buffer() = default;
  Buffer(const Buffer& other);
  Buffer(Buffer&& other) noexcept
      : state_(std::exchange(other.state_, nullptr)) {}
  Buffer& operator=(Buffer other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~Buffer();

  explicit operator bool() const { return state_ != nullptr; }

  const Shape& shape() const;

  // The accelerator's memory that it is in. Null for the host's.
  const std::shared_ptr<DeviceMemory>& memory() const;
  // Waits for ready(), and gives the array in that memory: this one, if it is
  // there already, and otherwise a copy.
  absl::StatusOr<Buffer> In(const std::shared_ptr<DeviceMemory>& target) const;

  // Happens when the array has been computed, or with the error that prevented
  // it.
  const Event& ready() const;

  // Both wait for ready(). The address is in memory(), and holds for as long as
  // this reference does.
  absl::StatusOr<const std::byte*> Data() const;
  absl::StatusOr<Literal> ToLiteral() const;
  // Where the array will be once it is ready. This waits only if it may be
  // computed in a donated one.
  absl::StatusOr<const std::byte*> FutureData() const;

 private:
  friend class Device;
  struct State;

  // An array that has no memory yet.
  Buffer(const Shape& shape, Event ready, bool may_take_over = false,
         std::shared_ptr<DeviceMemory> memory = nullptr);
  // Does nothing if it has memory already.
  absl::Status Allocate() const;
  // Takes the memory of `donor`, if nothing else can see that.
  bool TakeOver(Buffer& donor);
  std::byte* address() const;

  State* state_ = nullptr;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_BUFFER_H_
