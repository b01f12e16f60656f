#include "cpu/compiler/code_generation.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "cpu/compiler/linker.h"
#include "cpu/compiler/machine.h"
#include "cpu/emitters/function_emitter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"
#include "xla_lite/codegen/llvm_memory.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/guarded.h"

namespace xla_lite::cpu {
namespace {

// What LLVM spends on any function, and on starting a module, in units of a
// body's cost.
constexpr int64_t kFunctionCost = 24;
constexpr int64_t kModuleCost = 40;

// A function to generate.
struct Job {
  std::string name;
  int64_t cost;
  std::function<absl::Status(llvm::Module&, const std::string& name)> emit;
};

int64_t CostOf(const KernelPlan& plan) {
  int64_t cost = 0;
  for (const Piece& piece : plan.pieces)
    cost += piece.body->Cost() * piece.unroll + 4 * std::ssize(piece.loops) +
            12 * std::ssize(piece.body->reductions);
  return cost;
}

int64_t CostOf(const Block& block) {
  int64_t cost = std::ssize(block);
  for (const Statement& statement : block) {
    if (const auto* kernel = std::get_if<InlineKernel>(&statement.what))
      cost += CostOf(*kernel->plan);
    if (const auto* loop = std::get_if<WhileLoop>(&statement.what))
      cost += CostOf(loop->condition) + CostOf(loop->body);
    if (const auto* choice = std::get_if<Branches>(&statement.what)) {
      for (const Block& branch : choice->branches) cost += CostOf(branch);
    }
  }
  return cost;
}

// The kernels, then the comparators, then the program's function if it has one.
std::vector<Job> JobsOf(const LoweredModule& lowered, const CpuTarget& target) {
  std::vector<Job> jobs;
  for (const KernelPlan& kernel : lowered.kernels) {
    jobs.push_back({"kernel_" + std::to_string(jobs.size()),
                    kFunctionCost + CostOf(kernel),
                    [&](llvm::Module& module, const std::string& name) {
                      return EmitKernelFunction(module, name, target, kernel);
                    }});
  }
  for (const HloComputation* comparator : lowered.comparators) {
    jobs.push_back(
        {"comparator_" + std::to_string(jobs.size()), kFunctionCost,
         [&target, comparator](llvm::Module& module, const std::string& name) {
           return EmitComparatorFunction(module, name, target, *comparator);
         }});
  }
  if (lowered.program.control_flow) {
    jobs.push_back({"program", kFunctionCost + CostOf(lowered.control_flow),
                    [&](llvm::Module& module, const std::string& name) {
                      return EmitProgramFunction(module, name, target,
                                                 lowered.control_flow);
                    }});
  }
  return jobs;
}

// Deals the jobs out evenly, in a way that does not depend on timing.
std::vector<std::vector<const Job*>> Deal(const std::vector<Job>& jobs,
                                          int64_t most_shares) {
  std::vector<const Job*> by_cost;
  int64_t total = 0;
  for (const Job& job : jobs) {
    by_cost.push_back(&job);
    total += job.cost;
  }
  std::ranges::stable_sort(by_cost, std::ranges::greater(), &Job::cost);
  std::vector<std::vector<const Job*>> shares(std::clamp<int64_t>(
      std::min(total / kModuleCost, std::ssize(jobs)), 1, most_shares));
  IntList loads(shares.size());
  for (const Job* job : by_cost) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += job->cost;
    shares[lightest - loads.begin()].push_back(job);
  }
  return shares;
}

// Builds a module of the jobs, and returns what `finish` makes of it.
template <typename Finish>
absl::StatusOr<std::string> Build(const std::vector<const Job*>& jobs,
                                  const CpuTarget& target, Finish finish) {
  XL_ASSIGN_OR_RETURN(Machine machine, Machine::Create(target));
  const AbandonedOnThrow<llvm::LLVMContext> context;
  context->setDiscardValueNames(true);
  const AbandonedOnThrow<llvm::Module> owned("program", *context);
  llvm::Module& module = *owned;
  machine.Configure(module);
  for (const Job* job : jobs) XL_RETURN_IF_ERROR(job->emit(module, job->name));
  // LLVM would abort on wrong IR.
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(module, &stream))
    return absl::InternalError("the cpu back end generated wrong LLVM IR: " +
                               problems);
  Machine::Optimize(module);
  return finish(machine, module);
}

template <typename Finish>
absl::StatusOr<std::string> BuildAll(const std::vector<Job>& jobs,
                                     const CpuTarget& target, Finish finish) {
  std::vector<const Job*> all;
  all.reserve(jobs.size());
  for (const Job& job : jobs) all.push_back(&job);
  return Build(all, target, finish);
}

llvm::Constant* AddConstant(llvm::Module& module, const Literal& array) {
  llvm::Constant* bytes = llvm::ConstantDataArray::getRaw(
      {reinterpret_cast<const char*>(array.data()),
       static_cast<size_t>(array.size_bytes())},
      array.size_bytes(), llvm::Type::getInt8Ty(module.getContext()));
  auto* global =
      new llvm::GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                               llvm::GlobalValue::PrivateLinkage, bytes);
  global->setAlignment(llvm::Align(Literal::kAlignment));
  return global;
}

}  // namespace

absl::StatusOr<Code> GenerateCode(const LoweredModule& lowered,
                                  const CpuTarget& target, ThreadPool& pool) {
  const std::vector<Job> jobs = JobsOf(lowered, target);
  if (jobs.empty()) return Code();
  const std::vector<std::vector<const Job*>> shares = Deal(jobs, pool.size());
  std::vector<absl::StatusOr<std::string>> results(shares.size());
  pool.ParallelFor(std::ssize(shares), [&](int64_t i, int) {
    results[i] = Guarded([&] {
      return Build(shares[i], target,
                   [](Machine& machine, llvm::Module& module) {
                     return machine.Generate(module, false);
                   });
    });
  });
  std::vector<std::string> objects;
  for (absl::StatusOr<std::string>& result : results) {
    XL_ASSIGN_OR_RETURN(objects.emplace_back(), std::move(result));
  }

  std::vector<std::string> names;
  names.reserve(jobs.size());
  for (const Job& job : jobs) names.push_back(job.name);
  return Link(objects, names);
}

absl::StatusOr<std::string> GenerateObjectFile(const LoweredModule& lowered,
                                               const CpuTarget& target,
                                               std::string_view symbol) {
  const std::vector<Job> jobs = JobsOf(lowered, target);
  return BuildAll(jobs, target, [&](Machine& machine, llvm::Module& module) {
    std::vector<llvm::Constant*> addresses;
    for (const Job& job : jobs) {
      llvm::Function* function = module.getFunction(job.name);
      function->setLinkage(llvm::GlobalValue::InternalLinkage);
      addresses.push_back(function);
    }
    for (const Literal& constant : lowered.constants)
      addresses.push_back(AddConstant(module, constant));
    auto* type = llvm::ArrayType::get(
        llvm::PointerType::get(module.getContext(), 0), addresses.size());
    new llvm::GlobalVariable(module, type, /*isConstant=*/true,
                             llvm::GlobalValue::ExternalLinkage,
                             llvm::ConstantArray::get(type, addresses), symbol);
    return machine.Generate(module, false);
  });
}

absl::StatusOr<std::string> ListCode(const LoweredModule& lowered,
                                     const CpuTarget& target, Listing listing) {
  return BuildAll(JobsOf(lowered, target), target,
                  [&](Machine& machine,
                      llvm::Module& module) -> absl::StatusOr<std::string> {
                    if (listing == Listing::kAssembly)
                      return machine.Generate(module, true);
                    std::string text;
                    llvm::raw_string_ostream(text) << module;
                    return text;
                  });
}

}  // namespace xla_lite::cpu
