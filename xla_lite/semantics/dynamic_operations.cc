#include "xla_lite/semantics/dynamic_operations.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/library_calls/call_settings.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using Result = absl::StatusOr<HloInstruction*>;

int64_t CountShapeOperands(const HloInstruction& op) {
  int64_t count = 0;
  for (const auto& [key, value] : op.Get(attr::kFrontendAttributes)) {
    if (key == kShapeOperandsAttribute && absl::SimpleAtoi(value, &count))
      return count;
  }
  return 0;
}

bool IsIntegers(const HloInstruction* x) {
  return x->opcode() == kConstant && x->Has(attr::kLiteral) &&
         (IsInteger(x->element_type()) ||
          x->element_type() == PrimitiveType::kPred);
}

class StaticForm {
 public:
  StaticForm(const HloInstruction& op, InstructionSpan operands, Builder& b)
      : op_(op), x_(operands), b_(b), settings_(op) {}

  Result Build() {
    std::string_view name = op_.Get(attr::kCustomCallTarget);
    if (name == kShapeAssertionTarget) return Assertion();
    if (CountShapeOperands(op_) > 0) return WithoutShapeOperands();
    absl::ConsumePrefix(&name, kDynamicCallPrefix);
    const auto is = [&](std::string_view wanted, size_t operands) {
      return name == wanted && x_.size() == operands;
    };
    if (is("dynamic_pad", 5)) return Pad();
    if (is("real_dynamic_slice", 4)) return Slice();
    if (is("dynamic_conv", 3)) return Convolution();
    if (name == "dynamic_reduce_window" && x_.size() >= 7)
      return ReduceWindow();
    XL_REQUIRE(!x_.empty(), "it has no operands");
    XL_ASSIGN_OR_RETURN(const IntList sizes, Sizes(x_.size() - 1));
    if (is("dynamic_gather", 3)) return Gather(sizes);
    if (is("dynamic_top_k", 2) && sizes.size() == 1)
      return b_.Op(kTopk, {x_[0]}, AttributeMap().Set(attr::kK, sizes[0]));
    if (is("dynamic_rng_bit_generator", 2) && op_.shape().tuple_size() == 2) {
      const Shape shape = Shape::Tuple(
          {x_[0]->shape(),
           Shape(op_.shape().tuple_shape(1).element_type(), sizes)});
      return b_.Op(
          kRngBitGenerator, shape, {x_[0]},
          AttributeMap().Set(attr::kRandomAlgorithm,
                             static_cast<RandomAlgorithm>(std::clamp<int64_t>(
                                 Setting("rng_algorithm"), 0, 2))));
    }
    XL_REQUIRE(op_.shape().IsArray(), "expected one result");
    const Shape shape(op_.element_type(), sizes);
    if (is("dynamic_reshape", 2)) return b_.Reshape(x_[0], sizes);
    if (is("dynamic_iota", 1)) return b_.Iota(shape, Setting("iota_dimension"));
    if (is("dynamic_broadcast_in_dim", 2))
      return BroadcastInDimensions(b_, x_[0], shape,
                                   Settings("broadcast_dimensions"));
    return Invalid({"there is no ", name, " of ", x_.size(), " operands"});
  }

 private:
  // `count` of them, unless that is negative.
  absl::StatusOr<IntList> Integers(size_t operand, int64_t count = -1) const {
    XL_REQUIRE(IsIntegers(x_[operand]), "operand ", operand,
               " is not known: a size may depend on other sizes, but not on "
               "the contents of arrays");
    const Literal& value = x_[operand]->Get(attr::kLiteral);
    XL_REQUIRE(count < 0 || value.shape().ElementCount() == count, "expected ",
               count, " numbers in operand ", operand);
    IntList all = Sequence(value.shape().ElementCount());
    for (int64_t& i : all) i = value.GetInteger(i);
    return all;
  }

  absl::StatusOr<IntList> Sizes(size_t operand) const {
    XL_ASSIGN_OR_RETURN(IntList sizes, Integers(operand));
    XL_REQUIRE(
        std::ssize(sizes) <= kMaxRank &&
            std::ranges::all_of(sizes, [](int64_t size) { return size >= 0; }),
        "the sizes ", sizes, " are not those of an array");
    return sizes;
  }

  IntList Settings(std::string_view key) const {
    IntList all;
    for (const std::string& text : settings_.Values(key)) {
      if (int64_t value = 0; absl::SimpleAtoi(text, &value))
        all.push_back(value);
    }
    return all;
  }
  int64_t Setting(std::string_view key) const {
    return Settings(key).empty() ? 0 : Settings(key)[0];
  }

  Result Assertion() const {
    XL_REQUIRE(!x_.empty(), "it has no operands");
    XL_ASSIGN_OR_RETURN(const IntList holds, Integers(0, 1));
    if (holds[0] != 0) return b_.Tuple({});
    std::vector<std::pair<std::string, std::string>> numbers;
    for (size_t i = 1; i < x_.size(); ++i) {
      XL_ASSIGN_OR_RETURN(const IntList number, Integers(i, 1));
      numbers.emplace_back(absl::StrCat("{", i - 1, "}"),
                           absl::StrCat(number[0]));
    }
    return Invalid(
        {"an assertion fails: ", absl::Utf8SafeCHexEscape(absl::StrReplaceAll(
                                     op_.Get(attr::kBackendConfig), numbers))});
  }

  Result WithoutShapeOperands() const {
    std::vector<Shape> results = op_.shape().Leaves();
    XL_REQUIRE(CountShapeOperands(op_) == std::ssize(results) &&
                   results.size() <= x_.size(),
               "expected an operand with the sizes of each result");
    InstructionSpan operands = x_.first(x_.size() - results.size());
    for (size_t i = 0; i < results.size(); ++i) {
      XL_ASSIGN_OR_RETURN(const IntList sizes, Sizes(operands.size() + i));
      if (results[i].IsArray()) XL_RETURN_IF_ERROR(Resize(results[i], sizes));
    }
    AttributeMap attributes = op_.attributes();
    attributes.Erase(attr::kFrontendAttributes);
    if (op_.Get(attr::kCustomCallTarget) == "stablehlo.dynamic_approx_top_k" &&
        !operands.empty()) {
      attributes.Set(attr::kCustomCallTarget, "ApproxTopK");
      operands.remove_suffix(1);
    }
    if (std::vector<Shape> layouts = op_.Get(attr::kOperandLayoutConstraints);
        !layouts.empty()) {
      layouts.resize(operands.size());
      for (size_t i = 0; i < layouts.size(); ++i) {
        if (layouts[i].IsArray())
          XL_RETURN_IF_ERROR(
              Resize(layouts[i], operands[i]->shape().dimensions()));
      }
      attributes.Set(attr::kOperandLayoutConstraints, std::move(layouts));
    }
    return b_.Op(kCustomCall,
                 op_.shape().IsTuple() ? Shape::Tuple(results) : results[0],
                 operands, std::move(attributes), op_.called_computations());
  }

  static absl::Status Resize(Shape& shape, const IntList& sizes) {
    XL_REQUIRE(std::ssize(sizes) == shape.rank(), "the sizes ", sizes,
               " are not those of ", shape);
    Shape resized(shape.element_type(), sizes);
    if (shape.layout() != nullptr) resized.set_layout(*shape.layout());
    shape = std::move(resized);
    return absl::OkStatus();
  }

  Result Pad() const {
    Padding padding(x_[0]->shape().rank());
    for (size_t operand = 2;
         const auto field : {&PaddingDimension::low, &PaddingDimension::high,
                             &PaddingDimension::interior}) {
      XL_ASSIGN_OR_RETURN(const IntList values,
                          Integers(operand++, std::ssize(padding)));
      for (size_t i = 0; i < padding.size(); ++i) padding[i].*field = values[i];
    }
    return b_.Pad(x_[0], x_[1], std::move(padding));
  }

  // A slice that starts anywhere is one whose limits are its starts plus its
  // sizes.
  Result Slice() {
    const int64_t rank = x_[0]->shape().rank();
    XL_ASSIGN_OR_RETURN(const IntList strides, Integers(3, rank));
    HloInstruction* starts = x_[1];
    if (IsIntegers(starts) && IsIntegers(x_[2])) {
      XL_ASSIGN_OR_RETURN(const IntList first, Integers(1, rank));
      XL_ASSIGN_OR_RETURN(const IntList limits, Integers(2, rank));
      SliceRanges ranges;
      for (int64_t i = 0; i < rank; ++i)
        ranges.push_back({first[i], limits[i], strides[i]});
      return b_.Slice(x_[0], std::move(ranges));
    }
    XL_REQUIRE(strides == IntList(rank, 1),
               "a slice whose start is not known must have strides of 1");
    IntList sizes = op_.shape().dimensions();
    if (!op_.shape().IsStatic()) {
      const HloInstruction* limits = x_[2];
      XL_REQUIRE(limits->opcode() == kAdd &&
                     std::ranges::count(limits->operands(), starts) == 1,
                 "the slice's sizes are not known");
      XL_ASSIGN_OR_RETURN(sizes,
                          StaticForm(op_, limits->operands(), b_)
                              .Sizes(limits->operand(0) == starts ? 1 : 0));
    }
    Instructions scalars;
    for (int64_t i = 0; i < rank; ++i)
      scalars.push_back(b_.Reshape(b_.Slice(starts, {{i, i + 1}}), {}));
    return b_.DynamicSlice(x_[0], scalars, sizes);
  }

  Result Gather(const IntList& sizes) const {
    AttributeMap attributes;
    for (const auto* key :
         {&attr::kOffsetDims, &attr::kCollapsedSliceDims, &attr::kStartIndexMap,
          &attr::kOperandBatchingDims, &attr::kStartIndicesBatchingDims})
      attributes.Set(*key, Settings(key->name));
    return b_.Op(kGather, x_.first(2),
                 attributes.Set(attr::kSliceSizes, sizes)
                     .Set(attr::kIndexVectorDim, Setting("index_vector_dim")));
  }

  // From the last operand.
  absl::Status SetPadding(Window& window) const {
    XL_ASSIGN_OR_RETURN(const IntList padding,
                        Integers(x_.size() - 1, 2 * std::ssize(window)));
    for (size_t i = 0; i < window.size(); ++i) {
      window[i].padding_low = padding[2 * i];
      window[i].padding_high = padding[2 * i + 1];
    }
    return absl::OkStatus();
  }

  Result Convolution() const {
    Window window = op_.Get(attr::kWindow);
    XL_RETURN_IF_ERROR(SetPadding(window));
    AttributeMap attributes =
        AttributeMap().Set(attr::kWindow, std::move(window));
    for (const AttributeId* id : std::initializer_list<const AttributeId*>{
             &attr::kDimLabels, &attr::kFeatureGroupCount,
             &attr::kBatchGroupCount, &attr::kOperandPrecision})
      attributes.CopyFrom(op_.attributes(), *id);
    FitWindowToKernel(x_[1]->shape(), attributes);
    XL_ASSIGN_OR_RETURN(
        const HloInstruction* inferred,
        b_.Finish(b_.Op(kConvolution, x_.first(2), attributes)));
    return b_.Op(kConvolution,
                 inferred->shape().WithElementType(op_.element_type()),
                 x_.first(2), attributes);
  }

  // (inputs, initial values, sizes, strides, base dilations, window dilations,
  // padding)
  Result ReduceWindow() const {
    Window window(x_[0]->shape().rank());
    const size_t arrays = x_.size() - 5;
    for (size_t operand = arrays;
         const auto field :
         {&WindowDimension::size, &WindowDimension::stride,
          &WindowDimension::base_dilation, &WindowDimension::window_dilation}) {
      XL_ASSIGN_OR_RETURN(const IntList values,
                          Integers(operand++, std::ssize(window)));
      for (size_t i = 0; i < window.size(); ++i) window[i].*field = values[i];
    }
    XL_RETURN_IF_ERROR(SetPadding(window));
    return b_.Op(kReduceWindow, x_.first(arrays),
                 AttributeMap().Set(attr::kWindow, std::move(window)),
                 op_.called_computations());
  }

  const HloInstruction& op_;
  InstructionSpan x_;
  Builder& b_;
  CallSettings settings_;
};

}  // namespace

bool IsDynamicOperation(const HloInstruction& op) {
  if (op.opcode() != kCustomCall) return false;
  const std::string& target = op.Get(attr::kCustomCallTarget);
  return target.starts_with(kDynamicCallPrefix) ||
         target == kShapeAssertionTarget || CountShapeOperands(op) > 0;
}

absl::StatusOr<HloInstruction*> BuildStaticOperation(const HloInstruction& op,
                                                     InstructionSpan operands,
                                                     Builder& b) {
  return StaticForm(op, operands, b).Build();
}

}  // namespace xla_lite
