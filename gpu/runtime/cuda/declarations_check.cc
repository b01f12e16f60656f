// Compiles only if our declarations of cuBLAS and cuDNN agree with NVIDIA's
// headers.

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cudnn.h>

#include <type_traits>

#include "gpu/runtime/cuda/cublas_declarations.h"
#include "gpu/runtime/cuda/cudnn_declarations.h"

namespace xla_lite::gpu {

namespace {

// NVIDIA's type for one of ours.
template <typename T>
struct Real : std::type_identity<T> {};
template <typename T>
struct Real<T*> : std::type_identity<typename Real<T>::type*> {};
template <typename Result, typename... Parameters>
struct Real<Result(Parameters...)>
    : std::type_identity<typename Real<Result>::type(
          typename Real<Parameters>::type...)> {};
template <>
struct Real<cublas::Context> : std::type_identity<cublasContext> {};
template <>
struct Real<cublas::Status> : std::type_identity<cublasStatus_t> {};
template <>
struct Real<cublas::Operation> : std::type_identity<cublasOperation_t> {};
template <>
struct Real<cublas::Math> : std::type_identity<cublasMath_t> {};
template <>
struct Real<cublas::ComputeType> : std::type_identity<cublasComputeType_t> {};
template <>
struct Real<cublas::Algorithm> : std::type_identity<cublasGemmAlgo_t> {};

#define XLA_LITE_REAL(ours, real) \
  template <>                     \
  struct Real<ours> : std::type_identity<real> {}
XLA_LITE_REAL(cublas::LtContext, cublasLtContext);
XLA_LITE_REAL(cublas::Product, cublasLtMatmulDescOpaque_t);
XLA_LITE_REAL(cublas::Layout, cublasLtMatrixLayoutOpaque_t);
XLA_LITE_REAL(cublas::Preference, cublasLtMatmulPreferenceOpaque_t);
XLA_LITE_REAL(cublas::Suggestion, cublasLtMatmulHeuristicResult_t);
XLA_LITE_REAL(cublas::ProductSetting, cublasLtMatmulDescAttributes_t);
XLA_LITE_REAL(cublas::LayoutSetting, cublasLtMatrixLayoutAttribute_t);
XLA_LITE_REAL(cublas::PreferenceSetting, cublasLtMatmulPreferenceAttributes_t);
XLA_LITE_REAL(const cublas::LtAlgorithm, const cublasLtMatmulAlgo_t);
XLA_LITE_REAL(cudnn::Context, cudnnContext);
XLA_LITE_REAL(cudnn::Tensor, cudnnTensorStruct);
XLA_LITE_REAL(cudnn::Filter, cudnnFilterStruct);
XLA_LITE_REAL(cudnn::Window, cudnnConvolutionStruct);
XLA_LITE_REAL(cudnn::Status, cudnnStatus_t);
XLA_LITE_REAL(cudnn::Format, cudnnTensorFormat_t);
XLA_LITE_REAL(cudnn::Type, cudnnDataType_t);
XLA_LITE_REAL(cudnn::Mode, cudnnConvolutionMode_t);
XLA_LITE_REAL(cudnn::Math, cudnnMathType_t);
XLA_LITE_REAL(cudnn::Algorithm, cudnnConvolutionFwdAlgo_t);

// The cast picks among overloads, and fails if none has exactly that type.
#define XLA_LITE_CHECK_SIGNATURE(name) \
  static_assert(                       \
      sizeof(static_cast<Real<decltype(&cublas::name)>::type>(&::name)) > 0);
XLA_LITE_CUBLAS_FUNCTIONS(XLA_LITE_CHECK_SIGNATURE)
XLA_LITE_CUBLASLT_FUNCTIONS(XLA_LITE_CHECK_SIGNATURE)
#define XLA_LITE_CHECK_CUDNN_SIGNATURE(name) \
  static_assert(                             \
      std::is_same_v<Real<decltype(&cudnn::name)>::type, decltype(&::name)>);
XLA_LITE_CUDNN_FUNCTIONS(XLA_LITE_CHECK_CUDNN_SIGNATURE)

static_assert(sizeof(cublas::Suggestion) ==
                  sizeof(cublasLtMatmulHeuristicResult_t) &&
              sizeof(cublas::LtAlgorithm) == sizeof(cublasLtMatmulAlgo_t) &&
              offsetof(cublas::Suggestion, status) ==
                  offsetof(cublasLtMatmulHeuristicResult_t, state));

template <typename T>
constexpr bool Same(T ours, typename Real<T>::type real) {
  return sizeof(ours) == sizeof(real) &&
         static_cast<int>(ours) == static_cast<int>(real);
}

static_assert(Same(cublas::Status::kSuccess, CUBLAS_STATUS_SUCCESS));
static_assert(Same(cublas::Status::kAllocFailed, CUBLAS_STATUS_ALLOC_FAILED));
static_assert(Same(cublas::Operation::kNone, CUBLAS_OP_N));
static_assert(Same(cublas::Operation::kTranspose, CUBLAS_OP_T));
static_assert(Same(cublas::Math::kDisallowReducedPrecisionReduction,
                   CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
static_assert(Same(cublas::ComputeType::k32F, CUBLAS_COMPUTE_32F));
static_assert(Same(cublas::ComputeType::k64F, CUBLAS_COMPUTE_64F));
static_assert(Same(cublas::ComputeType::k32FFastTf32,
                   CUBLAS_COMPUTE_32F_FAST_TF32));
static_assert(Same(cublas::Algorithm::kDefault, CUBLAS_GEMM_DEFAULT));
static_assert(Same(cublas::Status::kNotSupported, CUBLAS_STATUS_NOT_SUPPORTED));
static_assert(Same(cublas::ProductSetting::kTransposeA,
                   CUBLASLT_MATMUL_DESC_TRANSA));
static_assert(Same(cublas::ProductSetting::kTransposeB,
                   CUBLASLT_MATMUL_DESC_TRANSB));
static_assert(Same(cublas::ProductSetting::kEpilogue,
                   CUBLASLT_MATMUL_DESC_EPILOGUE));
static_assert(Same(cublas::ProductSetting::kBias,
                   CUBLASLT_MATMUL_DESC_BIAS_POINTER));
static_assert(Same(cublas::LayoutSetting::kBatchCount,
                   CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT));
static_assert(Same(cublas::LayoutSetting::kBatchStride,
                   CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET));
static_assert(Same(cublas::PreferenceSetting::kWorkspaceBytes,
                   CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES));
static_assert(Same(cublas::PreferenceSetting::kReductions,
                   CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK));
static_assert(Same(cublas::PreferenceSetting::kAlignmentA,
                   CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES));
static_assert(Same(cublas::PreferenceSetting::kAlignmentB,
                   CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES));
static_assert(Same(cublas::PreferenceSetting::kAlignmentC,
                   CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES));
static_assert(Same(cublas::PreferenceSetting::kAlignmentD,
                   CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES));
static_assert(Same(cublas::kNoEpilogue, CUBLASLT_EPILOGUE_DEFAULT));
static_assert(Same(cublas::kRelu, CUBLASLT_EPILOGUE_RELU));
static_assert(Same(cublas::kBias, CUBLASLT_EPILOGUE_BIAS));
static_assert(Same(cublas::kRelu | cublas::kBias, CUBLASLT_EPILOGUE_RELU_BIAS));
static_assert(Same(cublas::kReduceInComputeType,
                   CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE));
static_assert(Same(cudnn::Status::kSuccess, CUDNN_STATUS_SUCCESS));
static_assert(Same(cudnn::Status::kNotSupported, CUDNN_STATUS_NOT_SUPPORTED));
static_assert(Same(cudnn::Format::kNchw, CUDNN_TENSOR_NCHW));
static_assert(Same(cudnn::Format::kNhwc, CUDNN_TENSOR_NHWC));
static_assert(Same(cudnn::Type::kF32, CUDNN_DATA_FLOAT));
static_assert(Same(cudnn::Type::kF16, CUDNN_DATA_HALF));
static_assert(Same(cudnn::Type::kBf16, CUDNN_DATA_BFLOAT16));
static_assert(Same(cudnn::Mode::kCrossCorrelation, CUDNN_CROSS_CORRELATION));
static_assert(Same(cudnn::Math::kTensorCores, CUDNN_TENSOR_OP_MATH));
static_assert(Same(cudnn::Math::kNoTensorCores, CUDNN_FMA_MATH));
static_assert(Same(cudnn::Algorithm::kImplicitPrecomputedGemm,
                   CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM));

}  // namespace

}  // namespace xla_lite::gpu
