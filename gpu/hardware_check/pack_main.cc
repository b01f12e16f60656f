// Writes the hardware check's cases, and can try them on the simulator. It runs
// where testdata/ and tools/bench/ are: in the repository, or in its runfiles.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gpu/compiler/compiler.h"
#include "gpu/hardware_check/checker.h"
#include "gpu/hardware_check/test_case.h"
#include "gpu/simulator/simulator.h"
#include "llvm/Support/JSON.h"
#include "parser/parser.h"
#include "testing/semantics_cases.h"
#include "xla_lite/backend/backend.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/cpu_count.h"
#include "xla_lite/runtime/thread_pool.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/flags.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite::gpu {

namespace {

constexpr const char* kKernelCases = "testdata/hardware_check/kernels.hlo";
constexpr const char* kFeatureCases = "testdata/hardware_check/features.hlo";
constexpr const char* kWorkloads = "tools/bench/workloads/";
// Seeded integers are below this, unless a workload says otherwise.
constexpr double kIntegerBound = 100;

struct PackOptions {
  std::string folder;
  std::string filter;
  // Keeps what the simulator needs, and what a GPU does not.
  bool simulate = false;
  bool time = false;
};

std::vector<Shape> ArrayShapes(const std::vector<Shape>& shapes) {
  std::vector<Shape> leaves = Shape::Tuple(shapes).Leaves();
  std::erase_if(leaves, [](const Shape& leaf) { return !leaf.IsArray(); });
  return leaves;
}

// Such as `floats.120`: the file, and the line of the entry's first
// instruction.
std::string SourceName(const HloModule& module) {
  const std::string& path = module.source()->name;
  const std::string file = path.substr(path.rfind('/') + 1);
  return absl::StrCat(
      file.substr(0, file.find('.')), ".",
      (*module.entry()->Instructions().begin())->location().line);
}

// Runs another executable, and notes the arguments that it was given.
class Recorder final : public Executable {
 public:
  Recorder(std::shared_ptr<const Executable> inner,
           std::vector<Literal>& arguments)
      : Executable(inner->parameter_shapes(), inner->result_shape()),
        inner_(std::move(inner)),
        arguments_(arguments) {}
  int64_t temp_bytes() const override { return inner_->temp_bytes(); }

 private:
  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext&) const override {
    for (const Shape& shape : ArrayShapes(parameter_shapes())) {
      const auto* bytes =
          static_cast<const std::byte*>(arguments[arguments_.size()]);
      XL_ASSIGN_OR_RETURN(arguments_.emplace_back(), Literal::Zeros(shape));
      std::copy_n(bytes, shape.ByteSize(), arguments_.back().mutable_data());
    }
    return inner_->RunOnBuffers(arguments, results);
  }

  std::shared_ptr<const Executable> inner_;
  std::vector<Literal>& arguments_;
};

class Packer {
 public:
  explicit Packer(PackOptions options) : options_(std::move(options)) {}

  // Returns the files' paths.
  absl::StatusOr<std::vector<std::string>> Pack() {
    XL_RETURN_IF_ERROR(MakeDirectories(options_.folder));
    XL_RETURN_IF_ERROR(PackFile(kKernelCases, "kernels."));
    XL_RETURN_IF_ERROR(PackFile(kFeatureCases, "features."));
    XL_RETURN_IF_ERROR(PackSemanticsCases());
    XL_RETURN_IF_ERROR(PackWorkloads());
    return paths_;
  }

 private:
  absl::Status PackFile(const std::string& path, std::string_view prefix) {
    XL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
    for (const InputPart& part : SplitInput(text)) {
      XL_ASSIGN_OR_RETURN(const auto module,
                          ParseModule(part.AtItsLine(), path));
      TestCase test = {.name = absl::StrCat(prefix, module->name()),
                       .is_workload = path == kFeatureCases};
      for (int64_t i = 0; i < module->entry()->parameter_count(); ++i) {
        for (const Shape& shape :
             ArrayShapes({module->entry()->parameter(i)->shape()}))
          test.scales.push_back(IsInteger(shape.element_type()) ? kIntegerBound
                                                                : 1);
      }
      XL_RETURN_IF_ERROR(Write(std::move(test), *module));
    }
    return absl::OkStatus();
  }

  // These have every operation, and the awkward values.
  absl::Status PackSemanticsCases() {
    std::deque<std::pair<TestCase, std::unique_ptr<HloModule>>> cases;
    XL_RETURN_IF_ERROR(
        CheckSemanticsCases([&](std::unique_ptr<HloModule> module)
                                -> absl::StatusOr<std::unique_ptr<Executable>> {
          auto& [test, copy] = cases.emplace_back();
          test.name = absl::StrCat("semantics.", SourceName(*module));
          copy = CloneModule(*module);
          copy->RemoveUnreachableComputations();
          XL_ASSIGN_OR_RETURN(
              auto executable,
              CompileReference(std::move(module), Platform::kInterpreter));
          return std::make_unique<Recorder>(std::move(executable),
                                            test.arguments);
        }));
    for (auto& [test, module] : cases)
      XL_RETURN_IF_ERROR(Write(std::move(test), *module));
    return absl::OkStatus();
  }

  absl::Status PackWorkloads() {
    const std::string path = absl::StrCat(kWorkloads, "workloads.json");
    const absl::Status malformed = absl::InvalidArgumentError(
        path +
        R"(: expected {NAME: {"parameters": [[TYPE, SHAPE, SCALE], ...]}})");
    XL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
    const std::optional<llvm::json::Value> json =
        llvm::expectedToOptional(llvm::json::parse(text));
    if (!json || json->getAsObject() == nullptr) return malformed;
    for (const auto& [name, value] : *json->getAsObject()) {
      const llvm::json::Object* workload = value.getAsObject();
      if (workload == nullptr || workload->getArray("parameters") == nullptr)
        return malformed;
      TestCase test = {.name = "workloads." + name.str(), .is_workload = true};
      for (const llvm::json::Value& parameter :
           *workload->getArray("parameters")) {
        const llvm::json::Array* fields = parameter.getAsArray();
        if (fields == nullptr || fields->size() != 3 ||
            !fields->back().getAsNumber())
          return malformed;
        test.scales.push_back(*fields->back().getAsNumber());
      }
      const std::string path = kWorkloads + name.str() + ".hlo";
      XL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
      XL_ASSIGN_OR_RETURN(const auto module, ParseModule(text, path));
      XL_RETURN_IF_ERROR(Write(test, *module));
      test.name = "plain." + name.str();
      XL_RETURN_IF_ERROR(Write(std::move(test), *module));
    }
    return absl::OkStatus();
  }

  absl::Status Write(TestCase test, const HloModule& module) {
    if (test.name.find(options_.filter) == std::string::npos)
      return absl::OkStatus();
    if (const absl::Status status = Complete(test, module); !status.ok())
      return {status.code(), absl::StrCat(test.name, ": ", status.message())};
    paths_.push_back(absl::StrCat(options_.folder, "/", test.name, ".case"));
    return WriteFile(paths_.back(), Encode(test));
  }

  Backend::ExecutableOrError CompileReference(std::unique_ptr<HloModule> module,
                                              Platform platform) const {
    XL_RETURN_IF_ERROR(PrepareToCompile(*module, {platform}));
    XL_ASSIGN_OR_RETURN(const auto backend, MakeBackend(platform, host_));
    return backend->CompileAndLoad(std::move(module), {platform});
  }

  // Adds the expected results and the programs.
  absl::Status Complete(TestCase& test, const HloModule& module) {
    // The interpreter would take many minutes over the workloads.
    XL_ASSIGN_OR_RETURN(
        const auto reference,
        CompileReference(CloneModule(module), test.is_workload
                                                  ? Platform::kCpu
                                                  : Platform::kInterpreter));
    XL_ASSIGN_OR_RETURN(test.expected, Evaluate(test, *reference));
    // No GPU could match a summary that is not finite.
    XL_RETURN_IF_ERROR(CheckResults(test, test.expected));
    for (const char* architecture : {"sm_80", "sm_90"}) {
      XL_ASSIGN_OR_RETURN(
          test.programs.emplace_back(),
          Compile(
              CloneModule(module),
              {.pipeline = {.pass_options = {.fast_math = test.name.ends_with(
                                                 "fast_math")}},
               .architecture = architecture,
               .is_plain = !test.name.starts_with("features.") &&
                           !test.name.starts_with("workloads.")},
              *host_.pool));
      if (options_.simulate) continue;
      for (Module& code : test.programs.back().modules) code.bitcode.clear();
    }
    return absl::OkStatus();
  }

  const PackOptions options_;
  const Host host_{{.rng_seed = 0}};
  std::vector<std::string> paths_;
};

absl::Status Main(const std::vector<std::string>& arguments) {
  PackOptions options;
  FlagParser flags;
  flags.Add("filter", "TEXT", &options.filter,
            "Only the cases with this in their name.");
  flags.Add("simulate", &options.simulate,
            "Also checks them on the simulator.");
  flags.Add("time", &options.time,
            "And times the simulator, to rehearse that too.");
  XL_ASSIGN_OR_RETURN(const std::vector<std::string> rest,
                      flags.Parse(arguments));
  if (rest.size() != 1)
    return absl::InvalidArgumentError("Usage: pack [FLAG]... DIR\n\n" +
                                      flags.Help());
  options.folder = rest[0];
  XL_ASSIGN_OR_RETURN(std::vector<std::string> paths, Packer(options).Pack());
  if (paths.empty())
    return absl::NotFoundError("no case matches " + options.filter);
  if (!options.simulate) return absl::OkStatus();
  std::sort(paths.begin(), paths.end());
  const auto simulator = [](const Features& features) {
    return CreateSimulator(90,
                           std::make_shared<ThreadPool>(AvailableCpuCount()),
                           {features, /*rounds_to_tf32=*/true});
  };
  XL_ASSIGN_OR_RETURN(const CheckReport report,
                      CheckInStages(paths, simulator,
                                    {.time_workloads = options.time}, stdout));
  return report.failed == 0
             ? absl::OkStatus()
             : absl::InternalError("some cases failed on the simulator");
}

}  // namespace

}  // namespace xla_lite::gpu

int main(int argc, char** argv) {
  const absl::Status status = xla_lite::gpu::Main({argv + 1, argv + argc});
  if (status.ok()) return 0;
  std::fputs(absl::StrCat(status.message(), "\n").c_str(), stderr);
  return 1;
}
