#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "config/server_settings.hpp"

namespace benchwarmer {

// The App's credentials: the environment's, or else those that set-up stored in the data directory.
// They may appear while the server runs, and then never change. Safe from any thread.
class AppSlot {
 public:
  explicit AppSlot(const ServerSettings& settings);

  // Null while there is no App.
  std::shared_ptr<const AppCredentials> get() const;

  // Stores them, readable by the owner alone. Throws std::logic_error if there is an App already.
  void install(const AppCredentials& credentials);

  // Calls `listener` once: now if there is an App, or else from install().
  void whenReady(std::function<void(const AppCredentials&)> listener);

 private:
  std::filesystem::path file_;
  mutable std::mutex mutex_;
  std::shared_ptr<const AppCredentials> credentials_;
  std::vector<std::function<void(const AppCredentials&)>> listeners_;
};

}  // namespace benchwarmer
