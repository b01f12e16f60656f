#include "xla_lite/support/thread.h"

#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "xla_lite/support/float_mode.h"

namespace xla_lite {
namespace {

void* ThreadMain(void* argument) {
  const std::unique_ptr<std::function<void()>> body(
      static_cast<std::function<void()>*>(argument));
  const DefaultFloatMode float_mode;
  (*body)();
  return nullptr;
}

struct Stack {
  uintptr_t low = 0;
  size_t size = 0;
};

Stack FindStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(low), size};
}

std::atomic<uint64_t> fork_generation = 0;

}  // namespace

std::optional<Thread> Thread::Start(std::function<void()> body) {
  auto argument = std::make_unique<std::function<void()>>(std::move(body));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  // A new thread inherits the mask. Faults and profilers' ticks are its own.
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int own :
       {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&blocked, own);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  pthread_t handle;
  const int error =
      pthread_create(&handle, &attributes, ThreadMain, argument.get());
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_attr_destroy(&attributes);
  if (error != 0) return std::nullopt;
  std::ignore = argument.release();
  return Thread(handle);
}

void Thread::Join() const { pthread_join(handle_, nullptr); }

void Thread::Detach() const { pthread_detach(handle_); }

bool Thread::IsThisThread() const {
  return pthread_equal(handle_, pthread_self()) != 0;
}

void Thread::WakeAwayFrom(int cpu, const std::function<void()>& wake) const {
  cpu_set_t allowed = {};
  const bool is_known =
      pthread_getaffinity_np(handle_, sizeof(allowed), &allowed) == 0;
  cpu_set_t others = allowed;
  CPU_CLR(cpu, &others);
  const bool is_moved =
      is_known && pthread_setaffinity_np(handle_, sizeof(others), &others) == 0;
  wake();
  if (is_moved) pthread_setaffinity_np(handle_, sizeof(allowed), &allowed);
}

int64_t StackBytesLeft() {
  thread_local const Stack stack = FindStack();
  const uintptr_t left =
      reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - stack.low;
  return left < stack.size ? static_cast<int64_t>(left) : 0;
}

uint64_t ForkGeneration() {
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { ++fork_generation; });
  return fork_generation.load(std::memory_order_relaxed);
}

}  // namespace xla_lite
