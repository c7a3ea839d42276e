#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "analysis/comparison/comparison.hpp"
#include "analysis/model/normalise.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::testing {

// A proof of ten tokens, unless traits follow: "step=50,edited,private,helps=sums".
inline Declaration declarationFromWord(std::string_view word, int line) {
  const std::vector<std::string_view> traits = split(word, ',');
  const std::string_view name = split(traits[0], '=')[0];
  const double heartbeats = parseNumber(split(traits[0], '=')[1]).value();
  Declaration declaration{.name = std::string(name),
                          .line = line,
                          .heartbeats = heartbeats,
                          .largestTaskHeartbeats = heartbeats,
                          .kind = DeclarationKind::proof,
                          .text = fingerprintOf(name),
                          .statement = fingerprintOf(name),
                          .tokens = 10};
  declaration.endLine = line;
  for (std::string_view trait : traits) {
    if (trait == "edited" || trait == "sorry") ++declaration.text;
    if (trait == "sorry") declaration.hasSorry = true;
    if (trait == "private") declaration.isPrivate = true;
    if (trait == "def") {
      declaration.kind = DeclarationKind::definition;
      declaration.statement = 0;
    }
    if (consumePrefix(trait, "states=")) {
      declaration.statement = fingerprintOf(trait);
      ++declaration.text;
    } else if (consumePrefix(trait, "copies=")) {
      declaration.text = declaration.statement = fingerprintOf(trait);
    } else if (consumePrefix(trait, "tokens=")) {
      declaration.tokens = static_cast<int>(parseNumber(trait).value());
      ++declaration.text;
    } else if (consumePrefix(trait, "limit=")) {
      declaration.maxHeartbeats = parseNumber(trait).value();
    } else if (consumePrefix(trait, "helps=")) {
      declaration.helperOf = trait;
    }
  }
  return declaration;
}

// "B 2.5s <A x=4000 rest=100 @linter=30 load=0.2 MB=900 edited". `load` is part of the seconds.
inline Module moduleFromLine(std::string_view line) {
  const std::vector<std::string_view> words = split(trim(line), ' ');
  Module module{{.heartbeats = 0, .wallSeconds = 1, .cpuSeconds = 1, .peakMemoryBytes = 5e8},
                std::string(words[0]),
                std::string(words[0]) + ".lean"};
  for (size_t i = 1; i < words.size(); ++i) {
    std::string_view word = words[i];
    const double value = parseNumber(split(split(word, ',')[0], '=').back()).value_or(0);
    if (word == "edited") {
      module.sourceHash = word;
    } else if (consumePrefix(word, "<")) {
      module.imports.push_back({std::string(word)});
    } else if (word.find('=') == std::string_view::npos) {
      module.wallSeconds = module.cpuSeconds = parseNumber(word.substr(0, word.size() - 1)).value();
    } else if (word.starts_with("MB=")) {
      module.peakMemoryBytes = value * 1e6;
    } else if (word.starts_with("load=")) {
      module.categorySeconds = {{"initialization", 0.01},
                                {"import", value - 0.01},
                                {"elaboration", module.wallSeconds.value_or(0) - value}};
    } else {
      module.heartbeats = module.heartbeats.value_or(0) + value;
      if (consumePrefix(word, "@")) {
        module.linterHeartbeats[std::string(split(word, '=')[0])] = value;
      } else if (!word.starts_with("rest=")) {
        module.declarations.edit().push_back(
            declarationFromWord(word, static_cast<int>(module.declarations.size()) + 1));
      }
    }
  }
  return module;
}

// Two runs, each from a line a module, and evidence against that base.
struct Sides {
  Sides(std::string_view before, std::string_view after)
      : base(runOf("base", before)), head(runOf("head", after)), evidence{base.commit} {}

  static Run runOf(const char* commit, std::string_view text) {
    Run run{.commit = commit};
    for (const std::string_view line : splitLines(text)) {
      run.modules.push_back(moduleFromLine(line));
    }
    normalise(run);
    return run;
  }

  Comparison compare(const Thresholds& thresholds = {}) const {
    return compareRuns(base, head, evidence, thresholds);
  }
  Verdict verdict() const { return compare().verdict; }
  std::string title() const { return report::headlineOf(compare()); }
  bool passes(double gate) const { return whyGateFails(compare(), {gate}).empty(); }

  std::vector<std::string> regressions(const Thresholds& thresholds = {}) const {
    std::vector<std::string> names;
    for (const Finding& finding : compare(thresholds).regressions) {
      names.push_back(finding.where.declaration.empty() ? finding.where.module
                                                        : finding.where.declaration);
    }
    return names;
  }

  std::vector<std::string> suspects() const {
    std::vector<std::string> names;
    for (const Suspect& suspect : compare().suspects) names.push_back(suspect.module);
    return names;
  }

  void rerun(const std::string& module, const Usage& before, const Usage& after,
             size_t rounds = 5) {
    evidence.reruns.push_back({module, std::vector(rounds, before), std::vector(rounds, after)});
  }

  Run base;
  Run head;
  Evidence evidence;
};

// " p0=1000 p1=1000"
inline std::string manyProofs(int count, double heartbeats, std::string_view traits = "",
                              std::string_view prefix = "p") {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(" {}{}={}{}", prefix, i, heartbeats, traits);
  return text;
}

}  // namespace benchwarmer::testing
