// Many threads, and many compilations, on one service.

#include <malloc.h>
#include <unistd.h>

#include <barrier>
#include <cstdint>
#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/config.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "service/service.h"

namespace xla_lite {

namespace {

constexpr int kThreads = 8;

// Large enough for the pool. With x all ones, every element is 128 + n.
std::string Product(int n) {
  return absl::Substitute(R"(ENTRY main {
    x = f32[128,128] parameter(0)
    d = f32[128,128] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    n = f32[] constant($0)
    b = f32[128,128] broadcast(n), dimensions={}
    ROOT r = f32[128,128] add(d, b)
  })",
                          n);
}

void RunProduct(const Executable& executable, int n) {
  const std::vector<float> x(128 * 128, 1);
  std::vector<float> y(x.size());
  ASSERT_EQ(executable.RunOnBuffers({x.data()}, {y.data()}), absl::OkStatus());
  EXPECT_TRUE(y == std::vector<float>(x.size(), 128 + n));
}

void OnAllThreads(const std::function<void(int)>& work) {
  std::barrier start(kThreads);
  std::vector<std::jthread> threads;
  for (int t = 0; t < kThreads; ++t) {
    threads.emplace_back([&, t] {
      start.arrive_and_wait();
      work(t);
    });
  }
}

TEST(ConcurrencyTest, ThreadsCompileEachModuleOnce) {
  const Service service(
      {.threads = 3, .cache_directory = testing::TempDir() + "/once"});
  OnAllThreads([&](int t) {
    for (int i = 0; i < 6; ++i) {
      const int n = (i + t / 2) % 6;
      RunProduct(*service.CompileText(Product(n)).value(), n);
    }
  });
  EXPECT_EQ(service.cache_stats().compilations, 6);
  EXPECT_EQ(service.cache_stats().memory_hits, kThreads * 6 - 6);
}

TEST(ConcurrencyTest, ThreadsShareAnExecutableWhileOthersComeAndGo) {
  const Service service({.threads = 3, .memory_cache_bytes = 4000});
  const auto shared = service.CompileText(Product(0)).value();
  OnAllThreads([&](int t) {
    for (int i = 0; i < 4; ++i) {
      RunProduct(
          *service
               .Load(service.Save(*LoadModuleFromText(Product(t + i))).value())
               .value(),
          t + i);
      for (int j = 0; j < 10; ++j) RunProduct(*shared, 0);
    }
  });
}

TEST(ConcurrencyTest, ThreadsUseEveryPlatform) {
  const Service service({.threads = 2});
  OnAllThreads([&](int t) {
    const auto negate = service.CompileText(
        absl::Substitute("s32[$0] negate(s32[$0] x)", t + 1),
        {t % 2 == 0 ? Platform::kInterpreter : Platform::kGpuSimulator});
    const Literal x = Literal::Array<int32_t>(PrimitiveType::kS32, {t + 1},
                                              std::vector<int32_t>(t + 1, 3));
    EXPECT_EQ(negate.value()->Run({x})->GetInteger(t), -3);
  });
}

TEST(ConcurrencyTest, ServicesShareAPoolAndADirectory) {
  const ServiceOptions options = {
      .pool = std::make_shared<ThreadPool>(3),
      .cache_directory = testing::TempDir() + "/shared",
      .disk_cache_bytes = 4000};
  OnAllThreads([&](int t) {
    for (int i = 0; i < 3; ++i)
      RunProduct(*Service(options).CompileText(Product((t + i) % 4)).value(),
                 (t + i) % 4);
  });
}

// The loop's copy of the fusion is emitted inline, and the other as a kernel,
// by different threads from one analysis.
TEST(ConcurrencyTest, ThreadsEmitOneFusionAtOnce) {
  constexpr char kModule[] = R"(
    step {
      x = f32[3,3,5] parameter(0)
      t = f32[3,3,5] transpose(x), dimensions={1,0,2}
      r = f32[3,3,5] reverse(x), dimensions={0,2}
      u = f32[3,3,5] reverse(t), dimensions={1}
      a = f32[3,3,5] subtract(t, r)
      ROOT b = f32[3,3,5] subtract(a, u)
    }
    body {
      s = (f32[3,3,5], pred[]) parameter(0)
      x = f32[3,3,5] get-tuple-element(s), index=0
      p = pred[] get-tuple-element(s), index=1
      y = f32[3,3,5] call(x), to_apply=step
      ROOT r = (f32[3,3,5], pred[]) tuple(y, pred[] not(p))
    }
    condition {
      s = (f32[3,3,5], pred[]) parameter(0)
      ROOT p = pred[] get-tuple-element(s), index=1
    }
    ENTRY main {
      x = f32[3,3,5] parameter(0)
      p = pred[] parameter(1)
      y = f32[3,3,5] call(x), to_apply=step
      s = (f32[3,3,5], pred[]) tuple(y, p)
      ROOT w = (f32[3,3,5], pred[]) while(s), condition=condition, body=body
    })";
  const Service service({.threads = 2, .memory_cache_bytes = 0});
  const auto save = [&] { return service.Save(*LoadModuleFromText(kModule)); };
  const std::string first = save().value();
  for (int i = 0; i < 200; ++i) ASSERT_TRUE(save().value() == first) << i;
}

// Sanitizers hold freed memory back, and have a leak check of their own.
#if !defined(ABSL_HAVE_ADDRESS_SANITIZER) && \
    !defined(ABSL_HAVE_THREAD_SANITIZER)
int64_t ResidentBytes() {
  int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

TEST(MemoryTest, StaysFlatOverTwoThousandCompilations) {
  const Service service({.threads = 1, .memory_cache_bytes = 50000});
  const auto cycle = [&](int first, int count) {
    for (int n = first; n < first + count; ++n)
      RunProduct(*service.CompileText(Product(n)).value(), n);
  };
  cycle(0, 100);
  const int64_t resident = ResidentBytes();
  const auto allocated = static_cast<int64_t>(mallinfo2().uordblks);
  cycle(100, 2000);
  const int64_t more_resident = ResidentBytes() - resident;
  const int64_t more_allocated =
      static_cast<int64_t>(mallinfo2().uordblks) - allocated;
  RecordProperty("growth", absl::StrCat(more_resident, " bytes resident, ",
                                        more_allocated, " allocated"));
  // A page of code that stayed mapped would add 8 MB, and any allocation 64 kB.
  EXPECT_LT(more_resident, 1 << 20);
  EXPECT_LT(more_allocated, 50000);
  EXPECT_EQ(service.cache_stats().compilations, 2100);
}
#endif

}  // namespace

}  // namespace xla_lite
