#include "runner/workflow/open_requests.hpp"

#include <fmt/format.h>

#include <sstream>
#include <string_view>

#include "analysis/support/text.hpp"

namespace benchwarmer::workflow {
namespace {

constexpr std::string_view kStatusMarker = "<!-- benchwarmer measuring ";
constexpr std::string_view kActionsLogin = "github-actions[bot]";

// False if it has already ended.
bool cancelRun(const ActionsJob& job, int64_t run) {
  try {
    job.relay.github("POST", fmt::format("actions/runs/{}/cancel", run));
    return true;
  } catch (const HttpError& error) {
    if (error.status == 404 || error.status == 409) return false;
    throw;
  }
}

}  // namespace

std::string statusMarker(const ActionsJob& job, const std::string& head) {
  return fmt::format("{}{} {} -->\n", kStatusMarker, head, job.runId);
}

int withdrawEarlierRequests(const ActionsJob& job,
                            std::string (*explain)(const std::string& head)) {
  int withdrawn = 0;
  const auto withdraw = [&](json::View comment) {
    const std::string body = comment["body"].stringOr();
    std::string_view fields = body;
    // Anyone can type the marker.
    if (comment["user"]["login"].stringOr() != kActionsLogin) return;
    if (!consumePrefix(fields, kStatusMarker)) return;
    std::string head;
    int64_t run = 0;
    std::istringstream(std::string(fields)) >> head >> run;
    if (run >= job.runId || !cancelRun(job, run)) return;
    job.edit(std::to_string(comment["id"].integer()), explain(head));
    ++withdrawn;
  };
  job.relay.forEachOnGitHub(fmt::format("issues/{}/comments", job.pullRequest()), "", withdraw);
  return withdrawn;
}

}  // namespace benchwarmer::workflow
