#include "cpu/convolution/convolution_canonicalizer.h"

#include <algorithm>
#include <cstdint>

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/products.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::cpu {

namespace {

// With more output features than this, a group fills vectors well on its own.
constexpr int64_t kMaxRepeats = 4;
// Fewer input features than this are slow to pack when they come last.
constexpr int64_t kMinContiguousDepth = 8;
// And fewer than this are too few for vectors to run along.
constexpr int64_t kMinInnerProductDepth = 16;

// Vectors run along the last spatial dimension only if it is this long.
constexpr int64_t kMinPlanarWidth = 16;
// From this many groups on, a depthwise convolution fills vectors with them.
constexpr int64_t kMinDepthwiseGroups = 8;

// A convolution while it is being rewritten.
struct Draft {
  HloInstruction* input;
  HloInstruction* kernel;
  ConvolutionDimensions dims;
  Window window;
  int64_t feature_groups;
  int64_t batch_groups;
};

// Whether nothing but dimensions of size 1 follows `dimension`.
bool IsLast(const Shape& shape, int64_t dimension) {
  return Product(IntSpan(shape.dimensions()).subspan(dimension + 1)) <= 1;
}

void FoldReverse(Draft& draft) {
  while (draft.kernel->opcode() == HloOpcode::kReverse) {
    const IntList& reversed = draft.kernel->Get(attr::kDimensions);
    if (Contains(reversed, draft.dims.kernel_input_feature) ||
        Contains(reversed, draft.dims.kernel_output_feature)) {
      return;
    }
    for (int64_t d : reversed) {
      draft.window[IndexOf(draft.dims.kernel_spatial, d)].reversed ^= true;
    }
    draft.kernel = draft.kernel->operand(0);
  }
}

// Renumbers an array's dimensions as `first`, spatial, `last`, or if `planar`
// as `first`, `last`, spatial. Returns the transpose that does so.
IntList Reorder(int64_t& first, IntList& spatial, int64_t& last,
                bool planar = false) {
  const IntList order =
      planar ? Join({first, last}, spatial) : Join({first}, spatial, {last});
  const IntList position = InversePermutation(order);
  first = position[first];
  spatial = Pick(position, spatial);
  last = position[last];
  return order;
}

// Whether vectors should run along the input features, because there are too
// few output features to fill them.
bool PrefersInnerProducts(const Draft& draft) {
  const Shape& kernel = draft.kernel->shape();
  return draft.feature_groups * draft.batch_groups == 1 &&
         IsLast(draft.input->shape(), draft.dims.input_feature) &&
         kernel.dimension(draft.dims.kernel_output_feature) <= kMaxRepeats &&
         kernel.dimension(draft.dims.kernel_input_feature) >=
             kMinInnerProductDepth;
}

// Whether vectors should run along the last spatial dimension, because there
// are too few output features to fill them or because that saves transposes.
bool PrefersPlanar(const Draft& draft, const Shape& result) {
  const ConvolutionDimensions& dims = draft.dims;
  if (PrefersInnerProducts(draft) || draft.window.empty() ||
      draft.window.back().stride != 1 ||
      draft.window.back().base_dilation != 1 || draft.batch_groups != 1 ||
      result.dimension(dims.output_spatial.back()) < kMinPlanarWidth) {
    return false;
  }
  const Shape& input = draft.input->shape();
  const int64_t outputs = result.dimension(dims.output_feature);
  if (outputs > kMaxRepeats * draft.feature_groups) return false;
  const bool depthwise =
      input.dimension(dims.input_feature) == draft.feature_groups &&
      draft.feature_groups > 1 && outputs >= kMinDepthwiseGroups;
  return !depthwise || (IsLast(input, dims.input_spatial.back()) &&
                        IsLast(result, dims.output_spatial.back()));
}

void ArrangeInput(Builder& b, Draft& draft) {
  ConvolutionDimensions& dims = draft.dims;
  const Shape& shape = draft.input->shape();
  // Whatever the groups divide must be last, for vectors to run across groups.
  if ((draft.batch_groups == 1 && IsLast(shape, dims.input_feature)) ||
      (draft.feature_groups == 1 && IsLast(shape, dims.input_batch))) {
    return;
  }
  draft.input = b.Transpose(
      draft.input,
      draft.batch_groups > 1
          ? Reorder(dims.input_feature, dims.input_spatial, dims.input_batch)
          : Reorder(dims.input_batch, dims.input_spatial, dims.input_feature));
}

void ArrangeKernel(Builder& b, Draft& draft) {
  ConvolutionDimensions& dims = draft.dims;
  const Shape& shape = draft.kernel->shape();
  const int64_t groups = draft.feature_groups * draft.batch_groups;
  const bool inner_products = PrefersInnerProducts(draft);
  if ((!inner_products && IsLast(shape, dims.kernel_output_feature)) ||
      (IsLast(shape, dims.kernel_input_feature) &&
       shape.dimension(dims.kernel_input_feature) >= kMinContiguousDepth &&
       (groups == 1 || shape.dimension(dims.kernel_output_feature) > groups))) {
    return;
  }
  // The kernel runs through its taps in the order of the input's dimensions.
  IntList order = dims.kernel_spatial;
  const bool features_first =
      !inner_products && dims.input_feature < dims.input_batch;
  order.insert(features_first ? order.begin() : order.end(),
               dims.kernel_input_feature);
  order.insert(inner_products ? order.begin() : order.end(),
               dims.kernel_output_feature);
  draft.kernel = b.Transpose(draft.kernel, order);
  const IntList position = InversePermutation(order);
  dims.kernel_spatial = Pick(position, dims.kernel_spatial);
  dims.kernel_input_feature = position[dims.kernel_input_feature];
  dims.kernel_output_feature = position[dims.kernel_output_feature];
}

void RepeatFeatures(Builder& b, Draft& draft, int64_t output_features) {
  IntList sizes = draft.input->shape().dimensions();
  const int64_t feature = draft.dims.input_feature;
  const int64_t repeats = output_features / draft.feature_groups;
  if (draft.feature_groups == 1 || sizes[feature] != draft.feature_groups ||
      repeats < 2 || repeats > kMaxRepeats) {
    return;
  }
  IntList repeated = sizes;
  repeated.insert(repeated.begin() + feature + 1, repeats);
  sizes[feature] = draft.feature_groups = output_features;
  draft.input = b.Reshape(
      b.Broadcast(draft.input, repeated,
                  OtherDimensions(std::ssize(repeated), {feature + 1})),
      sizes);
}

absl::StatusOr<bool> Canonicalize(HloInstruction& convolution) {
  const PrimitiveType type = AccumulationType(convolution);
  if (IsComplex(type)) {
    return UnsupportedAt(convolution,
                         "a complex convolution must be expanded into real "
                         "ones before cpu-convolution-canonicalizer");
  }
  const Shape& shape = convolution.shape();
  Draft draft = {convolution.operand(0),
                 convolution.operand(1),
                 convolution.Get(attr::kDimLabels),
                 convolution.Get(attr::kWindow),
                 convolution.Get(attr::kFeatureGroupCount),
                 convolution.Get(attr::kBatchGroupCount)};
  ConvolutionDimensions& dims = draft.dims;
  Builder b(convolution);
  FoldReverse(draft);
  draft.input = b.Convert(draft.input, type);
  draft.kernel = b.Convert(draft.kernel, type);
  XL_RETURN_IF_ERROR(b.status());
  const bool planar = PrefersPlanar(draft, shape);
  if (!planar) {
    RepeatFeatures(b, draft, shape.dimension(dims.output_feature));
    XL_RETURN_IF_ERROR(b.status());
    ArrangeInput(b, draft);
    ArrangeKernel(b, draft);
  } else if (!IsLast(draft.input->shape(), dims.input_spatial.back())) {
    draft.input =
        b.Transpose(draft.input, Reorder(dims.input_batch, dims.input_spatial,
                                         dims.input_feature, planar));
  }
  IntList order = Sequence(shape.rank());
  if (!IsLast(shape,
              planar ? dims.output_spatial.back() : dims.output_feature)) {
    order = Reorder(dims.output_batch, dims.output_spatial, dims.output_feature,
                    planar);
  }
  if (draft.input == convolution.operand(0) &&
      draft.kernel == convolution.operand(1) && IsIdentityPermutation(order) &&
      type == shape.element_type()) {
    return false;
  }

  AttributeMap attributes = convolution.attributes();
  attributes.Set(attr::kDimLabels, dims).Set(attr::kWindow, draft.window);
  if (draft.feature_groups > 1) {
    attributes.Set(attr::kFeatureGroupCount, draft.feature_groups);
  }
  HloInstruction* result = b.Op(HloOpcode::kConvolution,
                                Shape(type, Pick(shape.dimensions(), order)),
                                {draft.input, draft.kernel}, attributes);
  result = b.Transpose(result, InversePermutation(order));
  XL_ASSIGN_OR_RETURN(result,
                      b.Finish(b.Convert(result, shape.element_type())));
  ReplaceKeepingLayout(&convolution, result);
  return true;
}

}  // namespace

absl::StatusOr<bool> CanonicalizeConvolutions(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.PostOrder()) {
    for (HloInstruction* instruction : computation->PostOrder()) {
      if (instruction->opcode() == HloOpcode::kConvolution &&
          !instruction->removed() && IsPlainProduct(*instruction)) {
        XL_ASSIGN_OR_RETURN(const bool rewritten, Canonicalize(*instruction));
        changed |= rewritten;
      }
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("cpu-convolution-canonicalizer",
                       "Fits convolutions to the CPU's kernel.",
                       CanonicalizeConvolutions);

}  // namespace xla_lite::cpu
