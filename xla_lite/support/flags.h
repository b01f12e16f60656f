#ifndef XLA_LITE_SUPPORT_FLAGS_H_
#define XLA_LITE_SUPPORT_FLAGS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace xla_lite {

// A tool's command line, without global state, so that a tool is a function
// that tests and other tools can call.
//
//   int64_t threads = 0;
//   FlagParser flags;
//   flags.Add("threads", "N", &threads, "How many threads to use.");
//   absl::StatusOr<std::vector<std::string>> files = flags.Parse(arguments);
//
// It reads `--name=value` and `--name value`, and for a switch `--name`,
// `--noname` and `--name=true|false`. One leading dash does for two, `-` and
// `_` are the same in names, and `--` ends the flags. The variables keep their
// values unless their flags are given, and must outlive the parser.
class FlagParser {
 public:
  void Add(std::string_view name, bool* value, std::string_view help);
  void Add(std::string_view name, std::optional<bool>* value,
           std::string_view help);
  // `value_name` stands for the value in Help().
  void Add(std::string_view name, std::string_view value_name,
           std::string* value, std::string_view help);
  void Add(std::string_view name, std::string_view value_name, int64_t* value,
           std::string_view help);
  void Add(std::string_view name, std::string_view value_name,
           std::optional<int64_t>* value, std::string_view help);
  void Add(std::string_view name, std::string_view value_name,
           std::optional<double>* value, std::string_view help);
  // A list separated by commas. Repeating the flag appends.
  void Add(std::string_view name, std::string_view value_name,
           std::vector<std::string>* value, std::string_view help);
  // A value that must be one of `choices`, in upper or lower case. Each of
  // `synonyms` is another word and the choice that it stands for.
  void AddChoice(
      std::string_view name, std::vector<std::string> choices,
      std::string* value, std::string_view help,
      std::vector<std::pair<std::string, std::string>> synonyms = {});

  // Another name for a flag that was added before. Help() leaves it out.
  void AddAlias(std::string_view alias, std::string_view name);
  // A flag that a like tool has and this one cannot, with the reason. A name
  // that ends in `*` stands for all unknown ones that start so.
  void Refuse(std::string_view name, std::string_view reason);

  // Sets the variables, and returns the arguments that are not flags.
  // `arguments` does not include the program's name.
  absl::StatusOr<std::vector<std::string>> Parse(
      absl::Span<const std::string> arguments) const;

  // Each flag with its help, in the order of addition.
  std::string Help() const;

 private:
  struct Flag {
    std::string name;
    std::string value_name;  // Empty for a switch.
    std::string help;
    std::string expected;  // Completes "expected ...".
    std::function<bool(std::string_view)> set;
  };

  void AddFlag(std::string_view name, std::string_view value_name,
               std::string_view help, std::string_view expected,
               std::function<bool(std::string_view)> set);
  const Flag* Find(std::string_view name) const;
  absl::Status UnknownFlag(std::string_view name) const;

  std::vector<Flag> flags_;
  std::vector<std::pair<std::string, std::string>> refused_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_FLAGS_H_
