#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "bot/routes/services.hpp"

namespace benchwarmer {

namespace bot {
struct BotState;
}

// The GitHub App. It adds POST /webhook and the hooks of Services, and sets to work as soon as
// there are credentials. Make it before serving, and destroy it after.
class Bot {
 public:
  explicit Bot(Services& services);
  ~Bot();

 private:
  void answerPages(Services& services);
  void start(Services& services, const AppCredentials& credentials);

  std::unique_ptr<bot::BotState> owned_;
  std::atomic<bot::BotState*> context_ = nullptr;  // Null until there is an App.
  std::jthread reconciling_;
};

}  // namespace benchwarmer
