#include "stablehlo/stablehlo.h"

#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "parser/parser.h"
#include "stablehlo/bytecode_reader.h"
#include "stablehlo/importer.h"
#include "stablehlo/jax_export.h"
#include "stablehlo/text_cursor.h"
#include "stablehlo/text_reader.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/guarded.h"
#include "xla_lite/support/limits.h"
#include "xla_lite/support/text_encoding.h"

namespace xla_lite {
namespace {

absl::StatusOr<std::unique_ptr<HloModule>> Read(std::string_view contents,
                                                std::string_view file_name) {
  const auto file = std::make_shared<SourceFile>(std::string(file_name));
  if (std::ssize(contents) > kMaxFileBytes)
    return absl::InvalidArgumentError(
        FormatError(*file, {}, "a module must be under 2 GiB"));
  const std::optional<stablehlo::JaxExport> exported =
      stablehlo::ReadJaxExport(contents);
  if (exported) contents = exported->bytecode;
  stablehlo::Program program;
  if (contents.starts_with(stablehlo::kBytecodeMagic)) {
    XL_RETURN_IF_ERROR(stablehlo::ReadBytecode(contents, file_name, program));
  } else {
    file->text = DecodeText(contents);
    XL_RETURN_IF_ERROR(stablehlo::ReadText(*file, program));
  }
  XL_ASSIGN_OR_RETURN(std::unique_ptr<HloModule> module,
                      stablehlo::Import(program, file));
  if (const absl::Status status =
          exported ? AdaptEntry(*exported, *module) : absl::OkStatus();
      !status.ok())
    return absl::InvalidArgumentError(FormatError(*file, {}, status.message()));
  XL_RETURN_IF_ERROR(VerifyModule(*module));
  return module;
}

}  // namespace

absl::StatusOr<std::unique_ptr<HloModule>> ReadStableHlo(
    std::string_view contents, std::string_view file_name) {
  return Guarded([&] { return Read(contents, file_name); });
}

absl::StatusOr<std::unique_ptr<HloModule>> ParseHloOrStableHlo(
    std::string_view contents, std::string_view file_name) {
  return IsStableHlo(contents) ? ReadStableHlo(contents, file_name)
                               : ParseModule(contents, file_name);
}

bool IsStableHlo(std::string_view contents) {
  if (contents.starts_with(stablehlo::kBytecodeMagic) ||
      stablehlo::ReadJaxExport(contents))
    return true;
  // Enough for any comments before the module, and quick however long that is.
  constexpr size_t kHead = 1 << 16;
  const SourceFile head = {
      "",
      DecodeText(absl::StripLeadingAsciiWhitespace(contents).substr(0, kHead))};
  stablehlo::TextCursor in(head);
  if (in.At("\"builtin.module\"") || in.At("\"func.func\"") ||
      in.AcceptWord("func.func") || in.AcceptWord("sdy.mesh"))
    return true;
  // HLO may have a computation that is named `module`.
  if (in.AcceptWord("module") || in.AcceptWord("builtin.module"))
    return in.At("@") || in.At("attributes") ||
           (in.Accept("{") && (in.At("func.") || in.At("\"") || in.At("sdy.") ||
                               in.At("module")));
  return (in.Accept("#") || in.Accept("!")) && !in.Name().empty() && in.At("=");
}

}  // namespace xla_lite
