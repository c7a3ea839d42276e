#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/cli/context.hpp"
#include "storage/local_history/history.hpp"

// From what users type to what the history holds. What is not there throws InputError.
namespace benchwarmer {

// By default the file is in git's own folder, where `git status` does not see it, `git clean`
// spares it and worktrees share it. Outside a checkout it is in ./.benchwarmer.
std::unique_ptr<History> openOrCreateHistory(const GlobalOptions& global);
std::unique_ptr<History> openHistory(const GlobalOptions& global);
std::unique_ptr<History> openHistoryIfAny(const GlobalOptions& global);

Suite requireSuite(History& history, const std::string& name);
HistoryRun requireRun(History& history, const std::string& id);
std::vector<MeasuredConfiguration> requireBaseline(History& history, const Suite& suite);

// A suite's name stands for its latest run.
HistoryRun requireRunOrSuite(History& history, const std::string& reference);

// Whether its figures come from measuring the project's modules, which methods do differently.
bool dependsOnMethod(SuiteKind kind, const MeasuredConfiguration& measurement);

// The --match options: `size=512` picks, and a bare `size` groups.
struct Matching {
  explicit Matching(const std::vector<std::string>& options);

  bool admits(const MeasuredConfiguration& measurement) const;
  // Those that it admits. Throws if there are none, or if none has a group key.
  std::vector<MeasuredConfiguration> pick(std::vector<MeasuredConfiguration> measurements) const;
  Configuration groupOf(const MeasuredConfiguration& measurement) const;

  Configuration values;
  std::vector<std::string> groupKeys;
};

}  // namespace benchwarmer
