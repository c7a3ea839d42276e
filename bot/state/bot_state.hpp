#pragma once

#include <string>

#include "bot/github/app.hpp"
#include "bot/github/oidc.hpp"
#include "bot/routes/services.hpp"
#include "bot/state/installations.hpp"
#include "bot/state/ledger.hpp"
#include "storage/queue/job_queue.hpp"

namespace benchwarmer::bot {

// Work that follows from the ledger, and so need not be stored.
namespace task {
inline constexpr const char* kAdvanceRequest = "advance-request";
inline constexpr const char* kAdvanceMeasurement = "advance-measurement";
inline constexpr const char* kWatchRun = "watch-run";
inline constexpr const char* kCheckTip = "check-tip";
inline constexpr const char* kStartWeekly = "start-weekly";
inline constexpr const char* kTrimCaches = "trim-caches";
inline constexpr const char* kSyncInstallation = "sync-installation";
inline constexpr const char* kListInstallations = "list-installations";
inline constexpr const char* kFetchMissedDeliveries = "fetch-missed-deliveries";
}  // namespace task

// What the bot's parts share, once there is an App. In the queue, a group is an installation and a
// lane is a repository; 0 stands for the whole App and the whole installation.
struct BotState {
  BotState(Services& shared, const AppCredentials& credentials);

  // Queues a task on `subject`, unless the repository is archived or no longer installed.
  void nudge(const char* task, int64_t repositoryId, int64_t subject = 0);
  void nudgeInstallation(const char* task, int64_t installation = 0);

  Services& services;
  const std::string webhookSecret;
  github::App app;
  github::OidcVerifier oidc;
  Ledger ledger;
  Installations installations;
  JobQueue queue;  // Last, so that its workers stop first.
};

// A job's view of its repository.
struct RepositoryScope {
  RepositoryScope(BotState& context, InstalledRepository installed);

  std::string path(std::string_view below = "") const;  // In the API.
  std::string webUrl() const;
  Repository stored() const;
  bool mayWrite(const std::string& login) const;

  // Call before posting or dispatching. GitHub is addressed by name, and after a rename that the
  // bot has yet to hear of, the name may be another repository's. If so the job starts again.
  void confirmIdentity() const;

  BotState& bot;
  Ledger& ledger;
  RunStore& store;
  const InstalledRepository repository;
  const github::Client api;
};

}  // namespace benchwarmer::bot
