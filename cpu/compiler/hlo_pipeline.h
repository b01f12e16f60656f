#ifndef XLA_LITE_CPU_COMPILER_HLO_PIPELINE_H_
#define XLA_LITE_CPU_COMPILER_HLO_PIPELINE_H_

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/target/cpu_target.h"

namespace xla_lite::cpu {

// Takes a verified module to the form that the CPU back end runs: fusions,
// library operations, control flow and tuples. Refuses, by name, what it cannot
// run.
absl::Status OptimizeForCpu(HloModule& module, const PipelineOptions& options,
                            const CpuTarget& target);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_COMPILER_HLO_PIPELINE_H_
