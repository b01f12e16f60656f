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
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "gpu/hardware_check/test_case.h"
#include "gpu/runtime/gpu_executable.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"

namespace xla_lite::gpu {

namespace {

constexpr size_t kSlowestKernels = 10;

// What the child tells its parent: first of the device, then of each case.
struct Message {
  bool ok = false;
  double milliseconds = -1;  // If it was timed.
  char text[2000] = {};
  struct Kernel {
    char name[56];
    double milliseconds;
  } slowest[kSlowestKernels] = {};

  // `text` is the error, or else `note`.
  static Message Of(const absl::Status& status, std::string_view note = "") {
    Message message = {status.ok()};
    (status.ok() ? note : status.message())
        .copy(message.text, sizeof(text) - 1);
    return message;
  }
};

// Keeps the arrays of its first run on the device, and runs on them from then
// on.
class Resident final : public Executable {
 public:
  explicit Resident(const GpuExecutable& inner)
      : Executable(inner.parameter_shapes(), inner.result_shape()),
        inner_(inner),
        leases_(*inner.memory()) {}
  int64_t temp_bytes() const override { return inner_.temp_bytes(); }

  absl::Status RunAgain(CommandTimes* times = nullptr) const {
    return inner_.RunOnDevice(arguments_, results_, {}, times);
  }

 private:
  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext&) const override {
    for (size_t i = arguments_.size(); i < arguments.size(); ++i) {
      XL_ASSIGN_OR_RETURN(const DeviceSpan span,
                          leases_.Add(argument_arrays()[i].ByteSize()));
      XL_RETURN_IF_ERROR(
          inner_.memory()->Upload(arguments[i], AddressOf(span), span.size));
      arguments_.push_back(AddressOf(span));
    }
    for (size_t i = results_.size(); i < results.size(); ++i) {
      XL_ASSIGN_OR_RETURN(const DeviceSpan span,
                          leases_.Add(result_arrays()[i].ByteSize()));
      results_.push_back(AddressOf(span));
    }
    XL_RETURN_IF_ERROR(RunAgain());
    for (size_t i = 0; i < results.size(); ++i)
      XL_RETURN_IF_ERROR(
          inner_.memory()->Download(static_cast<std::byte*>(results_[i]),
                                    results[i], result_arrays()[i].ByteSize()));
    return absl::OkStatus();
  }

  const GpuExecutable& inner_;
  mutable Leases leases_;
  mutable std::vector<const void*> arguments_;
  mutable std::vector<void*> results_;
};

absl::Status Time(const Resident& executable, Message& message) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times;
  // What takes seconds is slow enough to be known from one run.
  for (double total = 0; total < (times.size() < 5 ? 2000 : 400);
       total += times.back()) {
    const Clock::time_point start = Clock::now();
    XL_RETURN_IF_ERROR(executable.RunAgain());
    times.push_back(
        std::chrono::duration<double, std::milli>(Clock::now() - start)
            .count());
  }
  std::ranges::sort(times);
  message.milliseconds = times[times.size() / 2];

  CommandTimes by_name;
  XL_RETURN_IF_ERROR(executable.RunAgain(&by_name));
  std::vector<std::pair<std::string, double>> kernels(by_name.begin(),
                                                      by_name.end());
  std::ranges::sort(kernels, std::greater(),
                    &std::pair<std::string, double>::second);
  for (size_t i = 0; i < std::min(kernels.size(), kSlowestKernels); ++i) {
    kernels[i].first.copy(message.slowest[i].name,
                          sizeof(Message::Kernel::name) - 1);
    message.slowest[i].milliseconds = kernels[i].second;
  }
  return absl::OkStatus();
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
  const bool is_timed =
      test.name.starts_with("workloads.") && options.time_workloads;
  if (!is_timed && !test.name.starts_with("features.")) {
    XL_ASSIGN_OR_RETURN(
        const auto executable,
        Load(std::move(*chosen), device, Host({.threads = 1, .rng_seed = 0})));
    XL_ASSIGN_OR_RETURN(const std::vector<Literal> results,
                        Evaluate(test, *executable));
    XL_RETURN_IF_ERROR(CheckResults(test, results));
    return message;
  }
  XL_ASSIGN_OR_RETURN(const auto executable,
                      GpuExecutable::Create(std::move(*chosen), device));
  const Resident resident(*executable);
  XL_ASSIGN_OR_RETURN(std::vector<Literal> results, Evaluate(test, resident));
  XL_RETURN_IF_ERROR(CheckResults(test, results));
  if (is_timed) XL_RETURN_IF_ERROR(Time(resident, message));
  // The arena and the results now hold what earlier runs left in them, and the
  // launches come from a graph.
  XL_ASSIGN_OR_RETURN(results, Evaluate(test, resident));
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
  const absl::StatusOr<std::shared_ptr<Device>> device =
      create_device(options.features);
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
    for (const Message::Kernel& kernel : message.slowest) {
      if (*kernel.name != '\0')
        report.kernels.push_back(
            {absl::StrCat(name.substr(name.find('.') + 1), ": ", kernel.name),
             kernel.milliseconds});
    }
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

absl::StatusOr<CheckReport> CheckInStages(const std::vector<std::string>& paths,
                                          const DeviceFactory& create_device,
                                          CheckOptions options, FILE* log) {
  CheckReport all;
  std::vector<std::string> left = paths;
  // Gives whether all passed.
  const auto stage = [&](const std::string& title, const Features& features,
                         absl::FunctionRef<bool(const std::string&)> is_its)
      -> absl::StatusOr<bool> {
    const auto others =
        std::ranges::stable_partition(left, [&](const std::string& path) {
          return is_its(CaseName(path));
        }).begin();
    const std::vector<std::string> chosen(left.begin(), others);
    left.erase(left.begin(), others);
    if (chosen.empty()) return true;
    std::fprintf(log, "== %s\n", title.c_str());
    std::fflush(log);
    options.features = features;
    XL_ASSIGN_OR_RETURN(CheckReport report,
                        CheckCases(chosen, create_device, options, log));
    all = {all.passed + report.passed, all.failed + report.failed,
           std::move(report.times), std::move(report.kernels)};
    return report.failed == 0;
  };
  constexpr Features kNone = {false, false, false, false};
  XL_RETURN_IF_ERROR(
      stage("with no feature", kNone, [](const std::string& name) {
        return !name.starts_with("features.") &&
               !name.starts_with("workloads.");
      }).status());
  Features working;
  std::string without;
  for (const auto& [name, feature] :
       {std::pair<std::string, bool Features::*>("graphs", &Features::graphs),
        {"pinned", &Features::pinned},
        {"cublaslt", &Features::cublaslt},
        {"cudnn", &Features::cudnn}}) {
    Features alone = kNone;
    alone.*feature = true;
    const std::string prefix = "features." + name;
    XL_ASSIGN_OR_RETURN(
        working.*feature,
        stage(name + " alone", alone, [&](const std::string& test) {
          return test.starts_with(prefix);
        }));
    if (!(working.*feature))
      absl::StrAppend(&without, without.empty() ? ", without " : " and ", name);
  }
  XL_RETURN_IF_ERROR(stage("TF32 and donation, each alone", kNone,
                           [](const std::string& name) {
                             return name.starts_with("features.");
                           })
                         .status());
  XL_RETURN_IF_ERROR(
      stage("workloads" + without, working, [](const std::string&) {
        return true;
      }).status());

  std::ranges::sort(all.kernels, std::greater(),
                    &CheckReport::Time::milliseconds);
  all.kernels.resize(std::min(all.kernels.size(), kSlowestKernels));
  if (!all.kernels.empty()) std::fputs("== the slowest kernels\n", log);
  for (const CheckReport::Time& kernel : all.kernels)
    std::fprintf(log, "%10.4f ms  %s\n", kernel.milliseconds,
                 kernel.name.c_str());
  std::fputs(absl::StrCat("== in all\n", all.passed, " passed, ", all.failed,
                          " failed\n")
                 .c_str(),
             log);
  return all;
}

}  // namespace xla_lite::gpu
