#include "testing/semantics_cases.h"

#include <glob.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "parser/parser.h"
#include "verifier/verifier.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"

namespace xla_lite {

namespace {

struct Annotation {
  HloInstruction* instruction;
  SourceLocation location;
  Literal value;
  ErrorBounds bounds;
};

absl::StatusOr<std::vector<Annotation>> ReadAnnotations(
    const HloModule& module) {
  const std::vector<HloInstruction*> instructions =
      module.entry()->Instructions();
  std::vector<Annotation> annotations;
  int number = 0;
  for (std::string_view line : absl::StrSplit(module.source()->text, '\n')) {
    ++number;
    const size_t mark = std::min(line.find("// = "), line.find("// ~ "));
    if (mark == std::string_view::npos) continue;
    HloInstruction* owner = instructions.front();
    for (HloInstruction* instruction : instructions) {
      if (instruction->location().line <= number) owner = instruction;
    }
    absl::StatusOr<Literal> value =
        ParseLiteral(line.substr(mark + 5), owner->shape());
    if (!value.ok()) return ErrorAt(*owner, value.status().message());
    annotations.push_back(
        {owner, owner->location(), *std::move(value),
         line[mark + 3] == '=' ? ErrorBounds::Exact() : ErrorBounds()});
  }
  return annotations;
}

// Adds the message of an error to `report`.
void Note(const absl::Status& status, std::string& report) {
  if (!status.ok()) absl::StrAppend(&report, status.message(), "\n");
}

absl::Status AsStatus(const std::string& report) {
  return report.empty() ? absl::OkStatus()
                        : absl::FailedPreconditionError(report);
}

absl::Status CheckCase(const SourceFile& file, const CompileFunction& compile) {
  XL_ASSIGN_OR_RETURN(std::unique_ptr<HloModule> module,
                      ParseModule(file.text, file.name));
  XL_RETURN_IF_ERROR(VerifyModule(*module));
  XL_ASSIGN_OR_RETURN(const std::vector<Annotation> annotations,
                      ReadAnnotations(*module));
  HloComputation& entry = *module->entry();
  std::vector<Literal> arguments(entry.parameter_count());
  std::vector<HloInstruction*> results;
  std::vector<const Annotation*> expected;
  for (const Annotation& annotation : annotations) {
    if (annotation.instruction->opcode() == HloOpcode::kParameter) {
      arguments[annotation.instruction->Get(attr::kParameterNumber)] =
          annotation.value;
    } else {
      results.push_back(annotation.instruction);
      expected.push_back(&annotation);
    }
  }
  if (results.empty())
    return ErrorAt(*entry.root(), "the case expects no value");
  entry.set_root(Builder(&entry).Tuple(results));

  XL_ASSIGN_OR_RETURN(const std::unique_ptr<Executable> executable,
                      compile(std::move(module)));
  XL_ASSIGN_OR_RETURN(const Literal actual, executable->Run(arguments));
  std::string report;
  for (size_t i = 0; i < expected.size(); ++i) {
    const absl::Status same = CompareLiterals(
        expected[i]->value, actual.tuple_elements()[i], expected[i]->bounds);
    if (!same.ok())
      absl::StrAppend(&report,
                      FormatError(file, expected[i]->location, same.message()),
                      "\n");
  }
  return AsStatus(report);
}

}  // namespace

absl::Status CheckSemanticsFile(const SourceFile& file,
                                const CompileFunction& compile) {
  std::string report;
  std::string lines_above;  // Blank ones, so that line numbers are the file's.
  for (std::string_view text : absl::StrSplit(file.text, "// -----")) {
    Note(CheckCase({file.name, absl::StrCat(lines_above, text)}, compile),
         report);
    lines_above.append(std::ranges::count(text, '\n'), '\n');
  }
  return AsStatus(report);
}

absl::Status CheckSemanticsCases(const CompileFunction& compile) {
  glob_t found = {};
  glob("testdata/semantics/*.hlo", 0, nullptr, &found);
  const std::vector<std::string> paths(found.gl_pathv,
                                       found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (paths.empty())
    return absl::NotFoundError("testdata/semantics holds no cases");
  std::string report;
  for (const std::string& path : paths) {
    XL_ASSIGN_OR_RETURN(std::string text, ReadFile(path));
    Note(CheckSemanticsFile({path, std::move(text)}, compile), report);
  }
  return AsStatus(report);
}

}  // namespace xla_lite
