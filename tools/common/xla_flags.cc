#include "tools/common/xla_flags.h"

#include <optional>

#include "service/module_file.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

void XlaFlags::AddTo(FlagParser& flags) {
  flags.AddChoice("input_format", {"hlo", "pb", "pbtxt", "stablehlo"},
                  &input_format_,
                  "The module's format, whatever its name says.",
                  {{"", ""}, {"txt", "hlo"}, {"mhlo", "stablehlo"}});
  flags.AddAlias("format", "input_format");
  flags.AddAlias("xla_dump_to", "dump_to");
  // Dumps are always text, of every pass, with whole constants.
  flags.Add("xla_dump_hlo_as_text", &ignored_switch_, "");
  flags.Add("xla_dump_large_constants", &ignored_switch_, "");
  flags.Add("xla_dump_hlo_pass_re", "REGEX", &ignored_text_, "");
  flags.Refuse("xla_dump_*",
               "--dump_to writes HLO text after each pass; hlo_opt's "
               "--output_format and --stage give the other forms");
  flags.Refuse("xla_gpu_target_config_filename", "--gpu_arch names the GPU");
  flags.Refuse("xla_cpu_enable_fast_math", "--fast_math allows such rewrites");
  for (const char* name : {"xla_*", "debug_options_file"})
    flags.Refuse(name,
                 "XLA's debug options steer its own passes and back ends, "
                 "which these are not");
}

std::optional<ModuleFormat> XlaFlags::input_format() const {
  if (input_format_ == "hlo") return ModuleFormat::kText;
  if (input_format_ == "pb") return ModuleFormat::kBinaryProto;
  if (input_format_ == "pbtxt") return ModuleFormat::kTextProto;
  if (input_format_ == "stablehlo") return ModuleFormat::kStableHlo;
  return std::nullopt;
}

}  // namespace xla_lite
