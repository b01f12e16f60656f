#include "xla_lite/memory/buffer_assignment.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/analysis/alias.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/memory/memory_report.h"
#include "xla_lite/memory/packing.h"
#include "xla_lite/memory/value_graph.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

namespace {

using Kind = BufferSlice::Kind;

// More than any machine has, and little enough that sums cannot overflow.
constexpr int64_t kMaxTotalBytes = int64_t{1} << 60;
// How many operands an output is tried on before it gets memory of its own.
constexpr int64_t kMaxReuseTries = 8;

// Lays the program out on one line of time, with each callee at its call site,
// and gives each buffer of the alias analysis the span from its first touch to
// its last. Loop state is touched at both ends of its loop.
class Assigner {
 public:
  Assigner(const HloModule& module, const MemoryOptions& options)
      : module_(module),
        options_(options),
        aliases_(module, options.donate),
        leaves_(aliases_.leaves()),
        buffers_(aliases_.buffer_count()),
        hosts_(aliases_.buffer_count(), -1) {}

  absl::Status Run() {
    XL_RETURN_IF_ERROR(Measure());
    XL_RETURN_IF_ERROR(PinInterface());
    XL_RETURN_IF_ERROR(Walk());
    Place();
    return absl::OkStatus();
  }

  const AliasAnalysis& aliases() const { return aliases_; }
  // Those of the alias analysis, then the scratch buffers.
  const std::vector<PlannedBuffer>& buffers() const { return buffers_; }
  const std::vector<Literal>& constants() const { return constants_; }
  int64_t arena_bytes() const { return arena_bytes_; }
  const PeakUse& peak() const { return peak_; }

 private:
  PlannedBuffer& At(int64_t leaf) {
    return buffers_[aliases_.BufferOfLeaf(leaf)];
  }

  absl::Status Count(const HloInstruction& instruction, int64_t bytes) {
    if (bytes > kMaxTotalBytes - total_bytes_) {
      return absl::ResourceExhaustedError(
          ErrorAt(instruction, "the module's arrays are too large to address")
              .message());
    }
    total_bytes_ += bytes;
    return absl::OkStatus();
  }

  absl::Status Measure() {
    for (int64_t leaf = 0; leaf < leaves_.size(); ++leaf) {
      int64_t& size = At(leaf).slice.size;
      if (leaves_.bytes(leaf) <= size) continue;
      XL_RETURN_IF_ERROR(
          Count(*leaves_.leaf(leaf).instruction, leaves_.bytes(leaf) - size));
      size = leaves_.bytes(leaf);
    }
    return absl::OkStatus();
  }

  absl::Status Pin(int64_t leaf, Kind kind, int64_t index) {
    PlannedBuffer& buffer = At(leaf);
    if (buffer.slice.size == 0) return absl::OkStatus();
    if (buffer.slice.kind != Kind::kArena) {
      return ErrorAt(
          *leaves_.leaf(leaf).instruction,
          absl::StrCat("its buffer is also ", buffer.slice.ToString(),
                       "; run copy-insertion first"));
    }
    buffer.slice.kind = kind;
    buffer.slice.index = index;
    buffer.temporary = false;
    return absl::OkStatus();
  }

  absl::Status PinInterface() {
    const LeafTable::Range result = leaves_.Of(*module_.entry()->root());
    for (int64_t i = 0; i < result.count; ++i) {
      XL_RETURN_IF_ERROR(Pin(result.first + i, Kind::kResult, i));
    }
    const IntList inputs = leaves_.Of(module_.entry()->parameters());
    const Contract contract = EntryContract(module_, options_.donate);
    for (int64_t i = 0; i < std::ssize(inputs); ++i) {
      if (!contract.writable[i]) {
        XL_RETURN_IF_ERROR(Pin(inputs[i], Kind::kParameter, i));
      }
      Touch(inputs[i]);
    }
    return absl::OkStatus();
  }

  absl::Status PinConstant(const HloInstruction& constant) {
    if (!constant.Has(attr::kLiteral)) {
      return ErrorAt(constant, "the value of this constant was elided");
    }
    int64_t leaf = leaves_.Of(constant).first;
    for (Literal& array : constant.Get(attr::kLiteral).Leaves()) {
      XL_RETURN_IF_ERROR(Pin(leaf++, Kind::kConstant, std::ssize(constants_)));
      constants_.push_back(std::move(array));
    }
    return absl::OkStatus();
  }

  void Touch(int64_t leaf) {
    PlannedBuffer& buffer = At(leaf);
    if (buffer.origin.instruction == nullptr) {
      buffer.origin = leaves_.leaf(leaf);
      buffer.start = now_;
    }
    buffer.end = now_;
  }

  void Touch(const HloInstruction& instruction) {
    const LeafTable::Range range = leaves_.Of(instruction);
    for (int64_t leaf = range.first; leaf < range.end(); ++leaf) Touch(leaf);
  }

  absl::Status Walk() {
    // What is still to come, last first. An instruction that is not to be run
    // is a root or a caller whose leaves are needed at that time.
    struct Task {
      const HloInstruction* instruction;
      bool run;
    };
    std::vector<Task> tasks;
    const auto enter = [&](const HloComputation& computation) {
      tasks.push_back({computation.root(), false});
      const std::vector<HloInstruction*> order = computation.Instructions();
      for (auto next = order.rbegin(); next != order.rend(); ++next) {
        tasks.push_back({*next, true});
      }
    };
    for (enter(*module_.entry()); !tasks.empty();) {
      const auto [instruction, run] = tasks.back();
      tasks.pop_back();
      if (run && (ForwardsBuffers(*instruction) ||
                  instruction->opcode() == HloOpcode::kParameter)) {
        continue;
      }
      ++now_;
      if (!run) {
        Touch(*instruction);
      } else if (IsControlFlow(*instruction)) {
        if (instruction->opcode() != HloOpcode::kCall) {
          Touch(*instruction->operand(0));
        }
        tasks.push_back({instruction, false});
        for (const HloComputation* callee :
             instruction->called_computations()) {
          enter(*callee);
        }
      } else {
        XL_RETURN_IF_ERROR(AddOperation(*instruction));
      }
    }
    for (const auto& [time, operation] : operations_) {
      ReuseOperands(*operation, time);
    }
    return absl::OkStatus();
  }

  absl::Status AddOperation(const HloInstruction& instruction) {
    Touch(instruction);
    if (instruction.opcode() == HloOpcode::kConstant) {
      return PinConstant(instruction);
    }
    for (const HloInstruction* operand : instruction.operands())
      Touch(*operand);
    operations_.emplace_back(now_, &instruction);
    const int64_t scratch =
        options_.scratch_bytes ? options_.scratch_bytes(instruction) : 0;
    if (scratch <= 0) return absl::OkStatus();
    buffers_.push_back({.origin = {&instruction, 0},
                        .slice = {.size = scratch},
                        .start = now_,
                        .end = now_,
                        .scratch = true});
    hosts_.push_back(-1);
    return Count(instruction, scratch);
  }

  // Lets outputs that are born at `time` take over temporaries that die then.
  void ReuseOperands(const HloInstruction& instruction, int64_t time) {
    std::map<int64_t, IntList> dying;  // The operands that each buffer is.
    for (int64_t i = 0; i < instruction.operand_count(); ++i) {
      if (instruction.operand(i)->shape().IsTuple()) return;
      const int64_t buffer = aliases_.BufferOf(*instruction.operand(i));
      if (buffers_[buffer].end == time && buffers_[buffer].temporary) {
        dying[buffer].push_back(i);
      }
    }
    const LeafTable::Range own = leaves_.Of(instruction);
    for (int64_t leaf = own.first; leaf < own.end(); ++leaf) {
      dying.erase(aliases_.BufferOfLeaf(leaf));
    }
    for (int64_t output = 0; output < own.count; ++output) {
      const int64_t buffer = aliases_.BufferOfLeaf(own.first + output);
      if (buffers_[buffer].start != time) continue;
      int64_t tries = 0;
      for (const auto& [old, operands] : dying) {
        if (buffers_[old].slice.size != buffers_[buffer].slice.size) continue;
        if (std::ranges::all_of(operands, [&](int64_t operand) {
              return MayReuse(options_, instruction, operand, output);
            })) {
          const int64_t taken = old;
          hosts_[taken] = buffer;
          successions_.push_back(taken);
          dying.erase(taken);
          break;
        }
        if (++tries == kMaxReuseTries) break;
      }
    }
  }

  void Place() {
    // A buffer that is taken over lives in the last of those that follow it.
    IntList starts;
    for (const PlannedBuffer& buffer : buffers_) starts.push_back(buffer.start);
    for (int64_t old : successions_) starts[hosts_[old]] = starts[old];

    std::vector<Block> blocks;
    std::vector<Vacancy> vacancies;
    IntList placed;
    IntList results;
    for (int64_t b = 0; b < std::ssize(buffers_); ++b) {
      const PlannedBuffer& buffer = buffers_[b];
      if (hosts_[b] >= 0 || buffer.slice.size == 0) continue;
      if (buffer.temporary) {
        blocks.push_back({buffer.slice.size, starts[b], buffer.end});
        placed.push_back(b);
      } else if (buffer.slice.kind == Kind::kResult && starts[b] > 1) {
        vacancies.push_back({buffer.slice.size, starts[b]});
        results.push_back(buffer.slice.index);
      }
    }
    const Packing packing = Pack(blocks, vacancies, kSliceAlignment);
    arena_bytes_ = packing.arena_bytes;
    peak_ = FindPeak(blocks);
    for (int64_t i = 0; i < std::ssize(placed); ++i) {
      BufferSlice& slice = buffers_[placed[i]].slice;
      slice.offset = packing.places[i].offset;
      if (packing.places[i].vacancy >= 0) {
        slice.kind = Kind::kResult;
        slice.index = results[packing.places[i].vacancy];
      }
    }
    for (auto old = successions_.rbegin(); old != successions_.rend(); ++old) {
      const PlannedBuffer& host = buffers_[hosts_[*old]];
      PlannedBuffer& buffer = buffers_[*old];
      buffer.slice = host.slice;
      buffer.temporary = host.temporary;
      --buffer.end;
    }
  }

  const HloModule& module_;
  const MemoryOptions& options_;
  const AliasAnalysis aliases_;
  const LeafTable& leaves_;
  std::vector<PlannedBuffer> buffers_;
  // By buffer, the one that takes it over, or -1; and those taken, by time.
  IntList hosts_;
  IntList successions_;
  std::vector<std::pair<int64_t, const HloInstruction*>> operations_;
  std::vector<Literal> constants_;
  int64_t now_ = 0;
  int64_t total_bytes_ = 0;
  int64_t arena_bytes_ = 0;
  PeakUse peak_;
};

}  // namespace

bool BufferSlice::Overlaps(const BufferSlice& other) const {
  return kind == other.kind && index == other.index &&
         std::max(offset, other.offset) <
             std::min(offset + size, other.offset + other.size);
}

std::string BufferSlice::ToString() const {
  static constexpr const char* kNames[] = {"parameter", "result", "constant",
                                           "arena"};
  std::string text = kNames[static_cast<int>(kind)];
  if (kind != Kind::kArena) absl::StrAppend(&text, index);
  if (kind == Kind::kArena || offset != 0) absl::StrAppend(&text, "+", offset);
  return absl::StrCat(text, "[", size, "]");
}

struct BufferAssignment::Data {
  absl::flat_hash_map<const HloInstruction*, LeafTable::Range> ranges;
  std::vector<BufferSlice> slices;
  absl::flat_hash_map<const HloInstruction*, BufferSlice> scratch;
  std::vector<Literal> constants;
  MemoryReport report;
};

BufferAssignment::BufferAssignment(std::shared_ptr<const Data> data)
    : data_(std::move(data)) {}

absl::StatusOr<BufferAssignment> BufferAssignment::Run(
    const HloModule& module, const MemoryOptions& options) {
  if (!module.is_scheduled() || !CallGraph(module).IsFlat()) {
    return absl::FailedPreconditionError(
        "buffer assignment needs a scheduled module with a flat call graph; "
        "run "
        "copy-insertion first");
  }
  Assigner assigner(module, options);
  XL_RETURN_IF_ERROR(assigner.Run());
  auto data = std::make_shared<Data>();
  const LeafTable& leaves = assigner.aliases().leaves();
  for (int64_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const HloInstruction* instruction = leaves.leaf(leaf).instruction;
    ++data->ranges.try_emplace(instruction, LeafTable::Range{leaf, 0})
          .first->second.count;
    data->slices.push_back(
        assigner.buffers()[assigner.aliases().BufferOfLeaf(leaf)].slice);
  }
  for (const PlannedBuffer& buffer : assigner.buffers()) {
    if (buffer.scratch) data->scratch[buffer.origin.instruction] = buffer.slice;
  }
  data->constants = assigner.constants();
  data->report = {.buffers = assigner.buffers(),
                  .arena_bytes = assigner.arena_bytes(),
                  .peak = assigner.peak()};
  return BufferAssignment(std::move(data));
}

absl::Span<const BufferSlice> BufferAssignment::slices(
    const HloInstruction& instruction) const {
  const auto found = data_->ranges.find(&instruction);
  if (found == data_->ranges.end()) return {};
  return absl::MakeConstSpan(data_->slices)
      .subspan(found->second.first, found->second.count);
}

BufferSlice BufferAssignment::scratch(const HloInstruction& instruction) const {
  const auto found = data_->scratch.find(&instruction);
  return found == data_->scratch.end() ? BufferSlice{} : found->second;
}

int64_t BufferAssignment::arena_bytes() const {
  return data_->report.arena_bytes;
}

const std::vector<Literal>& BufferAssignment::constants() const {
  return data_->constants;
}

std::string BufferAssignment::DescribePeak(int64_t count) const {
  return data_->report.LargestAtPeak(count);
}

std::string BufferAssignment::ToString() const {
  return data_->report.ToString();
}

namespace {

absl::StatusOr<std::string> PrintBufferAssignment(const HloModule& module) {
  XL_ASSIGN_OR_RETURN(const BufferAssignment buffers,
                      BufferAssignment::Run(module, {.donate = true}));
  return buffers.ToString();
}

}  // namespace

XLA_LITE_REGISTER_PRINTER("buffer-assignment",
                          "Where arrays live, after copy-insertion.",
                          PrintBufferAssignment);

}  // namespace xla_lite
