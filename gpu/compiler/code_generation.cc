#include "gpu/compiler/code_generation.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gpu/emitters/kernel_builder.h"
#include "gpu/runtime/toolkit.h"
#include "llvm-c/Core.h"
#include "llvm-c/Error.h"
#include "llvm-c/Target.h"
#include "llvm-c/TargetMachine.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Pass.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar.h"
#include "xla_lite/codegen/llvm_memory.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

constexpr char kTriple[] = "nvptx64-nvidia-cuda";
// The first version of PTX that knows sm_90.
constexpr char kFeatures[] = "+ptx78";
// A block has 65,536 registers, and a thread at most 255.
constexpr int kThreadsWithAllRegisters = 256;

using Machine = std::unique_ptr<LLVMOpaqueTargetMachine,
                                decltype(&LLVMDisposeTargetMachine)>;

absl::Status LlvmError(const std::string& what, char* message) {
  const absl::Status status = absl::InternalError(what + ": " + message);
  LLVMDisposeMessage(message);
  return status;
}

absl::StatusOr<Machine> CreateMachine(const GpuTarget& device) {
  [[maybe_unused]] static const bool initialized = [] {
    MakeLlvmThrowWhenOutOfMemory();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    return true;
  }();
  LLVMTargetRef target = nullptr;
  char* message = nullptr;
  if (LLVMGetTargetFromTriple(kTriple, &target, &message) != 0)
    return LlvmError("LLVM cannot compile for GPUs", message);
  return Machine(
      LLVMCreateTargetMachine(
          target, kTriple, std::string(device.architecture).c_str(), kFeatures,
          LLVMCodeGenLevelLess, LLVMRelocDefault, LLVMCodeModelDefault),
      LLVMDisposeTargetMachine);
}

bool IsOnlyRead(const llvm::Value& pointer) {
  return llvm::all_of(pointer.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::LoadInst>(user) ||
           (llvm::isa<llvm::GetElementPtrInst>(user) && IsOnlyRead(*user));
  });
}

absl::Status EmitKernel(const PendingKernel& kernel, bool fast_math,
                        llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  std::vector<llvm::Type*> parameters(kernel.overlaps.size(),
                                      llvm::PointerType::get(context, 0));
  parameters.insert(parameters.end(), kernel.scalar_count,
                    llvm::Type::getInt64Ty(context));
  llvm::Function* function = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(context), parameters,
                              false),
      llvm::Function::ExternalLinkage, kernel.name, module);
  function->setCallingConv(llvm::CallingConv::PTX_Kernel);
  KernelBuilder builder(function, fast_math);
  kernel.source->emit(builder);
  // Told the size of a block, ptxas may spill to fit more blocks in. So it is
  // told only if the block could otherwise run out of registers.
  if (kernel.source->threads > kThreadsWithAllRegisters)
    function->addFnAttr("nvvm.reqntid", std::to_string(kernel.source->threads));
  for (unsigned i = 0; i < kernel.overlaps.size(); ++i) {
    // Such a buffer is read through the cache for data that does not change.
    if (kernel.overlaps[i] || !IsOnlyRead(*function->getArg(i))) continue;
    function->addParamAttr(i, llvm::Attribute::NoAlias);
    function->addParamAttr(i, llvm::Attribute::ReadOnly);
  }
  return builder.status();
}

// The only functions that kernels declare are libm's, for the rare arguments
// that inline math leaves to it. Libdevice has each under a prefixed name.
absl::Status LinkLibdevice(llvm::Module& module) {
  std::vector<std::string> wanted;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() || function.isIntrinsic()) continue;
    function.setName(wanted.emplace_back("__nv_" + function.getName().str()));
  }
  if (wanted.empty()) return absl::OkStatus();
  XL_ASSIGN_OR_RETURN(const std::string path, FindLibdevice());
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return absl::NotFoundError("cannot read " + path + ": " +
                               file.getError().message());
  auto library =
      llvm::getOwningLazyBitcodeModule(std::move(*file), module.getContext());
  if (!library)
    return absl::InvalidArgumentError("cannot read " + path + ": " +
                                      llvm::toString(library.takeError()));
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(*library),
                                llvm::Linker::LinkOnlyNeeded))
    return absl::InternalError("cannot link " + path);

  for (llvm::GlobalVariable& table : module.globals())
    table.setLinkage(llvm::GlobalValue::InternalLinkage);
  for (llvm::Function& function : module) {
    const bool is_wanted = llvm::is_contained(wanted, function.getName());
    if (is_wanted && function.isDeclaration())
      return absl::NotFoundError(path + " has no " + function.getName().str());
    if (function.isDeclaration() ||
        function.getCallingConv() == llvm::CallingConv::PTX_Kernel)
      continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    // Rare paths stay out of line, and all else is inlined.
    const bool is_rare =
        is_wanted || function.hasFnAttribute(llvm::Attribute::NoInline);
    function.removeFnAttr(llvm::Attribute::AlwaysInline);
    function.addFnAttr(is_rare ? llvm::Attribute::NoInline
                               : llvm::Attribute::AlwaysInline);
  }
  return absl::OkStatus();
}

// Libdevice asks how it is being compiled. All answers but the architecture are
// 0: subnormals, for one, are kept.
void AnswerLibdevice(llvm::Module& module, const GpuTarget& device) {
  llvm::Function* question = module.getFunction("__nvvm_reflect");
  if (question == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(question->users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr) continue;
    llvm::StringRef name;
    llvm::getConstantStringInfo(call->getArgOperand(0), name);
    call->replaceAllUsesWith(llvm::ConstantInt::get(
        call->getType(),
        name == "__CUDA_ARCH" ? device.compute_capability * 10 : 0));
    call->eraseFromParent();
  }
}

// The emitters vectorize, unroll and hoist, and ptxas optimizes again. To name
// the passes in text would link all of LLVM's, which adds 14 MB.
void Optimize(llvm::Module& module, const Machine& machine) {
  llvm::legacy::PassManager passes;
  LLVMAddAnalysisPasses(machine.get(), llvm::wrap(&passes));
  passes.add(llvm::createAlwaysInlinerLegacyPass());
  passes.add(llvm::createSROAPass());
  passes.add(llvm::createInstSimplifyLegacyPass());
  passes.add(llvm::createCFGSimplificationPass());
  passes.add(llvm::createEarlyCSEPass());
  passes.add(llvm::createDeadCodeEliminationPass());
  passes.add(llvm::createGlobalDCEPass());
  passes.run(module);
}

absl::StatusOr<std::string> WritePtx(llvm::Module& module,
                                     const Machine& machine) {
  char* message = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), llvm::wrap(&module),
                                          LLVMAssemblyFile, &message,
                                          &buffer) != 0)
    return LlvmError("LLVM cannot write PTX", message);
  return std::unique_ptr<llvm::MemoryBuffer>(llvm::unwrap(buffer))
      ->getBuffer()
      .str();
}

}  // namespace

absl::StatusOr<Module> GenerateModule(const std::vector<PendingKernel>& kernels,
                                      const GpuTarget& device, bool fast_math,
                                      std::string* listing) {
  XL_ASSIGN_OR_RETURN(const Machine machine, CreateMachine(device));
  const AbandonedOnThrow<llvm::LLVMContext> context;
  context->setDiscardValueNames(true);
  const AbandonedOnThrow<llvm::Module> owned("kernels", *context);
  llvm::Module& module = *owned;
  module.setTargetTriple(llvm::Triple(kTriple));
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine.get());
  LLVMSetModuleDataLayout(llvm::wrap(&module), layout);
  LLVMDisposeTargetData(layout);

  Module result;
  for (const PendingKernel& kernel : kernels) {
    XL_RETURN_IF_ERROR(EmitKernel(kernel, fast_math, module));
    result.kernels.push_back({kernel.name});
  }
  // LLVM would abort on wrong IR.
  std::string problems;
  if (llvm::raw_string_ostream stream(problems);
      llvm::verifyModule(module, &stream))
    return absl::InternalError("the gpu back end generated wrong LLVM IR: " +
                               problems);
  XL_RETURN_IF_ERROR(LinkLibdevice(module));
  AnswerLibdevice(module, device);
  Optimize(module, machine);
  if (listing != nullptr) llvm::raw_string_ostream(*listing) << module;
  llvm::raw_string_ostream bitcode(result.bitcode);
  llvm::WriteBitcodeToFile(module, bitcode);
  XL_ASSIGN_OR_RETURN(result.ptx, WritePtx(module, machine));
  return result;
}

}  // namespace xla_lite::gpu
