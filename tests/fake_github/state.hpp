#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/support/time.hpp"

// All that the fake GitHub knows, as plain data.
namespace benchwarmer::fake {

using Strings = std::map<std::string, std::string>;
using Files = Strings;  // Content by path. In a change, empty content deletes the file.

struct App {
  int64_t id = 4242;
  std::string slug = "benchwarmer";  // It writes as "benchwarmer[bot]".
  std::string owner = "acme";
  bool isPublic = false;
  std::string clientId = "Iv1.fake";
  std::string clientSecret = "fake-client-secret";
  std::string webhookSecret = "fake-webhook-secret";
  std::string webhookUrl;
  std::vector<std::string> callbackUrls;  // None allows any.
  Strings permissions = {{"actions", "write"},       {"checks", "write"},  {"issues", "write"},
                         {"pull_requests", "write"}, {"contents", "read"}, {"metadata", "read"}};
  std::vector<std::string> events = {"push", "issue_comment", "pull_request", "workflow_run",
                                     "repository"};
};

struct Installation {
  int64_t id = 0;
  std::string owner;
  bool suspended = false;
};

struct Commit {
  std::string sha;
  std::vector<std::string> parents;
  std::string message;
  Files files;
  UnixTime time = 0;
  std::filesystem::path gitDirectory;  // Where it can be fetched, if it is a real commit.
};

struct Repository {
  int64_t id = 0;
  std::string owner;
  std::string name;
  bool isPrivate = false;
  bool archived = false;
  bool hasIssues = true;
  bool selected = true;  // Whether its owner's installation covers it.
  std::string defaultBranch = "main";
  Strings branches;
  Strings tags;
  // Others can read it only if it is public.
  Strings roles = {{"admin", "admin"}, {"maintainer", "write"}, {"reader", "read"}};
  Strings secrets;
  Strings variables;
  std::vector<std::string> formerNames;
  UnixTime pushedAt = 0;
  std::vector<std::string> mergeQueue;  // Its branches, the next to be merged first.
  int dispatchesUntilWorkflowIsKnown = 0;

  std::string fullName() const { return owner + "/" + name; }
};

struct Pull {
  std::string baseBranch;
  std::string baseSha;  // The base's tip at opening: as on GitHub, not the merge base.
  std::string headBranch;
  std::string headSha;
  bool fromFork = false;
  UnixTime pushedAt = 0;
  std::string mergeSha;  // Set once merged.
  std::string formerHeadSha;
  int staleReads = 0;  // How often the API will still give the former head.
};

struct Issue {
  int64_t id = 0;
  int64_t repositoryId = 0;
  int number = 0;
  std::string author;
  std::string title;
  std::string body;
  std::vector<std::string> labels;
  bool open = true;
  bool locked = false;
  UnixTime createdAt = 0;
  std::optional<Pull> pull;
};

struct Comment {
  int64_t id = 0;
  int64_t repositoryId = 0;
  int number = 0;
  std::string author;
  std::string body;
  std::vector<std::string> earlierBodies;
  std::vector<std::string> reactions;
  UnixTime createdAt = 0;
};

// On these lines of the new file.
struct ReviewComment {
  std::string path;
  int startLine = 0;
  int line = 0;
  std::string body;
};

struct Review {
  int64_t id = 0;
  int64_t repositoryId = 0;
  int number = 0;
  std::string author;
  std::string sha;
  std::string body;
  std::vector<ReviewComment> comments;
};

struct Annotation {
  std::string path;
  int64_t line = 0;
  std::string level;
  std::string title;
  std::string message;
};

struct CheckRun {
  int64_t id = 0;
  int64_t repositoryId = 0;
  std::string sha;
  std::string name;
  std::string externalId;
  std::string detailsUrl;
  std::string status = "queued";
  std::string conclusion;
  std::string title;
  std::string summary;
  std::string text;
  std::vector<Annotation> annotations;
};

// A job that really ran.
struct JobRecord {
  std::string name;
  std::string result;
  std::string runsOn;
  std::string cacheMode;
  Strings permissions;
  std::set<std::string> secrets;  // The names of those that it was given.
  std::string summary;
  std::string timeoutMinutes;
  double seconds = 0;
};

struct Cache {
  int64_t id = 0;
  int64_t bytes = 0;
  UnixTime lastUsedAt = 0;
};

struct WorkflowRun {
  int64_t id = 0;
  int64_t repositoryId = 0;  // Where the workflow is, which need not be what it measures.
  std::string file;
  std::string event = "workflow_dispatch";
  std::string payload;  // The event's JSON.
  std::string ref;
  std::string sha;
  std::string title;
  Strings inputs;  // With the workflow's defaults filled in.
  std::string status = "queued";
  std::string conclusion;
  UnixTime createdAt = 0;
  std::vector<JobRecord> jobs;
  std::string log;
};

// One attempt to deliver a webhook.
struct Delivery {
  int64_t id = 0;
  std::string guid;
  std::string event;
  std::string action;
  std::string payload;
  bool redelivery = false;
  std::optional<int> status;  // Nothing while it waits; 0 if no one answered.
  UnixTime time = 0;
};

// A request that the fake received.
struct Call {
  std::string method;
  std::string target;  // Without /api/v3, with the query.
  std::string body;
  std::string owner;  // Whose installation token it carried.
  int status = 0;
  std::chrono::steady_clock::time_point time;
};

// Trouble for the requests that match.
struct Fault {
  std::string method;  // Empty matches any, as do `path` and `owner`.
  std::string path;    // A part of the path.
  std::string owner;
  int times = 1;            // -1 is until clearFaults().
  int status = 500;         // 0 drops the connection; 200 answers as usual, after the delay.
  bool afterWrite = false;  // The request takes effect all the same.
  std::chrono::milliseconds delay{0};
  std::string message = "Server Error";
  Strings headers;
};

enum class Webhooks {
  send,
  hold,  // They wait, for releaseWebhooks().
  lose,  // They are logged as failed, as if the server were down.
};

struct State {
  App app;
  std::map<std::string, Installation> installations;  // By owner.
  std::map<int64_t, Repository> repositories;
  std::map<std::string, Commit> commits;
  std::vector<Issue> issues;  // Pull requests too.
  std::vector<Comment> comments;
  std::vector<Review> reviews;
  std::vector<CheckRun> checks;
  std::map<int64_t, WorkflowRun> runs;
  std::vector<Delivery> deliveries;
  std::vector<Call> calls;
  std::vector<Fault> faults;
  std::map<int64_t, std::vector<std::string>> cacheKeys;  // By repository, oldest first.
  std::map<std::string, Cache> caches;                    // By key.
  Strings firstLogins;  // Of the accounts that were renamed, by their present login.

  Webhooks webhooks = Webhooks::send;
  bool runsWorkflows = false;      // If not, a dispatched run waits for the test to finish it.
  bool dispatchGivesRunId = true;  // Enterprise Server answers 204 whatever is asked.
  size_t maxPageSize = 100;
  UnixTime tokenSeconds = 3600;
  std::string browserUser = "maintainer";  // Who is signed in on the web. Empty declines.
  std::set<std::string> outsiders;         // Who is no member of the App's organisation.
  int headLag = 0;                         // The reads of a pull request that miss a push to it.
  int workflowLag = 0;                     // The dispatches that miss a workflow just pushed.
  int64_t cacheBytes = 1'000'000;          // The size that a cache saved from now on reports.
  std::string modeThatDies;                // The next run whose mode starts so loses its runner.
  Strings runnerEnvironment;               // What every step finds set on its machine.

  // By "owner/name" in any letter case. These throw std::out_of_range.
  Repository& repository(std::string_view fullName);
  Issue& issue(std::string_view fullName, int number);
};

}  // namespace benchwarmer::fake
