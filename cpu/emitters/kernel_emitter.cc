#include "cpu/emitters/kernel_emitter.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "cpu/emitters/value_emitter.h"
#include "cpu/executable/entry_points.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {
namespace {

using llvm::Value;
using Values = std::vector<Value*>;
using Builder = llvm::IRBuilder<>;

std::optional<int64_t> AsConstant(const Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant == nullptr ? std::nullopt
                             : std::optional(constant->getSExtValue());
}

Value* Min(Builder& b, Value* x, Value* y) {
  return b.CreateSelect(b.CreateICmpSLT(x, y), x, y);
}
Value* Max(Builder& b, Value* x, Value* y) {
  return b.CreateSelect(b.CreateICmpSLT(x, y), y, x);
}

llvm::BasicBlock* NewBlock(Builder& b) {
  return llvm::BasicBlock::Create(b.getContext(), "",
                                  b.GetInsertBlock()->getParent());
}

Value* StackSlot(Builder& b, llvm::Type* type) {
  llvm::BasicBlock& entry = b.GetInsertBlock()->getParent()->getEntryBlock();
  return Builder(&entry, entry.begin()).CreateAlloca(type);
}

// `body` gets the branch into it.
void EmitIf(Builder& b, Value* condition,
            absl::FunctionRef<void(llvm::Instruction*)> body) {
  if (AsConstant(condition) == 0) return;
  llvm::BasicBlock* then = NewBlock(b);
  llvm::BasicBlock* after = NewBlock(b);
  llvm::Instruction* entry = AsConstant(condition)
                                 ? b.CreateBr(then)
                                 : b.CreateCondBr(condition, then, after);
  b.SetInsertPoint(then);
  body(entry);
  after->moveAfter(b.GetInsertBlock());
  b.CreateBr(after);
  b.SetInsertPoint(after);
}

// for (i = begin; i < end; i += step). `body` gets i and the branch into the
// loop.
void EmitFor(Builder& b, Value* begin, Value* end, int64_t step,
             absl::FunctionRef<void(Value*, llvm::Instruction*)> body) {
  EmitIf(b, b.CreateICmpSLT(begin, end), [&](llvm::Instruction* entry) {
    if (AsConstant(begin) && AsConstant(end) &&
        *AsConstant(end) - *AsConstant(begin) <= step)
      return body(begin, entry);
    llvm::PHINode* i = b.CreatePHI(b.getInt64Ty(), 2);
    i->addIncoming(begin, entry->getParent());
    body(i, entry);
    Value* next = b.CreateNSWAdd(i, b.getInt64(step));
    i->addIncoming(next, b.GetInsertBlock());
    llvm::BasicBlock* done = NewBlock(b);
    b.CreateCondBr(b.CreateICmpSLT(next, end), i->getParent(), done);
    b.SetInsertPoint(done);
  });
}

// The running results of one reduction.
struct Accumulator {
  const ElementReduction* reduction;
  std::vector<PrimitiveType> types;
  std::vector<Values> slots;  // By part, then by input.
  // Of a long sum, by part: what the blocks before this one came to. The slots
  // then start each block with what rounding has lost of that.
  Values totals;
  int lanes = 1;
  // Whether the lanes start from the identity, with the initial value still to
  // come.
  bool owes_initial_value = false;
};

class PieceEmitter {
 public:
  PieceEmitter(Builder& b, const CpuTarget& target, const KernelPlan& plan,
               const Piece& piece, absl::FunctionRef<Value*(int64_t)> buffer)
      : b_(b),
        plan_(plan),
        piece_(piece),
        body_(*piece.body),
        buffer_(buffer),
        values_(&b, target, piece, buffer),
        elements_(values_.elements()) {}

  // `outer` are the values of the variables before the row variable, and that
  // one runs through [begin, end).
  absl::Status Emit(const Values& outer, Value* begin, Value* end) {
    row_begin_ = begin;
    row_end_ = end;
    for (size_t v = 0; v < outer.size(); ++v)
      values_.Bind(static_cast<int64_t>(v), outer[v]);
    EmitLoops(0);
    return values_.status();
  }

 private:
  bool ReducesAcrossLanes() const {
    return piece_.vector_loop >= 0 && piece_.loops[piece_.vector_loop].reduced;
  }

  std::pair<Value*, Value*> Bounds(const Loop& loop) {
    if (loop.steps_per_row == 0)
      return {b_.getInt64(loop.begin), b_.getInt64(loop.end)};
    Value* steps = b_.getInt64(loop.steps_per_row);
    return {b_.CreateMul(row_begin_, steps), b_.CreateMul(row_end_, steps)};
  }

  void For(VariableSet binds, Value* begin, Value* end, int64_t step,
           absl::FunctionRef<void(Value*)> body) {
    EmitFor(b_, begin, end, step, [&](Value* i, llvm::Instruction* entry) {
      values_.Open(binds, entry);
      body(i);
      values_.Close();
    });
  }

  void ForEachPart(absl::FunctionRef<void(int)> body) {
    for (int part = 0; part < parts_; ++part) {
      values_.set_part(part);
      body(part);
    }
    values_.set_part(0);
  }

  // Emits the loops from `depth` on, with whatever comes just outside that one.
  void EmitLoops(size_t depth) {
    VariableSet inner = 0;
    for (size_t l = depth; l < piece_.loops.size(); ++l)
      inner |= piece_.loops[l].covers;
    if (!guarded_ && !body_.conditions.empty() &&
        std::ranges::all_of(body_.conditions, [&](IndexExpr x) {
          return (x->variables & inner) == 0;
        })) {
      guarded_ = true;
      EmitIf(b_, values_.Test(body_.conditions), [&](llvm::Instruction* entry) {
        values_.Open(0, entry);
        EmitLoops(depth);
        values_.Close();
      });
      guarded_ = false;
    } else if (accumulators_.empty() && !body_.reductions.empty() &&
               (depth == piece_.loops.size() || piece_.loops[depth].reduced)) {
      for (const ElementReduction& reduction : body_.reductions)
        accumulators_.push_back(StartReduction(reduction));
      EmitLoops(depth);
      for (const Accumulator& accumulator : accumulators_) {
        if (!plan_.is_scan) FinishReduction(accumulator);
      }
      accumulators_.clear();
    } else if (depth == piece_.loops.size()) {
      EmitStep();
    } else if (!piece_.tiling.loads.empty() &&
               depth + 2 == piece_.loops.size()) {
      EmitTiles(piece_.loops[depth], piece_.loops[depth + 1]);
    } else {
      const auto [begin, end] = Bounds(piece_.loops[depth]);
      if (static_cast<int>(depth) != piece_.blocked_loop)
        return EmitLoop(depth, begin, end);
      For(0, begin, end, piece_.block_steps, [&](Value* first) {
        EmitLoop(
            depth, first,
            Min(b_, b_.CreateAdd(first, b_.getInt64(piece_.block_steps)), end));
        for (const Accumulator& accumulator : accumulators_)
          EndBlock(accumulator);
      });
    }
  }

  void EmitLoop(size_t depth, Value* begin, Value* end) {
    if (static_cast<int>(depth) == piece_.vector_loop)
      return EmitVectorLoop(depth, begin, end);
    const Loop& loop = piece_.loops[depth];
    For(loop.covers, begin, end, 1, [&](Value* i) {
      values_.Bind(loop.variable, i);
      EmitLoops(depth + 1);
    });
  }

  // Unrolled steps while they fit, and then single vectors, masked if need be.
  void EmitVectorLoop(size_t depth, Value* begin, Value* end) {
    const Loop& loop = piece_.loops[depth];
    const int64_t lanes = piece_.lanes;
    const int64_t step = lanes * piece_.unroll;
    const auto run = [&](Value* from, Value* to, int parts, bool masked) {
      For(loop.covers, from, to, lanes * parts, [&](Value* i) {
        values_.Bind(loop.variable, i);
        if (masked) {
          Value* left =
              b_.CreateTrunc(Min(b_, b_.CreateSub(to, i), b_.getInt64(lanes)),
                             b_.getInt32Ty());
          values_.set_mask(
              b_.CreateICmpSLT(values_.LaneNumbers(b_.getInt32Ty()),
                               b_.CreateVectorSplat(lanes, left)));
        }
        parts_ = parts;
        EmitLoops(depth + 1);
        parts_ = 1;
        values_.set_mask(nullptr);
      });
    };
    if (loop.count_divisor % step == 0)
      return run(begin, end, piece_.unroll, false);
    const bool masked = loop.count_divisor % lanes != 0;
    Value* rest = begin;
    if (!piece_.mask_always) {
      rest = b_.CreateAdd(
          begin, b_.CreateAnd(b_.CreateSub(end, begin), b_.getInt64(-step)));
      run(begin, rest, piece_.unroll, false);
    }
    run(rest, end, 1, masked);
  }

  void EmitTiles(const Loop& rows, const Loop& columns) {
    const Tiling& tiling = piece_.tiling;
    const auto [row_begin, row_end] = Bounds(rows);
    const auto [column_begin, column_end] = Bounds(columns);
    const llvm::FunctionCallee transpose =
        b_.GetInsertBlock()->getModule()->getOrInsertFunction(
            kTransposeTileName, b_.getVoidTy(), b_.getPtrTy(), b_.getInt64Ty(),
            b_.getPtrTy(), b_.getInt64Ty(), b_.getInt64Ty(), b_.getInt64Ty(),
            b_.getInt64Ty());
    For(rows.covers, row_begin, row_end, tiling.rows, [&](Value* top) {
      Value* bottom =
          Min(b_, b_.CreateAdd(top, b_.getInt64(tiling.rows)), row_end);
      values_.Bind(rows.variable, top);
      For(columns.covers, column_begin, column_end, tiling.columns,
          [&](Value* left) {
            Value* right =
                Min(b_, b_.CreateAdd(left, b_.getInt64(tiling.columns)),
                    column_end);
            values_.Bind(columns.variable, left);
            Values tiles;
            int64_t used = 0;
            for (NodeId id : tiling.loads) {
              const ElementNode& load = body_.graph.node(id);
              tiles.push_back(b_.CreateConstGEP1_64(
                  b_.getInt8Ty(), buffer_(kScratchBuffer), used));
              used += tiling.Bytes(load.type);
              b_.CreateCall(
                  transpose,
                  {values_.Address(load.number, load.type, load.index),
                   b_.getInt64(*StrideAlong(load.index, columns)), tiles.back(),
                   b_.getInt64(tiling.columns), b_.CreateSub(right, left),
                   b_.CreateSub(bottom, top),
                   b_.getInt64(ByteWidth(load.type))});
            }
            // Both variables start afresh here, so nothing from the corner is
            // reused.
            For(rows.covers | columns.covers, top, bottom, 1, [&](Value* row) {
              values_.Bind(rows.variable, row);
              Value* offset =
                  b_.CreateSub(b_.CreateMul(b_.CreateSub(row, top),
                                            b_.getInt64(tiling.columns)),
                               left);
              for (size_t i = 0; i < tiles.size(); ++i) {
                const NodeId id = tiling.loads[i];
                values_.ReadFromTile(
                    id, b_.CreateGEP(
                            elements_.StorageType(body_.graph.node(id).type, 1),
                            tiles[i], offset));
              }
              EmitVectorLoop(piece_.loops.size() - 1, left, right);
            });
          });
    });
  }

  void EmitStep() {
    std::vector<Values> stored(parts_);
    ForEachPart([&](int part) {
      for (const ElementStore& store : body_.stores)
        stored[part].push_back(values_.Get(store.value));
      for (const Accumulator& accumulator : accumulators_)
        Accumulate(accumulator, part);
    });
    ForEachPart([&](int part) {
      for (size_t i = 0; i < body_.stores.size(); ++i) {
        const ElementStore& store = body_.stores[i];
        values_.Store(store.buffer, body_.graph.node(store.value).type,
                      store.position, stored[part][i]);
      }
    });
  }

  Values GetAll(const std::vector<NodeId>& ids, int lanes) {
    Values values;
    for (NodeId id : ids)
      values.push_back(elements_.Splat(values_.Get(id), lanes));
    return values;
  }

  Values Read(const Accumulator& accumulator, int part) {
    Values values;
    for (size_t i = 0; i < accumulator.types.size(); ++i) {
      values.push_back(b_.CreateLoad(
          elements_.ComputeType(accumulator.types[i], accumulator.lanes),
          accumulator.slots[part][i]));
    }
    return values;
  }

  void Write(const Accumulator& accumulator, int part, const Values& values) {
    for (size_t i = 0; i < values.size(); ++i)
      b_.CreateStore(elements_.Splat(values[i], accumulator.lanes),
                     accumulator.slots[part][i]);
  }

  Values Combine(const Accumulator& accumulator, Values left,
                 const Values& right) {
    left.insert(left.end(), right.begin(), right.end());
    return values_.Combine(*accumulator.reduction->instruction, left);
  }

  Values Select(Value* condition, Values on_true, const Values& on_false) {
    for (size_t i = 0; i < on_true.size(); ++i)
      on_true[i] = elements_.Select(condition, on_true[i], on_false[i]);
    return on_true;
  }

  // Lane i of the result is lane `from(i)`.
  Values Shuffle(Values values, int count, absl::FunctionRef<int(int)> from) {
    std::vector<int> lanes(count);
    for (int i = 0; i < count; ++i) lanes[i] = from(i);
    for (Value*& value : values) value = elements_.Shuffle(value, value, lanes);
    return values;
  }

  void StoreResults(const Accumulator& accumulator, const Values& results) {
    const ElementReduction& reduction = *accumulator.reduction;
    for (size_t i = 0; i < results.size(); ++i) {
      values_.Store(reduction.buffers[i], accumulator.types[i],
                    reduction.position, results[i]);
    }
  }

  Accumulator StartReduction(const ElementReduction& reduction) {
    Accumulator accumulator = {.reduction = &reduction, .lanes = piece_.lanes};
    for (NodeId id : reduction.initial_values)
      accumulator.types.push_back(body_.graph.node(id).type);
    Values start = GetAll(reduction.initial_values, 1);
    if (ReducesAcrossLanes() && !plan_.is_scan) {
      if (const std::optional<Literal> identity =
              ReducerIdentity(*reduction.instruction->callee())) {
        Value* neutral = elements_.Constant(*identity, 0);
        accumulator.owes_initial_value = neutral != start[0];
        start = {neutral};
      }
    }
    for (int part = 0; part < (ReducesAcrossLanes() ? piece_.unroll : parts_);
         ++part) {
      Values& slots = accumulator.slots.emplace_back();
      for (PrimitiveType type : accumulator.types)
        slots.push_back(
            StackSlot(b_, elements_.ComputeType(type, accumulator.lanes)));
      Write(accumulator, part, start);
      const HloComputation& reducer = *reduction.instruction->callee();
      if (piece_.blocked_loop < 0 || !IsRoundedSum(reducer)) continue;
      Value* zero = elements_.Splat(
          elements_.Constant(ReducerIdentity(reducer).value_or(Literal()), 0),
          accumulator.lanes);
      accumulator.totals.push_back(StackSlot(b_, zero->getType()));
      b_.CreateStore(zero, accumulator.totals.back());
    }
    return accumulator;
  }

  Value* Total(const Accumulator& accumulator, int part) {
    return b_.CreateLoad(
        elements_.ComputeType(accumulator.types[0], accumulator.lanes),
        accumulator.totals[part]);
  }

  void EndBlock(const Accumulator& accumulator) {
    for (int part = 0; part < std::ssize(accumulator.totals); ++part) {
      Value* total = Total(accumulator, part);
      const auto [rounded, lost] =
          elements_.AddKeepingError(total, Read(accumulator, part)[0]);
      b_.CreateStore(rounded, accumulator.totals[part]);
      Write(accumulator, part, {lost});
    }
  }

  // The result so far, given what the slots hold or are about to.
  Values WithTotal(const Accumulator& accumulator, int part,
                   const Values& recent) {
    if (accumulator.totals.empty()) return recent;
    return Combine(accumulator, {Total(accumulator, part)}, recent);
  }

  void Accumulate(const Accumulator& accumulator, int part) {
    const ElementReduction& reduction = *accumulator.reduction;
    const int lanes = accumulator.lanes;
    Values inputs = GetAll(reduction.inputs, lanes);
    const bool scans_lanes = plan_.is_scan && ReducesAcrossLanes();
    for (int distance = 1; scans_lanes && distance < lanes; distance *= 2) {
      const Values earlier = Shuffle(
          inputs, lanes, [&](int i) { return (i - distance + lanes) % lanes; });
      Value* has_earlier =
          b_.CreateICmpSGE(values_.LaneNumbers(b_.getInt32Ty()),
                           b_.CreateVectorSplat(lanes, b_.getInt32(distance)));
      inputs =
          Select(has_earlier, Combine(accumulator, earlier, inputs), inputs);
    }
    const Values before = Read(accumulator, part);
    Values after = Combine(accumulator, before, inputs);
    if (plan_.is_scan) {
      StoreResults(accumulator, WithTotal(accumulator, part, after));
      // Combining again keeps the shuffle off the path from step to step.
      if (scans_lanes)
        after = Combine(accumulator, before,
                        Shuffle(inputs, lanes, [&](int) { return lanes - 1; }));
    } else if (ReducesAcrossLanes() && values_.mask() != nullptr) {
      after = Select(values_.mask(), after, before);
    }
    if (!reduction.conditions.empty())
      after = Select(values_.Test(reduction.conditions), after, before);
    Write(accumulator, part, after);
  }

  // Combines two partial results. An argmax picks the first of equals, so it
  // gets them in the order of their positions.
  Values Merge(const Accumulator& accumulator, const Values& a,
               const Values& b) {
    const int position = PositionInput(body_, *accumulator.reduction);
    if (position < 0) return Combine(accumulator, a, b);
    Value* in_order = b_.CreateICmpULE(a[position], b[position]);
    return Combine(accumulator, Select(in_order, a, b), Select(in_order, b, a));
  }

  void FinishReduction(const Accumulator& accumulator) {
    if (!ReducesAcrossLanes())
      return ForEachPart([&](int part) {
        StoreResults(accumulator,
                     WithTotal(accumulator, part, Read(accumulator, part)));
      });
    std::vector<Values> parts;
    parts.reserve(piece_.unroll);
    for (int part = 0; part < piece_.unroll; ++part)
      parts.push_back(WithTotal(accumulator, part, Read(accumulator, part)));
    for (size_t half = parts.size() / 2; half > 0; half /= 2) {
      for (size_t i = 0; i < half; ++i)
        parts[i] = Merge(accumulator, parts[i], parts[i + half]);
    }
    Values total = parts[0];
    for (int half = accumulator.lanes / 2; half > 0; half /= 2) {
      total = Merge(accumulator, Shuffle(total, half, [](int i) { return i; }),
                    Shuffle(total, half, [&](int i) { return i + half; }));
    }
    if (accumulator.owes_initial_value)
      total = Combine(accumulator,
                      GetAll(accumulator.reduction->initial_values, 1), total);
    StoreResults(accumulator, total);
  }

  Builder& b_;
  const KernelPlan& plan_;
  const Piece& piece_;
  const LoopBody& body_;
  absl::FunctionRef<Value*(int64_t)> buffer_;
  ValueEmitter values_;
  ElementEmitter& elements_;
  Value* row_begin_ = nullptr;
  Value* row_end_ = nullptr;
  int parts_ = 1;
  bool guarded_ = false;
  std::vector<Accumulator> accumulators_;
};

// Emits the pieces, for the values `outer` of the variables before the row
// variable, and that one in [begin, end).
absl::Status EmitPieces(Builder& b, const CpuTarget& target,
                        const KernelPlan& plan,
                        absl::FunctionRef<Value*(int64_t)> buffer,
                        const Values& outer, Value* begin, Value* end) {
  absl::Status status;
  for (const Piece& piece : plan.pieces) {
    Value* inside = b.getTrue();
    Value* from = begin;
    Value* to = end;
    for (int64_t v = 0; v <= plan.row_variable; ++v) {
      const Interval range = piece.ranges[v];
      if (range.size() == plan.variables[v].size) continue;
      if (v < plan.row_variable) {
        inside = b.CreateAnd(
            b.CreateICmpULT(b.CreateSub(outer[v], b.getInt64(range.low)),
                            b.getInt64(range.size())),
            inside);
        continue;
      }
      from = Max(b, begin, b.getInt64(range.low));
      to = Min(b, end, b.getInt64(range.high + 1));
      inside = b.CreateAnd(b.CreateICmpSLT(from, to), inside);
    }
    EmitIf(b, inside, [&](llvm::Instruction*) {
      status.Update(
          PieceEmitter(b, target, plan, piece, buffer).Emit(outer, from, to));
    });
  }
  return status;
}

}  // namespace

absl::Status EmitKernel(llvm::IRBuilder<>& builder, const CpuTarget& target,
                        const KernelPlan& plan,
                        absl::FunctionRef<Value*(int64_t)> buffer, Value* begin,
                        Value* end) {
  Builder& b = builder;
  if (plan.row_variable < 0)
    return EmitPieces(b, target, plan, buffer, {}, nullptr, nullptr);
  int64_t steps = 1;
  for (int64_t v = 0; v <= plan.row_variable; ++v)
    steps *= plan.variables[v].size;
  if (plan.scale > 1) {
    begin = b.CreateMul(begin, b.getInt64(plan.scale));
    end = b.CreateMul(end, b.getInt64(plan.scale));
    if (steps % plan.scale != 0) end = Min(b, end, b.getInt64(steps));
  }
  if (plan.row_variable == 0)
    return EmitPieces(b, target, plan, buffer, {}, begin, end);

  absl::Status status;
  const int64_t size = plan.variables[plan.row_variable].size;
  Value* last =
      b.CreateUDiv(b.CreateAdd(end, b.getInt64(size - 1)), b.getInt64(size));
  EmitFor(b, b.CreateUDiv(begin, b.getInt64(size)), last, 1,
          [&](Value* i, llvm::Instruction*) {
            Value* start = b.CreateMul(i, b.getInt64(size));
            Values outer(plan.row_variable);
            for (int64_t v = plan.row_variable - 1; v >= 0; --v) {
              Value* count = b.getInt64(plan.variables[v].size);
              outer[v] = v == 0 ? i : b.CreateURem(i, count);
              if (v > 0) i = b.CreateUDiv(i, count);
            }
            status =
                EmitPieces(b, target, plan, buffer, outer,
                           Max(b, b.CreateSub(begin, start), b.getInt64(0)),
                           Min(b, b.CreateSub(end, start), b.getInt64(size)));
          });
  return status;
}

}  // namespace xla_lite::cpu
