#include "runner/project/project.hpp"

#include <fmt/format.h>

#include <set>

#include "runner/project/git.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

std::optional<fs::path> projectAround(fs::path folder, const fs::path& top) {
  for (; !hasLakefile(folder); folder = folder.parent_path()) {
    if (folder == top || folder == folder.root_path()) return std::nullopt;
  }
  return folder;
}

Project repositoryHere() {
  const fs::path here = fs::canonical(".");
  const std::optional<std::string> top = tryGit(here, {"rev-parse", "--show-toplevel"});
  return {.repository = top ? fs::canonical(*top) : projectAround(here, {}).value_or(here),
          .inGit = top.has_value()};
}

fs::path onlyProjectIn(const fs::path& repository) {
  std::set<fs::path> folders;
  for (const fs::path& lakefile : listFiles(repository, {"*/lakefile.lean", "*/lakefile.toml"})) {
    folders.insert(lakefile.parent_path());
  }
  std::vector<std::string> outermost;
  for (const fs::path& folder : folders) {
    if (!projectAround(folder.parent_path(), repository)) {
      outermost.push_back(folder.lexically_relative(repository));
    }
  }
  if (outermost.size() == 1) return repository / outermost[0];
  if (outermost.empty()) {
    throw std::runtime_error("no Lake project here: found no lakefile.toml or lakefile.lean in " +
                             repository.string());
  }
  throw std::runtime_error(
      fmt::format("there are several Lake projects ({}): name one as `project` in {}",
                  fmt::join(outermost, ", "), kRepositoryConfigFile));
}

}  // namespace

void ignoreLakeFolder(const fs::path& package) {
  const fs::path file = package / ".lake/.gitignore";
  if (!fs::exists(file)) writeFile(file, "*\n");
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  const fs::path way = path.lexically_relative(folder);
  return !way.empty() && *way.begin() != "..";
}

double bytesBelow(const fs::path& folder) {
  double bytes = 0;
  if (!fs::is_directory(fs::symlink_status(folder))) return bytes;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && entry.is_regular_file()) {
      bytes += static_cast<double>(entry.file_size());
    }
  }
  return bytes;
}

bool hasLakefile(const fs::path& directory) {
  return fs::exists(directory / "lakefile.lean") || fs::exists(directory / "lakefile.toml");
}

fs::path locateSource(const Project& project, const std::string& file) {
  for (const fs::path& folder : {fs::path("."), project.directory, project.repository}) {
    if (fs::is_regular_file(folder / file)) return fs::canonical(folder / file);
  }
  throw std::runtime_error("there is no file " + file);
}

std::string readProjectFile(const Project& project, std::string_view name) {
  const fs::path path = project.directory / name;
  return fs::exists(path) ? readFile(path) : "";
}

RepositoryConfig findRepositoryConfig(const fs::path& configFile) {
  const fs::path file =
      configFile.empty() ? repositoryHere().repository / kRepositoryConfigFile : configFile;
  return configFile.empty() && !fs::exists(file) ? RepositoryConfig()
                                                 : parseRepositoryConfig(readFile(file));
}

Project findProject(const fs::path& configFile) {
  const PhaseTimer timer(Phase::environment);
  Project project = repositoryHere();
  project.config = findRepositoryConfig(configFile);
  const std::optional<fs::path> around = projectAround(fs::canonical("."), project.repository);
  const bool named = project.config.project != ".";
  if (named && (!around || *around == project.repository)) {
    project.directory = fs::weakly_canonical(project.repository / project.config.project);
    if (!hasLakefile(project.directory)) {
      throw std::runtime_error(
          fmt::format(R"({} says project = "{}", but that folder has no lakefile)",
                      kRepositoryConfigFile, project.config.project));
    }
  } else {
    project.directory = around ? *around : onlyProjectIn(project.repository);
  }
  return project;
}

}  // namespace benchwarmer
