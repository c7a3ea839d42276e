#include "analysis/statistics/significance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace benchwarmer {
namespace {

// The exact test takes time in the square of (the smaller set) x (both sets).
constexpr size_t kMaxExactSize = 25 * 50;

// Ranks are doubled, so that the mid-rank of a tie is a whole number.
struct Ranking {
  std::vector<size_t> ranks;  // Of both sets, ascending.
  size_t chosen = 0;          // The size of the smaller set.
  size_t chosenSum = 0;

  double distanceFromMean(size_t sum) const {
    return std::abs(static_cast<double>(sum) - static_cast<double>(chosen * (ranks.size() + 1)));
  }
};

Ranking rankTogether(std::span<const double> smaller, std::span<const double> larger) {
  std::vector<double> all(smaller.begin(), smaller.end());
  all.insert(all.end(), larger.begin(), larger.end());
  std::sort(all.begin(), all.end());
  const auto rankOf = [&](double value) {
    const auto [first, last] = std::equal_range(all.begin(), all.end(), value);
    return static_cast<size_t>((first - all.begin()) + (last - all.begin()) + 1);
  };
  Ranking ranking{.chosen = smaller.size()};
  for (const double value : all) ranking.ranks.push_back(rankOf(value));
  for (const double value : smaller) ranking.chosenSum += rankOf(value);
  return ranking;
}

double exactPValue(const Ranking& ranking) {
  // ways[k][sum] counts the subsets of k ranks with that sum.
  const size_t highest = ranking.ranks.back();
  std::vector<std::vector<double>> ways;
  for (size_t k = 0; k <= ranking.chosen; ++k) ways.emplace_back(k * highest + 1);
  ways[0][0] = 1;
  for (const size_t rank : ranking.ranks) {
    for (size_t k = ranking.chosen; k > 0; --k) {
      for (size_t sum = 0; sum <= (k - 1) * rank; ++sum) ways[k][sum + rank] += ways[k - 1][sum];
    }
  }
  const double observed = ranking.distanceFromMean(ranking.chosenSum);
  double asExtreme = 0;
  double all = 0;
  for (size_t sum = 0; sum < ways.back().size(); ++sum) {
    all += ways.back()[sum];
    if (ranking.distanceFromMean(sum) >= observed) asExtreme += ways.back()[sum];
  }
  return asExtreme / all;
}

double approximatePValue(const Ranking& ranking) {
  const auto total = static_cast<double>(ranking.ranks.size());
  const auto chosen = static_cast<double>(ranking.chosen);
  double squares = 0;
  for (const size_t rank : ranking.ranks) {
    squares += std::pow(static_cast<double>(rank) - total - 1, 2);
  }
  const double variance = squares * chosen * (total - chosen) / (total * (total - 1));
  const double distance = ranking.distanceFromMean(ranking.chosenSum) - 1;  // For continuity.
  return distance <= 0 ? 1 : std::erfc(distance / std::sqrt(2 * variance));
}

}  // namespace

double leastPValue(size_t baseSize, size_t headSize) {
  double chance = 2;
  for (size_t k = 1; k <= baseSize; ++k) {
    chance *= static_cast<double>(k) / static_cast<double>(headSize + k);
  }
  return chance;
}

double rankTest(std::span<const double> base, std::span<const double> head) {
  if (base.size() > head.size()) std::swap(base, head);
  const Ranking ranking = rankTogether(base, head);
  const bool small = ranking.chosen * ranking.ranks.size() <= kMaxExactSize;
  return small ? exactPValue(ranking) : approximatePValue(ranking);
}

}  // namespace benchwarmer
