#include "tools/runner/run.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "service/module_file.h"
#include "service/service.h"
#include "tools/common/inputs.h"
#include "tools/runner/arguments.h"
#include "tools/runner/devices.h"
#include "tools/runner/options.h"
#include "tools/runner/profile_report.h"
#include "tools/runner/report.h"
#include "verifier/verifier.h"
#include "xla_lite/backend/compile_options.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/npy/array_files.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/profile.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/memory_capacity.h"

namespace xla_lite {

namespace {

using Arrays = std::vector<Literal>;
using Clock = std::chrono::steady_clock;

double MillisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start)
      .count();
}

// Standard output is left to an output file that goes there.
absl::Status Print(std::string_view text, const RunnerOptions& options) {
  if (options.is_quiet || options.output == "-" || options.report == "-" ||
      options.trace == "-")
    return absl::OkStatus();
  return WriteFile("-", text);
}

absl::StatusOr<std::unique_ptr<HloModule>> Load(const std::string& path,
                                                const RunnerOptions& options) {
  XL_ASSIGN_OR_RETURN(const std::string contents, ReadFile(path));
  XL_ASSIGN_OR_RETURN(std::unique_ptr<HloModule> module,
                      ParseModuleFile(contents, path, options.input_format));
  XL_RETURN_IF_ERROR(VerifyModule(*module));
  return module;
}

absl::Status FillElidedConstants(HloModule& module, uint64_t seed) {
  std::vector<HloInstruction*> elided;
  std::vector<Shape> shapes;
  for (const HloComputation* computation : module.Computations()) {
    for (HloInstruction* constant : computation->Instructions()) {
      if (constant->opcode() != HloOpcode::kConstant ||
          constant->Has(attr::kLiteral) ||
          constant->Has(attr::kFirstElementOnly)) {
        continue;
      }
      elided.push_back(constant);
      shapes.push_back(constant->shape());
    }
  }
  XL_RETURN_IF_ERROR(CheckFitsInMemory("filling in the constants",
                                       {Shape::Tuple(shapes).ByteSize()}));
  for (HloInstruction* constant : elided) {
    XL_ASSIGN_OR_RETURN(Arrays values,
                        RandomInputs({constant->shape()}, {.seed = ++seed}));
    constant->Set(attr::kLiteral, std::move(values[0]));
  }
  return absl::OkStatus();
}

// A module that is compiled for one platform.
struct Program {
  std::shared_ptr<const Executable> executable;
  Measurements measurements;
  std::optional<Profile> profile;
  std::map<int, Parallelism> by_cores;
};

absl::StatusOr<Program> Compile(const Service& service,
                                std::unique_ptr<HloModule> module,
                                const CompileOptions& options) {
  const Clock::time_point start = Clock::now();
  auto executable = service.Compile(std::move(module), options);
  const double compile_ms = MillisecondsSince(start);
  if (absl::IsFailedPrecondition(executable.status())) {
    return absl::FailedPreconditionError(
        absl::StrCat(executable.status().message(),
                     "\nnote: --random_elided_constants runs it with random "
                     "values instead"));
  }
  XL_RETURN_IF_ERROR(executable.status());
  Program program = {*executable,
                     {compile_ms, {}, (*executable)->temp_bytes()}};
  if (options.platform == Platform::kGpuSimulator)
    program.measurements.kernels.emplace();
  return program;
}

absl::StatusOr<Program> LoadSaved(const Service& service,
                                  const std::string& path) {
  XL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  const Clock::time_point start = Clock::now();
  XL_ASSIGN_OR_RETURN(const auto executable, service.Load(bytes));
  Program program = {executable,
                     {MillisecondsSince(start), {}, executable->temp_bytes()}};
  if (!executable->kernel_reports().empty())
    program.measurements.kernels.emplace();
  return program;
}

// An array that passes through a file is also held as that file, and as its
// member. Temporaries of GPU kernels are in the device's memory.
absl::Status CheckMemory(const Executable& executable,
                         const RunnerOptions& options) {
  const int64_t inputs = Shape::Tuple(executable.parameter_shapes()).ByteSize();
  const int64_t results = executable.result_shape().ByteSize();
  const bool keeps_results = !options.output.empty() ||
                             !options.expected.empty() ||
                             options.reference_platform;
  const int64_t copies = std::max(options.inputs.empty() ? 0 : inputs,
                                  keeps_results ? results : 0);
  return CheckFitsInMemory(
      "running the module",
      {inputs, results, copies, copies,
       executable.kernel_reports().empty() ? executable.temp_bytes() : 0});
}

absl::StatusOr<Arrays> Run(Program& program, const Arrays& inputs,
                           int64_t iterations, bool profile = false,
                           bool predict = false) {
  std::vector<const void*> input_buffers;
  for (const Literal& input : inputs) input_buffers.push_back(input.data());
  Arrays results;
  std::vector<void*> result_buffers;
  for (const Shape& shape : program.executable->result_shape().Leaves()) {
    if (!shape.IsArray()) continue;
    XL_ASSIGN_OR_RETURN(results.emplace_back(), Literal::Zeros(shape));
    result_buffers.push_back(results.back().mutable_data());
  }
  for (int64_t i = 0; i < iterations; ++i) {
    const Clock::time_point start = Clock::now();
    XL_RETURN_IF_ERROR(
        program.executable->RunOnBuffers(input_buffers, result_buffers));
    program.measurements.run_ms.push_back(MillisecondsSince(start));
    if (Measurements& m = program.measurements; i == 0 && m.kernels) {
      m.kernels = program.executable->kernel_reports();
      if (const auto& memory = program.executable->memory()) {
        m.launches = memory->counters().launches;
        m.library_calls = memory->counters().library_calls;
        m.library_bytes = memory->counters().library_bytes;
      }
    }
  }
  if (profile) {
    // One more run, with caches as warm as the others left them.
    XL_ASSIGN_OR_RETURN(program.profile, program.executable->RunProfiled(
                                             input_buffers, result_buffers));
  }
  for (const int cores :
       predict ? std::vector{1, 16, 64} : std::vector<int>()) {
    // A disturbance only ever lengthens a task, and a long task decides its
    // loop's time.
    constexpr int kTries = 3;
    for (int i = 0; i < kTries; ++i) {
      XL_ASSIGN_OR_RETURN(
          const Parallelism run,
          program.executable->RunAsIfOn(cores, input_buffers, result_buffers));
      Parallelism& best = program.by_cores[cores];
      if (i == 0 || run.predicted_seconds < best.predicted_seconds) best = run;
    }
  }
  return results;
}

absl::Status Show(const Arrays& inputs, const Arrays& results,
                  const Measurements& measurements,
                  const RunnerOptions& options) {
  if (!options.output.empty()) {
    XL_RETURN_IF_ERROR(WriteArrays(options.output, results));
  }
  if (!options.report.empty()) {
    XL_RETURN_IF_ERROR(
        WriteFile(options.report, MeasurementsToJson(measurements)));
  }
  std::string text;
  if (options.print_literals) text = FormatArrays("input", inputs, true);
  if (options.print_literals || options.output.empty()) {
    text += FormatArrays("result", results, options.print_literals);
  }
  return Print(text + FormatMeasurements(measurements), options);
}

// `source` says where `expected` came from.
absl::Status Compare(const Arrays& expected, const Arrays& results,
                     std::string_view source, const ErrorBounds& bounds,
                     const RunnerOptions& options) {
  std::string differences, errors;
  for (size_t i = 0; i < results.size(); ++i) {
    const absl::Status same = CompareLiterals(expected[i], results[i], bounds);
    if (const PrimitiveType type = results[i].shape().element_type();
        IsFloat(ComponentType(type)) &&
        expected[i].shape().Compatible(results[i].shape())) {
      absl::StrAppendFormat(&errors, "result %d: largest relative error %.2g\n",
                            i, LargestRelativeError(expected[i], results[i]));
    }
    if (!same.ok()) {
      absl::StrAppend(&differences, "\nresult ", i, ": ", same.message());
    }
  }
  XL_RETURN_IF_ERROR(Print(errors, options));
  if (differences.empty()) {
    return Print(absl::StrCat("matches ", source, "\n"), options);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("the result differs from ", source, differences));
}

// Results may replace the inputs, as in a loop over a program's state, and a
// saved executable may replace itself, since it carries its module.
absl::Status CheckNothingIsOverwritten(const std::string& module,
                                       const RunnerOptions& options) {
  const std::pair<std::string_view, const std::string&> written[] = {
      {"--output", options.output},
      {"--output_literals_file", options.output_literals},
      {"--report", options.report},
      {"--trace", options.trace},
      {"--save", options.save}};
  for (const auto& [flag, path] : written) {
    std::vector<std::string> kept = RejoinPaths(options.expected);
    if (flag != "--save" || !HasExtension(module, ".xlx"))
      kept.push_back(module);
    if (flag != "--output_literals_file" && !options.input_literals.empty())
      kept.push_back(options.input_literals);
    if (flag != "--output")
      std::ranges::copy(RejoinPaths(options.inputs), std::back_inserter(kept));
    for (const std::string& file : kept) {
      if (!IsSameFile(path, file)) continue;
      return absl::InvalidArgumentError(absl::StrCat(
          flag, " would overwrite ", file, ", which this run reads"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunModule(const Service& service, const std::string& path,
                       RunnerOptions options) {
  XL_RETURN_IF_ERROR(CheckNothingIsOverwritten(path, options));
  XL_ASSIGN_OR_RETURN(std::unique_ptr<HloModule> module, Load(path, options));
  if (options.random_elided_constants) {
    XL_RETURN_IF_ERROR(FillElidedConstants(*module, options.seed));
  }
  XL_ASSIGN_OR_RETURN(std::optional<Arrays> read,
                      SpecializeToInputs(*module, options.inputs));
  XL_ASSIGN_OR_RETURN(const RunnerDevices devices,
                      RunnerDevices::Prepare(*module, options));
  if (options.save != "-") XL_RETURN_IF_ERROR(Print(devices.report(), options));
  if (!options.save.empty()) {
    XL_ASSIGN_OR_RETURN(const std::string saved,
                        service.Save(std::move(module), options.compile));
    return WriteFile(options.save, saved);
  }
  const UserSignature of_module(*module->entry());
  ErrorBounds bounds = options.bounds;
  bounds.computed_in = NarrowestRoundedType(*module);
  std::unique_ptr<HloModule> copy =
      options.reference_platform ? CloneModule(*module) : nullptr;

  XL_ASSIGN_OR_RETURN(
      Program program,
      options.use_saved_code && HasExtension(path, ".xlx")
          ? LoadSaved(service, path)
          : Compile(service, std::move(module), options.compile));
  XL_ASSIGN_OR_RETURN(program.executable,
                      devices.OnWholeArrays(program.executable));
  const UserSignature signature =
      devices.SignatureOf(*program.executable, of_module);
  XL_RETURN_IF_ERROR(CheckMemory(*program.executable, options));
  XL_ASSIGN_OR_RETURN(const Arrays inputs,
                      read ? *std::move(read) : signature.Arguments(options));
  XL_ASSIGN_OR_RETURN(const Arrays padded, signature.ToExecutable(inputs));
  XL_ASSIGN_OR_RETURN(Arrays results,
                      Run(program, padded, options.iterations,
                          options.compile.profile, options.print_profile));
  XL_ASSIGN_OR_RETURN(results, signature.FromExecutable(results));
  const auto write_literals = [&](const Arrays* reference) {
    return options.output_literals.empty()
               ? absl::OkStatus()
               : signature.WriteLiterals(options.output_literals, inputs,
                                         results, reference);
  };
  XL_RETURN_IF_ERROR(write_literals(nullptr));
  XL_RETURN_IF_ERROR(Show(inputs, results, program.measurements, options));

  if (options.print_profile) {
    XL_RETURN_IF_ERROR(Print(
        FormatProfile(*program.profile) + FormatPrediction(program.by_cores),
        options));
  }
  if (!options.trace.empty()) {
    XL_RETURN_IF_ERROR(
        WriteFile(options.trace, ProfileToTrace(*program.profile)));
  }

  if (!options.expected.empty()) {
    XL_ASSIGN_OR_RETURN(const Arrays expected,
                        signature.ReadResults(options.expected));
    XL_RETURN_IF_ERROR(
        Compare(expected, results, "the expected arrays", bounds, options));
  }
  if (!options.reference_platform) return absl::OkStatus();
  // The reference gets none of the options whose effect it is to check.
  XL_ASSIGN_OR_RETURN(Program reference,
                      Compile(service, std::move(copy),
                              {.platform = *options.reference_platform}));
  XL_ASSIGN_OR_RETURN(reference.executable,
                      devices.OnWholeArrays(reference.executable));
  XL_RETURN_IF_ERROR(CheckMemory(*reference.executable, options));
  XL_ASSIGN_OR_RETURN(Arrays expected, Run(reference, padded, 1));
  XL_ASSIGN_OR_RETURN(expected, signature.FromExecutable(expected));
  XL_RETURN_IF_ERROR(write_literals(&expected));
  return Compare(expected, results, PlatformName(*options.reference_platform),
                 bounds, options);
}

}  // namespace xla_lite
