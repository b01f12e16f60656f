#include "xla_lite/support/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/support/memory_capacity.h"

namespace xla_lite {

namespace {

absl::Status SystemError(std::string_view path, std::string_view action,
                         int error) {
  return absl::Status(absl::ErrnoToStatusCode(error),
                      absl::StrCat(path, ": error: cannot ", action, ": ",
                                   std::generic_category().message(error)));
}

// These helpers return zero or an errno.

int ReadAll(int descriptor, int64_t max_bytes, std::string& contents) {
  struct stat info;
  if (fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode)) {
    if (info.st_size > max_bytes) return EFBIG;
    if (!CheckFitsInMemory("it", {info.st_size}).ok()) return ENOMEM;
    contents.reserve(info.st_size);
  }
  char block[1 << 16];
  while (true) {
    const ssize_t count = read(descriptor, block, sizeof(block));
    if (count == 0) return 0;
    if (count > max_bytes - std::ssize(contents)) return EFBIG;
    if (count > 0) {
      contents.append(block, count);
    } else if (errno != EINTR) {
      return errno;
    }
  }
}

// A write past `ulimit -f` raises SIGXFSZ, which kills, before it fails.
int WriteAll(int descriptor, std::string_view contents) {
  sigset_t too_large, before;
  sigemptyset(&too_large);
  sigaddset(&too_large, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &too_large, &before);
  const absl::Cleanup discard_signal = [&] {
    const timespec no_wait = {};
    sigtimedwait(&too_large, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  };
  while (!contents.empty()) {
    const ssize_t count = write(descriptor, contents.data(), contents.size());
    if (count >= 0) {
      contents.remove_prefix(count);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

int WriteAndClose(int descriptor, std::string_view contents) {
  const int error = WriteAll(descriptor, contents);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

int WriteAndRename(const std::string& path, std::string_view contents,
                   mode_t mode = 0666) {
  static std::atomic<int> next_suffix = 0;
  std::string temporary;
  int descriptor;
  do {
    temporary = absl::StrCat(path, ".partial-", getpid(), "-", next_suffix++);
    descriptor =
        open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor < 0) return errno;

  int error = WriteAndClose(descriptor, contents);
  if (error == 0 && rename(temporary.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(temporary.c_str());
  return error;
}

int Write(const std::string& path, std::string_view contents) {
  if (path == "-") return WriteAll(STDOUT_FILENO, contents);
  struct stat info;
  if (stat(path.c_str(), &info) != 0) return WriteAndRename(path, contents);
  if (!S_ISREG(info.st_mode)) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? errno : WriteAndClose(descriptor, contents);
  }
  // Replace the file that a symbolic link names, not the link.
  char* target = realpath(path.c_str(), nullptr);
  if (target == nullptr) return errno;
  const absl::Cleanup free_target = [target] { std::free(target); };
  return WriteAndRename(target, contents, info.st_mode & 0777);
}

absl::Status MakeDirectoriesWithMode(const std::string& path, mode_t mode) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (mkdir(path.substr(0, end).c_str(), mode) != 0 && errno != EEXIST) {
      return SystemError(path, "create directory", errno);
    }
  }
  struct stat info;
  if (stat(path.c_str(), &info) != 0 || !S_ISDIR(info.st_mode)) {
    return SystemError(path, "create directory", ENOTDIR);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path,
                                     int64_t max_bytes) {
  const bool is_stdin = path == "-";
  const int descriptor =
      is_stdin ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return SystemError(path, "read", errno);
  std::string contents;
  const int error = ReadAll(descriptor, max_bytes, contents);
  if (!is_stdin) close(descriptor);
  if (error == EFBIG) {
    return absl::InvalidArgumentError(absl::StrCat(
        InputName(path), ": error: the file is larger than the limit of ",
        max_bytes, " bytes"));
  }
  if (error != 0) return SystemError(InputName(path), "read", error);
  return contents;
}

absl::Status WriteFile(const std::string& path, std::string_view contents) {
  const int error = Write(path, contents);
  if (error == 0) return absl::OkStatus();
  return SystemError(path == "-" ? "<stdout>" : path, "write", error);
}

absl::Status MakeDirectories(const std::string& path) {
  return MakeDirectoriesWithMode(path, 0777);
}

absl::StatusOr<std::string> ReadPrivateFile(const std::string& path) {
  const int descriptor =
      open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return SystemError(path, "read", errno);
  const absl::Cleanup close_file = [descriptor] { close(descriptor); };
  struct stat info;
  if (fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode) ||
      (info.st_uid != geteuid() && info.st_uid != 0) ||
      (info.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return absl::PermissionDeniedError(
        absl::StrCat(path, ": error: another user may have written this file"));
  }
  std::string contents;
  if (const int error = ReadAll(descriptor, kMaxFileBytes, contents))
    return SystemError(path, "read", error);
  return contents;
}

absl::Status WritePrivateFile(const std::string& directory,
                              const std::string& name,
                              std::string_view contents) {
  if (absl::Status made = MakeDirectoriesWithMode(directory, 0700); !made.ok())
    return made;
  const std::string path = absl::StrCat(directory, "/", name);
  const int error = WriteAndRename(path, contents, 0600);
  return error == 0 ? absl::OkStatus() : SystemError(path, "write", error);
}

bool HasExtension(std::string_view path, std::string_view extension) {
  return absl::EndsWithIgnoreCase(path, extension);
}

bool IsSameFile(const std::string& a, const std::string& b) {
  struct stat first, second;
  return a != "-" && b != "-" && stat(a.c_str(), &first) == 0 &&
         stat(b.c_str(), &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

std::string SafeFileName(std::string_view name) {
  constexpr size_t kMaxLength = 80;
  std::string safe(name.substr(0, kMaxLength));
  for (char& c : safe) {
    if (!absl::ascii_isalnum(c) && c != '-') c = '_';
  }
  if (safe.empty() || safe.front() == '-') safe.insert(0, "_");
  return safe;
}

std::string InputName(const std::string& path) {
  return path == "-" ? "<stdin>" : path;
}

absl::Status EnterUserDirectory() {
  const char* directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory == nullptr || chdir(directory) == 0) return absl::OkStatus();
  return SystemError(directory, "enter directory", errno);
}

}  // namespace xla_lite
