#include "xla_lite/linalg/openblas.h"

#include <dlfcn.h>

#include <string>

#include "absl/strings/str_cat.h"

namespace xla_lite::linalg {
namespace {

struct Library {
  void* handle = nullptr;
  absl::Status status;
};

Library Open() {
  std::string errors;
  // The first is the copy in our wheel, renamed so that NumPy does not take it
  // for its own.
  for (const char* name : {"lxlopenblas.so.0", "libopenblas.so.0"}) {
    void* handle = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
    const bool is_shared = handle != nullptr;
    if (!is_shared) handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr) {
      errors = dlerror();
    } else if (dlsym(handle, "zgeqrt_") == nullptr) {
      errors = absl::StrCat(name, " was built without LAPACK");
    } else {
      if (is_shared) return {handle};
      if (void* set = dlsym(handle, "openblas_set_num_threads"))
        reinterpret_cast<void (*)(int)>(set)(1);
      // It has started its threads by now.
      if (void* stop = dlsym(handle, "blas_thread_shutdown_"))
        reinterpret_cast<int (*)()>(stop)();
      return {handle};
    }
  }
  return {nullptr,
          absl::NotFoundError(absl::StrCat("it needs OpenBLAS: ", errors))};
}

const Library& TheLibrary() {
  static const auto* const library = new Library(Open());
  return *library;
}

}  // namespace

absl::Status LoadOpenBlas() { return TheLibrary().status; }

void* FindRoutine(char type, std::string_view name) {
  if (const size_t bar = name.find('|'); bar != name.npos)
    name =
        type == 'c' || type == 'z' ? name.substr(bar + 1) : name.substr(0, bar);
  return dlsym(TheLibrary().handle,
               absl::StrCat(std::string_view(&type, 1), name, "_").c_str());
}

}  // namespace xla_lite::linalg
