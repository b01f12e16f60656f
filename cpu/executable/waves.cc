#include "cpu/executable/waves.h"

#include <algorithm>
#include <cstdint>
#include <variant>
#include <vector>

namespace xla_lite::cpu {
namespace {

// Starting a loop, and fetching the operands from another core's cache.
constexpr double kWaveNanoseconds = 5000;

// How many threads the step could use on its own, or 0 if it cannot be in a
// wave.
int64_t OwnThreads(const Program& program, const Step& step, int threads) {
  const auto* plan = std::get_if<GeneratedPlan>(&program.kernels[step.kernel]);
  if (plan == nullptr) return 0;
  const int64_t own = std::clamp<int64_t>(plan->tasks, 1, plan->rows);
  return own <= threads / 2 ? own : 0;
}

}  // namespace

std::vector<int32_t> FindWaves(const Program& program, int threads) {
  const std::vector<Step>& steps = program.steps;
  std::vector<int32_t> lengths(steps.size(), 1);
  for (size_t first = 0; first < steps.size();) {
    double in_turn = 0, total = 0, longest = 0;
    size_t end = first;
    for (; end < steps.size() && (end == first || steps[end].is_independent);
         ++end) {
      const int64_t own = OwnThreads(program, steps[end], threads);
      if (own == 0) break;
      const auto nanoseconds = static_cast<double>(steps[end].nanoseconds);
      in_turn += nanoseconds / static_cast<double>(own);
      total += nanoseconds;
      longest = std::max(longest, nanoseconds);
    }
    if (std::max(longest, total / threads) + kWaveNanoseconds < in_turn)
      lengths[first] = static_cast<int32_t>(end - first);
    first = std::max(end, first + 1);
  }
  return lengths;
}

}  // namespace xla_lite::cpu
