#include "pjrt/ffi_calls.h"

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "pjrt/element_types.h"
#include "pjrt/ffi_attributes.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::pjrt {
namespace {

using ffi::Stage;

struct Registry {
  std::mutex mutex;
  std::map<std::string, ffi::Handler, std::less<>> handlers;
};

Registry& TheRegistry() {
  static auto* const registry = new Registry;
  return *registry;
}

// Arrays and tokens as a handler takes them.
class BufferList {
 public:
  BufferList(absl::Span<const Shape> shapes, absl::Span<const void* const> data,
             std::string_view kinds) {
    buffers_.reserve(shapes.size() + kinds.size());
    for (size_t i = 0, place = 0; i < shapes.size() || place < kinds.size();
         ++place) {
      if ((place < kinds.size() && kinds[place] == 't') || i == shapes.size()) {
        buffers_.push_back({.type = FfiNumberOf(PrimitiveType::kToken)});
      } else {
        buffers_.push_back({.type = FfiNumberOf(shapes[i].element_type()),
                            .data = const_cast<void*>(data[i]),
                            .rank = shapes[i].rank(),
                            .sizes = shapes[i].dimensions().data()});
        ++i;
      }
      pointers_.push_back(&buffers_.back());
    }
    kinds_.resize(buffers_.size(), ffi::Buffers::kKind);
  }

  ffi::Buffers operator*() const {
    return {.count = std::ssize(buffers_),
            .kinds = kinds_.data(),
            .buffers = pointers_.data()};
  }

 private:
  std::vector<ffi::Buffer> buffers_;
  std::vector<ffi::Buffer*> pointers_;
  std::vector<int32_t> kinds_;
};

// The functions of a program's callbacks, as jaxlib gives them to a run.
struct PythonCallbacks {
  void* const* functions;
  uint32_t count;
};

class Target {
 public:
  Target(const Handlers& handlers, const HostHooks& hooks, bool is_python)
      : handlers_(handlers), hooks_(hooks), is_python_(is_python) {}

  absl::Status Call(const CustomCall& call) {
    XL_ASSIGN_OR_RETURN(Site * site, SiteOf(call));
    const stablehlo::Attribute* tokens =
        site->attributes->Find(kTokensAttribute);
    const std::pair<std::string_view, std::string_view> kinds = absl::StrSplit(
        tokens == nullptr ? std::string_view() : tokens->text, ':');
    const BufferList arguments(call.operand_shapes, call.operands, kinds.first),
        results(call.result_shapes, call.results, kinds.second);
    const ffi::Frame frame = {.arguments = *arguments,
                              .results = *results,
                              .attributes = site->attributes->dictionary()};
    std::call_once(site->started, [&] { site->status = Start(*site, frame); });
    XL_RETURN_IF_ERROR(site->status);
    ffi::Context context = site->context;
    context.run = static_cast<const ExecuteContext*>(call.context->user_data);
    if (is_python_) return CallPython(*site, frame, context);
    XL_RETURN_IF_ERROR(RequireWholeBytes(call));
    for (const Stage stage :
         {Stage::kPrepare, Stage::kInitialize, Stage::kExecute})
      XL_RETURN_IF_ERROR(Invoke(HandlerOf(stage), stage, frame, context));
    return absl::OkStatus();
  }

 private:
  // One instruction, whose backend_config stays where it is for as long as the
  // executable lives.
  struct Site {
    std::unique_ptr<FfiAttributes> attributes;
    std::once_flag started;
    absl::Status status;
    ffi::Context context;
  };

  ffi::Handler HandlerOf(Stage stage) const {
    return handlers_.stages[static_cast<int>(stage)];
  }

  absl::StatusOr<Site*> SiteOf(const CustomCall& call) {
    const std::lock_guard lock(mutex_);
    Site& site = sites_[call.backend_config.data()];
    if (site.attributes == nullptr) {
      XL_ASSIGN_OR_RETURN(site.attributes,
                          FfiAttributes::Parse(call.backend_config));
    }
    return &site;
  }

  absl::Status Start(Site& site, const ffi::Frame& frame) const {
    site.context.find_deleter = hooks_.find_deleter;
    if (!is_python_)
      return Invoke(HandlerOf(Stage::kInstantiate), Stage::kInstantiate, frame,
                    site.context);
    // jaxlib's own handler needs a state that it does not let us make. But
    // before it gives up, it says which data it wants.
    Invoke(HandlerOf(Stage::kExecute), Stage::kExecute, frame, site.context)
        .IgnoreError();
    return absl::OkStatus();
  }

  absl::Status CallPython(const Site& site, const ffi::Frame& frame,
                          const ffi::Context& context) const {
    const stablehlo::Attribute* index = site.attributes->Find("index");
    XL_REQUIRE(index != nullptr && context.run != nullptr &&
                   context.run->data.contains(context.wanted_type),
               "the run was given no Python functions");
    const auto& callbacks = *static_cast<const PythonCallbacks*>(
        context.run->data.at(context.wanted_type));
    XL_REQUIRE(index->integer >= 0 && index->integer < callbacks.count,
               "the run was given no Python function ", index->integer);
    absl::Status status;
    hooks_.call_python(
        callbacks.functions[index->integer], &frame.arguments, &frame.results,
        [](void* failure, const char* message) {
          *static_cast<absl::Status*>(failure) = absl::InternalError(message);
        },
        &status);
    return status;
  }

  // A handler would expect narrower elements to be packed.
  static absl::Status RequireWholeBytes(const CustomCall& call) {
    for (const absl::Span<const Shape> shapes :
         {call.operand_shapes, call.result_shapes}) {
      for (const Shape& shape : shapes) {
        if (ReinterpretedBits(shape.element_type()) < 8)
          return absl::UnimplementedError("a handler cannot be given " +
                                          shape.ToString());
      }
    }
    return absl::OkStatus();
  }

  const Handlers handlers_;
  const HostHooks hooks_;
  const bool is_python_;
  std::mutex mutex_;
  std::map<const char*, Site> sites_;
};

}  // namespace

CustomCallTarget FindFfiTarget(std::string_view name, const HostHooks& hooks) {
  Handlers handlers;
  ffi::Handler& execute = handlers.stages[static_cast<int>(Stage::kExecute)];
  if (hooks.find_handlers != nullptr)
    hooks.find_handlers(name.data(), name.size(), &handlers);
  if (execute == nullptr) {
    const std::lock_guard lock(TheRegistry().mutex);
    const auto found = TheRegistry().handlers.find(name);
    if (found == TheRegistry().handlers.end()) return nullptr;
    execute = found->second;
  }
  const bool is_python = hooks.call_python != nullptr &&
                         (name == "xla_ffi_python_cpu_callback" ||
                          name == "xla_ffi_partitioned_python_cpu_callback");
  return [target = std::make_shared<Target>(handlers, hooks, is_python)](
             const CustomCall& call) { return target->Call(call); };
}

void RegisterFfiHandler(std::string_view name, ffi::Handler handler) {
  const std::lock_guard lock(TheRegistry().mutex);
  TheRegistry().handlers[std::string(name)] = handler;
}

}  // namespace xla_lite::pjrt
