#ifndef XLA_LITE_PARSER_VALUE_PARSER_H_
#define XLA_LITE_PARSER_VALUE_PARSER_H_

#include <optional>

#include "parser/scanner.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// Readers of shapes and literals. After an error the results are meaningless.

IntList ReadIntegers(Scanner& s, char open, char close);

// Whether a shape comes next.
bool AtShape(const Scanner& s);
Shape ReadShape(Scanner& s);
Layout ReadLayout(Scanner& s);

// A value of `shape`, or nothing if any part of it is elided: `{...}`.
// Sets `first_element_only` if one number other than zero stands for an array
// of several.
std::optional<Literal> ReadLiteral(Scanner& s, const Shape& shape,
                                   bool& first_element_only);
// The same, where eliding is an error.
Literal ReadWholeLiteral(Scanner& s, const Shape& shape);
// A value whose arrays each follow their shape: `(f32[2] {1, 2}, s32[] 3)`.
Literal ReadTypedLiteral(Scanner& s);

}  // namespace xla_lite

#endif  // XLA_LITE_PARSER_VALUE_PARSER_H_
