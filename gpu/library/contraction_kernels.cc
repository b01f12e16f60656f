#include "gpu/library/contraction_kernels.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "gpu/emitters/kernel_builder.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::gpu {

namespace {

using Axis = Contraction::Axis;
using Axes = Contraction::Axes;

// The threads of a block form a square, whose side is also a tile's depth.
constexpr int kSide = 16;
constexpr int kThreads = kSide * kSide;
// With fewer rows or columns than this, a tile would be mostly empty.
constexpr int64_t kMinTiledSide = 4;
// A part of a split depth has at least so many terms.
constexpr int64_t kMinPart = 64;
constexpr int64_t kMaxParts = 256;

struct Schedule {
  bool tiled;
  // The outputs of one thread of a tile.
  int thread_rows = 1;
  int thread_columns = 1;
  int64_t blocks;  // Per part.
  int64_t parts;
  int64_t part_depth;
  int index_bits;
};

int64_t Tiles(const Axes& axes, int per_thread) {
  return CeilDiv(Contraction::Count(axes), int64_t{kSide} * per_thread);
}

Schedule ChooseSchedule(const Contraction& c, const GpuTarget& device) {
  const int64_t rows = Contraction::Count(c.rows);
  const int64_t columns = Contraction::Count(c.columns);
  const int64_t depth = Contraction::Count(c.depth);
  const int64_t enough_blocks = int64_t{2} * device.multiprocessors;
  Schedule s = {.tiled = std::min({rows, columns, depth}) >= kMinTiledSide,
                .blocks = CeilDiv(c.outputs, kThreads)};
  if (s.tiled) {
    const auto per_thread = [](int64_t size) {
      return size > int64_t{2} * kSide ? 4 : size > kSide ? 2 : 1;
    };
    s.thread_columns = per_thread(columns);
    const int64_t strips =
        Contraction::Count(c.groups) * Tiles(c.columns, s.thread_columns);
    // With wide sums or indices, a tall tile would need too many registers.
    const bool tall = ByteWidth(c.sum_type) == 4 &&
                      c.largest_index <= INT32_MAX && Tiles(c.rows, 4) > 1 &&
                      strips * Tiles(c.rows, 8) >= enough_blocks;
    s.thread_rows = tall ? 8 : per_thread(rows);
    s.blocks = strips * Tiles(c.rows, s.thread_rows);
  }
  const int64_t parts = std::clamp<int64_t>(
      std::min(enough_blocks / s.blocks, depth / kMinPart), 1, kMaxParts);
  s.part_depth = RoundUp(CeilDiv(depth, parts), kSide);
  s.parts = CeilDiv(depth, s.part_depth);
  // Indices are unsigned, which leaves room for tiles that overhang.
  const double largest =
      std::max(c.largest_index, static_cast<double>(s.parts) * c.outputs);
  s.index_bits = largest <= INT32_MAX ? 32 : 64;
  return s;
}

// The offsets and spatial positions at some index of some of the axes.
struct Place {
  Expr lhs;
  Expr rhs;
  Expr out;
  Exprs positions;
};

Place operator+(Place a, const Place& b) {
  for (size_t i = 0; i < a.positions.size(); ++i) {
    a.positions[i] = a.positions[i] + b.positions[i];
  }
  return {a.lhs + b.lhs, a.rhs + b.rhs, a.out + b.out, std::move(a.positions)};
}

// Emits a kernel that writes buffer 2: the result, or else an array of sums of
// the result's size for each part.
class ContractionEmitter {
 public:
  ContractionEmitter(KernelBuilder& k, const Contraction& c, const Schedule& s)
      : k_(k),
        c_(c),
        s_(s),
        zero_(k.Int(0, s.index_bits).Unsigned()),
        block_(k.BlockId(s.index_bits) % s.blocks),
        part_(s.parts > 1 ? k.BlockId(s.index_bits) / s.blocks : zero_),
        begin_(part_ * s.part_depth),
        end_(Min(begin_ + s.part_depth, Contraction::Count(c.depth))),
        lhs_(k.Buffer(0, c.lhs_type)),
        rhs_(k.Buffer(1, c.rhs_type)),
        out_(k.Buffer(2, s.parts > 1 ? c.sum_type : c.out_type)) {}

  void EmitDirect() {
    Axes axes = c_.groups;
    axes.insert(axes.end(), c_.rows.begin(), c_.rows.end());
    axes.insert(axes.end(), c_.columns.begin(), c_.columns.end());
    std::ranges::sort(axes, {}, [](const Axis& axis) { return -axis.out; });
    const Expr output = block_ * kThreads + k_.ThreadId(s_.index_bits);
    k_.If(output < c_.outputs, [&] {
      const Expr sum = SumDirectly(Origin() + Locate(axes, output));
      k_.Store(out_, part_ * c_.outputs + output, sum);
    });
  }

  void EmitTiled() {
    const int64_t across = Tiles(c_.columns, s_.thread_columns);
    const int64_t down = Tiles(c_.rows, s_.thread_rows);
    const Place origin = Origin() + Locate(c_.groups, block_ / (across * down));
    const Panel left = MakePanel(true, origin, block_ / across % down);
    const Panel right = MakePanel(false, origin, block_ % across);

    // Neighbouring threads own outputs that are close in memory.
    const Expr thread = k_.ThreadId(s_.index_bits);
    const bool rows_last = c_.rows.back().out < c_.columns.back().out;
    const Expr row =
        (rows_last ? thread % kSide : thread / kSide) * s_.thread_rows;
    const Expr column =
        (rows_last ? thread / kSide : thread % kSide) * s_.thread_columns;
    std::vector<Variable> sums;
    for (int i = 0; i < s_.thread_rows * s_.thread_columns; ++i) {
      sums.push_back(k_.Declare(k_.Zero(c_.sum_type)));
    }

    // The next panels are on their way while these are multiplied.
    for (const Panel* panel : {&left, &right}) Fetch(*panel, begin_);
    k_.For(begin_, end_, kSide, [&](const Expr& depth) {
      for (const Panel* panel : {&left, &right}) {
        for (const Share& share : panel->shares) {
          k_.Store(panel->shared, share.slot, k_.Get(share.fetched));
        }
      }
      k_.Barrier();
      for (const Panel* panel : {&left, &right}) Fetch(*panel, depth + kSide);
      for (int d = 0; d < kSide; ++d) {
        const Exprs a =
            k_.LoadVector(left.shared, row + d * left.pitch, s_.thread_rows);
        const Exprs b = k_.LoadVector(right.shared, column + d * right.pitch,
                                      s_.thread_columns);
        for (size_t i = 0; i < sums.size(); ++i) {
          Accumulate(sums[i], a[i / b.size()], b[i % b.size()]);
        }
      }
      k_.Barrier();
    });
    StoreTile(sums, part_ * c_.outputs + origin.out, left.first + row,
              right.first + column);
    RepairTile(sums, origin, left.first + row, right.first + column);
  }

 private:
  // One of the elements of a panel that a thread fetches.
  struct Share {
    Place place;  // At depth 0.
    Expr in_range;
    Expr depth;  // Within the panel.
    Expr slot;
    Variable fetched;
  };

  // What a tile needs of one operand for kSide steps of depth. Shared memory
  // holds it by depth, and then by row or column.
  struct Panel {
    bool is_lhs;
    Expr first;  // Row or column.
    int pitch;
    Array shared;
    std::vector<Share> shares;
  };

  Place Origin() const {
    Place place = {zero_, zero_ + c_.rhs_start, zero_, {}};
    for (const auto& dimension : c_.spatial) {
      place.positions.push_back(zero_ + dimension.start);
    }
    return place;
  }

  Place Locate(const Axes& axes, Expr index) const {
    Place place = {zero_, zero_, zero_, Exprs(c_.spatial.size(), zero_)};
    for (int64_t i = std::ssize(axes) - 1; i >= 0; --i) {
      const Axis& axis = axes[i];
      const Expr digit = i == 0 ? index : index % axis.size;
      if (i > 0) index = index / axis.size;
      const auto advance = [&](Expr& offset, int64_t stride) {
        if (stride != 0) offset = offset + digit * stride;
      };
      advance(place.lhs, axis.lhs);
      advance(place.rhs, axis.rhs);
      advance(place.out, axis.out);
      if (axis.spatial >= 0) advance(place.positions[axis.spatial], axis.step);
    }
    return place;
  }

  // Whether lhs has an element there, rather than padding or a hole.
  Expr IsElement(const Place& place) {
    Expr present = k_.Bool(true);
    for (size_t i = 0; i < c_.spatial.size(); ++i) {
      const auto& dimension = c_.spatial[i];
      const Expr& position = place.positions[i];  // Huge if it is negative.
      if (dimension.padded) present = present & (position < dimension.extent);
      if (dimension.dilation > 1) {
        present = present & (position % dimension.dilation == 0);
      }
    }
    return present;
  }

  Expr LhsOffset(const Place& place) const {
    Expr offset = place.lhs;
    for (size_t i = 0; i < c_.spatial.size(); ++i) {
      offset = offset + place.positions[i] / c_.spatial[i].dilation *
                            c_.spatial[i].stride;
    }
    return offset;
  }

  Expr Read(const Array& array, const Expr& offset) {
    return k_.Convert(array.type, c_.sum_type, k_.Load(array, offset));
  }

  void Accumulate(const Variable& sum, const Expr& a, const Expr& b) {
    const Expr old = k_.Get(sum);
    k_.Set(sum, IsFloat(c_.sum_type) ? MulAdd(a, b, old) : a * b + old);
  }

  Expr Result(const Variable& sum) {
    return k_.Convert(c_.sum_type, out_.type, k_.Get(sum));
  }

  // One output, without the terms that meet padding or holes.
  Expr SumDirectly(const Place& origin) {
    const Variable sum = k_.Declare(k_.Zero(c_.sum_type));
    k_.For(begin_, end_, 1, [&](const Expr& depth) {
      const Place place = origin + Locate(c_.depth, depth);
      k_.If(IsElement(place), [&] {
        const Expr left = Read(lhs_, LhsOffset(place));
        Accumulate(sum, left, Read(rhs_, place.rhs));
      });
    });
    return Result(sum);
  }

  // A tile takes padding and holes as zeros, which an infinite weight turns
  // into NaN. So a thread that has any NaN sums its outputs again.
  void RepairTile(const std::vector<Variable>& sums, const Place& origin,
                  const Expr& first_row, const Expr& first_column) {
    if (!IsFloat(c_.sum_type) ||
        std::ranges::none_of(c_.spatial, [](const auto& d) {
          return d.padded || d.dilation > 1;
        }))
      return;
    Expr has_nan = k_.Bool(false);
    for (const Variable& sum : sums) has_nan = has_nan | IsNan(k_.Get(sum));
    k_.If(has_nan, [&] {
      k_.For(zero_, sums.size(), 1, [&](const Expr& i) {
        const Expr row = first_row + i / s_.thread_columns;
        const Expr column = first_column + i % s_.thread_columns;
        k_.If((row < Contraction::Count(c_.rows)) &
                  (column < Contraction::Count(c_.columns)),
              [&] {
                const Place place =
                    origin + Locate(c_.rows, row) + Locate(c_.columns, column);
                const Expr sum = SumDirectly(place);
                k_.Store(out_, part_ * c_.outputs + place.out, sum);
              });
      });
    });
  }

  Panel MakePanel(bool is_lhs, const Place& origin, const Expr& tile) {
    const Axes& axes = is_lhs ? c_.rows : c_.columns;
    const int count = is_lhs ? s_.thread_rows : s_.thread_columns;
    const int width = kSide * count;
    // The padding spreads the threads that store one row over the banks.
    const int pitch = width + kMaxVectorBytes / ByteWidth(c_.sum_type);
    Panel panel = {is_lhs, tile * width, pitch,
                   k_.Shared(c_.sum_type, int64_t{kSide} * pitch)};
    const auto distance = [&](const Axes& of) {
      return is_lhs ? c_.LhsDistance(of.back()) : std::abs(of.back().rhs);
    };
    const bool along_depth = distance(c_.depth) < distance(axes);
    const Expr thread = k_.ThreadId(s_.index_bits);
    for (int i = 0; i < count; ++i) {
      const Expr line =
          along_depth ? thread / kSide + i * kSide : thread % width;
      const Expr depth =
          along_depth ? thread % kSide : thread / width + i * (kSide / count);
      const Expr index = panel.first + line;
      panel.shares.push_back(
          {origin + Locate(axes, index), index < Contraction::Count(axes),
           depth, depth * pitch + line, k_.Declare(k_.Zero(c_.sum_type))});
    }
    return panel;
  }

  void Fetch(const Panel& panel, const Expr& first_depth) {
    for (const Share& share : panel.shares) {
      const Expr depth = first_depth + share.depth;
      const Place place = share.place + Locate(c_.depth, depth);
      const Expr offset = panel.is_lhs ? LhsOffset(place) : place.rhs;
      Expr present = share.in_range & (depth < end_);
      if (panel.is_lhs) present = present & IsElement(place);
      k_.Set(share.fetched, k_.Zero(c_.sum_type));
      k_.If(present, [&] {
        k_.Set(share.fetched, Read(panel.is_lhs ? lhs_ : rhs_, offset));
      });
    }
  }

  void StoreTile(const std::vector<Variable>& sums, const Expr& start,
                 const Expr& first_row, const Expr& first_column) {
    const Axis& last = c_.columns.back();
    const int run = last.out == 1 && last.size % s_.thread_columns == 0
                        ? s_.thread_columns
                        : 1;
    for (int i = 0; i < std::ssize(sums); i += run) {
      const Expr row = first_row + i / s_.thread_columns;
      const Expr column = first_column + i % s_.thread_columns;
      const Expr offset =
          start + Locate(c_.rows, row).out + Locate(c_.columns, column).out;
      Exprs values;
      for (int j = 0; j < run; ++j) values.push_back(Result(sums[i + j]));
      k_.If((row < Contraction::Count(c_.rows)) &
                (column < Contraction::Count(c_.columns)),
            [&] { k_.StoreVector(out_, offset, values); });
    }
  }

  KernelBuilder& k_;
  const Contraction& c_;
  const Schedule& s_;
  const Expr zero_;
  const Expr block_;  // Within its part.
  const Expr part_;
  // The part's range of depth.
  const Expr begin_;
  const Expr end_;
  const Array lhs_;
  const Array rhs_;
  const Array out_;
};

void EmitSumOfParts(KernelBuilder& k, const Contraction& c, const Schedule& s) {
  const Array parts = k.Buffer(0, c.sum_type);
  const Array out = k.Buffer(1, c.out_type);
  const Expr i = k.BlockId(s.index_bits) * kThreads + k.ThreadId(s.index_bits);
  k.If(i < c.outputs, [&] {
    const Variable sum = k.Declare(k.Zero(c.sum_type));
    k.For(i.Like(0), s.parts, 1, [&](const Expr& part) {
      const Expr term = k.Load(parts, part * c.outputs + i);
      k.Set(sum, k.Get(sum) + term);
    });
    k.Store(out, i, k.Convert(c.sum_type, c.out_type, k.Get(sum)));
  });
}

}  // namespace

Plan PlanContraction(const Contraction& contraction, const GpuTarget& device) {
  constexpr int64_t kResult = 2, kScratch = 3;
  const Schedule s = ChooseSchedule(contraction, device);
  const auto products = std::make_shared<KernelSource>(
      KernelSource{contraction.name + (s.tiled ? "_tiled" : "_direct"),
                   kThreads, [contraction, s](KernelBuilder& k) {
                     ContractionEmitter emitter(k, contraction, s);
                     s.tiled ? emitter.EmitTiled() : emitter.EmitDirect();
                   }});
  Plan plan;
  plan.steps.emplace_back(
      PlannedLaunch{products,
                    s.blocks * s.parts,
                    {{0}, {1}, {s.parts > 1 ? kScratch : kResult}}});
  if (s.parts == 1) return plan;

  const auto sum = std::make_shared<KernelSource>(KernelSource{
      contraction.name + "_sum", kThreads, [contraction, s](KernelBuilder& k) {
        EmitSumOfParts(k, contraction, s);
      }});
  plan.steps.emplace_back(PlannedLaunch{
      sum, CeilDiv(contraction.outputs, kThreads), {{kScratch}, {kResult}}});
  plan.scratch_bytes =
      s.parts * contraction.outputs * ByteWidth(contraction.sum_type);
  return plan;
}

}  // namespace xla_lite::gpu
