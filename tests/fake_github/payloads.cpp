#include "tests/fake_github/payloads.hpp"

#include <fmt/format.h>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "tests/fake_github/world.hpp"

namespace benchwarmer::fake {
namespace {

constexpr const char* kLongAgo = "2020-01-01T00:00:00Z";

// The fields NAME_url, which nothing here follows.
Object links(const std::string& base, std::string_view names) {
  Object object;
  for (const std::string_view name : split(names, ' ')) {
    object[fmt::format("{}_url", name)] = fmt::format("{}/{}", base, name);
  }
  return object;
}

Object identity(int64_t id, const std::string& apiUrl, const std::string& webUrl) {
  return {{"id", id}, {"node_id", fmt::format("N_{}", id)}, {"url", apiUrl}, {"html_url", webUrl}};
}

Object times(UnixTime time) {
  return alike("created_at updated_at", formatTimestamp(time));
}
Json orNull(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}
int64_t idOfName(const std::string& name) {
  return static_cast<int64_t>(std::hash<std::string>()(name) % 1'000'000'000);
}

Object permissionsJson(const App& app) {
  return {app.permissions.begin(), app.permissions.end()};
}
Array eventsJson(const App& app) {
  return {app.events.begin(), app.events.end()};
}

// What issues, pull requests and comments have in common.
Object writingJson(const World& world, const std::string& author, const std::string& body) {
  const Object reactions = alike("total_count +1 -1 laugh confused heart hooray eyes rocket", 0);
  return {{"user", userJson(world, author)},
          {"body", body},
          // So GitHub shows an organisation's private members, whatever their rights.
          {"author_association", "CONTRIBUTOR"},
          {"reactions", reactions + Object{{"url", world.apiUrl()}}},
          {"performed_via_github_app", author == world.botLogin() ? Json(appJson(world)) : Json()}};
}

Object branchEndJson(const World& world, const Repository& repository, const std::string& branch,
                     const std::string& sha) {
  return {{"label", repository.owner + ":" + branch},
          {"ref", branch},
          {"sha", sha},
          {"user", userJson(world, repository.owner)},
          {"repo", repositoryJson(world, repository)}};
}

}  // namespace

Json::Json(const std::string& string) : text(json::Writer().value(string).str()) {}

Json::Json(const Object& object) {
  json::Writer writer;
  writer.beginObject();
  for (const auto& [name, value] : object) writer.key(name).raw(value.text);
  text = writer.endObject().str();
}

Json::Json(const Array& items) {
  json::Writer writer;
  writer.beginArray();
  for (const Json& item : items) writer.raw(item.text);
  text = writer.endArray().str();
}

Json Json::raw(std::string written) {
  Json value;
  value.text = std::move(written);
  return value;
}

Object operator+(Object object, const Object& extra) {
  for (const auto& [name, value] : extra) object[name] = value;
  return object;
}

Object alike(std::string_view names, const Json& value) {
  Object object;
  for (const std::string_view name : split(names, ' ')) object[std::string(name)] = value;
  return object;
}

std::string preciseTimestamp(UnixTime time) {
  return replaceAll(formatTimestamp(time), "Z", ".250Z");
}

Object userJson(const World& world, const std::string& login) {
  const std::string firstLogin = lookUp(world.firstLogins, login);
  const std::string url = world.apiUrl() + "/users/" + percentEncode(login);
  const bool organisation = world.installations.contains(login) || login == world.app.owner;
  const char* type = login.ends_with("[bot]") ? "Bot" : organisation ? "Organization" : "User";
  return identity(idOfName(firstLogin.empty() ? login : firstLogin), url,
                  world.url + "/" + percentEncode(login)) +
         links(url,
               "avatar events followers following gists organizations received_events repos "
               "starred subscriptions") +
         Object{{"login", login}, {"type", type}, {"gravatar_id", ""}, {"site_admin", false}};
}

Object appJson(const World& world) {
  const App& app = world.app;
  return alike("html_url external_url", world.url + "/apps/" + app.slug) +
         alike("created_at updated_at", kLongAgo) + alike("slug name description", app.slug) +
         Object{{"id", app.id},
                {"node_id", "N_app"},
                {"owner", userJson(world, app.owner)},
                {"permissions", permissionsJson(app)},
                {"events", eventsJson(app)}};
}

Object installationJson(const World& world, const Installation& installation) {
  const std::string url = fmt::format("{}/app/installations/{}", world.apiUrl(), installation.id);
  return links(url, "access_tokens html repositories") + alike("created_at updated_at", kLongAgo) +
         Object{{"id", installation.id},
                {"account", userJson(world, installation.owner)},
                {"app_id", world.app.id},
                {"app_slug", world.app.slug},
                {"target_id", idOfName(installation.owner)},
                {"target_type", "Organization"},
                {"repository_selection", "selected"},
                {"single_file_name", nullptr},
                {"permissions", permissionsJson(world.app)},
                {"events", eventsJson(world.app)},
                {"suspended_at", installation.suspended ? Json(kLongAgo) : Json()},
                {"suspended_by", installation.suspended ? Json(userJson(world, "admin")) : Json()}};
}

Object briefJson(const Repository& repository) {
  return {{"id", repository.id},
          {"node_id", fmt::format("N_{}", repository.id)},
          {"name", repository.name},
          {"full_name", repository.fullName()},
          {"private", repository.isPrivate}};
}

Object repositoryJson(const World& world, const Repository& repository) {
  const std::string url = world.apiUrl(repository);
  return briefJson(repository) + identity(repository.id, url, world.webUrl(repository)) +
         links(url,
               "archive assignees blobs branches clone collaborators comments commits compare "
               "contents contributors deployments downloads events forks git git_commits git_refs "
               "git_tags hooks issue_comment issue_events issues keys labels languages merges "
               "milestones notifications pulls releases ssh stargazers statuses subscribers "
               "subscription svn tags teams trees") +
         alike("description homepage language license mirror_url", nullptr) +
         alike(
             "forks forks_count network_count open_issues open_issues_count stargazers_count "
             "subscribers_count watchers watchers_count",
             0) +
         alike("disabled fork has_discussions has_downloads has_pages has_projects has_wiki",
               false) +
         alike("created_at updated_at", kLongAgo) +
         Object{{"owner", userJson(world, repository.owner)},
                {"size", 1},
                {"topics", Array()},
                {"archived", repository.archived},
                {"has_issues", repository.hasIssues},
                {"visibility", repository.isPrivate ? "private" : "public"},
                {"default_branch", repository.defaultBranch},
                {"pushed_at", formatTimestamp(repository.pushedAt)}};
}

Object commitJson(const World& world, const Repository& repository, const Commit& commit) {
  const auto reference = [&](const std::string& sha) {
    return Object{{"sha", sha}, {"url", world.apiUrl(repository) + "/commits/" + sha}};
  };
  Array parents;
  for (const std::string& parent : commit.parents) parents.emplace_back(reference(parent));
  const Object person{{"name", "maintainer"}, {"date", formatTimestamp(commit.time)}};
  const Object details{{"message", commit.message},
                       {"tree", reference(commit.sha)},
                       {"url", world.apiUrl(repository)},
                       {"comment_count", 0}};
  return reference(commit.sha) + links(world.webUrl(repository), "html comments") +
         alike("author committer", nullptr) +
         Object{{"node_id", "N_" + commit.sha},
                {"parents", parents},
                {"commit", details + alike("author committer", person)}};
}

Object pushedCommitJson(const World& world, const Commit& commit) {
  const Object person{{"name", "maintainer"}, {"email", "maintainer@example.invalid"}};
  Object paths;
  for (const char* status : {"added", "modified", "removed"}) {
    Array list;
    for (const auto& [path, change] : world.changedFiles(world.firstParent(commit), commit.sha)) {
      if (change == status) list.emplace_back(path);
    }
    paths[status] = list;
  }
  return paths + alike("id tree_id", commit.sha) + alike("author committer", person) +
         Object{{"message", commit.message},
                {"timestamp", formatTimestamp(commit.time)},
                {"distinct", true},
                {"url", world.url}};
}

Object issueJson(const World& world, const Issue& issue) {
  const Repository& repository = world.repositories.at(issue.repositoryId);
  const std::string url = fmt::format("{}/issues/{}", world.apiUrl(repository), issue.number);
  const std::string page = fmt::format("{}/{}/{}", world.webUrl(repository),
                                       issue.pull ? "pull" : "issues", issue.number);
  Array labels;
  for (const std::string& label : issue.labels) {
    labels.emplace_back(identity(idOfName(label), url, page) + alike("name description", label) +
                        Object{{"color", "ededed"}, {"default", false}});
  }
  Object object = identity(issue.id, url, page) + links(url, "comments events labels repository") +
                  times(issue.createdAt) + writingJson(world, issue.author, issue.body) +
                  alike("assignee milestone active_lock_reason", nullptr) +
                  Object{{"number", issue.number},
                         {"title", issue.title},
                         {"state", issue.open ? "open" : "closed"},
                         {"closed_at", issue.open ? Json() : Json(formatTimestamp(currentTime()))},
                         {"locked", issue.locked},
                         {"labels", labels},
                         {"assignees", Array()},
                         {"comments", 0}};
  if (issue.pull) object["pull_request"] = alike("url html_url diff_url patch_url", page);
  return object;
}

Object pullJson(const World& world, const Issue& issue) {
  const Pull& pull = *issue.pull;
  const Repository& repository = world.repositories.at(issue.repositoryId);
  Repository source = repository;
  if (pull.fromFork) {
    source.id += idOfName(issue.author);
    source.owner = issue.author;
    source.pushedAt = pull.pushedAt;
  }
  const std::string url = fmt::format("{}/pulls/{}", world.apiUrl(repository), issue.number);
  const bool merged = !pull.mergeSha.empty();
  Object object = issueJson(world, issue);
  for (const char* name : {"pull_request", "reactions", "performed_via_github_app"}) {
    object.erase(name);
  }
  return object + links(url, "commits diff issue patch review_comment review_comments statuses") +
         alike("additions changed_files commits deletions review_comments", 1) +
         alike("auto_merge mergeable merged_by", nullptr) +
         alike("draft maintainer_can_modify", false) +
         alike("requested_reviewers requested_teams", Array()) +
         Object{{"url", url},
                {"updated_at", formatTimestamp(pull.pushedAt)},
                {"_links", alike("comments commits html issue review_comment review_comments self "
                                 "statuses",
                                 Object{{"href", url}})},
                {"base", branchEndJson(world, repository, pull.baseBranch, pull.baseSha)},
                {"head", branchEndJson(world, source, pull.headBranch, pull.headSha)},
                {"mergeable_state", "unknown"},
                {"merged", merged},
                {"merged_at", merged ? object.at("closed_at") : Json()},
                {"merge_commit_sha", orNull(pull.mergeSha)}};
}

Object commentJson(const World& world, const Comment& comment) {
  const Repository& repository = world.repositories.at(comment.repositoryId);
  const std::string issues = world.apiUrl(repository) + "/issues";
  return identity(comment.id, fmt::format("{}/comments/{}", issues, comment.id),
                  fmt::format("{}/pull/{}#issuecomment-{}", world.webUrl(repository),
                              comment.number, comment.id)) +
         times(comment.createdAt) + writingJson(world, comment.author, comment.body) +
         Object{{"issue_url", fmt::format("{}/{}", issues, comment.number)}};
}

Object checkJson(const World& world, const CheckRun& check) {
  const Repository& repository = world.repositories.at(check.repositoryId);
  const std::string url = fmt::format("{}/check-runs/{}", world.apiUrl(repository), check.id);
  const Object output{{"title", orNull(check.title)},
                      {"summary", orNull(check.summary)},
                      {"text", orNull(check.text)},
                      {"annotations_count", check.annotations.size()}};
  return identity(check.id, url, fmt::format("{}/runs/{}", world.webUrl(repository), check.id)) +
         Object{{"name", check.name},
                {"head_sha", check.sha},
                {"external_id", check.externalId},
                {"details_url", check.detailsUrl},
                {"status", check.status},
                {"conclusion", orNull(check.conclusion)},
                {"started_at", kLongAgo},
                {"completed_at", check.conclusion.empty() ? Json() : Json(kLongAgo)},
                {"check_suite", Object{{"id", check.id}}},
                {"output", output + links(url, "annotations")},
                {"app", appJson(world)},
                {"pull_requests", Array()}};
}

Object workflowJson(const World& world, const Repository& repository, const std::string& file) {
  return identity(idOfName(file), world.apiUrl(repository), world.webUrl(repository)) +
         links(world.webUrl(repository), "badge") + alike("created_at updated_at", kLongAgo) +
         Object{{"name", file}, {"path", kWorkflowFolder + file}, {"state", "active"}};
}

Object runJson(const World& world, const WorkflowRun& run) {
  const Repository& repository = world.repositories.at(run.repositoryId);
  const std::string path = fmt::format("/actions/runs/{}", run.id);
  const std::string url = world.apiUrl(repository) + path;
  return identity(run.id, url, world.webUrl(repository) + path) + times(run.createdAt) +
         links(url, "artifacts cancel check_suite jobs logs rerun workflow") +
         alike("repository head_repository", repositoryJson(world, repository)) +
         alike("actor triggering_actor", userJson(world, world.botLogin())) +
         alike("run_attempt run_number check_suite_id", 1) +
         alike("name display_title", run.title) +
         Object{{"event", run.event},
                {"status", run.status},
                {"conclusion", orNull(run.conclusion)},
                {"path", kWorkflowFolder + run.file},
                {"workflow_id", idOfName(run.file)},
                {"head_branch", repository.defaultBranch},
                {"head_sha", run.sha},
                {"head_commit", pushedCommitJson(world, world.commits.at(run.sha))},
                {"run_started_at", formatTimestamp(run.createdAt)},
                {"check_suite_node_id", "N_suite"},
                {"previous_attempt_url", nullptr},
                {"pull_requests", Array()}};
}

Object deliveryJson(const Delivery& delivery) {
  const int status = delivery.status.value_or(0);
  const json::Document payload(delivery.payload);
  const auto idOf = [&](const char* name) {
    return payload[name] ? Json(payload[name]["id"].integer()) : Json();
  };
  return {{"id", delivery.id},
          {"guid", delivery.guid},
          {"delivered_at", preciseTimestamp(delivery.time)},
          {"redelivery", delivery.redelivery},
          {"duration", 0},
          {"status", status == 0         ? "failed to connect to host"
                     : status / 100 == 2 ? "OK"
                                         : fmt::format("Invalid HTTP Response: {}", status)},
          {"status_code", status},
          {"event", delivery.event},
          {"action", orNull(delivery.action)},
          {"installation_id", idOf("installation")},
          {"repository_id", idOf("repository")}};
}

}  // namespace benchwarmer::fake
