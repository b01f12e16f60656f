#include "cpu/direct/plan_direct.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::cpu {

// Broadcasts, slices and transposes only change how an array is viewed. Every
// other instruction is one or more steps that fill a part of the scratch.
namespace {

using enum DirectOperation;
using enum PrimitiveType;

std::optional<DirectOperation> OperationOf(HloOpcode opcode,
                                           PrimitiveType type) {
  constexpr std::pair<HloOpcode, DirectOperation> kOfAll[] = {
      {HloOpcode::kConvert, kConvert},  {HloOpcode::kSelect, kSelect},
      {HloOpcode::kCopy, kCopy},        {HloOpcode::kMaximum, kMaximum},
      {HloOpcode::kMinimum, kMinimum},  {HloOpcode::kMultiply, kMultiply},
      {HloOpcode::kAnd, kAnd},          {HloOpcode::kOr, kOr},
      {HloOpcode::kXor, kXor},          {HloOpcode::kNot, kNot},
      {HloOpcode::kIsFinite, kIsFinite}};
  constexpr std::pair<HloOpcode, DirectOperation> kOfNumbers[] = {
      {HloOpcode::kAdd, kAdd},
      {HloOpcode::kSubtract, kSubtract},
      {HloOpcode::kDivide, kDivide},
      {HloOpcode::kRemainder, kRemainder},
      {HloOpcode::kNegate, kNegate},
      {HloOpcode::kAbs, kAbs},
      {HloOpcode::kSqrt, kSqrt},
      {HloOpcode::kFloor, kFloor},
      {HloOpcode::kCeil, kCeil},
      {HloOpcode::kFma, kFma},
      {HloOpcode::kShiftLeft, kShiftLeft},
      {HloOpcode::kShiftRightLogical, kShiftRight}};
  for (const auto& [from, to] : kOfAll) {
    if (from == opcode) return to;
  }
  for (const auto& [from, to] : kOfNumbers) {
    if (from == opcode && type != kPred) return to;
  }
  return std::nullopt;
}

IntList DenseStrides(const Shape& shape) {
  IntList strides = RowMajorStrides(shape.dimensions());
  for (int64_t& stride : strides) stride *= ByteWidth(shape.element_type());
  return strides;
}

// Drops the dimensions of size 1, and joins those that step through every view
// as one would.
void JoinDimensions(DirectStep& step) {
  const IntList sizes = std::exchange(step.sizes, {1});
  std::vector<IntList> strides;
  for (DirectView& view : step.views)
    strides.push_back(std::exchange(view.strides, {0}));
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (sizes[d] == 1) continue;
    bool joins = true;
    for (size_t v = 0; v < strides.size(); ++v)
      joins &= step.sizes.back() == 1 ||
               step.views[v].strides.back() == strides[v][d] * sizes[d];
    joins ? void(step.sizes.back() *= sizes[d])
          : step.sizes.push_back(sizes[d]);
    for (size_t v = 0; v < strides.size(); ++v)
      (joins ? step.views[v].strides.back()
             : step.views[v].strides.emplace_back()) = strides[v][d];
  }
}

class Planner {
 public:
  Planner(const HloInstruction& fusion, double& nanoseconds)
      : fusion_(fusion), nanoseconds_(nanoseconds) {}

  std::optional<DirectPlan> Run() && {
    const HloComputation& body = *fusion_.callee();
    const HloInstruction* root = body.root();
    for (const HloInstruction* op : body.PostOrder()) {
      if (op == root && op->opcode() == HloOpcode::kTuple) continue;
      // No step is quicker than a tenth of a nanosecond for each element, and
      // this keeps the arithmetic in range.
      if (!op->shape().IsArray() || op->shape().ElementCount() == 0 ||
          (op->opcode() != HloOpcode::kParameter &&
           static_cast<double>(op->shape().ElementCount()) > 10 * nanoseconds_))
        return std::nullopt;
      DirectView view = ViewOf(*op);
      if (has_failed_ || nanoseconds_ < 0) return std::nullopt;
      views_[op] = std::move(view);
    }
    // A result may share an operand's memory, so several are written only once
    // all is read.
    const std::vector<HloInstruction*> results =
        root->opcode() == HloOpcode::kTuple ? root->operands()
                                            : std::vector{body.root()};
    for (const HloInstruction* result : results) {
      if (results.size() > 1 && views_[result].buffer >= 0)
        views_[result] = Dense(*result);
    }
    for (int64_t buffer = fusion_.operand_count();
         const HloInstruction* result : results) {
      if (results.size() > 1 || views_[result].buffer != buffer)
        Copy(result->shape(), {buffer, 0, DenseStrides(result->shape())},
             views_[result]);
      ++buffer;
    }
    return has_failed_ || nanoseconds_ < 0 ? std::nullopt
                                           : std::optional(std::move(plan_));
  }

 private:
  DirectView Fail() {
    has_failed_ = true;
    return {};
  }

  DirectView Allocate(const Shape& shape) {
    return {-1,
            std::exchange(plan_.scratch_bytes,
                          plan_.scratch_bytes + RoundUp(shape.ByteSize(), 16)),
            DenseStrides(shape)};
  }

  DirectView Add(DirectStep step) {
    if (has_failed_) return {};
    DirectView result = step.views[0];
    JoinDimensions(step);
    has_failed_ = !CanRun(step);
    const bool is_dense =
        step.views[0].strides.back() == ByteWidth(step.result_type) &&
        step.operation != kFma && step.operation != kRemainder &&
        std::ranges::all_of(step.views, [&](const DirectView& view) {
          return view.strides.back() >= 0 &&
                 view.strides.back() <= ByteWidth(step.operand_type);
        });
    const auto count = static_cast<double>(Product(step.sizes));
    nanoseconds_ -= 10 + count * (is_dense ? 0.25 : 1.5) +
                    5 * count / static_cast<double>(step.sizes.back());
    plan_.steps.push_back(std::move(step));
    return result;
  }

  DirectView Copy(const Shape& shape, DirectView to, DirectView from,
                  std::vector<DirectStart> starts = {}) {
    return Add({kCopy,
                shape.element_type(),
                shape.element_type(),
                shape.dimensions(),
                {std::move(to), std::move(from)},
                std::move(starts)});
  }
  DirectView Dense(const HloInstruction& x) {
    return Copy(x.shape(), Allocate(x.shape()), views_.at(&x));
  }

  DirectView Converted(const Shape& shape, const DirectView& view,
                       PrimitiveType type) {
    if (type == shape.element_type()) return view;
    return Add({kConvert,
                type,
                shape.element_type(),
                shape.dimensions(),
                {Allocate(shape.WithElementType(type)), view}});
  }

  // Dimension i of `view` becomes `dimensions[i]`.
  static DirectView Spread(DirectView view, int64_t rank,
                           IntSpan dimensions = {}) {
    const IntList strides = std::exchange(view.strides, IntList(rank));
    for (size_t i = 0; i < dimensions.size() && i < strides.size(); ++i)
      view.strides[dimensions[i]] = strides[i];
    return view;
  }

  DirectView ViewOf(const HloInstruction& op) {
    const Shape& shape = op.shape();
    DirectView view =
        op.operand_count() > 0 ? views_.at(op.operand(0)) : DirectView();
    const IntList& dimensions = op.Get(attr::kDimensions);
    switch (op.opcode()) {
      case HloOpcode::kParameter:
        return {op.Get(attr::kParameterNumber), 0, DenseStrides(shape)};
      case HloOpcode::kConstant:
        if (shape.ElementCount() != 1 || ByteWidth(shape.element_type()) > 8)
          return Fail();
        return Add(
            {.operation = kFill,
             .result_type = shape.element_type(),
             .sizes = shape.dimensions(),
             .views = {Allocate(shape)},
             .bits = static_cast<int64_t>(op.Get(attr::kLiteral).GetBits(0))});
      case HloOpcode::kIota: {
        const int64_t dimension = op.Get(attr::kIotaDimension);
        const Shape counts(kS64, {shape.dimension(dimension)});
        return Spread(Converted(counts,
                                Add({kCount,
                                     kS64,
                                     kS64,
                                     counts.dimensions(),
                                     {Allocate(counts)}}),
                                shape.element_type()),
                      shape.rank(), {dimension});
      }
      case HloOpcode::kBroadcast:
        return Spread(view, shape.rank(), dimensions);
      case HloOpcode::kTranspose:
        view.strides = Pick(view.strides, dimensions);
        return view;
      case HloOpcode::kReverse:
        for (const int64_t d : dimensions)
          view.offset += std::exchange(view.strides[d], -view.strides[d]) *
                         (shape.dimension(d) - 1);
        return view;
      case HloOpcode::kSlice:
        for (size_t d = 0; const SliceDimension& range : op.Get(attr::kSlice)) {
          view.offset += range.start * view.strides[d];
          view.strides[d] *= shape.dimension(d) > 1 ? range.stride : 1;
          ++d;
        }
        return view;
      case HloOpcode::kBitcastConvert:
        return ByteWidth(shape.element_type()) ==
                           ByteWidth(op.operand(0)->element_type()) &&
                       shape.rank() == op.operand(0)->shape().rank() &&
                       shape.element_type() != kPred
                   ? view
                   : Fail();
      case HloOpcode::kReshape:
        if (view.strides != DenseStrides(op.operand(0)->shape()))
          view = Dense(*op.operand(0));
        view.strides = DenseStrides(shape);
        return view;
      case HloOpcode::kConcatenate:
        return Concatenate(op);
      case HloOpcode::kPad:
        return Pad(op);
      case HloOpcode::kDynamicSlice:
        return Copy(shape, Allocate(shape), view, Starts(op, 1, view, shape));
      case HloOpcode::kDynamicUpdateSlice:
        view = Dense(*op.operand(0));
        Copy(op.operand(1)->shape(), view, views_.at(op.operand(1)),
             Starts(op, 2, view, op.operand(1)->shape()));
        return view;
      case HloOpcode::kReduce:
        return Reduce(op);
      default:
        return Elementwise(op);
    }
  }

  DirectView Elementwise(const HloInstruction& op) {
    if (op.operand_count() == 0) return Fail();
    DirectStep step = {.result_type = op.element_type(),
                       .operand_type = op.operands().back()->element_type(),
                       .sizes = op.shape().dimensions()};
    step.views = {op.IsRoot() ? DirectView{fusion_.operand_count(), 0,
                                           DenseStrides(op.shape())}
                              : Allocate(op.shape())};
    for (const HloInstruction* operand : op.operands())
      step.views.push_back(operand->shape().IsScalar()
                               ? Spread(views_.at(operand), op.shape().rank())
                               : views_.at(operand));
    if (op.opcode() == HloOpcode::kCompare) {
      // By ComparisonDirection.
      constexpr DirectOperation kComparisons[] = {
          kEqual, kNotEqual, kLessOrEqual, kLess, kLessOrEqual, kLess};
      const ComparisonDirection direction = op.Get(attr::kDirection);
      if (op.Get(attr::kComparisonType) != ComparisonType::kDefault)
        return Fail();
      step.operation = kComparisons[static_cast<int>(direction)];
      if (direction == ComparisonDirection::kGe ||
          direction == ComparisonDirection::kGt)
        std::swap(step.views[1], step.views[2]);
    } else if (const std::optional<DirectOperation> operation =
                   OperationOf(op.opcode(), step.operand_type)) {
      step.operation = *operation;
    } else {
      return Fail();
    }
    return Add(std::move(step));
  }

  DirectView Concatenate(const HloInstruction& op) {
    const DirectView whole = Allocate(op.shape());
    const int64_t dimension = op.Get(attr::kDimensions)[0];
    for (DirectView part = whole;
         const HloInstruction* operand : op.operands()) {
      Copy(operand->shape(), part, views_.at(operand));
      part.offset +=
          operand->shape().dimension(dimension) * whole.strides[dimension];
    }
    return whole;
  }

  DirectView Pad(const HloInstruction& op) {
    const DirectView whole = Allocate(op.shape());
    DirectView inner = whole;
    for (size_t d = 0;
         const PaddingDimension& padding : op.Get(attr::kPadding)) {
      if (padding.low < 0 || padding.high < 0 ||
          padding.interior > op.shape().dimension(d))
        return Fail();
      inner.offset += padding.low * inner.strides[d];
      inner.strides[d++] *= padding.interior + 1;
    }
    Copy(op.shape(), whole,
         Spread(views_.at(op.operand(1)), op.shape().rank()));
    Copy(op.operand(0)->shape(), inner, views_.at(op.operand(0)));
    return whole;
  }

  // The operands from `first` on move a window within the first: the result's
  // view of an update, or else the operand's.
  std::vector<DirectStart> Starts(const HloInstruction& op, int64_t first,
                                  const DirectView& whole,
                                  const Shape& window) {
    std::vector<DirectStart> starts;
    has_failed_ |= op.operand_count() != first + window.rank();
    for (int64_t d = 0; d < window.rank() && !has_failed_; ++d) {
      const HloInstruction& start = *op.operand(first + d);
      has_failed_ = !start.shape().IsScalar() || start.element_type() == kU64;
      starts.push_back(
          {Add({kConvert,
                kS64,
                start.element_type(),
                {},
                {Allocate(Shape::Scalar(kS64)), views_.at(&start)}})
               .offset,
           op.operand(0)->shape().dimension(d) - window.dimension(d),
           first == 1, whole.strides[d]});
    }
    return starts;
  }

  // One term after the other. A sum of floats is kept in f64, so only one of
  // f64 must be short.
  DirectView Reduce(const HloInstruction& op) {
    constexpr int64_t kMaxTermsOfF64 = 32;
    const std::optional<HloOpcode> opcode = ReducerOpcode(*op.callee());
    const Shape& input = op.operand(0)->shape();
    const std::optional<DirectOperation> operation =
        opcode ? OperationOf(*opcode, op.element_type()) : std::nullopt;
    const bool is_sum = operation == kAdd && IsFloat(op.element_type());
    if (!operation || input.element_type() != op.element_type() ||
        op.callee()->root()->element_type() != op.element_type() ||
        (is_sum && op.element_type() == kF64 &&
         input.ElementCount() > kMaxTermsOfF64 * op.shape().ElementCount()))
      return Fail();
    const Shape wide =
        op.shape().WithElementType(is_sum ? kF64 : op.element_type());
    const PrimitiveType type = wide.element_type();
    const DirectView totals = Copy(
        wide, Allocate(wide),
        Spread(
            Converted(op.operand(1)->shape(), views_.at(op.operand(1)), type),
            wide.rank()));
    const DirectView spread =
        Spread(totals, input.rank(),
               OtherDimensions(input.rank(), op.Get(attr::kDimensions)));
    Add({*operation,
         type,
         type,
         input.dimensions(),
         {spread, spread, Converted(input, views_.at(op.operand(0)), type)}});
    return Converted(wide, totals, op.element_type());
  }

  const HloInstruction& fusion_;
  double& nanoseconds_;
  DirectPlan plan_;
  absl::flat_hash_map<const HloInstruction*, DirectView> views_;
  bool has_failed_ = false;
};

}  // namespace

std::optional<DirectPlan> PlanDirect(const HloInstruction& fusion,
                                     double& nanoseconds) {
  return Planner(fusion, nanoseconds).Run();
}

}  // namespace xla_lite::cpu
