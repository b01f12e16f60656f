#include "pjrt/descriptions.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pjrt/client.h"
#include "pjrt/element_types.h"
#include "pjrt/errors.h"
#include "pjrt/wire.h"
#include "xla_lite/analysis/cost.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/stages.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/support/guarded.h"

namespace xla_lite::pjrt {
namespace {

// What `make` gave when this was first asked of the program.
template <typename Make>
const auto& Answer(CompiledProgram& program, std::string_view question,
                   Make make) {
  using T = decltype(make());
  const std::lock_guard lock(program.mutex);
  std::shared_ptr<const void>& answer = program.answers[question];
  if (answer == nullptr) answer = std::make_shared<const T>(make());
  return *static_cast<const T*>(answer.get());
}

template <typename F>
auto Each(const std::vector<Port>& ports, F f) {
  std::vector<decltype(f(ports[0]))> all;
  all.reserve(ports.size());
  for (const Port& port : ports) all.push_back(f(port));
  return all;
}

Texts TextsOf(CompiledProgram& program, std::string_view question,
              const std::vector<Port>& ports,
              std::string_view (*text)(const Port&)) {
  const auto& [starts, sizes] = Answer(program, question, [&] {
    return std::pair(
        Each(ports, [&](const Port& port) { return text(port).data(); }),
        Each(ports, [&](const Port& port) { return text(port).size(); }));
  });
  return {ports.size(), starts.data(), sizes.data()};
}

Texts KindsOf(CompiledProgram& program, std::string_view question,
              const std::vector<Port>& ports) {
  return TextsOf(program, question, ports, [](const Port& port) {
    return kMemoryKinds[port.memory_kind];
  });
}

// A program that is not partitioned has none.
Texts ShardingsOf(CompiledProgram& program, std::string_view question,
                  const std::vector<Port>& ports) {
  if (ports.empty() || ports[0].sharding.empty()) return {};
  return TextsOf(program, question, ports, [](const Port& port) {
    return std::string_view(port.sharding);
  });
}

absl::Span<const LayoutText* const> LayoutsOf(CompiledProgram& program,
                                              std::string_view question,
                                              const std::vector<Port>& ports) {
  return Answer(program, question,
                [&] {
                  std::pair all(Each(ports,
                                     [](const Port& port) {
                                       return LayoutText(port.shape);
                                     }),
                                std::vector<const LayoutText*>());
                  for (const LayoutText& layout : all.first)
                    all.second.push_back(&layout);
                  return all;
                })
      .second;
}

int64_t BytesOf(absl::Span<const Shape> arrays) {
  int64_t bytes = 0;
  for (const Shape& shape : arrays) bytes += shape.ByteSize();
  return bytes;
}

// The caller reads it with its own XLA, which may be older than the opcode
// `fma`.
absl::Status SpellOutFusedMultiplyAdds(HloModule& module) {
  for (HloComputation* computation : module.Computations()) {
    for (HloInstruction* op : computation->Instructions()) {
      if (op->opcode() != HloOpcode::kFma) continue;
      Builder b(*op);
      XL_ASSIGN_OR_RETURN(
          HloInstruction * sum,
          b.Finish(b.Add(b.Multiply(op->operand(0), op->operand(1)),
                         op->operand(2))));
      computation->ReplaceInstruction(op, sum);
    }
    computation->SetOrder(computation->PostOrder());
  }
  return absl::OkStatus();
}

// An HloModuleProtoWithConfig.
absl::StatusOr<std::string> Optimized(const HloModule& source,
                                      Platform platform) {
  const std::unique_ptr<HloModule> module = CloneModule(source);
  if (DeviceCount(source) > 1) {
    // Further on, its collectives are calls that would tell a reader little.
    XL_RETURN_IF_ERROR(RunPipeline({"call-inliner{force}", "tuple-simplifier",
                                    "dce", "collective-combiner"},
                                   *module, {})
                           .status());
  } else {
    XL_ASSIGN_OR_RETURN(
        const Stage* stage,
        FindStage(platform == Platform::kCpu ? "cpu" : "gpu", "hlo"));
    XL_RETURN_IF_ERROR(stage->run(*module, {}).status());
  }
  XL_RETURN_IF_ERROR(SpellOutFusedMultiplyAdds(*module));
  XL_ASSIGN_OR_RETURN(const std::string proto, ModuleToProto(*module));
  constexpr int kProgramShape = 4, kReplicas = 4, kPartitions = 5;
  return Field(1, proto) +
         Field(2, Field(1, std::string(FieldOf(proto, kProgramShape).bytes)) +
                      Field(kReplicas,
                            source.attributes().Get(attr::kReplicaCount)) +
                      Field(kPartitions,
                            source.attributes().Get(attr::kNumPartitions)));
}

}  // namespace

absl::Status OptimizedProgram(Get<LoadedProgram, Program*>& args) {
  CompiledProgram& program = *args.self->program;
  const absl::StatusOr<std::string>& bytes = Answer(program, "optimized", [&] {
    return Guarded(
        [&] { return Optimized(*program.module, program.client->platform); });
  });
  XL_RETURN_IF_ERROR(bytes.status());
  Program& out = *args.result;
  out.format = "hlo_with_config";
  if (out.code != nullptr && out.code_size < bytes->size())
    return absl::InvalidArgumentError("the space for the program is too small");
  if (out.code != nullptr) std::ranges::copy(*bytes, out.code);
  out.code_size = bytes->size();
  return absl::OkStatus();
}

void Fingerprint(Get<LoadedProgram, Text>& args) {
  args.result = args.self->program->fingerprint;
}

void Costs(Get<LoadedProgram, Counted<NamedValue>>& args) {
  CompiledProgram& program = *args.self->program;
  args.result = Answer(program, "costs", [&] {
    const Cost cost =
        CostAnalysis(*program.module).Of(*program.module->entry());
    std::vector<NamedValue> values;
    for (const auto& [name, value] :
         {std::pair<std::string_view, double>("flops", cost.flops),
          {"transcendentals", cost.transcendentals},
          {"bytes accessed", cost.bytes}})
      values.push_back({.name = {name.data(), name.size()},
                        .type = NamedValue::Type::kFloat,
                        .real = static_cast<float>(value)});
    return values;
  });
}

void MemoryStats(MemoryStatsArgs& args) {
  const Executable& executable = *args.self->program->executable;
  MemoryUse use = {0, BytesOf(executable.argument_arrays()),
                   BytesOf(executable.result_arrays()), 0,
                   executable.temp_bytes()};
  for (const DonatedBuffer& donated : executable.donated_buffers())
    use.aliased += executable.result_arrays()[donated.result].ByteSize();
  args.on_device = use;
  if (Has(args, args.on_host)) args.on_host = {};
  if (Has(args, args.peak))
    args.peak = use.arguments + use.results - use.aliased + use.temporary;
  if (Has(args, args.total)) args.total = args.peak;
}

void DeviceAssignment(Get<LoadedProgram, OwnedBytes>& args) {
  args.result = GiveAway(AssignmentProto(args.self->program->placement));
}

void ParameterShardings(Get<LoadedProgram, Texts>& args) {
  args.result = ShardingsOf(*args.self->program, "parameter shardings",
                            args.self->program->parameters);
}

void ResultShardings(Get<LoadedProgram, Texts>& args) {
  args.result = ShardingsOf(*args.self->program, "result shardings",
                            args.self->program->results);
}

void ResultTypes(Get<LoadedProgram, List<int32_t>>& args) {
  CompiledProgram& program = *args.self->program;
  args.result = Answer(program, "types", [&] {
    return Each(program.results, [](const Port& port) {
      return PjrtNumberOf(port.shape.element_type());
    });
  });
}

void ResultSizes(Get<LoadedProgram, OutputSizes>& args) {
  CompiledProgram& program = *args.self->program;
  const auto& [sizes, ranks] = Answer(program, "sizes", [&] {
    IntList all;
    for (const Port& port : program.results)
      std::ranges::copy(port.shape.dimensions(), std::back_inserter(all));
    return std::pair(all, Each(program.results, [](const Port& port) {
                       return port.shape.dimensions().size();
                     }));
  });
  args.result = {ranks.size(), sizes.data(), ranks.data()};
}

void ParameterMemoryKinds(Get<LoadedProgram, Texts>& args) {
  args.result = KindsOf(*args.self->program, "parameter kinds",
                        args.self->program->parameters);
}

void ResultMemoryKinds(Get<LoadedProgram, Texts>& args) {
  args.result =
      KindsOf(*args.self->program, "result kinds", args.self->program->results);
}

LayoutText::LayoutText(const Shape& shape)
    : text(absl::StrCat("{", absl::StrJoin(shape.MinorToMajor(), ","), "}")) {}

void ParameterLayouts(Get<LoadedProgram, Counted<const LayoutText*>>& args) {
  args.result = LayoutsOf(*args.self->program, "parameter layouts",
                          args.self->program->parameters);
}

void ResultLayouts(Get<LoadedProgram, Counted<const LayoutText*>>& args) {
  args.result = LayoutsOf(*args.self->program, "result layouts",
                          args.self->program->results);
}

}  // namespace xla_lite::pjrt
