#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "bot/github/app.hpp"
#include "bot/routes/services.hpp"
#include "bot/state/ledger.hpp"

namespace benchwarmer::bot {

// Keeps the ledger and the run store in step with what the App is installed on. Events are taken
// only as a sign to ask GitHub again, so their order does not matter. Thread-safe.
class Installations {
 public:
  Installations(Services& services, github::App& app, Ledger& ledger)
      : services_(services), app_(app), ledger_(ledger) {}

  // A repository that is no longer covered is hidden, since no one would tell us if it turned
  // private. Its history and open requests are kept for its return.
  void sync(int64_t installation);

  // The owners whose installations are ignored, since the operator has not allowed them.
  std::vector<std::string> ignoredOwners();

  // The one thing that is believed at once, with no call to GitHub.
  void notePrivate(int64_t repositoryId);

 private:
  using Clock = std::chrono::steady_clock;

  std::map<int64_t, InstalledRepository> fetchRepositories(int64_t installation);
  void expose(const InstalledRepository& repository, Clock::time_point askedAt);
  void hide(int64_t repositoryId);

  Services& services_;
  github::App& app_;
  Ledger& ledger_;
  std::mutex mutex_;  // Guards the maps, and orders changes of visibility.
  std::map<int64_t, std::mutex> syncing_;
  std::map<int64_t, std::string> ignored_;  // The owner, by installation.
  std::map<int64_t, Clock::time_point> notedPrivateAt_;
};

// An upload can make it private, but only GitHub's word makes it public.
RepositoryFacts factsForUpload(const InstalledRepository& repository);

// Whether a repository object from GitHub has the id, name, visibility and state that we know.
bool describesAsKnown(json::View object, const InstalledRepository& known);

}  // namespace benchwarmer::bot
