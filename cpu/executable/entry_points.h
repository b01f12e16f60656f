#ifndef XLA_LITE_CPU_EXECUTABLE_ENTRY_POINTS_H_
#define XLA_LITE_CPU_EXECUTABLE_ENTRY_POINTS_H_

#include <cstdint>

namespace xla_lite::cpu {

// How generated code and the runtime call each other.

// Computes rows [begin, end) of a fusion. `buffers` are its operands and then
// the leaves of its result. `scratch` has GeneratedPlan::scratch_bytes.
using KernelFunction = void (*)(void* const* buffers, int64_t begin,
                                int64_t end, void* scratch);

// Runs a whole module. `bases` are those of Address, and `run` is for
// xla_lite_run_steps.
using ProgramFunction = void (*)(void* run, void* const* bases);

// Runs `count` of the program's steps, from `first` on. False if one failed,
// which only a custom call can.
inline constexpr char kRunStepsName[] = "xla_lite_run_steps";
extern "C" bool xla_lite_run_steps(void* run, int64_t first, int64_t count);

// to[c * to_stride + r] = from[r * from_stride + c], with strides in elements.
inline constexpr char kTransposeTileName[] = "xla_lite_transpose_tile";
extern "C" void xla_lite_transpose_tile(const void* from, int64_t from_stride,
                                        void* to, int64_t to_stride,
                                        int64_t rows, int64_t columns,
                                        int64_t element_bytes);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EXECUTABLE_ENTRY_POINTS_H_
