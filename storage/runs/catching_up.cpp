// Brings archives that are in the tree, but not in the index, into the index.
#include "analysis/support/text.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/runs/store_state.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

// Reads only notes, which is quick, and settles whose each archive is and who may see it.
void RunStore::State::findPending() {
  std::vector<fs::path> unknown;
  for (const fs::path& relative : listArchives(root)) {
    if (!runs.contains(root / relative)) unknown.push_back(root / relative);
  }
  const std::lock_guard guard(writing);
  std::list<Pending> found;
  for (const fs::path& archive : unknown) {
    try {
      if (!runs.contains(archive)) found.push_back({archive, readNote(archive)});
    } catch (const std::exception& error) {
      if (onSkipped) onSkipped(archive, error.what());
    }
  }
  index->transaction([&] {
    for (const Pending& entry : found) {
      if (entry.note.repository.key != 0) repositories.restore(entry.note.repository);
    }
    for (Pending& entry : found) {
      Repository& repository = entry.note.repository;
      if (repository.key == 0) repository = repositories.ensure(repository.owner, repository.name);
    }
  });
  found.sort([](const Pending& left, const Pending& right) {
    return std::tie(left.note.uploadedAt, left.archive) <
           std::tie(right.note.uploadedAt, right.archive);
  });
  pending = std::move(found);
  anyPending = !pending.empty();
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
    artifact = readArtifact(archive);
  } catch (const std::exception& error) {
    cause = error.what();
  }
  const std::lock_guard guard(writing);
  const auto entry = std::find_if(pending.begin(), pending.end(),
                                  [&](const Pending& other) { return other.archive == archive; });
  if (entry == pending.end()) return false;
  if (artifact) {
    const int64_t key = entry->note.repository.key;
    artifact->run.commit = entry->note.commit.sha;
    insert(archive, entry->note, *artifact);
    if (entry->note.repository.revision != 0 && !fs::exists(noteFile(archive))) {
      refreshNote(archive, key);
    }
  } else if (onSkipped) {
    onSkipped(archive, cause);
  }
  pending.erase(entry);
  anyPending = !pending.empty();
  return artifact.has_value();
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
  const size_t indexed = state_->indexPending([](const State::Pending&) { return true; }, stop);
  if (stop.stop_requested()) return indexed;
  state_->index->execute("INSERT OR IGNORE INTO caught_up VALUES (1)");
  state_->refreshStaleNotes();
  return indexed;
}

bool RunStore::isCatchingUp() const {
  return state_->anyPending;
}

}  // namespace benchwarmer
