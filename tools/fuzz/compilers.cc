// Fuzzes all that comes after the verifier, with modules that are valid but
// stranger than those that the generator of random modules makes.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cpu/compiler/compiler.h"
#include "cpu/executable/loader.h"
#include "gpu/compiler/compiler.h"
#include "gpu/testing/run_on_simulator.h"
#include "parser/parser.h"
#include "tools/fuzz/fuzz_target.h"
#include "tools/fuzz/module_checks.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/interpreter/executable.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/host.h"

namespace xla_lite {

namespace {

using Verdict = FuzzTarget::Verdict;
using ExecutableOrError = absl::StatusOr<std::unique_ptr<Executable>>;

// Larger arrays are compiled, but take too long to run.
constexpr int64_t kMaxBytesToRun = 1 << 14;

bool EndsSoon(const HloModule& module) {
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* op : computation->Instructions()) {
      if (op->opcode() == HloOpcode::kWhile ||
          op->shape().ByteSize() > kMaxBytesToRun)
        return false;
      int64_t places = kMaxBytesToRun;
      for (const WindowDimension& w : op->Get(attr::kWindow)) places /= w.size;
      if (places == 0) return false;
    }
  }
  return true;
}

absl::Status Run(const ExecutableOrError& executable) {
  XL_RETURN_IF_ERROR(executable.status());
  XL_ASSIGN_OR_RETURN(const std::vector<Literal> arguments,
                      RandomInputs((*executable)->parameter_shapes(),
                                   {.special_values = true}));
  return (*executable)->Run(arguments).status();
}

absl::Status TryEveryPlatform(const HloModule& module) {
  const bool runs = EndsSoon(module);
  const Host host({.threads = 1});
  const PipelineOptions pipeline = {.verify = true};
  if (runs) XL_RETURN_IF_ERROR(Run(CompileForInterpreter(CloneModule(module))));
  XL_ASSIGN_OR_RETURN(
      cpu::Binary binary,
      cpu::Compile(CloneModule(module), {.pipeline = pipeline}, *host.pool));
  if (runs) XL_RETURN_IF_ERROR(Run(cpu::Load(std::move(binary), host)));
  if (runs) return Run(gpu::CompileForSimulator(CloneModule(module)));
  return gpu::Compile(CloneModule(module),
                      {.pipeline = pipeline, .assemble = false}, *host.pool)
      .status();
}

absl::StatusOr<Verdict> Check(std::string_view input) {
  const auto module = ParseModule(input, kFuzzFileName);
  if (!module.ok() || !PrepareToCompile(**module, {}).ok())
    return Verdict::kRefused;
  const absl::Status status = TryEveryPlatform(**module);
  if (absl::IsUnimplemented(status) || absl::IsResourceExhausted(status))
    return Verdict::kRefused;
  XL_RETURN_IF_ERROR(status);
  return Verdict::kAccepted;
}

// Leaves out the shapes that the parser can infer, so that a change to a size
// or a type reaches the users, and the module stays valid.
std::string WithoutInferredShapes(std::string text) {
  for (size_t at = text.find(" = "); at != std::string::npos;
       at = text.find(" = ", at + 1)) {
    const size_t end = text.find(' ', at + 3);
    if (end == std::string::npos || text[end - 1] != ']') continue;
    std::string shorter = text.substr(0, at + 2) + text.substr(end);
    if (ParseModule(shorter).ok()) text = std::move(shorter);
  }
  return text;
}

std::vector<std::string> Seeds(std::string_view file) {
  std::vector<std::string> seeds;
  for (std::string& text : ModulesOfGoldenFile(file)) {
    const auto module = ParseModule(text);
    if (module.ok() && PrepareToCompile(**module, {}).ok())
      seeds.push_back(WithoutInferredShapes(std::move(text)));
  }
  return seeds;
}

}  // namespace

const FuzzTarget& TheFuzzTarget() {
  static const auto* const target =
      new FuzzTarget{.format = FuzzTarget::Format::kText,
                     .check = Check,
                     .seeds = Seeds,
                     .dictionary = HloWords()};
  return *target;
}

}  // namespace xla_lite
