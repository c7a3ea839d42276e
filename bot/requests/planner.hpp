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

// Begins the origin of the request that is made for another's base.
inline constexpr const char* kBaseOriginPrefix = "base-of-";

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
  Order orderForBase(bool trusted) const;
  void planTrustedBase() const;
  void planUntrustedBase() const;

  const RepositoryScope& scope_;
  Request& request_;
  int method_;
  std::vector<StoredRun> headRuns_;
  std::vector<StoredRun> baseRuns_;
};

}  // namespace benchwarmer::bot
