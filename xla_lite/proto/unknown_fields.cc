#include "xla_lite/proto/unknown_fields.h"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "google/protobuf/unknown_field_set.h"

namespace xla_lite {

namespace {

namespace pb = google::protobuf;

bool IsProvenance(const pb::Descriptor& type) {
  return type.name() == "OpMetadata" || type.name() == "OriginalValue" ||
         type.name() == "Statistics";
}

// `path` leads to `message`, and ends with a dot unless it is empty.
void Collect(const pb::Message& message, const std::string& path,
             std::map<std::string, std::string>& found) {
  const pb::Descriptor& type = *message.GetDescriptor();
  if (IsProvenance(type)) return;
  const pb::Reflection& access = *message.GetReflection();
  const pb::UnknownFieldSet& unknown = access.GetUnknownFields(message);
  for (int i = 0; i < unknown.field_count(); ++i) {
    const int number = unknown.field(i).number();
    if (type.IsReservedNumber(number)) continue;
    pb::UnknownFieldSet alone;
    alone.AddField(unknown.field(i));
    std::string wire;
    alone.SerializeToString(&wire);
    found[absl::StrCat(path, number)] += wire;
  }
  std::vector<const pb::FieldDescriptor*> fields;
  access.ListFields(message, &fields);
  for (const pb::FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      Collect(access.GetMessage(message, field),
              absl::StrCat(path, field->number(), "."), found);
      continue;
    }
    for (int i = 0; i < access.FieldSize(message, field); ++i) {
      Collect(access.GetRepeatedMessage(message, field, i),
              absl::StrCat(path, field->number(), "[", i, "]."), found);
    }
  }
}

// The message in `parent` that a step such as "15" or "1[0]" names, or null.
pb::Message* Follow(pb::Message& parent, std::string_view step) {
  const std::vector<std::string_view> parts =
      absl::StrSplit(step, absl::ByAnyChar("[]"));
  int number = 0;
  if (!absl::SimpleAtoi(parts[0], &number)) return nullptr;
  const pb::FieldDescriptor* field =
      parent.GetDescriptor()->FindFieldByNumber(number);
  if (field == nullptr || field->message_type() == nullptr) return nullptr;
  const pb::Reflection& access = *parent.GetReflection();
  if (!field->is_repeated()) return access.MutableMessage(&parent, field);
  int i = 0;
  if (parts.size() < 2 || !absl::SimpleAtoi(parts[1], &i) || i < 0 ||
      i >= access.FieldSize(parent, field))
    return nullptr;
  return access.MutableRepeatedMessage(&parent, field, i);
}

bool Store(pb::Message* message, std::string_view path,
           const std::string& wire) {
  constexpr size_t kMaxSteps = 100;  // As deep as a proto may nest.
  std::vector<std::string_view> steps = absl::StrSplit(path, '.');
  steps.pop_back();
  if (steps.size() > kMaxSteps) return false;
  for (const std::string_view step : steps) {
    message = Follow(*message, step);
    if (message == nullptr) return false;
  }
  pb::UnknownFieldSet fields;
  if (!fields.ParseFromString(wire)) return false;
  message->GetReflection()->MutableUnknownFields(message)->MergeFrom(fields);
  return true;
}

}  // namespace

FrontendAttributes LoadUnknownFields(Codec instruction) {
  std::map<std::string, std::string> found;
  Collect(instruction.message(), "", found);
  return {found.begin(), found.end()};
}

void StoreUnknownFields(Codec instruction, const FrontendAttributes& fields) {
  for (const auto& [path, wire] : fields) {
    if (!Store(&instruction.message(), path, wire))
      instruction.Fail(absl::StrCat(
          "unknown_fields has no field of a proto under '", path, "'"));
  }
}

}  // namespace xla_lite
