#ifndef XLA_LITE_RUNTIME_EVENT_H_
#define XLA_LITE_RUNTIME_EVENT_H_

#include <functional>
#include <memory>

#include "absl/status/status.h"

namespace xla_lite {

// The end of some work, with its status. Copies refer to one event, and any
// thread may use them.
//
//   const Event event = Event::Pending();
//   std::thread([=] { event.Finish(Work()); }).detach();
//   XL_RETURN_IF_ERROR(event.Wait());
class Event {
 public:
  // One that has happened, without an error. It allocates nothing.
  Event() = default;
  // One that has happened with this status.
  explicit Event(absl::Status status);
  static Event Pending();

  // For a pending event, once. It runs the callbacks.
  void Finish(absl::Status status) const;

  bool is_finished() const;
  absl::Status Wait() const;

  // Runs `callback` now if the event has happened, and else on the thread that
  // finishes it.
  void OnFinish(std::function<void(const absl::Status&)> callback) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_EVENT_H_
