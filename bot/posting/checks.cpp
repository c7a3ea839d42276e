#include "bot/posting/checks.hpp"

#include <fmt/format.h>

#include "analysis/conversation/replies.hpp"
#include "analysis/support/text.hpp"
#include "bot/posting/wording.hpp"

namespace benchwarmer::bot {
namespace {

struct OwnCheck {
  int64_t id = 0;
  bool completed = false;
};

const char* checkName(const Request& request) {
  return request.base.chosenRef.empty() ? replies::kCheckName : wording::kChosenBaseCheckName;
}

std::vector<OwnCheck> listOwnChecks(const RepositoryScope& scope, const Request& request) {
  const std::string path = fmt::format("/commits/{}/check-runs?filter=all&check_name={}",
                                       request.head.sha, percentEncode(checkName(request)));
  std::vector<OwnCheck> checks;
  scope.api.forEach(scope.path(path), "check_runs", [&](json::View check) {
    const bool own = check["app"]["id"].integerOr(0) == scope.bot.app.profile().id;
    if (!own || check["external_id"].stringOr() != request.origin) return;
    checks.push_back({check["id"].integer(), check["status"].view() == "completed"});
  });
  return checks;
}

void beginNewCheck(json::Writer& out, const Request& request) {
  out.beginObject().field("name", checkName(request)).field("head_sha", request.head.sha);
  out.field("external_id", request.origin);
}

std::string endWithResult(json::Writer& out, const Answer& answer) {
  out.field("status", "completed").field("conclusion", answer.conclusion);
  if (!answer.detailsUrl.empty()) out.field("details_url", answer.detailsUrl);
  // GitHub's own button shows only on a check that failed.
  out.key("actions").beginArray().beginObject().field("label", wording::kRerunLabel);
  out.field("description", wording::kRerunDescription).field("identifier", "rerun");
  out.endObject().endArray();
  out.key("output").beginObject().field("title", answer.title).field("summary", answer.markdown);
  out.objects("annotations", answer.annotations, [&](const Annotation& note) {
    out.field("path", note.path).field("start_line", note.line).field("end_line", note.line);
    out.field("annotation_level", note.level).field("title", note.title);
    out.field("message", note.message);
  });
  return out.endObject().endObject().str();
}

}  // namespace

void startCheck(const RepositoryScope& scope, const Request& request, const std::string& status) {
  if (!listOwnChecks(scope, request).empty()) return;
  json::Writer out;
  beginNewCheck(out, request);
  out.field("status", "in_progress").key("output").beginObject();
  out.field("title", wording::kMeasuringTitle).field("summary", status);
  scope.api.post(scope.path("/check-runs"), out.endObject().endObject().str());
}

void completeCheck(const RepositoryScope& scope, const Request& request, const Answer& answer) {
  const std::vector<OwnCheck> checks = listOwnChecks(scope, request);
  for (const OwnCheck& check : checks) {
    if (check.completed) continue;
    json::Writer out;
    scope.api.patch(scope.path(fmt::format("/check-runs/{}", check.id)),
                    endWithResult(out.beginObject(), answer));
  }
  // GitHub shows a commit's latest check, which must not be that of a request that gave way.
  if (!checks.empty() || request.outcome.kind == Request::Outcome::Kind::withdrawn) return;
  json::Writer out;
  beginNewCheck(out, request);
  scope.api.post(scope.path("/check-runs"), endWithResult(out, answer));
}

}  // namespace benchwarmer::bot
