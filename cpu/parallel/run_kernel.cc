#include "cpu/parallel/run_kernel.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {

absl::StatusOr<Literal> RunKernel(const Kernel& kernel,
                                  absl::Span<const Literal> operands,
                                  const Shape& result_shape, void* extra) {
  constexpr int64_t kMargin = 256;
  constexpr std::byte kPoison{0xff};
  static ThreadPool pool(3);
  const ScratchSize scratch = kernel.scratch();
  const int64_t stride = RoundUp(scratch.per_thread, 64);

  IntList sizes;
  for (const Literal& operand : operands) sizes.push_back(operand.size_bytes());
  for (const Shape& leaf : result_shape.Leaves())
    sizes.push_back(leaf.ByteSize());
  sizes.push_back(scratch.shared);
  sizes.push_back(stride * (pool.size() - 1) + scratch.per_thread);
  IntList offsets = {kMargin};
  for (int64_t size : sizes)
    offsets.push_back(offsets.back() + RoundUp(size, 64) + kMargin);
  XL_ASSIGN_OR_RETURN(Literal arena, Literal::Zeros(Shape(PrimitiveType::kU8,
                                                          {offsets.back()})));
  std::byte* base = arena.mutable_data();
  std::fill_n(base, offsets.back(), kPoison);

  const size_t count = sizes.size() - 2;
  std::vector<void*> buffers;
  for (size_t i = 0; i < count; ++i) {
    if (i < operands.size())
      std::copy_n(operands[i].data(), sizes[i], base + offsets[i]);
    buffers.push_back(base + offsets[i]);
  }
  buffers.push_back(extra);
  kernel.Run(buffers.data(),
             {&pool, base + offsets[count], base + offsets[count + 1], stride});

  std::vector<Literal> leaves;
  for (const Shape& shape : result_shape.Leaves()) {
    const size_t i = operands.size() + leaves.size();
    XL_ASSIGN_OR_RETURN(leaves.emplace_back(), Literal::Zeros(shape));
    std::copy_n(base + offsets[i], sizes[i], leaves.back().mutable_data());
  }
  for (size_t i = 0; i < sizes.size(); ++i) {
    std::byte* begin = base + offsets[i];
    if (i < operands.size() &&
        !std::equal(begin, begin + sizes[i], operands[i].data())) {
      return absl::InternalError("the kernel changed an operand");
    }
    std::fill_n(begin, sizes[i], kPoison);
  }
  if (std::count(base, base + offsets.back(), kPoison) != offsets.back()) {
    return absl::InternalError("the kernel wrote outside its buffers");
  }
  return Literal::FromLeaves(result_shape, leaves);
}

}  // namespace xla_lite::cpu
