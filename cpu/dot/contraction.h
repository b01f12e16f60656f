#ifndef XLA_LITE_CPU_DOT_CONTRACTION_H_
#define XLA_LITE_CPU_DOT_CONTRACTION_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "cpu/dot/block_multiplier.h"
#include "cpu/dot/contraction_spec.h"
#include "cpu/dot/micro_kernels.h"
#include "cpu/dot/strided_loops.h"
#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// A planned contraction. It is fast if the axis that is contiguous in C is one
// of the columns, or else is contiguous in each operand that it moves in.
class Contraction {
 public:
  Contraction(const ContractionSpec& spec, int vector_bits);

  ScratchSize scratch() const;
  void Run(const std::byte* a, const std::byte* b, std::byte* c,
           const KernelContext& context) const;

  // Computes the elements of C whose offsets, in elements, are in `range`.
  // It reads only what they depend on, and needs scratch().per_thread.
  void RunRange(const std::byte* a, const std::byte* b, std::byte* c,
                IndexRange range, std::byte* scratch) const;
  // Offsets in A, in elements, that include all that RunRange reads. A's
  // strides must not be negative.
  IndexRange SpanOfA(IndexRange range) const;

 private:
  struct Loops;
  struct Split;

  Contraction(const MicroKernels& kernels, Loops loops, Storage b_storage);
  double Work() const;
  int64_t ChooseDepthParts() const;
  Split ChooseSplit(int threads) const;
  void AddPartialResults(std::byte* c, const KernelContext& context) const;
  // Calls `visit` with the offsets of the matrix, the rows and the columns of
  // each block of the elements of C in `range`.
  void ForEachBlock(
      IndexRange range,
      absl::FunctionRef<void(const Axis&, IndexRange, IndexRange)> visit) const;

  const MicroKernels& kernels_;
  StridedLoops batch_;
  BlockMultiplier multiplier_;
  int64_t matrix_span_;  // The bytes from a matrix of C's start to its end.
  int64_t c_bytes_;      // Those of C's elements, without any gaps.
  int64_t depth_parts_;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_CONTRACTION_H_
