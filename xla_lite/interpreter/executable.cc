#include "xla_lite/interpreter/executable.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/interpreter/peak_memory.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/rng_sequence.h"
#include "xla_lite/runtime/signature.h"
#include "xla_lite/semantics/rng_counter.h"
#include "xla_lite/semantics/supported.h"
#include "xla_lite/support/guarded.h"
#include "xla_lite/support/memory_capacity.h"

namespace xla_lite {

namespace {

class InterpreterExecutable final : public Executable {
 public:
  InterpreterExecutable(std::unique_ptr<HloModule> module,
                        CustomCallTargets custom_calls, int64_t peak_bytes)
      : Executable(ParameterShapes(*module), module->entry()->root()->shape(),
                   DonatedBuffers(*module)),
        module_(std::move(module)),
        custom_calls_(std::move(custom_calls)),
        peak_bytes_(peak_bytes) {}

  // An estimate: the interpreter allocates each value as it goes.
  int64_t temp_bytes() const override { return peak_bytes_; }

 private:
  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext& context) const override {
    std::vector<Literal> values;
    auto argument = arguments.begin();
    for (const Shape& shape : parameter_shapes()) {
      std::vector<Literal> leaves;
      for (const Shape& leaf : shape.Leaves()) {
        XL_ASSIGN_OR_RETURN(leaves.emplace_back(), Literal::Zeros(leaf));
        if (!leaf.IsArray()) continue;
        std::copy_n(static_cast<const std::byte*>(*argument++), leaf.ByteSize(),
                    leaves.back().mutable_data());
      }
      values.push_back(Literal::FromLeaves(shape, leaves));
    }
    InterpreterOptions options = {.custom_calls = &custom_calls_,
                                  .context = context};
    if (RngCounterParameter(*module_) != nullptr)
      options.rng_counter = values.back().GetBits(0);
    XL_ASSIGN_OR_RETURN(const Literal value, Guarded([&] {
                          return Interpret(*module_, values, options);
                        }));
    auto result = results.begin();
    for (const Literal& leaf : value.Leaves()) {
      if (!leaf.shape().IsArray()) continue;
      std::copy_n(leaf.data(), leaf.size_bytes(),
                  static_cast<std::byte*>(*result++));
    }
    return absl::OkStatus();
  }

  std::unique_ptr<HloModule> module_;
  CustomCallTargets custom_calls_;
  int64_t peak_bytes_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Executable>> CompileForInterpreter(
    std::unique_ptr<HloModule> module, const CustomCallTargets& custom_calls,
    std::optional<uint64_t> rng_seed) {
  XL_RETURN_IF_ERROR(CheckSupported(*module->entry(), custom_calls));
  const int64_t peak_bytes = EstimatePeakBytes(*module);
  XL_RETURN_IF_ERROR(CheckFitsInMemory("the interpreter", {peak_bytes}));
  const bool draws = AddRngCounterParameter(*module);
  auto executable = std::make_unique<InterpreterExecutable>(
      std::move(module), custom_calls, peak_bytes);
  if (draws) return WithRngCounter(std::move(executable), rng_seed);
  return executable;
}

}  // namespace xla_lite
