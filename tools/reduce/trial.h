#ifndef XLA_LITE_TOOLS_REDUCE_TRIAL_H_
#define XLA_LITE_TOOLS_REDUCE_TRIAL_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tools/reduce/case.h"
#include "tools/reduce/isolation.h"
#include "tools/reduce/options.h"
#include "xla_lite/pass/pipeline.h"

namespace xla_lite::reduce {

// What a trial is busy with.
enum class Phase : uint8_t { kCompiling, kReference, kRunning, kComparing };

// How a trial ended.
struct Outcome {
  enum class Kind : uint8_t { kFine, kError, kCrash, kHang };

  Kind kind = Kind::kFine;
  Phase phase = Phase::kCompiling;
  int signal = 0;
  // The error, or what was printed before a crash or a hang.
  std::string message;
  double seconds = 0;
  std::map<std::string, std::string> notes;

  // A failure of the reference says nothing about what is being tested.
  bool IsFault() const {
    return kind != Kind::kFine && phase != Phase::kReference;
  }
  // Whether both failed alike, apart from places and numbers.
  bool IsSameFault(const Outcome& other) const;
  // Such as "a crash while compiling: ...".
  std::string ToString() const;
};

// Compiles and runs a case as `options` say, and compares its results with the
// reference's, in a process of its own.
absl::StatusOr<Outcome> RunTrial(const Case& tried,
                                 const ReduceOptions& options,
                                 double timeout_seconds);

// For other kinds of trial. `work` runs in a process of its own, and announces
// its phases.
absl::StatusOr<Outcome> Observe(absl::FunctionRef<absl::Status(Notes&)> work,
                                double timeout_seconds);
void EnterPhase(Notes& notes, Phase phase);

// How trials run `options.passes`.
PipelineOptions TrialPipelineOptions(const ReduceOptions& options);

}  // namespace xla_lite::reduce

#endif  // XLA_LITE_TOOLS_REDUCE_TRIAL_H_
