#include "pjrt/client.h"

#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "collectives/mpi.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/cpu_count.h"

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

ServiceOptions OptionsFor(std::shared_ptr<ThreadPool> pool,
                          const HostHooks& hooks) {
  return {.pool = std::move(pool),
          // A framework keeps its own executables.
          .memory_cache_bytes = 0,
          .find_custom_call = [hooks](std::string_view name) {
            return FindFfiTarget(name, hooks);
          }};
}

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

std::shared_ptr<DeviceMemory> Memory::device_memory() const {
  return kind == 0 ? device->client.device_memory : nullptr;
}

DeviceHandle::DeviceHandle(const Client& client, int id, int process,
                           int local_id, bool is_addressable)
    : client(client),
      id(id),
      process(process),
      local_id(local_id),
      is_addressable(is_addressable),
      name(absl::StrCat(client.name(), ":", id)),
      spelled(absl::StrCat(client.platform == Platform::kCpu ? "Cpu" : "Gpu",
                           "Device(id=", id, ")")) {
  for (int kind = 0; kind < std::ssize(kMemoryKinds); ++kind)
    memories.push_back(&owned_memories.emplace_back(this, kind));
}

Client::Client(int device_count, int threads, const HostHooks& hooks,
               std::shared_ptr<Network> network, Platform platform)
    : platform(platform),
      network(std::move(network)),
      pool(std::make_shared<ThreadPool>(threads > 0 ? threads
                                                    : AvailableCpuCount())),
      service(OptionsFor(pool, hooks)),
      service_without_threads(
          OptionsFor(std::make_shared<ThreadPool>(1), hooks)) {
  for (int id = 0; id < device_count * this->network->size(); ++id) {
    const int process = id / device_count;
    DeviceHandle& device =
        owned_devices.emplace_back(*this, id, process, id % device_count,
                                   process == this->network->rank());
    devices.push_back(&device);
    if (!device.is_addressable) continue;
    addressable_devices.push_back(&device);
    memories.insert(memories.end(), device.memories.begin(),
                    device.memories.end());
  }
}

std::string_view Client::name() const {
  return platform == Platform::kCpu   ? "cpu"
         : platform == Platform::kGpu ? "xla_lite_gpu"
                                      : "xla_lite_gpu_sim";
}

// Once the devices' own threads fill the cores, workers would only take turns
// with them.
const Service& Client::ServiceFor(size_t local_devices) const {
  return local_devices > 1 &&
                 std::cmp_greater_equal(local_devices, pool->size())
             ? service_without_threads
             : service;
}

absl::Status CreateClient(CreateClientArgs& args) {
  // Others, such as how much of a GPU's memory to take, mean nothing here.
  std::map<std::string_view, int64_t> options = {
      {"cpu_device_count", 1},
      {"threads", 0},
      {"host_hooks", 0},
      {"counters", 0},
      {"num_nodes", 1},
      {"node_id", 0},
      {"timeout_ms",
       static_cast<int64_t>(Network::kDefaultTimeout.count() * 1000)}};
  Platform platform = Platform::kCpu;
  for (const NamedValue& option : *args.options) {
    if (*option.name == "platform") {
      const std::optional<Platform> named =
          option.type == NamedValue::Type::kText
              ? PlatformFromName({option.text, option.count})
              : std::nullopt;
      XL_REQUIRE(named && named != Platform::kInterpreter,
                 "the option platform must be cpu, gpu or gpu-sim");
      platform = *named;
    }
    const auto known = options.find(*option.name);
    if (known == options.end()) continue;
    XL_REQUIRE(option.type == NamedValue::Type::kInteger, "the option ",
               known->first, " must be an integer");
    known->second = option.integer;
  }
  const int64_t devices = options["cpu_device_count"],
                threads = options["threads"];
  constexpr int kMost = 1 << 16;
  XL_REQUIRE(
      devices >= 1 && devices <= kMost && threads >= 0 && threads <= kMost,
      "cpu_device_count must be from 1, and threads from 0, to ", kMost);
  XL_REQUIRE(options["timeout_ms"] > 0, "the timeout must be above 0");
  XL_REQUIRE(
      platform == Platform::kCpu || (devices == 1 && options["num_nodes"] == 1),
      "a GPU's client has one device, in one process");
  const Network::Seconds timeout(static_cast<double>(options["timeout_ms"]) /
                                 1000);
  auto network = std::make_shared<Network>(timeout);
  if (options["num_nodes"] > 1) {
    XL_ASSIGN_OR_RETURN(network, ConnectOverMpi({.timeout = timeout}));
    XL_REQUIRE(network->size() == options["num_nodes"] &&
                   network->rank() == options["node_id"],
               "this is process ", options["node_id"], " of ",
               options["num_nodes"], ", but for MPI it is rank ",
               network->rank(), " of ", network->size(),
               "; start the processes with mpirun or srun");
  }
  const auto* hooks = std::bit_cast<const HostHooks*>(options["host_hooks"]);
  auto client = std::make_unique<Client>(
      static_cast<int>(devices), static_cast<int>(threads),
      hooks != nullptr ? *hooks : HostHooks(), std::move(network), platform);
  XL_ASSIGN_OR_RETURN(client->device_memory,
                      client->service.MemoryOf(platform));
  if (auto** counters = std::bit_cast<DeviceCounters**>(options["counters"]);
      counters != nullptr && client->device_memory != nullptr)
    *counters = &client->device_memory->counters();
  args.result = client.release();
  return absl::OkStatus();
}

absl::Status LookUpAddressableDevice(Ask<Client, int, DeviceHandle*>& args) {
  XL_REQUIRE(args.argument >= 0 &&
                 args.argument < std::ssize(args.self->addressable_devices),
             "this process has no device ", args.argument);
  args.result = args.self->addressable_devices[args.argument];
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
