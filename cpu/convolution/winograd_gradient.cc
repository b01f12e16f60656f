#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

#include "cpu/convolution/winograd_geometry.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {

namespace {

constexpr int kPoints = WinogradTransforms::kPoints;
// A task sums over all tiles, a block at a time, for one piece of the filter:
// up to kPieceRows input features and kPieceBytes of output features.
constexpr int64_t kBlockTiles = 48;
constexpr int64_t kPieceRows = 64;
constexpr int64_t kPieceBytes = 256;

class FilterGradient final : public Winograd {
 public:
  explicit FilterGradient(const WinogradGeometry& geometry)
      : g_(geometry),
        kernels_(*geometry.kernels),
        piece_columns_(kPieceBytes / kernels_.element_bytes),
        max_piece_rows_(std::min(kPieceRows, piece_columns_)) {}

  int64_t thread_scratch_bytes() const override {
    return kPoints * (2 * kBlockStride + kSumStride) + kPieceBytes;
  }

  // The greatest height of the pieces with which that many threads finish
  // soonest, or zero if none takes under `best` cycles.
  int64_t ChoosePieceRows(int64_t threads, double best = HUGE_VAL) const {
    const int64_t lanes = kernels_.lanes;
    const int64_t across = CeilDiv(g_.columns.size, piece_columns_);
    const double vectors = CeilDiv(g_.columns.size, across * lanes);
    int64_t choice = 0;
    for (int64_t height = lanes; height <= max_piece_rows_; height += lanes) {
      const int64_t down = CeilDiv(g_.features.size, height);
      const int64_t rows = CeilDiv(g_.features.size, down);
      const double per_tile = rows * vectors * kProductCycles +
                              CeilDiv(rows, lanes) * kInputCycles +
                              vectors * kOutputCycles;
      const double cycles =
          CeilDiv(down * across, threads) *
          (g_.tiles() * per_tile + rows * vectors * kFilterCycles);
      if (cycles < best) {
        best = cycles;
        choice = height;
      }
    }
    return choice;
  }

  bool Run(void* const* buffers, const KernelContext& context) const override {
    const int64_t height = ChoosePieceRows(
        WinogradGeometry::ThreadsFor(g_.DirectCycles(), *context.pool));
    const int64_t down = CeilDiv(g_.features.size, height);
    const int64_t across = CeilDiv(g_.columns.size, piece_columns_);
    std::atomic<bool> finite = true;
    context.pool->ParallelFor(down * across, [&](int64_t piece, int thread) {
      if (!RunPiece(buffers,
                    IndexRange{0, g_.features.size}.Part(piece / across, down),
                    IndexRange{0, g_.columns.size}.Part(piece % across, across,
                                                        kernels_.lanes),
                    context.thread_scratch +
                        thread * context.thread_scratch_stride)) {
        finite = false;
      }
    });
    return finite;
  }

 private:
  // Each is an odd number of cache lines, to spread over the cache.
  static constexpr int64_t kBlockStride = kBlockTiles * kPieceBytes + 64;
  static constexpr int64_t kSumStride = kPieceRows * kPieceBytes + 64;

  // Multiplies the transposed inputs by the gradients, for each point.
  void Accumulate(TileArgs args, int64_t rows, int64_t vectors) const {
    const int64_t* const a_rows = args.a_rows;
    const int64_t* const c_rows = args.c_rows;
    for (int point = 0; point < kPoints; ++point) {
      TileArgs panel = args;
      for (int64_t left = vectors; left > 0; left -= kernels_.max_vectors) {
        const int64_t width = std::min(left, kernels_.max_vectors);
        for (int64_t row = 0, count; row < rows; row += count) {
          count = kernels_.RowsOfNextTile(width, rows - row);
          panel.a_rows = a_rows + row;
          panel.c_rows = c_rows + row;
          kernels_.tiles[width - 1][count - 1](panel);
        }
        panel.b += width * kernels_.vector_bytes();
        panel.c += width * kernels_.vector_bytes();
      }
      args.a += kBlockStride;
      args.b += kBlockStride;
      args.c += kSumStride;
    }
  }

  bool RunPiece(void* const* buffers, IndexRange rows, IndexRange columns,
                std::byte* scratch) const {
    std::byte* input =
        static_cast<std::byte*>(buffers[0]) + rows.begin * g_.features.a;
    std::byte* gradient =
        static_cast<std::byte*>(buffers[1]) + columns.begin * g_.columns.c;
    std::byte* const inputs = scratch;
    std::byte* const gradients = inputs + kPoints * kBlockStride;
    std::byte* const sums = gradients + kPoints * kBlockStride;
    std::byte* const zeros = sums + kPoints * kSumStride;
    std::memset(zeros, 0, kPieceBytes);

    const int64_t vectors = CeilDiv(columns.size(), kernels_.lanes);
    const int64_t pitch = vectors * kernels_.vector_bytes();
    const int64_t input_pitch =
        CeilDiv(rows.size(), kernels_.lanes) * kernels_.vector_bytes();
    int64_t a_rows[kPieceRows], c_rows[kPieceRows], a_depth[kBlockTiles];
    for (int64_t i = 0; i < kPieceRows; ++i) {
      a_rows[i] = i * kernels_.element_bytes;
      c_rows[i] = i * pitch;
    }
    for (int64_t i = 0; i < kBlockTiles; ++i) a_depth[i] = i * input_pitch;

    std::byte* places[16];
    PrefetchQueue nothing;
    const int64_t blocks = CeilDiv(g_.tiles(), kBlockTiles);
    for (int64_t block = 0; block < blocks; ++block) {
      const IndexRange tiles = IndexRange{0, g_.tiles()}.Part(block, blocks);
      for (int64_t i = 0; i < tiles.size(); ++i) {
        g_.FindInputs(tiles.begin + i, input, zeros, places);
        g_.transforms.input(places, rows.size(), inputs + a_depth[i],
                            kBlockStride);
        g_.FindOutputs(tiles.begin + i, gradient, zeros, places);
        g_.transforms.output_gradient(places, columns.size(),
                                      gradients + i * pitch, kBlockStride);
      }
      Accumulate({.a = inputs,
                  .a_rows = a_rows,
                  .a_depth = a_depth,
                  .depth = tiles.size(),
                  .b = gradients,
                  .b_depth_stride = pitch,
                  .panels = 1,
                  .c = sums,
                  .c_rows = c_rows,
                  .last_lanes = static_cast<int>(kernels_.lanes),
                  .accumulate = block != 0,
                  .prefetch = &nothing},
                 rows.size(), vectors);
    }

    bool finite = true;
    for (int64_t i = 0; i < rows.size(); ++i) {
      for (int tap = 0; tap < 9; ++tap) {
        places[tap] = static_cast<std::byte*>(buffers[2]) +
                      g_.TapOffset(tap, rows.begin + i, columns.begin);
      }
      finite &= g_.transforms.filter_gradient(sums + c_rows[i], kSumStride,
                                              columns.size(), places);
    }
    return finite;
  }

  WinogradGeometry g_;
  const MicroKernels& kernels_;
  int64_t piece_columns_;
  int64_t max_piece_rows_;
};

}  // namespace

std::unique_ptr<Winograd> PlanWinogradFilterGradient(
    const WinogradGeometry& geometry) {
  auto plan = std::make_unique<FilterGradient>(geometry);
  if (plan->ChoosePieceRows(1, 0.9 * geometry.DirectCycles()) == 0)
    return nullptr;
  return plan;
}

}  // namespace xla_lite::cpu
