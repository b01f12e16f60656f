#ifndef XLA_LITE_IR_MODULE_H_
#define XLA_LITE_IR_MODULE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/computation.h"  // IWYU pragma: export

namespace xla_lite {

// What a module was read from, kept so that messages can quote it.
struct SourceFile {
  std::string name;
  std::string text;  // Empty for a proto.
};

// A program: computations, one of which is the entry.
//
//   HloModule module("double");
//   HloComputation* main = module.AddComputation("main");
//   Builder b(main);
//   HloInstruction* x = b.Parameter(Shape(PrimitiveType::kF32, {8}), "x");
//   main->set_root(b.Add(x, x));
//   module.set_entry(main);
//
// Several threads may read a module at once, but none while one changes it.
class HloModule {
 public:
  explicit HloModule(std::string name);
  HloModule(const HloModule&) = delete;
  HloModule& operator=(const HloModule&) = delete;
  ~HloModule();

  const std::string& name() const { return name_; }
  const AttributeMap& attributes() const { return attributes_; }
  AttributeMap& mutable_attributes() { return attributes_; }
  bool is_scheduled() const { return attributes_.Get(attr::kIsScheduled); }

  // Null for a module that was built in code.
  const std::shared_ptr<const SourceFile>& source() const { return source_; }
  void set_source(std::shared_ptr<const SourceFile> source) {
    source_ = std::move(source);
  }

  // Null until it is set.
  HloComputation* entry() const { return entry_; }
  void set_entry(HloComputation* entry) { entry_ = entry; }

  // Adds an empty computation. A name that is taken gets a `.N` suffix.
  HloComputation* AddComputation(std::string_view name);
  // Removes a computation that is not the entry and that nothing calls. The
  // object stays readable, with removed() true, until FreeRemoved.
  void RemoveComputation(HloComputation* computation);
  // Makes all callers of `old` call `replacement`, which also takes its place
  // as the entry, and removes `old`.
  void ReplaceComputation(HloComputation* old, HloComputation* replacement);
  // Removes the computations that the entry does not reach. Returns whether
  // there were any.
  bool RemoveUnreachableComputations();
  // Frees removed instructions and computations.
  void FreeRemoved();
  // The first edit that made no sense, or else empty: one that was given null
  // or a foreign instruction, and so was not made, or a removed instruction
  // that is still in use. The pass driver asks after each pass, before
  // FreeRemoved.
  std::string FindSlip() const;

  // A snapshot, in the order of addition.
  std::vector<HloComputation*> Computations() const;
  // A snapshot of all computations, each after those that it calls.
  std::vector<HloComputation*> PostOrder() const;
  // PostOrder() without the bodies of fusions.
  std::vector<HloComputation*> NonFusionPostOrder() const;
  // Null if there is none.
  HloComputation* FindComputation(std::string_view name) const;
  int64_t InstructionCount() const;
  // Instructions that are made from now on have larger ids.
  int64_t last_instruction_id() const { return next_instruction_id_ - 1; }

 private:
  friend class HloComputation;
  friend class HloInstruction;

  void NoteSlip(std::string slip) {
    if (slip_.empty()) slip_ = std::move(slip);
  }

  std::string name_;
  std::string slip_;
  AttributeMap attributes_;
  std::shared_ptr<const SourceFile> source_;
  HloComputation* entry_ = nullptr;
  std::vector<std::unique_ptr<HloComputation>> computations_;
  std::unique_ptr<NameTable> names_;
  int64_t next_instruction_id_ = 0;
  int64_t next_computation_id_ = 0;
};

}  // namespace xla_lite

#endif  // XLA_LITE_IR_MODULE_H_
