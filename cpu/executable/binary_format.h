#ifndef XLA_LITE_CPU_EXECUTABLE_BINARY_FORMAT_H_
#define XLA_LITE_CPU_EXECUTABLE_BINARY_FORMAT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cpu/executable/program.h"

namespace xla_lite::cpu {

// A `Program` of service/format/saved_executable.proto, for the CPU.
std::string EncodeBinary(const Binary& binary);

// DataLoss if a number that names a part of the program names none. It maps no
// code.
absl::StatusOr<Binary> DecodeBinary(std::string_view bytes);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EXECUTABLE_BINARY_FORMAT_H_
