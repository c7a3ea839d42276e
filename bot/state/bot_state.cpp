#include "bot/state/bot_state.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"

namespace benchwarmer::bot {
namespace {

// A second, at the usual pace of one pass a minute.
std::chrono::milliseconds firstRetryDelay(const ServerSettings& settings) {
  constexpr int64_t kShortest = 20;
  const auto scaled = static_cast<int64_t>(settings.reconcileSeconds * 1000 / 60);
  return std::chrono::milliseconds(std::max(kShortest, scaled));
}

}  // namespace

BotState::BotState(Services& shared, const AppCredentials& credentials)
    : services(shared),
      webhookSecret(credentials.webhookSecret),
      app(shared.settings.githubApiUrl, credentials.appId, credentials.privateKey,
          shared.settings.writesPerMinute),
      oidc(shared.settings.oidcIssuer),
      ledger(ledgerFile(shared.settings.dataDirectory)),
      installations(shared, app, ledger),
      queue(stateDirectory(shared.settings.dataDirectory) / "queue.db",
            {.firstRetry = firstRetryDelay(shared.settings)}) {}

void BotState::nudge(Task::Kind task, int64_t repositoryId, int64_t subject) {
  if (const auto repository = ledger.find<InstalledRepository>(repositoryId)) {
    queue.nudge({task, subject}, {repository->installation, repositoryId});
  }
}

void BotState::nudgeInstallation(Task::Kind task, int64_t installation) {
  queue.nudge({task}, {installation});
}

void BotState::nudgeSurveys() {
  // Each takes a few calls, so a large organisation keeps most of its hourly limit.
  constexpr size_t kSurveysAtOnce = 10;
  for (const InstalledRepository& repository : ledger.repositoriesToSurvey(kSurveysAtOnce)) {
    nudge(Task::Kind::surveyRepository, repository.id);
  }
}

RepositoryScope::RepositoryScope(BotState& context, InstalledRepository installed)
    : bot(context),
      ledger(context.ledger),
      store(context.services.store),
      repository(std::move(installed)),
      api(context.app.asInstallation(repository.installation)) {}

std::string RepositoryScope::path(std::string_view below) const {
  return fmt::format("/repos/{}{}", repository.fullName(), below);
}

std::string RepositoryScope::webUrl() const {
  return bot.services.settings.githubWebUrl + "/" + repository.fullName();
}

Repository RepositoryScope::stored() const {
  if (std::optional<Repository> known = store.findRepository(repository.id)) return *known;
  bot.installations.sync(repository.installation);
  if (std::optional<Repository> known = store.findRepository(repository.id)) return *known;
  throw std::runtime_error("the repository is no longer known");
}

StoredRun RepositoryScope::addRun(const std::string& sha, const std::filesystem::path& archive,
                                  bool trusted) const {
  return store.add({factsForUpload(repository), {sha}, trusted, archive}).second;
}

bool RepositoryScope::mayWrite(const std::string& login) const {
  const auto answer = api.find(path("/collaborators/" + percentEncode(login) + "/permission"));
  const std::string permission = answer ? (*answer)["permission"].string() : "";
  return permission == "admin" || permission == "write";
}

void RepositoryScope::confirmIdentity() const {
  const std::optional<json::Document> answer = api.find(path());
  if (answer && describesAsKnown(answer->root(), repository)) return;
  bot.installations.sync(repository.installation);
  throw std::runtime_error("the repository has changed on GitHub");
}

}  // namespace benchwarmer::bot
