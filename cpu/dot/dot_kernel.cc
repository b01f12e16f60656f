#include "cpu/dot/dot_kernel.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "cpu/dot/contraction.h"

namespace xla_lite::cpu {

namespace {

class DotKernel final : public RowKernel {
 public:
  DotKernel(const DotPlan& plan, int vector_bits)
      : packed_(plan.packed_operand),
        row_length_(plan.row_length),
        contraction_(plan.contraction, vector_bits) {}

  ScratchSize scratch() const override { return contraction_.scratch(); }
  void Run(void* const* buffers, const KernelContext& context) const override {
    contraction_.Run(static_cast<std::byte*>(buffers[1 - packed_]),
                     static_cast<std::byte*>(buffers[packed_]),
                     static_cast<std::byte*>(buffers[2]), context);
  }

  int64_t row_scratch_bytes(int64_t) const override {
    return contraction_.scratch().per_thread;
  }
  void RunRows(void* const* buffers, int64_t begin, int64_t end,
               std::byte* scratch) const override {
    contraction_.RunRange(static_cast<std::byte*>(buffers[1 - packed_]),
                          static_cast<std::byte*>(buffers[packed_]),
                          static_cast<std::byte*>(buffers[2]),
                          {begin * row_length_, end * row_length_}, scratch);
  }

 private:
  int packed_;
  int64_t row_length_;
  Contraction contraction_;
};

}  // namespace

std::optional<Arithmetic> ArithmeticOf(PrimitiveType type) {
  if (type == PrimitiveType::kF32) return Arithmetic::kF32;
  if (type == PrimitiveType::kF64) return Arithmetic::kF64;
  if (IsInteger(type) && BitWidth(type) == 32) return Arithmetic::kU32;
  if (IsInteger(type) && BitWidth(type) == 64) return Arithmetic::kU64;
  return std::nullopt;
}

std::unique_ptr<RowKernel> MakeDotKernel(const DotPlan& plan, int vector_bits) {
  return std::make_unique<DotKernel>(plan, vector_bits);
}

}  // namespace xla_lite::cpu
