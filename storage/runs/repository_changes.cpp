// Follows a repository through renames, transfers, deletion and changes of visibility. A change
// takes effect in the index at once, and is then copied to the note beside each archive.
#include "analysis/support/error.hpp"
#include "storage/runs/store_state.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

KnownRepositories RunStore::State::lookUp(const RepositoryFacts& facts) {
  return {repositories.byName(facts.owner, facts.name), repositories.byId(facts.githubId)};
}

Repository RunStore::State::apply(Ruling ruling) {
  if (!ruling.changes) return ruling.repository;
  index->transaction([&] {
    if (ruling.displaced) {
      ruling.displaced->gone = true;
      repositories.revise(*ruling.displaced);
    }
    ruling.repository = repositories.revise(ruling.repository);
  });
  if (ruling.absorbed) absorb(*ruling.absorbed, ruling.repository);
  return ruling.repository;
}

// The heir reads the archives anew, as pending ones.
void RunStore::State::absorb(const Repository& nameless, const Repository& heir) {
  std::list<Pending> inherited;
  for (const fs::path& archive : archivesOf(nameless.key)) {
    if (!isInTree(archive)) continue;
    refreshNote(archive, heir.key);
    inherited.push_back({archive, readNote(archive), true});
  }
  repositories.erase(nameless);
  pending.remove_if(
      [&](const Pending& entry) { return entry.note.repository.key == nameless.key; });
  inherited.sort();
  pending.splice(pending.end(), inherited);
  anyPending = !pending.empty();
}

std::vector<fs::path> RunStore::State::archivesOf(int64_t key) {
  const std::lock_guard guard(writing);
  std::vector<fs::path> archives = runs.archives(key);
  for (const Pending& entry : pending) {
    if (entry.note.repository.key == key) archives.push_back(entry.archive);
  }
  return archives;
}

void RunStore::State::refreshNote(const fs::path& archive, int64_t key) {
  const std::lock_guard guard(writing);
  const auto repository = repositories.byKey(key);
  if (!repository || !isInTree(archive)) return;
  try {
    const RunNote before = readNote(archive);
    RunNote note = before;
    note.repository = *repository;
    note.commit = overlay(note.commit, repositories.commit(key, note.commit.sha));
    const bool current = before.repository.key == key && before.commit == note.commit &&
                         before.repository.revision == repository->revision;
    if (!current) writeNote(archive, note);
  } catch (const InputError& error) {
    if (onSkipped) onSkipped(noteFile(archive), error.what());
  }
}

// The slow part of a change, for after `writing` is released.
void RunStore::State::saveChanges() {
  if (repositories.hasConcealed()) {
    const std::lock_guard guard(writing);
    repositories.saveConcealed();
  }
  while (const auto repository = repositories.withStaleNotes()) {
    for (const fs::path& archive : archivesOf(repository->key)) {
      refreshNote(archive, repository->key);
    }
    repositories.markNoted(*repository);
  }
  indexPending([](const Pending& entry) { return entry.inherited; });
}

void RunStore::State::trySavingChanges() {
  try {
    saveChanges();
  } catch (const std::runtime_error&) {
    // The change has taken effect. RunStore::saveChanges() writes the rest, or names the cause.
  }
}

void RunStore::State::conceal(const Repository& repository) {
  if (repository.key == 0 || repository.visibility == Visibility::knownPrivate) return;
  repositories.conceal(repository.key);
  ++concealments;
  trySavingChanges();
}

void RunStore::saveChanges() {
  state_->saveChanges();
}

void RunStore::conceal(int64_t githubId) {
  for (const Repository& repository : state_->repositories.byId(githubId)) {
    state_->conceal(repository);
  }
}

void RunStore::conceal(const Upload& upload) {
  if (upload.repository.visibility != Visibility::knownPrivate) return;
  const Ruling ruling = ruleOnUpload(upload, state_->lookUp(upload.repository));
  if (const auto known = state_->repositories.byKey(ruling.repository.key)) state_->conceal(*known);
  if (ruling.absorbed) state_->conceal(*ruling.absorbed);
}

Repository RunStore::updateRepository(const RepositoryFacts& facts) {
  requireRepositoryName(facts.owner, facts.name);
  Ruling ruling = ruleOnGithub(facts, state_->lookUp(facts));
  if (ruling.changes) {
    const std::lock_guard guard(state_->writing);
    state_->repositories.saveConcealed();
    ruling.repository = state_->apply(ruleOnGithub(facts, state_->lookUp(facts)));
  }
  state_->trySavingChanges();
  return ruling.repository;
}

void RunStore::removeRepository(int64_t githubId) {
  {
    const std::lock_guard guard(state_->writing);
    auto repository = vouchedFor(state_->repositories.byId(githubId));
    if (!repository) return;
    repository->gone = true;
    state_->repositories.revise(*repository);
  }
  state_->trySavingChanges();
}

void RunStore::describeCommits(const Repository& repository,
                               const std::vector<CommitFacts>& commits) {
  const std::lock_guard guard(state_->writing);
  if (!state_->repositories.byKey(repository.key)) return;
  state_->index->transaction([&] {
    for (const CommitFacts& commit : commits) {
      if (!state_->repositories.describe(repository.key, commit)) continue;
      for (const fs::path& archive : state_->runs.archives(repository.key, commit.sha)) {
        state_->refreshNote(archive, repository.key);
      }
    }
  });
  state_->noteHistoryChanged(repository.key);
}

}  // namespace benchwarmer
