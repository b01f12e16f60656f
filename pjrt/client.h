#ifndef XLA_LITE_PJRT_CLIENT_H_
#define XLA_LITE_PJRT_CLIENT_H_

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "collectives/network.h"
#include "pjrt/c_api.h"
#include "pjrt/ffi_calls.h"
#include "service/service.h"
#include "xla_lite/runtime/device.h"

namespace xla_lite::pjrt {

// The first is the default. On the CPU, all are the process's own.
inline constexpr std::string_view kMemoryKinds[] = {"device", "pinned_host",
                                                    "unpinned_host"};

struct Memory {
  Memory(DeviceHandle* device, int kind);
  ~Memory();

  // Null for the host's.
  std::shared_ptr<DeviceMemory> device_memory() const;

  const void* functions;  // The C interface starts with these.
  DeviceHandle* device;
  int kind;
  std::string name;
  // What the caller keeps here, with its destructors.
  std::mutex mutex;
  std::map<const void*, std::pair<void*, void (*)(void*)>> attached;
};

struct DeviceHandle {
  DeviceHandle(const Client& client, int id, int process, int local_id,
               bool is_addressable);

  const Client& client;
  int id;
  int process;
  int local_id;  // Within its process.
  bool is_addressable;
  std::string name;
  std::string spelled;  // As Python shows it.
  std::deque<Memory> owned_memories;
  std::vector<Memory*> memories;
  Device queue;
};

struct Client {
  // Each of the network's processes has `device_count` devices.
  Client(int device_count, int threads, const HostHooks& hooks,
         std::shared_ptr<Network> network, Platform platform);

  // The service for a program that runs on that many devices of this process.
  const Service& ServiceFor(size_t local_devices) const;

  std::string_view name() const;

  const Platform platform;
  std::shared_ptr<DeviceMemory> device_memory;  // Null on the CPU.
  const std::shared_ptr<Network> network;
  // Held while a run is given to its devices, so that all see runs in one
  // order.
  std::mutex launch_mutex;
  const std::shared_ptr<ThreadPool> pool;
  Service service;
  Service service_without_threads;
  std::deque<DeviceHandle> owned_devices;
  std::vector<DeviceHandle*> devices;
  std::vector<DeviceHandle*> addressable_devices;
  std::vector<Memory*> memories;  // Of those.
};

// docs/pjrt.md lists the options.
absl::Status CreateClient(CreateClientArgs& args);
absl::Status LookUpDevice(Ask<Client, int, DeviceHandle*>& args);
absl::Status LookUpAddressableDevice(Ask<Client, int, DeviceHandle*>& args);
absl::Status DefaultAssignment(DefaultAssignmentArgs& args);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_CLIENT_H_
