#ifndef XLA_LITE_PJRT_FFI_ATTRIBUTES_H_
#define XLA_LITE_PJRT_FFI_ATTRIBUTES_H_

#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pjrt/ffi_api.h"
#include "stablehlo/program.h"

namespace xla_lite::pjrt {

// A custom call's backend_config, which is a dictionary in MLIR's syntax, as a
// handler is given it.
class FfiAttributes {
 public:
  static absl::StatusOr<std::unique_ptr<FfiAttributes>> Parse(
      std::string_view config);

  const ffi::Dictionary& dictionary() const { return *top_; }
  // Null if there is none.
  const stablehlo::Attribute* Find(std::string_view name) const {
    return parsed_->Get(name);
  }

 private:
  absl::StatusOr<const ffi::Dictionary*> Translate(
      const stablehlo::Attribute& record);
  template <typename T>
  const T* Keep(T value);

  SourceFile text_;
  stablehlo::Program program_;
  const stablehlo::Attribute* parsed_ = nullptr;
  std::vector<std::shared_ptr<const void>> kept_;
  const ffi::Dictionary* top_ = nullptr;
};

// The runtime gives a custom call no tokens, and a handler expects them. So
// this attribute says where they were: `t` for a token and `a` for an array,
// first of the operands and then, after a colon, of the results.
inline constexpr std::string_view kTokensAttribute = "xla_lite.tokens";

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_FFI_ATTRIBUTES_H_
