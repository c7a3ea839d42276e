#include "bot/login/github_user.hpp"

#include <fmt/format.h>

#include "bot/operations/log.hpp"

namespace benchwarmer {
namespace {

constexpr UnixTime kListingSeconds = 60;
constexpr UnixTime kRetryListingSeconds = 5;

}  // namespace

GitHubUser::GitHubUser(github::Client asUser)
    : asUser_(std::move(asUser)), login_(asUser_.get("/user")["login"].string()) {}

bool GitHubUser::maySee(const Repository& repository) {
  const std::lock_guard lock(mutex_);
  // Having seen a repository while it was public says nothing once it is private.
  const auto wasSeenOnlyInPublic = [&] {
    const auto found = repositories_.find(repository.githubId);
    return repository.visibility == Visibility::knownPrivate && found != repositories_.end() &&
           !found->second.isPrivate;
  };
  if (wasSeenOnlyInPublic()) listedUntil_ = 0;
  listIfStale();
  return repositories_.contains(repository.githubId) && !wasSeenOnlyInPublic();
}

bool GitHubUser::isUnchecked() {
  const std::lock_guard lock(mutex_);
  listIfStale();
  return unchecked_;
}

std::vector<std::string> GitHubUser::repositoryNames() {
  const std::lock_guard lock(mutex_);
  listIfStale();
  std::vector<std::string> names;
  names.reserve(repositories_.size());
  for (const auto& entry : repositories_) names.push_back(entry.second.fullName);
  return names;
}

void GitHubUser::listIfStale() {
  if (currentTime() < listedUntil_) return;
  try {
    listRepositories();
    unchecked_ = false;
    listedUntil_ = currentTime() + kListingSeconds;
  } catch (const github::Error& error) {
    revoked_ = error.status == 401;
    unchecked_ = !revoked_;
    listedUntil_ = currentTime() + kRetryListingSeconds;
    logWarning("cannot list a visitor's repositories", {{"cause", error.what()}});
  }
}

void GitHubUser::listRepositories() {
  repositories_.clear();
  asUser_.forEach("/user/installations", "installations", [&](json::View installation) {
    if (!installation["suspended_at"]) listInstallation(installation["id"].integer());
  });
}

void GitHubUser::listInstallation(int64_t installationId) {
  try {
    asUser_.forEach(fmt::format("/user/installations/{}/repositories", installationId),
                    "repositories", [&](json::View repository) {
                      repositories_[repository["id"].integer()] = {repository["full_name"].string(),
                                                                   repository["private"].boolean()};
                    });
  } catch (const github::Error& error) {
    // One organisation's refusal, such as for want of single sign-on, leaves the others visible.
    if (error.transient()) throw;
  }
}

}  // namespace benchwarmer
