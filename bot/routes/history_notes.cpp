#include "bot/routes/history_notes.hpp"

#include <fmt/format.h>

#include <string_view>

#include "analysis/report/units.hpp"

namespace benchwarmer {
namespace {

std::string nameOrCount(const std::vector<std::string>& names, std::string_view noun) {
  return names.size() == 1 ? fmt::format("{} {}", noun, names.front())
                           : report::counted(names.size(), noun);
}

}  // namespace

std::string titleWithoutPull(const CommitFacts& commit) {
  const std::string ending = fmt::format(" (#{})", commit.pullRequest);
  const std::string& title = commit.title;
  return title.ends_with(ending) ? title.substr(0, title.size() - ending.size()) : title;
}

std::string describeSpan(const HistoryPoint& point) {
  if (point.commitsSpanned == 1) return "";
  return point.spansMore ? "spans several commits"
                         : fmt::format("spans {} commits", point.commitsSpanned);
}

std::vector<std::string> notesOnTotals(const HistoryPoint& point) {
  const StoredRun& run = point.run;
  if (run.partial) return {"the build failed"};
  std::vector<std::string> notes;
  if (!run.uncountedModules.empty()) {
    notes.push_back("no heartbeats for " + nameOrCount(run.uncountedModules, "module"));
  }
  if (!run.failedBenchmarks.empty()) {
    notes.push_back(nameOrCount(run.failedBenchmarks, "benchmark") + " failed");
  }
  if (!point.doubt.empty()) notes.push_back(point.doubt);
  return notes;
}

}  // namespace benchwarmer
