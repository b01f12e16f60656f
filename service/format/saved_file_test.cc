#include "service/format/saved_file.h"

#include <string>

#include "gtest/gtest.h"

namespace xla_lite::saved {
namespace {

TEST(SavedFileTest, KeepsAllThatCompilingAgainNeeds) {
  const File file = {.source = "module",
                     .options = {.platform = Platform::kGpu,
                                 .fast_math = true,
                                 .memory_limit = 0,
                                 .vector_bits = 256,
                                 .gpu_arch = "sm_90",
                                 .disabled_rules = {"a", "b"}},
                     .program = "code"};
  const std::string bytes = *EncodeFile(file);
  EXPECT_TRUE(IsSavedExecutable(bytes));
  const File copy = DecodeFile(bytes).value();
  EXPECT_EQ(copy.options, file.options);
  EXPECT_EQ(copy.source, "module");
  EXPECT_EQ(copy.program, "code");
  EXPECT_FALSE(IsSavedExecutable("HloModule m"));
}

}  // namespace
}  // namespace xla_lite::saved
