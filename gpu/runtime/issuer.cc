#include "gpu/runtime/issuer.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/memory_pool.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/device_memory.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite::gpu {
namespace {

// With fewer, a graph saves no time.
constexpr int64_t kMinGraphCommands = 3;
// A loop with more in all is not unrolled into its neighbours' graph.
constexpr int64_t kMaxUnrolledCommands = 512;

// How many calls of the device it makes, unless it needs the host or is too
// long.
std::optional<int64_t> LengthInGraph(const Command& command) {
  if (std::holds_alternative<Conditional>(command.action) ||
      std::holds_alternative<Call>(command.action))
    return std::nullopt;
  const auto* loop = std::get_if<While>(&command.action);
  if (loop == nullptr) return 1;
  if (!loop->trip_count || *loop->trip_count > kMaxUnrolledCommands)
    return std::nullopt;
  int64_t length = 0;
  for (const Command& inner : loop->body) {
    const std::optional<int64_t> more = LengthInGraph(inner);
    if (!more || (length += *more * *loop->trip_count) > kMaxUnrolledCommands)
      return std::nullopt;
  }
  return length;
}

class Issuer {
 public:
  Issuer(const LoadedProgram& loaded, const Addresses& addresses,
         const RunContext& context, Graphs& graphs, CommandTimes* times)
      : loaded_(loaded),
        addresses_(addresses),
        context_(context),
        graphs_(graphs),
        times_(times),
        device_(loaded.memory->device()),
        counters_(loaded.memory->counters()) {}

  absl::Status Issue(absl::Span<const Command> commands) {
    while (!commands.empty()) {
      size_t count = 0;
      int64_t length = 0;
      for (;
           count < commands.size() && times_ == nullptr && !is_within_stretch_;
           ++count) {
        const std::optional<int64_t> more = LengthInGraph(commands[count]);
        if (!more) break;
        length += *more;
      }
      count = std::max<size_t>(count, 1);
      XL_RETURN_IF_ERROR(length >= kMinGraphCommands
                             ? IssueStretch(commands.first(count))
                             : IssueEach(commands.first(count)));
      commands.remove_prefix(count);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status IssueStretch(absl::Span<const Command> commands) {
    const auto issue = [&] {
      is_within_stretch_ = true;
      const absl::Cleanup done = [&] { is_within_stretch_ = false; };
      return IssueEach(commands);
    };
    const auto [graph, is_new] = graphs_.try_emplace(commands.data());
    if (graph->second != nullptr) {
      for (const Command& command : commands)
        Count(command, /*with_bodies=*/true);
    } else if (!is_new) {
      XL_ASSIGN_OR_RETURN(graph->second, device_.Record(issue));
    }
    if (graph->second == nullptr) return issue();
    ++counters_.graph_launches;
    return graph->second->Launch();
  }

  absl::Status IssueEach(absl::Span<const Command> commands) {
    for (const Command& command : commands) {
      Count(command, /*with_bodies=*/false);
      const auto issue = [&] {
        return std::visit([this](const auto& action) { return Issue(action); },
                          command.action);
      };
      if (const std::string name = times_ != nullptr ? NameOf(command) : "";
          !name.empty()) {
        XL_ASSIGN_OR_RETURN(const double milliseconds, device_.Time(issue));
        (*times_)[name] += milliseconds;
      } else {
        XL_RETURN_IF_ERROR(issue());
      }
    }
    return absl::OkStatus();
  }

  // Empty for what holds other commands.
  std::string NameOf(const Command& command) const {
    if (const auto* launch = std::get_if<Launch>(&command.action))
      return loaded_.program.modules[launch->module]
          .kernels[launch->kernel]
          .name;
    if (const auto* g = std::get_if<Gemm>(&command.action))
      return absl::StrCat("cuBLAS ", g->batch, "x", g->m, "x", g->n, "x", g->k);
    if (std::holds_alternative<Convolution>(command.action)) return "cuDNN";
    return std::holds_alternative<Copy>(command.action) ||
                   std::holds_alternative<Fill>(command.action)
               ? "copies and fills"
               : "";
  }

  void Count(const Command& command, bool with_bodies, int64_t times = 1) {
    if (const auto* gemm = std::get_if<Gemm>(&command.action)) {
      counters_.library_calls += times;
      counters_.library_bytes +=
          times *
          (gemm->lhs.slice.size + gemm->rhs.slice.size + gemm->out.slice.size);
    } else if (const auto* loop = std::get_if<While>(&command.action)) {
      for (size_t i = 0; with_bodies && i < loop->body.size(); ++i)
        Count(loop->body[i], true, times * loop->trip_count.value_or(0));
    } else if (!std::holds_alternative<Conditional>(command.action) &&
               !std::holds_alternative<Call>(command.action)) {
      counters_.launches += times;
    }
  }

  DeviceSpan Resolve(const Slice& slice) const {
    if (slice.size == 0) return {};
    return {
        addresses_[static_cast<int>(slice.kind)][slice.index] + slice.offset,
        slice.size};
  }

  absl::Status Read(const Slice& slice, void* to) {
    counters_.bytes_to_host += slice.size;
    return slice.size == 0 ? absl::OkStatus()
                           : device_.CopyToHost(Resolve(slice), to);
  }

  absl::Status Issue(const Launch& launch) {
    absl::InlinedVector<DeviceSpan, 16> spans;
    for (const Slice& slice : launch.buffers) spans.push_back(Resolve(slice));
    return loaded_.modules[launch.module]->Launch(
        launch.kernel, launch.dimensions, spans, launch.scalars);
  }

  absl::Status Issue(const Copy& copy) {
    if (copy.to.size == 0 || copy.from == copy.to) return absl::OkStatus();
    return device_.CopyOnDevice(Resolve(copy.from), Resolve(copy.to));
  }

  absl::Status Issue(const Fill& fill) {
    return fill.to.size == 0 ? absl::OkStatus()
                             : device_.Fill(Resolve(fill.to), fill.byte);
  }

  // Read as column-major, a row-major matrix is its own transpose. So cuBLAS is
  // asked for out' = rhs' x lhs', and no data moves.
  absl::Status Issue(const Gemm& gemm) {
    return device_.Gemm({.transpose_a = gemm.rhs.transposed,
                         .transpose_b = gemm.lhs.transposed,
                         .m = gemm.n,
                         .n = gemm.m,
                         .k = gemm.k,
                         .alpha = gemm.alpha,
                         .a = Resolve(gemm.rhs.slice),
                         .lda = gemm.rhs.row_stride,
                         .stride_a = gemm.rhs.batch_stride,
                         .b = Resolve(gemm.lhs.slice),
                         .ldb = gemm.lhs.row_stride,
                         .stride_b = gemm.lhs.batch_stride,
                         .beta = gemm.beta,
                         .c = Resolve(gemm.out.slice),
                         .ldc = gemm.out.row_stride,
                         .stride_c = gemm.out.batch_stride,
                         .batch_count = gemm.batch,
                         .input_type = gemm.input_type,
                         .output_type = gemm.output_type,
                         .allow_tf32 = gemm.allow_tf32,
                         .bias = Resolve(gemm.bias),
                         .relu = gemm.relu});
  }

  absl::Status Issue(const Convolution& c) {
    XL_ASSIGN_OR_RETURN(const bool is_done,
                        device_.Convolve(c.geometry, Resolve(c.input),
                                         Resolve(c.kernel), Resolve(c.out)));
    return device_.Fill(Resolve(c.is_left), !is_done);
  }

  absl::Status Issue(const While& loop) {
    if (loop.trip_count) {
      for (int64_t i = 0; i < *loop.trip_count; ++i)
        XL_RETURN_IF_ERROR(Issue(loop.body));
      return absl::OkStatus();
    }
    while (true) {
      XL_RETURN_IF_ERROR(Issue(loop.condition));
      uint8_t again = 0;
      XL_RETURN_IF_ERROR(Read(loop.predicate, &again));
      if (again == 0) return absl::OkStatus();
      XL_RETURN_IF_ERROR(Issue(loop.body));
    }
  }

  absl::Status Issue(const Conditional& conditional) {
    const auto& [selector, branches] = conditional;
    uint32_t value = 0;
    XL_RETURN_IF_ERROR(Read(selector, &value));
    return Issue(branches[selector.size == 1
                              ? value == 0
                              : std::min<size_t>(value, branches.size() - 1)]);
  }

  absl::Status Issue(const Call& call) {
    const LoadedProgram::Target& target = loaded_.targets.at(call.target);
    std::vector<const void*> operands;
    std::vector<void*> results;
    const auto run = [&](const RunContext& context, void* stream) {
      return CallTarget(
          call.target, target.function,
          {call.operand_shapes, operands, call.result_shapes, results,
           call.backend_config, &context, nullptr, stream});
    };
    if (target.takes_device_memory) {
      for (const Slice& slice : call.operands)
        operands.push_back(AddressOf(Resolve(slice)));
      for (const Slice& slice : call.results)
        results.push_back(AddressOf(Resolve(slice)));
      RunContext context = context_;
      context.custom_calls = nullptr;  // Those take the host's memory.
      return device_.WithStream(
          [&](void* stream) { return run(context, stream); });
    }
    std::vector<Literal> copies;
    for (const Shape& shape : call.result_shapes) {
      XL_ASSIGN_OR_RETURN(copies.emplace_back(), Literal::Zeros(shape));
      results.push_back(copies.back().mutable_data());
    }
    for (const Slice& slice : call.operands) {
      void* copy = nullptr;
      if (const auto alias = std::ranges::find(call.results, slice);
          alias != call.results.end()) {
        copy = results[alias - call.results.begin()];
      } else {
        XL_ASSIGN_OR_RETURN(
            copies.emplace_back(),
            Literal::Zeros(call.operand_shapes[operands.size()]));
        copy = copies.back().mutable_data();
      }
      XL_RETURN_IF_ERROR(Read(slice, copy));
      operands.push_back(copy);
    }
    XL_RETURN_IF_ERROR(run(context_, nullptr));
    for (size_t i = 0; i < results.size(); ++i) {
      counters_.bytes_to_device += call.results[i].size;
      if (call.results[i].size > 0)
        XL_RETURN_IF_ERROR(
            device_.CopyToDevice(results[i], Resolve(call.results[i])));
    }
    return absl::OkStatus();
  }

  const LoadedProgram& loaded_;
  const Addresses& addresses_;
  const RunContext& context_;
  Graphs& graphs_;
  CommandTimes* const times_;
  Device& device_;
  DeviceCounters& counters_;
  bool is_within_stretch_ = false;
};

}  // namespace

absl::Status IssueCommands(const LoadedProgram& loaded,
                           const Addresses& addresses,
                           const RunContext& context, Graphs& graphs,
                           CommandTimes* times) {
  return Issuer(loaded, addresses, context, graphs, times)
      .Issue(loaded.program.commands);
}

}  // namespace xla_lite::gpu
