#include "bot/posting/answer.hpp"

#include "analysis/support/error.hpp"
#include "bot/posting/weekly_report.hpp"
#include "bot/posting/wording.hpp"
#include "bot/routes/links.hpp"
#include "config/repository_config.hpp"

namespace benchwarmer::bot {
namespace {

std::shared_ptr<const Artifact> loadRun(RunStore& store, const Repository& repository,
                                        const std::string& sha, int number) {
  if (const auto run = store.findRun(repository, sha, number)) return store.load(*run);
  throw InputError("the run of " + sha + " is no longer stored");
}

report::Options optionsFor(const Session& session, const Repository& repository,
                           const Request& request, const Thresholds& thresholds) {
  report::Options options{
      reportLinks(session.bot.services, repository, request.head, request.base, thresholds)};
  if (request.kind != Request::Kind::pull) {
    options.headLabel = "Now";
  } else {
    options.baseLabel = request.chosenBase.empty() ? "merge base" : request.chosenBase;
  }
  return options;
}

Answer composeReport(const Session& session, const Request& request,
                     const RepositoryConfig& config) {
  const std::optional<double>& gate = config.gate;
  const Repository repository = session.stored();
  const Thresholds thresholds{config.threshold, config.floorHeartbeats};
  const report::Options options = optionsFor(session, repository, request, thresholds);
  const auto head = loadRun(session.store, repository, request.head, request.headRun);
  const auto base = request.base.empty()
                        ? nullptr
                        : loadRun(session.store, repository, request.base, request.baseRun);
  if (request.kind == Request::Kind::weekly) {
    if (session.store.isCatchingUp()) throw Postponed(std::chrono::seconds(1));
    const Week week{session.store, repository, session.webUrl(), base ? &base->run : nullptr,
                    *head,         thresholds};
    return {.markdown = report::toMarkdown(describeWeek(week, options))};
  }
  Answer answer{.detailsUrl = options.links.details};
  report::Document document;
  if (base) {
    const Comparison comparison = compareRuns(base->run, head->run, head->evidence, thresholds);
    document = report::describeComparison(comparison, options);
    answer.regressions = comparison.regressions;
    if (gate) answer.conclusion = failsGate(comparison, *gate) ? "failure" : "success";
  } else {
    document = report::describeRun(*head, options);
    if (gate && !head->run.failure.empty()) answer.conclusion = "failure";
  }
  answer.title = document.title;
  answer.markdown = report::toMarkdown(document);
  if (gate && base) answer.markdown += wording::gateResult(*gate, answer.conclusion == "failure");
  return answer;
}

}  // namespace

Answer composeAnswer(const Session& session, const Request& request) {
  RepositoryConfig config = parseRepositoryConfig(request.config);
  // A base that the asker picked says nothing of whether to merge.
  if (!request.chosenBase.empty()) config.gate.reset();
  if (request.outcome == Request::Outcome::report) {
    return composeReport(session, request, config);
  }
  Answer answer{wording::kNoResultTitle, request.explanation};
  if (config.gate) {
    answer.conclusion = request.outcome == Request::Outcome::withdrawn ? "cancelled" : "failure";
  }
  return answer;
}

}  // namespace benchwarmer::bot
