#pragma once

#include <vector>

namespace benchwarmer::web {

// A range that starts and ends on round numbers.
struct Axis {
  double low = 0;
  double step = 1;
  int steps = 1;

  static Axis covering(double least, double most, int roughSteps);

  // Long times get whole minutes.
  static Axis coveringSeconds(double least, double most, int roughSteps);

  std::vector<double> ticks() const;
  double percentAt(double value) const { return 100 * (value - low) / (step * steps); }
};

}  // namespace benchwarmer::web
