#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tests/fake_github/state.hpp"

namespace benchwarmer::fake {

struct World;

inline constexpr const char* kWorkflowPath = ".github/workflows/benchwarmer.yml";

// A lakefile, a toolchain file, one module and the shipped workflow.
Files leanProjectFiles();
// The text of a file in workflows/.
std::string shippedWorkflow(const std::string& name = "benchwarmer.yml");

// For FakeGitHub::fail(). Narrow them with their `owner` or `path`.
Fault primaryRateLimit(int seconds);
Fault secondaryRateLimit(int seconds);

struct PullOptions {
  Files changes = {{"Example.lean", "-- changed\n"}};
  std::string author = "maintainer";
  bool fromFork = false;
  std::string base;    // The default branch if empty.
  std::string branch;  // An existing branch to propose in place of `changes`. Else "pr-NUMBER".
  std::string title = "Change a proof";
};

struct Reply {
  int status = 0;  // 0 if no one answered.
  std::string body;
};

// GitHub on loopback, laid out like Enterprise Server. Repositories are named "owner/name".
// What a person does returns once its webhooks have been answered. Safe to use from any thread.
// If FAKE_GITHUB_TRAFFIC names a folder, all traffic is recorded there for tests/openapi.
class FakeGitHub {
 public:
  FakeGitHub();
  ~FakeGitHub();

  std::string webUrl() const;
  std::string apiUrl() const;
  std::string oidcIssuer() const;
  std::filesystem::path privateKeyFile() const;
  // The BENCHWARMER_* variables that make a server this App.
  Strings serverEnvironment() const;
  // Webhooks go to `serverUrl`/webhook. Until this is called there are none.
  void connect(const std::string& serverUrl);

  State state() const;
  // Changes the state without telling anyone.
  void edit(const std::function<void(State&)>& change);
  // Throws, listing the latest traffic and naming `what`, if it does not come true in time.
  void waitUntil(const std::string& what, const std::function<bool(State&)>& condition,
                 std::chrono::seconds patience = std::chrono::seconds(60)) const;

  // An installation covers all its owner's repositories, present and future, unless deselected.
  int64_t install(const std::string& owner);
  void uninstall(const std::string& owner);
  void suspend(const std::string& owner, bool suspended = true);
  void select(const std::string& repository, bool selected);

  // GitHub need not tell the App of either. What the App has posted changes its author's name.
  void renameOwner(const std::string& owner, const std::string& newLogin);
  void renameApp(const std::string& slug);

  // Has one commit on main if there are files. No push is announced. Returns the id.
  int64_t createRepository(const std::string& repository, const Files& files = leanProjectFiles(),
                           bool isPrivate = false);
  // A new owner makes it a transfer. The old name redirects until it is used again.
  void rename(const std::string& repository, const std::string& newFullName);
  void setPrivate(const std::string& repository, bool isPrivate);
  void setArchived(const std::string& repository, bool archived);
  void deleteRepository(const std::string& repository);

  // These return the new tip. A new branch starts from the default one.
  std::string push(const std::string& repository, const Files& changes,
                   const std::string& branch = "main", const std::string& message = "Change");
  // Pushes a branch of a real git repository, which workflows can then check out.
  std::string pushFromGit(const std::string& repository, const std::filesystem::path& directory,
                          const std::string& branch = "main");
  // For a large repository: pushes one commit as the child of the default branch's tip, and serves
  // only those of its files that tell a Lake project. Workflows still check out all of it.
  std::string pushTreeFromGit(const std::string& repository, const std::filesystem::path& directory,
                              const std::string& revision, const std::string& branch);
  void pushTag(const std::string& repository, const std::string& tag);
  void deleteBranch(const std::string& repository, const std::string& branch);
  std::string tip(const std::string& repository, const std::string& branch = "main") const;

  // Returns the number.
  int openPull(const std::string& repository, const PullOptions& options = {});
  std::string pushToPull(const std::string& repository, int number, const Files& changes);
  std::string head(const std::string& repository, int number) const;
  void closePull(const std::string& repository, int number);
  // Squashes it, with "(#NUMBER)" in the message, and returns the new commit.
  std::string mergePull(const std::string& repository, int number);
  // Adds it to the merge queue, and returns the commit on which the queue waits for checks.
  std::string enqueuePull(const std::string& repository, int number);
  // Takes the first out of the queue. If it is merged, the default branch moves to that commit.
  void dequeuePull(const std::string& repository, bool merged);
  int openIssue(const std::string& repository, const std::string& author, const std::string& title);
  // An author whose name ends in "[bot]" is a bot. Returns the comment's id.
  int64_t comment(const std::string& repository, int number, const std::string& author,
                  const std::string& body);
  void rerunCheck(int64_t checkId, const std::string& user = "maintainer");
  // Presses the button that the App itself put on the check.
  void pressCheckButton(int64_t checkId, const std::string& identifier);

  std::vector<Comment> botComments(const std::string& repository, int number) const;
  // Waits for a bot's comment that contains `text`, and gives the latest such.
  Comment awaitComment(const std::string& repository, int number, const std::string& text) const;
  // Waits for a run that this has not given before, for the commit `sha` if one is named.
  WorkflowRun awaitDispatch(const std::string& sha = "");
  // Waits until no workflow run is queued or in progress.
  void awaitRuns(std::chrono::seconds patience = std::chrono::minutes(8)) const;
  // Waits until the commit has a completed check, however many runs that takes.
  void awaitCheckOf(const std::string& sha,
                    std::chrono::seconds patience = std::chrono::minutes(8)) const;
  // As a job would, but with no content.
  void saveCache(const std::string& repository, const std::string& key);

  // As the run's upload job would get it. `claims` replaces string claims.
  std::string oidcToken(int64_t runId, const std::string& audience,
                        const Strings& claims = {}) const;
  // Sends the bytes of a tar.gz to the server as the run's upload job would.
  Reply upload(const WorkflowRun& run, const std::string& artifact);
  // A runner takes it.
  void startRun(int64_t runId);
  void conclude(int64_t runId, const std::string& conclusion);
  // Uploads, then concludes with success, or with failure if the upload was refused.
  Reply finish(const WorkflowRun& run, const std::string& artifact);
  // Starts the repository's workflows that have a schedule, if `runsWorkflows` is set.
  void fireSchedule(const std::string& repository);

  void fail(const Fault& fault);
  void clearFaults();
  // Every token given out so far gets 401 from now on.
  void expireTokens();
  void setWebhooks(Webhooks mode);
  // Sends those held, and returns to sending.
  void releaseWebhooks(bool newestFirst = false);
  // Sends a delivery again, under the same GUID.
  void redeliver(int64_t deliveryId);

 private:
  std::unique_ptr<World> world_;
};

}  // namespace benchwarmer::fake
