#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

#include "cpu/convolution/winograd_geometry.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {

namespace {

constexpr int kPoints = WinogradTransforms::kPoints;

constexpr int64_t kMaxBlockTiles = 96;
constexpr int64_t kMaxSliceDepth = 128;
constexpr int64_t kMaxSliceBytes = 16 * 1024;  // For one point.
constexpr int64_t kMaxKeptFilterBytes = 300 * 1024;
constexpr int64_t kMaxScratchBytes = 980 * 1024;
// With the filter kept, a block need only fill a few tiles of the kernels.
constexpr int64_t kSmallBlockTiles = 24;

// A block of tiles meets the filter one slice, of one panel, at a time.
class Forward final : public Winograd {
 public:
  explicit Forward(const WinogradGeometry& geometry);

  bool IsWorthwhile() const {
    return block_tiles_ >= 4 &&
           Cycles(g_.tiles(), g_.columns.size) < 0.9 * g_.DirectCycles();
  }
  int64_t thread_scratch_bytes() const override { return layout_.end; }
  bool Run(void* const* buffers, const KernelContext& context) const override;

 private:
  class Task;

  double Cycles(int64_t tiles, int64_t columns) const;

  WinogradGeometry g_;
  int64_t block_tiles_;
  int64_t panel_columns_;
  int64_t slice_depth_;
  // Whether the scratch holds all slices, so that a task transforms them once.
  bool keeps_filter_;
  int64_t input_pitch_;
  int64_t input_point_stride_;
  int64_t product_point_stride_;
  int64_t filter_point_stride_;
  // Where the parts of a thread's scratch start, after the transformed inputs.
  struct {
    int64_t products;
    int64_t filters;
    int64_t taps;
    int64_t zeros;
    int64_t discard;
    int64_t end;
  } layout_;
};

// The state of one thread while it computes some tiles and columns.
class Forward::Task {
 public:
  Task(const Forward& plan, void* const* buffers, std::byte* scratch)
      : plan_(plan),
        g_(plan.g_),
        kernels_(*g_.kernels),
        input_(static_cast<std::byte*>(buffers[0])),
        filter_(static_cast<const std::byte*>(buffers[1])),
        output_(static_cast<std::byte*>(buffers[2])),
        scratch_(scratch),
        pitch_(plan.panel_columns_ * kernels_.element_bytes) {
    std::memset(scratch + plan.layout_.zeros, 0, plan.input_pitch_);
    for (int64_t i = 0; i < plan.block_tiles_; ++i) {
      input_rows_[i] = i * plan.input_pitch_;
      product_rows_[i] = i * pitch_;
    }
    for (int64_t k = 0; k < plan.slice_depth_; ++k) {
      depth_offsets_[k] = k * kernels_.element_bytes;
    }
  }

  // Returns whether all that it wrote is finite.
  bool Run(IndexRange tiles, IndexRange columns) {
    bool finite = true;
    const int64_t blocks = CeilDiv(tiles.size(), plan_.block_tiles_);
    for (int64_t i = 0; i < blocks; ++i) {
      const IndexRange block = tiles.Part(i, blocks);
      TransformInputs(block);
      std::byte* points = scratch_ + plan_.layout_.filters;
      for (Slice slice = SliceAt(columns, columns.begin, 0);
           slice.columns.size() > 0;) {
        const bool ends_panel = slice.depth.end == g_.features.size;
        const Slice next =
            ends_panel ? SliceAt(columns, slice.columns.end, 0)
                       : SliceAt(columns, slice.columns.begin, slice.depth.end);
        const bool transforms = i == 0 || !plan_.keeps_filter_;
        if (transforms) TransformFilter(slice, points);
        Multiply(block.size(), slice, points,
                 transforms ? QueueForPrefetch(next, block.size())
                            : PrefetchQueue());
        if (ends_panel) finite &= TransformOutputs(block, slice.columns);
        if (plan_.keeps_filter_) points += kPoints * plan_.filter_point_stride_;
        slice = next;
      }
    }
    return finite;
  }

 private:
  struct Slice {
    IndexRange columns;
    IndexRange depth;
  };

  Slice SliceAt(IndexRange columns, int64_t column, int64_t depth) const {
    return {{column, std::min(columns.end, column + plan_.panel_columns_)},
            {depth, std::min(g_.features.size, depth + plan_.slice_depth_)}};
  }

  int64_t TapOffset(int tap, const Slice& slice) const {
    return g_.TapOffset(tap, slice.depth.begin, slice.columns.begin);
  }

  void TransformInputs(IndexRange block) {
    std::byte* pixels[16];
    for (int64_t i = 0; i < block.size(); ++i) {
      g_.FindInputs(block.begin + i, input_, scratch_ + plan_.layout_.zeros,
                    pixels);
      g_.transforms.input(pixels, g_.features.size, scratch_ + input_rows_[i],
                          plan_.input_point_stride_);
    }
  }

  void TransformFilter(const Slice& slice, std::byte* points) {
    const bool transposed = g_.columns.b != kernels_.element_bytes;
    const std::byte* taps[9];
    for (int tap = 0; tap < 9; ++tap) {
      taps[tap] = filter_ + TapOffset(tap, slice);
      if (!transposed) continue;
      std::byte* copy =
          scratch_ + plan_.layout_.taps + tap * plan_.filter_point_stride_;
      kernels_.ReadersOf(Storage::kFull)
          .pack_contiguous_depth(
              {.source = taps[tap],
               .depth_offsets = depth_offsets_,
               .depth = slice.depth.size(),
               .column_stride = g_.columns.b,
               .columns = slice.columns.size(),
               .panels = copy,
               .panel_vectors = plan_.panel_columns_ / kernels_.lanes});
      taps[tap] = copy;
    }
    g_.transforms.filter(taps, transposed ? pitch_ : g_.features.b,
                         slice.depth.size(), slice.columns.size(), points,
                         pitch_, plan_.filter_point_stride_);
  }

  PrefetchQueue QueueForPrefetch(const Slice& slice, int64_t tiles) {
    if (slice.columns.size() == 0) return {};
    const bool transposed = g_.columns.b != kernels_.element_bytes;
    const int64_t runs = (transposed ? slice.columns : slice.depth).size();
    const int64_t length = (transposed ? slice.depth : slice.columns).size();
    const int64_t stride = transposed ? g_.columns.b : g_.features.b;
    int64_t* end = prefetch_runs_;
    for (int tap = 0; tap < 9; ++tap) {
      const int64_t start = TapOffset(tap, slice);
      for (int64_t i = 0; i < runs; ++i) *end++ = start + i * stride;
    }
    const int64_t tile_rows =
        kernels_.max_rows[plan_.panel_columns_ / kernels_.lanes - 1];
    return PrefetchQueue::Over(
        kPoints * CeilDiv(tiles, tile_rows) * plan_.slice_depth_, filter_,
        prefetch_runs_, end, length * kernels_.element_bytes);
  }

  void Multiply(int64_t tiles, const Slice& slice, const std::byte* points,
                PrefetchQueue prefetch) {
    const int64_t vectors = CeilDiv(slice.columns.size(), kernels_.lanes);
    TileArgs args = {.a = scratch_ + slice.depth.begin * kernels_.element_bytes,
                     .a_depth = depth_offsets_,
                     .depth = slice.depth.size(),
                     .b = points,
                     .b_depth_stride = pitch_,
                     .panels = 1,
                     .c = scratch_ + plan_.layout_.products,
                     .last_lanes = static_cast<int>(kernels_.lanes),
                     .accumulate = slice.depth.begin != 0,
                     .prefetch = &prefetch};
    for (int point = 0; point < kPoints; ++point) {
      for (int64_t row = 0, count; row < tiles; row += count) {
        count = kernels_.RowsOfNextTile(vectors, tiles - row);
        args.a_rows = input_rows_ + row;
        args.c_rows = product_rows_ + row;
        kernels_.tiles[vectors - 1][count - 1](args);
      }
      args.a += plan_.input_point_stride_;
      args.b += plan_.filter_point_stride_;
      args.c += plan_.product_point_stride_;
    }
  }

  bool TransformOutputs(IndexRange block, IndexRange columns) {
    bool finite = true;
    std::byte* pixels[4];
    for (int64_t i = 0; i < block.size(); ++i) {
      g_.FindOutputs(block.begin + i, output_ + columns.begin * g_.columns.c,
                     scratch_ + plan_.layout_.discard, pixels);
      finite &= g_.transforms.output(
          scratch_ + plan_.layout_.products + product_rows_[i],
          plan_.product_point_stride_, columns.size(), pixels);
    }
    return finite;
  }

  const Forward& plan_;
  const WinogradGeometry& g_;
  const MicroKernels& kernels_;
  std::byte* input_;
  const std::byte* filter_;
  std::byte* output_;
  std::byte* scratch_;
  int64_t pitch_;  // Of a panel's rows.
  int64_t input_rows_[kMaxBlockTiles];
  int64_t product_rows_[kMaxBlockTiles];
  int64_t depth_offsets_[kMaxSliceDepth];
  int64_t prefetch_runs_[9 * kMaxSliceDepth];
};

Forward::Forward(const WinogradGeometry& geometry) : g_(geometry) {
  const int64_t lanes = g_.kernels->lanes;
  const int64_t element = g_.kernels->element_bytes;
  panel_columns_ = lanes * std::min(g_.kernels->max_vectors,
                                    CeilDiv(g_.columns.size, lanes));
  const int64_t pitch = panel_columns_ * element;
  const int64_t slices = CeilDiv(
      g_.features.size, std::min(kMaxSliceDepth, kMaxSliceBytes / pitch));
  slice_depth_ = RoundUp(CeilDiv(g_.features.size, slices), 4);
  filter_point_stride_ = g_.Staggered(slice_depth_ * pitch);
  const int64_t slice_bytes = kPoints * filter_point_stride_;
  const int64_t all_bytes =
      slices * CeilDiv(g_.columns.size, panel_columns_) * slice_bytes;
  keeps_filter_ = all_bytes <= kMaxKeptFilterBytes;
  const int64_t filter_bytes = keeps_filter_ ? all_bytes : slice_bytes;
  const int64_t tap_bytes =
      g_.columns.b == element ? 0 : 9 * filter_point_stride_;

  // More tiles share the cost of transforming the filter, unless it is kept.
  input_pitch_ = g_.Staggered(g_.features.size * element);
  const int64_t room =
      kMaxScratchBytes - filter_bytes - tap_bytes - input_pitch_;
  block_tiles_ = std::min(room / (kPoints * (input_pitch_ + pitch)),
                          keeps_filter_ ? kSmallBlockTiles : kMaxBlockTiles);
  block_tiles_ = std::min(block_tiles_, g_.tiles());
  input_point_stride_ = g_.Staggered(block_tiles_ * input_pitch_);
  product_point_stride_ = g_.Staggered(block_tiles_ * pitch);

  layout_.products = kPoints * input_point_stride_;
  layout_.filters = layout_.products + kPoints * product_point_stride_;
  layout_.taps = layout_.filters + filter_bytes;
  layout_.zeros = layout_.taps + tap_bytes;
  layout_.discard = layout_.zeros + input_pitch_;
  layout_.end = layout_.discard + RoundUp(pitch, 64);
}

// An estimate for one task.
double Forward::Cycles(int64_t tiles, int64_t columns) const {
  const double vectors = CeilDiv(columns, g_.kernels->lanes);
  const double blocks = keeps_filter_ ? 1 : CeilDiv(tiles, block_tiles_);
  return vectors * g_.features.size *
             (tiles * kProductCycles + blocks * kFilterCycles) +
         tiles * (CeilDiv(g_.features.size, g_.kernels->lanes) * kInputCycles +
                  vectors * kOutputCycles);
}

bool Forward::Run(void* const* buffers, const KernelContext& context) const {
  // Cutting the tiles repeats the filter's transform, and cutting the columns
  // repeats the input's.
  const int64_t threads =
      g_.ThreadsFor(Cycles(g_.tiles(), g_.columns.size), *context.pool);
  const int64_t panels = CeilDiv(g_.columns.size, panel_columns_);
  int64_t column_parts = 1;
  double best = 0;
  for (int64_t parts = 1; parts <= std::min(threads, panels); ++parts) {
    const double cycles = Cycles(CeilDiv(g_.tiles(), threads / parts),
                                 CeilDiv(panels, parts) * panel_columns_);
    if (parts == 1 || cycles < best) {
      best = cycles;
      column_parts = parts;
    }
  }
  // Many blocks make several tasks, so that a slow thread can be helped.
  int64_t tile_parts = threads / column_parts;
  if (threads > 1) {
    tile_parts *=
        std::clamp<int64_t>(g_.tiles() / tile_parts / block_tiles_ / 8, 1, 4);
  }

  std::atomic<bool> finite = true;
  context.pool->ParallelFor(tile_parts * column_parts, [&](int64_t part,
                                                           int thread) {
    Task task(*this, buffers,
              context.thread_scratch + thread * context.thread_scratch_stride);
    if (!task.Run(
            IndexRange{0, g_.tiles()}.Part(part / column_parts, tile_parts),
            IndexRange{0, g_.columns.size}.Part(
                part % column_parts, column_parts, panel_columns_))) {
      finite = false;
    }
  });
  return finite;
}

}  // namespace

std::unique_ptr<Winograd> PlanWinogradForward(
    const WinogradGeometry& geometry) {
  auto plan = std::make_unique<Forward>(geometry);
  if (!plan->IsWorthwhile()) return nullptr;
  return plan;
}

}  // namespace xla_lite::cpu
