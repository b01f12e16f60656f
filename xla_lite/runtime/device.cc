#include "xla_lite/runtime/device.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/float_mode.h"
#include "xla_lite/support/out_of_memory.h"
#include "xla_lite/support/thread.h"

namespace xla_lite {
namespace {

// Handing a run to another thread and hearing back takes some tens of
// microseconds, so a run that is little longer gains nothing by it.
constexpr int64_t kMaxInlineNanoseconds = 200'000;

// Whether this thread is within a run, or one of its callbacks. What it starts
// cannot wait for that run to end.
thread_local bool is_within_run = false;

absl::Status CheckArguments(absl::Span<const Shape> shapes,
                            const std::vector<Buffer>& arguments) {
  if (shapes.size() != arguments.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the program takes ", shapes.size(),
                     " buffers, but was given ", arguments.size()));
  }
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (arguments[i] && arguments[i].shape().Compatible(shapes[i])) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "argument buffer ", i, " must have shape ", shapes[i].ToString(false),
        ", but ",
        arguments[i] ? "has " + arguments[i].shape().ToString(false)
                     : "is empty"));
  }
  return absl::OkStatus();
}

}  // namespace

struct Device::Work {
  std::shared_ptr<const Executable> executable;
  std::vector<Buffer> arguments;
  RunContext context;
  std::vector<Event> after;
  Launch launch;
};

// Runs work on its thread. It deletes itself, since a callback on that thread
// may destroy the device.
class Device::Queue {
 public:
  bool is_from_before_fork() const { return generation_ != ForkGeneration(); }
  bool is_idle() const { return unfinished_ == 0; }

  void Add(Work work) {
    std::unique_lock lock(mutex_);
    if (!thread_) thread_ = Thread::Start([this] { Serve(); });
    if (!thread_) {
      lock.unlock();
      return work.launch.done.Finish(absl::ResourceExhaustedError(
          "the system refuses the device a thread"));
    }
    has_room_.wait(lock, [this] { return waiting_.size() < kMaxWaitingRuns; });
    waiting_.push_back(std::move(work));
    ++unfinished_;
    lock.unlock();
    has_work_.notify_one();
  }

  void Close() {
    std::unique_lock lock(mutex_);
    const std::optional<Thread> thread = thread_;
    is_closed_ = true;
    has_work_.notify_one();
    lock.unlock();
    if (!thread) {
      delete this;
    } else if (thread->IsThisThread()) {
      thread->Detach();
    } else {
      thread->Join();
    }
  }

 private:
  std::optional<Work> Next() {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [this] { return !waiting_.empty() || is_closed_; });
    if (waiting_.empty()) return std::nullopt;
    std::optional<Work> work = std::move(waiting_.front());
    waiting_.pop_front();
    // Waking a caller for each run would cost both sides a system call each.
    if (waiting_.size() <= kMaxWaitingRuns / 2) has_room_.notify_all();
    return work;
  }

  void Serve() {
    is_within_run = true;
    while (std::optional<Work> work = Next()) {
      absl::Status status = CatchOutOfMemory([&] { return Perform(*work); });
      // Whoever hears of the end must find the references gone, or could not
      // donate.
      const Event done = work->launch.done;
      work.reset();
      --unfinished_;
      done.Finish(std::move(status));
    }
    delete this;
  }

  const uint64_t generation_ = ForkGeneration();
  std::atomic<int> unfinished_ = 0;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  std::deque<Work> waiting_;
  std::optional<Thread> thread_;
  bool is_closed_ = false;
};

Device::Device() : queue_(new Queue) {}

// A queue from before a fork is abandoned: it has no thread, and may be locked.
Device::~Device() {
  if (Queue* queue = queue_; !queue->is_from_before_fork()) queue->Close();
}

Device::Queue& Device::CurrentQueue() {
  Queue* queue = queue_;
  if (!queue->is_from_before_fork()) return *queue;
  auto fresh = std::make_unique<Queue>();
  return queue_.compare_exchange_strong(queue, fresh.get()) ? *fresh.release()
                                                            : *queue;
}

bool Device::IsWithinRun() { return is_within_run; }

bool Device::is_idle() { return CurrentQueue().is_idle(); }

absl::Status Device::Perform(Work& work) {
  const Executable& executable = *work.executable;
  for (const Event& event : work.after) XL_RETURN_IF_ERROR(event.Wait());
  absl::InlinedVector<const void*, 16> arguments;
  for (Buffer& argument : work.arguments) {
    if (argument.memory() != executable.memory()) {
      XL_ASSIGN_OR_RETURN(argument, argument.In(executable.memory()));
    }
    XL_ASSIGN_OR_RETURN(arguments.emplace_back(), argument.Data());
  }
  std::vector<Buffer>& results = work.launch.results;
  for (const auto& [argument, result] : executable.donated_buffers())
    results[result].TakeOver(work.arguments[argument]);
  absl::InlinedVector<void*, 16> addresses;
  for (Buffer& result : results) {
    XL_RETURN_IF_ERROR(result.Allocate());
    addresses.push_back(result.address());
  }
  const DefaultFloatMode float_mode;
  return executable.ExecuteInItsMemory(arguments, addresses, work.context);
}

absl::StatusOr<Device::Launch> Device::Run(
    std::shared_ptr<const Executable> executable, std::vector<Buffer> arguments,
    const RunContext& context, std::vector<Event> after, RunOn where) {
  if (executable == nullptr)
    return absl::InvalidArgumentError("the executable is null");
  XL_RETURN_IF_ERROR(CheckArguments(executable->argument_arrays(), arguments));
  Queue& queue = CurrentQueue();
  const bool is_inline =
      where != RunOn::kEither
          ? where == RunOn::kCaller
          : is_within_run ||
                (executable->EstimatedNanoseconds() <= kMaxInlineNanoseconds &&
                 queue.is_idle() &&
                 std::ranges::all_of(after, &Event::is_finished) &&
                 std::ranges::all_of(arguments, [](const Buffer& argument) {
                   return argument.ready().is_finished();
                 }));
  const auto new_launch = [program = executable.get()](const Event& done) {
    const absl::Span<const Shape> shapes = program->result_arrays();
    absl::InlinedVector<bool, 64> has_donor(shapes.size());
    for (const DonatedBuffer& donated : program->donated_buffers())
      has_donor[donated.result] = true;
    Launch launch = {.done = done};
    launch.results.reserve(shapes.size());
    for (size_t i = 0; i < shapes.size(); ++i)
      launch.results.push_back(
          Buffer(shapes[i], done, has_donor[i], program->memory()));
    return launch;
  };
  Work work = {std::move(executable), std::move(arguments), context,
               std::move(after),
               new_launch(is_inline ? Event() : Event::Pending())};
  if (!is_inline) {
    Launch launch = work.launch;
    queue.Add(std::move(work));
    return launch;
  }
  const bool was_within_run = std::exchange(is_within_run, true);
  absl::Status status = CatchOutOfMemory([&] { return Perform(work); });
  is_within_run = was_within_run;
  return status.ok() ? std::move(work.launch)
                     : new_launch(Event(std::move(status)));
}

}  // namespace xla_lite
