// The table of functions that is the plugin's one exported symbol.

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pjrt/array.h"
#include "pjrt/c_api.h"
#include "pjrt/client.h"
#include "pjrt/descriptions.h"
#include "pjrt/element_types.h"
#include "pjrt/errors.h"
#include "pjrt/execute.h"
#include "pjrt/extensions.h"
#include "pjrt/program.h"
#include "stablehlo/operations.h"

namespace xla_lite::pjrt {

namespace {

// The caller sends programs in the newest version that both sides know.
void PluginAttributes(Get<const NamedValue, size_t>& args) {
  static constexpr int64_t kOldest[] = {0, 9, 0};
  static constexpr auto kVersion = [](std::string_view name,
                                      const int64_t* version) {
    return NamedValue{.name = {name.data(), name.size()},
                      .type = NamedValue::Type::kIntegers,
                      .integers = version,
                      .count = 3};
  };
  static constexpr NamedValue kAttributes[] = {
      kVersion("stablehlo_current_version", stablehlo::kNewestVersion),
      kVersion("stablehlo_minimum_version", kOldest)};
  args.self = kAttributes;
  args.result = std::size(kAttributes);
}

absl::Status Await(On<EventHandle>& args) { return args.self->event.Wait(); }

// These two may lead to the handle's destruction, so they use a copy of its
// event.
void OnReady(OnReadyArgs& args) {
  Event(args.self->event)
      .OnFinish([callback = args.callback,
                 argument = args.argument](const absl::Status& status) {
        callback(ToError(status), argument);
      });
}

void SetEvent(SetEventArgs& args) {
  Event(args.self->event)
      .Finish({static_cast<absl::StatusCode>(args.code), *args.message});
}

void Devices(Get<Client, List<DeviceHandle*>>& args) {
  args.result = args.self->devices;
}

void Sizes(Get<Array, List<int64_t>>& args) {
  args.result = args.self->shape.dimensions();
}

struct Entry {
  std::string_view name;
  Function function = nullptr;  // Null if we lack it.
};

// In the order of the interface. A caller aborts if a plain getter fails, so
// none does.
// clang-format off
constexpr Entry kEntries[] = {
    {"Error_Destroy", Exported<Destroy<Error>>},
    {"Error_Message", Exported<[](Get<Error, Text>& a) { a.result = a.self->status.message(); }>},
    {"Error_GetCode", Exported<[](Get<Error, int>& a) { a.result = a.self->status.raw_code(); }>},
    {"Plugin_Initialize", Exported<[](Header&) {}>},
    {"Plugin_Attributes", Exported<PluginAttributes>},
    {"Event_Destroy", Exported<Destroy<EventHandle>>},
    {"Event_IsReady", Exported<[](Get<EventHandle, bool>& a) { a.result = a.self->event.is_finished(); }>},
    {"Event_Error", Exported<Await>},
    {"Event_Await", Exported<Await>},
    {"Event_OnReady", Exported<OnReady>},
    {"Client_Create", Exported<CreateClient>},
    {"Client_Destroy", Exported<Destroy<Client>>},
    {"Client_PlatformName", Exported<[](Get<Client, Text>& a) { a.result = a.self->name(); }>},
    {"Client_ProcessIndex", Exported<[](Get<Client, int>& a) { a.result = a.self->network->rank(); }>},
    {"Client_PlatformVersion", Exported<[](Get<Client, Text>& a) { a.result = "xla_lite " XLA_LITE_VERSION; }>},
    {"Client_Devices", Exported<Devices>},
    {"Client_AddressableDevices", Exported<[](Get<Client, List<DeviceHandle*>>& a) { a.result = a.self->addressable_devices; }>},
    {"Client_LookupDevice", Exported<LookUpDevice>},
    {"Client_LookupAddressableDevice", Exported<LookUpAddressableDevice>},
    {"Client_AddressableMemories", Exported<[](Get<Client, List<Memory*>>& a) { a.result = a.self->memories; }>},
    {"Client_Compile", Exported<Compile>},
    {"Client_DefaultDeviceAssignment", Exported<DefaultAssignment>},
    {"Client_BufferFromHostBuffer", Exported<FromHost>},
    {"DeviceDescription_Id", Exported<[](Get<DeviceHandle, int>& a) { a.result = a.self->id; }>},
    {"DeviceDescription_ProcessIndex", Exported<[](Get<DeviceHandle, int>& a) { a.result = a.self->process; }>},
    {"DeviceDescription_Attributes", Exported<[](Get<DeviceHandle, Counted<NamedValue>>& a) { a.result = Counted<NamedValue>(); }>},
    {"DeviceDescription_Kind", Exported<[](Get<DeviceHandle, Text>& a) { a.result = a.self->client.name(); }>},
    {"DeviceDescription_DebugString", Exported<[](Get<DeviceHandle, Text>& a) { a.result = a.self->name; }>},
    {"DeviceDescription_ToString", Exported<[](Get<DeviceHandle, Text>& a) { a.result = a.self->spelled; }>},
    {"Device_GetDescription", Exported<[](Get<DeviceHandle, DeviceHandle*>& a) { a.result = a.self; }>},
    {"Device_IsAddressable", Exported<[](Get<DeviceHandle, bool>& a) { a.result = a.self->is_addressable; }>},
    {"Device_LocalHardwareId", Exported<[](Get<DeviceHandle, int>& a) { a.result = a.self->local_id; }>},
    {"Device_AddressableMemories", Exported<[](Get<DeviceHandle, List<Memory*>>& a) { a.result = a.self->memories; }>},
    {"Device_DefaultMemory", Exported<[](Get<DeviceHandle, Memory*>& a) { a.result = a.self->memories[0]; }>},
    {"Device_MemoryStats"},
    {"Memory_Id", Exported<[](Get<Memory, int>& a) { a.result = a.self->device->id * int{std::size(kMemoryKinds)} + a.self->kind; }>},
    {"Memory_Kind", Exported<[](Get<Memory, Text>& a) { a.result = kMemoryKinds[a.self->kind]; }>},
    {"Memory_DebugString", Exported<[](Get<Memory, Text>& a) { a.result = a.self->name; }>},
    {"Memory_ToString", Exported<[](Get<Memory, Text>& a) { a.result = a.self->name; }>},
    {"Memory_AddressableByDevices", Exported<[](Get<Memory, List<DeviceHandle*>>& a) { a.result = absl::MakeConstSpan(&a.self->device, 1); }>},
    {"Executable_Destroy", Exported<Destroy<LoadedProgram>>},
    {"Executable_Name", Exported<[](Get<LoadedProgram, Text>& a) { a.result = a.self->program->module->name(); }>},
    {"Executable_NumReplicas", Exported<[](Get<LoadedProgram, size_t>& a) { a.result = a.self->program->placement.replicas; }>},
    {"Executable_NumPartitions", Exported<[](Get<LoadedProgram, size_t>& a) { a.result = a.self->program->placement.partitions; }>},
    {"Executable_NumOutputs", Exported<[](Get<LoadedProgram, size_t>& a) { a.result = a.self->program->results.size(); }>},
    {"Executable_SizeOfGeneratedCodeInBytes", Exported<[](Get<LoadedProgram, int64_t>& a) { a.result = -1; }>},
    {"Executable_GetCostAnalysis", Exported<Costs>},
    {"Executable_OutputMemoryKinds", Exported<ResultMemoryKinds>},
    {"Executable_OptimizedProgram", Exported<OptimizedProgram>},
    {"Executable_Serialize", Exported<SerializeProgram>},
    {"LoadedExecutable_Destroy", Exported<Destroy<LoadedProgram>>},
    {"LoadedExecutable_GetExecutable", Exported<[](Get<LoadedProgram, LoadedProgram*>& a) { a.result = new LoadedProgram{a.self->program}; }>},
    {"LoadedExecutable_AddressableDevices", Exported<[](Get<LoadedProgram, List<DeviceHandle*>>& a) { a.result = a.self->program->placement.addressable; }>},
    {"LoadedExecutable_Delete", Exported<[](On<LoadedProgram>& a) { a.self->is_deleted = true; }>},
    {"LoadedExecutable_IsDeleted", Exported<[](Get<LoadedProgram, bool>& a) { a.result = a.self->is_deleted; }>},
    {"LoadedExecutable_Execute", Exported<Execute>},
    {"Executable_DeserializeAndLoad", Exported<DeserializeProgram>},
    {"LoadedExecutable_Fingerprint", Exported<Fingerprint>},
    {"Buffer_Destroy", Exported<Destroy<Array>>},
    {"Buffer_ElementType", Exported<[](Get<Array, int32_t>& a) { a.result = PjrtNumberOf(a.self->shape.element_type()); }>},
    {"Buffer_Dimensions", Exported<Sizes>},
    {"Buffer_UnpaddedDimensions", Exported<Sizes>},
    {"Buffer_DynamicDimensionIndices", Exported<[](Get<Array, List<size_t>>& a) { a.result = List<size_t>(); }>},
    {"Buffer_GetMemoryLayout"},
    {"Buffer_OnDeviceSizeInBytes", Exported<[](Get<Array, size_t>& a) { a.result = a.self->shape.ByteSize(); }>},
    {"Buffer_Device", Exported<[](Get<Array, DeviceHandle*>& a) { a.result = a.self->memory->device; }>},
    {"Buffer_Memory", Exported<[](Get<Array, Memory*>& a) { a.result = a.self->memory; }>},
    {"Buffer_Delete", Exported<[](On<Array>& a) { a.self->Delete(); }>},
    {"Buffer_IsDeleted", Exported<[](Get<Array, bool>& a) { a.result = a.self->is_deleted(); }>},
    {"Buffer_CopyToDevice", Exported<CopyToDevice>},
    {"Buffer_ToHostBuffer", Exported<ToHost>},
    {"Buffer_IsOnCpu", Exported<[](Get<Array, bool>& a) { a.result = a.self->memory->device->client.platform == Platform::kCpu; }>},
    {"Buffer_ReadyEvent", Exported<[](Get<Array, EventHandle*>& a) { a.result = new EventHandle{a.self->ready}; }>},
    {"Buffer_UnsafePointer", Exported<AddressOf>},
    {"Buffer_IncreaseExternalReferenceCount", Exported<[](On<Array>& a) { return a.self->Pin(); }>},
    {"Buffer_DecreaseExternalReferenceCount", Exported<[](On<Array>& a) { a.self->Unpin(); }>},
    {"Buffer_OpaqueDeviceMemoryDataPointer", Exported<AddressOf>},
    {"CopyToDeviceStream_Destroy"},
    {"CopyToDeviceStream_AddChunk"},
    {"CopyToDeviceStream_TotalBytes"},
    {"CopyToDeviceStream_GranuleSize"},
    {"CopyToDeviceStream_CurrentBytes"},
    {"TopologyDescription_Create"},
    {"TopologyDescription_Destroy"},
    {"TopologyDescription_PlatformName"},
    {"TopologyDescription_PlatformVersion"},
    {"TopologyDescription_GetDeviceDescriptions"},
    {"TopologyDescription_Serialize"},
    {"TopologyDescription_Attributes"},
    {"Compile"},
    {"Executable_OutputElementTypes", Exported<ResultTypes>},
    {"Executable_OutputDimensions", Exported<ResultSizes>},
    {"Buffer_CopyToMemory", Exported<CopyToMemory>},
    {"Client_CreateViewOfDeviceBuffer", Exported<CreateView>},
    {"Executable_Fingerprint", Exported<Fingerprint>},
    {"Client_TopologyDescription"},
    {"Executable_GetCompiledMemoryStats", Exported<MemoryStats>},
    {"Memory_Kind_Id", Exported<[](Get<Memory, int>& a) { a.result = a.self->kind; }>},
    {"ExecuteContext_Create", Exported<[](On<ExecuteContext>& a) { a.self = new ExecuteContext; }>},
    {"ExecuteContext_Destroy", Exported<Destroy<ExecuteContext>>},
    {"Buffer_CopyRawToHost", Exported<RawToHost>},
    {"AsyncHostToDeviceTransferManager_Destroy"},
    {"AsyncHostToDeviceTransferManager_TransferData"},
    {"Client_CreateBuffersForAsyncHostToDevice"},
    {"AsyncHostToDeviceTransferManager_RetrieveBuffer"},
    {"AsyncHostToDeviceTransferManager_Device"},
    {"AsyncHostToDeviceTransferManager_BufferCount"},
    {"AsyncHostToDeviceTransferManager_BufferSize"},
    {"AsyncHostToDeviceTransferManager_SetBufferError"},
    {"AsyncHostToDeviceTransferManager_AddMetadata"},
    {"Client_DmaMap"},
    {"Client_DmaUnmap"},
    {"Client_CreateUninitializedBuffer", Exported<CreateZeros>},
    {"Client_UpdateGlobalProcessInfo"},
    {"TopologyDescription_Deserialize"},
    {"Client_CreateAliasBuffer"},
    {"Client_FulfillAliasBuffer"},
    {"LoadedExecutable_GetDeviceAssignment", Exported<DeviceAssignment>},
    {"Client_CreateErrorBuffer"},
    {"AsyncHostToDeviceTransferManager_TransferLiteral"},
    {"Buffer_CopyRawToHostFuture"},
    {"Device_PoisonExecution"},
    {"Device_CreateAsyncTrackingEvent"},
    {"AsyncTrackingEvent_Destroy"},
    {"Executable_GetCompileOptions", Exported<[](Get<LoadedProgram, OwnedBytes>& a) { a.result = GiveAway(a.self->program->options); }>},
    {"Buffer_DonateWithControlDependency"},
    {"Event_Create", Exported<[](On<EventHandle>& a) { a.self = new EventHandle{Event::Pending()}; }>},
    {"Event_Set", Exported<SetEvent>},
    {"Device_GetAttributes", Exported<[](Get<DeviceHandle, OwnedBytes>& a) { a.result = GiveAway(""); }>},
    {"Client_Load"},
    {"LoadedExecutable_AddressableDeviceLogicalIds", Exported<[](Get<LoadedProgram, List<LogicalId>>& a) { a.result = a.self->program->placement.logical_ids; }>},
    {"Buffer_Bitcast"},
    {"Error_ForEachPayload", Exported<[](Header&) {}>},
    {"TopologyDescription_Fingerprint"},
    {"Executable_ParameterMemoryKinds", Exported<ParameterMemoryKinds>},
    {"Device_ClearMemoryStats"},
    {"TopologyDescription_MakeCanonicalShapeForMemorySpace"},
    {"TopologyDescription_GetMemorySpaceKindIds"},
};
// clang-format on

template <size_t kIndex>
Error* Missing(void*) {
  return ToError(absl::UnimplementedError(absl::StrCat(
      "xla_lite does not implement PJRT_", kEntries[kIndex].name)));
}

template <size_t... kIndices>
constexpr std::array<Function, sizeof...(kIndices)> Functions(
    std::index_sequence<kIndices...>) {
  return {(kEntries[kIndices].function != nullptr ? kEntries[kIndices].function
                                                  : Missing<kIndices>)...};
}

struct Api {
  size_t size = sizeof(Api);
  const Extension* extensions = Extensions();
  Header version_header = {24};
  int major = 0;
  int minor = kMinorVersion;
  std::array<Function, std::size(kEntries)> functions =
      Functions(std::make_index_sequence<std::size(kEntries)>());
};
static_assert(offsetof(Api, functions) == 40 && sizeof(Api) == 40 + 8 * 138);

}  // namespace

}  // namespace xla_lite::pjrt

extern "C" const void* GetPjrtApi() {
  static const xla_lite::pjrt::Api api;
  return &api;
}
