#ifndef XLA_LITE_SUPPORT_FORK_SAFE_H_
#define XLA_LITE_SUPPORT_FORK_SAFE_H_

#include <atomic>
#include <cstdint>
#include <new>
#include <thread>

#include "xla_lite/support/thread.h"

namespace xla_lite {

// A value behind a spin lock, for caches that are held for nanoseconds at a
// time.
//
// A child of `fork` may inherit the lock from a thread that it does not have.
// The value may then be half-changed, so the child abandons it and starts anew.
template <typename T>
class ForkSafe {
 public:
  class Locked {
   public:
    explicit Locked(ForkSafe& owner) : owner_(owner) {
      const uint64_t mine = ForkGeneration() + 1;
      for (uint64_t holder = 0; !owner.holder_.compare_exchange_weak(
               holder, mine, std::memory_order_acquire);) {
        if (holder != 0 && holder != mine &&
            owner.holder_.compare_exchange_strong(holder, mine)) {
          new (&owner.value_) T();
          return;
        }
        std::this_thread::yield();
        holder = 0;
      }
    }
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;
    ~Locked() { owner_.holder_.store(0, std::memory_order_release); }

    T& operator*() const { return owner_.value_; }
    T* operator->() const { return &owner_.value_; }

   private:
    ForkSafe& owner_;
  };

  Locked Lock() { return Locked(*this); }

 private:
  // 0, or one more than the fork generation of the thread that has the lock.
  std::atomic<uint64_t> holder_ = 0;
  T value_ = T();
};

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_FORK_SAFE_H_
