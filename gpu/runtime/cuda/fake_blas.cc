// cuBLAS's half of libfake_cuda.so. It checks the arguments for all types, and
// multiplies those of 32 and 64 bits.

#include <algorithm>
#include <complex>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <utility>

#include "gpu/runtime/cuda/fake_cuda.h"

namespace xla_lite::gpu {

struct cublas::Context {
  CUstream stream = nullptr;
  bool exact_sums = false;
  bool has_workspace = false;
};
struct cublas::LtContext {};
// The settings' bytes, as numbers.
struct cublas::Product {
  ComputeType compute;
  std::map<ProductSetting, uint64_t> settings;
};
struct cublas::Layout {
  cudaDataType type;
  int64_t rows, columns, leading;
  std::map<LayoutSetting, uint64_t> settings = {
      {LayoutSetting::kBatchCount, 1}};
};
struct cublas::Preference {
  std::map<PreferenceSetting, uint64_t> settings;
};

namespace {

using cublas::ComputeType;
using cublas::Operation;
using cublas::Status;

Status ToStatus(CUresult result) {
  constexpr auto kInvalidValue = static_cast<Status>(7);
  if (result == CUDA_SUCCESS) return Status::kSuccess;
  return result == CUDA_ERROR_OUT_OF_MEMORY ? Status::kAllocFailed
                                            : kInvalidValue;
}

// The rows of the table under cublasGemmEx that concern us.
bool IsSupported(ComputeType compute, cudaDataType in, cudaDataType out) {
  if (compute == ComputeType::k64F)
    return in == out && (in == CUDA_R_64F || in == CUDA_C_64F);
  if (in == CUDA_R_16F || in == CUDA_R_16BF)
    return compute == ComputeType::k32F && (out == in || out == CUDA_R_32F);
  return in == out && (in == CUDA_R_32F || in == CUDA_C_32F);
}

int64_t Width(cudaDataType type) {
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  return type == CUDA_R_32F ? 4 : type == CUDA_C_64F ? 16 : 8;
}

// op(X), of `rows` by `columns`, for a column-major X.
struct Matrix {
  const void* data;
  cudaDataType type;
  bool transposed;
  int64_t rows, columns, leading, stride;

  int64_t Offset(int64_t batch, int64_t i, int64_t j) const {
    return batch * stride + (transposed ? j + i * leading : i + j * leading);
  }
  template <typename T>
  T& At(int64_t batch, int64_t i, int64_t j) const {
    return static_cast<T*>(const_cast<void*>(data))[Offset(batch, i, j)];
  }
  void Check(FakeCall& call, int64_t count) const {
    const auto address = reinterpret_cast<uint64_t>(data);
    call.Require(leading >= std::max<int64_t>(1, transposed ? columns : rows),
                 "a leading dimension covers a column");
    call.Require(address % Width(type) == 0, "a matrix is aligned");
    call.RequireDeviceMemory(
        address, (Offset(count - 1, rows - 1, columns - 1) + 1) * Width(type));
  }
};

// The factors are read at once, and the matrices when the stream gets there.
template <typename T>
std::function<void()> Product(const void* alpha, Matrix a, Matrix b,
                              const void* beta, Matrix c, int count) {
  return [=, alpha = *static_cast<const T*>(alpha),
          beta = *static_cast<const T*>(beta)] {
    for (int64_t e = 0; e < count * c.rows * c.columns; ++e) {
      const int64_t i = e % c.rows;
      const int64_t j = e / c.rows % c.columns;
      const int64_t batch = e / c.rows / c.columns;
      T sum = 0;
      for (int64_t p = 0; p < a.columns; ++p)
        sum += a.At<T>(batch, i, p) * b.At<T>(batch, p, j);
      T& out = c.At<T>(batch, i, j);
      out = alpha * sum + (beta == T{0} ? T{0} : beta * out);
    }
  };
}

template <typename Object, typename Setting>
Status Set(const char* function, Object* object, Setting setting,
           const void* value, size_t bytes, bool is_wide) {
  FakeCall call(function);
  call.Require(bytes == (is_wide ? 8 : 4), "the value has the setting's size");
  return ToStatus(call.Then(
      [&] { std::memcpy(&(object->settings[setting] = 0), value, bytes); }));
}

}  // namespace

extern "C" {

Status cublasCreate_v2(cublas::Handle* handle) {
  return ToStatus(FakeCreate(__func__, handle));
}
Status cublasDestroy_v2(cublas::Handle handle) {
  return ToStatus(FakeDestroy(__func__, handle));
}

Status cublasSetWorkspace_v2(cublas::Handle handle, void* workspace,
                             size_t bytes) {
  FakeCall call(__func__);
  call.RequireDeviceMemory(reinterpret_cast<uint64_t>(workspace), bytes);
  return ToStatus(call.Then([&] { handle->has_workspace = true; }));
}

Status cublasSetStream_v2(cublas::Handle handle, CUstream stream) {
  return ToStatus(FakeCall(__func__).Then([&] {
    handle->stream = stream;
    handle->has_workspace = false;
  }));
}

Status cublasSetMathMode(cublas::Handle handle, cublas::Math mode) {
  return ToStatus(FakeCall(__func__).Then([&] {
    handle->exact_sums =
        mode == cublas::Math::kDisallowReducedPrecisionReduction;
  }));
}

const char* cublasGetStatusName(Status status) {
  return status == Status::kAllocFailed ? "CUBLAS_STATUS_ALLOC_FAILED"
                                        : "CUBLAS_STATUS_INVALID_VALUE";
}

Status cublasGemmStridedBatchedEx(
    cublas::Handle handle, Operation transa, Operation transb, int m, int n,
    int k, const void* alpha, const void* a_data, cudaDataType a_type, int lda,
    long long stride_a, const void* b_data, cudaDataType b_type, int ldb,
    long long stride_b, const void* beta, void* c_data, cudaDataType c_type,
    int ldc, long long stride_c, int count, ComputeType compute,
    cublas::Algorithm algorithm) {
  FakeCall call(__func__);
  call.RequireStream(handle->stream);
  call.Require(handle->exact_sums, "sums stay in the compute type");
  call.Require(handle->has_workspace, "it need not allocate");
  call.Require(algorithm == cublas::Algorithm::kDefault,
               "the algorithm is known");
  call.Require(std::min({m, n, k, count}) >= 0, "no size is negative");
  call.Require(a_type == b_type && IsSupported(compute, a_type, c_type),
               "the types go together");
  const Matrix a = {a_data, a_type,  transa != Operation::kNone, m, k,
                    lda,    stride_a};
  const Matrix b = {b_data, b_type,  transb != Operation::kNone, k, n,
                    ldb,    stride_b};
  const Matrix c = {c_data, c_type, false, m, n, ldc, stride_c};
  for (const Matrix& matrix : {a, b, c}) matrix.Check(call, count);
  GetFakeCuda()->last_compute_type = compute;
  if (Width(a_type) == 2) return ToStatus(call.Then([] {}));
  const auto product = a_type == CUDA_R_32F   ? Product<float>
                       : a_type == CUDA_R_64F ? Product<double>
                       : a_type == CUDA_C_32F ? Product<std::complex<float>>
                                              : Product<std::complex<double>>;
  return ToStatus(call.ThenOnStream(product(alpha, a, b, beta, c, count)));
}

using cublas::Layout;
using cublas::LayoutSetting;
using cublas::Preference;
using cublas::PreferenceSetting;
using cublas::ProductSetting;

const char* cublasLtGetStatusName(Status status) {
  return gpu::cublasGetStatusName(status);
}
Status cublasLtCreate(cublas::LtContext** handle) {
  return ToStatus(FakeCreate(__func__, handle));
}
Status cublasLtDestroy(cublas::LtContext* handle) {
  return ToStatus(FakeDestroy(__func__, handle));
}

Status cublasLtMatmulDescCreate(cublas::Product** product, ComputeType compute,
                                cudaDataType scale) {
  return scale != CUDA_R_32F
             ? Status::kNotSupported
             : ToStatus(FakeCreate(__func__, product, {compute}));
}
Status cublasLtMatmulDescDestroy(cublas::Product* product) {
  return ToStatus(FakeDestroy(__func__, product));
}
Status cublasLtMatmulDescSetAttribute(cublas::Product* product,
                                      ProductSetting setting, const void* value,
                                      size_t bytes) {
  return Set(__func__, product, setting, value, bytes,
             setting == ProductSetting::kBias);
}

Status cublasLtMatrixLayoutCreate(Layout** layout, cudaDataType type,
                                  uint64_t rows, uint64_t columns,
                                  int64_t leading) {
  return ToStatus(FakeCreate(__func__, layout,
                             {type, static_cast<int64_t>(rows),
                              static_cast<int64_t>(columns), leading}));
}
Status cublasLtMatrixLayoutDestroy(Layout* layout) {
  return ToStatus(FakeDestroy(__func__, layout));
}
Status cublasLtMatrixLayoutSetAttribute(Layout* layout, LayoutSetting setting,
                                        const void* value, size_t bytes) {
  return Set(__func__, layout, setting, value, bytes,
             setting == LayoutSetting::kBatchStride);
}

Status cublasLtMatmulPreferenceCreate(Preference** preference) {
  return ToStatus(FakeCreate(__func__, preference));
}
Status cublasLtMatmulPreferenceDestroy(Preference* preference) {
  return ToStatus(FakeDestroy(__func__, preference));
}
Status cublasLtMatmulPreferenceSetAttribute(Preference* preference,
                                            PreferenceSetting setting,
                                            const void* value, size_t bytes) {
  return Set(__func__, preference, setting, value, bytes,
             setting == PreferenceSetting::kWorkspaceBytes);
}

// Its kernel needs all the alignment and workspace that it is promised.
Status cublasLtMatmulAlgoGetHeuristic(cublas::LtContext*, cublas::Product*,
                                      Layout*, Layout*, Layout*, Layout*,
                                      Preference* preference, int wanted,
                                      cublas::Suggestion* suggestions,
                                      int* count) {
  using enum PreferenceSetting;
  FakeCall call(__func__);
  call.Require(wanted == 1 && preference->settings[kReductions] ==
                                  cublas::kReduceInComputeType,
               "sums stay in the compute type");
  const auto alignment = [&](PreferenceSetting setting) {
    return preference->settings.try_emplace(setting, 256).first->second;
  };
  return ToStatus(call.Then([&] {
    *count = !GetFakeCuda()->has_no_kernel;
    suggestions[0] = {
        {{alignment(kAlignmentA), alignment(kAlignmentB),
          alignment(kAlignmentD), preference->settings[kWorkspaceBytes]}}};
  }));
}

Status cublasLtMatmul(cublas::LtContext*, cublas::Product* product,
                      const void* alpha, const void* a_data, Layout* of_a,
                      const void* b_data, Layout* of_b, const void* beta,
                      const void* c_data, Layout* of_c, void* d_data,
                      Layout* of_d, const cublas::LtAlgorithm* algorithm,
                      void* workspace, size_t workspace_bytes,
                      CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireDeviceMemory(reinterpret_cast<uint64_t>(workspace),
                           workspace_bytes);
  call.Require(workspace_bytes >= algorithm->opaque[3],
               "it has the workspace that was promised");
  call.Require(c_data == d_data && of_c == of_d, "it works in place");
  call.Require(of_a->type == of_b->type &&
                   IsSupported(product->compute, of_a->type, of_d->type),
               "the types go together");
  const auto count =
      static_cast<int>(of_d->settings[LayoutSetting::kBatchCount]);
  const auto matrix = [&](const void* data, Layout& layout, bool transposed,
                          uint64_t alignment) {
    const Matrix m = {
        data,
        layout.type,
        transposed,
        transposed ? layout.columns : layout.rows,
        transposed ? layout.rows : layout.columns,
        layout.leading,
        static_cast<int64_t>(layout.settings[LayoutSetting::kBatchStride])};
    m.Check(call, count);
    call.Require(
        std::cmp_equal(layout.settings[LayoutSetting::kBatchCount], count),
        "the batches agree");
    call.Require((reinterpret_cast<uint64_t>(data) | m.stride * Width(m.type)) %
                         alignment ==
                     0,
                 "a matrix is aligned as was promised");
    return m;
  };
  const Matrix a = matrix(a_data, *of_a,
                          product->settings[ProductSetting::kTransposeA] != 0,
                          algorithm->opaque[0]),
               b = matrix(b_data, *of_b,
                          product->settings[ProductSetting::kTransposeB] != 0,
                          algorithm->opaque[1]),
               d = matrix(d_data, *of_d, false, algorithm->opaque[2]);
  call.Require(
      a.rows == d.rows && a.columns == b.rows && b.columns == d.columns,
      "the sizes agree");
  const uint64_t epilogue = product->settings[ProductSetting::kEpilogue],
                 bias = product->settings[ProductSetting::kBias];
  if ((epilogue & cublas::kBias) != 0)
    call.RequireDeviceMemory(bias, d.rows * Width(d.type));
  GetFakeCuda()->last_compute_type = product->compute;
  if (Width(a.type) == 2) return ToStatus(call.Then([] {}));
  return ToStatus(call.ThenOnStream(
      [=, multiply = Product<float>(alpha, a, b, beta, d, count)] {
        multiply();
        for (int64_t e = 0; e < count * d.rows * d.columns; ++e) {
          float& out = d.At<float>(e / d.rows / d.columns, e % d.rows,
                                   e / d.rows % d.columns);
          if ((epilogue & cublas::kBias) != 0)
            out += reinterpret_cast<const float*>(bias)[e % d.rows];
          if ((epilogue & cublas::kRelu) != 0) out = std::max(0.0F, out);
        }
      }));
}

}  // extern "C"

}  // namespace xla_lite::gpu
