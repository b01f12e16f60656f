#include "cpu/emitters/function_emitter.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cpu/emitters/kernel_emitter.h"
#include "cpu/emitters/value_emitter.h"
#include "cpu/executable/entry_points.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IRBuilder.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {
namespace {

using llvm::Value;

// LLVM takes time with the square of how deep a function's loops nest.
constexpr int kMaxLoopDepth = 16;

// A new function, one of whose arguments is a table of pointers.
class FunctionBuilder {
 public:
  FunctionBuilder(llvm::Module& module, std::string_view name,
                  const CpuTarget& target, llvm::Type* result,
                  llvm::ArrayRef<llvm::Type*> arguments,
                  unsigned table_argument)
      : function_(llvm::Function::Create(
            llvm::FunctionType::get(result, arguments, false),
            llvm::Function::ExternalLinkage, name, module)),
        table_(function_->getArg(table_argument)),
        b_(module.getContext()) {
    function_->addFnAttr(llvm::Attribute::NoUnwind);
    // A frame of many spills must not step over the guard page.
    function_->addFnAttr("probe-stack", "inline-asm");
    function_->addFnAttr("prefer-vector-width",
                         std::to_string(target.vector_bits));
    b_.SetInsertPoint(NewBlock());
    llvm::BasicBlock* body = NewBlock();
    end_of_entry_ = b_.CreateBr(body);
    b_.SetInsertPoint(body);
  }

  llvm::IRBuilder<>& builder() { return b_; }
  Value* argument(unsigned i) const { return function_->getArg(i); }
  llvm::BasicBlock* NewBlock() {
    return llvm::BasicBlock::Create(b_.getContext(), "", function_);
  }

  // The table's entry, loaded once at the function's start.
  Value* Pointer(int64_t i) {
    Value*& pointer = pointers_[i];
    if (pointer == nullptr) {
      llvm::IRBuilder<> entry(end_of_entry_);
      llvm::LoadInst* load = entry.CreateLoad(
          b_.getPtrTy(), entry.CreateConstGEP1_64(b_.getPtrTy(), table_, i));
      load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                        llvm::MDNode::get(b_.getContext(), {}));
      pointer = load;
    }
    return pointer;
  }

 private:
  llvm::Function* function_;
  Value* table_;
  llvm::IRBuilder<> b_;
  llvm::Instruction* end_of_entry_;
  absl::flat_hash_map<int64_t, Value*> pointers_;
};

class ProgramEmitter {
 public:
  ProgramEmitter(FunctionBuilder& function, const CpuTarget& target)
      : function_(function), b_(function.builder()), target_(target) {}

  absl::Status Emit(const Block& block) {
    for (const Statement& statement : block) {
      XL_RETURN_IF_ERROR(std::visit(
          [&](const auto& what) { return Emit(what); }, statement.what));
    }
    return absl::OkStatus();
  }

 private:
  Value* At(Address address) {
    return b_.CreateConstGEP1_64(
        b_.getInt8Ty(), function_.Pointer(address.base), address.offset);
  }
  Value* IsTrue(Address address) {
    return b_.CreateIsNotNull(b_.CreateLoad(b_.getInt8Ty(), At(address)));
  }

  absl::Status Emit(const CallSteps& steps) {
    const llvm::FunctionCallee run_steps =
        b_.GetInsertBlock()->getModule()->getOrInsertFunction(
            kRunStepsName, b_.getInt8Ty(), b_.getPtrTy(), b_.getInt64Ty(),
            b_.getInt64Ty());
    Value* succeeded = b_.CreateCall(
        run_steps, {function_.argument(0), b_.getInt64(steps.first),
                    b_.getInt64(steps.count)});
    if (steps.may_fail) StopUnless(succeeded);
    return absl::OkStatus();
  }

  void StopUnless(Value* succeeded) {
    llvm::BasicBlock* stop = function_.NewBlock();
    llvm::BasicBlock* next = function_.NewBlock();
    b_.CreateCondBr(b_.CreateIsNotNull(succeeded), next, stop);
    llvm::IRBuilder<>(stop).CreateRet(
        stop->getParent()->getReturnType()->isVoidTy() ? nullptr
                                                       : b_.getInt8(0));
    b_.SetInsertPoint(next);
  }

  // In a function of its own, which returns whether it succeeded.
  absl::Status EmitApart(const WhileLoop& loop) {
    FunctionBuilder inner(*b_.GetInsertBlock()->getModule(), "loop", target_,
                          b_.getInt8Ty(), {b_.getPtrTy(), b_.getPtrTy()}, 1);
    llvm::Function* callee = inner.builder().GetInsertBlock()->getParent();
    callee->setLinkage(llvm::Function::PrivateLinkage);
    XL_RETURN_IF_ERROR(ProgramEmitter(inner, target_).Emit(loop));
    inner.builder().CreateRet(b_.getInt8(1));
    StopUnless(
        b_.CreateCall(callee, {function_.argument(0), function_.argument(1)}));
    return absl::OkStatus();
  }

  absl::Status Emit(const InlineKernel& kernel) {
    return EmitKernel(
        b_, target_, *kernel.plan,
        [&](int64_t i) { return At(kernel.buffers[i]); }, nullptr, nullptr);
  }

  absl::Status Emit(const InlineCopy& copy) {
    b_.CreateMemCpy(At(copy.to), llvm::Align(1), At(copy.from), llvm::Align(1),
                    copy.bytes);
    return absl::OkStatus();
  }

  absl::Status Emit(const WhileLoop& loop) {
    if (depth_ == kMaxLoopDepth) return EmitApart(loop);
    ++depth_;
    llvm::BasicBlock* condition = function_.NewBlock();
    b_.CreateBr(condition);
    b_.SetInsertPoint(condition);
    XL_RETURN_IF_ERROR(Emit(loop.condition));
    llvm::BasicBlock* body = function_.NewBlock();
    llvm::BasicBlock* done = function_.NewBlock();
    b_.CreateCondBr(IsTrue(loop.predicate), body, done);
    b_.SetInsertPoint(body);
    XL_RETURN_IF_ERROR(Emit(loop.body));
    b_.CreateBr(condition);
    --depth_;
    done->moveAfter(b_.GetInsertBlock());
    b_.SetInsertPoint(done);
    return absl::OkStatus();
  }

  absl::Status Emit(const Branches& choice) {
    Value* index = choice.is_predicate
                       ? b_.CreateZExt(b_.CreateNot(IsTrue(choice.selector)),
                                       b_.getInt32Ty())
                       : b_.CreateLoad(b_.getInt32Ty(), At(choice.selector));
    llvm::BasicBlock* done = function_.NewBlock();
    llvm::SwitchInst* jump = b_.CreateSwitch(index, done);
    for (size_t i = 0; i < choice.branches.size(); ++i) {
      llvm::BasicBlock* start = function_.NewBlock();
      if (i + 1 == choice.branches.size()) {
        jump->setDefaultDest(start);
      } else {
        jump->addCase(b_.getInt32(i), start);
      }
      b_.SetInsertPoint(start);
      XL_RETURN_IF_ERROR(Emit(choice.branches[i]));
      b_.CreateBr(done);
    }
    done->moveAfter(b_.GetInsertBlock());
    b_.SetInsertPoint(done);
    return absl::OkStatus();
  }

  FunctionBuilder& function_;
  llvm::IRBuilder<>& b_;
  const CpuTarget& target_;
  int depth_ = 0;
};

}  // namespace

absl::Status EmitKernelFunction(llvm::Module& module, std::string_view name,
                                const CpuTarget& target,
                                const KernelPlan& plan) {
  llvm::IRBuilder<> types(module.getContext());
  FunctionBuilder function(module, name, target, types.getVoidTy(),
                           {types.getPtrTy(), types.getInt64Ty(),
                            types.getInt64Ty(), types.getPtrTy()},
                           0);
  XL_RETURN_IF_ERROR(EmitKernel(
      function.builder(), target, plan,
      [&](int64_t i) {
        return i == kScratchBuffer ? function.argument(3) : function.Pointer(i);
      },
      function.argument(1), function.argument(2)));
  function.builder().CreateRetVoid();
  return absl::OkStatus();
}

absl::Status EmitProgramFunction(llvm::Module& module, std::string_view name,
                                 const CpuTarget& target,
                                 const Block& program) {
  llvm::IRBuilder<> types(module.getContext());
  FunctionBuilder function(module, name, target, types.getVoidTy(),
                           {types.getPtrTy(), types.getPtrTy()}, 1);
  XL_RETURN_IF_ERROR(ProgramEmitter(function, target).Emit(program));
  function.builder().CreateRetVoid();
  return absl::OkStatus();
}

absl::Status EmitComparatorFunction(llvm::Module& module, std::string_view name,
                                    const CpuTarget& target,
                                    const HloComputation& comparator) {
  llvm::IRBuilder<> types(module.getContext());
  FunctionBuilder function(module, name, target, types.getInt8Ty(),
                           {types.getPtrTy()}, 0);
  llvm::IRBuilder<>& b = function.builder();
  ElementEmitter elements(&b, ElementOptionsFor(target));
  std::vector<Value*> arguments;
  for (int64_t i = 0; i < comparator.parameter_count(); ++i) {
    const PrimitiveType type = comparator.parameter(i)->element_type();
    arguments.push_back(elements.FromStorage(
        type, b.CreateAlignedLoad(elements.StorageType(type, 1),
                                  function.Pointer(i), llvm::Align(1))));
  }
  XL_ASSIGN_OR_RETURN(const std::vector<Value*> result,
                      elements.Inline(comparator, arguments));
  b.GetInsertBlock()->getParent()->addRetAttr(llvm::Attribute::ZExt);
  b.CreateRet(b.CreateZExt(result[0], b.getInt8Ty()));
  return absl::OkStatus();
}

}  // namespace xla_lite::cpu
