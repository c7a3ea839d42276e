#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "tests/fake_github/fake_github.hpp"
#include "tests/fake_github/turn.hpp"
#include "tests/support/programs.hpp"

// What people do on GitHub, and the webhooks that follow.
namespace benchwarmer::fake {
namespace {

void announceInstalled(World& world, const Installation& installation, const std::string& action) {
  Array covered;
  for (const auto& [id, repository] : world.repositories) {
    if (repository.owner == installation.owner && repository.selected) {
      covered.emplace_back(briefJson(repository));
    }
  }
  world.announceInstallation("installation", installation,
                             {{"action", action}, {"repositories", covered}});
}

void announceSelection(World& world, const Repository& repository, bool added) {
  if (!world.installations.contains(repository.owner)) return;
  Object fields = alike("repositories_added repositories_removed", Array()) +
                  Object{{"action", added ? "added" : "removed"},
                         {"repository_selection", "selected"},
                         {"requester", nullptr}};
  fields[added ? "repositories_added" : "repositories_removed"] =
      Array{Json(briefJson(repository))};
  world.announceInstallation("installation_repositories", world.installations.at(repository.owner),
                             fields);
}

// An empty SHA means that the ref did not, or does not, exist.
void announcePush(World& world, Repository& repository, const std::string& ref,
                  const std::string& before, const std::string& after) {
  const auto orZeros = [](const std::string& sha) {
    return sha.empty() ? std::string(40, '0') : sha;
  };
  Array commits;
  for (const std::string& sha : world.commitsBetween(before, after)) {
    commits.emplace_back(pushedCommitJson(world, world.commits.at(sha)));
  }
  repository.pushedAt = currentTime();
  // In this one event, these times are numbers.
  const Object numeric =
      repositoryJson(world, repository) + alike("created_at pushed_at", repository.pushedAt);
  world.announce("push", repository, "maintainer",
                 {{"ref", ref},
                  {"before", orZeros(before)},
                  {"after", orZeros(after)},
                  {"created", before.empty()},
                  {"deleted", after.empty()},
                  {"forced", !after.empty() && !world.commitsBetween(after, before).empty()},
                  {"base_ref", nullptr},
                  {"compare", world.webUrl(repository)},
                  {"commits", commits},
                  {"head_commit",
                   after.empty() ? Json() : Json(pushedCommitJson(world, world.commits.at(after)))},
                  {"pusher", Object{{"name", "maintainer"}}},
                  {"repository", numeric}});
}

void announcePull(World& world, const Issue& issue, const std::string& action,
                  const Object& more = {}) {
  world.announce("pull_request", world.repositories.at(issue.repositoryId), issue.author,
                 more + Object{{"action", action},
                               {"number", issue.number},
                               {"pull_request", pullJson(world, issue)}});
}

void movePull(World& world, Issue& issue, const std::string& sha) {
  const std::string before = std::exchange(issue.pull->headSha, sha);
  issue.pull->pushedAt = currentTime();
  announcePull(world, issue, "synchronize", {{"before", before}, {"after", sha}});
}

std::string moveBranch(World& world, Repository& repository, const std::string& branch,
                       const std::string& sha) {
  const std::string before = std::exchange(repository.branches[branch], sha);
  announcePush(world, repository, "refs/heads/" + branch, before, sha);
  for (Issue& issue : world.issues) {
    if (issue.repositoryId == repository.id && issue.open && issue.pull && !issue.pull->fromFork &&
        issue.pull->headBranch == branch) {
      movePull(world, issue, sha);
    }
  }
  return sha;
}

void importCommit(World& world, const fs::path& directory, const std::string& sha) {
  if (world.commits.contains(sha)) return;
  const auto show = [&](const std::string& format) {
    return testing::git(directory, {"show", "--no-patch", "--format=" + format, sha});
  };
  Commit commit{.sha = sha,
                .message = show("%B"),
                .time = std::stoll(show("%ct")),
                .gitDirectory = directory};
  const std::string parents = show("%P");
  for (const std::string_view parent : split(parents, ' ')) {
    if (!parent.empty()) importCommit(world, directory, commit.parents.emplace_back(parent));
  }
  const std::string paths = testing::git(directory, {"ls-tree", "-r", "--name-only", sha});
  for (const std::string_view path : splitLines(paths)) {
    commit.files[std::string(path)] =
        runProcess({{"git", "show", fmt::format("{}:{}", sha, path)}, directory}).out;
  }
  world.commits[sha] = commit;
}

void setFullName(Repository& repository, const std::string& fullName) {
  const auto parts = split(fullName, '/');
  repository.owner = parts.at(0);
  repository.name = parts.at(1);
}

void announceCheck(World& world, int64_t checkId, const std::string& user, const Object& fields) {
  for (const CheckRun& check : world.checks) {
    if (check.id != checkId) continue;
    return world.announce("check_run", world.repositories.at(check.repositoryId), user,
                          fields + Object{{"check_run", checkJson(world, check)}});
  }
  throw std::out_of_range("the fake GitHub has no such check run");
}

}  // namespace

int64_t FakeGitHub::install(const std::string& owner) {
  const Turn world(*world_);
  const Installation& installation = world->installations[owner] = {world->newId(), owner};
  announceInstalled(*world, installation, "created");
  return installation.id;
}

void FakeGitHub::uninstall(const std::string& owner) {
  const Turn world(*world_);
  announceInstalled(*world, world->installations.at(owner), "deleted");
  world->installations.erase(owner);
}

void FakeGitHub::suspend(const std::string& owner, bool suspended) {
  const Turn world(*world_);
  Installation& installation = world->installations.at(owner);
  installation.suspended = suspended;
  world->announceInstallation("installation", installation,
                              {{"action", suspended ? "suspend" : "unsuspend"}});
}

void FakeGitHub::select(const std::string& repository, bool selected) {
  const Turn world(*world_);
  world->repository(repository).selected = selected;
  announceSelection(*world, world->repository(repository), selected);
}

int64_t FakeGitHub::createRepository(const std::string& repository, const Files& files,
                                     bool isPrivate) {
  const Turn world(*world_);
  const int64_t id = world->newId();
  Repository& created =
      world->repositories[id] = {.id = id, .isPrivate = isPrivate, .pushedAt = currentTime()};
  setFullName(created, repository);
  if (!files.empty()) created.branches["main"] = world->addCommit("", files, "Start");
  announceSelection(*world, created, true);
  return id;
}

void FakeGitHub::rename(const std::string& repository, const std::string& newFullName) {
  const Turn world(*world_);
  Repository& moved = world->repository(repository);
  const Repository before = moved;
  moved.formerNames.push_back(before.fullName());
  setFullName(moved, newFullName);
  const auto from = [](const char* field, const Json& value) {
    return Object{{field, Object{{"from", value}}}};
  };
  if (moved.owner == before.owner) {
    world->announce(
        "repository", moved, "admin",
        {{"action", "renamed"}, {"changes", Object{{"repository", from("name", before.name)}}}});
  } else {
    world->announce("repository", moved, "admin",
                    {{"action", "transferred"},
                     {"changes", from("owner", Object{{"user", userJson(*world, before.owner)}})}});
  }
}

void FakeGitHub::setPrivate(const std::string& repository, bool isPrivate) {
  const Turn world(*world_);
  world->repository(repository).isPrivate = isPrivate;
  world->announce("repository", world->repository(repository), "admin",
                  {{"action", isPrivate ? "privatized" : "publicized"}});
}

void FakeGitHub::setArchived(const std::string& repository, bool archived) {
  const Turn world(*world_);
  world->repository(repository).archived = archived;
  world->announce("repository", world->repository(repository), "admin",
                  {{"action", archived ? "archived" : "unarchived"}});
}

void FakeGitHub::deleteRepository(const std::string& repository) {
  const Turn world(*world_);
  const Repository deleted = world->repository(repository);
  world->announce("repository", deleted, "admin", {{"action", "deleted"}});
  world->repositories.erase(deleted.id);
}

std::string FakeGitHub::push(const std::string& repository, const Files& changes,
                             const std::string& branch, const std::string& message) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  const std::string parent =
      world->resolve(target, target.branches.contains(branch) ? branch : "HEAD");
  return moveBranch(*world, target, branch, world->addCommit(parent, changes, message));
}

std::string FakeGitHub::pushFromGit(const std::string& repository, const fs::path& directory,
                                    const std::string& branch) {
  const Turn world(*world_);
  const std::string sha = testing::git(directory, {"rev-parse", branch});
  importCommit(*world, directory, sha);
  return moveBranch(*world, world->repository(repository), branch, sha);
}

void FakeGitHub::pushTag(const std::string& repository, const std::string& tag) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  target.tags[tag] = world->resolve(target, "HEAD");
  announcePush(*world, target, "refs/tags/" + tag, "", target.tags[tag]);
}

void FakeGitHub::deleteBranch(const std::string& repository, const std::string& branch) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  const std::string before = target.branches.at(branch);
  target.branches.erase(branch);
  announcePush(*world, target, "refs/heads/" + branch, before, "");
}

std::string FakeGitHub::tip(const std::string& repository, const std::string& branch) const {
  return Turn(*world_)->repository(repository).branches.at(branch);
}

int FakeGitHub::openPull(const std::string& repository, const PullOptions& options) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  Pull pull{.baseBranch = options.base.empty() ? target.defaultBranch : options.base,
            .headBranch = options.branch,
            .fromFork = options.fromFork,
            .pushedAt = currentTime()};
  pull.baseSha = target.branches.at(pull.baseBranch);
  Issue& issue = world->addIssue(target, options.author, options.title);
  if (options.branch.empty()) {
    pull.headBranch = fmt::format("pr-{}", issue.number);
    pull.headSha = world->addCommit(pull.baseSha, options.changes, options.title);
    if (!pull.fromFork) moveBranch(*world, target, pull.headBranch, pull.headSha);
  } else {
    pull.headSha = target.branches.at(options.branch);
  }
  issue.pull = pull;
  announcePull(*world, issue, "opened");
  return issue.number;
}

std::string FakeGitHub::pushToPull(const std::string& repository, int number,
                                   const Files& changes) {
  const Turn world(*world_);
  Issue& issue = world->issue(repository, number);
  std::string sha = world->addCommit(issue.pull.value().headSha, changes, "Change");
  if (issue.pull->fromFork) {
    movePull(*world, issue, sha);
  } else {
    moveBranch(*world, world->repository(repository), issue.pull->headBranch, sha);
  }
  return sha;
}

std::string FakeGitHub::head(const std::string& repository, int number) const {
  return Turn(*world_)->issue(repository, number).pull.value().headSha;
}

void FakeGitHub::closePull(const std::string& repository, int number) {
  const Turn world(*world_);
  Issue& issue = world->issue(repository, number);
  issue.open = false;
  announcePull(*world, issue, "closed");
}

std::string FakeGitHub::mergePull(const std::string& repository, int number) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  Issue& issue = world->issue(repository, number);
  Pull& pull = issue.pull.value();
  const std::string base = target.branches.at(pull.baseBranch);
  Files changes = world->changedFiles(world->mergeBase(base, pull.headSha), pull.headSha);
  for (auto& [path, content] : changes) {
    content = lookUp(world->commits.at(pull.headSha).files, path);
  }
  pull.mergeSha = world->addCommit(base, changes, fmt::format("{} (#{})", issue.title, number));
  issue.open = false;
  announcePull(*world, issue, "closed");
  return moveBranch(*world, target, pull.baseBranch, pull.mergeSha);
}

int FakeGitHub::openIssue(const std::string& repository, const std::string& author,
                          const std::string& title) {
  const Turn world(*world_);
  return world->addIssue(world->repository(repository), author, title).number;
}

int64_t FakeGitHub::comment(const std::string& repository, int number, const std::string& author,
                            const std::string& body) {
  const Turn world(*world_);
  return world->addComment(world->issue(repository, number), author, body).id;
}

void FakeGitHub::rerunCheck(int64_t checkId, const std::string& user) {
  announceCheck(*Turn(*world_), checkId, user, {{"action", "rerequested"}});
}

void FakeGitHub::pressCheckButton(int64_t checkId, const std::string& identifier) {
  announceCheck(
      *Turn(*world_), checkId, "maintainer",
      {{"action", "requested_action"}, {"requested_action", Object{{"identifier", identifier}}}});
}

}  // namespace benchwarmer::fake
