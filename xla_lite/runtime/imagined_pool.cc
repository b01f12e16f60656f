#include "xla_lite/runtime/imagined_pool.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

namespace xla_lite {
namespace {

using Clock = std::chrono::steady_clock;

// What starting and ending a loop is taken to cost on a large machine, where
// each takes a few trips of a cache line to the farthest core.
constexpr double kLoopSeconds = 3e-6;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

Parallelism MeasureParallelism(int cores,
                               absl::FunctionRef<void(ThreadPool&)> work) {
  Parallelism result;
  double in_loops = 0;
  const auto run = [&](int64_t tasks, ThreadPool::Body body) {
    const Clock::time_point loop_start = Clock::now();
    std::priority_queue<double, std::vector<double>, std::greater<>> busy_until(
        {}, std::vector<double>(cores));
    double longest = 0, last = 0;
    for (int64_t task = 0; task < tasks; ++task) {
      const Clock::time_point start = Clock::now();
      body(task, 0);
      const double seconds = SecondsSince(start);
      const double end = busy_until.top() + seconds;
      busy_until.pop();
      busy_until.push(end);
      result.work_seconds += seconds;
      longest = std::max(longest, seconds);
      last = std::max(last, end);
    }
    result.critical_path_seconds += longest;
    result.predicted_seconds += last + kLoopSeconds;
    in_loops += SecondsSince(loop_start);
  };
  ThreadPool pool(ThreadPool::Custom{cores, run});
  const Clock::time_point start = Clock::now();
  work(pool);
  const double serial = SecondsSince(start) - in_loops;
  return {result.work_seconds + serial, result.critical_path_seconds + serial,
          result.predicted_seconds + serial};
}

}  // namespace xla_lite
