#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "tests/fake_github/fake_github.hpp"
#include "tests/fake_github/real_commits.hpp"
#include "tests/fake_github/turn.hpp"
#include "tests/support/programs.hpp"

// What people do in a repository, and the webhooks that follow.
namespace benchwarmer::fake {
namespace {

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
  issue.pull->formerHeadSha = before;
  issue.pull->staleReads = world.headLag;
  announcePull(world, issue, "synchronize", {{"before", before}, {"after", sha}});
}

std::string moveBranch(World& world, Repository& repository, const std::string& branch,
                       const std::string& sha) {
  const std::string before = std::exchange(repository.branches[branch], sha);
  if (branch == repository.defaultBranch &&
      lookUp(world.changedFiles(before, sha), kWorkflowPath) == "added") {
    repository.dispatchesUntilWorkflowIsKnown = world.workflowLag;
  }
  announcePush(world, repository, "refs/heads/" + branch, before, sha);
  for (Issue& issue : world.issues) {
    if (issue.repositoryId == repository.id && issue.open && issue.pull && !issue.pull->fromFork &&
        issue.pull->headBranch == branch) {
      movePull(world, issue, sha);
    }
  }
  return sha;
}

void removeBranch(World& world, Repository& repository, const std::string& branch) {
  const std::string before = repository.branches.at(branch);
  repository.branches.erase(branch);
  announcePush(world, repository, "refs/heads/" + branch, before, "");
}

std::string squashOnto(World& world, const std::string& base, const Issue& issue) {
  const std::string& head = issue.pull.value().headSha;
  Files changes = world.changedFiles(world.mergeBase(base, head), head);
  for (auto& [path, content] : changes) content = lookUp(world.commits.at(head).files, path);
  return world.addCommit(base, changes, fmt::format("{} (#{})", issue.title, issue.number));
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
  importHistory(*world, directory, sha);
  return moveBranch(*world, world->repository(repository), branch, sha);
}

std::string FakeGitHub::pushTreeFromGit(const std::string& repository, const fs::path& directory,
                                        const std::string& revision, const std::string& branch) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  const std::string sha = testing::git(directory, {"rev-parse", revision + "^{commit}"});
  importTree(*world, directory, sha, world->resolve(target, "HEAD"));
  return moveBranch(*world, target, branch, sha);
}

void FakeGitHub::pushTag(const std::string& repository, const std::string& tag) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  target.tags[tag] = world->resolve(target, "HEAD");
  announcePush(*world, target, "refs/tags/" + tag, "", target.tags[tag]);
}

void FakeGitHub::deleteBranch(const std::string& repository, const std::string& branch) {
  const Turn world(*world_);
  removeBranch(*world, world->repository(repository), branch);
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
  pull.mergeSha = squashOnto(*world, target.branches.at(pull.baseBranch), issue);
  issue.open = false;
  announcePull(*world, issue, "closed");
  return moveBranch(*world, target, pull.baseBranch, pull.mergeSha);
}

std::string FakeGitHub::enqueuePull(const std::string& repository, int number) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  const Issue& issue = world->issue(repository, number);
  const std::string& goal = issue.pull.value().baseBranch;
  const std::string base =
      target.branches.at(target.mergeQueue.empty() ? goal : target.mergeQueue.back());
  target.mergeQueue.push_back(fmt::format("gh-readonly-queue/{}/pr-{}-{}", goal, number, base));
  return moveBranch(*world, target, target.mergeQueue.back(), squashOnto(*world, base, issue));
}

void FakeGitHub::dequeuePull(const std::string& repository, bool merged) {
  const Turn world(*world_);
  Repository& target = world->repository(repository);
  const std::string branch = target.mergeQueue.at(0);
  target.mergeQueue.erase(target.mergeQueue.begin());
  if (merged) moveBranch(*world, target, target.defaultBranch, target.branches.at(branch));
  removeBranch(*world, target, branch);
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
