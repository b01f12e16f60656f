#include "xla_lite/ir/diagnostics.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/carried_attributes.h"

namespace xla_lite {
namespace {

// Line `number` without its ending, or nothing if there is none.
std::string_view FindLine(std::string_view text, int number) {
  for (int line = 1; line < number; ++line) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

// The part of `line` around `column`, and a line with a caret under it.
std::string Excerpt(std::string_view line, int column) {
  constexpr size_t kBefore = 80;
  constexpr size_t kWidth = 160;
  const size_t caret = std::min<size_t>(std::max(column, 1) - 1, line.size());
  const size_t start =
      line.size() > kWidth && caret > kBefore ? caret - kBefore : 0;
  std::string shown(line.substr(start, kWidth));
  for (char& c : shown) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7f')
      c = ' ';  // Tabs, and codes that steer a terminal.
  }
  const std::string_view lead = start > 0 ? "..." : "";
  return absl::StrCat(lead, shown, start + kWidth < line.size() ? "..." : "",
                      "\n", std::string(lead.size() + caret - start, ' '), "^");
}

std::string Describe(const HloInstruction& instruction,
                     std::string_view message) {
  const HloModule& module = *instruction.parent()->parent();
  const SourceFile* file = module.source().get();
  const std::string note = SourceNote(instruction.Get(attr::kMetadata));
  if (file != nullptr && instruction.location().line > 0)
    return FormatError(*file, instruction.location(), message) + note;
  return absl::StrCat(file != nullptr ? file->name : module.name(),
                      ": error: ", message, " (instruction `",
                      instruction.name(), "` of computation `",
                      instruction.parent()->name(), "`)", note);
}

}  // namespace

std::string FormatError(const SourceFile& file, SourceLocation location,
                        std::string_view message) {
  if (location.line <= 0) return absl::StrCat(file.name, ": error: ", message);
  std::string out = absl::StrCat(file.name, ":", location.line, ":",
                                 location.column, ": error: ", message);
  if (const std::string_view line = FindLine(file.text, location.line);
      !line.empty()) {
    absl::StrAppend(&out, "\n", Excerpt(line, location.column));
  }
  return out;
}

std::string SourceOf(const HloInstruction& instruction) {
  const OpMetadata& metadata = instruction.Get(attr::kMetadata);
  if (!metadata.source_file.empty())
    return absl::StrCat(absl::Utf8SafeCHexEscape(metadata.source_file), ":",
                        metadata.source_line);
  const StackFrameTables& tables =
      instruction.parent()->parent()->attributes().Get(attr::kStackFrames);
  const auto at = [](const auto& table, int64_t id) {
    return id >= 1 && id <= std::ssize(table) ? &table[id - 1] : nullptr;
  };
  const auto* frame = at(tables.frames, metadata.stack_frame_id);
  const auto* location = frame == nullptr
                             ? nullptr
                             : at(tables.locations, frame->file_location_id);
  const auto* file = location == nullptr
                         ? nullptr
                         : at(tables.file_names, location->file_name_id);
  return file == nullptr ? ""
                         : absl::StrCat(absl::Utf8SafeCHexEscape(*file), ":",
                                        location->line);
}

std::string SourceNote(const OpMetadata& metadata) {
  if (metadata.source_file.empty()) return "";
  return absl::StrCat(
      "\nnote: from ", absl::Utf8SafeCHexEscape(metadata.source_file), ":",
      metadata.source_line, metadata.op_name.empty() ? "" : ", in ",
      absl::Utf8SafeCHexEscape(metadata.op_name));
}

absl::Status ErrorAt(const HloInstruction& instruction,
                     std::string_view message) {
  return absl::InvalidArgumentError(Describe(instruction, message));
}

absl::Status UnsupportedAt(const HloInstruction& instruction,
                           std::string_view message) {
  return absl::UnimplementedError(Describe(instruction, message));
}

}  // namespace xla_lite
