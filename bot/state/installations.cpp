#include "bot/state/installations.hpp"

#include <fmt/format.h>

#include "bot/operations/log.hpp"
#include "bot/state/owners.hpp"

namespace benchwarmer::bot {

RepositoryFacts factsForUpload(const InstalledRepository& repository) {
  const auto visibility = repository.isPrivate ? Visibility::knownPrivate : Visibility::unknown;
  return {repository.owner, repository.name, repository.id, visibility, true};
}

bool describesAsKnown(json::View object, const InstalledRepository& known) {
  return object["id"].integer() == known.id && object["full_name"].view() == known.fullName() &&
         object["private"].boolean() == known.isPrivate &&
         object["default_branch"].stringOr() == known.defaultBranch &&
         object["archived"].booleanOr(false) == known.archived &&
         object["has_issues"].booleanOr(true) == known.hasIssues;
}

std::map<int64_t, InstalledRepository> Installations::fetchRepositories(int64_t installation) {
  const auto about = app_.asApp().find(fmt::format("/app/installations/{}", installation));
  const bool live = about && !(*about)["suspended_at"];
  const bool served = live && servesAccount(services_.settings, app_, ledger_, (*about)["account"]);
  std::unique_lock lock(mutex_);
  ignored_.erase(installation);
  if (!live) return {};
  if (!served) {
    const std::string& owner = ignored_[installation] = (*about)["account"]["login"].stringOr();
    logWarning("installation ignored: its owner is not in BENCHWARMER_ALLOWED_OWNERS",
               {{"owner", owner}});
    return {};
  }
  lock.unlock();
  std::map<int64_t, InstalledRepository> repositories;
  app_.asInstallation(installation)
      .forEach("/installation/repositories", "repositories", [&](json::View object) {
        const int64_t id = object["id"].integer();
        repositories[id] = {id,
                            installation,
                            object["owner"]["login"].string(),
                            object["name"].string(),
                            object["default_branch"].stringOr(),
                            object["private"].boolean(),
                            object["archived"].booleanOr(false),
                            object["has_issues"].booleanOr(true),
                            parseTimestamp(object["pushed_at"].stringOr()).value_or(0)};
      });
  return repositories;
}

void Installations::sync(int64_t installation) {
  std::unique_lock lookingUp(mutex_);
  std::mutex& turn = syncing_[installation];
  lookingUp.unlock();
  const std::lock_guard syncing(turn);

  const Clock::time_point askedAt = Clock::now();
  std::map<int64_t, InstalledRepository> current = fetchRepositories(installation);
  std::vector<int64_t> lost;
  for (const InstalledRepository& known : ledger_.repositoriesOf(installation)) {
    if (!current.contains(known.id)) lost.push_back(known.id);
  }
  // First, since on a full disk all that follows may fail.
  for (const int64_t id : lost) services_.store.conceal(id);
  for (const auto& [id, repository] : current) {
    if (repository.isPrivate) services_.store.conceal(id);
  }
  for (const int64_t id : lost) hide(id);
  for (const auto& entry : current) expose(entry.second, askedAt);
  ledger_.transaction([&] {
    for (const int64_t id : lost) ledger_.removeRepository(id, installation);
    for (auto& entry : current) {
      if (ledger_.find<InstalledRepository>(entry.first) != entry.second) {
        ledger_.save(entry.second);
      }
    }
  });
}

void Installations::expose(const InstalledRepository& repository, Clock::time_point askedAt) {
  const std::lock_guard lock(mutex_);
  const auto noted = notedPrivateAt_.find(repository.id);
  const bool overtaken = noted != notedPrivateAt_.end() && noted->second >= askedAt;
  const bool isPublic = !repository.isPrivate && !overtaken;
  services_.store.updateRepository({repository.owner, repository.name, repository.id,
                                    isPublic ? Visibility::knownPublic : Visibility::knownPrivate,
                                    true});
  if (isPublic) services_.access.confirmations.add(repository.id);
}

void Installations::hide(int64_t repositoryId) {
  const std::lock_guard lock(mutex_);
  if (const std::optional<Repository> known = services_.store.findRepository(repositoryId)) {
    services_.store.updateRepository({known->owner, known->name, repositoryId});
  }
}

std::vector<std::string> Installations::ignoredOwners() {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> owners;
  owners.reserve(ignored_.size());
  for (const auto& entry : ignored_) owners.push_back(entry.second);
  return owners;
}

void Installations::notePrivate(int64_t repositoryId) {
  const std::lock_guard lock(mutex_);
  notedPrivateAt_[repositoryId] = Clock::now();
  services_.store.conceal(repositoryId);
}

}  // namespace benchwarmer::bot
