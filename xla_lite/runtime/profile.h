#ifndef XLA_LITE_RUNTIME_PROFILE_H_
#define XLA_LITE_RUNTIME_PROFILE_H_

#include <cstdint>
#include <string>
#include <vector>

namespace xla_lite {

// Where the time of one run went.
struct Profile {
  struct Kernel {
    std::string name;       // Of its instruction, once the module is optimized.
    std::string operation;  // Such as "f32[8,64] reduce, exponential".
    // The lines of the module's text that it came from, ascending.
    std::vector<int> lines;
    // Of one call.
    double flops = 0;
    double bytes = 0;
    // Over the whole run.
    int64_t calls = 0;
    double seconds = 0;
    // Where its main operation is in the user's program, such as "model.py:12",
    // if the metadata says.
    std::string source;
  };

  struct Call {
    int64_t kernel;
    double start_seconds;
    double seconds;
  };
  static constexpr size_t kMaxCalls = 100000;

  double seconds = 0;
  std::vector<Kernel> kernels;
  // The first kMaxCalls, in order.
  std::vector<Call> calls;
};

// How well one run would use many cores. It takes no account of the bandwidth
// of memory, or of cores that share a cache or a power budget.
struct Parallelism {
  // All tasks, and all that happens between loops of them.
  double work_seconds = 0;
  // The same with only the longest task of each loop.
  double critical_path_seconds = 0;
  // With each task given to the first core that is free.
  double predicted_seconds = 0;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_PROFILE_H_
