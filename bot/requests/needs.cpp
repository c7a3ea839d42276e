#include "bot/requests/needs.hpp"

#include <algorithm>

#include "storage/system/digest.hpp"

namespace benchwarmer::bot {
namespace {

bool canStandFor(const Order& open, const Order& wanted) {
  if (!open.givesRun() || !wanted.givesRun()) return open == wanted;
  const bool doesMore = wanted.work == Order::Work::incremental && open.isFull();
  if (open.work != wanted.work && !doesMore) return false;
  if (!wanted.base.empty() && open.base != wanted.base) return false;
  return wanted.trusted ? open.trusted : open.pullRequest == wanted.pullRequest;
}

}  // namespace

Order orderFor(const Request& request, Order::Work work) {
  return {.sha = request.head.sha,
          .base = work == Order::Work::weekly ? "" : request.base.sha,
          .work = work,
          .trusted = !request.proposesChange() && request.kind != Request::Kind::fix,
          .fork = request.fork,
          .pullRequest = request.asked.pullRequest,
          .config = request.config};
}

std::optional<Measurement> findUnderWay(const RepositoryScope& scope, const Order& order) {
  for (Measurement& open : scope.ledger.measurementsOf(order.sha)) {
    if (open.isUnderWay() && open.repositoryId == scope.repository.id &&
        canStandFor(open.order, order)) {
      return std::move(open);
    }
  }
  return std::nullopt;
}

Measurement newMeasurement(const RepositoryScope& scope, Order order,
                           const std::vector<StoredRun>& stored) {
  Measurement measurement{.repositoryId = scope.repository.id,
                          .ticket = randomToken(8),
                          .createdAt = currentTime(),
                          .order = std::move(order)};
  for (const StoredRun& run : stored) {
    measurement.runsBefore = std::max(measurement.runsBefore, run.number);
  }
  return measurement;
}

Measurement require(const RepositoryScope& scope, const Request& request, Need::Role role,
                    const Order& order, const std::vector<StoredRun>& stored) {
  Need need{
      .role = role,
      .measurement = findUnderWay(scope, order).value_or(newMeasurement(scope, order, stored))};
  if (need.measurement.id == 0) scope.ledger.save(need.measurement);
  scope.ledger.addNeed(request.id, need);
  return need.measurement;
}

void nudgeNeeds(const RepositoryScope& scope, const Request& request) {
  for (const Need& need : scope.ledger.needsOf(request.id)) {
    if (!need.measurement.isUnderWay()) continue;
    scope.bot.nudge(Task::Kind::advanceMeasurement, request.repositoryId, need.measurement.id);
  }
}

}  // namespace benchwarmer::bot
