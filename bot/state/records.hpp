#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include "analysis/support/time.hpp"

// What the bot remembers. Each `columns()` gives the fields that `kColumns` names, the id first.
// Enums are stored as numbers, so add to them only at the end.
namespace benchwarmer::bot {

// A repository that a live installation of an allowed owner covers.
struct InstalledRepository {
  int64_t id = 0;  // GitHub's.
  int64_t installation = 0;
  std::string owner;
  std::string name;
  std::string defaultBranch;
  bool isPrivate = true;
  bool archived = false;
  bool hasIssues = true;
  UnixTime pushedAt = 0;  // To any branch.

  std::string fullName() const { return owner + "/" + name; }
  bool operator==(const InstalledRepository&) const = default;

  static constexpr const char* kTable = "repositories";
  static constexpr const char* kColumns =
      "id, installation, owner, name, default_branch, private, archived, has_issues, pushed_at";
  auto columns() {
    return std::tie(id, installation, owner, name, defaultBranch, isPrivate, archived, hasIssues,
                    pushedAt);
  }
};

// An account that has been served because the operator listed it.
struct Owner {
  int64_t id = 0;  // GitHub's, which outlasts a rename.
  std::string listedAs;

  static constexpr const char* kTable = "owners";
  static constexpr const char* kColumns = "id, listed_as";
  auto columns() { return std::tie(id, listedAs); }
};

// A default branch to which the bot has seen a push.
struct Branch {
  int64_t id = 0;                // Of the repository.
  UnixTime checkedPush = 0;      // The repository's `pushedAt` when its tip was last looked at.
  UnixTime unreportedSince = 0;  // The first push that no weekly issue covers; 0 if there is none.
  UnixTime lastWeeklyAt = 0;
  UnixTime weeklyDueAt = 0;  // 0 if none is owed.

  static constexpr const char* kTable = "branches";
  static constexpr const char* kColumns =
      "id, checked_push, unreported_since, last_weekly_at, weekly_due_at";
  auto columns() { return std::tie(id, checkedPush, unreportedSince, lastWeeklyAt, weeklyDueAt); }
};

// One commit to be measured by one workflow run. Requests share it.
struct Measurement {
  enum class Mode { incremental, full, weekly };

  int64_t id = 0;
  int64_t repositoryId = 0;
  std::string ticket;  // In the run's name, by which it is found if the dispatch went unanswered.
  std::string sha;
  std::string base;  // What the job reruns and traces against.
  Mode mode = Mode::incremental;
  bool trusted = false;
  bool fork = false;
  int pullRequest = 0;
  std::string config;
  int runsBefore = 0;  // The commit's runs up to this number are not its result.
  UnixTime createdAt = 0;

  int dispatches = 0;  // Counted before each is sent.
  int refusals = 0;  // Further ones, which GitHub refused as it does when a workflow is new to it.
  UnixTime dispatchedAt = 0;
  std::string target;  // The repository's name at the time.
  int64_t workflowRepositoryId = 0;
  int64_t workflowRunId = 0;
  std::string logUrl;

  bool ended = false;
  int run = 0;          // The number of its stored run, or else
  std::string failure;  // why there is none, in markdown.

  static constexpr const char* kTable = "measurements";
  static constexpr const char* kColumns =
      "id, repository, ticket, sha, base, mode, trusted, fork, pull, config, runs_before, "
      "created_at, dispatches, refusals, dispatched_at, target, workflow_repository, workflow_run, "
      "log_url, ended, run, failure";
  auto columns() {
    return std::tie(id, repositoryId, ticket, sha, base, mode, trusted, fork, pullRequest, config,
                    runsBefore, createdAt, dispatches, refusals, dispatchedAt, target,
                    workflowRepositoryId, workflowRunId, logUrl, ended, run, failure);
  }
};

// Something that the bot owes an answer to. Its outcome is stored once and only then posted, so
// that no crash or retry can give it a second, different one.
struct Request {
  enum class Kind { pull, commit, weekly, reply, cancel, mergeQueue };
  enum class Outcome { waiting, report, explanation, withdrawn, waived };

  int64_t id = 0;
  int64_t repositoryId = 0;
  std::string origin;  // What asked for it. Unique in its repository, and marks all that it posts.
  Kind kind = Kind::pull;
  UnixTime askedAt = 0;
  int pullRequest = 0;
  int64_t commentId = 0;
  std::string requester;

  std::string head;
  std::string base;        // May be empty, but not if it proposes a change.
  std::string chosenBase;  // The REF of `base=REF`.
  bool baseOnDefaultBranch = false;
  bool fork = false;
  std::string config;  // benchwarmer.toml as it was when asked, with the organisation's defaults.

  // Each side has the number of a stored run, or a measurement to wait for.
  int headRun = 0;
  int baseRun = 0;
  int64_t headMeasurement = 0;
  int64_t baseMeasurement = 0;

  std::string shownStatus;
  Outcome outcome = Outcome::waiting;
  std::string explanation;  // Markdown.
  bool posted = false;

  // Its head is not yet merged, so it is measured untrusted, and its check says whether it may be.
  bool proposesChange() const { return kind == Kind::pull || kind == Kind::mergeQueue; }

  static constexpr const char* kTable = "requests";
  static constexpr const char* kColumns =
      "id, repository, origin, kind, asked_at, pull, comment, requester, head, base, chosen_base, "
      "base_on_default_branch, fork, config, head_run, base_run, head_measurement, "
      "base_measurement, shown_status, outcome, explanation, posted";
  auto columns() {
    return std::tie(id, repositoryId, origin, kind, askedAt, pullRequest, commentId, requester,
                    head, base, chosenBase, baseOnDefaultBranch, fork, config, headRun, baseRun,
                    headMeasurement, baseMeasurement, shownStatus, outcome, explanation, posted);
  }
};

struct PullPush {
  std::string sha;
  UnixTime at = 0;
};

}  // namespace benchwarmer::bot
