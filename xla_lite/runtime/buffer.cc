#include "xla_lite/runtime/buffer.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/host_memory.h"

namespace xla_lite {
namespace {

absl::Status CheckIsArray(const Shape& shape) {
  if (shape.IsArray() && shape.IsStatic() &&
      std::ranges::all_of(shape.dimensions(),
                          [](int64_t size) { return size >= 0; }))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a buffer holds a static array, but its shape is ",
                   shape.ToString(false)));
}

}  // namespace

struct Buffer::State {
  struct Memory {
    HostMemory owned;
    std::byte* data = nullptr;
    bool is_writable = true;
    std::function<void()> release;
  };

  const Shape shape;
  const Event ready;
  const bool may_take_over;
  const std::shared_ptr<DeviceMemory> device_memory;
  std::atomic<int64_t> references = 1;
  std::mutex allocating;
  Memory memory;  // Written only before `ready`, or by the last reference.
};

Buffer::Buffer(const Shape& shape, Event ready, bool may_take_over,
               std::shared_ptr<DeviceMemory> memory)
    : state_(new State{shape, std::move(ready), may_take_over,
                       std::move(memory)}) {}

Buffer::Buffer(const Buffer& other) : state_(other.state_) {
  if (state_ != nullptr)
    state_->references.fetch_add(1, std::memory_order_relaxed);
}

Buffer::~Buffer() {
  if (state_ == nullptr || --state_->references > 0) return;
  if (state_->memory.release) state_->memory.release();
  if (memory() != nullptr) memory()->GiveBack(address(), shape().ByteSize());
  delete state_;
}

absl::StatusOr<Buffer> Buffer::Create(
    const Shape& shape, absl::FunctionRef<void(std::byte*)> fill) {
  XL_RETURN_IF_ERROR(CheckIsArray(shape));
  Buffer buffer(shape, Event());
  XL_RETURN_IF_ERROR(buffer.Allocate());
  fill(buffer.address());
  return buffer;
}

absl::StatusOr<Buffer> Buffer::CopyOf(const Literal& array) {
  return Create(array.shape(), [&](std::byte* to) {
    std::copy_n(array.data(), array.size_bytes(), to);
  });
}

absl::StatusOr<Buffer> Buffer::Wrap(const Shape& shape, void* data,
                                    Access access,
                                    std::function<void()> release) {
  XL_RETURN_IF_ERROR(CheckIsArray(shape));
  const int alignment = ByteWidth(ComponentType(shape.element_type()));
  if (shape.ByteSize() > 0 &&
      (data == nullptr || reinterpret_cast<uintptr_t>(data) % alignment != 0)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the memory of ", shape.ToString(false),
                     " is null, or not aligned to ", alignment, " bytes"));
  }
  Buffer buffer(shape, Event());
  buffer.state_->memory = {.data = static_cast<std::byte*>(data),
                           .is_writable = access == Access::kMayBeDonated,
                           .release = std::move(release)};
  return buffer;
}

const Shape& Buffer::shape() const { return state_->shape; }
const Event& Buffer::ready() const { return state_->ready; }
const std::shared_ptr<DeviceMemory>& Buffer::memory() const {
  return state_->device_memory;
}
std::byte* Buffer::address() const { return state_->memory.data; }

absl::StatusOr<const std::byte*> Buffer::Data() const {
  XL_RETURN_IF_ERROR(ready().Wait());
  return address();
}

absl::StatusOr<Literal> Buffer::ToLiteral() const {
  XL_ASSIGN_OR_RETURN(const std::byte* data, Data());
  XL_ASSIGN_OR_RETURN(Literal array, Literal::Zeros(shape()));
  if (memory() != nullptr) {
    XL_RETURN_IF_ERROR(
        memory()->Download(data, array.mutable_data(), array.size_bytes()));
  } else {
    std::copy_n(data, array.size_bytes(), array.mutable_data());
  }
  return array;
}

absl::StatusOr<Buffer> Buffer::In(
    const std::shared_ptr<DeviceMemory>& target) const {
  XL_ASSIGN_OR_RETURN(const std::byte* data, Data());
  if (memory() == target) return *this;
  if (memory() != nullptr && target != nullptr) {
    XL_ASSIGN_OR_RETURN(const Buffer on_host, In(nullptr));
    return on_host.In(target);
  }
  Buffer copy(shape(), Event(), false, target);
  XL_RETURN_IF_ERROR(copy.Allocate());
  XL_RETURN_IF_ERROR(
      target != nullptr
          ? target->Upload(data, copy.address(), shape().ByteSize())
          : memory()->Download(data, copy.address(), shape().ByteSize()));
  return copy;
}

absl::StatusOr<const std::byte*> Buffer::FutureData() const {
  if (state_->may_take_over || ready().is_finished()) return Data();
  XL_RETURN_IF_ERROR(Allocate());
  return address();
}

absl::Status Buffer::Allocate() const {
  const std::lock_guard lock(state_->allocating);
  State::Memory& memory = state_->memory;
  if (memory.data != nullptr) return absl::OkStatus();
  if (state_->device_memory != nullptr) {
    XL_ASSIGN_OR_RETURN(memory.data,
                        state_->device_memory->Lease(shape().ByteSize()));
    return absl::OkStatus();
  }
  XL_ASSIGN_OR_RETURN(
      memory.owned,
      HostMemory::Lease(shape().ByteSize(), HostMemory::Use::kArray,
                        /*may_start_thread=*/true));
  memory.data = memory.owned.data();
  return absl::OkStatus();
}

bool Buffer::TakeOver(Buffer& donor) {
  if (donor.state_->references > 1 || !donor.state_->memory.is_writable)
    return false;
  std::swap(state_->memory, donor.state_->memory);
  return true;
}

}  // namespace xla_lite
