#ifndef XLA_LITE_TOOLS_COMMON_XLA_FLAGS_H_
#define XLA_LITE_TOOLS_COMMON_XLA_FLAGS_H_

#include <optional>
#include <string>

#include "service/module_file.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

// What both tools take from the command lines of XLA's.

// `--input_format`, `--xla_dump_to` for the `--dump_to` that was added before,
// and the reasons why XLA's other debug options do not apply.
class XlaFlags {
 public:
  void AddTo(FlagParser& flags);
  // Nothing leaves it to the file's name.
  std::optional<ModuleFormat> input_format() const;

 private:
  std::string input_format_;
  bool ignored_switch_ = false;
  std::string ignored_text_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_COMMON_XLA_FLAGS_H_
