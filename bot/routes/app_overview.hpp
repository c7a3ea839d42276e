#pragma once

#include <cstdint>
#include <string>

#include "analysis/support/time.hpp"

// What the App tells the pages about itself. All text is plain, and none of it has been checked
// against who may read it.
namespace benchwarmer {

// Something that the App was asked to measure.
struct RequestSummary {
  enum class State { queued, running, reported, failed, cancelled };

  int64_t repositoryId = 0;  // GitHub's.
  std::string cause;         // Such as "!bench", "push" or "weekly report".
  UnixTime askedAt = 0;
  int pullRequest = 0;
  std::string requester;  // Empty if no person asked.
  std::string head;
  std::string base;  // May be empty.
  int headRun = 0;   // The numbers of the runs that a report was made from; else 0.
  int baseRun = 0;
  State state = State::queued;
  std::string result;  // The report's title, or why there is no report. Empty while it is open.
  std::string logUrl;  // Of the workflow run that failed, or else of the head's. May be empty.
};

// A repository that the App is installed on, or an owner whose installation it ignores.
struct Readiness {
  enum class State { unchecked, ready, noWorkflow, notLean, disabled, archived, notAllowed };

  int64_t repositoryId = 0;  // GitHub's. It is 0, and `name` is empty, for `notAllowed`.
  std::string owner;
  std::string name;
  State state = State::unchecked;
  std::string addWorkflowUrl;  // For `noWorkflow`: GitHub's editor, with the file filled in.
};

}  // namespace benchwarmer
