#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runner/cli/context.hpp"
#include "storage/history/history.hpp"

// From what users type to what the history holds. What is not there throws InputError.
namespace benchwarmer {

// By default the file is in git's own folder, where `git status` does not see it, `git clean`
// spares it and worktrees share it. Outside a checkout it is in ./.benchwarmer.
std::unique_ptr<History> openOrCreateHistory(const Context& context);
std::unique_ptr<History> openHistory(const Context& context);
std::unique_ptr<History> openHistoryIfAny(const Context& context);

Suite requireSuite(History& history, const std::string& name);
HistoryRun requireRun(History& history, const std::string& id);
std::vector<Measurement> requireBaseline(History& history, const Suite& suite);

// A suite's name stands for its latest run.
HistoryRun requireRunOrSuite(History& history, const std::string& reference);

// Whether its figures come from measuring the project's modules, which methods do differently.
bool dependsOnMethod(SuiteKind kind, const Measurement& measurement);

// The --match options: `size=512` picks, and a bare `size` groups.
struct Matching {
  explicit Matching(const std::vector<std::string>& options);

  bool admits(const Measurement& measurement) const;
  // Those that it admits. Throws if there are none, or if none has a group key.
  std::vector<Measurement> pick(std::vector<Measurement> measurements) const;
  Configuration groupOf(const Measurement& measurement) const;

  Configuration values;
  std::vector<std::string> groupKeys;
};

}  // namespace benchwarmer
