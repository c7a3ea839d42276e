#include "analysis/lean/costs.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/formats/source_tokens.hpp"

namespace benchwarmer::lean {
namespace {

constexpr std::string_view kKernel = "kernel";
constexpr std::string_view kInstanceSearch = "instance search";

double toThousandths(double value) {
  return std::max(std::round(value * 1000) / 1000, 0.0);
}

std::string activityOf(const ProfileNode& node, const std::string& outer) {
  if (outer == kInstanceSearch) return outer;
  if (node.traceClass == "Kernel") return std::string(kKernel);
  if (node.traceClass.starts_with("Meta.synthInstance")) return std::string(kInstanceSearch);
  if (node.traceClass.starts_with("Compiler") || node.text == "Lean.compileDecls") {
    return "compiler";
  }
  if (node.traceClass == "Elab.async" && node.text.ends_with("runLintersAsync")) return "linters";
  if (node.traceClass.starts_with("Elab.def.processPreDef")) return "processing the definition";
  const std::string tactic = tacticOf(node);
  return tactic.empty() ? outer : tactic;
}

std::map<std::string, double> activitiesIn(const Profile& nodes, size_t root) {
  std::map<std::string, double> costs;
  std::vector<std::string> enclosing{"elaboration"};
  for (size_t i = root; i < nodes[root].end; ++i) {
    enclosing.resize(nodes[i].depth + 1);
    enclosing.push_back(activityOf(nodes[i], enclosing.back()));
    costs[enclosing.back()] += nodes[i].self;
  }
  return costs;
}

}  // namespace

std::string tacticOf(const ProfileNode& node) {
  // These hold other tactics, or are what a macro such as `rw` or `rfl` expands to.
  constexpr std::array<std::string_view, 16> kStructural{"tacticIterate____",
                                                         "tacticRepeat_",
                                                         "tacticSeq",
                                                         "tacticSeq1Indented",
                                                         "tacticSeqBracketed",
                                                         "seq1",
                                                         "paren",
                                                         "first",
                                                         "focus",
                                                         "withAnnotateState",
                                                         "«tactic_<;>_»",
                                                         "allGoals",
                                                         "anyGoals",
                                                         "tacticTry_",
                                                         "case",
                                                         "withReducible"};
  constexpr size_t kLongestWord = 20;
  const std::string_view kind = node.syntaxKind;
  const std::string_view last = splitOutsideQuotes(kind, '.').back();
  const bool isTactic = kind.find("Tactic.") != std::string_view::npos ||
                        last.starts_with("tactic") || last.starts_with("«tactic") ||
                        kind.starts_with("Aesop.");
  if (!isTactic || std::ranges::find(kStructural, last) != kStructural.end()) return "";
  // The first is a quotation, not a tactic that runs; the second is what `have` and `let` become.
  if (node.text.starts_with("expected type") ||
      node.text.find("no_implicit_lambda%") < kLongestWord) {
    return "";
  }
  const std::string_view word = SourceTokens(node.text).next();
  const bool printed = !word.empty() && isNameByte(word[0]) && word != "failed";
  return std::string(printed ? word : last);
}

void addHeartbeats(Module& module, const AttributedProfile& profile) {
  std::vector<Declaration> declarations = profile.declarations;
  double total = 0;
  for (const Task& task : profile.tasks) {
    const double cost = std::max(profile.nodes[task.root].total, 0.0);
    const double kernel = activitiesIn(profile.nodes, task.root)[std::string(kKernel)];
    const auto sharers = static_cast<double>(task.owners.size());
    total += cost;
    for (const size_t owner : task.owners) {
      Declaration& declaration = declarations[owner];
      declaration.heartbeats = declaration.heartbeats.value_or(0) + cost / sharers;
      declaration.kernelHeartbeats += kernel / sharers;
      // A proof's task starts with its statement's count; the kernel starts from nothing.
      declaration.largestTaskHeartbeats += cost - kernel;
    }
  }
  const double working = module.cpuSeconds.value_or(0) * workingShareOf(module);
  std::erase_if(declarations, [](const Declaration& entry) { return !entry.heartbeats; });
  for (Declaration& declaration : declarations) {
    declaration.seconds = toThousandths(total > 0 ? working * *declaration.heartbeats / total : 0);
    declaration.secondsEstimated = true;
    declaration.heartbeats = toThousandths(*declaration.heartbeats);
    declaration.kernelHeartbeats = toThousandths(declaration.kernelHeartbeats);
    declaration.largestTaskHeartbeats = toThousandths(declaration.largestTaskHeartbeats);
  }
  std::ranges::stable_sort(declarations, {}, &Declaration::line);
  module.heartbeats = toThousandths(total);
  module.declarations = std::move(declarations);
}

std::vector<Breakdown> breakdownsOf(const AttributedProfile& profile) {
  std::vector<Breakdown> breakdowns;
  breakdowns.reserve(profile.declarations.size() + 1);
  for (const Declaration& declaration : profile.declarations) {
    breakdowns.push_back({declaration.name});
  }
  breakdowns.emplace_back();
  for (const Task& task : profile.tasks) {
    std::vector<size_t> owners = task.owners;
    if (owners.empty()) owners.push_back(breakdowns.size() - 1);
    for (const auto& [activity, cost] : activitiesIn(profile.nodes, task.root)) {
      for (const size_t owner : owners) {
        breakdowns[owner].activities[activity] += cost / static_cast<double>(owners.size());
      }
    }
  }
  for (Breakdown& breakdown : breakdowns) {
    for (auto& [activity, cost] : breakdown.activities) cost = toThousandths(cost);
  }
  return breakdowns;
}

void addMeasuredSeconds(Module& module, const std::vector<Breakdown>& breakdowns) {
  const std::map<std::string, double> totals = totalsByDeclaration(breakdowns);
  for (Declaration& declaration : module.declarations.edit()) {
    const auto measured = totals.find(declaration.name);
    if (measured == totals.end()) continue;
    declaration.seconds = measured->second;
    declaration.secondsEstimated = false;
  }
}

}  // namespace benchwarmer::lean
