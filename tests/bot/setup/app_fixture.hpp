#pragma once

#include "tests/bot/routes/served_fixture.hpp"
#include "tests/fake_github/fake_github.hpp"

namespace benchwarmer::testing {

// The real server beside the fake GitHub.
struct BesideGitHub : Served {
  void startAsApp() {
    for (const auto& [name, value] : github.serverEnvironment()) server.environment[name] = value;
    server.environment["BENCHWARMER_CLIENT_ID"] = github.state().app.clientId;
    server.environment["BENCHWARMER_CLIENT_SECRET"] = github.state().app.clientSecret;
    server.start();
    github.connect(server.url());
  }

  fake::FakeGitHub github;
};

}  // namespace benchwarmer::testing
