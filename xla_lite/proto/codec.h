#ifndef XLA_LITE_PROTO_CODEC_H_
#define XLA_LITE_PROTO_CODEC_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace xla_lite {

class ProtoDocument;

// A message that is being read or written. One function describes
// both directions, so they cannot drift apart:
//
//   void Transfer(Codec codec, SliceDimension& range) {
//     codec.Field("start", range.start);  // Loads or stores it.
//     ...
//   }
//
// A path is a field's name, or several joined by dots. It must exist.
// The first failure is kept by the document, and nothing need stop at it.
class Codec {
 public:
  bool reading() const;
  bool ok() const;
  void Fail(std::string_view message) const;
  void Check(const absl::Status& status) const;

  // Whether the field is set or, if it is repeated, not empty.
  bool Has(std::string_view path) const;
  // The message in a field. It counts as set from then on.
  Codec Child(std::string_view path) const;
  int Size(std::string_view path) const;
  // Message `i` of a repeated field, which is added if it is the next.
  Codec Element(std::string_view path, int i) const;

  void Field(std::string_view path, bool& value) const;
  void Field(std::string_view path, int64_t& value) const;
  void Field(std::string_view path, float& value) const;
  void Field(std::string_view path, double& value) const;
  void Field(std::string_view path, std::string& value) const;
  void Field(std::string_view path, std::vector<bool>& values) const;
  void Field(std::string_view path, std::vector<int64_t>& values) const;
  void Field(std::string_view path, std::vector<std::string>& values) const;
  // A Payload message, which may refer to the module's table of them.
  void Payload(std::string_view path, std::string& value) const;

  // Enums with `count` values, which the proto numbers from `first`.
  template <typename T>
  void Enum(std::string_view path, T& value, size_t count,
            int64_t first = 0) const {
    int64_t number = static_cast<int64_t>(value) + first;
    Field(path, number);
    value = static_cast<T>(CheckEnum(path, number, count, first));
  }
  template <typename T>
  void Enums(std::string_view path, std::vector<T>& values,
             size_t count) const {
    std::vector<int64_t> numbers(values.size());
    for (size_t i = 0; i < values.size(); ++i)
      numbers[i] = static_cast<int64_t>(values[i]);
    Field(path, numbers);
    values.clear();
    for (const int64_t number : numbers)
      values.push_back(static_cast<T>(CheckEnum(path, number, count, 0)));
  }

  // Calls `transfer(element, item)` for each message of a repeated field.
  template <typename T, typename Transfer>
  void Each(std::string_view path, std::vector<T>& items,
            const Transfer& transfer) const {
    if (reading()) items.resize(Size(path));
    for (int i = 0; i < std::ssize(items); ++i)
      transfer(Element(path, i), items[i]);
  }

  // For what no path can name.
  google::protobuf::Message& message() const { return *message_; }

  // For code that goes one way only.
  template <typename T>
  T Load(std::string_view path) const {
    T value = T();
    Field(path, value);
    return value;
  }
  template <typename T>
  void Store(std::string_view path, T value) const {
    Field(path, value);
  }

 private:
  friend class ProtoDocument;
  struct Slot;

  Codec(ProtoDocument* document, google::protobuf::Message* message)
      : document_(document), message_(message) {}
  Slot Find(std::string_view path) const;
  int64_t CheckEnum(std::string_view path, int64_t number, size_t count,
                    int64_t first) const;

  ProtoDocument* document_;
  google::protobuf::Message* message_;
};

// The messages of one .proto file, from embedded_descriptor (descriptor.bzl).
class ProtoSchema {
 public:
  explicit ProtoSchema(absl::Span<const unsigned char> descriptor_set);
  ~ProtoSchema();

  std::unique_ptr<google::protobuf::Message> New(std::string_view type);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

// Owns a message, and hides protobuf from the rest of the library.
class ProtoDocument {
 public:
  // An empty message, for writing until Parse is called.
  ProtoDocument(ProtoSchema& schema, std::string_view type);
  ProtoDocument(const ProtoDocument&) = delete;
  ProtoDocument& operator=(const ProtoDocument&) = delete;
  ~ProtoDocument();

  // Returns whether `bytes` are such a message, nested no deeper than that.
  bool Parse(std::string_view bytes, int max_depth = 100);
  // Makes a field of the root the root.
  void Descend(std::string_view path) { root_ = root().Child(path).message_; }

  Codec root() { return {this, root_}; }
  const absl::Status& status() const { return status_; }
  absl::StatusOr<std::string> Serialize() const;

 private:
  friend class Codec;

  bool reading_ = false;
  std::unique_ptr<google::protobuf::Message> message_;
  google::protobuf::Message* root_;
  absl::Status status_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_PROTO_CODEC_H_
