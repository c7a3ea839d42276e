#include "bot/routes/access.hpp"

#include <fmt/format.h>

#include <charconv>

#include "analysis/support/text.hpp"
#include "bot/operations/stored_secret.hpp"
#include "storage/runs/data_directory.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {

Access::Access(const ServerSettings& settings, const AppSlot& app)
    : settings_(settings),
      app_(app),
      passKey_(storedSecret(stateDirectory(settings.dataDirectory) / "pass-key")) {}

bool Access::needsConfirmation(const Repository& repository) const {
  return repository.visibility == Visibility::knownPublic && repository.installed && app_.get() &&
         !confirmations.has(repository.githubId);
}

bool Access::anyoneMayRead(const Repository& repository, Purpose purpose) const {
  if (repository.gone || needsConfirmation(repository)) return false;
  if (repository.visibility == Visibility::knownPublic) return true;
  return repository.visibility == Visibility::unknown && purpose == Purpose::classicRoute &&
         !app_.get();
}

bool Access::mayReadUnasked(const http::IncomingRequest& request, const Repository& repository,
                            Purpose purpose) const {
  if (anyoneMayRead(repository, purpose)) return true;
  const UploadToken* token = tokenOf(request);
  return token != nullptr && covers(token->scope, repository);
}

bool Access::mayRead(const http::IncomingRequest& request, const Repository& repository,
                     Purpose purpose) const {
  if (mayReadUnasked(request, repository, purpose)) return true;
  if (needsConfirmation(repository)) confirmations.await(repository.githubId);
  return anyoneMayRead(repository, purpose) ||
         (visitorMaySee && visitorMaySee(request, repository));
}

std::optional<Repository> Access::ifReadable(const http::IncomingRequest& request,
                                             std::optional<Repository> repository,
                                             Purpose purpose) const {
  if (repository && mayRead(request, *repository, purpose)) return repository;
  if (visitorIsUnchecked && visitorIsUnchecked(request)) throw http::Error(503, kAccessUnchecked);
  return std::nullopt;
}

bool Access::offersGitHubSignIn() const {
  const auto app = app_.get();
  return app && !app->clientSecret.empty();
}

const UploadToken* Access::findToken(std::string_view secret) const {
  for (const UploadToken& token : settings_.tokens) {
    if (secretsEqual(secret, token.secret)) return &token;
  }
  return nullptr;
}

const UploadToken* Access::tokenOf(const http::IncomingRequest& request) const {
  return findToken(request.bearerToken());
}

std::string Access::issuePass(const Repository& repository, std::string_view commit,
                              UnixTime expiry) const {
  const std::string claim = fmt::format("{} {} {}", expiry, repository.key, toLower(commit));
  return fmt::format("{}.{}", expiry, hmacSha256(passKey_, claim));
}

bool Access::acceptsPass(std::string_view pass, const Repository& repository,
                         std::string_view commit) const {
  UnixTime expiry = 0;
  std::from_chars(pass.data(), pass.data() + pass.size(), expiry);
  return expiry > currentTime() && secretsEqual(pass, issuePass(repository, commit, expiry));
}

}  // namespace benchwarmer
