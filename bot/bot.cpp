#include "bot/bot.hpp"

#include "bot/handlers/deliveries.hpp"
#include "bot/handlers/upload.hpp"
#include "bot/operations/damage.hpp"
#include "bot/requests/overview.hpp"
#include "bot/scheduler/jobs.hpp"
#include "bot/scheduler/reconcile.hpp"

namespace benchwarmer {
namespace {

constexpr int64_t kMaxDeliveryBytes = 25 << 20;  // GitHub sends none larger.

}  // namespace

Bot::Bot(Services& services) {
  const auto receive = [this](const http::IncomingRequest& request) {
    if (context_ == nullptr) throw http::Error(401, "this server has no GitHub App");
    return bot::receiveWebhook(*context_, request);
  };
  services.router.add({"POST", "/webhook", receive, kMaxDeliveryBytes});
  services.authoriseUpload = [this](const auto& bearer, const auto& owner, const auto& name,
                                    const auto& commit) -> std::optional<UploadGrant> {
    if (context_ == nullptr) return std::nullopt;
    return bot::authoriseUpload(*context_, bearer, owner + "/" + name, commit);
  };
  const auto tell = [this](int64_t repositoryId, const std::string& commit) {
    if (context_ != nullptr) bot::handleUpload(*context_, repositoryId, commit);
  };
  services.onPart = tell;
  services.onUpload = [tell](const StoredUpload& upload) {
    tell(upload.repository.githubId, upload.run.commit);
  };
  answerPages(services);
  services.app.whenReady(
      [this, &services](const AppCredentials& credentials) { start(services, credentials); });
}

Bot::~Bot() = default;

void Bot::start(Services& services, const AppCredentials& credentials) {
  for (const char* name : {"bot.db", "queue.db"}) {
    setAsideIfDamaged(stateDirectory(services.settings.dataDirectory) / name);
  }
  owned_ = std::make_unique<bot::BotState>(services, credentials);
  owned_->queue.start(std::bind_front(bot::runJob, std::ref(*owned_)));
  reconciling_ = bot::startReconciling(*owned_);
  context_ = owned_.get();
}

void Bot::answerPages(Services& services) {
  services.listRequests = [this](int64_t repositoryId, size_t limit) {
    if (context_ == nullptr) return std::vector<RequestSummary>();
    return bot::summariseRequests(context_.load()->ledger, repositoryId, limit);
  };
  services.listOpenRequests = [this] {
    if (context_ == nullptr) return std::vector<RequestSummary>();
    return bot::summariseOpenRequests(context_.load()->ledger);
  };
  services.listReadiness = [this] {
    return context_ == nullptr ? std::vector<Readiness>() : bot::listReadiness(*context_);
  };
  services.installUrl = [this] {
    const auto profile = context_ == nullptr ? std::nullopt : context_.load()->app.knownProfile();
    return profile ? profile->pageUrl + "/installations/new" : "";
  };
  services.withRepository = [this](int64_t id, const Services::RepositoryWork& work) {
    if (context_ == nullptr) return false;
    const auto repository = context_.load()->ledger.find<bot::InstalledRepository>(id);
    if (!repository || repository->archived) return false;
    work(bot::RepositoryScope(*context_, *repository));
    return true;
  };
}

}  // namespace benchwarmer
