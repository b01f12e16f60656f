#include "stablehlo/import_operation.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "stablehlo/hlo_attributes.h"
#include "stablehlo/operations.h"
#include "stablehlo/settings.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite::stablehlo {
namespace {

using enum HloOpcode;
using Instructions = std::vector<HloInstruction*>;
using Result = absl::StatusOr<HloInstruction*>;

class OperationImporter {
 public:
  OperationImporter(ReadyOperation ready, Builder& b)
      : op_(ready.op),
        x_(std::move(ready.operands)),
        shape_(std::move(ready.shape)),
        called_(std::move(ready.called)),
        in_(op_),
        b_(b) {}

  Result Import() {
    const OperationSpec* wrapped = WrappedOperation(op_);
    const Result result = Dispatch(wrapped != nullptr ? *wrapped : *op_.spec);
    XL_RETURN_IF_ERROR(in_.status());
    XL_RETURN_IF_ERROR(result.status());
    XL_RETURN_IF_ERROR(b_.status());
    return result;
  }

 private:
  Result Dispatch(const OperationSpec& spec) {
    std::string_view name = spec.name;
    if (spec.opcode) return OfOpcode(*spec.opcode, name);
    XL_REQUIRE(!x_.empty(), "it has no operands");
    if (name == "builtin.unrealized_conversion_cast" || name == "async_done" ||
        name == "sdy.propagation_barrier")
      return x_[0];
    if (name == "sdy.sharding_group") {
      const Sharding alike = {.kind = Sharding::Kind::kUnknown,
                              .group = Sharding::Group::kShardAs,
                              .group_id = in_.Integer("group_id")};
      b_.Op(kCustomCall, x_[0]->shape(), {x_[0]},
            AttributeMap()
                .Set(attr::kCustomCallTarget, "Sharding")
                .Set(attr::kSharding, alike));
      return b_.Tuple({});
    }
    // The importer gives it its sharding. One of Shardy's collectives changes
    // nothing else.
    if (name.starts_with("sdy.")) return Call("Sharding");
    XL_RETURN_IF_ERROR(RequireArrays());
    if (absl::ConsumePrefix(&name, "chlo.")) return Chlo(name);
    if (name == "broadcast") {
      const int64_t added = std::ssize(in_.Integers("broadcast_sizes"));
      IntList dimensions = Sequence(Rank());
      for (int64_t& dimension : dimensions) dimension += added;
      return b_.Op(kBroadcast, shape_, x_,
                   AttributeMap().Set(attr::kDimensions, dimensions));
    }
    if (name.starts_with("dynamic_") || name == "real_dynamic_slice")
      return Dynamic(name);
    return absl::UnimplementedError("it is deprecated, and not supported");
  }

  absl::Status RequireArrays() const {
    for (const HloInstruction* x : x_)
      XL_REQUIRE(x->shape().IsArray(), "expected tensors, got ", x->shape());
    return absl::OkStatus();
  }

  int64_t Rank() const { return x_.empty() ? 0 : x_[0]->shape().rank(); }
  AttributeMap AttributesOf(HloOpcode opcode) {
    return HloAttributes(opcode, in_, Rank());
  }

  HloInstruction* Build(HloOpcode opcode, AttributeMap attributes) {
    return BuildDeclared(b_, opcode, shape_, x_, std::move(attributes),
                         called_);
  }

  Result OfOpcode(HloOpcode opcode, std::string_view name) {
    switch (opcode) {
      case kConstant:
        return Constant();
      case kCustomCall:
        return CustomCall();
      case kOptBarrier:
        return BuildDeclared(b_, kOptBarrier, shape_,
                             {x_.size() == 1 ? x_[0] : b_.Tuple(x_)});
      case kSend:
      case kOutfeed:
        return Outward(opcode);
      case kRecv:
      case kInfeed:
        return Inward(opcode);
      case kAfterAll:
      case kGetTupleElement:
      case kTuple:
        return Build(opcode, AttributesOf(opcode));
      default:
        XL_RETURN_IF_ERROR(RequireArrays());
    }
    AttributeMap attributes = AttributesOf(opcode);
    switch (opcode) {
      case kBroadcast:
        XL_REQUIRE(x_.size() == 1 && shape_.IsArray(),
                   "expected one operand and one result");
        if (x_[0]->shape().IsUnbounded() && shape_.IsStatic()) {
          x_.push_back(b_.Constant(Literal::Array<int64_t>(
              PrimitiveType::kS64, {shape_.rank()}, shape_.dimensions())));
          return Dynamic("dynamic_broadcast_in_dim");
        }
        return BroadcastInDimensions(b_, x_[0], shape_,
                                     in_.Integers("broadcast_dimensions"));
      case kClamp:
      case kSelect:
        for (HloInstruction*& x : x_) {
          if (x->shape().IsScalar() && shape_.IsArray() && shape_.IsStatic())
            x = b_.Broadcast(x, shape_.dimensions());
        }
        break;
      case kConvolution:
        if (x_.size() > 1) FitWindowToKernel(x_[1]->shape(), attributes);
        break;
      case kDot:
        if (name == "dot")
          attributes.Set(attr::kLhsContractingDims, {Rank() - 1})
              .Set(attr::kRhsContractingDims, {0});
        if (x_.size() > 2) opcode = kDotGeneral;
        break;
      case kRng:
        XL_REQUIRE(x_.size() == 3 && shape_.IsStatic(),
                   "expected three operands and a static result");
        x_.pop_back();
        break;
      case kAllToAll:
        return AllToAll(attributes);
      case kScan:
        attributes.Set(attr::kNumCarries, Carries());
        break;
      case kAllReduce:
      case kReduce:
      case kReduceScatter:
      case kReduceWindow:
      case kScatter:
      case kSelectAndScatter:
        Promote(opcode);
        break;
      default:
        break;
    }
    return Build(opcode, std::move(attributes));
  }

  Result Constant() {
    const Attribute* value = in_.Required("value");
    XL_RETURN_IF_ERROR(in_.status());
    XL_REQUIRE(value->kind == Attribute::Kind::kDense &&
                   value->shape.IsArray() && value->shape.IsStatic(),
               "its value is not a static tensor");
    if (!value->values)
      return b_.computation()->AddInstruction(kConstant, value->shape);
    HloInstruction* constant = b_.Constant(*value->values);
    return value->values->shape().IsScalar()
               ? b_.Broadcast(constant, value->shape.dimensions())
               : constant;
  }

  // A reducer may be of wider types than its operands. Those come round in the
  // order of its parameters.
  void Promote(HloOpcode opcode) {
    if (called_.empty() || called_.back()->parameter_count() < 2) return;
    const HloComputation& reducer = *called_.back();
    const int64_t count = reducer.parameter_count() / 2;
    int64_t next = 0;
    for (int64_t i = 0; i < std::ssize(x_); ++i) {
      if (opcode == kScatter ? i == count
                             : opcode == kSelectAndScatter && i == 0)
        continue;
      const Shape& wanted = reducer.parameter(next++ % count)->shape();
      if (wanted.IsScalar() && wanted.element_type() != x_[i]->element_type())
        x_[i] = BuildDeclared(
            b_, kConvert, x_[i]->shape().WithElementType(wanted.element_type()),
            {x_[i]});
    }
  }

  // The body sees an input without the scanned dimension, and a carry as it is.
  int64_t Carries() const {
    if (called_.empty() || called_[0]->parameter_count() != std::ssize(x_))
      return 0;
    int64_t carries = 0;
    for (int64_t i = 0; i < std::ssize(x_); ++i)
      carries +=
          x_[i]->shape().rank() == called_[0]->parameter(i)->shape().rank();
    return carries;
  }

  // HLO's exchanges whole operands, so each array is cut up first and joined
  // afterwards.
  Result AllToAll(const AttributeMap& attributes) {
    const int64_t split = in_.Integer("split_dimension"),
                  count = in_.Integer("split_count"),
                  joined = in_.Integer("concat_dimension");
    Instructions results;
    for (HloInstruction* x : x_) {
      const Shape& shape = x->shape();
      XL_REQUIRE(split >= 0 && split < shape.rank() && count > 0 &&
                     count <= (1 << 16) && shape.IsStatic() &&
                     shape.dimension(split) % count == 0,
                 "cannot split dimension ", split, " of ", shape, " into ",
                 count);
      const int64_t size = shape.dimension(split) / count;
      Instructions parts;
      for (int64_t i = 0; i < count; ++i)
        parts.push_back(
            b_.SliceInDimension(x, split, {i * size, (i + 1) * size}));
      HloInstruction* exchanged = b_.Op(kAllToAll, parts, attributes);
      for (int64_t i = 0; i < count; ++i)
        parts[i] = b_.GetTupleElement(exchanged, i);
      results.push_back(b_.Concatenate(parts, joined));
    }
    return results.size() == 1 ? results[0] : b_.Tuple(results);
  }

  // (values..., token) -> token
  Result Outward(HloOpcode opcode) {
    XL_REQUIRE(!x_.empty(), "it has no token");
    const InstructionSpan values = InstructionSpan(x_).first(x_.size() - 1);
    HloInstruction* data =
        values.size() == 1 && opcode == kSend ? values[0] : b_.Tuple(values);
    XL_RETURN_IF_ERROR(b_.status());
    AttributeMap attributes = AttributesOf(opcode);
    if (opcode == kOutfeed)
      return b_.Op(kOutfeed, {data, x_.back()},
                   attributes.Set(attr::kOutfeedShape, data->shape()));
    return b_.Op(kSendDone,
                 {WithPairs(b_.Op(kSend, {data, x_.back()}, attributes))},
                 attributes);
  }

  // token -> (values..., token)
  Result Inward(HloOpcode opcode) {
    std::vector<Shape> values = shape_.IsTuple()
                                    ? std::vector(shape_.tuple_shapes().begin(),
                                                  shape_.tuple_shapes().end())
                                    : std::vector{shape_};
    XL_REQUIRE(!values.empty() && values.back().IsToken(),
               "its last result is not a token");
    values.pop_back();
    const bool is_bare = values.size() == 1 && opcode == kRecv;
    const Shape data = is_bare ? values[0] : Shape::Tuple(values);
    const AttributeMap attributes = AttributesOf(opcode);
    HloInstruction* pair =
        opcode == kInfeed
            ? b_.Op(kInfeed, Shape::Tuple({data, Shape::Token()}), x_,
                    attributes)
            : b_.Op(kRecvDone,
                    {WithPairs(b_.Op(
                        kRecv,
                        Shape::Tuple({data, Shape::Scalar(PrimitiveType::kU32),
                                      Shape::Token()}),
                        x_, attributes))},
                    attributes);
    if (is_bare) return pair;
    Instructions results;
    for (int64_t i = 0; i < std::ssize(values); ++i)
      results.push_back(b_.GetTupleElement(b_.GetTupleElement(pair, 0), i));
    results.push_back(b_.GetTupleElement(pair, 1));
    return values.empty() ? results[0] : b_.Tuple(results);
  }

  // Where XLA keeps who sends to whom.
  HloInstruction* WithPairs(HloInstruction* transfer) {
    std::vector<std::string> pairs;
    for (const IntList& pair : in_.Rows("source_target_pairs"))
      pairs.push_back(absl::StrCat("{", absl::StrJoin(pair, ","), "}"));
    if (transfer != nullptr && !pairs.empty())
      transfer->Set(attr::kFrontendAttributes,
                    {{"_xla_send_recv_source_target_pairs",
                      absl::StrCat("{", absl::StrJoin(pairs, ","), "}")}});
    return transfer;
  }

  HloInstruction* Call(std::string_view target, AttributeMap attributes = {}) {
    return Build(kCustomCall,
                 attributes.Set(attr::kCustomCallTarget, std::string(target)));
  }

  Result Dynamic(std::string_view name) {
    AttributeMap attributes;
    if (name == "dynamic_conv") attributes = AttributesOf(kConvolution);
    std::vector<std::string> settings;
    for (const std::string_view key :
         {"broadcast_dimensions", "offset_dims", "collapsed_slice_dims",
          "operand_batching_dims", "start_indices_batching_dims",
          "start_index_map"}) {
      if (const IntList list = in_.Integers(key); !list.empty())
        settings.push_back(
            absl::StrCat(key, " = [", absl::StrJoin(list, ", "), "]"));
    }
    for (const std::string_view key : {"iota_dimension", "index_vector_dim"}) {
      if (const int64_t value = in_.Integer(key, 0); value != 0)
        settings.push_back(absl::StrCat(key, " = ", value));
    }
    if (!settings.empty())
      attributes.Set(attr::kBackendConfig,
                     absl::StrCat("{", absl::StrJoin(settings, ", "), "}"));
    return Call(absl::StrCat(kDynamicCallPrefix, name), std::move(attributes));
  }

  Result CustomCall() {
    const std::string target = in_.String("call_target_name");
    AttributeMap attributes;
    if (in_.Flag("has_side_effect"))
      attributes.Set(attr::kCustomCallHasSideEffect, true);
    int64_t version = in_.Integer("api_version", 1);
    XL_REQUIRE(version >= 0 && version <= 4, "its api_version is unknown");
    const Attribute* config = in_.Optional("mhlo.backend_config");
    if (config == nullptr)
      config = in_.Optional(target == kShapeAssertionTarget ? "error_message"
                                                            : "backend_config");
    if (config != nullptr && config->kind == Attribute::Kind::kRecord) {
      version = static_cast<int64_t>(CustomCallApiVersion::kTypedFfi);
      attributes.Set(attr::kBackendConfig, PrintAttribute(*config));
    } else if (config != nullptr && !config->text.empty()) {
      attributes.Set(attr::kBackendConfig, config->text);
    } else if (target == "stablehlo.dynamic_rng_bit_generator") {
      attributes.Set(
          attr::kBackendConfig,
          absl::StrCat(
              "{rng_algorithm = ",
              static_cast<int>(
                  AttributesOf(kRngBitGenerator).Get(attr::kRandomAlgorithm)),
              "}"));
    }
    attributes.Set(attr::kApiVersion,
                   static_cast<CustomCallApiVersion>(version));
    if (const size_t count = in_.Integers("indices_of_shape_operands").size();
        count > 0)
      attributes.Set(
          attr::kFrontendAttributes,
          {{std::string(kShapeOperandsAttribute), absl::StrCat(count)}});
    // JAX gives a future, which this call may take, the layout of a scalar.
    if (target != "control_dep") XL_RETURN_IF_ERROR(SetLayouts(attributes));
    std::vector<OutputOperandAlias> aliases;
    constexpr std::string_view kAliases = "output_operand_aliases";
    for (const Attribute* alias : ItemsOf(in_.Optional(kAliases)))
      aliases.push_back(
          {in_.Integers(alias->Get("output_tuple_indices"), kAliases),
           in_.Integer(alias->Get("operand_index"), kAliases),
           in_.Integers(alias->Get("operand_tuple_indices"), kAliases)});
    if (!aliases.empty())
      attributes.Set(attr::kOutputToOperandAliasing, std::move(aliases));
    return Call(target, std::move(attributes));
  }

  absl::Status SetLayouts(AttributeMap& attributes) {
    const auto apply = [&](std::string_view name,
                           std::vector<Shape>& shapes) -> absl::Status {
      const auto layouts = ItemsOf(in_.Optional(name));
      XL_REQUIRE(layouts.size() == shapes.size(), "its ", name, " has ",
                 layouts.size(), " entries, not ", shapes.size());
      for (size_t i = 0; i < shapes.size(); ++i) {
        IntList order = in_.Integers(layouts[i], name);
        if (!shapes[i].IsArray()) continue;
        XL_REQUIRE(
            std::ssize(order) == shapes[i].rank() && IsPermutation(order),
            "its ", name, " gives ", order, " for ", shapes[i]);
        shapes[i].set_layout({std::move(order)});
      }
      return absl::OkStatus();
    };
    // VHLO has two empty lists where there are no layouts.
    if (ItemsOf(in_.Optional("operand_layouts")).empty() &&
        ItemsOf(in_.Optional("result_layouts")).empty())
      return absl::OkStatus();
    std::vector<Shape> operands, results = {shape_};
    for (const HloInstruction* x : x_)
      operands.push_back(x->shape().WithoutLayouts());
    if (shape_.IsTuple())
      results.assign(shape_.tuple_shapes().begin(),
                     shape_.tuple_shapes().end());
    XL_RETURN_IF_ERROR(apply("operand_layouts", operands));
    XL_RETURN_IF_ERROR(apply("result_layouts", results));
    attributes.Set(attr::kOperandLayoutConstraints, std::move(operands));
    shape_ = shape_.IsTuple() ? Shape::Tuple(std::move(results)) : results[0];
    return absl::OkStatus();
  }

  Result Chlo(std::string_view name) {
    XL_REQUIRE(shape_.IsArray(), "expected one result");
    HloInstruction* x = x_[0];
    if (name.starts_with("broadcast_")) return Broadcasting();
    if (name == "square") return BuildDeclared(b_, kMultiply, shape_, {x, x});
    if (name == "conj") {
      if (!IsComplex(x->element_type())) return x;
      HloInstruction* real = b_.Unary(kReal, x);
      return b_.Binary(kComplex, real, b_.Unary(kNegate, b_.Unary(kImag, x)));
    }
    if (name == "constant_like") {
      const Attribute* value = in_.Required("value");
      XL_RETURN_IF_ERROR(in_.status());
      XL_REQUIRE(shape_.IsStatic() && value->shape.IsScalar(),
                 "expected a number and a static result");
      return value->kind == Attribute::Kind::kFloat
                 ? b_.Splat(shape_, value->real)
                 : b_.Broadcast(
                       b_.IntegerScalar(shape_.element_type(), value->integer),
                       shape_.dimensions());
    }
    // xla_lite/semantics/library_calls defines the rest.
    return Call(absl::StrCat("chlo.", name));
  }

  // As NumPy does it, unless `broadcast_dimensions` says where the smaller
  // operand goes.
  Result Broadcasting() {
    XL_REQUIRE(shape_.IsStatic(), "expected a static result");
    const IntList given = in_.Integers("broadcast_dimensions");
    for (HloInstruction*& x : x_) {
      const int64_t missing = shape_.rank() - x->shape().rank();
      IntList dimensions = Sequence(x->shape().rank());
      for (int64_t& dimension : dimensions) dimension += missing;
      XL_ASSIGN_OR_RETURN(
          x, BroadcastInDimensions(
                 b_, x, shape_.WithElementType(x->element_type()),
                 missing > 0 && !given.empty() ? given : dimensions));
    }
    const std::string_view name =
        absl::StripPrefix(op_.name, "chlo.broadcast_");
    const OperationSpec* spec = FindOperation(absl::StrCat("mhlo.", name)).spec;
    if (spec == nullptr || spec->name.starts_with("chlo.broadcast_") ||
        (spec->opcode && !IsElementwise(*spec->opcode)))
      return absl::UnimplementedError("it is not supported");
    return Dispatch(*spec);
  }

  const Operation& op_;
  Instructions x_;
  Shape shape_;
  std::vector<HloComputation*> called_;
  Settings in_;
  Builder& b_;
};

}  // namespace

const OperationSpec* WrappedOperation(const Operation& op) {
  const bool is_composite = op.spec->name == "composite";
  const Attribute* name = is_composite ? op.Get("name")
                          : op.spec->opcode == kCustomCall
                              ? op.Get("call_target_name")
                              : nullptr;
  if (name == nullptr ||
      !(name->text.starts_with("chlo.") || name->text.starts_with("mhlo.")) ||
      op.result_types.empty())
    return nullptr;
  const OperationSpec* spec = FindOperation(name->text).spec;
  if (spec == nullptr || !spec->opcode ||
      (!spec->name.starts_with("chlo.") && spec->opcode != kTan))
    return nullptr;
  // Decompositions take more care over complex numbers near the cuts, and a
  // scan's has its body.
  return is_composite &&
                 (IsComplex(op.result_types[0]->shape.element_type()) ||
                  !(IsElementwise(*spec->opcode) || spec->opcode == kTopk))
             ? nullptr
             : spec;
}

HloInstruction* BuildDeclared(Builder& b, HloOpcode opcode, const Shape& shape,
                              InstructionSpan operands, AttributeMap attributes,
                              ComputationSpan called) {
  if (!b.status().ok()) return nullptr;
  const bool is_symbolic =
      shape.IsUnbounded() ||
      std::ranges::any_of(operands, [](const HloInstruction* x) {
        return x->shape().IsUnbounded();
      });
  return is_symbolic
             ? b.computation()->AddInstruction(opcode, shape, operands,
                                               std::move(attributes), called)
             : b.Op(opcode, shape, operands, std::move(attributes), called);
}

absl::StatusOr<HloInstruction*> ImportOperation(ReadyOperation operation,
                                                Builder& b) {
  return OperationImporter(std::move(operation), b).Import();
}

}  // namespace xla_lite::stablehlo
