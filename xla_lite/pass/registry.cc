#include "xla_lite/pass/registry.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/catalog.h"
#include "xla_lite/pass/name_registry.h"
#include "xla_lite/pass/pass.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

Pass internal::MakePass(std::string_view name, std::string_view summary,
                        absl::StatusOr<bool> (*run)(HloModule&)) {
  return {std::string(name), std::string(summary),
          [run](HloModule& module, const PassOptions&) { return run(module); }};
}

Pass internal::MakePass(std::string_view name, std::string_view summary,
                        absl::StatusOr<bool> (*run)(HloModule&,
                                                    const PassOptions&)) {
  return {std::string(name), std::string(summary), run};
}

bool RegisterPass(const Pass& pass) {
  return NameRegistry<Pass>::Global().Add(pass.name, pass);
}

bool RegisterPrinter(const AnalysisPrinter& printer) {
  return NameRegistry<AnalysisPrinter>::Global().Add(printer.name, printer);
}

absl::StatusOr<const Pass*> FindPass(std::string_view name) {
  absl::StatusOr<const Pass*> pass =
      NameRegistry<Pass>::Global().Find("pass", name);
  if (!absl::IsNotFound(pass.status())) return pass;
  if (const std::string_view target = TargetOfPass(name); !target.empty()) {
    return absl::NotFoundError(
        absl::StrCat("unknown pass '", name,
                     "': this program does not link it; add xla_lite's ",
                     target, " to its deps"));
  }
  return absl::NotFoundError(
      absl::StrCat(pass.status().message(),
                   "\nnote: a pass of your own must be in the deps, in a "
                   "library with `alwayslink = True`"));
}

absl::Status internal::ParsePassFlags(const FlagParser& parser,
                                      const std::vector<std::string>& flags) {
  const absl::Status status = parser.Parse(flags).status();
  if (status.ok()) return status;
  return absl::InvalidArgumentError(
      absl::StrCat(status.message(), "\nits options are:\n", parser.Help()));
}

absl::StatusOr<Pass> ConfigurePass(std::string_view text) {
  const size_t brace = text.find('{');
  XL_ASSIGN_OR_RETURN(
      const Pass* found,
      FindPass(absl::StripAsciiWhitespace(text.substr(0, brace))));
  Pass pass = *found;
  if (brace == text.npos) return pass;
  const auto refuse = [&](std::string_view why) {
    return absl::InvalidArgumentError(
        absl::StrCat("the pass '", pass.name, "': ", why));
  };
  text.remove_prefix(brace + 1);
  if (!absl::ConsumeSuffix(&text, "}"))
    return refuse("its options must end with '}'");
  if (!pass.configure) return refuse("it has no options");
  std::vector<std::string> flags;
  for (const std::string_view setting :
       absl::StrSplit(text, ' ', absl::SkipEmpty()))
    flags.push_back(absl::StrCat("--", absl::StripSuffix(setting, ",")));
  auto run = pass.configure(flags);
  if (!run.ok()) return refuse(run.status().message());
  pass.run = *std::move(run);
  return pass;
}

absl::StatusOr<const AnalysisPrinter*> FindPrinter(std::string_view name) {
  return NameRegistry<AnalysisPrinter>::Global().Find("analysis", name);
}

std::vector<const Pass*> RegisteredPasses() {
  return NameRegistry<Pass>::Global().All();
}

std::vector<const AnalysisPrinter*> RegisteredPrinters() {
  return NameRegistry<AnalysisPrinter>::Global().All();
}

}  // namespace xla_lite
