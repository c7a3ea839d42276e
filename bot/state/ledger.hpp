#pragma once

#include <optional>
#include <vector>

#include "bot/state/records.hpp"
#include "storage/database/database.hpp"
#include "storage/runs/data_directory.hpp"

namespace benchwarmer::bot {

inline std::filesystem::path ledgerFile(const std::filesystem::path& dataDirectory) {
  return stateDirectory(dataDirectory) / "bot.db";
}

// The bot's database. Any thread may read, or add a record. A repository's records are
// changed only by jobs in its lane, which is why whole records can be saved without a lock.
class Ledger {
 public:
  explicit Ledger(const std::filesystem::path& file);

  void transaction(const std::function<void()>& work) { database_.transaction(work); }

  // For the records with a table. Saving one whose id is 0 gives it an id.
  template <typename Record>
  std::optional<Record> find(int64_t id);
  template <typename Record>
  void save(Record& record);

  std::optional<InstalledRepository> repositoryNamed(const std::string& owner,
                                                     const std::string& name);
  std::vector<InstalledRepository> repositoriesOf(int64_t installation);
  std::vector<InstalledRepository> repositories();  // By name.
  // Those with no survey, or with a push long after it. The most recently pushed to come first.
  std::vector<InstalledRepository> repositoriesToSurvey(size_t limit);
  std::vector<int64_t> installations();
  void removeRepository(int64_t id, int64_t installation);

  std::vector<Branch> branchesWithUncheckedPush();
  std::vector<Branch> branchesDueWeekly(UnixTime now);

  // Lists of requests are oldest first, but for the latest.
  std::optional<Request> requestFrom(int64_t repositoryId, const std::string& origin);
  std::optional<Request> lastRequestToMeasure(int64_t repositoryId, const std::string& head);
  std::optional<Request> lastWeeklyReport(int64_t repositoryId);
  std::vector<Request> requestsOnPull(int64_t repositoryId, int number);

  std::vector<Request> unpostedRequests();
  std::vector<Request> latestRequestsToMeasure(int64_t repositoryId, size_t limit);
  int64_t countCommands(int64_t repositoryId, const std::string& requester, UnixTime since);

  // Both the request and the measurement must have been saved.
  void addNeed(int64_t requestId, const Need& need);
  void dropNeeds(int64_t requestId, Need::Role role);
  std::vector<Need> needsOf(int64_t requestId);  // In the order in which they were added.
  std::vector<Request> unpostedRequestsNeeding(int64_t measurementId);

  std::optional<Measurement> measurementWithTicket(const std::string& ticket);
  std::vector<Measurement> measurementsOf(const std::string& sha);
  std::vector<Measurement> measurementsUnderWay();

  // Keeps the latest push to each pull request, in whatever order they are told.
  void recordPush(int64_t repositoryId, int number, const PullPush& push);
  PullPush lastPush(int64_t repositoryId, int number);

  // Up to when GitHub's log of deliveries has been gone through. At first, the ledger's birth.
  UnixTime deliveriesCheckedUntil();
  void setDeliveriesCheckedUntil(UnixTime time);

  void forgetFinishedBefore(UnixTime time);

 private:
  Database database_;
};

}  // namespace benchwarmer::bot
