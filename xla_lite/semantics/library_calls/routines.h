#ifndef XLA_LITE_SEMANTICS_LIBRARY_CALLS_ROUTINES_H_
#define XLA_LITE_SEMANTICS_LIBRARY_CALLS_ROUTINES_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

struct LibraryCall {
  const HloInstruction& instruction;
  // What to build on: static arrays of the shapes of the instruction's own.
  InstructionSpan operands;
  // The first array of the instruction's shape.
  const Shape& first_result;
  // The element type that the name of a LAPACK routine gives, or else that of
  // the first result.
  PrimitiveType type;
};

// One function per routine, by the file that defines it. Each checks the
// operands and builds the results. The caller checks the builder's status and
// the results' shapes, and says where an error is.

// top_k.cc
absl::StatusOr<Instructions> BuildTopK(const LibraryCall& call, Builder& b);
absl::StatusOr<Instructions> BuildApproxTopK(const LibraryCall& call,
                                             Builder& b);

// special_functions.cc
absl::StatusOr<Instructions> BuildAtan(const LibraryCall& call, Builder& b);
absl::StatusOr<Instructions> BuildBesselI1e(const LibraryCall& call,
                                            Builder& b);
absl::StatusOr<Instructions> BuildErfInv(const LibraryCall& call, Builder& b);
absl::StatusOr<Instructions> BuildErfc(const LibraryCall& call, Builder& b);
absl::StatusOr<Instructions> BuildIsInfinite(const LibraryCall& call,
                                             Builder& b);
absl::StatusOr<Instructions> BuildNextAfter(const LibraryCall& call,
                                            Builder& b);
absl::StatusOr<Instructions> BuildPolygamma(const LibraryCall& call,
                                            Builder& b);
absl::StatusOr<Instructions> BuildZeta(const LibraryCall& call, Builder& b);

// gamma.cc
absl::StatusOr<Instructions> BuildLgamma(const LibraryCall& call, Builder& b);
absl::StatusOr<Instructions> BuildDigamma(const LibraryCall& call, Builder& b);

// onednn.cc
absl::StatusOr<Instructions> BuildOneDnnLayerNorm(const LibraryCall& call,
                                                  Builder& b);
absl::StatusOr<Instructions> BuildOneDnnMatmul(const LibraryCall& call,
                                               Builder& b);
absl::StatusOr<Instructions> BuildOneDnnSoftmax(const LibraryCall& call,
                                                Builder& b);

// triangular.cc
absl::StatusOr<Instructions> BuildPotrf(const LibraryCall& call, Builder& b);
absl::StatusOr<Instructions> BuildTrsm(const LibraryCall& call, Builder& b);

// lu.cc
absl::StatusOr<Instructions> BuildGetrf(const LibraryCall& call, Builder& b);

// jacobi.cc
absl::StatusOr<Instructions> BuildEigh(const LibraryCall& call, Builder& b);

// qr.cc
absl::StatusOr<Instructions> BuildGeqrf(const LibraryCall& call, Builder& b);
absl::StatusOr<Instructions> BuildOrgqr(const LibraryCall& call, Builder& b);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_LIBRARY_CALLS_ROUTINES_H_
