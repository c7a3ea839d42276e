#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>

#include "bot/github/client.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer {

// Someone who has signed in. Their token is held in memory only. Safe from any thread.
class Session {
 public:
  // Asks GitHub who it is. Throws github::Error.
  Session(github::Client asUser, UnixTime expiresAt);

  const std::string& login() const { return login_; }
  bool isOpen() const { return currentTime() < expiresAt_; }
  void close() { expiresAt_ = 0; }

  // By GitHub's word, at most a minute old. False if GitHub does not answer.
  bool maySee(const Repository& repository);

 private:
  void listRepositories();
  void listInstallation(int64_t installationId);

  const github::Client asUser_;
  const std::string login_;
  std::atomic<UnixTime> expiresAt_;
  std::mutex mutex_;
  UnixTime listedUntil_ = 0;
  std::set<int64_t> privateIds_;
  std::set<int64_t> publicIds_;
};

}  // namespace benchwarmer
