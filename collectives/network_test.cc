#include "collectives/network.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "collectives/transport.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "xla_lite/runtime/communicator.h"

namespace xla_lite {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using Label = Communicator::Label;

constexpr Label kSum = {7, 1, "all-reduce 'sum'"};

// Processes that are objects of this one.
class Wires {
 public:
  std::shared_ptr<Network> Connect(int rank, double timeout = 60) {
    return std::make_shared<Network>(std::make_unique<End>(*this, rank),
                                     Network::Seconds(timeout));
  }

  std::atomic<int> closed_apart = 0;

 private:
  class End : public Transport {
   public:
    End(Wires& wires, int rank) : wires_(wires), rank_(rank) {}
    int rank() const override { return rank_; }
    int size() const override { return 3; }
    bool is_sending() const override { return false; }
    void Post(int to, int tag, std::shared_ptr<const Packet> packet) override {
      const std::lock_guard lock(wires_.mutex_);
      wires_.arrivals_[to].push_back({rank_, tag, std::move(packet)});
    }
    std::vector<Arrival> Poll() override {
      const std::lock_guard lock(wires_.mutex_);
      return std::exchange(wires_.arrivals_[rank_], {});
    }
    void Close(bool is_together) override {
      wires_.closed_apart += !is_together;
    }

   private:
    Wires& wires_;
    int rank_;
  };

  std::mutex mutex_;
  std::vector<Transport::Arrival> arrivals_[3];
};

absl::Status Send(Network::Run& run, int32_t from, int32_t to,
                  std::string_view text, const Label& label = kSum) {
  return run.communicator(from).Send(
      {to}, label,
      {absl::Span(reinterpret_cast<const std::byte*>(text.data()),
                  text.size())});
}

// Two letters, or the error.
std::string Receive(Network::Run& run, int32_t device, int32_t from,
                    const Label& label = kSum) {
  std::string text(2, ' ');
  auto* bytes = reinterpret_cast<std::byte*>(text.data());
  const absl::Status status = run.communicator(device).Receive(
      from, label, {absl::Span(bytes, 1), absl::Span(bytes + 1, 1)});
  return status.ok() ? text : std::string(status.message());
}

TEST(NetworkTest, MessagesKeepTheirOrderWithinALabel) {
  const auto run = Network().StartRun({0, 0});
  const Label other = {7, 2, ""};
  ASSERT_TRUE(Send(*run, 0, 1, "ab").ok() &&
              Send(*run, 0, 1, "cd", other).ok() &&
              Send(*run, 0, 1, "efg").ok());
  EXPECT_EQ(Receive(*run, 1, 0, other), "cd");
  EXPECT_EQ(Receive(*run, 1, 0), "ab");
  EXPECT_THAT(Receive(*run, 1, 0),
              HasSubstr("expects 2 bytes, but device 0 sent 3"));
  EXPECT_THAT(Send(*run, 0, 2, "").message(), HasSubstr("needs device 2"));
}

TEST(NetworkTest, ADeviceThatEndsWakesThoseThatWaitForIt) {
  const auto run = Network().StartRun({0, 0});
  const std::jthread other([&] { run->End(0, absl::OkStatus()); });
  EXPECT_EQ(Receive(*run, 1, 0),
            "all-reduce 'sum' cannot finish on device 1: device 0 has ended "
            "without taking part");
}

TEST(NetworkTest, DevicesThatWaitForEachOtherTimeOut) {
  const auto run = Network(Network::Seconds(0.01)).StartRun({0, 0});
  const std::jthread other([&] {
    EXPECT_THAT(Receive(*run, 0, 1), HasSubstr("nothing came from device 1"));
  });
  EXPECT_THAT(Receive(*run, 1, 0), HasSubstr("nothing came from device 0"));
}

class ProcessesTest : public ::testing::Test {
 protected:
  ~ProcessesTest() override {
    std::vector<std::jthread> closing;
    for (const auto& network : networks_)
      closing.emplace_back([&] { network->Close(); });
  }

  std::shared_ptr<Network::Run> Start(int rank) {
    return networks_[rank]->StartRun({0, 1, 2});
  }

  Wires wires_;
  std::vector<std::shared_ptr<Network>> networks_ = {
      wires_.Connect(0), wires_.Connect(1), wires_.Connect(2)};
};

TEST_F(ProcessesTest, MailWaitsForItsOwnRun) {
  const auto first = Start(0), second = Start(0);
  ASSERT_TRUE(Send(*second, 0, 1, "2.").ok() && Send(*first, 0, 1, "1.").ok());
  EXPECT_EQ(Receive(*Start(1), 1, 0), "1.");
  EXPECT_EQ(Receive(*Start(1), 1, 0), "2.");
}

TEST_F(ProcessesTest, AFailureReachesThoseThatWaitForAnother) {
  Start(2)->End(2, absl::DataLossError("no disk"));
  EXPECT_EQ(Receive(*Start(0), 0, 1),
            "all-reduce 'sum' cannot finish on rank 0 (device 0): rank 2 "
            "(device 2) failed: no disk");
}

TEST_F(ProcessesTest, NoticesAnotherProgram) {
  ASSERT_TRUE(Send(*Start(1), 1, 0, "ab", {8, 1, ""}).ok());
  EXPECT_THAT(Receive(*Start(0), 0, 1),
              HasSubstr("rank 1 (device 1) runs another program"));
}

TEST_F(ProcessesTest, NoticesAProcessThatLeaves) {
  const std::jthread leaving([network = networks_[1]] { network->Close(); }),
      last([network = networks_[2]] { network->Close(); });
  EXPECT_THAT(Receive(*Start(0), 0, 1),
              HasSubstr("rank 1 (device 1) has ended"));
  networks_[0]->Close();
  EXPECT_EQ(wires_.closed_apart, 0);
}

TEST(NetworkTest, NamesAProcessThatIsSilentAndDoesNotWaitForItAtTheEnd) {
  Wires wires;
  const auto network = wires.Connect(0, 0.05);
  EXPECT_THAT(Receive(*network->StartRun({0, 1, 2}), 0, 1),
              AllOf(HasSubstr("nothing came from rank 1"),
                    HasSubstr("rank 2 gives no sign of life")));
  network->Close();
  EXPECT_EQ(wires.closed_apart, 1);
}

}  // namespace
}  // namespace xla_lite
