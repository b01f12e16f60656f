#include "pjrt/extensions.h"

#include "pjrt/array.h"
#include "pjrt/descriptions.h"
#include "pjrt/errors.h"
#include "pjrt/ffi_calls.h"
#include "pjrt/profiler.h"

namespace xla_lite::pjrt {
namespace {

template <size_t kCount>
struct Table {
  Extension base;
  Function functions[kCount];
};

struct DefaultLayoutArgs {
  Header header;
  void* client_or_topology;
  int32_t type;
  List<int64_t> sizes;
  LayoutText* result;
};

void DefaultLayout(DefaultLayoutArgs& args) {
  args.result = new LayoutText(Shape(PrimitiveType::kU8, *args.sizes));
}

void SerializeLayout(Get<LayoutText, OwnedBytes>& args) {
  args.result = GiveAway(args.self->text);
}

void LayoutOfArray(Get<Array, LayoutText*>& args) {
  args.result = new LayoutText(args.self->shape);
}

struct RegisterTypeArgs {
  Header header;
  Text name;
  int64_t id;
  const ffi::Deleter* info;
};

void RegisterType(RegisterTypeArgs& args) {
  args.id = ffi::RegisterType(
      args.id,
      Has(args, args.info) && args.info != nullptr ? *args.info : nullptr);
}

void AddUserData(Ask<ExecuteContext, int64_t, void*>& args) {
  args.self->data[args.argument] = args.result;
}

struct RegisterHandlerArgs {
  size_t size;
  Text name;
  ffi::Handler handler;
};

void RegisterHandler(RegisterHandlerArgs& args) {
  RegisterFfiHandler(*args.name, args.handler);
}

constexpr Table<7> kLayouts = {
    {sizeof(kLayouts), Extension::Type::kLayouts},
    {Exported<Destroy<LayoutText>>, Exported<SerializeLayout>,
     Exported<DefaultLayout>, Exported<LayoutOfArray>, Exported<DefaultLayout>,
     Exported<ResultLayouts>, Exported<ParameterLayouts>}};
constexpr Table<2> kShardings = {
    {sizeof(kShardings), Extension::Type::kShardings, &kLayouts.base},
    {Exported<ParameterShardings>, Exported<ResultShardings>}};
constexpr Table<3> kFfi = {
    {sizeof(kFfi), Extension::Type::kFfi, &kShardings.base},
    {Exported<RegisterType>, Exported<AddUserData>, Exported<RegisterHandler>}};

}  // namespace

const Extension* Extensions() {
  static const struct {
    Extension base;
    const void* api;
    int64_t trace_context;
  } profiler = {{sizeof(profiler), Extension::Type::kProfiler, &kFfi.base},
                ProfilerApi()};
  return &profiler.base;
}

}  // namespace xla_lite::pjrt
