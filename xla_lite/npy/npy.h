#ifndef XLA_LITE_NPY_NPY_H_
#define XLA_LITE_NPY_NPY_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// One array in the format of `numpy.save`. Types that numpy lacks, such as bf16
// and s4, are raw void of their width, as ml_dtypes saves them. A file cannot
// say which of those it holds, so reading one takes the shape that it must
// have.

// Whether `bytes` start as such a file does.
bool IsNpy(std::string_view bytes);

// Reads any version of the format, in either byte order and in C or Fortran
// order. If the array does not have the shape `expected`, the error names both.
// An unbounded size may be any.
absl::StatusOr<Literal> DecodeNpy(std::string_view bytes,
                                  const Shape& expected);

// `array` must be an array.
std::string EncodeNpy(const Literal& array);

}  // namespace xla_lite

#endif  // XLA_LITE_NPY_NPY_H_
