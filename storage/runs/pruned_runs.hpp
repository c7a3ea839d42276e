#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace benchwarmer {

// Links name a run by its number, so a pruned run's is never given again. The list is a file of its
// own, because the index can be rebuilt only from runs that still exist. It goes by commit alone,
// which outlasts any change to a repository. Calls must not overlap.
class PrunedRuns {
 public:
  explicit PrunedRuns(const std::filesystem::path& dataDirectory);

  void add(const std::string& commit, int number);
  // 0 if no run of the commit was pruned.
  int lastNumber(const std::string& commit) const;

 private:
  std::filesystem::path file_;
  std::unordered_map<std::string, int> lastNumbers_;
};

}  // namespace benchwarmer
