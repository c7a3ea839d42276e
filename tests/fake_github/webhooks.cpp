#include <algorithm>

#include "analysis/support/json.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/workflows.hpp"
#include "tests/fake_github/world.hpp"

namespace benchwarmer::fake {
namespace {

bool isUnsent(const Delivery& delivery) {
  return !delivery.status;
}

bool isSubscribed(const App& app, const std::string& event) {
  if (event == "check_run") return lookUp(app.permissions, "checks") == "write";
  return std::count(app.events.begin(), app.events.end(), event) > 0;
}

}  // namespace

void World::announce(const std::string& event, const Repository& repository,
                     const std::string& sender, const Object& fields) {
  const Object payload = Object{{"repository", repositoryJson(*this, repository)},
                                {"sender", userJson(*this, sender)}} +
                         fields;
  // As on GitHub, what a job's own token does starts no workflow.
  if (sender != kJobLogin) triggerWorkflows(*this, repository, event, Json(payload).text);
  const Installation* installation = installationOf(repository);
  if (!installation || installation->suspended || !isSubscribed(app, event)) return;
  const Object reference{{"id", installation->id}, {"node_id", "N_installation"}};
  enqueue(event, payload + Object{{"installation", reference}});
}

void World::announceInstallation(const std::string& event, const Installation& installation,
                                 const Object& fields) {
  enqueue(event, fields + Object{{"installation", installationJson(*this, installation)},
                                 {"sender", userJson(*this, "admin")}});
}

void World::enqueue(const std::string& event, const Object& payload) {
  if (serverUrl.empty()) return;
  record({{"event", event}, {"payload", payload}});
  const std::string text = Json(payload).text;
  deliverAgain({.guid = randomToken(16),
                .event = event,
                .action = json::Document(text)["action"].stringOr(),
                .payload = text});
  deliveries.back().redelivery = false;
}

void World::deliverAgain(Delivery delivery) {
  delivery.id = newId();
  delivery.redelivery = true;
  delivery.time = currentTime();
  delivery.status = webhooks == Webhooks::lose ? std::optional(0) : std::nullopt;
  deliveries.push_back(std::move(delivery));
  changed.notify_all();
}

bool World::hasUnsentDeliveries() const {
  return webhooks != Webhooks::hold && std::any_of(deliveries.begin(), deliveries.end(), isUnsent);
}

void World::sendDeliveries() {
  std::unique_lock lock(mutex);
  while (true) {
    changed.wait(lock, [&] { return stopping || hasUnsentDeliveries(); });
    if (stopping) return;
    const Delivery delivery = *std::find_if(deliveries.begin(), deliveries.end(), isUnsent);
    const std::string target = serverUrl + "/webhook";
    const Strings headers{
        {"Content-Type", "application/json"},
        {"User-Agent", "GitHub-Hookshot/fake"},
        {"X-GitHub-Event", delivery.event},
        {"X-GitHub-Delivery", delivery.guid},
        {"X-Hub-Signature-256", "sha256=" + hmacSha256Hex(app.webhookSecret, delivery.payload)}};
    lock.unlock();
    const int status = post(target, headers, delivery.payload).status;
    lock.lock();
    for (Delivery& sent : deliveries) {
      if (sent.id == delivery.id) sent.status = status;
    }
    changed.notify_all();
  }
}

}  // namespace benchwarmer::fake
