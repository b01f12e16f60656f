// Compiles and runs a StableHLO program through a PJRT plugin, with no Python.
//
// A real client would include XLA's pjrt_c_api.h. To stand alone, this one
// spells out the few structs that it uses.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every struct starts so.
typedef struct {
  size_t size;
  void* extensions;
} Header;

// A function takes one struct of arguments and results, and gives an error.
typedef struct {
  Header header;
  Header version_header;
  int major, minor;
  void* (*functions[])(void* args);
} Api;

enum Function {
  kErrorMessage = 1,
  kPluginInitialize = 3,
  kEventDestroy = 5,
  kEventAwait = 8,
  kClientCreate = 10,
  kClientDestroy = 11,
  kClientAddressableDevices = 16,
  kClientCompile = 20,
  kClientBufferFromHostBuffer = 22,
  kLoadedExecutableDestroy = 50,
  kLoadedExecutableExecute = 55,
  kBufferDestroy = 58,
  kBufferToHostBuffer = 70,
};
enum { kF32 = 11 };

static const Api* api;

static void Call(enum Function function, void* args, size_t size) {
  ((Header*)args)->size = size;
  void* error = api->functions[function](args);
  if (error == NULL) return;
  struct {
    Header header;
    void* error;
    const char* text;
    size_t length;
  } message = {{sizeof message}, error};
  api->functions[kErrorMessage](&message);
  fprintf(stderr, "%.*s\n", (int)message.length, message.text);
  exit(1);
}
#define CALL(function, args) Call(function, &(args), sizeof(args))

static void CallOn(enum Function function, void* object) {
  struct {
    Header header;
    void* object;
  } args = {.object = object};
  CALL(function, args);
}

static void Await(void* event) {
  CallOn(kEventAwait, event);
  CallOn(kEventDestroy, event);
}

static void* CreateClient(void) {
  Header nothing = {0};
  CALL(kPluginInitialize, nothing);
  struct {
    Header header;
    void* options_and_store[6];
    void* client;
  } args = {0};
  CALL(kClientCreate, args);
  return args.client;
}

static void* Compile(void* client, const char* code) {
  const struct {
    Header header;
    const char* code;
    size_t code_size;
    const char* format;
    size_t format_size;
  } program = {{sizeof program}, code, strlen(code), "mlir", 4};
  struct {
    Header header;
    void* client;
    const void* program;
    const char* options;
    size_t options_size;
    void* executable;
  } args = {.client = client, .program = &program};
  CALL(kClientCompile, args);
  return args.executable;
}

static void* FromHost(void* client, const float* data, int64_t count) {
  struct {
    Header header;
    void* client;
    void** devices;
    size_t count;
  } devices = {.client = client};
  CALL(kClientAddressableDevices, devices);
  struct {
    Header header;
    void* client;
    const void* data;
    int type;
    const int64_t* sizes;
    size_t rank;
    const int64_t* strides;
    size_t stride_count;
    int semantics;
    void *device, *memory, *layout, *done, *buffer;
  } args = {.client = client,
            .data = data,
            .type = kF32,
            .sizes = &count,
            .rank = 1,
            .device = devices.devices[0]};
  CALL(kClientBufferFromHostBuffer, args);
  Await(args.done);
  return args.buffer;
}

static void* Execute(void* executable, void* argument) {
  const struct {
    Header header;
    void* unused[7];
  } options = {{sizeof options}};
  void* result = NULL;
  // A list of buffers for each device.
  void **arguments = &argument, **results = &result;
  struct {
    Header header;
    void* executable;
    const void* options;
    void*** arguments;
    size_t device_count, argument_count;
    void*** results;
    void *done, *device;
  } args = {{0}, executable, &options, &arguments, 1, 1, &results};
  CALL(kLoadedExecutableExecute, args);
  return result;
}

static void ToHost(void* buffer, void* data, size_t bytes) {
  struct {
    Header header;
    void *buffer, *layout, *data;
    size_t bytes;
    void* done;
  } args = {.buffer = buffer, .data = data, .bytes = bytes};
  CALL(kBufferToHostBuffer, args);
  Await(args.done);
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "Usage: square PLUGIN\n");
    return 2;
  }
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  void* get_api = library == NULL ? NULL : dlsym(library, "GetPjrtApi");
  if (get_api == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  api = ((const Api* (*)(void))get_api)();

  void* client = CreateClient();
  void* executable =
      Compile(client,
              "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
              "  %y = stablehlo.multiply %x, %x : tensor<4xf32>\n"
              "  return %y : tensor<4xf32>\n"
              "}");
  float values[] = {1, 2, 3, 4};
  void* x = FromHost(client, values, 4);
  void* y = Execute(executable, x);
  ToHost(y, values, sizeof values);
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);

  CallOn(kBufferDestroy, x);
  CallOn(kBufferDestroy, y);
  CallOn(kLoadedExecutableDestroy, executable);
  CallOn(kClientDestroy, client);
  return 0;
}
