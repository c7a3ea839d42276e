#include "analysis/lean/messages.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

template <typename Read>
void forEachMessage(std::string_view output, Read read) {
  for (const std::string_view line : splitLines(output)) {
    try {
      if (line.starts_with('{')) read(json::Document(line).root());
    } catch (const InputError&) {
      // The module's own code printed this line.
    }
  }
}

}  // namespace

std::map<std::string, double> takeCategorySeconds(std::string& errorOutput) {
  const size_t start = errorOutput.rfind("cumulative profiling times:");
  if (start == std::string::npos) return {};
  std::map<std::string, double> categories;
  for (const std::string_view line : splitLines(std::string_view(errorOutput).substr(start))) {
    const size_t space = line.rfind(' ');
    if (!line.starts_with('\t') || !line.ends_with('s') || space == std::string_view::npos) {
      continue;
    }
    const bool milliseconds = line.ends_with("ms");
    std::string_view amount = line.substr(space + 1);
    amount.remove_suffix(milliseconds ? 2 : 1);
    if (const std::optional<double> number = parseNumber(amount); number && *number >= 0) {
      categories.emplace(trim(line.substr(0, space)), milliseconds ? *number / 1000 : *number);
    }
  }
  errorOutput.resize(start);
  return categories;
}

std::string readErrors(std::string_view output, std::string_view path) {
  constexpr size_t kMaxBytes = 2000;
  std::string errors;
  forEachMessage(output, [&](json::View message) {
    if (message["severity"].stringOr() != "error" || errors.size() > kMaxBytes) return;
    errors += fmt::format("{}:{}:{}: error: {}\n", path, message["pos"]["line"].integerOr(0),
                          message["pos"]["column"].integerOr(0), message["data"].stringOr());
  });
  return shorten(trim(errors), kMaxBytes);
}

std::vector<std::pair<int, std::string>> readInformation(std::string_view output) {
  std::vector<std::pair<int, std::string>> texts;
  forEachMessage(output, [&](json::View message) {
    if (message["severity"].stringOr() != "information") return;
    texts.emplace_back(static_cast<int>(message["pos"]["line"].integerOr(0)),
                       message["data"].stringOr());
  });
  return texts;
}

std::vector<int> linesWithSorry(std::string_view output) {
  std::vector<int> lines;
  forEachMessage(output, [&](json::View message) {
    const std::string text = message["data"].stringOr();
    if (text.starts_with("declaration uses") && text.find("sorry") != std::string::npos) {
      lines.push_back(static_cast<int>(message["pos"]["line"].integerOr(0)));
    }
  });
  return lines;
}

}  // namespace benchwarmer::lean
