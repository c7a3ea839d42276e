#pragma once

#include <boost/dynamic_bitset.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fix/proposal.hpp"
#include "analysis/fix/survey.hpp"
#include "analysis/lean/source.hpp"

namespace benchwarmer::fix {

// What a narrowing takes from the project.
struct Loss {
  std::map<std::string, double> shareOfImports;  // For each module that then sees less.
  int loadedModules = 0;
  bool reachesUnbuiltFile = false;
};

// Which modules each module sees, as imports are narrowed one after another.
class ImportVisibility {
 public:
  // `unbuilt` are the headers of the project's files that the run does not cover.
  ImportVisibility(const Run& run, const Survey& survey, const std::vector<lean::Header>& unbuilt);

  // Completes the narrowing with the fewest imports that keep in sight all that the module, and
  // those downstream of it, use. It leaves out those of `added` that are no help. Nothing if the
  // import itself is needed.
  std::optional<Narrowing> complete(const std::string& module, Narrowing narrowing) const;

  Loss lossFrom(const std::string& module, const Narrowing& narrowing) const;
  void apply(const std::string& module, const Narrowing& narrowing);

  bool usesDirectly(const std::string& module, const std::string& imported) const;

 private:
  using Set = boost::dynamic_bitset<>;
  struct Edge {
    size_t module = 0;
    bool isPublic = true;
    bool importsAll = false;
  };
  struct Sight {
    Set reached;   // Along any imports.
    Set exported;  // What an importer sees, the module itself included.
    Set visible;

    bool operator==(const Sight&) const = default;
  };
  struct Node {
    std::string name;  // Empty for an unbuilt file.
    std::vector<Edge> imports;
    bool usesModuleSystem = true;
    bool isOwn = false;
    Set needs;
    Sight sight;
  };

  std::vector<Edge> edgesOf(const std::vector<Import>& imports) const;
  std::vector<Edge> edgesAfter(size_t module, const Narrowing& narrowing) const;
  Sight sightOf(size_t module, const std::vector<Edge>& imports,
                const std::map<size_t, Sight>& changed) const;
  // Those that change.
  std::map<size_t, Sight> sightsAfter(size_t module, const Narrowing& narrowing) const;
  Set missingAfter(size_t module, const Narrowing& narrowing) const;

  std::vector<Node> nodes_;
  std::map<std::string, size_t> indices_;
  size_t modules_ = 0;  // Unbuilt files come after them.
};

}  // namespace benchwarmer::fix
