#ifndef XLA_LITE_PJRT_CLIENT_H_
#define XLA_LITE_PJRT_CLIENT_H_

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pjrt/c_api.h"
#include "pjrt/ffi_calls.h"
#include "service/service.h"
#include "xla_lite/runtime/device.h"

namespace xla_lite::pjrt {

// All kinds of memory are the process's own. The first is the default.
inline constexpr std::string_view kMemoryKinds[] = {"device", "pinned_host",
                                                    "unpinned_host"};

struct Memory {
  Memory(DeviceHandle* device, int kind);
  ~Memory();

  const void* functions;  // The C interface starts with these.
  DeviceHandle* device;
  int kind;
  std::string name;
  // What the caller keeps here, with its destructors.
  std::mutex mutex;
  std::map<const void*, std::pair<void*, void (*)(void*)>> attached;
};

struct DeviceHandle {
  explicit DeviceHandle(int id);

  int id;
  std::string name;
  std::string spelled;  // As Python shows it.
  std::deque<Memory> owned_memories;
  std::vector<Memory*> memories;
  Device queue;
};

struct Client {
  Client(int device_count, int threads, const HostHooks& hooks);

  Service service;
  std::deque<DeviceHandle> owned_devices;
  std::vector<DeviceHandle*> devices;
  std::vector<Memory*> memories;
};

// docs/pjrt.md lists the options.
absl::Status CreateClient(CreateClientArgs& args);
absl::Status LookUpDevice(Ask<Client, int, DeviceHandle*>& args);
absl::Status DefaultAssignment(DefaultAssignmentArgs& args);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_CLIENT_H_
