#ifndef XLA_LITE_CPU_EXECUTABLE_WAVES_H_
#define XLA_LITE_CPU_EXECUTABLE_WAVES_H_

#include <cstdint>
#include <vector>

#include "cpu/executable/program.h"

namespace xla_lite::cpu {

// A wave is a run of independent steps, each too small to keep the threads
// busy, which run side by side with one thread each.
//
// Gives, for each step, how many the wave that starts there has, or else 1.
std::vector<int32_t> FindWaves(const Program& program, int threads);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EXECUTABLE_WAVES_H_
