#include "xla_lite/runtime/serialization.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gtest/gtest.h"

namespace xla_lite {

struct Old {
  int64_t number = 0;
  std::string text;
};
XLA_LITE_RECORD(Old, number, text);

struct New {
  int64_t number = 0;
  std::string text;
  std::vector<int64_t> list;
  std::optional<int64_t> maybe;
};
XLA_LITE_RECORD(New, number, text, list, maybe);

namespace {

using std::string_literals::operator""s;

TEST(SerializationTest, WritesProtobufsWireFormat) {
  EXPECT_EQ(Serialize(New{300, "hi", {1, 128}, 0}),
            "\x08\xac\x02\x12\x02hi\x1a\x03\x01\x80\x01\x20\x00"s);
  EXPECT_EQ(Serialize(Old{-1}).substr(0, 11),
            "\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01");
}

TEST(SerializationTest, ARecordMayGrowAtItsEnd) {
  const New grown = Deserialize<New>(Serialize(Old{5, "x"})).value();
  EXPECT_EQ(grown.text, "x");
  EXPECT_EQ(grown.maybe, std::nullopt);
  EXPECT_EQ(Deserialize<Old>(Serialize(New{5, "x", {1}, 2})).value().number, 5);
}

TEST(SerializationTest, NoticesAFieldThatIsCutShort) {
  const std::string bytes = Serialize(Old{0, "some text"});
  for (size_t size = 1; size < bytes.size(); ++size)
    EXPECT_TRUE(
        absl::IsDataLoss(Deserialize<Old>(bytes.substr(0, size)).status()))
        << size;
}

}  // namespace
}  // namespace xla_lite
