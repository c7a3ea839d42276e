#pragma once

#include <string>
#include <vector>

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

enum class Effort {
  reuse,  // A commit that was measured against this very base is answered from that run.
  again,
  full,
};

// The origin of the request for a merge queue's commit.
inline std::string queueOriginOf(const std::string& sha) {
  return "queue-" + sha;
}

// Finds each side of a request a stored run, or else a measurement to wait for. Make it outside the
// ledger's transaction, and call it inside the one that saves the request.
class Planner {
 public:
  // Only stored runs of `method` are used.
  Planner(const RepositoryScope& scope, Request& request, int method = kMethod);

  void planBase() const;
  void planHead(Effort effort) const;

 private:
  bool isUsable(const StoredRun& run) const { return !run.partial && run.method == method_; }
  int64_t underWay(Measurement wanted) const;
  int64_t measure(Measurement wanted, const std::vector<StoredRun>& runs) const;
  void planTrustedBase() const;
  void planUntrustedBase() const;

  const RepositoryScope& session_;
  Request& request_;
  int method_;
  std::vector<StoredRun> headRuns_;
  std::vector<StoredRun> baseRuns_;
};

}  // namespace benchwarmer::bot
