#include "bot/requests/sequence.hpp"

#include "bot/posting/wording.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/needs.hpp"
#include "bot/requests/open.hpp"

namespace benchwarmer::bot {
namespace {

void releaseStep(const RepositoryScope& scope, Measurement& step) {
  recordPullOf(scope, step.order.sha);
  const std::vector<StoredRun> runs = scope.store.runsOf(scope.stored(), step.order.sha);
  const int64_t id = step.id;
  step = newMeasurement(scope, step.order, runs);
  step.id = id;
  for (const StoredRun& run : runs) {
    if (!run.trusted || run.method != kMethod || step.ended()) continue;
    step.state = Measurement::State::uploaded;
    step.run = run.number;
  }
  scope.ledger.save(step);
  scope.bot.nudge(Task::Kind::advanceMeasurement, step.repositoryId, step.id);
}

}  // namespace

void openSequence(const RepositoryScope& scope, Request request, const ProjectSettings& project,
                  const std::vector<SequenceStep>& steps) {
  if (steps.empty()) return;
  request.kind = Request::Kind::sequence;
  request.asked.at = currentTime();
  request.head = {steps.back().sha};
  request.base = {steps.back().base};
  request.config = formatRepositoryConfig(project.config);
  admitRequest(scope, request, [&] {
    if (!project.mistake.empty()) return request.explain(project.mistake);
    for (const SequenceStep& step : steps) {
      const Order order{
          .sha = step.sha, .base = step.base, .trusted = true, .config = request.config};
      Need need{.role = Need::Role::step, .measurement = newMeasurement(scope, order)};
      need.measurement.state = Measurement::State::held;
      scope.ledger.save(need.measurement);
      scope.ledger.addNeed(request.id, need);
    }
  });
}

void advanceSequence(const RepositoryScope& scope, Request& request) {
  using State = Measurement::State;
  std::vector<Need> steps = scope.ledger.needsOf(request.id);
  size_t measured = 0;
  for (Need& need : steps) {
    Measurement& step = need.measurement;
    if (step.state == State::held) releaseStep(scope, step);
    if (!step.ended()) return;
    if (step.state == State::cancelled || step.state == State::failed) {
      return request.explain(step.failure);
    }
    measured += step.state == State::uploaded ? 1 : 0;
  }
  if (measured == 0) return request.explain(steps.back().measurement.failure);
  request.head.run = steps.back().measurement.run;
  request.decide(Request::Outcome::Kind::report);
  request.outcome.title = wording::sequenceTitle(measured, steps.size());
}

}  // namespace benchwarmer::bot
