#pragma once

#include <condition_variable>
#include <mutex>

namespace benchwarmer {

// Lets a few threads at a time into work that takes much memory. Hold it with a std::lock_guard.
class Turnstile {
 public:
  explicit Turnstile(int places) : places_(places) {}

  void lock() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return places_ > 0; });
    --places_;
  }

  void unlock() {
    const std::lock_guard lock(mutex_);
    ++places_;
    freed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  int places_;
};

}  // namespace benchwarmer
