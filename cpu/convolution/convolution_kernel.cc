#include "cpu/convolution/convolution_kernel.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "cpu/convolution/padded_input.h"
#include "cpu/convolution/padding_repair.h"
#include "cpu/convolution/winograd.h"
#include "cpu/dot/contraction.h"
#include "cpu/dot/dot_kernel.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {

namespace {

// Evenly spaced indices.
struct Progression {
  int64_t first = 0;
  int64_t step = 1;
  int64_t count = 0;
};

// Along one spatial dimension, the outputs whose windows meet the holes of a
// dilated input in the same way, and the taps that miss the holes. Output j and
// tap t read the input at first_input + j * output_input_step +
// t * tap_input_step.
struct Phase {
  Progression outputs;
  Progression taps;
  int64_t first_input = 0;
  int64_t output_input_step = 0;
  int64_t tap_input_step = 0;

  int64_t LastInput() const {
    return first_input + (outputs.count - 1) * output_input_step +
           (taps.count - 1) * tap_input_step;
  }
};

// Drops the taps that meet nothing but padding.
void TrimTaps(Phase& phase, int64_t input_size) {
  const int64_t step = phase.tap_input_step;
  const int64_t reach =
      phase.first_input + (phase.outputs.count - 1) * phase.output_input_step;
  const int64_t begin = std::max<int64_t>(0, CeilDiv(-reach, step));
  const int64_t end =
      std::min(phase.taps.count, CeilDiv(input_size - phase.first_input, step));
  phase.taps.count = std::max<int64_t>(0, end - begin);
  phase.taps.first += begin * phase.taps.step;
  phase.first_input += begin * step;
}

std::vector<Phase> PhasesOf(const ConvolutionPlan::Window& window,
                            int64_t input_size, int64_t output_size) {
  const int64_t dilation = window.base_dilation;
  const int64_t output_step = dilation / std::gcd(window.stride, dilation);
  const int64_t tap_step =
      dilation / std::gcd(window.window_dilation, dilation);
  std::vector<Phase> phases;
  for (int64_t o = 0; o < std::min(output_step, output_size); ++o) {
    Phase phase = {
        .outputs = {o, output_step, CeilDiv(output_size - o, output_step)},
        .output_input_step = window.stride / (dilation / output_step),
        .tap_input_step = window.window_dilation / (dilation / tap_step)};
    for (int64_t tap = 0; tap < std::min(tap_step, window.size); ++tap) {
      const int64_t position =
          o * window.stride + tap * window.window_dilation - window.padding_low;
      if (position % dilation != 0) continue;
      phase.taps = {tap, tap_step, CeilDiv(window.size - tap, tap_step)};
      phase.first_input = position / dilation;
      TrimTaps(phase, input_size);
      break;
    }
    if (window.reversed) {
      phase.taps.first = window.size - 1 - phase.taps.first;
      phase.taps.step = -phase.taps.step;
    }
    phases.push_back(phase);
  }
  return phases;
}

// The outputs of a phase whose taps all lie in the input.
IndexRange Interior(const Phase& phase, int64_t input_size) {
  if (phase.taps.count == 0) return {0, phase.outputs.count};
  const auto before = [&](int64_t distance) {
    return std::clamp<int64_t>(
        CeilDiv(std::max<int64_t>(distance, 0), phase.output_input_step), 0,
        phase.outputs.count);
  };
  const int64_t begin = before(-phase.first_input);
  return {begin,
          std::max(begin, phase.outputs.count -
                              before(phase.LastInput() + 1 - input_size))};
}

// Gives each output that meets the padding a phase of its own, without those
// taps.
std::vector<Phase> WithBordersApart(const std::vector<Phase>& phases,
                                    int64_t input_size) {
  std::vector<Phase> all;
  for (const Phase& phase : phases) {
    const IndexRange interior = Interior(phase, input_size);
    for (int64_t j = 0; j < phase.outputs.count;
         j += all.back().outputs.count) {
      Phase& part = all.emplace_back(phase);
      part.outputs.first += j * phase.outputs.step;
      part.outputs.count =
          j == interior.begin ? std::max<int64_t>(interior.size(), 1) : 1;
      part.first_input += j * phase.output_input_step;
      TrimTaps(part, input_size);
    }
  }
  return all;
}

// The outputs of one phase of each dimension, and where its three arrays start.
struct Part {
  Contraction contraction;
  Axis start;  // In elements.
};

class ConvolutionKernel final : public RowKernel {
 public:
  ConvolutionKernel(const ConvolutionPlan& plan, PaddedInput input,
                    std::vector<Part> parts, std::unique_ptr<Winograd> winograd)
      : plan_(plan),
        element_bytes_(ByteWidth(plan.output.shape.element_type())),
        row_length_(plan.output.shape.dimensions().back()),
        input_(std::move(input)),
        padded_bytes_(RoundUp(input_.bytes(), 64)),
        parts_(std::move(parts)),
        winograd_(std::move(winograd)) {}

  ScratchSize scratch() const override {
    ScratchSize size;
    for (const Part& part : parts_) {
      const ScratchSize needed = part.contraction.scratch();
      size.shared = std::max(size.shared, needed.shared);
      size.per_thread = std::max(size.per_thread, needed.per_thread);
    }
    size.shared += padded_bytes_;
    if (winograd_) {
      size.per_thread =
          std::max(size.per_thread, winograd_->thread_scratch_bytes());
    }
    return size;
  }

  void Run(void* const* buffers, const KernelContext& context) const override {
    if (winograd_ && winograd_->Run(buffers, context)) return;
    std::byte* input = static_cast<std::byte*>(buffers[0]);
    KernelContext rest = context;
    if (padded_bytes_ != 0) {
      input_.Fill(input, context.shared_scratch, *context.pool);
      input = context.shared_scratch;
      rest.shared_scratch += padded_bytes_;
    }
    for (const Part& part : parts_) {
      part.contraction.Run(At(input, part.start.a),
                           At(buffers[1], part.start.b),
                           At(buffers[2], part.start.c), rest);
    }
    if (padded_bytes_ != 0)
      RepairPadding(plan_, buffers, 0, plan_.output.shape.ElementCount());
  }

  int64_t row_scratch_bytes(int64_t) const override {
    return padded_bytes_ + scratch().per_thread;
  }

  void RunRows(void* const* buffers, int64_t begin, int64_t end,
               std::byte* scratch) const override {
    std::byte* input = static_cast<std::byte*>(buffers[0]);
    for (const Part& part : parts_) {
      const IndexRange range = {begin * row_length_ - part.start.c,
                                end * row_length_ - part.start.c};
      if (padded_bytes_ != 0) {
        const IndexRange read = part.contraction.SpanOfA(range);
        input_.FillPart(input, scratch,
                        {read.begin + part.start.a, read.end + part.start.a});
      }
      part.contraction.RunRange(
          At(padded_bytes_ != 0 ? scratch : input, part.start.a),
          At(buffers[1], part.start.b), At(buffers[2], part.start.c), range,
          scratch + padded_bytes_);
    }
    if (padded_bytes_ != 0)
      RepairPadding(plan_, buffers, begin * row_length_, end * row_length_);
  }

 private:
  std::byte* At(void* array, int64_t element) const {
    return static_cast<std::byte*>(array) + element * element_bytes_;
  }

  ConvolutionPlan plan_;
  int64_t element_bytes_;
  int64_t row_length_;
  PaddedInput input_;
  int64_t padded_bytes_;
  std::vector<Part> parts_;
  std::unique_ptr<Winograd> winograd_;  // May be null.
};

// The loops over everything but the spatial dimensions.
ContractionSpec FeatureLoops(const ConvolutionPlan& plan,
                             const PaddedInput& input, IntSpan kernel_strides,
                             IntSpan output_strides) {
  const Shape& output = plan.output.shape;
  const int64_t groups = plan.feature_groups * plan.batch_groups;
  const Axis row = {.size = output.dimension(plan.output.batch),
                    .a = input.stride(plan.input.batch),
                    .c = output_strides[plan.output.batch]};
  const Axis column = {.size = output.dimension(plan.output.feature) / groups,
                       .b = kernel_strides[plan.filter.feature],
                       .c = output_strides[plan.output.feature]};
  const Axis depth = {.size = plan.filter.shape.dimension(plan.filter.batch),
                      .a = input.stride(plan.input.feature),
                      .b = kernel_strides[plan.filter.batch]};
  const Axis& grouped = plan.feature_groups > 1 ? depth : row;
  return {.arithmetic = *ArithmeticOf(output.element_type()),
          .batch = {{groups, grouped.size * grouped.a, column.size * column.b,
                     column.size * column.c}},
          .rows = {row},
          .columns = {column},
          .depth = {depth}};
}

// For each spatial dimension.
using Phases = std::vector<std::vector<Phase>>;

// Whether a padded copy of the input would cost more than many small parts do.
bool PrefersBordersApart(const ConvolutionPlan& plan, const Phases& phases) {
  constexpr int64_t kMinInputBytes = 96 << 10;
  constexpr double kMaxProductsPerInput = 160, kMaxParts = 100,
                   kMinInteriorShare = 0.7;
  const Shape& output = plan.output.shape;
  if (plan.input.shape.ByteSize() < kMinInputBytes ||
      output.ElementCount() == 0)
    return false;
  double products =
      static_cast<double>(output.ElementCount()) *
      static_cast<double>(plan.filter.shape.dimension(plan.filter.batch));
  double parts = 1, share = 1;
  for (size_t d = 0; d < phases.size(); ++d) {
    const int64_t outputs = output.dimension(plan.output.spatial[d]);
    int64_t inside = 0;
    for (const Phase& phase : phases[d])
      inside +=
          Interior(phase, plan.input.shape.dimension(plan.input.spatial[d]))
              .size();
    products *= static_cast<double>(plan.window[d].size) /
                static_cast<double>(plan.window[d].base_dilation);
    parts *= static_cast<double>(outputs - inside + std::ssize(phases[d]));
    share *= static_cast<double>(inside) / static_cast<double>(outputs);
  }
  return products <= kMaxProductsPerInput *
                         static_cast<double>(plan.input.shape.ElementCount()) &&
         parts <= kMaxParts && share >= kMinInteriorShare;
}

Phases FindPhases(const ConvolutionPlan& plan) {
  Phases phases;
  for (size_t d = 0; d < plan.window.size(); ++d) {
    phases.push_back(PhasesOf(
        plan.window[d], plan.input.shape.dimension(plan.input.spatial[d]),
        plan.output.shape.dimension(plan.output.spatial[d])));
  }
  if (!PrefersBordersApart(plan, phases)) return phases;
  for (size_t d = 0; d < phases.size(); ++d)
    phases[d] = WithBordersApart(
        phases[d], plan.input.shape.dimension(plan.input.spatial[d]));
  return phases;
}

PaddedInput PadInput(const ConvolutionPlan& plan, const Phases& phases) {
  std::vector<IndexRange> extents(plan.input.shape.rank());
  for (size_t d = 0; d < phases.size(); ++d) {
    IndexRange& extent = extents[plan.input.spatial[d]];
    for (const Phase& phase : phases[d]) {
      if (phase.taps.count == 0) continue;
      extent = {std::min(extent.begin, phase.first_input),
                std::max(extent.end, phase.LastInput() + 1)};
    }
  }
  return {plan.input.shape, extents};
}

std::vector<Part> PlanParts(const ConvolutionPlan& plan, const Phases& phases,
                            const PaddedInput& input, int vector_bits) {
  if (plan.output.shape.ElementCount() == 0) return {};
  const IntList kernel_strides =
      RowMajorStrides(plan.filter.shape.dimensions());
  const IntList output_strides =
      RowMajorStrides(plan.output.shape.dimensions());
  IntList counts;
  for (const auto& list : phases) counts.push_back(std::ssize(list));

  std::vector<Part> parts;
  IntList index(phases.size());
  do {
    ContractionSpec spec =
        FeatureLoops(plan, input, kernel_strides, output_strides);
    Axis start = {.a = input.origin()};
    for (size_t d = 0; d < phases.size(); ++d) {
      const Phase& phase = phases[d][index[d]];
      const int64_t a = input.stride(plan.input.spatial[d]);
      const int64_t b = kernel_strides[plan.filter.spatial[d]];
      const int64_t c = output_strides[plan.output.spatial[d]];
      spec.rows.push_back({.size = phase.outputs.count,
                           .a = phase.output_input_step * a,
                           .c = phase.outputs.step * c});
      spec.depth.push_back({.size = phase.taps.count,
                            .a = phase.tap_input_step * a,
                            .b = phase.taps.step * b});
      start.c += phase.outputs.first * c;
      if (phase.taps.count == 0) continue;
      start.a += phase.first_input * a;
      start.b += phase.taps.first * b;
    }
    parts.push_back({Contraction(spec, vector_bits), start});
  } while (NextIndex(counts, index));
  return parts;
}

}  // namespace

int64_t PaddedInputBytes(const ConvolutionPlan& plan) {
  return PadInput(plan, FindPhases(plan)).bytes();
}

std::unique_ptr<RowKernel> MakeConvolutionKernel(const ConvolutionPlan& plan,
                                                 int vector_bits) {
  const Phases phases = FindPhases(plan);
  PaddedInput padded = PadInput(plan, phases);
  std::vector<Part> parts = PlanParts(plan, phases, padded, vector_bits);
  return std::make_unique<ConvolutionKernel>(plan, std::move(padded),
                                             std::move(parts),
                                             Winograd::Plan(plan, vector_bits));
}

}  // namespace xla_lite::cpu
