#include "stablehlo/importer.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "stablehlo/entry_attributes.h"
#include "stablehlo/import_operation.h"
#include "stablehlo/operations.h"
#include "stablehlo/settings.h"
#include "stablehlo/shardings.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/lone_collectives.h"

namespace xla_lite::stablehlo {

// A region of MLIR may use the values around it, and a computation of HLO has
// only its parameters. So a constant is repeated inside, and other values are
// passed in: to a branch as its operand, and to a loop as further parts of its
// state.
//
//   %r = while(%i = %zero) cond { %i < %n } do { %i + %one }
//     =>  r = get-tuple-element(while(tuple(zero, n))), index=0
namespace {

using enum HloOpcode;
using Instructions = std::vector<HloInstruction*>;
using Result = absl::StatusOr<HloInstruction*>;
using Values = std::vector<ValueId>;

bool Is(const Operation& op, std::string_view name) {
  return op.spec != nullptr && op.spec->name == name;
}

std::string_view TextOf(const Attribute* x) {
  return x == nullptr ? std::string_view() : x->text;
}

// A name that HLO text can spell.
std::string Identifier(std::string_view name) {
  std::string out(name.substr(0, 200));
  std::ranges::replace_if(
      out,
      [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-'; },
      '_');
  return !out.empty() && (absl::ascii_isalpha(out[0]) || out[0] == '_')
             ? out
             : "_" + out;
}

// JAX writes "type:"("name"(call sites...)), and the innermost file is where
// the user's line is.
OpMetadata MetadataOf(const Attribute* place) {
  constexpr int kMaxSteps = 64;
  OpMetadata metadata;
  for (int step = 0; place != nullptr && step < kMaxSteps; ++step) {
    if (place->kind == Attribute::Kind::kFilePlace) {
      metadata.source_file = place->text;
      metadata.source_line = place->integer;
      metadata.source_column = place->column;
      break;
    }
    if (metadata.op_name.empty() && !place->text.ends_with(':'))
      metadata.op_name = place->text;
    place = place->items.empty() ? nullptr : place->items[0];
  }
  return metadata;
}

// JAX gives each argument of a function its name as its place.
std::string NameOf(const Attribute* place) {
  const OpMetadata metadata = MetadataOf(place);
  return metadata.op_name.empty() || !metadata.source_file.empty()
             ? ""
             : Identifier(metadata.op_name);
}

bool IsRepeatable(const HloInstruction& x, int depth = 3) {
  constexpr int64_t kMaxBytes = 256;
  if (x.opcode() == kConstant) return x.shape().ByteSize() <= kMaxBytes;
  const bool is_cheap = x.opcode() == kBroadcast || x.opcode() == kConvert ||
                        x.opcode() == kReshape;
  return is_cheap && depth > 0 && IsRepeatable(*x.operand(0), depth - 1);
}

HloInstruction* Repeat(const HloInstruction& x, HloComputation& into) {
  if (x.operand_count() == 0) return into.AddCopyOf(x, {});
  return into.AddCopyOf(x, {Repeat(*x.operand(0), into)});
}

template <typename Visit>
void ForEachOperation(const Region& region, const Visit& visit) {
  for (const Operation& op : region.operations) {
    visit(op);
    for (const Region& inner : op.regions) ForEachOperation(inner, visit);
  }
}

std::vector<std::string_view> CalleesOf(const Operation& op) {
  if (Is(op, "func.call")) return {TextOf(op.Get("callee"))};
  if (Is(op, "composite") && WrappedOperation(op) == nullptr)
    return {TextOf(op.Get("decomposition"))};
  std::vector<std::string_view> names;
  if (Is(op, "custom_call")) {
    for (const Attribute* name : ItemsOf(op.Get("called_computations")))
      names.emplace_back(name->text);
  }
  return names;
}

class Importer {
 public:
  Importer(const Program& program, std::shared_ptr<const SourceFile> file)
      : program_(program),
        file_(std::move(file)),
        values_(program.value_count) {}

  absl::StatusOr<std::unique_ptr<HloModule>> Run() && {
    static const auto* const bare = new Operation;
    const Operation* outer = bare;
    const Region* body = &program_.top;
    while (body->operations.size() == 1 &&
           Is(body->operations[0], "builtin.module") &&
           !body->operations[0].regions.empty()) {
      outer = &body->operations[0];
      body = &outer->regions[0];
    }
    const Operation* main = nullptr;
    for (const Operation& op : body->operations) {
      if (Is(op, "sdy.mesh")) {
        shardings_.AddMesh(op);
        continue;
      }
      if (!Is(op, "func.func"))
        return op.spec == nullptr ? Unknown(op)
                                  : At(op, Invalid({"expected only functions "
                                                    "and meshes in a module"}));
      const std::string_view name = TextOf(op.Get("sym_name"));
      if (!functions_.emplace(name, Function{&op}).second)
        return At(op,
                  Invalid({"@", absl::CHexEscape(name), " is defined twice"}));
      if (name == "main" ||
          (main == nullptr && TextOf(op.Get("sym_visibility")) != "private"))
        main = &op;
    }
    if (main == nullptr)
      return absl::InvalidArgumentError(
          FormatError(*file_, {}, "the module has no public function"));
    module_ = std::make_unique<HloModule>(Identifier(
        outer->Get("sym_name") == nullptr ? "main"
                                          : TextOf(outer->Get("sym_name"))));
    module_->set_source(file_);
    XL_ASSIGN_OR_RETURN(HloComputation * entry, ImportFunctions(*main));
    module_->set_entry(entry);
    XL_RETURN_IF_ERROR(
        At(*main, ApplyEntryAttributes(*outer, *main, shardings_, *module_)));
    if (has_symbolic_sizes_) SetHasSymbolicSizes(*module_, true);
    return std::move(module_);
  }

 private:
  struct Function {
    const Operation* op;
    bool is_started = false;
    HloComputation* computation = nullptr;
  };

  // How a region's computation takes its values, and gives its results.
  enum class Form : uint8_t {
    kPlain,   // A parameter for each argument, and then for each value passed.
    kTupled,  // One tuple of those.
    kLoopBody,  // The same, and it returns the passed values too.
  };

  // Says where an error is, unless that has been done.
  absl::Status At(const Operation& op, const absl::Status& status) {
    if (status.ok() || std::exchange(is_placed_, true)) return status;
    std::string message = absl::StrCat(
        file_->text.empty() ? absl::StrCat("at byte ", op.offset, ": ") : "",
        op.name, ": ", status.message());
    return {status.code(), FormatError(*file_, op.location, message) +
                               SourceNote(MetadataOf(op.place))};
  }

  absl::Status Unknown(const Operation& op) {
    std::string message = "the operation is not supported";
    if (op.name.starts_with("vhlo."))
      absl::StrAppend(&message, "; the file is from ", program_.producer,
                      ", and this xla_lite knows StableHLO up to ",
                      absl::StrJoin(kNewestVersion, "."));
    return At(op, absl::UnimplementedError(message));
  }

  absl::StatusOr<Shape> ShapeOf(const Attribute& type) {
    if (type.kind == Attribute::Kind::kUnsupported)
      return absl::UnimplementedError(
          absl::StrCat(absl::CHexEscape(type.text), " is not supported"));
    XL_REQUIRE(type.kind == Attribute::Kind::kType,
               "expected the type of a value");
    has_symbolic_sizes_ |= type.shape.IsUnbounded();
    return type.shape;
  }

  // Callees first, and without recursion, since calls may go deeper than a
  // stack.
  absl::StatusOr<HloComputation*> ImportFunctions(const Operation& main) {
    Function* first = &functions_.at(TextOf(main.Get("sym_name")));
    std::vector<std::pair<Function*, bool>> stack = {{first, false}};
    while (!stack.empty()) {
      const auto [function, has_callees] = stack.back();
      stack.pop_back();
      const Operation& op = *function->op;
      if (function->computation != nullptr) continue;
      if (op.regions.empty() || op.regions[0].operations.empty())
        return At(op, Invalid({"@", Identifier(TextOf(op.Get("sym_name"))),
                               " is declared but not defined"}));
      if (has_callees) {
        XL_ASSIGN_OR_RETURN(function->computation,
                            ImportRegion(op, op.regions[0],
                                         Identifier(TextOf(op.Get("sym_name"))),
                                         Form::kPlain, {}));
        continue;
      }
      function->is_started = true;
      stack.emplace_back(function, true);
      absl::Status status;
      ForEachOperation(op.regions[0], [&](const Operation& caller) {
        for (const std::string_view name : CalleesOf(caller)) {
          const auto found = functions_.find(name);
          if (found == functions_.end()) {
            status.Update(At(caller, Invalid({"there is no function @",
                                              absl::CHexEscape(name)})));
          } else if (found->second.is_started &&
                     found->second.computation == nullptr) {
            status.Update(At(caller, Invalid({"@", absl::CHexEscape(name),
                                              " calls itself"})));
          } else {
            stack.emplace_back(&found->second, false);
          }
        }
      });
      XL_RETURN_IF_ERROR(status);
    }
    return first->computation;
  }

  // The values from outside that these regions use, and that are worth passing.
  Values ValuesToPass(absl::Span<const Region> regions) const {
    Values used;
    for (const Region& region : regions) {
      ForEachOperation(region, [&](const Operation& op) {
        for (const ValueId value : op.operands) {
          if (value < region.first_value && values_[value] != nullptr &&
              !IsRepeatable(*values_[value]))
            used.push_back(value);
        }
      });
    }
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    return used;
  }

  Instructions With(Instructions operands, const Values& passed) const {
    for (const ValueId value : passed) operands.push_back(values_[value]);
    return operands;
  }

  absl::StatusOr<Instructions> OperandsOf(const Operation& op,
                                          HloComputation& computation) const {
    Instructions operands;
    operands.reserve(op.operands.size());
    for (const ValueId value : op.operands) {
      HloInstruction* x = values_[value];
      if (x == nullptr || (x->parent() != &computation && !IsRepeatable(*x)))
        return absl::UnimplementedError(
            "it uses a value from outside its region, where only a constant "
            "may be");
      operands.push_back(x->parent() == &computation ? x
                                                     : Repeat(*x, computation));
    }
    return operands;
  }

  absl::StatusOr<HloComputation*> ImportRegion(const Operation& owner,
                                               const Region& region,
                                               std::string_view name, Form form,
                                               const Values& passed) {
    if (region.operations.empty() || !Is(region.operations.back(), "return"))
      return At(owner, Invalid({"a region does not end with a return"}));
    HloComputation* computation = module_->AddComputation(name);
    computation->set_location(owner.location);
    Builder b(computation);
    std::vector<Shape> shapes;
    for (const Attribute* type : region.argument_types) {
      const absl::StatusOr<Shape> shape = ShapeOf(*type);
      XL_RETURN_IF_ERROR(At(owner, shape.status()));
      shapes.push_back(*shape);
    }
    const size_t own = shapes.size();
    const Instructions outside = With({}, passed);
    for (const HloInstruction* x : outside)
      shapes.push_back(x->shape().WithoutLayouts());
    HloInstruction* tuple =
        form == Form::kPlain ? nullptr : b.Parameter(Shape::Tuple(shapes));
    for (size_t i = 0; i < shapes.size(); ++i) {
      HloInstruction* x =
          tuple == nullptr
              ? b.Parameter(shapes[i],
                            i < own ? NameOf(region.argument_places[i]) : "")
              : b.GetTupleElement(tuple, static_cast<int64_t>(i));
      Stamp(x, x->id(), owner.location,
            i < own ? region.argument_places[i] : nullptr);
      values_[i < own ? region.first_value + i : passed[i - own]] = x;
    }
    for (const Operation& op :
         absl::MakeSpan(region.operations).first(region.operations.size() - 1))
      XL_RETURN_IF_ERROR(At(op, ImportStep(op, b)));

    const Operation& last = region.operations.back();
    absl::StatusOr<Instructions> results = OperandsOf(last, *computation);
    XL_RETURN_IF_ERROR(At(last, results.status()));
    if (form == Form::kLoopBody) results = With(*std::move(results), passed);
    const bool is_bare = results->size() == 1 && form != Form::kLoopBody;
    computation->set_root(is_bare ? results->front() : b.Tuple(*results));
    XL_RETURN_IF_ERROR(At(last, b.status()));
    if (!is_bare) computation->root()->set_location(last.location);
    for (size_t i = 0; i < passed.size(); ++i) values_[passed[i]] = outside[i];
    return computation;
  }

  // Gives a place to `x` and to all behind it that is newer than `older`.
  void Stamp(HloInstruction* x, int64_t older, SourceLocation location,
             const Attribute* place) {
    const auto [known, is_new] = metadata_.try_emplace(place);
    if (OpMetadata metadata;
        is_new && (metadata = MetadataOf(place)) != OpMetadata())
      known->second.Set(attr::kMetadata, std::move(metadata));
    for (Instructions stack = {x}; !stack.empty();) {
      x = stack.back();
      stack.pop_back();
      x->set_location(location);
      x->mutable_attributes().CopyFrom(known->second, attr::kMetadata);
      for (HloInstruction* operand : x->operands()) {
        if (operand->id() > older && operand->uses()[0].user == x)
          stack.push_back(operand);
      }
    }
  }

  absl::Status ImportStep(const Operation& op, Builder& b) {
    if (op.spec == nullptr) return Unknown(op);
    std::vector<Shape> shapes;
    for (const Attribute* type : op.result_types) {
      XL_ASSIGN_OR_RETURN(shapes.emplace_back(), ShapeOf(*type));
    }
    ReadyOperation ready = {
        op, {}, shapes.size() == 1 ? shapes[0] : Shape::Tuple(shapes)};
    XL_ASSIGN_OR_RETURN(ready.operands, OperandsOf(op, *b.computation()));
    for (const std::string_view name : CalleesOf(op))
      ready.called.push_back(functions_.at(name).computation);
    const Shape declared = ready.shape;
    const int64_t older = module_->last_instruction_id();
    XL_ASSIGN_OR_RETURN(HloInstruction * value, Build(std::move(ready), b));
    XL_RETURN_IF_ERROR(b.status());
    if (declared.IsStatic() && value->shape().IsStatic())
      XL_RETURN_IF_ERROR(
          RequireShape({"the result"}, value->shape(), declared));
    if (value->id() > older) {
      Stamp(value, older, op.location, op.place);
      XL_RETURN_IF_ERROR(Annotate(op, *value));
    }
    for (int64_t i = 0; i < std::ssize(shapes); ++i) {
      HloInstruction* result =
          shapes.size() == 1 ? value
          : value->opcode() == kTuple && i < value->operand_count()
              ? value->operand(i)
              : b.GetTupleElement(value, i);
      XL_RETURN_IF_ERROR(b.status());
      if (result->id() > value->id()) result->InheritProvenance(*value);
      values_[op.first_result + i] = result;
    }
    if (shapes.size() != 1 && value->opcode() == kTuple && value->id() > older)
      b.computation()->RemoveInstruction(value);
    return absl::OkStatus();
  }

  // A collective may have become several, or have its result converted.
  static void SetGroups(HloInstruction& x, const ReplicaGroups& groups) {
    if (IsCollective(x.opcode())) return x.Set(attr::kReplicaGroups, groups);
    for (HloInstruction* operand :
         InstructionSpan(x.operands())
             .subspan(0, x.opcode() == kTuple ? x.operand_count() : 1))
      SetGroups(*operand, groups);
  }

  absl::Status Annotate(const Operation& op, HloInstruction& x) const {
    if (const Attribute* given = op.Get("mhlo.frontend_attributes"))
      AddFrontendAttributes(*given, x.mutable_attributes());
    if (const Attribute* groups = op.Get("replica_groups");
        FieldOf(groups, "mesh") != nullptr && op.spec->opcode &&
        IsCollective(*op.spec->opcode)) {
      XL_ASSIGN_OR_RETURN(const ReplicaGroups read,
                          shardings_.ReadGroups(*groups));
      SetGroups(x, read);
    }
    for (const std::string_view name :
         {"mhlo.sharding", "sdy.sharding", "sharding", "out_sharding"}) {
      const Attribute* given = op.Get(name);
      if (given == nullptr ||
          (x.opcode() == kTuple && op.result_types.size() != 1))
        continue;
      const Attribute* several = given->Get("shardings");
      Sharding all = {Sharding::Kind::kTuple};
      for (const Attribute* one : several != nullptr
                                      ? ItemsOf(several)
                                      : absl::MakeConstSpan(&given, 1)) {
        XL_ASSIGN_OR_RETURN(all.elements.emplace_back(), shardings_.Read(*one));
      }
      if (all.elements.size() == 1 &&
          (several == nullptr || !x.shape().IsTuple())) {
        x.Set(attr::kSharding, all.elements[0]);
      } else if (!all.elements.empty() &&
                 all.elements[0].kind == Sharding::Kind::kMaximal) {
        x.Set(attr::kSharding, all.elements[0]);
      } else if (all.elements.size() == x.shape().Leaves().size()) {
        x.Set(attr::kSharding, std::move(all));
      }
    }
    return absl::OkStatus();
  }

  Result Build(ReadyOperation ready, Builder& b) {
    const Operation& op = ready.op;
    const std::string_view name = op.spec->name;
    if (name == "while") return While(ready, b);
    if (op.spec->opcode == kConditional) return Conditional(ready, b);
    if (name == "sdy.manual_computation") return Manual(std::move(ready), b);
    if (name == "func.call" || (name == "composite" && !ready.called.empty()))
      return Call(ready, b);
    if (name == "sdy.named_computation" || name == "async_start")
      return CallRegion(op, ready.operands, b);
    XL_REQUIRE(name != "return" && name != "func.func" &&
                   name != "builtin.module" && name != "sdy.mesh",
               "it is out of place");
    for (const Region& region : op.regions) {
      XL_ASSIGN_OR_RETURN(
          ready.called.emplace_back(),
          ImportRegion(op, region, Identifier(name), Form::kPlain, {}));
    }
    return ImportOperation(std::move(ready), b);
  }

  static Result Call(const ReadyOperation& ready, Builder& b) {
    AttributeMap attributes;
    if (const Operation& op = ready.op; Is(op, "composite")) {
      const Attribute* settings = op.Get("composite_attributes");
      const Attribute* version = op.Get("version");
      attributes.Set(attr::kIsComposite, true)
          .Set(attr::kFrontendAttributes,
               {{"composite.attributes",
                 settings == nullptr ? "{}" : PrintAttribute(*settings)},
                {"composite.name", std::string(TextOf(op.Get("name")))},
                {"composite.version",
                 absl::StrCat(version == nullptr ? 0 : version->integer)}});
    }
    return b.Finish(BuildDeclared(b, kCall, ready.shape, ready.operands,
                                  std::move(attributes), ready.called));
  }

  Result CallRegion(const Operation& op, const Instructions& operands,
                    Builder& b) {
    XL_REQUIRE(op.regions.size() == 1, "expected one region");
    const Values passed = ValuesToPass(op.regions);
    XL_ASSIGN_OR_RETURN(
        HloComputation * body,
        ImportRegion(op, op.regions[0], Identifier(op.spec->name), Form::kPlain,
                     passed));
    return b.Finish(b.Call(
        body,
        With(op.regions[0].argument_types.empty() ? Instructions() : operands,
             passed)));
  }

  Result While(const ReadyOperation& ready, Builder& b) {
    const Operation& op = ready.op;
    XL_REQUIRE(op.regions.size() == 2, "expected two regions");
    const Values passed = ValuesToPass(op.regions);
    XL_ASSIGN_OR_RETURN(
        HloComputation * condition,
        ImportRegion(op, op.regions[0], "condition", Form::kTupled, passed));
    XL_ASSIGN_OR_RETURN(
        HloComputation * body,
        ImportRegion(op, op.regions[1], "body", Form::kLoopBody, passed));
    HloInstruction* loop = BuildDeclared(
        b, kWhile, body->parameter(0)->shape(),
        {b.Tuple(With(ready.operands, passed))}, {}, {body, condition});
    if (passed.empty() && ready.operands.size() != 1) return b.Finish(loop);
    Instructions results;
    for (int64_t i = 0; i < std::ssize(ready.operands); ++i)
      results.push_back(b.GetTupleElement(loop, i));
    return b.Finish(results.size() == 1 ? results[0] : b.Tuple(results));
  }

  Result Conditional(const ReadyOperation& ready, Builder& b) {
    Instructions operands = ready.operands;
    XL_REQUIRE(operands.size() == 1, "expected one operand");
    std::vector<HloComputation*> branches;
    for (const Region& region : ready.op.regions) {
      const Values passed = ValuesToPass({&region, 1});
      XL_ASSIGN_OR_RETURN(
          branches.emplace_back(),
          ImportRegion(ready.op, region, "branch", Form::kTupled, passed));
      operands.push_back(b.Tuple(With({}, passed)));
    }
    return b.Finish(
        BuildDeclared(b, kConditional, ready.shape, operands, {}, branches));
  }

  // The body has each device's own part of the arrays, along the manual axes.
  // As in XLA, a custom call marks each crossing. Its sharding is that of the
  // whole array, with those axes listed as manual.
  Result Manual(ReadyOperation ready, Builder& b) {
    const Operation& op = ready.op;
    const auto in = ItemsOf(FieldOf(op.Get("in_shardings"), "shardings")),
               out = ItemsOf(FieldOf(op.Get("out_shardings"), "shardings"));
    XL_REQUIRE(op.regions.size() == 1 && in.size() == ready.operands.size() &&
                   in.size() == op.regions[0].argument_types.size() &&
                   out.size() == op.result_types.size(),
               "expected a region, and a sharding for each operand and result");
    const auto cross = [&](HloInstruction* x, std::string_view target,
                           const Attribute& type,
                           const Attribute& given) -> Result {
      XL_ASSIGN_OR_RETURN(const Shape shape, ShapeOf(type));
      if (!shape.IsArray()) return x;
      XL_ASSIGN_OR_RETURN(Sharding sharding,
                          shardings_.ReadManual(given, op.Get("manual_axes")));
      return b.Finish(
          b.Op(kCustomCall, shape, {x},
               AttributeMap()
                   .Set(attr::kCustomCallTarget, std::string(target))
                   .Set(attr::kSharding, std::move(sharding))));
    };
    for (size_t i = 0; i < in.size(); ++i) {
      XL_ASSIGN_OR_RETURN(ready.operands[i],
                          cross(ready.operands[i], "SPMDFullToShardShape",
                                *op.regions[0].argument_types[i], *in[i]));
    }
    XL_ASSIGN_OR_RETURN(HloInstruction * call,
                        CallRegion(op, ready.operands, b));
    // With no array that crosses, there is no mesh, and all must be manual.
    std::optional<Sharding> inside = Sharding{Sharding::Kind::kManual};
    if (!in.empty() || !out.empty()) {
      XL_ASSIGN_OR_RETURN(const Sharding crossing,
                          shardings_.ReadManual(*(in.empty() ? out : in)[0],
                                                op.Get("manual_axes")));
      inside = ShardingReader::OfManualBody(crossing);
    }
    if (inside) call->Set(attr::kSharding, *std::move(inside));
    Instructions results;
    for (int64_t i = 0; i < std::ssize(out); ++i) {
      XL_ASSIGN_OR_RETURN(
          results.emplace_back(),
          cross(out.size() == 1 ? call : b.GetTupleElement(call, i),
                "SPMDShardToFullShape", *op.result_types[i], *out[i]));
    }
    return b.Finish(results.size() == 1 ? results[0] : b.Tuple(results));
  }

  const Program& program_;
  std::shared_ptr<const SourceFile> file_;
  std::unique_ptr<HloModule> module_;
  ShardingReader shardings_;
  absl::flat_hash_map<std::string_view, Function> functions_;
  Instructions values_;
  absl::flat_hash_map<const Attribute*, AttributeMap> metadata_;  // By place.
  bool is_placed_ = false;
  bool has_symbolic_sizes_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HloModule>> Import(
    const Program& program, std::shared_ptr<const SourceFile> file) {
  return Importer(program, std::move(file)).Run();
}

}  // namespace xla_lite::stablehlo
