#include "stablehlo/bytecode_reader.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "stablehlo/byte_cursor.h"
#include "stablehlo/bytecode_attributes.h"
#include "stablehlo/operations.h"
#include "xla_lite/support/limits.h"

namespace xla_lite::stablehlo {
namespace {

enum Section : uint8_t {
  kStrings,
  kDialects,
  kEntries,
  kEntrySizes,
  kCode,
  kResources,
  kResourceSizes,
  kDialectVersions,
  kProperties,
  kSectionCount
};

// What each version of the format brought.
enum Version : uint8_t {
  kVersionedDialects = 1,
  kSectionsForRegions,
  kUseOrders,
  kOptionalPlaces,
  kNativeProperties,
  kNewest
};

// The parts that an operation has.
enum Mask : uint8_t {
  kHasAttributes = 1,
  kHasResults = 2,
  kHasOperands = 4,
  kHasSuccessors = 8,
  kHasRegions = 16,
  kHasUseOrders = 32,
  kHasProperties = 64
};

class BytecodeReader {
 public:
  BytecodeReader(Bytecode& file, Program& program)
      : file_(file), program_(program), tables_(program) {}

  void Read() {
    ByteCursor in(file_, file_.bytes);
    if (in.Bytes(kBytecodeMagic.size()) != kBytecodeMagic)
      return in.Fail("this is not MLIR bytecode");
    version_ = in.Varint();
    if (version_ > kNewest)
      return in.Fail(absl::StrCat(
          "MLIR bytecode of version ", version_,
          " is newer than this xla_lite, which reads up to ", kNewest));
    program_.producer =
        absl::CHexEscape(in.Bytes(in.rest().find('\0')).substr(0, 60));
    in.Byte();
    std::vector<ByteCursor> sections(kSectionCount, in.Part(0));
    while (!in.AtEnd()) {
      const auto [number, section] = in.Section();
      if (number < kSectionCount) sections[number] = section;
    }
    ReadStrings(sections[kStrings]);
    ReadDialects(sections[kDialects]);
    ReadEntries(sections[kEntrySizes], sections[kEntries]);
    ReadResources(sections[kResourceSizes], sections[kResources]);
    if (ByteCursor& all = sections[kProperties]; !all.AtEnd()) {
      for (uint64_t i = all.Count(); i > 0; --i)
        properties_.push_back(all.Part(all.Varint()));
    }
    Scope scope;
    ReadBlock(sections[kCode], program_.top, scope, 0);
  }

 private:
  struct Name {
    std::string text;
    NamedOperation operation;
    bool was_registered;
  };

  // The values that operands can name, up to an operation that is isolated from
  // above. A region reserves numbers for all of its own before any region
  // within it.
  struct Scope {
    std::vector<ValueId> values;  // -1 until defined.
    size_t next = 0;
  };

  // The lengths are in reverse order, and count a null at each end.
  void ReadStrings(ByteCursor in) {
    std::vector<uint64_t> lengths(in.Count());
    for (size_t i = lengths.size(); i-- > 0;) lengths[i] = in.Varint();
    for (const uint64_t length : lengths) {
      const std::string_view text = in.Bytes(length);
      tables_.strings.push_back(text.substr(0, text.size() - 1));
    }
  }

  std::string_view Dialect(ByteCursor& in) {
    const uint64_t number = in.Varint();
    if (number < dialects_.size()) return dialects_[number];
    in.Fail("a dialect's number is out of range");
    return {};
  }

  std::pair<uint64_t, bool> FlaggedSince(Version version, ByteCursor& in,
                                         bool otherwise) const {
    return version_ >= version ? in.FlaggedVarint()
                               : std::pair(in.Varint(), otherwise);
  }

  void ReadDialects(ByteCursor in) {
    for (uint64_t i = in.Count(); i > 0; --i) {
      const auto [name, has_version] =
          FlaggedSince(kVersionedDialects, in, false);
      dialects_.push_back(tables_.StringAt(in, name).substr(0, kMaxNameLength));
      if (has_version) in.Section();
    }
    if (version_ >= kOptionalPlaces) in.Varint();
    while (!in.AtEnd()) {
      const std::string_view dialect = Dialect(in);
      for (uint64_t i = in.Count(); i > 0; --i) {
        const auto [name, was_registered] =
            FlaggedSince(kNativeProperties, in, true);
        std::string text = absl::CHexEscape(
            absl::StrCat(dialect, ".",
                         tables_.StringAt(in, name).substr(0, kMaxNameLength)));
        const NamedOperation operation = FindOperation(text);
        names_.push_back({std::move(text), operation, was_registered});
      }
    }
  }

  void ReadEntries(ByteCursor sizes, ByteCursor bytes) {
    const uint64_t attributes = sizes.Count(), types = sizes.Count();
    for (const auto& [table, count] :
         {std::pair(&tables_.attributes, attributes),
          std::pair(&tables_.types, types)}) {
      table->reserve(count);
      while (table->size() < count && sizes.ok()) {
        const std::string_view dialect = Dialect(sizes);
        for (uint64_t i = sizes.Count(); i > 0; --i) {
          const auto [size, is_binary] = sizes.FlaggedVarint();
          table->push_back({dialect, bytes.Part(size), !is_binary});
        }
      }
    }
  }

  // Those of tools come first. Attributes count only those of dialects.
  void ReadResources(ByteCursor sizes, ByteCursor bytes) {
    if (sizes.AtEnd()) return;
    const uint64_t of_tools = sizes.Count();
    for (uint64_t group = 0; !sizes.AtEnd(); ++group) {
      sizes.Varint();
      for (uint64_t i = sizes.Count(); i > 0; --i) {
        sizes.Varint();
        ByteCursor resource = bytes.Part(sizes.Varint());
        const bool is_blob = sizes.Byte() == 0 && !resource.AtEnd();
        if (group < of_tools) continue;
        std::string_view& blob = tables_.resources.emplace_back();
        if (!is_blob) continue;
        const uint64_t alignment = resource.Varint(), size = resource.Varint();
        resource.AlignTo(alignment);
        blob = resource.Bytes(size);
      }
    }
  }

  void Define(ByteCursor& in, Scope& scope) {
    if (scope.next >= scope.values.size())
      return in.Fail("a region has more values than it says");
    scope.values[scope.next++] = program_.value_count++;
  }

  // The order of each value's uses means nothing to a program.
  static void SkipUseOrders(ByteCursor& in, size_t values) {
    for (uint64_t i = values > 1 ? in.Count() : 1; i > 0 && in.ok(); --i) {
      if (values > 1) in.Varint();
      for (uint64_t j = in.AtMostTheRest(in.FlaggedVarint().first); j > 0; --j)
        in.Varint();
    }
  }

  void ReadBlock(ByteCursor& in, Region& region, Scope& scope, int depth) {
    region.first_value = program_.value_count;
    const auto [operations, has_arguments] = in.FlaggedVarint();
    if (has_arguments) {
      for (uint64_t i = in.Count(); i > 0; --i) {
        const auto [type, has_place] = FlaggedSince(kOptionalPlaces, in, true);
        region.argument_types.push_back(tables_.At(tables_.types, in, type));
        region.argument_places.push_back(has_place ? tables_.Read(in)
                                                   : nullptr);
        Define(in, scope);
      }
      if (version_ >= kUseOrders && in.Byte() != 0)
        SkipUseOrders(in, region.argument_types.size());
    }
    for (uint64_t i = 0; i < operations && in.ok(); ++i)
      ReadOperation(in, region.operations.emplace_back(), scope, depth);
  }

  void ReadRegions(ByteCursor& in, Operation& op, uint64_t count, Scope& scope,
                   int depth) {
    if (depth > kMaxNesting)
      return in.Fail(
          absl::StrCat("regions are nested more than ", kMaxNesting, " deep"));
    for (; count > 0 && in.ok(); --count) {
      Region& region = op.regions.emplace_back();
      const uint64_t blocks = in.Varint();
      if (blocks == 0) continue;
      if (blocks > 1)
        return in.Fail("a region of StableHLO has only one block");
      const size_t outer_size = scope.values.size(),
                   outer_next = std::exchange(scope.next, outer_size);
      const uint64_t values = in.Count();
      reserved_ += values;
      if (reserved_ > file_.bytes.size())
        return in.Fail("the regions claim more values than the file can hold");
      scope.values.resize(outer_size + values, -1);
      ReadBlock(in, region, scope, depth);
      scope.values.resize(outer_size);
      scope.next = outer_next;
    }
  }

  void ReadProperties(ByteCursor& at, const Name& name, Operation& op) {
    const uint64_t number = at.Varint();
    if (number >= properties_.size())
      return at.Fail("the number of an operation's properties is out of range");
    if (op.spec == nullptr) return;
    ByteCursor in = properties_[number];
    if (!name.was_registered)
      return AddFields(at, tables_.Read(in)->fields, op);
    const auto [cached, is_new] =
        decoded_.try_emplace(std::pair(&name, number));
    if (is_new) {
      size_t count = 0;
      for (ByteCursor counter = in; !counter.AtEnd() && count < kMaxProperties;
           counter.Varint())
        ++count;
      for (const auto& [key, is_optional] :
           PropertiesOf(name.operation, count)) {
        // The sizes of a scan's groups of operands, which follow, are plain
        // from the shapes.
        if (const Attribute* value =
                is_optional ? tables_.Optional(in) : tables_.Read(in))
          cached->second.emplace_back(key, value);
      }
      if (!in.AtEnd() && op.spec->name != "chlo.scan")
        return at.Fail(absl::StrCat(
            op.name, " has more attributes than this xla_lite knows of"));
    }
    AddFields(at, cached->second, op);
  }

  static void AddFields(ByteCursor& in, const Fields& fields, Operation& op) {
    if (fields.size() > kMaxProperties)
      return in.Fail(absl::StrCat(op.name, " has more than ", kMaxProperties,
                                  " attributes"));
    op.attributes.insert(op.attributes.end(), fields.begin(), fields.end());
  }

  void ReadOperation(ByteCursor& in, Operation& op, Scope& scope, int depth) {
    op.offset = in.offset();
    const uint64_t number = in.Varint();
    if (number >= names_.size())
      return in.Fail("the number of an operation's name is out of range");
    const Name& name = names_[number];
    op.name = name.text;
    op.spec = name.operation.spec;
    const uint8_t mask = in.Byte();
    op.place = tables_.Read(in);
    if (mask & kHasAttributes) AddFields(in, tables_.Read(in)->fields, op);
    if (mask & kHasProperties) ReadProperties(in, name, op);
    for (uint64_t i = mask & kHasResults ? in.Count() : 0; i > 0; --i)
      op.result_types.push_back(tables_.Type(in));
    for (uint64_t i = mask & kHasOperands ? in.Count() : 0; i > 0; --i) {
      const uint64_t value = in.Varint();
      if (value >= scope.values.size() || scope.values[value] < 0)
        return in.Fail(absl::StrCat("an operand of ", op.name,
                                    " is not defined before it"));
      op.operands.push_back(scope.values[value]);
    }
    if (mask & kHasSuccessors)
      return in.Fail(absl::StrCat(
          op.name, " jumps between blocks, which StableHLO does not"));
    if (mask & kHasUseOrders) SkipUseOrders(in, op.result_types.size());
    if (mask & kHasRegions) {
      const auto [count, is_isolated] = in.FlaggedVarint();
      std::optional<ByteCursor> section;
      if (is_isolated && version_ >= kSectionsForRegions)
        section = in.Section().second;
      Scope own;
      ReadRegions(section ? *section : in, op, count, is_isolated ? own : scope,
                  depth + 1);
    }
    op.first_result = program_.value_count;
    for (size_t i = 0; i < op.result_types.size(); ++i) Define(in, scope);
  }

  // Operations share names and dictionaries, so each must be small for a file's
  // size to bound the work.
  static constexpr size_t kMaxNameLength = 80;
  static constexpr size_t kMaxProperties = 256;

  Bytecode& file_;
  Program& program_;
  BytecodeTables tables_;
  uint64_t version_ = 0;
  uint64_t reserved_ = 0;
  std::vector<std::string_view> dialects_;
  std::vector<Name> names_;
  std::vector<ByteCursor> properties_;
  absl::flat_hash_map<std::pair<const Name*, uint64_t>, Fields> decoded_;
};

}  // namespace

absl::Status ReadBytecode(std::string_view bytes, std::string_view name,
                          Program& program) {
  Bytecode file = {name, bytes};
  BytecodeReader(file, program).Read();
  return file.status;
}

}  // namespace xla_lite::stablehlo
