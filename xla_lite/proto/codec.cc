#include "xla_lite/proto/codec.h"

#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor_database.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/message.h"

namespace xla_lite {

namespace pb = google::protobuf;

struct ProtoSchema::State {
  pb::EncodedDescriptorDatabase files;
  pb::DescriptorPool pool{&files};
  pb::DynamicMessageFactory factory;
  // Protobuf locks too, but in prebuilt code that ThreadSanitizer cannot see.
  std::mutex mutex;
};

ProtoSchema::ProtoSchema(absl::Span<const unsigned char> descriptor_set)
    : state_(std::make_unique<State>()) {
  // The set's only file follows a one-byte tag and a varint, its length.
  const unsigned char* file = descriptor_set.begin() + 1;
  while (*file++ >= 0x80) {
  }
  state_->files.Add(file, static_cast<int>(descriptor_set.end() - file));
}

ProtoSchema::~ProtoSchema() = default;

std::unique_ptr<pb::Message> ProtoSchema::New(std::string_view type) {
  const std::lock_guard lock(state_->mutex);
  return std::unique_ptr<pb::Message>(
      state_->factory.GetPrototype(state_->pool.FindMessageTypeByName(type))
          ->New());
}

struct Codec::Slot {
  pb::Message* message;
  const pb::Reflection* access;
  const pb::FieldDescriptor* field;

  int size() const { return access->FieldSize(*message, field); }
};

Codec::Slot Codec::Find(std::string_view path) const {
  const size_t dot = path.rfind('.');
  pb::Message* message = dot == std::string_view::npos
                             ? message_
                             : Child(path.substr(0, dot)).message_;
  const pb::FieldDescriptor* field =
      message->GetDescriptor()->FindFieldByName(path.substr(dot + 1));
  if (field == nullptr)
    std::abort();  // No input gets here: the schema lacks the field.
  return {message, message->GetReflection(), field};
}

bool Codec::reading() const { return document_->reading_; }
bool Codec::ok() const { return document_->status_.ok(); }
void Codec::Fail(std::string_view message) const {
  Check(absl::InvalidArgumentError(message));
}
void Codec::Check(const absl::Status& status) const {
  document_->status_.Update(status);
}

bool Codec::Has(std::string_view path) const {
  const Slot s = Find(path);
  return s.field->is_repeated() ? s.size() > 0
                                : s.access->HasField(*s.message, s.field);
}

Codec Codec::Child(std::string_view path) const {
  const Slot s = Find(path);
  return {document_, s.access->MutableMessage(s.message, s.field)};
}

int Codec::Size(std::string_view path) const { return Find(path).size(); }

Codec Codec::Element(std::string_view path, int i) const {
  const Slot s = Find(path);
  return {document_,
          i < s.size() ? s.access->MutableRepeatedMessage(s.message, s.field, i)
                       : s.access->AddMessage(s.message, s.field)};
}

void Codec::Field(std::string_view path, bool& value) const {
  const Slot s = Find(path);
  if (!reading()) return s.access->SetBool(s.message, s.field, value);
  value = s.access->GetBool(*s.message, s.field);
}

void Codec::Field(std::string_view path, int64_t& value) const {
  const Slot s = Find(path);
  if (!reading()) return s.access->SetInt64(s.message, s.field, value);
  value = s.access->GetInt64(*s.message, s.field);
}

void Codec::Field(std::string_view path, float& value) const {
  const Slot s = Find(path);
  if (!reading()) return s.access->SetFloat(s.message, s.field, value);
  value = s.access->GetFloat(*s.message, s.field);
}

void Codec::Field(std::string_view path, double& value) const {
  const Slot s = Find(path);
  if (!reading()) return s.access->SetDouble(s.message, s.field, value);
  value = s.access->GetDouble(*s.message, s.field);
}

void Codec::Field(std::string_view path, std::string& value) const {
  const Slot s = Find(path);
  if (!reading()) return s.access->SetString(s.message, s.field, value);
  value = s.access->GetString(*s.message, s.field);
}

void Codec::Field(std::string_view path, std::vector<bool>& values) const {
  const Slot s = Find(path);
  if (reading()) {
    values.resize(s.size());
    for (int i = 0; i < std::ssize(values); ++i)
      values[i] = s.access->GetRepeatedBool(*s.message, s.field, i);
  } else {
    for (const bool value : values)
      s.access->AddBool(s.message, s.field, value);
  }
}

void Codec::Field(std::string_view path, std::vector<int64_t>& values) const {
  const Slot s = Find(path);
  if (reading()) {
    values.resize(s.size());
    for (int i = 0; i < std::ssize(values); ++i)
      values[i] = s.access->GetRepeatedInt64(*s.message, s.field, i);
  } else {
    for (const int64_t value : values)
      s.access->AddInt64(s.message, s.field, value);
  }
}

void Codec::Field(std::string_view path,
                  std::vector<std::string>& values) const {
  const Slot s = Find(path);
  if (reading()) {
    values.resize(s.size());
    for (int i = 0; i < std::ssize(values); ++i)
      values[i] = s.access->GetRepeatedString(*s.message, s.field, i);
  } else {
    for (const std::string& value : values)
      s.access->AddString(s.message, s.field, value);
  }
}

int64_t Codec::CheckEnum(std::string_view path, int64_t number, size_t count,
                         int64_t first) const {
  if (number >= first && static_cast<size_t>(number - first) < count)
    return number - first;
  Fail(absl::StrCat("its ", path, " has the unknown value ", number));
  return 0;
}

void Codec::Payload(std::string_view path, std::string& value) const {
  if (reading() ? !Has(path) : value.empty()) return;
  const Codec payload = Child(path);
  if (!payload.Has("id")) return payload.Field("value", value);
  const auto id = payload.Load<int64_t>("id");
  const Slot table = document_->root().Find("payloads");
  if (id < 0 || id >= table.size())
    return Fail("it refers to a payload that the module lacks");
  value = table.access->GetRepeatedString(*table.message, table.field,
                                          static_cast<int>(id));
}

ProtoDocument::ProtoDocument(ProtoSchema& schema, std::string_view type)
    : message_(schema.New(type)), root_(message_.get()) {}

bool ProtoDocument::Parse(std::string_view bytes, int max_depth) {
  reading_ = true;
  if (bytes.size() > INT_MAX) return false;
  pb::io::CodedInputStream stream(
      reinterpret_cast<const uint8_t*>(bytes.data()),
      static_cast<int>(bytes.size()));
  stream.SetRecursionLimit(max_depth);
  return root_->ParseFromCodedStream(&stream) && stream.ConsumedEntireMessage();
}

ProtoDocument::~ProtoDocument() = default;

absl::StatusOr<std::string> ProtoDocument::Serialize() const {
  if (!status_.ok()) return status_;
  if (root_->ByteSizeLong() > INT_MAX) {
    return absl::InvalidArgumentError(
        "the module is larger than the 2 GiB that a proto can hold");
  }
  return root_->SerializeAsString();
}

}  // namespace xla_lite
