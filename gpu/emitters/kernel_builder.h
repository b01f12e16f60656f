#ifndef XLA_LITE_GPU_EMITTERS_KERNEL_BUILDER_H_
#define XLA_LITE_GPU_EMITTERS_KERNEL_BUILDER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "xla_lite/codegen/expr.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/literal.h"

namespace llvm {
class Function;
}  // namespace llvm

namespace xla_lite::gpu {

using codegen::Expr;
using Exprs = std::vector<Expr>;

// Elements of one type, in global or shared memory.
struct Array {
  llvm::Value* pointer;
  PrimitiveType type;
};

// A value that can be assigned to. It ends up in a register.
struct Variable {
  llvm::Value* slot;
  bool is_signed;
};

// Writes the body of one kernel, without LLVM's headers:
//
//   const Array x = k.Buffer(0, kF32), y = k.Buffer(1, kF32);
//   const Expr i = k.BlockId() * 256 + k.ThreadId();
//   k.If(i < size, [&] { k.Store(y, i, k.Load(x, i) * 2); });
//
// Elements are in ElementEmitter's computed form. A complex one is a pair, on
// which Expr's operators do not work: see Real, Imag and Choose. Both sides of
// an operator must have one width. An index is an integer of any width, or a
// plain number.
//
// Expr's operators emit code, and C++ leaves the order of operands open. That
// is harmless for arithmetic, but keep loads and stores in separate statements.
class KernelBuilder {
 public:
  using Body = absl::FunctionRef<void()>;

  // Appends to `function`, whose arguments are pointers and then i64s.
  KernelBuilder(llvm::Function* function, bool fast_math);
  // Ends the function.
  ~KernelBuilder();

  // The first error of Apply or Call.
  const absl::Status& status() const;

  // Values.

  Expr Int(int64_t value, int bits = 32);
  Expr Bool(bool value);
  Expr Zero(PrimitiveType type);
  Expr Constant(const Literal& literal, int64_t index = 0);
  Expr Convert(PrimitiveType from, PrimitiveType to, const Expr& value);
  // The sum, and what rounding lost of it. See ElementEmitter.
  std::pair<Expr, Expr> AddKeepingError(const Expr& total, const Expr& addend);
  // The bits that memory holds for an element, as an unsigned integer, and
  // back.
  Expr ToBits(PrimitiveType type, const Expr& value);
  Expr FromBits(PrimitiveType type, const Expr& bits);
  Expr Real(const Expr& pair);
  Expr Imag(const Expr& pair);
  Expr Complex(const Expr& real, const Expr& imag);
  // Select, for complex values too.
  Expr Choose(const Expr& condition, const Expr& on_true, const Expr& on_false);
  // An elementwise instruction.
  Expr Apply(const HloInstruction& instruction,
             absl::Span<const Expr> operands);
  // A reducer or comparator. Gives a value per leaf of its result.
  Exprs Call(const HloComputation& computation,
             absl::Span<const Expr> arguments);

  // Threads. Blocks and grids have one dimension. These are unsigned, so that
  // dividing them is cheap.

  Expr ThreadId(int bits = 32);
  Expr BlockId(int bits = 32);
  // Argument `number` of the kernel, which must be a scalar: a signed i64.
  Expr Scalar(int number);
  // Every thread of the block must reach it.
  void Barrier();
  // The value of another thread of the warp, of any type. All 32 must take
  // part. A thread whose source is outside the warp keeps its own.
  Expr ShuffleUp(const Expr& value, int distance);
  Expr ShuffleDown(const Expr& value, int distance);
  Expr ShuffleFrom(const Expr& value, const Expr& lane);

  // Memory.

  // Argument `number` of the kernel. It is aligned to 16 bytes.
  Array Buffer(int number, PrimitiveType type);
  // New shared memory, of which a block has 48 KiB in all.
  Array Shared(PrimitiveType type, int64_t count);
  Array Offset(const Array& array, const Expr& index);
  Expr Load(const Array& array, const Expr& index);
  void Store(const Array& array, const Expr& index, const Expr& value);
  // A power of two of consecutive elements, 16 bytes at a time. They must be
  // aligned to that or to their total size.
  Exprs LoadVector(const Array& array, const Expr& index, int count);
  void StoreVector(const Array& array, const Expr& index,
                   absl::Span<const Expr> values);

  // Applies add, minimum, maximum, and, or or xor to an element atomically, and
  // returns what it held. If no one instruction does, emits nothing. Adding
  // f32 in global memory flushes subnormal numbers to zero.
  std::optional<Expr> Atomic(HloOpcode opcode, const Array& array,
                             const Expr& index, const Expr& value);
  // Replaces an element of at most 8 bytes by a function of it, in a loop of
  // compare-and-swap.
  void AtomicUpdate(const Array& array, const Expr& index,
                    absl::FunctionRef<Expr(const Expr& old)> update);

  // Control flow. A value that is made inside a body is valid only there, so
  // results leave through variables.

  Variable Declare(const Expr& initial);
  Expr Get(const Variable& variable);
  void Set(const Variable& variable, const Expr& value);
  void If(const Expr& condition, Body then);
  void If(const Expr& condition, Body then, Body otherwise);
  // for (i = begin; i < end; i += step). `i` has the type of the first of the
  // three that is no plain number, or else is an unsigned i32.
  void For(const Expr& begin, const Expr& end, const Expr& step,
           absl::FunctionRef<void(const Expr& i)> body);
  void While(absl::FunctionRef<Expr()> condition, Body body);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_EMITTERS_KERNEL_BUILDER_H_
