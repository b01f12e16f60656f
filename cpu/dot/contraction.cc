#include "cpu/dot/contraction.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {

namespace {

// Work is counted in multiply-adds of whole vectors, of which a core does two
// per cycle.
//
// The least that is worth handing to another thread: about 1.5 microseconds.
constexpr double kMinThreadWork = 12e3;
// Tasks are no larger than this where there are few, so that a thread that
// falls behind can be helped.
constexpr double kLargeTaskWork = 600e3;
// Fetching a vector of an operand from beyond the L2 cache.
constexpr double kFetchWork = 6;

// About how much of C a block works on between slices of the depth.
constexpr int64_t kBlockResultBytes = 256 * 1024;
// What the partial results of a cut depth may take, or else a sixteenth of the
// operands.
constexpr double kPartialBytes = 512 * 1024;
constexpr int64_t kMaxDepthParts = 256;
// A part is at least this deep, and past the second four times that.
constexpr int64_t kMinPartDepth = 64;
// The fewest rows that keep a tile's registers busy twice over.
constexpr int64_t kMinCutRows = 12;

}  // namespace

struct Contraction::Loops {
  Loops(const ContractionSpec& spec, int64_t element_bytes) {
    const int64_t b_bytes = StoredBytes(spec.b_storage, element_bytes);
    const auto in_bytes = [&](std::vector<Axis> axes) {
      for (Axis& axis : axes) {
        axis = {axis.size, axis.a * element_bytes, axis.b * b_bytes,
                axis.c * element_bytes};
      }
      return axes;
    };

    // One axis gives the columns, and any others are repeated like a batch.
    std::vector<Axis> outer = spec.batch;
    outer.insert(outer.end(), spec.columns.begin(), spec.columns.end());
    outer = StridedLoops(in_bytes(outer), &Axis::c).axes();
    std::vector<Axis> rows = StridedLoops(in_bytes(spec.rows), &Axis::c).axes();
    for (std::vector<Axis>* axes : {&outer, &rows}) {
      const Axis& inner = axes->back();
      const bool lanewise = inner.a == element_bytes &&
                            spec.b_storage == Storage::kFull &&
                            (inner.b == element_bytes || inner.b == 0);
      if (inner.c == element_bytes && (inner.a == 0 || lanewise)) {
        matrix.columns = inner;
        axes->pop_back();
        break;
      }
    }
    batch = StridedLoops(outer, &Axis::c);
    matrix.rows = StridedLoops(rows, &Axis::c);

    // Packing B needs runs that are contiguous, and A only likes them.
    const bool by_b = std::ranges::any_of(spec.depth, [](const Axis& axis) {
      return axis.size > 1 && axis.b == 1;
    });
    matrix.depth =
        StridedLoops(in_bytes(spec.depth), by_b ? &Axis::b : &Axis::a);
  }

  StridedLoops batch;
  MatrixLoops matrix;
};

// Into how many parts each range is cut. A task has one part of each.
struct Contraction::Split {
  int64_t tasks() const { return batch * rows * columns * depth; }

  int threads = 1;
  int64_t column_unit = 1;
  int64_t batch = 1;
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t depth = 1;
};

Contraction::Contraction(const ContractionSpec& spec, int vector_bits)
    : Contraction(
          GetMicroKernels(spec.arithmetic, vector_bits),
          Loops(spec,
                GetMicroKernels(spec.arithmetic, vector_bits).element_bytes),
          spec.b_storage) {}

Contraction::Contraction(const MicroKernels& kernels, Loops loops,
                         Storage b_storage)
    : kernels_(kernels),
      batch_(std::move(loops.batch)),
      multiplier_(kernels, std::move(loops.matrix), b_storage) {
  const StridedLoops& rows = multiplier_.loops().rows;
  const int64_t row_bytes =
      multiplier_.loops().columns.size * kernels.element_bytes;
  c_bytes_ = batch_.size() * rows.size() * row_bytes;
  matrix_span_ =
      c_bytes_ == 0 ? 0 : rows.OffsetsAt(rows.size() - 1).c + row_bytes;
  depth_parts_ = c_bytes_ == 0 ? 1 : ChooseDepthParts();
}

double Contraction::Work() const {
  const MatrixLoops& loops = multiplier_.loops();
  const double vectors = CeilDiv(loops.columns.size, kernels_.lanes);
  const double k = loops.depth.size();
  return batch_.size() * vectors *
         (loops.rows.size() * (k + kFetchWork) + k * kFetchWork);
}

// Cutting the depth changes the order of the sums, so it follows from the
// shapes alone. Unlike other cuts it repeats no reading, but leaves partial
// results to add up.
int64_t Contraction::ChooseDepthParts() const {
  const MatrixLoops& loops = multiplier_.loops();
  const int64_t m = loops.rows.size();
  const int64_t n = loops.columns.size;
  const int64_t k = loops.depth.size();
  if (batch_.OffsetsAt(batch_.size() - 1).c + matrix_span_ != c_bytes_)
    return 1;  // C has gaps.
  const BlockMultiplier::Blocking& blocking = multiplier_.blocking();
  const bool streams_b =
      blocking.method == BlockMultiplier::Method::kStreamedRows ||
      (blocking.method == BlockMultiplier::Method::kDirectTiles && m <= 2);
  const int64_t other_parts = std::max<int64_t>(m / kMinCutRows, 1) *
                              CeilDiv(n, blocking.panel_columns);
  const double room =
      std::max(kPartialBytes, static_cast<double>(batch_.size()) * (m + n) * k *
                                  kernels_.element_bytes / 16);
  int64_t parts = 1;
  while (true) {
    const int64_t more = 2 * parts;
    const int64_t tasks = batch_.size() * more;
    const bool is_best_cut =
        k / parts >= 16 * std::max(m, n) || streams_b || other_parts == 1;
    // The first cut is for any machine, and the others only where they cost
    // next to nothing.
    const int64_t caution = tasks > 2 ? 4 : 1;
    if (!is_best_cut || tasks > kMaxDepthParts ||
        k / more < caution * kMinPartDepth ||
        Work() / tasks < caution * kMinThreadWork ||
        static_cast<double>(more - 1) * c_bytes_ > room)
      return parts;
    parts = more;
  }
}

Contraction::Split Contraction::ChooseSplit(int threads) const {
  const MatrixLoops& loops = multiplier_.loops();
  const int64_t m = loops.rows.size();
  const int64_t n = loops.columns.size;
  const int64_t k = loops.depth.size();
  const BlockMultiplier::Blocking& blocking = multiplier_.blocking();
  const double work = Work();
  Split split = {.threads = static_cast<int>(
                     std::clamp<double>(work / kMinThreadWork, 1, threads)),
                 .column_unit = blocking.panel_columns,
                 .depth = depth_parts_};

  // A block's part of C stays in cache from one slice of the depth to the next.
  if (k > blocking.slice_depth) {
    const int64_t row_bytes =
        std::min(n, blocking.slice_columns) * kernels_.element_bytes;
    split.rows = std::clamp<int64_t>(m * row_bytes / kBlockResultBytes, 1,
                                     CeilDiv(m, 64));
  }
  if (split.threads == 1) return split;

  const int64_t wanted =
      split.threads * static_cast<int64_t>(std::clamp<double>(
                          work / split.threads / kLargeTaskWork, 1, 4));
  const int64_t panels = CeilDiv(n, split.column_unit);
  // Cutting the rows makes both halves pack B, and cutting the columns makes
  // both read A, so the longer side is cut.
  while (true) {
    const int64_t parts =
        batch_.size() * split.rows * split.columns * split.depth;
    const bool even = parts % split.threads == 0 || parts >= 8 * split.threads;
    if (parts >= wanted && even) break;
    const int64_t rows = m / split.rows;
    const int64_t columns = n / split.columns;
    const bool can_cut_rows = rows >= kMinCutRows;
    if (split.columns < panels && (columns > rows || !can_cut_rows)) {
      // Equal parts, if a few more give them.
      ++split.columns;
      while (panels % split.columns != 0 && panels < 4 * split.columns) {
        ++split.columns;
      }
    } else if (can_cut_rows) {
      ++split.rows;
    } else {
      break;
    }
  }
  split.batch = std::min(batch_.size(), 4 * wanted);
  return split;
}

ScratchSize Contraction::scratch() const {
  if (c_bytes_ == 0) return {};
  return {.shared = (depth_parts_ - 1) * RoundUp(c_bytes_, 64),
          .per_thread = multiplier_.scratch_bytes()};
}

void Contraction::Run(const std::byte* a, const std::byte* b, std::byte* c,
                      const KernelContext& context) const {
  if (c_bytes_ == 0) return;
  const MatrixLoops& loops = multiplier_.loops();
  const Split split = ChooseSplit(context.pool->size());
  const IndexRange all_batches = {0, batch_.size()};
  const auto result_of_part = [&](int64_t part) {
    return part == 0
               ? c
               : context.shared_scratch + (part - 1) * RoundUp(c_bytes_, 64);
  };

  // Neighbouring tasks go to one thread. Each thread should read its own part
  // of the larger operand.
  const bool rows_first = loops.rows.size() >= loops.columns.size;
  const int64_t parts = split.rows * split.columns * split.depth;
  const auto block_at = [&](int64_t batch, int64_t part) {
    const int64_t tile = part % (split.rows * split.columns);
    const int64_t depth = part / (split.rows * split.columns);
    const int64_t row = rows_first ? tile / split.columns : tile % split.rows;
    const int64_t column =
        rows_first ? tile % split.columns : tile / split.rows;
    const Axis offsets = batch_.OffsetsAt(batch);
    return Block{
        a + offsets.a,
        b + offsets.b,
        result_of_part(depth) + offsets.c,
        IndexRange{0, loops.rows.size()}.Part(row, split.rows),
        IndexRange{0, loops.columns.size}.Part(column, split.columns,
                                               split.column_unit),
        IndexRange{0, loops.depth.size()}.Part(depth, split.depth, 16)};
  };
  const auto run_task = [&](int64_t task, int thread) {
    std::byte* scratch =
        context.thread_scratch + thread * context.thread_scratch_stride;
    const IndexRange batches = all_batches.Part(task / parts, split.batch);
    const int64_t part = task % parts;
    Block block = block_at(batches.begin, part);
    std::byte* result = result_of_part(part / (split.rows * split.columns));
    for (int64_t batch = batches.begin + 1; batch < batches.end; ++batch) {
      const Axis offsets = batch_.OffsetsAt(batch);
      const Block next = {a + offsets.a, b + offsets.b, result + offsets.c,
                          block.rows,    block.columns, block.depth};
      multiplier_.Run(block, &next, scratch);
      block = next;
    }
    // A thread's last task is followed by another thread's first.
    if ((task + 1) * split.threads % split.tasks() == 0) {
      return multiplier_.Run(block, nullptr, scratch);
    }
    const Block next = part + 1 < parts ? block_at(batches.begin, part + 1)
                                        : block_at(batches.end, 0);
    multiplier_.Run(block, &next, scratch);
  };
  if (split.threads == 1) {
    for (int64_t task = 0; task < split.tasks(); ++task) run_task(task, 0);
  } else {
    context.pool->ParallelFor(split.tasks(), run_task);
  }
  if (depth_parts_ > 1) AddPartialResults(c, context);
}

void Contraction::AddPartialResults(std::byte* c,
                                    const KernelContext& context) const {
  const int64_t element = kernels_.element_bytes;
  const IndexRange elements = {0, c_bytes_ / element};
  const auto vectors = CeilDiv(elements.size(), kernels_.lanes);
  const auto tasks = static_cast<int64_t>(
      std::clamp<double>(vectors * depth_parts_ * kFetchWork / kMinThreadWork,
                         1, std::min<int64_t>(vectors, context.pool->size())));
  context.pool->ParallelFor(tasks, [&](int64_t task, int) {
    const IndexRange range = elements.Part(task, tasks, kernels_.lanes);
    const auto at = [&](int64_t part) {
      return (part == 0 ? c
                        : context.shared_scratch +
                              (part - 1) * RoundUp(c_bytes_, 64)) +
             range.begin * element;
    };
    // As a tree. The parts are a power of two.
    for (int64_t half = depth_parts_ / 2; half > 0; half /= 2) {
      for (int64_t part = 0; part < half; ++part)
        kernels_.add(at(part + half), at(part), range.size());
    }
  });
}

void Contraction::RunRange(const std::byte* a, const std::byte* b, std::byte* c,
                           IndexRange range, std::byte* scratch) const {
  const IndexRange depth = {0, multiplier_.loops().depth.size()};
  ForEachBlock(range, [&](const Axis& at, IndexRange rows, IndexRange columns) {
    multiplier_.Run({a + at.a, b + at.b, c + at.c, rows, columns, depth},
                    nullptr, scratch);
  });
}

IndexRange Contraction::SpanOfA(IndexRange range) const {
  const MatrixLoops& loops = multiplier_.loops();
  if (loops.depth.size() == 0) return {};
  int64_t low = INT64_MAX;
  int64_t high = -1;
  ForEachBlock(range, [&](const Axis& at, IndexRange rows, IndexRange) {
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      const int64_t offset = at.a + loops.rows.OffsetsAt(row).a;
      low = std::min(low, offset);
      high = std::max(high, offset);
    }
  });
  if (high < low) return {};
  high += loops.depth.OffsetsAt(loops.depth.size() - 1).a +
          (loops.columns.size - 1) * loops.columns.a;
  return {low / kernels_.element_bytes, high / kernels_.element_bytes + 1};
}

void Contraction::ForEachBlock(
    IndexRange range,
    absl::FunctionRef<void(const Axis&, IndexRange, IndexRange)> visit) const {
  if (c_bytes_ == 0 || range.size() <= 0) return;
  const MatrixLoops& loops = multiplier_.loops();
  const int64_t element = kernels_.element_bytes;
  const int64_t columns = loops.columns.size;
  const int64_t last_batch = batch_.CountBelow(range.end * element);
  for (int64_t batch =
           batch_.CountBelow(range.begin * element - matrix_span_ + 1);
       batch < last_batch; ++batch) {
    const Axis offsets = batch_.OffsetsAt(batch);
    const int64_t low = range.begin * element - offsets.c;
    const int64_t high = range.end * element - offsets.c;
    // Visits a row at once, unless all of it is in the range.
    const auto visit_if_partial = [&](int64_t row) {
      const int64_t start = loops.rows.OffsetsAt(row).c;
      const IndexRange part = {std::max<int64_t>(0, (low - start) / element),
                               std::min(columns, (high - start) / element)};
      if (part.size() != columns) visit(offsets, {row, row + 1}, part);
      return part.size() != columns;
    };
    IndexRange rows = {loops.rows.CountBelow(low - columns * element + 1),
                       loops.rows.CountBelow(high)};
    if (rows.size() > 0 && visit_if_partial(rows.begin)) ++rows.begin;
    if (rows.size() > 0 && visit_if_partial(rows.end - 1)) --rows.end;
    if (rows.size() > 0) visit(offsets, rows, {0, columns});
  }
}

}  // namespace xla_lite::cpu
