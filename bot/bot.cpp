#include "bot/bot.hpp"

#include "bot/handlers/deliveries.hpp"
#include "bot/handlers/upload.hpp"
#include "bot/operations/damage.hpp"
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
  services.onUpload = [this](const StoredUpload& upload) {
    if (context_ != nullptr) bot::handleUpload(*context_, upload);
  };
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

std::vector<Activity> Bot::activity() const {
  std::vector<Activity> activities;
  if (context_ == nullptr) return activities;
  bot::Ledger& ledger = context_.load()->ledger;
  for (const bot::Measurement& open : ledger.openMeasurements()) {
    if (!ledger.find<bot::InstalledRepository>(open.repositoryId)) continue;
    activities.push_back({open.repositoryId, open.sha, open.pullRequest, open.workflowRunId != 0,
                          open.createdAt, open.logUrl});
  }
  return activities;
}

}  // namespace benchwarmer
