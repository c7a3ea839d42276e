#include "analysis/statistics/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "analysis/statistics/relative_change.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kResamples = 2000;
constexpr ptrdiff_t kTail = kResamples / 40;

// No resample is ever built. The k-th least of n uniform draws has the distribution
// Beta(k, n + 1 - k), so the middle of a resample can be drawn directly, whatever n is.
std::vector<double> resampledMedians(std::span<const double> samples, std::mt19937_64& random) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::sort(sorted.begin(), sorted.end());
  const auto count = static_cast<double>(sorted.size());
  const auto sampleAt = [&](double fraction) {
    return sorted[std::min(static_cast<size_t>(fraction * count), sorted.size() - 1)];
  };
  std::gamma_distribution<double> half(std::ceil(count / 2));
  std::exponential_distribution<double> gap;
  std::vector<double> medians(kResamples);
  for (double& middle : medians) {
    const double below = half(random);
    const double between = sorted.size() % 2 == 0 ? gap(random) : 0;
    const double whole = below + between + half(random);
    middle = std::midpoint(sampleAt(below / whole), sampleAt((below + between) / whole));
  }
  return medians;
}

Interval centralInterval(std::vector<double> values) {
  const auto low = values.begin() + kTail;
  const auto high = values.end() - kTail - 1;
  std::nth_element(values.begin(), low, values.end());
  std::nth_element(low + 1, high, values.end());
  return {*low, *high};
}

}  // namespace

Interval bootstrapMedian(std::span<const double> samples) {
  std::mt19937_64 random;
  return centralInterval(resampledMedians(samples, random));
}

Interval bootstrapChange(std::span<const double> base, std::span<const double> head) {
  std::mt19937_64 random;
  std::vector<double> changes = resampledMedians(base, random);
  const std::vector<double> heads = resampledMedians(head, random);
  std::transform(changes.begin(), changes.end(), heads.begin(), changes.begin(), relativeChange);
  return centralInterval(std::move(changes));
}

}  // namespace benchwarmer
