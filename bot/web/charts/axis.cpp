#include "bot/web/charts/axis.hpp"

#include <algorithm>
#include <cmath>

namespace benchwarmer::web {

Axis Axis::covering(double least, double most, int roughSteps) {
  constexpr double kFinestStep = 1e-3;
  const double rough = std::max((most - least) / roughSteps, kFinestStep);
  const double magnitude = std::pow(10, std::floor(std::log10(rough)));
  const double leading = rough / magnitude;
  Axis axis;
  axis.step = magnitude * (leading < 1.5 ? 1 : leading < 3 ? 2 : leading < 7 ? 5 : 10);
  axis.low = std::floor(least / axis.step) * axis.step;
  axis.steps = std::max(1, static_cast<int>(std::ceil((most - axis.low) / axis.step)));
  return axis;
}

Axis Axis::coveringSeconds(double least, double most, int roughSteps) {
  constexpr double kMinute = 60;
  if ((most - least) / roughSteps < kMinute / 2) return covering(least, most, roughSteps);
  const Axis minutes = covering(least / kMinute, most / kMinute, roughSteps);
  return {minutes.low * kMinute, minutes.step * kMinute, minutes.steps};
}

std::vector<double> Axis::ticks() const {
  std::vector<double> values;
  for (int i = 0; i <= steps; ++i) values.push_back(low + i * step);
  return values;
}

}  // namespace benchwarmer::web
