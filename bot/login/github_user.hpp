#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "bot/github/client.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer {

// Someone who has signed in with GitHub. Their token is held in memory only, and what GitHub says
// of them is at most a minute old. Safe from any thread.
class GitHubUser {
 public:
  // Asks GitHub who it is. Throws github::Error.
  explicit GitHubUser(github::Client asUser);

  const std::string& login() const { return login_; }
  bool isRevoked() const { return revoked_; }

  // False if GitHub does not answer.
  bool maySee(const Repository& repository);
  // Whether GitHub failed to say what they may see.
  bool isUnchecked();
  // The full names of the repositories that both they and the App can see.
  std::vector<std::string> repositoryNames();

 private:
  struct Listed {
    std::string fullName;
    bool isPrivate = false;
  };

  void listIfStale();
  void listRepositories();
  void listInstallation(int64_t installationId);

  const github::Client asUser_;
  const std::string login_;
  std::atomic<bool> revoked_ = false;
  std::mutex mutex_;
  UnixTime listedUntil_ = 0;
  bool unchecked_ = false;
  std::map<int64_t, Listed> repositories_;  // By GitHub's id.
};

}  // namespace benchwarmer
