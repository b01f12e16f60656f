#ifndef XLA_LITE_STABLEHLO_OPERATIONS_H_
#define XLA_LITE_STABLEHLO_OPERATIONS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "xla_lite/ir/opcode.h"

namespace xla_lite::stablehlo {

// The newest version that the table covers.
inline constexpr int64_t kNewestVersion[] = {1, 27, 4};

// All that the three forms of a file need to know of one operation.
struct OperationSpec {
  // With its dialect, unless that is StableHLO.
  std::string_view name;

  // The HLO that it becomes, if that is one operation.
  std::optional<HloOpcode> opcode;

  // Its attributes in the order, mostly alphabetical, in which bytecode lists
  // their values. `x?` is optional outside VHLO, `x@2` came with version 2, and
  // `x<2` left with it.
  std::string_view properties;

  // What the usual form writes between the name and the types, besides
  // operands. `dims=permutation` means that `dims = ...` gives that attribute,
  // and `a=b,c` that `a = ... x ...` gives two. A bare name takes the next
  // value that has no keyword.
  std::string_view syntax;

  // VHLO's attributes, where they are not `properties`.
  std::string_view versioned_properties;
  int newest_version = 1;
};

struct NamedOperation {
  const OperationSpec* spec = nullptr;  // Null if it is unknown.
  int version = 0;                      // 0 outside VHLO.
};

// Takes a name as a file has it: "stablehlo.add", "vhlo.add_v1", "chlo.erf".
NamedOperation FindOperation(std::string_view name);

struct Property {
  std::string_view name;
  bool is_optional;
};

// The properties of that version. Outside VHLO there are no versions, and it is
// the list that has `count` of them, if any has.
std::vector<Property> PropertiesOf(const NamedOperation& operation,
                                   size_t count);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_OPERATIONS_H_
