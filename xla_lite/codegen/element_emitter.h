#ifndef XLA_LITE_CODEGEN_ELEMENT_EMITTER_H_
#define XLA_LITE_CODEGEN_ELEMENT_EMITTER_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "llvm/IR/IRBuilder.h"
#include "xla_lite/codegen/element_options.h"  // IWYU pragma: export
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

namespace codegen {
class Target;
}  // namespace codegen

// Emits what HLO's operations do to elements, as straight-line LLVM IR.
//
// A value holds one element, or a vector of them with a power of two of lanes.
// It comes in two forms:
//
//   type           stored as     computed as
//   pred           i8            i1
//   s2 ... u64     i8 ... i64    i8 ... i64, sign- or zero-extended
//   f4, f8         i8            float
//   bf16, f16      i16           float
//   f32, f64       float, double float, double
//   c64, c128      i64, i128     {real, imaginary}, each a float or double
//
// Vectors are vectors of those, and a pair of vectors for complex numbers. No
// operation traps or has undefined behaviour, whatever its lanes hold.
//
// Every operation rounds to its own type, and its bits depend on its operands
// alone: not on the lanes, nor on what is emitted around it.
//
// The builder must have no fast-math flags, and the target machine must fuse
// no multiplications and additions of its own accord. Some operations add an
// internal function to the module, with the target attributes of the function
// being built.
class ElementEmitter {
 public:
  ElementEmitter(llvm::IRBuilder<>* builder, ElementOptions options);
  ElementEmitter(ElementEmitter&&) noexcept;
  ~ElementEmitter();

  // With one lane these are scalar types.
  llvm::Type* StorageType(PrimitiveType type, int lanes) const;
  llvm::Type* ComputeType(PrimitiveType type, int lanes) const;
  llvm::Value* FromStorage(PrimitiveType type, llvm::Value* stored);
  llvm::Value* ToStorage(PrimitiveType type, llvm::Value* value);

  // All that follows takes and gives computed forms.

  static int Lanes(const llvm::Value* value);
  // Repeats a one-lane value. A value with that many lanes is returned as is.
  llvm::Value* Splat(llvm::Value* value, int lanes);
  // The condition and either side may have one lane where the others have more.
  llvm::Value* Select(llvm::Value* condition, llvm::Value* on_true,
                      llvm::Value* on_false);
  // As `shufflevector`, for complex values too. One index gives a scalar.
  llvm::Value* Shuffle(llvm::Value* a, llvm::Value* b,
                       absl::Span<const int> indices);

  // Element `index` of an array, in one lane.
  llvm::Value* Constant(const Literal& literal, int64_t index);
  llvm::Value* Convert(PrimitiveType from, PrimitiveType to,
                       llvm::Value* value);

  // total + addend and what rounding lost of that, for compensated sums of f32,
  // f64 and complex numbers.
  struct Sum {
    llvm::Value* rounded;
    llvm::Value* lost;
  };
  Sum AddKeepingError(llvm::Value* total, llvm::Value* addend);

  // Applies an elementwise instruction, or a `bitcast-convert` between types of
  // one width. Operands with one lane are repeated to match the others.
  absl::StatusOr<llvm::Value*> Apply(const HloInstruction& instruction,
                                     absl::Span<llvm::Value* const> operands);

  // Applies a reducer, a comparator or the like, lane by lane. Returns a value
  // per leaf of its result, with as many lanes as the widest argument. Fails
  // unless IsScalarCode holds for it.
  absl::StatusOr<std::vector<llvm::Value*>> Inline(
      const HloComputation& computation,
      absl::Span<llvm::Value* const> arguments);

 private:
  llvm::IRBuilder<>* b_;
  std::unique_ptr<codegen::Target> target_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_CODEGEN_ELEMENT_EMITTER_H_
