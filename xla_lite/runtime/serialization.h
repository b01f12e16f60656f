#ifndef XLA_LITE_RUNTIME_SERIALIZATION_H_
#define XLA_LITE_RUNTIME_SERIALIZATION_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/support/record.h"

namespace xla_lite {

// Records (support/record.h) as bytes, for saved executables, the cache and
// generated code alike.
//
//   XL_ASSIGN_OR_RETURN(auto copy,
//   Deserialize<gpu::Program>(Serialize(program)));
//
// The bytes are protobuf's wire format, but need no protobuf library, which
// programs that only run compiled code do not link. A record is a message whose
// fields are numbered from 1, so it may grow at its end, and a field that is
// missing is zero. A variant is a message with one field set, and an enum is
// its name.

XLA_LITE_RECORD(DonatedBuffer, argument, result);

namespace wire {

template <typename T>
inline constexpr bool kIsVariant =
    requires(T value) { value.valueless_by_exception(); };
template <typename T>
inline constexpr bool kIsList = requires(T value) { value.emplace_back(); };

class Writer {
 public:
  template <typename T>
  void Field(int number, const T& value) {
    if constexpr (std::is_integral_v<T>) {
      if (value != 0) Integer(number, static_cast<int64_t>(value));
    } else if constexpr (kNumberedValues<T> > 0) {
      Field(number, static_cast<int>(value));
    } else if constexpr (std::is_enum_v<T>) {
      Text(number, kNamesOf<T>[static_cast<size_t>(value)]);
    } else if constexpr (kIsList<T>) {
      for (const auto& item : value) Element(number, item);
    } else {
      Element(number, value);
    }
  }
  void Field(int number, double value);
  void Field(int number, PrimitiveType type) {
    Text(number, PrimitiveTypeName(type));
  }
  void Field(int number, const std::optional<int64_t>& value) {
    if (value) Integer(number, *value);
  }
  void Field(int number, const std::vector<int64_t>& values);

  template <Record T>
  void Message(const T& record) {
    int number = 0;
    ForEachField(const_cast<T&>(record),
                 [&]<typename F>(std::string_view, const F& field) {
                   if constexpr (kIsVariant<F>) {
                     Message(field);  // It is the record's only field.
                   } else {
                     Field(++number, field);
                   }
                 });
  }
  template <typename... T>
  void Message(const std::variant<T...>& variant) {
    std::visit(
        [&](const auto& value) {
          Element(static_cast<int>(variant.index()) + 1, value);
        },
        variant);
  }
  template <typename T>
  void Message(const std::vector<T>& items) {
    Field(1, items);
  }
  void Message(const Shape& shape);
  void Message(const Literal& array);

  std::string bytes;

 private:
  template <typename T>
  void Element(int number, const T& value) {
    const size_t start = Open(number);
    Message(value);
    Close(start);
  }
  void Element(int number, const std::string& text) { Text(number, text); }
  void Element(int number, double value) { Field(number, value); }

  void Varint(uint64_t value);
  void Integer(int number, int64_t value);
  void Text(int number, std::string_view text);
  // Between these, the contents of a field whose length is not yet known.
  size_t Open(int number);
  void Close(size_t start);
};

// One field as it is stored.
struct Stored {
  uint64_t number = 0;
  bool has_bytes = false;
  uint64_t integer = 0;
  std::string_view bytes;
};

// Keeps the first error, and reads on.
class Reader {
 public:
  template <typename T>
  void Field(const Stored& stored, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = Integer(stored) != 0;
    } else if constexpr (std::is_integral_v<T>) {
      if (!std::in_range<T>(Integer(stored))) Fail("a number is out of range");
      value = static_cast<T>(stored.integer);
    } else if constexpr (kNumberedValues<T> > 0) {
      if (Integer(stored) < 0 || Integer(stored) >= kNumberedValues<T>)
        return Fail("a number is out of range");
      value = static_cast<T>(stored.integer);
    } else if constexpr (std::is_enum_v<T>) {
      const auto found = std::ranges::find(kNamesOf<T>, Bytes(stored));
      if (found == kNamesOf<T>.end()) return Fail("a name is unknown");
      value = static_cast<T>(found - kNamesOf<T>.begin());
    } else if constexpr (kIsList<T>) {
      Element(stored, value.emplace_back());
    } else {
      Element(stored, value);
    }
  }
  void Field(const Stored& stored, PrimitiveType& type);
  void Field(const Stored& stored, std::optional<int64_t>& value) {
    value = Integer(stored);
  }
  void Field(const Stored& stored, std::vector<int64_t>& values);

  template <Record T>
  void Message(std::string_view bytes, T& record) {
    Clear(record);
    ForEachField(record, [&]<typename F>(std::string_view, F& field) {
      if constexpr (kIsVariant<F>) Message(std::exchange(bytes, {}), field);
    });
    for (Stored stored; Next(bytes, stored);) {
      uint64_t number = 0;
      ForEachField(record, [&]<typename F>(std::string_view, F& field) {
        if constexpr (!kIsVariant<F>) {
          if (++number == stored.number) Field(stored, field);
        }
      });
    }
  }
  template <typename... T>
  void Message(std::string_view bytes, std::variant<T...>& variant) {
    Stored stored;
    uint64_t number = 0;
    if (!Next(bytes, stored) ||
        !((++number == stored.number &&
           (Element(stored, variant.template emplace<T>()), true)) ||
          ...))
      Fail("a part is of no known kind");
  }
  template <typename T>
  void Message(std::string_view bytes, std::vector<T>& items) {
    for (Stored stored; Next(bytes, stored);) Field(stored, items);
  }
  void Message(std::string_view bytes, Shape& shape);
  void Message(std::string_view bytes, Literal& array);

  // Takes a field from the front. False at the end, or after an error.
  bool Next(std::string_view& bytes, Stored& stored);
  void Fail(std::string_view cause);

  absl::Status status;

 private:
  // Each level of a GPU's control flow takes up to three messages.
  static constexpr int kMaxDepth = 3100;

  template <typename T>
  static void Clear(T& value) {
    if constexpr (Record<T>) {
      ForEachField(value, [](std::string_view, auto& field) { Clear(field); });
    } else {
      value = T();
    }
  }

  template <typename T>
  void Element(const Stored& stored, T& value) {
    if (++depth_ > kMaxDepth) return Fail("it is nested too deeply");
    Message(Bytes(stored), value);
    --depth_;
  }
  void Element(const Stored& stored, std::string& text) {
    text = Bytes(stored);
  }
  void Element(const Stored& stored, double& value) {
    value = std::bit_cast<double>(Integer(stored));
  }

  uint64_t Varint(std::string_view& bytes);
  int64_t Integer(const Stored& stored);
  std::string_view Bytes(const Stored& stored);

  int depth_ = 0;
};

}  // namespace wire

// The DataLoss error for bytes that are not what they should be.
absl::Status Damaged(std::string_view cause);

// With a `number`, these two are for a message that has the value as that
// field.
template <typename T>
std::string Serialize(const T& value, int number = 0) {
  wire::Writer writer;
  number == 0 ? writer.Message(value) : writer.Field(number, value);
  return std::move(writer.bytes);
}

// Fails as Damaged does, or with ResourceExhausted.
template <typename T>
absl::StatusOr<T> Deserialize(std::string_view bytes, uint64_t number = 0) {
  wire::Reader reader;
  if (wire::Stored stored; number != 0) {
    if (!reader.Next(bytes, stored) || stored.number != number)
      reader.Fail("its program is not for its platform");
    bytes = stored.bytes;
  }
  T value;
  reader.Message(bytes, value);
  if (!reader.status.ok()) return reader.status;
  return value;
}

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_SERIALIZATION_H_
