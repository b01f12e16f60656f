#ifndef XLA_LITE_SERVICE_SAVED_EXECUTABLE_H_
#define XLA_LITE_SERVICE_SAVED_EXECUTABLE_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/runtime/executable.h"       // IWYU pragma: export
#include "xla_lite/runtime/runtime_options.h"  // IWYU pragma: export

namespace xla_lite {

// Opens the bytes of Service::Save, for the CPU or a GPU, in a program that
// links no compiler and no LLVM. They are code that will run: load only what
// you trust.
//
//   XL_ASSIGN_OR_RETURN(auto executable, LoadExecutable(bytes));
//
// The error is InvalidArgument if the bytes are something else, DataLoss if
// they are damaged, Unimplemented if a custom call has no target or the format
// is a later one, ResourceExhausted if these threads need more than the
// memory_limit that it was saved with, and Unavailable if there is no GPU. It
// is FailedPrecondition if the code is for another CPU, another version of the
// runtime, or the simulator; Service::Load opens those too.
absl::StatusOr<std::shared_ptr<const Executable>> LoadExecutable(
    std::string_view saved, const RuntimeOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_SAVED_EXECUTABLE_H_
