#include "cpu/dot/block_multiplier.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {

namespace {

// The rows whose offsets are listed, or whose part of A is packed, at a time.
// A multiple of the rows of all full tiles.
constexpr int64_t kRowGroup = 96;
constexpr int64_t kMaxSliceDepth = 384;
// The shortest of several runs of depth that vectors go along.
constexpr int64_t kMinRun = 16;
constexpr int64_t kMaxPrefetchRuns = 1024;

// A packed slice of B, the next one and a part of C share the L2 cache.
constexpr int64_t kSliceBytes = 128 * 1024;
// Rows of a slice are no longer than this, so that it can be deeper.
constexpr int64_t kSliceRowBytes = 2048;
// What should stay in the L1 cache, and the least that is worth a slice.
constexpr int64_t kLevelOneBytes = 32 * 1024;
constexpr int64_t kStreamedBytes = 16 * 1024;
// A larger B cannot be expected in that cache.
constexpr int64_t kCachedBytes = 1024 * 1024;

}  // namespace

struct BlockMultiplier::Scratch {
  std::byte* b_panels;
  std::byte* a_panels;
  int64_t* a_depth;
  int64_t* b_depth;
  int64_t* packed_a_depth;
  int64_t* a_rows;
  int64_t* c_rows;
  int64_t* prefetch_runs;
};

BlockMultiplier::BlockMultiplier(const MicroKernels& kernels, MatrixLoops loops,
                                 Storage b_storage)
    : kernels_(kernels),
      b_readers_(kernels.ReadersOf(b_storage)),
      loops_(std::move(loops)),
      b_element_bytes_(StoredBytes(b_storage, kernels.element_bytes)),
      b_is_large_(loops_.depth.size() * loops_.columns.size *
                      b_element_bytes_ >=
                  kCachedBytes),
      table_depth_(std::min(loops_.depth.size(), kMaxSliceDepth)) {
  // Read in place, a transposed A whose stride has a large power of two in it
  // would crowd into a few sets of the cache.
  const Axis& row = loops_.rows.inner();
  packs_a_ = row.a == kernels.element_bytes && row.size >= 2 * kernels.lanes &&
             loops_.depth.size() > 1 &&
             loops_.depth.inner().a % (32 * kernels.vector_bytes()) == 0;
  const int64_t vectors =
      CeilDiv(loops_.columns.size, kernels.lanes) + kernels.max_vectors - 1;
  b_panel_bytes_ = RoundUp(
      std::min(kSliceBytes, table_depth_ * vectors * kernels.vector_bytes()),
      64);
  // Each run of rows starts a new panel.
  const int64_t a_panels = kRowGroup / kernels.lanes * 3 / 2 + 2;
  a_panel_bytes_ =
      packs_a_ ? RoundUp(a_panels * kernels.vector_bytes() * table_depth_, 64)
               : 0;
  blocking_ = ChooseBlocking(loops_.rows.size());
}

int64_t BlockMultiplier::scratch_bytes() const {
  const int64_t offsets = 3 * table_depth_ + 2 * kRowGroup + kMaxPrefetchRuns;
  return b_panel_bytes_ + a_panel_bytes_ +
         RoundUp(offsets * sizeof(int64_t), 64);
}

BlockMultiplier::Scratch BlockMultiplier::Partition(std::byte* scratch) const {
  Scratch parts = {.b_panels = scratch, .a_panels = scratch + b_panel_bytes_};
  parts.a_depth = reinterpret_cast<int64_t*>(parts.a_panels + a_panel_bytes_);
  parts.b_depth = parts.a_depth + table_depth_;
  parts.packed_a_depth = parts.b_depth + table_depth_;
  parts.a_rows = parts.packed_a_depth + table_depth_;
  parts.c_rows = parts.a_rows + kRowGroup;
  parts.prefetch_runs = parts.c_rows + kRowGroup;
  return parts;
}

BlockMultiplier::Blocking BlockMultiplier::ChooseBlocking(int64_t rows) const {
  const Axis& columns = loops_.columns;
  const StridedLoops& depth = loops_.depth;
  const int64_t lanes = kernels_.lanes;
  const int64_t element = kernels_.element_bytes;
  if (columns.a != 0) return {Method::kLanewise, lanes, 1024, 64};

  const bool has_thin_kernels = b_readers_.inner_products != nullptr;
  const bool depth_is_contiguous =
      has_thin_kernels && depth.inner().a == element &&
      depth.inner().b == b_element_bytes_ &&
      (depth.axes().size() == 1 ||
       (depth.inner().size >= kMinRun && columns.size <= 4));
  // Summing across lanes must cost less than transposing B or idle lanes would.
  if (depth_is_contiguous && depth.size() >= lanes &&
      (rows <= 2 || columns.size <= lanes / 4 || depth.axes().size() > 1 ||
       (depth.size() >= 4 * lanes * std::min(rows, columns.size) &&
        (rows <= 8 || columns.size <= lanes / 2)))) {
    // Further rows must find four columns of the slice in the L1 cache.
    return {Method::kInnerProducts, 4, INT32_MAX,
            (rows <= 2 ? 16384 : 4096) / element};
  }

  if (has_thin_kernels && rows <= StreamArgs::kMaxRows &&
      columns.b == b_element_bytes_ && depth.size() >= StreamArgs::kDepthStep) {
    const int64_t line = 64 / b_element_bytes_;
    return {Method::kStreamedRows, line,
            kStreamedBytes / element /
                static_cast<int64_t>(std::bit_ceil<uint64_t>(rows)),
            256};
  }

  // The widest panel, unless a narrower one lets a single tile take all rows or
  // avoids a last panel of one vector.
  const int64_t all_vectors = CeilDiv(columns.size, lanes);
  int64_t vectors = std::min(kernels_.max_vectors, all_vectors);
  if (vectors == 4 && all_vectors == 5) vectors = 3;
  if (vectors == 4 && (rows == 7 || rows == 8)) vectors = 2;
  const int64_t panel = vectors * lanes;
  const int64_t panel_bytes = panel * element;

  const bool can_read_b = b_element_bytes_ == element && columns.b == element &&
                          depth.IsLinear(&Axis::b);
  if (can_read_b && rows <= 16) {
    // Few rows of B at a time, along their whole length, stream best from
    // memory. More of them spare trips to C.
    const int64_t least_depth = rows <= 2 ? 16 : b_is_large_ ? 32 : 128;
    const int64_t depth_to_fill = kStreamedBytes / (columns.size * element);
    return {Method::kDirectTiles, panel,
            RoundUp(rows <= 8 ? 4096 : 1024, panel),
            std::clamp<int64_t>(depth_to_fill, least_depth, 256)};
  }
  if (columns.b == b_element_bytes_ && rows <= 8) {
    // Likewise, but through panels that stay in the L1 cache.
    const int64_t panels =
        std::min(CeilDiv(columns.size, panel), kSliceRowBytes / panel_bytes);
    return {Method::kPackedTiles, panel, panels * panel,
            std::min<int64_t>(256, kLevelOneBytes / (panels * panel_bytes))};
  }
  const int64_t max_depth = std::min(kMaxSliceDepth, kSliceBytes / panel_bytes);
  const int64_t total_depth = std::max<int64_t>(1, depth.size());
  const int64_t slices = CeilDiv(total_depth, max_depth);
  const int64_t slice_depth =
      std::min(RoundUp(CeilDiv(total_depth, slices), 16), max_depth);
  const int64_t panels =
      std::clamp<int64_t>(kSliceBytes / (slice_depth * panel_bytes), 1,
                          kSliceRowBytes / panel_bytes);
  const bool is_packed_already =
      can_read_b && columns.size == panel && depth.inner().b == panel_bytes;
  return {is_packed_already ? Method::kDirectTiles : Method::kPackedTiles,
          panel, panels * panel, slice_depth};
}

void BlockMultiplier::Run(const Block& block, const Block* next,
                          std::byte* scratch) const {
  const Scratch parts = Partition(scratch);
  const Blocking& blocking = blocking_;
  // Slices go down the depth first, while their part of C is in cache.
  const auto slice_at = [&](Block whole, int64_t column, int64_t depth) {
    whole.columns = {
        column, std::min(whole.columns.end, column + blocking.slice_columns)};
    whole.depth = {depth,
                   std::min(whole.depth.end, depth + blocking.slice_depth)};
    return whole;
  };
  Block slice = slice_at(block, block.columns.begin, block.depth.begin);
  for (bool last = false; !last;) {
    Block following = slice;
    if (slice.depth.end < block.depth.end) {
      following = slice_at(block, slice.columns.begin, slice.depth.end);
    } else if (slice.columns.end < block.columns.end) {
      following = slice_at(block, slice.columns.end, block.depth.begin);
    } else {
      last = true;
      if (next) {
        following = slice_at(*next, next->columns.begin, next->depth.begin);
      }
    }
    const bool accumulate = slice.depth.begin != block.depth.begin;
    if (blocking.method != Method::kPackedTiles &&
        blocking.method != Method::kDirectTiles) {
      RunInPlace(slice, blocking.method, accumulate, parts);
    } else {
      const bool same_b = following.b == slice.b &&
                          following.columns == slice.columns &&
                          following.depth == slice.depth;
      RunTiles(slice, blocking, accumulate, same_b ? nullptr : &following,
               parts);
    }
    slice = following;
  }
}

void BlockMultiplier::PackB(const Block& slice, int64_t panel_vectors,
                            const Scratch& scratch) const {
  const int64_t pitch = panel_vectors * kernels_.vector_bytes();
  PackArgs args = {.source = slice.b + slice.columns.begin * loops_.columns.b,
                   .depth_offsets = scratch.b_depth,
                   .depth = slice.depth.size(),
                   .column_stride = loops_.columns.b,
                   .columns = slice.columns.size(),
                   .panels = scratch.b_panels,
                   .panel_vectors = panel_vectors,
                   .panel_stride = slice.depth.size() * pitch};
  loops_.depth.FillOffsets(&Axis::b, slice.depth, scratch.b_depth);
  if (args.column_stride == b_element_bytes_ || args.columns == 1) {
    b_readers_.pack_contiguous_columns(args);
  } else if (loops_.depth.inner().b != b_element_bytes_) {
    b_readers_.pack_any(args);
  } else {
    for (IndexRange rest = slice.depth; rest.size() > 0;) {
      args.depth = loops_.depth.FirstRun(rest).size();
      b_readers_.pack_contiguous_depth(args);
      args.depth_offsets += args.depth;
      args.panels += args.depth * pitch;
      rest.begin += args.depth;
    }
  }
}

// Copies rows into panels one vector wide, and lists where each row went.
void BlockMultiplier::PackA(const Block& slice, IndexRange rows,
                            const Scratch& scratch) const {
  const int64_t panel_stride = slice.depth.size() * kernels_.vector_bytes();
  int64_t* row_offset = scratch.a_rows;
  for (int64_t panel = 0; rows.size() > 0;) {
    const int64_t count = loops_.rows.FirstRun(rows).size();
    kernels_.ReadersOf(Storage::kFull)
        .pack_contiguous_columns(
            {.source = slice.a + loops_.rows.OffsetsAt(rows.begin).a,
             .depth_offsets = scratch.a_depth,
             .depth = slice.depth.size(),
             .columns = count,
             .panels = scratch.a_panels + panel,
             .panel_vectors = 1,
             .panel_stride = panel_stride});
    for (int64_t i = 0; i < count; i += kernels_.lanes, panel += panel_stride) {
      for (int64_t j = 0; j < std::min(kernels_.lanes, count - i); ++j) {
        *row_offset++ = panel + j * kernels_.element_bytes;
      }
    }
    rows.begin += count;
  }
}

// Spreads the fetching of a slice of B over `steps` steps of depth loops.
PrefetchQueue BlockMultiplier::QueueForPrefetch(const Block& slice,
                                                int64_t steps,
                                                const Scratch& scratch) const {
  const std::byte* base = slice.b + slice.columns.begin * loops_.columns.b;
  int64_t* runs = scratch.prefetch_runs;
  if (loops_.columns.b == b_element_bytes_) {
    loops_.depth.FillOffsets(&Axis::b, slice.depth, runs);
    const int64_t row_bytes = slice.columns.size() * b_element_bytes_;
    if (loops_.depth.inner().b == row_bytes &&
        loops_.depth.IsLinear(&Axis::b)) {
      return PrefetchQueue::Over(steps, base, runs, runs + 1,
                                 slice.depth.size() * row_bytes);
    }
    return PrefetchQueue::Over(steps, base, runs, runs + slice.depth.size(),
                               row_bytes);
  }
  if (loops_.depth.inner().b != b_element_bytes_) return {};
  const int64_t count = std::min(slice.columns.size(), kMaxPrefetchRuns);
  for (int64_t j = 0; j < count; ++j) runs[j] = j * loops_.columns.b;
  return PrefetchQueue::Over(
      steps, base + loops_.depth.OffsetsAt(slice.depth.begin).b, runs,
      runs + count,
      loops_.depth.FirstRun(slice.depth).size() * b_element_bytes_);
}

void BlockMultiplier::RunTiles(const Block& slice, const Blocking& blocking,
                               bool accumulate, const Block* next,
                               const Scratch& scratch) const {
  const int64_t lanes = kernels_.lanes;
  const int64_t vectors = blocking.panel_columns / lanes;
  const int64_t panel_bytes = vectors * kernels_.vector_bytes();
  const int64_t tile_rows = kernels_.max_rows[vectors - 1];
  const int64_t depth = slice.depth.size();
  const int64_t edge_columns = slice.columns.size() % blocking.panel_columns;
  const int64_t edge_vectors = CeilDiv(edge_columns, lanes);

  PrefetchQueue prefetch;
  TileArgs body = {
      .a = packs_a_ ? scratch.a_panels : slice.a,
      .a_depth = packs_a_ ? scratch.packed_a_depth : scratch.a_depth,
      .depth = depth,
      .b = scratch.b_panels,
      .b_depth_stride = panel_bytes,
      .b_panel_stride = depth * panel_bytes,
      .panels = slice.columns.size() / blocking.panel_columns,
      .c = slice.c + slice.columns.begin * kernels_.element_bytes,
      .last_lanes = static_cast<int>(lanes),
      .accumulate = accumulate,
      .prefetch = &prefetch};
  TileArgs edge = body;
  edge.panels = 1;
  edge.c += body.panels * panel_bytes;
  edge.last_lanes = static_cast<int>(edge_columns - (edge_vectors - 1) * lanes);

  if (blocking.method == Method::kPackedTiles) {
    PackB(slice, vectors, scratch);
    edge.b += body.panels * body.b_panel_stride;
  } else {
    body.b = slice.b + slice.columns.begin * loops_.columns.b +
             slice.depth.begin * loops_.depth.inner().b;
    body.b_depth_stride = loops_.depth.inner().b;
    body.b_panel_stride = panel_bytes;
    if (edge.last_lanes == lanes) {
      edge.b = body.b + body.panels * panel_bytes;
      edge.b_depth_stride = body.b_depth_stride;
    } else {
      // Whole vectors would reach past the end of B's rows.
      Block rest = slice;
      rest.columns.begin = rest.columns.end - edge_columns;
      PackB(rest, vectors, scratch);
    }
  }
  // With few rows there is little time to hide a fetch in, and prefetching what
  // is in cache anyway would slow them.
  if (next != nullptr && slice.rows.size() > (b_is_large_ ? 2 : 16)) {
    const int64_t tiles = CeilDiv(slice.rows.size(), tile_rows) *
                          (body.panels + (edge_columns != 0));
    prefetch = QueueForPrefetch(*next, tiles * depth, scratch);
  }

  loops_.depth.FillOffsets(&Axis::a, slice.depth, scratch.a_depth);
  for (int64_t k = 0; packs_a_ && k < depth; ++k) {
    scratch.packed_a_depth[k] = k * kernels_.vector_bytes();
  }
  const int64_t groups = CeilDiv(slice.rows.size(), kRowGroup);
  for (int64_t group = 0; group < groups; ++group) {
    const IndexRange rows = slice.rows.Part(group, groups, tile_rows);
    loops_.rows.FillOffsets(&Axis::c, rows, scratch.c_rows);
    if (packs_a_) {
      PackA(slice, rows, scratch);
    } else {
      loops_.rows.FillOffsets(&Axis::a, rows, scratch.a_rows);
    }
    for (int64_t row = 0, count; row < rows.size(); row += count) {
      count = kernels_.RowsOfNextTile(vectors, rows.size() - row);
      edge.a_rows = body.a_rows = scratch.a_rows + row;
      edge.c_rows = body.c_rows = scratch.c_rows + row;
      if (body.panels != 0) kernels_.tiles[vectors - 1][count - 1](body);
      if (edge_columns != 0) kernels_.tiles[edge_vectors - 1][count - 1](edge);
    }
  }
}

// Lists the contiguous runs of `depth`, with their lengths in packed_a_depth,
// and counts them.
int64_t BlockMultiplier::ListRuns(IndexRange depth,
                                  const Scratch& scratch) const {
  int64_t count = 0;
  for (; depth.size() > 0; ++count) {
    const Axis start = loops_.depth.OffsetsAt(depth.begin);
    scratch.a_depth[count] = start.a;
    scratch.b_depth[count] = start.b;
    scratch.packed_a_depth[count] = loops_.depth.FirstRun(depth).size();
    depth.begin += scratch.packed_a_depth[count];
  }
  return count;
}

void BlockMultiplier::RunInPlace(const Block& slice, Method method,
                                 bool accumulate,
                                 const Scratch& scratch) const {
  const Axis& columns = loops_.columns;
  const std::byte* a = slice.a + slice.columns.begin * columns.a;
  const std::byte* b = slice.b + slice.columns.begin * columns.b;
  std::byte* c = slice.c + slice.columns.begin * columns.c;
  int64_t runs = 0;
  if (method == Method::kInnerProducts) {
    runs = ListRuns(slice.depth, scratch);
  } else {
    loops_.depth.FillOffsets(&Axis::a, slice.depth, scratch.a_depth);
    loops_.depth.FillOffsets(&Axis::b, slice.depth, scratch.b_depth);
  }
  for (int64_t i = slice.rows.begin; i < slice.rows.end; i += kRowGroup) {
    const IndexRange rows = {i, std::min(slice.rows.end, i + kRowGroup)};
    loops_.rows.FillOffsets(&Axis::a, rows, scratch.a_rows);
    loops_.rows.FillOffsets(&Axis::c, rows, scratch.c_rows);
    if (method == Method::kLanewise) {
      (columns.b == 0 ? kernels_.lanewise_broadcasting : kernels_.lanewise)(
          {a, scratch.a_rows, scratch.a_depth, b, scratch.b_depth, c,
           scratch.c_rows, rows.size(), slice.columns.size(),
           slice.depth.size(), accumulate});
    } else if (method == Method::kStreamedRows) {
      b_readers_.streamed_rows(
          {{a, scratch.a_rows, scratch.a_depth, b, scratch.b_depth, c,
            scratch.c_rows, rows.size(), slice.columns.size(),
            slice.depth.size(), accumulate},
           scratch.b_panels});
    } else {
      b_readers_.inner_products(
          {a, scratch.a_rows, b, columns.b, c, scratch.c_rows, rows.size(),
           slice.columns.size(), runs, scratch.a_depth, scratch.b_depth,
           scratch.packed_a_depth, accumulate});
    }
  }
}

}  // namespace xla_lite::cpu
