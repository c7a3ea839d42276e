#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

// What the readers of the model's JSON share. A missing value reads as the first, none or zero.
namespace benchwarmer {

template <typename Enum, size_t Size>
Enum readEnum(json::View value, const std::array<std::string_view, Size>& names) {
  const auto found = std::ranges::find(names, value ? value.view() : names[0]);
  if (found == names.end()) {
    throw InputError(
        fmt::format("\"{}\" is none of {}", shorten(value.view(), 80), fmt::join(names, ", ")));
  }
  return static_cast<Enum>(found - names.begin());
}

template <typename Read>
auto readEach(json::View array, Read read) {
  std::vector<decltype(read(array))> list;
  const std::vector<json::View> items = array.items();
  list.reserve(std::min<size_t>(items.size(), 100'000));  // A long list may be of bad items.
  for (const json::View item : items) list.push_back(read(item));
  return list;
}

inline std::vector<double> readNumbers(json::View array) {
  return readEach(array, [](json::View item) { return item.number(); });
}

inline std::map<std::string, double> readFigures(json::View object) {
  std::map<std::string, double> figures;
  for (const auto& [name, figure] : object.members()) figures.emplace(name, figure.number());
  return figures;
}

inline std::map<std::string, std::string> readTexts(json::View object) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, text] : object.members()) texts.emplace(name, text.string());
  return texts;
}

inline int readSmallInteger(json::View value) {
  return static_cast<int>(std::clamp<int64_t>(value.integerOr(0), -1, 1'000'000'000));
}

}  // namespace benchwarmer
