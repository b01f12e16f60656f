#include "stablehlo/shardy_in_hlo.h"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "stablehlo/program.h"
#include "stablehlo/settings.h"
#include "stablehlo/shardings.h"
#include "stablehlo/text_attributes.h"
#include "stablehlo/text_cursor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::stablehlo {
namespace {

using enum HloOpcode;

class Reader {
 public:
  absl::Status AddMeshes(const std::string& text) {
    XL_ASSIGN_OR_RETURN(const Attribute* meshes, Parse(text));
    for (const auto& [name, mesh] : meshes->fields)
      shardings_.AddMesh(name, mesh);
    return absl::OkStatus();
  }

  absl::Status Rewrite(HloInstruction& op) {
    const std::string& target = op.Get(attr::kCustomCallTarget);
    if (target == "xla.sdy.GlobalToLocalShape")
      return Cross(op, "xla.sdy.in_shardings", "SPMDFullToShardShape");
    if (target == "xla.sdy.LocalToGlobalShape")
      return Cross(op, "xla.sdy.out_shardings", "SPMDShardToFullShape");
    // What crosses says otherwise, if anything does.
    if (IsManualBody(op) && !op.Has(attr::kSharding))
      op.Set(attr::kSharding, {Sharding::Kind::kManual});
    if (op.FindFrontendAttribute("xla.sdy.sharding") == nullptr)
      return absl::OkStatus();
    XL_ASSIGN_OR_RETURN(const std::vector<Sharding> all,
                        ShardingsOf(op, "xla.sdy.sharding"));
    if (all.size() == 1 &&
        (op.shape().IsArray() || all[0].kind == Sharding::Kind::kMaximal))
      op.Set(attr::kSharding, all[0]);
    return absl::OkStatus();
  }

 private:
  static bool IsManualBody(const HloInstruction& op) {
    return op.opcode() == kCall &&
           op.callee()->name().starts_with("xla.sdy.manual_computation_body");
  }

  absl::StatusOr<const Attribute*> Parse(const std::string& text) {
    TextCursor in(texts_.emplace_back("an attribute of Shardy's", text));
    const Attribute* read = AttributeReader(in, program_).Read();
    XL_RETURN_IF_ERROR(in.status());
    return read;
  }

  absl::StatusOr<std::vector<Sharding>> ShardingsOf(const HloInstruction& op,
                                                    std::string_view key) {
    const std::string* text = op.FindFrontendAttribute(key);
    XL_REQUIRE(text != nullptr, "it lacks the frontend attribute ", key);
    XL_ASSIGN_OR_RETURN(const Attribute* given, Parse(*text));
    const Attribute* manual = nullptr;
    if (const std::string* axes =
            op.FindFrontendAttribute("xla.sdy.manual_axes")) {
      XL_ASSIGN_OR_RETURN(manual, Parse(*axes));
    }
    const Attribute* several = given->Get("shardings");
    std::vector<Sharding> all;
    for (const Attribute* one : several != nullptr
                                    ? ItemsOf(several)
                                    : absl::MakeConstSpan(&given, 1)) {
      XL_ASSIGN_OR_RETURN(all.emplace_back(),
                          shardings_.ReadManual(*one, manual));
    }
    return all;
  }

  // The body is the call that reads `op`, or that it reads, directly or by
  // element.
  static void MarkBody(HloInstruction& op, bool is_entry,
                       const Sharding& crossing) {
    const auto next = [&](const HloInstruction& x) {
      return is_entry ? x.Users() : x.operands();
    };
    for (HloInstruction* near : next(op)) {
      for (HloInstruction* call : near->opcode() == kGetTupleElement
                                      ? next(*near)
                                      : std::vector{near}) {
        if (IsManualBody(*call))
          call->Set(attr::kSharding,
                    ShardingReader::OfManualBody(crossing).value_or(
                        Sharding{Sharding::Kind::kUnknown}));
      }
    }
  }

  absl::Status Cross(HloInstruction& op, std::string_view key,
                     std::string_view target) {
    XL_ASSIGN_OR_RETURN(const std::vector<Sharding> all, ShardingsOf(op, key));
    const std::vector<Shape> shapes = op.shape().Leaves();
    XL_REQUIRE(!all.empty() && all.size() == shapes.size() &&
                   std::ssize(all) == op.operand_count(),
               "expected a sharding and a result for each operand");
    MarkBody(op, key == "xla.sdy.in_shardings", all[0]);
    Builder b(op);
    std::vector<HloInstruction*> values = op.operands();
    for (size_t i = 0; i < values.size(); ++i) {
      if (!shapes[i].IsArray()) continue;
      values[i] = b.Op(kCustomCall, shapes[i], {values[i]},
                       AttributeMap()
                           .Set(attr::kCustomCallTarget, std::string(target))
                           .Set(attr::kSharding, all[i]));
    }
    XL_ASSIGN_OR_RETURN(
        HloInstruction * result,
        b.Finish(op.shape().IsTuple() ? b.Tuple(values) : values[0]));
    XL_REQUIRE(result->shape().Compatible(op.shape()),
               "its operands are not the arrays of its result");
    op.ReplaceAllUsesWith(result);
    op.parent()->RemoveInstruction(&op);
    return absl::OkStatus();
  }

  std::deque<SourceFile> texts_;  // The attributes refer to these.
  Program program_;
  ShardingReader shardings_;
};

}  // namespace

absl::Status ReadShardyInHlo(HloModule& module) {
  const FrontendAttributes& attributes =
      module.attributes().Get(attr::kFrontendAttributes);
  const auto meshes = std::ranges::find(attributes, "xla.sdy.meshes",
                                        &FrontendAttributes::value_type::first);
  Reader reader;
  if (meshes != attributes.end())
    XL_RETURN_IF_ERROR(reader.AddMeshes(meshes->second));
  for (HloComputation* computation : module.Computations()) {
    for (HloInstruction* op : computation->PostOrder()) {
      if (const absl::Status status = reader.Rewrite(*op); !status.ok())
        return ErrorAt(*op, status.message());
    }
    computation->SetOrder(computation->PostOrder());
  }
  return absl::OkStatus();
}

}  // namespace xla_lite::stablehlo
