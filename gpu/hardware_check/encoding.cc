// Encode and Decode of test_case.h.

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "gpu/hardware_check/test_case.h"
#include "gpu/runtime/program_records.h"
#include "xla_lite/runtime/serialization.h"
#include "xla_lite/support/checksum.h"

namespace xla_lite {

XLA_LITE_RECORD(gpu::TestCase, name, programs, arguments, scales, is_workload,
                expected);

namespace gpu {

std::string Encode(const TestCase& test) {
  return WithChecksum(Serialize(test));
}

absl::StatusOr<TestCase> Decode(std::string_view bytes) {
  const std::optional<std::string_view> fields = WithoutChecksum(bytes);
  if (fields) {
    if (absl::StatusOr<TestCase> test = Deserialize<TestCase>(*fields);
        test.ok())
      return test;
  }
  return absl::DataLossError(
      "the file is damaged, or from another version of the hardware check");
}

}  // namespace gpu
}  // namespace xla_lite
