#include "cpu/direct/direct_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace xla_lite::cpu {
namespace {

using enum DirectOperation;

constexpr size_t kMaxViews = 4;
using Pointers = std::array<std::byte*, kMaxViews>;
using Strides = std::array<int64_t, kMaxViews>;

// Does one run of the innermost dimension.
struct Loop {
  void (*run)(int64_t count, const Pointers& at, const Strides& strides,
              int64_t bits) = nullptr;
  size_t views = 0;
};

template <typename T>
T Load(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof(T));
  return value;
}

template <auto kFunction, typename... In, size_t... kPlaces>
void Map(int64_t count, const Pointers& pointers, const Strides& strides,
         std::index_sequence<kPlaces...>) {
  using Out = decltype(kFunction(In()...));
  const auto run = [count, at = pointers](auto... stride) {
    const Strides step = {static_cast<int64_t>(stride)...};
    for (int64_t i = 0; i < count; ++i) {
      const Out value =
          kFunction(Load<In>(at[kPlaces + 1] + i * step[kPlaces + 1])...);
      std::memcpy(at[0] + i * step[0], &value, sizeof(Out));
    }
  };
  // With strides that are constants the loop runs in vectors: all dense, or the
  // last operand a scalar.
  constexpr size_t kLast = sizeof...(In) - 1;
  const bool is_dense =
      strides[0] == sizeof(Out) &&
      ((kPlaces == kLast || strides[kPlaces + 1] == sizeof(In)) && ...);
  if (is_dense && ((strides[kPlaces + 1] == sizeof(In)) && ...))
    return run(sizeof(Out), sizeof(In)...);
  if (is_dense && strides[kLast + 1] == 0)
    return run(sizeof(Out), (kPlaces == kLast ? 0 : sizeof(In))...);
  run(strides[0], strides[kPlaces + 1]...);
}

template <auto kFunction, typename... In>
constexpr Loop kMapping = {
    [](int64_t count, const Pointers& at, const Strides& strides, int64_t) {
      Map<kFunction, In...>(count, at, strides,
                            std::index_sequence_for<In...>());
    },
    sizeof...(In) + 1};

// The loops of operations that only move bits. `T` has the width.
template <typename T>
Loop MovingLoop(DirectOperation operation) {
  if (operation == kCopy) return kMapping<[](T x) { return x; }, T>;
  if (operation == kSelect)
    return kMapping<[](uint8_t is_first, T x, T y) {
      return is_first != 0 ? x : y;
    },
                    uint8_t, T, T>;
  return {[](int64_t count, const Pointers& at, const Strides& strides,
             int64_t bits) {
            const auto value = static_cast<T>(bits);
            for (int64_t i = 0; i < count; ++i)
              std::memcpy(at[0] + i * strides[0], &value, sizeof(T));
          },
          1};
}

template <typename To, typename From>
To Convert(From x) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> &&
                !std::is_same_v<To, bool>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(x)) return 0;
    if (x <= static_cast<From>(Limits::min())) return Limits::min();
    if (x >= static_cast<From>(Limits::max())) return Limits::max();
  }
  return static_cast<To>(x);
}

template <typename T>
Loop FloatLoop(DirectOperation operation) {
  switch (operation) {
    case kAdd:
      return kMapping<[](T x, T y) { return x + y; }, T, T>;
    case kSubtract:
      return kMapping<[](T x, T y) { return x - y; }, T, T>;
    case kMultiply:
      return kMapping<[](T x, T y) { return x * y; }, T, T>;
    case kDivide:
      return kMapping<[](T x, T y) { return x / y; }, T, T>;
    case kRemainder:
      return kMapping<[](T x, T y) { return std::fmod(x, y); }, T, T>;
    case kMaximum:
      return kMapping<[](T x, T y) {
        if (x == y) return std::signbit(x) ? y : x;
        return y < x || std::isnan(x) ? x : y;
      },
                      T, T>;
    case kMinimum:
      return kMapping<[](T x, T y) {
        if (x == y) return std::signbit(x) ? x : y;
        return x < y || std::isnan(x) ? x : y;
      },
                      T, T>;
    case kNegate:
      return kMapping<[](T x) { return -x; }, T>;
    case kAbs:
      return kMapping<[](T x) { return std::abs(x); }, T>;
    case kSqrt:
      return kMapping<[](T x) { return std::sqrt(x); }, T>;
    case kFloor:
      return kMapping<[](T x) { return std::floor(x); }, T>;
    case kCeil:
      return kMapping<[](T x) { return std::ceil(x); }, T>;
    case kIsFinite:
      return kMapping<[](T x) { return std::isfinite(x); }, T>;
    case kFma:
      return kMapping<[](T x, T y, T z) { return std::fma(x, y, z); }, T, T, T>;
    default:
      return {};
  }
}

// Those that wrap are the same for both signs, so they are those of the
// unsigned type.
template <typename T>
Loop IntegerLoop(DirectOperation operation) {
  using U = std::make_unsigned_t<T>;
  static constexpr bool kIsSigned = std::is_signed_v<T>;
  switch (operation) {
    case kDivide:
      return kMapping<[](T x, T y) -> T {
        return y == 0 ? T(-1) : kIsSigned && y == T(-1) ? T(-U(x)) : x / y;
      },
                      T, T>;
    case kRemainder:
      return kMapping<[](T x, T y) -> T {
        return y == 0 ? x : kIsSigned && y == T(-1) ? 0 : x % y;
      },
                      T, T>;
    case kMaximum:
      return kMapping<[](T x, T y) { return std::max(x, y); }, T, T>;
    case kMinimum:
      return kMapping<[](T x, T y) { return std::min(x, y); }, T, T>;
    case kAbs:
      return kMapping<[](T x) -> U { return std::cmp_less(x, 0) ? -U(x) : x; },
                      T>;
    default:
      break;
  }
  if constexpr (kIsSigned) {
    return IntegerLoop<U>(operation);
  } else {
    switch (operation) {
      case kAdd:
        return kMapping<[](U x, U y) -> U { return x + y; }, U, U>;
      case kSubtract:
        return kMapping<[](U x, U y) -> U { return x - y; }, U, U>;
      case kMultiply:
        return kMapping<[](U x, U y) -> U { return x * y; }, U, U>;
      case kNegate:
        return kMapping<[](U x) -> U { return -x; }, U>;
      case kAnd:
        return kMapping<[](U x, U y) -> U { return x & y; }, U, U>;
      case kOr:
        return kMapping<[](U x, U y) -> U { return x | y; }, U, U>;
      case kXor:
        return kMapping<[](U x, U y) -> U { return x ^ y; }, U, U>;
      case kNot:
        return kMapping<[](U x) -> U { return ~x; }, U>;
      case kShiftLeft:
        return kMapping<[](U x, U by) -> U {
          return by < 8 * sizeof(U) ? x << by : 0;
        },
                        U, U>;
      case kShiftRight:
        return kMapping<[](U x, U by) -> U {
          return by < 8 * sizeof(U) ? (x >> by) : 0;
        },
                        U, U>;
      default:
        return {};
    }
  }
}

// Gives what `f` does for a value of the type, or no loop.
template <typename F>
Loop ForType(PrimitiveType type, F f) {
  switch (type) {
    case PrimitiveType::kPred:
    case PrimitiveType::kU8:
      return f(uint8_t());
    case PrimitiveType::kS32:
      return f(int32_t());
    case PrimitiveType::kU32:
      return f(uint32_t());
    case PrimitiveType::kS64:
      return f(int64_t());
    case PrimitiveType::kU64:
      return f(uint64_t());
    case PrimitiveType::kF32:
      return f(float());
    case PrimitiveType::kF64:
      return f(double());
    default:
      return {};
  }
}

Loop LoopOf(const DirectStep& step) {
  const DirectOperation operation = step.operation;
  const bool gives_pred = step.result_type == PrimitiveType::kPred;
  if (operation == kCopy || operation == kFill || operation == kSelect) {
    const int width = ByteWidth(step.result_type);
    return width == 1   ? MovingLoop<uint8_t>(operation)
           : width == 2 ? MovingLoop<uint16_t>(operation)
           : width == 4 ? MovingLoop<uint32_t>(operation)
           : width == 8 ? MovingLoop<uint64_t>(operation)
                        : Loop();
  }
  if (operation == kCount) {
    return {
        [](int64_t count, const Pointers& at, const Strides& strides, int64_t) {
          for (int64_t i = 0; i < count; ++i)
            std::memcpy(at[0] + i * strides[0], &i, sizeof(i));
        },
        1};
  }
  if (gives_pred && operation == kNot)
    return kMapping<[](uint8_t x) { return x == 0; }, uint8_t>;
  return ForType(step.operand_type, [&]<typename T>(T) -> Loop {
    switch (operation) {
      case kConvert:
        return gives_pred ? kMapping<Convert<bool, T>, T>
                          : ForType(step.result_type, []<typename To>(To) {
                              return kMapping<Convert<To, T>, T>;
                            });
      case kEqual:
        return kMapping<[](T x, T y) { return x == y; }, T, T>;
      case kNotEqual:
        return kMapping<[](T x, T y) { return x != y; }, T, T>;
      case kLess:
        return kMapping<[](T x, T y) { return x < y; }, T, T>;
      case kLessOrEqual:
        return kMapping<[](T x, T y) { return x <= y; }, T, T>;
      default:
        break;
    }
    if constexpr (std::is_floating_point_v<T>) {
      return FloatLoop<T>(operation);
    } else {
      return IntegerLoop<T>(operation);
    }
  });
}

class DirectKernel final : public Kernel {
 public:
  explicit DirectKernel(DirectPlan plan) : plan_(std::move(plan)) {
    std::ranges::transform(plan_.steps, std::back_inserter(loops_), LoopOf);
  }

  ScratchSize scratch() const override {
    return {.shared = plan_.scratch_bytes};
  }

  void Run(void* const* buffers, const KernelContext& context) const override {
    for (size_t i = 0; i < loops_.size(); ++i) {
      const DirectStep& step = plan_.steps[i];
      Pointers at = {};
      for (size_t v = 0; v < step.views.size(); ++v) {
        const DirectView& view = step.views[v];
        at[v] =
            (view.buffer < 0 ? context.shared_scratch
                             : static_cast<std::byte*>(buffers[view.buffer])) +
            view.offset;
      }
      for (const DirectStart& start : step.starts)
        at[start.view] +=
            std::clamp<int64_t>(
                Load<int64_t>(context.shared_scratch + start.position), 0,
                start.most) *
            start.stride;
      RunFrom(0, step, loops_[i], at);
    }
  }

 private:
  static void RunFrom(size_t dimension, const DirectStep& step,
                      const Loop& loop, Pointers at) {
    Strides strides = {};
    for (size_t v = 0; v < loop.views; ++v)
      strides[v] = step.views[v].strides[dimension];
    if (dimension + 1 == step.sizes.size())
      return loop.run(step.sizes[dimension], at, strides, step.bits);
    for (int64_t i = 0; i < step.sizes[dimension]; ++i) {
      RunFrom(dimension + 1, step, loop, at);
      for (size_t v = 0; v < loop.views; ++v) at[v] += strides[v];
    }
  }

  DirectPlan plan_;
  std::vector<Loop> loops_;
};

}  // namespace

bool CanRun(const DirectStep& step) {
  const Loop loop = LoopOf(step);
  return loop.run != nullptr && loop.views == step.views.size() &&
         !step.sizes.empty() &&
         std::ranges::all_of(step.views,
                             [&](const DirectView& view) {
                               return view.strides.size() == step.sizes.size();
                             }) &&
         std::ranges::all_of(step.starts, [&](const DirectStart& start) {
           return start.most >= 0 &&
                  static_cast<size_t>(start.view) < loop.views;
         });
}

std::unique_ptr<Kernel> MakeDirectKernel(const DirectPlan& plan) {
  return std::make_unique<DirectKernel>(plan);
}

}  // namespace xla_lite::cpu
