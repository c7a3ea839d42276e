#pragma once

#include <string>
#include <vector>

#include "config/server_settings.hpp"

namespace benchwarmer {

struct Diagnosis {
  enum class Health { good, doubtful, bad };

  const char* subject;
  Health health = Health::good;
  std::string finding;
  std::string cure;
};

// What GitHub says of the App: its key, permissions, events, webhook and installations.
std::vector<Diagnosis> diagnoseApp(const ServerSettings& settings,
                                   const AppCredentials& credentials);

}  // namespace benchwarmer
