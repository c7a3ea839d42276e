#include "bot/posting/checks.hpp"

#include <fmt/format.h>

#include "analysis/report/reports.hpp"
#include "analysis/support/text.hpp"
#include "bot/posting/wording.hpp"

namespace benchwarmer::bot {
namespace {

// What one call takes. Further calls would append, and so repeat some when retried.
constexpr size_t kMaxAnnotations = 50;
constexpr size_t kMaxAnnotationTitleBytes = 250;
constexpr size_t kMaxAnnotationBytes = 4'000;

struct OwnCheck {
  int64_t id = 0;
  bool completed = false;
};

const char* checkName(const Request& request) {
  return request.chosenBase.empty() ? wording::kCheckName : wording::kChosenBaseCheckName;
}

std::vector<OwnCheck> listOwnChecks(const Session& session, const Request& request) {
  const std::string path = fmt::format("/commits/{}/check-runs?filter=all&check_name={}",
                                       request.head, percentEncode(checkName(request)));
  std::vector<OwnCheck> checks;
  session.api.forEach(session.path(path), "check_runs", [&](json::View check) {
    const bool own =
        check["app"]["slug"].stringOr() + "[bot]" == session.bot.app.profile().botLogin;
    if (!own || check["external_id"].stringOr() != request.origin) return;
    checks.push_back({check["id"].integer(), check["status"].view() == "completed"});
  });
  return checks;
}

void beginNewCheck(json::Writer& out, const Request& request) {
  out.beginObject().field("name", checkName(request)).field("head_sha", request.head);
  out.field("external_id", request.origin);
}

// The path comes from the artifact, and one that GitHub refused would cost the whole check.
bool canBeAnnotated(const Finding& finding) {
  const std::string& path = finding.where.path;
  return !path.empty() && path.size() < 1'000 && !path.starts_with('/');
}

void writeAnnotations(json::Writer& out, const Answer& answer) {
  std::vector<Finding> findings = answer.regressions;
  std::erase_if(findings, std::not_fn(canBeAnnotated));
  findings.resize(std::min(findings.size(), kMaxAnnotations));
  out.objects("annotations", findings, [&](const Finding& finding) {
    const Location& where = finding.where;
    const std::string& title = where.declaration.empty() ? where.module : where.declaration;
    const int line = std::max(where.line, 1);
    out.field("path", where.path).field("start_line", line).field("end_line", line);
    out.field("annotation_level", answer.conclusion == "failure" ? "failure" : "warning");
    out.field("title", shorten(title, kMaxAnnotationTitleBytes));
    out.field("message", shorten(report::describeFinding(finding), kMaxAnnotationBytes));
  });
}

std::string endWithResult(json::Writer& out, const Answer& answer) {
  out.field("status", "completed").field("conclusion", answer.conclusion);
  if (!answer.detailsUrl.empty()) out.field("details_url", answer.detailsUrl);
  // GitHub's own button shows only on a check that failed.
  out.key("actions").beginArray().beginObject().field("label", wording::kRerunLabel);
  out.field("description", wording::kRerunDescription).field("identifier", "rerun");
  out.endObject().endArray();
  out.key("output").beginObject().field("title", answer.title).field("summary", answer.markdown);
  writeAnnotations(out, answer);
  return out.endObject().endObject().str();
}

}  // namespace

void startCheck(const Session& session, const Request& request, const std::string& status) {
  if (!listOwnChecks(session, request).empty()) return;
  json::Writer out;
  beginNewCheck(out, request);
  out.field("status", "in_progress").key("output").beginObject();
  out.field("title", wording::kMeasuringTitle).field("summary", status);
  session.api.post(session.path("/check-runs"), out.endObject().endObject().str());
}

void completeCheck(const Session& session, const Request& request, const Answer& answer) {
  const std::vector<OwnCheck> checks = listOwnChecks(session, request);
  for (const OwnCheck& check : checks) {
    if (check.completed) continue;
    json::Writer out;
    session.api.patch(session.path(fmt::format("/check-runs/{}", check.id)),
                      endWithResult(out.beginObject(), answer));
  }
  // GitHub shows a commit's latest check, which must not be that of a request that gave way.
  if (!checks.empty() || request.outcome == Request::Outcome::withdrawn) return;
  json::Writer out;
  beginNewCheck(out, request);
  session.api.post(session.path("/check-runs"), endWithResult(out, answer));
}

}  // namespace benchwarmer::bot
