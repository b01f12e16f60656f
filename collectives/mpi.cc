#include "collectives/mpi.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/string_view.h"
#include "collectives/mpi_library.h"
#include "collectives/network.h"
#include "collectives/transport.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

using Handle = MpiLibrary::Handle;

// MPI starts and ends once in a process.
struct Session {
  MpiLibrary mpi;
  const pid_t process = getpid();
  std::mutex mutex;
  std::vector<std::weak_ptr<Network>> networks;
  std::atomic<bool> has_lost_a_process = false;

  void CloseNetworks() {
    const std::lock_guard lock(mutex);
    for (const std::weak_ptr<Network>& weak : networks) {
      if (const std::shared_ptr<Network> network = weak.lock())
        network->Close();
    }
    if (!has_lost_a_process) return;
    std::fflush(nullptr);
    mpi.abort(mpi.world, 1);
  }
};

absl::StatusOr<Session*> StartSession() {
  XL_ASSIGN_OR_RETURN(const MpiLibrary mpi, MpiLibrary::Load());
  static Session* const session = new Session{mpi};
  int was_started = 0, level = 0;
  mpi.initialized(&was_started);
  if (was_started != 0) {
    mpi.query_thread(&level);
  } else if (mpi.init_thread(nullptr, nullptr, MpiLibrary::kThreadMultiple,
                             &level) != 0) {
    return absl::UnavailableError("MPI does not start");
  } else {
    std::atexit([] {
      int has_ended = 0;
      if (session->process != getpid() ||
          session->mpi.finalized(&has_ended) != 0 || has_ended != 0)
        return;
      session->CloseNetworks();
      session->mpi.finalize();
    });
  }
  if (level < MpiLibrary::kThreadMultiple)
    return absl::FailedPreconditionError(
        "MPI must be started by MPI_Init_thread, with MPI_THREAD_MULTIPLE");
  // MPI_Finalize first deletes the attributes of MPI_COMM_SELF, whoever calls
  // it.
  int key = 0;
  mpi.comm_create_keyval([](Handle, int, void*, void*, void*,
                            int* is_copied) { return *is_copied = 0; },
                         [](Handle, int, void*, void*) {
                           session->CloseNetworks();
                           return 0;
                         },
                         &key, nullptr);
  mpi.comm_set_attr(mpi.self, key, nullptr);
  return session;
}

class MpiTransport : public Transport {
 public:
  MpiTransport(Session& session, Handle communicator)
      : session_(session), mpi_(session.mpi), communicator_(communicator) {
    mpi_.comm_set_errhandler(communicator_, mpi_.errors_return);
    mpi_.comm_rank(communicator_, &rank_);
    mpi_.comm_size(communicator_, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  bool is_sending() const override { return !sending_.empty(); }

  void Post(int to, int tag, std::shared_ptr<const Packet> packet) override {
    Handle request = 0;
    if (mpi_.isend(packet->memory.data(), static_cast<int>(packet->bytes),
                   mpi_.byte, to, tag, communicator_, &request) != 0)
      return Lose(to);
    sending_[to].push_back({request, tag, std::move(packet)});
  }

  std::vector<Arrival> Poll() override {
    while (StartReceiving()) {
    }
    Finish(sending_, /*are_arrivals=*/false);
    Finish(receiving_, /*are_arrivals=*/true);
    return std::exchange(arrivals_, {});
  }

  void Close(bool is_together) override {
    if (!is_together) session_.has_lost_a_process = true;
    // MPI may yet touch the memory of what has not finished.
    static auto* const unfinished = new std::vector<Transfers>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    for (Transfers* transfers : {&sending_, &receiving_}) {
      if (!transfers->empty()) unfinished->push_back(std::move(*transfers));
    }
  }

 private:
  struct Transfer {
    Handle request;
    int tag;
    std::shared_ptr<const Packet> packet;
  };
  using Transfers = std::map<int, std::deque<Transfer>>;  // By process.

  void Lose(int process) { arrivals_.push_back({process, 0, nullptr}); }

  // Gives whether a packet was on offer.
  bool StartReceiving() {
    int is_there = 0, bytes = 0;
    alignas(8) MpiLibrary::Status status = {};
    if (mpi_.iprobe(mpi_.any_source, MpiLibrary::kAnyTag, communicator_,
                    &is_there, &status) != 0 ||
        is_there == 0)
      return false;
    const int from = status[mpi_.source_field],
              tag = status[mpi_.source_field + 1];
    mpi_.get_count(&status, mpi_.byte, &bytes);
    // Without memory it stays on offer.
    const auto packet = Packet::Allocate(std::max(bytes, 1));
    if (!packet.ok()) return false;
    Handle request = 0;
    if (mpi_.irecv((*packet)->memory.data(), bytes, mpi_.byte, from, tag,
                   communicator_, &request) != 0) {
      Lose(from);
      return false;
    }
    receiving_[from].push_back({request, tag, *packet});
    return true;
  }

  // Takes off those that are done, in order.
  void Finish(Transfers& transfers, bool are_arrivals) {
    for (auto& [process, queue] : transfers) {
      for (; !queue.empty(); queue.pop_front()) {
        int is_done = 0;
        alignas(8) MpiLibrary::Status status = {};
        if (mpi_.test(&queue.front().request, &is_done, &status) != 0) {
          Lose(process);
        } else if (is_done == 0) {
          break;
        } else if (are_arrivals) {
          arrivals_.push_back(
              {process, queue.front().tag, std::move(queue.front().packet)});
        }
      }
    }
    std::erase_if(transfers,
                  [](const auto& entry) { return entry.second.empty(); });
  }

  Session& session_;
  const MpiLibrary& mpi_;
  const Handle communicator_;
  int rank_ = 0, size_ = 1;
  Transfers sending_, receiving_;
  std::vector<Arrival> arrivals_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Network>> ConnectOverMpi(
    const MpiOptions& options) {
  static const auto* const started =
      new absl::StatusOr<Session*>(StartSession());
  XL_ASSIGN_OR_RETURN(Session * session, *started);
  int has_ended = 0;
  Handle own = 0;
  session->mpi.finalized(&has_ended);
  if (has_ended != 0)
    return absl::FailedPreconditionError("MPI has been finalized");
  if (session->mpi.comm_dup(options.communicator.value_or(session->mpi.world),
                            &own) != 0)
    return absl::UnavailableError("MPI cannot duplicate the communicator");
  auto network = std::make_shared<Network>(
      std::make_unique<MpiTransport>(*session, own), options.timeout);
  const std::lock_guard lock(session->mutex);
  session->networks.push_back(network);
  return network;
}

bool IsOneOfSeveralProcesses() {
  return std::ranges::any_of(
      std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"},
      [](const char* name) {
        int count = 0;
        return absl::SimpleAtoi(absl::NullSafeStringView(std::getenv(name)),
                                &count) &&
               count > 1;
      });
}

}  // namespace xla_lite
