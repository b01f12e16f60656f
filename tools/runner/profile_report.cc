#include "tools/runner/profile_report.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace xla_lite {
namespace {

// Such as "3-7,12", cut short after `most` ranges.
std::string LineRanges(const std::vector<int>& lines, size_t most) {
  std::string text;
  for (size_t i = 0, ranges = 0; i < lines.size(); ++i, ++ranges) {
    if (ranges == most) return text + ",...";
    const int first = lines[i];
    while (i + 1 < lines.size() && lines[i + 1] == lines[i] + 1) ++i;
    absl::StrAppend(&text, ranges > 0 ? "," : "", first);
    if (lines[i] > first) absl::StrAppend(&text, "-", lines[i]);
  }
  return text;
}

// Names come from the module, so they may hold any byte.
std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    if (c < ' ' || c > '~' || c == '"' || c == '\\') {
      absl::StrAppendFormat(&quoted, "\\u%04x", c);
    } else {
      quoted += static_cast<char>(c);
    }
  }
  return quoted + '"';
}

double BillionsPerSecond(double per_call, const Profile::Kernel& kernel) {
  return kernel.seconds > 0 ? per_call * static_cast<double>(kernel.calls) /
                                  kernel.seconds / 1e9
                            : 0;
}

}  // namespace

std::string FormatProfile(const Profile& profile) {
  std::vector<const Profile::Kernel*> kernels;
  for (const Profile::Kernel& kernel : profile.kernels) {
    if (kernel.calls > 0) kernels.push_back(&kernel);
  }
  std::ranges::stable_sort(kernels, std::ranges::greater(),
                           &Profile::Kernel::seconds);
  std::string text = "       ms  share   calls  GFLOP/s    GB/s  kernel\n";
  for (const Profile::Kernel* kernel : kernels) {
    absl::StrAppendFormat(
        &text, "%9.3f %5.1f%% %7d %8.1f %7.1f  %s: %s", kernel->seconds * 1e3,
        100 * kernel->seconds / profile.seconds, kernel->calls,
        BillionsPerSecond(kernel->flops, *kernel),
        BillionsPerSecond(kernel->bytes, *kernel), kernel->name,
        kernel->operation);
    absl::StrAppend(&text, kernel->lines.empty() ? "" : "; lines ",
                    LineRanges(kernel->lines, 4),
                    kernel->source.empty() ? "" : "; ", kernel->source, "\n");
  }
  absl::StrAppendFormat(&text, "%9.3f ms in all, timing included\n",
                        profile.seconds * 1e3);
  return text;
}

std::string FormatPrediction(const std::map<int, Parallelism>& by_cores) {
  const double alone = by_cores.at(1).work_seconds;
  std::string text = absl::StrFormat(
      "%9.3f ms of work on one core\nA prediction, which leaves out the "
      "bandwidth of memory:\n",
      alone * 1e3);
  for (const auto& [cores, run] : by_cores) {
    if (cores == 1) continue;
    absl::StrAppendFormat(
        &text,
        "  on %d cores: speed-up %.1f, work %.3f ms, critical path %.3f ms\n",
        cores, alone / run.predicted_seconds, run.work_seconds * 1e3,
        run.critical_path_seconds * 1e3);
  }
  return text;
}

std::string ProfileToTrace(const Profile& profile) {
  std::vector<std::string> fields;
  fields.reserve(profile.kernels.size());
  for (const Profile::Kernel& kernel : profile.kernels) {
    fields.push_back(absl::StrFormat(
        R"("name":%s,"args":{"instruction":%s,"lines":"%s","source":%s,"flops":%.0f,"bytes":%.0f})",
        Quoted(kernel.operation), Quoted(kernel.name),
        LineRanges(kernel.lines, 32), Quoted(kernel.source), kernel.flops,
        kernel.bytes));
  }
  std::string json = R"({"displayTimeUnit":"ns","traceEvents":[)";
  for (const Profile::Call& call : profile.calls) {
    absl::StrAppend(&json, &call == profile.calls.data() ? "\n" : ",\n");
    absl::StrAppendFormat(
        &json, R"({"ph":"X","pid":1,"tid":1,"ts":%.3f,"dur":%.3f,%s})",
        call.start_seconds * 1e6, call.seconds * 1e6, fields[call.kernel]);
  }
  return json + "\n]}\n";
}

}  // namespace xla_lite
