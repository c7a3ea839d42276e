#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/report/document.hpp"
#include "runner/experiments/sampling.hpp"

namespace benchwarmer {

struct Profile {
  std::string name;
  std::string scenario;  // "cold", "warm", "touch" or empty.
  int warmup = 0;
  int repeats = 0;
  RunEnvironment environment;
  std::vector<Sampled> commands;  // One, or two that ran in turn.
  std::optional<HistoryId> storedAs;
};

report::Document describeProfile(const Profile& profile);
std::string profileToJson(const Profile& profile);

}  // namespace benchwarmer
