#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "service/service.h"
#include "xla_lite/support/files.h"

namespace xla_lite {

namespace {

namespace fs = std::filesystem;

// Compiles and checks x + n, and returns whether the compiler had to run.
bool Compiles(const Service& service, int n,
              const CompileOptions& options = {}) {
  const int64_t before = service.cache_stats().compilations;
  const auto add = service.CompileText(
      absl::StrCat("x = s32[] parameter(0) n = s32[] constant(", n,
                   ") ROOT y = s32[] add(x, n)"),
      options);
  EXPECT_EQ(add.value()
                ->Run({Literal::IntegerScalar(PrimitiveType::kS32, 1)})
                ->GetInteger(0),
            1 + n);
  return service.cache_stats().compilations > before;
}

TEST(MemoryCacheTest, TellsModulesAndOptionsApart) {
  const Service service;
  const std::vector<CompileOptions> all = {
      {},
      {.fast_math = true},
      {.memory_limit = 1000},
      {.vector_bits = 128},
      {.disabled_rules = {"add-zero"}},
      {.platform = Platform::kGpuSimulator},
      {.platform = Platform::kGpuSimulator, .gpu_arch = "sm_90"}};
  for (const bool first : {true, false}) {
    for (const CompileOptions& options : all)
      EXPECT_EQ(Compiles(service, 1, options), first);
    EXPECT_EQ(Compiles(service, 2), first);
  }
  EXPECT_EQ(service.cache_stats().memory_hits, 8);
  EXPECT_TRUE(Compiles(service, 1, {.dump_to = testing::TempDir() + "/dump"}));
  EXPECT_TRUE(Compiles(service, 1, {.profile = true}));
}

TEST(MemoryCacheTest, DropsWhatWasUsedLongestAgo) {
  const Service roomy;
  Compiles(roomy, 2);
  const int64_t limit = roomy.cache_stats().memory_bytes * 5 / 2;
  const Service service({.memory_cache_bytes = limit});
  for (int n : {2, 3, 2, 4}) Compiles(service, n);
  EXPECT_LE(service.cache_stats().memory_bytes, limit);
  EXPECT_FALSE(Compiles(service, 2));
  EXPECT_TRUE(Compiles(service, 3));
}

TEST(MemoryCacheTest, KeepsNoErrors) {
  const Service service;
  for (int i = 0; i < 2; ++i)
    EXPECT_FALSE(service
                     .CompileText("f32[] abs(f32[] x)",
                                  {.disabled_rules = {"no-such-rule"}})
                     .ok());
  EXPECT_EQ(service.cache_stats().compilations, 2);
  EXPECT_EQ(service.cache_stats().memory_bytes, 0);
}

class DiskCacheTest : public testing::Test {
 protected:
  std::vector<std::string> Files() const {
    std::vector<std::string> paths;
    for (const auto& file : fs::directory_iterator(options_.cache_directory))
      paths.push_back(file.path());
    return paths;
  }

  ServiceOptions options_ = {
      .threads = 1,
      .memory_cache_bytes = 0,
      .cache_directory =
          testing::TempDir() + "/new/" +
          testing::UnitTest::GetInstance()->current_test_info()->name()};
};

TEST_F(DiskCacheTest, OutlivesTheServiceAndItsThreadCount) {
  EXPECT_TRUE(Compiles(Service(options_), 1));
  const Service later(options_);
  EXPECT_FALSE(Compiles(later, 1));
  EXPECT_EQ(later.cache_stats().disk_hits, 1);
  options_.threads = 2;
  EXPECT_FALSE(Compiles(Service(options_), 1));
}

TEST_F(DiskCacheTest, DamageCostsOneCompilation) {
  const Service service(options_);
  Compiles(service, 2);
  const std::string other = *ReadFile(Files()[0]);
  fs::remove(Files()[0]);
  Compiles(service, 1);
  const std::string path = Files()[0];
  const std::string good = *ReadFile(path);
  std::string flipped = good;
  flipped[good.size() - 30] ^= 1;
  for (const std::string& bad : {std::string(), good.substr(0, good.size() / 2),
                                 flipped, good + "x", other}) {
    ASSERT_TRUE(WriteFile(path, bad).ok());
    EXPECT_TRUE(Compiles(service, 1));
    EXPECT_EQ(*ReadFile(path), good);
  }
  EXPECT_EQ(service.cache_stats().disk_errors, 5);
}

TEST_F(DiskCacheTest, StaysWithinItsSizeAndRemovesOnlyItsOwnFiles) {
  Compiles(Service(options_), 2);
  const std::string first = Files()[0];
  options_.disk_cache_bytes =
      static_cast<int64_t>(fs::file_size(first)) * 5 / 2;
  const std::string left_by_a_crash = first + ".partial-1-0";
  const std::string foreign = options_.cache_directory + "/notes.txt";
  fs::copy(first, left_by_a_crash);
  fs::copy(first, foreign);
  const Service service(options_);
  for (int n : {2, 3, 2, 4}) Compiles(service, n);
  EXPECT_EQ(Files().size(), 3u);
  EXPECT_TRUE(fs::exists(foreign));
  EXPECT_FALSE(fs::exists(left_by_a_crash));
  EXPECT_FALSE(Compiles(service, 2));
  EXPECT_TRUE(Compiles(service, 3));
}

TEST_F(DiskCacheTest, ADirectoryThatCannotBeMadeFailsNothing) {
  options_.cache_directory = "/dev/null/cache";
  const Service service(options_);
  EXPECT_TRUE(Compiles(service, 1));
  EXPECT_GT(service.cache_stats().disk_errors, 0);
}

}  // namespace

}  // namespace xla_lite
