#include "analysis/lean/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

bool skipToken(SourceTokens& tokens, std::string_view word) {
  return tokens.peek() == word && !tokens.next().empty();
}

// Reads on from `token` if that begins a command that sets the limit.
std::optional<double> readLimitSetting(std::string_view token, SourceTokens& tokens) {
  if (token == "unlock_limits") return 0;
  if (token != "set_option" || !skipToken(tokens, "maxHeartbeats")) return std::nullopt;
  return parseNumber(replaceAll(tokens.next(), "_", ""));
}

struct Guard {
  std::string_view text;  // From the comment that holds the expected messages up to `in`.
  std::string_view rest;
};

std::vector<Guard> guardsIn(std::string_view source) {
  std::vector<Guard> guards;
  SourceTokens tokens(source);
  for (;;) {
    const std::string_view before = tokens.rest();
    const std::string_view token = tokens.next();
    if (token.empty()) return guards;
    if (token != "#guard_msgs") continue;
    if (tokens.peek().starts_with('(')) tokens.next();
    if (!skipToken(tokens, "in")) continue;
    // Only comments lie between two tokens, and none of them is needed.
    const std::string_view gap(before.data(), token.data());
    const size_t comment = std::min(gap.find("/-"), gap.find("--"));
    const char* start = comment == std::string_view::npos ? token.data() : before.data() + comment;
    guards.push_back({{start, tokens.rest().data()}, tokens.rest()});
  }
}

bool beginsACommand(std::string_view token) {
  constexpr std::array<std::string_view, 14> kWords{
      "@",         "end",     "section",   "namespace", "variable",      "open",   "set_option",
      "attribute", "private", "protected", "public",    "noncomputable", "mutual", "universe"};
  return isDeclarationKeyword(token) || token.starts_with('#') ||
         std::ranges::count(kWords, token) > 0;
}

}  // namespace

Header readHeader(std::string_view source) {
  SourceTokens tokens(source);
  Header header{.usesModuleSystem = skipToken(tokens, "module")};
  skipToken(tokens, "prelude");
  int line = 1;
  const char* counted = source.data();
  for (;;) {
    Import import{.isPublic = skipToken(tokens, "public") || !header.usesModuleSystem,
                  .isMeta = skipToken(tokens, "meta")};
    if (!skipToken(tokens, "import")) return header;
    import.importsAll = skipToken(tokens, "all");
    const std::string_view name = tokens.next();
    import.module = moduleNameOf(relativePathOf(name));
    line += static_cast<int>(std::count(std::exchange(counted, name.data()), name.data(), '\n'));
    import.line = line;
    header.imports.push_back(std::move(import));
  }
}

std::string_view upToLine(std::string_view source, int lastLine) {
  size_t end = 0;
  for (int line = 0; line < lastLine && end < source.size(); ++line) {
    end = std::min(source.find('\n', end), source.size() - 1) + 1;
  }
  return lastLine == 0 ? source : source.substr(0, end);
}

int lastLineFor(std::string_view source, std::string_view name) {
  const std::string_view lastPart = splitOutsideQuotes(name, '.').back();
  SourceTokens tokens(source);
  const char* end = nullptr;
  bool inDeclaration = false;
  bool inMutual = false;
  for (std::string_view token; !(token = tokens.next()).empty();) {
    const bool opensLine = token.data() == source.data() || token.data()[-1] == '\n';
    if (opensLine && !inMutual && beginsACommand(token)) inDeclaration = false;
    if (token == "mutual" || token == "end") inMutual = token == "mutual";
    if (isDeclarationKeyword(token) && !tokens.peek().empty()) {
      inDeclaration = inDeclaration || splitOutsideQuotes(tokens.peek(), '.').back() == lastPart;
    }
    if (inDeclaration) end = tokens.rest().data();
  }
  return end == nullptr ? 0 : 1 + static_cast<int>(std::count(source.data(), end, '\n'));
}

std::string moduleNameOf(std::string_view relativePath) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(relativePath, '/')) {
    const bool plain = !part.empty() && std::isdigit(static_cast<unsigned char>(part[0])) == 0 &&
                       std::ranges::all_of(part, [](char c) { return c != '.' && isNameByte(c); });
    parts.push_back(plain ? std::string(part)
                          : fmt::format("{}{}{}", kOpenQuote, part, kCloseQuote));
  }
  return fmt::to_string(fmt::join(parts, "."));
}

std::string relativePathOf(std::string_view moduleName) {
  const std::string path = fmt::to_string(fmt::join(splitOutsideQuotes(moduleName, '.'), "/"));
  return replaceAll(replaceAll(path, kOpenQuote, ""), kCloseQuote, "");
}

std::optional<double> ownLimitOf(std::string_view command) {
  std::optional<double> limit;
  SourceTokens tokens(command);
  for (std::string_view token; !(token = tokens.next()).empty() && !isDeclarationKeyword(token);) {
    if (const std::optional<double> set = readLimitSetting(token, tokens)) limit = set;
  }
  return limit;
}

std::map<int, double> readLimits(std::string_view source, double initial) {
  std::map<int, double> limits{{0, initial}};
  std::vector<double> scopes{initial};
  SourceTokens tokens(source);
  int line = 1;
  const char* counted = source.data();
  for (std::string_view token; !(token = tokens.next()).empty();) {
    if (token == "namespace" || token == "section" || token == "mutual") {
      scopes.push_back(scopes.back());
    } else if (token == "end" && scopes.size() > 1) {
      scopes.pop_back();
    } else if (const std::optional<double> limit = readLimitSetting(token, tokens)) {
      if (tokens.peek() != "in") scopes.back() = *limit;
    }
    if (scopes.back() == limits.rbegin()->second) continue;
    line += static_cast<int>(std::count(std::exchange(counted, token.data()), token.data(), '\n'));
    limits[line] = scopes.back();
  }
  return limits;
}

std::string raiseLimits(std::string text) {
  constexpr std::string_view kOption = "maxHeartbeats";
  for (size_t at = 0; (at = text.find(kOption, at)) != std::string::npos;) {
    const size_t number =
        std::min(text.find_first_not_of("\":= \r\n", at + kOption.size()), text.size());
    at = std::min(text.find_first_not_of("0123456789_", number), text.size());
    if (at > number && text[number] != '0' && text[number] != '_') text.insert(at, 1, '0');
  }
  return text;
}

bool guardsADeclaration(std::string_view source) {
  return std::ranges::any_of(guardsIn(source), [](const Guard& guard) {
    SourceTokens tokens(guard.rest);
    // A command of another kind may pass for one. That costs a pass, and changes no figure.
    for (std::string_view token; !(token = tokens.next()).empty();) {
      if (isDeclarationKeyword(token)) return true;
      if (token.starts_with('#') || token.starts_with("run_")) return false;
    }
    return false;
  });
}

std::string disarmGuards(std::string_view source) {
  std::string copy;
  const char* copied = source.data();
  for (const Guard& guard : guardsIn(source)) {
    copy.append(copied, guard.text.data());
    copy.append(std::ranges::count(guard.text, '\n'), '\n');
    copy += "#guard_msgs (drop all) in set_option Elab.async false in";
    copied = guard.rest.data();
  }
  return copy.append(copied, source.data() + source.size());
}

}  // namespace benchwarmer::lean
