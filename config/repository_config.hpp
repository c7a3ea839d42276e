#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace benchwarmer {

class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct BenchmarkConfig {
  std::string name;
  std::vector<std::string> command;
  int samples = 5;
  int warmup = 1;
};

// A repository's benchwarmer.toml.
struct RepositoryConfig {
  std::string project = ".";  // The Lake project's folder.
  std::vector<std::string> targets;
  std::vector<std::string> prepare;  // Shell commands, run before measuring and not billed.

  double threshold = 0.02;
  double floorHeartbeats = 100;
  std::optional<double> gate;
  double confirmSeconds = 300;  // The time that reruns may take.

  std::vector<BenchmarkConfig> benchmarks;
};

// Lays the file's settings over `defaults`. Throws a ConfigError that names the line.
RepositoryConfig parseRepositoryConfig(std::string_view toml, RepositoryConfig defaults = {});

// "5%" and "5" are both 0.05.
std::optional<double> parsePercentage(std::string_view text);

}  // namespace benchwarmer
