#include "gpu/runtime/cuda/libraries.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

// Opens the first that will open. The error is the loader's, for the first.
absl::StatusOr<void*> Open(const std::vector<std::string>& paths,
                           std::string_view library) {
  std::string cause;
  for (const std::string& path : paths) {
    if (void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
      return handle;
    if (cause.empty()) cause = dlerror();
  }
  return absl::UnavailableError(
      absl::StrCat(library, " was not found (", cause, ")"));
}

template <typename Function>
absl::Status Bind(void* library, const char* symbol, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, symbol));
  if (function != nullptr) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(
      "NVIDIA's libraries are too old: ", symbol, " is missing from them"));
}

std::vector<std::string> Folders() {
  std::vector<std::string> folders = {""};
  for (const char* root : std::initializer_list<const char*>{
           std::getenv("XLA_LITE_CUDA_DIR"), std::getenv("CUDA_HOME"),
           "/usr/local/cuda"}) {
    if (root == nullptr || *root == '\0') continue;
    folders.push_back(absl::StrCat(root, "/lib64/"));
    folders.push_back(absl::StrCat(root, "/lib/"));
  }
  return folders;
}

std::vector<std::string> BlasPaths(std::string_view name, int driver_version) {
  const std::vector<std::string> folders = Folders();
  std::vector<std::string> paths;
  for (int major = std::clamp(driver_version / 1000, 12, 13); major >= 12;
       --major) {
    for (const std::string& folder : folders)
      paths.push_back(absl::StrCat(folder, name, ".so.", major));
  }
  return paths;
}

absl::StatusOr<void*> OpenBlas(const std::string& path, std::string_view name,
                               int driver_version) {
  absl::StatusOr<void*> opened =
      Open(path.empty() ? BlasPaths(name, driver_version) : std::vector{path},
           "cuBLAS");
  if (opened.ok()) return opened;
  return absl::UnavailableError(
      absl::StrCat("large matrix products need cuBLAS 12 or 13, but ",
                   opened.status().message(),
                   "; add its folder to LD_LIBRARY_PATH, or set CUDA_HOME"));
}

absl::Status BlasStatus(cublas::Status result, std::string_view call,
                        const char* (*name)(cublas::Status)) {
  if (result == cublas::Status::kSuccess) return absl::OkStatus();
  const std::string message = absl::StrCat(call, " failed with ", name(result));
  return result == cublas::Status::kAllocFailed
             ? absl::ResourceExhaustedError(message)
             : absl::InternalError(message);
}

}  // namespace

// The argument is expanded before it gets to the macro that quotes it.
#define XLA_LITE_QUOTE(symbol) #symbol
#define XLA_LITE_BIND(name) \
  XL_RETURN_IF_ERROR(Bind(handle, XLA_LITE_QUOTE(name), library.name));

absl::StatusOr<DriverLibrary> DriverLibrary::Load(const std::string& path) {
  // libcuda.so, without a version, may be a toolkit's stub for linking.
  XL_ASSIGN_OR_RETURN(
      void* const handle,
      Open({path.empty() ? "libcuda.so.1" : path}, "the NVIDIA driver"));
  DriverLibrary library;
  XLA_LITE_DRIVER_FUNCTIONS(XLA_LITE_BIND)
  return library;
}

absl::Status DriverLibrary::ToStatus(CUresult result,
                                     std::string_view call) const {
  if (result == CUDA_SUCCESS) return absl::OkStatus();
  std::string message = absl::StrCat(call, " failed with ");
  const char* name = nullptr;
  const char* meaning = nullptr;
  if (cuGetErrorName(result, &name) == CUDA_SUCCESS &&
      cuGetErrorString(result, &meaning) == CUDA_SUCCESS) {
    absl::StrAppend(&message, name, ": ", meaning);
  } else if (result == CUDA_ERROR_STUB_LIBRARY) {
    // A stub cannot even name its errors.
    message += "CUDA_ERROR_STUB_LIBRARY: libcuda.so.1 is a toolkit's stub";
  } else {
    absl::StrAppend(&message, "CUDA error ", static_cast<int>(result));
  }
  return result == CUDA_ERROR_OUT_OF_MEMORY
             ? absl::ResourceExhaustedError(message)
             : absl::InternalError(message);
}

absl::StatusOr<BlasLibrary> BlasLibrary::Load(const std::string& path,
                                              int driver_version) {
  XL_ASSIGN_OR_RETURN(void* const handle,
                      OpenBlas(path, "libcublas", driver_version));
  BlasLibrary library;
  XLA_LITE_CUBLAS_FUNCTIONS(XLA_LITE_BIND)
  return library;
}

absl::Status BlasLibrary::ToStatus(cublas::Status result,
                                   std::string_view call) const {
  return BlasStatus(result, call, cublasGetStatusName);
}

absl::StatusOr<BlasLtLibrary> BlasLtLibrary::Load(const std::string& path,
                                                  int driver_version) {
  XL_ASSIGN_OR_RETURN(void* const handle,
                      OpenBlas(path, "libcublasLt", driver_version));
  BlasLtLibrary library;
  XLA_LITE_CUBLASLT_FUNCTIONS(XLA_LITE_BIND)
  return library;
}

absl::Status BlasLtLibrary::ToStatus(cublas::Status result,
                                     std::string_view call) const {
  return BlasStatus(result, call, cublasLtGetStatusName);
}

absl::StatusOr<DnnLibrary> DnnLibrary::Load(const std::string& path) {
  std::vector<std::string> paths;
  // NVIDIA's wheel puts it beside the toolkit's folder.
  for (const std::string& folder : Folders()) {
    paths.push_back(folder + "libcudnn.so.9");
    if (!folder.empty())
      paths.push_back(folder + "../../cudnn/lib/libcudnn.so.9");
  }
  XL_ASSIGN_OR_RETURN(void* const handle,
                      Open(path.empty() ? paths : std::vector{path}, "cuDNN"));
  DnnLibrary library;
  XLA_LITE_CUDNN_FUNCTIONS(XLA_LITE_BIND)
  return library;
}

absl::Status DnnLibrary::ToStatus(cudnn::Status result,
                                  std::string_view call) const {
  if (result == cudnn::Status::kSuccess) return absl::OkStatus();
  const std::string message =
      absl::StrCat(call, " failed with ", cudnnGetErrorString(result));
  // The thousands of a status are its kind.
  const bool is_unsupported =
      static_cast<int>(result) / 1000 ==
      static_cast<int>(cudnn::Status::kNotSupported) / 1000;
  return is_unsupported ? absl::UnimplementedError(message)
                        : absl::InternalError(message);
}

}  // namespace xla_lite::gpu
