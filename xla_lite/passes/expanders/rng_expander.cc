#include "xla_lite/passes/expanders/rng_expander.h"

#include <cstdint>
#include <numbers>
#include <set>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/runtime/rng_sequence.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/rng_counter.h"

namespace xla_lite {

namespace {

using enum HloOpcode;
constexpr PrimitiveType kF64 = PrimitiveType::kF64;
constexpr PrimitiveType kU64 = PrimitiveType::kU64;

// The computations that use the counter. Each gains a last parameter for it,
// and returns the pair of its result and the counter.
using Drawing = std::set<const HloComputation*>;

bool Draws(const HloInstruction& op, const Drawing& drawing) {
  return op.opcode() == kRng || op.opcode() == kRngGetAndUpdateState ||
         std::ranges::any_of(op.called_computations(),
                             [&](const HloComputation* callee) {
                               return drawing.contains(callee);
                             });
}

// Shapes one u64 of random bits per element into the distribution of `rng`.
HloInstruction* Distribute(Builder& b, const HloInstruction& rng,
                           HloInstruction* bits) {
  const PrimitiveType type = rng.element_type();
  const auto spread = [&](HloInstruction* x) {
    return b.Broadcast(x, rng.shape().dimensions());
  };
  const auto scaled = [&](HloInstruction* x, double factor) {
    x = b.Convert(x, kF64);
    return b.Multiply(x, b.SplatLike(x, factor));
  };
  HloInstruction* first =
      b.Convert(rng.operand(0), IsFloat(type) ? kF64 : kU64);
  HloInstruction* second =
      b.Convert(rng.operand(1), IsFloat(type) ? kF64 : kU64);

  const auto finish = [&](HloInstruction* term) {
    return b.Convert(b.Add(spread(first), term), type);
  };

  if (!IsFloat(type)) {
    HloInstruction* range = b.Subtract(second, first);
    if (type == PrimitiveType::kPred) range = WithInteger(b, kAdd, range, 1);
    return finish(
        b.Binary(kRemainder, bits, spread(WithInteger(b, kMaximum, range, 1))));
  }
  if (rng.Get(attr::kDistribution) == RandomDistribution::kNormal) {
    HloInstruction* high =
        WithInteger(b, kAdd, WithInteger(b, kShiftRightLogical, bits, 32), 1);
    HloInstruction* radius =
        b.Unary(kSqrt, scaled(b.Unary(kLog, scaled(high, 0x1p-32)), -2));
    HloInstruction* angle = scaled(b.Convert(bits, PrimitiveType::kU32),
                                   2 * std::numbers::pi * 0x1p-32);
    HloInstruction* normal = b.Multiply(radius, b.Unary(kCosine, angle));
    return finish(b.Multiply(spread(second), normal));
  }
  HloInstruction* unit =
      scaled(WithInteger(b, kShiftRightLogical, bits, 11), 0x1p-53);
  HloInstruction* x =
      finish(b.Multiply(spread(b.Subtract(second, first)), unit));
  HloInstruction* too_high =
      b.Compare(ComparisonDirection::kGe, x, spread(rng.operand(1)));
  return b.Select(too_high, spread(rng.operand(0)), x);
}

// Builds what uses the counter in one computation, keeping its latest value.
class CounterThread {
 public:
  CounterThread(Builder& builder, const Drawing& drawing,
                HloInstruction* counter)
      : b_(builder), drawing_(drawing), counter_(counter) {}

  HloInstruction* counter() const { return counter_; }

  absl::StatusOr<HloInstruction*> Rewrite(const HloInstruction& op) {
    switch (op.opcode()) {
      case kRngGetAndUpdateState:
        return Vector(
            {Advance(op.Get(attr::kDelta)), b_.IntegerScalar(kU64, 0)});
      case kRng:
        return Rng(op);
      case kConditional:
        return Conditional(op);
      case kWhile:
        return While(op);
      default:
        return Call(op.callee(), op.operands());
    }
  }

 private:
  HloInstruction* Advance(int64_t delta) {
    return std::exchange(counter_, WithInteger(b_, kAdd, counter_, delta));
  }

  HloInstruction* Vector(Instructions scalars) {
    for (HloInstruction*& scalar : scalars) scalar = b_.Reshape(scalar, {1});
    return b_.Concatenate(scalars, 0);
  }

  // Takes apart a tuple that starts with a value and the counter.
  HloInstruction* Unpack(HloInstruction* tuple) {
    counter_ = b_.GetTupleElement(tuple, 1);
    return b_.GetTupleElement(tuple, 0);
  }

  Builder NewComputation(std::string_view name) {
    return Builder(b_.computation()->parent()->AddComputation(name));
  }

  HloInstruction* Rng(const HloInstruction& rng) {
    HloInstruction* key = b_.IntegerScalar(kU64, 0);
    HloInstruction* state = Vector({key, Advance(rng.shape().ElementCount())});
    HloInstruction* generated = b_.Op(
        kRngBitGenerator,
        Shape::Tuple({Shape(kU64, {2}), Shape(kU64, rng.shape().dimensions())}),
        {state},
        AttributeMap().Set(attr::kRandomAlgorithm, RandomAlgorithm::kThreeFry));
    return Distribute(b_, rng, b_.GetTupleElement(generated, 1));
  }

  HloInstruction* Call(HloComputation* callee, Instructions arguments) {
    if (!drawing_.contains(callee)) return b_.Call(callee, arguments);
    arguments.push_back(counter_);
    return Unpack(b_.Call(callee, arguments));
  }

  absl::StatusOr<HloInstruction*> Conditional(const HloInstruction& op) {
    Instructions operands = {op.operand(0)};
    std::vector<HloComputation*> branches;
    for (HloComputation* branch : op.called_computations()) {
      operands.push_back(
          b_.Tuple({op.operand(std::ssize(operands)), counter_}));
      XL_RETURN_IF_ERROR(b_.status());
      Builder b = NewComputation("rng_branch");
      CounterThread inner(b, drawing_, nullptr);
      HloInstruction* argument =
          inner.Unpack(b.Parameter(operands.back()->shape()));
      HloInstruction* result = inner.Call(branch, {argument});
      b.computation()->set_root(b.Tuple({result, inner.counter_}));
      XL_RETURN_IF_ERROR(b.status());
      branches.push_back(b.computation());
    }
    return Unpack(b_.Op(kConditional, operands, {}, branches));
  }

  // A condition cannot pass the counter on, so it runs before the loop and at
  // the end of the body, and the loop's state holds its verdict.
  absl::StatusOr<HloInstruction*> While(const HloInstruction& op) {
    const auto tested = [&](CounterThread& thread, HloInstruction* state) {
      HloInstruction* proceed = thread.Call(op.while_condition(), {state});
      return thread.b_.Tuple({state, thread.counter_, proceed});
    };
    XL_ASSIGN_OR_RETURN(HloInstruction * initial,
                        b_.Finish(tested(*this, op.operand(0))));
    Builder test = NewComputation("rng_condition");
    test.computation()->set_root(
        test.GetTupleElement(test.Parameter(initial->shape()), 2));
    Builder step = NewComputation("rng_body");
    CounterThread inner(step, drawing_, nullptr);
    HloInstruction* state = inner.Unpack(step.Parameter(initial->shape()));
    step.computation()->set_root(
        tested(inner, inner.Call(op.while_body(), {state})));
    XL_RETURN_IF_ERROR(step.status());
    return Unpack(b_.While(test.computation(), step.computation(), initial));
  }

  Builder& b_;
  const Drawing& drawing_;
  HloInstruction* counter_;
};

absl::Status ThreadCounter(HloComputation& computation,
                           const Drawing& drawing) {
  const Instructions order = computation.PostOrder();
  Builder b(&computation);
  HloInstruction* start = computation.IsEntry()
                              ? RngCounterParameter(*computation.parent())
                              : b.Parameter(Shape::Scalar(kU64), "counter");
  CounterThread thread(
      b, drawing,
      start != nullptr ? start : b.IntegerScalar(kU64, kInitialRngCounter));
  for (HloInstruction* op : order) {
    if (op->removed() || !Draws(*op, drawing)) continue;
    XL_ASSIGN_OR_RETURN(HloInstruction * replacement, thread.Rewrite(*op));
    XL_RETURN_IF_ERROR(b.status());
    ReplaceKeepingLayout(op, replacement);
  }
  if (computation.IsEntry()) {
    computation.RemoveIfUnused(thread.counter());
  } else {
    computation.set_root(b.Tuple({computation.root(), thread.counter()}));
  }
  computation.SetOrder(computation.PostOrder());
  return b.status();
}

}  // namespace

absl::StatusOr<bool> ExpandRng(HloModule& module) {
  const std::vector<HloComputation*> computations = module.PostOrder();
  Drawing drawing;
  for (const HloComputation* computation : computations) {
    for (const HloInstruction* op : computation->Instructions()) {
      if (!Draws(*op, drawing)) continue;
      drawing.insert(computation);
      const HloOpcode opcode = op->opcode();
      if (!op->called_computations().empty() && opcode != kCall &&
          opcode != kFusion && opcode != kConditional && opcode != kWhile) {
        return UnsupportedAt(*op,
                             "only calls, loops and conditionals may call a "
                             "computation that uses rng");
      }
    }
  }
  for (HloComputation* computation : computations) {
    if (drawing.contains(computation))
      XL_RETURN_IF_ERROR(ThreadCounter(*computation, drawing));
  }
  return !drawing.empty();
}

XLA_LITE_REGISTER_PASS("rng-expander",
                       "Makes the state of rng an ordinary value.", ExpandRng);

}  // namespace xla_lite
