#pragma once

#include <cstdint>
#include <string>
#include <variant>

namespace benchwarmer {

// A webhook delivery. It cannot be had again at will, so the queue stores it.
struct QueuedDelivery {
  std::string id;
  std::string event;
  std::string payload;

  bool operator==(const QueuedDelivery&) const = default;
};

// Work that follows from the bot's ledger. It is asked for again after a restart, so the queue
// keeps it in memory only.
struct Task {
  enum class Kind {
    // In a repository's lane.
    advanceRequest,
    advanceMeasurement,
    watchRun,
    checkTip,
    startWeekly,
    surveyRepository,
    trimCaches,
    // For an installation, or for the whole App.
    syncInstallation,
    listInstallations,
    fetchMissedDeliveries,
  };

  Kind kind = Kind::advanceRequest;
  int64_t subject = 0;  // The id of the request or the measurement, if it is about one.

  bool operator==(const Task&) const = default;
};

// Jobs of one lane run in order, and no group can take up all the workers.
struct Lane {
  int64_t group = 0;
  int64_t number = 0;  // Within its group.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison.
  auto operator<=>(const Lane&) const = default;
};

struct QueuedJob {
  std::variant<QueuedDelivery, Task> work;
  Lane lane;
};

}  // namespace benchwarmer
