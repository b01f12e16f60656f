#include "gpu/library/contraction.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "xla_lite/ir/dimensions.h"
#include "xla_lite/rewriting/products.h"

namespace xla_lite::gpu {

namespace {

using Axis = Contraction::Axis;

Contraction WithoutAxes(const HloInstruction& product, std::string name) {
  const Shape& lhs = product.operand(0)->shape();
  const Shape& rhs = product.operand(1)->shape();
  const int64_t outputs = product.shape().ElementCount();
  return {.name = std::move(name),
          .lhs_type = lhs.element_type(),
          .rhs_type = rhs.element_type(),
          .sum_type = AccumulationType(product),
          .out_type = product.element_type(),
          .outputs = outputs,
          .largest_index = static_cast<double>(
              std::max({lhs.ElementCount(), rhs.ElementCount(), outputs}))};
}

// Puts the axes in the order of memory, so that neighbouring threads touch
// neighbouring elements.
void Arrange(Contraction& c) {
  for (Contraction::Axes* axes : {&c.groups, &c.rows, &c.columns, &c.depth}) {
    std::erase_if(*axes, [](const Axis& axis) { return axis.size == 1; });
    std::ranges::sort(*axes, {}, [&](const Axis& axis) {
      return std::pair(axes == &c.depth ? -c.LhsDistance(axis) : -axis.out,
                       -axis.rhs);
    });
  }
}

}  // namespace

int64_t Contraction::Count(const Axes& axes) {
  int64_t count = 1;
  for (const Axis& axis : axes) count *= axis.size;
  return count;
}

int64_t Contraction::LhsDistance(const Axis& axis) const {
  return axis.spatial < 0 ? axis.lhs : spatial[axis.spatial].stride;
}

Contraction DescribeDot(const HloInstruction& dot) {
  const DotFactor lhs(dot, 0), rhs(dot, 1);
  const IntList left = RowMajorStrides(lhs.sizes);
  const IntList right = RowMajorStrides(rhs.sizes);
  const IntList out = RowMajorStrides(dot.shape().dimensions());
  Contraction c = WithoutAxes(dot, "dot");
  size_t next = 0;
  for (int64_t d : lhs.dims.batch) {
    c.groups.push_back(
        {lhs.sizes[d], left[d], right[rhs.dims.batch[next]], out[next]});
    ++next;
  }
  for (int64_t d : lhs.dims.free) {
    c.rows.push_back(
        {.size = lhs.sizes[d], .lhs = left[d], .out = out[next++]});
  }
  for (int64_t d : rhs.dims.free) {
    c.columns.push_back(
        {.size = rhs.sizes[d], .rhs = right[d], .out = out[next++]});
  }
  for (size_t i = 0; i < lhs.dims.contracting.size(); ++i) {
    const int64_t d = lhs.dims.contracting[i];
    c.depth.push_back({lhs.sizes[d], left[d], right[rhs.dims.contracting[i]]});
  }
  Arrange(c);
  return c;
}

Contraction DescribeConvolution(const HloInstruction& convolution) {
  const ConvolutionDimensions& dims = convolution.Get(attr::kDimLabels);
  const Window& window = convolution.Get(attr::kWindow);
  const Shape& input = convolution.operand(0)->shape();
  const Shape& kernel = convolution.operand(1)->shape();
  const Shape& output = convolution.shape();
  const IntList left = RowMajorStrides(input.dimensions());
  const IntList right = RowMajorStrides(kernel.dimensions());
  const IntList out = RowMajorStrides(output.dimensions());

  // Each group of output features reads its own part of the input's batch, or
  // of its features.
  const int64_t batch_groups = convolution.Get(attr::kBatchGroupCount);
  const int64_t groups =
      batch_groups * convolution.Get(attr::kFeatureGroupCount);
  const Axis batch = {.size = output.dimension(dims.output_batch),
                      .lhs = left[dims.input_batch],
                      .out = out[dims.output_batch]};
  const Axis inputs = {.size = kernel.dimension(dims.kernel_input_feature),
                       .lhs = left[dims.input_feature],
                       .rhs = right[dims.kernel_input_feature]};
  const Axis features = {.size = output.dimension(dims.output_feature) / groups,
                         .rhs = right[dims.kernel_output_feature],
                         .out = out[dims.output_feature]};
  const Axis& divided = batch_groups > 1 ? batch : inputs;
  Contraction c = WithoutAxes(convolution, "convolution");
  c.groups = {{groups, divided.size * divided.lhs, features.size * features.rhs,
               features.size * features.out}};
  c.rows = {batch};
  c.columns = {features};
  c.depth = {inputs};

  for (int64_t i = 0; i < std::ssize(window); ++i) {
    const WindowDimension& w = window[i];
    const int64_t extent =
        (input.dimension(dims.input_spatial[i]) - 1) * w.base_dilation + 1;
    c.spatial.push_back({.start = -w.padding_low,
                         .extent = extent,
                         .dilation = w.base_dilation,
                         .stride = left[dims.input_spatial[i]],
                         .padded = w.padding_low > 0 || w.padding_high > 0});
    c.largest_index = std::max(
        {c.largest_index, static_cast<double>(w.base_dilation),
         extent + std::fabs(w.padding_low) + std::fabs(w.padding_high)});
    c.rows.push_back({.size = output.dimension(dims.output_spatial[i]),
                      .out = out[dims.output_spatial[i]],
                      .spatial = i,
                      .step = w.stride});
    const int64_t tap = right[dims.kernel_spatial[i]];
    c.depth.push_back({.size = w.size,
                       .rhs = w.reversed ? -tap : tap,
                       .spatial = i,
                       .step = w.window_dilation});
    if (w.reversed) c.rhs_start += (w.size - 1) * tap;
  }
  Arrange(c);
  return c;
}

}  // namespace xla_lite::gpu
