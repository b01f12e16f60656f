#ifndef XLA_LITE_GPU_RUNTIME_CUDA_CUDNN_DECLARATIONS_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_CUDNN_DECLARATIONS_H_

#include <cuda.h>

#include <cstddef>

namespace xla_lite::gpu::cudnn {

// The little of cuDNN 9 that we call. Like cuBLAS's, these declarations are
// checked by building :declarations_check.

struct Context;
struct Tensor;
struct Filter;
struct Window;

enum class Status : int { kSuccess = 0, kNotSupported = 3000 };
enum class Format : int { kNchw = 0, kNhwc = 1 };
enum class Type : int { kF32 = 0, kF16 = 2, kBf16 = 9 };
enum class Mode : int { kCrossCorrelation = 1 };
enum class Math : int { kTensorCores = 1, kNoTensorCores = 3 };
// It multiplies each weight by each input, as Winograd's and the FFT do not.
enum class Algorithm : int { kImplicitPrecomputedGemm = 1 };

Status cudnnCreate(Context** handle);
Status cudnnDestroy(Context* handle);
Status cudnnSetStream(Context* handle, CUstream stream);
const char* cudnnGetErrorString(Status status);
Status cudnnCreateTensorDescriptor(Tensor** tensor);
Status cudnnDestroyTensorDescriptor(Tensor* tensor);
Status cudnnSetTensor4dDescriptor(Tensor* tensor, Format format, Type type,
                                  int n, int c, int h, int w);
Status cudnnCreateFilterDescriptor(Filter** filter);
Status cudnnDestroyFilterDescriptor(Filter* filter);
Status cudnnSetFilter4dDescriptor(Filter* filter, Type type, Format format,
                                  int k, int c, int h, int w);
Status cudnnCreateConvolutionDescriptor(Window** window);
Status cudnnDestroyConvolutionDescriptor(Window* window);
Status cudnnSetConvolution2dDescriptor(Window* window, int pad_h, int pad_w,
                                       int stride_h, int stride_w,
                                       int dilation_h, int dilation_w,
                                       Mode mode, Type compute);
Status cudnnSetConvolutionGroupCount(Window* window, int groups);
Status cudnnSetConvolutionMathType(Window* window, Math math);
Status cudnnGetConvolutionForwardWorkspaceSize(Context* handle, Tensor* x,
                                               Filter* w, Window* window,
                                               Tensor* y, Algorithm algorithm,
                                               size_t* bytes);
Status cudnnConvolutionForward(Context* handle, const void* alpha, Tensor* of_x,
                               const void* x, Filter* of_w, const void* w,
                               Window* window, Algorithm algorithm,
                               void* workspace, size_t workspace_bytes,
                               const void* beta, Tensor* of_y, void* y);

// clang-format off
#define XLA_LITE_CUDNN_FUNCTIONS(X) \
  X(cudnnCreate) \
  X(cudnnDestroy) \
  X(cudnnSetStream) \
  X(cudnnGetErrorString) \
  X(cudnnCreateTensorDescriptor) \
  X(cudnnDestroyTensorDescriptor) \
  X(cudnnSetTensor4dDescriptor) \
  X(cudnnCreateFilterDescriptor) \
  X(cudnnDestroyFilterDescriptor) \
  X(cudnnSetFilter4dDescriptor) \
  X(cudnnCreateConvolutionDescriptor) \
  X(cudnnDestroyConvolutionDescriptor) \
  X(cudnnSetConvolution2dDescriptor) \
  X(cudnnSetConvolutionGroupCount) \
  X(cudnnSetConvolutionMathType) \
  X(cudnnGetConvolutionForwardWorkspaceSize) \
  X(cudnnConvolutionForward)
// clang-format on

}  // namespace xla_lite::gpu::cudnn

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_CUDNN_DECLARATIONS_H_
