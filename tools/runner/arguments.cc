#include "tools/runner/arguments.h"

#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "service/module_file.h"
#include "tools/common/inputs.h"
#include "tools/runner/options.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/npy/array_files.h"
#include "xla_lite/passes/dynamic/bounded_arrays.h"
#include "xla_lite/passes/dynamic/padded_value.h"
#include "xla_lite/proto/literals_proto.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/support/files.h"

namespace xla_lite {
namespace {

using Arrays = std::vector<Literal>;

std::vector<Shape> ShapesOf(const std::vector<ArraySlot>& slots) {
  std::vector<Shape> shapes;
  for (const ArraySlot& slot : slots) shapes.push_back(slot.shape);
  return shapes;
}

// So that a file may have any size where it is dynamic.
std::vector<ArraySlot> WithoutBounds(std::vector<ArraySlot> slots) {
  for (ArraySlot& slot : slots) {
    if (slot.shape.IsStatic()) continue;
    IntList sizes = slot.shape.dimensions();
    for (int64_t d = 0; d < slot.shape.rank(); ++d) {
      if (slot.shape.is_dynamic_dimension(d)) sizes[d] = Shape::kUnbounded;
    }
    slot.shape = Shape(slot.shape.element_type(), sizes);
    for (int64_t d = 0; d < slot.shape.rank(); ++d)
      slot.shape.set_dynamic_dimension(d, sizes[d] == Shape::kUnbounded);
  }
  return slots;
}

// A value with the tuples and tokens of `shape`, and the arrays from `next` on.
Literal Assemble(const Shape& shape, Arrays::const_iterator& next) {
  if (shape.IsArray()) return *next++;
  if (!shape.IsTuple()) return *Literal::Zeros(shape);
  Arrays elements;
  for (const Shape& element : shape.tuple_shapes())
    elements.push_back(Assemble(element, next));
  return Literal::Tuple(std::move(elements));
}

bool IsText(const std::string& path) {
  return FormatOfPath(path) != ModuleFormat::kBinaryProto;
}

absl::StatusOr<Arrays> ReadLiterals(const std::string& path) {
  XL_ASSIGN_OR_RETURN(const std::string contents, ReadFile(path));
  XL_ASSIGN_OR_RETURN(const std::vector<RunLiterals> runs,
                      LiteralsFromProto(contents, IsText(path), path));
  if (runs.size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat(path, ": error: it has the arguments of ", runs.size(),
                     " iterations, and all of hlo_runner's take the same"));
  }
  Arrays arrays = Literal::Tuple(runs[0].arguments).Leaves();
  std::erase_if(arrays,
                [](const Literal& leaf) { return !leaf.shape().IsArray(); });
  return arrays;
}

// Scales each by a power of two, from the middle half of its type's.
void SpreadFloats(Literal& array, std::mt19937_64& random) {
  const PrimitiveType type = array.shape().element_type();
  if (!IsFloat(type)) return;
  const int reach = FloatFormatOf(type).bias / 2;
  for (int64_t i = 0; i < array.shape().ElementCount(); ++i)
    array.SetDouble(
        i, std::ldexp(array.GetDouble(i),
                      static_cast<int>(random() % (2 * reach + 1)) - reach));
}

}  // namespace

UserSignature::UserSignature(const HloComputation& entry)
    : result_(entry.root()->shape()),
      parameter_slots_(ParameterSlots(entry)),
      result_slots_(ResultSlots(entry)) {
  std::vector<Shape> shapes;
  for (const HloInstruction* parameter : entry.parameters())
    shapes.push_back(parameter->shape());
  parameters_ = Shape::Tuple(std::move(shapes));
}

absl::StatusOr<Arrays> UserSignature::Arguments(
    const RunnerOptions& options) const {
  if (!options.input_literals.empty())
    return ReadLiterals(options.input_literals);
  if (!options.inputs.empty())
    return ReadArrays(RejoinPaths(options.inputs),
                      WithoutBounds(parameter_slots_), "takes");
  const Shape shapes = AtBounds(Shape::Tuple(ShapesOf(parameter_slots_)));
  if (!options.random_inputs) {
    XL_ASSIGN_OR_RETURN(const Literal zeros, Literal::Zeros(shapes));
    return zeros.Leaves();
  }
  XL_ASSIGN_OR_RETURN(
      Arrays arrays,
      RandomInputs(shapes.tuple_shapes(),
                   {.seed = static_cast<uint64_t>(options.seed)}));
  std::mt19937_64 random(options.seed);
  for (Literal& array : arrays) {
    if (options.large_float_range) SpreadFloats(array, random);
  }
  return arrays;
}

absl::StatusOr<Arrays> UserSignature::ReadResults(
    const std::vector<std::string>& paths) const {
  return ReadArrays(RejoinPaths(paths), WithoutBounds(result_slots_),
                    "returns");
}

absl::StatusOr<Arrays> UserSignature::ToExecutable(
    const Arrays& arguments) const {
  return PadToBounds(ShapesOf(parameter_slots_), arguments);
}

absl::StatusOr<Arrays> UserSignature::FromExecutable(
    const Arrays& results) const {
  return CutToSizes(ShapesOf(result_slots_), results);
}

absl::Status UserSignature::WriteLiterals(const std::string& path,
                                          const Arrays& arguments,
                                          const Arrays& results,
                                          const Arrays* reference) const {
  const auto assemble = [](const Shape& shape, const Arrays& arrays) {
    auto next = arrays.begin();
    return Assemble(shape, next);
  };
  const Literal all = assemble(parameters_, arguments);
  RunLiterals run = {{all.tuple_elements().begin(), all.tuple_elements().end()},
                     assemble(result_, results)};
  if (reference != nullptr)
    run.reference_result = assemble(result_, *reference);
  XL_ASSIGN_OR_RETURN(const std::string contents,
                      LiteralsToProto({run}, IsText(path)));
  return WriteFile(path, contents);
}

}  // namespace xla_lite
