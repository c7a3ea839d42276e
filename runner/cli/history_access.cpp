#include "runner/cli/history_access.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "runner/experiments/sampling.hpp"
#include "runner/project/git.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

std::filesystem::path historyFile(const GlobalOptions& global) {
  if (!global.database.empty()) return global.database;
  const PhaseTimer timer(Phase::environment);
  const std::optional<std::string> git = tryGit(".", {"rev-parse", "--git-common-dir"});
  return git ? *git + "/benchwarmer/history.db" : ".benchwarmer/history.db";
}

}  // namespace

std::unique_ptr<History> openOrCreateHistory(const GlobalOptions& global) {
  return std::make_unique<History>(historyFile(global));
}

std::unique_ptr<History> openHistoryIfAny(const GlobalOptions& global) {
  const std::filesystem::path file = historyFile(global);
  return std::filesystem::exists(file) ? std::make_unique<History>(file) : nullptr;
}

std::unique_ptr<History> openHistory(const GlobalOptions& global) {
  if (std::unique_ptr<History> history = openHistoryIfAny(global)) return history;
  throw InputError(fmt::format("there is no history at {}: `run`, `files` and `sweep` start one",
                               historyFile(global).string()));
}

Suite requireSuite(History& history, const std::string& name) {
  if (std::optional<Suite> suite = history.findSuite(trim(name))) return *std::move(suite);
  throw InputError(fmt::format("there is no suite '{}': `benchwarmer list` names them", name));
}

HistoryRun requireRun(History& history, const std::string& id) {
  const std::optional<HistoryId> parsed = parseHistoryId(id);
  if (!parsed) throw UsageError(fmt::format("'{}' is not a run's id, such as 12 or 2.3", id));
  if (std::optional<HistoryRun> run = history.find(*parsed)) return *std::move(run);
  throw InputError(fmt::format("there is no run {}: `benchwarmer show` lists the latest", id));
}

HistoryRun requireRunOrSuite(History& history, const std::string& reference) {
  if (parseHistoryId(reference)) return requireRun(history, reference);
  return history.latestRuns(requireSuite(history, reference), 1).at(0);
}

std::vector<MeasuredConfiguration> requireBaseline(History& history, const Suite& suite) {
  std::vector<MeasuredConfiguration> baseline = history.baseline(suite);
  if (baseline.empty()) {
    throw InputError(
        fmt::format("the suite '{}' has no baseline: set one with `benchwarmer baseline --pin RUN`",
                    suite.name));
  }
  return baseline;
}

bool dependsOnMethod(SuiteKind kind, const MeasuredConfiguration& measurement) {
  return kind == SuiteKind::files ||
         (kind == SuiteKind::project && measurement.configuration.empty());
}

Matching::Matching(const std::vector<std::string>& options) {
  for (const std::string_view option : options) {
    const size_t equals = option.find('=');
    const std::string key(trim(option.substr(0, equals)));
    if (equals == std::string_view::npos) {
      for (const std::string_view each : split(key, ',')) groupKeys.emplace_back(trim(each));
    } else if (!values.emplace(key, trim(option.substr(equals + 1))).second) {
      throw UsageError(fmt::format("--match gives '{}' two values", key));
    }
  }
}

bool Matching::admits(const MeasuredConfiguration& measurement) const {
  return std::ranges::includes(measurement.configuration, values);
}

std::vector<MeasuredConfiguration> Matching::pick(
    std::vector<MeasuredConfiguration> measurements) const {
  std::erase_if(measurements, [&](const MeasuredConfiguration& each) { return !admits(each); });
  if (measurements.empty()) {
    throw InputError(values.empty() ? "every measurement there failed"
                                    : "no configuration has " + describeConfiguration(values));
  }
  for (const std::string& key : groupKeys) {
    const auto hasKey = [&](const MeasuredConfiguration& each) {
      return each.configuration.contains(key);
    };
    if (std::ranges::none_of(measurements, hasKey)) {
      throw InputError(fmt::format("no configuration has the parameter '{}'", key));
    }
  }
  return measurements;
}

Configuration Matching::groupOf(const MeasuredConfiguration& measurement) const {
  Configuration group;
  for (const std::string& key : groupKeys) {
    const auto found = measurement.configuration.find(key);
    if (found != measurement.configuration.end()) group.insert(*found);
  }
  return group;
}

}  // namespace benchwarmer
