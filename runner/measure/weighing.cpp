#include "runner/measure/weighing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "analysis/comparison/notices.hpp"
#include "analysis/lean/closer_look.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/plugins.hpp"

namespace benchwarmer {
namespace {

// Heartbeats by a declaration's line, and by the command that was run before it.
using Weights = std::map<std::pair<int, std::string>, double>;

// A macro can put several commands on one line. The dearest stands for them, unless any failed.
Weights readWeights(std::string_view text) {
  constexpr double kMostAllocations = 1e15;
  Weights weights;
  std::set<Weights::key_type> failed;
  for (const std::string_view row : splitLines(text)) {
    const std::vector<std::string_view> fields = split(row, ' ');
    if (fields.size() < 3) continue;
    const double line = std::clamp(parseNumber(fields[0]).value_or(0), 0.0, 1e9);
    const Weights::key_type key(static_cast<int>(line),
                                std::string(fields[2].data(), row.data() + row.size()));
    const std::optional<double> allocations = parseNumber(fields[1]);
    if (!allocations || *allocations > kMostAllocations) failed.insert(key);
    weights[key] = std::max(weights[key], allocations.value_or(0) / 1000);
  }
  for (const Weights::key_type& key : failed) weights.erase(key);
  return weights;
}

Weights weigh(const LeanCall& call, const std::vector<const Declaration*>& declarations,
              const std::vector<std::string>& trials, LeanOptions options) {
  const TemporaryDirectory folder;
  const fs::path file = folder.path() / "weights";
  std::set<int> lines;
  for (const Declaration* declaration : declarations) {
    lines.insert(declaration->line);
    options.lastLine = std::max(options.lastLine, declaration->endLine);
  }
  const fs::path plugin = buildPlugin(call, lean::kScalesPluginName, lean::scalesPluginSource());
  options.flags = {"-Ddebug.proofAsSorry=true", "--plugin=" + plugin.native()};
  options.environment = {{"BENCHWARMER_WEIGHTS", file},
                         {"BENCHWARMER_LINES", fmt::to_string(fmt::join(lines, "\n"))},
                         {"BENCHWARMER_TRIALS", fmt::to_string(fmt::join(trials, "\n"))}};
  // Whatever was weighed holds, even if a later command fails or time runs out.
  call.onTolerantCopy(folder.path()).run(options);
  return readWeights(readFile(file));
}

std::string commandThatErases(const ConstantCount& constant) {
  const char* attribute = constant.role == ConstantRole::simpLemma  ? "simp"
                          : constant.role == ConstantRole::instance ? "instance"
                                                                    : "grind";
  return fmt::format("attribute [-{}] {}", attribute, constant.name);
}

// The members of a `mutual` block are one command, and share its kernel's work.
double kernelHeartbeatsOfCommand(const Module& module, const Declaration& member) {
  double sum = 0;
  for (const Declaration& declaration : module.declarations) {
    if (declaration.endLine == member.endLine) sum += declaration.kernelHeartbeats;
  }
  return sum;
}

}  // namespace

void measureLimitsExactly(const LeanCall& call, Module& module) {
  std::vector<const Declaration*> near;
  for (const Declaration& declaration : module.declarations) {
    if (limitShareOf(declaration) > kWorryingLimitShare && declaration.line > 0) {
      near.push_back(&declaration);
    }
  }
  if (near.empty()) return;
  Weights weights;
  try {
    weights = weigh(call, near, {""}, {});
  } catch (const std::exception&) {
    return;
  }
  for (Declaration& declaration : module.declarations.edit()) {
    const auto weight = weights.find({declaration.line, ""});
    if (weight == weights.end()) continue;
    // Here the kernel ran on the same thread. In a build it has a task and a limit of its own.
    const double exact = weight->second - kernelHeartbeatsOfCommand(module, declaration);
    declaration.largestTaskHeartbeats = std::clamp(exact, 0.0, declaration.largestTaskHeartbeats);
  }
}

std::vector<Trial> tryApart(const LeanCall& call, const Declaration& declaration,
                            const std::vector<ConstantCount>& constants,
                            std::chrono::duration<double> timeout) {
  std::vector<std::string> commands{""};
  for (const ConstantCount& constant : constants) commands.push_back(commandThatErases(constant));
  const Weights weights = weigh(call, {&declaration}, commands, {.timeout = timeout});
  const auto with = weights.find({declaration.line, ""});
  std::vector<Trial> trials;
  for (const ConstantCount& constant : constants) {
    const auto without = weights.find({declaration.line, commandThatErases(constant)});
    if (with == weights.end() || without == weights.end()) continue;
    trials.push_back({declaration.name, constant.name, with->second, without->second});
  }
  return trials;
}

}  // namespace benchwarmer
