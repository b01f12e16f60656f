#include "stablehlo/jax_export.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "absl/strings/numbers.h"
#include "stablehlo/bytecode_reader.h"
#include "stablehlo/import_operation.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/limits.h"

namespace xla_lite::stablehlo {
namespace {

// The fields of its FlatBuffer tables, by their offsets in a vtable.
enum Field : uint8_t {
  kSizes = 6,
  kElementType = 8,
  kArguments = 10,
  kPlatforms = 22,
  kModule = 30,
  kKeptArguments = 34,
  kDistinctValues = 42,
  kArgumentValues = 48
};

// By JAX's number. The last are the gradient of an integer, more floats, and
// keys for random numbers.
constexpr std::string_view kElementTypes[] = {
    "pred",     "s8",         "s16",      "s32",        "s64",  "u8",
    "u16",      "u32",        "u64",      "f16",        "f32",  "f64",
    "c64",      "c128",       "bf16",     "s4",         "u4",   "f8e4m3b11fnuz",
    "f8e4m3fn", "f8e4m3fnuz", "f8e5m2",   "f8e5m2fnuz", "pred", "f8e4m3",
    "f8e3m4",   "f8e8m0fnu",  "f4e2m1fn", "u32",        "u32",  "u32"};
constexpr size_t kFirstKeyType = 27;

// Position 0 stands for what is absent, and what lies outside the bytes reads
// as 0.
class FlatBuffer {
 public:
  explicit FlatBuffer(std::string_view bytes) : bytes_(bytes) {}

  template <typename T>
  T Read(int64_t position) const {
    T value = 0;
    if (position >= 0 && position + int64_t{sizeof(T)} <= std::ssize(bytes_))
      std::memcpy(&value, bytes_.data() + position, sizeof(T));
    return value;
  }
  int64_t Follow(int64_t position) const {
    return position + Read<uint32_t>(position);
  }

  int64_t Find(int64_t table, Field field) const {
    const int64_t vtable = table - Read<int32_t>(table);
    const uint16_t offset =
        field < Read<uint16_t>(vtable) ? Read<uint16_t>(vtable + field) : 0;
    return offset == 0 ? 0 : table + offset;
  }

  // The positions of the elements of a vector.
  IntList Elements(int64_t reference, int64_t width) const {
    if (reference == 0) return {};
    const int64_t start = Follow(reference), count = Read<uint32_t>(start);
    IntList positions = Sequence(
        count <= kMaxTupleParts && start + count * width < std::ssize(bytes_)
            ? count
            : 0);
    for (int64_t& position : positions) position = start + 4 + position * width;
    return positions;
  }

  std::string_view Bytes(int64_t reference) const {
    const int64_t start = Follow(reference);
    return reference == 0 || start + 4 > std::ssize(bytes_)
               ? ""
               : bytes_.substr(start + 4, Read<uint32_t>(start));
  }

 private:
  std::string_view bytes_;
};

std::optional<Shape> ReadShape(const FlatBuffer& file, int64_t table) {
  const int64_t field = file.Find(table, kElementType);
  const uint8_t type = field == 0 ? 0 : file.Read<uint8_t>(field);
  IntList sizes = file.Elements(file.Find(table, kSizes), 4);
  if (type >= std::size(kElementTypes) || std::ssize(sizes) >= kMaxRank)
    return std::nullopt;
  for (int64_t& size : sizes) {
    if (!absl::SimpleAtoi(file.Bytes(size).substr(0, 20), &size) || size < 0)
      size = Shape::kUnbounded;
  }
  if (type >= kFirstKeyType) sizes.push_back(type == kFirstKeyType ? 2 : 4);
  Shape shape(*PrimitiveTypeFromName(kElementTypes[type]), sizes);
  for (int64_t i = 0; i < shape.rank(); ++i)
    shape.set_dynamic_dimension(i, sizes[i] == Shape::kUnbounded);
  return shape;
}

}  // namespace

std::optional<JaxExport> ReadJaxExport(std::string_view bytes) {
  const FlatBuffer file(bytes);
  const int64_t root = file.Follow(0);
  JaxExport exported = {file.Bytes(file.Find(root, kModule))};
  if (!exported.bytecode.starts_with(kBytecodeMagic)) return std::nullopt;
  for (const int64_t name : file.Elements(file.Find(root, kPlatforms), 4))
    exported.platforms.push_back(file.Bytes(name));
  for (const int64_t kept : file.Elements(file.Find(root, kKeptArguments), 2))
    exported.kept_arguments.push_back(file.Read<uint16_t>(kept));
  // Newer files list each distinct type once.
  IntList arguments = file.Elements(file.Find(root, kArguments), 4);
  if (arguments.empty()) {
    const IntList distinct = file.Elements(file.Find(root, kDistinctValues), 4);
    for (const int64_t number :
         file.Elements(file.Find(root, kArgumentValues), 4)) {
      if (file.Read<uint32_t>(number) >= distinct.size()) return std::nullopt;
      arguments.push_back(distinct[file.Read<uint32_t>(number)]);
    }
  }
  for (const int64_t argument : arguments) {
    const std::optional<Shape> shape = ReadShape(file, file.Follow(argument));
    if (!shape) return std::nullopt;
    exported.arguments.push_back(*shape);
  }
  return exported;
}

absl::Status AdaptEntry(const JaxExport& exported, HloModule& module) {
  HloComputation* inner = module.entry();
  const IntList& kept = exported.kept_arguments;
  const bool chooses = exported.platforms.size() > 1;
  if (!chooses && kept.size() == exported.arguments.size())
    return absl::OkStatus();
  // The module takes the platform's number, then a token for each effect, and
  // then the arguments.
  const int64_t first = inner->parameter_count() - std::ssize(kept);
  XL_REQUIRE(
      first >= chooses &&
          std::ranges::all_of(
              kept,
              [&](int64_t i) { return i < std::ssize(exported.arguments); }),
      "the export's arguments are not those of its module");
  Builder b(module.AddComputation("exported"));
  std::vector<HloInstruction*> operands;
  if (chooses) {
    const auto cpu = std::ranges::find(exported.platforms, "cpu");
    XL_REQUIRE(
        cpu != exported.platforms.end(),
        "the export is for several platforms, and the CPU is not among them");
    operands.push_back(b.IntegerScalar(inner->parameter(0)->element_type(),
                                       cpu - exported.platforms.begin()));
  }
  while (std::ssize(operands) < first)
    operands.push_back(
        b.Parameter(inner->parameter(std::ssize(operands))->shape()));
  const int64_t tokens = b.computation()->parameter_count();
  for (const Shape& shape : exported.arguments) b.Parameter(shape);
  XL_RETURN_IF_ERROR(b.status());
  for (const int64_t i : kept) {
    HloInstruction* parameter = b.computation()->parameter(tokens + i);
    parameter->InheritProvenance(*inner->parameter(std::ssize(operands)));
    operands.push_back(parameter);
  }
  XL_ASSIGN_OR_RETURN(
      HloInstruction * root,
      b.Finish(BuildDeclared(b, HloOpcode::kCall, inner->root()->shape(),
                             operands, {}, {inner})));
  b.computation()->set_root(root);
  module.set_entry(b.computation());
  if (std::ranges::any_of(exported.arguments, &Shape::IsUnbounded))
    SetHasSymbolicSizes(module, true);
  AttributeMap& attributes = module.mutable_attributes();
  std::vector<InputOutputAlias> aliases =
      attributes.Get(attr::kInputOutputAlias);
  std::erase_if(aliases, [&](const InputOutputAlias& alias) {
    return alias.parameter < first;
  });
  for (InputOutputAlias& alias : aliases)
    alias.parameter = tokens + kept[alias.parameter - first];
  attributes.Set(attr::kInputOutputAlias, std::move(aliases))
      .Erase(attr::kBufferDonor)
      .Erase(attr::kEntryComputationLayout);
  return absl::OkStatus();
}

}  // namespace xla_lite::stablehlo
