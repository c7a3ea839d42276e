#pragma once

#include <string>

#include "bot/github/app.hpp"
#include "bot/github/oidc.hpp"
#include "bot/routes/services.hpp"
#include "bot/state/installations.hpp"
#include "bot/state/ledger.hpp"
#include "storage/queue/job_queue.hpp"

namespace benchwarmer::bot {

// What the bot's parts share, once there is an App. In the queue, a group is an installation and a
// lane is a repository; 0 stands for the whole App and the whole installation.
struct BotState {
  BotState(Services& shared, const AppCredentials& credentials);

  // Queues a task on `subject`, unless the App is no longer installed on the repository.
  void nudge(Task::Kind task, int64_t repositoryId, int64_t subject = 0);
  void nudgeInstallation(Task::Kind task, int64_t installation = 0);
  // Queues a survey of the next few repositories that are due one.
  void nudgeSurveys();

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
  // Stores a run that the bot has made of uploads. The archive must be in the spool.
  StoredRun addRun(const std::string& sha, const std::filesystem::path& archive,
                   bool trusted) const;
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
