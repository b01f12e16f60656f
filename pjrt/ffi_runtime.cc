#include "pjrt/ffi_runtime.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "xla_lite/runtime/event.h"

namespace xla_lite::pjrt::ffi {

struct Future {
  Event event = Event::Pending();
};

namespace {

struct Types {
  std::mutex mutex;
  std::map<int64_t, Deleter> deleters;
};

Types& TheTypes() {
  static auto* const types = new Types;
  return *types;
}

Deleter DeleterOf(int64_t type, const Context& context) {
  {
    const std::lock_guard lock(TheTypes().mutex);
    if (const auto found = TheTypes().deleters.find(type);
        found != TheTypes().deleters.end())
      return found->second;
  }
  return context.find_deleter == nullptr ? nullptr : context.find_deleter(type);
}

// jaxlib reads such an error as its own absl::Status. Only one without a
// message is laid out alike in every version of Abseil, so ours is added on
// request.
Error* Unsupported(void*) { return new Error(absl::UnimplementedError("")); }
constexpr char kUnsupported[] =
    "xla_lite does not offer that part of XLA's FFI on the CPU";

absl::Status Take(Error* error) {
  if (error == nullptr) return absl::OkStatus();
  const absl::Status status = *std::unique_ptr<Error>(error);
  return status == absl::UnimplementedError("")
             ? absl::UnimplementedError(kUnsupported)
             : status;
}

struct CreateErrorArgs {
  Header header;
  const char* message;
  int32_t code;
};
struct ErrorDetailsArgs {
  Header header;
  Error* error;
  const char* message;
  int32_t code;
};
struct StateArgs {
  Header header;
  Context* context;
  Stage stage;
  const int64_t* type;
  void* state;
};
struct AllocateArgs {
  Header header;
  Context* context;
  size_t bytes;
  size_t alignment;
  void* result;
};
struct DeviceInfo {
  int32_t replica, partition, replicas, partitions;
};

Error* FindData(Ask<Context, const int64_t*, void*>* args) {
  const int64_t type = args->self->wanted_type = *args->argument;
  const ExecuteContext* run = args->self->run;
  if (run == nullptr || !run->data.contains(type))
    return new Error(absl::NotFoundError(
        absl::StrCat("the run has no user data of type ", type)));
  args->result = run->data.at(type);
  return nullptr;
}

Error* SetState(StateArgs* args) {
  if (args->stage > Stage::kExecute) return Unsupported(args);
  args->context->states[static_cast<int>(args->stage)] = {
      args->state,
      [deleter = DeleterOf(*args->type, *args->context)](void* state) {
        if (deleter != nullptr) deleter(state);
      }};
  return nullptr;
}

Error* GetState(StateArgs* args) {
  args->state =
      args->stage > Stage::kExecute
          ? nullptr
          : args->context->states[static_cast<int>(args->stage)].get();
  if (args->state != nullptr) return nullptr;
  return new Error(absl::NotFoundError("the handler has no state"));
}

// A handler waits for its tasks, or gives a future that we wait for, so they
// can as well run at once.
Error* Schedule(Ask<Context, void (*)(void*), void*>* args) {
  args->argument(args->result);
  return nullptr;
}

template <typename Args>
void* Entry(Error* (*function)(Args*)) {
  return reinterpret_cast<void*>(function);
}

struct Api {
  Header header = {sizeof(Api)};
  Header version_header = {24};
  int major = 0;
  int minor = 6;
  void* internal = nullptr;
  void* functions[21] = {
      Entry(+[](CreateErrorArgs* args) {
        return new Error(
            static_cast<absl::StatusCode>(args->code == 0 ? 2 : args->code),
            args->message);
      }),
      Entry(+[](ErrorDetailsArgs* args) -> Error* {
        args->message = *args->error == absl::UnimplementedError("")
                            ? kUnsupported
                            : absl::StatusMessageAsCStr(*args->error);
        if (Has(*args, args->code)) args->code = args->error->raw_code();
        return nullptr;
      }),
      Entry(+[](On<Error>* args) -> Error* {
        delete args->self;
        return nullptr;
      }),
      Entry(Unsupported),  // Registering a handler.
      Entry(Unsupported),  // A GPU's stream.
      Entry(Unsupported),  // Registering a type.
      Entry(FindData),
      Entry(SetState),
      Entry(GetState),
      Entry(+[](AllocateArgs* args) {
        return posix_memalign(&args->result,
                              std::max<size_t>(args->alignment, 64),
                              args->bytes) == 0
                   ? nullptr
                   : new Error(absl::ResourceExhaustedError("out of memory"));
      }),
      Entry(+[](Ask<Context, size_t, void*>* args) -> Error* {
        std::free(args->result);
        return nullptr;
      }),
      Entry(Schedule),
      Entry(+[](Get<Context, int64_t*>* args) -> Error* {
        *args->result = 1;
        return nullptr;
      }),
      Entry(+[](On<Future>* args) -> Error* {
        args->self = new Future;
        return nullptr;
      }),
      // The future may be deleted as soon as it is finished, so these finish a
      // copy of its event.
      Entry(+[](On<Future>* args) -> Error* {
        Event(args->self->event).Finish(absl::OkStatus());
        return nullptr;
      }),
      Entry(+[](Get<Future, Error*>* args) -> Error* {
        Event(args->self->event).Finish(Take(args->result));
        return nullptr;
      }),
      Entry(+[](Get<Context, int64_t>* args) -> Error* {
        args->result = args->self->run == nullptr ? 0 : args->self->run->run_id;
        return nullptr;
      }),
      Entry(+[](Get<Context, int32_t>* args) -> Error* {
        args->result = args->self->run == nullptr ? 0 : args->self->run->device;
        return nullptr;
      }),
      Entry(+[](Ask<Context, int64_t, void*>* args) -> Error* {
        args->result = nullptr;
        return nullptr;
      }),
      Entry(+[](Get<Context, const Dictionary*>* args) -> Error* {
        static constexpr Dictionary kNoOptions;
        args->result = &kNoOptions;
        return nullptr;
      }),
      Entry(+[](Get<Context, DeviceInfo>* args) -> Error* {
        args->result = {0, 0, 1, 1};
        return nullptr;
      }),
  };
};

}  // namespace

absl::Status Invoke(Handler handler, Stage stage, Frame frame,
                    Context& context) {
  static const Api api;
  if (handler == nullptr) return absl::OkStatus();
  frame.api = &api;
  frame.context = &context;
  frame.stage = stage;
  const absl::Status status = Take(handler(&frame));
  const std::unique_ptr<Future> future(frame.future);
  return status.ok() && future != nullptr ? future->event.Wait() : status;
}

int64_t RegisterType(int64_t type, Deleter deleter) {
  Types& types = TheTypes();
  const std::lock_guard lock(types.mutex);
  // Far from those that the caller's own registry hands out.
  if (type == 0) type = (int64_t{1} << 40) + std::ssize(types.deleters);
  types.deleters[type] = deleter;
  return type;
}

}  // namespace xla_lite::pjrt::ffi
