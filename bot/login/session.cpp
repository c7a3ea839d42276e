#include "bot/login/session.hpp"

#include <fmt/format.h>

#include "bot/operations/log.hpp"

namespace benchwarmer {
namespace {

constexpr UnixTime kListingSeconds = 60;
constexpr UnixTime kRetryListingSeconds = 5;

}  // namespace

Session::Session(github::Client asUser, UnixTime expiresAt)
    : asUser_(std::move(asUser)),
      login_(asUser_.get("/user")["login"].string()),
      expiresAt_(expiresAt) {}

bool Session::maySee(const Repository& repository) {
  const std::lock_guard lock(mutex_);
  // Having seen a repository while it was public says nothing once it is private.
  const bool isPrivate = repository.visibility == Visibility::knownPrivate;
  if (currentTime() >= listedUntil_ || (isPrivate && publicIds_.contains(repository.githubId))) {
    listRepositories();
  }
  return privateIds_.contains(repository.githubId) ||
         (!isPrivate && publicIds_.contains(repository.githubId));
}

void Session::listRepositories() {
  privateIds_.clear();
  publicIds_.clear();
  try {
    asUser_.forEach("/user/installations", "installations", [&](json::View installation) {
      if (!installation["suspended_at"]) listInstallation(installation["id"].integer());
    });
    listedUntil_ = currentTime() + kListingSeconds;
  } catch (const github::Error& error) {
    if (error.status == 401) close();  // The token was revoked.
    listedUntil_ = currentTime() + kRetryListingSeconds;
    logWarning("cannot list a visitor's repositories", {{"cause", error.what()}});
  }
}

void Session::listInstallation(int64_t installationId) {
  try {
    asUser_.forEach(fmt::format("/user/installations/{}/repositories", installationId),
                    "repositories", [&](json::View repository) {
                      auto& ids = repository["private"].boolean() ? privateIds_ : publicIds_;
                      ids.insert(repository["id"].integer());
                    });
  } catch (const github::Error& error) {
    // One organisation's refusal, such as for want of single sign-on, leaves the others visible.
    if (error.transient()) throw;
  }
}

}  // namespace benchwarmer
