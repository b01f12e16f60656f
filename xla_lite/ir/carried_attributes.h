#ifndef XLA_LITE_IR_CARRIED_ATTRIBUTES_H_
#define XLA_LITE_IR_CARRIED_ATTRIBUTES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// The attributes that say where an instruction came from, how it is spread over
// devices, or how a compiler should treat it, and the rarer forms of products.
// Most passes only copy them.
//
// Enumerators are numbered as in XLA's protos.

using BoolList = std::vector<bool>;

// The source of an instruction in the user's program.
struct OpMetadata {
  std::string op_type;
  std::string op_name;
  std::string source_file;
  int64_t source_line = 0;
  int64_t source_end_line = 0;
  int64_t source_column = 0;
  int64_t source_end_column = 0;
  IntList profile_type;
  std::string deduplicated_name;
  bool preserve_layout = false;
  std::string scheduling_name;
  int64_t stack_frame_id = 0;  // In the module's StackFrameTables.
  std::string payload;
  float scheduler_cost_us = 0;
  std::string scheduler_cost_source;

  bool operator==(const OpMetadata&) const = default;
};

// The call stacks that metadata refers to. Ids count from 1, and 0 means none.
struct StackFrameTables {
  struct Location {
    int64_t file_name_id = 0;
    int64_t function_name_id = 0;
    int64_t line = 0;
    int64_t end_line = 0;
    int64_t column = 0;
    int64_t end_column = 0;

    bool operator==(const Location&) const = default;
  };
  struct Frame {
    int64_t file_location_id = 0;
    int64_t parent_frame_id = 0;

    bool operator==(const Frame&) const = default;
  };

  std::vector<std::string> file_names;
  std::vector<std::string> function_names;
  std::vector<Location> locations;
  std::vector<Frame> frames;

  bool operator==(const StackFrameTables&) const = default;
};

// For each array of a value, the array of the unoptimized module that it holds.
struct OriginalValue {
  enum class Kind : uint8_t { kUnknown, kArray, kTuple, kSyntheticCall };

  Kind kind = Kind::kUnknown;
  std::string instruction;              // kArray
  ShapeIndex index;                     // kArray
  std::vector<OriginalValue> elements;  // kTuple
  // At the top of the tree: the calls that the instruction was inlined from.
  std::optional<std::string> call_hierarchy;

  bool operator==(const OriginalValue&) const;
};

// An array of device numbers. They are listed, or else they count up through an
// array of `iota_dimensions` that is then transposed: `[4,2]<=[2,4]T(1,0)`.
struct DeviceArray {
  IntList dimensions;
  IntList devices;
  IntList iota_dimensions;
  IntList iota_permutation;  // Empty means the identity.

  bool operator==(const DeviceArray&) const = default;
};

// Devices along named axes: `mesh['x'=2,'y'=4]`. If `devices` has only its
// dimensions, they count up. `maximal_mesh` has one device and no axes.
struct Mesh {
  std::vector<std::string> axis_names;
  DeviceArray devices;

  bool operator==(const Mesh&) const = default;
};

// An axis of a mesh or, if `size` is not 0, one factor of it: `'x':(2)4`.
struct MeshAxis {
  int64_t index = 0;
  int64_t pre_size = 0;
  int64_t size = 0;

  bool operator==(const MeshAxis&) const = default;
};

// The groups of devices that take part in a collective together.
struct ReplicaGroups {
  enum class Form : uint8_t { kList, kIota, kMesh };

  Form form = Form::kList;
  std::vector<IntList> groups;  // kList. Empty means one group of all devices.
  DeviceArray iota;             // kIota. Each row is a group.
  Mesh mesh;                    // kMesh. A group spans `axes`.
  std::vector<MeshAxis> axes;

  // In any form. Both are 0 for an empty list; the size is the first group's.
  int64_t GroupCount() const;
  int64_t GroupSize() const;

  bool operator==(const ReplicaGroups&) const = default;
};

// A sharding in terms of a mesh's axes.
struct NamedSharding {
  enum class Reduction : uint8_t { kSum, kMax, kMin };
  struct Dimension {
    std::vector<MeshAxis> axes;
    bool open = false;  // Whether more axes may be added: `?`.

    bool operator==(const Dimension&) const = default;
  };

  Mesh mesh;
  std::vector<Dimension> dimensions;
  std::vector<MeshAxis> replicated;
  std::vector<MeshAxis> unreduced;
  Reduction reduction = Reduction::kSum;
  std::vector<MeshAxis> manual;

  bool operator==(const NamedSharding&) const = default;
};

// How a value is spread over devices.
struct Sharding {
  enum class Kind : uint8_t {
    kReplicated,
    kMaximal,
    kTuple,
    kTiled,
    kManual,
    kUnknown,
    kUnreduced,
    kNamed
  };
  enum class Group : uint8_t { kNone, kShardAs, kShardLike };

  Kind kind = Kind::kReplicated;
  int64_t device = 0;  // kMaximal
  // kTiled: a dimension for each of the array's, then one if
  // `last_tile_dim_replicate`, or one for each of `last_tile_dims`.
  DeviceArray tiles;
  bool last_tile_dim_replicate = false;
  std::vector<Kind> last_tile_dims;
  std::vector<Sharding> elements;      // kTuple: one for each leaf.
  std::optional<NamedSharding> named;  // kNamed
  Group group = Group::kNone;
  int64_t group_id = 0;
  std::vector<OpMetadata> metadata;

  bool operator==(const Sharding&) const;
};

// The shardings on the two sides of a `domain` instruction.
struct Domain {
  Sharding entry;
  Sharding exit;

  bool operator==(const Domain&) const = default;
};

// Keys and values, sorted by key.
using FrontendAttributes = std::vector<std::pair<std::string, std::string>>;

struct Statistics {
  int64_t visualizing_index = 0;
  std::vector<std::pair<std::string, double>> values;

  bool operator==(const Statistics&) const = default;
};

// A mode or a tolerance.
struct ResultAccuracy {
  enum class Kind : uint8_t { kDefault, kHighest, kTolerance };

  Kind kind = Kind::kDefault;
  double atol = 0;
  double rtol = 0;
  int64_t ulps = 0;

  bool operator==(const ResultAccuracy&) const = default;
};

// Structured sparsity of the operands of a dot-general or a convolution. Of
// each `block_size` elements of `dimension`, `stride` apart, `non_zero` are
// stored.
struct SparsityConfig {
  struct Operand {
    int64_t non_zero = 0;
    int64_t block_size = 0;
    int64_t dimension = 0;
    int64_t stride = 0;
    int64_t indices = 0;  // The operand that says which ones: `idx`.

    bool operator==(const Operand&) const = default;
  };

  std::optional<Operand> lhs;
  std::optional<Operand> rhs;

  bool operator==(const SparsityConfig&) const = default;
};

// Blocks of the operands of a dot-general or a convolution stand for
// (element - zero point) * scale, which further operands give per block.
struct BlockScalingConfig {
  struct Operand {
    int64_t scales = 0;                  // `scale_idx`
    std::optional<int64_t> zero_points;  // `zero_idx`
    // These are empty, or have an entry per dimension. A block is made of runs
    // of `step` elements that start `stride` apart; 0 means that it is one run.
    IntList strides;
    IntList steps;
    IntList block_sizes;  // Without them, the scales' shape decides.
    std::vector<IntList> scale_subdimensions;

    bool operator==(const Operand&) const = default;
  };

  std::optional<Operand> lhs;
  std::optional<Operand> rhs;

  bool operator==(const BlockScalingConfig&) const = default;
};

// Says that part of an instruction's result overwrites part of an operand.
struct OutputOperandAlias {
  ShapeIndex output_index;
  int64_t operand = 0;
  ShapeIndex operand_index;

  bool operator==(const OutputOperandAlias&) const = default;
};

// Part of an entry parameter whose memory the program may reuse.
struct BufferDonor {
  int64_t parameter = 0;
  ShapeIndex parameter_index;

  bool operator==(const BufferDonor&) const = default;
};

struct ProgramShape {
  std::vector<Shape> parameters;
  Shape result;

  bool operator==(const ProgramShape&) const = default;
};

// Text in braces, braces included, that is kept as it was written.
struct VerbatimText {
  std::string text;

  bool operator==(const VerbatimText&) const = default;
};

enum class Precision : uint8_t { kDefault, kHigh, kHighest, kPackedNibble };
enum class DotAlgorithm : uint8_t {
  kUnset,
  kAnyF8AnyF8F32,
  kAnyF8AnyF8F32FastAccum,
  kF16F16F16,
  kF16F16F32,
  kBf16Bf16Bf16,
  kBf16Bf16F32,
  kBf16Bf16F32X3,
  kBf16Bf16F32X6,
  kTf32Tf32F32,
  kTf32Tf32F32X3,
  kF32F32F32,
  kF64F64F64,
  kBf16Bf16F32X9,
  kBf16Bf16Fp8X3,
  kBf16Bf16Fp8X4
};
enum class ComparisonOrder : uint8_t { kPartial, kTotal, kWeak };
enum class ConvolutionKind : uint8_t { kUnset, kFprop, kDgrad, kWgrad };
enum class GroupMode : uint8_t {
  kCrossReplica,
  kCrossPartition,
  kCrossReplicaAndPartition,
  kFlattenedId
};
enum class CustomCallSchedule : uint8_t { kNone, kLatest, kEarliest };
enum class CustomCallApiVersion : uint8_t {
  kUnspecified,
  kOriginal,
  kStatusReturning,
  kStatusReturningUnified,
  kTypedFfi
};
enum class PaddingType : uint8_t { kInvalid, kValid, kSame };

namespace attr {

// Any instruction
extern const AttributeKey<OpMetadata> kMetadata;
extern const AttributeKey<OriginalValue> kOrigin;
extern const AttributeKey<Sharding> kSharding;
extern const AttributeKey<FrontendAttributes>
    kFrontendAttributes;  // Modules too.
extern const AttributeKey<Statistics> kStatistics;
// The fields of its proto that xla_lite does not know, and that may change what
// it means. A key is a field's number, or a path to one such as "15.1[0].8",
// and its value is the field's wire format. It counts as a side effect, so that
// no pass drops it, and the instruction does not run.
extern const AttributeKey<FrontendAttributes> kUnknownFields;

// What our own passes tell our back ends. XLA does not read these.
//
// A kCustom fusion of whole kernels: every array between them is cut into
// `rows` equal parts, and a thread of the CPU takes `block_rows` of them at a
// time.
extern const AttributeKey<int64_t> kRows;
extern const AttributeKey<int64_t> kBlockRows;
// while: how often its body runs.
extern const AttributeKey<int64_t> kTripCount;

// compare: `order`, which only text and protos have. See comparison_order.h.
extern const AttributeKey<ComparisonOrder> kComparisonOrder;

// parameter: one flag for each leaf of its shape.
extern const AttributeKey<BoolList> kParameterReplication;
// reshape
extern const AttributeKey<int64_t> kInferredDimension;  // Default -1.
// call
extern const AttributeKey<bool> kIsComposite;
// Transcendental functions
extern const AttributeKey<ResultAccuracy> kResultAccuracy;

// Dots and convolutions
extern const AttributeKey<std::vector<Precision>> kOperandPrecision;
extern const AttributeKey<DotAlgorithm> kDotAlgorithm;  // `algorithm`
extern const AttributeKey<IntList> kLhsRaggedDims;
extern const AttributeKey<IntList> kRhsGroupDims;
extern const AttributeKey<ConvolutionKind> kConvolutionKind;
extern const AttributeKey<SparsityConfig> kSparsityConfig;
extern const AttributeKey<BlockScalingConfig> kBlockScalingConfig;

// Collectives, send and recv. Having no channel differs from channel 0.
extern const AttributeKey<int64_t> kChannelId;
extern const AttributeKey<ReplicaGroups> kReplicaGroups;
extern const AttributeKey<bool> kUseGlobalDeviceIds;
extern const AttributeKey<bool> kConstrainLayout;
extern const AttributeKey<GroupMode> kGroupMode;  // `mode`
extern const AttributeKey<bool> kHasDynamicRoot;
extern const AttributeKey<std::vector<IntList>> kSourceTargetPairs;
// The `slice_sizes` of a collective-permute that works in place.
extern const AttributeKey<std::vector<IntList>> kPermuteSliceSizes;
extern const AttributeKey<bool> kIsHostTransfer;

// async-start and copy-start
extern const AttributeKey<std::string> kAsyncExecutionThread;
extern const AttributeKey<int64_t> kAsyncGroupId;
extern const AttributeKey<int64_t> kCrossProgramPrefetchIndex;

// infeed, outfeed and domain
extern const AttributeKey<std::string> kInfeedConfig;
extern const AttributeKey<std::string> kOutfeedConfig;
extern const AttributeKey<Shape> kOutfeedShape;
extern const AttributeKey<Domain> kDomain;

// custom-call
extern const AttributeKey<std::vector<Shape>> kOperandLayoutConstraints;
extern const AttributeKey<CustomCallSchedule>
    kCustomCallSchedule;  // `schedule`
extern const AttributeKey<CustomCallApiVersion>
    kApiVersion;  // Default kOriginal.
extern const AttributeKey<PaddingType> kPaddingType;
// custom-call, fusion and async-start
extern const AttributeKey<std::vector<OutputOperandAlias>>
    kOutputToOperandAliasing;

// Computations. Empty means the main thread.
extern const AttributeKey<std::string> kExecutionThread;

// Modules
extern const AttributeKey<ProgramShape> kEntryComputationLayout;
extern const AttributeKey<std::vector<BufferDonor>> kBufferDonor;
extern const AttributeKey<bool> kAliasPassthroughParams;
extern const AttributeKey<int64_t> kReplicaCount;   // Default 1.
extern const AttributeKey<int64_t> kNumPartitions;  // Default 1.
extern const AttributeKey<BoolList> kAllowSpmdShardingPropagationToParameters;
extern const AttributeKey<BoolList> kAllowSpmdShardingPropagationToOutput;
extern const AttributeKey<VerbatimText> kOriginRecoveryTable;
extern const AttributeKey<VerbatimText> kDebugAttributes;
// The tables that follow the module's header.
extern const AttributeKey<StackFrameTables> kStackFrames;

}  // namespace attr

}  // namespace xla_lite

#endif  // XLA_LITE_IR_CARRIED_ATTRIBUTES_H_
