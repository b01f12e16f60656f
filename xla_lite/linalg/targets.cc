#include "xla_lite/linalg/targets.h"

#include <algorithm>
#include <atomic>
#include <complex>
#include <new>

#include "absl/strings/strip.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/linalg/blocked.h"
#include "xla_lite/linalg/signature.h"
#include "xla_lite/linalg/spectral.h"
#include "xla_lite/linalg/tridiagonal.h"

namespace xla_lite::linalg {
namespace {

using enum Routine;

// One element of a call's batch.
template <typename T>
class Problem {
 public:
  Problem(const CustomCall& call, int64_t batch_rank, int64_t index,
          ThreadPool& pool)
      : call_(call), batch_rank_(batch_rank), index_(index), pool_(pool) {}

  void Solve(Routine routine, const Settings& settings) const {
    const auto letter = [&](int i) { return static_cast<char>(settings[i]); };
    switch (routine) {
      case kPotrf:
        return Cholesky(pool_, letter(0), Copy(0, 0), Info());
      case kTrsm:
        return SolveTriangular(pool_, letter(0), letter(1), letter(2),
                               letter(3), In(0), Copy(1, 0));
      case kGetrf:
        return Lu(pool_, Copy(0, 0), Out<int>(1).data, Info());
      case kGeqrf:
        return Qr();
      case kOrgqr:
        return FormQ();
      case kOrmqr:
        return ApplyQ(settings[0] != 0 ? 'L' : 'R',
                      settings[1] != 0 ? 'T' : 'N');
      case kGeqp3:
        return PivotedQr();
      case kGehrd:
        return Hessenberg(settings[0], settings[1]);
      case kSytrd:
        return Tridiagonalize(letter(0));
      case kGtsv:
        return SolveTridiagonal();
      case kGtsvPerturbed:
        return SolvePerturbed(In(0).data, In(1).data, In(2).data, Copy(3, 0));
      default:
        break;
    }
    // What a mode or a failure leaves unwritten.
    for (size_t i = 0; i < call_.results.size(); ++i) {
      const int64_t bytes = Count(call_.result_shapes[i]) *
                            ByteWidth(call_.result_shapes[i].element_type());
      std::fill_n(static_cast<char*>(call_.results[i]) + index_ * bytes, bytes,
                  0);
    }
    constexpr int kApart = kIsComplex<T> ? 0 : 1;
    using Complex = std::complex<Real<T>>;
    if (routine == kSyevd) {
      *Info() = HermitianEigen(letter(0), letter(1), Copy(0, 0),
                               Out<Real<T>>(1).data);
    } else if (routine == kGees) {
      *Info() = Schur(letter(0), Copy(0, 0), Out(1), Out(2).data,
                      Out(2 + kApart).data);
    } else if (routine == kGeev) {
      *Info() =
          Eigen(letter(0), letter(1), In(0), Out(0).data, Out(kApart).data,
                Out<Complex>(1 + kApart), Out<Complex>(2 + kApart));
    } else {
      *Info() = SingularValues(routine == kGesdd, letter(0), Copy(0, 0),
                               Out<Real<T>>(1).data, Out(2), Out(3));
    }
  }

 private:
  int64_t Count(const Shape& shape) const {
    return Product(IntSpan(shape.dimensions()).subspan(batch_rank_));
  }

  // A vector is one column.
  template <typename U>
  Matrix<U> View(const void* data, const Shape& shape) const {
    const int64_t own = shape.rank() - batch_rank_;
    return {static_cast<U*>(const_cast<void*>(data)) + index_ * Count(shape),
            own > 0 ? static_cast<int>(shape.dimensions().back()) : 1,
            own > 1 ? static_cast<int>(shape.dimension(batch_rank_)) : 1};
  }
  template <typename U = T>
  Matrix<U> In(int i) const {
    return View<U>(call_.operands[i], call_.operand_shapes[i]);
  }
  template <typename U = T>
  Matrix<U> Out(size_t i) const {
    return View<U>(call_.results[i], call_.result_shapes[i]);
  }
  int* Info() const { return Out<int>(call_.results.size() - 1).data; }

  // LAPACK works in place.
  template <typename U = T>
  Matrix<U> Copy(int operand, int result) const {
    std::ranges::copy(In<U>(operand).Elements(), Out<U>(result).data);
    return Out<U>(result);
  }

  static bool IsSmall(Matrix<T> a) { return std::min(a.rows, a.columns) < 32; }

  void Qr() const {
    const Matrix<T> a = Copy(0, 0), scales = Out(1);
    if (!IsSmall(a))
      return Reflections(a, scales.rows, a.columns).Factor(pool_, scales.data);
    int info = 0;
    WithWorkspace<T>([&](T* work, int size) {
      Call<T, "geqrf">(a.rows, a.columns, a.data, a.stride, scales.data, work,
                       size, &info);
    });
  }

  void FormQ() const {
    const Matrix<T> scales = In(1);
    if (!IsSmall(In(0)))
      return Reflections(In(0), scales.rows, In(0).columns)
          .Multiply(pool_, scales.data, Out(0));
    const Matrix<T> a = Copy(0, 0);
    int info = 0;
    WithWorkspace<T>([&](T* work, int size) {
      Call<T, "orgqr|ungqr">(a.rows, a.columns, scales.rows, a.data, a.stride,
                             scales.data, work, size, &info);
    });
  }

  void ApplyQ(char side, char form) const {
    // LAPACK writes to the reflections for a while.
    std::vector<T> vectors(In(0).Elements().begin(), In(0).Elements().end());
    const Matrix<T> c = Copy(2, 0), scales = In(1);
    int info = 0;
    WithWorkspace<T>([&](T* work, int size) {
      Call<T, "ormqr|unmqr">(side, form == 'T' ? kAdjoint<T> : form, c.rows,
                             c.columns, scales.rows, vectors.data(),
                             In(0).stride, scales.data, c.data, c.stride, work,
                             size, &info);
    });
  }

  void PivotedQr() const {
    const Matrix<T> a = Copy(0, 0);
    int* order = Copy<int>(1, 1).data;
    int info = 0;
    std::vector<Real<T>> reals(2 * static_cast<size_t>(a.columns) + 1);
    WithWorkspace<T>([&](T* work, int size) {
      if constexpr (kIsComplex<T>) {
        Call<T, "geqp3">(a.rows, a.columns, a.data, a.stride, order,
                         Out(2).data, work, size, reals.data(), &info);
      } else {
        Call<T, "geqp3">(a.rows, a.columns, a.data, a.stride, order,
                         Out(2).data, work, size, &info);
      }
    });
  }

  void Hessenberg(int low, int high) const {
    const Matrix<T> a = Copy(0, 0);
    *Info() = 0;
    if (a.rows > 0)
      WithWorkspace<T>([&](T* work, int size) {
        Call<T, "gehrd">(a.rows, low, high, a.data, a.stride, Out(1).data, work,
                         size, Info());
      });
  }

  void Tridiagonalize(char triangle) const {
    const Matrix<T> a = Copy(0, 0);
    WithWorkspace<T>([&](T* work, int size) {
      Call<T, "sytrd|hetrd">(triangle, a.rows, a.data, a.stride,
                             Out<Real<T>>(1).data, Out<Real<T>>(2).data,
                             Out(3).data, work, size, Info());
    });
  }

  void SolveTridiagonal() const {
    const Matrix<T> below = Copy(0, 0), diagonal = Copy(1, 1),
                    above = Copy(2, 2), b = Copy(3, 3);
    *Info() = 0;
    if (!b.Elements().empty())
      Call<T, "gtsv">(b.rows, b.columns, below.data + 1, diagonal.data,
                      above.data, b.data, b.stride, Info());
  }

  const CustomCall& call_;
  int64_t batch_rank_;
  int64_t index_;
  ThreadPool& pool_;
};

template <typename T>
absl::Status SolveAll(Routine routine, int64_t own_rank,
                      const CustomCall& call) {
  static auto* const alone = new ThreadPool(1);
  ThreadPool& pool = call.pool != nullptr ? *call.pool : *alone;
  const Settings settings = ParseSettings(call.backend_config);
  const Shape& first = call.operand_shapes[0];
  const int64_t batch_rank = first.rank() - own_rank,
                count = Product(IntSpan(first.dimensions()).first(batch_rank));
  // A task should take some tens of microseconds.
  constexpr int64_t kElementsPerTask = 4096;
  const int64_t each =
      CeilDiv(kElementsPerTask, 64 + call.result_shapes[0].ElementCount() /
                                         std::max<int64_t>(count, 1));
  std::atomic<bool> is_out_of_memory = false;
  const auto run = [&](int64_t task, int) {
    try {
      for (int64_t i = task * each; i < std::min(count, (task + 1) * each); ++i)
        Problem<T>(call, batch_rank, i, count < pool.size() ? pool : *alone)
            .Solve(routine, settings);
    } catch (const std::bad_alloc&) {
      is_out_of_memory = true;
    }
  };
  count <= each ? run(0, 0) : pool.ParallelFor(CeilDiv(count, each), run);
  return is_out_of_memory ? absl::ResourceExhaustedError(
                                "out of memory for LAPACK's workspace")
                          : absl::OkStatus();
}

}  // namespace

CustomCallTarget FindTarget(std::string_view name) {
  const Signature* signature =
      absl::ConsumePrefix(&name, kTargetPrefix) ? FindSignature(name) : nullptr;
  if (signature == nullptr) return nullptr;
  return [routine = signature->routine,
          rank = IsMatrix(signature->operands, 0) ? 2 : 1](
             const CustomCall& call) -> absl::Status {
    XL_RETURN_IF_ERROR(LoadOpenBlas());
    switch (call.operand_shapes[0].element_type()) {
      case PrimitiveType::kF32:
        return SolveAll<float>(routine, rank, call);
      case PrimitiveType::kF64:
        return SolveAll<double>(routine, rank, call);
      case PrimitiveType::kC64:
        return SolveAll<std::complex<float>>(routine, rank, call);
      default:
        return SolveAll<std::complex<double>>(routine, rank, call);
    }
  };
}

}  // namespace xla_lite::linalg
