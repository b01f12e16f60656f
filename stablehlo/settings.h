#ifndef XLA_LITE_STABLEHLO_SETTINGS_H_
#define XLA_LITE_STABLEHLO_SETTINGS_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "stablehlo/program.h"

namespace xla_lite::stablehlo {

// Reads the attributes of one operation as the values that HLO wants, however a
// version or a form of StableHLO spells them. It keeps the first error, and
// then gives anything.
class Settings {
 public:
  explicit Settings(const Operation& op) : op_(op) {}

  const Operation& operation() const { return op_; }
  const absl::Status& status() const { return status_; }
  void Fail(std::string_view name, std::string_view fault);

  // Null if it is absent, which `Required` counts as an error.
  const Attribute* Optional(std::string_view name);
  const Attribute* Required(std::string_view name);

  int64_t Integer(std::string_view name) {
    return Integer(Required(name), name);
  }
  int64_t Integer(std::string_view name, int64_t otherwise) {
    return Integer(Optional(name), name, otherwise);
  }
  bool Flag(std::string_view name) { return Integer(name, 0) != 0; }
  // Empty if it is absent.
  IntList Integers(std::string_view name) {
    return Integers(Optional(name), name);
  }
  // `count` of them, which are all `otherwise` if it is absent or empty.
  IntList Integers(std::string_view name, int64_t count, int64_t otherwise);
  std::vector<IntList> Rows(std::string_view name);
  std::string String(std::string_view name);
  // The position of its value among `names`, or 0 if it is absent.
  int Choice(std::string_view name,
             std::initializer_list<std::string_view> names) {
    return Choice(Optional(name), name, names);
  }

  // The same for a part of the attribute `name`, which may be null.
  int64_t Integer(const Attribute* x, std::string_view name,
                  int64_t otherwise = 0);
  double Real(const Attribute* x, std::string_view name);
  IntList Integers(const Attribute* x, std::string_view name);
  int Choice(const Attribute* x, std::string_view name,
             std::initializer_list<std::string_view> names);

 private:
  const Operation& op_;
  absl::Status status_;
};

// The items of a list that may be null.
inline absl::Span<const Attribute* const> ItemsOf(const Attribute* list) {
  return list == nullptr ? absl::Span<const Attribute* const>() : list->items;
}

// A field of a record that may be null.
inline const Attribute* FieldOf(const Attribute* record,
                                std::string_view name) {
  return record == nullptr ? nullptr : record->Get(name);
}

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_SETTINGS_H_
