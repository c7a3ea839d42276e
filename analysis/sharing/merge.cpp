#include "analysis/sharing/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/model/normalise.hpp"
#include "analysis/sharing/inputs.hpp"
#include "analysis/support/error.hpp"

namespace benchwarmer {
namespace {

bool hasStarted(const Part& part) {
  return !part.wholeRun.empty() || part.run.failure.empty();
}

// A module's failure is judged by what the module read. This is any other.
bool lakeFailedIn(const Part& part) {
  return !part.run.failure.empty() &&
         std::ranges::count(part.run.modules, ModuleStatus::failed, &Module::status) == 0;
}

void checkAlike(const Part& one, const Part& other) {
  const auto require = [](bool same, std::string_view what) {
    if (!same) throw InputError(fmt::format("the parts do not belong together: {}", what));
  };
  require(one.run.commit == other.run.commit,
          fmt::format("one is of the commit {:.7} and another of {:.7}", one.run.commit,
                      other.run.commit));
  require(one.sources == other.sources, "the sources were edited between them");
  require(one.targets == other.targets, "they have different targets");
  require(builtAlike(one.run, other.run), "they had different toolchains or dependencies");
  require(one.run.method == other.run.method, "different versions of Benchwarmer measured them");
  require(one.evidence.base == other.evidence.base || one.evidence.base.empty() ||
              other.evidence.base.empty(),
          "they have different bases");
  require(one.again != other.again || one.shard.count == other.shard.count,
          fmt::format("one is of {} shards and another of {}", one.shard.count, other.shard.count));
}

// Those of the earliest round that lacks any.
void findMissing(const std::vector<Part>& parts, Merge& merge) {
  std::map<std::pair<size_t, std::vector<std::string>>, std::map<int, const Part*>> rounds;
  for (const Part& part : parts) {
    const Part*& known = rounds[{part.again.size(), part.again}][part.shard.number];
    if (known == nullptr || hasStarted(part)) known = &part;
  }
  if (rounds.empty() || rounds.begin()->first.first > 0) {
    throw InputError("the parts of the first round are missing");
  }
  for (const auto& [round, shards] : rounds) {
    const int count = shards.begin()->second->shard.count;
    for (int number = 1; number <= count; ++number) {
      const auto found = shards.find(number);
      if (found != shards.end() && hasStarted(*found->second)) continue;
      merge.missing.push_back({number, count});
      if (found != shards.end()) merge.failure = found->second->run.failure;
    }
    if (!merge.missing.empty()) return;
  }
}

// One part's measurement of one module.
struct Attempt {
  const Part* part = nullptr;
  const Module* module = nullptr;
  const Provenance* provenance = nullptr;

  bool failed() const { return module->status == ModuleStatus::failed; }
};

class Merger {
 public:
  // The parts are in order of preference.
  explicit Merger(const std::vector<const Part*>& parts) : parts_(parts), lead_(*parts.front()) {
    std::map<std::string_view, std::vector<Attempt>> byName;
    for (const Part* part : parts) {
      for (const Module& module : part->run.modules) {
        byName[module.name].push_back({part, &module, &part->provenance.at(module.name)});
      }
    }
    for (const Part* part : parts) {
      for (const std::string& name : part->wholeRun) {
        if (!byName.contains(name)) absent_.insert(name);
      }
    }
    for (auto& [name, attempts] : byName) {
      outline_.modules.push_back(*attempts.front().module);
      attempts_.push_back(std::move(attempts));
    }
    graph_ = importGraphOf(outline_);
    settle();
  }

  // Empty if the run is whole, or if it is known to fail.
  std::vector<std::string> modulesToBuildInOrder() const {
    if (!failedModules().empty()) return {};
    std::set<std::string> names = absent_;
    std::vector<bool> unsettled = exact_;
    unsettled.flip();
    std::vector<Products> offered;
    offered.reserve(chosen_.size());
    for (const Attempt& attempt : chosen_) offered.push_back(attempt.provenance->offered);
    const std::vector<bool> seen = changesSeenBy(outline_, graph_, unsettled, offered, products());
    // Benchmarks, and Lake's other jobs, can read any product at all.
    const bool readsAll =
        !lead_.run.benchmarks.empty() || std::ranges::any_of(parts_, [&](const Part* part) {
          return part->again == lead_.again && lakeFailedIn(*part);
        });
    std::vector<bool> covered(chosen_.size());
    for (const size_t i : graph_.order) {
      covered[i] = std::ranges::any_of(
          graph_.imports[i], [&](const ImportGraph::Edge& edge) { return covered[edge.module]; });
      const bool changed = offered[i] != chosen_[i].provenance->wrote;
      // The last case is of jobs that started from different builds.
      if (seen[i] || chosen_[i].failed() || (readsAll && changed) ||
          (unsettled[i] && !covered[i])) {
        names.insert(outline_.modules[i].name);
        covered[i] = true;
      }
    }
    if (names.empty()) return {};
    names.insert(lead_.again.begin(), lead_.again.end());
    return {names.begin(), names.end()};
  }

  Artifact whole() const {
    Artifact artifact{lead_.run, {.baseBenchmarkSeconds = lead_.evidence.baseBenchmarkSeconds}};
    Run& run = artifact.run;
    run.modules.clear();
    for (size_t i = 0; i < chosen_.size(); ++i) {
      if (exact_[i]) run.modules.push_back(*chosen_[i].module);
    }
    run.failure = whyPartial();
    // Unless every shard had the base, some suspects were never run again.
    if (std::ranges::none_of(parts_,
                             [](const Part* part) { return part->evidence.base.empty(); })) {
      artifact.evidence.base = lead_.evidence.base;
    }
    for (const Part* part : parts_) {
      const auto isTaken = [&](const auto& look) { return sourceOf(look.module) == part; };
      std::ranges::copy_if(part->evidence.reruns, std::back_inserter(artifact.evidence.reruns),
                           isTaken);
      std::ranges::copy_if(part->evidence.traces, std::back_inserter(artifact.evidence.traces),
                           isTaken);
    }
    normalise(artifact);
    return artifact;
  }

  // Null if no part measured it exactly.
  const Part* sourceOf(std::string_view name) const {
    const Module* module = findModule(outline_, name);
    if (module == nullptr) return nullptr;
    const size_t index = module - outline_.modules.data();
    return exact_[index] ? chosen_[index].part : nullptr;
  }

 private:
  std::vector<Products> products() const {
    std::vector<Products> all;
    all.reserve(chosen_.size());
    for (const Attempt& attempt : chosen_) {
      all.push_back(attempt.failed() ? attempt.provenance->offered : attempt.provenance->wrote);
    }
    return all;
  }

  // An attempt is exact if it read what exact attempts wrote. Where there is none, the latest one
  // stands in, as the best guess at what else will have to be measured again.
  void settle() {
    chosen_.resize(attempts_.size());
    exact_.resize(attempts_.size());
    std::vector<bool> isSound(attempts_.size());
    InputDigests inputs(outline_, graph_);
    for (const size_t i : graph_.order) {
      const Fingerprint read = inputs.of(i);
      // A further round carries over what an earlier one may have measured.
      chosen_[i] = std::ranges::max(attempts_[i], {}, [&](const Attempt& attempt) {
        const bool fits = attempt.provenance->read == read;
        return std::pair(fits, fits && attempt.module->status != ModuleStatus::carried);
      });
      exact_[i] = chosen_[i].provenance->read == read &&
                  std::ranges::all_of(graph_.imports[i], [&](const ImportGraph::Edge& edge) {
                    return isSound[edge.module];
                  });
      isSound[i] = exact_[i] && !chosen_[i].failed();
      const Provenance& provenance = *chosen_[i].provenance;
      inputs.settle(i, chosen_[i].failed() ? provenance.offered : provenance.wrote);
    }
  }

  std::vector<std::string> failedModules() const {
    std::vector<std::string> names;
    for (size_t i = 0; i < chosen_.size(); ++i) {
      if (exact_[i] && chosen_[i].failed()) names.push_back(outline_.modules[i].name);
    }
    return names;
  }

  std::string whyPartial() const {
    if (const auto failed = failedModules(); !failed.empty()) return describeFailedModules(failed);
    for (const Part* part : parts_) {
      if (part->again == lead_.again && lakeFailedIn(*part)) return part->run.failure;
    }
    return "";
  }

  const std::vector<const Part*>& parts_;
  const Part& lead_;  // The first shard of the last round, which alone ran the benchmarks.
  Run outline_;
  ImportGraph graph_;
  std::set<std::string> absent_;
  std::vector<std::vector<Attempt>> attempts_;
  std::vector<Attempt> chosen_;
  std::vector<bool> exact_;
};

}  // namespace

Merge mergeParts(const std::vector<Part>& parts) {
  std::vector<const Part*> started;
  for (const Part& part : parts) {
    if (!hasStarted(part)) continue;
    for (const Part* other : started) checkAlike(*other, part);
    started.push_back(&part);
  }
  Merge merge;
  findMissing(parts, merge);
  if (!merge.missing.empty()) return merge;

  std::ranges::stable_sort(started, std::greater(), [](const Part* part) {
    return std::tuple(part->again.size(), -part->shard.number);
  });
  const Merger merger(started);
  merge.again = merger.modulesToBuildInOrder();
  if (!merge.again.empty()) return merge;
  merge.whole = merger.whole();
  for (const DeepTrace& trace : merge.whole->evidence.traces) {
    if (!hasProfile(merge.whole->evidence, trace.module)) continue;
    merge.profileSources[trace.module] = merger.sourceOf(trace.module) - parts.data();
  }
  return merge;
}

}  // namespace benchwarmer
