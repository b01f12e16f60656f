#include "gpu/hardware_check/checker.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "gpu/hardware_check/test_case.h"
#include "gpu/runtime/gpu_executable.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"

namespace xla_lite::gpu {

namespace {

// What the child tells its parent: first of the device, then of each case.
struct Message {
  bool ok = false;
  double milliseconds = -1;  // If it was timed.
  char text[2000] = {};

  // `text` is the error, or else `note`.
  static Message Of(const absl::Status& status, std::string_view note = "") {
    Message message = {status.ok()};
    (status.ok() ? note : status.message())
        .copy(message.text, sizeof(text) - 1);
    return message;
  }
};

absl::StatusOr<double> MedianMilliseconds(const GpuExecutable& executable) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  for (double total = 0; times.size() < 5 || total < 400;
       total += times.back()) {
    const Clock::time_point start = Clock::now();
    XL_RETURN_IF_ERROR(executable.RunAgainOnDevice());
    times.push_back(
        std::chrono::duration<double, std::milli>(Clock::now() - start)
            .count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

absl::StatusOr<Message> CheckCase(const std::string& path,
                                  const std::shared_ptr<Device>& device,
                                  const CheckOptions& options) {
  XL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  XL_ASSIGN_OR_RETURN(TestCase test, Decode(bytes));
  Program* chosen = nullptr;
  for (Program& program : test.programs) {
    if (options.compute_capability == 0
            ? program.compute_capability <= device->compute_capability()
            : program.compute_capability == options.compute_capability)
      chosen = &program;
  }
  if (chosen == nullptr)
    return absl::NotFoundError("it was not compiled for this architecture");
  Message message = Message::Of(
      absl::OkStatus(), absl::StrCat("sm_", chosen->compute_capability));
  if (!test.is_workload || !options.time_workloads) {
    XL_ASSIGN_OR_RETURN(const auto executable,
                        Load(std::move(*chosen), device, /*rng_seed=*/0));
    XL_ASSIGN_OR_RETURN(const std::vector<Literal> results,
                        Evaluate(test, *executable));
    XL_RETURN_IF_ERROR(CheckResults(test, results));
    return message;
  }
  XL_ASSIGN_OR_RETURN(const auto executable,
                      GpuExecutable::Create(std::move(*chosen), device));
  XL_ASSIGN_OR_RETURN(std::vector<Literal> results,
                      Evaluate(test, *executable));
  XL_RETURN_IF_ERROR(CheckResults(test, results));
  XL_ASSIGN_OR_RETURN(message.milliseconds, MedianMilliseconds(*executable));
  // The arena and the results now hold what earlier runs left in them.
  XL_ASSIGN_OR_RETURN(results, Evaluate(test, *executable));
  if (const absl::Status again = CheckResults(test, results); !again.ok())
    return absl::InternalError(
        absl::StrCat("on a later run, ", again.message()));
  return message;
}

// The child's work. It stops at the first failure.
void CheckUntilFailure(absl::Span<const std::string> paths,
                       const DeviceFactory& create_device,
                       const CheckOptions& options, int pipe) {
  // A write this small is atomic.
  const auto send = [&](const Message& message) {
    return write(pipe, &message, sizeof(message)) == sizeof(message) &&
           message.ok;
  };
  alarm(options.timeout_seconds);
  const absl::StatusOr<std::shared_ptr<Device>> device = create_device();
  if (!send(Message::Of(device.status(), device.ok() ? (*device)->name() : "")))
    return;
  for (const std::string& path : paths) {
    alarm(options.timeout_seconds);
    const absl::StatusOr<Message> message = CheckCase(path, *device, options);
    if (!send(message.ok() ? *message : Message::Of(message.status()))) return;
  }
}

// The parent's side of a child.
class Child {
 public:
  Child(pid_t id, int pipe) : id_(id), pipe_(pipe) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close(pipe_);
    if (id_ > 0) waitpid(id_, nullptr, 0);
  }

  // The next message, or a failure that says how the child ended.
  Message Receive() {
    Message message;
    if (read(pipe_, &message, sizeof(message)) == sizeof(message))
      return message;
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    std::string cause = absl::StrCat("exited with ", WEXITSTATUS(status));
    if (WIFSIGNALED(status)) {
      cause = WTERMSIG(status) == SIGALRM
                  ? "timed out"
                  : absl::StrCat("crashed: ", strsignal(WTERMSIG(status)));
    }
    return Message::Of(absl::InternalError("the process " + cause));
  }

 private:
  pid_t id_;
  int pipe_;
};

// The file's name, less its folder and extension.
std::string CaseName(const std::string& path) {
  const std::string file = path.substr(path.rfind('/') + 1);
  return file.substr(0, file.rfind('.'));
}

void Record(const std::string& name, const Message& message,
            CheckReport& report, FILE* log) {
  ++(message.ok ? report.passed : report.failed);
  std::fprintf(log, "%-6s %-40s %s", message.ok ? "ok" : "FAILED", name.c_str(),
               message.text);
  if (message.milliseconds >= 0) {
    std::fprintf(log, " %10.4f ms", message.milliseconds);
    report.times.push_back({name, message.milliseconds});
  }
  std::fputc('\n', log);
  std::fflush(log);
}

}  // namespace

absl::StatusOr<CheckReport> CheckCases(const std::vector<std::string>& paths,
                                       const DeviceFactory& create_device,
                                       const CheckOptions& options, FILE* log) {
  CheckReport report;
  for (size_t next = 0; next < paths.size();) {
    int ends[2];
    if (pipe(ends) != 0) return absl::ErrnoToStatus(errno, "pipe");
    const pid_t id = fork();
    if (id == 0) {
      close(ends[0]);
      CheckUntilFailure(absl::MakeSpan(paths).subspan(next), create_device,
                        options, ends[1]);
      _exit(0);
    }
    close(ends[1]);
    Child child(id, ends[0]);
    if (id < 0) return absl::ErrnoToStatus(errno, "fork");
    Message message = child.Receive();
    if (!message.ok) return absl::UnavailableError(message.text);
    if (next == 0) std::fprintf(log, "device: %s\n", message.text);
    while (message.ok && next < paths.size()) {
      message = child.Receive();
      Record(CaseName(paths[next++]), message, report, log);
    }
  }
  std::fprintf(
      log, "%s\n",
      absl::StrCat(report.passed, " passed, ", report.failed, " failed")
          .c_str());
  return report;
}

}  // namespace xla_lite::gpu
