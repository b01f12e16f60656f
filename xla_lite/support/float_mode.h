#ifndef XLA_LITE_SUPPORT_FLOAT_MODE_H_
#define XLA_LITE_SUPPORT_FLOAT_MODE_H_

#include <cstdint>

namespace xla_lite {

// Gives this thread IEEE's default floating-point mode for a scope: round to
// nearest, subnormals kept, no traps. The caller's mode comes back afterwards.
//
// A host may have set another, as audio code and libraries built with
// -ffast-math do. So whatever reads, prints, compiles or runs a module starts
// with one of these. It costs a few nanoseconds.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

 private:
  uint64_t saved_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_SUPPORT_FLOAT_MODE_H_
