#ifndef XLA_LITE_PROTO_MODULE_PROTO_H_
#define XLA_LITE_PROTO_MODULE_PROTO_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Modules in XLA's binary format.
//
//   XL_ASSIGN_OR_RETURN(std::string bytes, ModuleToProto(module));
//   XL_ASSIGN_OR_RETURN(auto copy, ModuleFromProto(bytes));

// Reads a serialized HloModuleProto, or the module of an HloProto. Like
// ParseModule, it leaves the rules of the operations to VerifyModule. Errors
// are InvalidArgument, and read `FILE: error: ...`.
absl::StatusOr<std::unique_ptr<HloModule>> ModuleFromProto(
    std::string_view bytes, std::string_view file_name = "<proto>");

// The same for protobuf's text format. A field that is not known is an error,
// except where it cannot change a result.
absl::StatusOr<std::unique_ptr<HloModule>> ModuleFromTextProto(
    std::string_view text, std::string_view file_name = "<proto>");

// A serialized HloModuleProto. XLA wants more than text does, so instructions
// whose names repeat in the module get suffixes, arrays without a layout get
// the row-major one, and there is always an entry_computation_layout.
absl::StatusOr<std::string> ModuleToProto(const HloModule& module);

// The same as an HloProto in protobuf's text format.
absl::StatusOr<std::string> ModuleToTextProto(const HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PROTO_MODULE_PROTO_H_
