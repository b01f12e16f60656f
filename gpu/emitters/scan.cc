#include "gpu/emitters/scan.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/emitters/launch.h"
#include "gpu/emitters/reduction.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::gpu {

namespace {

class ScanEmitter {
 public:
  ScanEmitter(KernelBuilder& k, const Reduction& scan, const Pointers& buffers)
      : k_(k),
        scan_(scan),
        reducer_(scan.reducers[0]),
        teams_(scan.teams),
        seat_(k, teams_, scan.rows(), scan.body->coordinate_bits()),
        start_(Step(k, *scan.body, buffers).Compute()),
        carry_(k, reducer_, reducer_.Initial(start_),
               scan.chunks + CeilDiv(scan.chunk_steps, teams_.size) *
                                 (teams_.size == 1 ? scan.body->lanes()
                                                   : teams_.warps())) {
    const absl::Span<const PrimitiveType> types = reducer_.partial_types();
    if (teams_.warps() > 1)
      warp_totals_ =
          Records::InSharedMemory(k, types.first(Zeros().size()),
                                  int64_t{teams_.warps()} * teams_.count);
    Array scratch = {buffers.back(), PrimitiveType::kU8};
    if (scan.chunks > 1)
      chunk_totals_ = Records::In(k, scratch, types, scan.PartialCount());
  }

  void Emit() {
    if (chunk_totals_) {
      k_.If(seat_.has_row, [&] {
        k_.For(0, seat_.chunk, 1, [&](const Expr& chunk) {
          const Exprs total =
              chunk_totals_->Load(scan_.PartialIndex(seat_.row, chunk));
          carry_.Add(total, [&](const Exprs& before) {
            return reducer_.Finish(k_, before, total);
          });
        });
      });
    }
    const int64_t steps = scan_.body->Extent(Axis::kColumn);
    const Expr begin = seat_.chunk * scan_.chunk_steps;
    k_.For(begin, Min(begin + scan_.chunk_steps, steps), teams_.size,
           [&](const Expr& first) {
             const Expr column = first + seat_.member;
             ScanTile(
                 start_.At(Axis::kRow, seat_.row).At(Axis::kColumn, column),
                 seat_.has_row & (column < steps));
           });
  }

 private:
  Exprs Zeros() const {
    Exprs zeros = reducer_.Empty(k_);
    zeros.resize(reducer_.Initial(start_).size(), 0);
    return zeros;
  }

  void Carry(const Exprs& term) const {
    carry_.Add(term, [&](const Exprs& before) {
      return reducer_.Combine(k_, before, term);
    });
  }

  Exprs FromEarlierMember(Exprs values, int distance) const {
    for (Expr& value : values)
      value = k_.ShuffleUp(value, distance * teams_.spacing());
    return values;
  }

  // Given the total of a warp in its last member, returns what comes before
  // this warp, and moves the carry past the tile.
  Exprs PassCarry(Exprs total) {
    const int members = teams_.members_per_warp();
    const Expr place = seat_.member % members;
    if (!warp_totals_) {
      Exprs before = carry_.Get();
      const Expr last = (k_.ThreadId(place.bits()) +
                         (members - 1 - place) * teams_.spacing()) %
                        kWarpSize;
      for (Expr& value : total)
        value = members == 1 ? value : k_.ShuffleFrom(value, last);
      Carry(total);
      return before;
    }
    const Expr own = seat_.member / members * teams_.count + seat_.team;
    k_.If(place == members - 1, [&] { warp_totals_->Store(own, total); });
    k_.Barrier();
    const Variables before(k_, Zeros());
    k_.For(seat_.team, teams_.warps() * teams_.count, teams_.count,
           [&](const Expr& slot) {
             const Exprs carry = carry_.Get();
             before.Set(ChooseAll(k_, slot == own, carry, before.Get()));
             Carry(warp_totals_->Load(slot));
           });
    k_.Barrier();
    return before.Get();
  }

  // Steps that do not exist come last, so their values reach no result.
  void ScanTile(const Step& step, const Expr& exists) {
    std::vector<Variables> inputs;
    inputs.reserve(scan_.body->lanes());
    for (int lane = 0; lane < scan_.body->lanes(); ++lane)
      inputs.emplace_back(k_, Zeros());
    k_.If(exists, [&] {
      const Step computed = Step(step).Compute();
      for (int lane = 0; lane < std::ssize(inputs); ++lane)
        inputs[lane].Set(reducer_.Inputs(k_, computed, lane));
    });

    Exprs running = carry_.Get();
    if (teams_.size > 1) {
      Exprs total = inputs[0].Get();
      for (int lane = 1; lane < std::ssize(inputs); ++lane)
        total = reducer_.Combine(k_, total, inputs[lane].Get());
      const Expr place = seat_.member % teams_.members_per_warp();
      for (int distance = 1; distance < teams_.members_per_warp();
           distance *= 2) {
        const Exprs more =
            reducer_.Combine(k_, FromEarlierMember(total, distance), total);
        total = ChooseAll(k_, place >= distance, more, total);
      }
      running = PassCarry(total);
      if (teams_.members_per_warp() > 1) {
        const Exprs more =
            reducer_.Combine(k_, running, FromEarlierMember(total, 1));
        running = ChooseAll(k_, place > 0, more, running);
      }
    }
    std::vector<Exprs> results;
    results.reserve(inputs.size());
    for (const Variables& input : inputs) {
      if (teams_.size == 1) Carry(input.Get());
      running = teams_.size == 1 ? carry_.Get()
                                 : reducer_.Combine(k_, running, input.Get());
      results.push_back(running);
    }
    k_.If(exists, [&] {
      Step writer = step;
      reducer_.Store(writer, results);
    });
  }

  KernelBuilder& k_;
  const Reduction& scan_;
  const Reducer& reducer_;
  const Teams& teams_;
  const Seat seat_;
  const Step start_;
  // The initial value, combined with all that comes before the tile.
  const Running carry_;
  std::optional<Records> warp_totals_;
  std::optional<Records> chunk_totals_;
};

}  // namespace

Plan PlanScan(const LoopNest& nest, const GpuTarget& device) {
  const Reduction scan = Reduction::Schedule(nest, device);
  Plan plan;
  if (scan.chunks > 1) AddReductionLaunch(plan, nest, scan);
  AddLaunch(plan, nest.fusion(), "scan", {scan.blocks(), scan.teams.threads()},
            [scan](KernelBuilder& k, const Pointers& buffers) {
              ScanEmitter(k, scan, buffers).Emit();
            });
  return plan;
}

}  // namespace xla_lite::gpu
