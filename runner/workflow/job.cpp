#include "runner/workflow/job.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

namespace benchwarmer::workflow {
namespace {

std::string requiredVariable(const char* name) {
  std::string value = variable(name);
  if (!value.empty()) return value;
  throw std::runtime_error(fmt::format("{} is not set: this command is for GitHub Actions", name));
}

std::string commentJson(const std::string& markdown) {
  json::Writer out;
  return out.beginObject().field("body", markdown).endObject().str();
}

}  // namespace

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

ActionsJob::ActionsJob(std::vector<std::string> relayProgram)
    : relay(std::move(relayProgram)),
      event(readFile(requiredVariable("GITHUB_EVENT_PATH"))),
      repository(requiredVariable("GITHUB_REPOSITORY")),
      runId(std::stoll(requiredVariable("GITHUB_RUN_ID"))) {}

std::string ActionsJob::webUrl() const {
  return variable("GITHUB_SERVER_URL") + "/" + repository;
}

std::string ActionsJob::logUrl() const {
  return fmt::format("{}/actions/runs/{}", webUrl(), runId);
}

int64_t ActionsJob::say(const std::string& markdown) const {
  const std::string path = fmt::format("issues/{}/comments", pullRequest());
  return relay.github("POST", path, commentJson(markdown))["id"].integer();
}

void ActionsJob::edit(const std::string& commentId, const std::string& markdown) const {
  relay.github("PATCH", "issues/comments/" + commentId, commentJson(markdown));
}

}  // namespace benchwarmer::workflow
