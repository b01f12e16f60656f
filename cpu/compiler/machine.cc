#include "cpu/compiler/machine.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "xla_lite/codegen/llvm_memory.h"
#include "xla_lite/target/cpu_features.h"

namespace xla_lite::cpu {
namespace {

int64_t HostCacheBytes() {
  static const int64_t bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
  // Some CPUs report the sum of caches that no one core can reach.
  return bytes > 0 ? std::min<int64_t>(bytes, 32 << 20)
                   : CpuTarget().cache_bytes;
}

// LLVM's code generator without the passes that cost time and find nothing in
// our kernels. Strength reduction alone takes a third of it, and the emitters
// already form addresses from a hoisted base, one index and a constant.
class CodeGenerationPasses final : public llvm::legacy::PassManager {
 public:
  void add(llvm::Pass* pass) override {
    constexpr std::string_view kLeftOut[] = {
        "canon-freeze",        "consthoist",
        "expand-memcmp",       "loop-reduce",
        "loop-term-fold",      "machine-sink",
        "mergeicmps",          "partially-inline-libcalls",
        "replace-with-veclib", "select-optimize",
        "shrink-wrap",         "x86-partial-reduction"};
    const llvm::PassInfo* info =
        llvm::PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
    if (info != nullptr &&
        std::ranges::count(kLeftOut,
                           std::string_view(info->getPassArgument())) > 0) {
      delete pass;
      return;
    }
    PassManager::add(pass);
  }
};

}  // namespace

CpuTarget PortableTarget(int vector_bits, bool fast_math) {
  return {.features = CpuFeatures::WithVectorsOf(vector_bits),
          .vector_bits = vector_bits,
          .fast_math = fast_math,
          .prefers_lapack = false};
}

CpuTarget HostTarget(int vector_bits, bool fast_math) {
  static const std::string_view name = llvm::sys::getHostCPUName();
  const CpuFeatures host = CpuFeatures::OfHost();
  if (vector_bits == 0) vector_bits = host.vector_bits();
  return {vector_bits < host.vector_bits()
              ? CpuFeatures::WithVectorsOf(vector_bits)
              : host,
          vector_bits, fast_math, name, HostCacheBytes()};
}

Machine::Machine(std::unique_ptr<llvm::TargetMachine> machine,
                 std::string_view tuning)
    : machine_(std::move(machine)), tuning_(tuning) {}
Machine::Machine(Machine&&) noexcept = default;
Machine::~Machine() = default;

absl::StatusOr<Machine> Machine::Create(const CpuTarget& target) {
  static const llvm::Triple* const triple = [] {
    MakeLlvmThrowWhenOutOfMemory();
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    return new llvm::Triple(llvm::sys::getProcessTriple());
  }();
  std::string error;
  const llvm::Target* llvm_target =
      llvm::TargetRegistry::lookupTarget(*triple, error);
  if (llvm_target == nullptr)
    return absl::UnimplementedError("LLVM cannot compile for this CPU: " +
                                    error);
#ifdef XL_AVX512_ON_AVX2
  constexpr std::string_view kFeatures = "-avx512f";
#else
  constexpr std::string_view kFeatures;
#endif
  return Machine(
      std::unique_ptr<llvm::TargetMachine>(llvm_target->createTargetMachine(
          *triple, target.features.model(), kFeatures, llvm::TargetOptions(),
          llvm::Reloc::PIC_, llvm::CodeModel::Small,
          llvm::CodeGenOptLevel::Less)),
      target.tuning);
}

void Machine::Configure(llvm::Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
}

void Machine::Optimize(llvm::Module& module) {
  const AbandonedOnThrow<llvm::legacy::FunctionPassManager> passes(&module);
  passes->add(llvm::createEarlyCSEPass());
  passes->doInitialization();
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
      llvm::MergeBlockIntoPredecessor(&block);
    std::vector<llvm::AllocaInst*> slots;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
      auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (slot != nullptr && llvm::isAllocaPromotable(slot))
        slots.push_back(slot);
    }
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(slots, dominators);
    passes->run(function);
  }
  passes->doFinalization();
}

absl::StatusOr<std::string> Machine::Generate(llvm::Module& module,
                                              bool as_text) {
  for (llvm::Function& function : module)
    function.addFnAttr("tune-cpu", tuning_);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  const AbandonedOnThrow<CodeGenerationPasses> passes;
  if (machine_->addPassesToEmitFile(*passes, stream, nullptr,
                                    as_text
                                        ? llvm::CodeGenFileType::AssemblyFile
                                        : llvm::CodeGenFileType::ObjectFile)) {
    return absl::InternalError("LLVM cannot write code for this CPU");
  }
  passes->run(module);
  return std::string(bytes.str());
}

}  // namespace xla_lite::cpu
