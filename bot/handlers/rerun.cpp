#include "bot/handlers/handlers.hpp"
#include "bot/requests/open.hpp"

namespace benchwarmer::bot {

// For one check run, or for all of a commit's.
void handleRerun(const Session& session, const Delivery& delivery) {
  const json::View check = delivery.payload["check_run"];
  const int64_t repositoryId = session.repository.id;
  const std::optional<Request> earlier =
      check ? session.ledger.requestFrom(repositoryId, check["external_id"].stringOr())
            : session.ledger.lastRequestToMeasure(
                  repositoryId, delivery.payload["check_suite"]["head_sha"].string());
  if (!earlier || earlier->head.empty()) return;
  if (!session.mayWrite(delivery.payload["sender"]["login"].string())) return;
  const std::optional<Project> project = readProject(session);
  if (!project || !project->config.enabled) return;
  openRequest(session,
              {.origin = "rerun-" + delivery.id,
               .kind = earlier->kind,
               .askedAt = currentTime(),
               .pullRequest = earlier->pullRequest,
               .head = earlier->head,
               .base = earlier->base,
               .chosenBase = earlier->chosenBase,
               .baseOnDefaultBranch = earlier->baseOnDefaultBranch,
               .fork = earlier->fork},
              *project, Effort::again);
}

}  // namespace benchwarmer::bot
