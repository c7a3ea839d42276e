#include "analysis/graph/rebuild.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <utility>

#include "analysis/model/import_graph.hpp"

namespace benchwarmer {
namespace {

// The graph with its steps numbered in build order, so that an edit reaches only later ones.
struct OrderedStep {
  struct Edge {
    size_t step = 0;
    bool needsCode = false;
    bool isPublic = false;
    bool importsAll = false;
  };
  std::vector<Edge> imports;
  double seconds = 0;
  bool isLean = true;
};

std::vector<OrderedStep> inBuildOrder(const Run& run, const ImportGraph& graph) {
  std::vector<size_t> placeOf(graph.order.size());
  std::vector<OrderedStep> steps;
  for (const size_t index : graph.order) {
    const Module& module = run.modules[index];
    placeOf[index] = steps.size();
    OrderedStep& step = steps.emplace_back();
    step.seconds = module.wallSeconds.value_or(0);
    step.isLean = module.kind == StepKind::lean;
    for (const auto& [other, import] : graph.imports[index]) {
      if (step.isLean) {
        step.imports.push_back({placeOf[other], import->isMeta || !module.usesModuleSystem,
                                import->isPublic && steps[placeOf[other]].isLean,
                                import->importsAll});
      } else {
        // Compiling and linking follow whatever rebuilds the step that they wait for.
        step.imports.push_back({.step = placeOf[other], .importsAll = true});
      }
    }
  }
  return steps;
}

// Which of some edited modules reach one step, a bit for each.
template <size_t kWords>
struct Reach {
  std::array<uint64_t, kWords> reached{};
  std::array<uint64_t, kWords> exported{};
  std::array<uint64_t, kWords> rebuilt{};

  void edit(size_t bit) {
    for (auto* set : {&reached, &exported, &rebuilt}) (*set)[bit / 64] |= uint64_t{1} << (bit % 64);
  }

  // The rules are those of Lake's import traces.
  void follow(const OrderedStep::Edge& edge, const Reach& other) {
    const auto& visible = edge.needsCode ? other.reached : other.exported;
    const uint64_t ifAll = edge.importsAll ? ~uint64_t{0} : 0;
    const uint64_t ifPublic = edge.isPublic ? ~uint64_t{0} : 0;
    for (size_t i = 0; i < kWords; ++i) {
      reached[i] |= other.reached[i];
      rebuilt[i] |= visible[i] | (other.rebuilt[i] & ifAll);
      exported[i] |= visible[i] & ifPublic;
    }
  }
};

struct Rebuilt {
  int modules = 0;
  int steps = 0;
  double seconds = 0;

  void operator+=(const Rebuilt& more) {
    modules += more.modules;
    steps += more.steps;
    seconds += more.seconds;
  }
};

// Sums up the steps that each of 64 edits rebuilds, a byte of their bits at a time.
class WordTally {
 public:
  void add(uint64_t edits, const Rebuilt& step) {
    if (edits == ~uint64_t{0}) return ofAll_ += step;
    for (size_t byte = 0; edits != 0; ++byte, edits >>= 8) byValue_[byte][edits & 0xFF] += step;
  }

  Rebuilt of(size_t bit) const {
    Rebuilt sum = ofAll_;
    for (size_t value = 0; value < 256; ++value) {
      if (((value >> (bit % 8)) & 1) != 0) sum += byValue_[bit / 8][value];
    }
    return sum;
  }

 private:
  Rebuilt ofAll_;
  std::array<std::array<Rebuilt, 256>, 8> byValue_{};
};

struct RebuildCounts {
  std::vector<Rebuilt> byEditOf;
  std::vector<int> editsThatRebuild;
};

// One pass over the graph serves a batch of edits, so memory stays in proportion to the graph.
RebuildCounts countRebuilds(const std::vector<OrderedStep>& steps) {
  constexpr size_t kWords = 8;
  constexpr size_t kBatch = 64 * kWords;
  RebuildCounts counts{std::vector<Rebuilt>(steps.size()), std::vector<int>(steps.size())};
  std::vector<Reach<kWords>> reach(steps.size());
  for (size_t first = 0; first < steps.size(); first += kBatch) {
    std::vector<WordTally> tallies(kWords);
    for (size_t i = first; i < steps.size(); ++i) {
      const OrderedStep& step = steps[i];
      Reach<kWords> own;
      if (i - first < kBatch && step.isLean) own.edit(i - first);
      for (const OrderedStep::Edge& edge : step.imports) {
        if (edge.step >= first) own.follow(edge, reach[edge.step]);
      }
      for (size_t word = 0; word < kWords; ++word) {
        if (own.rebuilt[word] == 0) continue;
        tallies[word].add(own.rebuilt[word], {step.isLean ? 1 : 0, 1, step.seconds});
        counts.editsThatRebuild[i] += std::popcount(own.rebuilt[word]);
      }
      reach[i] = own;
    }
    for (size_t bit = 0; bit < kBatch && first + bit < steps.size(); ++bit) {
      counts.byEditOf[first + bit] = tallies[bit / 64].of(bit % 64);
    }
  }
  return counts;
}

// What one edit costs each step from the edited one on, up to the last of the `count` it rebuilds.
struct Rebuild {
  size_t edited = 0;
  std::vector<double> seconds;
  double longestPath = 0;
};

Rebuild followEdit(const std::vector<OrderedStep>& steps, size_t edited, int count) {
  Rebuild rebuild{edited};
  std::vector<Reach<1>> reach;
  std::vector<double> ends;
  for (size_t i = edited; count > 0; ++i) {
    Reach<1> own;
    if (i == edited) own.edit(0);
    double start = 0;
    for (const OrderedStep::Edge& edge : steps[i].imports) {
      if (edge.step < edited) continue;
      own.follow(edge, reach[edge.step - edited]);
      start = std::max(start, ends[edge.step - edited]);
    }
    const bool isRebuilt = own.rebuilt[0] != 0;
    if (isRebuilt) --count;
    reach.push_back(own);
    ends.push_back(start + rebuild.seconds.emplace_back(isRebuilt ? steps[i].seconds : 0));
    rebuild.longestPath = std::max(rebuild.longestPath, ends.back());
  }
  return rebuild;
}

// An edit's path is no longer than all that it rebuilds, nor than the longest chain that starts at
// it. So few edits need following before the rest cannot win.
Rebuild longestRebuild(const std::vector<OrderedStep>& steps, const RebuildCounts& counts) {
  constexpr double kRounding = 1 + 1e-9;
  std::vector<double> chainAfter(steps.size());
  std::vector<std::pair<double, size_t>> bounds;
  for (size_t i = steps.size(); i-- > 0;) {
    const double chain = steps[i].seconds + chainAfter[i];
    for (const auto& edge : steps[i].imports) {
      chainAfter[edge.step] = std::max(chainAfter[edge.step], chain);
    }
    // An edit to one of its imports rebuilds all of this and more, if the import is passed on.
    if (std::ranges::none_of(steps[i].imports, &OrderedStep::Edge::isPublic)) {
      bounds.emplace_back(std::min(chain, counts.byEditOf[i].seconds), i);
    }
  }
  std::ranges::sort(bounds, std::greater());
  Rebuild longest;
  for (const auto& [bound, edited] : bounds) {
    if (bound <= longest.longestPath * kRounding) break;
    Rebuild rebuild = followEdit(steps, edited, counts.byEditOf[edited].steps);
    if (rebuild.longestPath > longest.longestPath) longest = std::move(rebuild);
  }
  return longest;
}

BuildPath pathOf(const Rebuild& rebuild, const Run& run, const ImportGraph& graph) {
  std::vector<double> seconds(run.modules.size());
  for (size_t i = 0; i < rebuild.seconds.size(); ++i) {
    seconds[graph.order[rebuild.edited + i]] = rebuild.seconds[i];
  }
  BuildPath path = longestPath(run, graph, seconds);
  std::erase_if(path.steps, [](const PathStep& step) { return step.seconds == 0; });
  return path;
}

}  // namespace

RebuildAnalysis analyseRebuilds(const Run& run) {
  const ImportGraph graph = importGraphOf(run);
  const std::vector<OrderedStep> steps = inBuildOrder(run, graph);
  const RebuildCounts counts = countRebuilds(steps);
  RebuildAnalysis analysis{std::vector<EditCost>(steps.size()),
                           pathOf(longestRebuild(steps, counts), run, graph)};
  double allRebuilds = 0;
  for (size_t i = 0; i < steps.size(); ++i) {
    const Rebuilt& rebuilt = counts.byEditOf[i];
    const double inAllRebuilds = steps[i].seconds * counts.editsThatRebuild[i];
    analysis.costs[graph.order[i]] = {&run.modules[graph.order[i]], rebuilt.modules,
                                      rebuilt.seconds, inAllRebuilds};
    allRebuilds += inAllRebuilds;
  }
  for (EditCost& cost : analysis.costs) cost.meanShare /= allRebuilds > 0 ? allRebuilds : 1;
  return analysis;
}

}  // namespace benchwarmer
