#include "analysis/support/text.hpp"
#include "tests/fake_github/fake_github.hpp"
#include "tests/fake_github/turn.hpp"

// What admins do to accounts, installations and repositories, and the webhooks that follow.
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

void setFullName(Repository& repository, const std::string& fullName) {
  const auto parts = split(fullName, '/');
  repository.owner = parts.at(0);
  repository.name = parts.at(1);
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

void FakeGitHub::renameOwner(const std::string& owner, const std::string& newLogin) {
  const Turn world(*world_);
  const auto follow = [&](std::string& login) { login = login == owner ? newLogin : login; };
  world->firstLogins[newLogin] = owner;
  follow(world->app.owner);
  for (auto& [text, token] : world->tokens) follow(token.owner);
  for (auto& [id, repository] : world->repositories) {
    if (repository.owner == owner) repository.formerNames.push_back(repository.fullName());
    follow(repository.owner);
  }
  world->installations[newLogin] = {world->installations.at(owner).id, newLogin};
  world->installations.erase(owner);
}

void FakeGitHub::renameApp(const std::string& slug) {
  const Turn world(*world_);
  const std::string before = world->botLogin();
  world->app.slug = slug;
  const auto follow = [&](std::string& login) {
    if (login == before) login = world->botLogin();
  };
  for (auto& [text, token] : world->tokens) follow(token.login);
  for (Comment& comment : world->comments) follow(comment.author);
  for (Issue& issue : world->issues) follow(issue.author);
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

}  // namespace benchwarmer::fake
