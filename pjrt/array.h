#ifndef XLA_LITE_PJRT_ARRAY_H_
#define XLA_LITE_PJRT_ARRAY_H_

#include <mutex>
#include <utility>

#include "absl/status/statusor.h"
#include "pjrt/c_api.h"
#include "xla_lite/runtime/buffer.h"

namespace xla_lite::pjrt {

// The row-major shape whose memory is that of `shape` in its layout.
Shape InMemoryOrder(const Shape& shape);

// What PJRT calls a buffer. Any thread may use it.
struct Array {
 public:
  // `buffer` has the shape InMemoryOrder. A token has any, or none.
  Array(Shape shape, Memory* memory, Buffer buffer, Event ready)
      : shape(std::move(shape)),
        memory(memory),
        ready(std::move(ready)),
        buffer_(std::move(buffer)) {}

  // Both fail once it has been deleted.
  absl::StatusOr<Buffer> Share() const;
  absl::Status Pin();
  void Unpin();
  // Runs that have the array keep it until they end, and pins until they go.
  void Delete();
  bool is_deleted() const;

  const Shape shape;
  Memory* const memory;
  const Event ready;

 private:
  mutable std::mutex mutex_;
  Buffer buffer_;
  bool is_deleted_ = false;
  // While others see the memory, this reference keeps it from being freed or
  // donated.
  Buffer pinned_;
  int64_t pins_ = 0;
};

absl::Status FromHost(FromHostArgs& args);
absl::Status CreateView(ViewArgs& args);
absl::Status CreateZeros(UninitializedArgs& args);
absl::Status ToHost(ToHostArgs& args);
absl::Status RawToHost(RawToHostArgs& args);
absl::Status AddressOf(Get<Array, const void*>& args);
absl::Status CopyToMemory(Ask<Array, Memory*, Array*>& args);
absl::Status CopyToDevice(Ask<Array, DeviceHandle*, Array*>& args);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_ARRAY_H_
