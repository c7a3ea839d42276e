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

  bool operator==(const BenchmarkConfig&) const = default;
};

inline constexpr std::string_view kRepositoryConfigFile = "benchwarmer.toml";
inline constexpr size_t kMaxRepositoryConfigBytes = 32'000;

// A repository's benchwarmer.toml.
struct RepositoryConfig {
  std::string project = ".";  // The Lake project's folder.
  std::vector<std::string> targets;
  std::vector<std::string> prepare;  // Shell commands, run before measuring and not billed.

  double threshold = 0.02;
  std::optional<double> floorHeartbeats;  // Without one, it follows the size of the project.
  std::optional<double> gate;
  std::optional<double> budget;  // The share by which the total may grow, new code included.
  double confirmSeconds = 300;   // The time that reruns may take.

  std::vector<BenchmarkConfig> benchmarks;

  // Only the bot reads the rest.
  bool enabled = true;
  bool everyPullRequest = false;  // Measure writers' pull requests unasked.
  std::vector<std::string> runsOn = {"ubuntu-latest"};
  std::vector<std::string> forksRunOn = {"ubuntu-latest"};
  int maxRunners = 8;                        // That share one measurement.
  int shareAfterSeconds = 600;               // A job that is expected to take longer is shared.
  std::optional<int> weeklyMinute = 6 * 60;  // Of the week, from Monday 00:00 UTC.

  bool operator==(const RepositoryConfig&) const = default;
};

// Lays the file's settings over `defaults`. Throws a ConfigError that names the line.
RepositoryConfig parseRepositoryConfig(std::string_view toml, RepositoryConfig defaults = {});

// A file that gives these settings, whatever defaults it is laid over.
std::string formatRepositoryConfig(const RepositoryConfig& config);

// "5%" and "5" are both 0.05.
std::optional<double> parsePercentage(std::string_view text);

// A bare 0.05 may mean 5%. Gives the words that follow "must be", or nothing if there is no doubt.
std::string whyPercentageIsAmbiguous(std::string_view text);

}  // namespace benchwarmer
