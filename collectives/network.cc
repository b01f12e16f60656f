#include "collectives/network.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "collectives/transport.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/communicator.h"
#include "xla_lite/support/thread.h"

namespace xla_lite {
namespace {

using Clock = std::chrono::steady_clock;
using Label = Communicator::Label;
using SharedPacket = std::shared_ptr<const Packet>;
using std::chrono::microseconds;

// A run is the nth of those among one set of processes.
struct RunId {
  uint64_t processes = 0;
  int64_t number = 0;

  auto operator<=>(const RunId&) const = default;
};

// The start of each packet. The transport's tag is the device that it is for.
struct alignas(64) Header {
  enum class Kind : int32_t { kData, kFailure, kAlive, kGoodbye };

  Kind kind;
  int32_t from = 0;  // A device.
  RunId run;
  uint64_t program = 0;
  int64_t operation = 0;
  int64_t total_bytes = 0;  // Of the message, which may take several packets.
};

constexpr int64_t kMaxPayload = int64_t{1} << 30;
static_assert(kMaxPayload + sizeof(Header) <= Transport::kMaxPacketBytes);

const Header& HeaderOf(const Packet& packet) {
  return *reinterpret_cast<const Header*>(packet.memory.data());
}
std::byte* PayloadOf(const Packet& packet) {
  return packet.memory.data() + sizeof(Header);
}
int64_t PayloadBytes(const Packet& packet) {
  return packet.bytes - int64_t{sizeof(Header)};
}

absl::StatusOr<SharedPacket> MakePacket(const Header& header,
                                        int64_t payload_bytes) {
  XL_ASSIGN_OR_RETURN(
      SharedPacket packet,
      Packet::Allocate(int64_t{sizeof(Header)} + payload_bytes));
  std::memcpy(packet->memory.data(), &header, sizeof(header));
  return packet;
}

template <typename Byte>
int64_t TotalBytes(absl::Span<const absl::Span<Byte>> pieces) {
  int64_t total = 0;
  for (const absl::Span<Byte> piece : pieces) total += std::ssize(piece);
  return total;
}

// Between the pieces and a packet that has their bytes from `start` on.
template <typename Byte>
void CopyPayload(absl::Span<const absl::Span<Byte>> pieces, int64_t start,
                 const Packet& packet) {
  int64_t at = -start;
  for (const absl::Span<Byte> piece : pieces) {
    const int64_t first = std::max<int64_t>(at, 0),
                  count =
                      std::min(at + std::ssize(piece), PayloadBytes(packet)) -
                      first;
    if constexpr (std::is_const_v<Byte>) {
      if (count > 0)
        std::memcpy(PayloadOf(packet) + first, piece.data() + (first - at),
                    count);
    } else {
      if (count > 0)
        std::memcpy(piece.data() + (first - at), PayloadOf(packet) + first,
                    count);
    }
    at += std::ssize(piece);
  }
}

// What a run has been sent. It may exist before this process starts the run.
struct Mail {
  struct Box {
    // By sender and operation.
    std::map<std::pair<int32_t, int64_t>, std::deque<SharedPacket>> packets;
    std::condition_variable changed;
    bool has_started = false;
    bool has_ended = false;
  };

  void Deliver(int32_t device, SharedPacket packet) {
    const Header& header = HeaderOf(*packet);
    senders.try_emplace(header.program, header.from);
    Box& box = boxes[device];
    box.packets[{header.from, header.operation}].push_back(std::move(packet));
    box.changed.notify_one();
  }

  void WakeAll() {
    for (auto& [device, box] : boxes) box.changed.notify_all();
  }

  std::map<int32_t, Box> boxes;
  std::map<uint64_t, int32_t> senders;  // The first of each program.
  std::optional<std::string> failure;
};

}  // namespace

class Network::State {
 public:
  struct Peer {
    Clock::time_point last_heard = Clock::now();
    bool has_left = false;
    bool is_lost = false;
  };

  State(std::unique_ptr<Transport> transport, Seconds timeout)
      : timeout(timeout),
        rank(transport ? transport->rank() : 0),
        peers(transport ? transport->size() : 1),
        transport_(std::move(transport)) {
    if (transport_ != nullptr)
      thread_ = Thread::Start([this] { KeepMoving(); });
  }

  void Post(int to, int tag, SharedPacket packet) {
    const std::lock_guard lock(transport_mutex_);
    if (!is_closed_) transport_->Post(to, tag, std::move(packet));
  }

  // Lost if memory has run out, and then the timeout speaks for it.
  void Tell(IntSpan ranks, const Header& header, std::string_view text = "") {
    const absl::StatusOr<SharedPacket> packet =
        MakePacket(header, std::ssize(text));
    if (!packet.ok()) return;
    std::ranges::copy(text, reinterpret_cast<char*>(PayloadOf(**packet)));
    for (const int64_t to : ranks) {
      if (to != rank) Post(static_cast<int>(to), 0, *packet);
    }
  }

  // Gives whether anything is still to be sent.
  bool Poll() {
    const std::lock_guard transport_lock(transport_mutex_);
    if (is_closed_) return false;
    for (Transport::Arrival& arrival : transport_->Poll()) {
      const std::lock_guard lock(mutex);
      Accept(std::move(arrival));
    }
    return transport_->is_sending();
  }

  void Close() {
    // A child of `fork` has neither the thread nor the connections.
    if (transport_ == nullptr || generation_ != ForkGeneration() ||
        is_closing_.exchange(true))
      return;
    if (thread_) thread_->Join();
    Tell(Sequence(std::ssize(peers)), {Header::Kind::kGoodbye});
    bool is_together = true;
    for (bool waits = true; waits; std::this_thread::sleep_for(kBusyInterval)) {
      const bool is_sending = Poll();
      const std::lock_guard lock(mutex);
      waits = false;
      for (int p = 0; p < std::ssize(peers); ++p) {
        if (p == rank || (peers[p].has_left && !is_sending)) continue;
        if (peers[p].is_lost || Clock::now() - peers[p].last_heard > timeout)
          is_together = false;
        waits = true;
      }
      waits &= is_together;
    }
    const std::lock_guard lock(transport_mutex_);
    is_closed_ = true;
    transport_->Close(is_together);
  }

  const Seconds timeout;
  const int rank;

  std::mutex mutex;  // For what follows, and for all mail.
  std::vector<Peer> peers;
  std::map<RunId, std::shared_ptr<Mail>> mail;  // Of runs with other processes.
  std::map<uint64_t, int64_t> runs_started;

 private:
  // MPI moves data only while it is called.
  static constexpr microseconds kBusyInterval{500}, kIdleInterval{10'000};

  void KeepMoving() {
    for (Clock::time_point last_sign = Clock::now(); !is_closing_;) {
      bool is_busy = Poll();
      if (Clock::now() - last_sign > timeout / 4) {
        last_sign = Clock::now();
        Tell(Sequence(std::ssize(peers)), {Header::Kind::kAlive});
      }
      if (const std::lock_guard lock(mutex); !mail.empty()) is_busy = true;
      std::this_thread::sleep_for(is_busy ? kBusyInterval : kIdleInterval);
    }
  }

  void Accept(Transport::Arrival arrival) {
    Peer& peer = peers[arrival.from];
    if (arrival.packet == nullptr || PayloadBytes(*arrival.packet) < 0) {
      peer.is_lost = true;
      return;
    }
    peer.last_heard = Clock::now();
    const Header& header = HeaderOf(*arrival.packet);
    peer.has_left |= header.kind == Header::Kind::kGoodbye;
    if (header.kind != Header::Kind::kData &&
        header.kind != Header::Kind::kFailure)
      return;
    if (header.run.number < runs_started[header.run.processes] &&
        !mail.contains(header.run))
      return;  // It has ended here.
    std::shared_ptr<Mail>& of_run = mail[header.run];
    if (of_run == nullptr) of_run = std::make_shared<Mail>();
    if (header.kind == Header::Kind::kData)
      return of_run->Deliver(arrival.tag, std::move(arrival.packet));
    if (!of_run->failure)
      of_run->failure.emplace(
          reinterpret_cast<const char*>(PayloadOf(*arrival.packet)),
          PayloadBytes(*arrival.packet));
    of_run->WakeAll();
  }

  const uint64_t generation_ = ForkGeneration();
  std::mutex transport_mutex_;  // Taken before `mutex`.
  const std::unique_ptr<Transport> transport_;
  bool is_closed_ = false;
  std::atomic<bool> is_closing_ = false;
  std::optional<Thread> thread_;
};

class Network::RunOfState : public Run {
 public:
  RunOfState(std::shared_ptr<State> state, std::vector<int> ranks)
      : state_(std::move(state)), ranks_(std::move(ranks)) {
    const std::set<int> processes(ranks_.begin(), ranks_.end());
    processes_.assign(processes.begin(), processes.end());
    for (int32_t device = 0; device < std::ssize(ranks_); ++device) {
      if (IsLocal(device)) ends_.try_emplace(device, *this, device);
    }
    running_ = std::ssize(ends_);
    if (processes_.size() == 1) return;
    for (const int64_t process : processes_)
      id_.processes = id_.processes * 1'000'003 + process + 1;
    const std::lock_guard lock(state_->mutex);
    id_.number = state_->runs_started[id_.processes]++;
    mail_ = state_->mail.try_emplace(id_, mail_).first->second;
  }

  Communicator& communicator(int64_t device) override {
    return ends_.find(device)->second;
  }

  void End(int64_t device, const absl::Status& status) override {
    std::unique_lock lock(state_->mutex);
    mail_->boxes[static_cast<int32_t>(device)].has_ended = true;
    if (--running_ == 0 && processes_.size() > 1) state_->mail.erase(id_);
    const bool is_first_failure = !status.ok() && !mail_->failure;
    if (is_first_failure)
      mail_->failure =
          absl::StrCat(Name(device), " failed: ", status.message());
    mail_->WakeAll();
    lock.unlock();
    if (is_first_failure)
      state_->Tell(processes_, {.kind = Header::Kind::kFailure, .run = id_},
                   *mail_->failure);
  }

 private:
  class Endpoint : public Communicator {
   public:
    Endpoint(RunOfState& run, int32_t device) : run_(run), device_(device) {}

    absl::Status Send(
        absl::Span<const int32_t> devices, const Label& label,
        absl::Span<const absl::Span<const std::byte>> pieces) override {
      const Header header = {
          Header::Kind::kData, device_,         run_.id_,
          label.program,       label.operation, TotalBytes(pieces)};
      for (int64_t start = 0; start < std::max<int64_t>(header.total_bytes, 1);
           start += kMaxPayload) {
        XL_ASSIGN_OR_RETURN(
            const SharedPacket packet,
            MakePacket(header,
                       std::min(header.total_bytes - start, kMaxPayload)));
        CopyPayload(pieces, start, *packet);
        for (const int32_t to : devices) {
          XL_RETURN_IF_ERROR(run_.CheckExists(to, label));
          run_.Forward(device_, to, packet);
        }
      }
      return absl::OkStatus();
    }

    absl::Status Receive(
        int32_t device, const Label& label,
        absl::Span<const absl::Span<std::byte>> pieces) override {
      XL_RETURN_IF_ERROR(run_.CheckExists(device, label));
      const int64_t total = TotalBytes(pieces);
      for (int64_t start = 0; start < std::max<int64_t>(total, 1);
           start += kMaxPayload) {
        XL_ASSIGN_OR_RETURN(const SharedPacket packet,
                            run_.Await(device_, device, label));
        if (const int64_t sent = HeaderOf(*packet).total_bytes; sent != total)
          return absl::InvalidArgumentError(
              absl::StrCat(label.description, " expects ", total,
                           " bytes, but ", run_.Name(device), " sent ", sent));
        CopyPayload(pieces, start, *packet);
      }
      return absl::OkStatus();
    }

   private:
    RunOfState& run_;
    int32_t device_;
  };

  bool IsLocal(int64_t device) const { return ranks_[device] == state_->rank; }

  std::string Name(int64_t device) const {
    if (state_->peers.size() == 1 || device < 0 || device >= std::ssize(ranks_))
      return absl::StrCat("device ", device);
    return absl::StrCat("rank ", ranks_[device], " (device ", device, ")");
  }

  absl::Status CheckExists(int32_t device, const Label& label) const {
    if (device >= 0 && device < std::ssize(ranks_) && ranks_[device] >= 0 &&
        ranks_[device] < std::ssize(state_->peers))
      return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat(label.description, " needs device ", device,
                     ", which this run does not have"));
  }

  void Forward(int32_t from, int32_t to, const SharedPacket& packet) {
    if (!IsLocal(to)) return state_->Post(ranks_[to], to, packet);
    const std::lock_guard lock(state_->mutex);
    mail_->boxes[from].has_started = true;
    mail_->Deliver(to, packet);
  }

  // Why nothing more will come from a device, if that is known.
  std::optional<std::string> Obstacle(int32_t from) const {
    if (mail_->failure) return mail_->failure;
    const State::Peer& peer = state_->peers[ranks_[from]];
    if (peer.is_lost)
      return absl::StrCat("the connection to ", Name(from), " is lost");
    if (IsLocal(from) ? mail_->boxes[from].has_ended : peer.has_left)
      return absl::StrCat(Name(from), " has ended without taking part");
    return std::nullopt;
  }

  // The device that is awaited may itself be waiting for one that has died.
  std::string TimeoutReason(int32_t from) const {
    std::string reason = absl::StrCat("nothing came from ", Name(from), " in ",
                                      state_->timeout.count(), " s");
    for (const int64_t rank : processes_) {
      if (rank != state_->rank &&
          Clock::now() - state_->peers[rank].last_heard > state_->timeout / 2)
        absl::StrAppend(&reason, "; rank ", rank, " gives no sign of life");
    }
    return reason;
  }

  absl::StatusOr<SharedPacket> Await(int32_t device, int32_t from,
                                     const Label& label) {
    const auto fail = [&](absl::StatusCode code, std::string_view why) {
      return absl::Status(code,
                          absl::StrCat(label.description, " cannot finish on ",
                                       Name(device), ": ", why));
    };
    std::unique_lock lock(state_->mutex);
    Mail::Box& box = mail_->boxes[device];
    box.has_started = true;
    for (Clock::time_point since = Clock::now();;) {
      for (const auto& [program, sender] : mail_->senders) {
        if (program != label.program)
          return fail(absl::StatusCode::kFailedPrecondition,
                      absl::StrCat(Name(sender), " runs another program"));
      }
      if (const auto found = box.packets.find({from, label.operation});
          found != box.packets.end()) {
        SharedPacket packet = std::move(found->second.front());
        found->second.pop_front();
        if (found->second.empty()) box.packets.erase(found);
        return packet;
      }
      if (const std::optional<std::string> why = Obstacle(from))
        return fail(absl::StatusCode::kAborted, *why);
      // A device of ours that has not begun is busy with an earlier run.
      if (IsLocal(from) && !mail_->boxes[from].has_started)
        since = Clock::now();
      const Seconds waited = Clock::now() - since;
      if (waited > state_->timeout)
        return fail(absl::StatusCode::kDeadlineExceeded, TimeoutReason(from));
      if (IsLocal(from)) {
        box.changed.wait_for(lock,
                             std::min(state_->timeout - waited, Seconds(1)));
        continue;
      }
      // To sleep costs some 100 microseconds, which a long wait can spare.
      lock.unlock();
      waited < Seconds(0.02) ? std::this_thread::yield()
                             : std::this_thread::sleep_for(microseconds(100));
      state_->Poll();
      lock.lock();
    }
  }

  const std::shared_ptr<State> state_;
  const std::vector<int> ranks_;
  IntList processes_;
  RunId id_;
  std::shared_ptr<Mail> mail_ = std::make_shared<Mail>();
  std::map<int64_t, Endpoint> ends_;
  int64_t running_ = 0;
};

Network::Network(Seconds timeout) : Network(nullptr, timeout) {}

Network::Network(std::unique_ptr<Transport> transport, Seconds timeout)
    : state_(std::make_shared<State>(std::move(transport), timeout)) {}

Network::~Network() { Close(); }

int Network::rank() const { return state_->rank; }
int Network::size() const { return static_cast<int>(state_->peers.size()); }

std::shared_ptr<Network::Run> Network::StartRun(std::vector<int> ranks) {
  return std::make_shared<RunOfState>(state_, std::move(ranks));
}

void Network::Close() { state_->Close(); }

}  // namespace xla_lite
