#include <fmt/format.h>

#include "analysis/conversation/bench_command.hpp"
#include "analysis/conversation/replies.hpp"
#include "config/rules.hpp"
#include "runner/project/project.hpp"
#include "runner/system/progress.hpp"
#include "runner/workflow/job.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer::workflow {
namespace {

struct PendingReply {
  std::string head = variable("BENCH_SHA");
  std::string base = variable("BENCH_BASE");
  std::string result = variable("BENCH_RESULT");  // Of the job that measured the head.
  Thresholds thresholds;
  Gate gate;
};

struct Answer {
  std::string markdown;
  std::string title = replies::kNoResultTitle;
  std::string conclusion = "failure";  // Of the check, if there is a gate.
};

// The server writes the report, since only it knows the links.
std::string fetchReport(const ActionsJob& job, const PendingReply& request) {
  const auto& floor = request.thresholds.floor;
  const std::string path = fmt::format(
      "{}/{}/report/pr?base={}&threshold={:.15g}%25{}", job.repository, request.head, request.base,
      request.thresholds.relative * 100, floor ? fmt::format("&floor={:f}", *floor) : "");
  return job.relay.server(path)["markdown"].string();
}

std::string whyGateFails(const ActionsJob& job, const PendingReply& request) {
  const auto fetchRun = [&](const std::string& sha) {
    return readArtifact(job.relay.download(fmt::format("{}/{}/artifact", job.repository, sha)));
  };
  const Artifact base = fetchRun(request.base);
  const Artifact head = fetchRun(request.head);
  std::string reason = benchwarmer::whyGateFails(
      compareRuns(base.run, head.run, head.evidence, request.thresholds), request.gate);
  // What the server holds may then be from an earlier request.
  return reason.empty() && request.result != "success" ? "The run had errors." : reason;
}

Answer composeAnswer(const ActionsJob& job, const PendingReply& request) {
  const std::string log = replies::logLink(job.logUrl());
  if (request.result == "cancelled") {
    return {.markdown = replies::cancelled(request.head), .conclusion = "cancelled"};
  }
  Answer failed{fmt::format("⚠️ The benchmark failed, so there is no report{}.", log)};
  if (request.result == "skipped") return failed;
  try {
    Answer answer{fetchReport(job, request)};
    if (request.result != "success") answer.markdown += "\nThe run had errors" + log + ".\n";
    if (!request.gate.isSet()) return answer;
    const std::string reason = whyGateFails(job, request);
    return {answer.markdown + replies::gateResult(request.gate, reason),
            reason.empty() ? "The gate passed" : "The gate failed",
            reason.empty() ? "success" : "failure"};
  } catch (const std::runtime_error& error) {
    note(error.what());
    return failed;
  }
}

// A run that a comment starts does not show among the pull request's checks, so it adds one.
void postCheck(const ActionsJob& job, const PendingReply& request, const Answer& answer) try {
  json::Writer out;
  out.beginObject().field("name", replies::kCheckName).field("head_sha", request.head);
  out.field("status", "completed").field("conclusion", answer.conclusion);
  out.field("details_url", job.logUrl()).key("output").beginObject();
  out.field("title", answer.title).field("summary", answer.markdown);
  job.relay.github("POST", "check-runs", out.endObject().endObject().str());
} catch (const HttpError& error) {
  if (error.status != 403) throw;
  note("The gate has no check: give this job `checks: write`, as the current bench-pr.yml does.");
}

}  // namespace

bool replyToPull(const ActionsJob& job) {
  const RepositoryConfig config = findRepositoryConfig();
  const auto command = parseBenchCommand(job.event["comment"]["body"].stringOr());
  // A base that the asker picked says nothing of whether to merge.
  const bool chosenBase = command && !command->base.empty();
  const PendingReply request{.thresholds = thresholdsOf(config),
                             .gate = chosenBase ? Gate() : gateOf(config)};
  const Answer answer = composeAnswer(job, request);
  job.edit(variable("BENCH_COMMENT"), answer.markdown);
  // GitHub shows a commit's latest check, which must not be that of a request that gave way.
  if (!request.gate.isSet() || answer.conclusion == "cancelled") return true;
  postCheck(job, request, answer);
  return answer.conclusion == "success";
}

}  // namespace benchwarmer::workflow
