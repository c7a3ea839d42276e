#pragma once

#include <gmock/gmock.h>

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "storage/archive/artifact.hpp"
#include "storage/system/file_lock.hpp"
#include "storage/system/files.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer::testing {

inline constexpr std::string_view kLakefile = R"(name = "demo"
defaultTargets = ["Demo"]
[[lean_lib]]
name = "Demo"
globs = ["Demo.+"]
)";

// A Lake project in a new git repository, with one commit. It has no .gitignore and no manifest.
class LeanProject {
 public:
  using Files = std::map<std::string, std::string>;

  explicit LeanProject(const Files& files, std::string name = "repository")
      : name_(std::move(name)) {
    if (!files.contains("lakefile.lean") && !files.contains("lean/lakefile.toml")) {
      write("lakefile.toml", kLakefile);
    }
    for (const auto& [path, content] : files) write(path, content);
    write("lean-toolchain", readFile(SOURCE_DIR "/tests/example/lean-toolchain"));
    git(root(), {"init", "--quiet", "--initial-branch=main"});
    commit();
  }

  fs::path root() const { return outside(name_); }
  fs::path outside(const std::string& name) const { return folder_.path() / name; }
  void write(const std::string& path, std::string_view content) const {
    writeFile(root() / path, content);
  }
  std::string commit() const { return commitAll(root(), "Edit"); }
  std::string status() const { return git(root(), {"status", "--porcelain"}); }
  void buildPlainly() const { outputOf({{"lake", "build"}, root(), environment}); }
  bool isUpToDate() const {
    return runProcess({{"lake", "build", "--no-build"}, root(), environment}).exitCode == 0;
  }

  ProcessResult command(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), builtProgram("benchwarmer"));
    return runProcess({arguments, root(), environment});
  }

  Run measure(std::vector<std::string> arguments = {}, int exitCode = 0) const {
    arguments.insert(arguments.begin(), {"run", "--output", outside("run.tar.gz")});
    const ProcessResult result = command(arguments);
    EXPECT_EQ(result.exitCode, exitCode) << result.out << result.err;
    return readArtifact(outside("run.tar.gz")).run;
  }

  // Spares the first run its check of the toolchain, by making that once for each build of ours.
  void skipToolchainCheck() const {
    const std::string program = builtProgram("benchwarmer");
    const fs::path shared = fs::path(BINARY_DIR) / "../checked-toolchain" /
                            std::to_string(fs::last_write_time(program).time_since_epoch().count());
    const fs::path place = ".lake/build/benchwarmer";
    fs::create_directories(shared.parent_path());
    const FileLock lock(shared.parent_path() / "lock", [] {});
    if (!fs::exists(shared)) {
      const LeanProject first(Files{{"Demo/A.lean", ""}});
      first.measure();
      fs::copy(first.root() / place, shared);
    }
    write(".lake/.gitignore", "*\n");
    fs::create_directories(root() / place);
    fs::copy(shared, root() / place);
  }

  std::map<std::string, std::optional<std::string>> environment;

 private:
  std::string name_;
  TemporaryDirectory folder_;
};

// Those that the run built itself.
inline std::vector<std::string> rebuiltIn(const Run& run) {
  std::vector<std::string> names;
  for (const Module& module : run.modules) {
    if (module.status != ModuleStatus::carried) names.push_back(module.name);
  }
  return names;
}

}  // namespace benchwarmer::testing
