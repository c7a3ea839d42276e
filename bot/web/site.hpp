#pragma once

#include <functional>
#include <string>

#include "bot/routes/services.hpp"
#include "bot/web/activity.hpp"

namespace benchwarmer::web {

// What the pages draw on. It must outlive the server.
struct Site {
  Services& services;
  ListActivity activity = [] { return std::vector<Activity>(); };
  // The login of whoever is signed in, or nothing.
  std::function<std::string(const http::IncomingRequest&)> visitorName =
      [](const http::IncomingRequest&) { return std::string(); };
};

// The pages, the badge and the JSON and CSV API.
void addWebRoutes(const Site& site);

}  // namespace benchwarmer::web
