#include "analysis/fix/proofs/tactic_call.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

std::string onOneLine(std::string_view text) {
  std::vector<std::string_view> lines = splitLines(text);
  for (std::string_view& line : lines) line = trim(line);
  return std::string(trim(fmt::to_string(fmt::join(lines, " "))));
}

// Of what stands between the brackets. Commas within ⟨…⟩ only split an item in parts that join
// again.
std::vector<std::string> splitLemmas(std::string_view list) {
  std::vector<std::string> lemmas;
  SourceTokens tokens(list);
  const char* start = list.data();
  for (std::string_view token = ","; !token.empty();) {
    token = tokens.next();
    if (token != "," && !token.empty()) continue;
    const std::string_view lemma = trim({start, tokens.rest().data() - token.size()});
    if (!lemma.empty()) lemmas.emplace_back(lemma);
    start = tokens.rest().data();
  }
  return lemmas;
}

}  // namespace

std::string TacticCall::text() const {
  std::vector<std::string> words{before, name};
  words.insert(words.end(), options.begin(), options.end());
  if (only) words.emplace_back("only");
  if (!lemmas.empty()) words.push_back(fmt::format("[{}]", fmt::join(lemmas, ", ")));
  words.push_back(rest);
  std::erase(words, "");
  return fmt::to_string(fmt::join(words, " "));
}

TacticCall readTacticCall(std::string_view text) {
  const std::string line = onOneLine(text);
  if (line.starts_with('(')) return {.rest = line};
  SourceTokens tokens(line);
  TacticCall call{std::string(tokens.next())};
  while (tokens.peek() == "+" || tokens.peek() == "-" || tokens.peek().starts_with('(')) {
    std::string& option = call.options.emplace_back(tokens.next());
    if (option.size() == 1) option += tokens.next();
  }
  call.only = tokens.peek() == "only" && !tokens.next().empty();
  if (tokens.peek().starts_with('[') && tokens.peek().ends_with(']')) {
    const std::string_view list = tokens.next();
    call.lemmas = splitLemmas(list.substr(1, list.size() - 2));
  }
  call.rest = trim(tokens.rest());
  return call;
}

std::optional<std::string> readSuggestion(std::string_view said) {
  constexpr std::string_view kButton = "[apply]";
  if (!consumePrefix(said, "Try this:") && !consumePrefix(said, "Try these:")) return std::nullopt;
  said = trim(said);
  consumePrefix(said, kButton);
  said = trim(said.substr(0, said.find(kButton)));
  // A script has a tactic on each line, and a long list runs over several.
  std::vector<std::string> tactics;
  SourceTokens tokens(said);
  const char* start = said.data();
  for (std::string_view token = ";"; !token.empty();) {
    const char* stop = tokens.rest().data();
    token = tokens.next();
    const bool isOnNewLine = std::string_view(stop, token.data()).find('\n') != std::string::npos;
    if (!token.empty() && (!isOnNewLine || token.starts_with('[') || token == "at")) continue;
    tactics.push_back(onOneLine({start, stop}));
    start = token.data();
  }
  if (tactics[0].empty() || said.find("·") != std::string_view::npos) return std::nullopt;
  return tactics.size() == 1 ? tactics[0] : fmt::format("({})", fmt::join(tactics, "; "));
}

void addOnce(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

}  // namespace benchwarmer::fix
