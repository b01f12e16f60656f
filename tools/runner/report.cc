#include "tools/runner/report.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"

namespace xla_lite {

namespace {

std::string Abridged(const Literal& array) {
  constexpr int64_t kMostShownWhole = 32;
  constexpr int64_t kEdge = 3;
  const int64_t count = array.shape().ElementCount();
  // An empty array may still have a great many rows.
  if (count == 0) return "{}";
  if (count <= kMostShownWhole) return array.ToString();
  std::string text = "{";
  for (int64_t i = 0; i < kEdge; ++i) {
    absl::StrAppend(&text, array.ElementToString(i), ", ");
  }
  text += "...";
  for (int64_t i = count - kEdge; i < count; ++i) {
    absl::StrAppend(&text, ", ", array.ElementToString(i));
  }
  return text + "}";
}

// To the microsecond.
std::string Milliseconds(double ms) {
  std::string text = std::to_string(ms);
  text.resize(text.size() - 3);
  return text + " ms";
}

// PTX names have no characters that JSON would escape.
std::string KernelsToJson(const std::vector<KernelReport>& kernels) {
  std::string text;
  for (const KernelReport& kernel : kernels) {
    absl::StrAppend(&text, text.empty() ? "" : ",", "\n    {\"name\": \"",
                    kernel.name, "\", \"registers\": ", kernel.registers,
                    ", \"spill_bytes\": ", kernel.spill_bytes,
                    ", \"bytes_requested\": ", kernel.bytes_requested,
                    ", \"bytes_transferred\": ", kernel.bytes_transferred, "}");
  }
  return absl::StrCat(",\n  \"kernels\": [", text, "\n  ]");
}

}  // namespace

std::string FormatMeasurements(const Measurements& measurements) {
  std::vector<double> runs = measurements.run_ms;
  std::sort(runs.begin(), runs.end());
  const size_t count = runs.size();
  std::string text =
      absl::StrCat("compile ", Milliseconds(measurements.compile_ms), ", run ",
                   Milliseconds((runs[(count - 1) / 2] + runs[count / 2]) / 2));
  if (count > 1) {
    absl::StrAppend(&text, " (median of ", count, ", fastest ",
                    Milliseconds(runs[0]), ")");
  }
  return absl::StrCat(text, ", temporary memory ", measurements.temp_bytes,
                      " bytes\n");
}

std::string MeasurementsToJson(const Measurements& measurements) {
  std::string runs;
  for (double ms : measurements.run_ms) {
    absl::StrAppend(&runs, runs.empty() ? "" : ", ", ms);
  }
  return absl::StrCat(
      "{\n  \"compile_ms\": ", measurements.compile_ms, ",\n  \"run_ms\": [",
      runs, "],\n  \"temp_bytes\": ", measurements.temp_bytes,
      measurements.kernels
          ? absl::StrCat(",\n  \"launches\": ", measurements.launches,
                         ",\n  \"library_calls\": ", measurements.library_calls,
                         ",\n  \"library_bytes\": ", measurements.library_bytes,
                         KernelsToJson(*measurements.kernels))
          : "",
      "\n}\n");
}

std::string FormatArrays(std::string_view label,
                         absl::Span<const Literal> arrays, bool whole) {
  std::string text;
  for (size_t i = 0; i < arrays.size(); ++i) {
    absl::StrAppend(&text, label, " ", i, ": ",
                    arrays[i].shape().ToString(false), " ",
                    whole ? arrays[i].ToString() : Abridged(arrays[i]), "\n");
  }
  return text;
}

}  // namespace xla_lite
