#ifndef XLA_LITE_PJRT_DESCRIPTIONS_H_
#define XLA_LITE_PJRT_DESCRIPTIONS_H_

#include <string>

#include "absl/status/status.h"
#include "pjrt/c_api.h"
#include "pjrt/program.h"

namespace xla_lite::pjrt {

// What a compiled program says about itself.

absl::Status OptimizedProgram(Get<LoadedProgram, Program*>& args);
void Fingerprint(Get<LoadedProgram, Text>& args);
void Costs(Get<LoadedProgram, Counted<NamedValue>>& args);
void MemoryStats(MemoryStatsArgs& args);
void DeviceAssignment(Get<LoadedProgram, OwnedBytes>& args);
void ParameterShardings(Get<LoadedProgram, Texts>& args);
void ResultShardings(Get<LoadedProgram, Texts>& args);
void ResultTypes(Get<LoadedProgram, List<int32_t>>& args);
void ResultSizes(Get<LoadedProgram, OutputSizes>& args);
void ParameterMemoryKinds(Get<LoadedProgram, Texts>& args);
void ResultMemoryKinds(Get<LoadedProgram, Texts>& args);

// A layout crosses the interface as its text.
struct LayoutText {
  explicit LayoutText(const Shape& shape);
  std::string text;
};
void ParameterLayouts(Get<LoadedProgram, Counted<const LayoutText*>>& args);
void ResultLayouts(Get<LoadedProgram, Counted<const LayoutText*>>& args);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_DESCRIPTIONS_H_
