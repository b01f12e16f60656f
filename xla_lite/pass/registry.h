#ifndef XLA_LITE_PASS_REGISTRY_H_
#define XLA_LITE_PASS_REGISTRY_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pass.h"  // IWYU pragma: export
#include "xla_lite/support/flags.h"

namespace xla_lite {

// Makes a pass known by name to hlo_opt, golden files and pipelines. Write it
// at namespace scope in the pass's source file, and give the library
// `alwayslink = True`:
//
//   absl::StatusOr<bool> RemoveDeadCode(HloModule& module) { ... }
//   XLA_LITE_REGISTER_PASS("dce", "Removes dead code.", RemoveDeadCode);
//
// The function may take `const PassOptions&` as a second parameter. Or it takes
// options of its own, which `--passes=tile{width=16}` then sets:
//
//   struct TileOptions {
//     int64_t width = 8;
//     void AddFlags(FlagParser& flags) {
//       flags.Add("width", "N", &width, "The columns of a tile.");
//     }
//   };
//   absl::StatusOr<bool> Tile(HloModule& module, const TileOptions& options);
//
// PassOptions may follow those as a third parameter.
#define XLA_LITE_REGISTER_PASS(name, summary, ...)       \
  XLA_LITE_INTERNAL_AT_STARTUP(::xla_lite::RegisterPass( \
      ::xla_lite::internal::MakePass(name, summary, __VA_ARGS__)))

// Likewise for the printed form of an analysis, which `hlo_opt --print=NAME`
// shows and `// print: NAME` pins in a golden file:
//
//   absl::StatusOr<std::string> PrintCosts(const HloModule& module) { ... }
//   XLA_LITE_REGISTER_PRINTER("cost", "Flops and bytes.", PrintCosts);
#define XLA_LITE_REGISTER_PRINTER(name, summary, ...) \
  XLA_LITE_INTERNAL_AT_STARTUP(                       \
      ::xla_lite::RegisterPrinter({name, summary, __VA_ARGS__}))

// Evaluates a boolean expression before main starts.
#define XLA_LITE_INTERNAL_AT_STARTUP(...)                                  \
  [[maybe_unused]] static const bool XLA_LITE_INTERNAL_NAME(__COUNTER__) = \
      __VA_ARGS__
#define XLA_LITE_INTERNAL_NAME(n) XLA_LITE_INTERNAL_NAME_EXPANDED(n)
#define XLA_LITE_INTERNAL_NAME_EXPANDED(n) xla_lite_registered_##n

namespace internal {
// Wraps a function of either of the two forms that a pass may have.
Pass MakePass(std::string_view name, std::string_view summary,
              absl::StatusOr<bool> (*run)(HloModule&));
Pass MakePass(std::string_view name, std::string_view summary,
              absl::StatusOr<bool> (*run)(HloModule&, const PassOptions&));

absl::Status ParsePassFlags(const FlagParser& parser,
                            const std::vector<std::string>& flags);

template <typename Options, typename... Shared>
  requires requires(Options options, FlagParser flags) {
    options.AddFlags(flags);
  }
Pass MakePass(std::string_view name, std::string_view summary,
              absl::StatusOr<bool> (*run)(HloModule&, const Options&,
                                          Shared...)) {
  using Run = decltype(Pass::run);
  const auto bind = [run](const Options& own) -> Run {
    return [run, own](HloModule& module,
                      [[maybe_unused]] const PassOptions& shared) {
      return run(module, own, static_cast<Shared>(shared)...);
    };
  };
  const auto configure =
      [bind](const std::vector<std::string>& flags) -> absl::StatusOr<Run> {
    Options own;
    FlagParser parser;
    own.AddFlags(parser);
    const absl::Status status = ParsePassFlags(parser, flags);
    if (!status.ok()) return status;
    return bind(own);
  };
  Options defaults;
  FlagParser parser;
  defaults.AddFlags(parser);
  return {std::string(name), std::string(summary), bind(defaults), configure,
          parser.Help()};
}
}  // namespace internal

struct AnalysisPrinter {
  std::string name;
  std::string summary;
  absl::StatusOr<std::string> (*print)(const HloModule&);
};

// What the macros call. Not safe while other threads look names up. They return
// false if the name was taken, and looking it up then reports the clash.
bool RegisterPass(const Pass& pass);
bool RegisterPrinter(const AnalysisPrinter& printer);

// The result lives as long as the process. The error for an unknown name
// says which target has it, or suggests the nearest known one.
absl::StatusOr<const Pass*> FindPass(std::string_view name);
absl::StatusOr<const AnalysisPrinter*> FindPrinter(std::string_view name);

// The pass that "name" or "name{key=value other=value}" stands for.
absl::StatusOr<Pass> ConfigurePass(std::string_view text);

// All that are linked into this program, by name.
std::vector<const Pass*> RegisteredPasses();
std::vector<const AnalysisPrinter*> RegisteredPrinters();

}  // namespace xla_lite

#endif  // XLA_LITE_PASS_REGISTRY_H_
