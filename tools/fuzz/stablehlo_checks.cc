#include "tools/fuzz/stablehlo_checks.h"

#include <algorithm>
#include <vector>

#include "stablehlo/stablehlo.h"
#include "tools/fuzz/module_checks.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/passes/shape_specializer.h"

namespace xla_lite {

absl::StatusOr<FuzzTarget::Verdict> CheckStableHlo(std::string_view input) {
  const auto module = ReadStableHlo(input, kFuzzFileName);
  if (!module.ok()) {
    if (module.status().message().starts_with(kFuzzFileName))
      return FuzzTarget::Verdict::kRefused;
    return absl::InternalError("a malformed error: " +
                               module.status().ToString());
  }
  if (PrintModule(**module, {.max_constant_elements = 64}).empty())
    return absl::InternalError("the module prints as nothing");
  std::vector<Shape> shapes;
  for (const HloInstruction* parameter : (*module)->entry()->parameters()) {
    IntList sizes = parameter->shape().dimensions();
    std::ranges::replace(sizes, Shape::kUnbounded, 3);
    shapes.push_back(parameter->shape().IsArray()
                         ? Shape(parameter->element_type(), sizes)
                         : parameter->shape());
  }
  return SpecializeShapes(**module, shapes).ok() && VerifyModule(**module).ok()
             ? FuzzTarget::Verdict::kAccepted
             : FuzzTarget::Verdict::kRefused;
}

}  // namespace xla_lite
