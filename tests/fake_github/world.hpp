#pragma once

#include <condition_variable>
#include <fstream>
#include <mutex>
#include <thread>

#include "storage/system/files.hpp"
#include "tests/fake_github/payloads.hpp"
#include "tests/fake_github/signing.hpp"
#include "tests/fake_github/state.hpp"
#include "tests/fake_github/wire.hpp"

namespace benchwarmer::fake {

inline constexpr const char* kWorkflowFolder = ".github/workflows/";

struct Token {
  enum class Kind { nobody, app, installation, user, job, idTokenRequest } kind = Kind::nobody;
  std::string login;
  std::string owner;
  Strings permissions;
  std::set<int64_t> repositories;  // None means all that the installation covers.
  int64_t runId = 0;
  UnixTime expires = 0;
};

struct SignIn {
  std::string user;
  std::string challenge;
  std::string redirect;
};

// The fake's insides. Everything but the constructor and destructor needs `mutex` held.
struct World : State {
  World();
  ~World();

  std::string apiUrl() const { return url + "/api/v3"; }
  std::string apiUrl(const Repository& repository) const;
  std::string webUrl(const Repository& repository) const;
  std::string issuer() const { return url + "/_services/token"; }
  std::string botLogin() const { return app.slug + "[bot]"; }
  // Past 32 bits, as GitHub's are.
  int64_t newId() { return ++lastId; }
  std::string newToken(const std::string& prefix, Token token);
  std::string idToken(const WorkflowRun& run, const std::string& audience,
                      const Strings& claims = {}) const;
  // The installation that covers it, if any.
  const Installation* installationOf(const Repository& repository) const;

  // Commits. An empty SHA is none.
  std::string addCommit(const std::string& parent, const Files& changes,
                        const std::string& message);
  std::string resolve(const Repository& repository, std::string_view ref) const;
  std::string firstParent(const Commit& commit) const;
  // The commits that `head` has and `base` lacks, parents first.
  std::vector<std::string> commitsBetween(const std::string& base, const std::string& head) const;
  std::string mergeBase(const std::string& one, const std::string& other) const;
  // "added", "modified" or "removed", by path.
  Strings changedFiles(const std::string& base, const std::string& head) const;

  Issue& addIssue(const Repository& repository, const std::string& author,
                  const std::string& title);
  Comment& addComment(const Issue& issue, const std::string& author, const std::string& body);

  // Tells the App, if it is installed there and subscribed, and starts the workflows that listen.
  void announce(const std::string& event, const Repository& repository, const std::string& sender,
                const Object& fields);
  void announceInstallation(const std::string& event, const Installation& installation,
                            const Object& fields);
  void deliverAgain(Delivery delivery);
  bool hasUnsentDeliveries() const;
  void setRunStatus(WorkflowRun& run, const std::string& status,
                    const std::string& conclusion = "");

  void addCache(int64_t repositoryId, const std::string& key);

  // One line for tests/openapi.
  void record(const Object& entry);

  std::string url;
  std::string serverUrl;
  TemporaryDirectory directory;
  SigningKey appKey{"app"};
  SigningKey oidcKey{"oidc"};
  int64_t lastId = 5'000'000'000;
  std::map<std::string, Token> tokens;
  std::map<std::string, SignIn> signIns;  // By code.
  Strings manifests;                      // By code.
  std::set<int64_t> awaitedRuns;
  std::ofstream traffic;
  bool stopping = false;

  std::mutex mutex;
  std::condition_variable changed;
  std::unique_ptr<Listener> listener;
  std::jthread courier;
  std::jthread runner;

 private:
  void enqueue(const std::string& event, const Object& payload);
  void sendDeliveries();
};

}  // namespace benchwarmer::fake
