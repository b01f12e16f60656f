#include "service/format/saved_program.h"

#include <string>
#include <string_view>
#include <variant>

#include "absl/strings/str_cat.h"
#include "cpu/executable/program_records.h"
#include "gpu/runtime/program_records.h"
#include "service/format/check_program.h"
#include "service/format/record_codec.h"
#include "service/format/schema.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

XLA_LITE_NAMES(saved::Program, cpu, gpu);

}  // namespace xla_lite

namespace xla_lite::saved {
namespace {

constexpr std::string_view kProgramType = "xla_lite.saved.Program";
// Each level of a GPU's control flow takes up to three messages.
constexpr int kMaxMessageDepth = 3100;

}  // namespace

absl::StatusOr<std::string> EncodeProgram(Program program) {
  ProtoDocument document(Schema(), kProgramType);
  RecordCodec::Message(document.root(), program);
  return document.Serialize();
}

absl::StatusOr<Program> DecodeProgram(const File& file) {
  if (file.program_version < kOldestProgramVersion ||
      file.program_version > kProgramVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat("the code is for version ", file.program_version,
                     " of the runtime, and this is version ", kProgramVersion));
  }
  ProtoDocument document(Schema(), kProgramType);
  if (!document.Parse(file.program, kMaxMessageDepth))
    return Damaged("its program is no protobuf message");
  Program program;
  RecordCodec::Message(document.root(), program);
  XL_RETURN_IF_ERROR(AsDamage(document.status()));
  if (file.options.platform == Platform::kInterpreter ||
      std::holds_alternative<cpu::Binary>(program) !=
          (file.options.platform == Platform::kCpu))
    return Damaged("its program is not for its platform");
  XL_RETURN_IF_ERROR(AsDamage(std::visit(
      [](const auto& part) { return CheckProgram(part); }, program)));
  return program;
}

}  // namespace xla_lite::saved
