#include "tests/support/run_text.hpp"

#include "analysis/model/normalise.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::testing {
namespace {

void applyWord(std::string_view word, Module& module) {
  const size_t equals = word.find('=');
  if (word == "edited") {
    module.sourceHash = word;
  } else if (consumePrefix(word, "<")) {
    module.imports.push_back({std::string(word)});
  } else if (equals == std::string_view::npos) {
    module.wallSeconds = module.cpuSeconds = parseNumber(word.substr(0, word.size() - 1)).value();
  } else {
    const double heartbeats = parseNumber(word.substr(equals + 1)).value();
    *module.heartbeats += heartbeats;
    if (word.starts_with("rest=")) return;
    module.declarations.edit().push_back({.name = std::string(word.substr(0, equals)),
                                          .line = static_cast<int>(module.declarations.size()) + 1,
                                          .heartbeats = heartbeats,
                                          .largestTaskHeartbeats = heartbeats,
                                          .kind = DeclarationKind::proof});
  }
}

}  // namespace

Run runFromText(std::string_view text) {
  Run run{.commit = std::to_string(std::hash<std::string_view>()(text))};
  for (const std::string_view line : splitLines(trim(text))) {
    const std::vector<std::string_view> words = split(trim(line), ' ');
    Module module{.name = std::string(words[0]), .path = std::string(words[0]) + ".lean"};
    module.wallSeconds = module.cpuSeconds = 1;
    module.heartbeats = 0;
    module.peakMemoryBytes = 5e8;
    for (size_t i = 1; i < words.size(); ++i) applyWord(words[i], module);
    run.modules.push_back(std::move(module));
  }
  normalise(run);
  return run;
}

}  // namespace benchwarmer::testing
