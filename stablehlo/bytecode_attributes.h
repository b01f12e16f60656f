#ifndef XLA_LITE_STABLEHLO_BYTECODE_ATTRIBUTES_H_
#define XLA_LITE_STABLEHLO_BYTECODE_ATTRIBUTES_H_

#include <string_view>
#include <vector>

#include "stablehlo/byte_cursor.h"
#include "stablehlo/program.h"

namespace xla_lite::stablehlo {

// The strings, attributes, types and resources of a file of bytecode, which
// refers to them by number. Each attribute is decoded when it is first asked
// for.
//
// The methods read such a number. After an error they give anything, but never
// null.
class BytecodeTables {
 public:
  struct Entry {
    std::string_view dialect;
    ByteCursor bytes;
    bool is_text;
    const Attribute* decoded = nullptr;
  };

  explicit BytecodeTables(Program& program) : program_(program) {}

  std::string_view String(ByteCursor& in) { return StringAt(in, in.Varint()); }
  std::string_view StringAt(ByteCursor& in, uint64_t number);
  const Attribute* Read(ByteCursor& in) {
    return At(attributes, in, in.Varint());
  }
  const Attribute* Type(ByteCursor& in) { return At(types, in, in.Varint()); }
  // Null if it is absent.
  const Attribute* Optional(ByteCursor& in);
  const Attribute* At(std::vector<Entry>& table, ByteCursor& in,
                      uint64_t number);

  std::vector<std::string_view> strings;
  std::vector<Entry> attributes;
  std::vector<Entry> types;
  std::vector<std::string_view> resources;

 private:
  const Attribute* Decode(const Entry& entry, bool is_type);
  const Attribute* FromText(ByteCursor& in, bool is_type);
  const Attribute* Record(ByteCursor& in, std::string_view layout);
  const Attribute* Part(ByteCursor& in, std::string_view kind);
  const Attribute* Number(ByteCursor& in);
  const Attribute* Array(ByteCursor& in);
  const Attribute* Place(ByteCursor& in, std::string_view kind);
  const Attribute* CompoundType(ByteCursor& in, std::string_view kind);
  std::vector<const Attribute*> List(std::vector<Entry>& table, ByteCursor& in);

  Program& program_;
  int depth_ = 0;
};

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_BYTECODE_ATTRIBUTES_H_
