#ifndef XLA_LITE_PASS_PIPELINE_H_
#define XLA_LITE_PASS_PIPELINE_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pass.h"  // IWYU pragma: export

namespace xla_lite {

// A pipeline is a table of steps:
//
//   const PipelineStep steps[] = {
//       "call-inliner",                              // A registered pass.
//       FixedPoint({"algsimp", "cse", "dce"}),
//       {"tile", [&](HloModule& module, const PassOptions&) {
//          return Tile(module, width);               // Any function.
//        }},
//   };
//   return RunPipeline(steps, module, options);
class PipelineStep {
 public:
  // A registered pass, with any options as in "tile{width=8}". An unknown name
  // is an error when the pipeline starts.
  PipelineStep(const char* name);  // NOLINT(google-explicit-constructor)
  PipelineStep(std::string name);  // NOLINT(google-explicit-constructor)
  // A pass that need not be registered.
  PipelineStep(std::string name, decltype(Pass::run) run);
  PipelineStep(std::string name, absl::StatusOr<bool> (*run)(HloModule&));

 private:
  friend class PipelineRunner;
  friend PipelineStep FixedPoint(std::vector<PipelineStep> steps,
                                 int max_rounds);
  PipelineStep() = default;

  Pass pass_;
  std::string options_;
  std::vector<PipelineStep> group_;
  int max_rounds_ = 0;  // Zero unless this is a fixed point.
};

// Runs `steps` in turn until none has anything left to do, or `max_rounds`
// times. A pass is expected to finish its own work in one run, so a step is
// skipped unless another has changed the module since its last run. A lone
// step is repeated until it reports no change.
PipelineStep FixedPoint(std::vector<PipelineStep> steps, int max_rounds = 25);

// Why a pipeline has two of its passes in the order that it has.
struct PassOrder {
  std::string_view before;
  std::string_view after;
  std::string_view reason;
};

// Fails, with the reason, unless for each of `orders` both passes are among the
// steps, and `after` runs again after the last run of `before`.
absl::Status CheckPassOrder(absl::Span<const PipelineStep> steps,
                            absl::Span<const PassOrder> orders);

// Reads "a,fixed-point(b,c),d{key=value}", as `hlo_opt --passes` takes it.
absl::StatusOr<std::vector<PipelineStep>> ParsePipeline(std::string_view text);

// One run of one pass.
struct PassRun {
  std::string name;
  bool changed = false;
  double seconds = 0;
  int64_t instructions = 0;  // In the module afterwards.
  std::string options;       // Such as "{width=8}", or empty.
};

struct PipelineOptions {
  PassOptions pass_options;
  // Verifies the module after each pass that changed it, and blames that pass.
  bool verify = false;
  // A directory, made if need be, that gets the module before the first pass
  // and after each that changed it: MODULE.0003.after_PASS.hlo.
  std::string dump_to;
  // If set, gets an entry appended for each pass that ran.
  std::vector<PassRun>* runs = nullptr;
  // If set, is called with the name of each pass that is about to run.
  std::function<void(std::string_view)> before_pass;
  // If set, is called after each pass. An error stops the pipeline.
  std::function<absl::Status(const PassRun&, const HloModule&)> after_pass;
};

// Runs the steps on a verified module, and returns whether any changed it.
// Between passes it frees what was removed, and in a scheduled module it moves
// new instructions ahead of their users. After an error, discard the module.
absl::StatusOr<bool> RunPipeline(absl::Span<const PipelineStep> steps,
                                 HloModule& module,
                                 const PipelineOptions& options = {});

// A table of the time spent in each pass, the slowest first.
std::string FormatPassTimings(absl::Span<const PassRun> runs);

}  // namespace xla_lite

#endif  // XLA_LITE_PASS_PIPELINE_H_
