#include "xla_lite/proto/module_proto.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/comparison_order.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/ir/text_syntax.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/proto/annotation_codec.h"
#include "xla_lite/proto/attribute_codec.h"
#include "xla_lite/proto/codec.h"
#include "xla_lite/proto/schema.h"
#include "xla_lite/proto/text_format.h"
#include "xla_lite/proto/unknown_fields.h"
#include "xla_lite/proto/value_codec.h"
#include "xla_lite/support/float_mode.h"
#include "xla_lite/support/limits.h"
#include "xla_lite/support/text_encoding.h"

namespace xla_lite {

namespace {

void TransferInstructionAttributes(Codec codec, HloOpcode opcode,
                                   AttributeMap& attributes) {
  // What text has in the place of operands.
  static constexpr AttributeSpec kNumber[] = {
      {attr::kParameterNumber, Presence::kRequired}};
  static constexpr AttributeSpec kValue[] = {
      {attr::kLiteral, Presence::kOptional}};
  if (opcode == HloOpcode::kParameter)
    TransferAttributes(codec, kNumber, attributes, opcode);
  if (opcode == HloOpcode::kConstant)
    TransferAttributes(codec, kValue, attributes, opcode);
  TransferAttributes(codec, GetOpcodeInfo(opcode).attributes, attributes,
                     opcode);
  TransferAttributes(codec, CommonAttributes(), attributes, opcode);
}

ComparisonType DefaultComparisonType(PrimitiveType type) {
  if (IsSignedInteger(type)) return ComparisonType::kSigned;
  return IsFloat(type) || IsComplex(type) ? ComparisonType::kFloat
                                          : ComparisonType::kUnsigned;
}

// Cuts the slice sizes of an in-place collective-permute into equal numbers of
// slices for each array of its input.
std::vector<IntList> SplitSliceSizes(const IntList& joined,
                                     const Shape& input) {
  const std::vector<Shape> arrays = input.Leaves();
  int64_t ranks = 0;
  for (const Shape& array : arrays) ranks += array.rank();
  if (ranks == 0 || std::ssize(joined) % ranks != 0) return {joined};
  std::vector<IntList> slices;
  auto next = joined.begin();
  for (const Shape& array : arrays) {
    for (int64_t i = 0; i < std::ssize(joined) / ranks && array.rank() > 0;
         ++i, next += array.rank()) {
      slices.emplace_back(next, next + array.rank());
    }
  }
  return slices;
}

class ModuleReader {
 public:
  explicit ModuleReader(Codec proto)
      : proto_(proto), module_(std::make_unique<HloModule>(NameOf(proto))) {}

  // What was being read when the codec failed, if it is part of the module.
  const std::string& place() const { return place_; }

  std::unique_ptr<HloModule> Read() {
    AttributeMap& attributes = module_->mutable_attributes();
    TransferAttributes(proto_, ModuleAttributes(), attributes);
    if (proto_.Has("stack_frame_index")) {
      StackFrameTables tables;
      Transfer(proto_.Child("stack_frame_index"), tables);
      attributes.Set(attr::kStackFrames, std::move(tables));
    }
    for (int i = 0; i < proto_.Size("schedule.sequences"); ++i) {
      const Codec entry = proto_.Element("schedule.sequences", i);
      sequences_[entry.Load<int64_t>("key")] =
          entry.Load<IntList>("value.instruction_ids");
    }
    for (int i = 0; i < proto_.Size("computations") && proto_.ok(); ++i) {
      ReadComputation(proto_.Element("computations", i));
    }
    if (!proto_.ok()) return nullptr;
    place_.clear();
    module_->set_entry(Find(computations_,
                            proto_.Load<int64_t>("entry_computation_id"),
                            "the entry computation"));
    return std::move(module_);
  }

 private:
  static std::string NameOf(Codec codec) {
    return SanitizeName(codec.Load<std::string>("name"));
  }

  // Newer XLA puts the computation's id in the high half, but not everywhere.
  static int64_t LocalId(int64_t id) { return id & 0xffffffff; }

  template <typename T>
  T* Find(const absl::flat_hash_map<int64_t, T*>& known, int64_t id,
          std::string_view what) const {
    if (const auto it = known.find(id); it != known.end()) return it->second;
    proto_.Fail(absl::StrCat("the id of ", what, ", ", id,
                             ", is not defined before its use"));
    return nullptr;
  }

  std::vector<HloInstruction*> FindInstructions(const IntList& ids,
                                                std::string_view what) const {
    std::vector<HloInstruction*> found;
    found.reserve(ids.size());
    for (const int64_t id : ids)
      found.push_back(Find(instructions_, LocalId(id), what));
    return found;
  }

  void ReadComputation(Codec codec) {
    HloComputation* computation = module_->AddComputation(NameOf(codec));
    instructions_.clear();
    for (int i = 0; i < codec.Size("instructions"); ++i) {
      const Codec instruction = codec.Element("instructions", i);
      ReadInstruction(instruction, *computation);
      if (codec.ok()) continue;
      place_ = absl::StrCat("instruction '", NameOf(instruction),
                            "' of computation '", computation->name(), "': ");
      return;
    }
    place_ = absl::StrCat("computation '", computation->name(), "': ");
    TransferAttributes(codec, ComputationAttributes(),
                       computation->mutable_attributes());
    computation->set_root(Find(
        instructions_, LocalId(codec.Load<int64_t>("root_id")), "the root"));
    for (int64_t i = 0; i < computation->parameter_count(); ++i) {
      if (computation->parameter(i)->Get(attr::kParameterNumber) != i) {
        return codec.Fail(
            "its parameters are not numbered from 0 without gaps");
      }
    }
    const auto id = codec.Load<int64_t>("id");
    if (!computations_.emplace(id, computation).second)
      codec.Fail("its id is not unique");
    if (const auto it = sequences_.find(id); it != sequences_.end())
      ApplySchedule(it->second, *computation);
  }

  void ApplySchedule(const IntList& ids, HloComputation& computation) const {
    const std::vector<HloInstruction*> order =
        FindInstructions(ids, "a scheduled instruction");
    if (!proto_.ok()) return;
    std::vector<HloInstruction*> sorted = order;
    std::ranges::sort(sorted, {}, &HloInstruction::id);
    if (sorted != computation.Instructions())
      return proto_.Fail("its schedule does not list each instruction once");
    computation.SetOrder(order);
  }

  std::vector<HloComputation*> ReadCallees(Codec codec, const OpcodeInfo& info,
                                           InstructionSpan operands) const {
    std::vector<HloComputation*> called;
    // Older XLA repeats the computation of an async-start on its later steps.
    if (info.callees == Callees::kNone) return called;
    for (const int64_t id : codec.Load<IntList>("called_computation_ids")) {
      called.push_back(Find(computations_, id, "a called computation"));
    }
    const size_t needed =
        info.callees == Callees::kBranches
            ? operands.size() - 1
            : KeysOfCallees(info.callees, false).singles.size();
    if (info.callees != Callees::kAny && called.size() != needed) {
      codec.Fail(absl::StrCat("it must call ", needed,
                              " computations, but calls ", called.size()));
    }
    return called;
  }

  static AttributeMap ReadAttributes(Codec codec, HloOpcode opcode,
                                     const Shape& shape,
                                     InstructionSpan operands) {
    AttributeMap attributes;
    TransferInstructionAttributes(codec, opcode, attributes);
    std::string config;
    codec.Payload("backend_config_payload", config);
    if (!config.empty())
      attributes.Set(attr::kBackendConfig, std::move(config));
    if (FrontendAttributes unknown = LoadUnknownFields(codec); !unknown.empty())
      attributes.Set(attr::kUnknownFields, std::move(unknown));
    if (opcode == HloOpcode::kCompare) {
      const PrimitiveType type = operands[0]->element_type();
      if (attributes.Get(attr::kComparisonType) == DefaultComparisonType(type))
        attributes.Erase(attr::kComparisonType);
      codec.Check(FoldComparisonOrder(attributes, type));
    }
    if (attributes.Has(attr::kPermuteSliceSizes)) {
      attributes.Set(
          attr::kPermuteSliceSizes,
          SplitSliceSizes(attributes.Get(attr::kPermuteSliceSizes)[0],
                          operands[0]->shape()));
    }
    if (opcode == HloOpcode::kConstant && attributes.Has(attr::kLiteral)) {
      const Shape& actual = attributes.Get(attr::kLiteral).shape();
      if (!actual.Compatible(shape)) {
        codec.Fail(absl::StrCat("it is ", shape.ToString(false),
                                ", but its literal is ",
                                actual.ToString(false)));
      }
      if (codec.Load<bool>("first_element_only")) {
        attributes.Set(attr::kFirstElementOnly, attributes.Get(attr::kLiteral));
        attributes.Erase(attr::kLiteral);
      }
    }
    return attributes;
  }

  void ReadInstruction(Codec codec, HloComputation& computation) {
    const auto opcode_name = codec.Load<std::string>("opcode");
    const std::optional<HloOpcode> opcode = OpcodeFromName(opcode_name);
    if (!opcode)
      return codec.Fail(
          absl::StrCat("unknown opcode '", absl::CEscape(opcode_name), "'"));
    const OpcodeInfo& info = GetOpcodeInfo(*opcode);
    Shape shape;
    Transfer(codec.Child("shape"), shape);
    const std::vector<HloInstruction*> operands =
        FindInstructions(codec.Load<IntList>("operand_ids"), "an operand");
    if (!info.arity.Allows(std::ssize(operands))) {
      codec.Fail(absl::StrCat(info.name, " takes ", info.arity.ToString(),
                              ", but has ", operands.size()));
    }
    if (!codec.ok()) return;
    const std::vector<HloComputation*> called =
        ReadCallees(codec, info, operands);
    const std::vector<HloInstruction*> predecessors =
        FindInstructions(codec.Load<IntList>("control_predecessor_ids"),
                         "a control predecessor");
    AttributeMap attributes = ReadAttributes(codec, *opcode, shape, operands);
    if (!codec.ok()) return;
    HloInstruction* instruction = computation.AddInstruction(
        *opcode, std::move(shape), operands, std::move(attributes), called,
        NameOf(codec));
    for (HloInstruction* predecessor : predecessors)
      instruction->AddControlPredecessor(predecessor);
    if (!instructions_.emplace(LocalId(codec.Load<int64_t>("id")), instruction)
             .second)
      codec.Fail("its id is not unique");
  }

  Codec proto_;
  std::unique_ptr<HloModule> module_;
  std::string place_;
  // By the proto's ids.
  absl::flat_hash_map<int64_t, IntList> sequences_;
  absl::flat_hash_map<int64_t, HloComputation*> computations_;
  absl::flat_hash_map<int64_t, HloInstruction*>
      instructions_;  // Of one computation.
};

class ModuleWriter {
 public:
  ModuleWriter(const HloModule& module, Codec proto)
      : module_(module), proto_(proto) {}

  void Write() {
    const HloComputation& entry = *module_.entry();
    proto_.Store("name", module_.name());
    proto_.Store("entry_computation_name", entry.name());
    AttributeMap attributes = module_.attributes();
    if (!attributes.Has(attr::kEntryComputationLayout))
      attributes.Set(attr::kEntryComputationLayout, SignatureOf(entry));
    TransferAttributes(proto_, ModuleAttributes(), attributes);
    StoreParameterNames(proto_.Child("host_program_shape"),
                        attributes.Get(attr::kEntryComputationLayout));
    if (attributes.Has(attr::kStackFrames)) {
      StackFrameTables tables = attributes.Get(attr::kStackFrames);
      Transfer(proto_.Child("stack_frame_index"), tables);
    }
    const std::vector<HloComputation*> order = module_.PostOrder();
    for (const HloComputation* computation : order) {
      for (const HloInstruction* instruction : computation->Instructions())
        uses_of_name_[instruction->name()] = 0;
    }
    for (const HloComputation* computation : order)
      WriteComputation(*computation);
    proto_.Store("entry_computation_id", computation_ids_[entry.id()]);
  }

 private:
  static ProgramShape SignatureOf(const HloComputation& computation) {
    ProgramShape signature{.result = computation.root()->shape()};
    for (const HloInstruction* parameter : computation.parameters())
      signature.parameters.push_back(parameter->shape());
    return signature;
  }

  static void StoreParameterNames(Codec codec, const ProgramShape& signature) {
    std::vector<std::string> names(signature.parameters.size());
    for (size_t i = 0; i < names.size(); ++i) names[i] = absl::StrCat("p", i);
    codec.Field("parameter_names", names);
  }

  static Codec Append(Codec codec, std::string_view path) {
    return codec.Element(path, codec.Size(path));
  }

  template <typename T>
  static IntList IdsOf(const std::vector<T*>& items,
                       absl::flat_hash_map<int64_t, int64_t>& ids) {
    IntList result;
    result.reserve(items.size());
    for (const T* item : items) result.push_back(ids[item->id()]);
    return result;
  }

  // No suffixed name is another's: `name` is all before the last dot.
  std::string UniqueName(const std::string& name) {
    int64_t& uses = uses_of_name_[name];
    if (uses++ == 0) return name;
    while (uses_of_name_.contains(absl::StrCat(name, ".", uses - 1))) ++uses;
    return absl::StrCat(name, ".", uses - 1);
  }

  void WriteComputation(const HloComputation& computation) {
    const Codec codec = Append(proto_, "computations");
    const int64_t id = std::ssize(computation_ids_) + 1;
    computation_ids_[computation.id()] = id;
    for (const HloInstruction* instruction : computation.PostOrder()) {
      WriteInstruction(Append(codec, "instructions"), *instruction);
    }
    codec.Store("name", computation.name());
    codec.Store("id", id);
    codec.Store("root_id", instruction_ids_[computation.root()->id()]);
    codec.Store("is_fusion_computation", computation.IsFusionBody());
    ProgramShape signature = SignatureOf(computation);
    Transfer(codec.Child("program_shape"), signature);
    StoreParameterNames(codec.Child("program_shape"), signature);
    AttributeMap attributes = computation.attributes();
    TransferAttributes(codec, ComputationAttributes(), attributes);
    if (module_.is_scheduled() && !computation.IsFusionBody()) {
      const Codec sequence = Append(proto_, "schedule.sequences");
      sequence.Store("key", id);
      sequence.Store("value.instruction_ids",
                     IdsOf(computation.Instructions(), instruction_ids_));
    }
  }

  void WriteInstruction(Codec codec, const HloInstruction& instruction) {
    const int64_t id = std::ssize(instruction_ids_) + 1;
    instruction_ids_[instruction.id()] = id;
    codec.Store("name", UniqueName(instruction.name()));
    codec.Store("opcode", std::string(OpcodeName(instruction.opcode())));
    codec.Store("id", id);
    Shape shape = instruction.shape();
    Transfer(codec.Child("shape"), shape);
    codec.Store("operand_ids", IdsOf(instruction.operands(), instruction_ids_));
    codec.Store("control_predecessor_ids",
                IdsOf(instruction.control_predecessors(), instruction_ids_));
    codec.Store("called_computation_ids",
                IdsOf(instruction.called_computations(), computation_ids_));
    AttributeMap attributes = SpellComparisonOrder(instruction.attributes());
    if (attributes.Has(attr::kFirstElementOnly)) {
      attributes.Set(attr::kLiteral, attributes.Get(attr::kFirstElementOnly));
      codec.Store("first_element_only", true);
    }
    if (instruction.opcode() == HloOpcode::kOutfeed &&
        !attributes.Has(attr::kOutfeedShape)) {
      attributes.Set(attr::kOutfeedShape, instruction.operand(0)->shape());
    }
    // XLA wants a constant and its literal to agree on the layout.
    if (instruction.opcode() == HloOpcode::kConstant &&
        attributes.Has(attr::kLiteral)) {
      attributes.Set(attr::kLiteral,
                     WithLayoutsOf(attributes.Get(attr::kLiteral), shape));
    }
    TransferInstructionAttributes(codec, instruction.opcode(), attributes);
    StoreUnknownFields(codec, attributes.Get(attr::kUnknownFields));
  }

  static Literal WithLayoutsOf(const Literal& literal, const Shape& shape) {
    if (!literal.shape().Compatible(shape)) return literal;
    if (!shape.IsTuple()) return literal.Reinterpret(shape);
    std::vector<Literal> elements;
    elements.reserve(shape.tuple_size());
    for (int64_t i = 0; i < shape.tuple_size(); ++i)
      elements.push_back(
          WithLayoutsOf(literal.tuple_elements()[i], shape.tuple_shape(i)));
    return Literal::Tuple(std::move(elements));
  }

  const HloModule& module_;
  Codec proto_;
  // From our ids to the proto's, which depend only on the order of the text.
  absl::flat_hash_map<int64_t, int64_t> computation_ids_;
  absl::flat_hash_map<int64_t, int64_t> instruction_ids_;
  absl::flat_hash_map<std::string_view, int64_t> uses_of_name_;
};

constexpr std::string_view kModuleType = "xla_lite.HloModuleProto";

// Field 1 is the module in an HloProto, and the name in an HloModuleProto.
std::unique_ptr<ProtoDocument> ParseEitherMessage(std::string_view bytes) {
  auto document =
      std::make_unique<ProtoDocument>(HloSchema(), "xla_lite.HloProto");
  if (document->Parse(bytes) &&
      document->root().Has("hlo_module.computations")) {
    document->Descend("hlo_module");
    return document;
  }
  document = std::make_unique<ProtoDocument>(HloSchema(), kModuleType);
  if (!document->Parse(bytes) || !document->root().Has("computations"))
    document->root().Fail(
        "this is not a binary HloModuleProto or HloProto, or it is cut short");
  return document;
}

}  // namespace

absl::StatusOr<std::unique_ptr<HloModule>> ModuleFromProto(
    std::string_view bytes, std::string_view file_name) {
  const auto file = std::make_shared<const SourceFile>(
      SourceFile{std::string(file_name), ""});
  if (std::ssize(bytes) > kMaxFileBytes) {
    return absl::InvalidArgumentError(
        FormatError(*file, {}, "a module's proto must be under 2 GiB"));
  }
  const DefaultFloatMode float_mode;
  const std::unique_ptr<ProtoDocument> parsed = ParseEitherMessage(bytes);
  ProtoDocument& document = *parsed;
  ModuleReader reader(document.root());
  std::unique_ptr<HloModule> module = reader.Read();
  if (!document.status().ok()) {
    return absl::InvalidArgumentError(FormatError(
        *file, {}, absl::StrCat(reader.place(), document.status().message())));
  }
  module->set_source(file);
  return module;
}

absl::StatusOr<std::unique_ptr<HloModule>> ModuleFromTextProto(
    std::string_view text, std::string_view file_name) {
  const DefaultFloatMode float_mode;
  XL_ASSIGN_OR_RETURN(
      const std::string bytes,
      TextProtoToBytes({std::string(file_name), DecodeText(text)},
                       {kModuleType, "xla_lite.HloProto"}));
  return ModuleFromProto(bytes, file_name);
}

absl::StatusOr<std::string> ModuleToProto(const HloModule& module) {
  const DefaultFloatMode float_mode;
  if (module.entry() == nullptr)
    return absl::InvalidArgumentError("the module has no entry computation");
  for (const HloComputation* computation : module.Computations()) {
    if (computation->root() != nullptr) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "the computation '", computation->name(), "' has no root"));
  }
  ProtoDocument document(HloSchema(), kModuleType);
  ModuleWriter(module, document.root()).Write();
  return document.Serialize();
}

absl::StatusOr<std::string> ModuleToTextProto(const HloModule& module) {
  XL_ASSIGN_OR_RETURN(const std::string bytes, ModuleToProto(module));
  XL_ASSIGN_OR_RETURN(const std::string text,
                      BytesToTextProto(bytes, kModuleType));
  return absl::StrCat(
      "hlo_module {\n  ",
      absl::StrReplaceAll(absl::StripSuffix(text, "\n"), {{"\n", "\n  "}}),
      "\n}\n");
}

}  // namespace xla_lite
