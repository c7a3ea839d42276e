#include "analysis/statistics/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace benchwarmer {
namespace {

constexpr double kDeviationsPerMad = 1.4826;  // For a normal distribution.
constexpr double kOutlierScore = 3.5;

double medianAbsoluteDeviation(std::span<const double> samples) {
  const double centre = median(samples);
  std::vector<double> distances;
  distances.reserve(samples.size());
  for (const double sample : samples) distances.push_back(std::abs(sample - centre));
  return median(distances);
}

}  // namespace

double median(std::span<const double> samples) {
  std::vector<double> values(samples.begin(), samples.end());
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), upper, values.end());
  if (values.size() % 2 == 1) return *upper;
  return std::midpoint(*std::max_element(values.begin(), upper), *upper);
}

Summary summarise(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  const auto [least, greatest] = std::minmax_element(samples.begin(), samples.end());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double deviation = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
  return {.count = samples.size(),
          .minimum = *least,
          .median = median(samples),
          .mean = mean,
          .maximum = *greatest,
          .standardDeviation = deviation,
          .mad = medianAbsoluteDeviation(samples),
          .coefficientOfVariation = mean == 0 ? 0 : deviation / std::abs(mean),
          .medianInterval = bootstrapMedian(samples)};
}

double robustDeviation(std::span<const double> samples) {
  return kDeviationsPerMad * medianAbsoluteDeviation(samples);
}

std::vector<size_t> findOutliers(std::span<const double> samples) {
  const double centre = median(samples);
  const double reach = kOutlierScore * robustDeviation(samples);
  std::vector<size_t> outliers;
  for (size_t index = 0; index < samples.size(); ++index) {
    if (std::abs(samples[index] - centre) > reach) outliers.push_back(index);
  }
  return outliers;
}

}  // namespace benchwarmer
