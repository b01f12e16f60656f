#ifndef XLA_LITE_SUPPORT_THREAD_H_
#define XLA_LITE_SUPPORT_THREAD_H_

#include <pthread.h>

#include <cstdint>
#include <functional>
#include <optional>

namespace xla_lite {

// A thread whose state does not depend on the thread that starts it: it has a
// stack of kStackBytes and the default floating-point mode. Signals that are
// sent to the process go to the host's own threads.
class Thread {
 public:
  static constexpr int64_t kStackBytes = int64_t{8} << 20;

  // Empty if the system refuses a thread.
  static std::optional<Thread> Start(std::function<void()> body);

  // One of these must be called once, except in a child of `fork`, where the
  // thread is gone.
  void Join() const;
  void Detach() const;

  bool IsThisThread() const;

  // Calls `wake` while the thread may run anywhere but on `cpu`, so that it
  // goes on elsewhere.
  void WakeAwayFrom(int cpu, const std::function<void()>& wake) const;

 private:
  explicit Thread(pthread_t handle) : handle_(handle) {}

  pthread_t handle_;
};

// How much of its stack the calling thread has not used. 0 on a stack that the
// system does not know, such as a fiber's.
int64_t StackBytesLeft();

// A number that is higher in a child of `fork` than it ever was in the parent.
// Whatever owns threads remembers it, to learn that they are gone.
uint64_t ForkGeneration();

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_THREAD_H_
