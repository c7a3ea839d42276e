#include "runner/experiments/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

bool isNameCharacter(unsigned char character) {
  return std::isalnum(character) != 0 || character == '_' || character == '-' || character >= 128;
}

std::vector<std::string> parameterValues(std::string_view list) {
  std::vector<std::string> values;
  if (list.starts_with('[')) {
    if (!list.ends_with(']')) throw InputError("the list has no closing ]");
    if (list.find_first_of("\"[", 1) != std::string_view::npos) {
      const json::Document array(list);
      for (const json::View item : array.root().items()) {
        values.push_back(item.isString() ? item.string() : item.dump());
      }
      return values;
    }
    list = list.substr(1, list.size() - 2);
  }
  for (const std::string_view item : split(list, ',')) {
    std::string_view value = trim(item);
    if (value.empty()) throw InputError("a value is empty");
    if (value.size() > 1 && value.starts_with('\'') && value.ends_with('\'')) {
      value = value.substr(1, value.size() - 2);
    }
    values.emplace_back(value);
  }
  return values;
}

std::vector<Configuration> multiplyGrid(const std::vector<Configuration>& grid,
                                        std::string_view parameter) {
  const size_t equals = parameter.find('=');
  const std::string name(trim(parameter.substr(0, equals)));
  if (equals == std::string_view::npos || name.empty() ||
      !std::ranges::all_of(name, isNameCharacter)) {
    throw InputError("write NAME=A,B, with a name of letters, digits, - and _");
  }
  if (grid.front().contains(name)) throw InputError("that name is given twice");
  const std::vector<std::string> values = parameterValues(trim(parameter.substr(equals + 1)));
  if (values.empty()) throw InputError("it has no values");
  if (std::set(values.begin(), values.end()).size() < values.size()) {
    throw InputError("a value is given twice");
  }
  if (grid.size() * values.size() > kMaxConfigurations) {
    throw InputError(fmt::format("a grid has at most {} configurations", kMaxConfigurations));
  }
  std::vector<Configuration> larger;
  for (const Configuration& configuration : grid) {
    for (const std::string& value : values) larger.emplace_back(configuration).emplace(name, value);
  }
  return larger;
}

// The name, if `text` starts with one in braces; else empty.
std::string leadingPlaceholder(std::string_view text) {
  if (!consumePrefix(text, "{")) return "";
  const auto* end = std::ranges::find_if_not(text, isNameCharacter);
  return end != text.end() && *end == '}' ? std::string(text.begin(), end) : "";
}

}  // namespace

std::vector<Configuration> expandGrid(const std::vector<std::string>& parameters) {
  std::vector<Configuration> grid(1);
  for (const std::string& parameter : parameters) {
    try {
      grid = multiplyGrid(grid, parameter);
    } catch (const InputError& error) {
      throw InputError(fmt::format("--param '{}': {}", shorten(parameter, 80), error.what()));
    }
  }
  return grid;
}

std::vector<std::string> fillPlaceholders(const std::vector<std::string>& command,
                                          const Configuration& configuration) {
  std::vector<std::string> filled;
  for (std::string_view rest : command) {
    std::string& word = filled.emplace_back();
    while (!rest.empty()) {
      const auto parameter = configuration.find(leadingPlaceholder(rest));
      const bool known = parameter != configuration.end();
      word += known ? std::string_view(parameter->second) : rest.substr(0, 1);
      rest.remove_prefix(known ? parameter->first.size() + 2 : 1);
    }
  }
  return filled;
}

std::vector<std::string> placeholdersIn(const std::vector<std::string>& command) {
  std::vector<std::string> names;
  for (std::string_view rest : command) {
    for (; !rest.empty(); rest.remove_prefix(1)) {
      std::string name = leadingPlaceholder(rest);
      if (!name.empty()) names.push_back(std::move(name));
    }
  }
  return names;
}

}  // namespace benchwarmer
