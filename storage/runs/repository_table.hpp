#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "storage/database/database.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer {

// The index's rows on repositories and their commits. Of several that match, the latest revision
// comes first.
class RepositoryTable {
 public:
  explicit RepositoryTable(Database& index) : index_(index) {}

  std::optional<Repository> byName(std::string_view owner, std::string_view name);
  std::vector<Repository> byFormerName(std::string_view owner, std::string_view name);
  std::vector<Repository> withRuns();

  // These also find one that is gone.
  std::vector<Repository> byId(int64_t githubId);
  std::vector<Repository> all();
  std::optional<Repository> byKey(int64_t key);
  std::optional<Repository> withStaleNotes();

  // Gives it a key if it has none, and a new revision.
  Repository revise(Repository repository);
  // Does nothing if the index has that revision or a later one.
  void restore(const Repository& repository);
  // The one of that name, which is made if need be.
  Repository ensure(std::string_view owner, std::string_view name);
  void markNoted(const Repository& repository);
  // With its runs.
  void erase(const Repository& repository);

  // From now on it reads as private, even if that cannot be written: saveConcealed() does so.
  void conceal(int64_t key);
  bool hasConcealed();
  void saveConcealed();

  CommitFacts commit(int64_t key, std::string_view sha);
  std::vector<CommitFacts> commits(int64_t key);
  // Empty fields erase nothing. Says whether anything was new.
  bool describe(int64_t key, const CommitFacts& commit);

 private:
  template <typename... Arguments>
  std::vector<Repository> select(std::string_view condition, const Arguments&... arguments);

  Database& index_;
  std::mutex concealedMutex_;
  std::set<int64_t> concealed_;
};

}  // namespace benchwarmer
