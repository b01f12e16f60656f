#include "xla_lite/semantics/library_calls/lapack.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/library_calls/call_settings.h"
#include "xla_lite/semantics/matrix_builder.h"

namespace xla_lite {

namespace {

// Such as "Qr". It takes arrays, in any layout.
bool IsXlasOwn(const LibraryCall& call) {
  return absl::ascii_isupper(call.instruction.Get(attr::kCustomCallTarget)[0]);
}

std::optional<int64_t> ConstantOperand(const LibraryCall& call, int64_t i) {
  const HloInstruction* x = call.instruction.operand(i);
  while (x->opcode() == HloOpcode::kCopy) x = x->operand(0);
  if (x->opcode() != HloOpcode::kConstant || !x->Has(attr::kLiteral))
    return std::nullopt;
  return x->Get(attr::kLiteral).GetInteger(0);
}

absl::Status RequireLayouts(const LibraryCall& call) {
  if (!call.instruction.Has(attr::kOperandLayoutConstraints))
    return absl::OkStatus();
  const int64_t rank = call.first_result.rank();
  if (rank < 2) return absl::OkStatus();
  std::vector<Shape> shapes =
      call.instruction.Get(attr::kOperandLayoutConstraints);
  shapes.push_back(call.first_result);
  for (const Shape& shape : shapes) {
    if (shape.rank() == rank) XL_RETURN_IF_ERROR(RequireColumnMajor(shape));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RequireColumnMajor(const Shape& matrices) {
  IntList order = Layout::RowMajor(matrices.rank()).minor_to_major;
  if (order.size() >= 2) std::swap(order[0], order[1]);
  XL_REQUIRE(matrices.MinorToMajor() == order,
             "expected matrices with the layout ", order, ", got ",
             matrices.ToString());
  return absl::OkStatus();
}

bool IsLegacy(const LibraryCall& call) {
  return !IsXlasOwn(call) &&
         !call.instruction.Get(attr::kCustomCallTarget).ends_with("_ffi");
}

absl::StatusOr<InstructionSpan> LapackArrays(const LibraryCall& call,
                                             int64_t legacy_scalars,
                                             int64_t count) {
  const int64_t scalars = IsLegacy(call) ? legacy_scalars : 0;
  XL_REQUIRE(std::ssize(call.operands) == scalars + count, "expected ",
             scalars + count, " operands, got ", call.operands.size());
  for (int64_t i = 0; i < scalars + count; ++i) {
    const Shape& shape = call.operands[i]->shape();
    XL_RETURN_IF_ERROR(RequireShape({"operand ", i},
                                    i < scalars
                                        ? Shape::Scalar(PrimitiveType::kS32)
                                        : shape.WithElementType(call.type),
                                    shape));
  }
  XL_REQUIRE(IsFloat(ComponentType(call.type)),
             "expected floats or complex numbers, got ", call.first_result);
  if (!IsXlasOwn(call)) XL_RETURN_IF_ERROR(RequireLayouts(call));
  return call.operands.subspan(scalars);
}

absl::StatusOr<MatrixSizes> MatrixSizes::Of(const HloInstruction* matrices) {
  const IntList& sizes = matrices->shape().dimensions();
  XL_REQUIRE(sizes.size() >= 2, "expected matrices, got ", matrices->shape());
  return MatrixSizes{.batch = {sizes.begin(), sizes.end() - 2},
                     .rows = sizes[sizes.size() - 2],
                     .columns = sizes.back()};
}

int64_t MatrixSizes::count() const { return Product(batch); }

Shape MatrixSizes::Each(PrimitiveType type, IntSpan sizes) const {
  return {type, Join(batch, sizes)};
}

absl::Status RequireLegacySizes(const LibraryCall& call, int64_t first,
                                IntSpan sizes) {
  for (int64_t i = 0; IsLegacy(call) && i < std::ssize(sizes); ++i) {
    const int64_t given = ConstantOperand(call, first + i).value_or(sizes[i]);
    XL_REQUIRE(given == sizes[i], "expected operand ", first + i, " to be ",
               sizes[i], ", as the shapes say, got ", given);
  }
  return absl::OkStatus();
}

absl::StatusOr<char> LapackFlag(const LibraryCall& call, std::string_view key,
                                int64_t legacy_operand,
                                std::string_view letters) {
  if (IsLegacy(call)) {
    const int64_t position = ConstantOperand(call, legacy_operand).value_or(-1);
    XL_REQUIRE(position >= 0 && position < std::ssize(letters),
               "expected operand ", legacy_operand, ", the flag ", key,
               ", to be a constant from 0 to ", letters.size() - 1);
    return letters[position];
  }
  const std::string text(CallSettings(call.instruction).Value(key));
  XL_REQUIRE(!text.empty(), "its backend_config lacks ", key,
             kLostSettingsHint);
  int code = 0;
  const bool is_number = absl::SimpleAtoi(text, &code);
  for (const char letter : letters) {
    if (is_number && code == letter) return letter;
  }
  return Invalid({"expected ", key, " to be the code of a letter in \"",
                  letters, "\", got ", text});
}

HloInstruction* CompareRowToColumn(Builder& b, ComparisonDirection direction,
                                   const HloInstruction* like) {
  if (like == nullptr) return nullptr;
  const Shape shape(PrimitiveType::kS32, like->shape().dimensions());
  HloInstruction* rows = b.Iota(shape, kRows);
  return b.Compare(direction, rows, b.Iota(shape, kColumns));
}

HloInstruction* FirstFailure(Builder& b, HloInstruction* failed,
                             const MatrixSizes& sizes) {
  if (failed == nullptr) return nullptr;
  // One past the last row stands for none, and the remainder makes that 0.
  const int64_t none = sizes.rows + 1;
  HloInstruction* positions = WithInteger(
      b, HloOpcode::kAdd,
      b.Iota(Shape(PrimitiveType::kS32, failed->shape().dimensions()), kRows),
      1);
  failed =
      b.And(failed, CompareRowToColumn(b, ComparisonDirection::kEq, failed));
  HloInstruction* first = ReduceWith(
      b, HloOpcode::kMinimum,
      b.Select(failed, positions, b.IntegerSplatLike(positions, none)),
      static_cast<double>(none), {kRows, kColumns});
  return b.Reshape(WithInteger(b, HloOpcode::kRemainder, first, none),
                   sizes.batch);
}

}  // namespace xla_lite
