#ifndef XLA_LITE_CPU_EMITTERS_LOOP_CUTTING_H_
#define XLA_LITE_CPU_EMITTERS_LOOP_CUTTING_H_

#include <memory>
#include <vector>

#include "xla_lite/analysis/indexing/loop_nest.h"

namespace xla_lite::cpu {

struct LoopPart {
  std::vector<Interval> ranges;
  std::shared_ptr<const LoopBody> body;
};

// Cuts the loops into boxes at the seams of pads, concatenates and updates, so
// that no element has to ask which side it is on. It stops where the code would
// grow by more than the kernel's running time is worth.
std::vector<LoopPart> CutLoops(const LoopNest& nest);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EMITTERS_LOOP_CUTTING_H_
