#ifndef XLA_LITE_IR_PRINTER_H_
#define XLA_LITE_IR_PRINTER_H_

#include <cstdint>
#include <string>

#include "xla_lite/ir/module.h"

namespace xla_lite {

// Writes HLO text that both ParseModule and XLA read back.
//
//   PrintInstruction(*sum);
//   // ROOT %sum = f32[2,3]{1,0} add(%x, %y)
//   PrintInstruction(*sum, PrintOptions::Terse());
//   // ROOT sum = f32[2,3] add(x, y)

// The defaults lose nothing.
struct PrintOptions {
  // For people and for golden files. It loses only the difference between a
  // row-major layout and none.
  static PrintOptions Terse() {
    return {.implied_header = false,
            .percent = false,
            .signatures = false,
            .row_major_layouts = false};
  }

  // The `HloModule` line, where the parser would assume what it says.
  bool implied_header = true;
  bool percent = true;     // Before each name.
  bool signatures = true;  // `(x: f32[]) -> f32[]` after a computation's name.
  bool row_major_layouts = true;
  bool provenance = true;  // Metadata, origins and the stack-frame tables.
  // Array constants with more elements are written as `{...}`.
  int64_t max_constant_elements = INT64_MAX;
  // Computations come in the order in which the entry reaches them, and not in
  // that of their addition.
  bool in_order_of_calls = false;
};

// Callees come before their callers, and operands before their users. The text
// ends with a newline.
std::string PrintModule(const HloModule& module,
                        const PrintOptions& options = {});
// Without the computations that it calls. The text ends with a newline.
std::string PrintComputation(const HloComputation& computation,
                             const PrintOptions& options = {});
// One line, without a newline.
std::string PrintInstruction(const HloInstruction& instruction,
                             const PrintOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_IR_PRINTER_H_
