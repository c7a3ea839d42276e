#include <algorithm>

#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/world.hpp"

namespace benchwarmer::fake {
namespace {

void collectAncestry(const World& world, const std::string& sha, std::set<std::string>& seen,
                     std::vector<std::string>& parentsFirst) {
  if (sha.empty() || !seen.insert(sha).second) return;
  for (const std::string& parent : world.commits.at(sha).parents) {
    collectAncestry(world, parent, seen, parentsFirst);
  }
  parentsFirst.push_back(sha);
}

}  // namespace

std::string World::addCommit(const std::string& parent, const Files& changes,
                             const std::string& message) {
  Commit commit{.sha = sha256(std::to_string(newId())).substr(0, 40),
                .message = message,
                .time = currentTime()};
  if (!parent.empty()) {
    commit.parents = {parent};
    commit.files = commits.at(parent).files;
  }
  for (const auto& [path, content] : changes) {
    commit.files[path] = content;
    if (content.empty()) commit.files.erase(path);
  }
  commits[commit.sha] = commit;
  return commit.sha;
}

std::string World::resolve(const Repository& repository, std::string_view ref) const {
  consumePrefix(ref, "refs/");
  if (!consumePrefix(ref, "heads/")) consumePrefix(ref, "tags/");
  const std::string name =
      ref.empty() || ref == "HEAD" ? repository.defaultBranch : std::string(ref);
  if (repository.branches.contains(name)) return repository.branches.at(name);
  if (repository.tags.contains(name)) return repository.tags.at(name);
  const std::string prefix = toLower(name);
  const auto found = commits.lower_bound(prefix);
  const bool matches =
      prefix.size() >= 7 && found != commits.end() && found->first.starts_with(prefix);
  return matches ? found->first : "";
}

std::string World::firstParent(const Commit& commit) const {
  return commit.parents.empty() ? "" : commit.parents.front();
}

std::vector<std::string> World::commitsBetween(const std::string& base,
                                               const std::string& head) const {
  std::set<std::string> seen;
  std::vector<std::string> found;
  collectAncestry(*this, base, seen, found);
  found.clear();
  collectAncestry(*this, head, seen, found);
  return found;
}

std::string World::mergeBase(const std::string& one, const std::string& other) const {
  const auto ours = commitsBetween("", one);
  const auto theirs = commitsBetween("", other);
  const auto shared = std::find_first_of(ours.rbegin(), ours.rend(), theirs.begin(), theirs.end());
  return shared == ours.rend() ? "" : *shared;
}

Strings World::changedFiles(const std::string& base, const std::string& head) const {
  const Files before = base.empty() ? Files() : commits.at(base).files;
  const Files& after = commits.at(head).files;
  Strings changes;
  for (const auto& [path, content] : before) {
    if (!after.contains(path)) changes[path] = "removed";
  }
  for (const auto& [path, content] : after) {
    if (!before.contains(path)) {
      changes[path] = "added";
    } else if (before.at(path) != content) {
      changes[path] = "modified";
    }
  }
  return changes;
}

}  // namespace benchwarmer::fake
