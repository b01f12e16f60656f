#ifndef XLA_LITE_TESTING_DIFF_H_
#define XLA_LITE_TESTING_DIFF_H_

#include <string>
#include <string_view>

namespace xla_lite {

// The lines that differ, marked `-` and `+`, each with a little context.
std::string DiffLines(std::string_view before, std::string_view after);

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_DIFF_H_
