#include "analysis/formats/declaration_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxHeadingBytes = 80;

bool isHelperComponent(std::string_view part) {
  if (part.starts_with('_') || part == "eq_def" || part == "eq_unfold") return true;
  const bool numbered =
      consumePrefix(part, "match_") || consumePrefix(part, "proof_") || consumePrefix(part, "eq_");
  return numbered && !part.empty() &&
         part.find_first_not_of("0123456789_") == std::string_view::npos;
}

// Consumes the binders and the type of an anonymous declaration, and gives them on one line.
std::string readHeading(std::string_view keyword, SourceTokens& tokens) {
  const std::string_view start = tokens.rest();
  for (std::string_view token;
       !(token = tokens.peek()).empty() && token != ":=" && token != "where";) {
    tokens.next();
  }
  std::string heading(keyword);
  for (const char c : start.substr(0, start.size() - tokens.rest().size())) {
    if (std::isspace(static_cast<unsigned char>(c)) == 0) {
      heading += c;
    } else if (heading.back() != ' ') {
      heading += ' ';
    }
  }
  return shorten(heading, kMaxHeadingBytes);
}

WrittenDeclaration readAfterKeyword(std::string_view keyword, SourceTokens& tokens) {
  if (keyword == "class" && isDeclarationKeyword(tokens.peek())) tokens.next();
  if (keyword == "instance" && tokens.peek().starts_with("(priority")) tokens.next();
  std::string_view name = tokens.peek();
  const bool named = keyword != "example" && !name.empty() && isNameByte(name.front()) &&
                     !name.starts_with("⦃") && !name.starts_with("⟨");
  if (!named) return {readHeading(keyword, tokens), true};
  tokens.next();
  consumePrefix(name, "_root_.");
  if (name.ends_with('.')) name.remove_suffix(1);  // Universe parameters follow.
  return {std::string(name), false};
}

// Lean builds an instance's name from "inst" and the constants in its type, the class first.
bool couldNameInstance(std::string_view heading, std::string_view fullName) {
  std::string_view generated = splitOutsideQuotes(fullName, '.').back();
  if (!consumePrefix(generated, "inst")) return false;
  SourceTokens tokens(heading);
  while (!tokens.peek().empty() && tokens.next() != ":") {
  }
  const std::string_view className = splitOutsideQuotes(tokens.next(), '.').back();
  return generated.starts_with(className);
}

}  // namespace

std::string_view withoutPrivatePrefix(std::string_view name) {
  constexpr std::string_view kEnd = ".0.";
  while (name.starts_with("_private.") && name.find(kEnd) != std::string_view::npos) {
    name.remove_prefix(name.find(kEnd) + kEnd.size());
  }
  return name;
}

std::string owningDeclaration(std::string_view constant) {
  const std::string_view name = withoutPrivatePrefix(trim(constant));
  size_t length = 0;
  for (const std::string_view part : splitOutsideQuotes(name, '.')) {
    if (part == "_example") return std::string(kExampleName);
    if (part.starts_with("_aux_") || part.starts_with("«_aux_") || part == "_eval") return "";
    if (length > 0 && isHelperComponent(part)) break;
    length += part.size() + 1;
  }
  return std::string(name.substr(0, length - 1));
}

std::vector<std::string> declarationsInTask(std::string_view text) {
  text = trim(text);
  // Only an author's own theorem is proved in a task, whatever its name looks like.
  if (consumePrefix(text, "elaborating proof of ")) {
    return {std::string(withoutPrivatePrefix(text))};
  }
  if (!consumePrefix(text, "typechecking declarations [") &&
      !consumePrefix(text, "adding declarations [") && !consumePrefix(text, "compiling: [")) {
    return {};
  }
  if (text.ends_with(']')) text.remove_suffix(1);
  std::vector<std::string> owners;
  std::set<std::string> seen = {""};
  for (const std::string_view constant : splitOutsideQuotes(text, ',')) {
    std::string owner = owningDeclaration(constant);
    if (seen.insert(owner).second) owners.push_back(std::move(owner));
  }
  return owners;
}

bool isDeclarationKeyword(std::string_view token) {
  constexpr std::array<std::string_view, 14> kKeywords = {
      "abbrev",    "alias",    "axiom",           "class", "coinductive", "def",       "example",
      "inductive", "instance", "irreducible_def", "lemma", "opaque",      "structure", "theorem"};
  return std::find(kKeywords.begin(), kKeywords.end(), token) != kKeywords.end();
}

std::vector<WrittenDeclaration> declarationsInCommand(std::string_view text) {
  std::vector<WrittenDeclaration> declarations;
  SourceTokens tokens(text);
  bool mutual = false;
  for (std::string_view token; !(token = tokens.next()).empty();) {
    mutual = mutual || token == "mutual";
    if (token == "deriving" && tokens.peek() == "instance") {
      return {{readHeading(token, tokens), true}};
    }
    if (!isDeclarationKeyword(token)) continue;
    declarations.push_back(readAfterKeyword(token, tokens));
    if (!mutual) break;
  }
  return declarations;
}

bool couldBeNamed(const WrittenDeclaration& written, std::string_view fullName) {
  if (!written.anonymous) {
    return fullName == written.name || fullName.ends_with("." + written.name);
  }
  if (written.name.starts_with(kExampleName)) return fullName == kExampleName;
  return written.name.starts_with("instance") && couldNameInstance(written.name, fullName);
}

}  // namespace benchwarmer
