#include "xla_lite/runtime/device.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "xla_lite/runtime/host_memory.h"

namespace xla_lite {
namespace {

const Shape kScalar = Shape::Scalar(PrimitiveType::kS32);

// Adds one to its argument, which it may overwrite, once `hook` lets it.
class Increment : public Executable {
 public:
  using Hook = std::function<absl::Status(int32_t)>;

  Increment(int64_t nanoseconds, Hook hook)
      : Executable({kScalar}, kScalar, {{0, 0}}),
        nanoseconds_(nanoseconds),
        hook_(std::move(hook)) {}
  int64_t temp_bytes() const override { return 0; }

 private:
  int64_t EstimatedNanoseconds() const override { return nanoseconds_; }
  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext&) const override {
    const int32_t x = *static_cast<const int32_t*>(arguments[0]);
    *static_cast<int32_t*>(results[0]) = x + 1;
    return hook_ ? hook_(x) : absl::OkStatus();
  }

  int64_t nanoseconds_;
  Hook hook_;
};

auto Short(Increment::Hook hook = nullptr) {
  return std::make_shared<Increment>(10, std::move(hook));
}
auto Long(Increment::Hook hook = nullptr) {
  return std::make_shared<Increment>(INT64_MAX, std::move(hook));
}

Buffer Holding(int32_t x) {
  return *Buffer::CopyOf(Literal::Array<int32_t>(PrimitiveType::kS32, {}, {x}));
}
int32_t ValueOf(const Buffer& x) {
  return *reinterpret_cast<const int32_t*>(x.Data().value());
}

Buffer Step(Device& device, std::shared_ptr<const Executable> executable,
            Buffer x) {
  std::vector<Buffer> arguments;
  arguments.push_back(std::move(x));
  return std::move(
      device.Run(std::move(executable), std::move(arguments))->results[0]);
}

TEST(DeviceTest, RunsShortWorkAtOnceAndLongWorkElsewhere) {
  Device device;
  std::thread::id ran_on;
  const auto note = [&](int32_t) {
    ran_on = std::this_thread::get_id();
    return absl::OkStatus();
  };
  EXPECT_TRUE(Step(device, Short(note), Holding(1)).ready().is_finished());
  EXPECT_EQ(ran_on, std::this_thread::get_id());
  EXPECT_EQ(ValueOf(Step(device, Long(note), Holding(1))), 2);
  EXPECT_NE(ran_on, std::this_thread::get_id());
}

TEST(DeviceTest, AShortRunWaitsBehindALongOne) {
  Device device;
  const Event gate = Event::Pending();
  const Buffer first =
      Step(device, Long([&](int32_t) { return gate.Wait(); }), Holding(0));
  const Buffer second = Step(device, Short(), Holding(5));
  EXPECT_FALSE(second.ready().is_finished());
  gate.Finish(absl::OkStatus());
  EXPECT_EQ(ValueOf(second), 6);
  EXPECT_TRUE(first.ready().is_finished());
}

TEST(DeviceTest, OnlyTheLastReferenceIsDonated) {
  for (const auto& executable : {Short(), Long()}) {
    Device device;
    Buffer x = Holding(1);
    const std::byte* address = *x.Data();
    const Buffer kept = Step(device, executable, x);
    EXPECT_NE(*kept.Data(), address);
    EXPECT_EQ(ValueOf(x), 1);
    x = Step(device, executable, std::move(x));
    EXPECT_EQ(*x.Data(), address);
    for (int i = 0; i < 200; ++i) x = Step(device, executable, std::move(x));
    EXPECT_EQ(ValueOf(x), 202);
  }
}

TEST(DeviceTest, WritesACallersMemoryOnlyIfItMayAndReleasesItOnce) {
  for (const auto access :
       {Buffer::Access::kReadOnly, Buffer::Access::kMayBeDonated}) {
    int32_t mine = 7;
    std::atomic<int> releases = 0;
    {
      Device device;
      EXPECT_EQ(ValueOf(Step(device, Long(),
                             *Buffer::Wrap(kScalar, &mine, access,
                                           [&] { ++releases; }))),
                8);
    }
    EXPECT_EQ(mine, access == Buffer::Access::kReadOnly ? 7 : 8);
    EXPECT_EQ(releases, 1);
  }
  EXPECT_FALSE(
      Buffer::Wrap(kScalar, nullptr, Buffer::Access::kReadOnly, nullptr).ok());
}

TEST(DeviceTest, AnErrorReachesAllThatDependsOnItAndNothingElse) {
  Device device, other;
  int runs = 0;
  const auto fails = Long([&](int32_t x) {
    ++runs;
    return x == 3 ? absl::OutOfRangeError("three") : absl::OkStatus();
  });
  Buffer x = Holding(0);
  for (int i = 0; i < 100; ++i) x = Step(device, fails, std::move(x));
  EXPECT_EQ(Step(other, Short(), x).ToLiteral().status(),
            absl::OutOfRangeError("three"));
  EXPECT_EQ(runs, 4);
  EXPECT_EQ(ValueOf(Step(device, fails, Holding(10))), 11);
  EXPECT_TRUE(absl::IsAborted(
      device.Run(Short(), {Holding(0)}, {}, {Event(absl::AbortedError(""))})
          ->done.Wait()));
}

TEST(DeviceTest, RefusesWrongArgumentsAtOnce) {
  Device device;
  EXPECT_THAT(device.Run(Short(), {}).status().message(),
              testing::HasSubstr("takes 1 buffers"));
  EXPECT_THAT(device.Run(Short(), {Buffer()}).status().message(),
              testing::HasSubstr("is empty"));
  EXPECT_FALSE(device.Run(nullptr, {}).ok());
}

TEST(DeviceTest, ManyThreadsShareOne) {
  Device device;
  const Buffer start = Holding(0);
  std::vector<std::jthread> callers;
  for (int i = 0; i < 6; ++i) {
    callers.emplace_back([&, i] {
      Buffer x = start;
      for (int j = 0; j < 300; ++j)
        x = Step(device, (i + j) % 3 ? Short() : Long(), std::move(x));
      EXPECT_EQ(ValueOf(x), 300);
    });
  }
}

TEST(DeviceTest, ShutdownFinishesWhatIsInFlight) {
  Buffer x = Holding(0);
  {
    Device device;
    for (int i = 0; i < 100; ++i) x = Step(device, Long(), std::move(x));
  }
  EXPECT_TRUE(x.ready().is_finished());
  EXPECT_EQ(ValueOf(x), 100);
}

TEST(DeviceTest, ACallbackMayDestroyItAndARunMayStartAnother) {
  auto device = std::make_unique<Device>();
  const Event gate = Event::Pending(), destroyed = Event::Pending();
  const Buffer x = Step(*device, Long([&](int32_t) {
    EXPECT_EQ(ValueOf(Step(*device, Long(), Holding(4))), 5);
    return gate.Wait();
  }),
                        Holding(0));
  x.ready().OnFinish([&device, destroyed](const absl::Status& status) {
    device.reset();
    destroyed.Finish(status);
  });
  gate.Finish(absl::OkStatus());
  EXPECT_EQ(destroyed.Wait(), absl::OkStatus());
}

TEST(DeviceTest, WorksInAChildOfFork) {
#if __has_feature(thread_sanitizer)
  GTEST_SKIP()
      << "ThreadSanitizer lets no child of a threaded process start threads";
#endif
  Device device;
  const Buffer x = Step(device, Long(), Holding(0));
  ASSERT_EQ(ValueOf(x), 1);
  const pid_t child = fork();
  if (child == 0) _exit(ValueOf(Step(device, Long(), x)));
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 2);
}

TEST(HostMemoryTest, ABlockIsReusedAndThenGoesBackToTheSystem) {
  const auto lease = [](int64_t bytes, HostMemory::Use use) {
    return *HostMemory::Lease(bytes, use, true);
  };
  const std::byte* first = lease(1 << 20, HostMemory::Use::kWorkspace).data();
  EXPECT_EQ(lease(1 << 17, HostMemory::Use::kWorkspace).data(), first);
  EXPECT_NE(lease(1 << 17, HostMemory::Use::kArray).data(), first);
  while (HostMemory::IdleBytes() > 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_TRUE(absl::IsResourceExhausted(
      HostMemory::Lease(int64_t{1} << 60, HostMemory::Use::kArray, true)
          .status()));
}

}  // namespace
}  // namespace xla_lite
