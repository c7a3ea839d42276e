#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>

namespace benchwarmer {

// The repositories that GitHub has called public since the server started. Any other may have
// turned private while no one was listening. Thread-safe.
class Confirmations {
 public:
  void add(int64_t githubId) {
    const std::lock_guard lock(mutex_);
    confirmed_.insert(githubId);
    added_.notify_all();
  }

  bool has(int64_t githubId) const {
    const std::lock_guard lock(mutex_);
    return confirmed_.contains(githubId);
  }

  // In the server's first seconds the answer is usually on its way. Later this does not wait.
  void await(int64_t githubId) const {
    std::unique_lock lock(mutex_);
    added_.wait_until(lock, patientUntil_, [&] { return confirmed_.contains(githubId); });
  }

 private:
  const std::chrono::steady_clock::time_point patientUntil_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(5);
  mutable std::mutex mutex_;
  mutable std::condition_variable added_;
  std::set<int64_t> confirmed_;
};

}  // namespace benchwarmer
