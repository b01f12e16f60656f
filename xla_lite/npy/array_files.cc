#include "xla_lite/npy/array_files.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/npy/npy.h"
#include "xla_lite/npy/npz.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

absl::Status FileError(std::string_view path, std::string_view message) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": error: ", message));
}

struct ArrayFile {
  std::string name;
  std::string npy_bytes;
  std::optional<NpzReader> archive;
};

// An array that has been found but not yet read.
struct StoredArray {
  ArrayFile* file;
  size_t member;
  std::string_view name;  // Empty in a .npy file.
};

absl::StatusOr<ArrayFile> OpenArrayFile(const std::string& path,
                                        int64_t max_bytes) {
  XL_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, max_bytes));
  const std::string name = InputName(path);
  if (IsNpy(bytes)) return ArrayFile{name, std::move(bytes), std::nullopt};
  if (!IsNpz(bytes)) return FileError(name, "not a .npy or .npz file");
  absl::StatusOr<NpzReader> archive = NpzReader::Open(std::move(bytes));
  if (!archive.ok()) return FileError(name, archive.status().message());
  return ArrayFile{name, "", *std::move(archive)};
}

// "x" for "x.3": exporters number the names that users chose.
std::string_view Stem(std::string_view name) {
  const size_t dot = name.find_last_not_of("0123456789");
  return dot != name.npos && name[dot] == '.' ? name.substr(0, dot) : name;
}

// Whether only its place says what it is for: a .npy file, or `arr_3`.
bool IsPositional(const StoredArray& array) {
  std::string_view name = array.name;
  return name.empty() || (absl::ConsumePrefix(&name, "arr_") &&
                          std::ranges::all_of(name, absl::ascii_isdigit));
}

// For each slot, the array of its name, or null. `rest` gets the other arrays.
absl::StatusOr<std::vector<const StoredArray*>> MatchByName(
    absl::Span<const ArraySlot> slots, absl::Span<const StoredArray> arrays,
    std::vector<const StoredArray*>& rest) {
  std::multimap<std::string_view, size_t> by_name, by_stem;
  for (size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].name.empty()) continue;
    by_name.emplace(slots[i].name, i);
    by_stem.emplace(Stem(slots[i].name), i);
  }
  std::vector<const StoredArray*> matched(slots.size());
  for (const StoredArray& array : arrays) {
    const auto [first, last] =
        (by_name.contains(array.name) ? by_name : by_stem)
            .equal_range(array.name);
    if (first == last) {
      rest.push_back(&array);
      continue;
    }
    const std::string name = absl::Utf8SafeCHexEscape(array.name);
    const std::string& described = slots[first->second].description;
    if (std::next(first) != last) {
      return FileError(
          array.file->name,
          absl::StrCat("the member ", name, " may be for ", described,
                       " or for ", slots[std::next(first)->second].description,
                       "; give it the whole name"));
    }
    if (std::exchange(matched[first->second], &array) != nullptr)
      return FileError(
          array.file->name,
          absl::StrCat(name, " is the second member for ", described));
  }
  return matched;
}

// One array for each slot.
absl::StatusOr<std::vector<const StoredArray*>> Match(
    absl::Span<const ArraySlot> slots, absl::Span<const StoredArray> arrays,
    const std::string& files, std::string_view verb) {
  std::vector<const StoredArray*> rest;
  XL_ASSIGN_OR_RETURN(std::vector<const StoredArray*> matched,
                      MatchByName(slots, arrays, rest));
  std::vector<size_t> open;
  for (size_t i = 0; i < slots.size(); ++i) {
    if (matched[i] == nullptr) open.push_back(i);
  }
  const bool any_named = open.size() < slots.size();
  std::vector<const StoredArray*> positional = rest;
  std::erase_if(positional,
                [](const StoredArray* array) { return !IsPositional(*array); });
  // Where some names fit, the others were meant to, so their order says
  // nothing.
  const bool by_order =
      open.size() == rest.size() && (!any_named || open.size() == 1);
  if (by_order || open.size() == positional.size()) {
    for (size_t i = 0; i < open.size(); ++i)
      matched[open[i]] = (by_order ? rest : positional)[i];
    return matched;
  }
  if (!any_named || open.empty()) {
    return FileError(files, absl::StrCat("the module ", verb, " ", slots.size(),
                                         slots.size() == 1 ? " array, got "
                                                           : " arrays, got ",
                                         arrays.size()));
  }
  std::string message =
      absl::StrCat("no member is named like ", slots[open[0]].description);
  if (!rest.empty() && !rest[0]->name.empty())
    absl::StrAppend(&message, ", and no parameter like the member ",
                    absl::Utf8SafeCHexEscape(rest[0]->name));
  return FileError(files, message);
}

absl::StatusOr<Literal> Read(const StoredArray& array, const ArraySlot& slot) {
  ArrayFile& file = *array.file;
  absl::StatusOr<Literal> value =
      file.archive ? file.archive->Read(array.member, slot.shape)
                   : DecodeNpy(file.npy_bytes, slot.shape);
  if (value.ok()) return value;
  return FileError(
      file.name,
      absl::StrCat(
          file.archive ? absl::Utf8SafeCHexEscape(array.name) : "array",
          " for ", slot.description, ": ", value.status().message()));
}

}  // namespace

void AppendSlots(const Shape& shape, const std::string& description,
                 const std::string& name, std::vector<ArraySlot>& slots) {
  for (const ShapeIndex& index : shape.LeafIndices()) {
    const Shape& leaf = shape.Subshape(index);
    if (!leaf.IsArray()) continue;
    if (index.empty()) {
      slots.push_back({leaf, description, name});
    } else {
      slots.push_back({leaf,
                       absl::StrCat("element {", absl::StrJoin(index, ","),
                                    "} of ", description),
                       ""});
    }
  }
}

std::vector<ArraySlot> ParameterSlots(const HloComputation& entry) {
  std::vector<ArraySlot> slots;
  for (int64_t i = 0; i < entry.parameter_count(); ++i) {
    const HloInstruction& parameter = *entry.parameter(i);
    AppendSlots(parameter.shape(),
                absl::StrCat("parameter ", i, " (", parameter.name(), ")"),
                parameter.name(), slots);
  }
  return slots;
}

std::vector<ArraySlot> ResultSlots(const HloComputation& entry) {
  std::vector<ArraySlot> slots;
  AppendSlots(entry.root()->shape(), "the result", "", slots);
  return slots;
}

absl::StatusOr<std::vector<Literal>> ReadArrays(
    absl::Span<const std::string> paths, absl::Span<const ArraySlot> slots,
    std::string_view verb) {
  int64_t max_bytes = kMaxFileBytes;
  for (const ArraySlot& slot : slots) {
    if (slot.shape.IsStatic())
      max_bytes += std::min(slot.shape.ByteSize(), INT64_MAX - max_bytes);
  }
  std::vector<ArrayFile> files(paths.size());
  std::vector<StoredArray> arrays;
  for (size_t i = 0; i < paths.size(); ++i) {
    XL_ASSIGN_OR_RETURN(files[i], OpenArrayFile(paths[i], max_bytes));
    if (!files[i].archive) {
      arrays.push_back({&files[i], 0, ""});
      continue;
    }
    const std::vector<std::string>& names = files[i].archive->names();
    for (size_t j = 0; j < names.size(); ++j) {
      arrays.push_back({&files[i], j, names[j]});
    }
  }
  XL_ASSIGN_OR_RETURN(const std::vector<const StoredArray*> matched,
                      Match(slots, arrays, absl::StrJoin(paths, ","), verb));
  std::vector<Literal> values(slots.size());
  for (size_t i = 0; i < slots.size(); ++i) {
    XL_ASSIGN_OR_RETURN(values[i], Read(*matched[i], slots[i]));
  }
  return values;
}

absl::Status WriteArrays(const std::string& path,
                         absl::Span<const Literal> arrays) {
  if (HasExtension(path, ".npy")) {
    if (arrays.size() == 1) return WriteFile(path, EncodeNpy(arrays[0]));
    return FileError(path, absl::StrCat("a .npy file holds one array, but the "
                                        "result has ",
                                        arrays.size(), "; name a .npz file"));
  }
  const absl::StatusOr<std::string> bytes = EncodeNpz(arrays);
  if (!bytes.ok()) return FileError(path, bytes.status().message());
  return WriteFile(path, *bytes);
}

}  // namespace xla_lite
