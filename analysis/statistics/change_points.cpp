#include "analysis/statistics/change_points.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <queue>
#include <utility>

#include "analysis/statistics/relative_change.hpp"
#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

// Noise grows with the level, so a positive series is judged by its logarithms.
std::vector<double> onEvenScale(std::span<const double> series) {
  std::vector<double> values(series.begin(), series.end());
  if (*std::min_element(values.begin(), values.end()) > 0) {
    for (double& value : values) value = std::log(value);
  }
  return values;
}

// Steps between neighbours show the noise, wherever the levels lie.
double noiseOf(const std::vector<double>& values) {
  std::vector<double> steps(values.size());
  std::adjacent_difference(values.begin(), values.end(), steps.begin());
  return robustDeviation(std::span(steps).subspan(1)) / std::numbers::sqrt2;
}

std::vector<double> withoutSpikes(const std::vector<double>& values, double noise) {
  std::vector<double> calm = values;
  for (size_t index = 0; index < values.size(); ++index) {
    const size_t centre = std::clamp<size_t>(index, 1, values.size() - 2);
    const double usual = median(std::span(values).subspan(centre - 1, 3));
    if (std::abs(values[index] - usual) > 3 * noise) calm[index] = usual;
  }
  return calm;
}

// Tells how much of the squared error a cut saves, within any stretch.
class CutGain {
 public:
  explicit CutGain(const std::vector<double>& values) : sums_{0} {
    for (const double value : values) sums_.push_back(sums_.back() + (value - values.front()));
  }

  double operator()(size_t begin, size_t cut, size_t end) const {
    const auto left = static_cast<double>(cut - begin);
    const auto right = static_cast<double>(end - cut);
    const double step = (sums_[end] - sums_[cut]) / right - (sums_[cut] - sums_[begin]) / left;
    return step * step * left * right / (left + right);
  }

 private:
  std::vector<double> sums_;
};

// Starts with a cut between all neighbours and drops the weakest until each earns its penalty.
// The result begins with 0 and ends with `size`.
std::vector<size_t> strongCuts(const CutGain& gain, size_t size, double penalty) {
  struct Cut {
    size_t previous = 0;
    size_t next = 0;
    double gain = -1;  // Negative for the two ends and once dropped.
  };
  std::vector<Cut> cuts(size + 1);
  using Entry = std::pair<double, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> weakest;
  const auto weigh = [&](size_t at) {
    if (at == 0 || at == size) return;
    cuts[at].gain = gain(cuts[at].previous, at, cuts[at].next);
    if (cuts[at].gain <= penalty) weakest.emplace(cuts[at].gain, at);
  };
  for (size_t at = 0; at <= size; ++at) {
    cuts[at] = {at - 1, at + 1};
    weigh(at);
  }
  while (!weakest.empty()) {
    const Entry entry = weakest.top();
    weakest.pop();
    if (cuts[entry.second].gain != entry.first) continue;
    const Cut dropped = std::exchange(cuts[entry.second], {});
    cuts[dropped.previous].next = dropped.next;
    cuts[dropped.next].previous = dropped.previous;
    weigh(dropped.previous);
    weigh(dropped.next);
  }
  std::vector<size_t> kept;
  for (size_t at = 0; at <= size; at = cuts[at].next) kept.push_back(at);
  return kept;
}

// Greedy merging can leave a cut a little off its best place.
void settleCuts(const CutGain& gain, std::vector<size_t>& cuts) {
  for (size_t index = 1; index + 1 < cuts.size(); ++index) {
    const size_t begin = cuts[index - 1];
    const size_t end = cuts[index + 1];
    for (size_t cut = begin + 1; cut < end; ++cut) {
      if (gain(begin, cut, end) > gain(begin, cuts[index], end)) cuts[index] = cut;
    }
  }
}

// No later value can bear the last one out, so it must stand clear of its whole level.
void cutBeforeLast(const std::vector<double>& values, double penalty, std::vector<size_t>& cuts) {
  constexpr size_t kLeastLevel = 3;
  const size_t begin = cuts[cuts.size() - 2];
  const size_t last = values.size() - 1;
  if (last - begin < kLeastLevel) return;
  const auto [least, most] = std::ranges::minmax(std::span(values).first(last).subspan(begin));
  const double gap = std::max(values[last] - most, least - values[last]);
  if (gap > most - least && gap * gap > penalty) cuts.insert(cuts.end() - 1, last);
}

bool isLargeEnough(const ChangePoint& point, double minimumChange) {
  const double change = std::abs(relativeChange(point.before, point.after));
  return change > 0 && change >= minimumChange;
}

}  // namespace

std::vector<ChangePoint> findSteps(std::span<const double> series, double minimumChange) {
  std::vector<ChangePoint> points;
  for (size_t index = 1; index < series.size(); ++index) {
    const ChangePoint point{index, series[index - 1], series[index]};
    if (isLargeEnough(point, minimumChange)) points.push_back(point);
  }
  return points;
}

std::vector<ChangePoint> findChangePoints(std::span<const double> series, double minimumChange) {
  if (series.size() < 4) return {};
  const std::vector<double> values = onEvenScale(series);
  const double noise = noiseOf(values);
  const CutGain gain(withoutSpikes(values, noise));
  // The second term allows for how poorly a short series tells its noise.
  const auto size = static_cast<double>(series.size());
  const double penalty = noise * noise * (4 * std::log(size) + 200 / size) + 1e-18;
  std::vector<size_t> cuts = strongCuts(gain, series.size(), penalty);
  settleCuts(gain, cuts);
  cutBeforeLast(values, penalty, cuts);

  const auto level = [&](size_t stretch) {
    return median(series.subspan(cuts[stretch], cuts[stretch + 1] - cuts[stretch]));
  };
  std::vector<ChangePoint> points;
  for (size_t index = 1; index + 1 < cuts.size(); ++index) {
    const ChangePoint point{cuts[index], level(index - 1), level(index)};
    if (isLargeEnough(point, minimumChange)) points.push_back(point);
  }
  return points;
}

}  // namespace benchwarmer
