// The C++ of the pages about embedding, as it was released. Never change it: add to it.

#include "service/service.h"
#include "xla_lite/ir/status_macros.h"

absl::Status Multiply(const float a[4], const float b[4], float product[4]) {
  const xla_lite::Service service;
  XL_ASSIGN_OR_RETURN(auto executable, service.CompileText("f32[4] multiply(f32[4] a, f32[4] b)"));
  return executable->RunOnBuffers({a, b}, {product});
}

absl::Status DoubleTenTimes(const xla_lite::Service& service, float state[2]) {
  XL_ASSIGN_OR_RETURN(auto step, service.CompileText(R"(
      HloModule step, input_output_alias={ {}: (0, {}) }
      ENTRY main {
        x = f32[2] parameter(0)
        ROOT y = f32[2] add(x, x)
      })"));
  for (int i = 0; i < 10; ++i) XL_RETURN_IF_ERROR(step->RunOnBuffers({state}, {state}));
  return absl::OkStatus();
}

template <typename YourPool>
xla_lite::ServiceOptions Borrowing(YourPool& yours) {
  return {.pool = std::make_shared<xla_lite::ThreadPool>(
              /*threads=*/4, [&](std::function<void()> work) { yours.Schedule(std::move(work)); })};
}

absl::Status Ring(const xla_lite::CustomCall& call) {
  const float radius = *static_cast<const float*>(call.operands[0]);
  if (radius < 0) return absl::InvalidArgumentError("the radius is negative");
  *static_cast<float*>(call.results[0]) = 6.2831855f * radius;
  return absl::OkStatus();
}

absl::Status Circumference(float radius, float* result) {
  const xla_lite::Service service({.custom_calls = {{"ring", Ring}}});
  XL_ASSIGN_OR_RETURN(auto executable, service.CompileText(R"(f32[] custom-call(f32[] r), custom_call_target="ring")"));
  return executable->RunOnBuffers({&radius}, {result});
}

xla_lite::ServiceOptions CachingIn(const std::string& directory) {
  return {.memory_cache_bytes = 16 << 20, .cache_directory = directory, .disk_cache_bytes = 256 << 20};
}

#include "service/saved_executable.h"  // //service:saved_executable
#include "service/service.h"           // //service
#include "xla_lite/ir/status_macros.h"

absl::StatusOr<std::string> SaveNegation() {
  XL_ASSIGN_OR_RETURN(auto module, xla_lite::LoadModuleFromText("f32[] negate(f32[] x)"));
  return xla_lite::Service().Save(std::move(module), {.vector_bits = 256});
}

absl::Status RunSaved(std::string_view saved, float x, float* y) {
  XL_ASSIGN_OR_RETURN(auto executable, xla_lite::LoadExecutable(saved, {.threads = 1}));
  return executable->RunOnBuffers({&x}, {y});
}

#include "examples/ahead_of_time/mlp.h"

absl::Status Classify(std::span<const float> images, std::span<const float> w1, std::span<const float> w2,
                      std::vector<float>& logits) {
  static const absl::StatusOr<demo::Mlp> mlp = demo::Mlp::Create({.threads = 1});
  if (!mlp.ok()) return mlp.status();
  logits.resize(demo::Mlp::kResult0Size);
  return mlp->Run(images, w1, w2, logits);
}

