#include "cpu/sort/plan_sort.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "cpu/parallel/run_kernel.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/interpreter/interpreter.h"

namespace xla_lite::cpu {

namespace {

using Comparator = bool (*)(const void* const*);

constexpr const char* kTypes[] = {
    "pred", "s4",  "u4",       "s8",   "u16", "s32", "u32",      "s64",
    "u64",  "f16", "f8e4m3fn", "bf16", "f32", "f64", "f8e8m0fnu"};

enum class Fill : uint8_t { kAnyBits, kFewValues, kAscending, kNearlyEqual };
constexpr Fill kFills[] = {Fill::kAnyBits, Fill::kFewValues, Fill::kAscending,
                           Fill::kNearlyEqual};

// With kFewValues, floats have zeros of both signs and no NaN.
Literal MakeInput(const Shape& shape, Fill fill, std::mt19937_64& random) {
  Literal input = Literal::Zeros(shape).value();
  const PrimitiveType type = shape.element_type();
  const uint64_t mask = ~uint64_t{0} >> (64 - std::min(64, BitWidth(type)));
  for (int64_t i = 0; i < shape.ElementCount(); ++i) {
    const uint64_t bits = random();
    if (fill == Fill::kFewValues || IsComplex(type)) {
      input.SetDouble(i, std::copysign(bits % 5, (bits & 8) != 0 ? -1 : 1));
    } else if (fill == Fill::kNearlyEqual) {
      input.SetBits(i, bits & 0xc000'0000'8000'0107 & mask);
    } else {
      input.SetBits(i, (fill == Fill::kAscending ? i : bits) & mask);
    }
  }
  return input;
}

std::vector<Literal> MakeInputs(const HloModule& module, Fill fill) {
  std::mt19937_64 random(1);
  std::vector<Literal> inputs;
  for (const HloInstruction* parameter : module.entry()->parameters()) {
    inputs.push_back(MakeInput(parameter->shape(), fill, random));
  }
  return inputs;
}

// The comparator's parameters are a0, b0, a1, b1 and so on.
std::unique_ptr<HloModule> SortModule(const std::vector<std::string>& types,
                                      const std::string& sizes, int dimension,
                                      const std::string& comparison) {
  std::string comparator;
  std::string entry;
  std::vector<std::string> shapes;
  std::vector<std::string> names;
  for (size_t i = 0; i < types.size(); ++i) {
    shapes.push_back(absl::StrCat(types[i], "[", sizes, "]"));
    names.push_back(absl::StrCat("x", i));
    absl::SubstituteAndAppend(
        &comparator, "a$0 = $1[] parameter($2)\nb$0 = $1[] parameter($3)\n", i,
        types[i], 2 * i, 2 * i + 1);
    absl::SubstituteAndAppend(&entry, "x$0 = $1 parameter($0)\n", i, shapes[i]);
  }
  return ParseModule(absl::Substitute(
                         "HloModule m\nless {\n$0$1\n}\nENTRY main {\n$2ROOT s "
                         "= $3 sort($4), "
                         "dimensions={$5}, is_stable=true, to_apply=less\n}",
                         comparator, comparison, entry,
                         types.size() == 1
                             ? shapes[0]
                             : "(" + absl::StrJoin(shapes, ",") + ")",
                         absl::StrJoin(names, ","), dimension))
      .value();
}

Literal RunRoot(const HloModule& module, const std::vector<Literal>& inputs,
                Comparator comparator = nullptr) {
  const HloInstruction& root = *module.entry()->root();
  const bool is_sort = root.opcode() == HloOpcode::kSort;
  EXPECT_EQ(is_sort && PlanSort(root)->keys.empty(), comparator != nullptr);
  const std::unique_ptr<Kernel> kernel = is_sort
                                             ? MakeSortKernel(*PlanSort(root))
                                             : MakeTopKKernel(*PlanTopK(root));
  return RunKernel(*kernel, inputs, root.shape(),
                   reinterpret_cast<void*>(comparator))
      .value();
}

void Check(const HloModule& module, Fill fill,
           Comparator comparator = nullptr) {
  const std::vector<Literal> inputs = MakeInputs(module, fill);
  EXPECT_TRUE(RunRoot(module, inputs, comparator) ==
              Interpret(module, inputs).value())
      << module.source()->text << "\nwith fill " << static_cast<int>(fill);
}

std::string CompareFirst(const std::string& type,
                         const std::string& direction) {
  return absl::StrCat(
      "ROOT c = pred[] compare(a0, b0), direction=", direction,
      IsFloat(*PrimitiveTypeFromName(type)) ? ", type=TOTALORDER" : "");
}

TEST(SortTest, EveryKeyTypeAndDirection) {
  for (const std::string type : kTypes) {
    for (const char* direction : {"LT", "GT"}) {
      for (Fill fill : kFills) {
        Check(*SortModule({type}, "2,150", 1, CompareFirst(type, direction)),
              fill);
        for (const char* sizes : {"2,300", "19,9", "3,32,7"}) {
          Check(*SortModule({type, "s16"}, sizes, 1,
                            CompareFirst(type, direction)),
                fill);
        }
      }
    }
  }
}

TEST(SortTest, EveryDimensionAndPayloadWidth) {
  for (const char* sizes : {"5,1,7", "2,33,3", "0,4,2", "30,20,16"}) {
    for (int dimension = 0; dimension < 3; ++dimension) {
      const std::string less = CompareFirst("f32", "LT");
      Check(*SortModule({"f32"}, sizes, dimension, less), Fill::kAnyBits);
      Check(*SortModule({"f32", "u8", "c128", "f64", "f32"}, sizes, dimension,
                        less),
            Fill::kFewValues);
    }
  }
}

TEST(SortTest, ZerosTieUnlessInTotalOrder) {
  const std::string less = "ROOT c = pred[] compare(b0, a0), direction=GT";
  Check(*SortModule({"f32"}, "100", 0, less), Fill::kFewValues);
  Check(*SortModule({"f64", "s32"}, "100", 0, less), Fill::kFewValues);
  Check(*SortModule({"f32"}, "10,10", 0, less), Fill::kFewValues);
}

TEST(SortTest, PayloadThatEqualsTheKeyInSomeRows) {
  const auto module =
      SortModule({"f32", "f32"}, "2,40", 1, CompareFirst("f32", "LT"));
  std::vector<Literal> inputs = MakeInputs(*module, Fill::kFewValues);
  inputs[1] = inputs[0];
  inputs[1].SetDouble(79, 0.5);
  EXPECT_TRUE(RunRoot(*module, inputs) == Interpret(*module, inputs).value());
}

TEST(SortTest, SeveralKeysThatSpanWords) {
  const std::string comparison = R"(
    lt2 = pred[] compare(a2, b2), direction=LT
    ne2 = pred[] compare(a2, b2), direction=NE
    gt0 = pred[] compare(a0, b0), direction=GT
    ge0 = pred[] compare(a0, b0), direction=GE
    lt1 = pred[] compare(a1, b1), direction=LT
    tie = pred[] and(ge0, lt1)
    rest = pred[] or(gt0, tie)
    ROOT c = pred[] select(ne2, lt2, rest))";
  for (Fill fill : kFills) {
    Check(*SortModule({"s64", "u64", "s8", "f32"}, "2,700", 1, comparison),
          fill);
    for (const char* sizes : {"700,2", "25,20"}) {
      Check(*SortModule({"s32", "s16", "pred", "f32"}, sizes, 0, comparison),
            fill);
    }
    Check(*SortModule({"s16", "u8", "s8"}, "20,25", 1, comparison), fill);
  }
}

constexpr char kByDifference[] = R"(
  x = s32[] subtract(a0, b0)
  y = s32[] subtract(a1, b1)
  ROOT c = pred[] compare(x, y), direction=LT)";

TEST(SortTest, CallsAnyOtherComparator) {
  const Comparator by_difference = [](const void* const* elements) {
    const auto at = [&](int i) {
      return *static_cast<const int32_t*>(elements[i]);
    };
    return at(0) - at(1) < at(2) - at(3);
  };
  for (const char* sizes : {"1,3", "37,5", "100,90"}) {
    Check(*SortModule({"s32", "s32"}, sizes, 0, kByDifference),
          Fill::kFewValues, by_difference);
  }
}

TEST(SortTest, InconsistentComparatorStillPermutes) {
  const auto module = SortModule({"s32", "s32"}, "333", 0, kByDifference);
  const std::vector<Literal> inputs = MakeInputs(*module, Fill::kAscending);
  const Comparator always = [](const void* const*) { return true; };
  const Comparator erratic = [](const void* const*) {
    static std::minstd_rand random;
    return random() % 3 == 0;
  };
  for (Comparator comparator : {always, erratic}) {
    Literal sorted = RunRoot(*module, inputs, comparator).tuple_elements()[0];
    std::ranges::sort(sorted.mutable_values<int32_t>());
    EXPECT_TRUE(sorted == inputs[0]);
  }
}

TEST(TopKTest, EveryTypeAndStrategy) {
  constexpr int kSizes[][3] = {{2, 1, 1},    {2, 9, 0},     {2, 9, 2},
                               {2, 9, 9},    {21, 9, 2},    {21, 32, 32},
                               {2, 300, 40}, {2, 300, 200}, {2, 1000, 1},
                               {2, 1030, 7}, {2, 4000, 30}};
  for (const char* type : kTypes) {
    for (const auto [rows, length, k] : kSizes) {
      for (const bool largest : {true, false}) {
        const auto module = ParseModule(absl::Substitute(
            "ENTRY main {\n x = $0[$4,$1] parameter(0)\n"
            "ROOT t = ($0[$4,$2], s32[$4,$2]) topk(x), k=$2, largest=$3\n}",
            type, length, k, largest, rows));
        for (Fill fill : kFills) Check(*module.value(), fill);
      }
    }
  }
}

TEST(TopKTest, ManyRowsOnSeveralThreads) {
  const auto module = ParseModule(R"(ENTRY main {
    x = f32[3,4,20000] parameter(0)
    ROOT t = (f32[3,4,50], s32[3,4,50]) topk(x), k=50
  })");
  Check(*module.value(), Fill::kAnyBits);
}

}  // namespace

}  // namespace xla_lite::cpu
