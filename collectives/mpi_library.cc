#include "collectives/mpi_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

constexpr std::string_view kOpenMpi = "libmpi.so.40", kMpich = "libmpi.so.12",
                           kDebianMpich = "libmpich.so.12";

std::string_view Environment(const char* name) {
  return absl::NullSafeStringView(std::getenv(name));
}

// A library that does not match the launcher would run each process alone.
std::vector<std::string_view> Names() {
  if (!Environment("OMPI_COMM_WORLD_SIZE").empty()) return {kOpenMpi};
  if (!Environment("PMI_SIZE").empty()) return {kMpich, kDebianMpich};
  return {kOpenMpi, kMpich, kDebianMpich};
}

absl::StatusOr<void*> Open() {
  // Open MPI's plugins look for its symbols globally.
  constexpr int kFlags = RTLD_NOW | RTLD_GLOBAL;
  for (const std::string_view name : {kOpenMpi, kMpich, kDebianMpich}) {
    if (void* loaded = dlopen(std::string(name).c_str(), kFlags | RTLD_NOLOAD))
      return loaded;
  }
  if (const std::string path(Environment("XLA_LITE_MPI")); !path.empty()) {
    if (void* library = dlopen(path.c_str(), kFlags)) return library;
    return absl::NotFoundError(
        absl::StrCat("cannot load XLA_LITE_MPI: ", dlerror()));
  }
  std::vector<std::string> folders;
  for (const std::string_view bin : absl::StrSplit(Environment("PATH"), ':')) {
    if (bin.starts_with('/') &&
        access(absl::StrCat(bin, "/mpirun").c_str(), X_OK) == 0)
      folders.push_back(absl::StrCat(bin, "/../lib/"));
  }
  folders.emplace_back();
  for (const std::string& folder : folders) {
    for (const std::string_view name : Names()) {
      if (void* library = dlopen(absl::StrCat(folder, name).c_str(), kFlags))
        return library;
    }
  }
  return absl::NotFoundError(absl::StrCat(
      "cannot find ", absl::StrJoin(Names(), " or "),
      "; put mpirun on the PATH, or set XLA_LITE_MPI to the library's path"));
}

}  // namespace

absl::StatusOr<MpiLibrary> MpiLibrary::Load() {
  XL_ASSIGN_OR_RETURN(void* library, Open());
  // A program that links MPI has its own copies of the library's variables.
  const auto address = [&](const char* name) {
    return reinterpret_cast<Handle>(dlsym(RTLD_DEFAULT, name));
  };
  MpiLibrary mpi =
      dlsym(library, "ompi_mpi_comm_world") != nullptr
          ? MpiLibrary{address("ompi_mpi_comm_world"),
                       address("ompi_mpi_comm_self"),
                       address("ompi_mpi_byte"),
                       address("ompi_mpi_errors_return"),
                       -1,
                       0}
          : MpiLibrary{0x44000000, 0x44000001, 0x4c00010d, 0x54000001, -2, 2};
  const char* missing = nullptr;
  const auto bind = [&]<typename F>(F& function, const char* name) {
    function = reinterpret_cast<F>(dlsym(library, name));
    if (function == nullptr) missing = name;
  };
  bind(mpi.initialized, "MPI_Initialized");
  bind(mpi.finalized, "MPI_Finalized");
  bind(mpi.init_thread, "MPI_Init_thread");
  bind(mpi.query_thread, "MPI_Query_thread");
  bind(mpi.finalize, "MPI_Finalize");
  bind(mpi.abort, "MPI_Abort");
  bind(mpi.comm_dup, "MPI_Comm_dup");
  bind(mpi.comm_rank, "MPI_Comm_rank");
  bind(mpi.comm_size, "MPI_Comm_size");
  bind(mpi.comm_set_errhandler, "MPI_Comm_set_errhandler");
  bind(mpi.comm_create_keyval, "MPI_Comm_create_keyval");
  bind(mpi.comm_set_attr, "MPI_Comm_set_attr");
  bind(mpi.isend, "MPI_Isend");
  bind(mpi.irecv, "MPI_Irecv");
  bind(mpi.iprobe, "MPI_Iprobe");
  bind(mpi.get_count, "MPI_Get_count");
  bind(mpi.test, "MPI_Test");
  if (missing != nullptr)
    return absl::NotFoundError(
        absl::StrCat("the MPI library has no ", missing));
  return mpi;
}

}  // namespace xla_lite
