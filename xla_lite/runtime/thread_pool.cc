#include "xla_lite/runtime/thread_pool.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "xla_lite/runtime/cpu_count.h"
#include "xla_lite/support/float_mode.h"
#include "xla_lite/support/thread.h"

namespace xla_lite {

namespace {

// Two cache lines, since some CPUs fetch them in pairs.
constexpr size_t kSeparation = 128;
constexpr std::chrono::microseconds kSpinTime(250);
constexpr int64_t kMaxTasksPerRound = UINT32_MAX;
constexpr int kMaxLoops = 8;
constexpr int kUnknownCpu = -1;
constexpr int kMovedCpu = -2;

void Pause() { __builtin_ia32_pause(); }

// Returns whether `done` came true within kSpinTime. It yields now and then, in
// case the thread that it waits for needs this CPU.
template <typename Condition>
bool SpinUntil(Condition done) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  while (true) {
    for (int i = 0; i < 1024; ++i) {
      if (done()) return true;
      Pause();
    }
    const auto now = std::chrono::steady_clock::now();
    if (!deadline) deadline = now + kSpinTime;
    if (now > *deadline) return false;
    std::this_thread::yield();
  }
}

// The unclaimed tasks of one thread. Its owner takes them from the front, and
// others from the back.
//
// A loop cannot end while a claimed task is unfinished, so whoever has claimed
// one may read `body_`, however long ago it last looked at the share.
class Share {
 public:
  void Publish(const ThreadPool::Body& body, uint64_t begin, uint64_t end) {
    body_.emplace(body);
    range_.store(begin << 32 | end);
  }

  bool empty() const { return IsEmpty(range_.load()); }

  // Runs tasks until none is left, and returns how many.
  int64_t Drain(int thread, bool from_front) {
    int64_t count = 0;
    for (uint64_t range = range_.load(); !IsEmpty(range);) {
      const uint64_t rest = from_front ? range + (1ull << 32) : range - 1;
      if (!range_.compare_exchange_weak(range, rest)) continue;
      (*body_)(from_front ? range >> 32 : rest& UINT32_MAX, thread);
      ++count;
      range = range_.load();
    }
    return count;
  }

 private:
  static bool IsEmpty(uint64_t range) {
    return range >> 32 == (range & UINT32_MAX);
  }

  std::atomic<uint64_t> range_ = 0;  // Begin in the high half, end in the low.
  std::optional<ThreadPool::Body> body_;
};

// A loop on borrowed threads, which may arrive after it has ended.
class BorrowedLoop {
 public:
  BorrowedLoop(int64_t tasks, ThreadPool::Body body)
      : tasks_(tasks), body_(body) {}

  void Help(int thread) {
    const DefaultFloatMode float_mode;
    for (int64_t task = next_++; task < tasks_; task = next_++) {
      body_(task, thread);
      if (++done_ == tasks_) done_.notify_one();
    }
  }

  void Wait() const {
    if (SpinUntil([&] { return done_ == tasks_; })) return;
    for (int64_t done = done_; done != tasks_; done = done_) done_.wait(done);
  }

 private:
  const int64_t tasks_;
  const ThreadPool::Body body_;
  std::atomic<int64_t> next_ = 0;
  std::atomic<int64_t> done_ = 0;
};

}  // namespace

// The workers, and up to kMaxLoops loops. Each loop has a share for its caller,
// and one at every worker, which watches only its own.
class ThreadPool::State {
 public:
  explicit State(int threads)
      : has_cpu_each_(threads <= AvailableCpuCount()), workers_(threads - 1) {
    for (Worker& worker : workers_) {
      const std::optional<Thread> thread =
          Thread::Start([this, &worker] { Work(worker); });
      if (!thread) break;
      threads_.push_back(*thread);
    }
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    stopping_ = true;
    for (Worker& worker : workers_) worker.Wake();
    for (const Thread& thread : threads_) thread.Join();
  }

  int size() const { return static_cast<int>(threads_.size()) + 1; }
  bool is_from_before_fork() const { return generation_ != ForkGeneration(); }

  // Returns false, having done nothing, if there are too many loops already.
  bool TryRun(int64_t tasks, const Body& body) {
    if (threads_.empty()) return false;
    for (int number = 0; number < kMaxLoops; ++number) {
      std::atomic<bool>& taken = loops_[number].taken;
      if (taken.load(std::memory_order_relaxed) ||
          taken.exchange(true, std::memory_order_acquire))
        continue;
      RunRound(number, std::min(tasks, kMaxTasksPerRound), body);
      for (int64_t first = kMaxTasksPerRound; first < tasks;
           first += kMaxTasksPerRound) {
        RunRound(number, std::min(tasks - first, kMaxTasksPerRound),
                 [&](int64_t task, int thread) { body(first + task, thread); });
      }
      taken.store(false, std::memory_order_release);
      return true;
    }
    return false;
  }

 private:
  struct alignas(kSeparation) Worker {
    bool HasWork() const { return !std::ranges::all_of(shares, &Share::empty); }

    void Wake() {
      if (asleep.load() && asleep.exchange(0)) asleep.notify_one();
    }

    std::atomic<int> asleep = 0;
    // Where it last ran, or kUnknownCpu before it has. Only one caller at a
    // time may move it.
    std::atomic<int> cpu = kUnknownCpu;
    std::atomic_flag is_moving;
    Share shares[kMaxLoops];
  };

  // The counts run over all rounds, so that each has writers on one side only.
  struct Loop {
    alignas(kSeparation) std::atomic<bool> taken = false;
    uint64_t left_to_workers = 0;
    alignas(kSeparation) Share callers_share;
    std::atomic<int> shares = 0;
    alignas(kSeparation) std::atomic<uint64_t> done_by_workers = 0;
  };

  // Who owns share `i` of a loop, from 1 on. Loops start at workers that lie
  // far apart, so that short ones do not meet.
  Worker& Owner(int number, int i) {
    constexpr int kStarts[kMaxLoops] = {0, 4, 2, 6, 1, 5, 3, 7};
    const int count = size() - 1;
    const int index = kStarts[number] * count / kMaxLoops + i - 1;
    return workers_[index < count ? index : index - count];
  }

  // Runs what is left of everyone's tasks, and returns how many.
  int64_t Steal(int number, int thread) {
    Loop& loop = loops_[number];
    const int shares = loop.shares.load(std::memory_order_relaxed);
    int64_t count = 0;
    for (int k = 1; k <= shares; ++k) {
      const int i = (thread + k) % shares;
      count += (i == 0 ? loop.callers_share : Owner(number, i).shares[number])
                   .Drain(thread, false);
    }
    return count;
  }

  void Work(Worker& self) {
    const int thread = static_cast<int>(&self - workers_.data()) + 1;
    const auto needed = [&] { return self.HasWork() || stopping_; };
    while (!stopping_) {
      if (!SpinUntil(needed)) {
        // Either this thread sees the new work, or Wake sees it asleep.
        self.asleep = 1;
        if (!needed()) self.asleep.wait(1);
        self.asleep = 0;
      }
      if (const int cpu = sched_getcpu();
          cpu != self.cpu.load(std::memory_order_relaxed))
        self.cpu.store(cpu, std::memory_order_relaxed);
      for (int number = 0; number < kMaxLoops; ++number) {
        if (self.shares[number].empty()) continue;
        const int64_t own = self.shares[number].Drain(thread, true);
        // A claimed task keeps the round from ending.
        if (own > 0)
          loops_[number].done_by_workers += own + Steal(number, thread);
      }
    }
  }

  // In a virtual machine, Linux takes idle CPUs for busy ones, and may leave a
  // worker behind its caller for many milliseconds.
  void WakeBesideCaller(Worker& worker) {
    const int here = sched_getcpu(),
              there = worker.cpu.load(std::memory_order_relaxed);
    if (!has_cpu_each_ || here < 0 || (there != here && there != kUnknownCpu) ||
        worker.is_moving.test_and_set())
      return worker.Wake();
    worker.cpu = kMovedCpu;
    threads_[&worker - workers_.data()].WakeAwayFrom(here,
                                                     [&] { worker.Wake(); });
    worker.is_moving.clear();
  }

  void RunRound(int number, int64_t tasks, const Body& body) {
    Loop& loop = loops_[number];
    const int shares = static_cast<int>(std::min<int64_t>(size(), tasks));
    loop.shares.store(shares, std::memory_order_relaxed);
    // The caller's share goes first, lest a quick worker find it still empty.
    loop.callers_share.Publish(body, 0, tasks / shares);
    for (int i = 1; i < shares; ++i) {
      Worker& owner = Owner(number, i);
      owner.shares[number].Publish(body, tasks * i / shares,
                                   tasks * (i + 1) / shares);
      WakeBesideCaller(owner);
    }
    const int64_t own = loop.callers_share.Drain(0, true);
    loop.left_to_workers += tasks - own - Steal(number, 0);
    while (!SpinUntil(
        [&] { return loop.done_by_workers == loop.left_to_workers; }))
      std::this_thread::yield();
  }

  const uint64_t generation_ = ForkGeneration();
  const bool has_cpu_each_;
  std::vector<Worker> workers_;
  std::vector<Thread> threads_;  // Of the first so many workers.
  std::atomic<bool> stopping_ = false;
  Loop loops_[kMaxLoops];
};

ThreadPool::ThreadPool(int threads) {
  if (threads <= 1) return;
  state_ = new State(threads);
  size_ = state_.load()->size();
}

ThreadPool::ThreadPool(int threads, Schedule schedule)
    : size_(schedule ? std::max(threads, 1) : 1) {
  run_ = [this, schedule = std::move(schedule)](int64_t tasks, Body body) {
    const auto loop = std::make_shared<BorrowedLoop>(tasks, body);
    for (int thread = 1; thread < std::min<int64_t>(size_, tasks); ++thread)
      schedule([loop, thread] { loop->Help(thread); });
    loop->Help(0);
    loop->Wait();
  };
}

// A state from before a fork is abandoned: it has no threads to join, and may
// be in the middle of a loop.
ThreadPool::~ThreadPool() {
  if (State* state = state_; state != nullptr && !state->is_from_before_fork())
    delete state;
}

ThreadPool::State& ThreadPool::CurrentState() {
  State* state = state_.load(std::memory_order_acquire);
  if (!state->is_from_before_fork()) return *state;
  auto fresh = std::make_unique<State>(size_);
  return state_.compare_exchange_strong(state, fresh.get()) ? *fresh.release()
                                                            : *state;
}

void ThreadPool::ParallelFor(int64_t tasks, Body body) {
  if (size_ > 1 && tasks > 1) {
    if (run_) return run_(tasks, body);
    if (CurrentState().TryRun(tasks, body)) return;
  }
  for (int64_t task = 0; task < tasks; ++task) body(task, 0);
}

}  // namespace xla_lite
