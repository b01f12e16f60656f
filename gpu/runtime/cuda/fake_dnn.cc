// cuDNN's part of libfake_cuda.so. It checks the arguments, and computes
// nothing.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "gpu/runtime/cuda/cudnn_declarations.h"
#include "gpu/runtime/cuda/fake_cuda.h"
#include "xla_lite/ir/attributes.h"

namespace xla_lite::gpu {

struct cudnn::Context {
  CUstream stream = nullptr;
};
struct cudnn::Tensor {
  Format format;
  Type type;
  std::array<int, 4> sizes;
};
struct cudnn::Filter : Tensor {};
struct cudnn::Window {
  std::array<int, 6> numbers;  // Padding, stride and dilation.
  int groups = 1;
  Math math = {};
};

namespace {

using cudnn::Context;
using cudnn::Filter;
using cudnn::Status;
using cudnn::Tensor;

Status ToStatus(CUresult result) {
  return result == CUDA_SUCCESS ? Status::kSuccess : static_cast<Status>(4000);
}

}  // namespace

extern "C" {

const char* cudnnGetErrorString(Status) { return "CUDNN_STATUS_OUT_OF_MEMORY"; }
Status cudnnCreate(Context** handle) {
  return ToStatus(FakeCreate(__func__, handle));
}
Status cudnnDestroy(Context* handle) {
  return ToStatus(FakeDestroy(__func__, handle));
}
Status cudnnCreateTensorDescriptor(Tensor** tensor) {
  return ToStatus(FakeCreate(__func__, tensor));
}
Status cudnnDestroyTensorDescriptor(Tensor* tensor) {
  return ToStatus(FakeDestroy(__func__, tensor));
}
Status cudnnCreateFilterDescriptor(Filter** filter) {
  return ToStatus(FakeCreate(__func__, filter));
}
Status cudnnDestroyFilterDescriptor(Filter* filter) {
  return ToStatus(FakeDestroy(__func__, filter));
}
Status cudnnCreateConvolutionDescriptor(cudnn::Window** window) {
  return ToStatus(FakeCreate(__func__, window));
}
Status cudnnDestroyConvolutionDescriptor(cudnn::Window* window) {
  return ToStatus(FakeDestroy(__func__, window));
}

Status cudnnSetStream(Context* handle, CUstream stream) {
  return ToStatus(FakeCall(__func__).Then([&] { handle->stream = stream; }));
}

Status cudnnSetTensor4dDescriptor(Tensor* tensor, cudnn::Format format,
                                  cudnn::Type type, int n, int c, int h,
                                  int w) {
  FakeCall call(__func__);
  call.Require(std::min({n, c, h, w}) > 0, "its sizes are positive");
  return ToStatus(call.Then([&] { *tensor = {format, type, {n, c, h, w}}; }));
}

Status cudnnSetFilter4dDescriptor(Filter* filter, cudnn::Type type,
                                  cudnn::Format format, int k, int c, int h,
                                  int w) {
  return ToStatus(FakeCall(__func__).Then(
      [&] { *filter = {{format, type, {k, c, h, w}}}; }));
}

Status cudnnSetConvolution2dDescriptor(cudnn::Window* window, int pad_h,
                                       int pad_w, int stride_h, int stride_w,
                                       int dilation_h, int dilation_w,
                                       cudnn::Mode mode, cudnn::Type compute) {
  FakeCall call(__func__);
  call.Require(
      mode == cudnn::Mode::kCrossCorrelation && compute == cudnn::Type::kF32,
      "it is not reversed, and sums in f32");
  return ToStatus(call.Then([&] {
    window->numbers = {pad_h,    pad_w,      stride_h,
                       stride_w, dilation_h, dilation_w};
  }));
}

Status cudnnSetConvolutionGroupCount(cudnn::Window* window, int groups) {
  return ToStatus(FakeCall(__func__).Then([&] { window->groups = groups; }));
}
Status cudnnSetConvolutionMathType(cudnn::Window* window, cudnn::Math math) {
  return ToStatus(FakeCall(__func__).Then([&] { window->math = math; }));
}

Status cudnnGetConvolutionForwardWorkspaceSize(Context*, Tensor*, Filter*,
                                               cudnn::Window*, Tensor*,
                                               cudnn::Algorithm,
                                               size_t* bytes) {
  return GetFakeCuda()->has_no_kernel
             ? Status::kNotSupported
             : ToStatus(FakeCall(__func__).Then([&] { *bytes = 4096; }));
}

Status cudnnConvolutionForward(Context* handle, const void* alpha, Tensor* of_x,
                               const void* x, Filter* of_w, const void* w,
                               cudnn::Window* window, cudnn::Algorithm,
                               void* workspace, size_t workspace_bytes,
                               const void* beta, Tensor* of_y, void* y) {
  FakeCall call(__func__);
  call.RequireStream(handle->stream);
  call.RequireDeviceMemory(reinterpret_cast<uint64_t>(workspace),
                           workspace_bytes);
  call.Require(*static_cast<const float*>(alpha) == 1 &&
                   *static_cast<const float*>(beta) == 0,
               "it overwrites the output");
  std::vector<int>& seen = GetFakeCuda()->last_convolution = {
      static_cast<int>(of_x->format), static_cast<int>(window->math)};
  for (const auto& [tensor, data] :
       {std::pair<const Tensor*, const void*>(of_x, x), {of_w, w}, {of_y, y}}) {
    const auto& [n, c, height, width] = tensor->sizes;
    call.Require(tensor->format == of_x->format && tensor->type == of_x->type,
                 "the formats and types agree");
    call.RequireDeviceMemory(
        reinterpret_cast<uint64_t>(data),
        size_t{tensor->type == cudnn::Type::kF32 ? 4U : 2U} * n * c * height *
            width);
  }
  call.Require(of_x->sizes[0] == of_y->sizes[0] &&
                   of_x->sizes[1] == of_w->sizes[1] * window->groups &&
                   of_w->sizes[0] == of_y->sizes[1],
               "batches and features agree");
  for (int d = 0; d < 2; ++d) {
    const int reach = (of_w->sizes[2 + d] - 1) * window->numbers[4 + d] + 1;
    call.Require(of_y->sizes[2 + d] ==
                     1 + (of_x->sizes[2 + d] + 2 * window->numbers[d] - reach) /
                             window->numbers[2 + d],
                 "the output has the size that follows");
  }
  seen.insert(seen.end(), window->numbers.begin(), window->numbers.end());
  return ToStatus(call.Then([] {}));
}

}  // extern "C"

}  // namespace xla_lite::gpu
