#include "storage/runs/repository_table.hpp"

#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

const std::string kSelectRepositories =
    "SELECT owner, name, github_id, visibility, installed, key, revision, gone FROM repositories ";
const std::string kSelectCommits =
    "SELECT sha, parent, committed_at, title, pull_request FROM commits WHERE repository = ? ";

std::optional<Repository> toRepository(const std::optional<SqlRow>& row) {
  if (!row) return std::nullopt;
  return Repository{{row->text(0), row->text(1), row->integer(2),
                     static_cast<Visibility>(row->integer(3)), row->integer(4) != 0},
                    row->integer(5),
                    row->integer(6),
                    row->integer(7) != 0};
}

CommitFacts toCommit(const SqlRow& row) {
  return {row.text(0), row.text(1), row.integer(2), row.text(3), static_cast<int>(row.integer(4))};
}

// Keys are random because notes keep them: a rebuilt index must not give one to another repository.
int64_t newRepositoryKey() {
  return std::stoll(randomToken(6), nullptr, 16) + 1;
}

}  // namespace

std::optional<Repository> RepositoryTable::byName(std::string_view owner, std::string_view name) {
  return toRepository(index_.queryOne(
      kSelectRepositories + "WHERE owner = ? AND name = ? AND NOT gone ORDER BY revision DESC",
      owner, name));
}

std::vector<Repository> RepositoryTable::withRuns() {
  std::vector<Repository> repositories;
  for (const SqlRow& row :
       index_.query(kSelectRepositories +
                    "WHERE NOT gone AND EXISTS "
                    "(SELECT 1 FROM runs WHERE repository = key) ORDER BY owner, name")) {
    repositories.push_back(*toRepository(row));
  }
  return repositories;
}

std::optional<Repository> RepositoryTable::byId(int64_t githubId) {
  if (githubId == 0) return std::nullopt;
  return toRepository(index_.queryOne(
      kSelectRepositories + "WHERE github_id = ? ORDER BY revision DESC", githubId));
}

std::optional<Repository> RepositoryTable::byKey(int64_t key) {
  return toRepository(index_.queryOne(kSelectRepositories + "WHERE key = ?", key));
}

std::optional<Repository> RepositoryTable::withStaleNotes() {
  return toRepository(
      index_.queryOne(kSelectRepositories + "WHERE noted_revision < revision LIMIT 1"));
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
      " (key, owner, name, github_id, visibility, installed, revision, gone)"
      " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE SET owner = ?2, name = ?3,"
      " github_id = ?4, visibility = ?5, installed = ?6, revision = ?7, gone = ?8"
      " WHERE revision < ?7",
      repository.key, repository.owner, repository.name, repository.githubId, repository.visibility,
      repository.installed, repository.revision, repository.gone);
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
  index_.execute("INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?)", key, merged.sha,
                 merged.parent, merged.committedAt, merged.title, merged.pullRequest);
  return true;
}

}  // namespace benchwarmer
