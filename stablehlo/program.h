#ifndef XLA_LITE_STABLEHLO_PROGRAM_H_
#define XLA_LITE_STABLEHLO_PROGRAM_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::stablehlo {

// What the readers of text and of bytecode both make, and the importer takes:
// as much of MLIR's structure as StableHLO needs. It refers to the bytes that
// were read.

struct Attribute;
struct OperationSpec;

using Fields = std::vector<std::pair<std::string_view, const Attribute*>>;

// Null if there is none.
const Attribute* Find(const Fields& fields, std::string_view name);

// An attribute, a type or a location.
struct Attribute {
  enum class Kind : uint8_t {
    kUnit,
    kInteger,  // `integer`, of the type `shape`. A boolean is one.
    kFloat,    // `real`, likewise.
    kString,   // `text`. So are a symbol and an enumerator.
    kList,     // `items`
    kRecord,   // `fields`: a dictionary, or a dialect's attribute.
    kArray,    // `values`, of `shape`: array<i64: 1, 2>
    kDense,    // The same for a tensor. `values` is a scalar if all are equal,
               // and missing if they were elided.
    kType,     // `shape`. An element type is a scalar.
    kFunctionType,  // `items` has `integer` inputs, and then the results.
    kNamedPlace,    // `text`, if it has a name, and the location within as
                    // `items[0]`, if any.
    kFilePlace,     // `text` is the file, `integer` the line and `column` the
                    // column.
    kUnsupported,   // `text` says what it is. That is an error only where it
                    // matters.
  };

  const Attribute* Get(std::string_view name) const {
    return Find(fields, name);
  }

  Kind kind = Kind::kUnit;
  std::string text;
  int64_t integer = 0;
  int64_t column = 0;
  double real = 0;
  Shape shape;
  std::optional<Literal> values;
  std::vector<const Attribute*> items;
  Fields fields;
  // Attributes share their parts, so a short file can spell an enormous one.
  int64_t parts = 1;
  int depth = 1;
};

// Values are numbered through the whole program, as they are defined.
using ValueId = int32_t;

struct Operation;

// One block. Values from `first_value` on are its own, starting with its
// arguments.
struct Region {
  ValueId first_value = 0;
  std::vector<const Attribute*> argument_types;
  std::vector<const Attribute*> argument_places;  // Each may be null.
  std::vector<Operation> operations;
};

struct Operation {
  // Finds an attribute, or a part of one that only groups others, such as
  // `dimension_numbers`. VHLO's "none" counts as missing.
  const Attribute* Get(std::string_view name) const;

  std::string name;                     // As the file spells it.
  const OperationSpec* spec = nullptr;  // Null if it is unknown.
  std::vector<ValueId> operands;
  ValueId first_result = 0;
  std::vector<const Attribute*> result_types;
  Fields attributes;
  std::vector<Region> regions;
  const Attribute* place = nullptr;  // In the user's source.
  SourceLocation location;           // In text.
  int64_t offset = 0;                // In bytecode.
};

class Program {
 public:
  // Keeps the attribute. One that is too large or deep becomes kUnsupported.
  Attribute* Add(Attribute attribute);
  const Attribute* AddString(std::string_view text);
  const Attribute* AddInteger(int64_t value,
                              PrimitiveType type = PrimitiveType::kS64);
  const Attribute* AddList(std::vector<const Attribute*> items);
  const Attribute* AddRecord(Fields fields);
  const Attribute* AddUnsupported(std::string what);

  // These give kUnsupported if a part is, or if it is past a limit.
  const Attribute* AddElementType(
      std::string_view name);  // As MLIR spells it, such as "ui8".
  const Attribute* AddComplexType(const Attribute& component);
  // `encoding` may be null, and may give the bounds of dynamic dimensions.
  const Attribute* AddTensorType(IntList sizes, const Attribute& element,
                                 const Attribute* encoding);
  const Attribute* AddTupleType(std::vector<const Attribute*> elements);

  // A tensor of `type` from the bytes that MLIR keeps it as.
  const Attribute* AddDense(const Attribute& type, std::string_view bytes);

  Region top;
  ValueId value_count = 0;
  // Of bytecode: what wrote it, such as "StableHLO_v1.9.0".
  std::string producer;
  // The attributes that bytecode has as text.
  std::deque<SourceFile> texts;

 private:
  std::deque<Attribute> attributes_;
};

// The spelling of an element type in MLIR.
std::string MlirTypeName(PrimitiveType type);

// As MLIR's text spells it, which is how XLA keeps the attributes of a custom
// call.
std::string PrintAttribute(const Attribute& attribute);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_PROGRAM_H_
