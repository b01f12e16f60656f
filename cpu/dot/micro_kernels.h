#ifndef XLA_LITE_CPU_DOT_MICRO_KERNELS_H_
#define XLA_LITE_CPU_DOT_MICRO_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "cpu/dot/contraction_spec.h"

namespace xla_lite::cpu {

// The innermost loops of dots and convolutions, compiled once for each vector
// width. Offsets and strides are in bytes. No kernel touches an element beyond
// those that its arguments describe.

// Runs of memory to bring into the L2 cache, a piece every `interval` steps of
// a tile's depth loop. Larger bursts would hold up the tile's own loads.
struct PrefetchQueue {
  static constexpr int kPieceBytes = 256;

  // Spreads the runs at the offsets in [begin, end) over `steps` steps.
  static PrefetchQueue Over(int64_t steps, const std::byte* base,
                            const int64_t* begin, const int64_t* end,
                            int64_t run_bytes);

  const std::byte* base = nullptr;
  const int64_t* next = nullptr;
  const int64_t* end = nullptr;
  int64_t run_bytes = 0;
  int64_t interval = 0;
  int64_t done = 0;  // The bytes fetched of the run at `next`.
};

// A few rows of C = A B, across one or more panels of columns.
//
// A(i, k) is at a + a_rows[i] + a_depth[k], so A may have any layout. A panel
// of B is read in whole vectors, even where C has fewer columns.
struct TileArgs {
  const std::byte* a;
  const int64_t* a_rows;
  const int64_t* a_depth;
  int64_t depth;
  const std::byte* b;
  int64_t b_depth_stride;
  int64_t b_panel_stride;
  int64_t panels;
  std::byte* c;
  const int64_t* c_rows;
  int last_lanes;   // The columns in each panel's last vector.
  bool accumulate;  // Whether to add to C.
  PrefetchQueue* prefetch;
};

// Copies a matrix into panels, each `depth` rows of `panel_vectors` vectors.
// The last vector of a row is filled up with zeros.
struct PackArgs {
  const std::byte* source;
  const int64_t* depth_offsets;
  int64_t depth;
  int64_t column_stride;
  int64_t columns;
  std::byte* panels;
  int64_t panel_vectors;
  int64_t panel_stride;
};

// C(i, j) = the sum of A(i, k) * B(k, j), for operands contiguous in runs of k.
struct InnerProductArgs {
  const std::byte* a;
  const int64_t* a_rows;
  const std::byte* b;
  int64_t b_column_stride;
  std::byte* c;
  const int64_t* c_rows;
  int64_t rows;
  int64_t columns;
  int64_t runs;
  const int64_t* a_runs;
  const int64_t* b_runs;
  const int64_t* run_lengths;
  bool accumulate;
};

// C(i, j) = the sum of A(i, k, j) * B(k, j), for operands contiguous in j.
// In the broadcasting variant, B has only one column.
struct LanewiseArgs {
  const std::byte* a;
  const int64_t* a_rows;
  const int64_t* a_depth;
  const std::byte* b;
  const int64_t* b_depth;
  std::byte* c;
  const int64_t* c_rows;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  bool accumulate;
};

// The same fields for C(i, j) = the sum of A(i, k) * B(k, j), with B contiguous
// in j.
struct StreamArgs : LanewiseArgs {
  static constexpr int kMaxRows = 4;
  static constexpr int kDepthStep = 8;

  std::byte* sums;  // Room for C's rows, in whole vectors.
};

// The kernels that read an operand as it is stored.
struct OperandReaders {
  void (*pack_contiguous_columns)(const PackArgs&);
  // Needs only the first of `depth_offsets`.
  void (*pack_contiguous_depth)(const PackArgs&);
  void (*pack_any)(const PackArgs&);
  // Null for kS16Pairs.
  void (*inner_products)(const InnerProductArgs&);
  void (*streamed_rows)(const StreamArgs&);
};

struct MicroKernels {
  static constexpr int kMaxTileRows = 8;
  static constexpr int kMaxTileVectors = 4;
  using Tile = void (*)(const TileArgs&);

  int64_t vector_bytes() const { return lanes * element_bytes; }
  const OperandReaders& ReadersOf(Storage storage) const {
    return readers[static_cast<int>(storage)];
  }
  // The last two tiles share the rows that are left, since a low tile is slow.
  int64_t RowsOfNextTile(int64_t vectors, int64_t left) const {
    const int64_t most = max_rows[vectors - 1];
    return left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
  }

  int64_t element_bytes;
  int64_t lanes;
  // The registers hold tiles of up to max_vectors across, and of up to
  // max_rows[v - 1] rows of v vectors.
  int64_t max_vectors;
  int64_t max_rows[kMaxTileVectors];
  Tile tiles[kMaxTileVectors][kMaxTileRows];  // [vectors - 1][rows - 1]
  OperandReaders readers[kStorageCount];
  void (*lanewise)(const LanewiseArgs&);
  void (*lanewise_broadcasting)(const LanewiseArgs&);
  void (*add)(const std::byte* addend, std::byte* sum, int64_t count);
};

// The kernels for the widest vectors that exceed neither `vector_bits` nor the
// host's, or for 128 bits if there are none.
const MicroKernels& GetMicroKernels(Arithmetic arithmetic, int vector_bits);

// For GetMicroKernels. The wider two exist only on x86-64.
template <int kBits>
const MicroKernels& MicroKernelsOfWidth(Arithmetic arithmetic);
template <>
const MicroKernels& MicroKernelsOfWidth<128>(Arithmetic arithmetic);
template <>
const MicroKernels& MicroKernelsOfWidth<256>(Arithmetic arithmetic);
template <>
const MicroKernels& MicroKernelsOfWidth<512>(Arithmetic arithmetic);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_MICRO_KERNELS_H_
