#include "analysis/fix/imports/advice.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/graph/longest_path.hpp"

namespace benchwarmer::fix {
namespace {

constexpr size_t kMostAdvice = 10;
constexpr size_t kMostNames = 3;

// A field or a constructor belongs to the declaration that its name extends.
const Declaration* declarationOf(const Module& module, const std::string& constant) {
  for (std::string name = owningDeclaration(constant); !name.empty();) {
    if (const Declaration* found = declarationNamed(module, name)) return found;
    name.resize(name.find('.') == std::string::npos ? 0 : name.rfind('.'));
  }
  return nullptr;
}

// Of one module.
struct NeededPart {
  std::set<std::string> direct;
  std::set<const Declaration*> all;  // With what those rest on.
};

NeededPart partNeeded(const Module& module, const SurveyedModule& provider,
                      const SurveyedModule& importer) {
  NeededPart part;
  std::set<std::string> seen;
  std::vector<std::string> waiting;
  const auto visitUses = [&](const SurveyedConstant& user) {
    for (const std::string& used : user.uses) {
      if (provider.constants.contains(used) && seen.insert(used).second) waiting.push_back(used);
    }
  };
  for (const auto& [name, constant] : importer.constants) visitUses(constant);
  const size_t direct = waiting.size();
  for (size_t i = 0; i < waiting.size(); ++i) {
    visitUses(provider.constants.at(waiting[i]));
    const Declaration* declaration = declarationOf(module, waiting[i]);
    if (declaration == nullptr) continue;
    part.all.insert(declaration);
    if (i < direct) part.direct.insert(declaration->name);
  }
  return part;
}

class SplitAdviser {
 public:
  SplitAdviser(const Run& run, const Survey& survey)
      : run_(run), survey_(survey), graph_(importGraphOf(run)), seconds_(wallSecondsOf(run)) {}

  std::optional<PathAdvice> advise(const Module& module, const Module& importer) const {
    const SurveyedModule* provider = survey_.find(module.name);
    const SurveyedModule* user = survey_.find(importer.name);
    // What an importer that declares nothing passes on is for its own importers to use.
    if (provider == nullptr || user == nullptr || user->constants.empty()) return std::nullopt;
    const NeededPart part = partNeeded(module, *provider, *user);
    // It is needed for its notation or its tactics, whose cost is not told apart.
    if (part.all.empty() && needs(importer, module)) return std::nullopt;
    PathAdvice advice{.kind = PathAdvice::Kind::split,
                      .module = module.name,
                      .importer = importer.name,
                      .needed = {part.direct.begin(), part.direct.end()}};
    double neededWork = 0;
    for (const Declaration* declaration : part.all) {
      neededWork += declaration->heartbeats.value_or(0);
      advice.line = std::max(advice.line, declaration->endLine);
    }
    double allWork = 1;
    for (const Declaration& any : module.declarations) allWork += any.heartbeats.value_or(0);
    const double whole = module.wallSeconds.value_or(0);
    const double work = whole * workingShareOf(module);
    const double first = part.all.empty() ? 0 : whole - work + work * neededWork / allWork;
    const double addedStart = part.all.empty() ? 0 : whole - work;
    advice.pathSeconds = std::ranges::max(earliestEnds(graph_, seconds_)) -
                         pathAfterSplit(module, importer, first, whole + addedStart);
    return advice;
  }

 private:
  bool needs(const Module& user, const Module& module) const {
    const SurveyedModule* surveyed = survey_.find(user.name);
    return surveyed != nullptr && std::ranges::count(surveyed->needs, module.name) > 0;
  }

  // The importer waits for the first part only. Any other module that uses either waits for both.
  double pathAfterSplit(const Module& module, const Module& importer, double first,
                        double both) const {
    const auto split = static_cast<size_t>(&module - run_.modules.data());
    std::vector<double> ends(seconds_.size());
    for (const size_t index : graph_.order) {
      const bool isImporter = &run_.modules[index] == &importer;
      double start = !isImporter && needs(run_.modules[index], module) ? ends[split] : 0;
      for (const ImportGraph::Edge& edge : graph_.imports[index]) {
        const double earlier = isImporter && edge.module == split ? both - first : 0;
        start = std::max(start, ends[edge.module] - earlier);
      }
      ends[index] = start + (index == split ? both : seconds_[index]);
    }
    return std::ranges::max(ends);
  }

  const Run& run_;
  const Survey& survey_;
  ImportGraph graph_;
  std::vector<double> seconds_;
};

PathAdvice adviceFrom(const Proposal& proposal) {
  PathAdvice advice{.module = proposal.narrowing.dropped.module,
                    .importer = proposal.module,
                    .line = proposal.edit.line,
                    .pathSeconds = proposal.edit.saving.pathSeconds};
  for (const Import& import : proposal.narrowing.added) advice.needed.push_back(import.module);
  return advice;
}

}  // namespace

std::vector<PathAdvice> adviseOnPath(const Run& run, const Survey& survey,
                                     const std::vector<Proposal>& narrowings) {
  std::vector<PathAdvice> advice;
  std::ranges::transform(narrowings, std::back_inserter(advice), adviceFrom);
  const SplitAdviser adviser(run, survey);
  const BuildPath path = longestPath(run);
  for (size_t i = 1; i < path.steps.size(); ++i) {
    const Module& module = *findModule(run, path.steps[i - 1].module);
    const Module& importer = *findModule(run, path.steps[i].module);
    const bool isNarrowed = std::ranges::any_of(advice, [&](const PathAdvice& other) {
      return other.module == module.name && other.importer == importer.name;
    });
    if (isNarrowed) continue;
    if (auto split = adviser.advise(module, importer)) advice.push_back(*std::move(split));
  }
  const double least = std::max(rowOf(Metric::wallSeconds).leastChange, path.seconds / 100);
  std::erase_if(advice, [&](const PathAdvice& one) { return one.pathSeconds < least; });
  std::ranges::stable_sort(advice, std::greater(), &PathAdvice::pathSeconds);
  advice.resize(std::min(advice.size(), kMostAdvice));
  for (PathAdvice& one : advice) {
    one.neededCount = static_cast<int>(one.needed.size());
    one.needed.resize(std::min(one.needed.size(), kMostNames));
  }
  return advice;
}

}  // namespace benchwarmer::fix
