#include "xla_lite/codegen/llvm_memory.h"

#include <new>

#include "llvm/Support/ErrorHandling.h"

namespace xla_lite {

void MakeLlvmThrowWhenOutOfMemory() {
#if defined(__cpp_exceptions)
  [[maybe_unused]] static const bool installed = [] {
    llvm::install_bad_alloc_error_handler(
        [](void*, const char*, bool) { throw std::bad_alloc(); });
    return true;
  }();
#endif
}

}  // namespace xla_lite
