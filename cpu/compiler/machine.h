#ifndef XLA_LITE_CPU_COMPILER_MACHINE_H_
#define XLA_LITE_CPU_COMPILER_MACHINE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cpu/emitters/kernel_plan.h"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace xla_lite::cpu {

// This CPU, used with vectors of `vector_bits`, or of its own width for 0. With
// narrower ones it is treated as a CPU that has no wider.
CpuTarget HostTarget(int vector_bits, bool fast_math);
// Any CPU with such vectors. Nothing in it depends on this one.
CpuTarget PortableTarget(int vector_bits, bool fast_math);

// Turns LLVM IR into a target's code. For one thread at a time.
class Machine {
 public:
  static absl::StatusOr<Machine> Create(const CpuTarget& target);
  Machine(Machine&&) noexcept;
  ~Machine();

  // Call it on a new module.
  void Configure(llvm::Module& module) const;
  // The emitters have vectorized and hoisted already, so this only tidies up.
  static void Optimize(llvm::Module& module);
  // The bytes of an object file, or assembly text.
  absl::StatusOr<std::string> Generate(llvm::Module& module, bool as_text);

 private:
  Machine(std::unique_ptr<llvm::TargetMachine> machine,
          std::string_view tuning);

  std::unique_ptr<llvm::TargetMachine> machine_;
  std::string_view tuning_;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_COMPILER_MACHINE_H_
