#include "pjrt/client.h"

#include <bit>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/shape_inference/require.h"

namespace xla_lite::pjrt {
namespace {

struct MemoryFunctions {
  size_t size = sizeof(MemoryFunctions);
  void* extensions = nullptr;
  size_t instance_size = sizeof(void*);
  void* (*get)(Memory*, const void*) = [](Memory* memory,
                                          const void* key) -> void* {
    const std::lock_guard lock(memory->mutex);
    const auto found = memory->attached.find(key);
    return found == memory->attached.end() ? nullptr : found->second.first;
  };
  void (*set)(Memory*, const void*, void*, void (*)(void*)) =
      [](Memory* memory, const void* key, void* data, void (*destroy)(void*)) {
        std::unique_lock lock(memory->mutex);
        const auto [old, destroy_old] =
            std::exchange(memory->attached[key], {data, destroy});
        lock.unlock();
        if (destroy_old != nullptr) destroy_old(old);
      };
};

constexpr MemoryFunctions kMemoryFunctions;

}  // namespace

Memory::Memory(DeviceHandle* device, int kind)
    : functions(&kMemoryFunctions),
      device(device),
      kind(kind),
      name(absl::StrCat(absl::AsciiStrToUpper(kMemoryKinds[kind]), "_",
                        device->id)) {}

Memory::~Memory() {
  for (const auto& [key, value] : attached) {
    if (value.second != nullptr) value.second(value.first);
  }
}

DeviceHandle::DeviceHandle(int id)
    : id(id),
      name(absl::StrCat("cpu:", id)),
      spelled(absl::StrCat("CpuDevice(id=", id, ")")) {
  for (int kind = 0; kind < std::ssize(kMemoryKinds); ++kind)
    memories.push_back(&owned_memories.emplace_back(this, kind));
}

Client::Client(int device_count, int threads, const HostHooks& hooks)
    : service({.threads = threads,
               // A framework keeps its own executables.
               .memory_cache_bytes = 0,
               .find_custom_call = [hooks](std::string_view name) {
                 return FindFfiTarget(name, hooks);
               }}) {
  for (int id = 0; id < device_count; ++id) {
    devices.push_back(&owned_devices.emplace_back(id));
    memories.insert(memories.end(), devices.back()->memories.begin(),
                    devices.back()->memories.end());
  }
}

absl::Status CreateClient(CreateClientArgs& args) {
  int64_t devices = 1, threads = 0;
  HostHooks hooks;
  for (const NamedValue& option : *args.options) {
    const std::string_view name = *option.name;
    // Others, such as how much of a GPU's memory to take, mean nothing here.
    if (name != "cpu_device_count" && name != "threads" && name != "host_hooks")
      continue;
    XL_REQUIRE(option.type == NamedValue::Type::kInteger, "the option ", name,
               " must be an integer");
    if (name == "host_hooks") {
      hooks = *std::bit_cast<const HostHooks*>(option.integer);
    } else {
      (name == "threads" ? threads : devices) = option.integer;
    }
  }
  constexpr int kMost = 1 << 16;
  XL_REQUIRE(
      devices >= 1 && devices <= kMost && threads >= 0 && threads <= kMost,
      "cpu_device_count must be from 1, and threads from 0, to ", kMost);
  args.result =
      new Client(static_cast<int>(devices), static_cast<int>(threads), hooks);
  return absl::OkStatus();
}

absl::Status LookUpDevice(Ask<Client, int, DeviceHandle*>& args) {
  XL_REQUIRE(
      args.argument >= 0 && args.argument < std::ssize(args.self->devices),
      "there is no device ", args.argument);
  args.result = args.self->devices[args.argument];
  return absl::OkStatus();
}

absl::Status DefaultAssignment(DefaultAssignmentArgs& args) {
  const int64_t count = int64_t{args.replicas} * args.partitions;
  XL_REQUIRE(count > 0 && std::cmp_less_equal(count, args.capacity) &&
                 count <= std::ssize(args.client->devices),
             "cannot assign ", count, " of ", args.client->devices.size(),
             " devices");
  std::iota(args.result, args.result + count, 0);
  return absl::OkStatus();
}

}  // namespace xla_lite::pjrt
