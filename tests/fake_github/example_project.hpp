#pragma once

#include <string>

#include "storage/system/files.hpp"
#include "tests/fake_github/fake_github.hpp"

namespace benchwarmer::fake {

// A real git clone of tests/example, whose remote is a new repository of the fake GitHub.
class ExampleProject {
 public:
  static constexpr const char* kSlowProof = "sumTo_add_comm";

  // `extras` are added to the first commit. Nothing is pushed yet.
  ExampleProject(FakeGitHub& github, std::string repository, const Files& extras,
                 bool isPrivate = false);

  const fs::path& path() const { return folder_.path(); }
  void startBranch(const std::string& name);
  // Throws if the file does not hold `from`.
  void replace(const std::string& file, const std::string& from, const std::string& to);
  void append(const std::string& file, const std::string& text);
  // Proves kSlowProof by trying every case.
  void makeProofSlow();
  // Commits any changes, pushes the current branch and returns its tip.
  std::string push(const std::string& message = "Change");

 private:
  FakeGitHub& github_;
  std::string repository_;
  TemporaryDirectory folder_;
};

}  // namespace benchwarmer::fake
