#ifndef XLA_LITE_BACKEND_PREPARE_H_
#define XLA_LITE_BACKEND_PREPARE_H_

#include "absl/status/status.h"
#include "xla_lite/backend/compile_options.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pipeline.h"

namespace xla_lite {

// What comes before every back end: checks the options, leaves only what the
// entry computation reaches, verifies that, and refuses elided constants and
// dynamic shapes.
absl::Status PrepareToCompile(HloModule& module, const CompileOptions& options);

// What comes next, in a module for several devices: its collectives become
// messages, and ranks are read from the context of a run.
absl::Status PrepareCommunication(HloModule& module, Platform platform);

PipelineOptions PipelineOptionsFor(const CompileOptions& options);

}  // namespace xla_lite

#endif  // XLA_LITE_BACKEND_PREPARE_H_
