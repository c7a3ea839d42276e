#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/support/json.hpp"
#include "runner/workflow/relay.hpp"

// The bot's part for repositories that have no App. These steps of bench-*.yml run on the default
// branch's checkout, never beside a pull request's code.
namespace benchwarmer::workflow {

// Empty if it is not set.
std::string variable(const char* name);

// The Actions job that this runs in.
struct ActionsJob {
  explicit ActionsJob(std::vector<std::string> relayProgram);

  int64_t pullRequest() const { return event["issue"]["number"].integer(); }
  std::string defaultBranch() const { return event["repository"]["default_branch"].string(); }
  std::string webUrl() const;
  std::string logUrl() const;

  // Returns the new comment's id.
  int64_t say(const std::string& markdown) const;
  void edit(const std::string& commentId, const std::string& markdown) const;

  Relay relay;
  json::Document event;
  std::string repository;  // OWNER/NAME
  int64_t runId = 0;
};

// Answers the comment, or writes the step's outputs that start the measuring jobs. Returns the base
// in that case, and else an empty string.
std::string planPull(const ActionsJob& job);

// Turns the status comment into the report or an explanation. Returns false if the gate fails.
bool replyToPull(const ActionsJob& job);

// Deletes the build caches that are past our share of the repository's room.
void trimCaches(const ActionsJob& job);

}  // namespace benchwarmer::workflow
