#ifndef XLA_LITE_CPU_DOT_BLOCK_MULTIPLIER_H_
#define XLA_LITE_CPU_DOT_BLOCK_MULTIPLIER_H_

#include <cstddef>
#include <cstdint>

#include "cpu/dot/micro_kernels.h"
#include "cpu/dot/strided_loops.h"

namespace xla_lite::cpu {

// The loops of one matrix product C = A B, with strides in bytes.
struct MatrixLoops {
  StridedLoops rows;  // Ordered by C.
  // Contiguous in C. If it moves in A, it is contiguous there, and each column
  // has a matrix A of its own, as in a depthwise convolution. It is then either
  // contiguous in B or does not move in it.
  Axis columns;
  StridedLoops depth;
};

// A part of a matrix product. The pointers are those of the whole matrices.
struct Block {
  const std::byte* a;
  const std::byte* b;
  std::byte* c;
  IndexRange rows;
  IndexRange columns;
  IndexRange depth;
};

// Computes blocks of one matrix product on the calling thread, in slices that
// suit the caches.
class BlockMultiplier {
 public:
  BlockMultiplier(const MicroKernels& kernels, MatrixLoops loops,
                  Storage b_storage);

  const MatrixLoops& loops() const { return loops_; }
  int64_t scratch_bytes() const;

  // Overwrites the block's part of C. If `next` is not null, it is the block
  // that this thread will probably compute next.
  void Run(const Block& block, const Block* next, std::byte* scratch) const;

  // How blocks are computed. That follows from the whole matrices, so that an
  // element has the same bits in whichever block it lies.
  enum class Method : uint8_t {
    kPackedTiles,    // B is copied into panels, which many tiles then read.
    kDirectTiles,    // B is read where it is.
    kInnerProducts,  // Vectors run along the depth.
    kStreamedRows,   // Whole rows of B are added to a few of C, which stay in
                     // cache.
    kLanewise,       // Vectors of A meet vectors of B.
  };
  struct Blocking {
    Method method;
    int64_t panel_columns;
    // The largest slice of B that is in use at a time.
    int64_t slice_columns;
    int64_t slice_depth;
  };
  const Blocking& blocking() const { return blocking_; }

 private:
  struct Scratch;

  Blocking ChooseBlocking(int64_t rows) const;
  Scratch Partition(std::byte* scratch) const;
  void RunTiles(const Block& slice, const Blocking& blocking, bool accumulate,
                const Block* next, const Scratch& scratch) const;
  void RunInPlace(const Block& slice, Method method, bool accumulate,
                  const Scratch& scratch) const;
  int64_t ListRuns(IndexRange depth, const Scratch& scratch) const;
  void PackA(const Block& slice, IndexRange rows, const Scratch& scratch) const;
  void PackB(const Block& slice, int64_t panel_vectors,
             const Scratch& scratch) const;
  PrefetchQueue QueueForPrefetch(const Block& slice, int64_t steps,
                                 const Scratch& scratch) const;

  const MicroKernels& kernels_;
  const OperandReaders& b_readers_;
  MatrixLoops loops_;
  int64_t b_element_bytes_;
  bool b_is_large_;
  bool packs_a_;
  int64_t table_depth_;  // The most depth that a slice of tiles has.
  int64_t b_panel_bytes_;
  int64_t a_panel_bytes_;
  Blocking blocking_;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_BLOCK_MULTIPLIER_H_
