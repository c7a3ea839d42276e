#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bot/routes/services.hpp"

namespace benchwarmer::web {

// Who has signed in: with GitHub, with an upload token, or not at all.
struct Visitor {
  std::string login;  // On GitHub.
  const UploadToken* token = nullptr;

  bool isSignedIn() const { return !login.empty() || token != nullptr; }
  // A token for every repository is held by whoever runs the server.
  bool isAdmin() const { return token != nullptr && token->scope.empty(); }
};

// What the pages draw on. It must outlive the server.
struct Site {
  Services& services;

  // Set by sign-in before serving. The second gives the full names of the repositories that both
  // the visitor and the App can see on GitHub, and may block.
  std::function<Visitor(const http::IncomingRequest&)> visitor;
  std::function<std::vector<std::string>(const http::IncomingRequest&)> visitorsRepositories;
};

// The pages, the badge and the JSON and CSV API.
void addWebRoutes(const Site& site);

}  // namespace benchwarmer::web
