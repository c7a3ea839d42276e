#include "tests/fake_github/example_project.hpp"

#include "analysis/support/text.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer::fake {

ExampleProject::ExampleProject(FakeGitHub& github, std::string repository, const Files& extras,
                               bool isPrivate)
    : github_(github), repository_(std::move(repository)) {
  fs::copy(fs::path(SOURCE_DIR) / "tests/example", path(), fs::copy_options::recursive);
  fs::remove_all(path() / ".lake");
  for (const auto& [file, content] : extras) writeFile(path() / file, content);
  testing::git(path(), {"init", "--quiet", "--initial-branch=main"});
  testing::commitAll(path(), "Start the example");
  github_.createRepository(repository_, {}, isPrivate);
}

void ExampleProject::startBranch(const std::string& name) {
  testing::git(path(), {"checkout", "--quiet", "-b", name});
}

void ExampleProject::replace(const std::string& file, const std::string& from,
                             const std::string& to) {
  const std::string text = readFile(path() / file);
  if (text.find(from) == std::string::npos) {
    throw std::runtime_error(file + " does not hold " + from);
  }
  writeFile(path() / file, replaceAll(text, from, to));
}

void ExampleProject::append(const std::string& file, const std::string& text) {
  writeFile(path() / file, readFile(path() / file) + text);
}

void ExampleProject::makeProofSlow() {
  replace("Example/Sums.lean", "intro a b; rw [Nat.add_comm]", "decide +kernel");
}

std::string ExampleProject::push(const std::string& message) {
  if (!testing::git(path(), {"status", "--porcelain"}).empty()) testing::commitAll(path(), message);
  return github_.pushFromGit(repository_, path(),
                             testing::git(path(), {"branch", "--show-current"}));
}

}  // namespace benchwarmer::fake
