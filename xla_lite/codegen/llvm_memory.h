#ifndef XLA_LITE_CODEGEN_LLVM_MEMORY_H_
#define XLA_LITE_CODEGEN_LLVM_MEMORY_H_

#include <exception>
#include <utility>

namespace xla_lite {

// From now on LLVM throws std::bad_alloc where it would abort for lack of
// memory.
void MakeLlvmThrowWhenOutOfMemory();

// Owns an object of LLVM's, but leaks it if an exception passes. LLVM is built
// without exceptions, so it is then half-changed, and its destructor may crash.
template <typename T>
class AbandonedOnThrow {
 public:
  template <typename... Arguments>
  explicit AbandonedOnThrow(Arguments&&... arguments)
      : object_(new T(std::forward<Arguments>(arguments)...)) {}
  AbandonedOnThrow(const AbandonedOnThrow&) = delete;
  AbandonedOnThrow& operator=(const AbandonedOnThrow&) = delete;

  ~AbandonedOnThrow() {
    if (std::uncaught_exceptions() == exceptions_) delete object_;
  }

  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  const int exceptions_ = std::uncaught_exceptions();
  T* const object_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_CODEGEN_LLVM_MEMORY_H_
