#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/base/config.h"
#include "gtest/gtest.h"
#include "xla_lite/runtime/cpu_count.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite {

namespace {

// Checks that each task runs once, and that no two share a thread number.
void CheckLoop(ThreadPool& pool, int64_t tasks) {
  std::vector<int> runs(tasks);
  std::vector<std::atomic<bool>> in_use(pool.size());
  pool.ParallelFor(tasks, [&](int64_t task, int thread) {
    EXPECT_FALSE(in_use.at(thread).exchange(true));
    ++runs.at(task);
    in_use[thread] = false;
  });
  EXPECT_EQ(runs, std::vector<int>(tasks, 1));
}

TEST(ThreadPoolTest, RunsEachTaskOnce) {
  for (int threads : {1, 2, 5}) {
    ThreadPool pool(threads);
    EXPECT_EQ(pool.size(), threads);
    for (int i = 0; i < 2000; ++i) CheckLoop(pool, i % 37);
  }
}

TEST(ThreadPoolTest, RunsEachTaskOnceOnBorrowedThreads) {
  std::vector<std::jthread> borrowed;
  ThreadPool pool(3, [&](std::function<void()> work) {
    borrowed.emplace_back(std::move(work));
  });
  for (int i = 0; i < 50; ++i) CheckLoop(pool, i % 7 * 500);

  std::atomic<int> arrived = 0;
  pool.ParallelFor(3, [&](int64_t, int thread) {
    for (++arrived; arrived < 3;) std::this_thread::yield();
    // Makes the caller go to sleep.
    if (thread != 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ++arrived;
  });
  EXPECT_EQ(arrived, 6);
}

TEST(ThreadPoolTest, EachThreadStartsOnItsOwnShareEvenAfterSleeping) {
  ThreadPool pool(3);
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    std::vector<int64_t> first(3, -1);
    std::atomic<int> arrived = 0;
    pool.ParallelFor(12, [&](int64_t task, int thread) {
      if (first[thread] >= 0) return;
      first[thread] = task;
      for (++arrived; arrived < 3;) std::this_thread::yield();
    });
    EXPECT_EQ(first, (std::vector<int64_t>{0, 4, 8}));
  }
}

TEST(ThreadPoolTest, AllowsNestedAndConcurrentLoops) {
  ThreadPool pool(3);
  const auto nest = [&] {
    for (int i = 0; i < 300; ++i) {
      pool.ParallelFor(4, [&](int64_t, int) { CheckLoop(pool, 9); });
    }
  };
  std::thread other(nest);
  nest();
  other.join();
}

// Returns once that many threads are in the loop at once.
void Meet(ThreadPool& pool, int threads, std::atomic<int>& arrived, int all) {
  pool.ParallelFor(threads, [&](int64_t, int) {
    for (++arrived; arrived < all;) std::this_thread::yield();
  });
}

TEST(ThreadPoolTest, ConcurrentLoopsBothGetWorkers) {
  ThreadPool pool(3);
  std::atomic<int> arrived = 0;
  const std::jthread other([&] { Meet(pool, 2, arrived, 4); });
  Meet(pool, 2, arrived, 4);
  EXPECT_EQ(arrived, 4);
}

TEST(ThreadPoolTest, WorksAndEndsInAChildOfFork) {
#ifdef ABSL_HAVE_THREAD_SANITIZER
  GTEST_SKIP() << "ThreadSanitizer cannot start threads after a fork";
#endif
  auto pool = std::make_unique<ThreadPool>(3);
  auto unused = std::make_unique<ThreadPool>(3);
  CheckLoop(*pool, 100);
  const auto in_child = [&] {
    std::atomic<int> arrived = 0;
    Meet(*pool, 3, arrived, 3);
    pool.reset();
    unused.reset();
    _exit(arrived);
  };
  EXPECT_EXIT(in_child(), testing::ExitedWithCode(3), "");
  CheckLoop(*pool, 100);
}

TEST(CpuCountTest, TakesTheTightestQuota) {
  const std::string root = testing::TempDir();
  const auto write = [&](const char* name, const char* text) {
    std::FILE* file = std::fopen((root + name).c_str(), "w");
    std::fputs(text, file);
    std::fclose(file);
  };
  for (const char* name : {"/a", "/a/b", "/cpu"}) {
    mkdir((root + name).c_str(), 0700);
  }
  write("/v2", "0::/a/b\n");
  write("/a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(CgroupCpuQuota(root + "/v2", root), std::nullopt);
  write("/a/cpu.max", "250000 100000\n");
  EXPECT_EQ(CgroupCpuQuota(root + "/v2", root), 3);

  write("/v1", "3:cpuset:/x\n1:cpu,cpuacct:/outside/the/container\n");
  write("/cpu/cpu.cfs_period_us", "100000\n");
  write("/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CgroupCpuQuota(root + "/v1", root), std::nullopt);
  write("/cpu/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(CgroupCpuQuota(root + "/v1", root), 2);
}

// (token[], f32[]) -> (token[], f32[]), negating the number.
class Negate : public Executable {
 public:
  explicit Negate(const Shape& shape) : Executable({shape}, shape) {}
  int64_t temp_bytes() const override { return 0; }

 private:
  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext&) const override {
    *static_cast<float*>(results[0]) =
        -*static_cast<const float*>(arguments[0]);
    return absl::OkStatus();
  }
};

TEST(ExecutableTest, PassesArrayLeavesAndChecksArguments) {
  const Literal three = Literal::Scalar(PrimitiveType::kF32, 3);
  const Literal pair = Literal::Tuple({*Literal::Zeros(Shape::Token()), three});
  const Negate negate(pair.shape());
  EXPECT_EQ(negate.Run({pair})->tuple_elements()[1].GetDouble(0), -3);
  EXPECT_EQ(negate.Run({}).status().message(),
            "the program takes 1 argument, but was given 0");
  EXPECT_EQ(negate.Run({three}).status().message(),
            "parameter 0 has shape (token[], f32[]), but its argument has "
            "shape f32[]");
  EXPECT_EQ(negate.RunOnBuffers({three.data()}, {}).message(),
            "the program takes 1 result buffer, but was given 0");
}

// 40 arguments and 40 results of two bytes. The first of each are a donation.
class ManyArrays : public Executable {
 public:
  static constexpr int kCount = 40;

  ManyArrays() : Executable(Shapes(), Shape::Tuple(Shapes()), {{0, 0}}) {}
  int64_t temp_bytes() const override { return 0; }

 private:
  static std::vector<Shape> Shapes() {
    return std::vector(kCount, Shape(PrimitiveType::kU8, {2}));
  }
  absl::Status Execute(absl::Span<const void* const>, absl::Span<void* const>,
                       const RunContext&) const override {
    return absl::OkStatus();
  }
};

TEST(ExecutableTest, FindsOverlapsAmongAnyNumberOfArrays) {
  // Moves some buffers, numbered from the first argument, to other offsets.
  const auto run = [](const std::map<int, int>& moved) {
    char memory[400];
    std::vector<void*> all;
    for (int i = 0; i < 2 * ManyArrays::kCount; ++i)
      all.push_back(memory + (moved.contains(i) ? moved.at(i) : 4 * i + 4));
    const absl::Span<void* const> buffers(all);
    return std::string(ManyArrays()
                           .RunOnBuffers(buffers.first(ManyArrays::kCount),
                                         buffers.last(ManyArrays::kCount))
                           .message());
  };
  EXPECT_EQ(run({}), "");
  EXPECT_EQ(run({{1, 4}, {2, 5}}), "");
  EXPECT_EQ(run({{40, 4}}), "");
  EXPECT_TRUE(
      run({{40, 5}}).starts_with("result buffer 0 overlaps argument buffer 0"));
  EXPECT_TRUE(run({{40, 4}, {7, 4}})
                  .starts_with("result buffer 0 overlaps argument buffer 7"));
  EXPECT_TRUE(run({{40, 4}, {7, 3}})
                  .starts_with("result buffer 0 overlaps argument buffer 7"));
  EXPECT_TRUE(run({{79, 159}})
                  .starts_with("result buffer 39 overlaps argument buffer 39"));
  EXPECT_TRUE(run({{79, 201}})
                  .starts_with("result buffer 39 overlaps result buffer 9"));
}

}  // namespace

}  // namespace xla_lite
