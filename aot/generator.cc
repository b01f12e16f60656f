// The tool behind hlo_library: turns a module into a header, a source file and
// an object file. Its flags may change in any release.

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "aot/wrapper.h"
#include "cpu/compiler/compiler.h"
#include "service/load.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/message_calls.h"
#include "xla_lite/semantics/supported.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/flags.h"

namespace xla_lite::aot {
namespace {

absl::Status Generate(const std::vector<std::string>& arguments) {
  std::string cc_class, include, stem;
  std::vector<std::string> custom_calls;
  int64_t vector_bits = 256;
  CompileOptions options;
  FlagParser flags;
  flags.Add("cc_class", "NAME", &cc_class, "The class to generate.");
  flags.Add("include", "PATH", &include, "How to include its header.");
  flags.Add("output", "STEM", &stem, "Writes STEM.h, STEM.cc and STEM_code.o.");
  flags.Add("vector_bits", "N", &vector_bits, "What the CPU must have.");
  flags.Add("fast_math", &options.fast_math, "Allows changing IEEE results.");
  flags.Add("custom_calls", "A,B", &custom_calls,
            "Targets that will be given.");
  XL_ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                      flags.Parse(arguments));
  if (paths.size() != 1)
    return absl::InvalidArgumentError("expected one module\n" + flags.Help());
  options.vector_bits = static_cast<int>(vector_bits);
  CustomCallTargets targets = {{std::string(kReplicaTarget), nullptr},
                               {std::string(kPartitionTarget), nullptr}};
  for (const std::string& name : custom_calls) targets[name] = nullptr;

  XL_ASSIGN_OR_RETURN(std::unique_ptr<HloModule> module, LoadModule(paths[0]));
  XL_RETURN_IF_ERROR(PrepareToCompile(*module, options));
  XL_RETURN_IF_ERROR(PrepareCommunication(*module, options.platform));
  XL_RETURN_IF_ERROR(CheckSupported(*module->entry(), targets));
  XL_ASSIGN_OR_RETURN(const Wrapper wrapper,
                      Wrapper::Create(*module, cc_class, include));
  XL_ASSIGN_OR_RETURN(
      const cpu::ObjectFile object,
      cpu::CompileToObjectFile(std::move(module),
                               {.pipeline = PipelineOptionsFor(options),
                                .vector_bits = options.vector_bits},
                               wrapper.Symbol()));
  XL_RETURN_IF_ERROR(WriteFile(stem + "_code.o", object.bytes));
  XL_RETURN_IF_ERROR(WriteFile(stem + ".cc", wrapper.Source(object)));
  return WriteFile(stem + ".h", wrapper.Header());
}

}  // namespace
}  // namespace xla_lite::aot

int main(int argc, char** argv) {
  const absl::Status status = xla_lite::aot::Generate({argv + 1, argv + argc});
  if (status.ok()) return 0;
  std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
  return 1;
}
