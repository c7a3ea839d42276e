#include "runner/fix/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "analysis/support/text.hpp"
#include "runner/measure/records.hpp"
#include "runner/project/git.hpp"

namespace benchwarmer::fix {
namespace {

struct NamedPlace {
  const Module* module = nullptr;
  std::string declaration;  // Empty for the whole module.
};

NamedPlace findDeclarationIn(const Run& run, const std::string& name) {
  std::vector<NamedPlace> exact;
  std::vector<NamedPlace> shortened;
  for (const Module& module : run.modules) {
    for (const Declaration& declaration : module.declarations) {
      if (declaration.name == name) exact.push_back({&module, name});
      if (declaration.name.ends_with("." + name)) shortened.push_back({&module, declaration.name});
    }
  }
  const std::vector<NamedPlace>& found = exact.empty() ? shortened : exact;
  if (found.empty()) {
    throw std::runtime_error(
        fmt::format("the targets have no file, module or declaration called \"{}\"", name));
  }
  if (found.size() == 1) return found[0];
  throw std::runtime_error(fmt::format(
      "\"{}\" could be {} in {} or {} in {}. Give its full name, or its module", name,
      found[0].declaration, found[0].module->name, found[1].declaration, found[1].module->name));
}

NamedPlace findPlace(const Project& project, const Run& run, const std::string& name) {
  if (!name.ends_with(".lean")) {
    const Module* module = findModule(run, name);
    return module != nullptr && !module->path.empty() ? NamedPlace{module}
                                                      : findDeclarationIn(run, name);
  }
  const std::string path =
      fs::canonical(locateSource(project, name)).lexically_relative(project.repository);
  const auto found = std::ranges::find(run.modules, path, &Module::path);
  if (found != run.modules.end()) return {&*found};
  throw std::runtime_error(fmt::format("no target builds {}. Name one with --target", name));
}

// With those that git does not track yet, by their paths from the repository's root.
std::set<std::string> filesChangedSince(const Project& project, const std::string& revision) {
  const std::string names =
      gitOutput(project.repository,
                {"diff", "--name-only", "--no-renames", "-z", "--end-of-options", revision, "--"}) +
      gitOutput(project.repository, {"ls-files", "-z", "--others", "--exclude-standard"});
  std::set<std::string> files;
  for (const std::string_view name : split(names, '\0')) {
    if (!name.empty()) files.emplace(name);
  }
  return files;
}

}  // namespace

std::vector<EditableFile> chooseSubjects(const Project& project, const Run& run,
                                         const std::vector<std::string>& names,
                                         const std::string& base) {
  std::map<const Module*, std::set<std::string>> chosen;
  for (const std::string& name : names) {
    const NamedPlace place = findPlace(project, run, name);
    chosen[place.module].insert(place.declaration);
  }
  if (names.empty()) {
    const auto changed = base.empty() ? std::set<std::string>() : filesChangedSince(project, base);
    for (const Module& module : run.modules) {
      if (!module.path.empty() && (base.empty() || changed.contains(module.path))) chosen[&module];
    }
  }
  std::vector<EditableFile> subjects;
  for (auto& [module, declarations] : chosen) {
    const std::string saved = readFile(project.repository / module->path);
    if (hashSource(saved) != module->sourceHash) {
      throw std::runtime_error(module->path + " was edited during the build. Try again");
    }
    if (declarations.contains("")) declarations.clear();
    subjects.push_back({module, saved, SourceText(module->path, saved), std::move(declarations)});
  }
  return subjects;
}

}  // namespace benchwarmer::fix
