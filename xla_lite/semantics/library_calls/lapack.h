#ifndef XLA_LITE_SEMANTICS_LIBRARY_CALLS_LAPACK_H_
#define XLA_LITE_SEMANTICS_LIBRARY_CALLS_LAPACK_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/semantics/library_calls/routines.h"

namespace xla_lite {

// What the LAPACK routines share. Each has two forms. The one whose name ends
// in `_ffi` takes arrays, with its flags as letters in the backend_config. The
// legacy one takes its flags and sizes first, as s32 scalars.

bool IsLegacy(const LibraryCall& call);

// Returns the `count` operands that follow the legacy form's `legacy_scalars`,
// having checked their types and layouts.
absl::StatusOr<InstructionSpan> LapackArrays(const LibraryCall& call,
                                             int64_t legacy_scalars,
                                             int64_t count);

// The dimensions of a batch of matrices.
struct MatrixSizes {
  static absl::StatusOr<MatrixSizes> Of(const HloInstruction* matrices);

  int64_t count() const;
  // A shape with a scalar, a vector or a matrix for each matrix of the batch.
  Shape Each(PrimitiveType type, IntSpan sizes = {}) const;

  IntList batch;
  int64_t rows;
  int64_t columns;
};

// Requires that those of the legacy form's operands from `first` on that are
// constants be `sizes`.
absl::Status RequireLegacySizes(const LibraryCall& call, int64_t first,
                                IntSpan sizes);

// Returns one of `letters`: the setting `key`, or in the legacy form the one at
// the position that a constant operand gives.
absl::StatusOr<char> LapackFlag(const LibraryCall& call, std::string_view key,
                                int64_t legacy_operand,
                                std::string_view letters);

// These take the [batch, row, column] arrays of MatrixBuilder, or null.

// Whether each element's row compares with its column as `direction` says.
HloInstruction* CompareRowToColumn(Builder& b, ComparisonDirection direction,
                                   const HloInstruction* like);
// LAPACK's `info`: for each matrix, the first position on the diagonal at which
// `failed` holds, counted from 1, or else 0.
HloInstruction* FirstFailure(Builder& b, HloInstruction* failed,
                             const MatrixSizes& sizes);

// LAPACK reads memory, so under any other layout it would see other matrices.
absl::Status RequireColumnMajor(const Shape& matrices);

inline constexpr std::string_view kLostSettingsHint =
    "; some versions of JAX leave it out of the text of a lowered module, so "
    "export StableHLO or a proto";

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_LIBRARY_CALLS_LAPACK_H_
