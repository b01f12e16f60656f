#ifndef XLA_LITE_PASS_NAME_REGISTRY_H_
#define XLA_LITE_PASS_NAME_REGISTRY_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/support/suggestion.h"

namespace xla_lite {

// Things of one kind that register themselves by name while a program starts.
template <typename T>
class NameRegistry {
 public:
  static NameRegistry& Global() {
    static auto* const registry = new NameRegistry;
    return *registry;
  }

  // Nobody can handle an error yet, so a clash is kept for Find to report.
  bool Add(const std::string& name, const T& value) {
    auto [entry, is_new] = entries_.try_emplace(name, Entry{value});
    entry->second.is_ambiguous = !is_new;
    return is_new;
  }

  // `kind` is what messages call a T.
  absl::StatusOr<const T*> Find(std::string_view kind,
                                std::string_view name) const {
    const auto entry = entries_.find(name);
    if (entry == entries_.end()) {
      std::vector<std::string_view> names;
      for (const auto& [known, unused] : entries_) names.push_back(known);
      return absl::NotFoundError(absl::StrCat("unknown ", kind, " '", name, "'",
                                              DidYouMean(name, names)));
    }
    if (entry->second.is_ambiguous) {
      return absl::FailedPreconditionError(
          absl::StrCat("the ", kind, " '", name, "' is registered twice"));
    }
    return &entry->second.value;
  }

  // By name.
  std::vector<const T*> All() const {
    std::vector<const T*> values;
    for (const auto& [name, entry] : entries_) values.push_back(&entry.value);
    return values;
  }

 private:
  struct Entry {
    T value;
    bool is_ambiguous = false;
  };

  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_PASS_NAME_REGISTRY_H_
