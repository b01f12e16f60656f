#ifndef XLA_LITE_IR_OPCODE_TABLE_H_
#define XLA_LITE_IR_OPCODE_TABLE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// What each opcode takes. The parser, the printer, the proto conversion and the
// verifier all work from this table:
//
//   for (const AttributeSpec& spec : GetOpcodeInfo(opcode).attributes) {
//     if (spec.required() && !instruction.Has(*spec.id)) ...
//   }

template <typename... T>
using AttributeKeyOf = std::variant<const AttributeKey<T>*...>;

// A key of any type of value that HLO can spell. Use it with std::visit.
using AnyAttributeKey = AttributeKeyOf<
    bool, int64_t, float, std::string, IntList, BoolList, std::vector<IntList>,
    Shape, std::vector<Shape>, ProgramShape, Literal, SliceRanges, Padding,
    Window, ConvolutionDimensions, ComparisonDirection, ComparisonType,
    ComparisonOrder, ShuffleMode, BlockScalingConfig, FusionKind, FftType,
    TransposeKind, RandomDistribution, RandomAlgorithm, std::vector<Precision>,
    DotAlgorithm, ConvolutionKind, GroupMode, CustomCallSchedule,
    CustomCallApiVersion, PaddingType, OpMetadata, OriginalValue, Sharding,
    Domain, ReplicaGroups, FrontendAttributes, Statistics, ResultAccuracy,
    SparsityConfig, std::vector<OutputOperandAlias>,
    std::vector<InputOutputAlias>, std::vector<BufferDonor>, VerbatimText>;

enum class Presence : uint8_t {
  kDefaulted,      // Absent means the default, which is never written.
  kAlwaysWritten,  // Absent means the default, which is written all the same.
  kOptional,       // Absent differs from every value.
  kRequired,
};

struct AttributeSpec {
  template <typename T>
  constexpr AttributeSpec(  // NOLINT(google-explicit-constructor)
      const AttributeKey<T>& typed, Presence presence = Presence::kDefaulted)
      : id(&typed), key(&typed), presence(presence) {}

  bool required() const { return presence == Presence::kRequired; }

  const AttributeId* id;
  AnyAttributeKey key;
  Presence presence;
};

// The computations that an opcode calls, by the names that the text gives them.
enum class Callees : uint8_t {
  kNone,
  kToApply,           // One.
  kCalls,             // One.
  kBodyAndCondition,  // Two, in this order.
  kSelectAndScatter,  // Two, in this order.
  kBranches,          // One for each operand after the first.
  kAny,               // Any number: `called_computations`.
};

struct OpcodeInfo {
  struct Arity {
    static constexpr int64_t kMany = INT64_MAX;

    bool Allows(int64_t count) const { return min <= count && count <= max; }
    // Such as "2 operands" or "at least 1 operand".
    std::string ToString() const;

    int64_t min;
    int64_t max;
  };

  std::string_view name;
  Arity arity;
  uint8_t traits = 0;  // Read them with the functions of opcode.h.
  // In the order of the text. A parameter's number and a constant's value are
  // not listed, because they stand in the place of the operands.
  absl::Span<const AttributeSpec> attributes = {};
  Callees callees = Callees::kNone;
};

const OpcodeInfo& GetOpcodeInfo(HloOpcode opcode);

// What every instruction, a computation and a module may have.
absl::Span<const AttributeSpec> CommonAttributes();
absl::Span<const AttributeSpec> ComputationAttributes();
absl::Span<const AttributeSpec> ModuleAttributes();

// Whether text or a proto should mention the attribute.
bool IsWritten(const AttributeSpec& spec, const AttributeMap& attributes);

// The spellings of an enum's values, indexed by value; empty for a value that
// has none. Only the type of the argument matters.
using NameList = absl::Span<const std::string_view>;
NameList EnumNames(ComparisonDirection);
NameList EnumNames(ComparisonType);
NameList EnumNames(ComparisonOrder);
NameList EnumNames(ShuffleMode);
NameList EnumNames(FusionKind);
NameList EnumNames(FftType);
NameList EnumNames(TransposeKind);
NameList EnumNames(RandomDistribution);
NameList EnumNames(RandomAlgorithm);
NameList EnumNames(Precision);
NameList EnumNames(DotAlgorithm);
NameList EnumNames(ConvolutionKind);
NameList EnumNames(GroupMode);
NameList EnumNames(CustomCallSchedule);
NameList EnumNames(CustomCallApiVersion);
NameList EnumNames(PaddingType);
NameList EnumNames(Sharding::Kind);
NameList EnumNames(NamedSharding::Reduction);

template <typename Enum>
std::string_view EnumName(Enum value) {
  return EnumNames(value)[static_cast<int>(value)];
}

}  // namespace xla_lite

#endif  // XLA_LITE_IR_OPCODE_TABLE_H_
