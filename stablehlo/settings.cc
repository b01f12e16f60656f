#include "stablehlo/settings.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace xla_lite::stablehlo {
namespace {

using enum Attribute::Kind;

// Enough for the groups of a million devices.
constexpr int64_t kMaxIntegers = 1 << 21;

}  // namespace

void Settings::Fail(std::string_view name, std::string_view fault) {
  status_.Update(
      absl::InvalidArgumentError(absl::StrCat("its ", name, " ", fault)));
}

const Attribute* Settings::Optional(std::string_view name) {
  const Attribute* found = op_.Get(name);
  if (found == nullptr || found->kind != kUnsupported) return found;
  status_.Update(absl::UnimplementedError(absl::StrCat(
      "its ", name, " has ", found->text, ", which is not supported")));
  return nullptr;
}

const Attribute* Settings::Required(std::string_view name) {
  const Attribute* found = Optional(name);
  if (found == nullptr) Fail(name, "is missing");
  return found;
}

int64_t Settings::Integer(const Attribute* x, std::string_view name,
                          int64_t otherwise) {
  if (x == nullptr) return otherwise;
  if (x->kind == kUnit) return 1;
  if (x->kind == kInteger) return x->integer;
  const IntList all = Integers(x, name);
  if (all.size() == 1) return all[0];
  Fail(name, "is not an integer");
  return otherwise;
}

double Settings::Real(const Attribute* x, std::string_view name) {
  return x != nullptr && x->kind == kFloat
             ? x->real
             : static_cast<double>(Integer(x, name));
}

IntList Settings::Integers(const Attribute* x, std::string_view name) {
  IntList all;
  if (x == nullptr) return all;
  if (x->kind == kList &&
      std::ranges::all_of(x->items, [](const Attribute* item) {
        return item->kind == kInteger;
      })) {
    for (const Attribute* item : x->items) all.push_back(item->integer);
  } else if (const PrimitiveType type = x->shape.element_type();
             x->values && (IsInteger(type) || type == PrimitiveType::kPred) &&
             x->shape.ElementCount() <= kMaxIntegers) {
    for (int64_t i = 0; i < x->shape.ElementCount(); ++i)
      all.push_back(
          x->values->GetInteger(x->values->shape().IsScalar() ? 0 : i));
  } else {
    Fail(name, "is not a list of integers");
  }
  return all;
}

IntList Settings::Integers(std::string_view name, int64_t count,
                           int64_t otherwise) {
  IntList all = Integers(name);
  if (!all.empty() && std::ssize(all) != count)
    Fail(name, absl::StrCat("has ", all.size(), " entries, not ", count));
  all.resize(count, otherwise);
  return all;
}

std::vector<IntList> Settings::Rows(std::string_view name) {
  const Attribute* x = Optional(name);
  std::vector<IntList> rows;
  if (x == nullptr || x->kind == kList) {
    for (const Attribute* row : ItemsOf(x)) rows.push_back(Integers(row, name));
    return rows;
  }
  const IntList all = Integers(x, name);
  if (all.empty()) return rows;
  if (x->shape.rank() != 2) Fail(name, "is not a matrix");
  for (auto row = all.begin(); row != all.end() && status_.ok();
       row += x->shape.dimension(1))
    rows.emplace_back(row, row + x->shape.dimension(1));
  return rows;
}

std::string Settings::String(std::string_view name) {
  const Attribute* x = Optional(name);
  if (x != nullptr && x->kind != kString) Fail(name, "is not a string");
  return x == nullptr ? "" : x->text;
}

int Settings::Choice(const Attribute* x, std::string_view name,
                     std::initializer_list<std::string_view> names) {
  if (x == nullptr) return 0;
  const auto* found = std::ranges::find(names, x->text);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  Fail(name, absl::StrCat("is '", absl::CHexEscape(x->text.substr(0, 40)),
                          "', which is none of ", absl::StrJoin(names, ", ")));
  return 0;
}

}  // namespace xla_lite::stablehlo
