#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "cpu/convolution/kernel_checker.h"
#include "gtest/gtest.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/testing/random_products.h"

namespace xla_lite::cpu {

namespace {

void Check(const std::string& text, const CheckOptions& options = {}) {
  const absl::Status status = CheckKernels(text, options);
  EXPECT_TRUE(status.ok()) << status.message() << "\n" << text;
}

TEST(DotKernelTest, RandomDimensionNumbers) {
  for (uint64_t seed = 0; seed < 250 && !HasFailure(); ++seed) {
    Check(RandomDot(seed), {.seed = seed});
  }
}

// Sizes at which the work is cut into slices, groups of rows and tasks.
TEST(DotKernelTest, LargeMatricesInEachLayout) {
  struct Sizes {
    int64_t m, n, k;
    const char* type = "f32";
  };
  for (const auto [m, n, k, type] : std::vector<Sizes>{
           {131, 70, 200},        {512, 20, 40},         {40, 9, 900},
           {13, 700, 400},        {1, 4200, 70},         {8, 330, 300},
           {2, 130, 4500},        {3, 4, 20000},         {900, 1, 140},
           {300, 64, 9},          {130, 50, 70, "f64"},  {5, 600, 700, "bf16"},
           {700, 1, 130, "bf16"}, {20, 90, 130, "bf16"}, {1, 5003, 301, "f16"},
           {19, 37, 41, "f16"},   {3, 1100, 67, "s8"},   {2, 45, 90, "u8"},
           {4, 70, 33, "s4"},     {31, 45, 801, "s8"},   {14, 20, 64, "s16"},
           {2, 10, 300, "f64"},   {70, 30, 130, "s32"}}) {
    const std::string_view name = type;
    const char* sums = name.ends_with("f16") || name == "s4" ? "f32"
                       : name == "f32" || name == "f64"      ? type
                                                             : "s32";
    for (int layout = 0; layout < 4; ++layout) {
      const int lhs = layout / 2, rhs = layout % 2;
      Check(ProductModule(ArrayText(type, lhs ? IntList{m, k} : IntList{k, m}),
                          ArrayText(type, rhs ? IntList{n, k} : IntList{k, n}),
                          ArrayText(sums, {m, n}), "dot",
                          absl::StrCat("lhs_contracting_dims={", lhs,
                                       "}, rhs_contracting_dims={", rhs, "}")));
    }
  }
}

TEST(ConvolutionKernelTest, RandomWindowsGroupsAndLabels) {
  for (uint64_t seed = 0; seed < 250 && !HasFailure(); ++seed) {
    Check(RandomConvolution(seed), {.seed = seed});
  }
}

TEST(ConvolutionKernelTest, LayersOfNetworks) {
  const std::string same = "window={size=3x3 pad=1_1x1_1}, dim_labels=";
  const std::string gradient =
      "window={size=12x12 pad=1_1x1_1}, dim_labels=f01b_i01o->01bf";
  const std::vector<std::vector<std::string>> cases = {
      {"f32[1,30,30,3]", "f32[7,7,3,20]", "f32[1,15,15,20]",
       "window={size=7x7 stride=2x2 pad=2_3x2_3}, dim_labels=b01f_01io->b01f"},
      {"f32[2,7,5,50]", "f32[3,3,50,70]", "f32[2,7,5,70]",
       same + "b01f_01io->b01f"},
      {"f32[2,7,5,50]", "f32[3,3,20,50]", "f32[2,7,5,20]",
       same + "b01f_01oi->b01f"},
      {"f32[2,20,20,37]", "f32[3,3,1,37]", "f32[2,20,20,37]",
       same + "b01f_01io->b01f, feature_group_count=37"},
      {"f32[20,12,12,3]", "f32[20,12,12,16]", "f32[3,3,3,16]", gradient},
      {"f32[1,12,12,512]", "f32[1,12,12,3]", "f32[3,3,512,3]", gradient},
      {"f32[9,12,12,37]", "f32[9,12,12,37]", "f32[3,3,1,37]",
       gradient + ", batch_group_count=37"},
      // Vectors along the features, and borders that are parts of their own.
      {"f32[1,40,41,21]", "f32[3,3,21,3]", "f32[1,40,41,3]",
       same + "b01f_01io->b01f"},
      {"f32[2,33,30,20]", "f32[4,4,20,1]", "f32[2,66,60,1]",
       "window={size=4x4 pad=2_2x2_2 lhs_dilate=2x2 rhs_reversal=1x0}, "
       "dim_labels=b01f_01io->b01f"},
      {"f32[1,45,45,24]", "f32[3,3,1,24]", "f32[1,23,23,24]",
       "window={size=3x3 pad=1_1x1_1 stride=2x2}, dim_labels=b01f_01io->b01f, "
       "feature_group_count=24"},
      // Vectors along a spatial dimension.
      {"f32[2,9,83,1]", "f32[3,3,1,1]", "f32[2,9,83,1]",
       same + "b01f_01io->b01f"},
      {"f32[1,6,21,3]", "f32[3,3,1,6]", "f32[1,6,21,6]",
       same + "b01f_01io->b01f, feature_group_count=3"},
      {"f64[1,20,5,30]", "f64[3,20,3,3]", "f64[1,3,5,30]",
       same + "bf01_oi01->bf01"},
      {"f32[1,1,5000]", "f32[1,1,71]", "f32[1,1,4930]",
       "window={size=71 rhs_reversal=1}, dim_labels=bf0_oi0->bf0"},
      // Nothing to sum, nothing to read, and taps that meet only padding.
      {"f32[1,4,4,0]", "f32[3,3,0,5]", "f32[1,4,4,5]",
       same + "b01f_01io->b01f"},
      {"f32[1,0,2]", "f32[2,2,5]", "f32[1,3,5]",
       "window={size=2 pad=2_2}, dim_labels=b0f_0io->b0f"},
      {"f32[1,4,2]", "f32[3,2,5]", "f32[1,4,5]",
       "window={size=3 pad=1000000000_1000000000 rhs_dilate=1000000000}, "
       "dim_labels=b0f_0io->b0f"}};
  for (const auto& c : cases)
    Check(ProductModule(c[0], c[1], c[2], "convolution", c[3]));
}

// Sizes at which Winograd's method keeps or slices the filter, and has one or
// several blocks of tiles.
TEST(ConvolutionKernelTest, Winograd) {
  struct Sizes {
    int64_t batch, height, width, in, out;
    const char* type = "f32";
  };
  for (const auto [batch, height, width, in, out, type] :
       std::vector<Sizes>{{3, 13, 14, 29, 35},
                          {1, 19, 22, 140, 70},
                          {2, 8, 8, 66, 150},
                          {1, 15, 16, 70, 37, "f64"}}) {
    Check(ProductModule(
              ArrayText(type, {batch, height, width, in}),
              ArrayText(type, {3, 3, in, out}),
              ArrayText(type, {batch, height, width, out}), "convolution",
              "window={size=3x3 pad=1_1x1_1}, dim_labels=b01f_01io->b01f"),
          {.by_winograd = true});
    Check(ProductModule(ArrayText(type, {batch, height, width, in}),
                        ArrayText(type, {out, 3, 3, in}),
                        ArrayText(type, {batch, height - 1, width + 1, out}),
                        "convolution",
                        "window={size=3x3 pad=-1_2x3_0 rhs_reversal=1x0}, "
                        "dim_labels=b01f_o10i->b01f"),
          {.by_winograd = true});
    Check(ProductModule(
              ArrayText(type, {batch, height, width, in}),
              ArrayText(type, {batch, height + 1, width, out}),
              ArrayText(type, {3, 3, in, out}), "convolution",
              absl::StrCat("window={size=", height + 1, "x", width,
                           " pad=2_1x1_1}, dim_labels=f01b_i01o->01bf")),
          {.by_winograd = true});
  }
}

TEST(ConvolutionKernelTest, WinogradKeepsInfinities) {
  const auto filled = [](const IntList& sizes, float value) {
    return Literal::Array<float>(PrimitiveType::kF32, sizes,
                                 std::vector<float>(Product(sizes), value));
  };
  Literal input = filled({1, 16, 16, 32}, 0);
  input.SetDouble((5 * 16 + 6) * 32, INFINITY);
  Check(ProductModule("f32[1,16,16,32]", "f32[3,3,32,32]", "f32[1,14,14,32]",
                      "convolution",
                      "window={size=3x3}, dim_labels=b01f_01io->b01f"),
        {.arguments = {input, filled({3, 3, 32, 32}, 1)}});
}

}  // namespace

}  // namespace xla_lite::cpu
