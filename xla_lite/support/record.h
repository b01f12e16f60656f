#ifndef XLA_LITE_SUPPORT_RECORD_H_
#define XLA_LITE_SUPPORT_RECORD_H_

#include <array>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace xla_lite {

// Lists the fields of a plain struct once, for every format that stores it.
//
//   XLA_LITE_RECORD(gpu::Dim3, x, y, z);
//   ForEachField(grid, [](std::string_view name, auto& field) { ... });
//
// A list that misses a field does not compile.
#define XLA_LITE_RECORD(Type, ...)   \
  XLA_LITE_NAMES(Type, __VA_ARGS__); \
  template <>                        \
  struct RecordFields<Type> {        \
    static auto Tie(Type& record) {  \
      auto& [__VA_ARGS__] = record;  \
      return std::tie(__VA_ARGS__);  \
    }                                \
  }

// Names the values of an enum, or the alternatives of a variant, in order.
#define XLA_LITE_NAMES(Type, ...) \
  template <>                     \
  inline constexpr std::string_view kNameList<Type> = #__VA_ARGS__

template <typename T>
inline constexpr std::string_view kNameList;

// For an enum that is stored by number instead, how many values it has.
template <typename T>
inline constexpr int kNumberedValues = 0;

template <typename T>
struct RecordFields;

template <typename T>
concept Record = requires(T& record) { RecordFields<T>::Tie(record); };

template <typename T>
inline constexpr auto kNamesOf = [] {
  static_assert(!kNameList<T>.empty(), "the type needs XLA_LITE_NAMES");
  constexpr size_t kCount = [] {
    size_t count = 1;
    for (const char c : kNameList<T>) count += c == ',' ? 1 : 0;
    return count;
  }();
  std::array<std::string_view, kCount> names;
  size_t start = 0;
  for (std::string_view& name : names) {
    start = kNameList<T>.find_first_not_of(", ", start);
    name = kNameList<T>.substr(start, kNameList<T>.find(',', start) - start);
    start += name.size();
  }
  return names;
}();

template <Record T, typename Visit>
void ForEachField(T& record, Visit visit) {
  std::apply(
      [&](auto&... fields) {
        size_t i = 0;
        (visit(kNamesOf<T>[i++], fields), ...);
      },
      RecordFields<T>::Tie(record));
}

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_RECORD_H_
