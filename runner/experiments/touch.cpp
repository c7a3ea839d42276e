#include "runner/experiments/touch.hpp"

#include <map>
#include <optional>
#include <set>

#include "analysis/lean/source.hpp"
#include "analysis/support/error.hpp"

namespace benchwarmer {
namespace {

// "A/B" for src/A/B.lean: the longest end of the path that Lake has built.
std::optional<std::string> builtModulePath(const Workspace& workspace, const fs::path& source) {
  if (source.extension() != ".lean") return std::nullopt;
  std::string path = source.lexically_relative(workspace.project.directory).replace_extension();
  if (path.starts_with("..")) return std::nullopt;
  while (!fs::exists(workspace.library / (path + ".olean"))) {
    const size_t slash = path.find('/');
    if (slash == std::string::npos) return std::nullopt;
    path.erase(0, slash + 1);
  }
  return path;
}

std::map<std::string, std::vector<std::string>> importersByPath(const Workspace& workspace) {
  std::map<std::string, std::vector<std::string>> importers;
  for (fs::recursive_directory_iterator entry(workspace.project.directory); entry != end(entry);
       ++entry) {
    if (entry->path().filename().native().starts_with('.')) entry.disable_recursion_pending();
    const std::optional<std::string> module = builtModulePath(workspace, entry->path());
    if (!module) continue;
    for (const Import& import : lean::readHeader(readFile(entry->path())).imports) {
      importers[lean::relativePathOf(import.module)].push_back(*module);
    }
  }
  return importers;
}

}  // namespace

std::vector<fs::path> productsStaleAfterTouching(const Workspace& workspace,
                                                 const std::vector<fs::path>& sources) {
  std::vector<std::string> pending;
  for (const fs::path& source : sources) {
    const std::optional<std::string> module = builtModulePath(workspace, source);
    if (!module) throw InputError(source.string() + " is not a module that this command builds");
    pending.push_back(*module);
  }
  auto importers = importersByPath(workspace);
  std::set<std::string> stale;
  std::vector<fs::path> products;
  while (!pending.empty()) {
    const std::string module = std::move(pending.back());
    pending.pop_back();
    if (!stale.insert(module).second) continue;
    products.push_back(workspace.library / (module + ".olean"));
    pending.insert(pending.end(), importers[module].begin(), importers[module].end());
  }
  return products;
}

}  // namespace benchwarmer
