// Fuzzes the decoding and checking of saved executables, which runs and maps
// none of their code. An input is a file without its checksum, which would keep
// every change from reaching the decoder.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cpu/executable/binary_format.h"
#include "gpu/runtime/program.h"
#include "gpu/runtime/program_format.h"
#include "service/format/saved_file.h"
#include "tools/fuzz/fuzz_target.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/checksum.h"

namespace xla_lite {
namespace {

using Verdict = FuzzTarget::Verdict;

// The last field of a file: its tag, and then four bytes.
constexpr char kChecksumTag = 15 << 3 | 5;
constexpr size_t kChecksumFieldBytes = 5;

// What is accepted must survive being written again.
template <auto kDecode, auto kEncode>
absl::StatusOr<Verdict> WriteAndRead(saved::File file) {
  auto program = kDecode(file.program);
  if (!program.ok()) return Verdict::kRefused;
  file.program = kEncode(*program);
  XL_ASSIGN_OR_RETURN(const std::string bytes, saved::EncodeFile(file));
  XL_ASSIGN_OR_RETURN(const saved::File copy, saved::DecodeFile(bytes));
  XL_ASSIGN_OR_RETURN(const auto again, kDecode(copy.program));
  if (kEncode(again) == file.program && copy.source == file.source)
    return Verdict::kAccepted;
  return absl::InternalError("the file changes each time that it is written");
}

absl::StatusOr<Verdict> Check(std::string_view input) {
  absl::StatusOr<saved::File> file =
      saved::DecodeFile(WithChecksum(std::string(input) + kChecksumTag));
  if (!file.ok()) return Verdict::kRefused;
  return file->options.platform == Platform::kCpu
             ? WriteAndRead<cpu::DecodeBinary, cpu::EncodeBinary>(
                   *std::move(file))
             : WriteAndRead<gpu::DecodeProgram, gpu::EncodeProgram>(
                   *std::move(file));
}

// Without the large parts that the decoder only copies: the source module,
// whose reader hlo_proto fuzzes, and a GPU's code.
std::vector<std::string> Seeds(std::string_view bytes) {
  absl::StatusOr<saved::File> file = saved::DecodeFile(bytes);
  if (!file.ok()) return {};
  file->source.clear();
  if (absl::StatusOr<gpu::Program> program = gpu::DecodeProgram(file->program);
      program.ok()) {
    for (gpu::Module& module : program->modules) module = {module.kernels};
    file->program = gpu::EncodeProgram(*program);
  }
  std::string seed = saved::EncodeFile(*std::move(file)).value();
  seed.resize(seed.size() - kChecksumFieldBytes);
  return {seed};
}

}  // namespace

const FuzzTarget& TheFuzzTarget() {
  static const auto* const target = new FuzzTarget{
      .format = FuzzTarget::Format::kProto,
      .check = Check,
      .seeds = Seeds,
      .dictionary = {"cpu", "gpu", "gpu-sim", "interpreter", "tuple", "token",
                     "opaque", "pred", "s4", "f32", "c128"}};
  return *target;
}

}  // namespace xla_lite
