// What a host may have done to its process or thread must not change what the
// library does.

#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <xmmintrin.h>

#include <cfenv>
#include <csignal>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "gtest/gtest.h"
#include "service/service.h"
#include "xla_lite/interpreter/random_inputs.h"

namespace xla_lite {
namespace {

namespace fs = std::filesystem;

constexpr Platform kPlatforms[] = {Platform::kCpu, Platform::kInterpreter,
                                   Platform::kGpuSimulator};

Literal CompileAndRun(const Service& service, const std::string& text,
                      const CompileOptions& options = {}) {
  const auto executable = service.CompileText(text, options).value();
  return executable->Run(RandomInputs(executable->parameter_shapes()).value())
      .value();
}

TEST(HostStateTest, ResultsDoNotDependOnTheFloatingPointMode) {
  const std::string text = R"(
      x = f32[100000] parameter(0)
      tiny = f32[] divide(f32[] constant(1e-38), f32[] constant(3))
      all = f32[100000] broadcast(tiny), dimensions={}
      ROOT y = f32[100000] multiply(x, all))";
  for (const Platform platform : kPlatforms) {
    const Literal expected = CompileAndRun(Service(), text, {platform});
    const std::vector<Literal> arguments = *RandomInputs({expected.shape()});
    const unsigned usual = _mm_getcsr();
    std::fesetround(FE_UPWARD);
    constexpr unsigned kFlushToZero = 0x8040, kPastExceptions = 0x3f;
    _mm_setcsr(_mm_getcsr() | kFlushToZero);
    const unsigned odd = _mm_getcsr() | kPastExceptions;
    const Literal actual = *Service({.threads = 2})
                                .CompileText(text, {platform})
                                .value()
                                ->Run(arguments);
    EXPECT_EQ(_mm_getcsr() | kPastExceptions, odd);
    std::fesetround(FE_TONEAREST);
    _mm_setcsr(usual);
    EXPECT_TRUE(actual == expected);
  }
}

TEST(HostStateTest, CompilesAndRunsOnASmallStack) {
  std::function<void()> work = [] {
    const Service service({.threads = 1});
    const auto all =
        service.Compile(LoadModule("testdata/saved/all_kernels.hlo").value())
            .value();
    EXPECT_TRUE(all->Run(*RandomInputs(all->parameter_shapes())).ok());
    const Literal tiled = CompileAndRun(service, R"(
        x = f64[300,300] parameter(0)
        y = f64[300,300] parameter(1)
        a = f64[300,300] transpose(x), dimensions={1,0}
        b = f64[300,300] transpose(y), dimensions={1,0}
        ROOT c = f64[300,300] add(add(a, b), x))");
    EXPECT_EQ(tiled.shape().ElementCount(), 90000);
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 10);
  const auto call = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, call, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(HostStateTest, CompilesForAGpuWhereChildrenAreReapedAtOnce) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(Service()
                .CompileText("f32[8] abs(f32[8] x)", {Platform::kGpuSimulator})
                .status(),
            absl::OkStatus());
  std::signal(SIGCHLD, before);
}

TEST(HostStateTest, ALimitOnFileSizesOnlyCostsTheCache) {
  rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {16, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const Service service({.cache_directory = testing::TempDir() + "/limited"});
  const absl::Status status =
      service.CompileText("f32[8] abs(f32[8] x)").status();
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(status, absl::OkStatus());
  EXPECT_EQ(service.cache_stats().disk_errors, 1);
}

TEST(HostStateTest, TheCacheIsPrivateWhateverTheUmask) {
  const mode_t usual = umask(0);
  const absl::Cleanup restore = [usual] { umask(usual); };
  const std::string directory = testing::TempDir() + "/private/cache";
  const auto compilations = [&] {
    const Service service({.cache_directory = directory});
    CompileAndRun(service, "f32[8] abs(f32[8] x)");
    return service.cache_stats().compilations;
  };
  EXPECT_EQ(compilations(), 1);
  const fs::path entry = *fs::directory_iterator(directory);
  EXPECT_EQ(fs::status(directory).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(entry).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(compilations(), 0);
  fs::permissions(entry, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(compilations(), 1);
  EXPECT_EQ(compilations(), 0);
}

}  // namespace
}  // namespace xla_lite
