#include "analysis/lean/command_text.hpp"

#include <algorithm>
#include <array>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

// Leaves `tokens` after the keyword. Empty if the command declares nothing by one.
std::string_view skipToKeyword(SourceTokens& tokens, bool& isPrivate) {
  for (std::string_view token; !(token = tokens.next()).empty();) {
    isPrivate = isPrivate || token == "private";
    if (token == "deriving") return "";
    if (isDeclarationKeyword(token)) return token;
  }
  return "";
}

// The binders and the type at the front of `text`.
std::string_view statementIn(std::string_view text) {
  constexpr std::array<std::string_view, 4> kBinding{"let", "have", "letI", "haveI"};
  SourceTokens tokens(text);
  int openBindings = 0;
  for (std::string_view token; !(token = tokens.next()).empty();) {
    openBindings += static_cast<int>(std::ranges::count(kBinding, token));
    const std::string_view before(text.data(), token.data());
    // A bar that opens a line is a pattern if an arrow follows, and else an absolute value.
    const bool isPattern =
        token == "|" && trim(before.substr(before.rfind('\n') + 1)).empty() &&
        tokens.rest().substr(0, tokens.rest().find('\n')).find("=>") != std::string_view::npos;
    if (isPattern || token == "where" || (token == ":=" && openBindings-- == 0)) return before;
  }
  return text;
}

// Without comments, and with one space wherever there was any.
std::string asOneLine(std::string_view text) {
  std::string line;
  SourceTokens tokens(text);
  const char* end = nullptr;
  for (std::string_view atom; !(atom = tokens.nextAtom()).empty();
       end = atom.data() + atom.size()) {
    if (end != nullptr && end != atom.data()) line += ' ';
    line += atom;
  }
  std::ranges::replace_if(
      line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return line;
}

// Past `open A in`, `set_option b true in`, `#guard_msgs in` and attributes.
std::string_view withoutPreamble(std::string_view text) {
  SourceTokens tokens(text);
  const std::string_view first = tokens.next();
  if (first == "@" && tokens.next().starts_with('[')) return withoutPreamble(tokens.rest());
  if (first != "open" && first != "set_option" && first != "#guard_msgs") return text;
  for (std::string_view token; !(token = tokens.next()).empty();) {
    if (token == "in") return withoutPreamble(tokens.rest());
  }
  return text;
}

}  // namespace

std::string squeeze(std::string_view text) {
  std::string squeezed;
  SourceTokens tokens(text);
  for (std::string_view atom; !(atom = tokens.nextAtom()).empty();) squeezed += atom;
  std::erase(squeezed, '\r');
  // Lean prints these around any name that is also a keyword.
  if (squeezed.find(kOpenQuote) == std::string::npos) return squeezed;
  return replaceAll(replaceAll(squeezed, kOpenQuote, ""), kCloseQuote, "");
}

int countTokens(std::string_view text) {
  int count = 0;
  for (SourceTokens tokens(text); !tokens.nextAtom().empty();) ++count;
  return count;
}

Declaration describeCommand(std::string_view text, int firstLine) {
  const auto lineAt = [&](const char* place) {
    return firstLine == 0 ? 0 : firstLine + static_cast<int>(std::count(text.data(), place, '\n'));
  };
  Declaration declaration{.line = firstLine, .kind = DeclarationKind::command};
  const char* end = text.data();
  bool saysSorry = false;
  SourceTokens atoms(text);
  for (std::string_view atom; !(atom = atoms.nextAtom()).empty(); ++declaration.tokens) {
    saysSorry = saysSorry || atom == "sorry";
    end = atom.data() + atom.size();
  }
  declaration.endLine = lineAt(end);

  SourceTokens tokens(text);
  const std::string_view keyword = skipToKeyword(tokens, declaration.isPrivate);
  if (keyword.empty()) {
    declaration.text = fingerprintOf(squeeze(text));
    return declaration;
  }
  declaration.line = lineAt(keyword.data());
  // An instance's priority stands between its keyword and its name.
  if (tokens.peek().starts_with("(priority")) tokens.next();
  const std::string_view upToName(text.data(), tokens.rest().data());
  if (!declarationsInCommand(text.substr(keyword.data() - text.data())).at(0).anonymous) {
    tokens.next();
  }
  declaration.text = fingerprintOf(squeeze(upToName) + squeeze(tokens.rest()));
  const bool isProof = keyword == "theorem" || keyword == "lemma" || keyword == kExampleName;
  declaration.kind = isProof ? DeclarationKind::proof : DeclarationKind::definition;
  if (isProof) declaration.statement = fingerprintOf(squeeze(statementIn(tokens.rest())));
  // Lean's warning says so too, but can be turned off.
  declaration.hasSorry = isProof && saysSorry;
  return declaration;
}

bool isUsedImplicitly(std::string_view text) {
  SourceTokens tokens(text);
  for (std::string_view token; !(token = tokens.next()).empty();) {
    if (token == "@" || token == "instance") return true;
    if (isDeclarationKeyword(token)) return false;
  }
  return true;
}

std::string headingOf(std::string_view text) {
  constexpr size_t kMaxHeadingBytes = 80;
  const std::string line = asOneLine(withoutPreamble(text));
  // What follows is the body, and editing that should not rename the command.
  std::string_view heading = line;
  SourceTokens tokens(line);
  for (std::string_view token; !line.starts_with('#') && !(token = tokens.next()).empty();) {
    if (token != ":=" && !(token == "=" && tokens.rest().starts_with('>'))) continue;
    heading = {line.data(), token.data()};
    break;
  }
  return shorten(trim(heading), kMaxHeadingBytes);
}

std::string longHeadingOf(std::string_view text) {
  constexpr size_t kMaxWholeBytes = 120;
  constexpr size_t kMaxEndingBytes = 40;
  std::string line = asOneLine(withoutPreamble(text));
  if (line.size() <= kMaxWholeBytes) return line;
  const size_t space = std::min(line.find(' ', line.size() - kMaxEndingBytes), line.size());
  return headingOf(text) + " …" + line.substr(space);
}

}  // namespace benchwarmer::lean
