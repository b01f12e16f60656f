#ifndef XLA_LITE_RUNTIME_THREAD_POOL_H_
#define XLA_LITE_RUNTIME_THREAD_POOL_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

#include "absl/functional/function_ref.h"

namespace xla_lite {

// Threads for fork-join loops whose bodies may be only microseconds long.
//
//   ThreadPool pool(4);
//   pool.ParallelFor(rows, [&](int64_t row, int thread) {
//     Normalize(row, scratch[thread]);
//   });
//
// Workers spin for a fraction of a millisecond after a loop and then sleep, so
// an idle pool uses no CPU. This is not a queue for tasks that block. In a
// child of `fork`, the first loop starts new workers.
class ThreadPool {
 public:
  using Body = absl::FunctionRef<void(int64_t task, int thread)>;
  // Has a closure run once on another thread, sooner or later.
  using Schedule = std::function<void(std::function<void()>)>;

  // `threads` counts the caller of ParallelFor, so 1 starts no thread. If the
  // system refuses a thread, the pool is smaller than asked.
  explicit ThreadPool(int threads);
  // Starts no thread, and borrows up to `threads - 1` from a pool of yours for
  // each loop. That costs an allocation per loop. A closure that runs late
  // finds nothing to do, and may outlive this object.
  //
  //   ThreadPool pool(8, [&](auto work) { mine.Schedule(std::move(work)); });
  ThreadPool(int threads, Schedule schedule);
  // Internal: a pool that claims `size` threads, and leaves its loops to `run`.
  struct Custom {
    int size;
    std::function<void(int64_t tasks, Body body)> run;
  };
  explicit ThreadPool(Custom custom)
      : size_(custom.size), run_(std::move(custom.run)) {}

  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int size() const { return size_; }

  // Runs `body` once for each task in [0, tasks), and returns when all are
  // done. `thread` is below size(), is 0 on the caller, and differs between
  // tasks of this call that run at once. Allocates only to borrow threads.
  //
  // Each thread starts on a contiguous share of the tasks, the same one each
  // time, so a loop that is repeated finds its data in that thread's cache. It
  // then takes what is left of other shares: the caller never waits for a
  // worker to arrive.
  //
  // Loops of several callers, and loops within loops, share the workers. Past
  // eight at once, a loop runs on its caller alone.
  void ParallelFor(int64_t tasks, Body body);

 private:
  class State;

  State& CurrentState();

  int size_ = 1;
  std::atomic<State*> state_ = nullptr;
  std::function<void(int64_t, Body)> run_;  // In place of the state.
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_THREAD_POOL_H_
