#include "bot/posting/answer.hpp"

#include <optional>

#include "analysis/conversation/replies.hpp"
#include "analysis/support/error.hpp"
#include "bot/posting/review.hpp"
#include "bot/posting/weekly_report.hpp"
#include "bot/posting/wording.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/workroom.hpp"
#include "config/rules.hpp"

namespace benchwarmer::bot {
namespace {

// What a request's report is made from.
struct Brief {
  Repository repository;
  StoredRun head;
  std::optional<StoredRun> base;
  Thresholds thresholds;
  Gate gate;
  report::Options options;
};

Brief briefFor(const RepositoryScope& scope, const Request& request, const Thresholds& thresholds,
               const Gate& gate) {
  Brief brief{.repository = scope.stored(), .thresholds = thresholds, .gate = gate};
  const auto stored = [&](const std::string& sha, int number) {
    if (const auto run = scope.store.findRun(brief.repository, sha, number)) return *run;
    throw InputError("the run of " + sha + " is no longer stored");
  };
  brief.head = stored(request.head.sha, request.head.run);
  if (!request.base.sha.empty()) brief.base = stored(request.base.sha, request.base.run);
  brief.options.links =
      reportLinks(scope.bot.services, brief.repository, brief.head, brief.base, thresholds);
  if (!request.proposesChange()) {
    brief.options.headLabel = "Now";
  } else if (request.kind == Request::Kind::pull) {
    if (request.base.chosenRef.empty()) brief.options.fixCommand = "!bench fix";
    brief.options.baseLabel = request.baseLabel();
  }
  return brief;
}

Answer answerWith(const report::Document& document, const Brief& brief) {
  return {.title = plainTitleOf(document),
          .markdown = report::toMarkdown(document),
          .detailsUrl = brief.options.links.details};
}

Answer answerOnWeek(const RepositoryScope& scope, const Brief& brief) {
  if (scope.store.isCatchingUp()) throw Postponed(std::chrono::seconds(1));
  const Week week{scope.store, brief.repository, scope.webUrl(),
                  brief.base,  brief.head,       brief.thresholds};
  return answerWith(describeWeek(week, brief.options), brief);
}

Answer answerOnRun(RunStore& store, const Brief& brief) {
  const WorkTurn turn(brief.head);
  Answer answer = answerWith(report::describeRun(*store.load(brief.head), brief.options), brief);
  if (brief.gate.isSet() && brief.head.partial) answer.conclusion = "failure";
  return answer;
}

Answer answerOnChange(RunStore& store, const StoredRun& base, const Brief& brief) {
  const WorkTurn turn(brief.head, base);
  const auto compared = turn.compare(store, base, brief.head, brief.thresholds);
  const Comparison& comparison = compared->comparison;
  Answer answer = answerWith(report::describeComparison(comparison, brief.options), brief);
  const std::string whyItFails = whyGateFails(comparison, brief.gate);
  answer.annotations = annotate(comparison, !whyItFails.empty());
  if (brief.gate.isSet()) {
    answer.conclusion = whyItFails.empty() ? "success" : "failure";
    answer.markdown += replies::gateResult(brief.gate, whyItFails);
  }
  return answer;
}

}  // namespace

std::string plainTitleOf(const report::Document& document) {
  std::string title;
  for (const report::Span& span : report::titleText(document.title)) title += span.text;
  return title;
}

Answer composeAnswer(const RepositoryScope& scope, const Request& request) {
  if (request.kind == Request::Kind::sequence) return {request.outcome.title};
  if (request.kind == Request::Kind::fix && request.hasReport()) {
    return composeFixes(scope, request);
  }
  const RepositoryConfig config = parseRepositoryConfig(request.config);
  // A base that the asker picked says nothing of whether to merge.
  const Gate gate = request.base.chosenRef.empty() ? gateOf(config) : Gate();
  if (request.hasReport()) {
    const Brief brief = briefFor(scope, request, thresholdsOf(config), gate);
    if (request.kind == Request::Kind::weekly) return answerOnWeek(scope, brief);
    return brief.base ? answerOnChange(scope.store, *brief.base, brief)
                      : answerOnRun(scope.store, brief);
  }
  if (request.outcome.kind == Request::Outcome::Kind::waived) {
    return {wording::kWaivedTitle, request.outcome.explanation};
  }
  Answer answer{replies::kNoResultTitle, request.outcome.explanation};
  // A queue's request is waived unless there is a gate, or a mistake in the file that may hide one.
  if (gate.isSet() || request.kind == Request::Kind::mergeQueue) {
    answer.conclusion =
        request.outcome.kind == Request::Outcome::Kind::withdrawn ? "cancelled" : "failure";
  }
  return answer;
}

}  // namespace benchwarmer::bot
