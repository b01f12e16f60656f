#include "gpu/library/convolution_canonicalizer.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "gpu/emitters/kernel_builder.h"
#include "gpu/emitters/plan.h"
#include "gpu/passes/tf32.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite::gpu {
namespace {

// Below this many multiply-adds, the extra launches cost more than cuDNN saves.
constexpr double kMinWork = 1 << 26;

// The dimensions of an array in the order in which cuDNN lists them in memory.
IntList InOrder(bool features_last, int64_t first, int64_t feature,
                const IntList& spatial) {
  return features_last ? Join({first}, spatial, {feature})
                       : Join({first, feature}, spatial);
}

IntList KernelOrder(const ConvolutionDimensions& labels, bool features_last) {
  return InOrder(features_last, labels.kernel_output_feature,
                 labels.kernel_input_feature, labels.kernel_spatial);
}

// Whatever the order of its kernel.
std::optional<ConvolutionGeometry> GeometryOf(const HloInstruction& op) {
  if (op.opcode() != HloOpcode::kConvolution || op.operand_count() != 2 ||
      op.shape().rank() != 4 || op.Get(attr::kBatchGroupCount) != 1)
    return std::nullopt;
  const ConvolutionDimensions& labels = op.Get(attr::kDimLabels);
  const Shape &input = op.operand(0)->shape(), &kernel = op.operand(1)->shape(),
              &output = op.shape();
  ConvolutionGeometry g = {op.element_type(),
                           labels.input_feature == 3,
                           MayUseTf32(op),
                           input.dimension(labels.input_batch),
                           input.dimension(labels.input_feature),
                           output.dimension(labels.output_feature),
                           op.Get(attr::kFeatureGroupCount),
                           Pick(input.dimensions(), labels.input_spatial),
                           Pick(kernel.dimensions(), labels.kernel_spatial),
                           Pick(output.dimensions(), labels.output_spatial)};
  for (const WindowDimension& window : op.Get(attr::kWindow)) {
    if (window.reversed || window.base_dilation != 1 ||
        window.padding_low != window.padding_high)
      return std::nullopt;
    g.padding.push_back(window.padding_low);
    g.stride.push_back(window.stride);
    g.dilation.push_back(window.window_dilation);
  }
  const auto apart = [](const Shape& shape, uint64_t place) {
    return DeviceSpan{place << 40, shape.ByteSize()};
  };
  if ((g.type != PrimitiveType::kF32 && g.type != PrimitiveType::kF16 &&
       g.type != PrimitiveType::kBF16) ||
      input.element_type() != g.type || kernel.element_type() != g.type ||
      !IsIdentityPermutation(InOrder(g.features_last, labels.input_batch,
                                     labels.input_feature,
                                     labels.input_spatial)) ||
      !IsIdentityPermutation(InOrder(g.features_last, labels.output_batch,
                                     labels.output_feature,
                                     labels.output_spatial)) ||
      !CheckConvolution(g, apart(input, 0), apart(kernel, 1), apart(output, 2))
           .ok() ||
      static_cast<double>(output.ElementCount()) *
              static_cast<double>(kernel.ElementCount()) <
          kMinWork * static_cast<double>(g.output_features))
    return std::nullopt;
  return g;
}

absl::StatusOr<HloInstruction*> Canonicalize(HloInstruction& op, Builder& b) {
  const std::optional<ConvolutionGeometry> geometry = GeometryOf(op);
  if (!geometry) return nullptr;
  ConvolutionDimensions labels = op.Get(attr::kDimLabels);
  const IntList order = KernelOrder(labels, geometry->features_last);
  if (IsIdentityPermutation(order)) return nullptr;
  labels.kernel_output_feature = 0;
  labels.kernel_input_feature = labels.input_feature;
  labels.kernel_spatial = labels.input_spatial;
  return b.Op(HloOpcode::kConvolution, op.shape(),
              {op.operand(0), b.Transpose(op.operand(1), order)},
              AttributeMap(op.attributes()).Set(attr::kDimLabels, labels));
}

// Sets the flag if a weight is not finite. cuDNN multiplies those by its
// padding, which must count for nothing.
PlannedLaunch CheckWeights(const Shape& kernel, const PlanBuffer& flag) {
  constexpr int kThreads = 256;
  const int64_t count = kernel.ElementCount();
  const auto emit = [count, type = kernel.element_type()](KernelBuilder& k) {
    const Expr i = k.BlockId() * kThreads + k.ThreadId();
    k.If(i < count, [&] {
      const Expr weight =
          k.Convert(type, PrimitiveType::kF32, k.Load(k.Buffer(0, type), i));
      constexpr int64_t kExponent = 0x7f800000;
      k.If((k.ToBits(PrimitiveType::kF32, weight) & kExponent) == kExponent,
           [&] {
             k.Atomic(
                 HloOpcode::kOr, k.Buffer(1, PrimitiveType::kU32), 0,
                 k.Convert(PrimitiveType::kS32, PrimitiveType::kU32, k.Int(1)));
           });
    });
  };
  return {std::make_shared<KernelSource>("check_weights", kThreads, emit),
          CeilDiv(count, kThreads),
          {{1}, {flag.number, flag.offset, 4}}};
}

}  // namespace

absl::StatusOr<bool> CanonicalizeConvolutions(HloModule& module) {
  return ExpandInstructions(module, Canonicalize);
}

Plan OfferToCudnn(const HloInstruction& convolution, Plan own) {
  const std::optional<ConvolutionGeometry> geometry = GeometryOf(convolution);
  const auto can_be_skipped = [](const auto& step) {
    return std::holds_alternative<PlannedLaunch>(step) &&
           std::get<PlannedLaunch>(step).scalars.empty();
  };
  if (!geometry ||
      !IsIdentityPermutation(KernelOrder(convolution.Get(attr::kDimLabels),
                                         geometry->features_last)) ||
      !std::ranges::all_of(own.steps, can_be_skipped))
    return own;
  const PlanBuffer flag = {3, RoundUp(own.scratch_bytes, 16), 1};
  Plan plan = {{PlannedConvolution{*geometry, flag}}, flag.offset + 16};
  if (geometry->padding != IntList{0, 0})
    plan.steps.emplace_back(
        CheckWeights(convolution.operand(1)->shape(), flag));
  for (auto& step : own.steps) {
    PlannedLaunch& launch = std::get<PlannedLaunch>(step);
    const auto emit =
        [inner = launch.kernel,
         number = static_cast<int>(launch.buffers.size())](KernelBuilder& k) {
          k.If(k.Load(k.Buffer(number, PrimitiveType::kU8), 0) != 0,
               [&] { inner->emit(k); });
        };
    launch.kernel = std::make_shared<KernelSource>(
        launch.kernel->name, launch.kernel->threads, emit);
    launch.buffers.push_back(flag);
    plan.steps.push_back(std::move(step));
  }
  return plan;
}

XLA_LITE_REGISTER_PASS("gpu-convolution-canonicalizer",
                       "Fits large convolutions to cuDNN.",
                       CanonicalizeConvolutions);

}  // namespace xla_lite::gpu
