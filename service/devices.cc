#include "service/devices.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "stablehlo/shardy_in_hlo.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/spmd/sharding_propagation.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/passes/spmd/spmd_partitioner.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/runtime/communicator.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/lone_collectives.h"
#include "xla_lite/support/guarded.h"
#include "xla_lite/support/out_of_memory.h"
#include "xla_lite/support/thread.h"

namespace xla_lite {
namespace {

bool HasInstruction(const HloModule& module,
                    absl::FunctionRef<bool(const HloInstruction&)> test) {
  return std::ranges::any_of(
      module.Computations(), [&](const HloComputation* computation) {
        return std::ranges::any_of(
            computation->Instructions(),
            [&](const HloInstruction* op) { return test(*op); });
      });
}

bool Communicates(const HloInstruction& op) {
  return (IsCollective(op.opcode()) && !IsLoneCollective(op)) ||
         op.opcode() == HloOpcode::kSend || op.opcode() == HloOpcode::kRecv;
}

bool CrossesManual(const HloInstruction& op) {
  const std::string& target = op.Get(attr::kCustomCallTarget);
  return EntersManual(op) || LeavesManual(op) ||
         target == "xla.sdy.GlobalToLocalShape" ||
         target == "xla.sdy.LocalToGlobalShape";
}

// How many arrays of their own the devices have.
int64_t Copies(const Spread& spread) {
  return spread.replicas * (spread.is_partitioned ? 1 : spread.partitions);
}

Shape WholeShape(const Shape& shard, int64_t copies, const ArraySpread*& next) {
  if (!shard.IsTuple()) {
    const Shape& whole = next++->whole;
    return copies == 1 || !whole.IsArray()
               ? whole
               : Shape(whole.element_type(),
                       Join({copies}, whole.dimensions()));
  }
  std::vector<Shape> elements;
  for (const Shape& element : shard.tuple_shapes())
    elements.push_back(WholeShape(element, copies, next));
  return Shape::Tuple(std::move(elements));
}

class AllDevices : public Executable {
 public:
  AllDevices(const Shape& parameters, Shape result,
             std::shared_ptr<const Executable> one, Spread spread,
             std::shared_ptr<Network> network)
      : Executable({parameters.tuple_shapes().begin(),
                    parameters.tuple_shapes().end()},
                   std::move(result)),
        one_(std::move(one)),
        spread_(std::move(spread)),
        network_(std::move(network)),
        per_process_(spread_.replicas * spread_.partitions / network_->size()) {
    for (std::vector<ArraySpread>* arrays :
         {&spread_.parameters, &spread_.results})
      std::erase_if(*arrays, [](const ArraySpread& array) {
        return !array.whole.IsArray();
      });
  }

  int64_t temp_bytes() const override {
    return one_->temp_bytes() * per_process_;
  }

 private:
  // Calls `copy(offset in the whole, offset in the shard, bytes)` for each row.
  void ForEachRow(
      const ArraySpread& array, int64_t device,
      absl::FunctionRef<void(int64_t, int64_t, int64_t)> copy) const {
    const IntList& start = array.starts[device % spread_.partitions];
    IntList sizes = array.shard.dimensions();
    for (size_t d = 0; d < sizes.size(); ++d)
      sizes[d] = std::clamp<int64_t>(array.whole.dimensions()[d] - start[d], 0,
                                     sizes[d]);
    if (Product(sizes) == 0) return;
    const int64_t width = ByteWidth(array.whole.element_type()),
                  row = sizes.empty() ? 1 : std::exchange(sizes.back(), 1);
    const int64_t base =
        array.whole.ElementCount() *
        (spread_.is_partitioned ? device / spread_.partitions : device);
    const IntList whole_strides = RowMajorStrides(array.whole.dimensions()),
                  shard_strides = RowMajorStrides(array.shard.dimensions());
    IntList index(sizes.size());
    do {
      int64_t in_whole = base, in_shard = 0;
      for (size_t d = 0; d < index.size(); ++d) {
        in_whole += (start[d] + index[d]) * whole_strides[d];
        in_shard += index[d] * shard_strides[d];
      }
      copy(in_whole * width, in_shard * width, row * width);
    } while (NextIndex(sizes, index));
  }

  absl::Status RunDevice(int64_t device,
                         absl::Span<const void* const> arguments,
                         const RunContext& context,
                         std::vector<Literal>& results) const {
    std::vector<Literal> shards;
    std::vector<const void*> inputs;
    for (const ArraySpread& array : spread_.parameters) {
      XL_ASSIGN_OR_RETURN(shards.emplace_back(), Literal::Zeros(array.shard));
      std::byte* shard = shards.back().mutable_data();
      ForEachRow(array, device, [&](int64_t from, int64_t to, int64_t bytes) {
        std::memcpy(
            shard + to,
            static_cast<const std::byte*>(arguments[inputs.size()]) + from,
            bytes);
      });
      inputs.push_back(shard);
    }
    std::vector<void*> outputs;
    for (const ArraySpread& array : spread_.results) {
      XL_ASSIGN_OR_RETURN(results.emplace_back(), Literal::Zeros(array.shard));
      outputs.push_back(results.back().mutable_data());
    }
    return one_->RunOnBuffers(inputs, outputs, context);
  }

  // Every device sends its shards to the first of each process. That is a run
  // of its own, which starts only where all is well.
  absl::Status Collect(Network::Run& run, int64_t first,
                       std::vector<std::vector<Literal>>& shards,
                       absl::Span<void* const> results) const {
    const Communicator::Label label = {.description = "collecting the results"};
    std::vector<int32_t> firsts;
    for (int64_t rank = 0; rank < network_->size(); ++rank)
      firsts.push_back(static_cast<int32_t>(rank * per_process_));
    for (int64_t i = 0; i < per_process_; ++i) {
      std::vector<absl::Span<const std::byte>> pieces;
      for (const Literal& shard : shards[i])
        pieces.emplace_back(shard.data(), shard.size_bytes());
      XL_RETURN_IF_ERROR(
          run.communicator(first + i).Send(firsts, label, pieces));
    }
    std::vector<absl::Span<std::byte>> pieces;
    for (Literal& shard : shards[0])
      pieces.emplace_back(shard.mutable_data(), shard.size_bytes());
    // Of devices that hold the same part, the first has the last word.
    for (int64_t device = per_process_ * network_->size() - 1; device >= 0;
         --device) {
      XL_RETURN_IF_ERROR(run.communicator(first).Receive(
          static_cast<int32_t>(device), label, pieces));
      for (size_t i = 0; i < pieces.size(); ++i) {
        ForEachRow(spread_.results[i], device,
                   [&](int64_t to, int64_t from, int64_t bytes) {
                     std::memcpy(static_cast<std::byte*>(results[i]) + to,
                                 pieces[i].data() + from, bytes);
                   });
      }
    }
    return absl::OkStatus();
  }

  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext& given) const override {
    std::vector<int> ranks(per_process_ * network_->size());
    for (size_t device = 0; device < ranks.size(); ++device)
      ranks[device] = static_cast<int>(device / per_process_);
    const std::shared_ptr<Network::Run> run = network_->StartRun(ranks),
                                        collection = network_->StartRun(ranks);
    const int64_t first = network_->rank() * per_process_;
    std::vector<std::vector<Literal>> shards(per_process_);
    std::mutex mutex;
    absl::Status status;  // The first error, from which the others follow.
    const auto end = [&](int64_t device, const absl::Status& outcome) {
      const std::lock_guard lock(mutex);
      status.Update(outcome);
      run->End(device, outcome);
    };
    std::vector<Thread> threads;
    for (int64_t device = first; device < first + per_process_; ++device) {
      RunContext context = given;
      context.replica = device / spread_.partitions;
      context.partition = device % spread_.partitions;
      context.communicator = &run->communicator(device);
      context.profile = nullptr;
      if (const std::optional<Thread> thread =
              Thread::Start([&, device, context] {
                end(device, CatchOutOfMemory([&] {
                      return RunDevice(device, arguments, context,
                                       shards[device - first]);
                    }));
              })) {
        threads.push_back(*thread);
      } else {
        end(device, absl::ResourceExhaustedError(
                        "the system refuses the device a thread"));
      }
    }
    for (const Thread& thread : threads) thread.Join();
    if (status.ok()) status = Collect(*collection, first, shards, results);
    for (int64_t device = first; device < first + per_process_; ++device)
      collection->End(device, status);
    return status;
  }

  const std::shared_ptr<const Executable> one_;
  Spread spread_;
  const std::shared_ptr<Network> network_;
  const int64_t per_process_;
};

}  // namespace

bool NeedsSeveralDevices(const HloModule& module) {
  return DeviceCount(module) > 1 &&
         (IsPartitioned(module) ||
          HasInstruction(module, [](const HloInstruction& op) {
            return Communicates(op) ||
                   (CrossesManual(op) && op.operand_count() > 0 &&
                    !op.shape().Compatible(op.operand(0)->shape()));
          }));
}

absl::StatusOr<std::vector<std::string>> PrepareForDevices(
    HloModule& module, const DeviceOptions& options) {
  AttributeMap& attributes = module.mutable_attributes();
  XL_REQUIRE(options.replicas >= 0 && options.partitions >= 0,
             "the counts of replicas and partitions cannot be negative");
  XL_REQUIRE(
      !IsPartitioned(module) ||
          ((options.partitions == 0 ||
            options.partitions == attributes.Get(attr::kNumPartitions)) &&
           (options.replicas == 0 ||
            options.replicas == attributes.Get(attr::kReplicaCount))),
      "the module is already partitioned, with replica_count=",
      attributes.Get(attr::kReplicaCount),
      " and num_partitions=", attributes.Get(attr::kNumPartitions));
  if (options.replicas > 0)
    attributes.Set(attr::kReplicaCount, options.replicas);
  if (options.partitions > 0)
    attributes.Set(attr::kNumPartitions, options.partitions);
  std::vector<std::string> gathered;
  if (attributes.Get(attr::kNumPartitions) == 1 || IsPartitioned(module) ||
      !options.partition.value_or(HasInstruction(module, CrossesManual) ||
                                  !HasInstruction(module, Communicates)))
    return gathered;
  XL_RETURN_IF_ERROR(Guarded([&]() -> absl::Status {
    XL_RETURN_IF_ERROR(PrepareToCompile(module, {}));
    XL_RETURN_IF_ERROR(stablehlo::ReadShardyInHlo(module));
    XL_RETURN_IF_ERROR(PropagateShardings(module).status());
    return PartitionModule(module, {&gathered}).status();
  }));
  return gathered;
}

absl::StatusOr<std::shared_ptr<const Executable>> OnAllDevices(
    std::shared_ptr<const Executable> one, Spread spread,
    std::shared_ptr<Network> network) {
  XL_REQUIRE(one != nullptr && network != nullptr,
             "the executable or the network is null");
  const int64_t devices = spread.replicas * spread.partitions;
  XL_REQUIRE(devices > 0 && devices % network->size() == 0, "cannot deal ",
             devices, " devices evenly to ", network->size(), " processes");
  Shape shapes[] = {Shape::Tuple(one->parameter_shapes()), one->result_shape()};
  for (int i = 0; i < 2; ++i) {
    const std::vector<ArraySpread>& arrays =
        i == 0 ? spread.parameters : spread.results;
    XL_REQUIRE(std::ranges::equal(shapes[i].Leaves(), arrays,
                                  &Shape::Compatible, {}, &ArraySpread::shard),
               "the spread is not that of this executable");
    if (std::ranges::any_of(arrays, &ArraySpread::is_sum))
      return absl::UnimplementedError(
          "an unreduced argument or result has no whole array");
    const ArraySpread* next = arrays.data();
    shapes[i] = WholeShape(shapes[i], Copies(spread), next);
  }
  return std::make_shared<AllDevices>(shapes[0], shapes[1], std::move(one),
                                      std::move(spread), std::move(network));
}

}  // namespace xla_lite
