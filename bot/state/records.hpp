#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include "analysis/support/time.hpp"
#include "bot/state/measurement.hpp"
#include "bot/state/request.hpp"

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

// What a repository's default branch held when the bot last looked.
struct RepositorySurvey {
  int64_t id = 0;  // Of the repository.
  UnixTime at = 0;
  bool isLeanProject = false;
  bool enabled = true;
  bool hasWorkflow = false;  // Of its own.

  static constexpr const char* kTable = "surveys";
  static constexpr const char* kColumns = "id, at, lean, enabled, workflow";
  auto columns() { return std::tie(id, at, isLeanProject, enabled, hasWorkflow); }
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

struct PullPush {
  std::string sha;
  UnixTime at = 0;
};

}  // namespace benchwarmer::bot
