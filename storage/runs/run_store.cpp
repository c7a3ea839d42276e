#include "storage/runs/run_store.hpp"

#include <future>
#include <set>

#include "analysis/model/run_json.hpp"
#include "analysis/support/text.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/runs/commit_order.hpp"
#include "storage/runs/index_schema.hpp"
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
  const Run& run = artifact.run;
  constexpr size_t kOverheadPerModule = 500;
  constexpr size_t kOverheadPerEntry = 80;
  json::Writer fields;
  writeRunFields(fields.beginObject(), run, artifact.evidence);
  size_t bytes = 4 * fields.endObject().str().size();
  for (const Module& module : run.modules) {
    bytes += kOverheadPerModule + module.name.size() + module.path.size() + module.error.size();
    for (const Import& import : module.imports) bytes += kOverheadPerEntry + import.module.size();
    for (const auto& category : module.categorySeconds) {
      bytes += kOverheadPerEntry + category.first.size();
    }
    for (const Declaration& declaration : module.declarations) {
      bytes += sizeof declaration + declaration.name.size();
    }
  }
  return bytes;
}

std::optional<CostPoint> costOf(const Module& module, std::string_view declarationName) {
  if (declarationName.empty()) {
    return CostPoint{
        {}, module.heartbeats, module.wallSeconds, module.cpuSeconds, module.peakMemoryBytes};
  }
  for (const Declaration& declaration : module.declarations) {
    if (declaration.name == declarationName) {
      return CostPoint{{}, declaration.heartbeats, declaration.seconds};
    }
  }
  return std::nullopt;
}

}  // namespace

RunStore::State::State(const fs::path& dataDirectory, OnSkipped onSkipped)
    : root(fs::weakly_canonical(fs::absolute(dataDirectory) / "_").parent_path()),
      onSkipped(std::move(onSkipped)),
      lock(root),
      index(openIndex(indexFile(root))),
      repositories(*index),
      runs(*index, root) {}

StoredRun RunStore::State::insert(const fs::path& archive, const RunNote& note,
                                  const Artifact& artifact) {
  const int64_t key = note.repository.key;
  const std::string manifest = runs.storeModules(key, artifact.run);
  StoredRun stored;
  index->transaction([&] {
    repositories.describe(key, overlay(note.commit, repositories.commit(key, note.commit.sha)));
    stored = runs.insert(archive, note, artifact, manifest);
  });
  ++slotOf(key).historyStamp;
  return stored;
}

std::shared_ptr<const Artifact> RunStore::State::remember(const StoredRun& stored,
                                                          Artifact&& artifact) {
  const size_t bytes = roughBytesOf(artifact);
  slotOf(stored.repositoryKey).lastLoadedRun = stored.id;
  return loaded.insert(stored.id, std::move(artifact), bytes);
}

RunStore::RunStore(const fs::path& dataDirectory, OnSkipped onSkipped)
    : state_(std::make_unique<State>(dataDirectory, std::move(onSkipped))) {
  if (!state_->index->queryOne("SELECT 1 FROM caught_up")) state_->findPending();
}

RunStore::~RunStore() = default;

uint64_t RunStore::changeCount() const {
  return state_->index->writeCount();
}

std::optional<Repository> RunStore::findRepository(std::string_view owner, std::string_view name) {
  return state_->repositories.byName(owner, name);
}

std::optional<Repository> RunStore::findRepository(int64_t githubId) {
  auto repository = state_->repositories.byId(githubId);
  return repository && !repository->gone ? repository : std::nullopt;
}

std::vector<Repository> RunStore::repositoriesWithRuns() {
  return state_->repositories.withRuns();
}

std::pair<Repository, StoredRun> RunStore::add(const Upload& upload) {
  const std::string sha = toLower(upload.commit.sha);
  requireRepositoryName(upload.repository.owner, upload.repository.name);
  requireCommitSha(sha);
  std::unique_lock turn(state_->reading);
  auto synced = std::async(std::launch::async, syncToDisk, upload.file);
  Artifact artifact = readArtifact(upload.file);
  artifact.run.commit = sha;  // The uploader's word counts, not the archive's.
  synced.get();

  std::unique_lock guard(state_->writing);
  const Repository repository = state_->repositoryFor(upload);
  const RunNote note{repository,
                     overlay(overlay({sha}, upload.commit), commitFacts(repository, sha)),
                     upload.trusted, currentTime()};
  int lastNumber = 0;
  for (const StoredRun& earlier : state_->runs.ofCommit(repository.key, sha)) {
    lastNumber = std::max(lastNumber, earlier.number);
  }
  const fs::path archive = placeArchive(state_->root, upload.file, note, lastNumber);
  StoredRun stored;
  try {
    stored = state_->insert(archive, note, artifact);
  } catch (const std::exception&) {
    removeArchive(archive);
    throw;
  }
  guard.unlock();
  state_->remember(stored, std::move(artifact));
  turn.unlock();
  state_->settleChange();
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
  if (auto known = state_->loaded.find(run.id)) return known;
  const std::lock_guard turn(state_->loading);
  if (auto known = state_->loaded.find(run.id)) return known;
  const int64_t lastId = state_->slotOf(run.repositoryKey).lastLoadedRun;
  const std::shared_ptr<const Artifact> last = state_->loaded.find(lastId);
  return state_->remember(run, state_->runs.load(run, last ? &last->run : nullptr, lastId));
}

CommitFacts RunStore::commitFacts(const Repository& repository, std::string_view commit) {
  return state_->repositories.commit(repository.key, commit);
}

std::vector<HistoryPoint> RunStore::history(const Repository& repository, size_t limit) {
  constexpr size_t kRoughBytesPerPoint = 1200;
  const std::tuple key{repository.key, state_->slotOf(repository.key).historyStamp.load(), limit};
  if (const auto known = state_->histories.find(key)) return *known;
  std::vector<HistoryPoint> points = inCommitOrder(state_->runs.inHistory(repository.key),
                                                   state_->repositories.commits(repository.key));
  const auto kept = static_cast<ptrdiff_t>(std::min(limit, points.size()));
  points.erase(points.begin(), points.end() - kept);
  points.shrink_to_fit();
  return *state_->histories.insert(key, std::move(points), (kept + 1) * kRoughBytesPerPoint);
}

std::vector<CostPoint> RunStore::costHistory(const Repository& repository, std::string_view module,
                                             std::string_view declaration) {
  std::vector<HistoryPoint> points = history(repository);
  const auto versions = state_->runs.moduleVersions(repository.key, module);
  std::map<int64_t, std::optional<CostPoint>> costs = {{0, std::nullopt}};
  std::vector<CostPoint> found;
  found.reserve(points.size());
  for (HistoryPoint& point : points) {
    const int64_t version = std::prev(versions.upper_bound(point.run.id))->second;
    const auto [cost, isNew] = costs.try_emplace(version);
    if (isNew) cost->second = costOf(state_->runs.loadModule(version), declaration);
    if (cost->second) found.emplace_back(*cost->second).at = std::move(point);
  }
  return found;
}

std::vector<std::string> RunStore::trustedCacheDigests(const Repository& repository,
                                                       std::string_view commit) {
  constexpr size_t kCacheKeysTried = 9;
  return state_->runs.trustedCacheDigests(repository.key, kCacheKeysTried, commit);
}

size_t RunStore::pruneUntrusted(UnixTime uploadedBefore) {
  const std::vector<StoredRun> old = state_->runs.untrustedBefore(uploadedBefore);
  std::set<int64_t> touched;
  for (const StoredRun& run : old) {
    const std::lock_guard guard(state_->writing);
    state_->runs.erase(run);
    removeArchive(run.archive);
    touched.insert(run.repositoryKey);
  }
  for (const int64_t key : touched) {
    const std::lock_guard guard(state_->writing);
    state_->runs.dropUnusedModules(key);
  }
  return old.size();
}

}  // namespace benchwarmer
