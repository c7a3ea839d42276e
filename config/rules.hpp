#pragma once

#include "analysis/comparison/comparison.hpp"
#include "config/repository_config.hpp"

// What benchwarmer.toml asks of the judge.
namespace benchwarmer {

inline Thresholds thresholdsOf(const RepositoryConfig& config) {
  return {.relative = config.threshold, .floor = config.floorHeartbeats};
}

inline Gate gateOf(const RepositoryConfig& config) {
  return {.regression = config.gate, .budget = config.budget};
}

}  // namespace benchwarmer
