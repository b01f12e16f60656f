#include "xla_lite/analysis/cost.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/in_place.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/analysis/leaf_table.h"

namespace xla_lite {

namespace {

double Bytes(const HloInstruction* instruction) {
  return static_cast<double>(instruction->shape().ByteSize());
}

// Of the instruction's first array.
double Elements(const HloInstruction* instruction) {
  const Shape* shape = &instruction->shape();
  while (shape->tuple_size() > 0) shape = &shape->tuple_shape(0);
  return static_cast<double>(shape->ElementCount());
}

double Size(const HloInstruction* instruction, int64_t dimension) {
  const Shape& shape = instruction->shape();
  return static_cast<double>(
      shape.dimension(dimension < 0 ? shape.rank() + dimension : dimension));
}

double WindowSize(const HloInstruction& instruction) {
  double size = 1;
  for (const WindowDimension& dimension : instruction.Get(attr::kWindow)) {
    size *= static_cast<double>(dimension.size);
  }
  return size;
}

double Log2(double n) { return std::ceil(std::log2(std::max(n, 1.0))); }

bool IsTranscendental(HloOpcode opcode) {
  using enum HloOpcode;
  constexpr HloOpcode kAll[] = {
      kAcos, kAcosh,      kAsin,     kAsinh, kAtan2,       kAtanh,
      kCbrt, kCosh,       kCosine,   kErf,   kExponential, kExponentialMinusOne,
      kLog,  kLogPlusOne, kLogistic, kPower, kRsqrt,       kSine,
      kSinh, kSqrt,       kTan,      kTanh,  kExp2,        kLog2};
  return std::ranges::find(kAll, opcode) != std::end(kAll);
}

// The bytes that `user` reads of its operand `index`, if it works in place.
double BytesRead(const HloInstruction& user, int64_t index) {
  switch (user.opcode()) {
    case HloOpcode::kDynamicSlice:
    case HloOpcode::kGather:
    case HloOpcode::kSlice:
      if (index == 0) return std::min(Bytes(&user), Bytes(user.operand(0)));
      break;
    case HloOpcode::kDynamicUpdateSlice:
      if (index == 0) return 0;
      break;
    case HloOpcode::kScatter:
      if (const int64_t count = user.operand_count() / 2; index < count) {
        return Bytes(user.operand(count + 1 + index));
      }
      break;
    default:
      break;
  }
  return Bytes(user.operand(index));
}

// Likewise the bytes that it writes.
double BytesWritten(const HloInstruction& instruction) {
  if (instruction.opcode() == HloOpcode::kDynamicUpdateSlice) {
    return Bytes(instruction.operand(1));
  }
  if (instruction.opcode() != HloOpcode::kScatter) return Bytes(&instruction);
  double bytes = 0;
  for (int64_t i = 0; i < instruction.operand_count() / 2; ++i) {
    bytes += BytesRead(instruction, i);
  }
  return bytes;
}

double FusionBytes(const HloInstruction& fusion) {
  std::vector<bool> in_place(fusion.operand_count());
  for (const InPlacePair& pair : InPlacePairs(fusion)) {
    in_place[pair.operand] = true;
  }
  double bytes = Bytes(&fusion);
  for (int64_t i = 0; i < fusion.operand_count(); ++i) {
    const HloInstruction* parameter = fusion.callee()->parameter(i);
    double read = parameter->IsRoot() ? Bytes(parameter) : 0;
    for (const auto& [user, index] : parameter->uses()) {
      const bool updates = user->opcode() == HloOpcode::kDynamicUpdateSlice ||
                           user->opcode() == HloOpcode::kScatter;
      read +=
          updates && !in_place[i] ? Bytes(parameter) : BytesRead(*user, index);
      if (updates && in_place[i] && index == 0) {
        bytes -= Bytes(user) - BytesWritten(*user);
      }
    }
    bytes += std::min(read, Bytes(parameter));
  }
  return bytes;
}

std::string Describe(const Cost& cost) {
  return absl::StrFormat("%.0f flops, %.0f transcendentals, %.0f bytes\n",
                         cost.flops, cost.transcendentals, cost.bytes);
}

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  flops += other.flops;
  transcendentals += other.transcendentals;
  bytes += other.bytes;
  return *this;
}

CostAnalysis::CostAnalysis(const HloModule& module) : module_(&module) {
  for (const HloComputation* computation : module.PostOrder()) {
    Cost total;
    for (const HloInstruction* instruction : computation->Instructions()) {
      total += Of(*instruction);
    }
    totals_[computation] = total;
  }
}

Cost CostAnalysis::Of(const HloComputation& computation) const {
  return totals_.find(&computation)->second;
}

Cost CostAnalysis::Arithmetic(const HloInstruction& instruction) const {
  const auto calls = [&](double count, int64_t callee = 0) {
    const Cost each = Of(*instruction.called_computations()[callee]);
    return Cost{count * each.flops, count * each.transcendentals};
  };
  const double elements = Elements(&instruction);
  const HloInstruction* first =
      instruction.operands().empty() ? nullptr : instruction.operand(0);
  switch (instruction.opcode()) {
    case HloOpcode::kFusion:
      return calls(1);
    case HloOpcode::kMap:
      return calls(elements);
    case HloOpcode::kReduce:
      return calls(Elements(first));
    case HloOpcode::kScan:
      return calls(Size(first, instruction.Get(attr::kDimensions)[0]));
    case HloOpcode::kReduceWindow:
      // A cumulative one builds on the window before.
      return calls(elements *
                   (AsScan(instruction) ? 1 : WindowSize(instruction)));
    case HloOpcode::kScatter:
      return calls(Elements(instruction.operands().back()));
    case HloOpcode::kSelectAndScatter: {
      const double windows = Elements(instruction.operand(1));
      return calls(windows * (WindowSize(instruction) - 1)) +=
             calls(windows, 1);
    }
    case HloOpcode::kSort:
      return calls(elements *
                   Log2(Size(first, instruction.Get(attr::kDimensions)[0])));
    case HloOpcode::kTopk:
      return {Elements(first) *
              Log2(static_cast<double>(instruction.Get(attr::kK)) + 1)};
    case HloOpcode::kDot: {
      double flops = 2 * elements;
      for (int64_t d : instruction.Get(attr::kLhsContractingDims)) {
        flops *= Size(first, d);
      }
      return {flops};
    }
    case HloOpcode::kConvolution:
      return {2 * elements * WindowSize(instruction) *
              Size(instruction.operand(1),
                   instruction.Get(attr::kDimLabels).kernel_input_feature)};
    case HloOpcode::kFft: {
      double passes = 0;
      for (int64_t length : instruction.Get(attr::kFftLength)) {
        passes += Log2(static_cast<double>(length));
      }
      return {5 * std::max(elements, Elements(first)) * passes};
    }
    case HloOpcode::kCholesky:
      return {std::floor(elements * Size(first, -1) / 3)};
    case HloOpcode::kTriangularSolve:
      return {elements * Size(first, -1)};
    case HloOpcode::kCopy:
      return {};
    default:
      if (IsTranscendental(instruction.opcode())) return {0, elements};
      return {IsElementwise(instruction.opcode()) ? elements : 0};
  }
}

Cost CostAnalysis::Of(const HloInstruction& instruction) const {
  Cost cost;
  if (ForwardsBuffers(instruction) ||
      instruction.opcode() == HloOpcode::kParameter ||
      instruction.opcode() == HloOpcode::kConstant) {
    return cost;
  }
  if (IsControlFlow(instruction)) {
    for (const HloComputation* callee : instruction.called_computations()) {
      const Cost own = Of(*callee);
      if (instruction.opcode() != HloOpcode::kConditional) {
        cost += own;
      } else {
        cost = {std::max(cost.flops, own.flops),
                std::max(cost.transcendentals, own.transcendentals),
                std::max(cost.bytes, own.bytes)};
      }
    }
    return cost;
  }
  cost = Arithmetic(instruction);
  if (instruction.opcode() == HloOpcode::kFusion) {
    cost.bytes = FusionBytes(instruction);
    return cost;
  }
  cost.bytes = BytesWritten(instruction);
  for (int64_t i = 0; i < instruction.operand_count(); ++i) {
    cost.bytes += BytesRead(instruction, i);
  }
  return cost;
}

std::string CostAnalysis::ToString() const {
  std::string text;
  for (const HloComputation* computation : module_->NonFusionPostOrder()) {
    absl::StrAppend(&text, computation->name(), ": ",
                    Describe(Of(*computation)));
    for (const HloInstruction* instruction : computation->Instructions()) {
      const Cost cost = Of(*instruction);
      if (cost.flops + cost.transcendentals + cost.bytes == 0) continue;
      absl::StrAppend(&text, "  ", instruction->name(), ": ", Describe(cost));
    }
  }
  return text;
}

}  // namespace xla_lite
