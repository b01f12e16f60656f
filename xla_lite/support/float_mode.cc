#include "xla_lite/support/float_mode.h"

#include <fpu_control.h>

#include <cfenv>
#include <cstdint>

namespace xla_lite {

namespace {

// <cfenv> has no names for flushing to zero, and saving its whole environment
// takes longer than a small program runs.

#if defined(__x86_64__)

// The control word of the x87, which computes long doubles, above the control
// bits of SSE's register. The other bits of that record past exceptions.
constexpr uint32_t kSseControlBits = 0xffc0;
constexpr uint64_t kDefaultMode = uint64_t{_FPU_DEFAULT} << 32 | 0x1f80;

uint64_t Mode() {
  fpu_control_t x87 = 0;
  _FPU_GETCW(x87);
  return uint64_t{x87} << 32 | (__builtin_ia32_stmxcsr() & kSseControlBits);
}

void SetMode(uint64_t mode) {
  // The x87 would trap on a past exception as soon as that is unmasked.
  std::feclearexcept(FE_ALL_EXCEPT);
  const auto x87 = static_cast<fpu_control_t>(mode >> 32);
  _FPU_SETCW(x87);
  __builtin_ia32_ldmxcsr(static_cast<uint32_t>(mode));
}

#else

constexpr uint64_t kDefaultMode = _FPU_DEFAULT;

uint64_t Mode() {
  fpu_control_t mode = 0;
  _FPU_GETCW(mode);
  return mode;
}

void SetMode(uint64_t mode) { _FPU_SETCW(static_cast<fpu_control_t>(mode)); }

#endif

}  // namespace

DefaultFloatMode::DefaultFloatMode() : saved_(Mode()) {
  if (saved_ != kDefaultMode) SetMode(kDefaultMode);
}

// Code in the scope, such as a user's custom call, may have changed it too.
DefaultFloatMode::~DefaultFloatMode() {
  if (Mode() != saved_) SetMode(saved_);
}

}  // namespace xla_lite
