#include "analysis/lean/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

std::string withoutSpace(std::string_view text) {
  std::string squeezed(text);
  std::erase_if(squeezed, [](unsigned char c) { return std::isspace(c) != 0; });
  return squeezed;
}

bool skipToken(SourceTokens& tokens, std::string_view word) {
  return tokens.peek() == word && !tokens.next().empty();
}

std::optional<double> readLimitSetting(SourceTokens& tokens) {
  if (!skipToken(tokens, "maxHeartbeats")) return std::nullopt;
  return parseNumber(replaceAll(tokens.next(), "_", ""));
}

}  // namespace

Header readHeader(std::string_view source) {
  SourceTokens tokens(source);
  Header header{.usesModuleSystem = skipToken(tokens, "module")};
  skipToken(tokens, "prelude");
  for (;;) {
    Import import{.isPublic = skipToken(tokens, "public") || !header.usesModuleSystem,
                  .isMeta = skipToken(tokens, "meta")};
    if (!skipToken(tokens, "import")) return header;
    import.importsAll = skipToken(tokens, "all");
    import.module = moduleNameOf(relativePathOf(tokens.next()));
    header.imports.push_back(std::move(import));
  }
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

std::optional<double> limitSetBy(std::string_view command) {
  SourceTokens tokens(command);
  return skipToken(tokens, "set_option") ? readLimitSetting(tokens) : std::nullopt;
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
    } else if (token == "set_option") {
      const std::optional<double> limit = readLimitSetting(tokens);
      if (limit && tokens.peek() != "in") scopes.back() = *limit;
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

LineFinder::LineFinder(std::string_view source) {
  for (const std::string_view line : splitLines(source)) {
    lineStarts_.push_back(squeezed_.size());
    squeezed_ += withoutSpace(line);
  }
}

int LineFinder::find(std::string_view text) {
  constexpr size_t kLongestProbe = 64;
  constexpr size_t kShortestProbe = 8;
  const std::string wanted = withoutSpace(text);
  for (size_t length = kLongestProbe; length >= kShortestProbe; length /= 2) {
    const std::string_view probe = std::string_view(wanted).substr(0, length);
    size_t at = squeezed_.find(probe, cursor_);
    if (at == std::string::npos) at = squeezed_.find(probe);
    if (at == std::string::npos) continue;
    cursor_ = at + 1;
    return static_cast<int>(std::ranges::upper_bound(lineStarts_, at) - lineStarts_.begin());
  }
  return 0;
}

}  // namespace benchwarmer::lean
