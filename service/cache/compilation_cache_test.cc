#include "service/cache/compilation_cache.h"

#include <string>

#include "gtest/gtest.h"
#include "service/cache/disk_cache.h"
#include "xla_lite/support/files.h"

namespace xla_lite {
namespace {

TEST(CompilationCacheTest, DropsWhatWasUsedLongestAgo) {
  CompilationCache cache({.memory_cache_bytes = 25000});
  std::string made;
  for (const char key : std::string("abacab")) {
    ASSERT_TRUE(cache
                    .FindOrMake(std::string(1, key),
                                [&] {
                                  made += key;
                                  return std::string(10000, key);
                                })
                    .ok());
  }
  EXPECT_EQ(made, "abcb");
}

TEST(CompilationCacheTest, KeepsNoError) {
  CompilationCache cache({});
  EXPECT_FALSE(
      cache.FindOrMake("k", [] { return absl::InternalError(""); }).ok());
  EXPECT_EQ(**cache.FindOrMake("k", [] { return std::string("v"); }), "v");
}

TEST(DiskCacheTest, TellsMissingFromDamaged) {
  const std::string directory = testing::TempDir() + "/disk";
  const DiskCache cache(directory, 1 << 20);
  EXPECT_TRUE(absl::IsNotFound(cache.Read("k").status()));
  ASSERT_EQ(cache.Write("k", "bytes"), absl::OkStatus());
  EXPECT_EQ(*cache.Read("k"), "bytes");
  const std::string path = directory + "/k.xla_lite_cache";
  ASSERT_EQ(WriteFile(path, *ReadFile(path) + "x"), absl::OkStatus());
  EXPECT_TRUE(absl::IsDataLoss(cache.Read("k").status()));
}

}  // namespace
}  // namespace xla_lite
