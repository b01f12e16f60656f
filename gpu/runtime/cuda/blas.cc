#include "gpu/runtime/cuda/blas.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/runtime/cuda/cublas_declarations.h"
#include "gpu/runtime/cuda/libraries.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/gpu_executable.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {
namespace {

cudaDataType DataType(PrimitiveType type) {
  switch (type) {
    case PrimitiveType::kF16:
      return CUDA_R_16F;
    case PrimitiveType::kBF16:
      return CUDA_R_16BF;
    case PrimitiveType::kF64:
      return CUDA_R_64F;
    case PrimitiveType::kC64:
      return CUDA_C_32F;
    case PrimitiveType::kC128:
      return CUDA_C_64F;
    default:
      return CUDA_R_32F;
  }
}

cublas::ComputeType ComputeTypeOf(const BlasGemm& gemm) {
  const PrimitiveType real = ComponentType(gemm.input_type);
  if (real == PrimitiveType::kF64) return cublas::ComputeType::k64F;
  return real == PrimitiveType::kF32 && gemm.allow_tf32
             ? cublas::ComputeType::k32FFastTf32
             : cublas::ComputeType::k32F;
}

// Alpha or beta, which cuBLAS reads in the compute type's precision, and with
// an imaginary part if the matrices are complex.
class Factor {
 public:
  explicit Factor(double value)
      : wide_{value, 0}, narrow_{static_cast<float>(value), 0} {}

  const void* For(cublas::ComputeType type) const {
    if (type == cublas::ComputeType::k64F) return wide_;
    return narrow_;
  }

 private:
  alignas(16) double wide_[2];
  alignas(8) float narrow_[2];
};

cublas::Operation OperationOf(bool transpose) {
  return transpose ? cublas::Operation::kTranspose : cublas::Operation::kNone;
}

void* Pointer(DeviceSpan span) { return reinterpret_cast<void*>(span.address); }

}  // namespace

Blas::~Blas() {
  if (handle_ != nullptr) blas_.cublasDestroy_v2(handle_);
  if (lt_handle_ != nullptr) lt_.cublasLtDestroy(lt_handle_);
}

absl::StatusOr<bool> Blas::MultiplyWithLt(const BlasGemm& g, CUstream stream,
                                          DeviceSpan workspace) {
  if (lt_handle_ == nullptr) {
    XL_ASSIGN_OR_RETURN(lt_, BlasLtLibrary::Load(path_, driver_version_));
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(lt_, cublasLtCreate, &lt_handle_));
  }
  const cublas::ComputeType compute = ComputeTypeOf(g);
  Owned product(lt_.cublasLtMatmulDescDestroy);
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(lt_, cublasLtMatmulDescCreate, product.out(),
                                   compute, CUDA_R_32F));
  const auto set = [&](cublas::ProductSetting setting, auto value) {
    return XLA_LITE_CALL(lt_, cublasLtMatmulDescSetAttribute, product.get(),
                         setting, &value, sizeof(value));
  };
  XL_RETURN_IF_ERROR(
      set(cublas::ProductSetting::kTransposeA, OperationOf(g.transpose_a)));
  XL_RETURN_IF_ERROR(
      set(cublas::ProductSetting::kTransposeB, OperationOf(g.transpose_b)));
  const uint32_t epilogue =
      (g.relu ? cublas::kRelu : 0) | (g.bias.size > 0 ? cublas::kBias : 0);
  XL_RETURN_IF_ERROR(set(cublas::ProductSetting::kEpilogue,
                         std::max(epilogue, cublas::kNoEpilogue)));
  if (g.bias.size > 0)
    XL_RETURN_IF_ERROR(set(cublas::ProductSetting::kBias, g.bias.address));

  Owned preference(lt_.cublasLtMatmulPreferenceDestroy);
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(lt_, cublasLtMatmulPreferenceCreate, preference.out()));
  const auto prefer = [&](cublas::PreferenceSetting setting, auto value) {
    return XLA_LITE_CALL(lt_, cublasLtMatmulPreferenceSetAttribute,
                         preference.get(), setting, &value, sizeof(value));
  };
  XL_RETURN_IF_ERROR(prefer(cublas::PreferenceSetting::kWorkspaceBytes,
                            static_cast<uint64_t>(workspace.size)));
  // Otherwise partial sums may be rounded to the output's type, such as f16.
  XL_RETURN_IF_ERROR(prefer(cublas::PreferenceSetting::kReductions,
                            cublas::kReduceInComputeType));

  // A layout is that of the matrix in memory. Kernels are taken to be allowed
  // 256-byte loads, unless they are told otherwise.
  Owned a(lt_.cublasLtMatrixLayoutDestroy), b(lt_.cublasLtMatrixLayoutDestroy),
      c(lt_.cublasLtMatrixLayoutDestroy);
  const auto describe =
      [&](auto& layout, DeviceSpan span, PrimitiveType type, bool transposed,
          int64_t rows, int64_t columns, int64_t leading, int64_t stride,
          std::initializer_list<cublas::PreferenceSetting> alignments) {
        XL_RETURN_IF_ERROR(XLA_LITE_CALL(
            lt_, cublasLtMatrixLayoutCreate, layout.out(), DataType(type),
            transposed ? columns : rows, transposed ? rows : columns, leading));
        const auto count = static_cast<int32_t>(g.batch_count);
        if (count == 1) stride = 0;
        XL_RETURN_IF_ERROR(XLA_LITE_CALL(
            lt_, cublasLtMatrixLayoutSetAttribute, layout.get(),
            cublas::LayoutSetting::kBatchCount, &count, sizeof(count)));
        XL_RETURN_IF_ERROR(XLA_LITE_CALL(
            lt_, cublasLtMatrixLayoutSetAttribute, layout.get(),
            cublas::LayoutSetting::kBatchStride, &stride, sizeof(stride)));
        const uint32_t alignment =
            1U << std::countr_zero(
                span.address | static_cast<uint64_t>(stride * ByteWidth(type)) |
                uint64_t{kAllocationAlignment});
        for (const cublas::PreferenceSetting setting : alignments)
          XL_RETURN_IF_ERROR(prefer(setting, alignment));
        return absl::OkStatus();
      };
  using enum cublas::PreferenceSetting;
  XL_RETURN_IF_ERROR(describe(a, g.a, g.input_type, g.transpose_a, g.m, g.k,
                              g.lda, g.stride_a, {kAlignmentA}));
  XL_RETURN_IF_ERROR(describe(b, g.b, g.input_type, g.transpose_b, g.k, g.n,
                              g.ldb, g.stride_b, {kAlignmentB}));
  XL_RETURN_IF_ERROR(describe(c, g.c, g.output_type, false, g.m, g.n, g.ldc,
                              g.stride_c, {kAlignmentC, kAlignmentD}));

  cublas::Suggestion best = {};
  int count = 0;
  const cublas::Status found = lt_.cublasLtMatmulAlgoGetHeuristic(
      lt_handle_, product.get(), a.get(), b.get(), c.get(), c.get(),
      preference.get(), 1, &best, &count);
  if (found == cublas::Status::kNotSupported) return false;
  XL_RETURN_IF_ERROR(lt_.ToStatus(found, "cublasLtMatmulAlgoGetHeuristic"));
  if (count == 0 || best.status != cublas::Status::kSuccess) return false;
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(
      lt_, cublasLtMatmul, lt_handle_, product.get(),
      Factor(g.alpha).For(compute), Pointer(g.a), a.get(), Pointer(g.b),
      b.get(), Factor(g.beta).For(compute), Pointer(g.c), c.get(), Pointer(g.c),
      c.get(), &best.algorithm, Pointer(workspace), workspace.size, stream));
  return true;
}

absl::Status Blas::Multiply(const BlasGemm& g, CUstream stream,
                            DeviceSpan workspace) {
  if (uses_lt_ && IsFloat(g.input_type) &&
      g.input_type != PrimitiveType::kF64) {
    XL_ASSIGN_OR_RETURN(const bool is_done,
                        MultiplyWithLt(g, stream, workspace));
    if (is_done) return absl::OkStatus();
  }
  if (g.bias.size > 0 || g.relu)
    return absl::UnavailableError(
        "a product's epilogue needs cuBLASLt, which is turned off or has no "
        "kernel for it");
  if (handle_ == nullptr) {
    XL_ASSIGN_OR_RETURN(blas_, BlasLibrary::Load(path_, driver_version_));
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(blas_, cublasCreate_v2, &handle_));
  }
  // Setting the stream forgets the workspace, without which a graph would have
  // to allocate one.
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(blas_, cublasSetStream_v2, handle_, stream));
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(blas_, cublasSetWorkspace_v2, handle_,
                                   Pointer(workspace), workspace.size));
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(blas_, cublasSetMathMode, handle_,
                    cublas::Math::kDisallowReducedPrecisionReduction));
  const cublas::ComputeType compute = ComputeTypeOf(g);
  const cudaDataType input = DataType(g.input_type);
  return XLA_LITE_CALL(blas_, cublasGemmStridedBatchedEx, handle_,
                       OperationOf(g.transpose_a), OperationOf(g.transpose_b),
                       g.m, g.n, g.k, Factor(g.alpha).For(compute),
                       Pointer(g.a), input, g.lda, g.stride_a, Pointer(g.b),
                       input, g.ldb, g.stride_b, Factor(g.beta).For(compute),
                       Pointer(g.c), DataType(g.output_type), g.ldc, g.stride_c,
                       g.batch_count, compute, cublas::Algorithm::kDefault);
}

}  // namespace xla_lite::gpu
