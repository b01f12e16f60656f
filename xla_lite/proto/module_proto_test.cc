#include "xla_lite/proto/module_proto.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/support/files.h"

namespace xla_lite {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCanonical = "testdata/parser/canonical";

std::string Print(const HloModule& module) {
  return PrintModule(module, PrintOptions::Terse());
}

// The module as it prints, or the error.
std::string Load(std::string_view bytes) {
  const absl::StatusOr<std::unique_ptr<HloModule>> module =
      ModuleFromProto(bytes, "f");
  return module.ok() ? Print(**module) : std::string(module.status().message());
}

// Prints what `bytes` holds as `original` would print, if they are the same.
std::string LoadLike(const HloModule& original, std::string_view bytes) {
  const std::unique_ptr<HloModule> module = ModuleFromProto(bytes).value();
  if (!original.attributes().Has(attr::kEntryComputationLayout)) {
    module->mutable_attributes().Erase(attr::kEntryComputationLayout);
  }
  return Print(*module);
}

std::string SortLines(std::string_view text) {
  std::vector<std::string_view> lines = absl::StrSplit(text, '\n');
  std::ranges::sort(lines);
  return absl::StrJoin(lines, "\n");
}

// Protos by hand: a field that holds a number, and one that holds bytes.
std::string Varint(uint64_t value) {
  std::string out;
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  return out + static_cast<char>(value);
}
std::string Int(uint64_t field, int64_t value) {
  return Varint(field << 3) + Varint(value);
}
std::string Bytes(uint64_t field, const std::string& bytes) {
  return Varint(field << 3 | 2) + Varint(bytes.size()) + bytes;
}

std::string F32(const std::string& more = "") { return Int(2, 11) + more; }

// A module whose entry has a parameter with the id 1, and then this root.
std::string ModuleWith(const std::string& opcode, const std::string& shape,
                       const std::string& fields,
                       const std::string& module_fields = "") {
  const std::string parameter =
      Bytes(1, "x") + Bytes(2, "parameter") + Bytes(3, F32()) + Int(35, 1);
  const std::string root =
      Bytes(1, "y") + Bytes(2, opcode) + Bytes(3, shape) + Int(35, 2) + fields;
  return Bytes(1, "m") +
         Bytes(3, Bytes(1, "main") + Bytes(2, parameter) + Bytes(2, root) +
                      Int(6, 2)) +
         module_fields;
}

TEST(ModuleProtoTest, RoundTripKeepsEverything) {
  for (const auto& file : fs::directory_iterator(kCanonical)) {
    const std::unique_ptr<HloModule> module =
        ParseModule(ReadFile(file.path()).value()).value();
    EXPECT_EQ(LoadLike(*module, ModuleToProto(*module).value()),
              Print(*module));
  }
}

TEST(ModuleProtoTest, CarriesUnknownFieldsOfInstructions) {
  const std::string bytes =
      ModuleWith("negate", F32(), Int(36, 1) + Int(2000, 7));
  EXPECT_THAT(Load(bytes), testing::HasSubstr("unknown_fields={\"2000\"="));
  const std::unique_ptr<HloModule> printed = ParseModule(Load(bytes)).value();
  EXPECT_THAT(ModuleToProto(*printed).value(),
              testing::HasSubstr(Int(2000, 7)));
}

TEST(ModuleProtoTest, ReadsTheFieldsThatTheFirstReleaseWrote) {
  EXPECT_THAT(Load(ModuleWith("collective-broadcast", F32(),
                              Int(36, 1) + Int(10002, 1))),
              testing::HasSubstr("has_dynamic_root=true"));
}

TEST(ModuleProtoTest, ReadsTheTextFormat) {
  const auto load = [](const std::string& more, const std::string& before = "",
                       const std::string& after = "") {
    const auto module = ModuleFromTextProto(
        before + R"(name: "m" id: 4 profile_info { relative_speedup: 2 }
        computations {
          name: "main" root_id: 1
          instructions {
            name: "c" opcode: "constant" id: 1
            shape { element_type: F32 dimensions: 2 }
            literal { shape { element_type: F32 dimensions: 2 } f32s: [1.5, -inf] }
            )" +
            more + "}}" + after,
        "f");
    return module.ok() ? Print(**module)
                       : std::string(module.status().message());
  };
  EXPECT_THAT(load(""), testing::HasSubstr("c = f32[2] constant({1.5, -inf})"));
  EXPECT_EQ(load("", "hlo_module {", "} buffer_assignment {}"), load(""));
  EXPECT_THAT(load("future: 1"), testing::AllOf(testing::StartsWith("f:8:"),
                                                testing::HasSubstr("future")));
  EXPECT_THAT(load("fft_type: SLOW"), testing::HasSubstr("SLOW"));
}

TEST(ModuleProtoTest, ReadsWhatXlaWrites) {
  int count = 0;
  for (const auto& file : fs::directory_iterator("testdata/proto")) {
    const fs::path text =
        (kCanonical / file.path().filename()).replace_extension("hlo");
    const std::unique_ptr<HloModule> module =
        ParseModule(ReadFile(text).value()).value();
    const std::string bytes = ReadFile(file.path()).value();
    // XLA orders instructions its own way, unless there is a schedule.
    const auto arrange = [&](const std::string& lines) {
      return module->is_scheduled() ? lines : SortLines(lines);
    };
    EXPECT_EQ(arrange(LoadLike(*module, bytes)), arrange(Print(*module)));
    EXPECT_EQ(Load(Bytes(1, bytes) + Bytes(3, "")), Load(bytes))
        << "as an HloProto";
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(ModuleProtoTest, MakesNamesUniqueInTheModule) {
  const auto module = ParseModule(
                          "f { x = f32[] parameter(0) } g { x = f32[] "
                          "parameter(0) x.1 = abs(x) }")
                          .value();
  EXPECT_TRUE(absl::StrContains(Load(ModuleToProto(*module).value()),
                                "ROOT x.1 = f32[] abs(x.2)"));
}

TEST(ModuleProtoTest, ReadsOtherVersionsSpellings) {
  const std::string operand = Int(36, 1);
  const auto expect = [](const std::string& bytes, std::string_view text) {
    EXPECT_TRUE(absl::StrContains(Load(bytes), text)) << Load(bytes);
  };
  expect(ModuleWith("abs", F32(),
                    Int(36, int64_t{7} << 32 | 1) + Bytes(1, "1 a/b")),
         "ROOT __a_b = f32[] abs(x)");
  expect(ModuleWith("abs", F32(), operand + Bytes(99, Int(2, 1)),
                    Bytes(22, "a") + Bytes(22, "b")),
         "backend_config=\"b\"");
  expect(ModuleWith(
             "all-to-all", F32(),
             operand + Bytes(87, Bytes(2, Int(1, 2) + Int(2, 3) + Int(3, 6)))),
         "replica_groups=[2,3]<=[6]");
  const auto entry = [](const std::string& value) {
    return Bytes(1, Bytes(1, "k") + Bytes(2, value));
  };
  expect(ModuleWith("abs", F32(), operand + Bytes(68, entry("2") + entry("1"))),
         "frontend_attributes={k=\"1\"}");
  const std::string vast = F32(Int(3, int64_t{1} << 40) + Int(3, 0));
  expect(ModuleWith("constant", vast, Bytes(8, Bytes(1, vast))),
         "f32[1099511627776,0] constant({})");
}

TEST(ModuleProtoTest, Errors) {
  const std::string operand = Int(36, 1);
  const auto expect = [](const std::string& bytes, std::string_view message) {
    EXPECT_EQ(Load(bytes), absl::StrCat("f: error: ", message));
  };
  const auto expect_at_root = [&](const std::string& bytes,
                                  std::string_view message) {
    expect(bytes,
           absl::StrCat("instruction 'y' of computation 'main': ", message));
  };
  expect("",
         "this is not a binary HloModuleProto or HloProto, or it is cut short");
  expect("HloModule m",
         "this is not a binary HloModuleProto or HloProto, or it is cut short");
  expect(ModuleWith("abs", F32(), operand, Int(6, 5)),
         "the id of the entry computation, 5, is not defined before its use");
  expect(ModuleWith("parameter", F32(), Int(9, 2)),
         "computation 'main': its parameters are not numbered from 0 without "
         "gaps");
  expect(
      ModuleWith("abs", F32(), operand,
                 Bytes(7, Bytes(1, Bytes(2, Int(1, 1) + Int(1, 1))))),
      "computation 'main': its schedule does not list each instruction once");
  expect_at_root(ModuleWith("magic", F32(), ""), "unknown opcode 'magic'");
  expect_at_root(ModuleWith("abs", F32(), Int(36, 2)),
                 "the id of an operand, 2, is not defined before its use");
  expect_at_root(ModuleWith("abs", F32(), operand + Int(35, 1)),
                 "its id is not unique");
  expect_at_root(ModuleWith("add", F32(), operand),
                 "add takes 2 operands, but has 1");
  expect_at_root(ModuleWith("while", F32(), operand),
                 "it must call 2 computations, but calls 0");
  expect_at_root(
      ModuleWith("call", F32(), Int(38, 0)),
      "the id of a called computation, 0, is not defined before its use");
  expect_at_root(ModuleWith("abs", Int(2, 99), operand),
                 "a shape has the unknown element type 99");
  expect_at_root(ModuleWith("abs", F32(Int(3, -1)), operand),
                 "dimension 0 has the negative size -1");
  expect_at_root(ModuleWith("fft", F32(), operand + Int(31, 4)),
                 "its fft_type has the unknown value 4");
  expect_at_root(ModuleWith("iota", F32(), ""),
                 "it has 0 dimensions, but needs one");
  expect_at_root(ModuleWith("abs", F32(), operand + Bytes(99, Int(2, 0))),
                 "it refers to a payload that the module lacks");
  expect_at_root(ModuleWith("constant", F32(),
                            Bytes(8, Bytes(1, F32(Int(3, int64_t{1} << 40))))),
                 "a literal of shape f32[1099511627776] has 0 elements");
  expect_at_root(
      ModuleWith("constant", F32(), Bytes(8, Bytes(1, F32(Int(3, 0))))),
      "it is f32[], but its literal is f32[0]");
  expect_at_root(ModuleWith("custom-call", F32(), Bytes(16, "")),
                 "the dim_labels of the input must name 2 different "
                 "dimensions, but name {0,0}");
  expect_at_root(
      ModuleWith("custom-call", F32(),
                 Bytes(16, Bytes(11, std::string(11, 1)))),
      "dim_labels may have 10 spatial dimensions, but these have 11");
  expect_at_root(ModuleWith("abs", F32(Bytes(5, Int(11, 13))), operand),
                 "a layout's indices cannot have the type tuple");
  std::string deep = F32();
  for (int i = 0; i < 70; ++i) deep = Int(2, 13) + Bytes(4, deep);
  expect_at_root(ModuleWith("abs", deep, operand),
                 "a shape is nested more than 64 deep");
  EXPECT_EQ(ModuleToProto(HloModule("m")).status().message(),
            "the module has no entry computation");
}

TEST(ModuleProtoTest, DamagedBytesAreRefusedOrPrint) {
  for (const auto& file : fs::directory_iterator("testdata/proto")) {
    const std::string bytes = ReadFile(file.path()).value();
    for (size_t i = 0; i < bytes.size(); i += 7) {
      std::string damaged = bytes;
      damaged[i] = static_cast<char>(damaged[i] ^ 1 << i % 8);
      const std::string result = Load(damaged);
      ASSERT_TRUE(result.starts_with("f: error: ") ||
                  result.starts_with("HloModule "))
          << result;
    }
  }
}

}  // namespace

}  // namespace xla_lite
