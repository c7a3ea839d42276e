#pragma once

#include <string>
#include <vector>

#include "bot/state/records.hpp"
#include "config/repository_config.hpp"

namespace benchwarmer::bot {

inline std::vector<std::string> runnerLabelsOf(const Measurement& measurement) {
  const RepositoryConfig config = parseRepositoryConfig(measurement.order.config);
  return measurement.order.fork ? config.forksRunOn : config.runsOn;
}

// Labels do not tell whose machine they name, so any but the default may be self-hosted.
inline bool mayBeSelfHosted(const Measurement& measurement) {
  return runnerLabelsOf(measurement) != RepositoryConfig().runsOn;
}

}  // namespace benchwarmer::bot
