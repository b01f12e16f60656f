#include "pjrt/profiler.h"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pjrt/c_api.h"
#include "pjrt/wire.h"

namespace xla_lite::pjrt {
namespace {

// More is more than a viewer can open.
constexpr int64_t kMaxEvents = 1'000'000;

// The numbers of the stats that events have.
constexpr std::string_view kStats[] = {"hlo_module", "hlo_op", "source"};

int64_t NowInNanoseconds() {
  return std::chrono::nanoseconds(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

// An entry of a map from ids to XEventMetadata or XStatMetadata.
std::string Named(int64_t id, std::string_view name) {
  return Field(1, id) + Field(2, Field(1, id) + Field(2, std::string(name)));
}

class Recording {
 public:
  void Add(std::string_view module, int device, const Profile& profile) {
    const double start =
        static_cast<double>(NowInNanoseconds() - start_) / 1e9 -
        profile.seconds;
    const auto picoseconds = [](double seconds) {
      return static_cast<int64_t>(seconds * 1e12);
    };
    for (const Profile::Call& call : profile.calls) {
      if (start < 0 || ++events_ > kMaxEvents) return;
      const Profile::Kernel& kernel = profile.kernels[call.kernel];
      std::string event =
          Field(1, names_.emplace(kernel.operation, names_.size() + 1)
                       .first->second) +
          Field(2, picoseconds(start + call.start_seconds)) +
          Field(3, picoseconds(call.seconds));
      for (int64_t id = 1; const std::string& value :
                           {std::string(module), kernel.name, kernel.source})
        event += Field(4, Field(1, id++) + Field(5, value));
      lines_[device] += Field(4, event);
    }
  }

  // One plane, with a line for each device.
  std::string ToXSpace() const {
    if (lines_.empty()) return "";
    std::string plane = Field(2, "/device:CUSTOM:xla_lite");
    for (const auto& [device, events] : lines_)
      plane +=
          Field(3, Field(1, device) + Field(2, absl::StrCat("cpu:", device)) +
                       Field(3, start_) + events);
    for (const auto& [name, id] : names_) plane += Field(4, Named(id, name));
    for (int64_t id = 1; const std::string_view name : kStats)
      plane += Field(5, Named(id++, name));
    return Field(1, plane);
  }

  std::string collected;

 private:
  const int64_t start_ = NowInNanoseconds();
  int64_t events_ = 0;
  std::map<std::string, int64_t> names_;
  std::map<int, std::string> lines_;
};

std::atomic<Recording*> current = nullptr;

std::mutex& Mutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

// These structs have no extensions.
struct CreateArgs {
  size_t size;
  Text options;
  Recording* result;
};
struct Args {
  size_t size;
  Recording* self;
  Text result;  // Only for collecting.
};

void* Stop(Args* args) {
  const std::lock_guard lock(Mutex());
  if (current == args->self) current = nullptr;
  return nullptr;
}

// None fails, so those for errors are never called.
struct Api {
  size_t size = sizeof(Api);
  void* unused[4] = {};
  void* (*create)(CreateArgs*) = [](CreateArgs* args) -> void* {
    args->result = new Recording;
    return nullptr;
  };
  void* (*destroy)(Args*) = [](Args* args) -> void* {
    Stop(args);
    delete args->self;
    return nullptr;
  };
  void* (*start)(Args*) = [](Args* args) -> void* {
    current = args->self;
    return nullptr;
  };
  void* (*stop)(Args*) = Stop;
  void* (*collect)(Args*) = [](Args* args) -> void* {
    const std::lock_guard lock(Mutex());
    args->result = args->self->collected = args->self->ToXSpace();
    return nullptr;
  };
};

constexpr Api kApi;

}  // namespace

const void* ProfilerApi() { return &kApi; }

bool IsTracing() { return current != nullptr; }

void Trace(std::string_view module, int device, const Profile& profile) {
  const std::lock_guard lock(Mutex());
  if (Recording* recording = current) recording->Add(module, device, profile);
}

}  // namespace xla_lite::pjrt
