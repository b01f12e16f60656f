#ifndef XLA_LITE_LINALG_SIGNATURE_H_
#define XLA_LITE_LINALG_SIGNATURE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite::linalg {

// The routines of LAPACK that compiled programs and the interpreter call out
// to.
//
// Each is a custom call to "xla_lite.lapack.NAME", with the operands and
// results that JAX gives the routine, for a batch. A matrix is column-major,
// which is to say that HLO sees its transpose. The backend_config lists the
// settings as numbers, such as "76,78".
inline constexpr std::string_view kTargetPrefix = "xla_lite.lapack.";

enum class Routine : uint8_t {
  kGees,
  kGeev,
  kGehrd,
  kGeqp3,
  kGeqrf,
  kGesdd,
  kGesvd,
  kGetrf,
  kGtsv,
  kGtsvPerturbed,
  kOrgqr,
  kOrmqr,
  kPotrf,
  kSyevd,
  kSytrd,
  kTrsm
};

using Settings = std::array<int, 4>;

struct Signature {
  Routine routine;
  std::string_view name;
  // JAX's names for the settings, each with the letters that it may be, unless
  // it is a number.
  std::string_view settings;
  // Words such as "Tmn" for each array, without the batch. The types are T, its
  // real part R, its complex type C, and I for s32. Of the sizes, k is min(m,
  // n), j is n - 1, and the others are free.
  std::string_view operands;
  std::string_view results;
  std::string_view complex_results;  // If they differ.
};

// Takes the name without the prefix. Null if there is none.
const Signature* FindSignature(std::string_view name);

Settings ParseSettings(std::string_view config);

// Whether a call with these shapes, as HLO sees them, stays within its arrays.
absl::Status CheckCall(const Signature& signature, const Settings& settings,
                       absl::Span<const Shape> operands,
                       absl::Span<const Shape> results);

// Whether the array with that place in `arrays`, a list of words as above, is a
// matrix.
bool IsMatrix(std::string_view arrays, size_t place);
inline std::string_view ResultsOf(const Signature& signature,
                                  PrimitiveType type) {
  return IsComplex(type) && !signature.complex_results.empty()
             ? signature.complex_results
             : signature.results;
}

}  // namespace xla_lite::linalg

#endif  // XLA_LITE_LINALG_SIGNATURE_H_
