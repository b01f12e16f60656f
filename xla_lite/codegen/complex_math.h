#ifndef XLA_LITE_CODEGEN_COMPLEX_MATH_H_
#define XLA_LITE_CODEGEN_COMPLEX_MATH_H_

#include "xla_lite/codegen/expr.h"

namespace xla_lite::codegen {

// Functions of complex lanes. Their branch cuts are those of C, where the sign
// of a zero says which side of a cut is meant.

struct Complex {
  Expr re;
  Expr im;
};

Complex Select(const Expr& condition, const Complex& on_true,
               const Complex& on_false);

Complex operator-(const Complex& z);
Complex operator+(const Complex& z, const Complex& w);
Complex operator-(const Complex& z, const Complex& w);
// The textbook formula, which makes no effort to recover infinities.
Complex operator*(const Complex& z, const Complex& w);
Complex operator/(const Complex& z, const Complex& w);

Complex Sign(const Complex& z);
Complex Sqrt(const Complex& z);
Complex Rsqrt(const Complex& z);
Complex Cbrt(const Complex& z);
Complex Exp(const Complex& z);
Complex Exp2(const Complex& z);
Complex Expm1(const Complex& z);
Complex Log(const Complex& z);
Complex Log2(const Complex& z);
Complex Log1p(const Complex& z);
Complex Pow(const Complex& z, const Complex& w);
Complex Logistic(const Complex& z);
Complex Sin(const Complex& z);
Complex Cos(const Complex& z);
Complex Tan(const Complex& z);
Complex Sinh(const Complex& z);
Complex Cosh(const Complex& z);
Complex Tanh(const Complex& z);
Complex Asin(const Complex& z);
Complex Acos(const Complex& z);
Complex Atan2(const Complex& y, const Complex& x);
Complex Asinh(const Complex& z);
Complex Acosh(const Complex& z);
Complex Atanh(const Complex& z);

}  // namespace xla_lite::codegen

#endif  // XLA_LITE_CODEGEN_COMPLEX_MATH_H_
