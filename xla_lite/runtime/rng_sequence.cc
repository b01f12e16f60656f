#include "xla_lite/runtime/rng_sequence.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

// A bijection in which each bit of `x` flips about half of the result's. It
// keeps 0.
uint64_t Scatter(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

uint64_t FreshSeed() {
  std::random_device entropy;
  return std::uniform_int_distribution<uint64_t>()(entropy);
}

}  // namespace

class CountingExecutable final : public Executable {
 public:
  CountingExecutable(std::unique_ptr<Executable> inner, uint64_t seed)
      : Executable({inner->parameter_shapes().begin(),
                    inner->parameter_shapes().end() - 1},
                   inner->result_shape(), inner->donated_buffers(),
                   inner->memory()),
        inner_(std::move(inner)),
        next_run_(Scatter(seed)) {}

  int64_t temp_bytes() const override { return inner_->temp_bytes(); }
  std::vector<KernelReport> kernel_reports() const override {
    return inner_->kernel_reports();
  }

 private:
  template <typename Run>
  auto WithCounter(absl::Span<const void* const> arguments, Run run) const {
    // Its memory is kept for the thread's next run. A custom call may start
    // another run meanwhile, which then finds none.
    thread_local std::vector<const void*> spare;
    const uint64_t counter = kInitialRngCounter + Scatter(next_run_++);
    std::vector<const void*> all = std::move(spare);
    all.assign(arguments.begin(), arguments.end());
    all.push_back(&counter);
    auto result = run(all);
    spare = std::move(all);
    return result;
  }

  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext& context) const override {
    return WithCounter(arguments, [&](const auto& all) {
      return inner_->Execute(all, results, context);
    });
  }

  absl::Status ExecuteInItsMemory(absl::Span<const void* const> arguments,
                                  absl::Span<void* const> results,
                                  const RunContext& context) const override {
    if (memory() == nullptr) return Execute(arguments, results, context);
    return WithCounter(
        arguments, [&](std::vector<const void*>& all) -> absl::Status {
          XL_ASSIGN_OR_RETURN(std::byte * counter,
                              memory()->Lease(sizeof(uint64_t)));
          absl::Status status = memory()->Upload(
              std::exchange(all.back(), counter), counter, sizeof(uint64_t));
          if (status.ok())
            status = inner_->ExecuteInItsMemory(all, results, context);
          memory()->GiveBack(counter, sizeof(uint64_t));
          return status;
        });
  }

  int64_t EstimatedNanoseconds() const override {
    return inner_->EstimatedNanoseconds();
  }

  absl::StatusOr<Parallelism> ExecuteAsIfOn(
      int cores, absl::Span<const void* const> arguments,
      absl::Span<void* const> results) const override {
    return WithCounter(arguments, [&](const auto& all) {
      return inner_->ExecuteAsIfOn(cores, all, results);
    });
  }

  absl::StatusOr<Profile> ExecuteProfiled(
      absl::Span<const void* const> arguments,
      absl::Span<void* const> results) const override {
    return WithCounter(arguments, [&](const auto& all) {
      return inner_->ExecuteProfiled(all, results);
    });
  }

  const std::unique_ptr<Executable> inner_;
  mutable std::atomic<uint64_t> next_run_;
};

std::unique_ptr<Executable> WithRngCounter(
    std::unique_ptr<Executable> executable, std::optional<uint64_t> seed) {
  return std::make_unique<CountingExecutable>(std::move(executable),
                                              seed ? *seed : FreshSeed());
}

}  // namespace xla_lite
