#ifndef XLA_LITE_STABLEHLO_STABLEHLO_H_
#define XLA_LITE_STABLEHLO_STABLEHLO_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Reads StableHLO and verifies it. That is MLIR text, in its usual or its
// generic form; MLIR bytecode, portable or not; or what `jax.export`'s
// `serialize()` writes.
//
//   XL_ASSIGN_OR_RETURN(std::unique_ptr<HloModule> module, ReadStableHlo(R"(
//     func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
//       %y = stablehlo.add %x, %x : tensor<8xf32>
//       return %y : tensor<8xf32>
//     })"));
//
// The entry is `main`, or else the first public function. Several results
// become a tuple. Symbolic sizes stay unbounded, as `f32[?]`, until
// SpecializeShapes is given those of the arguments.
//
// An error is InvalidArgument, or Unimplemented for what docs/stablehlo.md
// lists as refused. It has the line and column of text, and the offset and
// operation of bytecode.
absl::StatusOr<std::unique_ptr<HloModule>> ReadStableHlo(
    std::string_view contents, std::string_view file_name = "<string>");

// Whether the contents start as one of those does, and so as no HLO does.
bool IsStableHlo(std::string_view contents);

// Internal: ReadStableHlo or ParseModule, whichever suits.
absl::StatusOr<std::unique_ptr<HloModule>> ParseHloOrStableHlo(
    std::string_view contents, std::string_view file_name);

}  // namespace xla_lite

#endif  // XLA_LITE_STABLEHLO_STABLEHLO_H_
