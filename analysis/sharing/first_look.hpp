#pragma once

#include <optional>
#include <vector>

#include "analysis/model/part.hpp"
#include "analysis/statistics/bootstrap.hpp"

// Estimating what a change costs from a sample of the modules that it reaches.
namespace benchwarmer {

// Marks a sample whose modules took about `budgetSeconds` in the earlier run. Users of the change
// get most of that. Which ones are taken is as good as random, and follows from `seed`.
void chooseSample(std::vector<Downstream>& downstream, const Run& earlier, double budgetSeconds,
                  Fingerprint seed);

// The heartbeats of the whole project.
struct Estimate {
  double base = 0;
  double head = 0;
  // It holds the head's true total 95 times in 100. Empty if too few modules could be sampled.
  std::optional<Interval> interval;
};

Estimate estimateTotal(const Run& base, const FirstLook& look);

}  // namespace benchwarmer
