#ifndef XLA_LITE_PJRT_PROGRAM_H_
#define XLA_LITE_PJRT_PROGRAM_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pjrt/c_api.h"
#include "pjrt/placement.h"
#include "service/service.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite::pjrt {

// A parameter or a result as the caller sees it: an array in its layout, or a
// token.
struct Port {
  Shape shape;
  int memory_kind = 0;
  bool is_donated = false;
  std::string sharding;  // An OpSharding, if the program is partitioned.
};

// A compiled module, with all that PJRT may ask about it.
struct CompiledProgram {
  Client* client;
  std::string options;  // A CompileOptionsProto.
  Placement placement;
  std::string fingerprint;  // Of the code that was given.
  std::vector<Port> parameters;
  std::vector<Port> results;
  std::unique_ptr<const HloModule> module;  // For one device, and adapted.
  std::shared_ptr<const Executable> executable;
  bool calls_out = false;  // Whether it has custom calls that are not built in.

  const Service& service() const;

  // What is made only if it is asked for. The caller gets pointers into these,
  // so they stay.
  std::mutex mutex;
  std::shared_ptr<const Executable> for_profile;
  std::map<std::string_view, std::shared_ptr<const void>> answers;
};

struct LoadedProgram {
  std::shared_ptr<CompiledProgram> program;
  std::atomic<bool> is_deleted = false;
};

absl::Status Compile(CompileArgs& args);
absl::Status SerializeProgram(Get<LoadedProgram, OwnedBytes>& args);
absl::Status DeserializeProgram(DeserializeArgs& args);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_PROGRAM_H_
