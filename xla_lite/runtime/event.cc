#include "xla_lite/runtime/event.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace xla_lite {

struct Event::State {
  std::mutex mutex;
  std::condition_variable changed;
  // Once it is set, `status` never changes.
  std::atomic<bool> is_finished = false;
  absl::Status status;
  std::vector<std::function<void(const absl::Status&)>> callbacks;
};

Event::Event(absl::Status status) {
  if (status.ok()) return;
  *this = Pending();
  Finish(std::move(status));
}

Event Event::Pending() {
  Event event;
  event.state_ = std::make_shared<State>();
  return event;
}

void Event::Finish(absl::Status status) const {
  // A callback may destroy this object.
  const std::shared_ptr<State> state = state_;
  std::unique_lock lock(state->mutex);
  state->status = std::move(status);
  state->is_finished = true;
  const auto callbacks = std::move(state->callbacks);
  lock.unlock();
  state->changed.notify_all();
  for (const auto& callback : callbacks) callback(state->status);
}

bool Event::is_finished() const {
  return state_ == nullptr || state_->is_finished;
}

absl::Status Event::Wait() const {
  if (state_ == nullptr) return absl::OkStatus();
  if (!state_->is_finished) {
    std::unique_lock lock(state_->mutex);
    state_->changed.wait(lock, [this] { return is_finished(); });
  }
  return state_->status;
}

void Event::OnFinish(std::function<void(const absl::Status&)> callback) const {
  if (!is_finished()) {
    const std::lock_guard lock(state_->mutex);
    if (!is_finished()) return state_->callbacks.push_back(std::move(callback));
  }
  callback(Wait());
}

}  // namespace xla_lite
