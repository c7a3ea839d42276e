#include "storage/runs/repository_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

const std::string kSelectCommits =
    "SELECT sha, parent, committed_at, title, pull_request, author FROM commits WHERE repository = "
    "? ";

std::vector<std::string> namesIn(const std::string& list) {
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ' ')) {
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

std::string listOfNames(const std::vector<std::string>& names) {
  return fmt::format("{}", fmt::join(names, " "));
}

std::optional<Repository> firstRepository(std::vector<Repository> found) {
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

CommitFacts toCommit(const SqlRow& row) {
  return {row.text(0), row.text(1), row.integer(2), row.text(3), static_cast<int>(row.integer(4)),
          row.text(5)};
}

// Keys are random because notes keep them: a rebuilt index must not give one to another repository.
int64_t newRepositoryKey() {
  return std::stoll(randomToken(6), nullptr, 16) + 1;
}

}  // namespace

template <typename... Arguments>
std::vector<Repository> RepositoryTable::select(std::string_view condition,
                                                const Arguments&... arguments) {
  // First, since a key leaves the set once its row has been written.
  std::unique_lock lock(concealedMutex_);
  const std::set<int64_t> concealed = concealed_;
  lock.unlock();
  std::vector<Repository> found;
  for (const SqlRow& row : index_.query(
           fmt::format("SELECT owner, name, github_id, visibility, installed, key, revision, gone,"
                       " id_scope, former_names FROM repositories WHERE {}",
                       condition),
           arguments...)) {
    const int64_t key = row.integer(5);
    const Visibility visibility = concealed.contains(key) ? Visibility::knownPrivate
                                                          : static_cast<Visibility>(row.integer(3));
    found.push_back({{row.text(0), row.text(1), row.integer(2), visibility, row.integer(4) != 0},
                     key,
                     row.integer(6),
                     row.integer(7) != 0,
                     namesIn(row.text(8)),
                     namesIn(row.text(9))});
  }
  return found;
}

std::optional<Repository> RepositoryTable::byName(std::string_view owner, std::string_view name) {
  return firstRepository(
      select("owner = ? AND name = ? AND NOT gone ORDER BY revision DESC", owner, name));
}

std::vector<Repository> RepositoryTable::byFormerName(std::string_view owner,
                                                      std::string_view name) {
  if (!isOwnerName(owner) || !isRepositoryName(name)) return {};
  return select(
      "former_names != '' AND instr(' ' || former_names || ' ', ?) AND NOT gone"
      " ORDER BY revision DESC",
      toLower(fmt::format(" {}/{} ", owner, name)));
}

std::vector<Repository> RepositoryTable::withRuns() {
  return select(
      "NOT gone AND EXISTS (SELECT 1 FROM runs WHERE repository = key) ORDER BY owner, name");
}

std::vector<Repository> RepositoryTable::byId(int64_t githubId) {
  if (githubId == 0) return {};
  return select("github_id = ? ORDER BY revision DESC", githubId);
}

std::vector<Repository> RepositoryTable::all() {
  return select("1");
}

std::optional<Repository> RepositoryTable::byKey(int64_t key) {
  return firstRepository(select("key = ?", key));
}

std::optional<Repository> RepositoryTable::withStaleNotes() {
  return firstRepository(select("noted_revision < revision LIMIT 1"));
}

void RepositoryTable::conceal(int64_t key) {
  const std::lock_guard lock(concealedMutex_);
  concealed_.insert(key);
}

bool RepositoryTable::hasConcealed() {
  const std::lock_guard lock(concealedMutex_);
  return !concealed_.empty();
}

void RepositoryTable::saveConcealed() {
  std::unique_lock lock(concealedMutex_);
  while (!concealed_.empty()) {
    const int64_t key = *concealed_.begin();
    lock.unlock();
    if (const auto repository = byKey(key)) revise(*repository);
    lock.lock();
    concealed_.erase(key);
  }
}

Repository RepositoryTable::revise(Repository repository) {
  if (repository.key == 0) repository.key = newRepositoryKey();
  repository.revision = std::max(repository.revision + 1, currentTime());
  restore(repository);
  return repository;
}

void RepositoryTable::restore(const Repository& repository) {
  index_.execute(
      "INSERT INTO repositories"
      " (key, owner, name, github_id, visibility, installed, revision, gone, id_scope, "
      "former_names)"
      " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE SET"
      " owner = ?2, name = ?3,"
      " github_id = ?4, visibility = ?5, installed = ?6, revision = ?7, gone = ?8,"
      " id_scope = ?9, former_names = ?10 WHERE revision < ?7",
      repository.key, repository.owner, repository.name, repository.githubId, repository.visibility,
      repository.installed, repository.revision, repository.gone, listOfNames(repository.idScope),
      listOfNames(repository.formerNames));
}

Repository RepositoryTable::ensure(std::string_view owner, std::string_view name) {
  if (auto known = byName(owner, name)) return *known;
  Repository made{{std::string(owner), std::string(name)}, newRepositoryKey()};
  restore(made);
  return made;
}

void RepositoryTable::markNoted(const Repository& repository) {
  index_.execute("UPDATE repositories SET noted_revision = ? WHERE key = ?", repository.revision,
                 repository.key);
}

void RepositoryTable::erase(const Repository& repository) {
  index_.execute("DELETE FROM repositories WHERE key = ?", repository.key);
}

CommitFacts RepositoryTable::commit(int64_t key, std::string_view sha) {
  const auto row = index_.queryOne(kSelectCommits + "AND sha = ?", key, toLower(sha));
  return row ? toCommit(*row) : CommitFacts{toLower(sha)};
}

std::vector<CommitFacts> RepositoryTable::commits(int64_t key) {
  std::vector<CommitFacts> found;
  for (const SqlRow& row : index_.query(kSelectCommits, key)) found.push_back(toCommit(row));
  return found;
}

bool RepositoryTable::describe(int64_t key, const CommitFacts& facts) {
  const CommitFacts known = commit(key, facts.sha);
  const CommitFacts merged = overlay(known, facts);
  if (merged == known) return false;
  index_.execute(
      "INSERT OR REPLACE INTO commits"
      " (repository, sha, parent, committed_at, title, pull_request, author)"
      " VALUES (?, ?, ?, ?, ?, ?, ?)",
      key, merged.sha, merged.parent, merged.committedAt, merged.title, merged.pullRequest,
      merged.author);
  return true;
}

}  // namespace benchwarmer
