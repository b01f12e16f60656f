#include "gpu/hardware_check/test_case.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

constexpr int64_t kSummaryLength = 1024;
constexpr double kWorkloadTolerance = 2e-3;
// TF32 rounds each operand by up to 0.05%, which tips some ReLUs and maxima.
constexpr double kTf32WorkloadTolerance = 1e-2;

// Random bits for each number: MurmurHash3's finalizer, of a Weyl sequence.
uint64_t Scramble(uint64_t x) {
  x = (x + 1) * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 33) * 0xFF51AFD7ED558CCD;
  x = (x ^ x >> 33) * 0xC4CEB9FE1A85EC53;
  return x ^ x >> 33;
}

// Nearly normal, and the same on every machine: a sum of four uniform numbers.
double Normal(uint64_t bits) {
  int64_t sum = 0;
  for (int i = 0; i < 64; i += 16)
    sum += static_cast<int64_t>(bits >> i & 0xFFFF);
  return static_cast<double>(sum - int64_t{2} * 0xFFFF) *
         (std::sqrt(3.0) / 0x10000);
}

void FillRandomly(Literal& array, double scale, uint64_t seed) {
  const PrimitiveType type = array.shape().element_type();
  const uint64_t bound = type == PrimitiveType::kPred
                             ? 2
                             : static_cast<uint64_t>(std::max(scale, 1.0));
  for (int64_t i = 0, count = array.shape().ElementCount(); i < count; ++i) {
    const uint64_t bits = Scramble(seed + i);
    if (IsComplex(type)) {
      array.SetComplex(i,
                       {Normal(bits) * scale, Normal(Scramble(bits)) * scale});
    } else if (IsFloat(type)) {
      array.SetDouble(i, Normal(bits) * scale);
    } else {
      array.SetInteger(i, static_cast<int64_t>(bits % bound));
    }
  }
}

absl::StatusOr<std::vector<Literal>> NewArrays(const Shape& shape) {
  std::vector<Literal> arrays;
  for (const Shape& leaf : shape.Leaves()) {
    if (!leaf.IsArray()) continue;
    XL_ASSIGN_OR_RETURN(arrays.emplace_back(), Literal::Zeros(leaf));
  }
  return arrays;
}

Literal Summarize(const Literal& array) {
  const int64_t count = array.shape().ElementCount();
  const int64_t length = std::min(count, kSummaryLength);
  const PrimitiveType type = array.shape().element_type();
  if (!IsFloat(ComponentType(type))) {
    std::vector<uint64_t> hashes(length);
    for (int64_t i = 0; i < count; ++i) {
      uint64_t& hash = hashes[i * length / count];
      hash = Scramble(hash ^ array.GetBits(i));
    }
    return Literal::Array<uint64_t>(PrimitiveType::kU64, {length}, hashes);
  }
  std::vector<std::complex<double>> sums(length);
  for (int64_t i = 0; i < count; ++i) {
    const double sign = Scramble(~i) % 2 == 0 ? 1 : -1;
    sums[i * length / count] += sign * array.GetComplex(i);
  }
  return Literal::Array<std::complex<double>>(PrimitiveType::kC128, {length},
                                              sums);
}

absl::Status CompareSummaries(const Literal& expected, const Literal& actual,
                              double tolerance) {
  if (!expected.shape().Compatible(actual.shape()))
    return absl::InvalidArgumentError("it has another shape than expected");
  const int64_t length = expected.shape().ElementCount();
  if (!IsComplex(expected.shape().element_type())) {
    int64_t wrong = 0;
    for (int64_t i = 0; i < length; ++i)
      wrong += expected.GetBits(i) != actual.GetBits(i) ? 1 : 0;
    if (wrong == 0) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(
        "its integers differ in ", wrong, " of its ", length, " parts"));
  }
  double size = 0;
  double error = 0;
  for (int64_t i = 0; i < length; ++i) {
    size += std::norm(expected.GetComplex(i));
    error += std::norm(expected.GetComplex(i) - actual.GetComplex(i));
  }
  if (std::isfinite(size) && std::sqrt(error) <= tolerance * std::sqrt(size))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("its relative error is ", std::sqrt(error / size),
                   ", and at most ", tolerance, " is allowed"));
}

}  // namespace

absl::StatusOr<std::vector<Literal>> Evaluate(const TestCase& test,
                                              const Executable& executable) {
  std::vector<Literal> arguments = test.arguments;
  if (arguments.empty()) {
    XL_ASSIGN_OR_RETURN(arguments,
                        NewArrays(Shape::Tuple(executable.parameter_shapes())));
    if (arguments.size() != test.scales.size()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the module takes ", arguments.size(), " arrays, but there are ",
          test.scales.size(), " scales"));
    }
    for (size_t i = 0; i < arguments.size(); ++i)
      FillRandomly(arguments[i], test.scales[i], Scramble(i));
  }
  XL_ASSIGN_OR_RETURN(std::vector<Literal> results,
                      NewArrays(executable.result_shape()));
  std::vector<const void*> inputs;
  for (const Literal& argument : arguments) inputs.push_back(argument.data());
  std::vector<void*> outputs;
  for (Literal& result : results) outputs.push_back(result.mutable_data());
  XL_RETURN_IF_ERROR(executable.RunOnBuffers(inputs, outputs));
  if (test.is_workload) {
    for (Literal& result : results) result = Summarize(result);
  }
  return results;
}

absl::Status CheckResults(const TestCase& test,
                          const std::vector<Literal>& actual) {
  if (actual.size() != test.expected.size()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "expected ", test.expected.size(), " results, got ", actual.size()));
  }
  const double tolerance = test.name.starts_with("workloads.")
                               ? kTf32WorkloadTolerance
                               : kWorkloadTolerance;
  std::string report;
  for (size_t i = 0; i < actual.size(); ++i) {
    const absl::Status same =
        test.is_workload
            ? CompareSummaries(test.expected[i], actual[i], tolerance)
            : CompareLiterals(test.expected[i], actual[i]);
    if (!same.ok()) {
      absl::StrAppend(&report, report.empty() ? "" : "\n", "result ", i, ": ",
                      same.message());
    }
  }
  return report.empty() ? absl::OkStatus() : absl::InvalidArgumentError(report);
}

}  // namespace xla_lite::gpu
