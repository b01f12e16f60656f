#include "xla_lite/support/flags.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "xla_lite/support/suggestion.h"

namespace xla_lite {

void FlagParser::AddFlag(std::string_view name, std::string_view value_name,
                         std::string_view help, std::string_view expected,
                         std::function<bool(std::string_view)> set) {
  flags_.push_back({std::string(name), std::string(value_name),
                    std::string(help), std::string(expected), std::move(set)});
}

void FlagParser::Add(std::string_view name, bool* value,
                     std::string_view help) {
  AddFlag(name, "", help, "true or false", [value](std::string_view text) {
    return absl::SimpleAtob(text, value);
  });
}

void FlagParser::Add(std::string_view name, std::optional<bool>* value,
                     std::string_view help) {
  AddFlag(name, "", help, "true or false", [value](std::string_view text) {
    return absl::SimpleAtob(text, &value->emplace());
  });
}

void FlagParser::Add(std::string_view name, std::string_view value_name,
                     std::string* value, std::string_view help) {
  AddFlag(name, value_name, help, "text", [value](std::string_view text) {
    *value = text;
    return true;
  });
}

void FlagParser::Add(std::string_view name, std::string_view value_name,
                     int64_t* value, std::string_view help) {
  AddFlag(name, value_name, help, "an integer", [value](std::string_view text) {
    return absl::SimpleAtoi(text, value);
  });
}

void FlagParser::Add(std::string_view name, std::string_view value_name,
                     std::optional<int64_t>* value, std::string_view help) {
  AddFlag(name, value_name, help, "an integer", [value](std::string_view text) {
    return absl::SimpleAtoi(text, &value->emplace());
  });
}

void FlagParser::Add(std::string_view name, std::string_view value_name,
                     std::optional<double>* value, std::string_view help) {
  AddFlag(name, value_name, help, "a number", [value](std::string_view text) {
    return absl::SimpleAtod(text, &value->emplace());
  });
}

void FlagParser::Add(std::string_view name, std::string_view value_name,
                     std::vector<std::string>* value, std::string_view help) {
  AddFlag(name, value_name, help, "a list", [value](std::string_view text) {
    for (std::string_view item : absl::StrSplit(text, ',', absl::SkipEmpty())) {
      value->emplace_back(item);
    }
    return true;
  });
}

void FlagParser::AddChoice(
    std::string_view name, std::vector<std::string> choices, std::string* value,
    std::string_view help,
    std::vector<std::pair<std::string, std::string>> synonyms) {
  const std::string listed = absl::StrJoin(choices, "|");
  for (const std::string& choice : choices)
    synonyms.emplace_back(choice, choice);
  AddFlag(name, listed, help, listed,
          [value, synonyms = std::move(synonyms)](std::string_view text) {
            for (const auto& [word, choice] : synonyms) {
              if (!absl::EqualsIgnoreCase(word, text)) continue;
              *value = choice;
              return true;
            }
            return false;
          });
}

void FlagParser::AddAlias(std::string_view alias, std::string_view name) {
  Flag flag = *Find(name);
  flag.name = alias;
  flag.help.clear();
  flags_.push_back(std::move(flag));
}

void FlagParser::Refuse(std::string_view name, std::string_view reason) {
  refused_.emplace_back(name, reason);
}

const FlagParser::Flag* FlagParser::Find(std::string_view name) const {
  const auto fold = [](char c) { return c == '-' ? '_' : c; };
  for (const Flag& flag : flags_) {
    if (std::ranges::equal(flag.name, name, {}, fold, fold)) return &flag;
  }
  return nullptr;
}

absl::Status FlagParser::UnknownFlag(std::string_view name) const {
  const std::string folded = absl::StrReplaceAll(name, {{"-", "_"}});
  for (const auto& [pattern, reason] : refused_) {
    if (pattern.ends_with('*')
            ? folded.starts_with(pattern.substr(0, pattern.size() - 1))
            : folded == pattern)
      return absl::InvalidArgumentError(
          absl::StrCat("--", name, " does not apply: ", reason));
  }
  std::vector<std::string_view> names;
  for (const Flag& flag : flags_) names.push_back(flag.name);
  return absl::InvalidArgumentError(
      absl::StrCat("unknown flag --", name, DidYouMean(name, names)));
}

absl::StatusOr<std::vector<std::string>> FlagParser::Parse(
    absl::Span<const std::string> arguments) const {
  std::vector<std::string> others;
  for (size_t i = 0; i < arguments.size(); ++i) {
    std::string_view argument = arguments[i];
    if (argument == "--") {
      others.insert(others.end(), arguments.begin() + i + 1, arguments.end());
      break;
    }
    if (argument == "-" || !argument.starts_with('-')) {
      others.emplace_back(argument);
      continue;
    }
    argument.remove_prefix(argument.starts_with("--") ? 2 : 1);
    const size_t equals = argument.find('=');
    const std::string_view name = argument.substr(0, equals);
    const Flag* flag = Find(name);
    std::string_view value;
    if (flag == nullptr) {
      if (argument.starts_with("no")) flag = Find(argument.substr(2));
      if (flag == nullptr || !flag->value_name.empty()) {
        return UnknownFlag(name);
      }
      value = "false";
    } else if (equals != std::string_view::npos) {
      value = argument.substr(equals + 1);
    } else if (flag->value_name.empty()) {
      value = "true";
    } else if (i + 1 < arguments.size() &&
               !arguments[i + 1].starts_with("--")) {
      value = arguments[++i];
    } else {
      return absl::InvalidArgumentError(absl::StrCat(
          "--", name, " needs a value: --", name, "=", flag->value_name));
    }
    if (!flag->set(value)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--", name, ": expected ", flag->expected, ", got '", value, "'"));
    }
  }
  return others;
}

std::string FlagParser::Help() const {
  std::string text;
  for (const Flag& flag : flags_) {
    if (flag.help.empty()) continue;
    absl::StrAppend(&text, "  --", flag.name,
                    flag.value_name.empty() ? "" : "=", flag.value_name,
                    "\n      ", flag.help, "\n");
  }
  return text;
}

}  // namespace xla_lite
