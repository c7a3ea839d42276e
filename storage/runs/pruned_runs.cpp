#include "storage/runs/pruned_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "storage/runs/data_directory.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

PrunedRuns::PrunedRuns(const fs::path& dataDirectory)
    : file_(stateDirectory(dataDirectory) / "pruned-runs") {
  std::ifstream lines(file_);
  for (std::string line; std::getline(lines, line);) {
    std::string commit;
    int number = 0;
    if (std::istringstream(line) >> commit >> number) {
      lastNumbers_[commit] = std::max(lastNumber(commit), number);
    }
  }
}

void PrunedRuns::add(const std::string& commit, int number) {
  if (number <= lastNumber(commit)) return;
  // The line end comes first, so that a line that a crash cut short spoils no other.
  if (!(std::ofstream(file_, std::ios::app) << fmt::format("\n{} {}", commit, number)).flush()) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + file_.string());
  }
  syncToDisk(file_);
  lastNumbers_[commit] = number;
}

int PrunedRuns::lastNumber(const std::string& commit) const {
  const auto found = lastNumbers_.find(commit);
  return found == lastNumbers_.end() ? 0 : found->second;
}

}  // namespace benchwarmer
