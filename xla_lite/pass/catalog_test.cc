#include "xla_lite/pass/catalog.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "xla_lite/pass/pass.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/support/files.h"

namespace xla_lite {
namespace {

TEST(CatalogTest, NamesAPublicTargetForEveryPass) {
  const std::string manual = ReadFile("docs/api.md").value();
  for (const Pass* pass : RegisteredPasses())
    EXPECT_THAT(manual, testing::HasSubstr(
                            absl::StrCat("`", TargetOfPass(pass->name), "`")))
        << pass->name;
  for (const Pass* pass : RegisteredPasses())
    EXPECT_NE(TargetOfPass(pass->name), "") << pass->name;
}

}  // namespace
}  // namespace xla_lite
