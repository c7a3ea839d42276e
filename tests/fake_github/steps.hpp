#pragma once

#include <filesystem>
#include <string>

#include "tests/fake_github/world.hpp"

namespace benchwarmer::fake {

// A job's machine. Its functions throw std::runtime_error when the step fails.
struct Machine {
  // Adds what the script prints to `log`, and what it writes to GITHUB_OUTPUT to `outputs`.
  void runScript(const std::string& script, Strings environment, Strings& outputs);
  // Stands in for actions/checkout, actions/cache and the artifact actions.
  void useAction(const std::string& action, const Strings& inputs);

  std::filesystem::path workspace() const { return root.path() / "work"; }
  std::filesystem::path temporary() const { return root.path() / "temp"; }
  std::filesystem::path summaryFile() const { return root.path() / "summary.md"; }

  World& world;
  const WorkflowRun& run;
  Token token;
  std::string cacheMode;
  std::string& log;
  TemporaryDirectory root{fs::temp_directory_path()};
};

}  // namespace benchwarmer::fake
