#include "analysis/support/nearest_word.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> nearestWord(std::string_view word,
                                       const std::vector<std::string_view>& candidates) {
  const std::string lower = toLower(word);
  std::optional<std::string> nearest;
  size_t best = std::max<size_t>(3, word.size() / 2 + 1);
  for (const std::string_view candidate : candidates) {
    const size_t distance = editDistance(lower, candidate);
    if (distance >= best) continue;
    best = distance;
    nearest = candidate;
  }
  return nearest;
}

}  // namespace benchwarmer
