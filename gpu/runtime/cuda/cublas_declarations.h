#ifndef XLA_LITE_GPU_RUNTIME_CUDA_CUBLAS_DECLARATIONS_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_CUBLAS_DECLARATIONS_H_

#include <cuda.h>
#include <library_types.h>

#include <cstddef>
#include <cstdint>

// The little of cuBLAS that we call, which is the same in versions 12 and 13.
// Its own headers only come with 460 MB of libraries. Where they are installed,
// building :declarations_check proves that these agree with them.
namespace xla_lite::gpu::cublas {

struct Context;
using Handle = Context*;

enum class Status : int { kSuccess = 0, kAllocFailed = 3, kNotSupported = 15 };
enum class Operation : int { kNone = 0, kTranspose = 1 };
enum class Math : int { kDisallowReducedPrecisionReduction = 16 };
enum class ComputeType : int { k32F = 68, k64F = 70, k32FFastTf32 = 77 };
enum class Algorithm : int { kDefault = -1 };

// Not defined: their types serve to call what dlsym finds under these names.
Status cublasCreate_v2(Handle* handle);
Status cublasDestroy_v2(Handle handle);
Status cublasSetStream_v2(Handle handle, CUstream stream);
Status cublasSetWorkspace_v2(Handle handle, void* workspace, size_t bytes);
Status cublasSetMathMode(Handle handle, Math mode);
const char* cublasGetStatusName(Status status);
Status cublasGemmStridedBatchedEx(
    Handle handle, Operation transa, Operation transb, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType a_type, int lda,
    long long stride_a, const void* b, cudaDataType b_type, int ldb,
    long long stride_b, const void* beta, void* c, cudaDataType c_type, int ldc,
    long long stride_c, int batch_count, ComputeType compute_type,
    Algorithm algorithm);

// And of cuBLASLt.
struct LtContext;
struct Product;
struct Layout;
struct Preference;
struct LtAlgorithm {
  uint64_t opaque[8];
};
struct Suggestion {
  LtAlgorithm algorithm;
  size_t workspace_bytes;
  Status status;
  float waves;
  int reserved[4];
};

enum class ProductSetting : int {
  kTransposeA = 3,
  kTransposeB = 4,
  kEpilogue = 7,
  kBias = 8
};
enum class LayoutSetting : int { kBatchCount = 5, kBatchStride = 6 };
enum class PreferenceSetting : int {
  kWorkspaceBytes = 1,
  kReductions = 3,
  kAlignmentA = 5,
  kAlignmentB = 6,
  kAlignmentC = 7,
  kAlignmentD = 8
};
inline constexpr uint32_t kNoEpilogue = 1, kRelu = 2, kBias = 4;
inline constexpr uint32_t kReduceInComputeType = 2;

Status cublasLtCreate(LtContext** handle);
Status cublasLtDestroy(LtContext* handle);
const char* cublasLtGetStatusName(Status status);
Status cublasLtMatmulDescCreate(Product** product, ComputeType compute,
                                cudaDataType scale);
Status cublasLtMatmulDescDestroy(Product* product);
Status cublasLtMatmulDescSetAttribute(Product* product, ProductSetting setting,
                                      const void* value, size_t bytes);
Status cublasLtMatrixLayoutCreate(Layout** layout, cudaDataType type,
                                  uint64_t rows, uint64_t columns,
                                  int64_t leading);
Status cublasLtMatrixLayoutDestroy(Layout* layout);
Status cublasLtMatrixLayoutSetAttribute(Layout* layout, LayoutSetting setting,
                                        const void* value, size_t bytes);
Status cublasLtMatmulPreferenceCreate(Preference** preference);
Status cublasLtMatmulPreferenceDestroy(Preference* preference);
Status cublasLtMatmulPreferenceSetAttribute(Preference* preference,
                                            PreferenceSetting setting,
                                            const void* value, size_t bytes);
Status cublasLtMatmulAlgoGetHeuristic(LtContext* handle, Product* product,
                                      Layout* a, Layout* b, Layout* c,
                                      Layout* d, Preference* preference,
                                      int wanted, Suggestion* suggestions,
                                      int* count);
Status cublasLtMatmul(LtContext* handle, Product* product, const void* alpha,
                      const void* a, Layout* of_a, const void* b, Layout* of_b,
                      const void* beta, const void* c, Layout* of_c, void* d,
                      Layout* of_d, const LtAlgorithm* algorithm,
                      void* workspace, size_t workspace_bytes, CUstream stream);

// clang-format off
#define XLA_LITE_CUBLASLT_FUNCTIONS(X) \
  X(cublasLtCreate) \
  X(cublasLtDestroy) \
  X(cublasLtGetStatusName) \
  X(cublasLtMatmulDescCreate) \
  X(cublasLtMatmulDescDestroy) \
  X(cublasLtMatmulDescSetAttribute) \
  X(cublasLtMatrixLayoutCreate) \
  X(cublasLtMatrixLayoutDestroy) \
  X(cublasLtMatrixLayoutSetAttribute) \
  X(cublasLtMatmulPreferenceCreate) \
  X(cublasLtMatmulPreferenceDestroy) \
  X(cublasLtMatmulPreferenceSetAttribute) \
  X(cublasLtMatmulAlgoGetHeuristic) \
  X(cublasLtMatmul)
#define XLA_LITE_CUBLAS_FUNCTIONS(X) \
  X(cublasCreate_v2)                 \
  X(cublasDestroy_v2)                \
  X(cublasSetStream_v2)              \
  X(cublasSetWorkspace_v2)           \
  X(cublasSetMathMode)               \
  X(cublasGetStatusName)             \
  X(cublasGemmStridedBatchedEx)
// clang-format on

}  // namespace xla_lite::gpu::cublas

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_CUBLAS_DECLARATIONS_H_
