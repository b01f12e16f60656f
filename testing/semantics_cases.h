#ifndef XLA_LITE_TESTING_SEMANTICS_CASES_H_
#define XLA_LITE_TESTING_SEMANTICS_CASES_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

// Runs the cases in testdata/semantics on any platform.
//
// A file holds modules between `// -----` lines. A comment on or below an
// instruction of the entry computation gives its value:
//
//   x = f32[2] parameter(0)    // = {4, 2}
//   y = f32[2] negate(x)       // = {-4, -2}
//   z = f32[2] sqrt(x)         // ~ {2, 1.4142135}
//
// Parameters are given theirs, and the others become the module's result. `=`
// asks for that very value, the sign of a zero included, and `~` allows the
// default ErrorBounds.

using CompileFunction =
    std::function<absl::StatusOr<std::unique_ptr<Executable>>(
        std::unique_ptr<HloModule>)>;

// Runs every case. The error lists each wrong value, with its file and line.
//
//   absl::Status status = CheckSemanticsCases(compile);
//   EXPECT_TRUE(status.ok()) << status.message();
absl::Status CheckSemanticsCases(const CompileFunction& compile);

// The same for the text of one file.
absl::Status CheckSemanticsFile(const SourceFile& file,
                                const CompileFunction& compile);

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_SEMANTICS_CASES_H_
