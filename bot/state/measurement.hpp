#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include "analysis/support/time.hpp"

namespace benchwarmer::bot {

// What one workflow run is told to do.
struct Order {
  enum class Work {
    incremental,
    full,
    weekly,
    firstLook,
    fix,
    reach,  // Only the modules that the change reaches, on both sides.
  };

  std::string sha;
  std::string base;  // What the job reruns and traces against.
  Work work = Work::incremental;
  int shard = 0;  // From 1, if `shards` runs share the work.
  int shards = 0;
  std::string again;  // For a further round of shards: the modules, with commas between them.
  bool trusted = false;
  bool fork = false;
  int pullRequest = 0;
  std::string config;

  // Otherwise its upload is a part: it is kept for the requests that need it, and for nothing else.
  bool givesRun() const { return shards == 0 && work != Work::firstLook && work != Work::fix; }
  bool isFull() const { return work == Work::full || work == Work::weekly; }
  bool operator==(const Order&) const = default;
};

// The commit whose build cache the job should start from.
inline std::string startOf(const Order& order) {
  return order.work == Order::Work::weekly ? order.sha : order.base;
}

// How the order was sent to GitHub, and the workflow run that came of it.
struct Dispatch {
  int count = 0;     // Raised before each is sent.
  int refusals = 0;  // Further ones, which GitHub refused as it does when a workflow is new to it.
  UnixTime at = 0;
  std::string target;  // The repository's name at the time.
  int64_t hostId = 0;  // The repository that holds the workflow.
  int64_t runId = 0;
  std::string logUrl;
};

// One workflow run, which is answered by one upload. Requests share it.
struct Measurement {
  enum class State {
    held,       // Its turn in a sequence has not come.
    unsent,     // GitHub is not known to have a run for it.
    queued,     // Its run waits for a runner.
    running,    // The states below this one are final.
    uploaded,   // Its result has arrived.
    lost,       // Its run ended with no upload.
    cancelled,  // By the bot, by a person, or by GitHub's limit on a job's time.
    failed,     // It could not be started or never ended, which another try would not mend.
  };

  int64_t id = 0;
  int64_t repositoryId = 0;
  std::string ticket;  // In the run's name, by which it is found if the dispatch went unanswered.
  UnixTime createdAt = 0;  // Or when it ceased to be held.
  Order order;
  int runsBefore = 0;  // The commit's runs up to this number are not its result.
  Dispatch dispatch;
  State state = State::unsent;
  int run = 0;          // The number of its stored run, if it gave one.
  std::string failure;  // Why there was no upload, in markdown.

  bool ended() const { return state > State::running; }
  bool isUnderWay() const { return state != State::held && !ended(); }

  static constexpr const char* kTable = "measurements";
  static constexpr const char* kColumns =
      "id, repository, ticket, created_at, sha, base, mode, shard, shards, again, trusted, fork, "
      "pull, config, runs_before, dispatches, refusals, dispatched_at, target, "
      "workflow_repository, workflow_run, log_url, state, run, failure";
  auto columns() {
    return std::tie(id, repositoryId, ticket, createdAt, order.sha, order.base, order.work,
                    order.shard, order.shards, order.again, order.trusted, order.fork,
                    order.pullRequest, order.config, runsBefore, dispatch.count, dispatch.refusals,
                    dispatch.at, dispatch.target, dispatch.hostId, dispatch.runId, dispatch.logUrl,
                    state, run, failure);
  }
};

}  // namespace benchwarmer::bot
