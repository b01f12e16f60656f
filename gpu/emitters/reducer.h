#ifndef XLA_LITE_GPU_EMITTERS_REDUCER_H_
#define XLA_LITE_GPU_EMITTERS_REDUCER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "gpu/emitters/kernel_builder.h"
#include "gpu/emitters/step.h"
#include "gpu/planning/schedule.h"

namespace xla_lite::gpu {

// The arithmetic of one reduction of a nest.
//
// A partial result stands for some of a row's elements, without the initial
// value, so that this counts once however a row is divided. It is a value per
// input. If the reducer has no known identity, a last value says whether there
// were any elements.
class Reducer {
 public:
  Reducer(const LoopNest& nest, const ElementReduction& reduction);

  // Whether an accumulator that takes so many terms must be compensated.
  bool Drifts(int64_t terms) const;

  // The types of the values of a partial result.
  const std::vector<PrimitiveType>& partial_types() const {
    return partial_types_;
  }

  Exprs Initial(const Step& step) const;
  Exprs Inputs(KernelBuilder& k, const Step& step, int lane) const;
  // The reducer itself. These are no partial results.
  Exprs Combine(KernelBuilder& k, Exprs a, const Exprs& b) const;

  // The partial results of no elements, and of one.
  Exprs Empty(KernelBuilder& k) const;
  Exprs Lift(KernelBuilder& k, Exprs inputs) const;
  // The elements of `a` come before those of `b`.
  Exprs Append(KernelBuilder& k, const Exprs& a, const Exprs& b) const;
  // The same, unless the reducer lets them be interleaved.
  Exprs Merge(KernelBuilder& k, const Exprs& a, const Exprs& b) const;
  // Combines `before` with the elements of a partial result.
  Exprs Finish(KernelBuilder& k, const Exprs& before, Exprs partial) const;

  // `results` has an entry per lane, or a single one.
  void Store(Step& step, const std::vector<Exprs>& results) const;

 private:
  std::shared_ptr<const LoopBody> body_;
  const ElementReduction* reduction_;
  std::optional<Literal> identity_;
  std::optional<int> position_;
  std::vector<PrimitiveType> types_;
  std::vector<PrimitiveType> partial_types_;
};

// An accumulator of one thread. If it takes enough terms of a sum to drift, it
// keeps what each addition loses, and gives that back.
class Running {
 public:
  Running(KernelBuilder& k, const Reducer& reducer, const Exprs& initial,
          int64_t terms);

  Exprs Get() const;
  // Takes `term` in, unless `counts` is false. `combine(before)` is the result
  // of doing that plainly.
  void Add(const Exprs& term, absl::FunctionRef<Exprs(const Exprs&)> combine,
           const Expr& counts) const;
  void Add(const Exprs& term,
           absl::FunctionRef<Exprs(const Exprs&)> combine) const {
    Add(term, combine, k_->Bool(true));
  }

 private:
  KernelBuilder* k_;
  const Reducer* reducer_;
  Variables value_;
  std::optional<Variables> lost_;
};

Exprs ChooseAll(KernelBuilder& k, const Expr& condition, Exprs on_true,
                const Exprs& on_false);

// Parallel arrays that hold a list of values at each index.
class Records {
 public:
  static Records InSharedMemory(KernelBuilder& k,
                                absl::Span<const PrimitiveType> types,
                                int64_t count);
  // Takes its room from the bytes `memory`, and advances that.
  static Records In(KernelBuilder& k, Array& memory,
                    absl::Span<const PrimitiveType> types, int64_t count);
  // How much room that is.
  static int64_t Bytes(absl::Span<const PrimitiveType> types, int64_t count);

  Exprs Load(const Expr& index) const;
  void Store(const Expr& index, const Exprs& values) const;
  // Consecutive records, from a multiple of their count.
  void StoreVector(const Expr& index, const std::vector<Exprs>& records) const;

 private:
  explicit Records(KernelBuilder& k) : k_(&k) {}

  KernelBuilder* k_;
  std::vector<Array> arrays_;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_EMITTERS_REDUCER_H_
