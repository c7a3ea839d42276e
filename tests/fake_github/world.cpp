#include "tests/fake_github/world.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/api.hpp"
#include "tests/fake_github/workflows.hpp"

namespace benchwarmer::fake {

Repository& State::repository(std::string_view fullName) {
  for (auto& [id, candidate] : repositories) {
    if (toLower(candidate.fullName()) == toLower(fullName)) return candidate;
  }
  throw std::out_of_range(fmt::format("the fake GitHub has no repository {}", fullName));
}

Issue& State::issue(std::string_view fullName, int number) {
  const int64_t id = repository(fullName).id;
  for (Issue& candidate : issues) {
    if (candidate.repositoryId == id && candidate.number == number) return candidate;
  }
  throw std::out_of_range(fmt::format("the fake GitHub has no {}#{}", fullName, number));
}

World::World() {
  const std::lock_guard lock(mutex);
  if (const char* folder = std::getenv("FAKE_GITHUB_TRAFFIC")) {
    fs::create_directories(folder);
    traffic.open(fs::path(folder) / (randomToken(8) + ".jsonl"));
  }
  listener =
      std::make_unique<Listener>([this](const Request& request) { return answer(*this, request); });
  url = listener->url();
  courier = std::jthread([this] { sendDeliveries(); });
  runner = std::jthread([this] { runQueuedWorkflows(*this); });
}

World::~World() {
  {
    const std::lock_guard lock(mutex);
    stopping = true;
  }
  changed.notify_all();
}

std::string World::apiUrl(const Repository& repository) const {
  return apiUrl() + "/repos/" + repository.fullName();
}

std::string World::webUrl(const Repository& repository) const {
  return url + "/" + repository.fullName();
}

std::string World::newToken(const std::string& prefix, Token token) {
  std::string text = prefix + randomToken(250);
  token.expires = currentTime() + tokenSeconds;
  tokens[text] = std::move(token);
  return text;
}

std::string World::idToken(const WorkflowRun& run, const std::string& audience,
                           const Strings& claims) const {
  const Repository& home = repositories.at(run.repositoryId);
  const UnixTime now = currentTime();
  const Object usual{{"iss", issuer()},
                     {"aud", audience},
                     {"sub", fmt::format("repo:{}:ref:{}", home.fullName(), run.ref)},
                     {"jti", randomToken(16)},
                     {"iat", now},
                     {"nbf", now - 600},
                     {"exp", now + 300},
                     {"repository", home.fullName()},
                     {"repository_id", std::to_string(home.id)},
                     {"repository_owner", home.owner},
                     {"repository_visibility", home.isPrivate ? "private" : "public"},
                     {"run_id", std::to_string(run.id)},
                     {"run_attempt", "1"},
                     {"event_name", run.event},
                     {"ref", run.ref},
                     {"sha", run.sha}};
  Object all =
      usual + alike("workflow_ref job_workflow_ref",
                    fmt::format("{}/{}{}@{}", home.fullName(), kWorkflowFolder, run.file, run.ref));
  for (const auto& [name, value] : claims) {
    const bool isTime = name == "iat" || name == "nbf" || name == "exp";
    all[name] = isTime ? Json(std::stoll(value)) : Json(value);
  }
  return oidcKey.signJwt(Json(all).text);
}

const Installation* World::installationOf(const Repository& repository) const {
  const auto found = installations.find(repository.owner);
  return found != installations.end() && repository.selected ? &found->second : nullptr;
}

Issue& World::addIssue(const Repository& repository, const std::string& author,
                       const std::string& title) {
  const auto earlier = std::count_if(issues.begin(), issues.end(), [&](const Issue& issue) {
    return issue.repositoryId == repository.id;
  });
  return issues.emplace_back(Issue{.id = newId(),
                                   .repositoryId = repository.id,
                                   .number = static_cast<int>(earlier + 1),
                                   .author = author,
                                   .title = title,
                                   .createdAt = currentTime()});
}

Comment& World::addComment(const Issue& issue, const std::string& author, const std::string& body) {
  Comment& comment = comments.emplace_back(Comment{.id = newId(),
                                                   .repositoryId = issue.repositoryId,
                                                   .number = issue.number,
                                                   .author = author,
                                                   .body = body,
                                                   .createdAt = currentTime()});
  announce("issue_comment", repositories.at(issue.repositoryId), author,
           {{"action", "created"},
            {"issue", issueJson(*this, issue)},
            {"comment", commentJson(*this, comment)}});
  return comment;
}

void World::setRunStatus(WorkflowRun& run, const std::string& status,
                         const std::string& conclusion) {
  run.status = status;
  run.conclusion = conclusion;
  const Repository& home = repositories.at(run.repositoryId);
  announce("workflow_run", home, botLogin(),
           {{"action", status == "queued" ? "requested" : status},
            {"workflow", workflowJson(*this, home, run.file)},
            {"workflow_run", runJson(*this, run)}});
  changed.notify_all();
}

void World::addCache(int64_t repositoryId, const std::string& key) {
  cacheKeys[repositoryId].push_back(key);
  caches[key] = {newId(), cacheBytes, currentTime()};
}

void World::record(const Object& entry) {
  if (traffic.is_open()) traffic << Json(entry).text << '\n' << std::flush;
}

}  // namespace benchwarmer::fake
