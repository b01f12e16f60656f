#include "gpu/simulator/simulator.h"

#include <complex>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"

namespace xla_lite::gpu {

namespace {

std::vector<int64_t> Numbers(std::string_view text) {
  std::vector<int64_t> numbers;
  for (std::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" ,="), absl::SkipEmpty()))
    numbers.push_back(std::stoll(std::string(word)));
  return numbers;
}

Dim3 ToDim3(std::vector<int64_t> sizes) {
  sizes.resize(3, 1);
  return {sizes[0], sizes[1], sizes[2]};
}

class SimulatorTest : public testing::Test {
 protected:
  template <typename T>
  DeviceSpan Upload(const std::vector<T>& values) {
    const DeviceSpan span =
        device_->Allocate(values.size() * sizeof(T)).value();
    EXPECT_TRUE(device_->CopyToDevice(values.data(), span).ok());
    return span;
  }

  template <typename T>
  std::vector<T> Download(DeviceSpan span) {
    std::vector<T> values(span.size / sizeof(T));
    EXPECT_TRUE(device_->CopyToHost(span, values.data()).ok());
    return values;
  }

  // Runs the kernel @k as a `; launch:` line says.
  absl::Status Launch(const std::string& ir, std::string_view line) {
    std::map<std::string_view, std::vector<int64_t>> options = {
        {"shared", {0}}, {"overlap", {0}}};
    for (std::string_view option :
         absl::StrSplit(line, ' ', absl::SkipEmpty())) {
      const size_t equals = option.find('=');
      options[option.substr(0, equals)] = Numbers(option.substr(equals));
    }
    buffers_.clear();
    uint64_t address = device_->Allocate(8192)->address;
    for (int64_t size : options["buffers"]) {
      buffers_.push_back({size == 0 ? 0 : address, size});
      address += size - options["overlap"][0];
    }
    if (!buffers_.empty() && buffers_[0].size != 0) {
      std::vector<int32_t> words(buffers_[0].size / 4);
      std::iota(words.begin(), words.end(), 0);
      XL_RETURN_IF_ERROR(device_->CopyToDevice(words.data(), buffers_[0]));
    }
    XL_ASSIGN_OR_RETURN(auto module,
                        device_->Load({.kernels = {{"k"}}, .bitcode = ir}));
    XL_RETURN_IF_ERROR(
        module->Launch(0,
                       {ToDim3(options["grid"]), ToDim3(options["block"]),
                        options["shared"][0]},
                       buffers_, options["scalars"]));
    traffic_ = module->traffic(0);
    return absl::OkStatus();
  }

  // Checks the last launch against a `; key: value` line.
  void Check(const absl::Status& status, std::string_view key,
             std::string_view value) {
    if (key == "error") {
      EXPECT_NE(status.message().find(value), std::string_view::npos) << status;
    } else if (key == "traffic") {
      EXPECT_EQ(Numbers(value), (std::vector{traffic_.bytes_requested,
                                             traffic_.bytes_transferred}));
    } else if (key == "words") {
      const std::vector<int64_t> numbers = Numbers(value);
      const std::vector<int32_t> words =
          Download<int32_t>(buffers_.at(numbers[0]));
      for (size_t i = 2; i < numbers.size(); ++i)
        EXPECT_EQ(words.at(numbers[1] + i - 2), numbers[i]);
    }
  }

  const std::shared_ptr<Device> device_ = CreateSimulator(
      80, std::make_shared<ThreadPool>(3), {.rounds_to_tf32 = true});
  std::vector<DeviceSpan> buffers_;
  MemoryTraffic traffic_;
};

// docs/gpu_simulator.md describes the files.
TEST_F(SimulatorTest, Kernels) {
  int launches = 0;
  for (const auto& file :
       std::filesystem::directory_iterator("testdata/gpu_simulator")) {
    if (file.path().extension() != ".ll") continue;
    const std::vector<std::string> modules =
        absl::StrSplit(ReadFile(file.path()).value(), "; -----\n");
    int line_number = 0;
    for (const std::string& ir : modules) {
      const std::vector<std::string_view> lines = absl::StrSplit(ir, '\n');
      absl::Status status;
      for (size_t i = 0; i < lines.size(); ++i) {
        const testing::ScopedTrace trace(file.path().c_str(), ++line_number,
                                         lines[i]);
        const size_t colon = lines[i].find(':');
        if (lines[i].starts_with("; launch:")) {
          ++launches;
          status = Launch(ir, lines[i].substr(colon + 1));
          EXPECT_EQ(status.ok(), !lines[i + 1].starts_with("; error:"))
              << status;
        } else if (lines[i].starts_with("; ") && colon < lines[i].size() - 1) {
          Check(status, lines[i].substr(2, colon - 2),
                lines[i].substr(colon + 2));
        }
      }
    }
  }
  EXPECT_GT(launches, 0);
}

TEST_F(SimulatorTest, TransfersStayWithinAllocations) {
  const DeviceSpan span = device_->Allocate(8).value();
  EXPECT_EQ(span.address % kAllocationAlignment, 0U);
  EXPECT_TRUE(device_->Fill({span.address + 4, 4}, 0).ok());
  EXPECT_EQ(Download<int32_t>(span), (std::vector{-1, 0}));
  EXPECT_FALSE(device_->Fill({span.address + 5, 4}, 0).ok());
  EXPECT_FALSE(
      device_->CopyOnDevice({span.address, 4}, {span.address + 2, 4}).ok());
  EXPECT_TRUE(
      device_->CopyOnDevice({span.address, 4}, {span.address + 4, 4}).ok());
  EXPECT_EQ(Download<int32_t>(span), (std::vector{-1, -1}));
  EXPECT_TRUE(device_->Free(span).ok());
  EXPECT_FALSE(device_->Fill(span, 0).ok());
  EXPECT_FALSE(device_->Free(span).ok());
}

TEST_F(SimulatorTest, GemmIsColumnMajor) {
  // A = [1 3 5; 2 4 6], with a gap after each column, and B = [1 0; 10 0; 100
  // 1].
  BlasGemm gemm = {.m = 2,
                   .n = 2,
                   .k = 3,
                   .a = Upload<float>({1, 2, -7, 3, 4, -7, 5, 6}),
                   .lda = 3,
                   .b = Upload<float>({1, 10, 100, 0, 0, 1}),
                   .ldb = 3,
                   .c = device_->Allocate(16).value(),
                   .ldc = 2};
  // With a beta of 0, the NaNs in C are not read.
  ASSERT_TRUE(device_->Gemm(gemm).ok());
  EXPECT_EQ(Download<float>(gemm.c), (std::vector<float>{531, 642, 5, 6}));

  gemm.transpose_b = true;
  gemm.ldb = 2;
  gemm.alpha = 2;
  gemm.beta = -1;
  ASSERT_TRUE(device_->Gemm(gemm).ok());
  EXPECT_EQ(Download<float>(gemm.c), (std::vector<float>{71, 162, 25, 46}));

  gemm.lda = 1;
  EXPECT_FALSE(device_->Gemm(gemm).ok());
  gemm.lda = 4;
  EXPECT_FALSE(device_->Gemm(gemm).ok());
}

TEST_F(SimulatorTest, GemmOfComplexBatchesLargerThanATile) {
  using Complex = std::complex<double>;
  constexpr int kM = 66, kN = 129, kK = 130;
  std::vector<Complex> a(kM * kK), b(2 * kK * kN);
  for (int i = 0; i < std::ssize(a); ++i) a[i] = Complex(i % 7, i % 3 - 1);
  for (int i = 0; i < std::ssize(b); ++i) b[i] = Complex(i % 17 - 5, i % 11);
  const BlasGemm gemm = {.transpose_a = true,
                         .m = kM,
                         .n = kN,
                         .k = kK,
                         .a = Upload(a),
                         .lda = kK,
                         .stride_a = 0,
                         .b = Upload(b),
                         .ldb = kK,
                         .stride_b = kK * kN,
                         .c = Upload(std::vector<Complex>(2 * kM * kN)),
                         .ldc = kM,
                         .stride_c = kM * kN,
                         .batch_count = 2,
                         .input_type = PrimitiveType::kC128,
                         .output_type = PrimitiveType::kC128};
  ASSERT_TRUE(device_->Gemm(gemm).ok());
  const std::vector<Complex> c = Download<Complex>(gemm.c);
  for (int j = 0; j < 2 * kN; ++j) {
    for (int i = 0; i < kM; ++i) {
      ASSERT_EQ(c[j * kM + i], std::inner_product(&a[i * kK], &a[i * kK] + kK,
                                                  &b[j * kK], Complex()));
    }
  }
}

TEST_F(SimulatorTest, GemmRoundsAsItsTypesSay) {
  // 256 + 1 + 1 is 258 only if the sum is wider than bf16.
  BlasGemm gemm = {.m = 1,
                   .n = 1,
                   .k = 3,
                   .a = Upload<uint16_t>({0x4380, 0x3F80, 0x3F80}),
                   .lda = 1,
                   .b = Upload<uint16_t>({0x3F80, 0x3F80, 0x3F80}),
                   .ldb = 3,
                   .c = device_->Allocate(2).value(),
                   .ldc = 1,
                   .input_type = PrimitiveType::kBF16,
                   .output_type = PrimitiveType::kBF16};
  ASSERT_TRUE(device_->Gemm(gemm).ok());
  EXPECT_EQ(Download<uint16_t>(gemm.c)[0], 0x4381);

  gemm = {.m = 1,
          .n = 1,
          .k = 1,
          .a = Upload<float>({4097}),
          .lda = 1,
          .b = Upload<float>({1}),
          .ldb = 1,
          .c = Upload<float>({0}),
          .ldc = 1};
  for (bool allow_tf32 : {false, true}) {
    gemm.allow_tf32 = allow_tf32;
    ASSERT_TRUE(device_->Gemm(gemm).ok());
    EXPECT_EQ(Download<float>(gemm.c)[0], allow_tf32 ? 4096 : 4097);
  }
}

}  // namespace

}  // namespace xla_lite::gpu
