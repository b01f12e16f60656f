#ifndef XLA_LITE_CPU_EMITTERS_VALUE_EMITTER_H_
#define XLA_LITE_CPU_EMITTERS_VALUE_EMITTER_H_

#include <cstdint>
#include <deque>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "cpu/emitters/kernel_plan.h"
#include "llvm/IR/IRBuilder.h"
#include "xla_lite/codegen/element_emitter.h"

namespace xla_lite::cpu {

// Emits the values of one piece of a kernel on demand, each once and in the
// outermost loop that it can be in. So no later pass has to hoist anything.
//
// Inside the vector loop, a value that depends on it is a vector, and there is
// one for each of the loop's parts: the vectors of one unrolled step.
class ValueEmitter {
 public:
  ValueEmitter(llvm::IRBuilder<>* builder, const CpuTarget& target,
               const Piece& piece,
               absl::FunctionRef<llvm::Value*(int64_t)> buffer);

  // The first error. Values are poison from then on.
  const absl::Status& status() const { return status_; }
  ElementEmitter& elements() { return elements_; }

  // Gives a variable its value. For the vector loop, that of the first lane.
  void Bind(int64_t variable, llvm::Value* value) {
    variables_[variable] = value;
  }
  // Enters a region in which the variables `binds` vary. `entry` is the branch
  // into it, before which values that do not depend on them are put.
  void Open(VariableSet binds, llvm::Instruction* entry);
  void Close();

  // The part that values are for, and the lanes that count in it, or null.
  void set_part(int part) { part_ = part; }
  void set_mask(llvm::Value* mask) { mask_ = mask; }
  llvm::Value* mask() const { return mask_; }

  // Has a load read from a tile from now on: `row` points at the element for
  // the vector loop's step zero.
  void ReadFromTile(NodeId load, llvm::Value* row) { tile_rows_[load] = row; }

  llvm::Value* Get(NodeId id);
  // Whether all `conditions` are at least zero.
  llvm::Value* Test(absl::Span<const IndexExpr> conditions);
  // Of the first lane. `position` must be linear in the vector loop.
  llvm::Value* Address(int64_t buffer, PrimitiveType type, IndexExpr position);
  void Store(int64_t buffer, PrimitiveType type, IndexExpr position,
             llvm::Value* value);
  // Applies the computation that `instruction` calls.
  std::vector<llvm::Value*> Combine(const HloInstruction& instruction,
                                    absl::Span<llvm::Value* const> arguments);
  // {0, step, 2 * step, ...}.
  llvm::Constant* LaneNumbers(llvm::Type* type, int64_t step = 1) const;

 private:
  enum class Tag : uint8_t {
    kNode,
    kScalar,
    kAtom,
    kLanes32,
    kLanes64,
    kAddress
  };
  using Key = std::tuple<Tag, const void*, int64_t>;

  struct Scope {
    VariableSet binds = 0;
    llvm::Instruction* hoist_before = nullptr;  // Null in the innermost.
    absl::flat_hash_map<Key, llvm::Value*> values;
  };

  bool InLanes(VariableSet variables) const {
    return (variables & vector_variables_) != 0;
  }
  size_t DepthOf(VariableSet variables) const;
  llvm::Value* Once(Tag tag, const void* what, int64_t detail,
                    VariableSet variables,
                    absl::FunctionRef<llvm::Value*()> emit);
  std::pair<IndexExpr, IndexExpr> SplitAtInnermost(IndexExpr x);

  llvm::Value* Compute(NodeId id);
  llvm::Value* Load(NodeId id);
  llvm::Value* LoadLanes(llvm::Type* type, llvm::Align align,
                         llvm::Value* address, int64_t stride,
                         llvm::Value* mask);
  llvm::Value* SpreadMask(llvm::Value* mask, int64_t stride);
  llvm::Value* Addresses(int64_t buffer, llvm::Type* element,
                         IndexExpr position);

  llvm::Value* Atom(const IndexAtom& atom);
  llvm::Value* Scalar(IndexExpr x);
  // An i64, or a vector of i32 or i64 if `x` depends on the vector loop.
  llvm::Value* IndexValue(IndexExpr x, int64_t also_holds = 0);

  llvm::IRBuilder<>& b_;
  ElementEmitter elements_;
  const CpuTarget& target_;
  const Piece& piece_;
  // Regroups the body's atoms. Other threads may be reading the body's context.
  IndexContext sums_;
  absl::FunctionRef<llvm::Value*(int64_t)> buffer_;
  const Loop* vector_loop_;
  VariableSet vector_variables_;
  std::vector<llvm::Value*> variables_;
  std::deque<Scope> scopes_;
  absl::flat_hash_map<NodeId, llvm::Value*> tile_rows_;
  int part_ = 0;
  llvm::Value* mask_ = nullptr;
  absl::Status status_;
};

ElementOptions ElementOptionsFor(const CpuTarget& target);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EMITTERS_VALUE_EMITTER_H_
