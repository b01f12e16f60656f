#ifndef XLA_LITE_COLLECTIVES_MPI_H_
#define XLA_LITE_COLLECTIVES_MPI_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "collectives/network.h"

namespace xla_lite {

struct MpiOptions {
  // An MPI_Comm of yours, cast to an integer. Without one it is MPI_COMM_WORLD.
  std::optional<uintptr_t> communicator;
  Network::Seconds timeout = Network::kDefaultTimeout;
};

// The network of the communicator's processes, all of which must call this. It
// uses a duplicate, so its messages meet none of yours.
//
// Open MPI or MPICH is loaded now, and nothing links it. If you have not
// started MPI, which must be with MPI_THREAD_MULTIPLE, this does, and ends it
// at exit. If a process is dead or silent then, the job is aborted, since
// MPI_Finalize would wait for ever.
absl::StatusOr<std::shared_ptr<Network>> ConnectOverMpi(
    const MpiOptions& options = {});

// Whether `mpirun` or `srun` started this process as one of several.
bool IsOneOfSeveralProcesses();

}  // namespace xla_lite

#endif  // XLA_LITE_COLLECTIVES_MPI_H_
