// Follows a repository through renames, transfers, deletion and changes of visibility. A change
// takes effect in the index at once, and is then copied to the note beside each archive.
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "storage/runs/store_state.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

bool sameName(const RepositoryFacts& left, const RepositoryFacts& right) {
  return toLower(left.fullName()) == toLower(right.fullName());
}

bool alreadySays(const Repository& known, const RepositoryFacts& facts) {
  return !known.gone && static_cast<const RepositoryFacts&>(known) == facts;
}

}  // namespace

Repository RunStore::State::applyFacts(RepositoryFacts facts) {
  const auto named = repositories.byName(facts.owner, facts.name);
  const bool adopts = named && named->githubId == 0;
  Repository repository =
      repositories.byId(facts.githubId).value_or(adopts ? *named : Repository{});
  // To lose sight of a private repository is not to learn that it has opened.
  if (facts.visibility == Visibility::unknown &&
      repository.visibility == Visibility::knownPrivate) {
    facts.visibility = Visibility::knownPrivate;
  }
  const bool displaces = named && named->key != repository.key;
  if (!displaces && alreadySays(repository, facts)) return repository;

  index->transaction([&] {
    if (displaces && !adopts) {
      Repository displaced = *named;
      displaced.gone = true;
      repositories.revise(displaced);
    }
    repository = repositories.revise({facts, repository.key, repository.revision});
  });
  if (displaces && adopts) absorb(*named, repository);
  return repository;
}

// An upload may have been on its way for hours, so it never overrules the App, except to hide.
Repository RunStore::State::repositoryFor(const Upload& upload) {
  RepositoryFacts stated = upload.repository;
  auto known = repositories.byId(stated.githubId);
  if (known && upload.speaksFor && !upload.speaksFor(*known)) {
    stated.githubId = 0;
    known.reset();
  }
  const auto named = repositories.byName(stated.owner, stated.name);
  if (known && known->gone && sameName(*known, stated)) return *known;
  if (!known && stated.githubId == 0) known = repositories.ensure(stated.owner, stated.name);
  if (!stated.installed && named && named->installed && !(known && known->installed)) known = named;
  if (!known) return applyFacts(stated);
  if (known->gone && known->installed) return *known;

  RepositoryFacts facts = *known;
  if (!known->installed && !sameName(*known, stated)) {
    facts.owner = stated.owner;
    facts.name = stated.name;
  }
  if (stated.visibility == Visibility::knownPrivate ||
      (stated.visibility == Visibility::knownPublic && !known->installed)) {
    facts.visibility = stated.visibility;
  }
  return applyFacts(facts);
}

// The heir reads the archives anew, as pending ones.
void RunStore::State::absorb(const Repository& nameless, const Repository& heir) {
  std::list<Pending> inherited;
  for (const fs::path& archive : archivesOf(nameless.key)) {
    if (!fs::exists(archive)) continue;
    refreshNote(archive, heir.key);
    inherited.push_front({archive, readNote(archive), true});
  }
  repositories.erase(nameless);
  pending.remove_if(
      [&](const Pending& entry) { return entry.note.repository.key == nameless.key; });
  pending.splice(pending.end(), inherited);
  anyPending = !pending.empty();
}

std::vector<fs::path> RunStore::State::archivesOf(int64_t key) {
  const std::lock_guard guard(writing);
  std::vector<fs::path> archives;
  for (const StoredRun& run : runs.recent(key)) archives.push_back(run.archive);
  for (const Pending& entry : pending) {
    if (entry.note.repository.key == key) archives.push_back(entry.archive);
  }
  return archives;
}

void RunStore::State::refreshNote(const fs::path& archive, int64_t key) {
  const std::lock_guard guard(writing);
  const auto repository = repositories.byKey(key);
  if (!repository || !fs::exists(archive)) return;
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

void RunStore::State::refreshStaleNotes() {
  while (const auto repository = repositories.withStaleNotes()) {
    for (const fs::path& archive : archivesOf(repository->key)) {
      refreshNote(archive, repository->key);
    }
    repositories.markNoted(*repository);
  }
}

// The slow part of a change, for after `writing` is released.
void RunStore::State::settleChange() {
  refreshStaleNotes();
  indexPending([](const Pending& entry) { return entry.inherited; });
}

Repository RunStore::updateRepository(const RepositoryFacts& facts) {
  requireRepositoryName(facts.owner, facts.name);
  auto repository = state_->repositories.byId(facts.githubId);
  if (!repository || !alreadySays(*repository, facts)) {
    const std::lock_guard guard(state_->writing);
    repository = state_->applyFacts(facts);
  }
  state_->settleChange();
  return *repository;
}

void RunStore::removeRepository(int64_t githubId) {
  {
    const std::lock_guard guard(state_->writing);
    auto repository = state_->repositories.byId(githubId);
    if (!repository) return;
    repository->gone = true;
    state_->repositories.revise(*repository);
  }
  state_->refreshStaleNotes();
}

void RunStore::describeCommits(const Repository& repository,
                               const std::vector<CommitFacts>& commits) {
  const std::lock_guard guard(state_->writing);
  if (!state_->repositories.byKey(repository.key)) return;
  state_->index->transaction([&] {
    for (const CommitFacts& commit : commits) {
      if (!state_->repositories.describe(repository.key, commit)) continue;
      for (const StoredRun& run : state_->runs.ofCommit(repository.key, commit.sha)) {
        state_->refreshNote(run.archive, repository.key);
      }
    }
  });
  ++state_->slotOf(repository.key).historyStamp;
}

}  // namespace benchwarmer
