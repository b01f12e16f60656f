#include "pjrt/array.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>

#include "pjrt/client.h"
#include "pjrt/element_types.h"
#include "pjrt/errors.h"
#include "pjrt/strided_copy.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/limits.h"

namespace xla_lite::pjrt {
namespace {

// NumPy's arrays are seldom aligned so, and XLA copies those that are not.
// Programs count on that when they change an array after handing it over.
constexpr uintptr_t kSharedAlignment = 64;

absl::Status Deleted() {
  return absl::InvalidArgumentError("the buffer has been deleted or donated");
}

int WidthOf(const Shape& shape) { return ByteWidth(shape.element_type()); }

IntList StridesOf(const Shape& shape) {
  return ByteStrides(shape.dimensions(), WidthOf(shape), shape.MinorToMajor());
}

// Row-major if `layout` is null.
absl::StatusOr<IntList> StridesOf(const Shape& shape,
                                  const MemoryLayout* layout) {
  if (layout == nullptr) return StridesOf(shape.WithoutLayouts());
  const IntSpan values = *layout->values;
  XL_REQUIRE(std::ssize(values) == shape.rank(), "the layout ", values,
             " does not suit ", shape);
  if (layout->type == MemoryLayout::Type::kStrides)
    return IntList(values.begin(), values.end());
  XL_REQUIRE(IsPermutation(values) && layout->tile_count == 0,
             "a layout must be an order of the dimensions, without tiles");
  return ByteStrides(shape.dimensions(), WidthOf(shape), values);
}

absl::StatusOr<Shape> ShapeOf(int32_t number, IntSpan sizes,
                              const MemoryLayout* layout) {
  XL_ASSIGN_OR_RETURN(const PrimitiveType type, TypeOfPjrtNumber(number));
  if (type == PrimitiveType::kToken) return Shape::Token();
  int64_t bytes = ByteWidth(type);
  for (const int64_t size : sizes)
    XL_REQUIRE(size >= 0 &&
                   !__builtin_mul_overflow(bytes, std::max<int64_t>(size, 1),
                                           &bytes) &&
                   bytes <= kMaxArrayBytes,
               "the sizes ", sizes, " are negative or too large");
  Shape shape(type, sizes);
  if (layout == nullptr || layout->type != MemoryLayout::Type::kOrder)
    return shape;
  XL_RETURN_IF_ERROR(StridesOf(shape, layout).status());
  if (Layout order = {{layout->values.data,
                       layout->values.data + layout->values.size}};
      !order.IsRowMajor())
    shape.set_layout(std::move(order));
  return shape;
}

absl::StatusOr<Memory*> Place(Memory* memory, DeviceHandle* device) {
  XL_REQUIRE(memory != nullptr || device != nullptr,
             "neither a device nor a memory is given");
  return memory != nullptr ? memory : device->memories[0];
}

// Shares the caller's memory if it may and can, and otherwise copies it. Either
// way it calls `release` once.
absl::StatusOr<Buffer> Adopt(const Shape& shape, const void* data,
                             IntSpan strides,
                             std::optional<Buffer::Access> access,
                             uintptr_t alignment,
                             const std::function<void()>& release) {
  const int bits = BitWidth(shape.element_type());
  const bool is_narrow =
      bits < 8 && shape.element_type() != PrimitiveType::kPred;
  const IntList own = StridesOf(shape);
  if (access && !is_narrow && shape.ByteSize() > 0 &&
      reinterpret_cast<uintptr_t>(data) % alignment == 0 &&
      SameStrides(shape.dimensions(), strides, own))
    return Buffer::Wrap(InMemoryOrder(shape), const_cast<void*>(data), *access,
                        release);
  XL_ASSIGN_OR_RETURN(
      Buffer copy, Buffer::Create(InMemoryOrder(shape), [&](std::byte* to) {
        CopyStrided(shape.dimensions(), WidthOf(shape),
                    static_cast<const std::byte*>(data), strides, to, own);
        if (bits >= 8) return;
        for (std::byte& x : absl::MakeSpan(to, shape.ByteSize()))
          x = is_narrow ? x & std::byte((1 << bits) - 1)
                        : std::byte(x != std::byte(0));
      }));
  release();
  return copy;
}

// Calls `copy` with the array's memory once that is ready.
absl::StatusOr<EventHandle*> WhenReady(
    const Array& array, std::function<void(const std::byte*)> copy) {
  XL_ASSIGN_OR_RETURN(Buffer buffer, array.Share());
  const Event done = Event::Pending();
  array.ready.OnFinish([buffer = std::move(buffer), copy = std::move(copy),
                        done](const absl::Status& status) mutable {
    const auto copy_from_host = [&]() -> absl::Status {
      XL_ASSIGN_OR_RETURN(const Buffer on_host,
                          std::exchange(buffer, Buffer()).In(nullptr));
      copy(*on_host.Data());
      return absl::OkStatus();
    };
    const absl::Status outcome =
        status.ok() && buffer ? copy_from_host() : status;
    buffer = Buffer();
    done.Finish(outcome);
  });
  return new EventHandle{done};
}

// A run, so that it waits for its source without the caller doing so.
class Copying : public Executable {
 public:
  Copying(const Shape& shape, std::shared_ptr<DeviceMemory> memory)
      : Executable({shape}, shape, {}, std::move(memory)) {}
  int64_t temp_bytes() const override { return 0; }

 private:
  int64_t EstimatedNanoseconds() const override {
    return argument_bytes(0) / 8;
  }
  absl::Status Execute(absl::Span<const void* const> from,
                       absl::Span<void* const> to,
                       const RunContext&) const override {
    if (memory() != nullptr)
      return memory()->Copy(static_cast<const std::byte*>(from[0]),
                            static_cast<std::byte*>(to[0]), argument_bytes(0));
    std::copy_n(static_cast<const std::byte*>(from[0]), argument_bytes(0),
                static_cast<std::byte*>(to[0]));
    return absl::OkStatus();
  }
};

absl::StatusOr<Array*> Copy(const Array& array, Memory* memory) {
  XL_ASSIGN_OR_RETURN(const Buffer buffer, array.Share());
  if (!buffer) return new Array(array.shape, memory, buffer, array.ready);
  XL_ASSIGN_OR_RETURN(
      const Device::Launch launch,
      memory->device->queue.Run(
          std::make_shared<Copying>(buffer.shape(), memory->device_memory()),
          {buffer}));
  return new Array(array.shape, memory, launch.results[0], launch.done);
}

}  // namespace

Shape InMemoryOrder(const Shape& shape) {
  if (shape.layout() == nullptr) return shape;
  IntList order = shape.MinorToMajor();
  std::ranges::reverse(order);
  return {shape.element_type(), Pick(shape.dimensions(), order)};
}

absl::StatusOr<Buffer> Array::Share() const {
  const std::lock_guard lock(mutex_);
  if (is_deleted_) return Deleted();
  return buffer_;
}

absl::Status Array::Pin() {
  const std::lock_guard lock(mutex_);
  if (is_deleted_) return Deleted();
  pinned_ = buffer_;
  ++pins_;
  return absl::OkStatus();
}

// Dropping a reference may call the owner of its memory, so these two do it
// after they unlock.
void Array::Unpin() {
  Buffer last;
  const std::lock_guard lock(mutex_);
  if (--pins_ == 0) last = std::move(pinned_);
}

void Array::Delete() {
  Buffer last;
  const std::lock_guard lock(mutex_);
  last = std::move(buffer_);
  is_deleted_ = true;
}

bool Array::is_deleted() const {
  const std::lock_guard lock(mutex_);
  return is_deleted_;
}

absl::Status FromHost(FromHostArgs& args) {
  XL_ASSIGN_OR_RETURN(Shape shape,
                      ShapeOf(args.type, *args.sizes, args.layout));
  XL_ASSIGN_OR_RETURN(Memory * memory, Place(args.memory, args.device));
  XL_REQUIRE(
      args.byte_strides.size == 0 || args.byte_strides.size == args.sizes.size,
      "expected a stride for each dimension");
  std::optional<Buffer::Access> access;
  if (args.promise == FromHostArgs::Promise::kWhileUsed)
    access = Buffer::Access::kReadOnly;
  if (args.promise == FromHostArgs::Promise::kWhileUsedAndWritable)
    access = Buffer::Access::kMayBeDonated;
  const Event done = shape.IsToken() ? Event() : Event::Pending();
  Buffer buffer;
  if (!shape.IsToken()) {
    const IntList dense = StridesOf(shape.WithoutLayouts());
    XL_ASSIGN_OR_RETURN(
        buffer,
        Adopt(shape, args.data,
              args.byte_strides.size > 0 ? *args.byte_strides : IntSpan(dense),
              access, kSharedAlignment,
              [done] { done.Finish(absl::OkStatus()); }));
    XL_ASSIGN_OR_RETURN(buffer, buffer.In(memory->device_memory()));
  }
  args.done_with_data = new EventHandle{done};
  args.result = new Array(std::move(shape), memory, std::move(buffer), Event());
  return absl::OkStatus();
}

absl::Status CreateView(ViewArgs& args) {
  XL_ASSIGN_OR_RETURN(Shape shape,
                      ShapeOf(args.type, *args.sizes, args.layout));
  XL_REQUIRE(shape.IsArray(), "a token has no memory to view");
  XL_ASSIGN_OR_RETURN(
      Memory * memory,
      Place(Has(args, args.memory) ? args.memory : nullptr, args.device));
  if (memory->device_memory() != nullptr)
    return absl::UnimplementedError(
        "xla_lite cannot share another library's memory on a GPU");
  XL_ASSIGN_OR_RETURN(const IntList strides, StridesOf(shape, args.layout));
  XL_ASSIGN_OR_RETURN(
      Buffer buffer, Adopt(shape, args.data, strides, Buffer::Access::kReadOnly,
                           WidthOf(shape),
                           [release = args.release, data = args.data,
                            argument = args.release_argument] {
                             if (release != nullptr) release(data, argument);
                           }));
  args.result = new Array(std::move(shape), memory, std::move(buffer), Event());
  return absl::OkStatus();
}

absl::Status CreateZeros(UninitializedArgs& args) {
  XL_ASSIGN_OR_RETURN(Shape shape,
                      ShapeOf(args.type, *args.sizes, args.layout));
  XL_ASSIGN_OR_RETURN(Memory * memory, Place(args.memory, args.device));
  XL_ASSIGN_OR_RETURN(Buffer buffer,
                      Buffer::Create(InMemoryOrder(shape), [&](std::byte* to) {
                        std::fill_n(to, shape.ByteSize(), std::byte(0));
                      }));
  XL_ASSIGN_OR_RETURN(buffer, buffer.In(memory->device_memory()));
  args.result = new Array(std::move(shape), memory, std::move(buffer), Event());
  return absl::OkStatus();
}

absl::Status ToHost(ToHostArgs& args) {
  const Shape& shape = args.self->shape;
  if (args.destination == nullptr) {
    args.bytes = shape.ByteSize();
    args.done = nullptr;
    return absl::OkStatus();
  }
  XL_REQUIRE(std::cmp_greater_equal(args.bytes, shape.ByteSize()),
             "the destination has ", args.bytes, " bytes, too few for ", shape);
  XL_REQUIRE(
      args.layout == nullptr || args.layout->type == MemoryLayout::Type::kOrder,
      "the destination's layout must be an order of the dimensions");
  XL_ASSIGN_OR_RETURN(IntList strides, args.layout == nullptr || shape.IsToken()
                                           ? StridesOf(shape)
                                           : StridesOf(shape, args.layout));
  XL_ASSIGN_OR_RETURN(
      args.done,
      WhenReady(*args.self, [shape, strides = std::move(strides),
                             to = static_cast<std::byte*>(args.destination)](
                                const std::byte* from) {
        CopyStrided(shape.dimensions(), WidthOf(shape), from, StridesOf(shape),
                    to, strides);
      }));
  return absl::OkStatus();
}

absl::Status RawToHost(RawToHostArgs& args) {
  XL_REQUIRE(args.offset >= 0 && args.bytes >= 0 &&
                 args.bytes <= args.self->shape.ByteSize() - args.offset,
             "the range is not within ", args.self->shape);
  XL_ASSIGN_OR_RETURN(args.done,
                      WhenReady(*args.self, [args](const std::byte* from) {
                        std::copy_n(from + args.offset, args.bytes,
                                    static_cast<std::byte*>(args.destination));
                      }));
  return absl::OkStatus();
}

// It does not wait, so that the caller can, in a way that Ctrl-C interrupts.
absl::Status AddressOf(Get<Array, const void*>& args) {
  XL_ASSIGN_OR_RETURN(const Buffer buffer, args.self->Share());
  XL_ASSIGN_OR_RETURN(args.result, buffer ? buffer.FutureData() : nullptr);
  return absl::OkStatus();
}

absl::Status CopyToMemory(Ask<Array, Memory*, Array*>& args) {
  XL_ASSIGN_OR_RETURN(args.result, Copy(*args.self, args.argument));
  return absl::OkStatus();
}

absl::Status CopyToDevice(Ask<Array, DeviceHandle*, Array*>& args) {
  XL_ASSIGN_OR_RETURN(args.result,
                      Copy(*args.self, args.argument->memories[0]));
  return absl::OkStatus();
}

}  // namespace xla_lite::pjrt
