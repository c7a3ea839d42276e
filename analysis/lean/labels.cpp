#include "analysis/lean/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

std::string_view takeLabelPart(std::string_view& label) {
  const std::string_view part = label.substr(0, label.find(": "));
  label.remove_prefix(std::min(part.size() + 2, label.size()));
  return part;
}

// A tag is one word, which may hold «quoted spaces».
bool startsWithTag(std::string_view label) {
  const std::string_view word = SourceTokens(label).nextAtom();
  return label.starts_with(word) && label.substr(word.size()).starts_with(": ");
}

// Lean 4.29 to 4.31 put the outcome before every text, and 4.22 to 4.28 before the kernel's.
void dropOutcome(std::string_view& text) {
  for (const std::string_view mark : {"✅", "❌", "💥"}) {
    if (!consumePrefix(text, mark)) continue;
    consumePrefix(text, "\uFE0F");
    consumePrefix(text, " ");
  }
}

std::vector<std::string> namesListed(std::string_view text, std::string_view prefix) {
  if (!consumePrefix(text, prefix) || !text.ends_with(']')) return {};
  std::vector<std::string> names;
  for (const std::string_view name : splitOutsideQuotes(text.substr(0, text.size() - 1), ',')) {
    names.emplace_back(withoutPrivatePrefix(trim(name)));
  }
  return names;
}

void classify(Label& label, std::string_view tag, std::string_view text) {
  const std::string_view traceClass = label.traceClass;
  const auto naming = [&](Role role, std::string_view name) {
    label.role = role;
    label.names = {std::string(withoutPrivatePrefix(name))};
  };
  if (traceClass == "Elab.command" || traceClass == "Elab.step") {
    label.role = traceClass == "Elab.step" ? Role::step : Role::command;
    label.syntaxKind = tag;
  } else if (traceClass == "Step") {
    label.role = Role::marked;
  } else if (traceClass == "Elab.definition.header") {
    naming(Role::statement, text);
  } else if (traceClass == "Elab.async" && consumePrefix(text, "elaborating proof of ")) {
    naming(Role::proof, text);
  } else if (traceClass.starts_with("Compiler") ||
             (traceClass == "Elab.async" && text.starts_with("compiling: ["))) {
    label.role = Role::compiler;
    label.names = namesListed(text, "compiling: [");
  } else if (traceClass == "Elab.async") {
    label.role = text.ends_with("compileDecls")      ? Role::compiler
                 : text.ends_with("runLintersAsync") ? Role::linting
                                                     : Role::task;
  } else if (traceClass == "Kernel") {
    label.role = Role::kernel;
    label.names = namesListed(text, "typechecking declarations [");
  } else if (traceClass == "Elab.lint") {
    label.role = Role::linting;
    if (consumePrefix(text, "running linter: ") || consumePrefix(text, "running module linter: ")) {
      naming(Role::linter, tag.empty() ? text : tag);
    }
  } else if (traceClass == "Elab.block") {
    label.role = Role::waiting;
  } else if (traceClass.starts_with("Meta.synthInstance")) {
    label.role = Role::instanceSearch;
  } else if (traceClass.starts_with("Elab.def.")) {
    label.role = Role::definitionProcessing;
  } else if (traceClass.starts_with("Elab.")) {
    label.role = Role::elaboration;
  }
}

}  // namespace

// "Class: text", or "Class: tag: text".
Label readLabel(std::string_view label) {
  constexpr size_t kMaxTextBytes = 2000;
  Label read{.traceClass = std::string(takeLabelPart(label))};
  const bool mayHaveTag = read.traceClass == "Elab.command" || read.traceClass == "Elab.step" ||
                          read.traceClass == "Elab.lint";
  const std::string_view tag = mayHaveTag && startsWithTag(label) ? takeLabelPart(label) : "";
  dropOutcome(label);
  classify(read, tag, label);
  if (label.starts_with("failed to pretty print")) return read;
  read.text = read.role == Role::command ? std::string(label) : shorten(label, kMaxTextBytes);
  return read;
}

std::string tacticOf(const Label& label) {
  // These hold other tactics, or are what a macro such as `rw` or `rfl` expands to.
  constexpr std::array<std::string_view, 16> kStructural{"tacticIterate____",
                                                         "tacticRepeat_",
                                                         "tacticSeq",
                                                         "tacticSeq1Indented",
                                                         "tacticSeqBracketed",
                                                         "seq1",
                                                         "paren",
                                                         "first",
                                                         "focus",
                                                         "withAnnotateState",
                                                         "«tactic_<;>_»",
                                                         "allGoals",
                                                         "anyGoals",
                                                         "tacticTry_",
                                                         "case",
                                                         "withReducible"};
  constexpr size_t kLongestWord = 20;
  const std::string_view kind = label.syntaxKind;
  const std::string_view last = splitOutsideQuotes(kind, '.').back();
  const bool isTactic = kind.find("Tactic.") != std::string_view::npos ||
                        last.starts_with("tactic") || last.starts_with("«tactic") ||
                        kind.starts_with("Aesop.");
  if (!isTactic || std::ranges::find(kStructural, last) != kStructural.end()) return "";
  // The first is a quotation, not a tactic that runs; the second is what `have` and `let` become.
  if (label.text.starts_with("expected type") ||
      label.text.find("no_implicit_lambda%") < kLongestWord) {
    return "";
  }
  const std::string_view word = SourceTokens(label.text).next();
  const bool printed = !word.empty() && isNameByte(word[0]);
  return std::string(printed ? word : last);
}

std::vector<std::string> profilerFlags(const std::string& outputFile, Clock clock,
                                       std::optional<double> threshold) {
  // In allocations or in milliseconds, which are both a thousandth of our unit.
  const double least = std::max(threshold.value_or(1e9) * 1000, 1.0);
  std::vector<std::string> flags{
      "-Dtrace.profiler=true",
      fmt::format("-Dtrace.profiler.useHeartbeats={}", clock == Clock::heartbeats),
      fmt::format("-Dtrace.profiler.threshold={:.0f}", least),
      "-Dtrace.profiler.output=" + outputFile,
      "-Dtrace.profiler.output.pp=true",
      "-Dprofiler=true",
      "-Dprofiler.threshold=1000000000"};
  for (const char* traced :
       {"Elab.command", "Elab.async", "Elab.definition.header", "Elab.lint", "Kernel"}) {
    flags.push_back(fmt::format("-Dweak.trace.{}=true", traced));
  }
  return flags;
}

std::vector<std::string> countingFlags() {
  return {"-Ddiagnostics=true", "-Ddiagnostics.threshold=0", "-Dweak.maxTraceChildren=0",
          "-Dpp.fullNames=true"};
}

std::vector<std::string> tacticFlags() {
  std::vector<std::string> flags{"-Dweak.trace.Elab.step=true",
                                 "-Dweak.trace.Elab.step.result=false",
                                 "-Dweak.trace.Meta.synthInstance=true"};
  for (const char* inner : {"apply", "instances", "tryResolve", "answer", "resume"}) {
    flags.push_back(fmt::format("-Dweak.trace.Meta.synthInstance.{}=false", inner));
  }
  return flags;
}

}  // namespace benchwarmer::lean
