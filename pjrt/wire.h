#ifndef XLA_LITE_PJRT_WIRE_H_
#define XLA_LITE_PJRT_WIRE_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xla_lite/runtime/serialization.h"

namespace xla_lite::pjrt {

// The few fields of XLA's messages that the plugin reads and writes, by their
// numbers.

// Each occurrence. It stops at what is damaged.
inline std::vector<wire::Stored> FieldsOf(std::string_view message,
                                          uint64_t number) {
  std::vector<wire::Stored> found;
  wire::Reader reader;
  for (wire::Stored stored; reader.Next(message, stored);) {
    if (stored.number == number) found.push_back(stored);
  }
  return found;
}

// The last, or one that is empty and 0.
inline wire::Stored FieldOf(std::string_view message, uint64_t number) {
  const std::vector<wire::Stored> found = FieldsOf(message, number);
  return found.empty() ? wire::Stored() : found.back();
}

inline std::string Field(int number, const std::string& bytes) {
  wire::Writer writer;
  writer.Field(number, bytes);
  return std::move(writer.bytes);
}

inline std::string Field(int number, int64_t value) {
  wire::Writer writer;
  writer.Field(number, std::optional(value));
  return std::move(writer.bytes);
}

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_WIRE_H_
