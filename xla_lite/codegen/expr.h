#ifndef XLA_LITE_CODEGEN_EXPR_H_
#define XLA_LITE_CODEGEN_EXPR_H_

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "xla_lite/codegen/element_options.h"
#include "xla_lite/ir/primitive_type.h"

namespace llvm {
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace xla_lite::codegen {

class Expr;

// Where expressions are emitted, and for what machine.
class Target {
 public:
  Target(llvm::IRBuilderBase* builder, ElementOptions options);
  ~Target();

  llvm::IRBuilderBase* builder() const { return builder_; }
  const ElementOptions& options() const { return options_; }

  // Remembers that `value` is exactly what `stored` encodes as a `type`, so
  // that it need not be rounded or encoded again.
  void RecordDecoding(PrimitiveType type, const Expr& stored,
                      const Expr& value) const;
  std::optional<Expr> FindEncoding(PrimitiveType type, const Expr& value) const;

 private:
  struct Decodings;

  llvm::IRBuilderBase* builder_;
  ElementOptions options_;
  std::unique_ptr<Decodings> decodings_;
};

// A scalar or vector LLVM value, with operators that emit instructions, so that
// formulas read as formulas and compile without LLVM's headers.
//
//   Expr Softsign(const Expr& x) { return x / (1 + Abs(x)); }
//
// A plain number takes the type of the value that it meets. Each operator
// rounds on its own, and LLVM fuses none.
class Expr {
 public:
  Expr(const Target* target, llvm::Value* value, bool is_signed = true)
      : target_(target), value_(value), is_signed_(is_signed) {}
  // NOLINTBEGIN(google-explicit-constructor): numbers mix with values.
  Expr(double number) : real_(number) {}
  template <std::integral T>
  Expr(T number)
      : real_(static_cast<double>(number)),
        integer_(static_cast<uint64_t>(number)) {}
  // NOLINTEND(google-explicit-constructor)

  // Both are null for a plain number.
  const Target* target() const { return target_; }
  llvm::Value* value() const { return value_; }
  const ElementOptions& options() const { return target_->options(); }

  bool is_float() const;
  // Whether an integer compares, shifts, divides and widens as a signed one.
  bool is_signed() const { return is_signed_; }
  Expr Signed(bool is_signed = true) const {
    return {target_, value_, is_signed};
  }
  Expr Unsigned() const { return Signed(false); }
  int bits() const;  // Of one lane.
  int lanes() const;

  // `other` as a value of this one's type, if it is a plain number.
  Expr Like(const Expr& other) const;
  // The constant that all lanes hold, if they do.
  std::optional<double> RealConstant() const;
  std::optional<int64_t> IntegerConstant() const;

 private:
  const Target* target_ = nullptr;
  llvm::Value* value_ = nullptr;
  bool is_signed_ = true;
  double real_ = 0;
  uint64_t integer_ = 0;
};

Expr operator-(const Expr& x);
Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);
Expr operator%(const Expr& a, const Expr& b);
Expr operator~(const Expr& x);
Expr operator&(const Expr& a, const Expr& b);
Expr operator|(const Expr& a, const Expr& b);
Expr operator^(const Expr& a, const Expr& b);
Expr operator<<(const Expr& a, const Expr& b);
Expr operator>>(const Expr& a, const Expr& b);
// With a NaN, only != holds.
Expr operator==(const Expr& a, const Expr& b);
Expr operator!=(const Expr& a, const Expr& b);
Expr operator<(const Expr& a, const Expr& b);
Expr operator<=(const Expr& a, const Expr& b);
Expr operator>(const Expr& a, const Expr& b);
Expr operator>=(const Expr& a, const Expr& b);

// One of the two sides must be a value.
Expr Select(const Expr& condition, const Expr& on_true, const Expr& on_false);
// For floats these are `a < b ? a : b` and `a > b ? a : b`: a NaN gives b.
Expr Min(const Expr& a, const Expr& b);
Expr Max(const Expr& a, const Expr& b);
Expr Abs(const Expr& x);

// Changes of type, which keep the lanes.
Expr AsInteger(const Expr& x);  // The same bits, signed.
Expr AsFloat(const Expr& x);    // The same bits.
Expr ToFloat(const Expr& x, int bits);
// A float must be in range. An integer widens by its own signedness.
Expr ToInteger(const Expr& x, int bits, bool is_signed);

// Integers.
Expr PopCount(const Expr& x);
Expr LeadingZeros(const Expr& x);
// a | b, as a rotation where they are shifts of one value by n and by bits - n,
// each written Select(count < bits, shifted, 0).
Expr OrOfShifts(const Expr& a, const Expr& b);

// Floats.
// a * b + c, rounded once. A target without FMA calls libm.
Expr Fma(const Expr& a, const Expr& b, const Expr& c);
// a * b + c, which rounds once if the target has FMA.
Expr MulAdd(const Expr& a, const Expr& b, const Expr& c);
// The constant term comes first.
Expr Polynomial(const Expr& x, std::span<const double> coefficients);
Expr Sqrt(const Expr& x);
Expr Floor(const Expr& x);
Expr Ceil(const Expr& x);
Expr Trunc(const Expr& x);
Expr RoundToEven(const Expr& x);
Expr CopySign(const Expr& magnitude, const Expr& sign);
Expr IsNan(const Expr& x);
Expr EitherIsNan(const Expr& a, const Expr& b);
// NaN if either is, and with -0 below +0.
Expr IeeeMinimum(const Expr& a, const Expr& b);
Expr IeeeMaximum(const Expr& a, const Expr& b);

// AVX-512 instructions, for any number of lanes.
enum class Avx512 : uint8_t {
  kScale,        // a * 2^floor(b)
  kGetExponent,  // floor(log2 |a|)
  kGetMantissa,  // a scaled into [0.75, 1.5); NaN below 0; 1 for 0 and infinity
  kRsqrt14,      // 1 / sqrt(a) to 14 bits
  kMinimum,      // These two order zeros, but do not keep NaNs.
  kMaximum,
};
Expr Emit(Avx512 instruction, std::initializer_list<Expr> operands);

// A result that is right except in the lanes that `invalid` marks.
struct Attempt {
  Expr result;
  Expr invalid;
};
// The libm function `name`, in the precision of the arguments: by `attempt`,
// and by calls of libm in lanes where that fails, or if there is no FMA. The
// branches sit in a function of their own, which is emitted once per module.
Expr WithLibmFallback(std::string_view name,
                      std::initializer_list<Expr> arguments,
                      Attempt (*attempt)(std::span<const Expr> arguments));

}  // namespace xla_lite::codegen

#endif  // XLA_LITE_CODEGEN_EXPR_H_
