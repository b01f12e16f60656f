#ifndef XLA_LITE_COLLECTIVES_MPI_LIBRARY_H_
#define XLA_LITE_COLLECTIVES_MPI_LIBRARY_H_

#include <array>

#include "absl/status/statusor.h"

namespace xla_lite {

// The part of MPI that we use, from a library that is loaded at run time.
//
// There are two binary interfaces. Open MPI's handles are addresses of its
// symbols. MPICH's, which Intel's, Cray's and MVAPICH share, are 32-bit
// numbers. Either fits a register, and the low end of a zeroed word.
struct MpiLibrary {
  using Handle = uintptr_t;
  using Status = std::array<int, 8>;
  static constexpr int kAnyTag = -1, kThreadMultiple = 3;

  // The library that the process has, else the file that XLA_LITE_MPI names,
  // else the launcher's. It stays loaded.
  static absl::StatusOr<MpiLibrary> Load();

  Handle world, self, byte, errors_return;
  int any_source;
  int source_field;  // In a Status. The tag follows it.

  int (*initialized)(int*);
  int (*finalized)(int*);
  int (*init_thread)(int*, char***, int, int*);
  int (*query_thread)(int*);
  int (*finalize)();
  int (*abort)(Handle, int);
  int (*comm_dup)(Handle, Handle*);
  int (*comm_rank)(Handle, int*);
  int (*comm_size)(Handle, int*);
  int (*comm_set_errhandler)(Handle, Handle);
  int (*comm_create_keyval)(int (*)(Handle, int, void*, void*, void*, int*),
                            int (*)(Handle, int, void*, void*), int*, void*);
  int (*comm_set_attr)(Handle, int, void*);
  int (*isend)(const void*, int, Handle, int, int, Handle, Handle*);
  int (*irecv)(void*, int, Handle, int, int, Handle, Handle*);
  int (*iprobe)(int, int, Handle, int*, Status*);
  int (*get_count)(const Status*, Handle, int*);
  int (*test)(Handle*, int*, Status*);
};

}  // namespace xla_lite

#endif  // XLA_LITE_COLLECTIVES_MPI_LIBRARY_H_
