#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/comparison/history_step.hpp"
#include "analysis/graph/totals.hpp"
#include "analysis/model/evidence.hpp"
#include "analysis/support/time.hpp"

// What the run store knows of repositories, commits and runs.
namespace benchwarmer {

enum class Visibility { unknown, knownPublic, knownPrivate };

// Names compare without regard to letter case.
struct RepositoryFacts {
  std::string owner;
  std::string name;
  int64_t githubId = 0;  // 0 if unknown.
  Visibility visibility = Visibility::unknown;
  bool installed = false;  // The App follows it, so what uploads say cannot make it public.

  std::string fullName() const { return owner + "/" + name; }
  bool operator==(const RepositoryFacts&) const = default;
};

// Owners and `owner/name`s, in lower case. Empty for every repository.
using Scope = std::vector<std::string>;

bool covers(const Scope& scope, const RepositoryFacts& repository);

struct Repository : RepositoryFacts {
  int64_t key = 0;       // The store's own. Keep `githubId`, not this, in other databases.
  int64_t revision = 0;  // Grows with each change.
  bool gone = false;     // Deleted, or its name now belongs to another.
  Scope idScope;         // What those who stated its id had a say over. The id counts only there.
  std::vector<std::string> formerNames;  // As `owner/name`, in lower case, the oldest first.

  bool operator==(const Repository&) const = default;
};

// All but `sha` are optional.
struct CommitFacts {
  std::string sha;
  std::string parent;  // Any earlier commit of the default branch: the nearer, the better.
  UnixTime committedAt = 0;
  std::string title;  // The first line of its message.
  int pullRequest = 0;
  std::string author;

  bool operator==(const CommitFacts&) const = default;
};

// `known`, with those fields of `news` that are not empty.
CommitFacts overlay(CommitFacts known, const CommitFacts& news);

// The number that GitHub writes into a commit's title when it merges or squashes, or else 0.
int pullRequestInTitle(std::string_view title);

struct Upload {
  RepositoryFacts repository;  // As the uploader states it; `installed` if the App does instead.
  CommitFacts commit;
  bool trusted = false;
  std::filesystem::path file;  // On the data directory's file system. The caller removes it.
  Scope scope;                 // Of the uploader's token. It must cover the repository.
};

// A run's entry in the index.
struct StoredRun {
  int64_t id = 0;  // Changes when the index is rebuilt. The commit and `number` do not.
  int64_t repositoryKey = 0;
  std::string commit;
  int number = 0;  // Among the runs of its commit, from 1.
  bool trusted = false;
  bool thinned = false;  // Only this entry is left of it.
  bool full = false;     // No module was carried over.
  bool partial = false;  // The build failed.
  RunFormat format = RunFormat::native;
  int method = kMethod;
  UnixTime uploadedAt = 0;
  int64_t uploadMicrosecond = 0;  // Within that second.
  std::string toolchain;
  std::string comparedWith;
  Totals totals;
  std::filesystem::path archive;
  uintmax_t archiveBytes = 0;
  std::map<std::string, double> benchmarkSeconds;  // Medians, of the benchmarks that worked.
  std::vector<std::string> failedBenchmarks;
  std::vector<std::string> uncountedModules;  // Those without heartbeats, if others have them.
  bool reachOnly = false;  // It holds only the modules that one change reaches, and is untrusted.
};

// Its message names the remedy, and no path of the server's.
class DamagedArchive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The run's archive. Throws DamagedArchive if it is missing, or not of the size that was uploaded.
const std::filesystem::path& soundArchive(const StoredRun& run);

// One commit of the default branch. If its run is partial, it has no figures.
struct HistoryPoint {
  CommitFacts commit;  // Where `committedAt` is unknown, it is the time of the first upload.
  StoredRun run;
  // The run's totals, made fit to compare along the history: times are in steady seconds, and a
  // module without heartbeats counts with those that it had in the nearest run.
  Figures steady;
  std::map<std::string, double> steadyBenchmarkSeconds;
  bool timesAreLinked = false;  // To the complete point before. If not, they start as measured.
  std::string doubt;            // As in a HistoryStep.

  // How many commits have come since the last complete point, this one included.
  int commitsSpanned = 1;
  bool spansMore = false;  // Some of them are unknown, so that is only the least.
};

// What one module or declaration cost at one commit, as measured. A declaration has heartbeats and
// wall seconds.
struct CostPoint : Figures {
  HistoryPoint at;
  Figures steady;
  CostItem item;  // What it was called at that commit.
};

// These also guarantee that the text is safe as one part of a path.
bool isOwnerName(std::string_view text);
bool isRepositoryName(std::string_view text);
bool isCommitSha(std::string_view text);  // 40 or 64 hex digits.

// These throw an InputError that quotes the text.
void requireRepositoryName(std::string_view owner, std::string_view name);
void requireCommitSha(std::string_view text);

}  // namespace benchwarmer
