#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "service/saved_executable.h"
#include "service/service.h"

namespace xla_lite {

namespace {

using testing::HasSubstr;

Literal Integers(const std::vector<int32_t>& values) {
  return Literal::Array<int32_t>(PrimitiveType::kS32, {std::ssize(values)},
                                 values);
}

absl::Status Increment(const CustomCall& call) {
  const auto* from = static_cast<const int32_t*>(call.operands[0]);
  for (int64_t i = 0; i < call.result_shapes[0].ElementCount(); ++i) {
    if (from[i] == 5) return absl::OutOfRangeError("five is too many");
    static_cast<int32_t*>(call.results[0])[i] = from[i] + 1;
  }
  return absl::OkStatus();
}

constexpr std::string_view kIncrement =
    R"(s32[2] custom-call(s32[2] x), custom_call_target="f")";

class CustomCallTest : public testing::TestWithParam<Platform> {
 protected:
  static absl::StatusOr<std::shared_ptr<const Executable>> Compile(
      std::string_view text, const CustomCallTarget& target) {
    return Service({.threads = 1, .custom_calls = {{"f", target}}})
        .CompileText(text, {GetParam()});
  }
};

INSTANTIATE_TEST_SUITE_P(All, CustomCallTest,
                         testing::Values(Platform::kCpu,
                                         Platform::kInterpreter));

TEST_P(CustomCallTest, GetsFlatListsOfArrays) {
  std::string seen;
  const auto executable = Compile(
      R"(ENTRY main {
      x = s32[2] parameter(0)
      t = token[] after-all()
      none = f32[0] constant({})
      y = s32[2] negate(x)
      pair = (token[], s32[2], f32[0]) tuple(t, y, none)
      call = (s32[2], token[], s32[2]) custom-call(pair, x), custom_call_target="f", backend_config="swap"
      a = s32[2] get-tuple-element(call), index=0
      b = s32[2] get-tuple-element(call), index=2
      ROOT r = s32[4] concatenate(a, b), dimensions={0}
    })",
      [&](const CustomCall& call) {
        seen = absl::StrCat(call.backend_config, " ", call.operands.size(), " ",
                            call.results.size(), " ",
                            call.operand_shapes[1].ToString(false));
        std::copy_n(static_cast<const int32_t*>(call.operands[2]), 2,
                    static_cast<int32_t*>(call.results[0]));
        std::copy_n(static_cast<const int32_t*>(call.operands[0]), 2,
                    static_cast<int32_t*>(call.results[1]));
        return absl::OkStatus();
      });
  ASSERT_TRUE(executable.ok()) << executable.status();
  EXPECT_EQ((*executable)->Run({Integers({1, 2})})->ToString(),
            "{1, 2, -1, -2}");
  EXPECT_EQ(seen, "swap 3 2 f32[0]");
}

TEST_P(CustomCallTest, AnErrorStopsAnEndlessLoopAndSpoilsNoLaterRun) {
  const auto executable = Compile(R"(
    body {
      x = s32[1] parameter(0)
      ROOT y = s32[1] custom-call(x), custom_call_target="f"
    }
    not_zero {
      x = s32[1] parameter(0)
      s = s32[] reshape(x)
      ROOT c = pred[] convert(s)
    }
    ENTRY main {
      x = s32[1] parameter(0)
      ROOT w = s32[1] while(x), condition=not_zero, body=body
    })",
                                  Increment);
  ASSERT_TRUE(executable.ok()) << executable.status();
  EXPECT_EQ(
      (*executable)->Run({Integers({1})}).status(),
      absl::OutOfRangeError("the custom call \"f\" failed: five is too many"));
  EXPECT_EQ((*executable)->Run({Integers({-3})})->ToString(), "{0}");
}

TEST_P(CustomCallTest, SideEffectsHappenOnEveryRunAndNeverWhileCompiling) {
  std::string log;
  const auto executable = Compile(R"(ENTRY main {
      c = s32[] constant(1)
      t = token[] after-all()
      first = token[] custom-call(t, c), custom_call_target="f", custom_call_has_side_effect=true, backend_config="a"
      again = token[] custom-call(first, c), custom_call_target="f", custom_call_has_side_effect=true, backend_config="b"
      last = () custom-call(again), custom_call_target="f", custom_call_has_side_effect=true, backend_config="c"
      unused = s32[] custom-call(c), custom_call_target="f"
      ROOT r = s32[] negate(c)
    })",
                                  [&](const CustomCall& call) {
                                    log += call.backend_config;
                                    return absl::OkStatus();
                                  });
  ASSERT_TRUE(executable.ok()) << executable.status();
  EXPECT_EQ(log, "");
  for (int i = 0; i < 2; ++i) EXPECT_TRUE((*executable)->Run({}).ok());
  EXPECT_EQ(log, "abcabc");
}

TEST_P(CustomCallTest, AnAliasedOperandIsItsResultAndOtherUsersKeepTheirValue) {
  const auto executable =
      Compile(R"(ENTRY main {
      x = s32[2] parameter(0)
      y = s32[2] custom-call(x), custom_call_target="f", output_to_operand_aliasing={ {}: (0, {}) }
      ROOT r = s32[4] concatenate(x, y), dimensions={0}
    })",
              [](const CustomCall& call) {
                EXPECT_EQ(call.operands[0], call.results[0]);
                static_cast<int32_t*>(call.results[0])[1] = 9;
                return absl::OkStatus();
              });
  ASSERT_TRUE(executable.ok()) << executable.status();
  EXPECT_EQ((*executable)->Run({Integers({1, 2})})->ToString(), "{1, 2, 1, 9}");
}

TEST_P(CustomCallTest, RefusesWhatItCannotHonour) {
  EXPECT_THAT(Compile(R"(s32[2] custom-call(s32[2] x), custom_call_target="g")",
                      Increment)
                  .status()
                  .message(),
              HasSubstr("\"g\" is unknown"));
  EXPECT_THAT(
      Service({.custom_calls = {{"Sharding", Increment}}})
          .CompileText(
              R"(s32[2] custom-call(s32[2] x), custom_call_target="Sharding")",
              {GetParam()})
          .status()
          .message(),
      HasSubstr("is built in"));
  EXPECT_THAT((*Compile(kIncrement, nullptr))
                  ->Run({Integers({1, 2})})
                  .status()
                  .message(),
              HasSubstr("is null"));
}

TEST_P(CustomCallTest, GetsAndGivesTheLayoutsThatItAsksFor) {
  std::vector<int32_t> seen;
  const auto executable = Compile(
      R"(s32[2,3]{0,1} custom-call(s32[2,3] x), custom_call_target="f", operand_layout_constraints={s32[2,3]{0,1}})",
      [&](const CustomCall& call) {
        const auto* from = static_cast<const int32_t*>(call.operands[0]);
        seen.assign(from, from + 6);
        for (int i = 0; i < 6; ++i)
          static_cast<int32_t*>(call.results[0])[i] = i;
        return absl::OkStatus();
      });
  const int32_t x[] = {1, 2, 3, 4, 5, 6};
  int32_t y[6];
  ASSERT_EQ(executable.value()->RunOnBuffers({x}, {y}), absl::OkStatus());
  EXPECT_THAT(seen, testing::ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(y, testing::ElementsAre(0, 2, 4, 1, 3, 5));
}

TEST_P(CustomCallTest, EffectsKeepTheOrderOfTheText) {
  std::string order;
  const auto executable = Compile(R"(
      inner {
        y = s32[] parameter(0)
        ROOT b = s32[] custom-call(y), custom_call_target="f", custom_call_has_side_effect=true, backend_config="b"
      }
      ENTRY main {
        x = s32[] parameter(0)
        a = s32[] custom-call(x), custom_call_target="f", custom_call_has_side_effect=true, backend_config="a"
        b = s32[] call(x), to_apply=inner
        c = s32[] custom-call(x), custom_call_target="f", custom_call_has_side_effect=true, backend_config="c"
        ROOT all = (s32[], s32[]) tuple(c, b)
      })",
                                  [&](const CustomCall& call) {
                                    order += call.backend_config;
                                    return absl::OkStatus();
                                  });
  int32_t x = 0, y[2];
  ASSERT_EQ(executable.value()->RunOnBuffers({&x}, {&y[0], &y[1]}),
            absl::OkStatus());
  EXPECT_EQ(order, "abc");
}

TEST_P(CustomCallTest, IsFoundAtLoadAndMayBeReplacedForOneRun) {
  const Service service({.find_custom_call = [](std::string_view name) {
    return name == "f" ? CustomCallTarget(Increment) : nullptr;
  }});
  const auto executable = service.CompileText(kIncrement, {GetParam()}).value();
  EXPECT_EQ(*executable->Run({Integers({1, 2})}), Integers({2, 3}));
  const CustomCallTargets others = {{"f", [](const CustomCall& call) {
                                       return *static_cast<absl::Status*>(
                                           call.context->user_data);
                                     }}};
  absl::Status answer = absl::AbortedError("no");
  EXPECT_TRUE(
      absl::IsAborted(executable
                          ->Run({Integers({1, 2})},
                                {.custom_calls = &others, .user_data = &answer})
                          .status()));
}

TEST_P(CustomCallTest, RanksComeFromTheRun) {
  const auto executable = Compile(R"(
      HloModule m, replica_count=4, num_partitions=8
      ENTRY main {
        r = u32[] replica-id()
        p = u32[] partition-id()
        ROOT both = (u32[], u32[]) tuple(r, p)
      })",
                                  nullptr);
  uint32_t ranks[2];
  ASSERT_EQ(executable.value()->RunOnBuffers({}, {&ranks[0], &ranks[1]},
                                             {.replica = 3, .partition = 5}),
            absl::OkStatus());
  EXPECT_THAT(ranks, testing::ElementsAre(3, 5));
}

TEST(CustomCallsTest, AreBoundWhenASavedExecutableIsLoaded) {
  const std::string saved = *Service({.custom_calls = {{"f", nullptr}}})
                                 .Save(*LoadModuleFromText(kIncrement));
  EXPECT_THAT(LoadExecutable(saved).status().message(),
              HasSubstr("\"f\", which is not in custom_calls"));
  EXPECT_EQ((*LoadExecutable(saved, {.custom_calls = {{"f", Increment}}}))
                ->Run({Integers({1, 2})})
                ->ToString(),
            "{2, 3}");
}

}  // namespace

}  // namespace xla_lite
