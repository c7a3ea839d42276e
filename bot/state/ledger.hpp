#pragma once

#include <optional>
#include <vector>

#include "bot/state/records.hpp"
#include "storage/database/database.hpp"

namespace benchwarmer::bot {

// The bot's database. Any thread may read. A repository's branch, requests and measurements are
// written only by jobs in its lane, which is why whole records can be saved without a lock.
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
  std::vector<int64_t> installations();
  void removeRepository(int64_t id, int64_t installation);

  std::vector<Branch> branchesWithUncheckedPush();
  std::vector<Branch> branchesDueWeekly(UnixTime now);

  // Lists of requests are oldest first.
  std::optional<Request> requestFrom(int64_t repositoryId, const std::string& origin);
  std::optional<Request> lastRequestToMeasure(int64_t repositoryId, const std::string& head);
  std::optional<Request> lastWeeklyReport(int64_t repositoryId);
  std::vector<Request> requestsOnPull(int64_t repositoryId, int number);
  std::vector<Request> requestsWaitingFor(int64_t measurementId);
  std::vector<Request> unpostedRequests();
  int64_t countCommands(int64_t repositoryId, const std::string& requester, UnixTime since);

  std::optional<Measurement> measurementWithTicket(const std::string& ticket);
  std::vector<Measurement> measurementsOf(const std::string& sha);
  std::vector<Measurement> openMeasurements();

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
