#include "bot/handlers/handlers.hpp"
#include "bot/requests/open.hpp"

namespace benchwarmer::bot {

// For one check run, or for all of a commit's.
void handleRerun(const RepositoryScope& scope, const Delivery& delivery) {
  const json::View check = delivery.payload["check_run"];
  const int64_t repositoryId = scope.repository.id;
  const std::optional<Request> earlier =
      check ? scope.ledger.requestFrom(repositoryId, check["external_id"].stringOr())
            : scope.ledger.lastRequestToMeasure(
                  repositoryId, delivery.payload["check_suite"]["head_sha"].string());
  if (!earlier || earlier->head.sha.empty()) return;
  if (!scope.mayWrite(delivery.payload["sender"]["login"].string())) return;
  const std::optional<ProjectSettings> project = readProject(scope);
  if (!project || !project->config.enabled) return;
  Request again{.origin = kRerunOriginPrefix + delivery.id,
                .kind = earlier->kind,
                .asked = {currentTime(), earlier->asked.pullRequest},
                .head = {earlier->head.sha},
                .base = earlier->base,
                .fork = earlier->fork};
  again.base.run = 0;
  openRequest(scope, again, *project, Effort::again);
}

}  // namespace benchwarmer::bot
