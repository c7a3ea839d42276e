// Brings archives that are in the tree, but not in the index, into the index.
#include <algorithm>
#include <chrono>
#include <set>

#include "analysis/support/text.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/runs/index_schema.hpp"
#include "storage/runs/module_codec.hpp"
#include "storage/runs/store_state.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

// Settles whose each archive is, and who may see it.
void RunStore::State::claimPending(std::list<Pending>& found) {
  for (const Pending& entry : found) {
    if (entry.note.repository.key != 0) repositories.restore(entry.note.repository);
  }
  std::set<std::pair<int64_t, std::string>> folders;
  for (Pending& entry : found) {
    Repository& repository = entry.note.repository;
    if (repository.key == 0) repository = repositories.ensure(repository.owner, repository.name);
    folders.emplace(repository.key,
                    entry.archive.parent_path().parent_path().lexically_relative(root));
  }
  // Earlier notes list no former names, but archives lie under the name that they were sent to.
  for (const auto& [key, fullName] : folders) {
    auto repository = repositories.byKey(key);
    if (repository && addFormerName(*repository, fullName)) repositories.revise(*repository);
  }
}

// Reads only notes, which is quick.
void RunStore::State::findPending() {
  std::vector<fs::path> unknown;
  for (const fs::path& relative : listArchives(root)) {
    if (!runs.contains(root / relative)) unknown.push_back(root / relative);
  }
  const std::lock_guard guard(writing);
  std::list<Pending> found;
  for (const fs::path& archive : unknown) {
    if (runs.contains(archive)) continue;
    try {
      RunNote note = readNote(archive);
      if (note.isThinned() || fs::exists(archive)) found.push_back({archive, std::move(note)});
    } catch (const std::exception& error) {
      if (onSkipped) onSkipped(archive, error.what());
    }
  }
  if (!found.empty()) index->transaction([&] { claimPending(found); });
  found.sort();
  pending = std::move(found);
  if (!pending.empty()) comparingAll = true;
  anyPending = !pending.empty();
}

void RunStore::State::noteCodecVersion() {
  index->execute("INSERT INTO module_codec (version) VALUES (?)", moduleCodecVersion());
}

// Notes lack what GitHub said of commits and repositories that have no run, so whatever can still
// be read of that is carried over.
void RunStore::State::rebuildIndex() {
  const std::lock_guard guard(writing);
  std::vector<Repository> known;
  std::map<int64_t, std::vector<CommitFacts>> commits;
  try {
    known = repositories.all();
    for (const Repository& one : known) commits[one.key] = repositories.commits(one.key);
  } catch (const DamagedDatabase&) {
    // The notes alone are enough.
  }
  index->beginAnew(kIndexMigrations, [&] {
    noteCodecVersion();
    // Caches know runs by their ids, so none may come again.
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    index->execute("INSERT INTO sqlite_sequence (name, seq) VALUES ('runs', ?)",
                   std::chrono::floor<std::chrono::microseconds>(now).count());
    for (const Repository& repository : known) repositories.restore(repository);
    findPending();
    std::set<int64_t> withRuns;
    for (const Pending& entry : pending) withRuns.insert(entry.note.repository.key);
    for (const Repository& repository : known) {
      if (!withRuns.contains(repository.key)) {
        if (!repository.installed) repositories.erase(repository);
        continue;
      }
      for (const CommitFacts& commit : commits[repository.key]) {
        repositories.describe(repository.key, commit);
      }
    }
  });
  for (Slot& slot : slots) ++slot.historyStamp;
}

size_t RunStore::State::indexPending(const std::function<bool(const Pending&)>& wanted,
                                     const std::stop_token& stop) {
  size_t indexed = 0;
  while (anyPending && !stop.stop_requested()) {
    std::unique_lock guard(writing);
    const auto next = std::find_if(pending.begin(), pending.end(), wanted);
    if (next == pending.end()) break;
    const fs::path archive = next->archive;
    guard.unlock();
    indexed += indexOne(archive) ? 1 : 0;
  }
  return indexed;
}

// The archive stays pending while it is read, so that no one else concludes that it is missing.
bool RunStore::State::indexOne(const fs::path& archive) {
  std::optional<Artifact> artifact;
  std::string cause;
  try {
    const std::lock_guard turn(reading);
    if (fs::exists(archive)) artifact = readArtifact(archive);
  } catch (const std::exception& error) {
    cause = error.what();
  }
  const std::lock_guard guard(writing);
  const auto entry = std::ranges::find(pending, archive, &Pending::archive);
  if (entry == pending.end()) return false;
  RunNote& note = entry->note;
  const bool readable = artifact || note.isThinned();
  if (artifact) {
    artifact->run.commit = note.commit.sha;
    note.summary.clear();  // Thinning was interrupted, or the archive has been put back.
  }
  if (readable) {
    insert(archive, note, artifact ? &*artifact : nullptr);
    if (note.repository.revision != 0 && !fs::exists(noteFile(archive))) {
      refreshNote(archive, note.repository.key);
    }
  } else if (onSkipped) {
    onSkipped(archive, cause.empty() ? "it is missing" : cause);
  }
  pending.erase(entry);
  anyPending = !pending.empty();
  return readable;
}

std::vector<StoredRun> RunStore::State::runsOf(const Repository& repository,
                                               std::string_view commit, size_t limit) {
  const std::string sha = toLower(commit);
  indexPending([&](const Pending& entry) {
    return entry.note.repository.key == repository.key && entry.note.commit.sha == sha;
  });
  return runs.ofCommit(repository.key, sha, limit);
}

size_t RunStore::catchUp(const std::stop_token& stop) {
  if (!state_->anyPending) state_->findPending();
  const size_t indexed =
      state_->indexPending([&](const State::Pending&) { return !isIndexDamaged(); }, stop);
  if (stop.stop_requested() || isIndexDamaged()) return indexed;
  state_->index->execute("INSERT OR IGNORE INTO caught_up VALUES (1)");
  state_->saveChanges();
  compareNewCommits(stop);
  return indexed;
}

void RunStore::rebuildIndex() {
  state_->rebuildIndex();
}

bool RunStore::isIndexDamaged() const {
  return state_->index->isDamaged();
}

bool RunStore::isCatchingUp() const {
  return state_->anyPending;
}

}  // namespace benchwarmer
