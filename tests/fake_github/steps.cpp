#include "tests/fake_github/steps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/text.hpp"
#include "runner/system/process.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/api.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer::fake {
namespace {

Strings parseOutputs(const std::string& text) {
  Strings outputs;
  const auto lines = splitLines(text);
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const size_t mark = line->find_first_of("=<");
    if (mark == std::string_view::npos) throw std::runtime_error("GITHUB_OUTPUT is malformed");
    std::string& value = outputs[std::string(line->substr(0, mark))];
    if ((*line)[mark] == '=') {
      value = line->substr(mark + 1);
      continue;
    }
    const auto end = std::find(line + 1, lines.end(), line->substr(mark + 2));
    if (end == lines.end()) throw std::runtime_error("GITHUB_OUTPUT lacks a closing delimiter");
    value = fmt::format("{}", fmt::join(line + 1, end, "\n"));
    line = end;
  }
  return outputs;
}

Commit commitToCheckOut(const Machine& machine, const Strings& inputs) {
  World& world = machine.world;
  const std::lock_guard lock(world.mutex);
  const std::string name = lookUp(inputs, "repository");
  const Repository& repository =
      name.empty() ? world.repositories.at(machine.run.repositoryId) : world.repository(name);
  const bool allowed =
      covers(world, machine.token, repository) && machine.token.permissions.contains("contents");
  if (repository.isPrivate && !allowed) throw std::runtime_error("Repository not found");
  const std::string ref = lookUp(inputs, "ref");
  return world.commits.at(ref.empty() ? machine.run.sha : world.resolve(repository, ref));
}

void checkOut(const Machine& machine, const Strings& inputs) {
  if (lookUp(inputs, "persist-credentials") != "false") {
    throw std::runtime_error("this checkout would leave the job's token on disk");
  }
  const Commit commit = commitToCheckOut(machine, inputs);
  const fs::path folder = machine.workspace() / lookUp(inputs, "path");
  fs::create_directories(folder);
  if (commit.gitDirectory.empty()) {
    for (const auto& [path, content] : commit.files) writeFile(folder / path, content);
    return;
  }
  testing::git(folder, {"init", "--quiet"});
  testing::git(folder, {"fetch", "--quiet", "--depth=1", commit.gitDirectory, commit.sha});
  testing::git(folder, {"checkout", "--quiet", "--force", commit.sha});
}

// A cache is found only under the path that it was saved from.
fs::path cacheFile(const Machine& machine, const std::string& key, const Strings& inputs) {
  return machine.world.directory.path() /
         sha256(fmt::format("{} {} {}", machine.run.repositoryId, key, inputs.at("path")));
}

void restoreCache(const Machine& machine, const Strings& inputs) {
  if (machine.cacheMode == "none") return;
  const std::string keys = inputs.at("key") + "\n" + lookUp(inputs, "restore-keys");
  if (splitLines(keys).size() > 10) {
    throw std::runtime_error("Keys are limited to a maximum of 10.");
  }
  const std::lock_guard lock(machine.world.mutex);
  const auto& saved = machine.world.cacheKeys[machine.run.repositoryId];
  for (const std::string_view prefix : splitLines(keys)) {
    for (auto key = saved.rbegin(); key != saved.rend(); ++key) {
      if (!key->starts_with(prefix) || !fs::exists(cacheFile(machine, *key, inputs))) continue;
      fs::copy_file(cacheFile(machine, *key, inputs), machine.workspace() / inputs.at("path"));
      machine.world.caches.at(*key).lastUsedAt = currentTime();
      machine.log += fmt::format("Cache restored from key: {}\n", *key);
      return;
    }
  }
}

void saveCache(const Machine& machine, const Strings& inputs) {
  if (machine.cacheMode != "write") return;
  const std::string& key = inputs.at("key");
  const std::lock_guard lock(machine.world.mutex);
  if (std::ranges::count(machine.world.cacheKeys[machine.run.repositoryId], key) > 0) return;
  fs::copy_file(machine.workspace() / inputs.at("path"), cacheFile(machine, key, inputs),
                fs::copy_options::overwrite_existing);
  machine.world.addCache(machine.run.repositoryId, key);
}

fs::path artifactFolder(const Machine& machine, const Strings& inputs) {
  return machine.world.directory.path() / std::to_string(machine.run.id) / inputs.at("name");
}

void uploadArtifact(const Machine& machine, const Strings& inputs) {
  const fs::path source = machine.workspace() / inputs.at("path");
  const fs::path folder = artifactFolder(machine, inputs);
  if (!fs::exists(source)) return;
  if (lookUp(inputs, "overwrite") == "true") fs::remove_all(folder);
  if (!fs::create_directories(folder)) throw std::runtime_error("an artifact of this name exists");
  fs::copy(source, folder);
  // Artifacts are zip files that keep no modes.
  for (const auto& file : fs::directory_iterator(folder)) fs::permissions(file, fs::perms(0644));
}

void downloadArtifact(const Machine& machine, const Strings& inputs) {
  const fs::path target = machine.workspace() / inputs.at("path");
  fs::create_directories(target);
  fs::copy(artifactFolder(machine, inputs), target,
           fs::copy_options::overwrite_existing | fs::copy_options::recursive);
}

}  // namespace

void Machine::runScript(const std::string& script, Strings environment, Strings& outputs) {
  const fs::path outputFile = root.path() / "output";
  writeFile(outputFile, "");
  environment["GITHUB_OUTPUT"] = outputFile;
  environment["GITHUB_STEP_SUMMARY"] = summaryFile();
  // Only what it takes to find Lean comes from outside.
  for (const char* name : {"PATH", "HOME", "ELAN_HOME"}) {
    if (const char* value = std::getenv(name)) environment.emplace(name, value);
  }
  Command command{.arguments = {"env", "-i"}, .directory = workspace(), .err = Output::merge};
  for (const auto& [name, value] : environment) {
    command.arguments.push_back(fmt::format("{}={}", name, value));
  }
  command.arguments.insert(command.arguments.end(), {"bash", "-e", "-c", script});
  const ProcessResult result = runProcess(command);
  log += result.out;
  outputs = parseOutputs(readFile(outputFile));
  if (result.exitCode != 0) throw std::runtime_error(fmt::format("exit code {}", result.exitCode));
}

void Machine::useAction(const std::string& action, const Strings& inputs) {
  const std::map<std::string, void (*)(const Machine&, const Strings&)> standIns{
      {"actions/checkout", checkOut},
      {"actions/cache/restore", restoreCache},
      {"actions/cache/save", saveCache},
      {"actions/upload-artifact", uploadArtifact},
      {"actions/download-artifact", downloadArtifact}};
  standIns.at(action.substr(0, action.find('@')))(*this, inputs);
}

}  // namespace benchwarmer::fake
