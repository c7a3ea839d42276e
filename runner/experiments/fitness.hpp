#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Whether this machine is fit to take times on.
namespace benchwarmer {

struct FitnessCheck {
  std::string name;
  std::optional<double> value;  // Nothing where it cannot be read.
  std::string finding;
  std::string advice;  // Empty if all is well.
};

// The seconds that one fixed piece of work takes, again and again for a second.
std::vector<double> timeFixedWork();
FitnessCheck checkTimer();

// Noise and drift, from at least three such times.
std::vector<FitnessCheck> checkSteadiness(std::span<const double> times);

// Load, affinity, battery, throttling and frequency, from proc/ and sys/ below `root`.
std::vector<FitnessCheck> checkSystem(const std::filesystem::path& root,
                                      const std::vector<int>& allowedCpus, int onlineCpus);

}  // namespace benchwarmer
