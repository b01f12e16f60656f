#include "pjrt/program.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pjrt/adapt_module.h"
#include "pjrt/client.h"
#include "pjrt/errors.h"
#include "pjrt/wire.h"
#include "service/load.h"
#include "service/module_file.h"
#include "stablehlo/stablehlo.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/semantics/supported.h"
#include "xla_lite/support/checksum.h"

namespace xla_lite::pjrt {

// What a framework stores. A record may grow only at its end.
struct StoredProgram {
  std::string saved_executable;
  std::string options;
  std::vector<Port> parameters;
  std::vector<Port> results;
  std::string fingerprint;
  IntList layouts;  // The order of the dimensions of each of those in turn.
};

}  // namespace xla_lite::pjrt

namespace xla_lite {
XLA_LITE_RECORD(pjrt::Port, shape, memory_kind, is_donated, sharding);
XLA_LITE_RECORD(pjrt::StoredProgram, saved_executable, options, parameters,
                results, fingerprint, layouts);
}  // namespace xla_lite

namespace xla_lite::pjrt {

namespace {

constexpr int kOverrides = 7;  // A field of CompileOptionsProto.

// XLA's options mean nothing here, but a name that is none of them is a slip.
absl::Status CheckOverrides(std::string_view options) {
  for (const wire::Stored& entry : FieldsOf(options, kOverrides)) {
    const std::string_view name = FieldOf(entry.bytes, 1).bytes;
    XL_REQUIRE(name.starts_with("xla_"), "No such compile option: '", name,
               "'");
  }
  return absl::OkStatus();
}

absl::Status TakeOptions(std::string_view options, CompiledProgram& program) {
  XL_RETURN_IF_ERROR(CheckOverrides(options));
  program.options = options;
  XL_ASSIGN_OR_RETURN(program.placement,
                      ReadPlacement(options, *program.client));
  return absl::OkStatus();
}

std::string_view FrontendAttribute(const AttributeMap& attributes,
                                   std::string_view name) {
  const FrontendAttributes& all = attributes.Get(attr::kFrontendAttributes);
  const auto found =
      std::ranges::find(all, name, &FrontendAttributes::value_type::first);
  return found == all.end() ? std::string_view() : found->second;
}

int KindNamed(std::string_view name) {
  return static_cast<int>(
      (std::ranges::find(kMemoryKinds, name) - kMemoryKinds) %
      std::ssize(kMemoryKinds));
}

Shape Canonical(const Shape& shape) {
  return shape.layout() == nullptr || shape.layout()->IsRowMajor()
             ? shape.WithoutLayouts()
             : shape;
}

void FindPorts(const HloModule& module, CompiledProgram& program) {
  const AttributeMap& attributes = module.attributes();
  const ProgramShape* layouts =
      attributes.Has(attr::kEntryComputationLayout)
          ? &attributes.Get(attr::kEntryComputationLayout)
          : nullptr;
  std::vector<bool> is_donated(module.entry()->parameter_count());
  for (const InputOutputAlias& alias : attributes.Get(attr::kInputOutputAlias))
    is_donated[alias.parameter] = true;
  for (const BufferDonor& donor : attributes.Get(attr::kBufferDonor))
    is_donated[donor.parameter] = true;
  for (int64_t i = 0; i < std::ssize(is_donated); ++i) {
    const HloInstruction& parameter = *module.entry()->parameter(i);
    const bool has_layout = layouts != nullptr && parameter.shape().IsArray();
    for (const Shape& leaf : (has_layout ? layouts->parameters[i]
                                         : parameter.shape().WithoutLayouts())
                                 .Leaves())
      program.parameters.push_back(
          {Canonical(leaf),
           KindNamed(
               FrontendAttribute(parameter.attributes(), "mhlo.memory_kind")),
           is_donated[i]});
  }
  const std::vector<std::string_view> kinds = absl::StrSplit(
      FrontendAttribute(attributes, "mhlo.result_memory_kinds"), ',');
  for (const Shape& leaf :
       (layouts != nullptr ? layouts->result
                           : module.entry()->root()->shape().WithoutLayouts())
           .Leaves())
    program.results.push_back(
        {Canonical(leaf), program.results.size() < kinds.size()
                              ? KindNamed(kinds[program.results.size()])
                              : 0});
}

absl::Status FindShardings(const HloModule& module, CompiledProgram& program) {
  if (!IsPartitioned(module)) return absl::OkStatus();
  XL_ASSIGN_OR_RETURN(const Spread spread, SpreadOf(module));
  for (size_t i = 0; i < spread.parameters.size(); ++i)
    program.parameters[i].sharding =
        ShardingProto(spread.parameters[i].sharding);
  for (size_t i = 0; i < spread.results.size(); ++i)
    program.results[i].sharding = ShardingProto(spread.results[i].sharding);
  return absl::OkStatus();
}

}  // namespace

const Service& CompiledProgram::service() const {
  return client->ServiceFor(placement.addressable.size());
}

absl::Status Compile(CompileArgs& args) {
  const std::string_view code(args.program->code, args.program->code_size),
      format = *args.program->format;
  XL_REQUIRE(format == "mlir" || format == "hlo",
             "a program's format must be mlir or hlo, not ", format);
  const auto program = std::make_shared<CompiledProgram>(args.client);
  XL_RETURN_IF_ERROR(TakeOptions(*args.options, *program));
  XL_ASSIGN_OR_RETURN(std::unique_ptr<HloModule> module,
                      format == "hlo" ? LoadModuleFromProto(code, "xla_lite")
                                      : ReadStableHlo(code, "xla_lite"));
  for (const HloInstruction* port : module->entry()->Instructions()) {
    if ((port->IsRoot() || port->opcode() == HloOpcode::kParameter) &&
        !port->shape().IsStatic())
      return UnsupportedAt(
          *port, "a program's arguments and results must have static shapes");
  }
  program->fingerprint =
      absl::StrCat(absl::Hex(std::hash<std::string_view>()(code)));
  XL_RETURN_IF_ERROR(AdaptCalls(*module));
  XL_RETURN_IF_ERROR(
      PlaceModule(*module, program->options, program->placement));
  FindPorts(*module, *program);
  XL_RETURN_IF_ERROR(FindShardings(*module, *program));
  XL_RETURN_IF_ERROR(AdaptPorts(*module));
  program->module = CloneModule(*module);
  XL_ASSIGN_OR_RETURN(program->executable,
                      program->service().Compile(
                          std::move(module), {.platform = args.client->platform,
                                              .quick_compile = true}));
  program->calls_out = !NamedTargets(*program->module).empty();
  args.result = new LoadedProgram{program};
  return absl::OkStatus();
}

absl::Status SerializeProgram(Get<LoadedProgram, OwnedBytes>& args) {
  const CompiledProgram& program = *args.self->program;
  StoredProgram stored = {"", program.options, program.parameters,
                          program.results, program.fingerprint};
  XL_ASSIGN_OR_RETURN(
      stored.saved_executable,
      program.service().Save(
          CloneModule(*program.module),
          {.platform = program.client->platform, .quick_compile = true}));
  for (const std::vector<Port>* ports :
       {&program.parameters, &program.results}) {
    for (const Port& port : *ports)
      std::ranges::copy(port.shape.MinorToMajor(),
                        std::back_inserter(stored.layouts));
  }
  args.result = GiveAway(WithChecksum(Serialize(stored)));
  return absl::OkStatus();
}

absl::Status DeserializeProgram(DeserializeArgs& args) {
  const std::optional<std::string_view> bytes = WithoutChecksum(*args.bytes);
  if (!bytes)
    return absl::DataLossError(
        "the serialized executable is damaged, or is not xla_lite's");
  XL_ASSIGN_OR_RETURN(StoredProgram stored, Deserialize<StoredProgram>(*bytes));
  IntSpan layouts = stored.layouts;
  for (std::vector<Port>* ports : {&stored.parameters, &stored.results}) {
    for (Port& port : *ports) {
      const IntSpan order = layouts.subspan(0, port.shape.rank());
      layouts.remove_prefix(order.size());
      if (Layout layout = {{order.begin(), order.end()}}; !layout.IsRowMajor())
        port.shape.set_layout(std::move(layout));
    }
  }
  const auto program = std::make_shared<CompiledProgram>(args.client);
  XL_RETURN_IF_ERROR(TakeOptions(
      Has(args, args.options) && args.options.size > 0 ? *args.options
                                                       : stored.options,
      *program));
  program->parameters = std::move(stored.parameters);
  program->results = std::move(stored.results);
  program->fingerprint = std::move(stored.fingerprint);
  XL_ASSIGN_OR_RETURN(program->module,
                      ParseModuleFile(stored.saved_executable, "xla_lite.xlx"));
  XL_ASSIGN_OR_RETURN(program->executable,
                      program->service().Load(stored.saved_executable));
  program->calls_out = !NamedTargets(*program->module).empty();
  args.result = new LoadedProgram{program};
  return absl::OkStatus();
}

}  // namespace xla_lite::pjrt
