#include "gpu/runtime/cuda/dnn.h"

#include <cstddef>
#include <tuple>
#include <utility>

#include "absl/status/status.h"
#include "gpu/runtime/cuda/cudnn_declarations.h"
#include "gpu/runtime/cuda/libraries.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

absl::Status Dnn::Convolve(const ConvolutionGeometry& g, DeviceSpan input,
                           DeviceSpan kernel, DeviceSpan out, CUstream stream,
                           DeviceSpan workspace) {
  if (handle_.get() == nullptr)
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(library_, cudnnCreate, handle_.out()));
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(library_, cudnnSetStream, handle_.get(), stream));
  const cudnn::Format format =
      g.features_last ? cudnn::Format::kNhwc : cudnn::Format::kNchw;
  const cudnn::Type type = g.type == PrimitiveType::kF32   ? cudnn::Type::kF32
                           : g.type == PrimitiveType::kF16 ? cudnn::Type::kF16
                                                           : cudnn::Type::kBf16;
  // Sizes come in the order NCHW, whatever the format.
  Owned x(library_.cudnnDestroyTensorDescriptor),
      y(library_.cudnnDestroyTensorDescriptor);
  for (const auto& [tensor, features, size] :
       {std::tuple(&x, g.input_features, &g.input_size),
        {&y, g.output_features, &g.output_size}}) {
    XL_RETURN_IF_ERROR(
        XLA_LITE_CALL(library_, cudnnCreateTensorDescriptor, tensor->out()));
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(library_, cudnnSetTensor4dDescriptor,
                                     tensor->get(), format, type, g.batch,
                                     features, size->front(), size->back()));
  }
  Owned w(library_.cudnnDestroyFilterDescriptor);
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(library_, cudnnCreateFilterDescriptor, w.out()));
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(library_, cudnnSetFilter4dDescriptor,
                                   w.get(), type, format, g.output_features,
                                   g.input_features / g.groups,
                                   g.kernel_size[0], g.kernel_size[1]));
  Owned window(library_.cudnnDestroyConvolutionDescriptor);
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(library_, cudnnCreateConvolutionDescriptor, window.out()));
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(
      library_, cudnnSetConvolution2dDescriptor, window.get(), g.padding[0],
      g.padding[1], g.stride[0], g.stride[1], g.dilation[0], g.dilation[1],
      cudnn::Mode::kCrossCorrelation, cudnn::Type::kF32));
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(library_, cudnnSetConvolutionGroupCount,
                                   window.get(), g.groups));
  // For f32, tensor cores mean TF32.
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(
      library_, cudnnSetConvolutionMathType, window.get(),
      type != cudnn::Type::kF32 || g.allow_tf32 ? cudnn::Math::kTensorCores
                                                : cudnn::Math::kNoTensorCores));

  constexpr cudnn::Algorithm kAlgorithm =
      cudnn::Algorithm::kImplicitPrecomputedGemm;
  size_t needed = 0;
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(
      library_, cudnnGetConvolutionForwardWorkspaceSize, handle_.get(), x.get(),
      w.get(), window.get(), y.get(), kAlgorithm, &needed));
  if (std::cmp_greater(needed, workspace.size))
    return absl::UnimplementedError("cuDNN needs a larger workspace");
  const float one = 1, zero = 0;
  const auto pointer = [](DeviceSpan span) {
    return reinterpret_cast<void*>(span.address);
  };
  return XLA_LITE_CALL(library_, cudnnConvolutionForward, handle_.get(), &one,
                       x.get(), pointer(input), w.get(), pointer(kernel),
                       window.get(), kAlgorithm, pointer(workspace),
                       workspace.size, &zero, y.get(), pointer(out));
}

}  // namespace xla_lite::gpu
