#include "storage/runs/run_store.hpp"

#include <algorithm>
#include <chrono>
#include <future>

#include "analysis/model/bounds.hpp"
#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/runs/index_schema.hpp"
#include "storage/runs/module_codec.hpp"
#include "storage/runs/store_state.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

std::unique_ptr<Database> openIndex(const fs::path& file) {
  try {
    return std::make_unique<Database>(file, kIndexMigrations);
  } catch (const DamagedDatabase&) {
    removeDatabase(file);
    return std::make_unique<Database>(file, kIndexMigrations);
  }
}

size_t roughBytesOf(const Artifact& artifact) {
  json::Writer fields;
  writeRunFields(fields.beginObject(), artifact.run, artifact.evidence);
  size_t bytes = 4 * fields.endObject().str().size();
  for (const Module& module : artifact.run.modules) bytes += bounds::bytesInMemory(module);
  return bytes;
}

// Git knows more than the uploader's headers, and the nearer parent.
CommitFacts withWhatGitSaid(const CommitFacts& stated, const CommitDetails& git) {
  return overlay(stated, {.parent = isCommitSha(git.parent) ? git.parent : "",
                          .committedAt = git.committedAt,
                          .title = git.title,
                          .pullRequest = pullRequestInTitle(git.title),
                          .author = git.author});
}

void stampWithNow(RunNote& note) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const auto seconds = std::chrono::floor<std::chrono::seconds>(now);
  note.uploadedAt = seconds.count();
  note.uploadMicrosecond = std::chrono::floor<std::chrono::microseconds>(now - seconds).count();
}

}  // namespace

RunStore::State::State(const fs::path& dataDirectory, OnSkipped onSkipped)
    : root(fs::weakly_canonical(fs::absolute(dataDirectory) / "_").parent_path()),
      onSkipped(std::move(onSkipped)),
      lock(root),
      index(openIndex(indexFile(root))),
      repositories(*index),
      runs(*index, root),
      steps(*index),
      pruned(root) {}

StoredRun RunStore::State::insert(const fs::path& archive, const RunNote& note,
                                  const Artifact* artifact) {
  const int64_t key = note.repository.key;
  ModuleTable::Versions versions;
  if (artifact != nullptr) versions = runs.modules.store(key, artifact->run.modules);
  StoredRun stored;
  index->transaction([&] {
    repositories.describe(
        key, ruleOnCommit(repositories.commit(key, note.commit.sha), note.commit, note.trusted));
    // Where a push held several commits, this keeps their line unbroken.
    const std::string& parent = note.commit.parent;
    if (!parent.empty() && !note.pushedOnto.empty() && parent != note.pushedOnto &&
        repositories.commit(key, parent).parent.empty()) {
      repositories.describe(key, {parent, note.pushedOnto});
    }
    stored = artifact != nullptr ? runs.insert(archive, note, *artifact, versions)
                                 : runs.insertThinned(archive, note);
    if (!note.step.empty()) steps.save(stored.id, readStep(json::Document(note.step).root()));
  });
  if (note.trusted) noteHistoryChanged(key);
  return stored;
}

std::shared_ptr<const Artifact> RunStore::State::remember(const StoredRun& stored,
                                                          Artifact&& artifact) {
  const size_t bytes = roughBytesOf(artifact);
  slotOf(stored.repositoryKey).lastLoadedRun = stored.id;
  auto shared = loaded.insert(stored.id, std::move(artifact), bytes);
  const std::lock_guard guard(inUseMutex);
  if (inUse.size() >= 2 * inUseAtLastSweep) {
    std::erase_if(inUse, [](const auto& entry) { return entry.second.expired(); });
    inUseAtLastSweep = inUse.size();
  }
  inUse[stored.id] = shared;
  return shared;
}

std::shared_ptr<const Artifact> RunStore::State::recall(int64_t runId) {
  if (auto known = loaded.find(runId)) return known;
  const std::lock_guard guard(inUseMutex);
  const auto found = inUse.find(runId);
  return found == inUse.end() ? nullptr : found->second.lock();
}

std::shared_ptr<const Artifact> RunStore::State::load(const StoredRun& run) {
  if (run.thinned) {
    throw InputError("the run of commit " + run.commit + " was thinned: only its totals are kept");
  }
  if (auto known = recall(run.id)) return known;
  const std::lock_guard turn(loading);
  if (auto known = recall(run.id)) return known;
  const int64_t lastId = slotOf(run.repositoryKey).lastLoadedRun;
  const std::shared_ptr<const Artifact> last = recall(lastId);
  std::optional<Artifact> artifact;
  try {
    artifact = runs.load(run, last ? &last->run : nullptr, lastId);
  } catch (const DamagedDatabase&) {
    // The archive answers for the index until that is rebuilt.
  }
  if (!artifact) {
    artifact = readArtifact(soundArchive(run));
    artifact->run.commit = run.commit;
  }
  return remember(run, std::move(*artifact));
}

int RunStore::State::lastNumber(int64_t key, const std::string& sha) {
  int last = std::max(runs.lastNumber(key, sha), pruned.lastNumber(sha));
  for (const Pending& entry : pending) {
    if (entry.note.repository.key != key || entry.note.commit.sha != sha) continue;
    last = std::max(last, archiveNumber(entry.archive));
  }
  return last;
}

RunStore::RunStore(const fs::path& dataDirectory, OnSkipped onSkipped)
    : state_(std::make_unique<State>(dataDirectory, std::move(onSkipped))) {
  try {
    const auto codec = state_->index->queryOne("SELECT version FROM module_codec");
    if (!codec) state_->noteCodecVersion();
    if (codec && codec->text(0) != moduleCodecVersion()) {
      state_->rebuildIndex();
    } else if (!state_->index->queryOne("SELECT 1 FROM caught_up")) {
      state_->findPending();
    }
  } catch (const DamagedDatabase&) {
    state_->rebuildIndex();
  }
}

RunStore::~RunStore() = default;

uint64_t RunStore::changeCount() const {
  return state_->index->writeCount() + state_->concealments;
}

std::optional<Repository> RunStore::findRepository(std::string_view owner, std::string_view name) {
  return state_->repositories.byName(owner, name);
}

std::optional<Repository> RunStore::findRepository(int64_t githubId) {
  auto repository = vouchedFor(state_->repositories.byId(githubId));
  return repository && !repository->gone ? repository : std::nullopt;
}

std::optional<Repository> RunStore::followName(std::string_view owner, std::string_view name,
                                               std::string_view commit) {
  const auto hasCommit = [&](const Repository& repository) {
    return !isCommitSha(commit) || findRun(repository, commit);
  };
  auto holder = findRepository(owner, name);
  if (holder && hasCommit(*holder)) return holder;
  const std::vector<Repository> former = state_->repositories.byFormerName(owner, name);
  if (const auto found = std::ranges::find_if(former, hasCommit); found != former.end()) {
    return *found;
  }
  if (!holder && !former.empty()) holder = former.front();
  return holder;
}

std::vector<Repository> RunStore::repositoriesWithRuns() {
  return state_->repositories.withRuns();
}

std::pair<Repository, StoredRun> RunStore::add(const Upload& upload) {
  const std::string sha = toLower(upload.commit.sha);
  requireRepositoryName(upload.repository.owner, upload.repository.name);
  requireCommitSha(sha);
  conceal(upload);
  std::unique_lock turn(state_->reading);
  auto synced = std::async(std::launch::async, syncToDisk, upload.file);
  Artifact artifact = readArtifact(upload.file);
  const bool trusted = upload.trusted && artifact.run.modulesLeftOut == 0;
  CommitFacts stated{sha, upload.commit.parent, upload.commit.committedAt};
  if (trusted && artifact.run.commit == sha) {
    stated = withWhatGitSaid(stated, artifact.run.commitDetails);
  }
  artifact.run.commit = sha;  // The uploader's word counts, not the archive's.
  synced.get();

  std::unique_lock guard(state_->writing);
  state_->repositories.saveConcealed();
  const Repository repository =
      state_->apply(ruleOnUpload(upload, state_->lookUp(upload.repository)));
  RunNote note{.repository = repository,
               .commit = ruleOnCommit(commitFacts(repository, sha), stated, trusted),
               .pushedOnto = trusted ? toLower(upload.commit.parent) : "",
               .trusted = trusted,
               .archiveBytes = fs::file_size(upload.file)};
  stampWithNow(note);
  const fs::path archive =
      placeArchive(state_->root, upload.file, note, state_->lastNumber(repository.key, sha));
  StoredRun stored;
  try {
    stored = state_->insert(archive, note, &artifact);
  } catch (const std::exception&) {
    removeArchive(archive);
    throw;
  }
  guard.unlock();
  state_->remember(stored, std::move(artifact));
  turn.unlock();
  state_->trySavingChanges();
  return {repository, stored};
}

std::optional<StoredRun> RunStore::findRun(const Repository& repository, std::string_view commit) {
  std::vector<StoredRun> found = state_->runsOf(repository, commit, 1);
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::optional<StoredRun> RunStore::findRun(const Repository& repository, std::string_view commit,
                                           int number) {
  const std::vector<StoredRun> runs = runsOf(repository, commit);
  const auto found = std::ranges::find(runs, number, &StoredRun::number);
  return found == runs.end() ? std::nullopt : std::optional(*found);
}

std::vector<StoredRun> RunStore::runsOf(const Repository& repository, std::string_view commit) {
  return state_->runsOf(repository, commit, SIZE_MAX);
}

std::optional<std::string> RunStore::expandCommit(const Repository& repository,
                                                  std::string_view prefix) {
  if (isCommitSha(prefix) && findRun(repository, prefix)) return toLower(prefix);
  const auto commits = state_->runs.commitsStartingWith(repository.key, prefix, 2);
  return commits.size() == 1 && !prefix.empty() ? std::optional(commits.front()) : std::nullopt;
}

std::vector<StoredRun> RunStore::recentRuns(const Repository& repository, size_t limit) {
  return state_->runs.recent(repository.key, limit);
}

std::shared_ptr<const Artifact> RunStore::load(const StoredRun& run) {
  return state_->load(run);
}

CommitFacts RunStore::commitFacts(const Repository& repository, std::string_view commit) {
  return state_->repositories.commit(repository.key, commit);
}

std::vector<std::string> RunStore::trustedCacheDigests(const Repository& repository,
                                                       std::string_view commit) {
  constexpr size_t kCacheKeysTried = 9;
  return state_->runs.trustedCacheDigests(repository.key, kCacheKeysTried, commit);
}

}  // namespace benchwarmer
