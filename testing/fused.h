#ifndef XLA_LITE_TESTING_FUSED_H_
#define XLA_LITE_TESTING_FUSED_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "parser/parser.h"
#include "xla_lite/analysis/indexing/loop_nest.h"
#include "xla_lite/passes/fusion/fusion.h"

namespace xla_lite {

// The loops of the fusion at the root of a module.
class Fused {
 public:
  explicit Fused(std::string_view text) : module_(ParseModule(text).value()) {
    FuseInstructions(*module_).value();
    nest_.emplace(LoopNest::Create(fusion()).value());
  }
  const HloInstruction& fusion() const { return *module_->entry()->root(); }
  const LoopNest& nest() const { return *nest_; }

 private:
  std::unique_ptr<HloModule> module_;
  std::optional<LoopNest> nest_;
};

// A module that sums f32[rows, columns] along a dimension.
inline std::string SumOf(int rows, int columns, int dimension) {
  return absl::Substitute(R"(
      add {
        a = f32[] parameter(0)
        b = f32[] parameter(1)
        ROOT c = f32[] add(a, b)
      }
      ENTRY main {
        x = f32[$0,$1] parameter(0)
        zero = f32[] constant(0)
        ROOT sum = f32[$2] reduce(x, zero), dimensions={$3}, to_apply=add
      })",
                          rows, columns, dimension == 0 ? columns : rows,
                          dimension);
}

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_FUSED_H_
