#include "xla_lite/pass/registry.h"

#include "xla_lite/pass/name_registry.h"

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
  return NameRegistry<Pass>::Global().Find("pass", name);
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
