#include "tests/support/programs.hpp"

namespace benchwarmer::testing {

std::string builtProgram(std::string_view name) {
  return std::filesystem::path(BINARY_DIR) / name;
}

std::string git(const std::filesystem::path& repository, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"git", "-c", "user.name=example", "-c", "user.email=example@example.com"});
  return outputOf({.arguments = std::move(arguments),
                   .directory = repository,
                   .environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"}}});
}

std::string commitAll(const std::filesystem::path& repository, const std::string& message) {
  git(repository, {"add", "--all"});
  git(repository, {"commit", "--quiet", "--allow-empty", "--message", message});
  return git(repository, {"rev-parse", "HEAD"});
}

}  // namespace benchwarmer::testing
