#pragma once

#include <string>
#include <vector>

#include "analysis/sharing/plan.hpp"
#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

enum class Effort {
  reuse,  // A commit that was measured against this very base is answered from that run.
  again,
  full,
};

// Begins the origin of the request that is made for another's base.
inline constexpr const char* kBaseOriginPrefix = "base-of-";

// The origin of the request for a merge queue's commit.
inline std::string queueOriginOf(const std::string& sha) {
  return "queue-" + sha;
}

// Finds each side of a request a stored run, or else a measurement to wait for. Make it outside the
// ledger's transaction, and plan inside the one that saves the request.
class Planner {
 public:
  // Only stored runs of `method` are used.
  Planner(const RepositoryScope& scope, Request& request, int method = kMethod);

  // Asks GitHub what it takes to choose among ways to measure. Without it, each side is one job.
  void lookAhead(Effort effort);

  void planBase() const;
  void planHead(Effort effort) const;

 private:
  bool isUsable(const StoredRun& run) const {
    return !run.partial && !run.reachOnly && run.method == method_;
  }
  const StoredRun* findTrustedBaseline(const std::vector<StoredRun>& runs) const;
  int runThatAnswers(Effort effort) const;
  Order orderForHead(Effort effort) const;
  bool takeOverShards(const Order& order) const;
  Order orderForBase(bool trusted) const;
  void planTrustedBase() const;
  void planUntrustedBase() const;

  const RepositoryScope& scope_;
  Request& request_;
  int method_;
  std::vector<StoredRun> headRuns_;
  std::vector<StoredRun> baseRuns_;
  JobPlan jobs_;
  bool headBringsBase_ = false;
};

}  // namespace benchwarmer::bot
