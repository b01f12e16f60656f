#include "pjrt/program.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pjrt/adapt_module.h"
#include "pjrt/array.h"
#include "pjrt/client.h"
#include "pjrt/errors.h"
#include "pjrt/profiler.h"
#include "pjrt/wire.h"
#include "service/load.h"
#include "service/module_file.h"
#include "stablehlo/stablehlo.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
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
XLA_LITE_RECORD(pjrt::Port, shape, memory_kind, is_donated);
XLA_LITE_RECORD(pjrt::StoredProgram, saved_executable, options, parameters,
                results, fingerprint, layouts);
}  // namespace xla_lite

namespace xla_lite::pjrt {

namespace {

// Fields of CompileOptionsProto, of its ExecutableBuildOptionsProto, and of
// that one's DeviceAssignmentProto.
enum OptionField : uint8_t {
  kBuildOptions = 3,
  kIsPortable = 4,
  kOverrides = 7
};
enum BuildField : uint8_t { kReplicas = 4, kPartitions = 5, kAssignment = 9 };
enum AssignmentField : uint8_t { kComputations = 3, kDeviceIds = 1 };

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
  const std::string_view build = FieldOf(options, kBuildOptions).bytes;
  const uint64_t devices =
      std::max<uint64_t>(FieldOf(build, kReplicas).integer, 1) *
      std::max<uint64_t>(FieldOf(build, kPartitions).integer, 1);
  if (devices > 1)
    return absl::UnimplementedError(
        absl::StrCat("the program spans ", devices,
                     " devices, and xla_lite runs programs on one"));
  if (FieldOf(options, kIsPortable).integer != 0) return absl::OkStatus();
  IntList ids;
  wire::Reader reader;
  for (const wire::Stored& stored :
       FieldsOf(FieldOf(FieldOf(build, kAssignment).bytes, kComputations).bytes,
                kDeviceIds))
    reader.Field(stored, ids);
  const int64_t id = ids.empty() ? 0 : ids[0];
  XL_REQUIRE(id >= 0 && id < std::ssize(program.client->devices),
             "the program is for device ", id, ", which does not exist");
  program.device = program.client->devices[id];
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

absl::StatusOr<std::shared_ptr<const Executable>> ForProfile(
    CompiledProgram& program) {
  const std::lock_guard lock(program.mutex);
  if (program.for_profile == nullptr) {
    XL_ASSIGN_OR_RETURN(program.for_profile,
                        program.client->service.Compile(
                            CloneModule(*program.module),
                            {.profile = true, .quick_compile = true}));
  }
  return program.for_profile;
}

}  // namespace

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
  FindPorts(*module, *program);
  XL_RETURN_IF_ERROR(AdaptModule(*module));
  program->module = CloneModule(*module);
  XL_ASSIGN_OR_RETURN(
      program->executable,
      args.client->service.Compile(std::move(module), {.quick_compile = true}));
  program->calls_out = !NamedTargets(*program->module).empty();
  args.result = new LoadedProgram{program};
  return absl::OkStatus();
}

absl::Status SerializeProgram(Get<LoadedProgram, OwnedBytes>& args) {
  const CompiledProgram& program = *args.self->program;
  StoredProgram stored = {"", program.options, program.parameters,
                          program.results, program.fingerprint};
  XL_ASSIGN_OR_RETURN(stored.saved_executable,
                      program.client->service.Save(CloneModule(*program.module),
                                                   {.quick_compile = true}));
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
                      args.client->service.Load(stored.saved_executable));
  program->calls_out = !NamedTargets(*program->module).empty();
  args.result = new LoadedProgram{program};
  return absl::OkStatus();
}

absl::Status Execute(ExecuteArgs& args) {
  CompiledProgram& program = *args.self->program;
  DeviceHandle* device = args.device != nullptr ? args.device : program.device;
  XL_REQUIRE(!args.self->is_deleted, "the executable has been deleted");
  XL_REQUIRE(args.device_count == 1 && device != nullptr,
             "expected arguments for one device, and for a portable executable "
             "that device");
  XL_REQUIRE(args.argument_count == program.parameters.size(),
             "Execution supplied ", args.argument_count,
             " buffers but compiled program expected ",
             program.parameters.size(), " buffers");
  const absl::Span<Array* const> given(
      args.argument_count == 0 ? nullptr : args.arguments[0],
      args.argument_count);
  std::vector<Buffer> arguments;
  std::vector<Event> after;
  arguments.reserve(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    const Shape& wanted = program.parameters[i].shape;
    if (wanted.IsToken()) {
      after.push_back(given[i]->ready);
      continue;
    }
    XL_REQUIRE(given[i]->shape == wanted, "argument ", i, " must be ",
               wanted.ToString(), ", but is ", given[i]->shape.ToString());
    XL_ASSIGN_OR_RETURN(arguments.emplace_back(), given[i]->Share());
  }
  const ExecuteOptions& options = *args.options;
  for (size_t i = 0; i < given.size(); ++i) {
    if (program.parameters[i].is_donated &&
        std::ranges::count(*options.kept_arguments, static_cast<int64_t>(i)) ==
            0)
      given[i]->Delete();
  }

  // What the run points to, if it needs anything.
  struct Extras {
    ExecuteContext context;
    Profile profile;
  };
  std::shared_ptr<Extras> extras;
  std::shared_ptr<const Executable> executable = program.executable;
  RunContext context;
  const ExecuteContext* from_caller =
      Has(options, options.context) ? options.context : nullptr;
  // Python's callbacks come in the context, and expect the state of the thread
  // that called.
  const bool is_synchronous =
      from_caller != nullptr && !from_caller->data.empty() && program.calls_out;
  const bool is_traced = IsTracing();
  if (program.calls_out || is_traced) {
    extras = std::make_shared<Extras>(
        from_caller != nullptr ? *from_caller : ExecuteContext());
    static std::atomic<int64_t> runs = 0;
    extras->context.device = device->id;
    extras->context.run_id = ++runs;
    context = {.user_data = &extras->context,
               .profile = is_traced ? &extras->profile : nullptr};
  }
  if (is_traced) {
    XL_ASSIGN_OR_RETURN(executable, ForProfile(program));
  }
  XL_ASSIGN_OR_RETURN(
      Device::Launch launch,
      device->queue.Run(
          std::move(executable), std::move(arguments), context,
          std::move(after),
          is_synchronous ? Device::RunOn::kCaller : Device::RunOn::kEither));
  if (extras != nullptr) {
    launch.done.OnFinish([extras, is_traced,
                          name = program.module->name()](const absl::Status&) {
      if (is_traced) Trace(name, extras->context.device, extras->profile);
    });
  }
  if (is_synchronous) XL_RETURN_IF_ERROR(launch.done.Wait());

  auto next = launch.results.begin();
  for (size_t i = 0; i < program.results.size(); ++i) {
    const Port& port = program.results[i];
    args.results[0][i] = new Array(
        port.shape, device->memories[port.memory_kind],
        port.shape.IsToken() ? Buffer() : std::move(*next++), launch.done);
  }
  if (args.done != nullptr) args.done[0] = new EventHandle{launch.done};
  return absl::OkStatus();
}

}  // namespace xla_lite::pjrt
