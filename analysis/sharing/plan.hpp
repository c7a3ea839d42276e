#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/part.hpp"

// Deciding, from an earlier run's figures, how to share the work of measuring a commit.
namespace benchwarmer {

struct JobRequest {
  std::vector<std::string> editedPaths;  // From the repository's root.
  bool full = false;                     // Every module is to be measured again.
  int maxRunners = 1;
  double longSeconds = 600;  // A job that would take longer is shared.
};

struct JobPlan {
  int runners = 1;  // 1 is an ordinary job.
  bool firstLook = false;
  double secondsOnOneRunner = 0;
  double seconds = 0;  // With that many runners. Neither includes setting a runner up.
};

// Shards and a first look both start from the build of `base`, so ask only if a job can restore it.
JobPlan planJobs(const Run& base, const JobRequest& request);

// Which shard answers for each module. Those that the edits are expected to reach, or all if
// `full`, are balanced by cost. Jobs that have the same earlier run come to the same answer.
class Shares {
 public:
  Shares(const Run& earlier, const std::vector<bool>& edited, bool full, int shards);

  // From 1. The module need not be one of the earlier run's.
  int shardOf(std::string_view module) const;

 private:
  int shards_;
  std::map<std::string, int, std::less<>> balanced_;
};

// The sum of modules' seconds that a first look may spend on its sample.
double sampleBudgetSeconds(const Run& earlier, int cores);

}  // namespace benchwarmer
