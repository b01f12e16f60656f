#include "pjrt/element_types.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace xla_lite::pjrt {
namespace {

using enum PrimitiveType;

constexpr PrimitiveType kByPjrtNumber[] = {
    kInvalid,    kPred,   kS8,       kS16,           kS32,
    kS64,        kU8,     kU16,      kU32,           kU64,
    kF16,        kF32,    kF64,      kBF16,          kC64,
    kC128,       kF8E5M2, kF8E4M3FN, kF8E4M3B11FNUZ, kF8E5M2FNUZ,
    kF8E4M3FNUZ, kS4,     kU4,       kToken,         kS2,
    kU2,         kF8E4M3, kF8E3M4,   kF8E8M0FNU,     kF4E2M1FN,
    kS1,         kU1,     kF6E2M3FN, kF6E3M2FN,      kF8E5M3FNU};

constexpr PrimitiveType kByFfiNumber[] = {
    kInvalid,    kPred,       kS8,       kS16,       kS32,     kS64,
    kU8,         kU16,        kU32,      kU64,       kF16,     kF32,
    kF64,        kTuple,      kOpaque,   kC64,       kBF16,    kToken,
    kC128,       kF8E5M2,     kF8E4M3FN, kS4,        kU4,      kF8E4M3B11FNUZ,
    kF8E5M2FNUZ, kF8E4M3FNUZ, kS2,       kU2,        kF8E4M3,  kF8E3M4,
    kS1,         kU1,         kF4E2M1FN, kF8E8M0FNU, kInvalid, kF6E3M2FN,
    kF6E2M3FN,   kF8E5M3FNU};

int32_t NumberIn(absl::Span<const PrimitiveType> table, PrimitiveType type) {
  return static_cast<int32_t>((std::ranges::find(table, type) - table.begin()) %
                              std::ssize(table));
}

}  // namespace

int32_t PjrtNumberOf(PrimitiveType type) {
  return NumberIn(kByPjrtNumber, type);
}

int32_t FfiNumberOf(PrimitiveType type) { return NumberIn(kByFfiNumber, type); }

absl::StatusOr<PrimitiveType> TypeOfPjrtNumber(int32_t number) {
  if (number > 0 && number < std::ssize(kByPjrtNumber))
    return kByPjrtNumber[number];
  return absl::InvalidArgumentError(
      absl::StrCat("the element type ", number, " is unknown"));
}

}  // namespace xla_lite::pjrt
