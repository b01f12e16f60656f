#include "pjrt/errors.h"

#include <cstddef>

namespace xla_lite::pjrt {
namespace {

struct ErrorFunctions {
  size_t size = sizeof(ErrorFunctions);
  size_t instance_size = sizeof(Error);
  void* extensions = nullptr;
  void (*destroy)(Error*) = [](Error* error) { delete error; };
  void (*message)(const Error*, const char**, size_t*) =
      [](const Error* error, const char** text, size_t* length) {
        *text = error->status.message().data();
        *length = error->status.message().size();
      };
  int (*code)(const Error*) = [](const Error* error) {
    return error->status.raw_code();
  };
  // Ours have none.
  void (*for_each_payload)(const Error*, void*, void*) = [](const Error*, void*,
                                                            void*) {};
};

constexpr ErrorFunctions kErrorFunctions;

}  // namespace

Error* ToError(absl::Status status) {
  return status.ok() ? nullptr : new Error{&kErrorFunctions, std::move(status)};
}

}  // namespace xla_lite::pjrt
